"""The map that the reduction saves beside a board: which cells stand for which part."""

import json
from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import Any, NamedTuple

from gadgetcheck.pictures.boards import centre
from gadgetcheck.pictures.palette import hue, shade, square
from gadgetcheck.pictures.scene import INK, WHITE, Box, Line, Paint, Path, Shape, Text, clipped
from puzzles.errors import InputError, quoted
from puzzles.formats.files import read_text
from puzzles.grid import Cell
from puzzles.rules import Puzzle
from puzzles.unit_rush_hour import FIXED, UnitRushHour

FORMAT = 1
# How many cells deep a gadget's tint spreads from its lanes into the fixed blocks.
SPREAD = 3


class Region(NamedTuple):
    name: str
    is_vertex: bool
    cells: list[Cell]


class CellMap:
    """A map's data, checked against its board."""

    def __init__(self, data: Mapping[str, Any], board: Puzzle) -> None:
        if not isinstance(board, UnitRushHour):
            raise InputError("a map belongs to a 1x1 board, and this is none; leave the map out")
        self.board = board
        if data.get("format") != FORMAT:
            raise InputError(f'this release reads maps with "format": {FORMAT}; reduce again')
        self.vertices = {
            name: self._cell(name, at) for name, at in _table(data, "vertices").items()
        }
        self.regions = []
        for key in ("edges", "ncl_vertices"):
            for name, cells in _table(data, key).items():
                if not isinstance(cells, list):
                    raise InputError(f"{quoted(name)} should have a list of [row, column] pairs")
                if cells:
                    listed = [self._cell(name, at) for at in cells]
                    self.regions.append(Region(name, key != "edges", listed))

    def _cell(self, name: str, at: object) -> Cell:
        if not (isinstance(at, list | tuple) and [type(n) for n in at] == [int, int]):
            raise InputError(f"a cell of {quoted(name)} should be [row, column], counted from 1")
        row, column, board = at[0] - 1, at[1] - 1, self.board
        on_board = 0 <= row < board.height and 0 <= column < board.width
        if not on_board or board.rows[row][column] == "#":
            raise InputError(
                f"the map puts {quoted(name)} at {at}, which is no open cell of this board; "
                "reduce again, or remove the map"
            )
        return row, column

    def ground(self) -> Iterator[Shape]:
        """A tint for each gadget, under its lanes."""
        owners, width = self._owners(), self.board.width
        strips: dict[int, list[Line]] = {}
        for row in range(self.board.height):
            left = complex(0, row + 0.5)
            for owner, cells in groupby(owners[row * width : (row + 1) * width]):
                right = left + len(list(cells))
                if owner is not None and owner < len(self.regions):
                    strips.setdefault(owner, []).append((left, right))
                left = right
        for owner, lines in strips.items():
            yield Path(tuple(lines), Paint(None, hue(owner, 0.8), 1.05))

    def _owners(self) -> list[int | None]:
        """Each cell goes to the nearest vertex along the lanes, and blocks to the nearest lane."""
        board, width = self.board, self.board.width
        seeds = dict.fromkeys(self.vertices.values(), len(self.regions))
        seeds |= {cell: n for n, region in enumerate(self.regions) for cell in region.cells}
        owners: list[int | None] = [None] * board.places
        for (row, column), owner in seeds.items():
            owners[row * width + column] = owner
        reached = [row * width + column for row, column in seeds]
        for into_blocks, depth in ((False, board.places), (True, SPREAD)):
            front = reached.copy()
            for _ in range(depth):
                known = len(reached)
                for place in front:
                    left, right = place - (place % width > 0), place + ((place + 1) % width > 0)
                    for other in (left, right, place - width, place + width):
                        if not 0 <= other < board.places or owners[other] is not None:
                            continue
                        if into_blocks or board.start[other] != FIXED:
                            owners[other] = owners[place]
                            reached.append(other)
                if not (front := reached[known:]):
                    break
        return owners

    def names(self, zoom: float) -> Iterator[Shape]:
        """A frame and a small name at each graph vertex, and a large name on each gadget."""
        for name, cell in self.vertices.items():
            yield square(centre(cell), 1.04, Paint(None, INK, 0.1))
            yield Text(centre(cell) + 0.62 - 0.85j, clipped(name, 16), 0.5, flush=True)
        zoom = max(1, min(zoom, 40 * zoom / (len(self.regions) + 1), 12), zoom / 4)
        for number, (name, is_vertex, cells) in enumerate(self.regions):
            points = [centre(cell) for cell in cells]
            middle = sum(points) / len(points)
            at = min(points, key=lambda point: abs(point - middle)) + 0.7j + 0.25j * zoom
            colour = shade(hue(number), -0.25)
            text = Text(at, clipped(name, 24), 0.3 * zoom, WHITE if is_vertex else colour, True)
            size = complex(text.width + 0.25 * zoom, 0.46 * zoom)
            yield Box(
                at, size, 0.1 * zoom, Paint(colour if is_vertex else WHITE, colour, zoom / 40)
            )
            yield text


def read_map(path: str, board: Puzzle) -> Mapping[str, Any]:
    """The data of a map file, which is known to fit the board."""
    try:
        data = json.loads(read_text(path))
        if not isinstance(data, dict):
            raise InputError("a map should be a JSON object, as `gadgetcheck reduce` writes it")
        CellMap(data, board)
    except InputError as error:
        raise error.at(path) from None
    except (ValueError, RecursionError) as error:
        line = getattr(error, "lineno", None)
        raise InputError("the map is not valid JSON; reduce again", path, line) from None
    return data


def _table(data: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    if not isinstance(table := data.get(key, {}), Mapping):
        raise InputError(f"{quoted(key)} should be an object that maps names to cells")
    return table
