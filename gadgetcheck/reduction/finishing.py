"""From an oriented graph that meets a contract to a gadget file with all that `reduce` needs."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import count, pairwise
from string import ascii_lowercase
from typing import Any

from gadgetcheck.assembly.contracts import CONTRACT_NAMES, contract_document
from gadgetcheck.assembly.gluing.joints import arrows, token_at
from gadgetcheck.assembly.reading import read_gadget
from puzzles.errors import InputError, quoted
from puzzles.families.subway import Edge, Subway
from puzzles.families.tokens import OUTSIDE
from puzzles.files.contracts.contract import Contract
from puzzles.files.contracts.demands import Demand
from puzzles.files.contracts.ports import JOINT, OWN_COLOUR, SHARED_COLOUR
from puzzles.model.conditions import State, holds
from puzzles.model.gadget import Gadget
from puzzles.model.game import Game
from puzzles.text.documents import FORMAT, Table
from verify.answers import INTERRUPTED, Limits
from verify.claims.fitting import Fit, JointVertices, Misfit, fit
from verify.claims.meets import fulfilment
from verify.engines.deciding import decide

Data = dict[str, Any]


def finish(contract: Contract, edges: Iterable[Edge], tokens: Mapping[str, str]) -> Data:
    """The file for a network whose edges end at the contract's terminals."""
    shape = {"valid_vertices": contract.valid_vertices, "planar": contract.planar}
    claims = [claim_of(contract), *({key: True} for key, wanted in shape.items() if wanted)]
    return {**completed(framed(contract, edges, tokens), contract), "claims": claims}


def framed(contract: Contract, edges: Iterable[Edge], tokens: Mapping[str, str]) -> Gadget:
    """The network with the contract's ports, and nothing more. It need not meet the contract."""
    names = _readable_names(contract, edges := list(edges))
    edges = [edge._replace(tail=names[edge.tail], head=names[edge.head]) for edge in edges]
    placed, ports = {names[vertex]: colour for vertex, colour in tokens.items()}, []
    for port in contract.ports:
        ports.append({"name": port.name, "vertices": port.vertices})
        if port.kind == JOINT:
            u, w = sorted(port.vertices)
            tail, head = (u, w) if port.start == "held" else (w, u)
            edges.append(Edge(tail, head, SHARED_COLOUR))
            placed |= {tail: SHARED_COLOUR, head: OWN_COLOUR}
            ports[-1]["stubs"] = _stubs(u, w)
    order = list(names.values())
    edges.sort(key=lambda edge: sorted(map(order.index, edge[:2])))
    return read_gadget(Table({**_graph(edges, placed, order), "ports": ports}))


def inside(contract: Contract, gadget: Gadget) -> tuple[list[Edge], dict[str, str]]:
    """The network of a gadget as the contract starts it: what `finish` takes."""
    seen = _fit(gadget, contract)
    ports = {port.name: port.vertices for port in gadget.ports}
    names = {
        old: new
        for port in contract.ports
        for old, new in zip(ports[port.name], port.vertices, strict=True)
    }
    edges, tokens = _drawn(gadget, seen.start)
    inner = {vertex: f"inner.{vertex}" for vertex in tokens if vertex not in names}
    shared = [{joint.u, joint.w} for joint in seen.joints.values()]
    names |= inner
    kept = (edge for edge in edges if {edge.tail, edge.head} not in shared)
    renamed = [edge._replace(tail=names[edge.tail], head=names[edge.head]) for edge in kept]
    return renamed, {name: tokens[vertex] for vertex, name in inner.items()}


def claim_of(contract: Contract) -> Data:
    """A contract of the user's is written out, so that the file can be moved."""
    name = contract.name
    is_ours = name in CONTRACT_NAMES and contract_document(name).data == contract.data
    return {"meets": name if is_ours else contract.data}


def completed(gadget: Gadget, contract: Contract) -> Data:
    """The gadget without claims, and with the states, definitions and assumptions of its role.

    It is drawn as the contract starts it, but with no joint locked.
    """
    seen, puzzle = _fit(gadget, contract), gadget.puzzle
    assert isinstance(puzzle, Subway)
    locked = (seen.joints[port.name] for port in contract.ports if port.start == "locked")
    drawing = puzzle.replay([move for joint in locked for move in joint.unlocking], seen.start)
    data = _graph(*_drawn(gadget, drawing), puzzle.vertices)
    data |= {key: gadget.document[key] for key in ("title", "positions") if key in gadget.document}
    if puzzle.target is not None:
        special = puzzle.vertices[drawing[: puzzle.places].index(puzzle.special_token)]
        data["goal"] = {"token": special, "target": puzzle.target}
    data |= {"ports": [], "states": {contract.start: {}}, "define": {}, "assume": []}
    for port in gadget.ports:
        data["ports"].append({"name": port.name, "vertices": list(port.vertices)})
        if joint := seen.joints.get(port.name):
            walk = f"{OUTSIDE} {joint.u} {joint.w} {OUTSIDE}"
            data["ports"][-1] |= {"stubs": _stubs(joint.u, joint.w), "neighbour": walk}
            data["define"] |= _definitions(port.name, joint, contract)
            data["assume"] += _assumptions(port.name, joint, contract)
    for demand in contract.demands:
        data["states"] |= _states(gadget, seen, contract, demand) if demand.marks else {}
    return {key: value for key, value in data.items() if value}


def _fit(gadget: Gadget, contract: Contract) -> Fit:
    try:
        return fit(gadget, contract)
    except Misfit as misfit:
        cause = f"it does not meet the contract {contract.name}: {misfit}"
        raise InputError(cause, gadget.source or None) from None


def _readable_names(contract: Contract, edges: Sequence[Edge]) -> dict[str, str]:
    """Letters for the inner vertices, in the order in which they lie behind the first door."""
    ports = sorted(contract.ports, key=lambda port: not port.is_door)
    outer = [vertex for port in ports for vertex in port.vertices]
    letters = (f"{letter}{n if n > 1 else ''}" for n in count(1) for letter in ascii_lowercase)
    fresh, names = (name for name in letters if name not in (*outer, "u", "w")), {}
    for root in (*outer, *(edge.tail for edge in edges)):
        pending = [root]
        while pending:
            if (vertex := pending.pop()) not in names:
                names[vertex] = vertex if vertex in outer else next(fresh)
                pending += [edge.head for edge in edges if edge.tail == vertex]
                pending += [edge.tail for edge in edges if edge.head == vertex]
    return names


def _stubs(u: str, w: str) -> list[str]:
    return [str(Edge(OUTSIDE, w, OWN_COLOUR)), str(Edge(u, OUTSIDE, OWN_COLOUR))]


def _drawn(gadget: Gadget, state: State) -> tuple[list[Edge], dict[str, str]]:
    """The edges, less the stubs, and the tokens in this state."""
    puzzle = gadget.puzzle
    assert isinstance(puzzle, Subway)
    edges = [edge for bundle in puzzle.bundles for edge in arrows(bundle, state)]
    tokens = {v: colour for v in puzzle.vertices if (colour := token_at(puzzle, state, v))}
    return [edge for edge in edges if OUTSIDE not in edge[:2]], tokens


def _graph(edges: Sequence[Edge], tokens: Mapping[str, str], order: Sequence[str]) -> Data:
    joined = {end for edge in edges for end in edge[:2]}
    colours = sorted({*tokens.values(), *(edge.colour for edge in edges)})
    return {
        "format": FORMAT,
        "puzzle": "oriented-subway-shuffle",
        "edges": [str(edge) for edge in edges],
        "isolated": [vertex for vertex in tokens if vertex not in joined],
        "tokens": {colour: [v for v in order if tokens.get(v) == colour] for colour in colours},
    }


def _definitions(port: str, joint: JointVertices, contract: Contract) -> dict[str, str]:
    u, w, by_u, _ = joint
    return {
        f"{port}_in": f"points({u}, {by_u if contract.points_in_unless == 'held' else OUTSIDE})",
        f"{port}_dipped": f"empty({OUTSIDE}) and points({w}, {OUTSIDE}) and points({by_u}, {u})",
    }


def _assumptions(port: str, joint: JointVertices, contract: Contract) -> Iterator[Data]:
    """The contract's promise about dips, if it makes one, for the use of other claims."""
    number = [role.name for role in contract.ports].index(port)
    dipped = [stage for stage in contract.stages if stage.ports[number] == "dip_out"]
    if dipped and all(
        {*each.onward, *each.breaches} <= {f"enter {port}", "win"} for each in dipped
    ):
        name = f"a dip at {port} comes straight back"
        yield {"name": name, "when": f"{port}_dipped", "next": f"{joint.w}>{OUTSIDE}"}


def _states(gadget: Gadget, seen: Fit, contract: Contract, demand: Demand) -> Data:
    """The states that the demand names, along the shortest play that meets it."""
    game = Game(gadget.puzzle, {seen.origin: seen.start})
    answer = decide(fulfilment(game, seen, contract, demand), "bfs", Limits())
    if answer.stopped == INTERRUPTED:
        raise KeyboardInterrupt
    if answer.moves is None:
        cause = f"it does not meet the contract {contract.name}: no play shows that"
        raise InputError(f"{cause} {quoted(demand.name)}", gadget.source or None)
    events, own_moves, own_so_far = [], [], []
    for state, move in zip(game.trace(seen.start, answer.moves), answer.moves, strict=False):
        event = next((e.name for e in seen.events if move in e.moves and holds(e.when, state)), "")
        if OUTSIDE not in move.split(">") and not event.startswith(("lock", "unlock")):
            own_moves.append(move)
        if event:
            events.append(event)
            own_so_far.append(len(own_moves))
    marks = [(name, own_so_far[time - 1]) for name, time in demand.times(events).items()]
    return {
        name: {"from": earlier, **_as_walk(own_moves[begin:end])}
        for (earlier, begin), (name, end) in pairwise([(contract.start, 0), *marks])
    }


def _as_walk(moves: Sequence[str]) -> dict[str, str]:
    """The places of the bubble, unless it goes from one door to another outside."""
    steps = [move.split(">") for move in moves]
    if any(before[0] != after[1] for before, after in pairwise(steps)):
        return {"play": " ".join(moves)}
    return {"walk": " ".join([steps[0][1], *(step[0] for step in steps)])} if steps else {}
