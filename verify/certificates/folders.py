"""A certificate's folder, read as data from a stranger."""

import json
import re
from copy import copy
from pathlib import Path
from typing import Any

from puzzles.errors import InputError, plain_reason, quoted

FORMAT = 2
MANIFEST, PUZZLE = "certificate.json", "puzzle.toml"
LARGEST_FILE = 1 << 30
PLAIN_NAME = re.compile(r"\w[\w.-]{0,100}")

Files = dict[str, str]


class Rejected(Exception):
    """The evidence does not bear out the answer."""


class Folder:
    """Gives only plain files that lie in it, and remembers which were asked for."""

    def __init__(self, path: Path) -> None:
        self.path, self._prefix = path, ""
        self._read: set[str] = set()

    def part(self, prefix: str) -> "Folder":
        """The files whose names begin so, by the rest of their names."""
        part = copy(self)
        part._prefix = prefix
        return part

    def __contains__(self, name: str) -> bool:
        return (self.path / name).is_file()

    def text(self, name: str) -> str:
        path = self.path / (name := self._prefix + name)
        try:
            if not PLAIN_NAME.fullmatch(name) or path.is_symlink() or not path.is_file():
                raise Rejected(f"{quoted(name)} is not a file in the folder")
            if path.stat().st_size > LARGEST_FILE:
                raise Rejected(f"{name} is larger than {LARGEST_FILE:,} bytes")
            self._read.add(name)
            return path.read_text("utf-8")
        except (OSError, UnicodeError) as error:
            raise Rejected(f"{name} cannot be read: {plain_reason(error)}") from None

    def lines(self, name: str) -> list[str]:
        return [line for line in self.text(name).split("\n") if line.strip()]

    def versioned(self, name: str) -> dict[str, Any]:
        """A JSON object of a format that this release knows."""
        source = str(self.path / name)
        try:
            data = json.loads(self.text(name), object_pairs_hook=_without_repeats)
        except (ValueError, RecursionError, Rejected) as error:
            raise InputError(f"not part of a certificate: {error}", source) from None
        version = data.get("format") if isinstance(data, dict) else None
        if type(version) is not int or version < 1:
            raise InputError("not part of a certificate: expected an object with a format", source)
        if version > FORMAT:
            cause = f"this has format {version}, and this release reads formats up to {FORMAT}"
            raise InputError(f"{cause}; upgrade gadgetcheck", source)
        return dict(data)

    def unread(self) -> list[str]:
        names = (path.name for path in self.path.iterdir() if path.is_file())
        return sorted(name for name in names if name not in self._read and name[0] != ".")


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A reader of the file would see one value, and we might check the other."""
    if len(data := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return data
