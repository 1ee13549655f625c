"""From a path, standard input or a one-line board to the puzzles in it.

The form is told from the text. The file's name counts only in a doubt. Each reader but the one
for boards is imported when it is needed, to keep a small solve quick.
"""

import os
import re
from collections.abc import Iterable, Iterator
from io import StringIO
from itertools import chain, islice
from typing import NamedTuple

from puzzles.errors import InputError
from puzzles.importers.lines import is_comment, is_long_board
from puzzles.importers.options import (
    NO_OPTIONS,
    TOKEN_RULES,
    Found,
    Numbered,
    Options,
    apply_options,
    check_options,
    not_read,
)
from puzzles.importers.scanning import scan_boards
from puzzles.model.puzzle import Puzzle
from puzzles.text.decoding import read_lines, read_text, source_name, split_lines
from puzzles.text.documents import Table, parse_document
from puzzles.text.limits import (
    MAX_CHARACTERS,
    MAX_LINES,
    MAX_REFUSALS,
    MAX_REFUSED_CHARACTERS,
    MAX_VALUES,
    past_limit,
)
from puzzles.text.lookalikes import plain
from puzzles.text.sources import FilePath

__all__ = ["Entry", "Options", "Pair", "apply_options", "parse_entries", "read_entries"]

Pair = tuple[FilePath, FilePath]  # A DIMACS graph and its tokens.
_Placed = tuple[int, Puzzle | Table | InputError]  # After the line on which it begins.
_HEAD = 500  # The form shows within this many lines that are not blank or comments.
_TITLE = 3  # More lines than this above a board are prose, in which it may be a mere example.
# How other languages begin. An error about a board or about JSON would mislead their users.
_FOREIGN = {
    r"\{\s*:": "EDN",
    r"<[?!a-zA-Z]": "XML or HTML",
    r"(?i)\(define\b": "PDDL",
    r"(?=.*[1-9])[A-Za-z](,\d){4}$": "a list of cars by their two ends",
    r"p\s+w?cnf\s": "a formula",
}
# A row of Sokoban with a wall, and the agent or a box. It may be in run-length form.
_SOKOBAN = re.compile(r"(?=.*#)(?:(?=.*[@$])[-#@+$*._\s\d|()]*|(?=.*\+)[-#+*._ ]*)")


class Entry(NamedTuple):
    """One puzzle of an input. A TOML document is left for the caller, since it may be a gadget."""

    label: str
    content: Puzzle | Table | InputError


def read_entries(source: FilePath | Pair, options: Options = NO_OPTIONS) -> Iterator[Entry]:
    if isinstance(source, tuple):
        return _pair(source, options)
    if isinstance(source, str) and _is_board(source) and not os.path.exists(source):
        return parse_entries(source, source if source.isprintable() else "board", options)
    return _entries(read_lines(source), source_name(source), options)


def parse_entries(text: str, name: str, options: Options = NO_OPTIONS) -> Iterator[Entry]:
    return _entries(split_lines(text), name, options)


def _pair(files: Pair, options: Options) -> Iterator[Entry]:
    from puzzles.importers.dimacs import read_tokens

    if len(files) != 2:
        raise InputError("a pair is a .col file and a .dat file; give just those two")
    graph, tokens = (os.fspath(each) for each in files)
    content: Puzzle | InputError
    try:
        check_options(options)
        content = read_tokens(read_text(tokens), tokens, options, graph)
    except InputError as error:
        content = error.at(tokens)
    yield Entry(tokens, content)


def _is_board(argument: str) -> bool:
    """Whether an argument that names no file is a board, perhaps a faulty one, and not a path."""
    if "\n" in argument:
        return True
    if "/" in argument or "\\" in argument or re.search(r"\.(txt|csv|toml|json)$", argument):
        return False
    if any(map(is_long_board, argument.split())):
        return True
    is_drawn = len(argument) > 1 and not argument.strip("-|=#.* ") and "=" in argument
    return is_drawn or "AA" in argument or "XX" in argument or ".." in argument.strip(".")


def _entries(texts: Iterable[str], name: str, options: Options) -> Iterator[Entry]:
    """Labels have a line number if there is more than one entry, so the first must wait."""

    def entry(found: _Placed, numbered: bool) -> Entry:
        number, content = found
        content = content.at(name) if isinstance(content, InputError) else content
        return Entry(f"{name}:{number}" if numbered and number else name, content)

    everything = _find(texts, name, options)
    first = next(everything, None) or (1, not_read())
    second = next(everything, None)
    yield entry(first, second is not None)
    for found in chain([second] if second else [], everything):
        yield entry(found, True)


def _find(texts: Iterable[str], name: str, options: Options) -> Iterator[_Placed]:
    """What the text holds. A fault that stops the reading comes last."""
    feed = _Feed(texts)
    try:
        check_options(options)
        for found in _scan(feed, name, options):
            yield found
            feed.passed(refused=isinstance(found[1], InputError))
    except InputError as error:
        yield error.line or 0, error


class _Feed:
    """Numbered lines, with a limit on how much may go by between one puzzle and the next."""

    def __init__(self, texts: Iterable[str]) -> None:
        self.texts = iter(texts)
        self.lines = self.characters = self.refusals = self.refused_characters = 0

    def passed(self, refused: bool) -> None:
        """Start the limits again, unless so much has been refused that this is no batch."""
        self.refusals = self.refusals + 1 if refused else 0
        self.refused_characters = self.refused_characters + self.characters if refused else 0
        self.lines = self.characters = 0
        if self.refusals > MAX_REFUSALS and self.refused_characters > MAX_REFUSED_CHARACTERS:
            raise InputError(
                f"{self.refusals:,} entries in a row were refused, so the rest was not read; "
                "check that this is a file of puzzles"
            )

    def __iter__(self) -> Iterator[Numbered]:
        for number, text in enumerate(self.texts, 1):
            self.lines += 1
            if self.lines > MAX_LINES:
                raise past_limit("one puzzle", MAX_LINES, "lines").at(None, number)
            yield number, self._counted(text)

    def _counted(self, text: str) -> str:
        self.characters += len(text) + 1
        if self.characters > MAX_CHARACTERS:
            raise past_limit("one puzzle", MAX_CHARACTERS, "characters")
        return "" if text.startswith("```") else text  # The fence of a Markdown block.

    def whole_text(self, head: list[Numbered]) -> str:
        """A document, of which `head` has been read."""
        text = StringIO()
        for count, line in enumerate(chain((line for _, line in head), self.texts)):
            if count > MAX_VALUES:
                raise past_limit("the file", MAX_VALUES, "values and lines")
            text.write("\n" if line.startswith("```") else line + "\n")
            if text.tell() > MAX_CHARACTERS:
                raise past_limit("the file", MAX_CHARACTERS, "characters")
        return text.getvalue()


def _sniff(lines: Iterator[Numbered], name: str) -> tuple[list[Numbered], str]:
    """The first lines, up to one that shows the form, and that form."""
    head: list[Numbered] = []
    seen = level_rows = 0
    for number, text in lines:
        head.append((number, text))
        text = plain(text[:1000]).strip()
        if name.lower().endswith(".toml") and re.match(r"""["'\w][^=]*=|\[""", text):
            return head, "toml"
        if form := text and _form_of(text, seen):
            return head, form
        is_remark = text in ("", "c") or is_comment(text) or text.startswith("c ")
        seen += not is_remark
        level_rows += is_remark and bool(_SOKOBAN.fullmatch(text))
        if max(seen, level_rows) > _HEAD:
            break
    return head, "boards"


def _form_of(text: str, seen: int) -> str | None:
    """The form that this line betrays, after `seen` lines that betrayed none."""
    if _is_marker(text, "rh-input"):
        return "rh"
    is_board = seen <= _TITLE and not is_comment(text) and any(map(is_long_board, text.split()))
    key = text.partition("=")[0].strip("\"' \t").lower()
    if text == "[[parts]]" or ("=" in text and key in ("format", "puzzle", "edges", "parts")):
        return "toml"
    if re.match(r"""(?i)game\s*=\s*["'](?!.*rush)""", text):  # Otherwise it heads a plain board.
        return "toml"
    if not seen and (text[0] in "{[<" or not is_board):
        for beginning, language in _FOREIGN.items():
            if re.match(beginning, text):
                raise not_read(f"this looks like {language}")
        if re.match(r"""\[$|\[?\s*\{|\[\s*(\[[^']*\]\s*|".*(\.[\w.]|oo).*)\]$""", text):
            return "json"
        if re.fullmatch(r"p(\s+[a-z]+)?(\s+\d+){2}|s(\s+[1-9]\d*)+", text):
            return "dimacs"
    if is_board and text[0].isdecimal():
        return "boards"
    if not text.isalpha() and re.search(r"(?i)\b[hv]\b|\d[hv]|ori|dir|axis|len|hor|ver|col", text):
        from puzzles.importers.tables import is_header, is_record

        if is_header(text) or (is_record(text) and not is_comment(text)):
            return "tables"
    return "boards" if is_board else None


def _is_marker(text: str, words: str) -> bool:
    return text.lstrip().startswith("--") and text.strip("- \t,;").lower() == words


def _between_markers(lines: Iterable[Numbered]) -> Iterator[Numbered]:
    """The rest of rh.txt is prose, with grids that show the same boards again."""
    inside = True
    for number, text in lines:
        if _is_marker(text, "end rh-input" if inside else "rh-input"):
            inside = not inside
        elif inside:
            yield number, text


def _scan(feed: _Feed, name: str, options: Options) -> Iterable[_Placed]:
    rest = iter(feed)
    head, form = _sniff(rest, name)
    if form == "toml":
        return [(1, parse_document(feed.whole_text(head), name))]
    if is_named := name.lower().endswith((".xsb", ".sok")):
        head += islice(rest, _HEAD)
    is_drawn = any(_SOKOBAN.fullmatch(text[:1000]) for _, text in head)
    is_possible = (is_named or is_drawn) and form in ("boards", "tables")
    if (is_named and is_drawn) or (is_possible and not _has_board(head, form, name, options)):
        from puzzles.importers.sokoban import scan_levels

        return scan_levels(chain(head, rest), options)
    if form == "dimacs" or options.among(TOKEN_RULES):
        from puzzles.importers.dimacs import read_tokens

        return [(0, read_tokens(feed.whole_text(head), name, options))]
    if form == "json":
        from puzzles.importers.objects import scan_objects

        uncommented = [(number, "" if is_comment(text) else text) for number, text in head]
        return scan_objects(feed.whole_text(uncommented), name, options)
    lines = _between_markers(rest) if form == "rh" else chain(head, rest)
    return _scan_cars(lines, form, name, options)


def _scan_cars(
    lines: Iterable[Numbered], form: str, name: str, options: Options
) -> Iterable[Found]:
    if form == "tables":
        from puzzles.importers.tables import scan_tables

        return scan_tables(lines, name, options)
    return scan_boards(lines, options)


def _has_board(head: list[Numbered], form: str, name: str, options: Options) -> bool:
    """If so, what looks like Sokoban is a comment, or cars with odd names."""
    try:
        found = _scan_cars(iter(head), form, name, options._replace(metric=None))
        return any(isinstance(content, Puzzle) for _, content in found)
    except InputError:
        return False
