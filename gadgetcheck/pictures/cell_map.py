"""The map that the reduction saves beside a board: which cells stand for which part."""

import json
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

from puzzles.errors import InputError, quoted
from puzzles.families.unit_rush_hour import UnitRushHour
from puzzles.model.grid import Cell
from puzzles.model.puzzle import Puzzle
from puzzles.text.decoding import read_text

FORMAT = 1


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


def map_beside(file: str, board: Puzzle) -> Mapping[str, Any] | None:
    """The map that `reduce` saved beside this board's file, if there is one."""
    path = f"{file}.map.json"
    is_there = file and isinstance(board, UnitRushHour) and os.path.isfile(path)
    return read_map(path, board) if is_there else None


def _table(data: Mapping[str, Any], key: str) -> Mapping[str, Any]:
    if not isinstance(table := data.get(key, {}), Mapping):
        raise InputError(f"{quoted(key)} should be an object that maps names to cells")
    return table
