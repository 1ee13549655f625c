"""The [[ports]] of a grid, whose stubs open it to an agent from outside."""

import re

from puzzles.errors import InputError, unknown
from puzzles.families.grid import Grid
from puzzles.families.keys.boards import read_opening
from puzzles.families.keys.traversals import read_checks
from puzzles.families.open_grid import OpenGrid
from puzzles.model.grid import SIDES, Cell
from puzzles.text.documents import NAME, Table


def opened(grid: Grid, document: Table) -> Grid | OpenGrid:
    """The grid with a corridor at each stub, or the grid itself if it has no stubs."""
    tables = document.tables("ports")
    if not any("stubs" in table for table in tables):
        if "checks" in document:
            raise document.error("checks need [[ports]] with stubs; add those", "checks")
        return grid
    stubs: dict[str, list[tuple[Cell, str]]] = {}
    for table in tables:
        name = table.need("name", str)
        with table.reading(name, "port"):
            if name in stubs or not re.fullmatch(NAME, name):
                raise InputError("a port needs a name of its own, made of letters, digits and _")
            if not table.texts("stubs"):
                raise InputError('like the others it needs stubs, as in ["r2c1 left"]')
            table.allow(("name", "stubs"))
            stubs[name] = [read_opening(s, grid.height, grid.width) for s in table.texts("stubs")]
            for _, side in stubs[name]:
                if side not in SIDES:
                    raise unknown("side", side, SIDES)
    with document.reading(None):
        puzzle = OpenGrid(grid, stubs)
    puzzle.checks = read_checks(document, [*stubs, *puzzle.leaks])
    return puzzle
