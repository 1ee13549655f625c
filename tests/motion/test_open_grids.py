"""Corridors, leaks and checks on grids."""

from itertools import pairwise

import pytest

import gadgetcheck
from tests.motion.writing import board, result, text, verdict

WALK = "@. -> .@"
LEAKY = board(".$.", a="r1c1 left", b="r1c3 right")
TRACK = board("##.#/.$../#.##", a="r2c1 top", b="r1c3 top", d="r2c4 bottom", c="r3c2 bottom")
CHECKED = TRACK | {"checks": ["a > c", "d > b"]}
SHUT = {"start": "shut", "transitions": []}


@pytest.mark.parametrize(
    "claim",
    [
        {"simulates": SHUT},
        {"simulates": "wire"},
        {"behaves_as": {"gadget": LEAKY}},
        {"possible_in": {"gadget": LEAKY}},
        {"implements": {"start": "s", "transitions": ["s -> s: enter a, leave a"]}},
    ],
    ids=str,
)
def test_a_leak_refutes_a_comparison_and_is_shown(claim):
    found = result(LEAKY, **claim)
    # Two plays are shortest, and the search in Python prefers the other one than the compiled.
    plays = {
        "leak b": ["enter:a", "a.1R", "r1c1R", "r1c2R"],
        "leak a": ["enter:b", "b.1L", "r1c3L", "r1c2L"],
    }
    assert found.verdict == "refuted" and found.moves == plays[found.reason.partition(":")[0]]


def test_a_leak_of_the_other_side_refutes_too():
    found = result(board(".#.", a="r1c1 left", b="r1c3 right"), simulates={"gadget": LEAKY})
    assert found.verdict == "refuted" and "the other side has the leak" in found.reason


@pytest.mark.parametrize(
    ("claim", "expected"),
    [
        ({"impossible": ["...", "a > b"]}, "unknown"),
        ({"possible": ["a > b"]}, "unknown"),
        ({"never": "holds(r1c1, block) and holds(r1c3, block)"}, "unknown"),
        ({"reachable": "holds(r1c1, block) and holds(r1c3, block)"}, "unknown"),
        ({"never": "holds(r1c3, block)"}, "refuted"),
        ({"reachable": "holds(r1c3, block)"}, "proved"),
        ({"possible": ["a > a"]}, "proved"),
        ({"never": "leak(a)"}, "refuted"),
    ],
    ids=str,
)
@pytest.mark.parametrize("engine", ["bfs", "ic3"])
def test_beside_a_leak_only_a_play_decides_anything(claim, expected, engine):
    found = result(LEAKY, engine, **claim)
    assert found.verdict == expected
    assert expected != "unknown" or found.reason.startswith("leak ")


def test_a_leak_beyond_the_bound_is_not_ruled_out():
    assert result(LEAKY, max_moves=3, never="false").verdict == "holds-within-bound"
    assert result(LEAKY, max_moves=3, simulates=SHUT).verdict == "unknown"
    assert result(LEAKY, max_moves=3, possible=["a > b"]).verdict == "unknown"


def test_a_leak_bars_a_part_even_at_a_sealed_port():
    system = {"parts": [{"name": "p", "gadget": LEAKY}], "sealed": ["p.b"]}
    with pytest.raises(gadgetcheck.InputError, match=r'part "p": leak b.*enter:a'):
        verdict(system, planar=True)


def test_behaviour_shows_a_leak(command, tmp_path):
    (tmp_path / "g.toml").write_text(text(LEAKY))
    ran = command("behaviour", "g.toml", "--json")
    (row,) = ran.rows
    assert (ran.status, row["machine"], row["leak"]["port"]) == (1, None, "b")
    assert ["enter a", "leak b"] in [each["events"] for each in row["transitions"]]
    assert "leak b" in command("behaviour", "g.toml", "--spec").out


def test_a_long_rule_reaches_in_from_a_corridor():
    # From three cells away, the agent shoves the block aside without ever touching the board.
    shove = board("$./.#", [WALK, "right: @..$. -> @...$"], a="r1c1 left", b="r2c1 bottom")
    assert verdict(shove, simulates="shortcut") == "proved"
    assert result(shove, reachable="holds(r1c2, block)").moves == ["enter:a", "a.3R.2"]


def test_a_long_rule_throws_a_block_deep_into_a_corridor():
    throw = board("./$", [WALK, "down: @$... -> @...$"], a="r1c1 top", b="r2c1 bottom")
    assert result(throw, simulates=SHUT).reason.startswith("leak b")


def test_an_agent_in_a_corridor_pulls_a_block_out():
    assert verdict(board("$", a="r1c1 left"), simulates=SHUT) == "proved"
    pull = board("$", [WALK, ".@$ -> @$."], a="r1c1 left")
    assert result(pull, simulates=SHUT).reason.startswith("leak a")


def test_one_rule_spans_two_corridors():
    hop = board("$", [WALK, "right: @$. -> .$@"], a="r1c1 left", b="r1c1 right")
    assert verdict(hop, simulates="diode") == "proved"


def test_corridors_side_by_side_do_not_touch():
    assert verdict(board("$$", a="r1c1 top", b="r1c2 top"), simulates=SHUT) == "proved"


def test_a_corridor_takes_the_place_of_the_wall_that_it_faces():
    rules = [WALK, "@#. -> .#@"]
    assert verdict(board(".#.", rules, a="r1c1 top", b="r1c3 top"), simulates="wire") == "proved"
    assert verdict(board(".#.", rules, a="r1c1 right", b="r1c3 top"), simulates=SHUT) == "proved"


def test_the_agent_comes_and_goes_only_as_it_can_walk():
    ports = {"a": "r1c1 top", "b": "r2c1 bottom"}
    assert verdict(board("./.", ["down: @. -> .@"], **ports), simulates="diode") == "proved"
    # It could hop up from the lower corridor, if only it could get there.
    hop = board("./$", ["down: @. -> .@", "up: @$. -> .$@"], **ports)
    assert verdict(hop, never="holds(b.1, agent)") == "proved"


def test_the_agent_may_change_its_mark_on_the_board():
    ice = board(".o.", [WALK, "@o -> .+", "+. -> #@"], a="r1c1 left", b="r1c3 right")
    ice["legend"] = ice["legend"] | {"o": "ice", "+": "skater"}
    assert verdict(ice, simulates="crumbler") == "proved"


@pytest.mark.parametrize("guises", ["+", "+12345"])
def test_any_position_has_the_agent_in_each_guise(guises):
    ageing = [f"{old} -> {new}" for old, new in pairwise(guises)]
    rules = [WALK, "@o -> .+", *ageing, f"{guises[-1]}. -> #@"]
    ice = board("o", rules, a="r1c1 left", b="r1c1 right")
    ice["legend"] = ice["legend"] | {"o": "ice"} | {g: f"age{n}" for n, g in enumerate(guises)}
    assert verdict(ice, simulates="crumbler") == "proved"
    anywhere = {"from": "any position"}
    for word in ("ice", "wall", *(f"age{n}" for n in range(len(guises)))):
        found = result(ice, never=f"holds(r1c1, {word})", **anywhere)
        assert (found.verdict, found.moves) == ("refuted", [])
    assert verdict(ice, never="holds(r1c1, age0) and holds(a.1, agent)", **anywhere) == "proved"


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"rules": [WALK, "down: $. -> .$"]}, "while the agent is outside"),
        ({"rules": [WALK, "@$ -> .@", "$. -> .$"], "board": "$$$"}, "while the agent is outside"),
        ({"rules": [WALK, "@$ -> @@"]}, "second agent"),
        ({"rules": [WALK, "@. -> $@"]}, "leave something behind"),
        ({"rules": ["@.. -> ..@"]}, "length matter"),
        ({"rules": ["up down: @. -> .@"]}, "walk along its corridor"),
        ({"board": "@.."}, "starts outside"),
        ({"board": "#.."}, "cannot be a port"),
        ({"ports": [{"name": "a", "stubs": ["r1c2 left"]}]}, "cannot be a port"),
        ({"ports": [{"name": "a", "stubs": ["r1c1 up"]}]}, 'unknown side "up"'),
        ({"ports": [{"name": "a", "stubs": ["r1c1 left", "r1c1 left"]}]}, "twice"),
        ({"checks": ["a > z"]}, 'unknown port "z"'),
        ({"checks": ["...", "a > a"]}, "single traversals"),
    ],
    ids=str,
)
def test_grids_that_cannot_have_ports_are_refused(changes, cause):
    with pytest.raises(gadgetcheck.InputError, match=cause) as refusal:
        verdict(board("...", [WALK], a="r1c1 left") | changes, never="false")
    assert refusal.value.line


def test_checks_make_the_track_one_way_and_the_verdict_nonlocal():
    claim = {"impossible": ["...", "b > a"]}
    assert "nonlocal" in (found := result(CHECKED, **claim)).scope and found.verdict == "proved"
    for found in (result(TRACK, **claim), result(CHECKED, **claim, without="checks")):
        assert found.traversals == ["a > a", "b > a"] and "nonlocal" not in found.scope


def test_checks_that_a_play_can_mend_are_refused_with_that_play():
    with pytest.raises(gadgetcheck.InputError, match=r"can be mended.*enter:") as refusal:
        verdict(TRACK | {"checks": ["b > d"]}, never="false")
    assert refusal.value.line


def test_checks_do_not_excuse_a_leak_from_a_broken_state():
    leaky = board("##.#/.$../#.##", a="r2c1 top", b="r1c3 top", d="r2c4 right", c="r3c2 bottom")
    leaky["checks"] = CHECKED["checks"]
    assert result(leaky, simulates={"gadget": CHECKED}).reason.startswith("leak d")
    assert verdict(leaky, possible=["a > c"]) == "unknown"


def test_the_order_of_a_boards_ports_is_read_off_the_board():
    # As they are listed, these two wires would seem to cross.
    wires = board("../##/..", a="r1c1 left", b="r3c1 left", c="r1c2 right", d="r3c2 right")
    assert "order a, c, d, b" in result(wires, simulates="crossover").reason
    assert verdict(wires, simulates="crossover", any_order=True) == "proved"
    assert verdict(wires, planar=True) == "refuted"
    wires["ports"][1]["stubs"] = ["r3c1 top"]
    with pytest.raises(gadgetcheck.InputError, match="cannot be read off"):
        verdict(wires, simulates="crossover")


def test_a_leak_is_found_while_the_agent_must_stay_inside():
    (result,) = gadgetcheck.check("""
puzzle = "push-1"
board = ".$."
ports = [{ name = "a", stubs = ["r1c1 left"] }, { name = "b", stubs = ["r1c3 right"] }]
[[claims]]
from = "any position"
while = "holds(agent, inside)"
never = "not (holds(r1c1, block) or holds(r1c2, block) or holds(r1c3, block))"
""")
    assert result.verdict == "refuted"


def test_no_play_wins_in_a_state_that_fails_the_checks():
    results = gadgetcheck.check("""
puzzle = "machine"
ports = ["a", "b"]
start = "s"
transitions = ["s -> s: a > b", "s -> x: b > a"]
checks = ["a > b"]
goal.reach = "in(x)"
claims = [{ reachable = "won" }, { never = "in(x)" }, { never = "won", without = "checks" }]
""")
    assert [result.verdict for result in results] == ["refuted", "proved", "refuted"]


def test_a_rule_that_never_applies_needs_no_agent_on_a_board_with_no_empty_cell():
    rules = [WALK, "@$ -> .@", "#. -> .#"]
    assert verdict(board("$", rules, a="r1c1 left", b="r1c1 right"), simulates="wire") == "proved"
    with pytest.raises(gadgetcheck.InputError, match="while the agent is outside"):
        verdict(board("$#", rules, a="r1c1 left", b="r1c1 top"), simulates="wire")
