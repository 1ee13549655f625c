"""Machines whose ports meet at places, as a puzzle. A lone machine is a system of one part.

Cell i holds the state of part i. The last cell holds the agent's place, or `len(places)` while it
is outside. A move enters or leaves by an open port, or makes one transition of one part.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, Self

from puzzles.errors import unknown
from puzzles.model.conditions import Condition, equals
from puzzles.model.gadget import Crossing, Port
from puzzles.model.machines import Machine, Traversal
from puzzles.model.open_puzzle import OUTSIDE, OpenPuzzle, entering, leaving
from puzzles.model.plane import spokes, wheel
from puzzles.model.puzzle import Atoms, Link, Move
from puzzles.text.limits import check_moves
from puzzles.wording import MOST_SHOWN, counted, wrapped

AGENT = "agent"


class End(NamedTuple):
    """A port of a part. A lone machine is a part without a name."""

    part: str
    port: str

    @classmethod
    def named(cls, text: str) -> Self:
        return cls(*text.partition(".")[::2])

    def __str__(self) -> str:
        return f"{self.part}.{self.port}" if self.part else self.port


class MachinePart(NamedTuple):
    name: str
    machine: Machine

    @property
    def ends(self) -> list[End]:
        return [End(self.name, port) for port in self.machine.ports]


class Place(NamedTuple):
    """The agent goes freely between its `ends`. `open` are the system's ports that lie here."""

    name: str
    ends: tuple[End, ...]
    open: tuple[str, ...]


class System(OpenPuzzle):
    """`ports` are in cyclic order. An end that is in no join and is no port is sealed."""

    kind = "system"
    keys: tuple[str, ...] = ("parts", "joins", "sealed", "rename", "checks", "reserved")
    # Itself and each distinct sub-system as they are written, with parts that are empty boxes.
    layers: "Sequence[System]" = ()

    def __init__(
        self, parts: Iterable[MachinePart], joins: Iterable[Sequence[End]], ports: Mapping[str, End]
    ) -> None:
        self.parts = tuple(parts)
        self.states = [part.machine.states for part in self.parts]
        self.cell_of = {part.name: cell for cell, part in enumerate(self.parts)}
        meeting = _meeting([end for part in self.parts for end in part.ends], joins)
        self.place_of = {end: place for place, group in enumerate(meeting) for end in group}
        self.ports = {name: self.place_of[end] for name, end in ports.items()}
        opened: list[list[str]] = [[] for _ in meeting]
        for name, place in self.ports.items():
            opened[place].append(name)
        self.places = tuple(
            Place(str(group[0]), tuple(group), tuple(names))
            for group, names in zip(meeting, opened, strict=True)
        )
        self.agent, outside = len(self.parts), len(self.places)
        firsts = (self.states[i].index(part.machine.start) for i, part in enumerate(self.parts))
        self.start, self.away = (*firsts, outside), equals(self.agent, outside)
        self.own_ports = tuple(map(self._port, self.ports))
        check_moves(sum(len(part.machine.transitions) for part in self.parts))

    @cached_property
    def _inner_moves(self) -> list[tuple[Move, int, Traversal]]:
        """Made late, since a system that is only read as a part of another never needs them."""
        return [each for number in range(len(self.parts)) for each in self._transitions(number)]

    @cached_property
    def traversed(self) -> dict[str, tuple[int, Traversal]]:
        """For each move within the system, the cell of its part and the way through that."""
        return {move.name: (cell, traversal) for move, cell, traversal in self._inner_moves}

    @cached_property
    def steps(self) -> Sequence[Move]:
        outside = len(self.places)
        return [
            *(self._step(entering(name), outside, place) for name, place in self.ports.items()),
            *(move for move, _, _ in self._inner_moves),
            *(self._step(leaving(name), place, outside) for name, place in self.ports.items()),
        ]

    def _port(self, name: str) -> Port:
        place = self.places[self.ports[name]].name
        moves = frozenset([entering(name)]), frozenset([leaving(name)])
        return Port(name, (place,), (Crossing(name, place, *moves),))

    def _step(self, name: str, here: int, there: int) -> Move:
        return Move(name, (equals(self.agent, here),), ((self.agent, there),))

    def _transitions(self, number: int) -> Iterator[tuple[Move, int, Traversal]]:
        part = self.parts[number]
        value = {state: i for i, state in enumerate(self.states[number])}
        choices = Counter(transition[:3] for transition in part.machine.transitions)
        for source, entry, exit, target in part.machine.transitions:
            name = f"{End(part.name, entry)}>{exit}"
            name += f":{target}" if choices[source, entry, exit] > 1 else ""
            here, there = (self.place_of[End(part.name, port)] for port in (entry, exit))
            changes = (self.agent, here, there), (number, value[source], value[target])
            if sets := tuple((cell, new) for cell, old, new in changes if old != new):
                needs = tuple(equals(cell, old) for cell, old, _ in changes)
                yield Move(name, needs, sets), number, Traversal(entry, exit)

    def ends_at(self, place: int) -> list[tuple[int, str]]:
        """Each as the cell of its part, and its port."""
        return [(self.cell_of[part], port) for part, port in self.places[place].ends]

    def values(self, cell: int) -> Sequence[int]:
        return range(len(self.places) + 1 if cell == self.agent else len(self.states[cell]))

    def cell_name(self, cell: int) -> str:
        return AGENT if cell == self.agent else self.parts[cell].name or "state"

    def value_name(self, cell: int, value: int) -> str:
        if cell != self.agent:
            return self.states[cell][value]
        return self.places[value].name if value < len(self.places) else OUTSIDE

    @property
    def leaders(self) -> Sequence[int]:
        return (self.agent,)

    def leading(self, state: Sequence[int]) -> Iterable[int]:
        return (self.agent,)

    def atoms(self) -> Atoms:
        return {"holds(part, state)": self.cell_holds, "at(port)": self._at}

    def _at(self, name: str) -> Condition:
        places = {str(end): place for end, place in self.place_of.items()}
        places |= {OUTSIDE: len(self.places), **self.ports}
        if name not in places:
            raise unknown("port", name, places)
        return equals(self.agent, places[name])

    def graph(self) -> Sequence[Link]:
        """Each part is a wheel, which can only be drawn with its ports in order, or mirrored."""
        links = [Link(place.name, str(end)) for place in self.places for end in place.ends[1:]]
        for part in self.parts:
            hub, rim = f"({part.name})", [str(end) for end in part.ends]
            edges = wheel(hub, rim) if len(rim) > 2 else spokes(hub, rim)
            links += (Link(*edge) for edge in edges)
        return links

    def describe(self) -> tuple[str, list[str]]:
        joins = [" = ".join(map(str, p.ends)) for p in self.places if len(p.ends) > 1]
        summary = f"system, {counted(len(self.parts), 'part')}, {counted(len(self.ports), 'port')}"
        return summary, wrapped(joins, gap=" | ") if len(joins) <= MOST_SHOWN else []


def _meeting(ends: Sequence[End], joins: Iterable[Sequence[End]]) -> list[list[End]]:
    """The ends in groups, one for each place. Joins that share an end make one place."""
    groups = {end: [end] for end in ends}
    for first, *others in joins:
        for other in others:
            smaller, larger = sorted((groups[other], groups[first]), key=len)
            if smaller is not larger:
                larger += smaller
                groups |= dict.fromkeys(smaller, larger)
    return list({group[0]: group for group in groups.values()}.values())
