"""Whether a line that touches a board, and looks like no row of it, may be a damaged one."""

import re
from collections.abc import Sequence

from puzzles.errors import InputError, quoted
from puzzles.formats.drawings import Board
from puzzles.formats.lines import BOARD, COMMENT, UNIT_SYMBOLS, WORDS, Line


def size_flag(board: Board) -> str:
    return f"--size {board.height}x{board.width}"


def refuse_damaged_rows(touching: Sequence[Line], rows: Sequence[Line], board: Board) -> None:
    """Only a square vouches for its own shape, so any other board is doubted sooner."""
    for line in touching:
        oblong = board.height != board.width
        if is_stump(line, rows) or (oblong and _may_be_row(line, rows, board.width)):
            raise InputError(
                f"{quoted(line.text.strip())} may be a title ({size_flag(board)}) "
                "or a damaged row (correct it); say which",
                line=line.number,
            )


def is_stump(line: Line, rows: Sequence[Line]) -> bool:
    """Whether the line has nothing but cells, and is neither a rule nor a lone capital."""
    is_plain = set(line.cells) <= set("#-=*") or (len(line.cells) == 1 and line.cells.isupper())
    return not is_plain and _has_only_cells(line, rows)


def _may_be_row(line: Line, rows: Sequence[Line], width: int) -> bool:
    if line.kind != COMMENT and len(line.cells) == width:
        return True
    if line.kind == WORDS and len(line.cells) < 3 and not any(map(str.isdecimal, line.cells)):
        return True  # The end of a row that was wrapped.
    if line.number > rows[-1].number and _has_only_cells(line, rows):
        return True
    has_words = re.search(r"[^\W\dA-Z]{2}", line.cells) and "." not in line.cells[:-1]
    return abs(len(line.cells) - width) <= 1 < len(line.cells) and not has_words


def _has_only_cells(line: Line, rows: Sequence[Line]) -> bool:
    cells, beside = line.cells, rows[-1 if line.number > rows[0].number else 0].cells
    is_remark = line.kind == COMMENT and any(len(word) > 1 for word in line.text.split()[1:])
    if line.kind == BOARD or is_remark or not cells.strip():
        return False
    if all(UNIT_SYMBOLS.issuperset(row.cells.replace(" ", "")) for row in rows) and any(
        "=" in row.cells for row in rows
    ):
        return UNIT_SYMBOLS.issuperset(cells.replace(" ", ""))
    if len(cells) >= len(beside) or (line.kind == COMMENT and " " in line.text.strip()[:2]):
        return False
    # A letter must continue a car, unless the cut came just after it.
    return all(
        symbol in ".ox# "
        or (symbol.isalpha() and (symbol == other or symbol * 2 in cells or 1 < at == len(cells)))
        for at, (symbol, other) in enumerate(zip(cells, beside, strict=False), 1)
    )
