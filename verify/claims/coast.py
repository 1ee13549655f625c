"""Where the stubs of a board lie on its outline. Unlike a graph, a board cannot be redrawn."""

from collections.abc import Iterator

from puzzles.files.order import ALWAYS_IN_ORDER, port_order, stubs_of
from puzzles.model.gadget import Gadget
from puzzles.model.grid import SIDES, point_of, read_cell
from puzzles.model.plane import coastline
from puzzles.model.traversing import gates
from verify.automata import reached

KINGS_MOVES = [complex(right, down) for right in (-1, 0, 1) for down in (-1, 0, 1)]


class Coast:
    """Each of the `stubs` is a square of the `floor`, and the step from it into a wall."""

    def __init__(self, gadget: Gadget) -> None:
        self.gadget = gadget
        self.stubs = {
            name: (point_of(cell), point_of(SIDES[side]))
            for name, (cell, side) in stubs_of(gadget).items()
        }
        self.size = gadget.puzzle.layout().size or (0, 0)
        links = gadget.puzzle.graph() if self.stubs else None
        names = {end for link in links or () for end in link[:2] if end != "outside"}
        self.floor = {point_of(read_cell(name, *self.size)) for name in names}
        self.floor |= {square for square, _ in self.stubs.values()}

    def enclosed(self) -> list[str]:
        """The crossings from which no way leads off the board without crossing the floor."""
        height, width = self.size

        def flooded(square: complex) -> Iterator[complex]:
            for near in (square + step for step in KINGS_MOVES):
                if (
                    -1 <= near.imag <= height
                    and -1 <= near.real <= width
                    and near not in self.floor
                ):
                    yield near

        sea = reached(flooded, [-1 - 1j] if self.stubs else [])
        return [name for name, (square, out) in self.stubs.items() if square + out not in sea]

    def order(self) -> list[str] | None:
        """The crossings going round, or None if pieces of floor could be led out in many ways."""
        if len(self.stubs) <= ALWAYS_IN_ORDER:
            return list(self.stubs)
        names = {(square, out * 1j): name for name, (square, out) in self.stubs.items()}
        found = [names[each] for each in coastline(next(iter(names)), self.floor) if each in names]
        if len(found) == len(names):
            return found
        return port_order(self.gadget, gates(self.gadget, self.stubs))
