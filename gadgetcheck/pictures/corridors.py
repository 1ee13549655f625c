"""The passages beyond an open board's ports."""

from collections.abc import Mapping

from gadgetcheck.pictures.boards import RED
from gadgetcheck.pictures.palette import square
from gadgetcheck.pictures.scene import (
    INK,
    Look,
    Paint,
    Path,
    Piece,
    Point,
    Scene,
    Text,
    centre,
    clipped,
    line,
)
from puzzles.model.conditions import equals
from puzzles.model.grid import SIDES
from puzzles.model.layout import Corridor
from puzzles.model.open_puzzle import entering, leaving
from puzzles.model.puzzle import Puzzle

FLOOR, BANK = Paint(None, "eef1f5", 0.95), Paint(None, INK, 0.05)
LEAK = (square(0, 0.96, Paint(None, RED, 0.1), 0.12),)


def add_corridors(scene: Scene, puzzle: Puzzle, looks: Mapping[int, Look]) -> None:
    """The last cell says whether the agent is outside, or where something leaked."""
    last = len(puzzle.start) - 1
    says = {puzzle.value_name(last, value): value for value in puzzle.values(last)}
    scene.remarks.append(("agent outside", equals(last, says["outside"])))
    for corridor in puzzle.layout().corridors:
        at, leak = _add_corridor(scene, looks, corridor), says[f"leak.{corridor.name}"]
        scene.pieces.append(Piece(last, at, {leak: LEAK}, body=()))
        scene.remarks.append((f"leak at {corridor.name}", equals(last, leak)))


def _add_corridor(scene: Scene, looks: Mapping[int, Look], corridor: Corridor) -> Point:
    """Return the middle of its first square."""
    name, cell, side, cells = corridor
    out = complex(*reversed(SIDES[side]))
    sill, first = centre(cell) + out / 2, centre(cell) + out
    # A port that faces a wall has just that square in which to show its corridor.
    within = _is_on_board(scene, first)
    pitch = 0.2 / len(cells) if within else 1
    last = first + out * pitch * (len(cells) - 1)
    end = first + out * (0.5 if within else len(cells) - 0.5)
    banks = tuple((sill + aside, end + aside) for aside in (out * 0.5j, out * -0.5j))
    is_shut_in = _is_on_board(scene, end + out * 0.1)
    # Its far end must not look like a way to the next square.
    banks += ((banks[0][1], banks[1][1]),) * is_shut_in
    scene.under += [line((sill - out * 0.05, end + out * 0.05 * (not is_shut_in)), FLOOR)]
    scene.under.append(Path(banks, BANK))
    for number, each in enumerate(cells):
        scene.pieces.append(Piece(each, first + out * pitch * number, looks))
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


def _is_on_board(scene: Scene, point: Point) -> bool:
    return 0 < point.real < scene.high.real and 0 < point.imag < scene.high.imag
