import json

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.families.keys.graphs import Arc
from puzzles.families.rush_hour import Car, RushHour
from puzzles.families.subway import Edge, Subway
from puzzles.families.unit_rush_hour import UnitRushHour
from puzzles.files.puzzle_file import puzzle_data
from puzzles.importers.writing import write_puzzle
from puzzles.text.documents import write_document

titles = st.just("") | st.text(max_size=8) | st.sampled_from(["a\r\nb", "a\n```\nb", "\ufeff"])
vertices = st.sampled_from(["a", "b", "a.b", "a.b.c", "1", "outside", "\u00e9", "x_1", "."])
points = st.tuples(st.integers(-9, 9), st.floats(-1e6, 1e6))
car_names = ["A", "X", "x", "o", "a", "K", "P", "B", "#", "AB", "red car", "1", "a:b", "c-1"]


@st.composite
def boards(draw):
    height, width = draw(st.integers(1, 9)), draw(st.integers(1, 9))
    cells = st.tuples(st.integers(0, height - 1), st.integers(0, width - 1))
    taken = draw(st.sets(cells, max_size=3))
    blocks, cars = list(taken), []
    for name in draw(st.lists(st.sampled_from(car_names), unique=True, max_size=6)):
        car = Car(name, draw(st.booleans()), *draw(cells), draw(st.sampled_from((2, 2, 3, 1))))
        covered = car.cells(car.offset)
        if taken.isdisjoint(covered) and covered[-1][0] < height and covered[-1][1] < width:
            cars.append(car)
            taken.update(covered)
    special = draw(st.sampled_from([*cars, None]))
    sides = ("top", "bottom") if special and not special.horizontal else ("right", "left")
    side, metric = draw(st.sampled_from(sides)), draw(st.sampled_from(("slides", "steps")))
    name = special and special.name
    return RushHour(
        height, width, cars, blocks, name, side if name else "right", metric, draw(titles)
    )


@st.composite
def unit_boards(draw):
    width = draw(st.integers(1, 9))
    rows = draw(st.lists(st.text("-|#.", min_size=width, max_size=width), min_size=1, max_size=5))
    rows[-1] = draw(st.sampled_from("=.")) + rows[-1][1:]
    sides = ("left", "right") if "=" in rows[-1] else ("left",)
    return UnitRushHour(rows, exit=draw(st.sampled_from(sides)), title=draw(titles))


@st.composite
def subways(draw, kinds=(False, True)):
    oriented, colours = draw(st.sampled_from(kinds)), st.sampled_from(["red", "blue", "7", "goal"])
    ends = draw(st.lists(st.lists(vertices, min_size=2, max_size=2, unique=True), max_size=6))
    edges = [Edge(*pair, draw(colours), oriented) for pair in ends]
    tokens = draw(st.dictionaries(vertices, colours, min_size=1))
    names = st.sampled_from(sorted({*tokens, *(end for pair in ends for end in pair)}))
    special = draw(st.sampled_from([*tokens, None]))
    return Subway(
        edges,
        tokens,
        oriented=oriented,
        special=special,
        target=special and draw(names),
        title=draw(titles),
        positions=draw(st.dictionaries(names, points)),
    )


@st.composite
def constraint_graphs(draw):
    parts = st.tuples(vertices, vertices, st.sampled_from(["red", "blue"]))
    edges = [Arc(f"e.{i}", *arc) for i, arc in enumerate(draw(st.lists(parts, min_size=1)))]
    ends = {end for edge in edges for end in (edge.tail, edge.head)}
    free = ends - {edge.head for edge in edges if edge.colour == "blue"}
    flip = draw(st.sampled_from([None, *(edge.name for edge in edges)]))
    return ConstraintLogic(edges, free, flip=flip, title=draw(titles))


@pytest.mark.parametrize("puzzles", [boards, unit_boards, subways, constraint_graphs])
@settings(max_examples=60)
@given(drawn=st.data())
def test_write_then_read(puzzles, drawn, read, facts):
    puzzle = drawn.draw(puzzles())
    assert facts(read(write_document(puzzle_data(puzzle)))) == facts(puzzle)
    assert facts(read(write_puzzle(puzzle))) == facts(puzzle)


@given(puzzle=subways(kinds=[False]))
def test_write_then_read_a_level(puzzle, read, facts):
    assume(puzzle.goal is not None)
    level = {
        "title": puzzle.title,
        "nodes": {vertex: puzzle.positions.get(vertex) for vertex in puzzle.vertices},
        "edges": [edge[:3] for edge in puzzle.edges],
        "cars": list(puzzle.tokens.items()),
        "target": {"car": puzzle.special, "node": puzzle.target},
    }
    assert facts(read(json.dumps(level, indent=1))) == facts(puzzle)


@pytest.mark.parametrize("text", ["..B\nAAB\nx..\n", "#|=\n.-#\n"])
def test_a_plain_board_is_written_as_a_grid(text, read):
    assert write_puzzle(read(text)) == text
    assert write_puzzle(read(text, exit="left" if "A" in text else "right")).startswith("format")
