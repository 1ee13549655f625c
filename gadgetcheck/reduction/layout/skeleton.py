"""The graph that is really drawn: embedded, and with a frame that keeps the goal at the left.

  .----------- frame -----------.
  |                             |
corner --- wire --- elbow       |
  |                   |         |      The goal row is one node on the wall. The lanes of its
 goal -----           :         |      target and middle run along the wall, one up and one
  |                   |         |      down, and then turn into the board. The frame is
corner --- wire --- elbow       |      erased once the drawing has coordinates.
  |                             |
  '-----------------------------'
"""

from collections.abc import Iterable
from typing import NamedTuple

from gadgetcheck.reduction.embedding import embed, reverse
from gadgetcheck.reduction.layout.goal import GoalRow
from puzzles.families.subway import Subway


class StraightLink(NamedTuple):
    """It leaves both its nodes horizontally, or both vertically. A `stiff` link cannot bend."""

    tail: str
    head: str
    horizontal: bool
    stiff: bool = False


class Skeleton:
    """`lanes` gives the darts, from tail to head, of each edge outside the goal row.

    The `order` of the edges decides which embedding is found.
    """

    def __init__(self, graph: Subway, row: GoalRow, order: Iterable[int]) -> None:
        self.goal = row.vertices[0]
        numbers = [i for i in order if i not in row.links]
        merged = dict.fromkeys(row.vertices, self.goal)
        self.links = [
            StraightLink(merged.get(tail, tail), merged.get(head, head), colour == row.colour)
            for tail, head, colour, _ in (graph.edges[i] for i in numbers)
        ]
        self.lanes = {number: [2 * link] for link, number in enumerate(numbers)}
        self.around = embed([link[:2] for link in self.links])
        darts = self.around[self.goal]
        first = next(n for n, dart in enumerate(darts) if self.links[dart // 2].horizontal)
        east, south, north = darts[first:] + darts[:first]
        down = self._along_the_wall(south, numbers[south // 2], "south")
        self.up = self._along_the_wall(north, numbers[north // 2], "north")
        self.around[self.goal] = [east, down, self.up]
        frame = self._add(StraightLink("north corner", "south corner", horizontal=False))
        self.around["north corner"] = [frame, self.up + 2, reverse(self.up)]
        self.around["south corner"] = [reverse(down), down + 2, reverse(frame)]

    def _add(self, link: StraightLink) -> int:
        self.links.append(link)
        return 2 * len(self.links) - 2

    def _along_the_wall(self, dart: int, lane: int, side: str) -> int:
        """Put a piece of wall and a wire before this dart, and return the wall's dart."""
        corner, elbow = f"{side} corner", f"{side} elbow"
        wall = self._add(StraightLink(self.goal, corner, horizontal=False, stiff=True))
        wire = self._add(StraightLink(corner, elbow, horizontal=True))
        link = self.links[dart // 2]
        if dart % 2:
            self.links[dart // 2] = link._replace(head=elbow)
            self.lanes[lane] += [reverse(wire), reverse(wall)]
        else:
            self.links[dart // 2] = link._replace(tail=elbow)
            self.lanes[lane][:0] = [wall, wire]
        self.around[elbow] = [reverse(wire), dart]
        return wall

    def node_of(self, dart: int) -> str:
        link = self.links[dart // 2]
        return link.head if dart % 2 else link.tail
