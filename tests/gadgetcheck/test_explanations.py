"""A result that is no proof says why, alike in text, JSON and on the page."""

from html import unescape

import pytest

import gadgetcheck
from tests.verify.test_claims import TOGGLE

WIRE = TOGGLE.replace("a red", "a blue").replace('red = ["a"]\nblue = [', 'blue = ["a", ')
MORE = '[define]\ngone = "empty(c) or false"\n'
SPECIFIED = '"s -> s: enter left, leave left", "s -> s: enter right, leave right"'
TOGGLING = f"""{SPECIFIED}, "s -> t: enter left, leave right", "t -> s: enter right, leave left",
    "t -> t: enter right, leave right" """


@pytest.fixture
def checked(tmp_path):
    def check(claim, text=TOGGLE + MORE, **limits):
        (tmp_path / "wire.toml").write_text(WIRE)
        (tmp_path / "g.toml").write_text(f"{text}\n[[claims]]\n{claim}")
        (result,) = gadgetcheck.check(tmp_path / "g.toml", **{"engine": "bfs", **limits})
        told, text = result.to_json()["explanation"], " ".join(str(result).split())
        sentences = [told["statement"], told["why"], told["advice"], *told["assumptions"]]
        page = unescape(result.page())
        for sentence in filter(None, (*sentences, *told["atoms"])):
            assert " ".join(sentence.split()) in text
            assert sentence.replace(f"{tmp_path}/", "") in page
        return result, told

    return check


def test_the_atoms_that_decide_a_predicate_and_the_assumptions_in_force(checked):
    predicate = "(gone or empty(a)) and not (empty(b) and holds(a, red))"
    assume = '[[assume]]\nname = "a stays"\nalways = "not empty(a)"\n'
    result, told = checked(
        f'never = "{predicate}"\nclosed = ["left"]\nwhile = "true"', TOGGLE + MORE + assume
    )
    assert told["predicate"] == predicate
    assert told["atoms"] == {"gone": True, "empty(c)": True, "empty(b)": False}
    assert told["assumptions"] == ['while = "true"', 'closed = ["left"]', "a stays"]
    assert (told["cells"], told["closed"]) == (["c", "b"], ["left"])
    assert result.marks.closed == ["left"] and len(result.marks.atoms) == 3


@pytest.mark.parametrize(
    ("claim", "why", "cells"),
    [
        ('rest = "empty(b)"', "nearest named state is ready, but b is empty (was blue)", "b"),
        ('dead_end = "b>a"', "(move 2) the bubble leaves by right", ""),
        (
            'dead_end = "b>right"\nmay_leave = ["left", "right"]',
            "back, but a is red (was blue)",
            "a",
        ),
        ('never_useful = "b>a"', '"leave right", and the gadget without b>a cannot', ""),
        ('implements = ["ready -> used"]', "from used (at the start) to ready, which is not", "a"),
        ('implements = ["ready <-> used if gone"]', "that change is false in ready", "c"),
        ('possible_in.closed = "left"', 'g.toml can do the last event, "enter left"', ""),
        ('behaves_as.file = "wire.toml"', 'wire.toml can do the last event, "enter left"', ""),
        ('closed = "left"\nbehaves_as.file = "g.toml"', "g.toml can do the last event", ""),
        ('while = "not empty(b)"\nbehaves_as.start = "true"', "the other side can do the", ""),
        (
            f'implements = {{ start = "s", transitions = [{SPECIFIED}] }}',
            'does "leave right", but the machine, on its way from state s, allows only "leave',
            "",
        ),
        (
            f'implements = {{ start = "s", transitions = [{TOGGLING}, "t -> t: enter left"] }}',
            'the machine, in state t, can do "enter left", and the gadget cannot',
            "",
        ),
    ],
)
def test_each_kind_says_what_broke(claim, why, cells, checked):
    result, told = checked(claim)
    assert result.verdict == "refuted" and why in told["why"]
    assert "".join(told["cells"][:1]) == cells


def test_a_comparison_gives_events_before_moves_and_draws_the_side_that_plays(checked):
    result, told = checked('behaves_as.file = "wire.toml"')
    assert told["events"] == ["enter left", "leave right", "enter left"]
    assert told["played_by"] == "wire.toml" and result.gadget.ports
    assert str(result).index("enter left, leave right") < str(result).index(" ".join(result.moves))


def test_a_win_is_an_event(checked):
    board = 'puzzle = "rush-hour"\nboard = "AA.\\n...\\n..."\n'
    _, told = checked('possible_in.while = "not won"', board)
    assert told["events"] == ["win"]


def test_traversals_are_shown_with_their_moves(checked):
    result, _ = checked('impossible = ["left > right", "right > left"]')
    assert result.traversals == ["left > right", "right > left"]
    assert str(result).endswith("right > left   b>right a>b left>a")
    result, told = checked('simulates = { file = "wire.toml" }')
    assert told["played_by"] == "wire.toml" and "right > left   b>right" in str(result)


def test_a_broken_contract_quotes_its_guarantee(checked, tmp_path):
    (tmp_path / "c.toml").write_text("""
    contract = "wire"
    ports = [
      { name = "a", kind = "signal", start = "inward" },
      { name = "b", kind = "signal", start = "outward" },
    ]
    guarantees = [{ name = "one end is in", always = "inward(a) or inward(b)" }]
    """)
    loose = """
    puzzle = "ncl"
    edges = ["m: u -> v blue", "n: v -> u blue"]
    ports = [
      { name = "a", stubs = ["a: outside -> u blue"] },
      { name = "b", stubs = ["b: v -> outside blue"] },
    ]
    """
    _, told = checked('meets = "c.toml"', loose)
    assert (told["predicate"], told["events"]) == ("inward(a) or inward(b)", ["leave a"])
    assert told["predicate"] in told["why"]


def test_a_turned_edge_is_told_as_an_atom(checked):
    ring = """
    puzzle = "oriented-subway-shuffle"
    edges = ["a -> b red", "b -> c red", "c -> a red"]
    tokens.red = ["a", "c"]
    """
    _, told = checked('dead_end = "a>b"', ring)
    assert "points(b, a) is now true" in told["why"]


@pytest.mark.parametrize("kind", ["subway-shuffle", "ncl"])
def test_a_fault_of_the_drawing_marks_its_place(kind, checked):
    pairs = [(a, b) for a in "abc" for b in "xyz"] + [("a", "leaf")]
    if kind == "ncl":
        edges, more = [f"{a}{b}: {a} -> {b} blue" for a, b in pairs], 'free = ["a", "b", "c"]'
    else:
        edges, more = [f"{a} -- {b} {b}" for a, b in pairs], 'tokens.x = ["a"]'
    graph = f'puzzle = "{kind}"\nedges = {edges}\n{more}'
    result, told = checked("planar = true", graph)
    assert result.marks.places == told["cells"] == list("abcxyz")
    assert kind == "ncl" or "a" in checked("valid_vertices = true", graph)[1]["cells"]


def test_a_machine_without_its_idle_visits_is_told_so(checked):
    toggle = '"s -> t: enter left, leave right", "t -> s: enter right, leave left"'
    _, told = checked(f'implements = {{ start = "s", transitions = [{toggle}] }}')
    assert "enter right, leave right" in told["advice"]


def test_a_refutation_with_no_play_has_a_page_too(checked, command, tmp_path):
    _, told = checked('progress = "gone"\nclosed = "right"')
    assert told["atoms"] == {"gone": False, "empty(c)": False}
    assert command("check", "g.toml", "--replay", "p.html").status == 1
    assert "no play from used" in (tmp_path / "p.html").read_text()


@pytest.mark.parametrize(
    ("claim", "more", "limits", "advice"),
    [
        ('never = "gone"\nstart = "false"', "", {}, "loosen start"),
        ('dead_end = "b>a"\nwhen = "false"', "", {}, "never"),
        (
            'never = "false"',
            '[[assume]]\nname = "x"\nwhen = "false"\nforbid = "b>a"',
            {},
            "without",
        ),
        ('reachable = "gone"', "", {"max_moves": 1}, "no --max-moves"),
        ('never = "false"', "", {"timeout": 1e-9, "engine": "sat"}, "raise --timeout"),
    ],
)
def test_a_vacuous_or_unknown_result_says_what_to_do(claim, more, limits, advice, checked):
    result, told = checked(claim, TOGGLE + MORE + more, **limits)
    assert result.verdict == "unknown" and advice in told["advice"]


def test_a_proof_needs_no_explanation():
    (result,) = gadgetcheck.check(TOGGLE + '[[claims]]\nreachable = "empty(c)"')
    assert result.explanation is None and "claim:" not in str(result)
