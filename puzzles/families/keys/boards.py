"""A board drawn under the key `board`."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager

from puzzles.errors import InputError, quoted
from puzzles.model.grid import Cell, read_cell
from puzzles.text.documents import Table
from puzzles.text.limits import MAX_SIDE, check_board_size
from puzzles.text.lookalikes import plain

NOTHING_EMPTY = "no square is empty, so nothing can move; write . for an empty square"


class BadCell(InputError):
    """A fault in a grid's row `line`, counted from 1. The caller knows where that row stands."""


@contextmanager
def drawing(
    document: Table,
    tidy: Callable[[str], str] = plain,
    ragged: Callable[[Sequence[str]], list[str]] | None = None,
) -> Iterator[list[str]]:
    """The rows of `board`, without spacing. An error about one of them gets that row's line.

    Where a space is a square, `ragged` makes a rectangle of the lines as they are written.
    """
    with document.reading("board"):
        board = document.need("board", str)
        texts = (board if ragged else tidy(board).strip()).split("\n", 2 * MAX_SIDE)
    rows = {n: "".join(text.split()) for n, text in enumerate(texts, 1) if text.strip()}
    if ragged and rows:
        rows = {n: texts[n - 1] for n in range(min(rows), max(rows) + 1)}
    try:
        check_rectangle(drawn := (ragged or list)([*rows.values()]))
        yield drawn
    except InputError as error:
        if error.source:
            raise
        line = document.line("board")
        if isinstance(error, BadCell) and error.line and line and len(rows) > 1:
            opening = document.text.split("\n", line)[line - 1].rstrip()
            line += list(rows)[error.line - 1] - (not opening.endswith(('"""', "'''")))
        raise InputError(error.cause, document.source or None, line) from None


def evenly_spaced(board: str) -> str:
    """Some draw an empty square as a space, so spaces must plainly be margin or padding."""
    rows = [row for row in board.split("\n") if row.strip()]
    words = {len(word) for row in rows for word in row.split()}
    starts = {tuple(mark.start() for mark in re.finditer(r"\S+", row)) for row in rows}
    is_padded = any(len(row.split()) > 1 for row in rows)
    if len(starts) > 1 or (is_padded and words != {1}):
        raise InputError("a space is no square; write a mark for each, and indent all rows alike")
    return board


def slashed(board: str) -> str:
    """Where / is no mark, a board on one line may have it between its rows."""
    rows = board if "\n" in board.strip() else re.sub(r"\s*/\s*", "\n", board.strip())
    return evenly_spaced(plain(rows))


def check_rectangle(rows: Sequence[Sequence[str]]) -> None:
    counts = Counter(map(len, rows))
    width = max(counts, key=lambda width: (counts[width], -width), default=0)
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            cause = f"this row has {len(row)} cells and others have {width}"
            raise BadCell(f"{cause}; make all rows alike, with . for each empty cell", line=number)
    if not width:
        raise InputError("the board has no cells; draw its rows")
    check_board_size(len(rows), width)


def check_marks(rows: Sequence[str], marks: Collection[str], complaint: str) -> None:
    for number, row in enumerate(rows, 1):
        if stray := row.strip("".join(marks)):
            raise BadCell(f"{quoted(stray[0])} {complaint}", line=number)


def stands_out(name: str, names: Collection[str]) -> bool:
    """Whether the name is more than the next in the alphabet."""
    return len(name) > 1 or chr(ord(name) - 1) not in names


def remark_on_full(document: Table, marks: Collection[str], pieces: Collection[str]) -> None:
    """For a board with no empty square. Only the marks in `pieces` are surely meant as pieces."""
    for mark in "0oOxXeEzZ":
        if mark in marks and mark not in pieces and stands_out(mark, marks):
            cause = f"{quoted(mark)} was read as a block, and no square is empty"
            document.doubt(f"{cause}; write . for an empty square, or rename {mark}", "board")
            return
    document.warn(NOTHING_EMPTY, "board")


def read_word(document: Table, key: str) -> str | None:
    if (word := document.get(key, str)) is not None and not word.strip():
        raise document.error(f"{key} is empty; fill it in or remove it", key)
    return word and word.strip().lower()


def read_size(text: str) -> tuple[int, int]:
    """Height and width from "6" or "6x8"."""
    parts = [
        part.strip() for part in text.lower().replace("\N{MULTIPLICATION SIGN}", "x").split("x")
    ]
    if len(parts) > 2 or not all(p.isdecimal() and len(p) < 10 and int(p) for p in parts):
        raise InputError(f'{quoted(text)} is not a size; write "6", or rows and columns as "6x8"')
    height, width = int(parts[0]), int(parts[-1])
    check_board_size(height, width)
    return height, width


def read_opening(text: str, height: int, width: int) -> tuple[Cell, str]:
    if len(words := text.split()) != 2:
        raise InputError('expected a cell and its open side, as in "r3c1 left"')
    return read_cell(words[0], height, width), words[1].lower()
