"""Wires between boxes, along the lines of a grid, that cross only where they must.

Only the order of the grid's lines counts. Before each wire is laid, the lines in use get the even
numbers, so a free line runs between any two things and a wire finds a way wherever there is one.
"""

from cmath import phase
from collections.abc import Callable, Iterable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import pairwise
from math import tau

from gadgetcheck.pictures.scene import Point, bounds
from gadgetcheck.pictures.wires import direction

BEND, CROSSING = 3, 1000
# A few seconds of searching. Wires that take longer would be too many to follow anyway.
MOST_STEPS = 500_000
# A point, and the direction in which a wire comes to it or leaves it.
Heading = tuple[Point, Point]
# A part's number and the name of a port of it. The system's own ports are those of the frame.
End = tuple[int, str]
FRAME = -1


class TooTangled(Exception):
    """Laying the wires would take too long."""


class Wiring:
    """`boxes` are pairs of corners, and the first is the frame round all the others."""

    def __init__(
        self, boxes: Sequence[tuple[Point, Point]], ports: dict[End, Heading], outer: Sequence[End]
    ) -> None:
        self.boxes, self.ports, self.outer = list(boxes), dict(ports), outer
        # Each wire begins at its own end, and stops at another end or on another wire.
        self.wires: dict[End, list[Point]] = {}
        self.junctions: list[Point] = []
        self.cost = self.steps = 0

    def points(self) -> Iterator[Point]:
        yield from (corner for box in self.boxes for corner in box)
        yield from (point for point, _ in self.ports.values())
        yield from (point for wire in self.wires.values() for point in wire)

    def move(self, new: Callable[[Point], Point]) -> None:
        """Ports keep their directions, so only finished wiring may be turned."""
        self.boxes = [bounds(map(new, corners)) for corners in self.boxes]
        self.ports = {name: (new(point), way) for name, (point, way) in self.ports.items()}
        self.wires = {name: list(map(new, wire)) for name, wire in self.wires.items()}
        self.junctions = list(map(new, self.junctions))

    def join(self, end: End, port: End) -> None:
        """Lay the first wire of a place, which serves both of its ends."""
        self._make_room()
        point, way = self.ports[port]
        self._lay(end, {(point, -way)})
        self.wires[port] = self.wires[end][::-1]

    def branch(self, end: End, before: End, after: End) -> None:
        """Join an end to its place, so that clockwise it comes between these two."""
        self._make_room()
        self._lay(end, {*self._flank(before, 1j), *self._flank(after, -1j)})
        self.junctions.append(self.wires[end][-1])

    def _make_room(self) -> None:
        points = list(self.points())
        xs = {x: 2 * rank for rank, x in enumerate(sorted({point.real for point in points}))}
        ys = {y: 2 * rank for rank, y in enumerate(sorted({point.imag for point in points}))}
        self.move(lambda point: complex(xs[point.real], ys[point.imag]))

    def _flank(self, end: End, turn: Point) -> Iterator[Heading]:
        """The ways to meet one side of an end's wire before its first junction."""
        steps = list(_steps(self.wires[end]))
        for (point, way), (_, onwards) in pairwise(steps):
            if point in self.junctions:
                return
            if way == onwards:
                yield point, way * turn

    def _starts(self, end: End) -> list[Heading]:
        if end in self.ports:
            return [self.ports[end]]
        low, high = self.boxes[0]
        starts = [(point, way * 1j) for point, way in _rim(low, high)]
        at = self.outer.index(end)
        ring = [*self.outer[at:], *self.outer[:at]]
        laid = [self.wires[name][0] for name in ring if name in self.wires]
        if not laid:
            return starts

        def angle(point: Point) -> float:
            return (phase(point - (low + high) / 2) - phase(laid[-1] - (low + high) / 2)) % tau

        return [start for start in starts if 0 < angle(start[0]) < (angle(laid[0]) or tau)]

    def _lay(self, end: End, goals: set[Heading]) -> None:
        """The cheapest way to one of the goals, by A*."""
        walls = {point for low, high in self.boxes for point, _ in _rim(low, high)}
        taken = {point for wire in self.wires.values() for point, _ in _steps(wire)}
        self.steps += len(taken) // 4
        low, high = bounds(point for point, _ in goals)
        queue: list[tuple[float, int, int, Point, Point, list[Point]]] = []
        seen = set()

        def consider(cost: int, point: Point, way: Point, corners: list[Point]) -> None:
            self.steps += 1
            across = max(low.real - point.real, point.real - high.real, 0)
            down = max(low.imag - point.imag, point.imag - high.imag, 0)
            heappush(queue, (cost + across + down, self.steps, cost, point, way, corners))

        for start, way in self._starts(end):
            consider(0, start + way, way, [start])
        while self.steps < MOST_STEPS:
            _, _, cost, point, way, corners = heappop(queue)
            if (point, way) in goals:
                self.wires[end], self.cost = [*corners, point], self.cost + cost
                return
            # Only on an odd line does a wire meet another squarely, and nowhere near its corners.
            is_crossing = point in taken
            on_free_line = (point.imag if way.real else point.real) % 2
            if (point, way) in seen or point in walls or (is_crossing and not on_free_line):
                continue
            seen.add((point, way))
            cost += 1 + CROSSING * is_crossing
            consider(cost, point + way, way, corners)
            for turned in () if is_crossing else (way * 1j, way * -1j):
                consider(cost + BEND, point + turned, turned, [*corners, point])
        raise TooTangled


def _steps(corners: Iterable[Point]) -> Iterator[Heading]:
    """Each point of the grid that a wire comes to."""
    for start, end in pairwise(corners):
        way = direction(end - start)
        yield from ((start + way * step, way) for step in range(1, round(abs(end - start)) + 1))


def _rim(low: Point, high: Point) -> Iterator[Heading]:
    return _steps([low, complex(high.real, low.imag), high, complex(low.real, high.imag), low])
