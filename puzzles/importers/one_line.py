"""Boards on one line, bare or as rows of a database, and how a list of them differs from a grid."""

import re
from collections import Counter
from collections.abc import Sequence
from math import isqrt

from puzzles.errors import InputError, quoted
from puzzles.families.keys.boards import BadCell, read_size
from puzzles.importers.grids import Board, Cells, is_unit, lettered_board, unit_board
from puzzles.importers.lines import BOARD, DIGITS, LONG, MARKS, Line, is_long_board, words_of
from puzzles.importers.options import Options
from puzzles.text.limits import check_board_size


def listed_board(line: Line, options: Options, alone: bool = False) -> Board:
    """Numbers beside the board are ignored: they may be a length, a level or a count of states."""
    for word in words_of(line.text.partition(line.joined)[2]) if line.kind == BOARD else ():
        if not word.isdecimal() and re.fullmatch(r"[^\W\d][:=]?\d+", word):
            advice = "remove the limits to solve the plain board"
            raise InputError(f"{quoted(word)} is a fuel limit, which changes the rules; {advice}")
        if is_long_board(word):
            raise InputError("this line has more than one board; give each a line of its own")
    cells, (above, below) = line.cells, line.beside
    if isinstance(cells, str) and (above or below or line.sheet):
        cells = (cells.strip() if "." in cells else cells).replace(" ", ".")
        for joined in (above.lstrip(DIGITS) + cells, cells + below.rstrip(DIGITS)):
            if joined != cells and is_one_board(joined, options):
                raise InputError(
                    "this line and the one beside it may be one board that was wrapped; "
                    "join them, or put a blank line between them"
                )
    return _folded(cells, options, alone)


def is_one_board(cells: Cells, options: Options) -> bool:
    try:
        return has_board_length(cells, options) and bool(_folded(cells, options, alone=False))
    except InputError:
        return False


def _folded(cells: Cells, options: Options, alone: bool) -> Board:
    unit = ("=" in cells or "|" in cells) and is_unit("".join(cells))
    side = isqrt(len(cells))
    height, width = read_size(options.size) if options.size else (side, side)
    is_short = len(cells) < LONG and side * side != len(cells)
    if alone and not options.size and (is_short or (unit and (side < 3 or "|" not in cells))):
        height, width = 1, len(cells)  # In no list, it can only be meant as a board of one row.
    if height * width != len(cells):
        wanted = f"a {options.size} board" if options.size else "a square board"
        raise InputError(
            f"{len(cells)} cells do not make {wanted}; "
            "look for a lost or doubled cell, or give rows and columns with --size"
        )
    check_board_size(height, width)
    rows = [cells[left : left + width] for left in range(0, len(cells), width)]
    try:
        return unit_board(rows, options) if unit else lettered_board(rows, options, one_line=True)
    except BadCell as error:
        raise InputError(error.cause) from None


def has_board_length(cells: Cells, options: Options) -> bool:
    height, width = read_size(options.size) if options.size else [max(isqrt(len(cells)), 3)] * 2
    return len(cells) == height * width


def is_list(rows: Sequence[Line], options: Options) -> bool:
    """Whether half of the rows each hold the same whole car. In a grid, only one row can."""
    if "grid" in options.forms:
        return False
    if 2 * sum(has_board_length(row.cells, options) for row in rows) < len(rows):
        return False
    whole = Counter(
        car
        for row in rows
        for car in set(row.cells)
        if car == "=" or (car not in MARKS and row.cells.count(car) in (2, 3))
    )
    return 2 * max(whole.values(), default=0) >= max(len(rows), 4)
