"""Where the stubs of a board lie on its outline. Unlike a graph, a board cannot be redrawn."""

from collections.abc import Collection, Iterator
from itertools import product

from puzzles.files.order import ALWAYS_IN_ORDER, port_order, stubs_of
from puzzles.model.gadget import Gadget
from puzzles.model.grid import SIDES, Cell, read_cell
from puzzles.model.traversing import gates

# A square of the floor, and the step from it into a wall.
Shore = tuple[Cell, Cell]


class Coast:
    def __init__(self, gadget: Gadget) -> None:
        self.gadget = gadget
        self.stubs = {name: (cell, SIDES[side]) for name, (cell, side) in stubs_of(gadget).items()}
        self.size = (self.stubs and gadget.puzzle.layout().size) or (0, 0)
        links = gadget.puzzle.graph() if self.stubs else None
        names = {end for link in links or () for end in link[:2] if end != "outside"}
        self.floor = {read_cell(name, *self.size) for name in names}
        self.floor |= {cell for cell, _ in self.stubs.values()}

    def enclosed(self) -> list[str]:
        """The crossings from which no way leads off the board without crossing the floor."""
        height, width = self.size
        pending, sea = [(-1, -1)], {(-1, -1)}
        for cell in pending:
            for step in product((-1, 0, 1), repeat=2):
                row, column = near = _plus(cell, (step[0], step[1]))
                inside = -1 <= row <= height and -1 <= column <= width
                if inside and near not in sea and near not in self.floor:
                    sea.add(near)
                    pending.append(near)
        return [name for name, shore in self.stubs.items() if _plus(*shore) not in sea]

    def order(self) -> list[str] | None:
        """The crossings going round, or None if pieces of floor could be led out in many ways."""
        if len(self.stubs) <= ALWAYS_IN_ORDER:
            return list(self.stubs)
        names = {shore: name for name, shore in self.stubs.items()}
        found = [names[each] for each in _round(next(iter(names)), self.floor) if each in names]
        if len(found) == len(names):
            return found
        return port_order(self.gadget, gates(self.gadget, self.stubs))


def _round(first: Shore, floor: Collection[Cell]) -> Iterator[Shore]:
    """Clockwise round the floor, with one hand on the wall."""
    cell, out = first
    while True:
        yield cell, out
        along = out[1], -out[0]
        if (ahead := _plus(cell, along)) not in floor:
            out = along
        elif (corner := _plus(ahead, out)) in floor:
            cell, out = corner, (-along[0], -along[1])
        else:
            cell = ahead
        if (cell, out) == first:
            return


def _plus(cell: Cell, step: Cell) -> Cell:
    return cell[0] + step[0], cell[1] + step[1]
