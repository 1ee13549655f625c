"""Sizes are known before anything is built, and are never too high."""

from pathlib import Path

import pytest

from gadgetcheck.assembly import loading
from gadgetcheck.assembly.gluing import composite
from gadgetcheck.assembly.systems import JoinedSystem
from puzzles.errors import InputError
from puzzles.text.documents import parse_document
from tests.gadgetcheck.assembly.test_nothing_lost import LANE, SERIES, WIRE

ROOT = Path(__file__).parents[3]
NAMES = 'rename = { left = "p.left", right = "q.right" }\n'
STUBS = """
puzzle = "oriented-subway-shuffle"
edges = ["a -> b red", "b -> c red"]
tokens.red = ["a", "b", "c"]
ports = [
  { name = "left", vertices = ["a"], stubs = ["outside -> a red"] },
  { name = "right", vertices = ["c"], stubs = ["c -> outside red"] },
]
"""
GRAPHS = {"doors": LANE, "stubs": STUBS, "logic": WIRE % 'edges = ["e: v -> v blue"]'}


def machine(states):
    steps = [f"s{n} -> s{(n + 1) % states}: left > right" for n in range(states)]
    return f'puzzle = "machine"\nports = ["left", "right"]\nstart = "s0"\ntransitions = {steps}'


def nest(folder, leaf, levels):
    """Each file is two of the one before, in series."""
    (folder / "0.toml").write_text(leaf)
    for level in range(levels):
        text = SERIES.replace("p.toml", f"{level}.toml") + NAMES
        (folder / f"{level + 1}.toml").write_text(text)
    return folder / f"{levels}.toml"


def size_of(path):
    return loading._Expansion().size_of_parts(parse_document(path.read_text(), str(path)), ())


@pytest.fixture
def nothing_is_built(monkeypatch):
    monkeypatch.setattr(composite, "flatten", lambda *_: pytest.fail("a file was glued"))
    monkeypatch.setattr(JoinedSystem, "of", lambda *_: pytest.fail("a system was joined"))


@pytest.mark.parametrize(
    ("leaf", "levels", "cause"),
    [
        (GRAPHS["doors"], 12, "10,000 vertices and edges"),
        (GRAPHS["stubs"], 12, "10,000 vertices and edges"),
        (GRAPHS["logic"], 13, "10,000 vertices and edges"),
        (machine(1), 14, "10,000 parts"),
        (machine(200), 13, "1,000,000 moves"),
    ],
    ids=[*GRAPHS, "parts", "moves"],
)
def test_the_first_nest_past_a_limit_is_refused(leaf, levels, cause, tmp_path, nothing_is_built):
    path = nest(tmp_path, leaf, levels)
    with pytest.raises(InputError, match=rf"{levels}\.toml.*{cause}"):
        loading.load_gadget(path)
    size_of(tmp_path / f"{levels - 1}.toml").check(parse_document(""))


@pytest.mark.parametrize("kind", GRAPHS)
def test_the_size_of_a_nest_is_exact(kind, tmp_path):
    path = nest(tmp_path, GRAPHS[kind], 3)
    outside = kind != "logic"
    assert size_of(path).variables + outside == len(loading.load_gadget(path).puzzle.start)


def test_no_size_in_the_library_or_the_examples_is_too_high():
    files = [path for folder in ("gadgets", "examples") for path in (ROOT / folder).rglob("*.toml")]
    files = [path for path in files if "parts" in parse_document(path.read_text())]
    assert len(files) > 3
    for path in files:
        size, puzzle = size_of(path), loading.load_gadget(path).puzzle
        if size.is_system:
            assert size.parts == len(puzzle.parts)
            assert size.moves <= sum(len(part.machine.transitions) for part in puzzle.parts)
        elif puzzle.kind == "joined-by-predicates":
            assert size.variables <= len(puzzle.start)
        else:
            assert 0.9 * len(puzzle.start) - 1 <= size.variables <= len(puzzle.start)
