"""Surroundings in the form that the kernels read: deterministic, minimal, and in tables."""

from collections.abc import Sequence
from typing import NamedTuple

from gadgetcheck.finding.surroundings import ENTER, LEAVE, Event, Surroundings, Terminal
from gadgetcheck.finding.workspace import (
    MOST_DEMANDS,
    MOST_TERMINALS,
    MOST_WATCHED,
    NONE,
    Workspace,
    refuse_beyond,
)
from puzzles.model.machines import Machine
from verify.automata import Edges, determinise, explore, minimise

Step = tuple[int, Event, int]
# Whether a state is marked, as bad or as a goal, and where each event leads from it.
Row = tuple[bool, dict[tuple[str, int], int]]
MARK = "marked", 0


class Watch(NamedTuple):
    """`automata` are the one for safety and then one for each demand.

    If it is `exact`, there are no demands, and every traversal that is not bad must be possible.
    """

    terminals: tuple[Terminal, ...]
    automata: tuple[list[Row], ...]
    returns: tuple[bool, ...] = ()
    exact: bool = False

    @classmethod
    def of(cls, surroundings: Surroundings) -> "Watch":
        terminals, steps, bad, demands = surroundings
        automata = [_table(steps, bad), *(_table(each.steps, each.goals) for each in demands)]
        return cls(terminals, tuple(automata), tuple(each.returns for each in demands))._checked()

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
        return cls(terminals, ([*rows, (True, {})],), exact=True)._checked()

    def _checked(self) -> "Watch":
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
        for rows in self.automata[1:]:
            for state in (reached := [0]):
                onward = {to for (_, at), to in rows[state][1].items() if at != terminal}
                reached += onward - {*reached}
            if not any(rows[state][0] for state in reached):
                return True
        return False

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


def _table(steps: Sequence[Step], marked: frozenset[int]) -> list[Row]:
    """Deterministic and minimal. A state is marked if one that it stands for is."""
    onward: dict[int, Edges[Event, int]] = {}
    for state, event, target in steps:
        onward.setdefault(state, []).append((event, target))
    subsets = determinise(lambda state: onward.get(state, ()))
    table = explore(
        lambda states: subsets(states) + [(MARK, states)] * bool(marked & states),
        [subsets.first([0])],
        lambda table: refuse_beyond(len(table.nodes), MOST_WATCHED, "stages in the specification"),
    )
    rows = [dict(row) for row in minimise(table.edges).edges]
    return [(row.pop(MARK, None) is not None, row) for row in rows]
