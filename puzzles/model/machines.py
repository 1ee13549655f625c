"""A gadget of the motion-planning framework: states, ports, and the traversals between them."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple


class Traversal(NamedTuple):
    """The agent comes in by one port and goes out by another, or by the same."""

    entry: str
    exit: str

    def __str__(self) -> str:
        return f"{self.entry} > {self.exit}"


class Passage(NamedTuple):
    """Any traversal from one of the `entries` to one of the `exits`."""

    entries: frozenset[str]
    exits: frozenset[str]

    @classmethod
    def of(cls, traversal: Traversal) -> "Passage":
        return cls(frozenset([traversal.entry]), frozenset([traversal.exit]))


class Transition(NamedTuple):
    source: str
    entry: str
    exit: str
    target: str

    @property
    def traversal(self) -> Traversal:
        return Traversal(self.entry, self.exit)

    @property
    def way_back(self) -> "Transition":
        return Transition(self.target, self.exit, self.entry, self.source)


class Machine(NamedTuple):
    """`ports` are in clockwise order."""

    ports: tuple[str, ...]
    start: str
    transitions: tuple[Transition, ...]

    @property
    def states(self) -> tuple[str, ...]:
        ends = (state for each in self.transitions for state in (each.source, each.target))
        return tuple(dict.fromkeys([*ends, self.start]))

    def renamed(self, names: Mapping[str, str]) -> "Machine":
        """The same machine, with other names for some of its ports."""
        new = {port: names.get(port, port) for port in self.ports}
        transitions = (t._replace(entry=new[t.entry], exit=new[t.exit]) for t in self.transitions)
        return Machine(tuple(new.values()), self.start, tuple(transitions))

    def without(self, states: Collection[str]) -> "Machine":
        kept = (t for t in self.transitions if t.source not in states and t.target not in states)
        return self._replace(transitions=tuple(kept))

    def having(self, states: Iterable[str]) -> "Machine":
        """An idle visit keeps each of these states that has no transition."""
        known, port = {*self.states}, self.ports[0]
        idle = (Transition(s, port, port, s) for s in dict.fromkeys(states) if s not in known)
        return self._replace(transitions=(*self.transitions, *idle))

    def lines(self) -> Iterator[str]:
        """The transitions as a file has them. One line serves for one and its way back."""
        left = dict.fromkeys(self.transitions)
        for each in self.transitions:
            if each in left:
                del left[each]
                arrow = "<->" if each.way_back in left else "->"
                left.pop(each.way_back, None)
                yield f"{each.source} {arrow} {each.target}: {each.traversal}"

    def data(self) -> dict[str, Any]:
        """The keys of its file."""
        lines = list(self.lines())
        return {"ports": list(self.ports), "start": self.start, "transitions": lines}


def listed(traversals: Sequence[object]) -> str:
    return ", ".join(map(str, traversals))
