"""Rigid blocks that cover several squares of a board."""

from collections.abc import Collection, Iterable, Mapping

from gadgetcheck.pictures.boards import RED
from gadgetcheck.pictures.palette import COLOURS, shade
from gadgetcheck.pictures.scene import Line, Look, Paint, Path, Point, Text
from puzzles.model.grid import Cell, point_of
from puzzles.model.layout import Footprint
from puzzles.model.plane import coastline, ring

TINTS = [COLOURS[name] for name in ("blue", "orange", "green", "purple", "cyan", "brown", "olive")]


def block_looks(pieces: Mapping[int, Footprint], special: Collection[int]) -> dict[int, Look]:
    """Blocks of one shape have one colour, but the `special` ones are red."""
    shapes = list(dict.fromkeys(piece.squares for piece in pieces.values()))
    looks: dict[int, Look] = {}
    for value, (label, squares) in pieces.items():
        tint = shade(TINTS[shapes.index(squares) % len(TINTS)], 0.55)
        colour = shade(RED, 0.35) if value in special else tint
        body = Path(outline(body_of(squares), 0.07), Paint(colour, shade(colour, -0.4)))
        looks[value] = (body, Text(_middle(squares), label, 0.45)) if label else (body,)
    return looks


def body_of(squares: Iterable[Cell]) -> Line:
    return tuple(map(point_of, squares))


def _middle(squares: Collection[Cell]) -> Point:
    """The middle of a rectangle, and otherwise that of the square nearest to the middle."""
    points = body_of(squares)
    middle = sum(points) / len(points)
    rows, columns = map(set, zip(*squares, strict=True))
    is_rectangle = len(rows) * len(columns) == len(points)
    return middle if is_rectangle else min(points, key=lambda point: abs(point - middle))


def outline(body: Line, inset: float) -> tuple[Line, ...]:
    """The rims of a set of squares, a little inside it. That of a hole goes the other way round."""
    inside = dict.fromkeys(body)
    sides = {
        (at, way): None for at in inside for way in (1, 1j, -1, -1j) if at - way * 1j not in inside
    }
    rims = []
    while sides:
        corners = []
        for (at, way), (_, onwards) in ring(list(coastline(next(iter(sides)), inside))):
            del sides[at, way]
            if onwards == way * 1j:
                corners.append(at + way * (1 - 1j) * (0.5 - inset))
            elif onwards != way:
                corners.append(at + way * complex(0.5 + inset, inset - 0.5))
        rims.append((*corners, corners[0]))
    return tuple(rims)
