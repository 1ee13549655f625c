"""The `guided` engine. One search proves bounds, another finds plans, and they take turns."""

from collections.abc import Iterator
from contextlib import suppress
from copy import copy
from itertools import chain, takewhile
from time import monotonic

from puzzles.errors import InputError
from verify.answers import Answer, Limits
from verify.engines.guided.bounds import bound_of
from verify.engines.guided.crowding import crowded_out
from verify.engines.guided.table import Table
from verify.engines.search import bfs
from verify.engines.search.best_first import EXACT, GREEDY, NAME, BestFirst, Pace
from verify.engines.search.judges import is_sought
from verify.engines.search.packed_queries import is_plain
from verify.engines.search.protocol import LOST
from verify.queries import Query, Reach

# Each looks for a shorter plan than the one before it found.
PACES = GREEDY, Pace(1, 3), Pace(2, 3)
# The share of time that the search for plans gets, beside the exact one's.
SHARE_WITHOUT_A_PLAN, SHARE_WITH_A_PLAN = 0.6, 0.1
# With no pieces and fewer atoms than this, the bound says too little to pay for itself.
FEWEST_ATOMS = 4
# Counting mostly ends far sooner, but may go over the cells once for each that it adds.
SECONDS_TO_COUNT = 5
SECONDS_WITHOUT_DETOURS = 2
REPORT_EVERY = 0.02


def table_of(query: Query) -> Table | None:
    """If this is a plain goal, in a puzzle whose steps can be listed and force nothing."""
    if isinstance(query, Reach) and is_plain(query) and not query.game.puzzle.forced:
        with suppress(InputError):
            return Table(query.game.puzzle, query.target)
    return None


def search(query: Query, limits: Limits) -> Iterator[Answer]:
    """Where there is nothing to be guided by, this is `bfs`."""
    table = table_of(query)
    is_telling = table and (table.pieces or len(table.allowed) >= FEWEST_ATOMS)
    if table and is_telling and not is_sought(query, (table.puzzle.start, None)):
        return _reports(_findings(query, table, limits), limits)
    return bfs.search(query, limits, may_compile=True)


def _reports(findings: Iterator[Answer], limits: Limits) -> Iterator[Answer]:
    """Each play is replayed by whoever gets it, so it is given just once before the end."""
    best, report_at = Answer(NAME), 0.0
    for news in findings:
        if (best := best.merged(news)).settles(limits.max_moves):
            break
        if news.moves is not None or monotonic() > report_at:
            report_at = monotonic() + REPORT_EVERY
            yield best if news.moves is not None else best._replace(start=None, moves=None)
    yield best


def _findings(query: Query, table: Table, limits: Limits) -> Iterator[Answer]:
    until = monotonic() + SECONDS_TO_COUNT
    for is_out in takewhile(lambda is_out: is_out or monotonic() < until, crowded_out(table)):
        if is_out:
            yield Answer(NAME, unreachable=True)
    bound, third = bound_of(table), limits.budget // 3
    least = bound.moves_left(table.puzzle.start)
    yield Answer(NAME, least) if least < LOST else Answer(NAME, unreachable=True)
    searches, share = BestFirst(query, bound, limits), SHARE_WITHOUT_A_PLAN
    # Often the bound is the length. A search that allows no detour keeps far fewer states.
    (direct := copy(searches)).below = min(searches.below, least + 1)
    runs = [each.run(EXACT, limits._replace(memory=2 * third)) for each in (direct, searches)]
    until = monotonic() + SECONDS_WITHOUT_DETOURS
    for report in runs[0]:
        yield report
        if monotonic() > until:
            break
    exact = chain(*runs)
    spent = {_planning(searches, limits._replace(memory=third)): 0.0, exact: 0.0}
    while spent:
        began, turn = monotonic(), min(spent, key=spent.__getitem__)
        if (news := next(turn, None)) is None:
            del spent[turn]
            continue
        spent[turn] += (monotonic() - began) / (1 if turn is exact else share)
        share = share if news.moves is None else SHARE_WITH_A_PLAN
        yield news


def _planning(searches: BestFirst, limits: Limits) -> Iterator[Answer]:
    for pace in PACES:
        for news in searches.run(pace, limits):
            yield Answer(NAME, start=news.start, moves=news.moves)
            if news.moves is not None and pace != PACES[-1]:
                break
