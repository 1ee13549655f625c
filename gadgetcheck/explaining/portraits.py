"""A gadget with one agent, portrayed as a machine file and looked up in the library."""

import json
from collections.abc import Iterator, Mapping
from functools import cache
from itertools import permutations
from typing import NamedTuple

from gadgets import LIBRARY
from puzzles.families.machines import LoneMachine
from puzzles.files.order import port_order
from puzzles.model.gadget import Gadget
from puzzles.model.machines import Machine, listed
from puzzles.model.open_puzzle import caveats
from puzzles.model.plane import turnings
from puzzles.model.traversing import game_from, gates, resting_states
from puzzles.text.documents import FORMAT, parse_document
from puzzles.wording import counted
from verify.automata import Edges, explore
from verify.behaviour.inclusion import MemoryCheck
from verify.behaviour.machines import Leak, compact, deterministic, first_leak, minimal
from verify.behaviour.outlines import from_outside
from verify.behaviour.visits import Visits


class Likeness(NamedTuple):
    """`ports` gives the library's name for each port. `state` is None for its usual start."""

    name: str
    state: str | None
    ports: Mapping[str, str]
    same_order: bool


class Portrait(NamedTuple):
    machine: Machine
    likeness: Likeness | None
    remarks: tuple[str, ...]

    def __str__(self) -> str:
        """A machine file, whose comments say what it is."""
        ports, start, _ = machine = self.machine
        comments = [f"{counted(len(machine.states), 'state')}, starting in {start}", *self.remarks]
        if self.likeness is not None:
            comments += _named(self.likeness)
        lines = [f"# {comment}" for comment in comments]
        lines += [f"format = {FORMAT}", 'puzzle = "machine"', f"ports = {_quoted(ports)}"]
        lines += [f"start = {_quoted(start)}", "transitions = ["]
        return "\n".join([*lines, *(f"  {_quoted(line)}," for line in machine.lines()), "]"])


def portrait(gadget: Gadget, state: str, guard: MemoryCheck) -> Portrait | Leak:
    """A port's several ways through are kept apart, unless they all end at one door."""
    doors = [port for port in gadget.ports if port.is_door and len(port.vertices) == 1]
    ways = [way.name for port in gadget.ports if port not in doors for way in port.crossings]
    game = game_from(gadget, state)
    game, named = from_outside(game, resting_states(gadget, game), guard)
    visits = Visits(game, gates(gadget, ways), guard)
    if leak := first_leak(visits, game.starts.values()):
        return leak
    (machine,) = compact(visits, [game.starts[state]], named)
    remarks = [f"This is {caveat}." for caveat in caveats(gadget.puzzle)]
    if (order := port_order(gadget, visits.gates)) is None:
        remarks.append("The ports are as listed, since the board gives them no order.")
    ports = tuple(order or machine.ports)
    likeness = _recognised(minimal(visits, game.starts[state])._replace(ports=ports), bool(order))
    return Portrait(machine._replace(ports=ports), likeness, tuple(remarks))


def _recognised(machine: Machine, has_order: bool) -> Likeness | None:
    """The best match for a machine from `minimal`: in order, and under the same names."""

    def merit(found: Likeness) -> tuple[bool, bool, int]:
        renamed = sum(ours != theirs for ours, theirs in found.ports.items())
        return not found.same_order, found.state is not None, renamed

    return min(_matches(machine, has_order), key=merit, default=None)


def _matches(machine: Machine, has_order: bool) -> Iterator[Likeness]:
    for name, state, known in _library(len(machine.ports)):
        if 0 < len(known.transitions) == len(machine.transitions):
            in_order = turnings(known.ports) if has_order else []
            for order in permutations(known.ports):
                ports = dict(zip(machine.ports, order, strict=True))
                if _shape(machine.renamed(ports)) == _shape(known):
                    yield Likeness(name, state, ports, order in in_order)


@cache
def _library(ports: int) -> list[tuple[str, str | None, Machine]]:
    """Each machine with so many ports, from each of its states. Shorter names come first."""
    found: list[tuple[str, str | None, Machine]] = []
    for path in sorted((LIBRARY / "machines").glob("*.toml"), key=lambda p: (len(p.stem), p.stem)):
        machine = LoneMachine.read(parse_document(path.read_text("utf-8"), str(path))).machine
        for state in machine.states if len(machine.ports) == ports else ():
            started = deterministic(machine._replace(start=state))
            found.append((path.stem, None if state == machine.start else state, started))
    return found


def _shape(machine: Machine) -> list[Edges[tuple[str, str], int]]:
    """A deterministic machine, with its states numbered as a search meets them."""
    rows = sorted(machine.transitions)
    return explore(
        lambda state: [((t.entry, t.exit), t.target) for t in rows if t.source == state],
        [machine.start],
    ).edges


def _named(likeness: Likeness) -> list[str]:
    name, state, ports, same_order = likeness
    terms = [f"file = {_quoted(name)}", *([f"state = {_quoted(state)}"] if state else [])]
    if renamed := [
        f"{_key(ours)} = {_quoted(theirs)}" for ours, theirs in ports.items() if ours != theirs
    ]:
        terms.append(f"rename = {{ {listed(renamed)} }}")
    claim = f"simulates = {_quoted(name) if len(terms) == 1 else f'{{ {listed(terms)} }}'}"
    if same_order:
        return [f"It is the library's {name}: {claim}"]
    return [
        f"But for the order of its ports, it is the library's {name}:",
        claim,
        "any_order = true",
    ]


def _key(name: str) -> str:
    return name if name.isascii() and "." not in name else _quoted(name)


def _quoted(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
