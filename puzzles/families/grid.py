"""A board of marks, and rules that rewrite a patch of them: by choice, or because they are forced.

Cell `row * width + column` of a state is that square. A move is named by a square and a way, as in
r2c3R: the agent's square if the rule has the agent in it, and otherwise that of its first mark.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

from puzzles.errors import quoted, unknown
from puzzles.families.keys.boards import check_marks, drawing, evenly_spaced
from puzzles.families.keys.patterns import ANY, FORCED_DIRECTIONS, Rewrite, distinct, read_rule
from puzzles.model.conditions import State, equals
from puzzles.model.grid import Cell, cell_name, read_cell
from puzzles.model.layout import Layout
from puzzles.model.mutants import Mutant, other_boards
from puzzles.model.puzzle import Move, Puzzle, Walker
from puzzles.model.steps import Forced
from puzzles.text.documents import NAME, Table
from puzzles.text.limits import check_moves
from puzzles.wording import board_lines, counted

_MOVE = re.compile(r"r([1-9][0-9]{0,5})c([1-9][0-9]{0,5})([LRUD](?:\.[0-9]+)?)")


class Oriented(NamedTuple):
    """A rewrite, the places in it that name and lead its moves, and how their names end."""

    rewrite: Rewrite
    named_at: int
    led_at: int
    ending: str


class GridRules(NamedTuple):
    """What a game says of every board. `agent` is a mark."""

    legend: Mapping[str, str]
    rules: Sequence[str]
    agent: str | None = None
    forced: Sequence[str] = ()

    @classmethod
    def read(cls, document: Table) -> Self:
        document.need("legend", dict)
        table = document.table("legend")
        legend = {mark: table.need(mark, str) for mark in table.data}
        for mark, word in legend.items():
            if len(mark) != 1 or not mark.strip() or not re.fullmatch(NAME, word):
                cause = 'the legend gives a word for each visible character, as in "." = "empty"'
                raise table.error(f"{quoted(mark)}: {cause}", mark)
        if not (rules := document.texts("rules")):
            raise document.error('there are no rules; list some, as in ["@. -> .@"]', "rules")
        for text in (*rules, *(forced := document.texts("forced"))):
            with document.reading(text, "rule"):
                read_rule(text, {mark: n for n, mark in enumerate(legend)})
        if (agent := document.get("agent", str)) is not None and agent not in legend:
            raise document.error(unknown("mark", agent, legend).cause, "agent")
        return cls(legend, rules, agent, forced)


class Grid(Puzzle):
    """A value is the place of its word in `words`. `agent` is a mark."""

    kind = "grid"
    keys: tuple[str, ...] = ("board", *GridRules._fields, "checks", "reserved")

    def __init__(
        self,
        rows: Sequence[str],
        legend: Mapping[str, str],
        rules: Sequence[str],
        agent: str | None = None,
        forced: Sequence[str] = (),
    ) -> None:
        self.rows, self.legend, self.rules, self.agent_mark = rows, dict(legend), rules, agent
        self.height, self.width = len(rows), len(rows[0])
        self.words = self.value_names = list(dict.fromkeys(legend.values()))
        self.numbers = {mark: self.words.index(word) for mark, word in legend.items()}
        self.agent = None if agent is None else self.numbers[agent]
        self.rewrites = distinct([r for text in rules for r in read_rule(text, self.numbers)])
        self.forcing = {text: read_rule(text, self.numbers, FORCED_DIRECTIONS) for text in forced}
        self.forced_rewrites = [rewrite for each in self.forcing.values() for rewrite in each]
        self.all_rewrites = self.rewrites + self.forced_rewrites
        self.start = tuple(map(self.numbers.__getitem__, "".join(rows)))
        self.counts = Counter(self.start)
        self._values = {value: self.made_from(value) for value in range(len(self.words))}
        self.conserved = [
            value
            for value in range(len(self.words))
            if all(r.before.count(value) == r.after.count(value) for r in self.all_rewrites)
        ]
        for value in self.conserved:
            if self.counts[value] == 1 and all(value in r.before for r in self.rewrites):
                self.walker = self.walker or Walker(value, len(self.start))
        self.oriented_rules: list[Oriented] = []
        for rewrite in self.rewrites:
            self.oriented_rules.append(self._orient(rewrite))
        check_moves(
            len(self.forced_rewrites) * len(self.start)
            + sum(
                count
                for rewrite, _, led_at, _ in self.oriented_rules
                for value, count in self.counts.items()
                if rewrite.before[led_at] in self._values[value]
            )
        )
        self.forced = Forced(
            step._replace(name=forced_name(text, self.cell_name(cell)))
            for text, rewrites in self.forcing.items()
            for cell in range(len(self.start))
            for rewrite in rewrites
            if (step := self._placed(rewrite, cell, 0, ""))
        )

    def made_from(self, value: int) -> list[int]:
        found = [value]
        for old in found:
            pairs = (mark[1:] for rewrite in self.all_rewrites for mark in rewrite.marks())
            found += {new for was, new in pairs if was == old and new not in found}
        return sorted(found)

    def _orient(self, rewrite: Rewrite) -> Oriented:
        way, before, *_ = rewrite
        named_at = before.index(self.agent) if self.agent in before else 0
        rarest = min((value for value in before if value != ANY), key=self.counts.__getitem__)
        needs = {square: old for square, old, _ in rewrite.marks(named_at) if old != ANY}
        # Rules that could both apply at one square get different names.
        taken = [
            ending
            for other, origin, _, ending in self.oriented_rules
            if all(old in (ANY, needs.get(square, old)) for square, old, _ in other.marks(origin))
        ]
        endings = (way if n == 1 else f"{way}.{n}" for n in range(1, len(taken) + 2))
        ending = next(each for each in endings if each not in taken)
        led_at = before.index(self.walker.value if self.walker else rarest)
        return Oriented(rewrite, named_at, led_at, ending)

    def values(self, cell: int) -> Sequence[int]:
        return self._values[self.start[cell]]

    def cell_name(self, cell: int) -> str:
        return cell_name(divmod(cell, self.width))

    def cell(self, name: str) -> int:
        row, column = read_cell(name, self.height, self.width)
        return row * self.width + column

    def value_name(self, cell: int, value: int) -> str:
        return self.words[value]

    def cell_at(self, square: Cell) -> int | None:
        row, column = square
        is_on_board = 0 <= row < self.height and 0 <= column < self.width
        return row * self.width + column if is_on_board else None

    def lead(self, cell: int, value: int) -> Iterator[Move]:
        for rewrite, named_at, led_at, ending in self.oriented_rules:
            if rewrite.before[led_at] == value and (cells := self._covered(rewrite, cell, led_at)):
                name = self.cell_name(cells[named_at]) + ending
                if step := self._placed(rewrite, cell, led_at, name):
                    yield step

    def _covered(self, rewrite: Rewrite, cell: int, place: int) -> list[int]:
        """The cells under a rule whose mark at `place` is on this one, or none if it sticks out."""
        (row, column), (top, left) = divmod(cell, self.width), rewrite.offsets[place]
        cells = [self.cell_at((row + r - top, column + c - left)) for r, c in rewrite.offsets]
        return [] if None in cells else [cell for cell in cells if cell is not None]

    def _placed(self, rewrite: Rewrite, cell: int, place: int, name: str) -> Move | None:
        """The step, led by this cell if it has a need. None if it could never be taken."""
        cells = self._covered(rewrite, cell, place)
        marks = [m for m in zip(cells, rewrite.before, rewrite.after, strict=False) if m[1] != ANY]
        if not marks or not all(old in self.values(at) for at, old, _ in marks):
            return None
        sets = tuple((at, new) for at, old, new in marks if old != new)
        marks.sort(key=lambda mark: mark[0] != cell)
        return Move(name, tuple(equals(at, old) for at, old, _ in marks), sets)

    def leaders_of(self, name: str) -> Iterable[int]:
        if not (match := _MOVE.fullmatch(name)) or int(match[2]) > self.width:
            return ()
        cell = (int(match[1]) - 1) * self.width + int(match[2]) - 1
        return {
            cells[led_at]: None
            for rewrite, named_at, led_at, ending in self.oriented_rules
            if ending == match[3] and (cells := self._covered(rewrite, cell, named_at))
        }

    def fault(self, state: State) -> str | None:
        """No rule makes or destroys a conserved value, so a position has as many as the board."""
        for value in self.conserved:
            if (count := state.count(value)) != self.counts[value]:
                word = self.words[value]
                return f"{count} of its cells are {word}, and {self.counts[value]} of the board's"
        return super().fault(state)

    def may_hold(self, cells: Mapping[int, Sequence[int]]) -> bool:
        sure = [values[0] for values in cells.values() if len(values) == 1]
        return all(sure.count(value) <= self.counts[value] for value in self.conserved)

    @classmethod
    def read_closed(cls, document: Table) -> Self:
        game = GridRules.read(document)
        with drawing(document, tidy=evenly_spaced) as rows:
            check_marks(rows, game.legend, "is not in the legend; add it there")
            return cls(rows, *game)

    def data(self) -> dict[str, Any]:
        forced = {"forced": [*self.forcing]} if self.forcing else {}
        agent = {} if self.agent_mark is None else {"agent": self.agent_mark}
        board = "\n".join(self.rows) + "\n"
        return {"rules": list(self.rules), **forced, **agent, "board": board, "legend": self.legend}

    def describe(self) -> tuple[str, list[str]]:
        summary = f"grid, {self.height}x{self.width}, {counted(len(self.rules), 'rule')}"
        summary += f", {len(self.forcing)} forced" if self.forcing else ""
        return summary, board_lines(self.rows)

    def layout(self) -> Layout:
        agent = self.walker.value if self.agent is None and self.walker else self.agent
        marks = {value: mark for mark, value in reversed(self.numbers.items())}
        return Layout((self.height, self.width), agent=agent, marks=marks)

    def mutants(self, document: Mapping[str, Any]) -> Iterator[Mutant]:
        # A mark that a forced rule takes away wherever it stands is never drawn.
        passing = {r.before[0] for r in self.forced_rewrites if len(r.before) == 1}
        undrawn = {self.agent, *passing}
        words = {m: word for m, word in self.legend.items() if self.numbers[m] not in undrawn}
        return other_boards(self.rows, words)


def forced_name(rule: str, square: str) -> str:
    return f"{quoted(rule)} at {square}"
