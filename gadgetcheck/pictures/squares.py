"""Any puzzle whose layout is a board."""

from collections.abc import Mapping

from gadgetcheck.pictures.blocks import block_looks, body_of
from gadgetcheck.pictures.boards import DETAILED, RED, board_scene, grid_lines, ring, ruled, runs
from gadgetcheck.pictures.marks import wanted, wanted_somewhere
from gadgetcheck.pictures.palette import COLOURS, agent, shade, square, styles
from gadgetcheck.pictures.scene import (
    INK,
    WHITE,
    Box,
    Entry,
    Look,
    Paint,
    Path,
    Point,
    Scene,
    Sprite,
    Subject,
    Text,
    Tiles,
    centre,
    clipped,
    disc,
    line,
    scaled,
    shifted,
)
from puzzles.model.conditions import State, equals
from puzzles.model.grid import SIDES, point_of
from puzzles.model.layout import Corridor, Layout
from puzzles.model.open_puzzle import entering, leaving
from puzzles.model.puzzle import Puzzle

WALL: Look = (square(0, 1.02, Paint("8b929c")),)
CRATE = "e9b872"
FLOOR, BANK = Paint(None, "eef1f5", 0.95), Paint(None, INK, 0.05)
# Its tint shows round whatever stands on it.
GOAL: Look = square(0, 1, Paint(shade(RED, 0.65))), disc(0, 0.14, Paint(RED))
LEAK = (square(0, 0.96, Paint(None, RED, 0.1), 0.12),)


def squares_scene(puzzle: Puzzle, subject: Subject) -> Scene:
    layout, state = puzzle.layout(), subject.state
    assert layout.size is not None
    height, width = layout.size
    scene, cells = board_scene(height, width), height * width
    # Squares that start alike can take the same values.
    samples = dict(zip(puzzle.start, range(cells), strict=False)).values()
    named = [*samples, *(cell for each in layout.corridors for cell in each.cells)]
    names = dict(sorted((v, puzzle.value_name(c, v)) for c in named for v in puzzle.values(c)))
    if layout.agent is None:
        layout = layout._replace(agent=next((v for v in names if names[v] == "agent"), None))
    special = {value for _, value in wanted(puzzle)} | wanted_somewhere(puzzle)
    looks = _looks(layout, names) | block_looks(layout.pieces, special)
    changing = {v for c in samples if len(puzzle.values(c)) > 1 for v in puzzle.values(c)}
    scene.empty, scene.walker = (), None if layout.agent is None else looks.get(layout.agent)
    scene.bodies = {looks[value]: body_of(piece.squares) for value, piece in layout.pieces.items()}
    scene.names = {} if layout.pieces else {look: names[v] for v, look in looks.items() if look}
    if cells <= DETAILED:
        scene.under.append(grid_lines(height, width))
    if cells <= DETAILED or layout.pieces:
        # Walls that never change are part of the background.
        fixed = [value for value, look in looks.items() if look == WALL and value not in changing]
        scene.under += (_runs(state[:cells], width, value, WALL) for value in fixed)
        scene.tiles = Tiles(width, cells, None, {v: looks[v] for v in looks if v not in fixed})
    else:
        scene.under += (_runs(state[:cells], width, v, look) for v, look in looks.items() if look)
        scene.tiles = Tiles(width, cells, (square(0, 1.02, Paint(WHITE)),), looks)
        if layout.agent in state[:cells]:
            at = centre(divmod(state.index(layout.agent), width))
            scene.still.append(ring(at, COLOURS["green"], scene.zoom))
    scene.key = [
        Entry(tuple(scaled(looks[value], 0.42)), name, 0.42)
        for value, name in names.items()
        if looks.get(value) and value not in layout.pieces
    ]
    if layout.goals:
        scene.under[:0] = (shape for at in layout.goals for shape in shifted(GOAL, centre(at)))
        scene.key.append(Entry(tuple(scaled(GOAL, 0.42)), "goal", 0.42))
    if layout.corridors:
        scene.under.append(scene.over.pop())  # They must be able to cut through the frame.
        _add_corridors(scene, puzzle, looks)
        scene.include(scene.under)
    return ruled(scene, height, width)


def _looks(layout: Layout, names: Mapping[int, str]) -> dict[int, Look]:
    """A value of no known name is a tile of its own colour, which bears its mark in the file."""
    looks: dict[int, Look] = {}
    style = styles([name for name in names.values() if name not in ("empty", "wall")])
    for value, name in names.items():
        if name in ("empty", "wall"):
            looks[value] = WALL if name == "wall" else ()
        elif value == layout.agent:
            looks[value] = agent(0.33)
        elif not layout.pieces:
            colour = CRATE if name == "block" else shade(style[name].colour, 0.55)
            paint = Paint(colour, shade(colour, -0.4))
            cross = tuple((-0.24 * way, 0.24 * way) for way in (1 + 1j, 1 - 1j))
            mark = Text(0, layout.marks.get(value, name[:1]), 0.45)
            sign = Path(cross, paint._replace(fill=None)) if name == "block" else mark
            looks[value] = square(0, 0.8, paint, 0.08), sign
    return looks


def _runs(cells: State, width: int, value: int, look: Look) -> Path:
    """All squares of one value as plain strokes, a whole run at a time."""
    body = look[0]
    assert isinstance(body, Box)
    text = "".join("x" if each == value else " " for each in cells)
    rows = (text[left : left + width] for left in range(0, len(text), width))
    side = body.size.real
    dash = (side, 1 - side) if side < 1 else ()
    return Path(runs(rows, "x+", (1 - side) / 2), Paint(None, body.paint.fill, side, dash))


def _add_corridors(scene: Scene, puzzle: Puzzle, looks: Mapping[int, Look]) -> None:
    """The passages beyond the ports. The last cell says if the agent is outside, or what leaked."""
    last = len(puzzle.start) - 1
    says = {puzzle.value_name(last, value): value for value in puzzle.values(last)}
    scene.remarks.append(("agent outside", equals(last, says["outside"])))
    for corridor in puzzle.layout().corridors:
        at, leak = _add_corridor(scene, looks, corridor), says[f"leak.{corridor.name}"]
        scene.pieces.append(Sprite(last, at, {leak: LEAK}, body=()))
        scene.remarks.append((f"leak at {corridor.name}", equals(last, leak)))


def _add_corridor(scene: Scene, looks: Mapping[int, Look], corridor: Corridor) -> Point:
    """Return the middle of its first square."""
    name, cell, side, cells = corridor
    out = point_of(SIDES[side])
    sill, first = centre(cell) + out / 2, centre(cell) + out
    # A port that faces a wall has just that square in which to show its corridor.
    within = scene.is_on_board(first)
    pitch = 0.2 / len(cells) if within else 1
    last = first + out * pitch * (len(cells) - 1)
    end = first + out * (0.5 if within else len(cells) - 0.5)
    banks = tuple((sill + aside, end + aside) for aside in (out * 0.5j, out * -0.5j))
    is_shut_in = scene.is_on_board(end + out * 0.1)
    # Its far end must not look like a way to the next square.
    banks += ((banks[0][1], banks[1][1]),) * is_shut_in
    scene.under += [line((sill - out * 0.05, end + out * 0.05 * (not is_shut_in)), FLOOR)]
    scene.under.append(Path(banks, BANK))
    for number, each in enumerate(cells):
        scene.pieces.append(Sprite(each, first + out * pitch * number, looks))
        scene.spots[f"{name}.{number + 1}"] = [scene.pieces[-1].at]
    text = Text(0, clipped(name, 24), 0.36, bold=True)
    at = end + out.real * (text.width / 2 + 0.12) + out.imag * 0.26j
    if is_shut_in:
        # It would hide a square, so it goes in a corner of the corridor.
        text, at = text._replace(size=min(0.22, text.size * 0.85 / text.width)), first - 0.36j
    scene.over.append(text._replace(at=at))
    scene.gates[name] = sill, out * 0.5j
    scene.spots[name] = [first]
    enter, leave = entering(name), leaving(name)
    scene.routes |= {enter: (last + out, last), leave: (last, last + out)}
    scene.grips[enter] = last, at
    return first
