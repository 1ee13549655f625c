"""The title above a picture and the key below it."""

from collections.abc import Sequence
from textwrap import wrap
from typing import NamedTuple

from gadgetcheck.pictures.scene import GREY, Look, Scene, Shape, Text, clipped, shifted

SIZE = 0.25


class Entry(NamedTuple):
    """A sample, `width` across and centred on 0, and what it means."""

    sample: Look
    meaning: str
    width: float = 0.5
    new_row: bool = False


def add_key(scene: Scene, entries: Sequence[Entry]) -> None:
    left = scene.low.real
    room = max(scene.high.real - left, 6)
    x, y = 0.0, scene.high.imag + 0.55
    shapes: list[Shape] = []
    for sample, meaning, width, new_row in entries:
        text = Text(width / 2 + 0.1, clipped(meaning, 200), SIZE, GREY, flush=True)
        length = width + 0.1 + text.width
        if x and (new_row or x + length > room):
            x, y = 0, y + 0.5
        shapes += shifted([*sample, text], complex(left + x + width / 2, y))
        x += length + 0.35
    scene.over += shapes
    scene.include(shapes)


def add_title(scene: Scene) -> None:
    size = 0.32 * scene.zoom
    columns = max(30, int((scene.high - scene.low).real / size / 0.58))
    rows = wrap(scene.title, columns, max_lines=3, placeholder="…")
    shapes = [
        Text(scene.low - (len(rows) - number) * size * 1.3j, row, size, bold=True, flush=True)
        for number, row in enumerate(rows)
    ]
    scene.still += shapes
    scene.include(shapes)
