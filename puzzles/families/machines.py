"""A file that is one machine of the motion-planning framework."""

import re
from collections.abc import Iterator, Mapping
from itertools import product
from typing import Any, Self

from puzzles.errors import InputError, quoted, suggestion
from puzzles.families.keys.traversals import read_checks, read_traversal
from puzzles.families.systems import MachinePart, System
from puzzles.model.machines import Machine, Transition
from puzzles.model.mutants import Mutant
from puzzles.model.open_puzzle import OUTSIDE
from puzzles.model.puzzle import Atoms
from puzzles.text.documents import NAME, Table
from puzzles.wording import MOST_SHOWN, counted

_TRANSITION = re.compile(rf"\s*({NAME})\s*(<->|->)\s*({NAME})\s*:(.*)", re.S)


class LoneMachine(System):
    kind = "machine"
    keys = ("start", "transitions", "checks", "reserved")

    def __init__(self, machine: Machine) -> None:
        part = MachinePart("", machine)
        super().__init__([part], [], {end.port: end for end in part.ends})
        self.machine = machine
        states = {name: (value, self.start[1]) for value, name in enumerate(machine.states)}
        self.named_states = {machine.start: self.start} | states

    @classmethod
    def read(cls, document: Table) -> Self:
        ports = document.texts("ports")
        if not ports:
            raise document.error('a machine needs its ports, clockwise, as in ports = ["a", "b"]')
        for number, port in enumerate(ports):
            if port in (OUTSIDE, *ports[:number]) or not re.fullmatch(NAME, port):
                cause = f'a name of its own, made of letters, digits and _, other than "{OUTSIDE}"'
                raise document.error(f"port {quoted(port)}: a port needs {cause}", "ports")
        if "transitions" not in document:
            raise document.error('list its transitions, as in ["open -> shut: a > b"]')
        transitions: list[Transition] = []
        for text in document.texts("transitions"):
            with document.reading(text, "transition"):
                transitions += _read_transitions(text, ports)
        start = document.need("start", str)
        states = [state for each in transitions for state in (each.source, each.target)]
        if not re.fullmatch(NAME, start) or (states and start not in states):
            cause = f"it starts in {quoted(start)}, a state that no transition has"
            raise document.error(cause + suggestion(start, states), "start")
        puzzle = cls(Machine(tuple(ports), start, tuple(dict.fromkeys(transitions))))
        read_checks(document, puzzle)
        return puzzle

    def data(self) -> dict[str, Any]:
        return self.machine.data()

    def atoms(self) -> Atoms:
        return {**super().atoms(), "in(state)": lambda name: self.cell_holds("state", name)}

    def describe(self) -> tuple[str, list[str]]:
        size = f"{counted(len(self.states[0]), 'state')}, {counted(len(self.ports), 'port')}"
        lines = [f"  {line}" for line in self.machine.lines()]
        return f"machine, {size}", lines if len(lines) <= MOST_SHOWN else []

    def mutants(self, document: Mapping[str, Any]) -> Iterator[Mutant]:
        """One transition is dropped or added."""
        ports, _, transitions = self.machine
        for new in map(Transition._make, product(self.states[0], ports, ports, self.states[0])):
            if new in transitions:
                verb, changed = "drop", tuple(each for each in transitions if each != new)
            elif new != new.way_back:
                verb, changed = "add", (*transitions, new)
            else:
                continue
            lines = list(self.machine._replace(transitions=changed).lines())
            text = f"{new.source} -> {new.target}: {new.traversal}"
            yield Mutant(f'{verb} "{text}"', {"transitions": lines})


def _read_transitions(text: str, ports: list[str]) -> list[Transition]:
    if not (match := _TRANSITION.fullmatch(text)):
        raise InputError('expected the form "open -> shut: a > b", or <-> to add the way back')
    transition = Transition(match[1], *read_traversal(match[4], ports), match[3])
    return [transition, transition.way_back] if match[2] == "<->" else [transition]
