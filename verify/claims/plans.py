"""Compiles a claim to reachability queries, each expected to have a play or to have none.

Traversals and contracts each take many modules, which are imported when a claim needs them.
"""

from collections.abc import Callable, Iterable, Iterator

from puzzles.errors import quoted
from puzzles.files.narrowing import ANY_POSITION
from puzzles.model.conditions import FALSE, TRUE, Condition, Not, all_of, exactly
from puzzles.model.gadget import Claim, Gadget
from puzzles.model.game import Game
from puzzles.model.watcher import Mode, Reaction
from verify.answers import Limits
from verify.claims import comparisons, shape
from verify.claims.changes import changes_of_state
from verify.claims.leaks import amended
from verify.claims.tasks import Faulty, Plan, Task, Vacuous
from verify.queries import DeadEnd, Reach, Watch


def claims_of(gadget: Gadget) -> list[Claim]:
    """The file's claims, after one that fails for each state whose definition breaks the rules."""
    game = Game.of(gadget.puzzle)
    return [
        *(Claim(playable(s.name), "playable", game) for s in gadget.unplayable),
        *gadget.claims,
    ]


def playable(state: str) -> str:
    return f"the state {state} can be played"


def plan(gadget: Gadget, claim: Claim, limits: Limits) -> Plan:
    if claim.kind == "playable":
        reasons = {playable(state.name): state.reason for state in gadget.unplayable}
        planned = Plan(fault=reasons[claim.name])
    elif claim.kind == "valid_vertices":
        planned = Plan(fault=shape.invalid_vertices(gadget))
    elif claim.kind == "planar":
        planned = Plan(fault=shape.crossing_edges(gadget), incomplete=shape.unplaced_ports(gadget))
    else:
        planned = _about_play(gadget, claim, limits)
    same_order, order_warnings = shape.compared_order(gadget, claim)
    warnings = (*order_warnings, *claim.warnings, *gadget.warnings)
    warnings += (*claim.doubts, *gadget.doubts, *gadget.idle_neighbours)
    return planned._replace(same_order=same_order, warnings=warnings)


def _about_play(gadget: Gadget, claim: Claim, limits: Limits) -> Plan:
    planned = _meets(gadget, claim) if claim.kind == "meets" else _compiled(gadget, claim, limits)
    lacks = [
        *(f"the state {state.name} cannot be played; mend it first" for state in gadget.unplayable),
        *(() if claim.kind == "meets" else gadget.idle_neighbours),  # A contract has its own.
        *filter(None, (claim.incomplete, planned.incomplete)),
    ]
    planned = planned._replace(
        incomplete=next(iter(lacks), None),
        compares=bool(claim.reference or claim.machine) or claim.kind in ("simulates", "meets"),
    )
    planned = planned if planned.fault else amended(gadget, claim, planned)
    return planned._replace(doubt=next(iter((*gadget.doubts, *claim.doubts)), None))


def _compiled(gadget: Gadget, claim: Claim, limits: Limits) -> Plan:
    scope = _scope(claim)
    try:
        if not claim.game.starts:
            raise Vacuous(f"no start is legal under its conditions and assumptions; {_LOOSEN}")
        tasks = (*_COMPILERS[claim.kind](gadget, claim, limits), *_premises(gadget, claim))
    except Vacuous as reason:
        return Plan(scope=scope, vacuous=str(reason))
    except Faulty as reason:
        return Plan(scope=scope, fault=str(reason))
    unseen = "it is false, but no play that shows it was found within the limits; raise them"
    incomplete = unseen if any(task.must_fail for task in tasks) else None
    return Plan(tasks, scope, vacuous=_frozen(claim), incomplete=incomplete)


def _scope(claim: Claim) -> str:
    starts = list(claim.game.starts)[: 1 if claim.machine else None]
    if claim.written.get("from") in (ANY_POSITION, [ANY_POSITION]) and not claim.machine:
        count = f" ({len(starts):,})" if starts else ""
        return f"from all legal positions that meet its conditions{count}"
    if len(starts) == 1:
        return "from the start" if starts == ["start"] else f"from {starts[0]}"
    return f"from {len(starts)} starts"


_LOOSEN = "loosen start, while or closed, or drop an assumption with without"


def _frozen(claim: Claim) -> str | None:
    game = claim.game
    if claim.kind == "reachable" or any(any(game.successors(s)) for s in game.starts.values()):
        return None
    if any(any(game.puzzle.successors(start)) for start in game.starts.values()):
        return f"its conditions and assumptions forbid every first move; {_LOOSEN}"
    return None


def _premises(gadget: Gadget, claim: Claim) -> Iterator[Task]:
    if claim.move:
        failure = (
            f"the move {claim.move} is never legal where the claim applies; "
            "if that is meant, claim never the state that would allow it"
        )
        query = _makes(claim.game, frozenset([claim.move]), claim.condition)
        yield Task(query, True, failure, is_premise=True)
    if claim.kind in ("reachable", "progress", "possible"):
        return  # A witness is a witness, whatever is assumed.
    game = gadget.game(without=[a.name for a in gadget.assumptions if a not in claim.assumptions])
    game = game.starting({**claim.game.starts, **game.starts})
    for name, rule, _ in claim.assumptions:
        if rule is not None:
            met = _makes(game, rule.moves, rule.when) if rule.only else Reach(game, rule.when)
            failure = (
                f"no play meets the assumption {quoted(name)}; mend it, or drop it with without"
            )
            yield Task(met, True, failure, is_premise=True)


def _makes(game: Game, moves: frozenset[str], when: Condition) -> Watch:
    watcher = Mode("before", (Reaction(moves, when, 1),), FALSE), Mode("after", (), TRUE)
    return Watch(game, watcher, dict.fromkeys(game.starts.values(), 0))


def _never(gadget: Gadget, claim: Claim, limits: Limits) -> Iterator[Task]:
    game, forbidden, end = claim.game, claim.condition, claim.on_the_way_to
    failure = "a play reaches a forbidden state"
    if end is None:
        yield Task(Reach(game, forbidden), False, failure)
        return
    # A watcher reacts to the move out of a state, so the last state of a play is judged apart.
    before = Mode("before", (Reaction(None, forbidden, 1),), all_of([forbidden, end]))
    query = Watch(game, (before, Mode("after", (), end)), dict.fromkeys(game.starts.values(), 0))
    yield Task(query, False, f"{failure}, and goes on until on_the_way_to holds")
    failure = "no play makes on_the_way_to true; mend that predicate, or the gadget"
    yield Task(Reach(game, end), True, failure, is_premise=True)


def _reachable(gadget: Gadget, claim: Claim, limits: Limits) -> Iterator[Task]:
    yield Task(Reach(claim.game, claim.condition), True, "no play reaches such a state")


def _progress(gadget: Gadget, claim: Claim, limits: Limits) -> Iterator[Task]:
    for name, start in claim.game.starts.items():
        query = Reach(claim.game.starting({name: start}), claim.condition)
        yield Task(query, True, f"no play from {name} reaches such a state")


def _rest(gadget: Gadget, claim: Claim, limits: Limits) -> Iterator[Task]:
    names = gadget.named or gadget.states
    named = exactly(*(state for name in names for state in gadget.states[name].values()))
    query = Reach(claim.game, all_of([claim.condition, Not(named)]))
    yield Task(query, False, "a play comes to rest in a state that has no name")
    failure = "it is never at rest; mend the predicate, which no play makes true"
    yield Task(Reach(claim.game, claim.condition), True, failure, is_premise=True)


def _dead_end(gadget: Gadget, claim: Claim, limits: Limits) -> Iterator[Task]:
    ways = "leaves by a port or comes back" if claim.exits else "comes back"
    for over in (places := claim.game.puzzle.walker_before(claim.move)):
        when = all_of([claim.condition, over]) if len(places) > 1 else claim.condition
        query = DeadEnd(claim.game, claim.move, when, over, claim.exits)
        yield Task(query, False, f"after {claim.move} the bubble {ways} with the state changed")


def _implements(gadget: Gadget, claim: Claim, limits: Limits) -> Iterator[Task]:
    compiler = changes_of_state if claim.machine is None else comparisons.implements_machine
    return compiler(gadget, claim, limits)


def _traversals(gadget: Gadget, claim: Claim, limits: Limits) -> Iterator[Task]:
    from verify.claims.traversals import impossible, possible, simulates

    compilers = {"simulates": simulates, "possible": possible, "impossible": impossible}
    return compilers[claim.kind](gadget, claim, limits)


def _meets(gadget: Gadget, claim: Claim) -> Plan:
    from puzzles.files.contracts.contract import Contract
    from verify.claims.meets import plan_meeting

    contract = claim.subject
    assert isinstance(contract, Contract)
    planned = plan_meeting(gadget, contract)
    if gadget.puzzle.open_cells and len(gadget.game().starts) > 1:
        return planned._replace(
            incomplete="a contract is met from one start; direct the open edges"
        )
    unplaced = shape.unplaced_ports(gadget) if contract.planar else None
    return planned._replace(incomplete=unplaced or planned.incomplete)


_COMPILERS: dict[str, Callable[[Gadget, Claim, Limits], Iterable[Task]]] = {
    "never": _never,
    "reachable": _reachable,
    "progress": _progress,
    "rest": _rest,
    "dead_end": _dead_end,
    "never_useful": comparisons.never_useful,
    "implements": _implements,
    "possible_in": comparisons.comparison,
    "behaves_as": comparisons.comparison,
    "simulates": _traversals,
    "possible": _traversals,
    "impossible": _traversals,
}
