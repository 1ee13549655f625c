"""The ways into and out of a gadget, and what an observer sees there."""

from collections.abc import Iterable
from typing import NamedTuple

from puzzles.model.conditions import TRUE, Condition


class Crossing(NamedTuple):
    """One way through a port, which ends at `vertex` (in constraint logic, is that edge).

    A move in `enter` brings a bubble in, and one in `leave` takes it out. In constraint logic one
    move does both: it enters where `inward` holds afterwards. If the port is nothing but that
    predicate, those moves only may change it, and `events` say when they do.
    """

    name: str
    vertex: str
    enter: frozenset[str]
    leave: frozenset[str]
    inward: Condition | None = None
    events: "tuple[Event, ...] | None" = None


class Port(NamedTuple):
    """`vertices` are in cyclic order. A door has no stubs: its vertices are themselves outside."""

    name: str
    vertices: tuple[str, ...]
    crossings: tuple[Crossing, ...]
    is_door: bool = False
    neighbour: tuple[tuple[str, ...], ...] = ()

    @classmethod
    def through(cls, crossings: Iterable[Crossing]) -> "Port":
        """A port, still without a name, that has no vertices but those of its crossings."""
        ways = tuple(crossings)
        return cls("", tuple(dict.fromkeys(way.vertex for way in ways)), ways)

    @property
    def as_one_way(self) -> Crossing:
        """All its ways through, not told apart."""
        enter = frozenset(move for way in self.crossings for move in way.enter)
        leave = frozenset(move for way in self.crossings for move in way.leave)
        return Crossing(self.name, self.crossings[0].vertex, enter, leave)

    @property
    def is_predicate(self) -> bool:
        return self.crossings[0].events is not None


class Event(NamedTuple):
    """What the ports show when one of `moves` is made in a state where `when` holds."""

    name: str
    moves: frozenset[str]
    when: Condition = TRUE
