"""Where a puzzle's cells are drawn."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from puzzles.model.grid import Cell

_NOTHING: Mapping[Any, Any] = MappingProxyType({})


class Footprint(NamedTuple):
    """What a value stands for on a board: `squares`, counted from the cell that holds it."""

    label: str
    squares: tuple[Cell, ...]


class Corridor(NamedTuple):
    """What lies beyond a port: `cells` of the state, outwards from one side of a square."""

    name: str
    cell: Cell
    side: str
    cells: tuple[int, ...]


class Layout(NamedTuple):
    """On a board of `size` rows and columns, the first cells are its squares, row by row.

    Otherwise cells lie at their `positions`, if they have any, and `links` join them. Values named
    "empty" and "wall" look the part. `marks` are what the file wrote for each value. If there
    are `pieces`, other values are not drawn. A board's ports lead into `corridors`, or else
    straight out by `openings`: a square and a side of it for each of their ways, in order.
    """

    size: tuple[int, int] | None = None
    positions: Mapping[str, tuple[float, float]] = _NOTHING
    links: Sequence[tuple[str, str]] = ()
    agent: int | None = None
    marks: Mapping[int, str] = _NOTHING
    pieces: Mapping[int, Footprint] = _NOTHING
    corridors: Sequence[Corridor] = ()
    openings: Sequence[tuple[Cell, str]] = ()
    # Squares that are marked as goals, whatever stands on them.
    goals: Sequence[Cell] = ()
