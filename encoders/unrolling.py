"""Copies of a system's step, one after another, as one growing formula."""

from collections.abc import Callable, Iterable, Sequence

from encoders.system import NO, Clause, Section, System, then

# Maps a literal of the system to a literal of the formula. Negative indexes serve the negations.
Renaming = list[int]


class Formula:
    """Clauses, handed to `sink` as they are made. Without a sink they are kept.

    `cases` are literals that a solver does well to refute one at a time. They are only a hint.
    """

    def __init__(self, sink: Callable[[Clause], object] | None = None, size: int = 0) -> None:
        self.clauses: list[Clause] = []
        self.names: dict[int, str] = {}
        self.cases: list[int] = []
        self.add = sink or self.clauses.append
        self.size = size

    def variable(self) -> int:
        self.size += 1
        return self.size

    def extend(self, clauses: Iterable[Clause]) -> None:
        add = self.add
        for clause in clauses:
            add(clause)

    def violate_one(self, clauses: Iterable[Clause]) -> None:
        """Require that at least one of these clauses is false."""
        selectors = []
        for clause in clauses:
            selectors.append(selector := self.variable())
            self.extend([-selector, -literal] for literal in clause)
        self.add(selectors)
        self.cases += selectors


class Unrolling:
    """A play from a start. `pruned` leaves out wasteful plays, and `named` names the variables."""

    def __init__(
        self, system: System, formula: Formula, pruned: bool = True, named: bool = False
    ) -> None:
        self.system, self.formula, self.pruned, self.named = system, formula, pruned, named
        self._size = system.size
        self.frames: list[list[int]] = []
        self.steps: list[Renaming] = []
        self._add_frame()
        self._copy(system.start, 0, system.lemmas)

    @property
    def horizon(self) -> int:
        return len(self.steps)

    def _add_frame(self) -> None:
        self.frames.append(
            [self._variable(a, len(self.frames)) for a in self.system.atoms.values()]
        )

    def _variable(self, name: str, time: int) -> int:
        variable = self.formula.variable()
        if name and self.named:
            self.formula.names[variable] = f"{name}@{time}"
        return variable

    def _copy(self, part: Section, time: int, extra: Sequence[Clause] = ()) -> Renaming:
        renaming = [0] * (2 * self._size + 1)
        pairs = [(own, self._variable(name, time)) for own, name in part.own.items()]
        pairs += zip(self.system.atoms, self.frames[time], strict=True)
        if part is self.system.step:
            pairs += zip(map(then, self.system.atoms), self.frames[time + 1], strict=True)
        for old, new in pairs:
            renaming[old], renaming[-old] = new, -new
        rename = renaming.__getitem__
        self.formula.extend([list(map(rename, clause)) for clause in (*part.clauses, *extra)])
        return renaming

    def extend(self) -> list[int]:
        """Add a step. Returns the clause that says that it is not idle."""
        self._add_frame()
        lemmas = [[then(literal) for literal in lemma] for lemma in self.system.lemmas]
        step = self._copy(self.system.step, self.horizon, lemmas)
        if self.pruned and self.steps:
            last, noticed = self.steps[-1], self.system.noticed
            excuses = [] if noticed == NO else [last[noticed], step[noticed]]
            self.formula.extend([-last[a], -step[b], *excuses] for a, b in self.system.wasteful)
        self.steps.append(step)
        return [step[action] for action in self.system.actions]

    def bad(self) -> int:
        """A literal that says that the last state is bad."""
        return self._copy(self.system.observe, self.horizon)[self.system.bad]

    def costs(self) -> list[list[int]]:
        """For each of the system's counters, its literals in order of time."""
        return [[step[x] for step in self.steps for x in group] for group in self.system.counters]

    def read(self, model: Sequence[int]) -> tuple[list[int], list[str]]:
        """The start's literals and the moves, from a model in a SAT solver's form."""
        true = set(model)
        first = zip(self.system.atoms, self.frames[0], strict=True)
        start = [latch if variable in true else -latch for latch, variable in first]
        moves: list[str] = []
        for step in self.steps:
            moves += self.system.labels(lambda literal: step[literal] in true)  # noqa: B023
        return start, moves
