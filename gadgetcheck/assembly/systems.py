"""A file whose parts are machines, or gadgets that stand for theirs.

A part that is itself a system is taken apart, so that `planar` sees all of its wiring.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import combinations
from typing import Any, Self

from gadgetcheck.assembly.parts import MAX_PARTS, ListedPart, read_connections, read_parts
from puzzles.errors import InputError, quoted, unknown
from puzzles.families.systems import AGENT, End, MachinePart, System
from puzzles.model.gadget import Gadget
from puzzles.model.mutants import Mutant
from puzzles.model.open_puzzle import OUTSIDE, caveats
from puzzles.model.traversing import game_from, why_no_traversals
from puzzles.text.documents import NAME, Table
from puzzles.text.limits import past_limit
from verify.behaviour.machines import machine_of

OF_MACHINES = "about the parts' machines, not about a board or graph"


class JoinedSystem(System):
    # For each part as written, the other states that it could start in.
    other_starts: Mapping[str, list[str]]

    @classmethod
    def of(cls, document: Table, read_part: Callable[[Table], Gadget]) -> Self:
        if "ports" in document:
            raise document.error("a system has its parts' ports; name them by rename", "ports")
        builder = _Builder(read_part)
        for part in read_parts(document, "gadget", builder.load):
            with part.table.reading(part.name, "part"):
                builder.add(part)
        ports = builder.connect(document)
        system = cls(builder.parts, builder.joins, ports)
        system.caveats, system.other_starts = tuple(builder.caveats), builder.other_starts
        system.drawn_parts = builder.drawn_parts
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
    """`ends` leads from the ports of the parts as written to those of the machines inside."""

    def __init__(self, read_part: Callable[[Table], Gadget]) -> None:
        self.read_part = read_part
        self.parts: list[MachinePart] = []
        self.joins: list[list[End]] = []
        self.ends: dict[End, End] = {}
        self.caveats: dict[str, None] = {}
        self.other_starts: dict[str, list[str]] = {}
        self.drawn_parts: list[tuple[str, Gadget]] = []
        self._read: dict[int, Gadget] = {}

    def load(self, table: Table) -> Gadget:
        if (key := id(table.need("gadget", dict))) not in self._read:
            self._read[key] = self.read_part(table.table("gadget"))
        gadget = self._read[key]
        if cause := why_no_traversals(gadget) or next(iter(gadget.doubts), None):
            raise InputError(cause)
        if gadget.document.get("assume") or any(port.neighbour for port in gadget.ports):
            raise InputError("it assumes something of its neighbours; a system promises nothing")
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
        if isinstance(gadget.puzzle, JoinedSystem):
            (start,) = game_from(gadget, state).starts.values()
            ends = self._take_apart(name, gadget.puzzle, start)
        else:
            self.parts.append(MachinePart(name, machine_of(gadget, state)))
            ends = {end.port: end for end in self.parts[-1].ends}
            if not isinstance(gadget.puzzle, System):
                self.drawn_parts.append((name, gadget))
        if len(self.parts) > MAX_PARTS:
            raise past_limit("the system", MAX_PARTS, "parts")
        self.ends |= {End(name, port): ends[port] for port in list(ends)[:: -1 if mirrored else 1]}
        self.other_starts[name] = [s for s in gadget.states if s != (state or gadget.starts[0])]

    def _take_apart(self, name: str, inner: System, start: tuple[int, ...]) -> dict[str, End]:
        places = [[End(f"{name}.{part}", port) for part, port in p.ends] for p in inner.places]
        self.joins += places
        for part, states, value in zip(inner.parts, inner.states, start, strict=False):
            machine = part.machine._replace(start=states[value])
            self.parts.append(MachinePart(f"{name}.{part.name}", machine))
        return {port: places[place][0] for port, place in inner.ports.items()}

    def _known(self, end: End) -> End:
        if end in self.ends:
            return end
        if not end.port:
            raise InputError(f'{quoted(end.part)} should be a part and its port, as in "p.a"')
        if end.part not in self.other_starts:
            raise unknown("part", end.part, self.other_starts)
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
        return {name: self.ends[end] for name, end in ports.items()}
