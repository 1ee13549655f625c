"""Claims that two games show the same events, or that one shows all that the other does."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import NamedTuple

from puzzles.comparing import candidates, unlike_start
from puzzles.conditions import State
from puzzles.errors import IllegalMove, quoted
from puzzles.gadget import Claim, Event, Gadget, Reference
from puzzles.game import Game, Restriction
from puzzles.specification import Specification
from verify.answers import Limits
from verify.claims.tasks import Faulty, Task, Vacuous
from verify.queries import Watch
from verify.search.observation import Observer, PortGraph, imitator

NO_MATCH = (
    "the other side cannot match this play",
    "this is a play of the other side, and has no match",
)


class Side(NamedTuple):
    game: Game
    events: Sequence[Event]

    def graph(self, limits: Limits) -> PortGraph:
        from verify.compose.ports import port_graph

        return port_graph(self.game, self.events, limits)

    def imitated(self, model: PortGraph, matches: Mapping[State, Sequence[State]]) -> Watch:
        """A play from one of these starts that the model cannot match from any of its partners."""
        game = self.game
        if len(matches) < len(game.starts):
            game = game.starting({n: s for n, s in game.starts.items() if s in matches})
        return Watch(game, *imitator(model, matches, game, self.events))


def never_useful(gadget: Gadget, claim: Claim, limits: Limits) -> Iterator[Task]:
    without = claim.game.restricted(Restriction(claim.condition, frozenset([claim.move])))
    model = Side(without, gadget.events).graph(limits)
    matches = {start: [start] for start in claim.game.starts.values()}
    query = Side(claim.game, gadget.events).imitated(model, matches)
    yield Task(query, False, f"what this play does cannot be done without {claim.move}")


def implements_machine(gadget: Gadget, claim: Claim, limits: Limits) -> Iterator[Task]:
    assert claim.machine is not None
    ours = Side(claim.game.starting(dict([next(iter(claim.game.starts.items()))])), gadget.events)
    theirs = Side(Game.of(claim.machine), machine_events(claim.machine))
    (start,), first = ours.game.starts.values(), claim.machine.start
    query = ours.imitated(PortGraph(*theirs, limits), {start: [first]})
    yield Task(query, False, "the specification does not allow this play")
    query = theirs.imitated(ours.graph(limits), {first: [start]})
    yield Task(query, False, "the gadget cannot do this, which is specified", of_other=True)


def machine_events(machine: Specification) -> list[Event]:
    moves: dict[str, list[str]] = {}
    for move, step in machine.steps.items():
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
    sides = Side(claim.game, gadget.events), Side(reference.game.starting(starts), reference.events)
    roles = range(2 if claim.kind == "behaves_as" else 1)
    if not reference.pooled and reference.after is None:
        yield from _one_for_one(reference, sides, roles, limits)
        return
    for role in roles:
        for some in _without_twins(sides, role):
            matches = _candidates(reference, some, role)
            query = some[role].imitated(some[1 - role].graph(limits), matches)
            if role and reference.after:
                query = query._replace(game=_with_true_names(gadget, query.game, reference.after))
            yield Task(query, False, NO_MATCH[role], of_other=bool(role))


def _with_true_names(gadget: Gadget, game: Game, after: Sequence[str]) -> Game:
    """The starts are named for where they were before `after`. Name them for where they are."""
    labels = {state: label for label, state in gadget.game(gadget.states).starts.items()}
    moved = " ".join(after)
    return game.starting({labels.get(s, f"{n} after {moved}"): s for n, s in game.starts.items()})


def _without_twins(sides: Sequence[Side], role: int) -> Iterator[Sequence[Side]]:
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
        starts = [{name: side.game.starts[name] for name in names if name} for side in sides]
        yield [
            s._replace(game=s.game.starting(each)) for s, each in zip(sides, starts, strict=True)
        ]


def _candidates(reference: Reference, sides: Sequence[Side], role: int) -> dict[State, list[State]]:
    starts = sides[role].game.starts, sides[1 - role].game.starts
    if not all((found := candidates(reference, *starts, role)).values()):
        raise Faulty(unlike_start(reference, *starts, role))
    return found


def _one_for_one(
    reference: Reference, sides: Sequence[Side], roles: range, limits: Limits
) -> list[Task]:
    """Each start has one partner that does all it does and, with both roles, no more.

    The partners are found here, and the engines are asked about those.
    """
    options = [_candidates(reference, sides, role) for role in roles]
    graphs = [side.graph(limits) for side in sides]
    seen = [
        Observer(graph, {start: [start] for start in side.game.starts.values()})
        for side, graph in zip(sides, graphs, strict=True)
    ]

    def exceeds(role: int, start: State, other: State) -> bool:
        return seen[role].exceeds(start, seen[1 - role], other)

    def partner(role: int, start: State, others: Sequence[State]) -> State | None:
        alike = (each for each in others if not exceeds(role, start, each))
        return next((e for e in alike if len(roles) == 1 or not exceeds(1 - role, e, start)), None)

    tasks = []
    for role in roles:
        found: dict[tuple[int, int], State | None] = {}
        matches = {}
        for start, others in options[role].items():
            limits.enforce()
            if (key := (seen[role].first[start], id(others))) not in found:
                found[key] = partner(role, start, others)
            if (match := found[key]) is None:
                other = next((each for each in others if exceeds(role, start, each)), others[0])
                able = role if exceeds(role, start, other) else 1 - role
                pair = {start: [other]} if able == role else {other: [start]}
                failure = _no_partner(sides, role, start, other)
                query = sides[able].imitated(graphs[1 - able], pair)
                return [Task(query, False, failure, of_other=bool(able), must_fail=True)]
            matches[start] = [match]
        query = sides[role].imitated(graphs[1 - role], matches)
        tasks.append(Task(query, False, NO_MATCH[role], of_other=bool(role)))
    return tasks


def _no_partner(sides: Sequence[Side], role: int, start: State, other: State) -> str:
    whose = ("its", "the other side's")[:: -1 if role else 1]
    names = sides[role].game.start_name(start), sides[1 - role].game.start_name(other)
    return (
        f"no one start matches {whose[0]} start {quoted(names[0])}; "
        f"this play tells it from {whose[1]} start {quoted(names[1])}"
    )
