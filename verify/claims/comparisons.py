"""Claims that two games show the same events, or that one shows all that the other does.

Each is the test in `behaviour/inclusion.py`, with its own sides and its own way to pair starts.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import zip_longest

from puzzles.errors import IllegalMove, quoted
from puzzles.files.comparing import candidates, unlike_start
from puzzles.model.conditions import State
from puzzles.model.gadget import Claim, Event, Gadget, Reference
from puzzles.model.game import Game, Restriction
from puzzles.model.specification import Specification
from verify.answers import Limits
from verify.automata import difference
from verify.behaviour.events import Events
from verify.behaviour.inclusion import Partners, unmatched
from verify.behaviour.port_graphs import by_search
from verify.claims.tasks import Faulty, Task, Vacuous

NO_MATCH = (
    "the other side cannot match this play",
    "this is a play of the other side, and has no match",
)


def never_useful(gadget: Gadget, claim: Claim, limits: Limits) -> Iterator[Task]:
    without = claim.game.restricted(Restriction(claim.condition, frozenset([claim.move])))
    ours, theirs = (Events(game, gadget.events, limits) for game in (claim.game, without))
    query = unmatched(ours, theirs, _each_to_itself(claim.game))
    yield Task(query, False, f"what this play does cannot be done without {claim.move}")


def _each_to_itself(game: Game) -> Partners:
    return {start: [start] for start in game.starts.values()}


def implements_machine(gadget: Gadget, claim: Claim, limits: Limits) -> Iterator[Task]:
    assert claim.machine is not None
    (name, start), first = next(iter(claim.game.starts.items())), claim.machine.start
    ours = Events(claim.game.starting({name: start}), gadget.events, limits)
    game, events = Game.of(claim.machine), machine_events(claim.machine)
    theirs = Events(game, events, limits, by_search(game, events, limits))
    query = unmatched(ours, theirs, {start: [first]})
    yield Task(query, False, "the specification does not allow this play")
    query = unmatched(theirs, ours, {first: [start]})
    yield Task(query, False, "the gadget cannot do this, which is specified", of_other=True)


def machine_events(machine: Specification) -> list[Event]:
    moves: dict[str, list[str]] = {}
    for move, step in machine.arrows.items():
        moves.setdefault(step.event, []).append(move)
    return [Event(event, frozenset(names)) for event, names in moves.items()]


def comparison(gadget: Gadget, claim: Claim, limits: Limits) -> Iterator[Task]:
    reference = claim.reference
    assert reference is not None
    try:
        starts = reference.starts(claim.game)
    except IllegalMove as error:
        cause = f"after cannot be played from every start: {error}"
        raise Vacuous(f"{cause}; pick those where it can with start") from None
    if not starts or (reference.after is not None and len(starts) < len(claim.game.starts)):
        raise Vacuous("the other side lacks a legal start; loosen its start, while or assumptions")
    ours = Events(claim.game, gadget.events, limits)
    sides = ours, Events(reference.game.starting(starts), reference.events, limits)
    roles = range(2 if claim.kind == "behaves_as" else 1)
    if not reference.pooled and reference.after is None:
        yield from _one_for_one(reference, sides, roles, limits)
        return
    for role in roles:
        for some in _without_twins(sides, role):
            query = unmatched(some[role], some[1 - role], _candidates(reference, some, role))
            if role and reference.after:
                query = query._replace(game=with_true_names(gadget, query.game, reference.after))
            yield Task(query, False, NO_MATCH[role], of_other=bool(role))


def with_true_names(gadget: Gadget, game: Game, after: Sequence[str]) -> Game:
    """The starts are named for where they were before `after`. Name them for where they are."""
    labels = {state: label for label, state in gadget.game(gadget.states).starts.items()}
    moved = " ".join(after)
    return game.starting({labels.get(s, f"{n} after {moved}"): s for n, s in game.starts.items()})


def _without_twins(sides: Sequence[Events], role: int) -> Iterator[Sequence[Events]]:
    """`after` can lead two starts to one position, which must then answer to both namesakes.

    A query has one partner for each position, so such twins go into different queries.
    """
    twins: dict[State, list[str]] = {}
    for name, state in sides[role].game.starts.items():
        twins.setdefault(state, []).append(name)
    if len(twins) == len(sides[role].game.starts):
        yield sides
        return
    for names in zip_longest(*twins.values()):
        games = (s.game.starting({n: s.game.starts[n] for n in names if n}) for s in sides)
        yield [Events(game, s.events, s.limits) for game, s in zip(games, sides, strict=True)]


def _candidates(
    reference: Reference, sides: Sequence[Events], role: int
) -> dict[State, list[State]]:
    starts = sides[role].game.starts, sides[1 - role].game.starts
    if not all((found := candidates(reference, *starts, role)).values()):
        raise Faulty(unlike_start(reference, *starts, role))
    return found


def _one_for_one(
    reference: Reference, sides: Sequence[Events], roles: range, limits: Limits
) -> list[Task]:
    """Each start has one partner that does all it does and, with both roles, no more.

    The partners are found here, and the engines are asked about those.
    """
    options = [_candidates(reference, sides, role) for role in roles]
    shown = [side.language(_each_to_itself(side.game)) for side in sides]

    @cache
    def shows_more(role: int, first: int, their_first: int) -> bool:
        ours, theirs = shown[role].edges.__getitem__, shown[1 - role].edges.__getitem__
        return difference(ours, first, theirs, their_first) is not None

    def exceeds(role: int, start: State, other: State) -> bool:
        return shows_more(role, shown[role].first[start], shown[1 - role].first[other])

    def partner(role: int, start: State, others: Sequence[State]) -> State | None:
        alike = (each for each in others if not exceeds(role, start, each))
        return next((e for e in alike if len(roles) == 1 or not exceeds(1 - role, e, start)), None)

    tasks = []
    for role in roles:
        found: dict[tuple[int, int], State | None] = {}
        matches = {}
        for start, others in options[role].items():
            limits.enforce()
            if (key := (shown[role].first[start], id(others))) not in found:
                found[key] = partner(role, start, others)
            if (match := found[key]) is None:
                other = next((each for each in others if exceeds(role, start, each)), others[0])
                able = role if exceeds(role, start, other) else 1 - role
                pair = {start: [other]} if able == role else {other: [start]}
                failure = _no_partner(sides, role, start, other)
                query = unmatched(sides[able], sides[1 - able], pair)
                return [Task(query, False, failure, of_other=bool(able), must_fail=True)]
            matches[start] = [match]
        query = unmatched(sides[role], sides[1 - role], matches)
        tasks.append(Task(query, False, NO_MATCH[role], of_other=bool(role)))
    return tasks


def _no_partner(sides: Sequence[Events], role: int, start: State, other: State) -> str:
    whose = ("its", "the other side's")[:: -1 if role else 1]
    names = sides[role].game.start_name(start), sides[1 - role].game.start_name(other)
    return (
        f"no one start matches {whose[0]} start {quoted(names[0])}; "
        f"this play tells it from {whose[1]} start {quoted(names[1])}"
    )
