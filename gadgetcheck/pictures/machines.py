"""A state machine as a scene."""

import re
from collections.abc import Sequence
from copy import deepcopy

from gadgetcheck.pictures.key import Entry, add_key, add_title
from gadgetcheck.pictures.labels import Sheet, beside
from gadgetcheck.pictures.palette import COLOURS
from gadgetcheck.pictures.scene import (
    INK,
    WHITE,
    Box,
    Line,
    Look,
    Paint,
    Point,
    Scene,
    Text,
    clipped,
    disc,
    shifted,
)
from gadgetcheck.pictures.wires import along, arrow, loop, open_side, route
from puzzles.machine import WIN, Machine

PEN = Paint(None, "59616b", 0.025)
LABEL_SIZE, TAG_RADIUS, HEIGHT = 0.25, 0.2, 0.66
# A label with more rows or columns than this moves to the key, as does one that finds no room.
ROWS, COLUMNS = 3, 26

# The labels of the transitions from one state to another.
Labels = dict[tuple[str, str], list[str]]


def machine_scene(machine: Machine, title: str) -> Scene:
    labels: Labels = {}
    for source, target, events in machine.transitions:
        # Nothing is known of a play after it is won, so a win leads nowhere new.
        pair = source, source if WIN in events else target
        labels.setdefault(pair, []).append(shorten(events))
    names = dict.fromkeys([machine.first, *(name for pair in labels for name in pair)])
    captions = {name: Text(0, clipped(name, 24), 0.3) for name in names}
    halves = {name: complex(max(HEIGHT, captions[name].width + 0.3), HEIGHT) / 2 for name in names}
    at = _positions(labels, halves, machine.first)
    wires = _wires(list(labels), at, halves, machine.first)
    scene, sheet = Scene(title), Sheet()
    for wire in wires.values():
        scene.under += arrow(wire, PEN, 0.22)
        sheet.add_wire(wire)
    for name in names:
        paint = Paint("e9edf2" if name == machine.first else WHITE, INK, 0.03)
        scene.over.append(Box(at[name], 2 * halves[name], HEIGHT / 2, paint))
        scene.over.append(captions[name]._replace(at=at[name]))
        sheet.add_box(at[name], halves[name])
    key = _add_labels(scene, sheet, labels, wires)
    scene.include([*scene.over, *scene.under])
    add_key(scene, key, pitch=0.48, tab=2.2)
    add_title(scene)
    scene.include((), 0.25)
    return scene


def shorten(events: Sequence[str]) -> str:
    return re.sub(r"\benter ([^,]+), leave ", r"\1 → ", ", ".join(events))


def _is_short(rows: list[str]) -> bool:
    return len(rows) <= ROWS and max(map(len, rows)) <= COLUMNS


def _positions(labels: Labels, halves: dict[str, Point], first: str) -> dict[str, Point]:
    from gadgetcheck.pictures.layout import lay_out

    between = [rows for (source, target), rows in labels.items() if source != target]
    columns = max((len(row) for rows in between if _is_short(rows) for row in rows), default=0)
    stretch = 0.75 + max(half.real for half in halves.values())
    stretch += max(0.035 * columns, 0.15 * len(between) / len(halves))
    at = {name: point * stretch for name, point in lay_out(list(halves), list(labels)).items()}
    if at[first].real > sum(at.values()).real / len(at):
        return {name: -point.conjugate() for name, point in at.items()}
    return at


def _add_labels(
    scene: Scene, sheet: Sheet, labels: Labels, wires: dict[tuple[str, str], Line]
) -> list[Entry]:
    """Label each arrow, or else number it, and return what the numbers mean."""
    trial, placed = deepcopy(sheet), {}
    for pair, rows in labels.items():
        spots = list(beside(wires[pair]))[: 1 if pair[0] == pair[1] else None]
        texts = [Text(0, row, LABEL_SIZE) for row in rows]
        placed[pair] = trial.place(texts, spots, 0.17, clear=0.02) if _is_short(rows) else []
    # Where many labels find no room, it is hard to tell to which arrows the rest belong.
    missing = [not placed[a, b] for a, b in labels if a != b and _is_short(labels[a, b])]
    crowded, left_over = 5 * sum(missing) > len(missing), []
    for (source, target), texts in placed.items():
        if not texts or (crowded and source != target):
            left_over.append((wires[source, target], tuple(sorted(labels[source, target]))))
            continue
        scene.over += texts
        for text in texts:
            sheet.add_box(text.at, complex(text.width, text.size) / 2)
    numbers: dict[tuple[str, ...], int] = {}
    for wire, meaning in left_over:
        spots = [(along(wire, share), 0) for share in (0.5, 0.42, 0.58, 0.34, 0.66, 0.26, 0.74)]
        tag = _tag(numbers.setdefault(meaning, len(numbers) + 1))
        (room,) = sheet.place([Text(0, "00", 2 * TAG_RADIUS)], spots, 0)
        scene.over += shifted(tag, room.at)
    return [
        Entry(_tag(number), " or ".join(meaning), 2 * TAG_RADIUS)
        for meaning, number in numbers.items()
    ]


def _tag(number: int) -> Look:
    blue = COLOURS["blue"]
    return disc(0, TAG_RADIUS, Paint(WHITE, blue, 0.02)), Text(0, str(number), 0.22, blue, True)


def _wires(
    pairs: list[tuple[str, str]], at: dict[str, Point], halves: dict[str, Point], first: str
) -> dict[tuple[str, str], Line]:
    """A wire for each pair, from rim to rim, and one from "" that marks the first state."""
    between = [(a, b) for a, b in pairs if a != b]
    room = max(half.real for half in halves.values()) + 0.3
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
