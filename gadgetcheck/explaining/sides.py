"""The two sides of a refuted comparison, with plays that keep step."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from gadgetcheck.explaining.explanation import Explanation, Moment
from gadgetcheck.explaining.following import attempt, by_events, by_visits
from gadgetcheck.explaining.kinds import other_side
from gadgetcheck.explaining.plays import Play
from puzzles.errors import quoted
from puzzles.files.comparing import candidates
from puzzles.model.conditions import State
from puzzles.model.gadget import Claim, Gadget
from puzzles.model.game import Game, Restriction
from puzzles.model.ports import Crossing, Event
from puzzles.model.traversing import Traversing
from verify.claims.comparisons import machine_events


class Side(NamedTuple):
    """A move "" is a wait. If it is `stuck`, that says how, and `barred` are the ports to blame."""

    name: str
    gadget: Gadget
    game: Game
    start: State
    moves: Sequence[str] = ()
    stuck: str = ""
    barred: Collection[str] = ()


class Pair(NamedTuple):
    """`steps` says after how many steps each number of the counterexample's moves is played."""

    ours: Side
    theirs: Side
    steps: list[int]


# A side, and the gates or else the events through which it is seen.
_Seen = tuple[Gadget, Game, Mapping[str, Crossing] | Sequence[Event]]


def pair_of(
    gadget: Gadget, claim: Claim, play: Play, told: Explanation, reason: str
) -> Pair | None:
    """None if the claim compares nothing."""
    if not (sides := _sides(gadget, claim)):
        return None
    role = int(told.played_by is not None)
    (able, able_game, seen), (unable, game, gates) = sides[role], sides[1 - role]
    game = game.starting(_answering(claim, able_game, game, play.start, role, reason))
    if isinstance(seen, Mapping):
        ends, stride = play.visits(seen), 2
        wanted = [
            [f"{verb} {port}"]
            for visit in ends
            for verb, port in zip(("enter", "leave"), visit.text.split(" > "), strict=True)
        ]
    else:
        ends, stride, wanted = told.events, 1, [[event.text] for event in told.events]
    names = ["this gadget", other_side(claim)]
    if not (found := _following(names[1 - role], (unable, game, gates), wanted, stride)):
        return None
    follower, stretches = found
    lead, follow, steps = _in_step(play.moves, ends, stretches)
    leader = Side(names[role], able, able_game, play.start, lead)
    ours, theirs = (leader, follower._replace(moves=follow))[:: -1 if role else 1]
    return Pair(ours, theirs, steps)


def falling_short(gadget: Gadget, claim: Claim, game: Game) -> Side | None:
    """How far the agent gets with traversals that are wrongly claimed to be `possible`."""
    terms = claim.subject
    if claim.kind != "possible" or not isinstance(terms, Traversing) or None in terms.pattern:
        return None
    wanted = [
        [f"{verb} {port}" for port in sorted(ports)]
        for passage in filter(None, terms.pattern)
        for verb, ports in zip(("enter", "leave"), passage, strict=True)
    ]
    found = _following("", (gadget, game, terms.gates), wanted, 2)
    return found and found[0]


def _sides(gadget: Gadget, claim: Claim) -> tuple[_Seen, _Seen] | None:
    terms, game, events = claim.subject, claim.game, gadget.events
    if isinstance(terms, Traversing) and terms.other is not None:
        return (gadget, game, terms.gates), terms.other[1:]
    if (machine := claim.machine) is not None:
        game = game.starting(dict(list(game.starts.items())[:1]))
        return (gadget, game, events), (Gadget(machine), Game.of(machine), machine_events(machine))
    if (other := claim.reference) is not None:
        theirs = other.game.starting(other.starts(game))
        return (gadget, game, events), (other.gadget or gadget, theirs, other.events)
    if claim.kind == "never_useful":
        without = game.restricted(Restriction(claim.condition, frozenset([claim.move])))
        return (gadget, game, events), (gadget, without, events)
    return None


def _answering(
    claim: Claim, able: Game, unable: Game, start: State, role: int, reason: str
) -> Mapping[str, State]:
    """The starts from which the play has no match. If that is one of several, the reason says."""
    starts = unable.starts
    if claim.kind == "never_useful":
        return {unable.start_name(start): start}
    if claim.reference is not None:
        partners = {*candidates(claim.reference, able.starts, starts, role).get(start, ())}
        starts = {name: state for name, state in starts.items() if state in partners}
    whose = "its" if role else "the other side's"
    named = (n for n in starts if f" from {n}:" in reason or f"{whose} start {quoted(n)}" in reason)
    return {name: starts[name] for name in named} or starts


def _following(
    name: str, seen: _Seen, wanted: Sequence[Sequence[str]], stride: int
) -> tuple[Side, list[list[str]]] | None:
    """The side, and its moves for each `stride` of events: one, or the two of a visit."""
    gadget, game, gates = seen
    ways = by_visits(game, gates) if isinstance(gates, Mapping) else by_events(game, gates)
    if not game.starts or (made := attempt(game, ways, wanted)).done == len(wanted):
        return None
    stretches: list[list[str]] = [[] for _ in range(made.done // stride + 1)]
    for move, done in made.moves:
        stretches[done // stride].append(move)
    side = Side(name, gadget, game, made.start, [move for move, _ in made.moves])
    if not made.is_stuck:
        return side._replace(stuck="it is too large to be followed further"), stretches
    events = wanted[made.done]
    ports = [event.partition(" ")[2] for event in events]
    if isinstance(gates, Mapping):
        entries = [event.partition(" ")[2] for event in wanted[made.done - 1]]
        stuck = f"it cannot get from {' or '.join(entries)} to {' or '.join(ports)}"
        ports = [gates[port].name for port in ports]
    else:
        stuck = f'it cannot do "{events[0]}"'
    return side._replace(stuck=f"stuck, {stuck}", barred=ports), stretches


def _in_step(
    moves: Sequence[str], ends: Sequence[Moment], stretches: Sequence[Sequence[str]]
) -> tuple[list[str], list[str], list[int]]:
    """Both plays with waits, so that each stretch ends on both sides at once, but for the last."""
    lead: list[str] = []
    follow: list[str] = []
    cuts = [0, *(end.played for end in ends[: len(stretches) - 1]), len(moves)]
    for number, theirs in enumerate(stretches):
        own = moves[cuts[number] : cuts[number + 1]]
        length = max(len(own), len(theirs), 1)
        closing = max(len(theirs) - (number < len(stretches) - 1), 0)
        lead += [*own[:-1], *[""] * (length - len(own)), *own[-1:]]
        follow += [*theirs[:closing], *[""] * (length - len(theirs)), *theirs[closing:]]
    steps = [0, *(number for number, move in enumerate(lead, 1) if move)]
    return lead, follow, steps
