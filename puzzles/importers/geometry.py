"""Where the cars of a list stand. Lists that look alike differ in origin, axes and board size."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import isqrt
from typing import NamedTuple

from puzzles.errors import InputError
from puzzles.families.keys.lettered import lane_rank
from puzzles.families.rush_hour import Car, RushHour
from puzzles.importers.options import AXES, GEOMETRIES, Options, ambiguous
from puzzles.importers.special import Choice, special_car
from puzzles.model.grid import Cell, Size, cell_name
from puzzles.text.limits import MAX_LISTED_CELLS, check_board_size, past_limit

_SMALLEST_GUESS = 6


class CarList(NamedTuple):
    listed: Sequence[tuple[int, Car]]  # Each car's line, and its coordinates as the file has them.
    size: Size | None
    special: str | None  # As the file states it.
    is_flat: bool  # Whether each car's `column` counts cells in reading order.
    hinted: Sequence[str]  # The cars that some other field calls red, or the like.

    @property
    def origins(self) -> list[str]:
        """The likelier first. From 0 without a 0, the first row and column would be empty."""
        if any(0 in (car.column, car.row + self.is_flat) for _, car in self.listed):
            return ["from-0"]
        return ["from-1", "from-0"] if self.size or self.is_flat else ["from-1"]


def labelled_board(listing: CarList, options: Options, usual: str | None) -> RushHour:
    """The board of a list with named fields. `usual` is the origin that its format prescribes."""
    told = options.among(GEOMETRIES)
    first = told[0] if told else usual if usual == "from-0" else listing.origins[0]
    if usual == "from-0" and not options.exit:  # In a jam, a vertical car leaves downwards.
        name = options.special or listing.special
        is_vertical = any(car.name == name and not car.horizontal for _, car in listing.listed)
        options = options._replace(exit="bottom" if is_vertical else "right")
    if told or listing.is_flat:
        return only_board({"": listing}, options)

    def others(forms: Iterable[str], must_look_usual: bool = True) -> dict[str, RushHour]:
        legal = {}
        for form in forms:
            with suppress(InputError):
                other = _board(listing, form, options)
                looks_usual = _lane(other) and (listing.size or _is_filled(other))
                if form != first and (looks_usual or not must_look_usual):
                    legal[form] = other
        return legal

    try:
        board = _board(listing, first, options)
    except InputError as error:
        if not (likely := others(GEOMETRIES)) or not error.line:
            raise
        question = f"{error.cause.partition(';')[0]}, so the coordinates may be meant"
        readings = {"correct the list": "as labelled"} | _flags(likely)
        raise ambiguous(question, readings, error.line) from None
    rivals = {} if usual == first and _lane(board) == 2 else others(listing.origins, False)
    if not _lane(board):
        rivals |= others(form for form in GEOMETRIES if "swapped" in form or "bottom" in form)
    if rivals and usual != "from-0":
        # A reading that leaves the special car in doubt yields to one that does not.
        if board.warnings or not all(other.warnings for other in rivals.values()):
            raise ambiguous("the coordinates have more than one reading", _flags([first, *rivals]))
        taken = f"the coordinates were taken {_meaning(first)}"
        board.warnings = tuple(f"{taken}; they also fit --form {form}" for form in rivals)
    return _with_evident_size(board, listing)


def only_board(listings: dict[str, CarList], options: Options) -> RushHour:
    """The board of the one order of fields, and the one origin, in which the cars fit."""
    legal, errors, told = {}, [], options.among(GEOMETRIES)
    for fields, listing in listings.items():
        for form in told or listing.origins:
            try:
                _lay_out(listing, form, options)
                legal[f"--form {fields},{form}".replace(" ,", " ")] = listing, form
            except InputError as error:
                errors.append(error)
    if len(legal) > 1:
        readings = {flag: _sample(*reading, options) for flag, reading in legal.items()}
        raise ambiguous("the coordinates have more than one reading", readings)
    if not legal:
        raise max(errors, key=lambda error: error.line or 0)
    [(flag, (listing, form))] = legal.items()
    board = _board(listing, form, options)
    if not (_lane(board) or told):
        cause = f"the cars fit, but {board.special} is then not in a middle lane"
        raise InputError(f"{cause}; if that is meant, say {flag}")
    return _with_evident_size(board, listing)


def _sample(listing: CarList, form: str, options: Options) -> str:
    """A car, as this reading places it."""
    return "".join(map(str, _lay_out(listing, form, options)[0][:1]))


def _flags(forms: Iterable[str]) -> dict[str, str]:
    return {f"--form {form}": _meaning(form) for form in forms}


def _meaning(form: str) -> str:
    axes, _, base = form.partition("from-")
    return f"{AXES[axes]}, from {base}"


def _board(listing: CarList, form: str, options: Options) -> RushHour:
    cars, blocks, size = _lay_out(listing, form, options)
    side, names = options.exit or "right", {car.name for car in cars}
    expected = ("#", "X" if "X" in names else "x", *listing.hinted)
    stated = options.special or listing.special
    choice = Choice(stated) if stated else special_car(cars, size, side, expected)
    board = RushHour(*size, cars, blocks, choice.name, side, options.metric or "slides")
    board.warnings = choice.warnings
    return board


def _lane(board: RushHour) -> int:
    return lane_rank(board.cars[board.index[board.special or ""]], (board.height, board.width))


def _is_filled(board: RushHour) -> bool:
    """Whether something touches each of the four edges."""
    cells = [*board.blocks, *(cell for car in board.cars for cell in car.cells(car.offset))]
    rows, columns = zip(*cells, strict=True)
    return {min(rows), min(columns)} == {0} and {max(rows), max(columns)} == {board.height - 1}


def _with_evident_size(board: RushHour, listing: CarList) -> RushHour:
    """Without a stated size any larger board is legal too, so the cars must leave little doubt."""
    side, lane = board.height, _lane(board)
    is_dense = 2 * sum(car.length for car in board.cars) >= side * side
    # On an odd side the exit is where it would be with one more row and column.
    has_usual_exit = (lane and is_dense) or (side % 2 == 0 and lane == 2)
    if listing.size or (side >= _SMALLEST_GUESS and has_usual_exit and _is_filled(board)):
        return board
    readings = {f"--size {n}": f"{n}x{n}" for n in (side, max(side + 1, _SMALLEST_GUESS))}
    raise ambiguous("the list does not give its board's size, which may be", readings)


def _lay_out(listing: CarList, form: str, options: Options) -> tuple[list[Car], list[Cell], Size]:
    axes, _, base = form.partition("from-")
    cars, size = [car for _, car in listing.listed], listing.size
    if sum(car.length for car in cars) > MAX_LISTED_CELLS:
        raise past_limit("the list", MAX_LISTED_CELLS, "cells under its cars")
    if listing.is_flat and not size:
        size = (max(isqrt(max(car.column for car in cars)) + 1, _SMALLEST_GUESS),) * 2
    for i, car in enumerate(cars):
        row, column = car.row - int(base), car.column - int(base)
        row, column = divmod(column, size[1]) if size and listing.is_flat else (row, column)
        row, column = (column, row) if "swapped" in axes else (row, column)
        above = car.length - 1 if axes == "bottom-" and not car.horizontal else 0
        cars[i] = car._replace(row=row - above, column=column)
    side = max(max(car.lane_cell(car.offset + car.length - 1)) for car in cars) + 1
    height, width = size or (side, side)
    check_board_size(height, width)
    if "upward" in axes:
        cars = [c._replace(row=height - c.row - (1 if c.horizontal else c.length)) for c in cars]
    # A # or x that is listed twice, or covers one cell, is a fixed block.
    counts, marks = Counter(car.name for car in cars), {"#", "x"} - {options.special}
    fixed = {c.name for c in cars if c.name in marks and (counts[c.name] > 1 or c.length == 1)}
    taken: dict[Cell, str] = {}
    seen: set[str] = set()
    for (line, _), car in zip(listing.listed, cars, strict=True):
        if car.name in seen:
            raise InputError(f'two cars are named "{car.name}"; rename one', line=line)
        seen |= {car.name} - fixed
        for cell in car.cells(car.offset):
            if not (0 <= cell[0] < height and 0 <= cell[1] < width):
                cause = f"car {car.name} sticks out of the {height}x{width} board"
                raise InputError(f"{cause}; correct it, or give --size", line=line)
            if cell in taken:
                cause = f"car {car.name} overlaps {taken[cell]} at {cell_name(cell)}"
                raise InputError(f"{cause}; move one of them", line=line)
            taken[cell] = car.name
    blocks = [cell for cell, name in taken.items() if name in fixed]
    return [car for car in cars if car.name not in fixed], blocks, (height, width)
