"""The claim `meets`. A contract's automata become watchers of the gadget's plays.

The states of the ports can be read off the gadget's own. So a watcher remembers only the rest, and
each of its modes stands for many of the contract's stages.
"""

from collections.abc import Collection, Hashable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from puzzles.errors import quoted
from puzzles.files.contracts.contract import Contract
from puzzles.files.contracts.demands import Demand
from puzzles.files.contracts.stages import WIN, Stage
from puzzles.model.conditions import FALSE, TRUE, Condition, Not, all_of, any_of, exactly
from puzzles.model.gadget import Gadget
from puzzles.model.game import Game, Restriction
from puzzles.model.watcher import Mode, Reaction
from verify.claims import shape
from verify.claims.fitting import Fit, Misfit, fit
from verify.claims.tasks import Plan, Task
from verify.queries import Reach, Watch

# Where an event leads if it is what a query seeks, and if plays that show it do not count.
SOUGHT, IGNORED = "sought", "ignored"
PortStates = tuple[str, ...]


class Row(NamedTuple):
    """A state of an automaton, the memory after each event, and whether a play may end here."""

    memory: Hashable
    stage: Stage
    targets: Mapping[str, Hashable]
    is_last: bool = False


def plan_meeting(gadget: Gadget, contract: Contract) -> Plan:
    """The gadget's own assumptions do not count. It may rely only on what the contract promises."""
    try:
        seen = fit(gadget, contract)
    except Misfit as misfit:
        return Plan(fault=str(misfit))
    fault = shape.invalid_vertices(gadget) if contract.valid_vertices else None
    if fault := fault or (shape.crossing_edges(gadget) if contract.planar else None):
        return Plan(fault=fault)
    breakable = {name for stage in contract.stages for name in stage.breaches.values()}
    idle = [name for name in contract.guarantees if name not in breakable]
    return Plan(
        tuple(_tasks(Game(gadget.puzzle, seen.starts), seen, contract)),
        f"from {seen.origin}, under the promises of the contract {contract.name}",
        vacuous=f"no gadget could break the guarantee {quoted(idle[0])} first" if idle else None,
        incomplete=seen.blur,
    )


def _tasks(game: Game, seen: Fit, contract: Contract) -> Iterator[Task]:
    for name in contract.guarantees:
        rows = [_row(contract, stage, name) for stage in contract.stages]
        failure = f"a play breaks the guarantee {quoted(name)}"
        yield Task(_watch(game, seen, rows, game.puzzle.winning), False, failure)
    if (lost := game.puzzle.escaped()) != FALSE:
        rows = [_row(contract, stage, None)._replace(is_last=True) for stage in contract.stages]
        yield Task(_watch(game, seen, rows, lost), False, "the special token gets out")
    for demand, (label, start) in product(contract.demands, seen.starts.items()):
        failure = f"no play from {label} shows that {quoted(demand.name)}"
        yield Task(fulfilment(game.starting({label: start}), seen, contract, demand), True, failure)
    if not contract.demands:
        first = contract.stages[0]
        targets = {event: IGNORED if event in first.excused else SOUGHT for event in first.events}
        query = _watch(game, seen, [Row((), first, targets)], FALSE)
        yield Task(query, True, "nothing is ever seen at its ports", is_premise=True)


def _row(contract: Contract, stage: Stage, guarantee: str | None) -> Row:
    """For a play that breaks this guarantee before any other."""
    targets: dict[str, Hashable] = dict.fromkeys(stage.events, IGNORED)
    targets |= {event: contract.stages[after].facts for event, after in stage.onward.items()}
    targets |= {event: SOUGHT for event, broken in stage.breaches.items() if broken == guarantee}
    return Row(stage.facts, stage, targets, is_last=targets.get(WIN) == SOUGHT)


def fulfilment(game: Game, seen: Fit, contract: Contract, demand: Demand) -> Reach | Watch:
    """A play from the game's one start that does what is demanded."""
    automaton, rows = demand.automaton(contract.stages), []
    memories = [(each.positions, contract.stages[each.stage].facts) for each in automaton]
    for memory, each in zip(memories, automaton, strict=True):
        stage = contract.stages[each.stage]
        targets: dict[str, Hashable] = dict.fromkeys(stage.events, IGNORED)
        targets |= {event: memories[after] for event, after in each.onward.items()}
        rows.append(Row(memory, stage, targets, each.done))
    won = game.puzzle.winning if demand.wins else TRUE
    back = exactly(*game.starts.values()) if demand.returns else TRUE
    return _watch(game, seen, rows, all_of([won, back]))


def _watch(game: Game, seen: Fit, rows: Sequence[Row], end: Condition) -> Reach | Watch:
    """A play that shows a SOUGHT event, or makes `end` true in a row that `is_last`."""
    reactions: dict[Hashable, list[Reaction]] = {row.memory: [] for row in rows}
    numbers = {memory: number for number, memory in enumerate((*reactions, SOUGHT, IGNORED))}
    for name, moves, when in seen.events:
        outcomes: dict[Hashable, dict[PortStates, Hashable]] = {memory: {} for memory in reactions}
        for row in (row for row in rows if name in row.targets):
            outcomes[row.memory][row.stage.ports] = row.targets[name]
        # What is ignored whatever is remembered need not be played at all.
        counted = {p for each in outcomes.values() for p, to in each.items() if to != IGNORED}
        if barred := {ports for each in outcomes.values() for ports in each} - counted:
            ruled_out = all_of([when, _telling(seen, barred, counted)])
            game = game.restricted(Restriction(ruled_out, moves))
        for memory, each in outcomes.items():
            played = {ports: target for ports, target in each.items() if ports in counted}
            for target in dict.fromkeys(to for to in played.values() if to != memory):
                these = {ports for ports in played if played[ports] == target}
                earlier = [Not(r.when) for r in reactions[memory] if moves & (r.moves or moves)]
                applies = all_of([when, _telling(seen, these, played.keys() - these), *earlier])
                reactions[memory].append(Reaction(moves, applies, numbers[target]))
    modes: list[Mode] = []
    for memory, listed in reactions.items():
        ports = {row.stage.ports: row.is_last for row in rows if row.memory == memory}
        last = {each for each in ports if ports[each]}
        sought = all_of([end, _telling(seen, last, ports.keys() - last)]) if last else FALSE
        modes.append(Mode(f"q{len(modes)}", tuple(listed), sought))
    if len(modes) == 1 and not modes[0].reactions:
        return Reach(game, modes[0].forbidden)
    watcher = (*modes, Mode(SOUGHT, (), TRUE), Mode(IGNORED, (), FALSE))
    return Watch(game, watcher, dict.fromkeys(game.starts.values(), 0))


def _telling(seen: Fit, these: Collection[PortStates], those: Collection[PortStates]) -> Condition:
    """A short condition that holds where the ports are like `these`, and not where like `those`."""

    def covers(pattern: Mapping[int, str], ports: PortStates) -> bool:
        return all(ports[number] == state for number, state in pattern.items())

    patterns: list[dict[int, str]] = []
    for ports in sorted(these):
        if not any(covers(pattern, ports) for pattern in patterns):
            pattern = dict(enumerate(ports))
            for dropped in range(len(ports)):
                wider = {number: state for number, state in pattern.items() if number != dropped}
                pattern = pattern if any(covers(wider, other) for other in those) else wider
            patterns.append(pattern)
    return any_of(all_of(seen.states[n][state] for n, state in each.items()) for each in patterns)
