"""Pictures. A puzzle becomes one `Scene`, which SVG, TikZ and the replay page all render."""

from gadgetcheck.pictures.figure import MapData, scene_of
from gadgetcheck.pictures.key import finished
from gadgetcheck.pictures.machines import machine_scene
from gadgetcheck.pictures.marks import Marks
from gadgetcheck.pictures.motion.states import states_scene
from gadgetcheck.pictures.page.writing import notebook_html, replay_page
from gadgetcheck.pictures.to_svg import write_svg
from gadgetcheck.pictures.to_tikz import write_tikz
from puzzles.model.conditions import State
from puzzles.model.gadget import Gadget
from puzzles.model.machines import Machine
from puzzles.model.specification import Specification

__all__ = [
    "MapData",
    "Marks",
    "machine_svg",
    "machine_tikz",
    "motion_svg",
    "motion_tikz",
    "notebook_html",
    "replay_page",
    "svg",
    "tikz",
]


def svg(
    gadget: Gadget,
    state: State | None = None,
    cell_map: MapData | None = None,
    *,
    rotate: int = 0,
    bare: bool = False,
    marks: Marks | None = None,
) -> str:
    """`cell_map` is the data of a reduction's map. A `bare` picture has no title and no key."""
    return write_svg(
        scene_of(gadget, state, cell_map, rotate, bare, marks), state or gadget.puzzle.start
    )


def tikz(
    gadget: Gadget,
    state: State | None = None,
    cell_map: MapData | None = None,
    *,
    rotate: int = 0,
    bare: bool = False,
    marks: Marks | None = None,
) -> str:
    """The same picture as `svg`, as a LaTeX file."""
    return write_tikz(
        scene_of(gadget, state, cell_map, rotate, bare, marks), state or gadget.puzzle.start
    )


def motion_svg(machine: Machine, title: str = "") -> str:
    """A machine of the motion-planning framework, in all its states."""
    return write_svg(finished(states_scene(machine), title))


def motion_tikz(machine: Machine, title: str = "") -> str:
    return write_tikz(finished(states_scene(machine), title))


def machine_svg(machine: Specification, title: str = "") -> str:
    return write_svg(finished(machine_scene(machine), title))


def machine_tikz(machine: Specification, title: str = "") -> str:
    return write_tikz(finished(machine_scene(machine), title))
