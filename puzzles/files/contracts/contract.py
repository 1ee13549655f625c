"""A contract, and how its file is read."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from puzzles.errors import InputError, quoted, unknown
from puzzles.files.contracts.demands import UNLISTED_VERBS, VISITS, Demand
from puzzles.files.contracts.ports import CHANGES, GADGETS_VERBS, JOINT, SIGNAL, WantedPort
from puzzles.files.contracts.stages import WIN, Fact, PortRule, Stage, first_values, stages
from puzzles.model.conditions import FALSE, TRUE, Condition, equals, holds
from puzzles.model.predicates import Atom, meaning, parse
from puzzles.model.vocabulary import RESERVED
from puzzles.text.documents import NAME, Table, check_format

_KEYS = ("format", "contract", "title", "planar", "valid_vertices", "start", "points_in_unless")
_TABLES = ("ports", "facts", "promises", "guarantees", "possible")
# In a rule with `each`, this stands for each of the ports in turn.
EACH = "it"


@dataclass(frozen=True)
class Contract:
    """`ports` are clockwise, and `start` is the name for the gadget's first state.

    An edge of constraint logic points in at a joint unless that is in the state `points_in_unless`.
    """

    name: str
    ports: tuple[WantedPort, ...]
    start: str
    points_in_unless: str
    stages: tuple[Stage, ...]
    guarantees: tuple[str, ...]
    demands: tuple[Demand, ...]
    has_goal: bool
    planar: bool
    valid_vertices: bool
    data: Mapping[str, Any]
    source: str


def read_contract(document: Table) -> Contract:
    check_format(document)
    name = document.need("contract", str)
    document.allow((*_KEYS, *_TABLES))
    document.get("title", str)
    if (away := document.get("points_in_unless", str) or "locked") not in ("held", "locked"):
        raise document.error('points_in_unless should be "held" or "locked"', "points_in_unless")
    reader = _Reader(document)
    promises, guarantees = (list(reader.rules(key)) for key in ("promises", "guarantees"))
    with document.reading(None):
        automaton = stages(reader.ports, reader.facts, promises, guarantees)
    demands = tuple(reader.demand(table, automaton) for table in document.tables("possible"))
    if not guarantees and not demands:
        raise document.error("it demands nothing; add [[guarantees]] or [[possible]]")
    return Contract(
        name,
        reader.ports,
        reader.state_names[0],
        away,
        automaton,
        tuple(dict.fromkeys(rule.name for rule in guarantees)),
        demands,
        any(WIN in rule.events for rule in guarantees) or any(each.wins for each in demands),
        document.get("planar", bool) or False,
        document.get("valid_vertices", bool) or False,
        document.data,
        document.source,
    )


def _port(table: Table) -> WantedPort:
    name, kind = table.need("name", str), table.need("kind", str)
    with table.reading(name, "port"):
        if kind not in CHANGES:
            raise unknown("kind", kind, CHANGES)
        extra = {JOINT: ("start", "first"), SIGNAL: ("start", "colour")}.get(kind, ())
        table.allow(("name", "kind", *extra))
        port = WantedPort(name, kind, "", colour=table.get("colour", str) or "")
        starts = [state for state in port.states if not state.startswith("dip")]
        if (start := table.need("start", str) if extra else starts[0]) not in starts:
            raise unknown("start", start, starts)
        first = table.need("first", str) if kind == JOINT else ""
        if kind == JOINT and first not in ("u", "w"):
            raise InputError('first should be "u" or "w", whichever comes first clockwise')
        return port._replace(start=start, first=first)


def _new_name(name: str, taken: Sequence[str]) -> str:
    if name in (*taken, *RESERVED, EACH) or not re.fullmatch(NAME, name):
        raise InputError(f"{quoted(name)} is taken, or is not made of letters, digits and _")
    return name


class _Reader:
    def __init__(self, document: Table) -> None:
        self.document, self.ports = document, tuple(map(_port, document.tables("ports")))
        if len({port.kind == SIGNAL for port in self.ports}) != 1:
            raise document.error("a contract needs ports, and all or none of them are signals")
        self.port_names: list[str] = []
        self.facts: list[Fact] = []
        self.events = [event for port in self.ports for event in port.events]
        facts = document.table("facts")
        with document.reading(None):
            self.state_names = [_new_name(document.get("start", str) or "start", ())]
            for port in self.ports:
                self.port_names.append(_new_name(port.name, self.port_names))
            for name in facts.data:
                (table := facts.table(name)).allow(("on", "off"))
                on, off = (self._events(table, key, self.events) for key in ("on", "off"))
                if not on or on & off:
                    raise InputError(f"{quoted(name)} needs events under on that are not under off")
                self.facts.append(Fact(_new_name(name, ()), on, off))

    def rules(self, key: str) -> Iterator[PortRule]:
        known = [*self.events, WIN]
        if key == "promises":
            signals = self.ports[0].kind == SIGNAL
            known = [e for e in self.events if signals or not e.startswith(GADGETS_VERBS)]
        for table in self.document.tables(key):
            table.allow(("name", "each", "when", "next", "forbid", "always"))
            name = table.need("name", str)
            with table.reading(name, "rule"):
                if "each" in table and not table.texts("each"):
                    raise InputError("each lists no port; name one")
                for port in table.texts("each"):
                    if port not in self.port_names:
                        raise unknown("port", port, self.port_names)
                for port in table.texts("each") or [EACH]:
                    yield self._rule(table, name, known, port)

    def _rule(self, table: Table, name: str, known: Sequence[str], it: str) -> PortRule:
        kinds = [key for key in ("next", "forbid", "always") if key in table]
        if not name or len(kinds) != 1 or ("always" in table and "when" in table):
            raise InputError("it needs a name, and either always or one of next and forbid")
        if "always" in table:
            always = self._condition(table.need("always", str), it)
            if not holds(always, first_values(self.ports, self.facts)):
                raise InputError("it is false at the start; change it, or the start of a port")
            return PortRule(name, always=always)
        if not (events := self._events(table, kinds[0], known, it)):
            raise InputError(f"{kinds[0]} lists no event; name one")
        if "next" in table and WIN in events:
            raise InputError("next says nothing of winning; use forbid for that")
        when = self._condition(table.need("when", str), it) if "when" in table else TRUE
        return PortRule(name, when, events, only="next" in table)

    def _events(
        self, table: Table, key: str, known: Sequence[str], it: str = EACH
    ) -> frozenset[str]:
        texts = [" ".join(it if w == EACH else w for w in e.split()) for e in table.texts(key)]
        for event in texts:
            if event in self.events and event not in known:
                raise InputError(f"{quoted(event)} is the gadget's doing, so no promise covers it")
            if event not in known:
                raise unknown("event", event, known)
        return frozenset(texts)

    def _condition(self, text: str, it: str) -> Condition:
        atoms: dict[str, Condition] = {"true": TRUE, "false": FALSE}
        for variable, port in enumerate(self.ports):
            for value, state in enumerate(port.states):
                for name in (port.name, *([EACH] if port.name == it else [])):
                    atoms[f"{state}({name})"] = equals(variable, value)
        for variable, fact in enumerate(self.facts, len(self.ports)):
            atoms[fact.name] = equals(variable, 1)

        def of_atom(atom: Atom) -> Condition:
            if str(atom) not in atoms:
                raise unknown("atom", str(atom), atoms)
            return atoms[str(atom)]

        return meaning(parse(text), of_atom)

    def demand(self, table: Table, automaton: Sequence[Stage]) -> Demand:
        table.allow(("name", "play", "returns"))
        name = table.need("name", str)
        known = [VISITS, *(e for e in self.events if not e.startswith(UNLISTED_VERBS))]
        words = [" ".join(text.split()) for text in table.texts("play")]
        wins, steps, marks = words[-1:] == [WIN], list[str](), {}
        with table.reading(name, "play"):
            for step in words[: len(words) - wins]:
                if step.startswith("as "):
                    if not steps or steps[-1].startswith((VISITS, "enter")):
                        raise InputError(f"{quoted(step)} must follow a leave, lock or unlock")
                    self.state_names.append(_new_name(step[3:], self.state_names))
                    marks[step[3:]] = len(steps)
                elif step not in known:
                    raise unknown("step", step, known)
                elif step != VISITS or steps[-1:] != [VISITS]:
                    steps.append(step)
            if not wins and set(steps) <= {VISITS}:
                raise InputError("it lists no event, so any gadget could do it; name one")
            doors = [port.name for port in self.ports if port.is_door]
            dips = {f"enter {port.name}" for port in self.ports if port.kind == JOINT}
            if marks and dips & set(steps):
                raise InputError("a play with a dip can name no state; split it")
            returns = table.get("returns", bool) or False
            demand = Demand(name, tuple(steps), marks, wins, returns, doors)
            ends = (automaton[each.stage] for each in demand.automaton(automaton) if each.done)
            if all(wins and WIN in stage.breaches for stage in ends):
                raise InputError("the ports, promises or guarantees rule it out for every gadget")
        return demand
