"""Sets up the search for a gadget that is smaller than a given one."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from gadgetcheck.assembly.gluing.joints import arrows, token_at
from gadgetcheck.assembly.systems import JoinedSystem
from gadgetcheck.finding.choosing import GRID, LOGIC, ORIENTED, PUSH, UNIT, choose_family, wish_of
from gadgetcheck.finding.family import NO_LIMIT, Document, Family
from gadgetcheck.finding.in_hand import size_of
from gadgetcheck.finding.oriented import OrientedGraphs
from gadgetcheck.finding.reading_graphs import network_of
from gadgetcheck.finding.tasks import Task
from gadgetcheck.finding.trimming import Trim, board_cuts, logic_cuts, system_cuts
from gadgetcheck.finding.windows import first_walks
from gadgetcheck.finding.wishes import PLANAR, Specification, rules_of
from gadgetcheck.reduction.finishing import inside
from gadgetcheck.reduction.judging import contract_of, shortfall
from puzzles.errors import InputError
from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.families.open_grid import OpenGrid
from puzzles.families.subway import Edge, Subway
from puzzles.files.contracts.contract import Contract
from puzzles.model.gadget import Gadget
from puzzles.model.traversing import game_from
from puzzles.text.documents import Table

SYSTEM = "system"


class Shrinking(NamedTuple):
    """Only gadgets `below` a size count. If there are no `walks`, the `note` says why."""

    specification: Specification
    family: Family[Any]
    size: int
    below: int
    walks: list[Task]
    note: str | None = None


def prepare(gadget: Gadget, wanted: Contract | None, walkers: int, seed: int) -> Shrinking:
    kind = gadget.puzzle.kind
    if kind not in (ORIENTED, LOGIC, UNIT, PUSH, GRID, SYSTEM) or not gadget.ports:
        kinds = f"{ORIENTED}, {LOGIC}, {UNIT}, {PUSH} or a {GRID} with ports, or a {SYSTEM}"
        raise InputError(f"only an open gadget can be shrunk: {kinds}")
    meets_wanted = wanted is not None and shortfall(gadget, wanted) is None
    own: Specification = (wanted if meets_wanted else _own_contract(gadget)) or gadget
    among = _families(gadget)
    family, size = choose_family(wanted or own, among, kind == SYSTEM), size_of(gadget)
    below = size if wanted is None or meets_wanted else NO_LIMIT
    found = Shrinking(wanted or own, family, size, below, [])
    try:
        if isinstance(family, OrientedGraphs):
            nursery = choose_family(own, among)
            assert isinstance(nursery, OrientedGraphs)
            terminals = [terminal.vertex for terminal in nursery.terminals]
            if nursery.terminals != family.terminals:
                raise InputError("the two contracts differ in their ports")
            network = network_of(*_inner_graph(gadget, own), terminals)
            weaker = nursery if below == NO_LIMIT else None
            return found._replace(walks=[*first_walks(network, size, walkers, seed, weaker)])
        cuts = {LOGIC: logic_cuts, SYSTEM: system_cuts}.get(kind, board_cuts)
        claim = wish_of(found.specification, None if kind == SYSTEM else kind).claim
        return found._replace(walks=[Trim(cuts, _trimmable(gadget, claim))])
    except InputError as error:
        return found._replace(note=f"it was not changed piece by piece, since {error.cause}")


def _own_contract(gadget: Gadget) -> Contract | None:
    contract = contract_of(gadget)
    if contract and (failure := shortfall(gadget, contract)):
        raise InputError(f"it does not meet its contract {contract.name}: {failure}; mend it")
    return contract


def _families(gadget: Gadget) -> list[Table]:
    kind, data = gadget.puzzle.kind, gadget.document
    if kind != SYSTEM:
        return [Table(data, gadget.source) if kind == GRID else Table({"puzzle": kind})]
    parts = list(_innermost(data))
    return [Table(part) for number, part in enumerate(parts) if part not in parts[:number]]


def _innermost(system: Mapping[str, Any]) -> Iterator[Mapping[str, Any]]:
    """A system may be rebuilt from any of the parts that it has, at any depth."""
    for part in (entry["gadget"] for entry in system["parts"]):
        yield from _innermost(part) if "parts" in part else [part]


def _inner_graph(gadget: Gadget, own: Specification) -> tuple[list[Edge], dict[str, str]]:
    """The edges and tokens at the start, with each way out led to a vertex of its own name."""
    if isinstance(own, Contract):
        return inside(own, gadget)
    puzzle, (start,) = gadget.puzzle, game_from(gadget).starts.values()
    assert isinstance(puzzle, Subway)
    ways = {frozenset(min(way.enter).split(">")): way.name for way in gadget.crossings}

    def renamed(edge: Edge, end: str) -> str:
        return ways[frozenset(edge[:2])] if end in puzzle.doors else f"inner {end}"

    edges = [edge for bundle in puzzle.bundles for edge in arrows(bundle, start)]
    if not all(edge.directed for edge in edges):
        raise InputError("a stub has no direction")
    tokens = {f"inner {v}": token_at(puzzle, start, v) or "" for v in puzzle.vertices}
    return [Edge(renamed(e, e.tail), renamed(e, e.head), e.colour) for e in edges], tokens


def _trimmable(gadget: Gadget, claim: Document) -> Document:
    """Its file with just the new claim, in the one spelling that the cuts expect."""
    puzzle, data, whole = gadget.puzzle, dict(gadget.document), Table(gadget.document)
    if gadget.states[gadget.starts[0]][gadget.starts[0]] != puzzle.start:
        raise InputError("its first start is not its drawing")
    if {"free", "inflow", "checks"} & {key for key in data if data[key]}:
        raise InputError("it has free vertices, inflow or checks")
    if isinstance(puzzle, JoinedSystem):
        is_renamed = {*whole.table("rename").data} == {*puzzle.ports}
        if not is_renamed or len(data["parts"]) != size_of(gadget):
            raise InputError("it has a port that is not renamed, or a part that is a system")
        keys = {key: whole.texts(key) for key in ("joins", "sealed")}
        keys |= {key: data[key] for key in ("rename", "parts")}
        return {**keys, "claims": [claim, PLANAR]}
    ports = [{"name": p.data["name"], "stubs": p.texts("stubs")} for p in whole.tables("ports")]
    if isinstance(puzzle, ConstraintLogic):
        claims = [claim, PLANAR]
        return {"puzzle": LOGIC, "edges": whole.texts("edges"), "ports": ports, "claims": claims}
    board = puzzle.grid if isinstance(puzzle, OpenGrid) else puzzle
    return {**rules_of(data), "board": board.data()["board"], "ports": ports, "claims": [claim]}
