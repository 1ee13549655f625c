"""Cells and sides of a rectangular board. Inside the code rows and columns count from 0."""

import re

from puzzles.errors import InputError, quoted

Cell = tuple[int, int]
Size = tuple[int, int]  # Height and width.
SIDES: dict[str, Cell] = {"left": (0, -1), "right": (0, 1), "top": (-1, 0), "bottom": (1, 0)}
# The letters that end the names of moves.
WAYS: dict[str, Cell] = dict(zip("LRUD", SIDES.values(), strict=True))


def cell_name(cell: Cell) -> str:
    return f"r{cell[0] + 1}c{cell[1] + 1}"


def point_of(cell: Cell) -> complex:
    """A cell, or a step, as its column plus 1j times its row."""
    return complex(cell[1], cell[0])


def read_cell(name: str, height: int, width: int) -> Cell:
    match = re.fullmatch(r"r([0-9]{1,6})c([0-9]{1,6})", name)
    if not match:
        raise InputError(f'{quoted(name)} is not a cell; write row and column, as in "r3c4"')
    row, column = int(match[1]) - 1, int(match[2]) - 1
    if not (0 <= row < height and 0 <= column < width):
        raise InputError(f"{name} is off the board, which ends at r{height}c{width}")
    return row, column
