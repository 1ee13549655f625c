"""What spreadsheets save: cells between separators, and blanks that are empty cells or a margin."""

import csv
import re
from collections.abc import Sequence

from puzzles.errors import InputError
from puzzles.families.keys.boards import read_size
from puzzles.importers.grids import Cells
from puzzles.importers.options import ambiguous


def split(text: str, separator: str) -> list[str]:
    try:
        row = next(csv.reader([text], delimiter=separator, skipinitialspace=True), [])
    except csv.Error:
        raise InputError("a row is too long or badly quoted; save the table again") from None
    return [cell.strip() for cell in row]


def without_decimals(text: str) -> str:
    """A spreadsheet may have saved 2 as 2.0 or 2.00E+00."""
    number = r"(?<![^\s,;\"|])-?[0-9]{1,8}(\.0+|(\.[0-9]+)?[eE]\+0[0-4])(?![^\s,;\"|])"
    return re.sub(number, lambda found: f"{float(found[0]):.10g}", text)


def span(filled: Sequence[bool]) -> range:
    """From the first that is filled to the last."""
    return range(filled.index(True), len(filled) - filled[::-1].index(True))


def with_empties(rows: Sequence[Cells], size: str | None) -> tuple[int, list[Cells]]:
    """The board's first row, and its rows with a dot for each blank.

    A spreadsheet may drop blank rows and columns at the end, and keep a margin at the start.
    """
    saved = len(rows), max(map(len, rows))
    down = span([row.count(" ") < len(row) for row in rows])
    columns = zip(*([*row, *" " * (saved[1] - len(row))] for row in rows), strict=True)
    across = span([column.count(" ") < len(column) for column in columns])
    used = len(down), len(across)
    if size is not None:
        height, width = read_size(size)
    elif used[0] == used[1] == min(saved):
        height, width = used
    elif saved[0] == saved[1] and used[0] != used[1]:
        height, width = saved
    else:
        readings = {f"--size {h}x{w}": f"{h}x{w}" for h, w in (used, (max(saved),) * 2)}
        raise ambiguous("a spreadsheet does not show where a board's blank cells end", readings)
    top, left = down.start * (height == used[0]), across.start * (width == used[1])
    if down.stop > top + height or across.stop > left + width:
        raise InputError(f"the cells do not fit a {height}x{width} board; correct its size")
    kept = ([*row[left:], *" " * width][:width] for row in [*rows[top:], *[""] * height][:height])
    return top, [["." if cell == " " else cell for cell in row] for row in kept]
