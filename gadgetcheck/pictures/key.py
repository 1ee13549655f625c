"""The title above a picture and the key below it."""

from collections.abc import Sequence
from math import ceil
from textwrap import wrap
from typing import NamedTuple

from gadgetcheck.pictures.scene import Look, Scene, Shape, Text, shifted

SIZE, COLOUR = 0.25, "4a5059"


class Entry(NamedTuple):
    """A sample, `width` across and centred on 0, and what it means."""

    sample: Look
    meaning: str
    width: float


def add_key(scene: Scene, entries: Sequence[Entry], pitch: float = 0.6, tab: float = 0.05) -> None:
    """Entries flow in rows that are `pitch` apart, each starting at a multiple of `tab`."""
    left = scene.low.real
    room = max(scene.high.real - left, 7.5)
    x, y = 0.0, scene.high.imag + 0.55
    shapes: list[Shape] = []
    for sample, meaning, width in entries:
        rows = wrap(meaning, int(room / SIZE / 0.55), max_lines=12, placeholder="…") or [""]
        texts = [
            Text(complex(width / 2 + 0.1, 1.3 * SIZE * number), row, SIZE, COLOUR, flush=True)
            for number, row in enumerate(rows)
        ]
        length = width + 0.1 + max(text.width for text in texts)
        if x and (x + length > room or len(rows) > 1):
            x, y = 0, y + pitch
        shapes += shifted([*sample, *texts], complex(left + x + width / 2, y))
        x = room if len(rows) > 1 else ceil((x + length + 0.3) / tab) * tab
        y += texts[-1].at.imag
    scene.over += shapes
    scene.include(shapes)


def add_title(scene: Scene) -> None:
    size = 0.32 * scene.zoom
    columns = max(56, int((scene.high - scene.low).real / size / 0.58))
    rows = wrap(scene.title, columns, max_lines=3, placeholder="…")
    shapes = [
        Text(scene.low - (len(rows) - number) * size * 1.3j, row, size, bold=True, flush=True)
        for number, row in enumerate(rows)
    ]
    scene.still += shapes
    scene.include(shapes)
