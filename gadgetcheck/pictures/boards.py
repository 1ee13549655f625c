"""What all boards have: a frame, a grid, gates and numbered rows."""

import re
from collections.abc import Iterable

from gadgetcheck.pictures.palette import COLOURS
from gadgetcheck.pictures.scene import (
    GREY,
    INK,
    WHITE,
    Box,
    Line,
    Paint,
    Path,
    Point,
    Scene,
    Shape,
    Text,
    centre,
    clipped,
    disc,
    line,
)
from gadgetcheck.pictures.wires import arrow
from puzzles.model.grid import SIDES, Cell, point_of

# Beyond this many cells a board is drawn in plain strokes, a whole run of cells at a time.
DETAILED = 1600
RED, BLOCK, RULE = COLOURS["red"], "4a5059", "dfe2e6"


def runs(rows: Iterable[str], pattern: str, inset: float = 0) -> tuple[Line, ...]:
    """A line along the middle of each match in each row."""
    return tuple(
        (complex(match.start() + inset, y + 0.5), complex(match.end() - inset, y + 0.5))
        for y, row in enumerate(rows)
        for match in re.finditer(pattern, row)
    )


def ring(at: Point, colour: str, zoom: float) -> Shape:
    return disc(at, 0.7 + 0.15 * zoom, Paint(None, colour, 0.04 * zoom))


def board_scene(height: int, width: int) -> Scene:
    size = complex(width, height)
    scene = Scene(zoom=max(1, size.real / 20, size.imag / 20), high=size, is_board=True)
    scene.over.append(Box(size / 2, size, 0, Paint(None, INK, 0.05 * scene.zoom**0.5)))
    return scene


def grid_lines(height: int, width: int) -> Path:
    across = [(y * 1j, width + y * 1j) for y in range(1, height)]
    down = [(complex(x), x + height * 1j) for x in range(1, width)]
    return Path((*across, *down), Paint(None, RULE, 0.02))


def add_gate(scene: Scene, cell: Cell, side: str, port: str = "") -> None:
    """A gap in the cell's side: a port if it has a name, and otherwise the exit."""
    out, zoom = point_of(SIDES[side]), scene.zoom
    sill = centre(cell) + out / 2
    scene.over.append(line((sill - out * 0.45j, sill + out * 0.45j), Paint(None, WHITE, 0.1)))
    pen = Paint(None, INK if port else RED, 0.07 * zoom)
    scene.gates[port] = sill, out * 0.5j
    near, far = sill + out * 0.06 * zoom, sill + out * 0.56 * zoom
    if not port:
        scene.over += arrow((near, far), pen, 0.3 * zoom)
        return
    pen, middle = pen._replace(width=0.035 * zoom), (near + far) / 2
    scene.over += [shape for end in (near, far) for shape in arrow((middle, end), pen, 0.17 * zoom)]
    name = Text(0, clipped(port, 24), 0.3 * zoom, bold=True)
    at = far + out.real * (name.width / 2 + 0.1 * zoom) + out.imag * 0.22j * zoom
    if scene.is_on_board(far):
        # The port faces a fixed block. Its name goes there, unless another port's already has.
        name = name._replace(size=name.size * min(1, 0.9 / name.width))
        within = sill + out / 2 + (0.26 * out if out.imag else -0.28j)
        if all(abs(other.at - within) > 0.6 for other in scene.over if isinstance(other, Text)):
            at = within
        elif out.imag:
            at = middle - name.width / 2 - 0.15
    scene.over.append(name._replace(at=at))


def ruled(scene: Scene, height: int, width: int) -> Scene:
    """Number the rows and columns, as moves and predicates do, but not across a gate."""
    zoom = scene.zoom
    step = next(n * 10**e for e in range(9) for n in (1, 2, 5) if n * 10**e >= zoom * 0.8)
    gates = [shape.lines[0][0] for shape in scene.over if isinstance(shape, Path)]
    gates += (sill for sill, _ in scene.gates.values())
    for count, along, aside in ((width, 1, -0.25j), (height, 1j, -0.3)):
        for number in range(step, count + 1, step):
            at = (number - 0.5) * along + aside * zoom
            if all(abs(at - gate) > 0.4 * zoom for gate in gates):
                scene.over.append(Text(at, str(number), 0.22 * zoom, GREY))
    scene.include(scene.over)
    return scene
