"""The four gadgets of the reduction, and the names by which it knows their ports and states."""

import os
from pathlib import Path
from typing import NamedTuple

from gadgets.gluing.assembly import Part
from gadgets.gluing.joints import joint
from gadgets.gluing.wiring import graph_of
from gadgets.loading import LIBRARY, LIBRARY_NAMES, load_gadget
from puzzles.conditions import State
from puzzles.errors import InputError
from puzzles.gadget import Gadget

# Each end of the edge gadget, and the state in which the edge points at it.
EDGE_ENDS = {"bottom": "down", "top": "up"}
ENTRANCE, EXIT = "in", "out"
# The colour of edge that each joint takes. A red edge is the mirror image of a blue one, and the
# win gadget is mirrored along with its edge.
JOINTS = {
    "and": {"blue": "blue", "red1": "red", "red2": "red"},
    "or": {"L": "blue", "M": "blue", "R": "blue"},
    "win": {"edge": "blue"},
}
UNPROTECTED = "M"


class Kit(NamedTuple):
    gadgets: dict[str, Gadget]

    @classmethod
    def load(cls, folder: str | os.PathLike[str] | None = None) -> "Kit":
        """The gadgets in the folder; the library supplies any that it lacks."""
        paths = [Path(folder or LIBRARY) / f"{name}.toml" for name in LIBRARY_NAMES]
        if not any(path.is_file() for path in paths):
            names = ", ".join(path.name for path in paths)
            raise InputError(f"this is no folder with one of {names} in it", str(folder))
        found = {p.stem: load_gadget(p if p.is_file() else LIBRARY / p.name) for p in paths}
        for name, gadget in found.items():
            if fault := _fault(name, gadget):
                raise InputError(f"the reduction needs {fault}", gadget.source)
        return cls(found)

    def meets(self, part: Part, port: str, state: State, inward: bool) -> bool:
        """Whether a vertex in this state fits an edge that points away, or in but is not locked."""
        edge = self.gadgets["edge"]
        name = EDGE_ENDS["top" if inward else "bottom"]
        kind = next(kind for kind, gadget in self.gadgets.items() if gadget is part.gadget)
        neighbour = Part.of("", edge, mirrored=(JOINTS[kind][port] == "red") != part.mirrored)
        theirs = joint(graph_of(neighbour), neighbour.port("top").vertices, edge.states[name][name])
        return joint(graph_of(part), part.port(port).vertices[::-1], state).fits(theirs)


def _fault(name: str, gadget: Gadget) -> str | None:
    if gadget.puzzle.kind != "oriented-subway-shuffle":
        return "an oriented-subway-shuffle gadget here"
    joints = JOINTS.get(name, EDGE_ENDS)
    if {port.name for port in gadget.ports if not port.is_door} != set(joints):
        return f"exactly these ports with stubs: {', '.join(joints)}"
    doors = [port for port in gadget.ports if port.is_door]
    if not doors or any(len(door.crossings) != 1 for door in doors):
        return "a door for the bubble, and each door to be one vertex with one edge"
    if (gadget.puzzle.goal is not None) != (name == "win"):
        return "a goal in the win gadget, and in no other"
    if name == "edge":
        order = [port.name for port in gadget.ports] * 2
        if "bottom in top out" not in " ".join(order) or len(gadget.ports) != 4:
            return "the ports bottom, in, top and out, clockwise"
        if not all(gadget.states.get(state) for state in EDGE_ENDS.values()):
            return "the states down and up"
        if not {f"{end}_in" for end in EDGE_ENDS} <= set(gadget.document.get("define", ())):
            return "the definitions bottom_in and top_in"
    return None
