"""Each line of a file as cells, and what it is: a board, a row of one, or text around them."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from puzzles.importers.grids import Cells
from puzzles.importers.options import Numbered
from puzzles.text.limits import MAX_SIDE, past_limit
from puzzles.text.lookalikes import plain

BOARD, ROW, COMMENT, WORDS = "board", "row", "comment", "words"
UNIT_SYMBOLS = frozenset("-|=#.* ")
MARKS = UNIT_SYMBOLS | {*"ox_0", "-1"}
DIGITS = "0123456789"
LONG = 16  # A word of this length may be a one-line board.
SAMPLE = 200  # So many cells of a line are enough to judge it by.
_SPACED = str.maketrans(",;\t\"'[]", " " * 7)
_COMMAS = str.maketrans(";\t", ",,", "'[]")


class Line(NamedTuple):
    number: int
    text: str
    cells: Cells  # A spreadsheet's blank cell is a space.
    kind: str | None = None  # None until the neighbouring lines settle it.
    gap: bool = False  # Whether a blank line comes just before.
    sheet: bool = False
    arrow: bool = False
    beside: tuple[str, str] = ("", "")  # The cells of the lines that touch it, above and below.

    @property
    def joined(self) -> str:
        return self.cells if isinstance(self.cells, str) else "".join(self.cells)


def words_of(text: str) -> list[str]:
    return text.translate(_SPACED).split()


def is_comment(text: str) -> bool:
    return text.lstrip(' \t"').startswith(("#", "//", "%"))


def _has_words(text: str) -> bool:
    """Whether what follows a # is a remark, and not more cells, of which cars make pairs."""
    words = words_of(text[: 4 * SAMPLE].replace("|", " "))
    has_pair = any(one == other for one, other in pairwise(words))
    return not has_pair and bool(re.search(r"\b[^\W\d_]{2,}\b|\S{16}", " ".join(words)))


def without_comment(text: str) -> str:
    start = max(text.rfind(" #"), text.rfind("\t#"), text.find(" //"))
    return text[:start] if start > 0 and text[:start].strip() and _has_words(text[start:]) else text


def numbers_in(text: str) -> list[int]:
    """The numbers on a line that gives a size, a count or a level, and nothing else."""
    text = " ".join(words_of(text[:SAMPLE]))
    is_numbers = re.fullmatch(r"\d{1,9}([ xX\u00d7]+\d{1,9}){0,2}", text)
    return [*map(int, re.findall(r"\d+", text))] if is_numbers else []


def is_long_board(word: str) -> bool:
    """Cars cover two cells or more, so a board, unlike a long word, has few letters just once."""
    if not LONG <= len(word) <= 4 * SAMPLE:
        return len(word) >= LONG
    symbols = set(word)
    lone = sum(word.count(symbol) == 1 for symbol in symbols)
    return 5 * lone <= len(word) and len(symbols) > 1 and not symbols <= UNIT_SYMBOLS - {"="}


def classify(texts: Iterable[Numbered]) -> Iterator[Line]:
    """The lines that are not blank, each with its kind."""
    before: Line | None = None
    line: Line | None = None
    for after in chain(_parse_all(texts), [None]):
        if line is not None and not _is_whole(line):
            above = before.joined if before and not line.gap else ""
            below = after.joined if after and not after.gap else ""
            line = line._replace(beside=(above, below))
            yield line._replace(kind=line.kind or _kind(line, [*filter(None, (before, after))]))
        if after is not None and _is_whole(after):
            yield after
        before, line = line, after


def _is_whole(line: Line) -> bool:
    """A board between two numbers has lost nothing, and need not wait for the next line."""
    return line.kind == BOARD and line.text[:1].isdecimal() and line.text[-1:].isdecimal()


def _parse_all(texts: Iterable[Numbered]) -> Iterator[Line]:
    gap = False
    for number, text in texts:
        if is_filled := bool(text.strip(" []")) and (not text.isspace() or "\t" in text):
            yield _parse(number, plain(text), gap)
        gap = not is_filled


def _parse(number: int, text: str, gap: bool) -> Line:
    if len(text) > 10 * MAX_SIDE and sum(map(text.count, ",;\t ")) > 5 * MAX_SIDE:
        raise past_limit("a line", MAX_SIDE, "separate cells").at(None, number)
    words = words_of(text)
    # Database rows come by the million, so they are tried first.
    if len(words) == 3 and words[0].isdecimal() and words[2].isdecimal() and len(words[1]) > 8:
        return Line(number, text, words[1], BOARD, gap)
    text = without_comment(text)
    if arrow := re.search(r"(?i)( ?[=-]{0,3}>( ?exit)?| (<-+ ?)?exit)$", text.rstrip()[-12:]):
        text = text.rstrip()[: -len(arrow[0])]
    words = words_of(text)
    if is_comment(text) and (words[0][0] != "#" or (words[0] == "#" and _has_words(text))):
        return Line(number, text, "".join(words), COMMENT, gap)
    if len(words) > 1 and (board := _board_among(words)):
        is_commented_out = words[0].startswith("#") and not board.startswith("#")
        return Line(number, text, board, COMMENT if is_commented_out else BOARD, gap)
    cells, sheet = _cells(text, words)
    return Line(number, text, cells, None if cells else WORDS, gap, sheet, bool(arrow))


def _cells(text: str, words: list[str]) -> tuple[Cells, bool]:
    """The cells of a row, and whether they come from a spreadsheet."""
    if any(map(text.__contains__, ",;\t")) and (len(words) != 1 or len(words[0]) < 3):
        from puzzles.importers.sheets import split, without_decimals

        whole = without_decimals(text) if "0" in text else text
        cells = [cell or " " for cell in split(whole.translate(_COMMAS), ",")]
        if len(cells) > 1 and len(cells) - cells.count(" ") == len(words):
            return (packed if len(packed := "".join(cells)) == len(cells) else cells), True
    if "|" in text and re.search(r"\w", text.lstrip(DIGITS + " ")):
        words = words_of(text.replace("|", " | "))
    packed = "".join(words)
    # One or two words are a row with its number or its exit. More are cells.
    is_unit = ("|" in packed or "=" in packed) and UNIT_SYMBOLS.issuperset(packed.lstrip(DIGITS))
    is_packed = is_unit or len(packed) == len(words) or sum(w not in "|Kk" for w in words) < 3
    return packed if is_packed else words, False


def _board_among(words: list[str]) -> str | None:
    """The board on a line that has more than one word."""
    if len(words) > 3 and all(len(word) == len(words) for word in words):
        return "".join(words) if is_long_board("".join(words)) else None
    if len(words) >= LONG + 2 and words[0].isdecimal() and words[-1].isdecimal():
        cells = "".join(words[1:-1])
        is_spaced_out = len(cells) == len(words) - 2 and not any(map(cells.count, DIGITS))
        return cells if is_spaced_out and is_long_board(cells) else None
    if len(words) > SAMPLE or {words[0], words[-1]} & {"|", "K", "k"}:
        return None
    return next(filter(is_long_board, words), None)


def _kind(line: Line, neighbours: list[Line]) -> str:
    around = [other for other in neighbours if other.kind is None]
    if len(set(line.cells)) == 1 and any(line.beside):
        around = [other for other in around if other.joined in line.beside]
    is_spaced = [" " in other.text.strip() for other in around]
    if line.text.lstrip().startswith("# ") and around and not any(is_spaced):
        return COMMENT
    if any(other.kind == BOARD and other.joined in line.beside for other in neighbours):
        words = words_of(line.text)
        if len(words) > 2 and words[0].isdecimal() and words[-1].isdecimal():
            return BOARD  # A database row whose board is beyond recognition.
    near = [o.cells[: SAMPLE + 8] for o in around if abs(len(o.cells) - len(line.cells)) <= 2]
    return ROW if _is_row(line, near) else COMMENT if is_comment(line.text) else WORDS


def _is_row(line: Line, near: list[Cells]) -> bool:
    """`near` holds the first cells of the lines above and below that are about as wide."""
    cells, symbols = line.cells, set(line.cells) - {" "}
    if not symbols or line.joined.strip() in ("K", "k"):
        return True
    if cells[0] == "+" or (symbols == {"="} and len(cells) > 1):
        return False
    # Blocks or dashes alone are an ornament, unless a row beside them shows otherwise.
    if cells == "#":
        return any(len(other) == 1 and other != "#" for other in near)
    if symbols == {"#"}:
        return any(_fits(other, ()) for other in near)
    if symbols <= set("-|:") or symbols in ({"*"}, {"_"}, {"~"}):
        is_spaced = len(words_of(line.text)) > 2
        alike = [o for o in near if len(o) == len(cells) and (is_spaced or symbols < set(o))]
        return bool(alike) or any(map(UNIT_SYMBOLS.issuperset, near))
    if symbols <= UNIT_SYMBOLS:
        return bool(near) or len(cells) > 3 or "=" in cells
    if isinstance(cells, str) and is_long_board(cells) and len(words_of(line.text)) != 2:
        return (
            cells[0] != "#"
            or len(cells) in [len(o) for o in near]
            or len(cells) > SAMPLE
            or len(cells) ** 0.5 % 1 == 0
        )
    # Digits are a size, a date or the numbers of the columns, unless the cars are numbered too.
    has_digits = 2 * sum(map(str.isdecimal, cells[:SAMPLE])) >= len(cells[:SAMPLE])
    is_continued = has_digits and any(
        len(o) == len(cells) > 3 and (len(cells) == len(words_of(line.text)) or _fits(o, cells))
        for o in near
    )
    if has_digits and not is_continued and "." not in cells[2:]:
        return False
    # The lines of a paragraph share their letters, as the rows of a board do.
    runs = [word for word in words_of(line.text[:SAMPLE]) if re.search(r"[^\W\d]{2}", word)]
    known = set() if isinstance(cells, str) and len(runs) > 1 else set().union(*near)
    is_long_enough = near or len(cells) > 3 or "." in cells or "=" in cells
    return bool(is_long_enough) and _fits(cells, known)


def strays(cells: Cells, known: Collection[str]) -> str:
    """A ! for each cell that is no mark and continues no car, here or in `known`; else a dot."""
    sample = [cell for cell in cells[:SAMPLE] if cell != " "]
    twins = {cell for cell, other in pairwise(c for c in sample if c != "|") if cell == other}
    return "".join("." if c in MARKS or c in known or c in twins else "!" for c in sample)


def _fits(cells: Cells, known: Collection[str]) -> bool:
    """Most cells are no strays, and no four in a row are: that would be a word."""
    found = strays(cells, known)
    return 2 * found.count("!") < len(found) and "!!!!" not in found
