"""JSON: levels of Subway Shuffle, lists of cars, and grids."""

import json
import re
from collections.abc import Iterator
from typing import Any

from puzzles.errors import InputError
from puzzles.importers import one_line
from puzzles.importers.drawings import drawn_board
from puzzles.importers.grids import Cells
from puzzles.importers.levels import KEYS, REMARKS, lower_keys, read_level, without_repeats
from puzzles.importers.lines import Line
from puzzles.importers.options import Found, Options, apply_options, attempt, not_read
from puzzles.importers.records import Record, Records, field_of, listed_board
from puzzles.model.puzzle import Puzzle
from puzzles.text.documents import Table, check_format, check_nesting

_CONTENTS = ("cars", "vehicles", "pieces", "board", "grid")
# Which of the height (0) and the width (1) each key gives.
_SIZES = {
    **dict.fromkeys(("size", "gridsize", "grid_size", "boardsize", "board_size"), (0, 1)),
    "height": (0,),
    "rows": (0,),
    "width": (1,),
    "cols": (1,),
    "columns": (1,),
}


def scan_objects(text: str, source: str, options: Options) -> Iterator[Found]:
    """A puzzle, a list or table of puzzles, or one after another."""
    check_nesting(text)
    decoder = json.JSONDecoder(object_pairs_hook=without_repeats)
    place, line = 0, 1
    while start := re.compile(r"\S").search(text, place):
        line += text.count("\n", place, start.start())
        try:
            value, place = decoder.raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            cause = f"not valid JSON: {error.msg}; correct it"
            raise InputError(cause, line=error.lineno) from None
        except InputError as error:
            raise error.at(None, line) from None
        except ValueError:
            raise InputError("a number is too long; shorten it", line=line) from None
        puzzles, span = _puzzles(value), text[start.start() : place]
        keys = "nodes" if '"nodes"' in span.lower() else "|".join(_CONTENTS)  # Once in each.
        beginnings = [key.start() for key in re.finditer(rf'(?i)"({keys})"\s*:', span)]
        if len(puzzles) == 1 or len(beginnings) != len(puzzles):
            beginnings = [0] * len(puzzles)
        counted = 0
        for data, beginning in zip(puzzles, beginnings, strict=True):
            line, counted = line + span.count("\n", counted, beginning), beginning
            table = Table(data, source, text, start.start() + beginning)
            yield attempt(line, _read, table, options)
        line += span.count("\n", counted)


def _is_car(value: Any) -> bool:
    return isinstance(value, dict) and "orientation" in map(field_of, value)


def _puzzles(value: Any) -> list[Any]:
    members = [*value.values()] if isinstance(value, dict) else value
    if not isinstance(members, list) or not members:
        return [value]
    if _is_car(members[0]):
        return [{"cars": value}]
    if isinstance(value, list):
        return value if any(isinstance(each, dict) for each in value) else [{"board": value}]
    if not any(key.lower() in (*KEYS, *_CONTENTS) for key in value):
        for key in ("levels", "puzzles"):
            if isinstance(value.get(key), list | dict):
                check_format(Table(value))
                return _puzzles(value[key])
        if all(isinstance(each, dict) for each in members):
            return [{"title": title, **level} for title, level in value.items()]
    return [value]


def _read(table: Table, options: Options) -> Puzzle:
    table.data = data = lower_keys(table.data, "a level")
    check_format(table)
    if "nodes" in data or "edges" in data:
        return read_level(table, options)
    if (key := next((key for key in _CONTENTS if key in data), None)) is None:
        raise not_read("this JSON has no cars, board or nodes")
    table.allow((key, *_SIZES, *REMARKS))
    sides = {axis: str(data[name]) for name in _SIZES if name in data for axis in _SIZES[name]}
    content, size = data[key], "x".join(sides[axis] for axis in sorted(sides)) or None
    size = sides[0] if size and sides.get(0) == sides.get(1) else size
    if key in ("board", "grid"):
        return apply_options(_grid(content, options._replace(size=size or options.size)), options)
    if isinstance(content, dict) and all(map(_is_car, content.values())):
        content = [c if "car" in map(field_of, c) else c | {"car": n} for n, c in content.items()]
    if not isinstance(content, list) or not all(map(_is_car, content)):
        raise not_read(f"its {key} are not objects with an orientation each")
    cars, line = [dict(_flat(car)) for car in content], table.line() or 1
    titles = [*dict.fromkeys(title for car in cars for title in car)]
    rows = [Record(line, [car.get(title, "") for title in titles]) for car in cars]
    options = options._replace(size=options.size or size)
    board = listed_board(Records(titles, rows), table.source, options)
    return apply_options(board, options._replace(size=size))


def _flat(car: dict[str, Any]) -> Iterator[tuple[str, str]]:
    for key, value in car.items():
        if isinstance(value, dict):
            yield from ((f"{key} {inner}", text) for inner, text in _flat(value))
        elif isinstance(value, list):  # Whether x or y comes first is left for --form to say.
            yield from ((f"{key}[{i}] item", str(each)) for i, each in enumerate(value))
        else:
            yield key, "" if value is None else str(value).strip()


def _grid(content: Any, options: Options) -> Puzzle:
    """Rows as lists or as texts, or all cells in one list or text."""
    items = content if isinstance(content, list) else str(content).split()
    if all(len(str(item)) <= 2 and item != [] for item in items):
        items = [items]
    lines = [Line(0, "", _cells(item)) for item in items]
    if not all(line.cells for line in lines):
        raise InputError("the board has a row without cells; fill it in")
    if len(lines) == 1:
        return one_line.listed_board(lines[0], options, alone=True)
    return drawn_board(lines, options)


def _cells(row: Any) -> Cells:
    tokens = row if isinstance(row, list) else str(row).split()
    cells = ["." if token in (None, "", " ") else str(token) for token in tokens]
    is_packed = all(len(cell) == 1 for cell in cells) or not (isinstance(row, list) or cells[1:])
    return "".join(cells) if is_packed else cells
