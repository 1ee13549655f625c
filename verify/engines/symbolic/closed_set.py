"""Confirms by SAT that a listed set of states holds the starts, is closed, and has no bad state.

The list is only a guess, so nothing here trusts the search that made it.
"""

from collections.abc import Callable, Iterable

from encoders.obligations import over_one_step
from encoders.system import YES, Section, System, simplified, then
from encoders.unrolling import Formula
from verify.engines.symbolic.solver import check_invariants, unmet

NONE, ALL = 0, 1


def mask(literals: Iterable[int]) -> int:
    """The bit of each latch that is true."""
    return sum(1 << latch for latch in {*literals} if latch > 0)


class ClosedSet:
    """Each member is the `mask` of one state. A method names the obligation that fails, if any.

    A set may refine one that is known to be closed: it is then those states of `within` that are
    listed, or in which the latch `when` is false.
    """

    def __init__(
        self,
        system: System,
        members: Iterable[int],
        within: "ClosedSet | None" = None,
        when: int = YES,
    ) -> None:
        check_invariants(system, within.system.invariants if within else ())
        self.system: System = system
        assert within is None or within.system.atoms.items() <= system.atoms.items()
        self.within, self.when = within, when
        self.diagram = _Diagram(system.basis[::-1], members)

    def gap(self) -> str | None:
        """A start outside the set, or a step out of it."""
        initiation = over_one_step(self.system, self.system.start)
        consecution = self._from_a_member(self.system.step)
        consecution.cases = [] if self.within else self.system.actions
        for formula, rename in ((initiation, int), (consecution, then)):
            formula.extend(simplified([[rename(self.when)]]))
            self.diagram.require(formula, inside=False, rename=rename)
        return unmet({"initiation": initiation, "consecution": consecution})

    def bad_member(self) -> str | None:
        safety = self._from_a_member(self.system.observe)
        safety.add([self.system.bad])
        return unmet({"safety": safety})

    def _from_a_member(self, part: Section) -> Formula:
        formula = over_one_step(self.system, part)
        formula.extend(self.system.invariants)
        self.diagram.require(formula, inside=True, when=self.when)
        if self.within:
            self.within.diagram.require(formula, inside=True)
        return formula


class _Diagram:
    """The set as a reduced decision diagram, which is far smaller than the list."""

    def __init__(self, latches: list[int], members: Iterable[int]) -> None:
        layer = dict.fromkeys(map(mask(latches).__and__, members), ALL)
        # In the order of a search, latches that first change together belong together.
        first, constant, changing = next(iter(layer), 0), mask(latches), list[int]()
        for member in layer:
            if fresh := (member ^ first) & constant:
                changing += sorted(latch for latch in latches if fresh >> latch & 1)
                constant ^= fresh
        self.nodes: dict[tuple[int, int, int], int] = {}
        for latch in dict.fromkeys([*changing, *latches]):
            above, bit = {}, 1 << latch
            for prefix in {*map((~bit).__and__, layer)}:
                low, high = layer.get(prefix, NONE), layer.get(prefix | bit, NONE)
                above[prefix] = (
                    low
                    if low == high
                    else self.nodes.setdefault((latch, low, high), len(self.nodes) + 2)
                )
            layer = above
        self.root = layer.get(0, NONE)

    def require(
        self, formula: Formula, inside: bool, rename: Callable[[int], int] = int, when: int = YES
    ) -> None:
        """Each node on the state's path is marked, and the wrong leaf may not be."""
        marks = [formula.variable() for _ in range(len(self.nodes) + 2)]
        formula.extend(simplified([[-when, marks[self.root]], [-marks[NONE if inside else ALL]]]))
        for (latch, low, high), node in self.nodes.items():
            formula.add([-marks[node], rename(latch), marks[low]])
            formula.add([-marks[node], -rename(latch), marks[high]])
            formula.add([-marks[node], marks[low], marks[high]])  # It follows, and speeds up SAT.
