"""What a specification asks of a gadget with one agent, as an automaton that plays against it."""

from typing import NamedTuple

ENTER, LEAVE = "enter", "leave"
# ENTER or LEAVE, and the number of a terminal. None is a move that the gadget takes no part in.
Event = tuple[str, int] | None


class Terminal(NamedTuple):
    """A way between the part that is searched for and a port.

    In an oriented graph it is an edge at `vertex`, by which the bubble first `enters` or leaves.
    """

    vertex: str
    colour: str = ""
    enters: bool = True


class Demand(NamedTuple):
    """An automaton of its own, which some play from the start must lead to one of its `goals`.

    If it `returns`, the gadget must then be exactly as it started.
    """

    steps: tuple[tuple[int, Event, int], ...]
    goals: frozenset[int]
    returns: bool = False


class Surroundings(NamedTuple):
    """States count from 0, the start. Terminals are clockwise.

    An ENTER or LEAVE has at most one step from a state, and without one it cannot happen.
    """

    terminals: tuple[Terminal, ...]
    steps: tuple[tuple[int, Event, int], ...]
    bad: frozenset[int]
    demands: tuple[Demand, ...] = ()
