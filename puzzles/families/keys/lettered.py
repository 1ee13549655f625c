"""The cars of lettered Rush Hour: drawn as runs of a letter or by their ends, or listed."""

import re
from collections.abc import Collection, Iterable, Sequence
from math import isqrt
from typing import NamedTuple

from puzzles.errors import InputError, quoted
from puzzles.families.keys.boards import BadCell, drawing, read_size
from puzzles.model.grid import Cell, Size, cell_name, read_cell
from puzzles.text.documents import Table
from puzzles.text.limits import MAX_BLOCKS, past_limit

MARKS = frozenset(".#ox")
_LISTED_CAR = r"(.+):\s*(\w+)\s+(horizontal|vertical)\s+([0-9]{1,5})\s*"
OTHER_SHAPES = 'for pieces of other shapes, write a TOML file with puzzle = "sliding-blocks"'
_HINTS = {
    "K": "an exit mark K stands outside the rows and columns of the board",
    "O": "an empty cell is . or a small o",
    "X": "a fixed block is # or a small x",
}


class Car(NamedTuple):
    name: str
    horizontal: bool
    row: int
    column: int
    length: int

    def __str__(self) -> str:
        way = "horizontal" if self.horizontal else "vertical"
        return f"{self.name}: {cell_name((self.row, self.column))} {way} {self.length}"

    @property
    def offset(self) -> int:
        return self.column if self.horizontal else self.row

    @property
    def lane(self) -> int:
        return self.row if self.horizontal else self.column

    def lane_cell(self, offset: int) -> Cell:
        return (self.row, offset) if self.horizontal else (offset, self.column)

    def cells(self, offset: int) -> list[Cell]:
        if self.horizontal:
            return [(self.row, along) for along in range(offset, offset + self.length)]
        return [(along, self.column) for along in range(offset, offset + self.length)]

    def can_leave(self, side: str) -> bool:
        return self.horizontal == (side in ("left", "right"))


def read_cars(document: Table, special: str | None) -> tuple[int, int, list[Car], list[Cell]]:
    """The height, the width, the cars and the fixed blocks."""
    if "board" in document:
        for key in ("size", "cars", "blocks"):
            if key in document:
                raise document.error(f"give either board or {key}, not both", key)
        with drawing(document) as drawn:
            rows, unnamed = _without_arrows(square_rows(drawn))
            cars, blocks = drawn_cars(rows, MARKS - ({special} & {"x", "o"}))
            return len(rows), len(rows[0]), cars + unnamed, blocks
    if "cars" not in document:
        raise document.error('the key "board" is missing; draw the board, or give size and cars')
    with document.reading("size"):
        is_number = type(document.data.get("size")) is int
        size = read_size(str(document.need("size", int if is_number else str)))
    cars, blocks = [], []
    for text in document.texts("cars"):
        with document.reading(text, "car"):
            match = re.fullmatch(_LISTED_CAR, text) if len(text) <= 200 else None
            if not match or not match[1].strip():
                raise InputError(
                    'expected a name, a cell, a way and a length: "A: r3c1 horizontal 2"'
                )
            cell = read_cell(match[2], *size)
            cars.append(Car(match[1].strip(), match[3] == "horizontal", *cell, int(match[4])))
    for text in document.texts("blocks"):
        with document.reading(text, "block"):
            blocks.append(read_cell(text.strip(), *size))
    return *size, cars, blocks


def square_rows(rows: list[str]) -> list[str]:
    """The rows as they are, unless there is just one and it folds into a square."""
    side = isqrt(len(rows[0]))
    if len(rows) > 1 or side * side != len(rows[0]):
        return rows
    return [rows[0][left : left + side] for left in range(0, side * side, side)]


def _without_arrows(rows: list[str]) -> tuple[list[str], list[Car]]:
    """The cars that are drawn by their ends, each named for its first square, and what is left.

    Where there is no other arrow, v is a letter like any.
    """
    if not any(re.search("[<>^]", row) for row in rows):
        return rows, []
    left, cars = [list(row) for row in rows], []
    for row, marks in enumerate(rows):
        for found in re.finditer(r"[<>^v|=-]", marks):
            if (mark := left[row][column := found.start()]) != ".":
                cars.append(car := _arrow_at(rows, mark, row, column))
                for r, c in car.cells(car.offset):
                    left[r][c] = "."
    return ["".join(row) for row in left], cars


def _arrow_at(rows: Sequence[str], mark: str, row: int, column: int) -> Car:
    name, horizontal = cell_name((row, column)), mark in "<>=-"
    if horizontal:
        lane, middles, ends = iter(rows[row][column + 1 :]), "=-", "<>"
        advice = "a horizontal car is <> or <->, from left to right"
    else:
        lane, middles, ends = (rows[r][column] for r in range(row + 1, len(rows))), "|", "^v"
        advice = "a vertical car is ^v or ^|v, from top to bottom"
    length, last = next(((n, m) for n, m in enumerate(lane, 2) if m not in middles), (0, ""))
    if mark + last != ends:
        lacking = f"no {ends[1]} to end" if mark == ends[0] else f"no {ends[0]} to begin"
        raise BadCell(f"the {mark} at {name} has {lacking} its car; {advice}", line=row + 1)
    return Car(name, horizontal, row, column, length)


def drawn_cars(rows: Sequence[str], marks: Collection[str]) -> tuple[list[Car], list[Cell]]:
    """Each letter but `marks` is a car. Of those, # and x are fixed blocks."""
    width, text = len(rows[0]), "".join(rows)
    names = sorted(set(text).difference(marks))
    for name in names:
        if not name.isalpha():
            cause = "is not a cell; use letters for cars, . for empty, x for a block"
            raise BadCell(
                f"{quoted(name)} {cause}; {OTHER_SHAPES}", line=text.index(name) // width + 1
            )
    cars = [run_of(text, width, name) or _refuse_shape(text, width, name) for name in names]
    fixed = [mark for mark in "#x" if mark in marks]
    if sum(map(text.count, fixed)) > MAX_BLOCKS:
        raise past_limit("the board", MAX_BLOCKS, "fixed blocks")
    return cars, [cell for mark in fixed for cell in _cells(text, width, mark)]


def _cells(text: str, width: int, symbol: str) -> Iterable[Cell]:
    place = -1
    while (place := text.find(symbol, place + 1)) >= 0:
        yield divmod(place, width)


def run_of(text: str, width: int, name: str) -> Car | None:
    """The car of this letter, if its cells are one straight run."""
    first, last, length = text.find(name), text.rfind(name), text.count(name)
    row, column = divmod(first, width)
    if length < 2:
        return None
    if last - first + 1 == length and column + length <= width:
        return Car(name, True, row, column, length)
    if text[first : last + 1 : width] == name * length:
        return Car(name, False, row, column, length)
    return None


def _refuse_shape(text: str, width: int, name: str) -> Car:
    cells = [cell for cell, _ in zip(_cells(text, width, name), range(7), strict=False)]
    places = ", ".join(map(cell_name, cells[:6])) + (", ..." if len(cells) > 6 else "")
    if len(cells) == 1:
        fault, advice = "covers only one cell", "a car covers two or more"
    else:
        straight = any(len({cell[axis] for cell in cells}) == 1 for axis in (0, 1))
        fault = "is split" if straight else "is bent or split"
        advice = "give each straight run a letter of its own"
    hint = f" ({_HINTS[name]})" if name in _HINTS else ""
    raise BadCell(
        f"car {name} {fault}, at {places}; {advice}{hint}; {OTHER_SHAPES}", line=cells[-1][0] + 1
    )


def lane_rank(car: Car, size: Size) -> int:
    """2 in the usual lane, which is the upper middle one, 1 in the other middle one, else 0."""
    lanes = size[0] if car.horizontal else size[1]
    return 2 if car.lane == (lanes - 1) // 2 else int(car.lane == lanes // 2)


def usual_special(cars: Sequence[Car], size: Size, side: str) -> str | None:
    """A, or X if there is no A, or if X lies along a middle lane and A does not."""
    named = {car.name: car for car in cars}
    a, x = (named.get(name) for name in ("AX" if "A" in named or "X" in named else "ax"))
    if a is None or x is None:
        return a.name if a else x.name if x else None
    a_fits, x_fits = (car.can_leave(side) and lane_rank(car, size) for car in (a, x))
    return x.name if x_fits and not a_fits else a.name
