"""The paper's statements about its gadgets, put to the gadgets of another kit.

The first kit's files state them in their own words. For any other they follow from its joints.
"""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from gadgetcheck.assembly.contracts import contract_document, load_contract
from gadgetcheck.assembly.reading import read_gadget
from gadgetcheck.reduction.kit import CONTRACTS, CROSSOVER, Kit
from gadgets import LIBRARY
from puzzles.files.contracts.ports import OWN_COLOUR
from puzzles.model.conditions import holds
from puzzles.model.gadget import Gadget
from puzzles.model.vocabulary import Vocabulary
from puzzles.text.documents import Table
from verify.automata import explore
from verify.claims.fitting import JointVertices, fit

Data = dict[str, Any]
# A file's own claims of these kinds would only repeat the statements.
RESTATED = ("meets", "valid_vertices", "planar")


def gadgets_to_check(kit: Kit) -> Iterator[tuple[str, Gadget]]:
    """Each with the name of its file. One comes twice if it also makes claims of its own."""
    for role, file in kit.files.items():
        if Path(file.source).parent != LIBRARY:
            yield _label(file), _with_statements(kit, role)
            own = tuple(claim for claim in file.claims if claim.kind not in RESTATED)
            file = replace(file, claims=own)
        yield _label(file), file
    if (kit.folder / CROSSOVER).is_file():
        yield _label(crossover := kit.crossover()), crossover


def _label(gadget: Gadget) -> str:
    path = Path(gadget.source)
    if path.is_relative_to(LIBRARY):
        return path.relative_to(LIBRARY.parent).as_posix()
    # The dot keeps a user's folder named gadgets apart from the library.
    return path.as_posix() if path.is_absolute() else f"./{path.as_posix()}"


def _with_statements(kit: Kit, role: str) -> Gadget:
    gadget, met, _ = kit[role]
    name = met or CONTRACTS[role][-1]
    claims = [
        _meets(name),
        *(_lemmas(gadget, name) if met else ()),
        {"name": "Figure 1: every vertex is valid", "valid_vertices": True},
        {"name": "Theorem 3.1: it is planar, with its ports in order", "planar": True},
    ]
    return read_gadget(Table({**gadget.document, "claims": claims}, gadget.source))


def _meets(contract: str) -> Data:
    name = f"Theorem 3.1: it meets the contract {contract}"
    return {"name": name, "meets": contract_document(contract).data}


def _lemmas(gadget: Gadget, contract: str) -> Iterator[Data]:
    joints, is_edge = fit(gadget, load_contract(contract)).joints, contract == "edge"
    ways_on = [way.name for way in gadget.crossings if way.vertex in [j.w for j in joints.values()]]
    for port, joint in joints.items():
        others = [] if is_edge else [way for way in ways_on if not way.startswith(f"{port}.")]
        yield _dip(gadget, "Lemma 3.2" if is_edge else "Theorem 3.1", port, joint, others)
    if is_edge:
        vertices = [vertex for joint in joints.values() for vertex in (joint.u, joint.w)]
        ways_in = " or ".join(
            f"(points({v}, outside) and holds({v}, {OWN_COLOUR}))" for v in vertices
        )
        yield {
            "name": "Theorem 3.1: with the bubble outside, at most one end reads in",
            "never": "empty(outside) and bottom_in and top_in",
        }
        yield {
            "name": "Lemma 3.3: the bubble cannot enter a half-turned edge from a vertex",
            "never": "empty(outside) and not (bottom_in or top_in or bottom_dipped or top_dipped)"
            f" and ({ways_in})",
        }
        return
    for port, joint in joints.items():
        yield {
            "name": f"Lemma 3.3: what it can do with {port} out, it can do with {port} in",
            "start": f"not {port}_in",
            "closed": [port],
            "possible_in": {"after": f"outside {joint.w} {joint.u} outside"},
        }


def _dip(
    gadget: Gadget, statement: str, port: str, joint: JointVertices, may_leave: list[str]
) -> Data:
    """If no dip is possible, it would be vacuous to call it a dead end."""
    u, w, by_u, by_w = joint
    when = f"points({u}, {by_u})"
    can_dip = f"{when} and empty({w}) and points({by_w}, {w}) and holds({by_w}, {OWN_COLOUR})"
    condition = Vocabulary(gadget.puzzle).condition(can_dip)
    states = explore((game := gadget.game()).successors, game.starts.values()).nodes
    if not any(holds(condition, state) for state in states):
        return {"name": f"{statement}: the bubble cannot dip in from {port}", "never": can_dip}
    name = f"{statement}: a dip from {port} is a dead end"
    return {"name": name, "dead_end": f"{by_w}>{w}", "when": when, "may_leave": may_leave}
