"""The geometry of edges: straight, bowed or looped, with or without an arrowhead."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from gadgetcheck.pictures.scene import Line, Paint, Path, Point, line

STEPS = 24


def direction(vector: Point) -> Point:
    return vector / abs(vector) if vector else 1


def bowed(start: Point, end: Point, bulge: float) -> Line:
    """A parabola whose middle lies `bulge` to the left of the straight way."""
    if not bulge:
        return start, end
    aside = -4j * bulge * direction(end - start)
    times = (step / STEPS for step in range(STEPS + 1))
    return tuple(start + (end - start) * t + aside * t * (1 - t) for t in times)


def loop(at: Point, reach: Point) -> Line:
    """A teardrop from `at` out to `at + reach` and back."""
    out, back = reach * (4 / 3 - 1j), reach * (4 / 3 + 1j)
    times = (step / STEPS / 2 for step in range(2 * STEPS + 1))
    return tuple(at + 3 * t * (1 - t) * (out * (1 - t) + back * t) for t in times)


def along(wire: Line, share: float) -> Point:
    index, rest = divmod(share * (len(wire) - 1), 1)
    return wire[int(index)] * (1 - rest) + wire[min(int(index) + 1, len(wire) - 1)] * rest


def shortened(wire: Line, by: float) -> Line:
    """The wire without its last stretch, but with at least a third of its length."""
    by = min(by, sum(abs(b - a) for a, b in pairwise(wire)) * 2 / 3)
    points = list(wire)
    while len(points) > 2 and abs(points[-1] - points[-2]) < by:
        by -= abs(points.pop() - points[-1])
    return (*points[:-1], points[-1] + by * direction(points[-2] - points[-1]))


def trimmed(wire: Line, at_start: float, at_end: float) -> Line:
    return shortened(shortened(wire[::-1], at_start)[::-1], at_end)


def arrow(wire: Line, pen: Paint, size: float = 0.19) -> tuple[Path, Path]:
    tip, shaft = wire[-1], shortened(wire, size * 0.7)
    back = size * direction(shaft[-1] - tip)
    head = tip, tip + back * (1 + 0.45j), tip + back * 0.78, tip + back * (1 - 0.45j)
    return line(shaft, pen), line(head, Paint(pen.stroke))


def distance(point: Point, start: Point, end: Point) -> float:
    """From a point to a straight wire."""
    share = min(1, max(0, ((point - start) / (end - start)).real)) if start != end else 0
    return abs(start + share * (end - start) - point)


def open_side(at: Point, neighbours: Iterable[Point]) -> Point:
    """The direction from `at` that is furthest from those of its neighbours."""
    taken = [direction(other - at) for other in neighbours if other != at]
    ways = (-1j * (1j ** (step / 6)) for step in range(24))
    return max(ways, key=lambda way: round(min((abs(way - t) for t in taken), default=0), 3))


def route(ends: Sequence[tuple[Point, Point]], gap: float, room: float) -> list[Line]:
    """A wire for each pair of ends: parallel ones `gap` apart, and all `room` from other ends."""
    parallel: dict[frozenset[Point], list[int]] = defaultdict(list)
    neighbours: dict[Point, list[Point]] = defaultdict(list)
    for number, (start, end) in enumerate(ends):
        parallel[frozenset((start, end))].append(number)
        neighbours[start].append(end)
        neighbours[end].append(start)
    # Looking for vertices in the way takes quadratic time.
    vertices = list(neighbours) if len(ends) <= 400 else []
    wires: list[Line] = [()] * len(ends)
    for numbers in parallel.values():
        start, end = ends[numbers[0]]
        near = [v for v in vertices if v not in (start, end) and distance(v, start, end) < 5 * room]
        detour = _detour(start, end, near, room)
        for rank, number in enumerate(numbers):
            if start == end:
                wire = loop(
                    start, open_side(start, neighbours[start]) * (2 * room + gap * (rank + 1))
                )
            else:
                wire = bowed(start, end, detour + gap * (rank - (len(numbers) - 1) / 2))
            wires[number] = wire if ends[number][0] == start else wire[::-1]
    return wires


def _detour(start: Point, end: Point, obstacles: list[Point], room: float) -> float:
    def clearance(bulge: float) -> float:
        steps = list(pairwise(bowed(start, end, bulge)))
        return min([room, *(distance(point, *step) for point in obstacles for step in steps)])

    if clearance(0) == room:
        return 0
    return max((room * times for times in (0, 1, -1, 2, -2, 3, -3)), key=clearance)
