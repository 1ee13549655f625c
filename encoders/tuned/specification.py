"""A specification machine, with a latch for each state and a variable for each step."""

from itertools import combinations

from encoders.base import Encoder
from encoders.system import Valuation
from puzzles.model.conditions import equals
from puzzles.model.specification import Specification


class SpecificationEncoder(Encoder):
    def build(self) -> None:
        machine, system = self.game.puzzle, self.system
        assert isinstance(machine, Specification)
        self.taken = {name: self.step.variable(name) for name in machine.arrows}
        system.actions = list(self.taken.values())
        system.counters = [system.actions]
        self.step.at_most_one(system.actions)
        states = [self.latch(f"in({name})", equals(0, i)) for i, name in enumerate(machine.names)]
        system.legal += [states, *combinations([-state for state in states], 2)]
        arriving: list[list[int]] = [[] for _ in states]
        leaving: list[list[int]] = [[] for _ in states]
        for name, (source, target, _) in machine.arrows.items():
            self.step.require(-self.taken[name], states[source])
            if source != target:
                leaving[source].append(self.taken[name])
                arriving[target].append(self.taken[name])
        for state, raised_by, lowered_by in zip(states, arriving, leaving, strict=True):
            self.step.evolve(state, raised_by, lowered_by)

    def move(self, name: str) -> int:
        return self.taken[name]

    def labels(self, true: Valuation) -> list[str]:
        return [name for name, taken in self.taken.items() if true(taken)]
