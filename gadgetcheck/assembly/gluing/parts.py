"""A part is a copy of a gadget, with the positions that it may start in."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from puzzles.errors import InputError, unknown
from puzzles.model.conditions import State
from puzzles.model.gadget import Gadget, Port
from puzzles.model.puzzle import Puzzle

# In a part's position, the value of a cell that is left open.
OPEN = -1


class Part(NamedTuple):
    """It may start in any of `positions`; earlier ones are preferred.

    The `spare` ones belong to a drawing that its states omit, and serve only if no other fits.
    """

    name: str
    gadget: Gadget
    positions: tuple[State, ...]
    mirrored: bool = False
    spare: frozenset[State] = frozenset()

    @classmethod
    def of(
        cls, name: str, gadget: Gadget, state: str | None = None, mirrored: bool = False
    ) -> "Part":
        if state is not None and state not in gadget.states:
            raise unknown("state", state, gadget.states)
        names = [state] if state is not None else list(gadget.starts)
        may_spare = state is None and "starts" not in gadget.document
        omitted = [each for each in gadget.states if may_spare and each not in names]
        positions: list[State] = []
        spare: set[State] = set()
        for each in (*names, *omitted):
            if (found := patterns(gadget.puzzle, gadget.states[each].values())) is None:
                cause = (
                    f"the positions of its state {each} are not all the ways to direct some edges"
                )
                raise InputError(f"{cause}, so they cannot be glued; give the state by set")
            if each in omitted:
                spare |= set(found) - set(positions)
            positions += found
        if not positions:
            raise InputError(f"the state {names[0]} of {gadget.source} cannot be played; check it")
        return cls(name, gadget, tuple(positions), mirrored, frozenset(spare))

    @property
    def ports(self) -> tuple[Port, ...]:
        """The ports clockwise, each with its vertices clockwise, as this copy lies."""
        if not self.mirrored:
            return self.gadget.ports
        return tuple(
            port._replace(vertices=port.vertices[::-1], crossings=port.crossings[::-1])
            for port in reversed(self.gadget.ports)
        )

    def port(self, name: str) -> Port:
        ports = {port.name: port for port in self.ports}
        if name not in ports:
            raise unknown("port", f"{self.name}.{name}", (f"{self.name}.{p}" for p in ports))
        return ports[name]


def patterns(puzzle: Puzzle, positions: Iterable[State]) -> list[State] | None:
    """The positions, with those that differ only in open cells made one. None if that adds any."""
    if not (cells := set(puzzle.open_cells)):
        return list(positions)
    groups: dict[State, list[State]] = {}
    for state in positions:
        groups.setdefault(_opened(state, cells), []).append(state)
    found = []
    for group in groups.values():
        varying = [cell for cell in sorted(cells) if len({state[cell] for state in group}) > 1]
        if any(islice(puzzle.completions(group[0], varying), len(group), None)):
            return None
        found.append(_opened(group[0], set(varying)))
    return found


def _opened(state: State, cells: set[int]) -> State:
    return tuple(OPEN if cell in cells else value for cell, value in enumerate(state))
