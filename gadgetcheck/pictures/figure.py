"""The scene of any puzzle or gadget. It is drawn from its layout, unless its kind has own looks."""

from collections.abc import Callable, Mapping
from typing import Any

from gadgetcheck.pictures.cars import rush_hour_scene, unit_scene
from gadgetcheck.pictures.cell_map import CellMap
from gadgetcheck.pictures.graphs import logic_scene, subway_scene
from gadgetcheck.pictures.key import finished
from gadgetcheck.pictures.machines import machine_scene, present_scene
from gadgetcheck.pictures.marks import Marks, add_marks
from gadgetcheck.pictures.motion.boxes import states_scene
from gadgetcheck.pictures.motion.systems import system_scene
from gadgetcheck.pictures.scene import Scene, Subject
from gadgetcheck.pictures.side_by_side import joined_scene
from gadgetcheck.pictures.skeleton import vertices_scene
from gadgetcheck.pictures.squares import squares_scene
from puzzles.errors import InputError
from puzzles.model.conditions import State, holds
from puzzles.model.gadget import Gadget
from puzzles.model.puzzle import Puzzle

MapData = Mapping[str, Any]
OWN_LOOKS: dict[str, Callable[[Any, Subject], Scene]] = {
    "rush-hour": rush_hour_scene,
    "1x1-rush-hour": unit_scene,
    "subway-shuffle": subway_scene,
    "oriented-subway-shuffle": subway_scene,
    "ncl": logic_scene,
    "machine": system_scene,
    "system": lambda system, subject: system_scene(system, subject, _part_scene),
    "joined-by-predicates": lambda puzzle, subject: joined_scene(puzzle, subject, _part_scene),
    "specification": present_scene,
}
# Unless one state is asked for, these kinds are drawn in all their states.
OVERVIEWS: dict[str, Callable[[Any], Scene]] = {
    "machine": lambda puzzle: states_scene(puzzle.machine),
    "specification": machine_scene,
}


def scene_of(
    gadget: Gadget,
    state: State | None,
    cell_map: MapData | None = None,
    rotate: int = 0,
    bare: bool = False,
    marks: Marks | None = None,
    titled: bool = True,
) -> Scene:
    puzzle = gadget.puzzle
    if rotate not in (0, 90, 180, 270):
        raise InputError("a picture rotates by 90, 180 or 270 degrees")
    parts = None if cell_map is None else CellMap(cell_map, puzzle)
    if state is None and puzzle.kind in OVERVIEWS and not rotate:
        return finished(OVERVIEWS[puzzle.kind](puzzle), puzzle.title, bare)
    state = puzzle.start if state is None else state
    subject = Subject(
        [port for port in gadget.ports if not port.is_predicate], state, rotate, parts
    )
    scene = OWN_LOOKS.get(puzzle.kind, _from_layout)(puzzle, subject)
    if rotate and not scene.can_rotate:
        raise InputError("only graphs rotate: a board's moves name its rows and columns")
    add_marks(scene, gadget, marks or Marks(), state)
    return finished(scene, _title(gadget, scene, state) * titled, bare)


def _part_scene(gadget: Gadget, state: State) -> Scene:
    return scene_of(gadget, state, bare=True)


def _from_layout(puzzle: Puzzle, subject: Subject) -> Scene:
    return (squares_scene if puzzle.layout().size else vertices_scene)(puzzle, subject)


def _title(gadget: Gadget, scene: Scene, state: State) -> str:
    """The puzzle's title and, for a gadget, what the picture cannot show of the state."""
    puzzle, remarks = gadget.puzzle, []
    labels = [n for each in gadget.states.values() for n, s in each.items() if s == state]
    if labels and len(gadget.states) > 1:
        remarks.append(f"state {min(labels, key=lambda label: label.count('+'))}")
    remarks += [text for text, condition in scene.remarks if holds(condition, state)]
    return ": ".join(part for part in (puzzle.title, ", ".join(remarks)) if part)
