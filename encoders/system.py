"""The transition system: all that a symbolic engine ever sees.

Literals are integers, as in DIMACS. A latch is one Boolean of the state. It has two variables: its
value now, and `then(latch)`, its value after the step.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, count

Clause = Sequence[int]
Valuation = Callable[[int], bool]
# Constants may be passed wherever a literal is wanted. They never reach a clause.
YES, NO = 1, -1
PAIRWISE_LIMIT = 16


def then(literal: int) -> int:
    """The same literal of a latch, one step later."""
    if literal in (YES, NO):
        return literal
    return literal + 1 if literal > 0 else literal - 1


class Section:
    """Clauses over the latches and over variables of this section's own.

    `definitions` gives, for some variables, a disjunction of conjunctions that they may be taken
    to equal. A circuit computes those, and has only `checks` left to test.
    """

    def __init__(self, fresh: Callable[[], int]) -> None:
        self.clauses: list[Clause] = []
        self.checks: list[Clause] = []
        self.own: dict[int, str] = {}
        self.definitions: dict[int, list[Clause]] = {}
        self._fresh = fresh
        self._gates: dict[frozenset[int], int] = {}

    def variable(self, name: str = "") -> int:
        self.own[variable := self._fresh()] = name
        return variable

    def require(self, *literals: int) -> None:
        """At least one of the literals is true."""
        if self._add(literals):
            self.checks.append(self.clauses[-1])

    def _add(self, literals: Clause) -> bool:
        if YES in literals:
            return False
        self.clauses.append([literal for literal in literals if literal != NO])
        return True

    def raised_by(self, name: str, causes: Iterable[Clause]) -> int:
        """A variable that is true if all literals of some cause are, and otherwise free."""
        variable = self.variable(name)
        self.definitions[variable] = list(causes)
        for cause in self.definitions[variable]:
            self._add([variable, *[-literal for literal in cause]])
        return variable

    def all(self, literals: Iterable[int]) -> int:
        """A literal that is true exactly when all these are."""
        inputs = frozenset(literals) - {YES}
        if NO in inputs:
            return NO
        if len(inputs) <= 1:
            return next(iter(inputs), YES)
        if inputs not in self._gates:
            gate = self._gates[inputs] = self.raised_by("", [sorted(inputs)])
            self.clauses += [[-gate, literal] for literal in sorted(inputs)]
        return self._gates[inputs]

    def any(self, literals: Iterable[int]) -> int:
        return -self.all(-literal for literal in literals)

    def at_most_one(self, literals: Sequence[int]) -> None:
        if len(literals) <= PAIRWISE_LIMIT:
            for one, other in combinations(literals, 2):
                self.require(-one, -other)
            return
        earlier = literals[0]
        for literal in literals[1:]:
            self.require(-earlier, -literal)
            earlier = self.raised_by("", [[earlier], [literal]])

    def evolve(self, latch: int, raised_by: Sequence[int], lowered_by: Sequence[int]) -> None:
        """The latch changes for these causes and no other. The two kinds never coincide."""
        for cause in raised_by:
            self._add((-cause, then(latch)))
        for cause in lowered_by:
            self._add((-cause, -then(latch)))
        self._add((latch, -then(latch), *raised_by))
        self._add((-latch, then(latch), *lowered_by))
        stays = [latch, *(-cause for cause in lowered_by)]
        self.definitions[then(latch)] = [stays, *([cause] for cause in raised_by)]


class System:
    """Starts, a step and bad states. A step may be idle, so K steps hold every shorter play.

    atoms       each latch, and what it says in the puzzle's words
    start       satisfiable exactly in the starts
    step        satisfiable exactly for one move, or none; if `parallel`, for commuting moves
    observe     always satisfiable; makes `bad` true exactly in the states that are looked for
    legal       invariants that only unbounded proofs need, such as "no two cars overlap"
    lemmas      invariants that speed up bounded search too. Engines check those that they use
    derived     latches whose value the others and the invariants fix
    actions     true in a step exactly when something moves
    counters    groups of step literals; a play's length is how many of them are true over time
    wasteful    pairs of actions that no shortest play takes in consecutive steps, unless
    noticed     is true in one of them: a monitor's memory makes that step matter
    labels      the names of the moves in a step, in an order in which they can be played
    """

    def __init__(self, parallel: bool = False) -> None:
        self._numbers = count(YES + 1)
        self.parallel = parallel
        self.atoms: dict[int, str] = {}
        self.start, self.step, self.observe = (Section(self._numbers.__next__) for _ in range(3))
        self.bad = NO
        self.legal: list[Clause] = []
        self.lemmas: list[Clause] = []
        self.derived: set[int] = set()
        self.actions: list[int] = []
        self.counters: list[list[int]] = []
        self.wasteful: list[tuple[int, int]] = []
        self.noticed = NO
        self.labels: Callable[[Valuation], list[str]] = lambda true: []

    def latch(self, atom: str) -> int:
        latch, _ = next(self._numbers), next(self._numbers)
        self.atoms[latch] = atom
        return latch

    def look_for(self, literal: int) -> None:
        """Make `bad` a variable equal to this literal of `observe`, which may be a constant."""
        self.bad = self.observe.raised_by("bad", [[literal]])
        if literal != YES:
            self.observe.clauses.append([-self.bad] if literal == NO else [-self.bad, literal])

    @property
    def invariants(self) -> list[Clause]:
        return self.legal + self.lemmas

    @property
    def basis(self) -> list[int]:
        return [latch for latch in self.atoms if latch not in self.derived]

    @property
    def size(self) -> int:
        """The highest variable in use."""
        sections = (self.start, self.step, self.observe)
        return max([YES, *map(then, self.atoms), *(v for section in sections for v in section.own)])


def simplified(clauses: Iterable[Clause]) -> list[Clause]:
    return [[lit for lit in clause if lit != NO] for clause in clauses if YES not in clause]
