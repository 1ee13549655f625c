"""TOML documents, read with strict keys and with errors that give a line."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, TypeVar

from puzzles.errors import InputError, quoted, unknown

FORMAT = 1
NAME = r"[\w.]+"
T = TypeVar("T")
_KINDS = {str: "text in quotes", int: "a whole number", bool: "true or false", dict: "a table"}


class Table:
    """One table of a document. `text` is the whole file; this table begins near `offset`."""

    def __init__(
        self, data: Mapping[str, Any], source: str = "", text: str = "", offset: int = 0
    ) -> None:
        self.data, self.source, self.text, self.offset = data, source, text, offset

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
        allowed = list(keys)
        for key in self.data:
            if key not in allowed:
                raise self.error(unknown("key", key, allowed).cause, key)

    def get(self, key: str, kind: type[T]) -> T | None:
        value = self.data.get(key)
        if value is not None and type(value) is not kind:
            raise self.error(f"{key} should be {_KINDS[kind]}", key)
        return value

    def need(self, key: str, kind: type[T]) -> T:
        if (value := self.get(key, kind)) is None:
            raise self.error(f"the key {quoted(key)} is missing; it should be {_KINDS[kind]}")
        return value

    def texts(self, key: str) -> list[str]:
        """A list of strings, of which one alone may stand without brackets."""
        value = self.data.get(key, [])
        values = [value] if isinstance(value, str) else value
        if not isinstance(values, list) or not all(isinstance(each, str) for each in values):
            raise self.error(f'{key} should be a list of texts in quotes, as in ["a", "b"]', key)
        return values

    def table(self, key: str) -> "Table":
        data = self.get(key, dict) or {}
        header = re.compile(rf"^\s*\[?\s*({re.escape(key)})\s*[=\]]", re.M)
        found = header.search(self.text, self.offset) if data else None
        return Table(data, self.source, self.text, found.start(1) if found else self.offset)

    def tables(self, key: str) -> list["Table"]:
        entries = self.data.get(key, [])
        if not isinstance(entries, list) or not all(isinstance(each, dict) for each in entries):
            raise self.error(f"{key} should be a list of tables; write [[{key}]] above each", key)
        headers = [m.start() for m in re.finditer(rf"\[\[\s*{re.escape(key)}\s*\]\]", self.text)]
        if len(headers) != len(entries):
            headers = [self.offset] * len(entries)
        return [
            Table(entry, self.source, self.text, offset)
            for entry, offset in zip(entries, headers, strict=True)
        ]


def parse_document(text: str, source: str = "") -> Table:
    import tomllib

    try:
        document = Table(tomllib.loads(text), source, text)
    except tomllib.TOMLDecodeError as error:
        line = re.search(r"at line (\d+)", str(error))
        where = int(line[1]) if line else text.count("\n") + 1
        raise InputError(f"not valid TOML: {error}", source or None, where) from None
    except (RecursionError, ValueError):
        raise InputError("a value is too long or nests too deeply", source or None) from None
    version = document.get("format", int)
    if version is not None and version != FORMAT:
        advice = "upgrade gadgetcheck" if version > FORMAT else f"write format = {FORMAT}"
        cause = f"this file has format {version}, and this release reads format {FORMAT}; {advice}"
        raise document.error(cause, "format")
    return document


def write_document(data: Mapping[str, Any]) -> str:
    import tomli_w

    return tomli_w.dumps({"format": FORMAT, **data}, multiline_strings=True)
