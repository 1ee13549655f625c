"""The order in which a gadget's ports go round it. On a board, that is read off the board."""

from collections.abc import Iterator, Mapping
from itertools import groupby

from puzzles.model.gadget import Gadget
from puzzles.model.grid import SIDES, Cell
from puzzles.model.ports import Crossing

# Up to this many ports, all cyclic orders are rotations or reflections of each other.
ALWAYS_IN_ORDER = 3
UNORDERED = (
    "the order of the ports cannot be read off the board; give each its own straight way to the rim"
)


def port_order(gadget: Gadget, gates: Mapping[str, Crossing] | None = None) -> list[str] | None:
    """The ports, or these gates, going round; None if the board does not give them an order."""
    ways = {way.name: port.name for port in gadget.ports for way in port.crossings}
    names = {way: way if way in (gates or ()) else port for way, port in ways.items()}
    listed = list(dict.fromkeys(names.values()))
    if len(listed) <= ALWAYS_IN_ORDER or not (stubs := stubs_of(gadget)):
        return listed
    if len(stubs) < len(ways) or (rim := _on_the_rim(gadget, stubs)) is None:
        return None
    # The rim also has the stubs of reserved ports.
    order = [name for name, _ in groupby(names[w] for w in sorted(ways, key=rim.__getitem__))]
    if order[0] == order[-1]:
        order.pop()
    if len(order) > len(listed):
        return None
    first = order.index(listed[0])
    return order[first:] + order[:first]


def stubs_of(gadget: Gadget) -> dict[str, tuple[Cell, str]]:
    """On a board, the square and side at which each way through a port lies."""
    if (layout := gadget.puzzle.layout()).openings:
        ways = (way.name for way in gadget.crossings if way.inward is None)
        return dict(zip(ways, layout.openings, strict=True))
    return {name: (cell, side) for name, cell, side, _ in layout.corridors}


def _on_the_rim(gadget: Gadget, stubs: Mapping[str, tuple[Cell, str]]) -> dict[str, Cell] | None:
    """Where each stub's line meets the rim, as keys that sort clockwise.

    The lines must get there through walls alone, and without meeting.
    """
    size = gadget.puzzle.layout().size
    assert size is not None
    rim, crossed = {}, set()
    for name, ((row, column), side) in stubs.items():
        for cell in _beyond((row, column), side, size):
            if cell in crossed or len(gadget.puzzle.values(cell[0] * size[1] + cell[1])) > 1:
                return None
            crossed.add(cell)
        along = {"top": column, "right": row, "bottom": -column, "left": -row}
        rim[name] = list(along).index(side), along[side]
    return rim


def _beyond(cell: Cell, side: str, size: Cell) -> Iterator[Cell]:
    down, right = SIDES[side]
    row, column = cell[0] + down, cell[1] + right
    while 0 <= row < size[0] and 0 <= column < size[1]:
        yield row, column
        row, column = row + down, column + right
