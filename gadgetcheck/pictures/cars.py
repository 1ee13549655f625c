"""Rush Hour and 1x1 Rush Hour as scenes."""

import re
from collections.abc import Iterator

from gadgetcheck.pictures.boards import (
    BLOCK,
    DETAILED,
    RED,
    add_gate,
    board_scene,
    grid_lines,
    ring,
    ruled,
    runs,
)
from gadgetcheck.pictures.graphs import bubbles_outside
from gadgetcheck.pictures.overlay import Overlay
from gadgetcheck.pictures.palette import COLOURS, shade, square, star
from gadgetcheck.pictures.scene import (
    GREY,
    INK,
    WHITE,
    Box,
    Look,
    Paint,
    Path,
    Scene,
    Shape,
    Sprite,
    Subject,
    Text,
    Tiles,
    centre,
    clipped,
    line,
    shifted,
)
from puzzles.families.rush_hour import Car, RushHour
from puzzles.families.tokens import EMPTY, RETURNING
from puzzles.families.unit_rush_hour import HORIZONTAL, SPECIAL, VERTICAL, UnitRushHour
from puzzles.model.grid import SIDES, WAYS, cell_name, point_of

CAR_COLOURS = {True: "b7a1dc", False: "f8c884"}
LONG, WIDE = 0.86, 0.52


def rush_hour_scene(board: RushHour, subject: Subject) -> Scene:
    scene, detailed = board_scene(board.height, board.width), board.height * board.width <= DETAILED
    scene.under.append(grid_lines(board.height, board.width))
    blocks = tuple((centre(cell) - 0.5, centre(cell) + 0.5) for cell in sorted(board.blocks))
    scene.under.append(Path(blocks, Paint(None, BLOCK, 1)))
    # Cars that look alike come together, so that they can be drawn as one path.
    for variable, car in sorted(enumerate(board.cars), key=lambda each: each[1].horizontal):
        way = 1 if car.horizontal else 1j
        half = way * (car.length - 1) / 2
        middle = centre(car.lane_cell(0)) + half
        look = _car(car, car.name == board.special, detailed)
        scene.pieces.append(Sprite(variable, middle, {0: look}, way, (-half, half)))
        if car.name == board.special and not detailed:
            scene.still.append(ring(middle + way * subject.state[variable], RED, scene.zoom))
        if car.name == board.special and not board.reach:
            last = len(board.values(variable)) + car.length - 2
            add_gate(scene, car.lane_cell(0 if board.exit in ("left", "top") else last), board.exit)
    return ruled(scene, board.height, board.width)


def _car(car: Car, special: bool, detailed: bool) -> Look:
    colour, way = RED if special else CAR_COLOURS[car.horizontal], 1 if car.horizontal else 1j
    length = car.length - 0.16
    body: Shape = line((-way * length / 2, way * length / 2), Paint(None, colour, 0.8))
    if detailed:
        size = complex(length, 0.8) if car.horizontal else complex(0.8, length)
        body = Box(0, size, 0.16, Paint(colour, shade(colour, -0.35), 0.025))
    name = Text(0, clipped(car.name, 8 * car.length), 0.42, WHITE if special else INK, bold=special)
    if not car.horizontal and name.width > 0.72:
        name = name._replace(upright=False)
    if name.width > (room := length - 0.14):
        name = name._replace(size=round(name.size * room / name.width, 2))
    return body, name


def unit_scene(board: UnitRushHour, subject: Subject) -> Scene:
    overlay = subject.cell_map and Overlay(subject.cell_map)
    ground = list(overlay.ground()) if overlay else []
    scene, detailed = board_scene(board.height, board.width), board.places <= DETAILED
    ports, state, rows = subject.ports, subject.state, board.picture(subject.state)
    size = complex(board.width, board.height)
    scene.under += [
        Box(size / 2, size, 0, Paint("a9afb8" if detailed and not ground else "d9dce1")),
        *ground,
    ]
    # A little too wide, so that no seam shows between rows.
    scene.under.append(Path(runs(rows, "[^#]+"), Paint(None, WHITE, 1.02)))
    looks = {value: _unit_car(value, detailed) for value in (HORIZONTAL, VERTICAL, SPECIAL)}
    hole = (square(0, 0.6, Paint(None, GREY, 0.025, (0.08, 0.06)), 0.12),)
    looks[EMPTY] = scene.empty = scene.walker = hole if detailed else ()
    scene.remarks += bubbles_outside(board)
    scene.tiles = Tiles(board.width, board.places, (square(0, 0.94, Paint(WHITE)),), looks)
    if detailed:
        scene.under.append(grid_lines(board.height, board.width))
        for place, value in enumerate(state[: board.places]):
            scene.under += shifted(looks.get(value, ()), centre(divmod(place, board.width)))
    else:
        scene.under += _rows_of_cars(rows)
        for match in re.finditer("[=.]" if board.bubbles <= 3 else "=", "".join(rows)):
            at, special = centre(divmod(match.start(), board.width)), match[0] == "="
            scene.under += shifted(looks[SPECIAL] if special else (), at)
            scene.still.append(ring(at, RED if special else INK, scene.zoom))
    if board.goal is not None and not board.reach:
        row = board.start.index(SPECIAL) // board.width
        add_gate(scene, (row, 0 if board.exit == "left" else board.width - 1), board.exit)
    names = {move: way.name for port in ports for way in port.crossings for move in way.enter}
    for cell, side in board.openings:
        letter = next(letter for letter, step in WAYS.items() if step == SIDES[side])
        add_gate(scene, cell, side, names.get(cell_name(cell) + letter, "port"))
        inner, outer = centre(cell), centre(cell) + point_of(SIDES[side])
        scene.routes[leaving := cell_name(cell) + letter] = inner, outer
        for track in board.tracks_into(cell[0] * board.width + cell[1]):
            if track.move.removesuffix(RETURNING) == board.undo(leaving):
                scene.routes[track.move] = outer, inner
    ruled(scene, board.height, board.width)
    if overlay:
        labels = [*overlay.vertex_names(), *overlay.gadget_names(scene.zoom)]
        scene.over += labels
        scene.regions = overlay.whereabouts()
        scene.include(labels)
    return scene


def _unit_car(value: int, detailed: bool) -> Look:
    colour = {HORIZONTAL: COLOURS["purple"], VERTICAL: COLOURS["orange"], SPECIAL: RED}[value]
    size = complex(WIDE, LONG) if value == VERTICAL else complex(LONG, WIDE)
    body = Box(0, size, 0.12 if detailed else 0, Paint(colour))
    return (body, star(0, 0.22)) if value == SPECIAL else (body,)


def _rows_of_cars(rows: list[str]) -> Iterator[Path]:
    """A run of cars, nose to tail, is one dashed line."""
    inset, dash = (1 - LONG) / 2, (LONG, 1 - LONG)
    yield Path(runs(rows, "-+", inset), Paint(None, COLOURS["purple"], WIDE, dash))
    columns = runs(map("".join, zip(*rows, strict=True)), r"\|+", inset)
    upright = tuple((1j * top.conjugate(), 1j * end.conjugate()) for top, end in columns)
    yield Path(upright, Paint(None, COLOURS["orange"], WIDE, dash))
