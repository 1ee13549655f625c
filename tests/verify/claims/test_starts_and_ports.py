"""Lemmas from any position, edges left open, and ports that are predicates."""

from pathlib import Path

import pytest

import gadgetcheck
from puzzles.errors import InputError
from tests.samples import gadget

HERE = Path(__file__).parent
ANY_START = (HERE.parents[1] / "released" / "faults" / "any-start.toml").read_text()
AND = (HERE / "rush-hour-and.toml").read_text()
WIRE = """
puzzle = "ncl"
edges = [%s]
ports = [{ name = "a", stubs = "a: outside %s v blue" }, { name = "b", stubs = "b: v %s outside blue" }]
"""  # noqa: E501


def check(text, **options):
    return gadgetcheck.check(gadget(text), **{"engine": "bfs"} | options)[-1]


@pytest.mark.parametrize("engine", ["bfs", "ic3"])
def test_a_lemma_from_any_position_is_certified(tmp_path, engine):
    assert check(ANY_START).vacuous
    result = check(ANY_START + 'from = "any position"', engine=engine, certificate=tmp_path)
    assert (result.verdict, "legal positions" in result.scope) == ("proved", True)
    assert [each.verdict for each in gadgetcheck.recheck(tmp_path)] == ["confirmed"]


def test_a_counterexample_says_which_position_it_starts_in(tmp_path):
    text = ANY_START.replace('while="not into(L,o)"', 'from = "any position"')
    result = check(text, certificate=tmp_path)
    assert result.verdict == "refuted"
    assert result.start.startswith("the drawing but ") and "A=flipped" in result.start
    assert [each.verdict for each in gadgetcheck.recheck(tmp_path)] == ["confirmed"]


def test_too_many_positions_leave_the_other_claims_alone(monkeypatch):
    monkeypatch.setattr("puzzles.model.positions.MOST_POSITIONS", 5)
    text = ANY_START.replace("start=", 'from="any position"\n#').replace("while=", "#")
    many, other = gadgetcheck.check(gadget(text + '[[claims]]\nnever = "false"'), engine="bfs")
    assert (many.verdict, other.verdict) == ("unknown", "proved")
    assert "more than 5 positions, which is the limit" in many.reason


def test_an_open_edge_starts_every_legal_way():
    assert len(gadget(WIRE % ("", "--", "--")).game().starts) == 3
    assert len(gadget(WIRE % ("", "->", "--")).game().starts) == 2
    assert len(gadget(WIRE % ("", "<-", "--")).game().starts) == 1


def test_a_state_keeps_open_what_it_does_not_set():
    states = (
        'states = { fed.set = "into(a, v)", starved.set = "not into(a, v)", turned.play = "a" }'
    )
    sizes = {
        name: len(each) for name, each in gadget(WIRE % ("", "--", "--") + states).states.items()
    }
    assert sizes == {"start": 3, "fed": 2, "starved": 1, "turned": 2}


def test_open_starts_are_matched_one_for_one():
    """The two edges never turn. Wherever the blue one points, that vertex can let its port go."""
    side = """
    puzzle = "ncl"
    edges = ["blue: u %s v blue", "red: v %s u red"]
    ports = [
      { name = "A", stubs = "A: outside -> u red" },
      { name = "B", stubs = "B: outside -> v red" },
    ]
    """
    either, one = side % ("--", "--"), side % ("->", "->")

    def compared(ours, kind, theirs):
        return check(f"{ours}[[claims]]\n[claims.{kind}.gadget]{theirs}")

    assert compared(either, "behaves_as", either).verdict == "proved"
    assert compared(one, "possible_in", either).verdict == "proved"
    assert compared(either, "possible_in", one).verdict == "refuted"
    result = compared(one, "behaves_as", either)
    assert (result.verdict, "no one start matches" in result.reason) == ("refuted", True)


def test_a_start_whose_directions_the_other_side_lacks_refutes():
    other = WIRE % ("", "->", "->")
    result = check(WIRE % ("", "--", "--") + f"[[claims]]\n[claims.behaves_as.gadget]{other}")
    assert result.verdict == "refuted"
    assert "it starts with a in, b in, and the other side does not" in result.reason


@pytest.mark.parametrize("engine", ["bfs", "ic3", "auto"])
def test_a_rush_hour_gadget_behaves_as_an_and_vertex_and_not_as_an_or(tmp_path, engine):
    assert check(AND, engine=engine, certificate=tmp_path).verdict == "proved"
    assert [each.verdict for each in gadgetcheck.recheck(tmp_path)] == ["confirmed"]
    assert check(AND.replace(" red", " blue"), engine=engine).verdict == "refuted"


def test_a_closed_predicate_port_never_changes():
    claim = '[[claims]]\nreachable = "covers(C, r4c3)"\n'
    assert check(AND + claim).verdict == "proved"
    assert check(AND + claim + 'closed = "a"').verdict == "refuted"


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"not covers(C, r4c3)"', '"covers(C, r4c3)"', "must start with equal values"),
        ("not covers(B, r4c5)", "covers(E, r6c4)", r'E\+1 changes the ports "a" and "b" at once'),
        ('"not covers(C, r4c3)"', '"not covers(C, r4c3)", stubs = "r1c3 top"', "either inward"),
        ("not covers(C, r4c3)", "not covers(Z, r4c3)", r'test.toml:13: .*unknown car "Z"'),
        ('name = "it is an AND vertex"', "planar = true\n[[claims]]", "lies nowhere"),
    ],
)
def test_predicate_ports_that_do_not_fit_are_refused(old, new, message):
    assert old in AND
    with pytest.raises(InputError, match=message):
        gadget(AND.replace(old, new))
