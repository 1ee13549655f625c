"""Pictures. A puzzle becomes one `Scene`, which SVG, TikZ and the replay page all render."""

from collections.abc import Callable
from functools import partial

from gadgetcheck.pictures.figure import MapData, scene_of
from gadgetcheck.pictures.key import finished
from gadgetcheck.pictures.machines import machine_scene
from gadgetcheck.pictures.marks import Marks
from gadgetcheck.pictures.motion.boxes import states_scene
from gadgetcheck.pictures.page.writing import notebook_html, replay_page
from gadgetcheck.pictures.scene import Scene
from gadgetcheck.pictures.to_svg import write_svg
from gadgetcheck.pictures.to_tikz import write_tikz
from puzzles.model.conditions import State
from puzzles.model.gadget import Gadget
from puzzles.model.machines import Machine
from puzzles.model.specification import Specification

__all__ = [
    "MapData", "Marks", "machine_svg", "machine_tikz", "notebook_html", "replay_page", "svg", "tikz"
]  # fmt: skip
Writer = Callable[[Scene, State], str]


def _picture(
    write: Writer,
    gadget: Gadget,
    state: State | None = None,
    cell_map: MapData | None = None,
    *,
    rotate: int = 0,
    bare: bool = False,
    marks: Marks | None = None,
) -> str:
    """`cell_map` is the data of a reduction's map. A `bare` picture has no title and no key."""
    scene = scene_of(gadget, state, cell_map, rotate, bare, marks)
    return write(scene, state or gadget.puzzle.start)


def _machine_picture(write: Writer, machine: Machine | Specification, title: str = "") -> str:
    """A machine of traversals is a box for each state, and one of events is a graph of states."""
    scene = states_scene(machine) if isinstance(machine, Machine) else machine_scene(machine)
    return write(finished(scene, title), ())


svg, machine_svg = partial(_picture, write_svg), partial(_machine_picture, write_svg)
tikz, machine_tikz = partial(_picture, write_tikz), partial(_machine_picture, write_tikz)
