"""A scene as SVG. It has no ids, styles or scripts, so any number of them can share a page."""

from collections.abc import Iterable, Iterator, Sequence
from html import escape

from gadgetcheck.pictures.scene import (
    BASELINE,
    WHITE,
    Box,
    Paint,
    Path,
    Point,
    Scene,
    Shape,
    Text,
    decimal,
)
from puzzles.errors import printable

# SVG units to one of the scene's, and screen pixels to one of the scene's in a small picture.
UNIT = 20
PIXELS = 56
DEFAULTS = 'font-family="Helvetica, Arial, sans-serif" text-anchor="middle" stroke-linejoin="round"'
# Viewers skip a path that is out of sight, and XML parsers limit the length of an attribute.
LINES_IN_A_PATH = 500


def write_svg(scene: Scene, state: Sequence[int] = ()) -> str:
    size = scene.high - scene.low
    pixels = size * PIXELS / scene.zoom
    paper = Box(scene.low + size / 2, size, 0, Paint(WHITE))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{_pair(scene.low)} {_pair(size)}" '
        f'width="{pixels.real:.0f}" height="{pixels.imag:.0f}" role="img" {DEFAULTS}>\n'
        f"<title>{as_text(scene.title or 'Puzzle')}</title>\n"
        f"{markup([paper, *scene.shapes(state)])}\n</svg>\n"
    )


def markup(shapes: Iterable[Shape]) -> str:
    return "\n".join(element for shape in shapes for element in _elements(shape))


def as_text(words: str) -> str:
    return escape(printable(words))


def _elements(shape: Shape) -> Iterator[str]:
    if isinstance(shape, Path):
        for first in range(0, len(shape.lines), LINES_IN_A_PATH):
            some = shape._replace(lines=shape.lines[first : first + LINES_IN_A_PATH])
            yield f'<path d="{"".join(_steps(some))}"{_paint(shape.paint)}/>'
    elif isinstance(shape, Box):
        yield _box(shape)
    else:
        yield _text(shape)


def _steps(path: Path) -> Iterator[str]:
    for here, *rest in path.lines:
        yield f"M{_pair(here)}"
        for there in rest:
            if there.imag == here.imag:
                yield f"h{_length(there.real - here.real)}"
            elif there.real == here.real:
                yield f"v{_length(there.imag - here.imag)}"
            else:
                yield f"L{_pair(there)}"
            here = there
        if path.paint.fill:
            yield "z"


def _box(box: Box) -> str:
    radius, paint = _length(box.radius), _paint(box.paint)
    if box.is_disc:
        return f'<circle {_place(box.at, "cx", "cy")} r="{radius}"{paint}/>'
    size = _place(box.size, "width", "height")
    return f'<rect {_place(box.at - box.size / 2)} {size} rx="{radius}"{paint}/>'


def _text(text: Text) -> str:
    extras = ' font-weight="bold"' if text.bold else ""
    if text.flush:
        extras += ' text-anchor="start"'
    if not text.upright:
        extras += f' transform="rotate(-90 {_pair(text.at)})"'
    return (
        f'<text {_place(text.at + BASELINE * text.size * 1j)} font-size="{_length(text.size)}" '
        f'fill="#{text.colour}"{extras}>{as_text(text.words)}</text>'
    )


def _paint(paint: Paint) -> str:
    text = f' fill="#{paint.fill}"' if paint.fill else ' fill="none"'
    if paint.stroke:
        text += f' stroke="#{paint.stroke}" stroke-width="{_length(paint.width)}"'
    if paint.dash:
        text += f' stroke-dasharray="{" ".join(map(_length, paint.dash))}"'
    return text + (' stroke-linecap="round"' if paint.rounded else "")


def _length(length: float) -> str:
    return decimal(length * UNIT)


def _pair(point: Point) -> str:
    return f"{_length(point.real)} {_length(point.imag)}"


def _place(point: Point, x: str = "x", y: str = "y") -> str:
    return f'{x}="{_length(point.real)}" {y}="{_length(point.imag)}"'
