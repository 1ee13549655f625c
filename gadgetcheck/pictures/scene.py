"""What a picture consists of, whatever it is written as: SVG, TikZ or the replay page.

A point is a complex number, with y pointing down. One unit is a board's cell, or about the length
of a graph's edge.
"""

import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from gadgetcheck.pictures.cell_map import CellMap
from puzzles.errors import printable
from puzzles.model.conditions import Condition, State
from puzzles.model.gadget import Port
from puzzles.model.grid import Cell

Point = complex
Line = tuple[Point, ...]

INK, GREY, WHITE = "22262b", "6c737d", "ffffff"
# A text's baseline lies this share of its size below its middle.
BASELINE = 0.35


class Paint(NamedTuple):
    """Colours are six hexadecimal digits, and never a user's text."""

    fill: str | None = None
    stroke: str | None = None
    width: float = 0.03
    dash: tuple[float, ...] = ()
    rounded: bool = False


class Path(NamedTuple):
    """Polylines or, if the paint has a fill, polygons."""

    lines: tuple[Line, ...]
    paint: Paint


class Box(NamedTuple):
    at: Point
    size: Point
    radius: float
    paint: Paint

    @property
    def is_disc(self) -> bool:
        return self.size.real == self.size.imag == 2 * self.radius


class Text(NamedTuple):
    """`at` is the middle of the text, or of its left end if it is `flush`."""

    at: Point
    words: str
    size: float
    colour: str = INK
    bold: bool = False
    flush: bool = False
    upright: bool = True

    @property
    def width(self) -> float:
        """An estimate, since the font is the viewer's."""
        return self.size * (1.08 if self.bold else 1) * sum(map(_width, printable(self.words)))


Shape = Path | Box | Text
Look = tuple[Shape, ...]


class Sprite(NamedTuple):
    """A piece of a picture that shows one variable: a look for each value, placed at `at`.

    A piece with a `stride` has only the look for 0, and moves that far for each unit of value.
    `body` is a line along it, from `at`, by which it can be marked.
    """

    variable: int
    at: Point
    looks: Mapping[int, Look]
    stride: Point = 0
    body: Line = (0,)

    def shapes(self, value: int) -> Iterator[Shape]:
        look = self.looks.get(0 if self.stride else value, ())
        return shifted(look, self.at + value * self.stride)


class Tiles(NamedTuple):
    """The squares of a board, which share their looks.

    With a `blank`, their first state is already in `Scene.under`. A square that changes is then
    covered with that, before it gets the look of its value.
    """

    columns: int
    cells: int
    blank: Look | None
    looks: Mapping[int, Look]

    def piece(self, cell: int) -> Sprite:
        return Sprite(cell, centre(divmod(cell, self.columns)), self.looks)


class Entry(NamedTuple):
    """A sample, `width` across and centred on 0, and what it means."""

    sample: Look
    meaning: str
    width: float


@dataclass
class Scene:
    """Layers, from the bottom up. The replay page leaves out `still`, which shows one state only,
    and keeps `ending` until the play breaks its claim.

    `zoom` is how much larger than usual the lettering round the picture must be.
    """

    title: str = ""
    under: list[Shape] = field(default_factory=list)
    pieces: list[Sprite] = field(default_factory=list)
    over: list[Shape] = field(default_factory=list)
    still: list[Shape] = field(default_factory=list)
    ending: list[Shape] = field(default_factory=list)
    tiles: Tiles | None = None
    key: list[Entry] = field(default_factory=list)
    # The key's rows are the first length apart, and entries start at multiples of the second.
    key_spacing: tuple[float, float] = (0.6, 0.05)
    zoom: float = 1
    low: Point = 0
    high: Point = 0
    is_board: bool = False
    can_rotate: bool = False
    # The looks of a vacant place, and of the bubble or agent that the page keeps in sight.
    empty: Look | None = None
    walker: Look | None = None
    # If one cell says where the agent is: that cell, and the point for each of its values.
    stands: tuple[int, Mapping[int, Point]] | None = None
    # The words for looks, from which the page says what a move does, and for moves themselves.
    names: dict[Look, str] = field(default_factory=dict)
    words: dict[str, str] = field(default_factory=dict)
    # What the picture cannot show of a state, each with the condition under which it is so.
    remarks: list[tuple[str, Condition]] = field(default_factory=list)
    # What to say while the walker is in one of these cells.
    regions: dict[str, list[int]] = field(default_factory=dict)
    # Where moves go, if the pieces that change do not tell; and strokes to click, if not the start.
    routes: dict[str, tuple[Point, Point]] = field(default_factory=dict)
    grips: dict[str, Line] = field(default_factory=dict)
    # The cells under a look that covers several.
    bodies: dict[Look, Line] = field(default_factory=dict)
    # The points that predicates can name, and for each crossing the middle and half of its door.
    spots: dict[str, list[Point]] = field(default_factory=dict)
    gates: dict[str, tuple[Point, Point]] = field(default_factory=dict)

    def is_on_board(self, point: Point) -> bool:
        return 0 < point.real < self.high.real and 0 < point.imag < self.high.imag

    def points_named(self, name: str) -> list[Point]:
        if self.is_board and (match := re.fullmatch(r"r([0-9]+)c([0-9]+)", name)):
            return [centre((int(match[1]) - 1, int(match[2]) - 1))]
        return self.spots.get(name, [])

    def pieces_of(self, cells: Collection[int]) -> list[Sprite]:
        found = [piece for piece in self.pieces if piece.variable in cells]
        if tiles := self.tiles:
            found += (tiles.piece(cell) for cell in sorted(cells) if cell < tiles.cells)
        return found

    def shapes(self, state: Sequence[int]) -> list[Shape]:
        """The picture of a state. Lettering comes last, so that nothing hides it."""
        pieces = self.pieces
        if self.tiles and self.tiles.blank is None:
            pieces = [*map(self.tiles.piece, range(self.tiles.cells)), *pieces]
        moving = [shape for piece in pieces for shape in piece.shapes(state[piece.variable])]
        shapes = [*self.under, *moving, *self.over, *self.still, *self.ending]
        return list(merged(sorted(shapes, key=lambda shape: isinstance(shape, Text))))

    def include(self, shapes: Iterable[Shape], margin: float = 0) -> None:
        """Widen the frame to hold these shapes too."""
        points = [point for shape in shapes for point in _corners(shape)]
        if self.low != self.high:
            points += [self.low, self.high]
        low, high = bounds(points)
        self.low, self.high = low - margin * (1 + 1j), high + margin * (1 + 1j)


def centre(cell: Cell) -> Point:
    """A board's top left corner is at 0."""
    return complex(cell[1] + 0.5, cell[0] + 0.5)


def disc(at: Point, radius: float, paint: Paint) -> Box:
    return Box(at, 2 * radius * (1 + 1j), radius, paint)


def hoop(body: Line, gap: float, paint: Paint, radius: float | None = None) -> Box:
    """A box round some points, with round ends unless its corners are given a `radius`."""
    low, high = bounds(body)
    return Box((low + high) / 2, high - low + 2 * gap * (1 + 1j), radius or gap, paint)


def line(points: Iterable[Point], paint: Paint) -> Path:
    return Path((tuple(points),), paint)


def bounds(points: Iterable[Point]) -> tuple[Point, Point]:
    listed = list(points) or [0]
    xs, ys = [point.real for point in listed], [point.imag for point in listed]
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def shifted(shapes: Iterable[Shape], by: Point) -> Iterator[Shape]:
    for shape in shapes:
        if isinstance(shape, Path):
            yield Path(tuple(tuple(p + by for p in each) for each in shape.lines), shape.paint)
        else:
            yield shape._replace(at=shape.at + by)


def scaled(shapes: Iterable[Shape], times: float) -> Iterator[Shape]:
    for shape in shapes:
        if isinstance(shape, Text):
            yield shape._replace(at=shape.at * times, size=shape.size * times)
            continue
        dash = tuple(length * times for length in shape.paint.dash)
        paint = shape.paint._replace(width=shape.paint.width * times, dash=dash)
        if isinstance(shape, Path):
            yield Path(tuple(tuple(p * times for p in each) for each in shape.lines), paint)
        else:
            yield Box(shape.at * times, shape.size * times, shape.radius * times, paint)


def merged(shapes: Iterable[Shape]) -> Iterator[Shape]:
    """Join neighbouring paths of one paint, which makes large pictures far cheaper to render."""
    for paint, group in groupby(shapes, lambda s: s.paint if isinstance(s, Path) else None):
        if paint is None:
            yield from group
        else:
            yield Path(tuple(each for s in group if isinstance(s, Path) for each in s.lines), paint)


def clipped(words: str, length: int) -> str:
    return words if len(words) <= length else words[: length - 1] + "…"


def decimal(number: float, digits: int = 2) -> str:
    text = f"{number:.{digits}f}".rstrip("0").rstrip(".")
    return "0" if text == "-0" else text


def _corners(shape: Shape) -> Iterable[Point]:
    if isinstance(shape, Path):
        return (point for each in shape.lines for point in each)
    if isinstance(shape, Box):
        return shape.at - shape.size / 2, shape.at + shape.size / 2
    # The frame would cut off a long title if the viewer's font were a wide one.
    half = complex(shape.width * (1.14 if shape.flush else 1), shape.size) / 2
    middle = shape.at + (half.real if shape.flush else 0)
    return middle - half, middle + half


def _width(char: str) -> float:
    if char.isascii():
        if char in "mwMW@%":
            return 0.9
        return 0.33 if char in " fijlrtI.,:;'|!()[]" else 0.7 if char.isupper() else 0.58
    return 1 if char in "→…" or unicodedata.east_asian_width(char) in "WF" else 0.65


class Subject(NamedTuple):
    """What is asked of a picture. No port is a predicate, and `rotate` is degrees clockwise."""

    ports: Sequence[Port]
    state: State
    rotate: int = 0
    cell_map: CellMap | None = None
