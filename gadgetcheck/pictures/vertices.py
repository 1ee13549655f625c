"""Any puzzle whose layout is no board: its cells are vertices."""

from collections.abc import Sequence

from gadgetcheck.pictures.palette import EMPTY_VERTEX, RADIUS, agent, square, styles
from gadgetcheck.pictures.scene import (
    GREY,
    INK,
    Box,
    Entry,
    Look,
    Paint,
    Piece,
    Scene,
    Text,
    clipped,
    line,
)
from gadgetcheck.pictures.skeleton import Skeleton
from gadgetcheck.pictures.subject import Subject
from puzzles.model.puzzle import Puzzle

LINK = Paint(None, GREY, 0.035)
WALL: Look = (square(0, 2 * RADIUS, Paint("8b929c")),)
# With more values than this, shapes and colours would be hard to tell apart, so they are written.
MOST_TOKENS = 6


def vertices_scene(puzzle: Puzzle, subject: Subject) -> Scene:
    layout, cells = puzzle.layout(), range(len(puzzle.start))
    graph = Skeleton(
        map(puzzle.cell_name, cells), layout.positions, layout.links, {}, subject.rotate
    )
    names = [{value: puzzle.value_name(c, value) for value in puzzle.values(c)} for c in cells]
    looks, graph.scene.key = _looks(
        list(dict.fromkeys(name for each in names for name in each.values()))
    )
    scene = graph.scene
    scene.empty, scene.walker = EMPTY_VERTEX, looks.get("agent")
    scene.under += (line(wire, LINK) for wire in graph.wires)
    for cell, vertex in enumerate(graph.vertices):
        shown = {value: looks[name] for value, name in names[cell].items()}
        scene.pieces.append(Piece(cell, graph.at[vertex], shown))
        graph.add_name(vertex, 1.9 * RADIUS)
    return graph.finish()


def _looks(names: Sequence[str]) -> tuple[dict[str, Look], list[Entry]]:
    known = {"empty": EMPTY_VERTEX, "wall": WALL, "agent": agent(1.1 * RADIUS)}
    looks = {name: known[name] for name in names if name in known}
    others = [name for name in names if name not in known]
    is_written = len(others) > MOST_TOKENS or any(name.isdigit() for name in others)
    if not is_written:
        looks = {name: style.token() for name, style in styles(others).items()} | looks
    key = [Entry(look, name, 0.4) for name, look in looks.items()]
    return looks | {name: _written(name) for name in others if is_written}, key


def _written(name: str) -> Look:
    text = Text(0, clipped(name, 8), 0.22)
    text = text._replace(size=min(text.size, text.size * 0.6 / text.width))
    size = complex(max(2 * RADIUS, text.width + 0.12), 2 * RADIUS)
    return Box(0, size, 0.08, Paint("eef1f5", INK, 0.025)), text
