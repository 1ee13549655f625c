"""A file whose parts are machines, or gadgets that stand for theirs.

A part that is itself a system is taken apart, so that `planar` sees all of its wiring.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations
from typing import Any, Self

from puzzles.errors import InputError, quoted, unknown
from puzzles.families.systems import AGENT, End, Part, System
from puzzles.model.gadget import Gadget
from puzzles.model.mutants import Mutant
from puzzles.model.open_puzzle import OUTSIDE, caveats
from puzzles.model.traversing import game_from, why_no_traversals
from puzzles.text.documents import NAME, Table
from puzzles.text.limits import past_limit
from verify.behaviour.machines import machine_of

MAX_PARTS = 10_000
OF_MACHINES = "about the parts' machines, not about a board or graph"


class JoinedSystem(System):
    # For each part as written, the other states that it could start in.
    other_starts: Mapping[str, list[str]]

    @classmethod
    def of(cls, document: Table, read_part: Callable[[Table], Gadget]) -> Self:
        if "ports" in document:
            raise document.error("a system has its parts' ports; name them by rename", "ports")
        wiring = _Wiring(document, read_part)
        for table in document.tables("parts"):
            wiring.add(table)
        if not wiring.parts:
            raise document.error("there are no parts; write [[parts]] above each", "parts")
        ports = wiring.ports()
        system = cls(wiring.parts, wiring.joins, ports)
        system.caveats, system.other_starts = tuple(wiring.caveats), wiring.other_starts
        system.drawn_parts = wiring.drawn_parts
        return system

    def mutants(self, document: Mapping[str, Any]) -> Iterator[Mutant]:
        """A part starts in another state, a port is cut off its join, or two places are joined."""
        table = Table(document)
        parts, joins, sealed = document["parts"], table.texts("joins"), table.texts("sealed")
        for i, part in enumerate(parts):
            for state in self.other_starts[part["name"]]:
                changed = [*parts[:i], {**part, "state": state}, *parts[i + 1 :]]
                yield Mutant(f"start {part['name']} in {state}", {"parts": changed})
        groups = [[end.strip() for end in join.split("=")] for join in joins]
        renamed = [end.strip() for end in document.get("rename", {}).values()]
        for i, group in enumerate(groups):
            for cut in group if len(group) > 2 else group[:1]:
                rest = [end for end in group if end != cut]
                kept = [g for g in (*groups[:i], rest, *groups[i + 1 :]) if len(g) > 1]
                loose = [e for e in group if e not in renamed and all(e not in g for g in kept)]
                changes = {"joins": [*map(" = ".join, kept)], "sealed": sealed + loose}
                yield Mutant(f'cut {cut} off "{joins[i]}"', changes)
        firsts = [*(group[0] for group in groups), *renamed]
        places = [e for e in dict.fromkeys(firsts) if all(e not in g[1:] for g in groups)]
        for join in map(" = ".join, combinations(places, 2)):
            yield Mutant(f'add "{join}"', {"joins": [*joins, join]})


class _Wiring:
    """`ends` are the ports of the parts as written, by names such as "p.a"."""

    def __init__(self, document: Table, read_part: Callable[[Table], Gadget]) -> None:
        self.document, self.read_part = document, read_part
        self.parts: list[Part] = []
        self.joins: list[list[End]] = []
        self.ends: dict[str, End] = {}
        self.caveats: dict[str, None] = {}
        self.other_starts: dict[str, list[str]] = {}
        self.drawn_parts: list[tuple[str, Gadget]] = []
        self._read: dict[int, Gadget] = {}

    def add(self, table: Table) -> None:
        table.allow(("name", "gadget", "state", "mirrored"))
        name = table.need("name", str)
        with table.reading(name, "part"):
            if name == AGENT or name in self.other_starts or not re.fullmatch(r"\w+", name):
                cause = f'a name of its own, made of letters, digits and _, other than "{AGENT}"'
                raise InputError(f"a part needs {cause}")
            gadget, state = self._gadget(table), table.get("state", str)
            if state is None and len(set(Table(gadget.document).texts("starts"))) > 1:
                raise InputError("its file lists several starts; choose one with state")
            self.drawn_parts += ((f"{name}.{n}", part) for n, part in gadget.puzzle.drawn_parts)
            if isinstance(gadget.puzzle, JoinedSystem):
                (start,) = game_from(gadget, state).starts.values()
                ends = self._take_apart(name, gadget.puzzle, start)
            else:
                machine = machine_of(gadget, state)
                ends = {port: End(len(self.parts), port) for port in machine.ports}
                self.parts.append(Part(name, machine))
                if not isinstance(gadget.puzzle, System):
                    self.drawn_parts.append((name, gadget))
            if len(self.parts) > MAX_PARTS:
                raise past_limit("the system", MAX_PARTS, "parts")
        order = list(ends)[:: -1 if table.get("mirrored", bool) else 1]
        self.ends |= {f"{name}.{port}": ends[port] for port in order}
        self.other_starts[name] = [s for s in gadget.states if s != (state or gadget.starts[0])]

    def _gadget(self, table: Table) -> Gadget:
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

    def _take_apart(self, name: str, inner: System, start: tuple[int, ...]) -> dict[str, End]:
        places = [[End(len(self.parts) + i, port) for i, port in p.ends] for p in inner.places]
        self.joins += places
        for part, states, value in zip(inner.parts, inner.states, start, strict=False):
            machine = part.machine._replace(start=states[value])
            self.parts.append(Part(f"{name}.{part.name}", machine))
        return {port: places[place][0] for port, place in inner.ports.items()}

    def _known(self, text: str) -> str:
        if (name := text.strip()) not in self.ends:
            part, dot, port = name.partition(".")
            if not dot:
                raise InputError(f'{quoted(name)} should be a part and its port, as in "p.a"')
            if part not in self.other_starts:
                raise unknown("part", part, self.other_starts)
            ports = [end.partition(".")[2] for end in self.ends if end.startswith(f"{part}.")]
            raise InputError(f"{part} has no port {quoted(port)}; it has {', '.join(ports)}")
        return name

    def ports(self) -> dict[str, End]:
        """Make the joins, and give the ports that stay open, in order."""
        document, joined, sealed = self.document, set(), set()
        for text in document.texts("joins"):
            with document.reading(text, "join"):
                names = [self._known(each) for each in text.split("=")]
                if len(names) < 2 or len({*names}) < len(names):
                    raise InputError('expected different ports, as in "p.b = q.a" or with more')
            joined |= {*names}
            self.joins.append([self.ends[name] for name in names])
        for text in document.texts("sealed"):
            with document.reading(text, "sealed"):
                if (name := self._known(text)) in joined:
                    raise InputError("this port is joined too; either join it or seal it")
            sealed.add(name)
        renamed = self._renamed(sealed)
        used = {*joined, *sealed, *renamed.values()}
        rest = [name for name in self.ends if name not in used]
        ports = {**renamed, **{name: name for name in rest}}
        if not ports:
            raise document.error("no port is open, so the agent cannot get in; rename one", "parts")
        if rest:
            place = {name: number for number, name in enumerate(self.ends)}
            ports = dict(sorted(ports.items(), key=lambda port: place[port[1]]))
        return {new: self.ends[old] for new, old in ports.items()}

    def _renamed(self, sealed: set[str]) -> dict[str, str]:
        table, renamed = self.document.table("rename"), {}
        for new in table.data:
            with table.reading(old := table.need(new, str), "rename"):
                renamed[new] = self._known(old)
                if renamed[new] in sealed:
                    raise InputError("this port is sealed too; either rename it or seal it")
                is_taken = new == OUTSIDE or (new in self.ends and new != renamed[new])
                if is_taken or not re.fullmatch(NAME, new):
                    raise InputError(f"{quoted(new)} cannot name a port; choose another name")
        return renamed
