"""A state machine as a scene."""

import re
from collections.abc import Sequence
from copy import deepcopy
from itertools import chain, combinations

from gadgetcheck.pictures.labels import SHARES, Sheet, beside
from gadgetcheck.pictures.palette import COLOURS
from gadgetcheck.pictures.scene import (
    INK,
    WHITE,
    Box,
    Entry,
    Line,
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
from gadgetcheck.pictures.wires import along, arrow, loop, open_side, route
from puzzles.model.conditions import equals
from puzzles.model.specification import WIN, Specification

PEN = Paint(None, "59616b", 0.025)
LABEL_SIZE, TAG_RADIUS, HEIGHT = 0.25, 0.2, 0.66
# A label with more rows or columns than this moves to the key, as does one that finds no room.
ROWS, COLUMNS = 3, 26
SMALL = 8
# A page does not draw a machine of more states than this beside a gadget.
MOST_STATES = 40
PRESENT = "8fdff0"
# A source and a target, and the labels of the transitions between them.
Pair = tuple[str, str]
Labels = dict[Pair, list[str]]
OPPOSITE = {"enter": "leave", "leave": "enter"}


def is_crowded(machine: Specification) -> bool:
    return sum("~" not in name for name in machine.names) > MOST_STATES


def present_scene(machine: Specification, subject: Subject) -> Scene:
    """The machine, with a halo round the state that it is in, or the arrow that it is on."""
    scene, halos = _with_halos(machine)
    onward = {step.source: step.target for step in machine.arrows.values()}
    looks = {}
    for value, name in enumerate(machine.names):
        source, between, _ = name.partition("~")
        target = value
        while "~" in machine.names[target] and target in onward:
            target = onward[target]
        # An arrow that ends in a win is a loop.
        end = machine.names[target].partition("~")[0]
        looks[value] = halos.get((source, end) if between else name, ())
        words = f"on its way from {source}" if between else f"state {name}"
        scene.remarks.append((words, equals(0, value)))
    # The halo lies under the whole drawing.
    scene.pieces, scene.over = [Sprite(0, 0, looks, body=())], [*scene.under, *scene.over]
    scene.under = []
    return scene


def machine_scene(machine: Specification) -> Scene:
    return _with_halos(machine)[0]


def _with_halos(machine: Specification) -> tuple[Scene, dict[str | Pair, Look]]:
    labels, reversible = _arrows_of(machine)
    names = dict.fromkeys([machine.first, *(name for pair in labels for name in pair)])
    captions = {name: Text(0, clipped(name, 24), 0.3) for name in names}
    halves = {name: complex(max(HEIGHT, captions[name].width + 0.3), HEIGHT) / 2 for name in names}
    tight = _positions(labels, halves, machine.first)
    # A small machine spreads out until its labels fit. If they never do, it stays tight.
    for spread in (1, 1.25, 1.5, 1.8, 2.1, 1) if len(names) <= SMALL else (1,):
        at = {name: point * spread for name, point in tight.items()}
        wires, sheet = _wires(list(labels), at, halves, machine.first), Sheet()
        for wire in wires.values():
            sheet.add_wire(wire)
        for name in names:
            sheet.add_box(at[name], halves[name])
        placed, crowded = _place_labels(deepcopy(sheet), labels, wires)
        if not crowded:
            break
    scene = Scene(key_spacing=(0.48, 2.2))
    scene.under = [s for pair, wire in wires.items() for s in _arrow(wire, pair in reversible)]
    for name in names:
        paint = Paint("e9edf2" if name == machine.first else WHITE, INK, 0.03)
        scene.over.append(Box(at[name], 2 * halves[name], HEIGHT / 2, paint))
        scene.over.append(captions[name]._replace(at=at[name]))
    for text in chain(*placed.values()):
        scene.over.append(text)
        sheet.add_box(text.at, complex(text.width, text.size) / 2)
    rest = [(wires[pair], rows) for pair, rows in labels.items() if not placed.get(pair)]
    scene.key = _add_numbers(scene, sheet, rest)
    if reversible:
        scene.key.append(Entry(_arrow((-0.45, 0.45), True), "reversible: b → a undoes a → b", 0.9))
    scene.include([*scene.over, *scene.under])
    halos: dict[str | Pair, Look] = {
        name: (Box(at[name], 2 * halves[name] + 0.3 + 0.3j, HEIGHT / 2 + 0.15, Paint(PRESENT)),)
        for name in names
    }
    for pair, wire in wires.items():
        halos[pair] = (line(wire, Paint(None, PRESENT, 0.25, rounded=True)),)
        halos.setdefault(pair[::-1], halos[pair])
    return scene, halos


def _arrow(wire: Line, reversible: bool) -> Look:
    if not reversible:
        return arrow(wire, PEN, 0.24)
    _, head = arrow(wire[::-1], PEN, 0.22)
    return *arrow(wire, PEN, 0.24), head._replace(paint=PEN._replace(fill=WHITE, width=0.02))


def _is_short(rows: list[str]) -> bool:
    return len(rows) <= ROWS and max(map(len, rows)) <= COLUMNS


def _positions(labels: Labels, halves: dict[str, Point], first: str) -> dict[str, Point]:
    from gadgetcheck.pictures.layout import lay_out

    at = lay_out(list(halves), list(labels))
    closest = min((abs(a - b) for a, b in combinations(at.values(), 2)), default=1)
    wanted = 0.8 + 1.3 * max(half.real for half in halves.values()) + 0.4 * len(labels) / len(at)
    at = {name: point * min(wanted / closest, 3) for name, point in at.items()}
    if at[first].real > sum(at.values()).real / len(at):
        return {name: -point.conjugate() for name, point in at.items()}
    return at


def _place_labels(
    sheet: Sheet, labels: Labels, wires: dict[Pair, Line]
) -> tuple[dict[Pair, list[Text]], bool]:
    """The labels that stand beside their arrows, and whether the picture is crowded.

    In a crowd it is hard to tell to which arrow a label belongs, so only loops keep theirs.
    """
    placed = {}
    for pair, rows in labels.items():
        if _is_short(rows):
            spots = list(beside(wires[pair]))[: 1 if pair[0] == pair[1] else None]
            placed[pair] = sheet.place(
                [Text(0, row, LABEL_SIZE) for row in rows], spots, 0.17, 0.02
            )
    missing = [not texts for (source, target), texts in placed.items() if source != target]
    crowded = 12 * sum(missing) > len(missing)
    return {(a, b): texts for (a, b), texts in placed.items() if a == b or not crowded}, crowded


def _add_numbers(scene: Scene, sheet: Sheet, arrows: list[tuple[Line, list[str]]]) -> list[Entry]:
    """Put a number on each arrow, and return what the numbers mean."""
    numbers: dict[str, int] = {}
    for wire, rows in arrows:
        spots = [(along(wire, share), 0) for share in SHARES]
        tag = _tag(numbers.setdefault(" or ".join(sorted(rows)), len(numbers) + 1))
        (room,) = sheet.place([Text(0, "00", 2 * TAG_RADIUS)], spots, 0)
        scene.over += shifted(tag, room.at)
    return [Entry(_tag(number), meaning, 2 * TAG_RADIUS) for meaning, number in numbers.items()]


def _tag(number: int) -> Look:
    blue = COLOURS["blue"]
    return disc(0, TAG_RADIUS, Paint(WHITE, blue, 0.02)), Text(0, str(number), 0.22, blue, True)


def _wires(
    pairs: list[Pair], at: dict[str, Point], halves: dict[str, Point], first: str
) -> dict[Pair, Line]:
    """A wire for each pair, from rim to rim, and one from "" that marks the first state."""
    between = [(a, b) for a, b in pairs if a != b]
    room = 0.4 + 0.3 * max(half.real for half in halves.values())
    wires = dict(zip(between, route([(at[a], at[b]) for a, b in between], 0.5, room), strict=True))
    taken: dict[str, list[Point]] = {name: [] for name in at}
    for (a, b), wire in wires.items():
        taken[a].append(along(wire, 0.2))
        taken[b].append(along(wire, 0.8))
    for a, b in [*(pair for pair in pairs if pair[0] == pair[1]), ("", first)]:
        way = open_side(at[b], taken[b])
        reach = way * (0.5 + HEIGHT / 2 + abs(way.real) * (halves[b].real - HEIGHT / 2))
        wires[a, b] = loop(at[b], reach) if a else (at[b] + reach, at[b])
        taken[b].append(at[b] + reach)

    def from_rim(wire: Line, name: str) -> Line:
        """The wire from where it leaves the state's box."""
        straight = halves[name].real - HEIGHT / 2
        for step in range(1, 400):
            offset = along(wire, step / 400) - at[name]
            if abs(complex(max(0, abs(offset.real) - straight), offset.imag)) > HEIGHT / 2 + 0.02:
                return offset + at[name], *wire[step * (len(wire) - 1) // 400 + 1 :]
        return wire

    return {
        (a, b): from_rim((from_rim(wire, a) if a else wire)[::-1], b)[::-1]
        for (a, b), wire in wires.items()
    }


def _arrows_of(machine: Specification) -> tuple[Labels, set[Pair]]:
    """The arrows, and those of them that also stand for the way back.

    Puzzles are reversible, so the way back is nearly always the same events undone.
    """
    between: dict[Pair, list[tuple[str, ...]]] = {}
    for source, target, events in machine.transitions:
        # Nothing is known of a play after it is won, so a win leads nowhere new.
        between.setdefault((source, source if WIN in events else target), []).append(events)
    labels: Labels = {}
    reversible = set()
    for (source, target), plays in between.items():
        if (target, source) in labels and set(map(_undone, plays)) == set(between[target, source]):
            reversible.add((target, source))
        else:
            labels[source, target] = [_shortened(events) for events in plays]
    return labels, reversible


def _undone(events: Sequence[str]) -> tuple[str, ...]:
    parts = (event.partition(" ") for event in reversed(events))
    return tuple(f"{OPPOSITE.get(verb)} {port}" for verb, _, port in parts)


def _shortened(events: Sequence[str]) -> str:
    return re.sub(r"\benter ([^,]+), leave ", r"\1 → ", ", ".join(events))
