"""A state machine over port events, played like a puzzle so that engines can explore it."""

from collections.abc import Iterable
from typing import NamedTuple

from puzzles.errors import unknown
from puzzles.model.conditions import equals
from puzzles.model.puzzle import Atoms, Move, Tabulated

# The last event of any play that reaches the goal.
WIN = "win"


class Transition(NamedTuple):
    source: str
    target: str
    events: tuple[str, ...]

    def __str__(self) -> str:
        return f"{self.source} -> {self.target}: {', '.join(self.events)}"


class Step(NamedTuple):
    source: int
    target: int
    event: str


class Specification(Tabulated):
    """The one variable is the machine's state. A move is one event of one transition."""

    kind = "specification"

    def __init__(self, first: str, transitions: Iterable[Transition]) -> None:
        self.first, self.transitions = first, tuple(dict.fromkeys(transitions))
        ends = (name for transition in self.transitions for name in transition[:2])
        self.names = list(dict.fromkeys([first, *ends]))
        numbers = {name: number for number, name in enumerate(self.names)}
        self.arrows: dict[str, Step] = {}
        winners = []
        for transition in self.transitions:
            here = numbers[transition.source]
            for number, event in enumerate(transition.events, 1):
                if event == WIN:
                    winners.append(here)
                    break
                if number == len(transition.events):
                    there = numbers[transition.target]
                else:
                    there = len(self.names)
                    self.names.append(f"{transition.source}~{there}")  # No user's name has a ~.
                self.arrows[f"{event} ({self.names[here]} -> {self.names[there]})"] = Step(
                    here, there, event
                )
                here = there
        self.start = (0,)
        self.steps = [
            Move(name, (equals(0, step.source),), ((0, step.target),))
            for name, step in self.arrows.items()
        ]
        self.goal = equals(0, *winners)

    def values(self, variable: int) -> range:
        return range(len(self.names))

    def cell_name(self, cell: int) -> str:
        return "state"

    def value_name(self, cell: int, value: int) -> str:
        return self.names[value]

    def atoms(self) -> Atoms:
        return {"in(state)": lambda name: equals(0, self._state(name))}

    def _state(self, name: str) -> int:
        if name not in self.names:
            raise unknown("state", name, self.names)
        return self.names.index(name)
