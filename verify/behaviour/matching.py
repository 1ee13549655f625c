"""Whether two machines are the same but for the names of their ports."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, Self

from puzzles.families.machines import LoneMachine
from puzzles.model.gadget import Gadget
from puzzles.model.game import Game
from puzzles.model.machines import Machine
from puzzles.model.traversing import gates
from verify.automata import difference
from verify.behaviour.inclusion import MemoryCheck
from verify.behaviour.visits import Visits

# A traversal, by the places of its two ports in their cyclic order.
Step = tuple[int, int]


class Sequences(NamedTuple):
    """The traversals that a gadget allows from one state, as a minimal deterministic automaton."""

    ports: int
    first: int
    edges: tuple[tuple[tuple[Step, int], ...], ...]

    @classmethod
    def of(cls, visits: Visits, order: Sequence[str]) -> Self:
        (start,) = visits.game.starts.values()
        edges, first = visits.language({start: [start]})
        rows = (tuple(((order.index(a), order.index(b)), to) for (a, b), to in e) for e in edges)
        return cls(len(order), first[start], tuple(rows))

    @classmethod
    def of_machine(cls, machine: Machine, check: MemoryCheck) -> Self:
        puzzle = LoneMachine(machine)
        visits = Visits(Game.of(puzzle), gates(Gadget(puzzle, ports=puzzle.own_ports)), check)
        return cls.of(visits, machine.ports)


def match(one: Sequences, other: Sequences, keeping_order: bool) -> bool:
    """The order of the ports is kept if it is only rotated or reflected."""

    def agree(naming: list[int]) -> bool:
        """On the first few ports of the one, which are these of the other."""

        def ours(state: int) -> Iterator[tuple[Step, int]]:
            named = (edge for edge in one.edges[state] if max(edge[0]) < len(naming))
            return (((naming[a], naming[b]), to) for (a, b), to in named)

        def theirs(state: int) -> Iterator[tuple[Step, int]]:
            return (edge for edge in other.edges[state] if {*edge[0]} <= {*naming})

        return not difference(ours, one.first, theirs, other.first, both_ways=True)

    is_alike = (one.ports, len(one.edges)) == (other.ports, len(other.edges))
    pending: list[list[int]] = [[]] if is_alike else []
    while pending:
        if not agree(naming := pending.pop()):
            continue
        if len(naming) == one.ports:
            return True
        ports = set(range(one.ports))
        if keeping_order and naming:
            ports = {(naming[-1] + step) % one.ports for step in (1, -1)}
        pending += ([*naming, port] for port in ports - {*naming})
    return False
