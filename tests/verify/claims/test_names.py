"""Names that could mean two things, and files of which a part was once misread."""

import tomllib
from pathlib import Path

import pytest

import gadgetcheck
from puzzles.files.own_families import load_families
from tests.motion.writing import result, text

FAULTS = Path(__file__).parent / "faults"
VARIABLE = {
    "puzzle": "machine",
    "ports": ["a", "b"],
    "start": "unset",
    "transitions": ["unset -> false: a > b", "true -> won: b > a"],
}


@pytest.mark.parametrize(
    ("name", "verdicts"),
    [
        ("port-and-its-way", "refuted proved proved"),
        ("state-named-false", "unknown unknown"),
        ("closed-port", "proved refuted"),
        ("ways-on-both-sides", "proved proved"),
        ("vacuous-certificate", "unknown proved"),
        ("after-other-side", "refuted"),
        ("inline-system", "proved"),
        ("unnamed-twins", "proved proved"),
    ],
)
def test_the_verdicts_are_right_and_are_confirmed(name, verdicts, tmp_path):
    results = gadgetcheck.check(FAULTS / f"{name}.toml", engine="bfs", certificate=tmp_path)
    assert [each.verdict for each in results] == verdicts.split()
    assert [each.verdict for each in gadgetcheck.recheck(tmp_path)] == ["confirmed"] * len(results)


@pytest.mark.parametrize(
    "keys",
    [
        {"define": {"set": "not false"}, "claims": [{"reachable": "set"}]},
        {"assume": [{"name": "x", "always": "true"}], "claims": [{"never": "in(won)"}]},
        {"goal": {"reach": "false"}, "claims": [{"never": "in(true)"}]},
        {"goal": {"reach": "in(true)"}, "claims": [{"never": "won"}]},
        {"claims": [{"never": "in(true)", "while": "not false"}]},
        {"claims": [{"implements": ["unset -> false if true"]}]},
    ],
)
def test_a_state_that_hides_a_keyword_casts_doubt_wherever_the_word_stands(keys):
    (found,) = gadgetcheck.check(text(VARIABLE | keys), engine="bfs")
    assert found.verdict == "unknown" and "is a keyword, and also a state" in found.reason


def test_a_state_may_have_a_keywords_name_if_no_predicate_has_the_bare_word():
    assert result(VARIABLE, never="in(true)").verdict == "proved"
    assert result(VARIABLE, never="in(false)").verdict == "refuted"


def test_a_bare_name_of_a_machines_state_gets_a_warning():
    bare, through, twin, _ = gadgetcheck.check(FAULTS / "bare-state-name.toml", engine="bfs")
    assert all("write in(one)" in found.warnings[0] for found in (bare, through))
    assert (twin.verdict, twin.warnings) == ("refuted", [])


def test_a_files_definition_does_not_change_its_familys_goal():
    load_families(FAULTS / "family-define.py")
    assert gadgetcheck.solve(FAULTS / "family-define.toml").length == 3
    data = tomllib.loads((FAULTS / "family-define.toml").read_text())
    assert len(result(data, reachable="done").moves) == 1
    assert gadgetcheck.solve(text(data, goal={"reach": "done"})).length == 1


def test_a_play_of_the_other_side_begins_where_it_is_said_to():
    gadget = gadgetcheck.load(FAULTS / "after-other-side.toml")
    (found,) = gadgetcheck.check(gadget, engine="bfs")
    assert found.start == "M"
    gadget.puzzle.replay(found.moves, gadget.states["M"]["M"])


def test_a_start_that_has_no_name_is_named_by_the_way_to_it():
    counter = {"puzzle": "rules", "cells": {"c": 0}, "goal": {"reach": "holds(c, 2)"}}
    counter["moves"] = ["up: c=0 -> c=1", "win: c=1 -> c=2", "idle: c=0 -> c=3"]
    counter["assume"] = [{"name": "never up", "when": "true", "forbid": "up"}]
    found = result(counter, behaves_as={"after": "up"})
    assert (found.verdict, found.start, found.moves) == ("refuted", "start after up", ["win"])


def test_an_inline_gadget_may_be_made_of_files():
    wires = {"parts": [{"name": name, "file": "wire"} for name in "pq"], "joins": ["p.b = q.a"]}
    wires["rename"] = {"a": "p.a", "b": "q.b"}
    nest = {"parts": [{"name": "x", "gadget": wires}], "rename": {"a": "x.a", "b": "x.b"}}
    assert result(nest, simulates={"gadget": wires}).verdict == "proved"
    assert result(nest, behaves_as={"gadget": nest}).verdict == "proved"
    assert result(VARIABLE, simulates={"gadget": nest}).verdict == "refuted"


def test_a_name_that_nobody_gave_makes_way_for_one_that_somebody_did():
    claims = [{"planar": True}, {"planar": True}, {"name": "planar", "never": "in(true)"}]
    found = gadgetcheck.check(text(VARIABLE, claims=claims))
    assert [each.claim for each in found] == ["planar (2)", "planar (3)", "planar"]
    with pytest.raises(gadgetcheck.InputError, match="two claims are named"):
        gadgetcheck.check(text(VARIABLE, claims=claims[2:] * 2))
