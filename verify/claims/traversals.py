"""Compiles `simulates`, `possible` and `impossible` to queries.

Engines find plays with the fewest moves, but these claims are best refuted by the fewest
traversals. So we first look for that sequence, and ask the engines for a play that makes it.
"""

from collections.abc import Iterator, Mapping, Sequence

from puzzles.model.conditions import State
from puzzles.model.gadget import Claim, Gadget
from puzzles.model.game import Game
from puzzles.model.machines import Passage, Traversal, listed
from puzzles.model.ports import Crossing
from puzzles.model.traversing import Pattern, Traversing
from puzzles.model.watcher import Watcher
from puzzles.text.documents import Table
from verify.answers import Limits
from verify.automata import difference, shortest
from verify.behaviour.inclusion import unmatched
from verify.behaviour.machines import first_leak
from verify.behaviour.outlines import OutlinedVisits
from verify.behaviour.visits import Ends, Visits
from verify.behaviour.watchers import awaiting
from verify.claims.tasks import Task
from verify.queries import Watch

# Past this, a pattern is left to the engines, which need not list every position.
MOST_BYTES_FOR_A_PATTERN = 20 << 20


class _TooLarge(Exception):
    pass


def simulates(gadget: Gadget, claim: Claim, limits: Limits) -> Iterator[Task]:
    terms = claim.subject
    assert isinstance(terms, Traversing) and terms.other is not None
    name, _, game, gates = terms.other
    ours, theirs = (
        OutlinedVisits(claim.game, terms.gates, limits.enforce),
        OutlinedVisits(game, gates, limits.enforce),
    )
    (their_start,), starts = game.starts.values(), claim.game.starts
    if first_leak(ours, starts.values()) or first_leak(theirs, [their_start]):
        return  # The search for a leak, which every plan gets, refutes the claim.
    firsts, their_first = {n: ours.first([starts[n]]) for n in starts}, theirs.first([their_start])
    found = [
        (name, apart)
        for name, first in firsts.items()
        if (apart := difference(ours.after, first, theirs.after, their_first, both_ways=True))
    ]
    if found:
        start, (sequence, is_ours) = min(found, key=lambda each: len(each[1][0]))
        if is_ours:
            able = claim.game.starting({start: starts[start]})
            yield _making(
                able, terms.gates, sequence, f"the gadget allows this, and {name} does not"
            )
        else:
            where = f" from {start}" if len(starts) > 1 else ""
            task = _making(
                game, gates, sequence, f"{name} allows this, and the gadget does not{where}"
            )
            yield task._replace(of_other=True)
        return
    query = unmatched(ours, theirs, dict.fromkeys(starts.values(), (their_start,)))
    yield Task(query, False, f"{name} cannot match this play")
    for position in starts.values():
        query = unmatched(theirs, ours, {their_start: [position]})
        yield Task(query, False, f"this is a play of {name}, and has no match", of_other=True)


def possible(gadget: Gadget, claim: Claim, limits: Limits) -> Iterator[Task]:
    terms = claim.subject
    assert isinstance(terms, Traversing)
    watcher = awaiting(terms.pattern, terms.gates)
    for name, start in claim.game.starts.items():
        game = claim.game.starting({name: start})
        yield Task(_watch(game, watcher), True, f"no play from {name} makes {_written(claim)}")


def impossible(gadget: Gadget, claim: Claim, limits: Limits) -> Iterator[Task]:
    terms, starts = claim.subject, claim.game.starts
    assert isinstance(terms, Traversing)

    def guard(bytes_held: int) -> None:
        limits.enforce(bytes_held)
        if bytes_held > MOST_BYTES_FOR_A_PATTERN:
            raise _TooLarge

    visits = Visits(claim.game, terms.gates, guard)
    try:
        found = [(n, s) for n in starts if (s := _first_match(visits, starts[n], terms.pattern))]
    except _TooLarge:
        found = []
    if found:
        start, sequence = min(found, key=lambda each: len(each[1]))
        yield _making(
            claim.game.starting({start: starts[start]}), terms.gates, sequence, "the agent can make"
        )
    else:
        watcher = awaiting(terms.pattern, terms.gates)
        yield Task(_watch(claim.game, watcher), False, f"the agent can make: {_written(claim)}")


def _first_match(visits: Visits, start: State, pattern: Pattern) -> list[Traversal] | None:
    """A shortest sequence that the gadget allows and that fits the pattern."""

    def following(node: tuple[Ends, int]) -> Iterator[tuple[Traversal, tuple[Ends, int]]]:
        for traversal, ends in visits.after(node[0]):
            for done, item in enumerate(pattern[node[1] :], node[1]):
                if item is None:  # It may also stand for nothing, so the next item gets a try.
                    yield traversal, (ends, done)
                    continue
                if traversal.entry in item.entries and traversal.exit in item.exits:
                    yield traversal, (ends, done + 1)
                break

    path = shortest(following, [(visits.first([start]), 0)], lambda n: not any(pattern[n[1] :]))
    return path and path.labels


def _making(
    game: Game, gates: Mapping[str, Crossing], sequence: Sequence[Traversal], who: str
) -> Task:
    query = _watch(game, awaiting([*map(Passage.of, sequence)], gates))
    return Task(query, False, f"{who}: {listed(sequence)}", traversals=tuple(map(str, sequence)))


def _watch(game: Game, watcher: Watcher) -> Watch:
    return Watch(game, watcher, dict.fromkeys(game.starts.values(), 0))


def _written(claim: Claim) -> str:
    texts = Table(claim.written).texts(claim.kind)
    return listed([" > ".join(map(str.strip, t.split(">"))) if ">" in t else "..." for t in texts])
