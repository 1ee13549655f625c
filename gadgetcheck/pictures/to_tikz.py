"""A scene as a TikZ picture, in a file that compiles by itself and that a paper can \\input."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from gadgetcheck.pictures.scene import (
    BASELINE,
    Box,
    Paint,
    Path,
    Point,
    Scene,
    Shape,
    Text,
    decimal,
)
from gadgetcheck.pictures.tex_text import tex_text
from puzzles.errors import InputError

# In TeX's points: one of the scene's units in a small picture, and the longest side of any.
UNIT = 26
LONGEST_SIDE = 4000
# Past this many lines or labels of one kind, TikZ's parser is too slow and pgf is used directly.
MANY = 200
# TeX holds a whole picture in five million words. These are generous guesses at what each takes.
MEMORY, WORDS_A_POINT, WORDS_A_SHAPE, WORDS_A_LABEL = 3_800_000, 30, 300, 110

_FILE = r"""% Compile this file by itself, or \input it in a paper that loads tikz.
% To change its size: \resizebox{\linewidth}{!}{\input{FILE}}
\ifdefined\tikzpicture\def\gadgetcheckend{}\else
  \documentclass{article}
  \usepackage{tikz}\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
  \usepackage[papersize={WIDTHpt,HEIGHTpt},margin=0pt,noheadfoot]{geometry}
  \def\gadgetcheckend{\end{document}}
  \begin{document}\pagestyle{empty}\noindent
\fi
"""


def write_tikz(scene: Scene, state: Sequence[int] = ()) -> str:
    size = (scene.high - scene.low) * unit_of(scene)
    head = _FILE.replace("WIDTH", decimal(size.real + 1)).replace("HEIGHT", decimal(size.imag + 1))
    return f"{head}{tikz_picture(scene, state)}%\n\\gadgetcheckend\n"


def unit_of(scene: Scene) -> float:
    size = scene.high - scene.low
    return round(min(UNIT / scene.zoom, LONGEST_SIDE / max(size.real, size.imag)), 3)


def tikz_picture(scene: Scene, state: Sequence[int]) -> str:
    shapes, unit = scene.shapes(state), unit_of(scene)
    if sum(map(_words, shapes)) > MEMORY:
        raise InputError("this picture is too large for TeX's memory; draw it as .svg")
    lines = [
        rf"\begin{{tikzpicture}}[x={unit}pt, y=-{unit}pt, line join=round, inner sep=0pt]",
        *(rf"\definecolor{{c{colour}}}{{HTML}}{{{colour.upper()}}}" for colour in _colours(shapes)),
        rf"\useasboundingbox {_point(scene.low)} rectangle {_point(scene.high)};",
        *_commands(shapes, unit),
        r"\end{tikzpicture}",
    ]
    return "\n".join(lines)


def _words(shape: Shape) -> int:
    if isinstance(shape, Text):
        return WORDS_A_LABEL + 3 * len(tex_text(shape.words))
    points = sum(map(len, shape.lines)) if isinstance(shape, Path) else 12
    return WORDS_A_SHAPE + WORDS_A_POINT * points


def _colours(shapes: list[Shape]) -> list[str]:
    used = {c for s in shapes for c in ([s.colour] if isinstance(s, Text) else s.paint[:2]) if c}
    return sorted(used)


def _commands(shapes: list[Shape], unit: float) -> Iterator[str]:
    for shape in shapes:
        if isinstance(shape, Box):
            yield _box(shape, unit)
        elif isinstance(shape, Path):
            yield from _path(shape, unit)
    texts = [shape for shape in shapes if isinstance(shape, Text)]
    for _, group in groupby(sorted(texts, key=_style), _style):
        alike = list(group)
        if len(alike) > MANY:
            for first in range(0, len(alike), MANY):
                yield from _many_texts(alike[first : first + MANY], unit)
        else:
            yield from (_text(text, unit) for text in alike)


def _style(text: Text) -> tuple[float, str, bool, bool, bool]:
    return text[2:]


def _box(box: Box, unit: float) -> str:
    options = _options(box.paint, unit)
    if box.is_disc:
        return rf"\path[{options}] {_point(box.at)} circle[radius={decimal(box.radius * unit)}pt];"
    if box.radius:
        options += f", rounded corners={decimal(box.radius * unit)}pt"
    half = box.size / 2
    return rf"\path[{options}] {_point(box.at - half)} rectangle {_point(box.at + half)};"


def _path(path: Path, unit: float) -> Iterator[str]:
    options = _options(path.paint, unit)
    if len(path.lines) <= MANY or path.paint.fill:
        end = " -- cycle" if path.paint.fill else ""
        parts = [" -- ".join(map(_point, each)) + end for each in path.lines]
        # A block with a hole is two rims, which must be filled together.
        together = MANY if path.paint.fill and path.paint.stroke else 1
        for first in range(0, len(parts), together):
            yield rf"\path[{options}] {' '.join(parts[first : first + together])};"
        return
    yield rf"\begin{{scope}}[{options}]\let\M\pgfpathqmoveto\let\L\pgfpathqlineto"
    for number, each in enumerate(path.lines, 1):
        yield r"\M" + r"\L".join("{{{}}}{{{}}}".format(*_lengths(point, unit)) for point in each)
        # pgf copies the path so far at every step, so long paths take quadratic time.
        if number % 20 == 0 or number == len(path.lines):
            yield r"\pgfusepathqstroke"
    yield r"\end{scope}"


def _text(text: Text, unit: float) -> str:
    options = f"anchor={'base west' if text.flush else 'base'}, text=c{text.colour}"
    options += "" if text.upright else ", rotate=90"
    base = text.at + BASELINE * text.size * (1j if text.upright else 1)
    return (
        rf"\node[{options}, font={_font(text, unit)}] at {_point(base)} {{{tex_text(text.words)}}};"
    )


def _many_texts(texts: list[Text], unit: float) -> Iterator[str]:
    """Texts of one style as plain boxes, in a frame that is turned if they are."""
    like = texts[0]
    before = "" if like.flush else r"\hss"
    yield (
        rf"\pgftext[left, base, rotate={0 if like.upright else 90}]{{\color{{c{like.colour}}}"
        rf"{_font(like, unit)}\def\T#1#2#3{{\kern#1\raise#2\hbox to0pt{{{before}#3\hss}}\kern-#1}}%"
    )
    for text in texts:
        x, y = _lengths(text.at * (1 if like.upright else 1j) + BASELINE * text.size * 1j, unit)
        yield rf"\T{{{x}}}{{{y}}}{{{tex_text(text.words)}}}%"
    yield "}"


def _font(text: Text, unit: float) -> str:
    # Latin Modern comes in every size, which TeX's default font does not.
    size = decimal(max(text.size * unit * 0.98, 0.1), 1)
    weight = r"\bfseries" if text.bold else r"\selectfont"
    return rf"\fontfamily{{lmss}}\fontsize{{{size}}}{{{size}}}{weight}"


def _options(paint: Paint, unit: float) -> str:
    options = [f"fill=c{paint.fill}"] if paint.fill else []
    if paint.stroke:
        options += [f"draw=c{paint.stroke}", f"line width={decimal(paint.width * unit)}pt"]
    if paint.dash:
        # Rounding errors add up along a row of dashes, so these keep more digits.
        steps = (
            f"{'off' if number % 2 else 'on'} {decimal(length * unit, 5)}pt"
            for number, length in enumerate(paint.dash)
        )
        options.append(f"dash pattern={' '.join(steps)}")
    return ", ".join(options + ["line cap=round"] * paint.rounded)


def _point(point: Point) -> str:
    return f"({decimal(point.real, 3)},{decimal(point.imag, 3)})"


def _lengths(point: Point, unit: float) -> tuple[str, str]:
    return f"{decimal(point.real * unit)}pt", f"{decimal(-point.imag * unit)}pt"
