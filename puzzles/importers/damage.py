"""Whether a line that touches a board, and was taken for text, may be a damaged row of it."""

import re
from collections.abc import Sequence

from puzzles.errors import InputError, quoted
from puzzles.importers.grids import Board
from puzzles.importers.lines import (
    COMMENT,
    SAMPLE,
    UNIT_SYMBOLS,
    Line,
    is_long_board,
    strays,
    words_of,
)


def size_flag(board: Board) -> str:
    return f"--size {board.height}x{board.width}"


def refuse_damaged_rows(touching: Sequence[Line], rows: Sequence[Line], board: Board) -> None:
    """Only a square vouches for its own shape, and not for a line in its midst."""
    is_square = board.height == board.width and (len(rows) > 1 or board.height > 3)
    for line in touching:
        row = min(rows, key=lambda row: abs(row.number - line.number))
        is_vouched = is_square and not rows[0].number < line.number < rows[-1].number
        ends_comment = line.cells == "#" and re.match(r"#.*\w", line.beside[0])
        if (ends_comment and line.number < row.number) or (is_vouched and _is_ornament(line, rows)):
            continue
        if _is_of_rows(line, row, rows, is_vouched) or not (is_vouched or _is_unlike(line, board)):
            raise InputError(
                f"{quoted(line.text.strip())} may be a title ({size_flag(board)}) "
                "or a damaged row (correct it); say which",
                line=line.number,
            )


def _is_ornament(line: Line, rows: Sequence[Line]) -> bool:
    """A rule or a lone capital, unless it is short and the board has such cells, spaced alike."""
    is_apart = len(rows) == 1 or not any({line.joined[-1:], "="} & {*row.cells} for row in rows)
    if len(words_of(rows[0].text)) > 2 and len(line.text.strip()) == len(line.joined) > 2:
        is_apart = True
    is_rule = re.fullmatch(r"#+|#?-{3,}|\*{3,}|[A-Z]", line.joined)
    return bool(is_rule) and (is_apart or len(line.cells) > len(rows))


def _is_of_rows(line: Line, row: Line, rows: Sequence[Line], is_vouched: bool) -> bool:
    """Whether the line could be a piece of a row, or rows run together.

    Each cell of those is a mark, or has a twin in the line or beside it. Only at its two ends may
    a car have been cut down to one cell.
    """
    is_spaced, words = len(words_of(row.text)) > 2, words_of(line.text[: 4 * SAMPLE])
    cells = words if is_spaced else line.joined[:SAMPLE]
    is_commented_out = line.kind == COMMENT and is_long_board(line.joined) and len(rows) == 1
    if not words or is_commented_out or (len(words) > 1 and not is_spaced):
        return False
    is_title = line.joined.istitle() and len(line.joined) > 3
    if is_title and all(each.joined == each.joined.lower() for each in rows):
        return False
    if any("=" in each.cells for each in rows):
        return UNIT_SYMBOLS.issuperset(line.joined) and line.joined.count("=") < 2
    kinds = {_kind(cell) for each in rows[:SAMPLE] for cell in {*each.cells}} | {"#", "."}
    twins = {*row.cells, *(cell for cell in cells if cells.count(cell) > 1)}
    found = strays(cells, twins if is_vouched else {*twins, *"".join(line.beside)})
    # Beside a board that is not square, it is enough that the line is unlike a word.
    is_word = len(words[0]) > 3
    is_mostly_cells = 2 * found.count("!") <= len(found) or "ooo" in line.joined
    is_close = not is_vouched and (not is_word or (is_mostly_cells and not line.joined.istitle()))
    return {*map(_kind, cells)} <= kinds and (is_close or "!" not in found[1:-1])


def _kind(cell: str) -> str:
    """Cells of one kind differ only in their letters and digits."""
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d_]", "A", cell))


def _is_unlike(line: Line, board: Board) -> bool:
    """Whether the line cannot be a row with a slip or two in it."""
    text = line.joined
    if line.kind != COMMENT and len(text) == board.width:
        return False
    has_words = re.search(r"[^\W\dA-Z]{2}", text) and "." not in text[:-1]
    return bool(has_words) or not abs(len(text) - board.width) <= 1 < len(text)
