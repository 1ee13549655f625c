"""What is wanted: a contract to meet, a machine to simulate, or an open gadget to behave as."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

from gadgetcheck.finding.contracts import terminals_of, watch_of
from gadgetcheck.finding.family import Document
from gadgetcheck.finding.logic import Signals, Turn
from gadgetcheck.finding.watching import Terminal, Watch
from gadgetcheck.reduction.finishing import claim_of
from puzzles.errors import InputError
from puzzles.families.grid import GridRules
from puzzles.families.subway import Subway
from puzzles.files.contracts.contract import Contract
from puzzles.files.contracts.demands import Progress
from puzzles.files.contracts.ports import SIGNAL
from puzzles.files.order import UNORDERED, port_order
from puzzles.model.conditions import State, holds
from puzzles.model.gadget import Gadget
from puzzles.model.traversing import game_from, gates
from verify.answers import Limits
from verify.automata import reached
from verify.behaviour.machines import check_memory, deterministic, machine_of, minimal
from verify.behaviour.port_graphs import by_search
from verify.behaviour.visits import Visits

Specification = Contract | Gadget
# The keys of a file that play no part in a comparison.
ASIDE = ("format", "claims", "obligations", "positions")
PLANAR, VALID = {"planar": True}, {"valid_vertices": True}


class Wish(NamedTuple):
    """`ports` gives each port's terminals. With an agent it has a `watch`, else `signals`."""

    claim: Document
    ports: Mapping[str, Sequence[str]]
    watch: Watch | None = None
    signals: Signals | None = None

    def port_tables(self, key: str, values: Mapping[str, str]) -> list[Document]:
        return [
            {"name": name, key: [values[way] for way in ways]} for name, ways in self.ports.items()
        ]


def has_signals(specification: Specification) -> bool:
    if isinstance(specification, Contract):
        return specification.ports[0].kind == SIGNAL
    return all(crossing.inward is not None for crossing in specification.crossings)


def to_meet(contract: Contract) -> Wish:
    if contract.has_goal:
        cause = f"the contract {contract.name} needs a goal, and no search places one"
        raise InputError(f"{cause}; write this gadget yourself", contract.source)
    ports = {port.name: [port.name] for port in contract.ports}
    if has_signals(contract):
        return Wish(claim_of(contract), ports, signals=_signals(contract))
    return Wish(claim_of(contract), ports, watch_of(contract))


def to_simulate(gadget: Gadget) -> Wish:
    machine = deterministic(machine_of(gadget))
    claim = {"name": "it simulates its specification", "simulates": {"gadget": bare(gadget)}}
    return Wish(claim, {port: [port] for port in machine.ports}, Watch.of_machine(machine))


def to_behave_as(gadget: Gadget) -> Wish:
    """From its first start. The kernels ask less than `behaves_as` does, and `check` the rest."""
    other: Document = {"gadget": bare(gadget)}
    other |= {"from": [gadget.starts[0]]} if "states" in gadget.document else {}
    claim = {"name": "it behaves as its specification", "behaves_as": other}
    ports = {port.name: [way.name for way in port.crossings] for port in gadget.ports}
    if has_signals(gadget):
        return Wish(claim, ports, signals=_observed_signals(gadget))
    machine_of(gadget)  # It refuses a leak, and all that has no traversals.
    game, apart = game_from(gadget), gates(gadget, [way.name for way in gadget.crossings])
    (start,) = game.starts.values()
    machine = minimal(Visits(game, apart, check_memory), start)
    if (order := port_order(gadget, apart)) is None:
        raise InputError(UNORDERED)
    watch = Watch.of_machine(machine._replace(ports=tuple(order)))
    if isinstance(puzzle := gadget.puzzle, Subway):
        tracks = {way.name: puzzle.tracks_named(min(way.enter))[0] for way in gadget.crossings}
        terminals = (Terminal(name, puzzle.colours[tracks[name].colour - 1]) for name in order)
        watch = watch._replace(terminals=tuple(terminals))
    return Wish(claim, ports, watch)


def rules_of(data: Mapping[str, Any]) -> Document:
    """The keys of a board's file that say by which rules it is played."""
    return {key: data[key] for key in ("puzzle", *GridRules._fields) if key in data}


def bare(gadget: Gadget) -> Document:
    """The gadget's file, less what plays no part in a comparison from one start."""
    data = {key: value for key, value in gadget.document.items() if key not in ASIDE}
    if any(port.neighbour for port in gadget.ports):
        data["ports"] = [{k: v for k, v in p.items() if k != "neighbour"} for p in data["ports"]]
    return data


def _observed_signals(gadget: Gadget) -> Signals:
    puzzle, ways, name = gadget.puzzle, gadget.crossings, gadget.starts[0]
    game = gadget.game().starting({name: gadget.states[name][name]})
    graph = by_search(game, gadget.events, Limits())

    def inward(state: State) -> int:
        return sum(holds(way.inward, state) << n for n, way in enumerate(ways) if way.inward)

    number = {f"{verb} {way.name}": n for n, way in enumerate(ways) for verb in ("enter", "leave")}
    turns = {
        (inward(state), number[event])
        for state, edges in zip(graph.numbers, graph.edges, strict=True)
        for event, _ in edges
        if event
    }
    colours = {link.name: link.colour for link in puzzle.graph() or ()}
    terminals = (
        Terminal(way.name, colours.get(way.vertex, ""), not inward(game.starts[name]) >> n & 1)
        for n, way in enumerate(ways)
    )
    return Signals(tuple(terminals), turns, turns)


def _signals(contract: Contract) -> Signals:
    """A turn is forbidden if it is a breach wherever it is made, and no promise could excuse it."""
    names = [port.name for port in contract.ports]

    def turn(stage: int, event: str) -> Turn:
        states = enumerate(contract.stages[stage].ports)
        return sum((state == "inward") << n for n, state in states), names.index(event.split()[1])

    def is_met_without(automaton: Sequence[Progress], barred: Turn) -> bool:
        onward = [
            [to for e, to in s.onward.items() if turn(s.stage, e) != barred] for s in automaton
        ]
        return any(automaton[state].done for state in reached(onward.__getitem__, [0]))

    allowed = {turn(n, event) for n, stage in enumerate(contract.stages) for event in stage.onward}
    automata = [demand.automaton(contract.stages) for demand in contract.demands]
    needed = {each for each in allowed if not all(is_met_without(a, each) for a in automata)}
    may: Iterable[Turn] = allowed
    if any(stage.excused for stage in contract.stages):
        may = product(range(1 << len(names)), range(len(names)))
    return Signals(tuple(terminals_of(contract)), {*may}, needed)
