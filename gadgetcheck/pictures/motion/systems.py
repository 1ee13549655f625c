"""A system of machines as a scene: boxes, wires, and the agent at the place where it stands."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil, sqrt

from gadgetcheck.pictures.motion.boxes import MachineBox, key_of, lone_box, seats
from gadgetcheck.pictures.motion.insets import Drawing, insets_of
from gadgetcheck.pictures.motion.spacing import outer_name, spread_out
from gadgetcheck.pictures.motion.wiring import FRAME, TooTangled
from gadgetcheck.pictures.palette import agent
from gadgetcheck.pictures.scene import (
    GREY,
    INK,
    Box,
    Entry,
    Look,
    Paint,
    Point,
    Scene,
    Sprite,
    Subject,
    Text,
    clipped,
    disc,
    line,
    shifted,
)
from gadgetcheck.pictures.wires import direction
from puzzles.families.systems import System
from puzzles.model.conditions import equals
from puzzles.model.open_puzzle import entering, leaving

WIRE, BORDER = Paint(None, "59616b", 0.03), Paint(None, GREY, 0.025, (0.14, 0.09))
AGENT = agent(0.16)
SEAL: Look = tuple(
    line((-0.1 * way, 0.1 * way), Paint(None, INK, 0.04)) for way in (1 + 1j, 1 - 1j)
)
# How far a port's own stretch of wire sticks out.
LEAD = 0.45
# With more parts than this, wires would be too many to follow, so ports bear their places' numbers.
MOST_WIRED = 24


class _Schematic:
    """The boxes, where the agent stands at each place, and each open port's end and way out."""

    def __init__(self, system: System, insets: Sequence[Point]) -> None:
        self.system, self.scene, self.insets = system, Scene(), insets
        self.boxes: list[MachineBox] = []
        self.stands: dict[int, Point] = {}
        self.doors: dict[str, tuple[Point, Point]] = {}
        if len(system.parts) == 1 and not system.parts[0].name:
            self._lone()
            return
        try:
            self._wired()
        except TooTangled:
            self._numbered()

    def _lead(self, part: int, port: str) -> tuple[Point, Point]:
        """Draw a short wire from a port, and give its end and its direction."""
        start, way = self.boxes[part].ports[port], self.boxes[part].outwards(port)
        self.scene.under.append(line((start, start + LEAD * way), WIRE))
        return start + LEAD * way, way

    def _lone(self) -> None:
        self.boxes.append(lone_box(self.system.parts[0].machine))
        for name, place in self.system.ports.items():
            end, way = self._lead(*self.system.ends_at(place)[0])
            self.stands[place], self.doors[name] = end - 0.17 * way, (end, way)

    def _numbered(self) -> None:
        parts = self.system.parts
        sizes = [lone_box(m, name, 0, self.insets[n]).high for n, (name, m) in enumerate(parts)]
        width, height = max(s.real for s in sizes) + 3, max(s.imag for s in sizes) + 0.6
        for number, (name, machine) in enumerate(parts):
            row, column = divmod(number, ceil(sqrt(len(parts))))
            low = complex(column * width, row * height)
            self.boxes.append(lone_box(machine, name, low, self.insets[number]))
        for number, place in enumerate(self.system.places):
            text = Text(0, clipped(" ".join(place.open) or f"#{number + 1}", 7), 0.22, bold=True)
            for end, way in (self._lead(*each) for each in self.system.ends_at(number)):
                self.scene.over.append(text._replace(at=end + way * (text.width / 2 + 0.08)))
                self.stands[number] = end - 0.17 * way

    def _wired(self) -> None:
        from gadgetcheck.pictures.motion.arrangement import wired

        if len((system := self.system).parts) > MOST_WIRED:
            raise TooTangled
        ends = [
            [*system.ends_at(number), *((FRAME, name) for name in place.open)]
            for number, place in enumerate(system.places)
        ]
        seated = [seats(part.machine) for part in system.parts]
        wiring = wired(seated, [each for each in ends if len(each) > 1], list(system.ports))
        spread_out(wiring, system, self.insets)
        for number, (name, machine) in enumerate(system.parts):
            ports = {port: wiring.ports[number, port][0] for port in machine.ports}
            self.boxes.append(MachineBox(machine, name, *wiring.boxes[number + 1], ports))
        low, high = wiring.boxes[0]
        self.scene.under.append(Box((low + high) / 2, high - low, 0.1, BORDER))
        self.scene.under += (line(w, WIRE) for w in wiring.wires.values())
        self.scene.under += (disc(point, 0.07, Paint(WIRE.stroke)) for point in wiring.junctions)
        for name in system.ports:
            end, inner, *_ = wiring.wires[FRAME, name]
            way = direction(end - inner)
            self.scene.under.append(line((end, end + 0.25 * way), WIRE))
            self.doors[name] = end + 0.25 * way, way
        for number, place in enumerate(ends):
            if len(place) > 1:
                wire = wiring.wires[place[-1]]
                start, end = max(pairwise(wire), key=lambda step: abs(step[1] - step[0]))
                self.stands[number] = wire[0] if place[-1][0] == FRAME else (start + end) / 2


def system_scene(system: System, subject: Subject, draw: Drawing | None = None) -> Scene:
    """With `draw`, a part that is a board or a graph is drawn as that."""
    insets = insets_of(system, draw)
    drawing = _Schematic(system, [each.size for each in insets])
    scene, boxes, stands = drawing.scene, drawing.boxes, drawing.stands
    for number, box in enumerate(boxes):
        looks = {
            value: box.look(state, insets[number].looks.get(state, ()))
            for value, state in enumerate(box.machine.states)
        }
        scene.under.append(box.outline())
        scene.pieces.append(Sprite(number, 0, looks, body=(box.heading - 0.5, box.heading + 0.5)))
        scene.over += [*box.dots(), *(box.port_names(0.2) if box.name else ())]
    sealed = [number for number in range(len(system.places)) if number not in stands]
    for number in sealed:
        part, port = system.ends_at(number)[0]
        stands[number] = boxes[part].ports[port]
        scene.over += shifted(SEAL, stands[number])
    for name, (end, way) in drawing.doors.items():
        text = outer_name(name)
        at = end + way.real * (text.width / 2 + 0.1) + way.imag * 0.25j
        scene.over.append(text._replace(at=at))
        scene.gates[name] = end, 0.22j * way
        for move, route in ((entering(name), (at, end)), (leaving(name), (end, at))):
            scene.routes[move], scene.grips[move] = route, (end, at)
    for move, (part, (entry, exit)) in system.traversed.items():
        tunnel = scene.grips[move] = boxes[part].tunnel(entry, exit)
        scene.routes[move] = tunnel[0], tunnel[-1]
        if insets[part].looks:  # It shows no tunnels, so the reader clicks where to come out.
            scene.grips[move] = tunnel[-1:]
        if state := move.partition(":")[2]:
            scene.words[move] = f"to the state {state}"
    standing = {number: tuple(shifted(AGENT, point)) for number, point in stands.items()}
    scene.pieces.append(Sprite(system.agent, 0, standing, body=()))
    scene.stands = system.agent, stands
    named = {str(end): place for end, place in system.place_of.items()} | system.ports
    scene.spots = {name: [stands[place]] for name, place in named.items()}
    scene.remarks += [
        (f"agent at {(*place.open, place.name)[0]}", equals(system.agent, number))
        for number, place in enumerate(system.places)
    ]
    scene.include([*scene.under, *scene.over])
    plain = (
        piece.looks for piece, inset in zip(scene.pieces, insets, strict=False) if not inset.looks
    )
    scene.key = key_of(shape for looks in plain for look in looks.values() for shape in look)
    scene.key += [Entry(SEAL, "sealed", 0.2)] * bool(sealed)
    return scene
