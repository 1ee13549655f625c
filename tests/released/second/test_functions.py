"""A program written against the second release: each function, keyword and attribute that it added.

It pins meanings, and no wording, timing or choice of engine. Add to it, and change nothing.
"""

import inspect
import json
from pathlib import Path

import pytest

import gadgetcheck

HERE = Path(__file__).parent
PUZZLES, CLAIMS, PARTS, SAVED = (HERE / name for name in ("puzzles", "claims", "parts", "saved"))
ONE_EDGE = HERE.parent / "inputs" / "puzzles" / "one-edge.toml"
SEARCH = {"timeout": 300, "seed": 1, "jobs": 1, "scheduler": None}


def fields(thing, **expected):
    """The attributes have these values, and so has the JSON. `...` is any value."""
    row = json.loads(json.dumps(thing.to_json()))
    for name, value in expected.items():
        assert row[name] == getattr(thing, name), name
        assert value is ... or row[name] == value, name


def one(name, claim, **keywords):
    (result,) = gadgetcheck.check(CLAIMS / name, claim=claim, **keywords)
    return result


def test_the_names():
    for name in ("Finding", "family", "find", "shrink"):
        assert name in gadgetcheck.__all__ and callable(getattr(gadgetcheck, name))


@pytest.mark.parametrize(
    ("name", "kind", "metric", "moves"),
    [
        ("push.toml", "push-1", "moves", "r1c1R r1c2D r2c2R"),
        ("grid.toml", "grid", "moves", "r1c1R r1c2D"),
        ("rules.toml", "rules", "turns", "open a>gate gate>b"),
        ("sliding-tokens.toml", "sliding-tokens", "moves", "c>d a>b"),
        ("jumping-tokens.toml", "jumping-tokens", "moves", "a>z c>b"),
        (
            "blocks.toml", "sliding-blocks", "moves",
            "r1c3>r2c3 r1c1>r1c2 r2c1>r1c1 r2c3>r2c1 r1c2>r3c2",
        ),
    ],
)  # fmt: skip
def test_a_puzzle_of_each_family(name, kind, metric, moves):
    puzzle, moves = gadgetcheck.load(PUZZLES / name), moves.split()
    assert isinstance(puzzle, gadgetcheck.Puzzle) and (puzzle.kind, puzzle.metric) == (kind, metric)
    assert dict(puzzle.successors(puzzle.start))[moves[0]] == puzzle.replay(moves[:1])
    assert puzzle.won(puzzle.replay(moves)) and not puzzle.won(puzzle.start)


def test_a_family_of_your_own():
    def counter(top):
        if top < 1:
            raise ValueError("top must be positive")
        moves = [f"up{n}: count=n{n} -> count=n{n + 1}" for n in range(top)]
        return {
            "cells": {"count": "n0"},
            "moves": moves,
            "goal": {"reach": f"holds(count, n{top})"},
        }

    assert gadgetcheck.family(name="released-counter")(counter) is counter
    text = 'puzzle = "released-counter"\ntop = 2\n'
    assert gadgetcheck.solve(text, engine="bfs").moves == ["up0", "up1"]
    with pytest.raises(gadgetcheck.InputError):
        gadgetcheck.load(text.replace("2", "0"))


def test_solve():
    line = gadgetcheck.solve("..B.AAB.....", size="3x4", form="lines", confirm=True)
    fields(line, verdict="unsolvable", special="A", start=None, warnings=[])
    moved = gadgetcheck.solve(PUZZLES / "starts.toml", engine="bfs", confirm=True)
    fields(moved, verdict="solved", moves=["b>c"], special="a", start="moved", warnings=...)
    assert moved.start_state == gadgetcheck.load(PUZZLES / "starts.toml").puzzle.replay(["a>b"])
    assert (
        gadgetcheck.solve(PUZZLES / "stuck-tokens.toml", engine="compose").verdict == "unsolvable"
    )
    fields(gadgetcheck.solve(PUZZLES / "blocks.toml", metric="moves"), length=5, metric="moves")
    fields(gadgetcheck.solve(PUZZLES / "blocks.toml", metric="steps"), length=7, metric="steps")


def test_check():
    proved = one("machine.toml", "proved simulates", confirm=True, jobs=1, scheduler=None)
    fields(proved, verdict="proved", traversals=None, explanation=None, warnings=[])
    refuted = one("machine.toml", "refuted simulates")
    moves = ["enter:a", "a>b", "leave:b", "enter:b", "b>a", "leave:a"]
    fields(refuted, start="there", moves=moves, traversals=["a > b", "b > a"], explanation=...)
    assert refuted.explanation["events"] == ["enter a", "leave b", "enter b", "leave a"]
    assert refuted.start_state == gadgetcheck.load(CLAIMS / "machine.toml").puzzle.start
    composed = one("glued-logic.toml", "proved behaves_as", engine="compose")
    fields(composed, verdict="proved", same_order=True)


def test_an_explanation():
    told = one("wire.toml", "refuted from any position").explanation
    names = "statement predicate assumptions closed played_by events why atoms cells advice"
    assert set(told) >= set(names.split()) and len(told["assumptions"]) == 3
    assert (told["predicate"], told["atoms"]) == ("not into(a, u)", {"into(a, u)": False})
    assert (told["cells"], told["closed"], told["played_by"]) == (["a"], [], None)
    assert one("lane.toml", "vacuous").explanation["advice"]


def test_a_key_without_effect_gives_a_warning():
    text = (CLAIMS / "bubble.toml").read_text().partition("claims")[0]
    text = text.replace('name = "b",', 'name = "b", vertices = ["x"],')
    (result,) = gadgetcheck.check(text + "claims = [{ planar = true }]\n")
    assert result.warnings and all(isinstance(each, str) for each in result.warnings)


def test_recheck():
    (found,) = gadgetcheck.recheck(HERE / "certificates" / "states", timeout=300, memory=512)
    fields(found, verdict="confirmed", unchecked=...)
    assert "engine" in found.unchecked


def test_behaviour():
    found = gadgetcheck.behaviour(CLAIMS / "bubble.toml")
    fields(found, machine=..., library=..., leak=None, warnings=[])
    assert (found.machine["puzzle"], set(found.machine["ports"])) == ("machine", {"a", "b"})
    assert found.machine["start"] and found.machine["transitions"]
    assert (found.library["name"], found.library["same_order"]) == ("1-toggle", True)
    assert set(found.library) >= {"state", "ports"}
    assert "<svg" in found.svg() and "tikzpicture" in found.tikz()
    leaky = gadgetcheck.behaviour(CLAIMS / "leak.toml")
    fields(leaky, machine=None, library=None, leak=...)
    assert leaky.leak["port"] in ("a", "b") and len(leaky.leak["moves"]) == 3


def test_compare():
    assert gadgetcheck.compare(CLAIMS / "system.toml", CLAIMS / "machine.toml").verdict == "proved"
    differs = gadgetcheck.compare(CLAIMS / "machine.toml", CLAIMS / "board-as-part.toml")
    assert differs.verdict == "refuted" and len(differs.traversals) == 2


def test_mutate():
    machine = (CLAIMS / "machine.toml").read_text().partition("claims")[0]
    found = gadgetcheck.mutate(machine + 'claims = [{ simulates = "1-toggle" }]\n', jobs=1)
    assert "caught" in {each.verdict for each in found}


def test_find(tmp_path):
    news = []
    found = gadgetcheck.find(
        specification="shortcut", family="push-1", max_size=4, progress=news.append, **SEARCH
    )
    assert isinstance(found, gadgetcheck.Finding) and isinstance(found.gadget, gadgetcheck.Gadget)
    assert all(isinstance(line, str) for line in news)
    fields(
        found, file=..., verdict="found", size=2, unit="cells", lower_bound=2, minimal=True,
        scope=..., reason=None, original_size=None, seconds=...,
    )  # fmt: skip
    found.save(path=tmp_path / "found.toml")
    assert (tmp_path / "found.toml").read_text(encoding="utf-8") == found.text
    assert {result.verdict for result in gadgetcheck.check(tmp_path / "found.toml")} == {"proved"}
    none = gadgetcheck.find("shortcut", "push-1", max_size=1, jobs=1)
    fields(none, verdict="none-within-size", size=None, lower_bound=2, minimal=False)
    assert (none.gadget, none.text) == (None, None)


def test_find_among_several_machines():
    found = gadgetcheck.find(
        gadgetcheck.load(CLAIMS / "machine.toml"), ["diode", "2-toggle"], jobs=1
    )
    fields(found, verdict="found", size=1, unit="parts")


def test_shrink():
    found = gadgetcheck.shrink(gadget=CLAIMS / "push.toml", max_size=2, progress=None, **SEARCH)
    fields(found, verdict="found", size=2, original_size=16)
    assert gadgetcheck.compare(found.gadget, CLAIMS / "push.toml").verdict == "proved"
    fields(gadgetcheck.shrink(found.gadget, meets=None, jobs=1), verdict="none-within-size")


def test_reduce_with_the_small_kit():
    graph = gadgetcheck.reduce(ONE_EDGE, to="subway", gadgets="small")
    assert graph.project(graph.lift(["e0"])) == ["e0"]


def test_paper():
    """It is too slow to run twice."""
    inspect.signature(gadgetcheck.paper).bind(certificate="proof", gadgets="small")
