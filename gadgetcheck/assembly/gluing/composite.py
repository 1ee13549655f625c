"""A document with [[parts]], flattened into an ordinary one."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from gadgetcheck.assembly.gluing.assembly import Assembly, Join
from gadgetcheck.assembly.gluing.constraint_logic import LogicAssembly
from gadgetcheck.assembly.gluing.obligations import Obligations
from gadgetcheck.assembly.gluing.parts import Part
from gadgetcheck.assembly.gluing.phrases import ALWAYS
from gadgetcheck.assembly.gluing.predicate_ports import PredicateAssembly
from gadgetcheck.assembly.gluing.subway import SubwayAssembly
from gadgetcheck.assembly.gluing.translation import Translation
from gadgetcheck.assembly.parts import MAX_VARIABLES, TOO_LARGE, read_connections, read_parts
from gadgetcheck.assembly.reading import read_gadget
from puzzles.errors import InputError, quoted, unknown
from puzzles.families.joined import Joined
from puzzles.families.systems import End
from puzzles.model.gadget import Gadget
from puzzles.model.predicates import MAX_LENGTH
from puzzles.model.vocabulary import MAX_ATOMS
from puzzles.text.documents import NAME, Table

GLUING_KEYS = ("parts", "joins", "sealed", "rename", "obligations")
OWN_KEYS = ("format", "puzzle", "title", "goal", "positions", "starts")
WORDED_KEYS = ("define", "states", "assume", "claims")
FAMILIES: dict[str, type[Assembly]] = {"subway": SubwayAssembly, "constraint_logic": LogicAssembly}


def flatten(document: Table, load: Callable[[Table], Gadget]) -> dict[str, Any]:
    """`load` gives the gadget that one of the [[parts]] names."""
    parts = _read_parts(document, load)
    kind = document.get("puzzle", str) or parts[0].gadget.puzzle.kind
    by_predicates = any(map(_has_predicate_ports, parts))
    for part in parts if "puzzle" in document or not by_predicates else ():
        if (other := part.gadget.puzzle.kind) != kind:
            advice = "remove the key puzzle" if by_predicates else "use one puzzle"
            raise document.error(f"{part.name} is {other}, not {kind}; {advice}", part.name)
    gluing = parts[0].gadget.puzzle.gluing or ""
    if (family := PredicateAssembly if by_predicates else FAMILIES.get(gluing)) is None:
        cause = f"{kind} cannot be glued; draw the parts side by side in one file"
        raise document.error(cause, "parts")
    document.allow((*GLUING_KEYS, *OWN_KEYS, *WORDED_KEYS, *family.keys))
    written = read_connections(document)
    joins = [_pair(document, *join) for join in written.joins]
    with document.reading(None):
        (assembly := family(parts, joins, [end for _, end in written.sealed])).settle(document)
        return _Flattening(document, assembly).data(kind, written.renamed)


def _has_predicate_ports(part: Part) -> bool:
    return isinstance(part.gadget.puzzle, Joined) or any(port.is_predicate for port in part.ports)


def _read_parts(document: Table, load: Callable[[Table], Gadget]) -> list[Part]:
    parts, size = [], 0
    for name, gadget, state, mirrored, table in read_parts(document, "file", load):
        with table.reading(name, "part"):
            if (size := size + len(gadget.puzzle.start)) > MAX_VARIABLES:
                raise InputError(TOO_LARGE)
            parts.append(Part.of(name, gadget, state, mirrored))
    return parts


def _pair(document: Table, text: str, ends: list[End]) -> Join:
    if len(ends) != 2 or not all(re.fullmatch(NAME, word) for end in ends for word in end):
        raise document.error(f'join {quoted(text)}: expected the form "e.top = v.blue"', text)
    return ends[0], ends[1]


class _Flattening:
    def __init__(self, document: Table, assembly: Assembly) -> None:
        self.document, self.assembly = document, assembly
        self.parts = [Translation(assembly, part) for part in assembly.parts.values()]

    def data(self, kind: str, renamed: Mapping[str, tuple[str, End]]) -> dict[str, Any]:
        document = self.document
        own = {key: document.data[key] for key in OWN_KEYS if key in document}
        data = {"puzzle": kind, **own, **self.assembly.puzzle_data()}
        data["ports"] = self._ports(renamed)
        if goal := self._goal(data.get("goal", {})):
            data["goal"] = goal
        data["define"] = self._definitions()
        data["states"] = self._states(document.table("states"))
        data["assume"] = [table for part in self.parts for table in part.surviving_assumptions()]
        data["assume"] += [
            self.assembly.reworded(table.data) for table in document.tables("assume")
        ]
        claims = [self.assembly.reworded(table.data) for table in document.tables("claims")]
        if document.get("obligations", bool):
            claims += self._obligations(data)
        return data | {"claims": claims, "glued": self._remarks()}

    def _goal(self, goal: dict[str, Any]) -> dict[str, Any]:
        having = [each for each in self.parts if each.part.gadget.puzzle.goal is not None]
        if len(having) > 1:
            one, other = (each.part.name for each in having[:2])
            raise InputError(f"{one} and {other} both have a goal; keep one")
        if having and "goal" in self.document:
            cause = "one of the parts has a goal already; remove this one"
            raise self.document.error(cause, "goal")
        if having and (having[0].part.gadget.puzzle.reach or not goal):
            return goal | {"reach": str(having[0].text("won"))}
        return goal if having else dict(self.assembly.reworded(self.document.table("goal").data))

    def _obligations(self, data: Mapping[str, Any]) -> list[dict[str, Any]]:
        whole = read_gadget(self.document.holding({**data, "glued": {}}))
        if not (claims := list(Obligations(whole, self.parts).claims())):
            cause = "obligations has no effect, since no part assumes anything of a joined port"
            self.document.warn(cause, "obligations")
        return claims

    def _remarks(self) -> dict[str, list[str]]:
        """What is amiss in the parts or in their joining goes into the flat file."""
        ledger, gadgets = self.document.ledger, [each.part.gadget for each in self.parts]
        warnings = [*map(str, ledger.warnings), *(text for g in gadgets for text in g.warnings)]
        doubts = [*map(str, ledger.doubts), *(text for g in gadgets for text in g.doubts)]
        doubts += (text for gadget in gadgets for text in gadget.idle_neighbours)
        doubts += (
            f"the state {state.name} of {gadget.source} cannot be played; mend it first"
            for gadget in gadgets
            for state in gadget.unplayable
        )
        remarks = {"warnings": warnings, "doubts": doubts}
        return {key: list(dict.fromkeys(texts)) for key, texts in remarks.items() if texts}

    def _ports(self, renamed: Mapping[str, tuple[str, End]]) -> list[dict[str, Any]]:
        table = self.document.table("rename")
        names = {str(end): str(end) for end in self.assembly.open_ends}
        for new, (old, _) in renamed.items():
            if names.get(old) != old:
                raise table.error(unknown("open port", old, names).cause, old)
            if new == "sealed":
                cause = "this renames a port; to seal it, put sealed above the first [table]"
                table.doubt(cause, new)
            names[old] = new
        ports = []
        for end in self.assembly.open_ends:
            port = {"name": names[str(end)], **self.assembly.port_data(end)}
            texts = list(self._neighbour(end))
            ports.append(port | ({"neighbour": texts} if texts else {}))
        return ports

    def _neighbour(self, end: End) -> Iterator[str]:
        part = self.assembly.parts[end.part]
        for play in self.assembly.port(end).neighbour:
            steps = [self.assembly.moves(part, move) for move in play]
            if all(len(moves) == 1 for moves in steps):
                yield " ".join(move for (move,) in steps)
            elif all(steps):
                cause = f"the neighbour's play at {end} could go several ways through a join"
                self.document.doubt(f"{cause}; lengthen the part that it goes into", "joins")

    def _definitions(self) -> dict[str, Any]:
        inherited = {n: str(text) for part in self.parts for n, text in part.definitions()}
        for name, text in inherited.items():
            if len(text) > MAX_LENGTH or text.count("(") + text.count("not ") > MAX_ATOMS:
                limits = f"{MAX_ATOMS:,} words or {MAX_LENGTH:,} characters"
                raise InputError(f"describing {name} takes over {limits}; use smaller parts")
        own = self.document.table("define")
        for name in own.data:
            if name in inherited:
                raise own.error(f"a part defines {quoted(name)} already; rename this one", name)
        return inherited | {
            name: self.assembly.reworded(text, "when") for name, text in own.data.items()
        }

    def _states(self, tables: Table) -> dict[str, Any]:
        states = {}
        for name in tables.data:
            table = tables.table(name)
            with tables.reading(name, "state"):
                states[name] = self._of_parts(table) if "parts" in table else table.data
        return {name: self.assembly.reworded(state) for name, state in states.items()}

    def _of_parts(self, table: Table) -> dict[str, str]:
        """A state given as `parts = { e = "up" }`, as changes to the drawing."""
        table.allow(("parts",))
        assembly, wanted = self.assembly, table.table("parts")
        parts = dict(assembly.parts)
        for name in wanted.data:
            if name not in parts:
                raise unknown("part", name, parts)
            gadget, mirrored = parts[name].gadget, parts[name].mirrored
            parts[name] = Part.of(name, gadget, wanted.need(name, str), mirrored)
        other = type(assembly)(parts.values(), assembly.joins, assembly.sealed)
        other.settle(self.document)
        changes = assembly.changes_to(other)
        return {} if changes == ALWAYS else {"set": str(changes)}
