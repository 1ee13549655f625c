"""First coordinates for a shape, from cutting its faces into rectangles.

Each maximal straight line of the drawing has one unknown, its row or its column. The cuts are
never drawn: they only say which of those lines lies beyond which.
"""

from collections import deque
from collections.abc import Hashable, Iterator
from itertools import pairwise
from typing import NamedTuple

from networkx.utils import UnionFind

from gadgetcheck.reduction.embedding import reverse
from gadgetcheck.reduction.layout.shape import EAST, SOUTH, Shape
from gadgetcheck.reduction.layout.spacing import space_out
from puzzles.model.grid import Cell

Path = list[Cell]
CONVEX, REFLEX = -1, 1


class Side(NamedTuple):
    """A straight stretch of a face's boundary, the point where it ends, and the turn there."""

    point: Hashable
    heading: int
    turn: int


class Sketch:
    def __init__(self, shape: Shape) -> None:
        self.shape = shape
        pieces = [piece for dart in shape.heading if dart % 2 == 0 for piece in self._pieces(dart)]
        self._lines: UnionFind[Hashable] = UnionFind()
        for start, end, heading in pieces:
            self._lines.union((start, heading % 2), (end, heading % 2))
        self._numbers: dict[Hashable, int] = {}
        lengths = [self._order(*piece) for piece in pieces]
        cuts = [cut for face in shape.faces for cut in self._cuts(face)]
        gaps = dict.fromkeys(lengths + cuts, 1)
        self._places = space_out(len(self._numbers), gaps, ((*pair, 1) for pair in lengths))

    def paths(self) -> dict[int, Path]:
        """The ends and corners of each lane, from its tail to its head."""
        paths = {}
        for lane, darts in sorted(self.shape.skeleton.lanes.items()):
            points = [self._points(darts[0])[0], *(p for d in darts for p in self._points(d)[1:])]
            paths[lane] = [
                (self._places[self._line(p, EAST)], self._places[self._line(p, SOUTH)])
                for p in points
            ]
        return paths

    def _points(self, dart: int) -> list[Hashable]:
        bends = [(dart // 2, number) for number in range(abs(self.shape.bends[dart]))]
        node_of = self.shape.skeleton.node_of
        return [node_of(dart), *bends[:: -1 if dart % 2 else 1], node_of(reverse(dart))]

    def _pieces(self, dart: int) -> list[tuple[Hashable, Hashable, int]]:
        ends = pairwise(self._points(dart))
        return [(*pair, way) for pair, way in zip(ends, self.shape.pieces(dart), strict=True)]

    def _line(self, point: Hashable, heading: int) -> int:
        """The number of the line that runs through the point with this heading."""
        return self._numbers.setdefault(self._lines[point, heading % 2], len(self._numbers))

    def _order(self, start: Hashable, end: Hashable, heading: int) -> tuple[int, int]:
        """The lines across `start` and `end`, lower first, if `end` lies towards `heading`."""
        lines = self._line(start, heading + 1), self._line(end, heading + 1)
        return lines if heading in (EAST, SOUTH) else (lines[1], lines[0])

    def _sides(self, face: list[int]) -> Iterator[Side]:
        for dart, onward in zip(face, face[1:] + face[:1], strict=True):
            *inner, (_, end, heading) = self._pieces(dart)
            bend = REFLEX if self.shape.bends[dart] > 0 else CONVEX
            yield from (Side(point, way, bend) for _, point, way in inner)
            if (turn := self.shape.before[onward]) == 2 * REFLEX:
                yield from (Side(end, (heading + n) % 4, REFLEX) for n in (0, 1))
            elif turn:
                yield Side(end, heading, turn)

    def _cuts(self, face: list[int]) -> Iterator[tuple[int, int]]:
        """A reflex corner followed by two convex ones closes off a rectangle. Cut them all off."""
        ring = deque(self._sides(face))
        idle = 0
        while len(ring) > 4 and idle < len(ring):
            if [ring[n].turn for n in range(3)] == [REFLEX, CONVEX, CONVEX]:
                extended, _, _ = (ring.popleft() for _ in range(3))
                yield self._order(extended.point, ring[0].point, ring[0].heading)
                ring.appendleft(extended._replace(turn=CONVEX))
                ring.rotate(2)
                idle = 0
            else:
                ring.rotate(-1)
                idle += 1
