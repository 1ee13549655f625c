"""A contract as the automata that a search plays against. They include the joints' vertices."""

from collections.abc import Iterator, Mapping, Sequence

from gadgetcheck.finding.watching import ENTER, LEAVE, Event, Terminal, Watch, rows_of
from puzzles.files.contracts.contract import Contract
from puzzles.files.contracts.ports import DOOR_COLOUR, ENTRANCE, EXIT, JOINT, OWN_COLOUR, WantedPort
from puzzles.files.contracts.stages import Stage
from verify.automata import Listing, explore

# A state of one of the contract's automata, and the joint's vertex that the bubble is at, if any.
Node = tuple[int, str | None]
BREACH = -1


def terminals_of(contract: Contract) -> Iterator[Terminal]:
    for port in contract.ports:
        for vertex in port.vertices:
            if port.kind == JOINT:
                is_u = vertex == min(port.vertices)
                yield Terminal(vertex, OWN_COLOUR, enters=is_u == (port.start == "held"))
            else:
                colour = DOOR_COLOUR if port.kind in (ENTRANCE, EXIT) else port.colour
                yield Terminal(vertex, colour, enters=port.kind != EXIT and port.start != "inward")


def watch_of(contract: Contract) -> Watch:
    """A network passes exactly if the gadget that it makes keeps to the contract in play."""
    stages, first = contract.stages, contract.stages[0]
    rows = [(stage, stage.onward | dict.fromkeys(stage.breaches, BREACH)) for stage in stages]
    _, numbers, edges = _unfold(contract, rows)
    automata = [rows_of(edges, {n for (state, _), n in numbers.items() if state == BREACH})]
    for demand in contract.demands:
        progress = demand.automaton(stages)
        rows = [(stages[each.stage], each.onward) for each in progress]
        _, numbers, edges = _unfold(contract, rows)
        goals = {
            number
            for (state, vertex), number in numbers.items()
            if progress[state].done
            if not demand.returns or (rows[state][0][:2], vertex) == (first[:2], None)
        }
        automata.append(rows_of(edges, goals))
    returns = tuple(demand.returns for demand in contract.demands)
    return Watch(tuple(terminals_of(contract)), tuple(automata), returns).checked()


def _unfold(
    contract: Contract, rows: Sequence[tuple[Stage, Mapping[str, int]]]
) -> Listing[Node, Event]:
    """`rows` give each state of an automaton its stage, and the state after each event."""
    number_of = {terminal.vertex: n for n, terminal in enumerate(terminals_of(contract))}

    def steps(node: Node) -> Iterator[tuple[Event, Node]]:
        here, at = node
        if here == BREACH:
            return
        stage, onward = rows[here]
        for port, state in zip(contract.ports, stage.ports, strict=True):
            for crossing, verb, vertex in _ways(port, state, stage.inside, at):
                if (target := onward.get(f"{verb} {port.name}") if verb else here) is not None:
                    event = crossing and (crossing[0], number_of[crossing[1]])
                    yield event, (target, None if target == BREACH else vertex)

    return explore(steps, [(0, None)])


def _ways(
    port: WantedPort, state: str, inside: bool, at: str | None
) -> list[tuple[tuple[str, str] | None, str | None, str | None]]:
    """Each step here: the terminal crossed, the contract's event, and the vertex reached."""
    if port.kind != JOINT:
        return [] if at else [((verb, port.name), verb, None) for verb in (ENTER, LEAVE)]
    u, w = sorted(port.vertices)
    if at == u:
        return [((ENTER, u), None, None), (None, "take", w)]
    if at == w:
        return [((ENTER, w), None, None), (None, "release", u), (None, LEAVE, None)]
    if at:
        return []
    if inside:
        arrivals = {"free": (u, None, u), "held": (w, None, w), "dip_in": (w, LEAVE, None)}
        return [((LEAVE, by), verb, to) for key, (by, verb, to) in arrivals.items() if key == state]
    dip = (None, ENTER, w) if state == "dip_out" else ((ENTER, w), ENTER, None)
    return [(None, "lock", None), (None, "unlock", None), dip]
