"""What each kind of claim means, from docs/claims.md. Every set is listed in full."""

from collections import defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from tests.naive import drawings
from tests.naive.gadgets import Gadget, Plays, distances, listed, through


@dataclass
class Meaning:
    """`bars` are reasons why "proved" is wrong, and `excuses` more reasons to say "unknown"."""

    true: bool | None = None  # None where the manual leaves it open
    length: int | None = None  # of a shortest counterexample or witness
    bars: set = field(default_factory=set)
    excuses: set = field(default_factory=set)
    sides: list = field(default_factory=list)  # any play that is shown must be one of theirs


def meaning(gadget, claim, read):
    """`read(name)` gives the table of a file that the claim names."""
    found = Meaning()
    if gadget.broken:
        found.excuses.add("a state cannot be played")
    if gadget.walks.keys() - gadget.walked:
        found.excuses.add("a neighbour's walk is never legal")
    if "planar" in claim or "valid_vertices" in claim:
        found.true = (drawings.planar if "planar" in claim else drawings.valid)(gadget)
        return found
    found.bars |= found.excuses
    plays = Plays(gadget, claim)
    (kind,) = claim.keys() & KINDS.keys()
    if kind == "implements" and isinstance(claim[kind], dict):
        if plays.starts != plays.offered or len(listed(claim.get("from", []))) > 1:
            found.excuses.add("it is not plain which start is meant")
        plays = Plays(gadget, claim, dict(list(plays.starts.items())[:1]))
    doubt(plays, claim, found, universal=kind not in ("reachable", "progress"))
    found.true = KINDS[kind](plays, claim, found, read)
    return found


def doubt(plays, keys, found, universal):
    """Notes the ways in which these plays are fewer than their author can have meant."""
    found.sides.append(plays)
    gadget, grave = plays.gadget, found.bars if universal else found.excuses
    if not plays.starts:
        found.bars.add("no start")
    for name in {name for name, _ in plays.offered} - {name for name, _ in plays.starts}:
        named = name in listed(keys.get("from", [])) and "start" not in keys
        positions = [state for label, state in plays.offered.items() if label[0] == name]
        always = [each["always"] for each in plays.assumed if "always" in each]
        removed = not any(all(gadget.holds(p, state) for p in always) for state in positions)
        certain = named or removed or "progress" in keys
        (found.bars if certain and plays is found.sides[0] else found.excuses).add(
            "a state is lost"
        )
    if set(listed(keys.get("from", []))) - {name for name, _ in plays.offered}:
        found.excuses.add("a state is lost")
    if not any(plays.steps(state) for state in plays.starts.values()):
        frozen = not any(gadget.steps(state) for state in plays.starts.values())
        (found.excuses if frozen else grave).add("no first move")
    for each in plays.assumed:
        whole = Plays(gadget, {"without": keys.get("without", [])})
        idle = [not bites(side, each) for side in (plays, whole)]
        if any(idle):
            (grave if all(idle) else found.excuses).add("an assumption is idle")


def bites(plays, assumption):
    states = plays.meeting(assumption.get("when", "true"))
    moves = {step.move for state in states for step in plays.steps(state)}
    return moves & set(listed(assumption["next"])) if "next" in assumption else states


def nearest(plays, states, found):
    found.length = min((plays.reached[state] for state in states), default=None)
    return found.length is not None


def never(plays, claim, found, read):
    return not nearest(plays, plays.meeting(claim["never"]), found)


def reachable(plays, claim, found, read):
    return nearest(plays, plays.meeting(claim["reachable"]), found)


def progress(plays, claim, found, read):
    goals = set(plays.meeting(claim["progress"]))
    return all(goals & plays.reach([start]).keys() for start in plays.starts.values())


def rest(plays, claim, found, read):
    resting = plays.meeting(claim["rest"])
    if not resting:
        found.bars.add("it never rests")
    named = {state for positions in plays.gadget.named.values() for state in positions}
    return not nearest(plays, set(resting) - named, found)


def uses(plays, claim, move, found):
    states = plays.meeting(claim.get("when", "true"))
    pairs = [(state, step) for state in states for step in plays.steps(state) if step.move == move]
    if not pairs:
        found.bars.add("the move is never made")
    return pairs


def dead_end(plays, claim, found, read):
    rules, exits = plays.gadget.rules, listed(claim.get("may_leave", []))

    def over(step):
        return rules.atom(step.state, "empty", rules.destination(claim["dead_end"]))

    for before, first in uses(plays, claim, claim["dead_end"], found):
        for step in distances([first], lambda step: [] if over(step) else plays.steps(step.state)):
            if (step.event or "").startswith("leave") and not through(step, exits):
                return False
            if over(step) and step.state != before:
                return False
    return True


def seen(plays, forbidden=()):
    """What an observer sees of each step. A win is the last thing that it notes."""

    def edges(state):
        if state == "won":
            return []
        steps = [(s.event, s.state) for s in plays.steps(state) if (state, s) not in forbidden]
        return steps + [("win", "won")] * plays.gadget.rules.won(state)

    return edges


def after_silence(edges, states):
    return frozenset(distances(states, lambda s: [to for event, to in edges(s) if not event]))


def after_events(edges, states):
    following = {}
    for state in states:
        for event, to in edges(state):
            if event:
                following.setdefault(event, set()).add(to)
    return {event: after_silence(edges, each) for event, each in following.items()}


def included(ours, our_starts, theirs, their_starts):
    """Whether they can show every sequence of events that we can."""

    def following(pair):
        answers = after_events(theirs, pair[1])
        shown = after_events(ours, pair[0]).items()
        return [(states, answers.get(event, frozenset())) for event, states in shown]

    first = after_silence(ours, our_starts), after_silence(theirs, their_starts)
    return all(answer or not shown for shown, answer in distances([first], following))


def never_useful(plays, claim, found, read):
    without = seen(plays, set(uses(plays, claim, claim["never_useful"], found)))
    return all(included(seen(plays), [s], without, [s]) for s in plays.starts.values())


def machine(plays, table):
    edges = defaultdict(list)
    for index, text in enumerate(table["transitions"]):
        ends, events = text.split(": ")
        (source, _, target), events = ends.split(), events.split(", ")
        stops = [source, *((index, n) for n in range(1, len(events))), target]
        for event, (a, b) in zip(events, pairwise(stops), strict=True):
            edges[a].append((event, "won" if event == "win" else b))
    ours = seen(plays), plays.starts.values()
    theirs = edges.__getitem__, [table["start"]]
    return included(*ours, *theirs) and included(*theirs, *ours)


def implements(plays, claim, found, read):
    if isinstance(claim["implements"], dict):
        found.sides.clear()  # What it shows may be a run of the machine, and no play.
        return machine(plays, claim["implements"])
    gadget, changes = plays.gadget, []
    for text in claim["implements"]:
        text, _, condition = text.partition(" if ")
        source, arrow, *targets = text.replace(",", " ").split()
        changes += [(source, target, condition or "true") for target in targets]
        changes += [(target, source, condition or "true") for target in targets if arrow == "<->"]
    names = {name for change in changes for name in change[:2]}
    watched = {state: name for name in names for state in gadget.named[name]}

    def next_watched(start):
        def following(state):
            return [] if state in watched and state != start else [s[1] for s in plays.steps(state)]

        return {watched[state] for state in distances([start], following) if state in watched}

    true = True
    for state in watched.keys() & plays.reached.keys():
        allowed = {b for a, b, when in changes if a == watched[state] and gadget.holds(when, state)}
        true &= next_watched(state) <= allowed | {watched[state]}
    for source, target, condition in changes:
        positions = [s for s in gadget.named[source] if gadget.holds(condition, s)]
        if not any(map(plays.keeps, positions)):
            found.bars.add("a change has nowhere to start")
        if not any(state in plays.reached for state in positions):
            found.excuses.add("a change is out of reach")
        true &= all(target in next_watched(state) for state in positions if plays.keeps(state))
    return true


def other_side(plays, claim, keys, found, read):
    gadget = plays.gadget
    if "file" in keys or "gadget" in keys:
        gadget = Gadget(keys.get("gadget") or read(keys["file"]))
        if gadget.broken or gadget.walks.keys() - gadget.walked:
            found.excuses.add("the other gadget is faulty")
        return Plays(gadget, keys)
    both = {k: listed(claim.get(k, [])) + listed(keys.get(k, [])) for k in ("closed", "without")}
    both |= {key: [] for key in both if keys.get(key) == []}
    if keys.keys() & {"from", "start"}:
        return Plays(gadget, keys | both)
    moves = gadget.moves_of(keys.get("after", []))
    starts = {label: gadget.play(state, moves) for label, state in plays.starts.items()}
    if None in starts.values():
        found.bars.add("`after` cannot be played")
    return Plays(gadget, keys | both, {k: s for k, s in starts.items() if s is not None})


def answered(ours, theirs):
    namesakes, pool = ours.starts.keys() == theirs.starts.keys(), theirs.starts.values()
    return all(
        included(seen(ours), [state], seen(theirs), [theirs.starts[name]] if namesakes else pool)
        for name, state in ours.starts.items()
    )


def compared(plays, claim, found, read):
    keys = claim.get("possible_in", claim.get("behaves_as"))
    other = other_side(plays, claim, keys, found, read)
    doubt(other, keys, found, universal=False)
    if other.starts != other.offered and not keys.keys() & {"file", "gadget", "from", "start"}:
        found.bars.add("the other side lacks one of the claim's starts")
    return answered(plays, other) and ("possible_in" in claim or answered(other, plays))


KINDS = {
    "never": never,
    "reachable": reachable,
    "progress": progress,
    "rest": rest,
    "dead_end": dead_end,
    "never_useful": never_useful,
    "implements": implements,
    "possible_in": compared,
    "behaves_as": compared,
}
