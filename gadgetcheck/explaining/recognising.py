"""Tells which of the library's machines a machine is."""

from collections.abc import Iterator, Mapping
from functools import cache
from itertools import permutations
from typing import NamedTuple

from gadgets import LIBRARY
from puzzles.families.machines import LoneMachine
from puzzles.model.machines import Machine
from puzzles.model.plane import turnings
from puzzles.text.documents import parse_document
from verify.behaviour.machines import deterministic


class Likeness(NamedTuple):
    """`ports` gives the library's name for each port. `state` is None for its usual start."""

    name: str
    state: str | None
    ports: Mapping[str, str]
    same_order: bool


def recognised(machine: Machine, has_order: bool = True) -> Likeness | None:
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


def _shape(machine: Machine) -> list[tuple[int, str, str, int]]:
    """A deterministic machine, with its states numbered as a search meets them."""
    states, shape = [machine.start], []
    for number, state in enumerate(states):
        for _, entry, exit, target in sorted(t for t in machine.transitions if t.source == state):
            if target not in states:
                states.append(target)
            shape.append((number, entry, exit, states.index(target)))
    return shape
