"""1x1 Rush Hour: every car is a token, and its colour is the way it may move.

Cell `row * width + column` of a state is that square. Tracks are worked out on demand, since a
board may have millions of cells.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Self

from puzzles.errors import InputError, quoted, unknown
from puzzles.families.keys.boards import check_marks, drawing, read_opening, read_word
from puzzles.families.tokens import OUTSIDE, RETURNING, TokenPuzzle, Track, read_bubbles
from puzzles.model.conditions import any_of, equals
from puzzles.model.grid import SIDES, WAYS, Cell, cell_name, read_cell
from puzzles.model.layout import Layout
from puzzles.model.mutants import Mutant, other_boards
from puzzles.model.ports import Port
from puzzles.model.puzzle import Link
from puzzles.text.documents import Table
from puzzles.wording import board_lines

SYMBOLS = ".-|=#"
HORIZONTAL, VERTICAL, SPECIAL, FIXED = 1, 2, 3, 4
_WAY_NAMES = {step: way for way, step in WAYS.items()}
_MOVE = re.compile(r"r(0|[1-9][0-9]{0,5})c(0|[1-9][0-9]{0,5})([LRUD])\*?")
_WORDS = {"-": "a horizontal car", "|": "a vertical car", ".": "a bubble", "#": "a fixed block"}
_CODES = bytes.maketrans(SYMBOLS.encode(), bytes(range(len(SYMBOLS))))


class UnitRushHour(TokenPuzzle):
    """`openings` are pairs of a cell and a side of it, through which cars come and go."""

    kind = "1x1-rush-hour"
    keys = ("board", "exit", "bubbles")
    metric = "steps"
    colours = ("horizontal", "vertical")

    def __init__(
        self,
        rows: Sequence[str],
        *,
        exit: str = "left",
        openings: Iterable[tuple[Cell, str]] = (),
        bubbles: int | None = None,
        title: str = "",
    ) -> None:
        self.rows, self.exit, self.title = tuple(rows), exit, title
        self.openings = tuple(openings)
        text = "".join(rows)
        if not text or any(len(row) != len(rows[0]) for row in rows):
            raise InputError("a board needs rows that all have the same length")
        if stray := re.search(r"[^.\-|=#]", text):
            raise InputError(f"{quoted(stray[0])} is not a cell of a 1x1 board; use - | = # or .")
        if text.count("=") > 1:
            raise InputError("the board has more than one special car; keep one =")
        if exit not in ("left", "right"):
            raise InputError("the special car of a 1x1 board is horizontal: it exits left or right")
        self.height, self.width, self.places = len(rows), len(rows[0]), len(text)
        self.outside = self.places if self.openings else None
        waiting = self.settle_bubbles(text.count("."), bubbles)
        self.start = (*text.encode().translate(_CODES), *([waiting] if self.openings else []))
        self._gaps = {self._gap(cell, side) for cell, side in self.openings}
        if "=" in text:
            self.special_colour = HORIZONTAL
            column = 0 if exit == "left" else self.width - 1
            exits = {text.index("=") // self.width * self.width + column}
            if self.openings:  # It might go out, and come back in another row.
                exits |= {p for p in self.special_range if p % self.width == column} - {self.places}
            self.goal = any_of(equals(place, SPECIAL) for place in sorted(exits))

    def _gap(self, cell: Cell, side: str) -> frozenset[Cell]:
        if side not in SIDES:
            raise unknown("side", side, SIDES)
        beyond = cell[0] + SIDES[side][0], cell[1] + SIDES[side][1]
        if self._open(cell) is None or self._open(beyond) is not None:
            raise InputError(
                f"the {side} side of {cell_name(cell)} cannot be a port: a port lies between an "
                "open cell and a fixed block or the board's edge"
            )
        return frozenset((cell, beyond))

    def _open(self, cell: Cell) -> int | None:
        row, column = cell
        if 0 <= row < self.height and 0 <= column < self.width:
            place = row * self.width + column
            return None if self.start[place] == FIXED else place
        return None

    def _tracks(self, cell: Cell, way: str) -> list[Track]:
        down, right = WAYS[way]
        goes_to = cell[0] + down, cell[1] + right
        tail, head = self._open(cell), self._open(goes_to)
        if tail is None or head is None:
            if not self._gaps or frozenset((cell, goes_to)) not in self._gaps:
                return []
            tail = self.places if tail is None else tail
            head = self.places if head is None else head
        colour = VERTICAL if down else HORIZONTAL
        return self.with_return(Track(cell_name(cell) + way, tail, head, colour))

    def tracks_into(self, place: int) -> Sequence[Track]:
        if place == self.outside:
            leaving = ((cell, _WAY_NAMES[SIDES[side]]) for cell, side in self.openings)
            return [track for cell, way in leaving for track in self._tracks(cell, way)]
        if self.start[place] == FIXED:
            return []
        row, column = divmod(place, self.width)
        return [
            track
            for way, (down, right) in WAYS.items()
            for track in self._tracks((row - down, column - right), way)
        ]

    def tracks_named(self, move: str) -> Sequence[Track]:
        if not (match := _MOVE.fullmatch(move)):
            return []
        tracks = self._tracks((int(match[1]) - 1, int(match[2]) - 1), match[3])
        return [track for track in tracks if track.move == move]

    def values(self, variable: int) -> Sequence[int]:
        if variable != self.outside and self.start[variable] == FIXED:
            return (FIXED,)
        return super().values(variable)

    def cell_name(self, cell: int) -> str:
        return OUTSIDE if cell == self.outside else cell_name(divmod(cell, self.width))

    def place(self, name: str) -> int:
        if name == OUTSIDE and self.outside is not None:
            return self.outside
        if (place := self._open(read_cell(name, self.height, self.width))) is None:
            raise InputError(f"{name} is a fixed block")
        return place

    def step_of_bubble(self, here: str, there: str) -> str:
        tail = self.place(there)
        for track in self.tracks_into(self.place(here)):
            if track.tail == tail:
                return track.move
        raise InputError(f"{here} and {there} are not neighbours")

    def undo(self, name: str) -> str:
        row, column = map(int, name.removesuffix(RETURNING)[1:-1].split("c"))
        down, right = WAYS[name.removesuffix(RETURNING)[-1]]
        return f"r{row + down}c{column + right}{_WAY_NAMES[-down, -right]}"

    def picture(self, state: Sequence[int]) -> list[str]:
        """The rows of the board in this state."""
        text = "".join(SYMBOLS[cell] for cell in state[: self.places])
        return [text[left : left + self.width] for left in range(0, self.places, self.width)]

    def layout(self) -> Layout:
        return Layout((self.height, self.width), openings=self.openings)

    def graph(self) -> Sequence[Link]:
        return [Link(self.cell_name(t.tail), self.cell_name(t.head)) for t in self.tracks()]

    @classmethod
    def read(cls, document: Table) -> Self:
        if "goal" in document and "exit" in document:
            raise document.error("give either goal.reach or exit, not both", "exit")
        with drawing(document) as rows:
            openings = []
            for port in document.tables("ports"):
                for text in port.texts("stubs"):
                    with port.reading(text, "stub"):
                        openings.append(read_opening(text, len(rows), len(rows[0])))
            side, bubbles = read_word(document, "exit") or "left", read_bubbles(document)
            if "exit" in document and not any("=" in row for row in rows):
                document.warn("exit has no effect without a special car; remove it", "exit")
            return cls(unit_rows(rows), exit=side, openings=openings, bubbles=bubbles)

    def read_port(self, table: Table) -> Port:
        openings = (read_opening(stub, self.height, self.width) for stub in table.texts("stubs"))
        ways = ((cell_name(cell), _WAY_NAMES[SIDES[side]]) for cell, side in openings)
        return Port.through(self.crossing(name, name + way) for name, way in ways)

    def data(self) -> dict[str, Any]:
        has_exit = self.special_colour and not self.reach
        return {"board": "\n".join(self.rows) + "\n"} | ({"exit": self.exit} if has_exit else {})

    def describe(self) -> tuple[str, list[str]]:
        goal = f"; = must reach the {self.exit} edge" if self.goal and not self.reach else ""
        return f"1x1 Rush Hour, {self.height}x{self.width}{goal}", board_lines(self.rows)

    def mutants(self, document: Mapping[str, Any]) -> Iterator[Mutant]:
        return other_boards(self.rows, _WORDS)


def unit_rows(rows: Sequence[str]) -> list[str]:
    check_marks(rows, "-|=#.*", "is not a cell of a 1x1 board; use - | = # or .")
    return [row.replace("*", ".") for row in rows]
