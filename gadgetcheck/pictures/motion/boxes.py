"""A machine as the papers draw it: a box with its ports on two sides, and an arrow for each way."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from math import ceil, sqrt
from typing import NamedTuple

from gadgetcheck.pictures.labels import Sheet
from gadgetcheck.pictures.palette import COLOURS
from gadgetcheck.pictures.scene import (
    GREY,
    INK,
    Box,
    Entry,
    Line,
    Look,
    Paint,
    Point,
    Scene,
    Shape,
    Text,
    clipped,
    disc,
    line,
    shifted,
)
from gadgetcheck.pictures.wires import STEPS, along, arrow, loop, trimmed
from puzzles.model.machines import Machine

# The distance between ports, and the height of the band that holds the caption.
PITCH, BAND = 0.7, 0.4
LONGEST_PORT = 16
WAY, SHUT = Paint(None, INK, 0.035), Paint(None, "b4bac3", 0.025, (0.06, 0.06))
NEXT = Text(0, "", 0.2, COLOURS["blue"])
KEY = {
    WAY: Entry(arrow((-0.3, 0.3), WAY), "a way through", 0.6),
    SHUT: Entry((line((-0.3, 0.3), SHUT),), "shut in this state", 0.6),
    NEXT.colour: Entry((NEXT._replace(words="s"),), "the state that it leads to", 0.15),
}
IN_A_ROW = 4


def key_of(shapes: Iterable[Shape]) -> list[Entry]:
    """The entries for what is among these shapes."""
    used = {shape.colour if isinstance(shape, Text) else shape.paint for shape in shapes}
    return [entry for style, entry in KEY.items() if style in used]


class Seat(NamedTuple):
    """Where a port is: on the left (-1) or right (1), and in which row from the top."""

    side: int
    row: int


def seats(machine: Machine) -> dict[str, Seat]:
    """The ports, clockwise, seated so that as many tunnels as possible run straight across."""
    ports, rows = machine.ports, (len(machine.ports) + 1) // 2
    ring = [Seat(1, row) for row in range(rows)] + [Seat(-1, row) for row in range(rows)][::-1]
    tunnels = {each.traversal for each in machine.transitions}

    def merit(seated: dict[str, Seat]) -> tuple[int, int]:
        pairs = [(seated[entry], seated[exit]) for entry, exit in tunnels]
        across = [(a, b) for a, b in pairs if a.side != b.side]
        straight = sum(a.row == b.row for a, b in across)
        return len(across) + straight, sum(b.side for _, b in across)

    # The first port is tried at the top left first. Of an odd number, one seat stays free.
    turns = (ring[first - 1 :] + ring[: first - 1] for first in range(len(ring)))
    return max((dict(zip(ports, turn, strict=False)) for turn in turns), key=merit, default={})


def least_size(machine: Machine, name: str, inset: Point = 0) -> Point:
    """`inset` is the size of what it must hold under its caption."""
    captions = [_caption(name, state).width + 0.3 for state in machine.states]
    labels = [2 * _label([state]).width + 0.9 for state in machine.states]
    return complex(max(1.5, *captions, *labels, inset.real), BAND + inset.imag if inset else 0)


@dataclass
class MachineBox:
    """A machine between two corners, with its ports at the points given."""

    machine: Machine
    name: str
    low: Point
    high: Point
    ports: Mapping[str, Point]

    def outline(self) -> Shape:
        size = self.high - self.low
        return Box(self.low + size / 2, size, 0.12, Paint("f4f6f9", INK, 0.03))

    def dots(self) -> Iterator[Shape]:
        return (disc(point, 0.055, Paint(INK)) for point in self.ports.values())

    def port_names(self, size: float) -> Iterator[Shape]:
        """Each stands outside the box, above its port's wire."""
        for port, point in self.ports.items():
            text = Text(0, clipped(port, LONGEST_PORT), size)
            yield text._replace(at=point + self.outwards(port) * (text.width / 2 + 0.1) - 0.2j)

    @property
    def heading(self) -> Point:
        return complex((self.low + self.high).real / 2, self.low.imag + BAND * 0.65)

    def outwards(self, port: str) -> int:
        return 1 if 2 * self.ports[port].real > (self.low + self.high).real else -1

    def tunnel(self, entry: str, exit: str) -> Line:
        start, end, width = self.ports[entry], self.ports[exit], (self.high - self.low).real
        if entry == exit:
            return loop(start, -0.42 * self.outwards(entry))
        if start.imag == end.imag:
            return start, end
        # A tunnel between ports of one side bends round those that lie between them.
        depth = min(0.75 * width, 0.75 * abs(end - start)) if start.real == end.real else width / 3
        near, far = start - depth * self.outwards(entry), end - depth * self.outwards(exit)
        return tuple(
            (1 - t) ** 3 * start + 3 * t * (1 - t) * ((1 - t) * near + t * far) + t**3 * end
            for t in (step / STEPS for step in range(STEPS + 1))
        )

    @cached_property
    def _tunnels(self) -> dict[tuple[str, str], Line]:
        """Every pair of ports that some state joins, either way."""
        pairs = {(min(each.traversal), max(each.traversal)) for each in self.machine.transitions}
        return {pair: self.tunnel(*pair) for pair in sorted(pairs)}

    @cached_property
    def _ways(self) -> dict[str, dict[tuple[str, str], list[str]]]:
        """For each state and traversal, the states that it leads to."""
        ways: dict[str, dict[tuple[str, str], list[str]]] = {s: {} for s in self.machine.states}
        for each in self.machine.transitions:
            ways[each.source].setdefault(each.traversal, []).append(each.target)
        return ways

    def look(self, state: str, inset: Look = ()) -> Look:
        """An `inset`, whose middle is at 0, takes the place of the arrows."""
        ways, sheet = self._ways[state], Sheet()
        shapes: list[Shape] = [_caption(self.name, state)._replace(at=self.heading)]
        if inset:
            return (*shapes, *shifted(inset, (self.low + self.high + BAND * 1j) / 2))
        for (one, other), wire in self._tunnels.items():
            sheet.add_wire(wire)
            if (one, other) not in ways and (other, one) not in ways:
                shapes.append(line(wire, SHUT))
        for entry, exit in ways:
            # A shaft stops short of the opposite arrow's tip, which it would blunt.
            is_two_way = entry != exit and (exit, entry) in ways
            shapes += arrow(trimmed(self.tunnel(entry, exit), 0.2 * is_two_way, 0.06), WAY)
        for (entry, exit), targets in ways.items():
            if targets != [state]:
                wire = self.tunnel(entry, exit)
                shares = (0.5,) if entry == exit else (0.74, 0.66, 0.8)
                sides = (-self.outwards(entry),) if entry == exit else (-1j, 1j)
                spots = [(along(wire, share), side) for share in shares for side in sides]
                shapes += sheet.place([_label(targets)], spots, 0.09)
        return tuple(shapes)


def lone_box(machine: Machine, name: str = "", low: Point = 0, inset: Point = 0) -> MachineBox:
    """A box of the least size."""
    least, seated = least_size(machine, name, inset), seats(machine)
    ports = {
        port: low + complex(least.real * (side > 0), BAND + PITCH * (row + 0.5))
        for port, (side, row) in seated.items()
    }
    size = complex(least.real, max(least.imag, BAND + PITCH * ((len(seated) + 1) // 2)))
    return MachineBox(machine, name, low, low + size, ports)


def _caption(name: str, state: str) -> Text:
    words = f"{clipped(name, 16)}: {clipped(state, 16)}" if name else clipped(state, 24)
    return Text(0, words, 0.25, bold=True)


def _label(states: list[str]) -> Text:
    return NEXT._replace(words=clipped(", ".join(states), 12))


def states_scene(machine: Machine) -> Scene:
    """A machine in all its states, side by side."""
    box, one = lone_box(machine), Scene()
    fixed = [*box.dots(), *box.port_names(0.25)]
    one.include([box.outline(), *fixed], 0.3)
    size, scene = one.high - one.low, Scene()
    states = list(dict.fromkeys([machine.start, *machine.states]))
    columns = max(IN_A_ROW, ceil(sqrt(len(states))))
    for number, state in enumerate(states):
        row, column = divmod(number, columns)
        scene.over += shifted(
            [box.outline(), *box.look(state), *fixed], complex(column * size.real, row * size.imag)
        )
    if len(states) > 1:
        scene.over.append(Text(complex(box.high.real / 2, -0.2), "start", 0.22, GREY))
    scene.include(scene.over)
    scene.key = key_of(scene.over)
    return scene
