"""Sokoban: Push-1 with goal squares. A goal never changes, so it is no value of a cell."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from puzzles.errors import InputError, unknown
from puzzles.families.grid import Grid
from puzzles.families.keys.boards import BadCell, check_marks, drawing, read_word
from puzzles.families.open_grid import opened
from puzzles.families.push import LEGEND, RULES
from puzzles.model.conditions import Is, State, all_of, equals, leaves
from puzzles.model.grid import WAYS
from puzzles.model.layout import Layout
from puzzles.model.mutants import Mutant, other_boards
from puzzles.model.puzzle import Move, Puzzle, Retold
from puzzles.text.documents import Table
from puzzles.text.limits import check_board_size
from puzzles.wording import board_lines, counted

METRICS = ("steps", "pushes")
MARKS = "#@+$*. -_"
AGENT, BLOCK, EMPTY, WALL = range(4)
_AS_PUSH_1 = str.maketrans("+*-", "@$.")


def squared(lines: Sequence[str]) -> list[str]:
    """The rows without the margin that they share, filled up with wall, and with - for floor."""
    check_marks(lines, MARKS, "is not a square of Sokoban; use # @ + $ * . and a space, - or _")
    for number, line in enumerate(lines, 1):
        if not line.strip():
            raise BadCell("this row is blank; write - for floor, or remove the row", line=number)
    margin = min((len(line) - len(line.lstrip()) for line in lines), default=0)
    width = max(map(len, lines), default=0)
    check_board_size(len(lines), width - margin)
    return [line.ljust(width, "#")[margin:].replace(" ", "-").replace("_", "-") for line in lines]


class Sokoban(Grid):
    """`drawn` are squared rows. Every move is a step, whichever metric it is to be `solved_in`."""

    kind = "sokoban"
    keys = ("board", "metric", "checks", "reserved")
    metric = "steps"

    def __init__(self, drawn: Sequence[str], solved_in: str = "steps") -> None:
        super().__init__([row.translate(_AS_PUSH_1) for row in drawn], LEGEND, RULES, "@")
        self.drawn, self.solved_in, text = drawn, solved_in, "".join(drawn)
        self.goals = [cell for cell, mark in enumerate(text) if mark in ".*+"]
        if len(self.goals) == self.counts[BLOCK]:
            self.fixed_win = all_of(equals(cell, BLOCK) for cell in self.goals)
        else:
            others = (cell for cell, mark in enumerate(text) if mark in "-$@")
            self.fixed_win = all_of(equals(cell, AGENT, EMPTY) for cell in others)
        self.goal = self.fixed_win

    @classmethod
    def read(cls, document: Table) -> Puzzle:
        if (metric := read_word(document, "metric") or "steps") not in METRICS:
            raise document.error(unknown("metric", metric, METRICS).cause, "metric")
        ports = document.tables("ports")
        with drawing(document, ragged=squared) as rows:
            level = cls(rows, metric)
            if not any("stubs" in port for port in ports):
                level.check_agent()
            if not (ports or "goal" in document or "claims" in document):
                level.check_boxes()
        if ports:
            level.goal = None
        return opened(level, document)

    def check_agent(self) -> None:
        if (agents := self.counts[AGENT]) != 1:
            found = counted(agents, "agent") if agents else "no agent"
            raise InputError(f"the board has {found}; draw one @, or + on a goal")

    def check_boxes(self) -> None:
        if (boxes := self.counts[BLOCK]) > len(self.goals):
            found = f"{counted(boxes, 'box', 'boxes')} and {counted(len(self.goals), 'goal')}"
            raise InputError(f"the board has {found}; give each box a goal")

    def beside(self, cell: int, way: str) -> int | None:
        """The next square, unless that is a wall or beyond the board."""
        (row, column), (down, right) = divmod(cell, self.width), WAYS[way]
        other = self.cell_at((row + down, column + right))
        return None if other is None or self.start[other] == WALL else other

    def as_solved(self) -> Puzzle:
        if self.solved_in == self.metric:
            return self
        for leaf in leaves(self.winning):
            if not isinstance(leaf, Is) or (AGENT in leaf.values) != (EMPTY in leaf.values):
                cause = "the goal depends on where the agent walks, which pushes do not count"
                raise InputError(f"{cause}; speak only of blocks, or use the metric steps")
        return Pushes(self)

    def retold(self, start: State, moves: Sequence[str]) -> Retold:
        state, letters = list(start), []
        for move in moves:
            changes = self.effect(state, move) or ()
            letters.append(move[-1] if len(changes) == 3 else move[-1].lower())
            for cell, value in changes:
                state[cell] = value
        return Retold(self, moves, "".join(letters))

    def data(self) -> dict[str, Any]:
        return {"metric": self.solved_in, "board": "\n".join(self.drawn) + "\n"}

    def describe(self) -> tuple[str, list[str]]:
        boxes = counted(self.counts[BLOCK], "box", "boxes")
        rows = [row.replace("-", " ") for row in self.drawn]
        return f"Sokoban, {self.height}x{self.width}, {boxes}", board_lines(rows)

    def layout(self) -> Layout:
        return super().layout()._replace(goals=[divmod(cell, self.width) for cell in self.goals])

    def mutants(self, document: Mapping[str, Any]) -> Iterator[Mutant]:
        return chain(
            other_boards(self.drawn, {"$": "block", "-": "empty", "#": "wall"}),
            other_boards(self.drawn, {"*": "block", ".": "empty"}),
        )


class Pushes(Sokoban):
    """A move lifts the agent, carries it over empty squares, and puts it down with a push.

    A stage is one more than the cell that the agent has got to.
    """

    metric = "pushes"
    carries = True

    def __init__(self, level: Sokoban) -> None:
        super().__init__(level.drawn, "pushes")
        self.level, self.title, self.goal, self.reach = level, level.title, level.goal, level.reach

    def lead(self, cell: int, value: int) -> Iterator[Move]:
        if value == AGENT and self.start[cell] != WALL:
            yield Move("", (equals(cell, AGENT),), ((cell, EMPTY),), cell + 1)

    def onward(self, stage: int) -> Sequence[Move]:
        cell, steps = stage - 1, []
        for way in WAYS:
            if (near := self.beside(cell, way)) is not None:
                steps.append(Move("", (equals(near, EMPTY),), (), near + 1))
                if (far := self.beside(near, way)) is not None:
                    needs = equals(near, BLOCK), equals(far, EMPTY)
                    sets = (near, AGENT), (far, BLOCK)
                    steps.append(Move(self.cell_name(cell) + way, needs, sets))
        return steps

    def leaders_of(self, name: str) -> Iterable[int]:
        return range(len(self.start))

    def worth_trying(self, state: Sequence[int], name: str | None = None) -> Iterable[Move]:
        return super().worth_trying(state)

    def retold(self, start: State, moves: Sequence[str]) -> Retold:
        state, steps = start, []
        for push in moves:
            steps += [*self._walk(state, self.cell(push[:-1])), push]
            state = self.replay([push], state)
        return self.level.retold(start, steps)

    def _walk(self, state: State, end: int) -> list[str]:
        """A shortest one, found from its end."""
        pending, ways = [end], {end: ("", end)}
        for cell in pending:
            for way, back in zip("LRUD", "RLDU", strict=True):
                other = self.beside(cell, way)
                if other is not None and other not in ways and state[other] != BLOCK:
                    ways[other] = back, cell
                    pending.append(other)
        cell, steps = state.index(AGENT), []
        while cell != end:
            steps.append(self.cell_name(cell) + ways[cell][0])
            cell = ways[cell][1]
        return steps
