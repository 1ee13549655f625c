"""A network, taken apart into cells and put together again. This says what each step must give.

Pieces that allow the same sequences of shown rules can stand for each other in any product. So a
piece may be replaced by the least such automaton, and a move hidden once all its cells are inside.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from verify.engines.compose.automata import BLOCKED, Automaton, Product
from verify.engines.compose.network import Action, CellNetwork, Role


class Piece(NamedTuple):
    cells: frozenset[int]
    automaton: Automaton


class Joining(NamedTuple):
    """The pieces with these numbers gave this automaton, which takes the next number."""

    parts: Sequence[int]
    product: Product
    automaton: Automaton


class Assembly:
    """`pieces` are those not yet joined. At first each cell is one, under its own number.

    `dead` are the rules that some piece never allows. No play uses them, so they are left out.
    """

    def __init__(self, network: CellNetwork) -> None:
        self.network = network
        self.steps: list[Joining] = []
        self.dead: set[int] = set()
        self.goals = {n for n, rule in enumerate(network.rules) if rule.role is Role.GOAL}
        concerning: list[list[int]] = [[] for _ in network.start]
        for number, rule in enumerate(network.rules):
            for cell in rule.needs:
                concerning[cell].append(number)
        self.pieces = {cell: self._cell(cell, rules) for cell, rules in enumerate(concerning)}

    def _cell(self, cell: int, numbers: Iterable[int]) -> Piece:
        network = self.network
        values = list(dict.fromkeys([network.start[cell], *sorted(network.domains[cell])]))
        state = {value: i for i, value in enumerate(values)}
        automaton = {}
        for number in numbers:
            _, _, needs, sets = network.rules[number]
            automaton[number] = tuple(
                state[sets.get(cell, value)] if value in needs[cell] else BLOCKED
                for value in values
            )
        return Piece(frozenset([cell]), automaton)

    @property
    def rules_out_the_goal(self) -> bool:
        return self.goals <= self.dead

    def product(self, parts: Sequence[int]) -> Product:
        cells, rules = self._cells(parts), self.network.rules
        factors = [self.pieces[part].automaton for part in parts]
        live = sorted(set().union(*factors) - self.dead)
        shown = {n for n in live if rules[n].role is not Role.MOVE or rules[n].needs.keys() - cells}
        return Product([*factors, self._one_walker(cells, live)], live, shown)

    def join(self, parts: Sequence[int], product: Product, automaton: Automaton) -> int:
        number = len(self.network.start) + len(self.steps)
        self.pieces[number] = Piece(self._cells(parts), automaton)
        for part in parts:
            del self.pieces[part]
        self.steps.append(Joining(parts, product, automaton))
        self.dead.update(rule for rule, column in automaton.items() if max(column) == BLOCKED)
        return number

    def _cells(self, parts: Sequence[int]) -> frozenset[int]:
        return frozenset().union(*(self.pieces[part].cells for part in parts))

    def _one_walker(self, cells: frozenset[int], live: Iterable[int]) -> Automaton:
        """A factor that knows whether the lone bubble or agent is here, and lets no second in.

        Every play obeys it. Without it, a piece must allow for any number coming from outside.
        """
        network, marks = self.network, self.network.cubes.marks
        if not (places := cells & marks.keys()):
            return {}
        at_first = any(network.start[cell] == marks[cell] for cell in places)

        def after(rule: Action, is_here: bool) -> int:
            held = network.cubes.walker_in(rule.needs)
            comes = any(cell in places and marks[cell] == v for cell, v in rule.sets.items())
            if not held.isdisjoint(places):
                possible, stays = is_here, held.isdisjoint(rule.sets)
            else:
                possible, stays = not (is_here and (held or comes)), is_here
            return int((comes or stays) != at_first) if possible else BLOCKED

        rules = network.rules
        return {n: (after(rules[n], at_first), after(rules[n], not at_first)) for n in live}
