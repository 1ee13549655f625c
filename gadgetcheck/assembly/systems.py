"""A file whose parts are machines, or gadgets that stand for theirs.

A part that is itself a system is taken apart, so that `planar` sees all of its wiring. One with
checks cannot be, as they speak of all of it, so it stands for its machine as a board does.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import combinations
from typing import Any, Self

from gadgetcheck.assembly.parts import MAX_PARTS, ListedPart, read_connections, read_parts
from puzzles.errors import InputError, quoted, unknown
from puzzles.families.keys.traversals import read_checks
from puzzles.families.machines import LoneMachine
from puzzles.families.systems import AGENT, End, MachinePart, System
from puzzles.model.conditions import State
from puzzles.model.gadget import Gadget
from puzzles.model.machines import Machine
from puzzles.model.mutants import Mutant
from puzzles.model.open_puzzle import OUTSIDE, caveats, refuse_reserved
from puzzles.model.traversing import game_from, why_no_traversals
from puzzles.text.documents import NAME, Table
from puzzles.text.limits import past_limit
from verify.answers import Limits
from verify.behaviour.machines import machines_of
from verify.claims.endless import endless_moves

OF_MACHINES = "about the parts' machines, not about a board or graph"


class JoinedSystem(System):
    # For each part as written, the other states that it could start in.
    other_starts: Mapping[str, list[str]]

    @classmethod
    def of(cls, document: Table, read_part: Callable[[Table], Gadget]) -> Self:
        if "ports" in document:
            raise document.error("a system has its parts' ports; name them by rename", "ports")
        builder = _Builder(read_part, document.table("states"))
        for part in read_parts(document, "gadget", builder.load):
            with part.table.reading(part.name, "part"):
                builder.add(part)
        ports = builder.connect(document)
        system = cls(builder.parts, builder.joins, {n: builder.ends[e] for n, e in ports.items()})
        system.layers = [*builder.layers.values(), System(builder.boxes, builder.wires, ports)]
        system.caveats, system.other_starts = tuple(builder.caveats), builder.other_starts
        system.drawn_parts, system.states_by_parts = builder.drawn_parts, builder.states(system)
        read_checks(document, system)
        return system

    def mutants(self, document: Mapping[str, Any]) -> Iterator[Mutant]:
        """A part starts in another state, a port is cut off its join, or two places are joined."""
        parts, written = document["parts"], read_connections(Table(document), padded=True)
        for i, part in enumerate(parts):
            for state in self.other_starts[part["name"]]:
                changed = [*parts[:i], {**part, "state": state}, *parts[i + 1 :]]
                yield Mutant(f"start {part['name']} in {state}", {"parts": changed})
        joins, groups = [text for text, _ in written.joins], [ends for _, ends in written.joins]
        sealed = [text for text, _ in written.sealed]
        renamed = [end for _, end in written.renamed.values()]
        for i, group in enumerate(groups):
            for cut in group if len(group) > 2 else group[:1]:
                rest = [end for end in group if end != cut]
                kept = [g for g in (*groups[:i], rest, *groups[i + 1 :]) if len(g) > 1]
                loose = [e for e in group if e not in renamed and all(e not in g for g in kept)]
                changes = {"joins": [*map(_join, kept)], "sealed": [*sealed, *map(str, loose)]}
                yield Mutant(f'cut {cut} off "{joins[i]}"', changes)
        firsts = [*(group[0] for group in groups), *renamed]
        places = [e for e in dict.fromkeys(firsts) if all(e not in g[1:] for g in groups)]
        for join in map(_join, combinations(places, 2)):
            yield Mutant(f'add "{join}"', {"joins": [*joins, join]})


def _join(ends: Iterable[End]) -> str:
    return " = ".join(map(str, ends))


class _Builder:
    """`ends` leads from the ports of the parts as written to those of the machines inside.

    `asked` has the table `parts` of each named state that has one, and `changes` gives it in cells.
    """

    def __init__(self, read_part: Callable[[Table], Gadget], states: Table) -> None:
        self.read_part = read_part
        self.asked: dict[str, Table] = {}
        for name in states.data:
            if "parts" in (table := states.table(name)):
                table.allow(("parts",))
                self.asked[name] = table.table("parts")
        self.changes: dict[str, dict[int, str]] = {name: {} for name in self.asked}
        self.gadgets: dict[str, Gadget] = {}
        # The parts and joins as they are written, and the layers further in, each once.
        self.boxes: list[MachinePart] = []
        self.wires: list[list[End]] = []
        self.layers: dict[int, System] = {}
        self.parts: list[MachinePart] = []
        self.joins: list[list[End]] = []
        self.ends: dict[End, End] = {}
        self.caveats: dict[str, None] = {}
        self.other_starts: dict[str, list[str]] = {}
        self.drawn_parts: list[tuple[str, Gadget]] = []

    def load(self, table: Table) -> Gadget:
        gadget = self.read_part(table)
        if cause := why_no_traversals(gadget) or next(iter(gadget.doubts), None):
            raise InputError(cause)
        if gadget.document.get("assume") or any(port.neighbour for port in gadget.ports):
            raise InputError("it assumes something of its neighbours; a system promises nothing")
        for warning in endless_moves(gadget.game(), Limits()):
            table.warn(f"in the part {table.need('name', str)}, {warning}")
        if not isinstance(gadget.puzzle, System):
            self.caveats[OF_MACHINES] = None
        self.caveats |= dict.fromkeys(caveats(gadget.puzzle))
        return gadget

    def add(self, listed: ListedPart) -> None:
        name, gadget, state, mirrored, _ = listed
        if name == AGENT:
            cause = f'a name of its own, made of letters, digits and _, other than "{AGENT}"'
            raise InputError(f"a part needs {cause}")
        if state is None and len(set(Table(gadget.document).texts("starts"))) > 1:
            raise InputError("its file lists several starts; choose one with state")
        self.drawn_parts += ((f"{name}.{n}", part) for n, part in gadget.puzzle.drawn_parts)
        asked = self._asked_of(name, gadget)
        states, puzzle = [state, *asked.values()], gadget.puzzle
        if isinstance(puzzle, JoinedSystem) and not puzzle.checks:
            starts = [start for s in states for start in game_from(gadget, s).starts.values()]
            ends = self._take_apart(name, puzzle, starts, asked)
            self.layers |= {id(layer): layer for layer in puzzle.layers}
        else:
            machines = machines_of(gadget, states)
            self._append(name, machines[0], [each.start for each in machines], asked)
            ends = {end.port: end for end in self.parts[-1].ends}
            if not isinstance(puzzle, LoneMachine):
                self.drawn_parts.append((name, gadget))
        self.gadgets[name] = gadget
        self.boxes.append(MachinePart(name, Machine(tuple(ends), "", ())))
        if len(self.parts) > MAX_PARTS:
            raise past_limit("the system", MAX_PARTS, "parts")
        self.ends |= {End(name, port): ends[port] for port in list(ends)[:: -1 if mirrored else 1]}
        self.other_starts[name] = [s for s in gadget.states if s != (state or gadget.starts[0])]

    def _asked_of(self, part: str, gadget: Gadget) -> dict[str, str]:
        """The part's state in each of the system's named states that gives it one."""
        asked = {name: table.need(part, str) for name, table in self.asked.items() if part in table}
        for name, state in asked.items():
            try:
                game_from(gadget, state)
            except InputError as error:
                cause = f"state {quoted(name)}: in the part {part}, {error.cause}"
                raise self.asked[name].error(cause, state) from None
        return asked

    def _append(self, name: str, machine: Machine, starts: list[str], asked: Iterable[str]) -> None:
        """`starts` are the machine's states in the drawing, and in each state that is `asked`."""
        for state, start in zip(asked, starts[1:], strict=True):
            self.changes[state][len(self.parts)] = start
        machine = machine._replace(start=starts[0])
        self.parts.append(MachinePart(name, machine.having(starts) if asked else machine))

    def _take_apart(
        self, name: str, inner: System, starts: list[State], asked: Iterable[str]
    ) -> dict[str, End]:
        places = [[End(f"{name}.{part}", port) for part, port in p.ends] for p in inner.places]
        self.joins += places
        for cell, (part, states) in enumerate(zip(inner.parts, inner.states, strict=True)):
            values = [states[start[cell]] for start in starts]
            self._append(f"{name}.{part.name}", part.machine, values, asked)
        return {port: places[place][0] for port, place in inner.ports.items()}

    def states(self, system: System) -> dict[str, State]:
        found = {}
        for name, table in self.asked.items():
            for part in table.data:
                if part not in self.gadgets:
                    cause = unknown("part", part, self.gadgets).cause
                    raise table.error(f"state {quoted(name)}: {cause}", part)
            changes = {c: system.states[c].index(state) for c, state in self.changes[name].items()}
            found[name] = tuple(changes.get(cell, old) for cell, old in enumerate(system.start))
        return found

    def _known(self, end: End) -> End:
        if end in self.ends:
            return end
        if not end.port:
            raise InputError(f'{quoted(end.part)} should be a part and its port, as in "p.a"')
        if end.part not in self.gadgets:
            raise unknown("part", end.part, self.gadgets)
        refuse_reserved(self.gadgets[end.part].puzzle, [end.port])
        ports = ", ".join(port for part, port in self.ends if part == end.part)
        raise InputError(f"{end.part} has no port {quoted(end.port)}; it has {ports}")

    def connect(self, document: Table) -> dict[str, End]:
        """Make the joins, and give the ports that stay open, in order."""
        written = read_connections(document, padded=True)
        joined = {end for _, ends in written.joins for end in ends}
        sealed = {end for _, end in written.sealed}
        for text, ends in written.joins:
            with document.reading(text, "join"):
                self.joins.append([self.ends[self._known(end)] for end in ends])
                self.wires.append(ends)
                if len(ends) < 2 or len({*ends}) < len(ends):
                    raise InputError('expected different ports, as in "p.b = q.a" or with more')
        for text, end in written.sealed:
            with document.reading(text, "sealed"):
                if self._known(end) in joined:
                    raise InputError("this port is joined too; either join it or seal it")
        ports, table = {}, document.table("rename")
        for new, (text, end) in written.renamed.items():
            with table.reading(text, "rename"):
                ports[new] = self._known(end)
                if end in sealed:
                    raise InputError("this port is sealed too; either rename it or seal it")
                is_taken = new == OUTSIDE or (End.named(new) in self.ends and new != str(end))
                if is_taken or not re.fullmatch(NAME, new):
                    raise InputError(f"{quoted(new)} cannot name a port; choose another name")
        used = {*joined, *sealed, *ports.values()}
        if rest := {str(end): end for end in self.ends if end not in used}:
            place = {end: number for number, end in enumerate(self.ends)}
            ports = dict(sorted((ports | rest).items(), key=lambda port: place[port[1]]))
        if not ports:
            raise document.error("no port is open, so the agent cannot get in; rename one", "parts")
        return ports
