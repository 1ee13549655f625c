"""Nondeterministic constraint logic.

flipped(edge)   the edge is reversed from its drawing
e1              that edge turns in this step

Every vertex must be satisfied by edges that point at it both before the step and after it. Edges
that turn together under this rule can turn in any order.
"""

from collections.abc import Callable, Iterator

from encoders.base import Encoder
from encoders.system import YES, Clause, Valuation, simplified
from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.model.conditions import equals
from puzzles.model.puzzle import Puzzle


class ConstraintLogicEncoder(Encoder):
    @classmethod
    def serves(cls, puzzle: Puzzle) -> bool:
        return isinstance(puzzle, ConstraintLogic) and not puzzle.minimums

    def build(self) -> None:
        assert isinstance(self.game.puzzle, ConstraintLogic)
        self.graph = self.game.puzzle
        system, step, names = self.system, self.step, list(self.graph.index)
        self.flipped = [self.latch(f"flipped({e})", equals(i, 1)) for i, e in enumerate(names)]
        self.turns = system.actions = [step.variable(name) for name in names]
        system.counters = [[turns] for turns in self.turns]
        system.wasteful = [(turns, turns) for turns in self.turns]

        if not system.parallel:
            step.at_most_one(self.turns)
        for flipped, turns in zip(self.flipped, self.turns, strict=True):
            step.evolve(flipped, [step.all([turns, -flipped])], [step.all([turns, flipped])])
        for clause in self.every_vertex_has_inflow_two(self.stays_in):
            step.require(*clause)
        system.legal += simplified(self.every_vertex_has_inflow_two(self.points_in))

    def points_in(self, i: int, vertex: str) -> int:
        edge = self.graph.edges[i]
        if edge.tail == edge.head:
            return YES
        return self.flipped[i] if vertex == edge.tail else -self.flipped[i]

    def stays_in(self, i: int, vertex: str) -> int:
        inward = self.points_in(i, vertex)
        return YES if inward == YES else self.step.all([inward, -self.turns[i]])

    def every_vertex_has_inflow_two(self, counts: Callable[[int, str], int]) -> Iterator[Clause]:
        """Some edge counts, and still does when any one red edge is left out."""
        for vertex, edges in self.graph.incident.items():
            if vertex not in self.graph.free:
                reds = [i for i in edges if self.graph.edges[i].colour == "red"]
                for left_out in reds or [-1]:
                    yield [counts(i, vertex) for i in edges if i != left_out]

    def move(self, name: str) -> int:
        return self.turns[self.graph.index[name]]

    def labels(self, true: Valuation) -> list[str]:
        return [name for name, i in self.graph.index.items() if true(self.turns[i])]
