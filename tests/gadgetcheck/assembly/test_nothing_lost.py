"""Whatever a part says comes through gluing, or keeps the whole's claims from being proved."""

from pathlib import Path

import pytest

from gadgetcheck import check
from gadgets import LIBRARY
from puzzles.errors import InputError

FAULTS = Path(__file__).parents[2] / "released" / "faults"
TOGGLE = (FAULTS / "toggle.toml").read_text()
SERIES = 'parts = [{ name = "p", file = "p.toml" }, { name = "q", file = "p.toml" }]\n'
SERIES += 'joins = ["p.right = q.left"]\n'
LANE = TOGGLE.replace("blue = [", "#").replace("blue", "red").replace('["a"]', '["a", "b"]')
WIRE = """
puzzle = "ncl"
%s
ports = [
  { name = "left", stubs = "l: outside -> v blue" },
  { name = "right", stubs = "r: v -> outside blue" },
]
"""


@pytest.fixture
def verdicts(tmp_path, written):
    def of(part, *claims, whole=SERIES):
        (tmp_path / "p.toml").write_text(part)
        gadget = written(whole + "".join(f"[[claims]]\n{claim}\n" for claim in claims))
        return " ".join(result.verdict for result in check(gadget, engine="bfs"))

    return of


def test_the_token_of_a_joined_door_is_not_guessed(verdicts):
    claims = [f'closed = "q.right"\n{kind} = "empty(q.b)"' for kind in ("never", "reachable")]
    assert verdicts(TOGGLE, *claims) == "unknown unknown"
    assert verdicts(TOGGLE, *claims, whole=SERIES + 'tokens.blue = "q.left"\n') == "refuted proved"
    assert verdicts(TOGGLE, *claims, whole=SERIES + 'tokens.red = "p.right"\n') == "proved refuted"
    with pytest.raises(InputError, match="no joined door"):
        verdicts(TOGGLE, *claims, whole=SERIES + 'tokens.red = "p.a"\n')


def test_a_part_brings_its_bubbles(verdicts):
    part = f'bubbles = 2\ndefine.alone = "waiting(2)"\n{LANE}'
    two, three = (
        f'reachable = "empty(p.a) and empty(q.a) and {x}"' for x in ("true", "empty(q.b)")
    )
    alone = (
        'never = "p.alone and (empty(p.a) or empty(p.b))"',
        'reachable = "p.alone and empty(q.a)"',
    )
    assert verdicts(part, two, three, *alone, 'reachable = "p.start and q.start"') == (
        "proved refuted proved proved proved"
    )
    assert verdicts(part, two, whole=SERIES + "bubbles = 1\n") == "refuted"
    assert verdicts(part, three, alone[0], whole=SERIES + "bubbles = 3\n") == "proved refuted"


def test_one_parts_assumption_does_not_hold_up_another_bubble(verdicts):
    part = 'assume = [{ name = "x", when = "empty(a)", next = "left>a" }]\n' + LANE
    whole = SERIES.replace("joins", "#") + "bubbles = 2\n"
    assert verdicts(part, 'never = "empty(p.a) and empty(q.a)"', whole=whole) == "refuted"


def test_a_parts_own_word_bubble_outside_keeps_its_meaning(verdicts):
    part = 'define = { bubble_outside = "false", idle = "empty(outside)" }\n' + LANE
    assert verdicts(part, 'never = "p.idle"', 'never = "p.bubble_outside"') == "refuted proved"


def test_a_state_that_cannot_be_played_spoils_the_whole(verdicts):
    part = 'states = { drawn = {}, odd = { play = "a>b" } }\n' + LANE
    assert verdicts(part, 'never = "p.odd"') == "unknown"


def test_inflow_and_goals_come_through(verdicts):
    claim = 'never = "not into(p.l, p.v) and not into(p.r, p.v)"'
    assert verdicts(WIRE % "edges = []", claim) == "proved"
    assert verdicts(WIRE % "edges = []\ninflow.v = 0", claim) == "refuted"
    part, one = (
        WIRE % 'edges = []\ngoal.reach = "into(r, v)"',
        'parts = [{ name = "p", file = "p.toml" }]\n',
    )
    assert (
        verdicts(part, 'never = "won and not into(p.r, p.v)"', 'never = "won"', whole=one)
        == "proved refuted"
    )
    with pytest.raises(InputError, match="both have a goal"):
        verdicts(part, claim)


def test_an_edge_to_the_outside_that_is_no_stub_is_kept(verdicts):
    part = WIRE % 'edges = ["spare: outside -> v blue"]'
    assert verdicts(part, 'never = "not into(p.l, p.v) and not into(p.r, p.v)"') == "refuted"


def test_a_loop_can_always_turn_against_an_assumption(verdicts):
    part = (
        WIRE
        % 'edges = ["o: w -> w blue"]\nassume = [{ name = "x", when = "into(l, v)", forbid = "o" }]'
    )
    assert verdicts(part, whole=SERIES + "obligations = true\n") == "refuted"


def test_parts_that_are_joined_by_predicates_lie_nowhere(verdicts):
    part = (WIRE % "edges = []").replace("\n]", '\n{ name = "x", inward = "true" }]')
    with pytest.raises(InputError, match="inward predicate lies nowhere"):
        verdicts(part, "planar = true")


def test_a_file_is_not_proved_to_behave_as_itself(written):
    gadget = written(WIRE % "edges = []" + '[[claims]]\nbehaves_as.file = "whole.toml"')
    assert "this very file" in check(gadget, engine="bfs")[0].reason


def test_a_part_starts_where_its_own_claims_do(verdicts):
    part = WIRE % 'edges = []\nstates.fed.play = "r"'
    whole, claim = (
        'parts = [{ name = "p", file = "p.toml" }]\n',
        'reachable = "p.fed"\nclosed = "p.right"',
    )
    assert verdicts(part, claim, whole=whole) == "proved"
    assert verdicts(part + 'claims = [{ reachable = "start" }]', claim, whole=whole) == "refuted"


def test_parts_with_many_joints(verdicts):
    ports = [
        f'{{ name = "p{n}", stubs = "p{n}: outside -> v blue", neighbour = "p{n}" }}'
        for n in range(9)
    ]
    part = f'puzzle = "ncl"\nedges = ["e: v -> v blue"]\nports = [{", ".join(ports)}]'
    joins = f"joins = {[f'p.p{n} = q.p{8 - n}' for n in range(9)]}\n"
    whole = SERIES.replace("joins", "#") + joins
    assert verdicts(part, "planar = true", 'never = "p.start"', whole=whole) == "proved refuted"


def test_files_that_double_at_every_level_are_refused_before_any_is_glued(tmp_path, written):
    (tmp_path / "0.toml").write_text(LANE)
    names = 'rename = { left = "p.left", right = "q.right" }'
    for level in range(19):
        (tmp_path / f"{level + 1}.toml").write_text(
            SERIES.replace("p.toml", f"{level}.toml") + names
        )
    with pytest.raises(InputError, match=r"whole\.toml:1: the parts have over 10,000"):
        written(SERIES.replace("p.toml", "19.toml"))


@pytest.mark.parametrize(
    "path", sorted((LIBRARY / "constraint-logic").glob("*.toml")), ids=lambda path: path.stem
)
def test_the_constraint_logic_library_holds_and_can_be_named(path, written):
    engine = "auto" if path.stem == "forall" else "bfs"
    assert {result.verdict for result in check(path, engine=engine)} == {"proved"}
    assert written(f'parts = [{{ name = "p", file = "ncl/{path.stem}" }}]').ports


@pytest.mark.parametrize(
    ("old", "new"),
    [("e12: v1 -> v2 red", "e12: v1 -> v2 blue"), ("E: vc -> outside", "E: v7 -> outside")],
)
def test_a_damaged_crossover_is_refuted(written, old, new):
    text = (LIBRARY / "constraint-logic" / "crossover.toml").read_text()
    assert check(written(text.replace(old, new)), engine="bfs")[0].verdict == "refuted"


@pytest.mark.parametrize(("first", "expected"), [("", "proved"), (', state = "drawn"', "refuted")])
def test_a_drawing_that_the_states_omit_is_the_last_resort(tmp_path, verdicts, first, expected):
    part = WIRE % 'edges = []\nstates.back.play = "r l"'
    (tmp_path / "both.toml").write_text("states.drawn = {}" + part)
    whole = SERIES.replace('file = "p.toml"', f'file = "both.toml"{first}', 1)
    claim = 'while = "not flipped(q.r) and not flipped(p.l)"\nreachable = "q.back"'
    assert verdicts(part, claim, whole=whole) == expected
