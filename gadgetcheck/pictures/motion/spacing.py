"""Turning the order of a wiring's lines into distances that leave room for the lettering."""

from collections.abc import Iterable, Sequence
from itertools import pairwise

from gadgetcheck.pictures.motion.boxes import BAND, LONGEST_PORT, PITCH, least_size
from gadgetcheck.pictures.motion.wiring import FRAME, Wiring
from gadgetcheck.pictures.scene import Point, Text, clipped
from puzzles.families.systems import System

# The least distance between two lines.
GAP = 0.35
# Two lines, and the least distance between them.
Span = tuple[float, float, float]


def outer_name(port: str) -> Text:
    return Text(0, clipped(port, 24), 0.3, bold=True)


def spread_out(wiring: Wiring, system: System, insets: Sequence[Point]) -> None:
    """`insets` are the sizes of what the parts' boxes must hold."""
    across: list[Span] = []
    down: list[Span] = []
    # The room that the names of ports take to the left of a line, and to the right.
    left: dict[float, float] = {}
    right: dict[float, float] = {}
    for number, (name, machine) in enumerate(system.parts):
        low, high = wiring.boxes[number + 1]
        rows = sorted({wiring.ports[number, port][0].imag for port in machine.ports})
        least = least_size(machine, name, insets[number])
        across.append((low.real, high.real, least.real))
        down.append((low.imag, high.imag, least.imag))
        down += [(low.imag, rows[0], BAND + GAP), *((*pair, PITCH) for pair in pairwise(rows))]
        room = 0.15 + max(Text(0, clipped(port, LONGEST_PORT), 0.2).width for port in machine.ports)
        left[low.real] = max(room, left.get(low.real, 0))
        right[high.real] = max(room, right.get(high.real, 0))
    xs = sorted({point.real for point in wiring.points()})
    across += [(a, b, right.get(a, 0) + left.get(b, 0) + 0.2) for a, b in pairwise(xs)]
    for side in wiring.boxes[0]:
        doors = [(wiring.wires[FRAME, name][0], outer_name(name).width) for name in system.ports]
        row = sorted((at.real, width) for at, width in doors if at.imag == side.imag)
        across += [(a, b, (one + other) / 2 + 0.25) for (a, one), (b, other) in pairwise(row)]
    x, y = _spaced(xs, across), _spaced(sorted({point.imag for point in wiring.points()}), down)
    wiring.move(lambda point: complex(x[point.real], y[point.imag]))


def _spaced(lines: Sequence[float], spans: Iterable[Span]) -> dict[float, float]:
    """The least coordinates, in the same order, that give each span its length."""
    before: dict[float, list[tuple[float, float]]] = {each: [] for each in lines}
    for first, last, length in [*spans, *((*pair, GAP) for pair in pairwise(lines))]:
        before[last].append((first, length))
    at: dict[float, float] = {}
    for each in lines:
        at[each] = max((at[first] + length for first, length in before[each]), default=0)
    return at
