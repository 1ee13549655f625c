"""TOML documents, read with strict keys and with errors that give a line."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from puzzles.errors import InputError, quoted, unknown
from puzzles.text.limits import MAX_DEPTH, MAX_VALUES, past_limit

FORMAT = 1
NAME = r"[\w.]+"
_STRING_OR_COMMENT = "|".join(
    (
        r'"""(?:[^"\\]++|\\[\s\S]|"(?!""))*+"{0,5}',
        r"'''(?:[^']++|'(?!''))*+'{0,5}",
        r'"(?:[^"\\\n]++|\\.)*+"?',
        r"'[^'\n]*+'?",
        r"#.*",
    )
)
# In a file, one of these that is empty has most likely lost its contents to a slip.
_OPTIONAL = ("ports", "define", "states", "assume", "claims", "positions", "parts")
T = TypeVar("T")
_KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false", dict: "a table"}


class Ledger:
    """What became of a document's keys. Warnings and doubts are errors that do not stop reading.

    A doubt says that the file may not mean what it was taken to, so nothing about play is proved.
    """

    def __init__(self) -> None:
        self.tables: dict[int, Table] = {}
        self.asked: set[tuple[int, str]] = set()
        self.warnings: list[InputError] = []
        self.doubts: list[InputError] = []

    def unread(self) -> Iterator[InputError]:
        """The keys that `allow` let pass, and whose values no reader then asked for."""
        for number, table in self.tables.items():
            for key, value in table.data.items():
                if (number, key) not in self.asked and value not in ([], {}):
                    yield table.error(f"{key} has no effect here; remove it", key)


class Table:
    """One table of a document. `text` is the whole file; this table begins near `offset`."""

    def __init__(
        self,
        data: Mapping[str, Any],
        source: str = "",
        text: str = "",
        offset: int = 0,
        ledger: Ledger | None = None,
    ) -> None:
        self.data, self.source, self.text, self.offset = data, source, text, offset
        self.ledger = ledger or Ledger()

    def holding(self, data: Mapping[str, Any], offset: int | None = None) -> "Table":
        """A table of the same document, by default in the same place."""
        offset = self.offset if offset is None else offset
        return Table(data, self.source, self.text, offset, self.ledger)

    def afresh(self, data: Mapping[str, Any] | None = None) -> "Table":
        """The table, or this data in its place, with a ledger of its own."""
        return Table(self.data if data is None else data, self.source, self.text, self.offset)

    def __contains__(self, key: str) -> bool:
        return key in self.data

    def _find(self, fragment: str, start: int) -> int | None:
        # tomllib keeps no positions, so look for the fragment as a value, then as a key.
        escaped = re.escape(fragment)
        for pattern in (rf"""["']{escaped}["']""", rf"(?<![\w\"']){escaped}(?=\s*[=\].])"):
            if match := re.compile(pattern).search(self.text, start):
                return match.start()
        return None

    def line(self, fragment: str | None = None) -> int | None:
        found = None if fragment is None else self._find(fragment[:500], self.offset)
        return self.text.count("\n", 0, found or self.offset) + 1 if self.text else None

    def error(self, cause: str, near: str | None = None) -> InputError:
        return InputError(cause, self.source or None, self.line(near))

    def warn(self, cause: str, near: str | None = None) -> None:
        self.ledger.warnings.append(self.error(cause, near))

    def doubt(self, cause: str, near: str | None = None) -> None:
        self.ledger.doubts.append(self.error(cause, near))

    @contextmanager
    def reading(self, fragment: str | None, what: str = "") -> Iterator[None]:
        """Place errors raised inside at `fragment`, or else at the first name that they quote."""
        try:
            yield
        except InputError as error:
            if error.source or error.line:
                raise
            named = re.search(r'"([^"]+)"', error.cause)
            near = fragment or (named[1] if named else None)
            prefix = f"{what} {quoted(fragment)}: " if what and fragment is not None else ""
            raise self.error(prefix + error.cause, near) from None

    def allow(self, keys: Iterable[str]) -> None:
        """Refuse other keys, and from now on keep account of which of these are read."""
        allowed = list(keys)
        self.ledger.tables[id(self.data)] = self
        for key in self.data:
            if key not in allowed:
                raise self.error(unknown("key", key, allowed).cause, key)

    def value(self, key: str, default: Any = None) -> Any:
        self.ledger.asked.add((id(self.data), key))
        return self.data.get(key, default)

    def get(self, key: str, kind: type[T]) -> T | None:
        value = self.value(key)
        if value is not None and type(value) is not kind:
            raise self.error(f"{key} should be {_KINDS[kind]}", key)
        return value

    def need(self, key: str, kind: type[T]) -> T:
        if (value := self.get(key, kind)) is None:
            raise self.error(f"the key {quoted(key)} is missing; it should be {_KINDS[kind]}")
        return value

    def texts(self, key: str) -> list[str]:
        """A list of strings, of which one alone may stand without brackets."""
        value = self.value(key, [])
        values = [value] if isinstance(value, str) else value
        if not isinstance(values, list) or not all(isinstance(each, str) for each in values):
            raise self.error(f'{key} should be a list of texts in quotes, as in ["a", "b"]', key)
        return values

    def table(self, key: str) -> "Table":
        data = self.get(key, dict) or {}
        if not (self.text and key in self):
            return self.holding(data)
        header = re.compile(rf"^[ \t]*+\[?[ \t]*+({re.escape(key)})[ \t]*[=\]]", re.M)
        found = header.search(self.text, self.offset)
        return self.holding(data, found.start(1) if found else None)

    def tables(self, key: str) -> list["Table"]:
        entries = self.value(key, [])
        if not isinstance(entries, list) or not all(isinstance(each, dict) for each in entries):
            raise self.error(f"{key} should be a list of tables; write [[{key}]] above each", key)
        if not entries:
            return []
        starts = [m.start() for m in re.finditer(rf"\[\[\s*{re.escape(key)}\s*\]\]", self.text)]
        if len(starts) != len(entries):
            starts = list(self._inline_starts(key))
        if len(starts) != len(entries):
            starts = [self.offset] * len(entries)
        return [self.holding(*pair) for pair in zip(entries, starts, strict=True)]

    def _inline_starts(self, key: str) -> Iterator[int]:
        """Where each table begins in `key = [{...}, {...}]`."""
        opening = re.compile(rf"^[ \t]*{re.escape(key)}[ \t]*=[ \t]*\[", re.M)
        if found := opening.search(self.text, self.offset):
            depth = 1
            for mark in re.compile(_STRING_OR_COMMENT + r"|[\[\]{}]").finditer(
                self.text, found.end()
            ):
                if mark[0] == "{" and depth == 1:
                    yield mark.start()
                depth += (mark[0] in ("[", "{")) - (mark[0] in ("]", "}"))
                if not depth:
                    return


def parse_document(text: str, source: str = "") -> Table:
    import tomllib

    try:
        check_nesting(text)
        document = Table(tomllib.loads(text), source, text)
    except InputError as error:
        raise error.at(source or None) from None
    except tomllib.TOMLDecodeError as error:
        raise _syntax_error(str(error), text).at(source or None) from None
    except ValueError:
        raise InputError("a number is too long; shorten it", source or None) from None
    check_format(document)
    for key in _OPTIONAL:
        if document.data.get(key) in ([], {}):
            raise document.error(f"{key} is empty; fill it in or remove it", key)
    return document


def _syntax_error(message: str, text: str) -> InputError:
    found = re.search(r"at line (\d+)", message)
    number = int(found[1]) if found else text.rstrip().count("\n") + 1
    line = text.split("\n", number)[number - 1]
    if odd := re.search("[\u00a0\u2018\u2019\u201c\u201d]", line):
        advice = f"replace U+{ord(odd[0]):04X} with a plain quote or space"
    else:
        advice = "look for a missing quote, comma or bracket, or a key given twice"
    return InputError(f"not valid TOML: {message}; {advice}", line=number)


def check_format(document: Table) -> None:
    version = document.get("format", int)
    if version is not None and version != FORMAT:
        advice = "upgrade gadgetcheck" if version > FORMAT else f"write format = {FORMAT}"
        cause = f"this file has format {version}, and this release reads format {FORMAT}; {advice}"
        raise document.error(cause, "format")


def check_nesting(text: str) -> None:
    """Refuse TOML or JSON on which the parser would spend its stack, or minutes."""
    if sum(map(text.count, ",[{\n")) > MAX_VALUES:
        raise past_limit("the file", MAX_VALUES, "values and lines")
    bare = re.sub(_STRING_OR_COMMENT, "", text)
    if re.search(rf"\.(?:[^.=,\n]*+\.){{{MAX_DEPTH}}}", bare):
        raise past_limit("a key", MAX_DEPTH, "dotted parts")
    depth = 0
    for bracket in re.finditer(r"[\[\]{}]", bare):
        depth += 1 if bracket[0] in "[{" else -1
        if depth > MAX_DEPTH:
            raise past_limit("a value", MAX_DEPTH, "levels of brackets")
        if depth < 0:
            return  # The parser stops here too.


def write_document(data: Mapping[str, Any]) -> str:
    import tomli_w

    kept = {key: value for key, value in data.items() if value or key not in _OPTIONAL}
    # Only a board gains from triple quotes, and a title's line ends might not survive them.
    multiline = kept.get("title", "").isprintable()
    text = tomli_w.dumps({"format": FORMAT, **kept}, multiline_strings=multiline)
    return text.replace("\ufeff", "\\uFEFF")  # Readers drop byte-order marks.
