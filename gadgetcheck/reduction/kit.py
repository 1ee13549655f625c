"""The four gadgets of the reduction, and the names by which it knows their ports and states."""

import os
from pathlib import Path
from typing import NamedTuple

from gadgetcheck.assembly.contracts import load_contract
from gadgetcheck.assembly.gluing.joints import joint
from gadgetcheck.assembly.gluing.parts import Part
from gadgetcheck.assembly.gluing.wiring import graph_of
from gadgetcheck.assembly.loading import LIBRARY_NAMES, load_gadget
from gadgetcheck.assembly.reading import read_gadget
from gadgetcheck.reduction.finishing import completed
from gadgetcheck.reduction.judging import shortfall
from gadgets import LIBRARY
from puzzles.errors import InputError
from puzzles.model.conditions import State
from puzzles.model.gadget import Gadget
from puzzles.text.documents import Table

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
# The contracts that fit each role, the strongest first.
CONTRACTS = {"edge": ["edge"], "and": ["and"], "or": ["or", "protected-or"], "win": ["win"]}
SMALL = LIBRARY / "small"
CROSSOVER = "crossover.toml"


class Member(NamedTuple):
    """A gadget as the reduction uses it.

    If it meets a `contract`, its states are those that the contract names, and play rests only in
    them. Otherwise it is as its file has it, and `doubt` says what failed.
    """

    gadget: Gadget
    contract: str | None
    doubt: str = ""

    def may_rest_in(self, state: State) -> bool:
        named = self.gadget.states.values()
        return self.contract is None or any(state in each.values() for each in named)


class Kit:
    """`files` are the gadgets as they were written. `kit[role]` is what is made of one."""

    def __init__(self, files: dict[str, Gadget], folder: Path = LIBRARY) -> None:
        self.files, self.folder = files, folder
        self._members: dict[str, Member] = {}
        for role, gadget in files.items():
            if fault := _outline_fault(role, gadget):
                raise InputError(f"the reduction needs {fault}", gadget.source)
        # The library's gadgets wait until they are used, since most instances need only some.
        judged = (self[role] for role, gadget in files.items() if not _is_ours(gadget))
        self.notes = [member.doubt for member in judged if member.doubt]

    @classmethod
    def load(cls, name: str | os.PathLike[str] | None = None) -> "Kit":
        """The gadgets in the folder; the library supplies any that it lacks."""
        folder = SMALL if name == SMALL.name and not os.path.isdir(name) else Path(name or LIBRARY)
        paths = [folder / f"{role}.toml" for role in LIBRARY_NAMES]
        if not any(path.is_file() for path in paths):
            names = ", ".join(path.name for path in paths)
            cause = f'this is no folder with one of {names} in it, and is not "{SMALL.name}"'
            raise InputError(cause, str(name))
        found = {p.stem: load_gadget(p if p.is_file() else LIBRARY / p.name) for p in paths}
        return cls(found, folder)

    def __getitem__(self, role: str) -> Member:
        if role not in self._members:
            self._members[role] = _member(role, self.files[role])
        return self._members[role]

    @property
    def gadgets(self) -> dict[str, Gadget]:
        """Each with named states and assumptions: the library's own, or else the contract's."""
        return {r: file if _is_ours(file) else self[r].gadget for r, file in self.files.items()}

    @property
    def has_plain_or(self) -> bool:
        return self["or"].contract == "or"

    def crossover(self) -> Gadget:
        path = self.folder / CROSSOVER
        return load_gadget(path if path.is_file() else SMALL / CROSSOVER)

    def role_of(self, part: Part) -> str:
        return next(role for role, each in self._members.items() if each.gadget is part.gadget)

    def meets(self, part: Part, port: str, state: State, inward: bool) -> bool:
        """Whether a vertex in this state fits an edge that points away, or in but is not locked."""
        edge, name = self["edge"].gadget, EDGE_ENDS["top" if inward else "bottom"]
        is_red = JOINTS[self.role_of(part)][port] == "red"
        neighbour = Part.of("", edge, mirrored=is_red != part.mirrored)
        theirs = joint(graph_of(neighbour), neighbour.port("top").vertices, edge.states[name][name])
        return joint(graph_of(part), part.port(port).vertices[::-1], state).fits(theirs)


def _is_ours(gadget: Gadget) -> bool:
    return Path(gadget.source).parent in (LIBRARY, SMALL)


def _member(role: str, gadget: Gadget) -> Member:
    for contract in map(load_contract, CONTRACTS[role]):
        if (failure := shortfall(gadget, contract)) is None:
            data = completed(gadget, contract)
            return Member(read_gadget(Table(data, gadget.source)), contract.name)
    if role == "edge":
        definitions = set(gadget.document.get("define", ()))
        has_states = all(gadget.states.get(state) for state in EDGE_ENDS.values())
        if not (has_states and {f"{end}_in" for end in EDGE_ENDS} <= definitions):
            raise InputError(
                f"it does not meet the contract edge ({failure}), so the reduction needs the "
                "states down and up, and the definitions bottom_in and top_in",
                gadget.source,
            )
    doubt = f"{gadget.source} was not shown to meet the contract {contract.name} ({failure})"
    return Member(gadget, None, f"{doubt}, so the result may have another verdict.")


def _outline_fault(role: str, gadget: Gadget) -> str | None:
    if gadget.puzzle.kind != "oriented-subway-shuffle":
        return "an oriented-subway-shuffle gadget here"
    joints = JOINTS.get(role, EDGE_ENDS)
    if {port.name for port in gadget.ports if not port.is_door} != set(joints):
        return f"exactly these ports with stubs: {', '.join(joints)}"
    doors = [port for port in gadget.ports if port.is_door]
    if not doors or any(len(door.crossings) != 1 for door in doors):
        return "a door for the bubble, and each door to be one vertex with one edge"
    if (gadget.puzzle.goal is not None) != (role == "win"):
        return "a goal in the win gadget, and in no other"
    if gadget.puzzle.reach is not None:
        return "the goal as a token and a target, not as reach"
    order = " ".join([port.name for port in gadget.ports] * 2)
    if role == "edge" and ("bottom in top out" not in order or len(gadget.ports) != 4):
        return "the ports bottom, in, top and out, clockwise"
    return None
