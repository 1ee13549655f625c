"""Pieces that keep each other away may have no room to get to where the goal wants them.

Two cells are rivals if they never hold a piece together. The region is the cells that might ever
hold one. A cell joins it if the other pieces would fit in the region, on no rival of that cell.
They cannot if they outnumber its cells, when each of some disjoint pairs of rivals counts once.
"""

from collections import ChainMap
from collections.abc import Collection, Iterator, MutableMapping

from verify.engines.guided.table import Table

Rivals = dict[int, set[int]]
# With room for this many more pieces, hardly any cell would be kept out.
MOST_SPARE = 16


def crowded_out(table: Table) -> Iterator[bool]:
    """Says True, at last, if the goal is never met. Each False is only a pause."""
    for piece in table.pieces:
        wanted = {cell for cell, allowed in table.allowed.items() if allowed == [piece]}
        if not (rivals := _rivals(table, piece)):
            continue
        region = _Region(
            rivals, {c for c, value in enumerate(table.puzzle.start) if value == piece}
        )
        size = 0
        while size < len(region.cells) and not wanted <= region.cells:
            size = len(region.cells)
            for cell in sorted(rivals.keys() - region.cells):
                region.add_if_it_fits(cell)
                if len(region.cells) - region.pairs - region.pieces > MOST_SPARE:
                    return
                yield False
        if not wanted <= region.cells:
            yield True


def _rivals(table: Table, piece: int) -> Rivals:
    """Of each cell where a step puts a piece. Nothing, if one move might put down two."""
    start, clear = table.puzzle.start, dict[int, set[int]]()
    if any(step.puts(piece) for step in table.lifts):
        return {}
    for step in (*table.whole, *table.drops):
        if len(puts := step.puts(piece)) > 1:
            return {}
        for cell in puts:
            without = {other for other, values in step.needs if piece not in values}
            without = without.union(step.takes(piece)) - {cell}
            clear[cell] = clear.get(cell, without) & without
    rivals = {
        cell: {
            o for o in others if cell in clear.get(o, ()) and not start[o] == start[cell] == piece
        }
        for cell, others in clear.items()
    }
    return rivals if any(rivals.values()) else {}


class _Region:
    """`mates` has disjoint pairs of rivals, each both ways round. None is for a cell with none."""

    def __init__(self, rivals: Rivals, held: set[int]) -> None:
        self.rivals, self.cells, self.pieces, self.pairs = rivals, held, len(held), 0
        self.mates: dict[int, int | None] = dict.fromkeys(held)

    def add_if_it_fits(self, cell: int) -> None:
        barred = self.rivals[cell] & self.cells
        broken = {min(c, mate) for c in barred if (mate := self.mates[c]) is not None}
        spare = len(self.cells) - len(barred) - (self.pairs - len(broken)) - (self.pieces - 1)
        widowed = [m for c in barred if (m := self.mates[c]) is not None and m not in barred]
        if spare < len(widowed):
            mates = ChainMap[int, int | None](dict.fromkeys(widowed), self.mates)
            if sum(self._pair(each, mates, barred) for each in widowed) > spare:
                return
        self.cells.add(cell)
        self.mates[cell] = None
        self.pairs += self._pair(cell, self.mates, ())

    def _pair(
        self, first: int, mates: MutableMapping[int, int | None], barred: Collection[int]
    ) -> bool:
        """Make one more pair, by a path that goes to a rival and then to its mate, and so on."""
        if mates[first] is not None:
            return False
        pending, came_from = [first], {first: first}
        for cell in pending:
            for rival in self.rivals[cell]:
                if rival in self.cells and rival not in barred and rival not in came_from:
                    came_from[rival] = cell
                    if (mate := mates[rival]) is not None:
                        came_from[mate] = rival
                        pending.append(mate)
                        continue
                    while rival != first:
                        other = came_from[rival]
                        mates[rival], mates[other] = other, rival
                        rival = came_from[other]
                    return True
        return False
