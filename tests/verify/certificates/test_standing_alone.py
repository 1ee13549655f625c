"""A certificate holds all of its puzzle, and can make `recheck` open or run nothing else."""

import importlib.metadata
from pathlib import Path
from random import Random

import pytest

import gadgetcheck
from puzzles.files import own_families as custom
from puzzles.model.game import Game
from tests.samples import CLOSED, reachable

ROOT = Path(__file__).parents[3]
BOARD = 'puzzle = "rush-hour"\nboard = """\nAA..\n....\n"""\n'


def confirmed(folder):
    (found,) = gadgetcheck.recheck(folder)
    assert found.verdict == "confirmed", found.reason
    return found.reason


@pytest.mark.parametrize("kind", CLOSED)
def test_every_family(kind, tmp_path):
    puzzle = CLOSED[kind](Random(2))
    solution = gadgetcheck.solve(puzzle, engine="bfs", certificate=tmp_path)
    assert confirmed(tmp_path).startswith(solution.verdict)
    saved = gadgetcheck.load(tmp_path / "puzzle.toml")
    assert len(reachable(Game.of(saved))) == len(reachable(Game.of(puzzle)))


@pytest.mark.parametrize(
    ("more", "flags", "shown"),
    [
        ("", {}, "1 slides"),
        ("", {"metric": "steps"}, "2 steps"),
        ('define.near = "covers(A, r1c3)"\ngoal.reach = "near"', {"metric": "steps"}, "1 steps"),
        ('states.on = { play = "A+1" }\nstarts = ["on"]', {"metric": "steps"}, "1 steps"),
    ],
)
def test_goals_starts_and_flags(more, flags, shown, tmp_path):
    gadgetcheck.solve(BOARD + more, certificate=tmp_path, **flags)
    assert confirmed(tmp_path) == f"solved in {shown}, and no fewer"


def test_a_colour_with_the_name_of_another_value(tmp_path):
    edges = 'edges = ["a -- b wall", "b -- c special", "c -- d special"]'
    tokens = 'tokens = { special = ["c", "d"] }\ngoal = { token = "d", target = "a" }'
    gadgetcheck.solve(f'puzzle = "subway-shuffle"\n{edges}\n{tokens}', certificate=tmp_path)
    assert confirmed(tmp_path) == "unsolvable"


def test_a_family_of_the_users_is_written_out_and_never_loaded(monkeypatch, tmp_path):
    def walk(length):
        moves = [f"m{i}: at={i} -> at={i + 1}" for i in range(length)]
        return {"cells": {"at": "0"}, "moves": moves, "goal": {"reach": f"holds(at, {length})"}}

    monkeypatch.setattr(custom, "_registered", {"walk": walk})
    gadgetcheck.solve(text := 'puzzle = "walk"\nlength = 2\n', certificate=tmp_path)
    monkeypatch.setattr(importlib.metadata, "entry_points", pytest.fail)
    monkeypatch.setattr(custom, "_registered", {})
    assert confirmed(tmp_path).startswith("solved in 2")
    (tmp_path / "puzzle.toml").write_text(text)
    assert "unknown puzzle" in gadgetcheck.recheck(tmp_path)[0].reason


def test_a_certificate_that_names_another_file_is_rejected(tmp_path):
    wire = (
        'puzzle = "ncl"\nedges = []\nports = [{ name = "a", stubs = ["a: outside -> v blue"] }]\n'
    )
    (other := tmp_path / "other.toml").write_text(wire)
    text = f"{wire}claims = [{{ name = 'same', behaves_as = {{ file = '{other}' }} }}]"
    gadgetcheck.check(text, engine="bfs", certificate=tmp_path / "out")
    folder = tmp_path / "out" / "01-same"
    assert "proved" in confirmed(folder)
    (folder / "puzzle.toml").write_text(text)
    assert [found.verdict for found in gadgetcheck.recheck(folder)] == ["rejected"]
