"""Which way each piece of each link runs, by Tamassia's flow.

Turns count quarters, positive to the right. A face on the left of its walk turns by -4 in all, and
the outer face by +4. Colours fix every angle but those at a node with one link of each, and links
bend in pairs, so one unit of flow is a half turn.
"""

from collections import Counter
from collections.abc import Sequence
from random import Random

from gadgetcheck.reduction.embedding import faces, reverse
from gadgetcheck.reduction.layout.skeleton import Skeleton
from gadgetcheck.reduction.layout.spacing import UNLIMITED, FlowNetwork

EAST, SOUTH, WEST, NORTH = range(4)


class Shape:
    """`bends[dart]` is the turn along a dart, and `before[dart]` the turn at the node it leaves."""

    def __init__(self, skeleton: Skeleton, random: Random) -> None:
        self.skeleton = skeleton
        self.faces = faces(skeleton.around.values())
        self.before, self.bends = Counter[int](), Counter[int]()
        self._balance(self._fix_angles(), random)
        self.heading = self._headings()

    def _fix_angles(self) -> list[Sequence[int]]:
        """Set the angles, and return the nodes that have a half turn to give to either side."""
        elbows: list[Sequence[int]] = []
        for darts in self.skeleton.around.values():
            level = [self.skeleton.links[dart // 2].horizontal for dart in darts]
            for number, dart in enumerate(darts):
                self.before[dart] = 2 if len(darts) == 1 else -(level[number] != level[number - 1])
            if sorted(level) == [False, True]:
                elbows.append(darts)
        return elbows

    def _balance(self, elbows: list[Sequence[int]], random: Random) -> None:
        face_of = {dart: number for number, walk in enumerate(self.faces) for dart in walk}
        network = FlowNetwork()
        for number, walk in enumerate(self.faces):
            total = 4 if self.skeleton.up in walk else -4
            network.set_node_supply(number, (sum(self.before[dart] for dart in walk) - total) // 2)
        add = network.add_arc_with_capacity_and_unit_cost
        corners, curves = dict[int, int](), dict[int, int]()
        for node, darts in enumerate(elbows, len(self.faces)):
            network.set_node_supply(node, 1)
            corners |= {dart: add(node, face_of[dart], 1, random.randrange(9)) for dart in darts}
        for dart, left in face_of.items():
            right = face_of[reverse(dart)]
            if left != right and not self.skeleton.links[dart // 2].stiff:
                # A bend in a small face spoils a tight cluster; by a large one it is hardly seen.
                smaller = min(len(self.faces[left]), len(self.faces[right]))
                cost = int(random.uniform(1, 2) * (20 + 400 / smaller))
                curves[dart] = add(right, left, UNLIMITED, cost)
        if network.solve() != network.OPTIMAL:
            raise AssertionError("the faces cannot be closed")
        for dart, arc in corners.items():
            self.before[dart] += 2 * network.flow(arc)
        for dart, arc in curves.items():
            self.bends[dart] += 2 * network.flow(arc)
            self.bends[reverse(dart)] -= 2 * network.flow(arc)

    def _headings(self) -> dict[int, int]:
        heading, pending = {self.skeleton.up: NORTH}, [self.skeleton.up]
        for dart in pending:
            arriving = heading[dart] + self.bends[dart]
            darts = self.skeleton.around[self.skeleton.node_of(reverse(dart))]
            onward = darts[(darts.index(reverse(dart)) + 1) % len(darts)]
            for other, turn in ((reverse(dart), 2), (onward, self.before[onward])):
                if other not in heading:
                    heading[other] = (arriving + turn) % 4
                    pending.append(other)
        return heading

    def pieces(self, dart: int) -> list[int]:
        """The heading of each straight piece of the dart."""
        bends = self.bends[dart]
        return [(self.heading[dart] + (n if bends > 0 else -n)) % 4 for n in range(abs(bends) + 1)]
