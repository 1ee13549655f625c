"""Rigid blocks of any shape that slide in a box, as in Klotski.

Cell `row * width + column` of a state is that square. A block's first square holds its sort, and
the others hold REST. Blocks of one shape that no predicate names are of one sort, so positions
that differ only by swapping them are one state. A move is named by where a first square goes.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import starmap
from typing import Any, NamedTuple, Self

from puzzles.errors import InputError, quoted, unknown
from puzzles.families.keys.boards import BadCell, drawing, read_word, remark_on_full, slashed
from puzzles.model.conditions import FALSE, Condition, State, any_of, equals
from puzzles.model.grid import WAYS, Cell, cell_name, read_cell
from puzzles.model.layout import Footprint, Layout
from puzzles.model.mutants import Mutant, other_boards
from puzzles.model.puzzle import Atoms, Move, Puzzle
from puzzles.text.documents import Table
from puzzles.text.limits import check_moves
from puzzles.wording import board_lines

METRICS = ("steps", "moves")
EMPTY, WALL, REST, FIRST_SORT = range(4)
_MARKS = {".": EMPTY, "#": WALL}


class Sort(NamedTuple):
    """Blocks that are alike: their letters, and their squares counted from the first."""

    letters: str
    shape: tuple[Cell, ...]


class SlidingBlocks(Puzzle):
    """The blocks in `named` are told from all others."""

    kind = "sliding-blocks"
    keys = ("board", "metric", "distinct")

    def __init__(self, rows: Sequence[str], metric: str, named: Collection[str]) -> None:
        self.rows, self.metric, self.height, self.width = rows, metric, len(rows), len(rows[0])
        self.text = text = "".join(rows)
        self._covered: dict[tuple[int, Cell], list[int]] = {}
        self.spare = text.count(".")
        blocks: dict[str, list[int]] = {}
        for cell, mark in enumerate(text):
            if mark not in _MARKS:
                blocks.setdefault(mark, []).append(cell)
        alike: dict[tuple[tuple[Cell, ...], str], str] = {}
        for letter, cells in blocks.items():
            key = self._shape(letter, cells), letter if letter in named else ""
            alike[key] = alike.get(key, "") + letter
        self.sorts = {
            value: Sort(letters, shape)
            for value, ((shape, _), letters) in enumerate(alike.items(), FIRST_SORT)
        }
        check_moves(len(WAYS) * len(self.sorts) * (len(text) - text.count("#")))
        start = [_MARKS.get(mark, REST) for mark in text]
        for value, sort in self.sorts.items():
            for letter in sort.letters:
                start[blocks[letter][0]] = value
        self.start = tuple(start)
        self.carries = metric == "moves"

    def _shape(self, letter: str, cells: Sequence[int]) -> tuple[Cell, ...]:
        squares = [divmod(cell, self.width) for cell in cells]
        (top, left), apart, joined = squares[0], set(squares[1:]), squares[:1]
        if not letter.isalnum():
            cause = "is not a cell; use letters or digits for blocks, . for empty and # for a wall"
            raise BadCell(f"{quoted(letter)} {cause}", line=top + 1)
        for row, column in joined:
            joined += (found := apart & {(row + r, column + c) for r, c in WAYS.values()})
            apart -= found
        if apart:
            places = f"{cell_name(squares[0])} and {cell_name(min(apart))}"
            advice = "give each a letter of its own, or write . for empty and # for a wall"
            raise BadCell(
                f"block {letter} is in pieces, at {places}; {advice}", line=min(apart)[0] + 1
            )
        return tuple((row - top, column - left) for row, column in squares)

    def covered(self, sort: int, first: Cell) -> list[int]:
        """The cells under a block whose first square is here; none if it does not fit."""
        if (sort, first) not in self._covered:
            self._covered[sort, first] = self._fit(sort, first)
        return self._covered[sort, first]

    def _fit(self, sort: int, first: Cell) -> list[int]:
        squares = [(first[0] + r, first[1] + c) for r, c in self.sorts[sort].shape]
        if not all(0 <= r < self.height and 0 <= c < self.width for r, c in squares):
            return []
        cells = [r * self.width + c for r, c in squares]
        return [] if any(self.text[cell] == "#" for cell in cells) else cells

    def values(self, cell: int) -> Sequence[int]:
        if self.start[cell] == WALL:
            return (WALL,)
        here = divmod(cell, self.width)
        return [EMPTY, REST, *(sort for sort in self.sorts if self.covered(sort, here))]

    def _body(self, sort: int, cell: int) -> dict[int, int]:
        """The values that a block gives the squares under it, if it fits there."""
        cells = self.covered(sort, divmod(cell, self.width))
        return {at: REST if at != cell else sort for at in cells}

    def _beside(self, sort: int, cell: int) -> Iterator[list[int]]:
        """The squares under the block after each step that it might take."""
        row, column = divmod(cell, self.width)
        return filter(None, (self.covered(sort, (row + r, column + c)) for r, c in WAYS.values()))

    def lead(self, cell: int, value: int) -> Iterator[Move]:
        """In the metric "moves" a block is lifted. A stage says its sort, and where it has got."""
        if value not in self.sorts or not (before := self._body(value, cell)):
            return
        name, lifted = f"{self.cell_name(cell)}>", dict.fromkeys(before, EMPTY)
        if self.carries:
            stage = value * len(self.start) + cell
            yield Move(name, tuple(starmap(equals, before.items())), (*lifted.items(),), stage)
            return
        for new in self._beside(value, cell):
            if len(swept := sorted({*new} - {*before})) <= self.spare:
                needs = {cell: value} | dict.fromkeys(swept, EMPTY) | before
                after = lifted | self._body(value, new[0])
                sets = tuple((at, now) for at, now in after.items() if needs[at] != now)
                yield Move(name + self.cell_name(new[0]), (*starmap(equals, needs.items()),), sets)

    def onward(self, stage: int) -> Sequence[Move]:
        sort, cell = divmod(stage, len(self.start))
        slides = (
            Move("", tuple(equals(at, EMPTY) for at in new), (), stage - cell + new[0])
            for new in self._beside(sort, cell)
        )
        return [Move(self.cell_name(cell), (), (*self._body(sort, cell).items(),)), *slides]

    def may_hold(self, cells: Mapping[int, Sequence[int]]) -> bool:
        return sum(values == (EMPTY,) for values in cells.values()) <= self.spare

    def leaders_of(self, name: str) -> Iterable[int]:
        try:
            return (self.cell(name.partition(">")[0]),)
        except InputError:
            return ()

    def cell(self, name: str) -> int:
        row, column = read_cell(name, self.height, self.width)
        return row * self.width + column

    def cell_name(self, cell: int) -> str:
        return cell_name(divmod(cell, self.width))

    def value_name(self, cell: int, value: int) -> str:
        if value in self.sorts:
            return f"first_of_{self.sorts[value].letters}"
        return ("empty", "wall", "rest")[value]

    def fault(self, state: State) -> str | None:
        built = [WALL if mark == "#" else EMPTY for mark in self.text]
        for cell, value in enumerate(state):
            if value in self.sorts:
                cells = self.covered(value, divmod(cell, self.width))
                if not cells or any(built[at] != EMPTY for at in cells):
                    return f"the block at {self.cell_name(cell)} has no room"
                for at in cells:
                    built[at] = value if at == cell else REST
        if tuple(built) != state or sorted(state) != sorted(self.start):
            return "its blocks are not those of the board"
        return None

    def may_begin(self, cells: Sequence[int]) -> bool:
        last, value = len(cells) - 1, cells[-1]
        firsts = ((sort, divmod(at, self.width)) for at, sort in enumerate(cells[:-1]))
        above = sum(last in self.covered(*first) for first in firsts if first[0] in self.sorts)
        return above == (value == REST) and cells.count(value) <= self.start.count(value)

    def atoms(self) -> Atoms:
        return {
            "at(block, cell)": lambda block, cell: equals(self.cell(cell), self._sort(block)),
            "covers(block, cell)": self._covers,
            "holds(cell, block)": lambda cell, block: self._covers(block, cell),
            "empty(cell)": lambda cell: equals(self.cell(cell), EMPTY),
        }

    def _sort(self, letter: str) -> int:
        for value, (letters, _) in self.sorts.items():
            if letters == letter:
                return value
            if len(letter) == 1 and letter in letters:
                raise InputError(
                    f"{letter} is one of the like blocks {letters}; list it under distinct"
                )
        raise unknown("block", letter, "".join(sort.letters for sort in self.sorts.values()))

    def _covers(self, letter: str, name: str) -> Condition:
        if letter in ("empty", "wall"):
            return equals(self.cell(name), EMPTY if letter == "empty" else WALL)
        sort, (row, column) = self._sort(letter), read_cell(name, self.height, self.width)
        firsts = (self.covered(sort, (row - r, column - c)) for r, c in self.sorts[sort].shape)
        return any_of([FALSE, *(equals(cells[0], sort) for cells in firsts if cells)])

    @classmethod
    def read(cls, document: Table) -> Self:
        metric = read_word(document, "metric") or "steps"
        if metric not in METRICS:
            raise document.error(unknown("metric", metric, METRICS).cause, "metric")
        atoms = r"\b(?:at|covers)\s*\(\s*(\w)\s*,|\bholds\s*\([^(),]*,\s*(\w)\s*\)"
        named = {a or b for text in _texts(document.data) for a, b in re.findall(atoms, text)}
        with drawing(document, slashed) as rows:
            for letter in (distinct := document.texts("distinct")):
                if letter not in (letters := sorted(set("".join(rows)) - set(_MARKS))):
                    raise document.error(unknown("block", letter, letters).cause, "distinct")
            puzzle = cls(rows, metric, named.union(distinct))
        if not puzzle.spare:
            remark_on_full(document, set(puzzle.text), named.union(distinct))
        return puzzle

    def data(self) -> dict[str, Any]:
        """The predicates that named blocks may be left behind, so it says who they were."""
        distinct = [letters for letters, _ in self.sorts.values() if len(letters) == 1]
        return {"metric": self.metric, "distinct": distinct, "board": "\n".join(self.rows) + "\n"}

    def describe(self) -> tuple[str, list[str]]:
        return f"sliding blocks, {self.height}x{self.width}", board_lines(self.rows)

    def layout(self) -> Layout:
        pieces = {
            value: Footprint(letters if len(letters) == 1 else "", shape)
            for value, (letters, shape) in self.sorts.items()
        }
        return Layout((self.height, self.width), pieces=pieces)

    def mutants(self, document: Mapping[str, Any]) -> Iterator[Mutant]:
        yield from other_boards(self.rows, {".": "empty", "#": "a wall"})
        for letter in sorted(set(self.text) - set(_MARKS)):
            board = "\n".join(self.rows).replace(letter, ".")
            yield Mutant(f"drop block {letter}", {"board": board})


def _texts(data: object) -> Iterator[str]:
    """Every text in a document in which a predicate might stand."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, Mapping):
        yield from _texts([value for key, value in data.items() if key != "title"])
    elif isinstance(data, list):
        for value in data:
            yield from _texts(value)
