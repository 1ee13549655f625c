"""What is asked of a gadget with one agent, as minimal automata that the kernels play against."""

from collections.abc import Sequence
from typing import NamedTuple

from gadgetcheck.finding.workspace import (
    MOST_DEMANDS,
    MOST_TERMINALS,
    MOST_WATCHED,
    NONE,
    Workspace,
    refuse_beyond,
)
from puzzles.model.machines import Machine
from verify.automata import Edges, determinise, explore, minimise, reached

ENTER, LEAVE = "enter", "leave"
# ENTER or LEAVE, and the number of a terminal. None is a move that the gadget takes no part in.
Event = tuple[str, int] | None
# Whether a state is marked, as bad or as a goal, and where each event leads from it.
Row = tuple[bool, dict[tuple[str, int], int]]
MARK = "marked", 0


class Terminal(NamedTuple):
    """A loose end of the network that is searched for. It leads to one way through a port.

    In an oriented graph it is an edge at `vertex`, by which the bubble first `enters` or leaves.
    """

    vertex: str
    colour: str = ""
    enters: bool = True


class Watch(NamedTuple):
    """`automata` are one that no play may lead to a marked state, and then one for each demand.

    Some play must lead each of those to a marked state and, if it `returns`, leave the gadget just
    as it started. If the watch is `exact`, there are no demands, and every traversal that is not
    bad must be possible. An event that a state does not list cannot happen.
    """

    terminals: tuple[Terminal, ...]
    automata: tuple[list[Row], ...]
    returns: tuple[bool, ...] = ()
    exact: bool = False

    @classmethod
    def of_machine(cls, machine: Machine) -> "Watch":
        """The machine must be as `minimal` gives it: where `a > a` is missing, nothing changes."""
        ports = range(len(machine.ports))
        states = list(dict.fromkeys([machine.start, *machine.states]))
        number = {state: n * (len(ports) + 1) for n, state in enumerate(states)}
        targets = {(t.source, t.entry, t.exit): number[t.target] for t in machine.transitions}
        bad = len(states) * (len(ports) + 1)
        rows: list[Row] = []
        for state in states:
            rows.append((False, {(ENTER, port): number[state] + 1 + port for port in ports}))
            for entry in machine.ports:
                ends = (
                    targets.get((state, entry, way_out), number[state] if way_out == entry else bad)
                    for way_out in machine.ports
                )
                rows.append((False, {(LEAVE, port): end for port, end in enumerate(ends)}))
        terminals = tuple(map(Terminal, machine.ports))
        return cls(terminals, ([*rows, (True, {})],), exact=True).checked()

    def checked(self) -> "Watch":
        refuse_beyond(len(self.terminals), MOST_TERMINALS, "ports")
        refuse_beyond(len(self.returns), MOST_DEMANDS, "plays that must be possible")
        refuse_beyond(sum(map(len, self.automata)), MOST_WATCHED, "stages in the specification")
        return self

    def needs(self, terminal: int) -> bool:
        """Whether a gadget must fail if the agent can neither enter nor leave it here."""
        if self.exact:
            (rows,) = self.automata
            return any(
                terminal in (entry, way_out) and (entry, start) != (way_out, end)
                for start, (_, entries) in enumerate(rows)
                for (verb, entry), inside in entries.items()
                if verb == ENTER
                for (_, way_out), end in rows[inside][1].items()
                if not rows[end][0]
            )
        return not all(_is_met_without(rows, terminal) for rows in self.automata[1:])

    def load(self, work: Workspace) -> None:
        work["exact"], work["demands"] = self.exact, len(self.returns)
        work["returns"][: len(self.returns)] = [-each for each in self.returns]  # As masks.
        first = 0
        for number, rows in enumerate(self.automata):
            if number:
                work["demand_start"][number - 1] = first
            work["goal" if number else "bad"][first : first + len(rows)] = [row[0] for row in rows]
            tables = {verb: work[verb][first : first + len(rows)] for verb in (ENTER, LEAVE)}
            tables[ENTER][:] = tables[LEAVE][:] = NONE
            for state, (_, targets) in enumerate(rows):
                for (verb, terminal), target in targets.items():
                    tables[verb][state, terminal] = first + target
            first += len(rows)


def _is_met_without(rows: Sequence[Row], terminal: int) -> bool:
    met = reached(
        lambda state: (to for (_, at), to in rows[state][1].items() if at != terminal), [0]
    )
    return any(rows[state][0] for state in met)


def rows_of(edges: Sequence[Edges[Event, int]], marked: set[int]) -> list[Row]:
    """Deterministic and minimal, from state 0. A state is marked if one that it stands for is."""
    subsets = determinise(edges.__getitem__)
    table = explore(
        lambda states: subsets(states) + [(MARK, states)] * bool(marked & states),
        [subsets.first([0])],
        lambda table: refuse_beyond(len(table.nodes), MOST_WATCHED, "stages in the specification"),
    )
    rows = [dict(row) for row in minimise(table.edges).edges]
    return [(row.pop(MARK, None) is not None, row) for row in rows]
