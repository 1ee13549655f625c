"""simulates, possible and impossible, the library, and what behaviour prints."""

import re
import tomllib
from itertools import pairwise
from pathlib import Path

import pytest

import gadgetcheck
from gadgets import LIBRARY
from tests.motion.writing import board, result, text, verdict
from verify.claims import traversals

MACHINES = {path.stem: tomllib.loads(path.read_text()) for path in LIBRARY.glob("machines/*.toml")}
BEND = {**board("--|/##|", left="r1c1 left", below="r2c3 bottom"), "puzzle": "1x1-rush-hour"}
SUBWAY = {
    "puzzle": "subway-shuffle",
    "edges": ["a -- x red", "x -- y blue", "y -- b blue"],
    "ports": [{"name": "a", "vertices": ["a"]}, {"name": "b", "vertices": ["b"]}],
    "tokens": {"red": ["x"], "blue": ["y"]},
}
# Each form of a gadget with two tunnels, by where the first and the second lead.
FORMS = {"parallel": "ab dc", "antiparallel": "ab cd", "crossing": "ac bd"}


def machine(ports, *transitions):
    return {"puzzle": "machine", "ports": [*ports], "start": "s", "transitions": [*transitions]}


def test_the_textbook_toggle_takes_two_lines():
    toggle = {"start": "up", "transitions": ["up <-> down: below > left"]}
    assert verdict(BEND, simulates=toggle) == "proved"
    assert result(BEND, simulates=toggle | {"start": "down"}).traversals == ["below > left"]
    assert verdict(BEND, impossible=["left > below"]) == "proved"
    assert verdict(BEND, impossible=["...", "left > below"]) == "refuted"


def test_a_file_with_a_name_of_the_library_is_not_compared_with_itself(tmp_path):
    (tmp_path / "diode.toml").write_text(text(MACHINES["wire"], claims=[{"simulates": "diode"}]))
    assert gadgetcheck.check(tmp_path / "diode.toml")[0].verdict == "refuted"


def test_a_bubble_must_be_alone_and_outside():
    assert verdict(SUBWAY, simulates="1-toggle") == "proved"
    assert verdict(SUBWAY, simulates={"file": "1-toggle", "state": "back"}) == "refuted"
    with pytest.raises(gadgetcheck.InputError, match="just one agent"):
        verdict(SUBWAY | {"bubbles": 2}, simulates="1-toggle")
    with pytest.raises(gadgetcheck.InputError, match="not outside"):
        verdict(SUBWAY | {"tokens": {"blue": ["y"]}}, simulates="1-toggle")


def test_a_refutation_is_shortest_in_traversals_and_not_in_moves():
    # From s to z is one traversal of seven moves; s > t and then a > u take six moves in all.
    way = [f"{p} -> {q}: {p} > {q}" for p, q in pairwise("stuvwz")]
    ours = machine("astuvwz", *way, "t -> t: a > u")
    found = result(ours, simulates={"gadget": machine("astuvwz", *way[:-1])})
    assert (found.traversals, len(found.moves)) == (["s > z"], 7)


def test_what_the_gadget_lacks_is_shown_as_a_play_of_the_other_side():
    found = result(MACHINES["diode"], simulates="wire")
    assert (found.reason, found.traversals) == (
        "wire allows this, and the gadget does not: b > a",
        ["b > a"],
    )
    assert found.moves == ["enter:b", "b>a", "leave:a"] and "<svg" in found.page()


@pytest.mark.parametrize("engine", ["auto", "sat", "ic3", "compose"])
def test_every_engine_tells_a_true_claim_from_a_false_one(engine):
    assert result(BEND, engine, 8, impossible=["left > below"]).verdict in (
        "proved",
        "holds-within-bound",
    )
    found = result(MACHINES["2-toggle"], engine, 8, simulates="locking-2-toggle")
    assert (found.verdict, len(found.traversals)) == ("refuted", 2)


def test_a_difference_beyond_the_bound_never_passes_for_none():
    found = result(MACHINES["2-toggle"], max_moves=4, simulates="locking-2-toggle")
    assert found.verdict == "unknown" and "allows this" in found.reason


def test_a_refutation_has_a_certificate(tmp_path):
    source = text(MACHINES["shortcut"], claims=[{"simulates": "diode"}, {"possible": ["b > a"]}])
    assert {each.verdict for each in gadgetcheck.check(source, certificate=tmp_path)} == {"refuted"}
    assert [each.verdict for each in gadgetcheck.recheck(tmp_path)] == ["confirmed"] * 2


def test_a_pattern_on_a_large_gadget_is_left_to_the_engines(monkeypatch):
    monkeypatch.setattr(traversals, "MOST_BYTES_FOR_A_PATTERN", 0)
    assert verdict(MACHINES["shortcut"], impossible=["b > a"]) == "proved"
    assert verdict(MACHINES["shortcut"], impossible=["...", "b > a"]) == "refuted"


def test_each_start_that_is_named_must_bear_the_claim_out():
    toggle = MACHINES["1-toggle"]
    for claim in ({"simulates": "1-toggle"}, {"possible": ["a > b"]}, {"impossible": ["b > a"]}):
        assert verdict(toggle, **claim) == "proved"
        assert verdict(toggle, **claim, **{"from": ["forward", "back"]}) == "refuted"


def test_ports_go_round_in_the_same_order_up_to_rotation_and_reflection():
    for order, expected in (("cdab", "proved"), ("adcb", "proved"), ("abdc", "refuted")):
        turned = MACHINES["2-toggle"] | {"ports": [*order]}
        assert verdict(turned, simulates="2-toggle") == expected
        assert verdict(turned, simulates="2-toggle", any_order=True) == "proved"


@pytest.mark.parametrize("form", FORMS)
def test_the_forms_with_two_tunnels_do_as_they_are_defined(form):
    (one, back), (two, two_back) = (
        [" > ".join(t), " > ".join(t[::-1])] for t in FORMS[form].split()
    )
    stories = {
        "2-toggle": ([one, two_back, two, back], [[back], [one, two], [one, one]]),
        "locking-2-toggle": ([one, back, two, two_back], [[back], [one, two], [one, two_back]]),
        "self-closing-door": (
            [one, one, two, one, two],
            [[two], ["...", two, two], ["...", back], ["...", two_back]],
        ),
        "symmetric-self-closing-door": ([one, two, one], [[two], [one, one], ["...", back]]),
    }
    for name, (can, cannot) in stories.items():
        claims = [{"possible": can}, *({"impossible": each} for each in cannot)]
        results = gadgetcheck.check(text(MACHINES[f"{form}-{name}"], claims=claims), engine="bfs")
        assert {each.verdict for each in results} == {"proved"}


def test_a_button_between_two_diodes_is_an_opening_tunnel():
    files = {"door": "self-closing-door", "before": "diode", "after": "diode"}
    system = {
        "parts": [{"name": name, "file": file} for name, file in files.items()],
        "joins": ["before.b = door.button = after.a"],
        "rename": {"a": "before.a", "b": "after.b", "c": "door.b", "d": "door.a"},
    }
    assert verdict(system, simulates="parallel-self-closing-door") == "proved"
    assert verdict(system, simulates="antiparallel-self-closing-door") == "refuted"
    found = result(system, simulates="parallel-symmetric-self-closing-door")
    assert (found.verdict, found.traversals) == ("refuted", ["a > b", "a > b"])


def test_a_door_opens_and_closes():
    opens, passes, closes = (f"{t}_in > {t}_out" for t in ("open", "traverse", "close"))
    assert verdict(MACHINES["door"], possible=[closes, opens, opens, passes, passes]) == "proved"
    assert verdict(MACHINES["door"], impossible=[passes]) == "proved"
    assert verdict(MACHINES["door"], impossible=["...", closes, passes]) == "proved"


@pytest.mark.parametrize("name", sorted(MACHINES))
def test_behaviour_knows_each_machine_of_the_library_under_other_names(name):
    data = MACHINES[name]
    names = {f"p{n}": f"x.{port}" for n, port in enumerate(reversed(data["ports"]))}
    system = {"parts": [{"name": "x", "file": name}], "rename": names}
    printed = gadgetcheck.behaviour(text(system))
    assert printed.library["name"] == (name.removeprefix("parallel-") if "toggle" in name else name)
    claim = tomllib.loads(re.search("simulates.*", str(printed))[0])
    assert verdict(system, **claim) == "proved"


def test_behaviour_names_no_machine_that_only_looks_alike():
    assert (
        gadgetcheck.behaviour(text(machine("ab", "s -> t: a > b", "t -> u: b > a"))).library is None
    )
    assert gadgetcheck.behaviour(text(machine("ab"))).library is None
    turned = gadgetcheck.behaviour(text(MACHINES["crossover"] | {"ports": [*"acbd"]}))
    assert (turned.library["name"], turned.library["same_order"]) == ("crossover", False)
    assert "any_order = true" in str(turned)


def test_what_behaviour_prints_is_a_machine_file_that_the_gadget_simulates(command):
    Path("bend.toml").write_text(text(BEND))
    printed = command("behaviour", "bend.toml").out
    assert printed.count("below > left") == 1 and "left > left" not in printed
    Path("machine.toml").write_text(printed)
    Path("bend.toml").write_text(text(BEND, claims=[{"simulates": "machine.toml"}]))
    assert command("check", "bend.toml").status == 0
    assert command("behaviour", "bend.toml", "machine.toml").status == 0


@pytest.mark.parametrize(
    "data", [MACHINES["door"], board("..$./#.##", a="r1c1 top", b="r2c2 left")]
)
def test_the_released_form_of_the_machine_holds_of_the_new_gadgets_too(data):
    claim = tomllib.loads(gadgetcheck.behaviour(text(data)).specification())["claims"][0]
    assert verdict(data, **claim) == "proved"
