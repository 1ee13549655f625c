"""The gadget files in a folder. Whatever is passed over is named."""

import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gadgetcheck.assembly.games import is_game
from puzzles.errors import InputError, plain_reason, printable
from puzzles.families import FAMILIES
from puzzles.files.puzzle_file import kind_of
from puzzles.text.decoding import read_text
from puzzles.text.documents import parse_document

NOT_TOML = "not named *.toml"
MOST_NAMED = 10


class Skipped(NamedTuple):
    path: str
    reason: str


def skipped_lines(folder: str, skipped: Iterable[Skipped]) -> Iterator[str]:
    """One line for each reason. Only files that could not be gadgets may be merely counted."""
    groups: dict[str, list[str]] = {}
    for path, reason in skipped:
        groups.setdefault(reason, []).append(os.path.relpath(path, folder))
    for reason, names in groups.items():
        if reason == NOT_TOML and len(names) > MOST_NAMED:
            names[MOST_NAMED:] = [f"and {len(names) - MOST_NAMED:,} more"]
        yield printable(f"{folder}: skipped ({reason}): {', '.join(names)}")


def why_no_gadget(path: str) -> str | None:
    """Of a file that cannot be read as a gadget: why it was never meant to be checked, if so.

    A faulty contract raises InputError.
    """
    try:
        document = parse_document(read_text(path), path)
        if "statements" in document:
            return "a paper, which is for `gadgetcheck paper`"
        if is_game(document) and "claims" not in document:
            return "a game"
        if "contract" not in document:
            is_plain = "claims" not in document and kind_of(document) not in FAMILIES
            return "no [[claims]], and a family that is not loaded" if is_plain else None
    except InputError:
        return None
    from puzzles.files.contracts.contract import read_contract

    read_contract(document)
    return "a contract"


def files_in(folder: str, seen: set[str]) -> Iterator[str | Skipped | InputError]:
    """The TOML files at or below it. Links are followed; `seen` has the folders visited so far."""
    if (real := os.path.realpath(folder)) in seen:
        yield Skipped(folder, "a folder that was already visited")
        return
    seen.add(real)
    try:
        names = sorted(os.listdir(folder))
    except OSError as error:
        yield InputError(f"cannot be read: {plain_reason(error)}", folder)
        return
    for name in names:
        path = name if folder == os.curdir else os.path.join(folder, name)
        is_toml = name.lower().endswith(".toml")
        if not is_toml and os.path.isfile(path):
            yield Skipped(path, NOT_TOML)
        elif name.startswith(".") or name in ("pyproject.toml", "__pycache__"):
            yield Skipped(path, "hidden, or Python's own")
        elif os.path.isdir(path):
            yield from files_in(path, seen)
        elif os.path.isfile(path) or (is_toml and not os.path.exists(path)):
            yield path
        else:
            yield Skipped(path, "neither a file nor a folder")
