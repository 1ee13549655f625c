"""A board of marks, and rules that rewrite a straight run of them.

Cell `row * width + column` of a state is that square. A move is named by a square and a way, as in
r2c3R: the agent's square if the rule has the agent in it, and otherwise the first of the run.
"""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

from puzzles.errors import InputError, quoted, unknown
from puzzles.families.keys.boards import check_marks, drawing, evenly_spaced
from puzzles.model.conditions import State, equals
from puzzles.model.grid import WAYS, cell_name, read_cell
from puzzles.model.layout import Layout
from puzzles.model.mutants import Mutant, other_boards
from puzzles.model.puzzle import Move, Puzzle, Walker
from puzzles.text.documents import NAME, Table
from puzzles.text.limits import check_moves
from puzzles.wording import board_lines, counted

DIRECTIONS = {"left": "L", "right": "R", "up": "U", "down": "D"}
_MOVE = re.compile(r"r([1-9][0-9]{0,5})c([1-9][0-9]{0,5})([LRUD](?:\.[0-9]+)?)")


class Rewrite(NamedTuple):
    """One rule in one of the WAYS. Its values are read in that direction."""

    way: str
    before: tuple[int, ...]
    after: tuple[int, ...]


class Oriented(NamedTuple):
    """A rewrite, the places in it that name and lead its moves, and how their names end."""

    rewrite: Rewrite
    named_at: int
    led_at: int
    ending: str


class Grid(Puzzle):
    """A value is the place of its word in `words`. `agent` is a mark."""

    kind = "grid"
    keys: tuple[str, ...] = ("board", "legend", "rules", "agent", "checks", "reserved")

    def __init__(
        self,
        rows: Sequence[str],
        legend: Mapping[str, str],
        rules: Sequence[str],
        agent: str | None = None,
    ) -> None:
        self.rows, self.legend, self.rules, self.agent_mark = rows, dict(legend), rules, agent
        self.height, self.width = len(rows), len(rows[0])
        self.words = self.value_names = list(dict.fromkeys(legend.values()))
        self.numbers = {mark: self.words.index(word) for mark, word in legend.items()}
        self.agent = None if agent is None else self.numbers[agent]
        self.rewrites = [*dict.fromkeys(r for text in rules for r in read_rule(text, self.numbers))]
        self.start = tuple(map(self.numbers.__getitem__, "".join(rows)))
        self.counts = Counter(self.start)
        self._values = {value: self.made_from(value) for value in range(len(self.words))}
        self.conserved = [
            value
            for value in range(len(self.words))
            if all(r.before.count(value) == r.after.count(value) for r in self.rewrites)
        ]
        for value in self.conserved:
            if self.counts[value] == 1 and all(value in r.before for r in self.rewrites):
                self.walker = self.walker or Walker(value, len(self.start))
        self.oriented_rules: list[Oriented] = []
        for rewrite in self.rewrites:
            self.oriented_rules.append(self._orient(rewrite))
        check_moves(
            sum(
                count
                for rewrite, _, led_at, _ in self.oriented_rules
                for value, count in self.counts.items()
                if rewrite.before[led_at] in self._values[value]
            )
        )

    def made_from(self, value: int) -> list[int]:
        found = [value]
        for old in found:
            pairs = (pair for _, a, b in self.rewrites for pair in zip(a, b, strict=True))
            found += {new for was, new in pairs if was == old and new not in found}
        return sorted(found)

    def _orient(self, rewrite: Rewrite) -> Oriented:
        way, before, _ = rewrite
        named_at = before.index(self.agent) if self.agent in before else 0
        rarest = self.walker.value if self.walker else min(before, key=self.counts.__getitem__)
        # Rules that could both apply at one square get different names.
        rivals = [
            other
            for other in self.oriented_rules
            if other.rewrite.way == way
            and all(
                before[at] == value
                for at, value in enumerate(other.rewrite.before, named_at - other.named_at)
                if 0 <= at < len(before)
            )
        ]
        endings = (way if n == 1 else f"{way}.{n}" for n in range(1, len(rivals) + 2))
        ending = next(e for e in endings if all(other.ending != e for other in rivals))
        return Oriented(rewrite, named_at, before.index(rarest), ending)

    def values(self, cell: int) -> Sequence[int]:
        return self._values[self.start[cell]]

    def cell_name(self, cell: int) -> str:
        return cell_name(divmod(cell, self.width))

    def cell(self, name: str) -> int:
        row, column = read_cell(name, self.height, self.width)
        return row * self.width + column

    def value_name(self, cell: int, value: int) -> str:
        return self.words[value]

    def lead(self, cell: int, value: int) -> Iterator[Move]:
        for (way, before, after), named_at, led_at, ending in self.oriented_rules:
            if before[led_at] == value and (run := self._run(cell, way, led_at, len(before))):
                needs = [*map(equals, run, before)]
                if all(old in self.values(at) for at, old in zip(run, before, strict=True)):
                    needs.insert(0, needs.pop(led_at))
                    changes = zip(run, before, after, strict=True)
                    sets = tuple((at, new) for at, old, new in changes if old != new)
                    yield Move(self.cell_name(run[named_at]) + ending, tuple(needs), sets)

    def _run(self, cell: int, way: str, place: int, length: int) -> list[int]:
        """The cells of a run that has this one at `place`, or none if it leaves the board."""
        (row, column), (down, right) = divmod(cell, self.width), WAYS[way]
        squares = [(row + n * down, column + n * right) for n in range(-place, length - place)]
        fits = all(0 <= r < self.height and 0 <= c < self.width for r, c in squares)
        return [r * self.width + c for r, c in squares] if fits else []

    def leaders_of(self, name: str) -> Iterable[int]:
        if not (match := _MOVE.fullmatch(name)) or int(match[2]) > self.width:
            return ()
        cell = (int(match[1]) - 1) * self.width + int(match[2]) - 1
        return {
            run[led_at]: None
            for (way, before, _), named_at, led_at, ending in self.oriented_rules
            if ending == match[3] and (run := self._run(cell, way, named_at, len(before)))
        }

    def fault(self, state: State) -> str | None:
        """No rule makes or destroys a conserved value, so a position has as many as the board."""
        for value in self.conserved:
            if (count := state.count(value)) != self.counts[value]:
                word = self.words[value]
                return f"{count} of its cells are {word}, and {self.counts[value]} of the board's"
        return None

    @classmethod
    def read_closed(cls, document: Table) -> Self:
        document.need("legend", dict)
        table = document.table("legend")
        legend = {mark: table.need(mark, str) for mark in table.data}
        for mark, word in legend.items():
            if len(mark) != 1 or not mark.strip() or not re.fullmatch(NAME, word):
                cause = 'the legend gives a word for each visible character, as in "." = "empty"'
                raise table.error(f"{quoted(mark)}: {cause}", mark)
        if not (rules := document.texts("rules")):
            raise document.error('there are no rules; list some, as in ["@. -> .@"]', "rules")
        for text in rules:
            with document.reading(text, "rule"):
                read_rule(text, {mark: n for n, mark in enumerate(legend)})
        if (agent := document.get("agent", str)) is not None and agent not in legend:
            raise document.error(unknown("mark", agent, legend).cause, "agent")
        with drawing(document, tidy=evenly_spaced) as rows:
            check_marks(rows, legend, "is not in the legend; add it there")
            return cls(rows, legend, rules, agent)

    def data(self) -> dict[str, Any]:
        agent = {} if self.agent_mark is None else {"agent": self.agent_mark}
        board = "\n".join(self.rows) + "\n"
        return {"rules": list(self.rules), **agent, "board": board, "legend": self.legend}

    def describe(self) -> tuple[str, list[str]]:
        summary = f"grid, {self.height}x{self.width}, {counted(len(self.rules), 'rule')}"
        return summary, board_lines(self.rows)

    def layout(self) -> Layout:
        agent = self.walker.value if self.agent is None and self.walker else self.agent
        marks = {value: mark for mark, value in reversed(self.numbers.items())}
        return Layout((self.height, self.width), agent=agent, marks=marks)

    def mutants(self, document: Mapping[str, Any]) -> Iterator[Mutant]:
        words = {m: word for m, word in self.legend.items() if self.numbers[m] != self.agent}
        return other_boards(self.rows, words)


def read_rule(text: str, numbers: Mapping[str, int]) -> list[Rewrite]:
    ways = list(DIRECTIONS)
    if prefix := re.match(r"\s*([a-zA-Z]{2,}(?:[\s,]+[a-zA-Z]+)*)\s*:", text):
        named = prefix[1].lower().replace(",", " ").split()
        if ":" not in numbers or named[0] in DIRECTIONS:
            ways, text = named, text[prefix.end() :]
    for way in ways:
        if way not in DIRECTIONS:
            raise unknown("direction", way, DIRECTIONS)
    # Marks may be - and >, so an arrow with spaces round it comes first.
    sides = text.split(" -> " if text.count(" -> ") == 1 else "->")
    if len(sides) != 2:
        raise InputError('expected marks on both sides of one arrow, as in "@. -> .@"')
    before, after = ("".join(side.split()) for side in sides)
    for mark in before + after:
        if mark not in numbers:
            raise InputError(f"{quoted(mark)} is not in the legend; add it there")
    if len(before) != len(after):
        raise InputError(f"its sides differ in length, {len(before)} and {len(after)}")
    if before == after:
        raise InputError("it changes nothing; remove it")
    values = [tuple(numbers[mark] for mark in side) for side in (before, after)]
    # A rule about one square has no direction.
    return [Rewrite(DIRECTIONS[way], *values) for way in (ways if len(before) > 1 else ["right"])]
