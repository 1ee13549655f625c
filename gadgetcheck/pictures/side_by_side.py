"""Boards that are joined by their ports' predicates, each drawn as itself."""

from collections.abc import Callable, Iterable
from math import ceil, sqrt

from gadgetcheck.pictures.boards import DETAILED
from gadgetcheck.pictures.scene import (
    Look,
    Point,
    Scene,
    Shape,
    Sprite,
    Subject,
    Text,
    clipped,
    scaled,
    shifted,
)
from gadgetcheck.pictures.skeleton import vertices_scene
from puzzles.families.joined import Joined
from puzzles.model.conditions import State
from puzzles.model.gadget import Gadget

# At this size a square is as large as what marks or grips a graph's vertex.
SCALE, CAPTION = 0.64, 0.4


def joined_scene(puzzle: Joined, subject: Subject, draw: Callable[[Gadget, State], Scene]) -> Scene:
    """Its cells are vertices instead if they have positions or rotate, or a part is no board."""
    parts = puzzle.pieces.values()
    if len(puzzle.start) > DETAILED or any(
        p.puzzle.graph() and not p.puzzle.layout().size for p in parts
    ):
        return vertices_scene(puzzle, subject)
    boards = [draw(Gadget(part.puzzle), part.of(subject.state)) for part in parts]
    if subject.rotate or puzzle.positions or not all(board.is_board for board in boards):
        return vertices_scene(puzzle, subject)
    width = max((each.high - each.low).real for each in boards) * SCALE + 0.3
    height = max((each.high - each.low).imag for each in boards) * SCALE + 2 * CAPTION
    scene, columns = Scene(), max(3, ceil(sqrt(len(boards))))
    for number, (part, board) in enumerate(zip(parts, boards, strict=True)):
        corner = complex(number % columns * width, number // columns * height)
        _add(scene, board, corner + CAPTION * 1j - board.low * SCALE, part.first, part.puzzle.start)
        middle = corner + (board.high - board.low).real * SCALE / 2 + CAPTION * 0.5j
        scene.over.append(Text(middle, clipped(part.name, 24), 0.3, bold=True))
    scene.include([*scene.under, *scene.over])
    return scene


def _add(scene: Scene, board: Scene, origin: Point, first: int, start: State) -> None:
    def small(shapes: Iterable[Shape], at: Point = 0) -> Look:
        return tuple(shifted(scaled(shapes, SCALE), at))

    scene.under += small(board.under, origin)
    scene.over += small(board.over, origin)
    pieces = board.pieces
    if tiles := board.tiles:
        squares = [tiles.piece(cell) for cell in range(tiles.cells) if start[cell] in tiles.looks]
        # What the background shows of a square is covered, so that its piece alone shows it.
        scene.under += (s for p in squares for s in small(tiles.blank or (), origin + p.at * SCALE))
        pieces = [*squares, *pieces]
    for cell, at, looks, stride, body in pieces:
        shown = {value: small(look) for value, look in looks.items() if look != board.empty}
        at, body = origin + at * SCALE, tuple(point * SCALE for point in body)
        scene.pieces.append(Sprite(first + cell, at, shown, stride * SCALE, body))
    scene.bodies |= {small(look): tuple(p * SCALE for p in b) for look, b in board.bodies.items()}
