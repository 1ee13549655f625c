"""A contract as the automaton that a search plays against. It includes the joints' vertices."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from gadgetcheck.finding.surroundings import ENTER, LEAVE, Demand, Event, Surroundings, Terminal
from puzzles.errors import InputError
from puzzles.files.contracts.contract import Contract
from puzzles.files.contracts.ports import DOOR_COLOUR, ENTRANCE, EXIT, JOINT, OWN_COLOUR, WantedPort

BREACH = -1


class Place(NamedTuple):
    """A state of one of the contract's automata, and the joint's vertex that the bubble is at."""

    state: int
    vertex: str | None = None


def surroundings(contract: Contract) -> Surroundings:
    """A network passes exactly if the gadget that it makes keeps to the contract in play."""
    if contract.has_goal:
        cause = f"the contract {contract.name} needs a goal, and no search places one"
        raise InputError(f"{cause}; write this gadget yourself", contract.source)
    terminals = tuple(each for port in contract.ports for each in _terminals(port))
    stages, demands = contract.stages, []
    for demand in contract.demands:
        automaton = demand.automaton(stages)
        rows = [each.onward for each in automaton]
        places, steps = _unfold(contract, terminals, rows, [each.stage for each in automaton])
        goals = (
            number
            for number, (state, vertex) in enumerate(places)
            if automaton[state].done
            if not demand.returns
            or (stages[automaton[state].stage][:2], vertex) == (stages[0][:2], None)
        )
        demands.append(Demand(steps, frozenset(goals), demand.returns))
    rows = [stage.onward | dict.fromkeys(stage.breaches, BREACH) for stage in stages]
    places, steps = _unfold(contract, terminals, rows, range(len(stages)))
    bad = frozenset(number for number, place in enumerate(places) if place.state == BREACH)
    return Surroundings(terminals, steps, bad, tuple(demands))


def _terminals(port: WantedPort) -> Iterator[Terminal]:
    for vertex in port.vertices:
        if port.kind == JOINT:
            is_u = vertex == sorted(port.vertices)[0]
            yield Terminal(vertex, OWN_COLOUR, enters=is_u == (port.start == "held"))
        else:
            colour = DOOR_COLOUR if port.kind in (ENTRANCE, EXIT) else port.colour
            yield Terminal(vertex, colour, enters=port.kind != EXIT and port.start != "inward")


def _unfold(
    contract: Contract,
    terminals: Sequence[Terminal],
    rows: Sequence[Mapping[str, int]],
    stage_of: Sequence[int],
) -> tuple[list[Place], tuple[tuple[int, Event, int], ...]]:
    number_of = {terminal.vertex: number for number, terminal in enumerate(terminals)}
    places, steps = [Place(0)], []
    numbers = {places[0]: 0}
    for place in places:
        if place.state == BREACH:
            continue
        row, stage = rows[place.state], contract.stages[stage_of[place.state]]
        for port, state in zip(contract.ports, stage.ports, strict=True):
            for crossing, verb, vertex in _ways(port, state, stage.inside, place.vertex):
                target = row.get(f"{verb} {port.name}") if verb else place.state
                if target is not None:
                    after = Place(target, None if target == BREACH else vertex)
                    if numbers.setdefault(after, len(places)) == len(places):
                        places.append(after)
                    event = crossing and (crossing[0], number_of[crossing[1]])
                    steps.append((numbers[place], event, numbers[after]))
    return places, tuple(steps)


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
