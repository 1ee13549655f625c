"""A state machine as a scene."""

import re
from collections.abc import Iterable, Sequence

from gadgetcheck.pictures.key import Entry, add_key, add_title
from gadgetcheck.pictures.labels import Sheet, beside
from gadgetcheck.pictures.palette import COLOURS
from gadgetcheck.pictures.scene import (
    INK,
    WHITE,
    Box,
    Line,
    Paint,
    Point,
    Scene,
    Text,
    clipped,
    line,
)
from gadgetcheck.pictures.wires import along, arrow, direction, loop, open_side, route
from puzzles.machine import WIN, Machine

PEN = Paint(None, "59616b", 0.025)
LABEL_SIZE, TAG = 0.23, COLOURS["blue"]
HEIGHT = 0.62
# A label with more rows or columns than this moves to the key, and leaves a number on its arrow.
ROWS, COLUMNS = 3, 26


def machine_scene(machine: Machine, title: str) -> Scene:
    from gadgetcheck.pictures.layout import lay_out

    labels: dict[tuple[str, str], list[str]] = {}
    for source, target, events in machine.transitions:
        labels.setdefault((source, source if events[-1:] == (WIN,) else target), []).append(
            shorten(events)
        )
    names = list(dict.fromkeys([machine.first, *(name for pair in labels for name in pair)]))
    crowded = sum(source != target for source, target in labels) > 4 * len(names)
    tags: dict[tuple[str, ...], str] = {}
    texts = {pair: _rows(rows, tags, crowded or (pair[0] == pair[1] and len(rows) > 2))
             for pair, rows in labels.items()}  # fmt: skip
    captions = {name: Text(0, clipped(name, 24), 0.28) for name in names}
    halves = {name: complex(max(HEIGHT, captions[name].width + 0.3), HEIGHT) / 2 for name in names}
    widest = max((row.width for rows in texts.values() for row in rows), default=0)
    stretch = 1.2 + 0.45 * widest + max(half.real for half in halves.values()) + 0.8 * crowded
    at = {name: point * stretch for name, point in lay_out(names, list(labels)).items()}
    if at[machine.first].real > sum(at.values()).real / len(at):
        at = {name: -point.conjugate() for name, point in at.items()}

    scene, sheet = Scene(title), Sheet()
    wires = _wires(list(labels), at, halves, machine.first)
    for wire in wires.values():
        scene.under += arrow(wire, PEN, 0.2)
        sheet.add_wire(wire)
    for name in names:
        paint = Paint("e9edf2" if name == machine.first else WHITE, INK, 0.03)
        scene.over += [Box(at[name], 2 * halves[name], HEIGHT / 2, paint)]
        scene.over += [captions[name]._replace(at=at[name])]
        sheet.add_box(at[name], halves[name])
    for (source, target), rows in texts.items():
        wire = wires[source, target]
        spots = list(beside(wire))
        if source == target:
            spots.insert(0, (along(wire, 0.5), direction(along(wire, 0.5) - at[source])))
        scene.over += sheet.place(rows, spots, 0.1)
    scene.include([*scene.over, *(line(wire, PEN) for wire in wires.values())])
    add_key(scene, [entry for rows, tag in tags.items() for entry in _explained(tag, rows)])
    add_title(scene)
    scene.include((), 0.25)
    return scene


def shorten(events: Sequence[str]) -> str:
    text = re.sub(r"\benter ([^,]+), leave ", r"\1 → ", ", ".join(events))
    return text or "(nothing)"


def _rows(rows: list[str], tags: dict[tuple[str, ...], str], cramped: bool) -> list[Text]:
    if cramped or len(rows) > ROWS or max(map(len, rows)) > COLUMNS:
        tag = tags.setdefault(tuple(sorted(rows)), str(len(tags) + 1))
        return [Text(0, tag, LABEL_SIZE, TAG, bold=True)]
    return [Text(0, row, LABEL_SIZE) for row in rows]


def _explained(tag: str, rows: Iterable[str]) -> list[Entry]:
    first, *rest = rows
    number = Text(0, tag, LABEL_SIZE, TAG, bold=True)
    return [Entry((number,), first, 0.3, True), *(Entry((), f"or {row}", 0) for row in rest)]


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
