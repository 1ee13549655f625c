"""Runs engines on a query. Whatever they say passes through here, and is replayed on the rules.

A brief search settles most queries, so processes and solvers are imported only when it has not.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from time import monotonic

from puzzles.errors import unknown
from puzzles.model.conditions import cells_of
from verify import memory
from verify.answers import (
    INTERRUPTED,
    OUT_OF_MEMORY,
    TIMED_OUT,
    Answer,
    EngineError,
    Limits,
    Stopped,
)
from verify.engines.search import bfs, machine_code
from verify.engines.search.judges import endings
from verify.queries import DeadEnd, Query, Reach, Watch

SHORTEST_ENGINES = ("auto", "sat", "maxsat", "cpsat", "ic3", "bfs", "bdd")
ENGINES = (*SHORTEST_ENGINES, "guided", "compose")
BOUNDED_ENGINES = ("sat", "maxsat", "cpsat")
# Search gets this long before any process is started, which is enough for most work.
QUICK_SECONDS = 0.2
# On more cells, a search that might be guided is not first tried without that.
MOST_CELLS_UNGUIDED = 400
# How far the other engines give way to `guided`, and again to `bdd`, when cores are short.
NICENESS = 5
# Search under a watcher is slow, so past this many states composition gets a try.
STATES_BEFORE_COMPOSING = 500
# What the others get to shorten a play that composition found, where any play will do.
SECONDS_TO_SHORTEN = 3


def decide(
    query: Query,
    engine: str = "auto",
    limits: Limits = Limits(),  # noqa: B008
    any_play: bool = False,
) -> Answer:
    """The best that is known when the query is settled, a limit is met or Ctrl-C is pressed.

    With `any_play`, a play that composition found need not be made shortest.
    """
    if engine not in ENGINES:
        raise unknown("engine", engine, ENGINES)
    tally = _Tally(query, engine, limits, any_play)
    try:
        is_large = len(query.game.puzzle.start) > MOST_CELLS_UNGUIDED
        is_brief = engine == "auto" and not (is_large and _search_for(query) == "guided")
        begun = _search_briefly(tally) if is_brief or engine == "bfs" else None
        if not tally.settled:
            _race(tally, _contestants(tally) if engine == "auto" else [engine], begun)
        is_full = not tally.settled and tally.best.stopped == OUT_OF_MEMORY
        if is_full and engine in ("auto", "bfs", "guided") and bfs.compile_if_due(limits):
            # Compiled, it holds several times as many states.
            _race(tally, [_search_for(query) if engine == "auto" else engine], None)
        if not tally.settled and (limits.deadline or limits.memory):
            bfs.advise(limits)
        # A play is replayed on the rules, so it needs no second opinion unless it must be shortest.
        if limits.confirm and tally.settled and not (any_play and tally.best.moves is not None):
            from verify.engines.confirmation import second_opinion

            tally.best = second_opinion(query, tally.best, limits, decide)
    except MemoryError:
        return tally.best._replace(stopped=OUT_OF_MEMORY)
    except Stopped as stop:
        return tally.best._replace(stopped=str(stop))
    except KeyboardInterrupt:
        return tally.best._replace(stopped=INTERRUPTED)
    return tally.best._replace(stopped=None) if tally.settled else tally.best


class _Tally:
    def __init__(self, query: Query, engine: str, limits: Limits, any_play: bool) -> None:
        self.query, self.limits, self.best = query, limits, Answer(engine)
        self.is_auto, self.any_play = engine == "auto", any_play

    @property
    def may_compose(self) -> bool:
        """Composition pays on graphs. A lone bubble's goal is as quickly found by search."""
        puzzle = self.query.game.puzzle
        suits = not isinstance(self.query, DeadEnd) and (self.any_play or not puzzle.walker)
        return self.is_auto and suits and self.best.moves is None and puzzle.graph() is not None

    @property
    def settled(self) -> bool:
        return self.best.settles(self.limits.max_moves)

    def add(self, news: Answer) -> None:
        if news.moves is not None:
            if news.start is None or not endings(self.query, news.start, news.moves):
                raise EngineError(f"{news.engine} gave a play that the rules do not bear out")
            if self.limits.max_moves is not None and len(news.moves) > self.limits.max_moves:
                news = news._replace(start=None, moves=None)
        if self.any_play and news.engine == "compose" and news.moves is not None:
            self.limits = self.limits.at_most(SECONDS_TO_SHORTEN)
        self.best = self.best.merged(news)
        if self.limits.progress:
            self.limits.progress(self.best)


def _search_briefly(tally: _Tally) -> Iterator[Answer] | None:
    """Returns the search if it is unfinished, and already as fast as it will get."""
    limits = tally.limits
    bfs.compile_if_due(limits)
    until = monotonic() + min(QUICK_SECONDS, limits.seconds_left)
    query = tally.query
    to_try = isinstance(query, Watch) and not query.game.puzzle.walker
    for news in (search := bfs.search(query, limits)):
        tally.add(news)
        if to_try and not tally.settled and (news.states or 0) > STATES_BEFORE_COMPOSING:
            from verify.engines.compose.engine import briefly

            to_try = False
            if tally.may_compose:
                tally.add(briefly(query, limits))
        if tally.settled or news.stopped:
            break
        if monotonic() > until:
            may_improve = not machine_code.is_cached() and bfs.can_compile(limits)
            return None if may_improve else search
    return None


def _contestants(tally: _Tally) -> list[str]:
    """Search suits long plays, MaxSAT many commuting moves, and IC3 local reasons for a "no"."""
    query = tally.query
    commuting = isinstance(query, Reach) and query.game.unrestricted
    search, puzzle = _search_for(query), query.game.puzzle
    is_large = len(puzzle.start) > MOST_CELLS_UNGUIDED
    if search == "guided" and puzzle.carries and is_large and not puzzle.walker:
        return [search, "bdd"]  # The others would write out a move for each pair of cells.
    composing = ["compose"] if tally.may_compose else []
    if puzzle.walker:
        # A walker that is carried has a move for each path, which is too many for a formula.
        return [search] if puzzle.carries else [search, "ic3", *composing]
    diagrams = ["bdd"] if search == "guided" and composing else []
    return [search, *diagrams, "maxsat" if commuting else "sat", "ic3", *composing]


def _search_for(query: Query) -> str:
    """A puzzle's goal can guide the search if it speaks of several cells."""
    is_goal = isinstance(query, Reach) and query.target is query.game.puzzle.goal
    return "guided" if is_goal and len(cells_of(query.game.puzzle.winning)) > 1 else "bfs"


def _race(tally: _Tally, engines: Sequence[str], begun: Iterator[Answer] | None) -> None:
    from verify import children
    from verify.processes import Race

    limits = tally.limits._replace(progress=None)
    if not memory.IS_MEASURED:  # Otherwise the race shares it out by need.
        limits = limits._replace(memory=limits.budget // len(engines))
    if limits.seconds_left <= 0:
        tally.best = tally.best._replace(stopped=TIMED_OUT)
        return
    # Once here, rather than in every child.
    if not {*engines} <= {"bfs", "guided", "bdd", "compose"}:
        import verify.engines.translation
    if engines[0] == "bdd":
        import verify.engines.diagrams.engine  # noqa: F401
    jobs = [partial(answers, tally.query, engine, limits) for engine in engines]
    if engines[0] == "guided":
        ahead = 1
        if "bdd" in engines:
            jobs[1], ahead = partial(_diagrams_if_narrow, tally.query, limits), 2
        jobs[ahead:] = [partial(_giving_way, job, ahead) for job in jobs[ahead:]]
    if begun is not None and children.FORK and "bfs" in engines:
        jobs[engines.index("bfs")] = partial(iter, begun)  # A fork can go on from here.
    if tally.query.game.puzzle.walker and (tally.is_auto or engines[0] == "guided"):
        from verify.engines.guided import walking

        jobs[0] = partial(walking.after, jobs[0], tally.query, limits)
    counted_to = monotonic()
    try:
        with Race(jobs, limits) as race:
            for news in race:
                if news.engine in ("bfs", "guided"):
                    bfs.count_search(monotonic() - counted_to)
                    counted_to = monotonic()
                tally.add(news)
                if tally.settled:
                    return
                race.limits = race.limits._replace(deadline=tally.limits.deadline)
                if tally.best.moves is not None and "ic3" in engines[1:]:
                    race.retire(engines.index("ic3"))  # It was there to say "never".
    except Stopped as stop:
        tally.best = tally.best._replace(stopped=str(stop))


def _giving_way(job: Callable[[], Iterator[Answer]], ahead: int) -> Iterator[Answer]:
    if hasattr(os, "nice"):
        os.nice(NICENESS * ahead)
    return job()


def _diagrams_if_narrow(query: Query, limits: Limits) -> Iterator[Answer]:
    from verify.engines.diagrams.engine import search_if_narrow

    assert isinstance(query, Reach)
    return search_if_narrow(query, limits)


def answers(query: Query, engine: str, limits: Limits) -> Iterator[Answer]:
    """One engine's reports, in this process and not yet replayed."""
    if engine == "bdd" and not isinstance(query, DeadEnd):
        from verify.engines.diagrams import engine as diagrams

        return diagrams.search(query, limits)
    if engine in ("bfs", "bdd"):
        return bfs.search(query, limits, may_compile=True)
    if engine == "guided":
        from verify.engines.guided.engine import search

        return search(query, limits)
    if engine == "compose":
        from verify.engines.compose.engine import answer

        return iter([answer(query, limits)])
    from verify.engines.translation import symbolic_answers

    return symbolic_answers(query, engine, limits.max_moves)
