"""Answers a query about a large system of systems by way of its outline.

The outline says whether there is a play. How long plays are, only the real system can say.
"""

from puzzles.model.conditions import State, all_of
from puzzles.model.watcher import Mode, Watcher
from verify.answers import INTERRUPTED, Answer, EngineError, Limits, Stopped
from verify.behaviour.outlines import Outline, outline_of
from verify.engines.deciding import decide
from verify.engines.search.judges import endings
from verify.queries import DeadEnd, Query, Reach, Watch

# An engine's name begins so if it worked on the outline.
BY_PARTS = "parts+"
# What a search of the real system gets to settle a bound, or to find a shortest play.
SECONDS_FOR_REAL_MOVES = 10


def outlined(query: Query, limits: Limits) -> tuple[Outline, Query] | None:
    """The same question about the outline, unless it sees everything."""
    if isinstance(query, DeadEnd):  # It compares whole positions.
        return None
    if isinstance(query, Reach):
        outline = outline_of(query.game, limits.enforce, [query.target])
        return (outline, Reach(outline.game, outline.condition(query.target))) if outline else None
    if any(_may_count_moves(mode, query.watcher) for mode in query.watcher):
        return None
    reactions = [reaction for mode in query.watcher for reaction in mode.reactions]
    conditions = {*(mode.forbidden for mode in query.watcher), *(each.when for each in reactions)}
    moves = {move for reaction in reactions for move in reaction.moves or ()}
    if (outline := outline_of(query.game, limits.enforce, conditions, moves)) is None:
        return None
    first: dict[State, int] = {}
    for start, alike in outline.starts.items():
        if first.setdefault(alike, query.first[start]) != query.first[start]:
            return None
    new = {condition: outline.condition(condition) for condition in conditions}
    watcher = (
        Mode(name, tuple(each._replace(when=new[each.when]) for each in own), new[forbidden])
        for name, own, forbidden in query.watcher
    )
    return outline, Watch(outline.game, tuple(watcher), first)


def _may_count_moves(mode: Mode, watcher: Watcher) -> bool:
    """A reaction to any move sees hidden ones too. It is harmless if it only notes, for good, that
    a condition has held, and the mode already objects as if it had been noted.
    """
    if all(reaction.moves is not None for reaction in mode.reactions):
        return False
    (_, when, target), *others = mode.reactions
    _, later, forbidden = watcher[target]
    return bool(others or later) or mode.forbidden != all_of([when, forbidden])


def decide_nest(query: Query, engine: str, limits: Limits, shorten: bool) -> Answer:
    """Like `decide`. A play is real moves and is replayed, and is shortest only if it says so."""
    bound, is_patient = limits.max_moves, engine != "auto" and limits.deadline is not None

    def really() -> Answer:
        seconds = min(SECONDS_FOR_REAL_MOVES, limits.seconds_left / 2)
        return decide(query, engine, limits if is_patient else limits.at_most(seconds), True)

    real = None if bound is None else really()
    if real and (real.settles(bound) or real.stopped == INTERRUPTED):
        return real
    found = _in_outline(query, engine, limits)
    if found.unreachable or found.stopped == INTERRUPTED:
        return found
    if found.moves is None or (bound is not None and len(found.moves) > bound):
        again = decide(query, engine, limits, any_play=True)
        return real.merged(again)._replace(stopped=again.stopped) if real else again
    if real is None and not shorten:
        return found
    both = found.merged(real := real or really())
    return both if both.moves == real.moves else both._replace(engine=found.engine)


def _in_outline(query: Query, engine: str, limits: Limits) -> Answer:
    """Its count of states, its invariant and its bound are not the real system's, so they go."""
    limits = limits._replace(max_moves=None, progress=None)
    limits = limits if limits.deadline is None else limits.at_most(limits.seconds_left * 3 / 4)
    try:
        if (pair := outlined(query, limits)) is None:
            return Answer(engine)
        found = decide(pair[1], engine, limits, any_play=True)
        name = BY_PARTS + found.engine
        if found.start is None or found.moves is None:
            return Answer(name, unreachable=found.unreachable, stopped=found.stopped)
        start, moves = pair[0].real_play(found.start, found.moves, limits.enforce)
    except (Stopped, KeyboardInterrupt) as stop:
        return Answer(engine, stopped=str(stop) or INTERRUPTED)
    if not endings(query, start, moves):
        raise EngineError(f"{name} gave a play that the rules do not bear out")
    return Answer(name, 0, start, moves)
