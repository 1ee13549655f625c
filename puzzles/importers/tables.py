"""Tables of cars in a text file: under a header, bare, or as the jams of jams.txt."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence

from puzzles.errors import InputError
from puzzles.families.keys.boards import read_size
from puzzles.families.rush_hour import RushHour
from puzzles.importers.lines import is_comment, numbers_in, without_comment, words_of
from puzzles.importers.options import Found, Numbered, Options, apply_options, attempt
from puzzles.importers.records import HORIZONTAL, Record, Records, field_of, listed_board
from puzzles.importers.sheets import split, without_decimals
from puzzles.text.lookalikes import plain

_SEPARATORS = ",\t;| "
_PACKED = r"[A-Za-z#]\d\d[HVhv]\d?"
_JAM = ("col", "row", "orientation", "length")


def _words(text: str) -> list[str]:
    brackets = r"[|()]" if text.count("|") > 1 else r"[()]"
    words = words_of(without_decimals(re.sub(brackets, " ", text[:1000])))
    return [*words[0]] if len(words) == 1 and re.fullmatch(_PACKED, words[0]) else words


def is_record(text: str) -> bool:
    """Whether the line gives a car. A row of a grid may have an H, but then only 0 for numbers."""
    words = _words(text)
    numbers = [word for word in words if word[0].isdecimal()]
    ways = sum(word.lower() in HORIZONTAL for word in words)
    return 0 < ways <= 2 <= len(numbers) and len(words) < 9 and set(numbers) != {"0"}


def is_header(text: str) -> bool:
    """Whether a line's words name three fields of a car or more, as those of a sentence do not."""
    words = [word for word in _words(re.sub(r"\(.*?\)", "", text[:1000])) if word != "#"]
    known = {field_of(word) for word in words} - {"skip", "special"}
    is_separated = len(re.findall(r"[,;\t|]", text)) > 1 and len(known) > 3
    is_terse = len(words) <= len(known) + 1 or len(known) == 5 or re.search(r"[,;\t|]\S", text)
    return len(known) >= 3 and bool(is_separated or is_terse)


def _separator(text: str) -> str:
    sniffer = csv.Sniffer()
    sniffer.preferred = [*_SEPARATORS]
    return sniffer.sniff(text.replace('"', "")[:1000].strip(" ") + " ", _SEPARATORS).delimiter


def scan_tables(texts: Iterable[Numbered], name: str, options: Options) -> Iterator[Found]:
    """A header begins a table, and a lone dot ends one."""
    lines: list[Numbered] = []
    for number, text in texts:
        text = plain(text)
        words = _words(text)
        if is_header(text) or words == ["."]:
            yield from _table(lines, words == ["."], name, options)
            lines = [] if words == ["."] else [(number, text)]
        elif re.search(r"[^\W_]", text) and (words[:1] in (["#"], ["%"]) or not is_comment(text)):
            lines.append((number, without_comment(text)))
    yield from _table(lines, False, name, options)


def _table(lines: list[Numbered], has_dot: bool, name: str, options: Options) -> Iterator[Found]:
    # A car may be called # or %. If a space follows that, its row must be just like the others.
    widths = {len(_words(text)) for _, text in lines if not is_comment(text) and is_record(text)}
    lines = [
        (number, text)
        for number, text in lines
        if not re.match(r'\s*"?[#%]"?(\s(?![,;|])|$)', text.replace("\t", ","))
        or (is_record(text) and len(_words(text)) in widths)
    ]
    if lines and is_header(lines[0][1]):
        yield attempt(lines[0][0], _under_header, lines, name, options)
    elif any(is_record(text) for _, text in lines) or (lines and has_dot):
        yield attempt(lines[0][0], _bare, lines, has_dot, name, options)


def _is_note(text: str) -> bool:
    """Whether the line is a remark, and no damaged car."""
    words = _words(text)
    has_way = any(word.lower() in HORIZONTAL for word in words)
    has_numbers = sum(map(str.isdecimal, words)) > 1 or re.search(r"\S\s*[,;\t|]\s*\d", text)
    has_word = len("".join(words)) > 3 and re.search(r"[^\W\d]{3}", text)
    return bool(has_word) and not (has_way or has_numbers)


def _under_header(lines: Sequence[Numbered], name: str, options: Options) -> RushHour:
    separator = _separator(lines[0][1])
    titles = split(lines[0][1].strip(" "), separator)
    rows = [Record(n, split(t.strip(" "), separator)) for n, t in lines[1:] if not _is_note(t)]
    return listed_board(Records(titles, rows), name, options)


def _bare(lines: Sequence[Numbered], has_dot: bool, name: str, options: Options) -> RushHour:
    """Above the cars may stand a title, the size, and then their count."""
    first = next((i for i, (_, text) in enumerate(lines) if is_record(text)), len(lines))
    while first and not numbers_in(lines[first - 1][1]) and not _is_note(lines[first - 1][1]):
        first -= 1  # A first car that was damaged must not pass for a title.
    above = [text for _, text in lines[:first]]
    numbers: list[int] = []
    while above and numbers_in(above[-1]):
        numbers = numbers_in(above.pop()) + numbers
    rows = [Record(number, _words(text)) for number, text in lines[first:]]
    shapes = [[word.isdecimal() for word in row.cells] for row in rows[:2]]
    if [True, True, False, True] not in shapes or options.among(_JAM):
        rows = [Record(n, _words(text)) for n, text in lines[first:] if not _is_note(text)]
        return listed_board(Records((), rows, _stated_size(numbers, len(rows))), name, options)
    if not has_dot:
        cause = 'this jam may have been cut short; if it is whole, end it with a line "."'
        raise InputError(f"{cause}, or name its fields with --form", line=lines[-1][0])
    if not numbers or len(numbers_in(lines[first - 1][1])) > 1:
        raise InputError('expected a name, the size, and cars such as "1 2 h 2"')
    board = listed_board(Records(_JAM, rows, read_size(str(numbers[-1])), True), name, options)
    board.title = " ".join(words_of(lines[first - 2][1])) if first > 1 else ""
    apply_options(board, options)
    return board


def _stated_size(numbers: list[int], cars: int) -> tuple[int, int] | None:
    """A last number that counts the cars is no size."""
    sides = numbers[:-1] if numbers[-1:] == [cars] else numbers
    if len(set(sides)) > 1:
        raise InputError(
            f"the numbers above these {cars} cars are neither the side of a square nor their "
            "count; correct them, or remove them and give --size"
        )
    return read_size(str(sides[0])) if sides else None
