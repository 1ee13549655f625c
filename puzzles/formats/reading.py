"""From a path, standard input or a one-line board to the puzzles in it."""

import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from puzzles.errors import InputError
from puzzles.formats.documents import Table, parse_document
from puzzles.formats.files import FilePath, read_text, source_name
from puzzles.formats.grids import read_lettered
from puzzles.rules import Puzzle
from puzzles.rush_hour import Car, RushHour
from puzzles.unit_rush_hour import UnitRushHour

FORMS = ("grid", "lines")


class Options(NamedTuple):
    special: str | None = None
    exit: str | None = None
    metric: str | None = None
    size: str | None = None
    form: str | None = None


class Entry(NamedTuple):
    label: str
    content: Puzzle | Table | InputError


def apply_options(puzzle: Puzzle, options: Options) -> Puzzle:
    if isinstance(puzzle, RushHour):
        return RushHour(
            puzzle.height, puzzle.width, puzzle.cars, puzzle.blocks,
            options.special or puzzle.special, options.exit or puzzle.exit,
            options.metric or puzzle.metric, puzzle.title,
        )  # fmt: skip
    if options.metric not in (None, puzzle.metric):
        raise InputError(f"this puzzle counts {puzzle.metric}; drop --metric")
    return puzzle


def read_entries(source: FilePath, options: Options = Options()) -> Iterator[Entry]:  # noqa: B008
    name = source_name(source)
    try:
        inline = not os.path.exists(source) and re.fullmatch(r"[A-Za-z.#]{16,}", name)
        text = name if inline else read_text(source)
    except InputError as error:
        return iter([Entry(name, error)])
    return parse_entries(text, name, options)


def parse_entries(text: str, name: str, options: Options = Options()) -> Iterator[Entry]:  # noqa: B008
    lines = text.split("\n")
    try:
        if re.search(r"^puzzle *=", text, re.M):
            yield Entry(name, parse_document(text, name))
        elif "=" in text:
            yield Entry(name, apply_options(UnitRushHour(text.split()), options))
        elif "," in text:
            rows = [line.split(",") for line in lines[1:] if line]
            cars = [Car(n, o == "H", int(r) - 1, int(c) - 1, int(k)) for n, o, c, r, k in rows]
            side = max(car.offset + car.length for car in cars)
            yield Entry(name, apply_options(RushHour(side, side, cars, (), "X"), options))
        elif text[:1].isdigit():
            for number, line in enumerate(lines, 1):
                if line:
                    board = read_lettered(line.split()[1])
                    yield Entry(f"{name}:{number}", apply_options(board, options))
        else:
            yield Entry(name, apply_options(read_lettered(text), options))
    except InputError as error:
        yield Entry(name, error.at(name))
