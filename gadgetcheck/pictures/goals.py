"""A goal that is given as a predicate, drawn on any scene."""

from gadgetcheck.pictures.blocks import outline
from gadgetcheck.pictures.palette import COLOURS, square
from gadgetcheck.pictures.scene import Entry, Paint, Path, Piece, Scene, Shape, hoop, shifted
from puzzles.model.conditions import Is, Join
from puzzles.model.puzzle import Puzzle

PEN = Paint(None, COLOURS["red"], 0.04, (0.1, 0.06))


def wanted(puzzle: Puzzle) -> list[tuple[int, int]]:
    """The cells in which the goal asks for one thing, and for which. Empty cells do not count."""
    pending, found = [puzzle.goal], []
    for part in pending:
        if isinstance(part, Join) and part.every:
            pending += part.parts
        elif isinstance(part, Is) and isinstance(part.values, frozenset) and len(part.values) == 1:
            found.append((part.variable, min(part.values)))
    return [(cell, value) for cell, value in found if puzzle.value_name(cell, value) != "empty"]


def add_goal(scene: Scene, puzzle: Puzzle) -> None:
    """A dashed line round the place of each thing that it asks for, and its text in the key."""
    if not puzzle.reach:
        return
    goal = dict(wanted(puzzle))
    pieces = [each for each in scene.pieces_of(goal) if each.stride or each.body == (0,)]
    for piece in pieces:
        value = goal[piece.variable]
        scene.over += shifted([_rim(scene, piece, value)], piece.at + value * piece.stride)
    sample = (
        (square(0, 0.32, PEN._replace(width=0.03), 0.06 if scene.is_board else 0.16),)
        if pieces
        else ()
    )
    text = f"goal: {puzzle.reach['goal']['reach']}"
    scene.key.append(Entry(sample, text, 0.35 if pieces else 0))


def _rim(scene: Scene, piece: Piece, value: int) -> Shape:
    if body := scene.bodies.get(piece.looks.get(value, ())):
        return Path(outline(body, 0.02), PEN)
    return hoop(piece.body, 0.47, PEN, 0.1) if scene.is_board else hoop(piece.body, 0.29, PEN)
