"""Putting labels where they cover least of what is drawn."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from math import ceil, floor, inf

from gadgetcheck.pictures.palette import heading
from gadgetcheck.pictures.scene import Line, Point, Text
from gadgetcheck.pictures.wires import along, direction

GRAIN = 0.08
# Diagonals first, since edges most often run straight across or down.
AROUND = tuple(
    heading(-sixteenth / 16) for sixteenth in (2, 6, 14, 10, 0, 8, 4, 12, *range(1, 16, 2))
)
# How far along a wire a label may stand, best first.
SHARES = (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74)


class Sheet:
    """A coarse raster of the ink so far."""

    def __init__(self) -> None:
        self._ink: dict[tuple[int, int], int] = {}

    def add_wire(self, wire: Line) -> None:
        for start, end in pairwise(wire):
            steps = min(ceil(abs(end - start) / GRAIN) + 1, 500)
            for step in range(steps + 1):
                point = start + (end - start) * step / steps
                self._ink.setdefault((floor(point.real / GRAIN), floor(point.imag / GRAIN)), 2)

    def add_box(self, at: Point, half: Point) -> None:
        self._ink.update(dict.fromkeys(_grains(at, half), 3))

    def place(
        self,
        rows: Sequence[Text],
        spots: Iterable[tuple[Point, Point]],
        gap: float,
        clear: float = 0,
    ) -> list[Text]:
        """Stack the rows `gap` away from one of the spots, each a point and a direction from it.

        If they must be `clear` of all ink by some margin, and no spot allows it, place nothing.
        """
        pitch = rows[0].size * 1.2
        half = complex(max(row.width for row in rows), pitch * (len(rows) - 0.25)) / 2
        best, least = 0j, inf
        for rank, (point, way) in enumerate(spots):
            # Push the box out until its nearest side or corner is at the gap.
            x, y = (max(-1, min(1, part * 2.2)) for part in (way.real, way.imag))
            middle = point + way * gap + complex(x * half.real, y * half.imag)
            ink = sum(self._ink.get(grain, 0) for grain in _grains(middle, half + clear * 1j))
            cost = inf if ink and clear else rank / 8 + ink
            if cost < least:
                best, least = middle, cost
            if least <= rank / 8:
                break
        if least == inf:
            return []
        self.add_box(best, half + GRAIN / 2)
        top = best - pitch * (len(rows) - 1) / 2 * 1j
        return [row._replace(at=top + pitch * number * 1j) for number, row in enumerate(rows)]


def around(point: Point) -> list[tuple[Point, Point]]:
    return [(point, way) for way in AROUND]


def beside(wire: Line) -> Iterator[tuple[Point, Point]]:
    """Spots along a wire, from the middle outwards, and on the outer side of its bow first."""
    outwards = along(wire, 0.5) - (wire[0] + wire[-1]) / 2
    for share in SHARES:
        normal = -1j * direction(along(wire, share + 0.02) - along(wire, share - 0.02))
        if (outwards / normal).real < -1e-6:
            normal = -normal
        yield along(wire, share), normal
        yield along(wire, share), -normal


def _grains(at: Point, half: Point) -> Iterator[tuple[int, int]]:
    low, high = (at - half) / GRAIN, (at + half) / GRAIN
    return product(range(floor(low.real), ceil(high.real)), range(floor(low.imag), ceil(high.imag)))
