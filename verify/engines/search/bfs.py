"""The `bfs` engine: the fastest search that suits the query and the work done so far.

Most puzzles are solved in less time than the other searches take to import, so those come late.
"""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from time import monotonic

from puzzles.model.conditions import holds
from verify import memory
from verify.answers import Answer, Limits, Stopped
from verify.engines.search import machine_code
from verify.engines.search.packed import PackedSearch
from verify.engines.search.packed_queries import is_plain, packed
from verify.queries import DeadEnd, Query, Reach

# Python searches until it has spent, in this process, about what the alternative costs.
SECONDS_BEFORE_LOADING = 0.08
SECONDS_BEFORE_COMPILING = 1.5
# A kernel would not speed up a claim that takes less, since only in Python do claims share moves.
SECONDS_FOR_A_SMALL_CLAIM = 0.04
# Compiling is begun against the clock only if it is likely to finish.
SECONDS_TO_COMPILE = 15
# One try may be against the clock, and one before it starts. A third would fail as they did.
MOST_TRIES = 2


class _Spent:
    seconds = 0.0
    tries = 0
    has_advised = False


def count_search(seconds: float) -> None:
    """Add time that was spent searching in Python, here or in a child."""
    _Spent.seconds += seconds


def worth_compiling() -> bool:
    is_due = _Spent.seconds > SECONDS_BEFORE_COMPILING and _Spent.tries < MOST_TRIES
    return is_due and not machine_code.faults and not machine_code.is_cached()


def can_compile(limits: Limits) -> bool:
    has_time = limits.seconds_left > SECONDS_TO_COMPILE
    return has_time and memory.spare() > machine_code.BYTES_TO_COMPILE


def compile_if_due(limits: Limits) -> bool:
    """Compile in a child that no race can end, if that pays and fits. Returns whether it did."""
    if not worth_compiling():
        return False
    from verify.processes import call

    with memory.limited(limits.memory), suppress(Stopped):
        if can_compile(limits):
            _Spent.tries += 1
            machine_code.try_loading(partial(call, limits, machine_code.compile_kernels))
    return bool(machine_code.loaded)


def advise(limits: Limits) -> None:
    """Say, once, if these limits are why an unfinished search has not been compiled."""
    if worth_compiling() and not can_compile(limits) and not _Spent.has_advised:
        import logging

        _Spent.has_advised = True
        logging.getLogger("gadgetcheck").warning(
            "the limits left no room to compile the search, so it ran slowly, in Python; "
            "a timed batch, or a run without --timeout and --memory, compiles it for good"
        )


def has_kernels(limits: Limits, may_compile: bool) -> bool:
    """Whether they are loaded, which is done here once it pays."""
    if machine_code.loaded or machine_code.faults or _Spent.seconds <= SECONDS_BEFORE_LOADING:
        return bool(machine_code.loaded)
    if machine_code.is_cached():
        if memory.spare() > machine_code.BYTES_TO_LOAD:
            machine_code.try_loading()
    elif may_compile and worth_compiling() and can_compile(limits):
        machine_code.try_loading()
    return bool(machine_code.loaded)


def search(query: Query, limits: Limits, may_compile: bool = False) -> Iterator[Answer]:
    """It begins in Python, and begins again in a kernel once that pays."""
    puzzle = query.game.puzzle
    if isinstance(query, Reach) and is_plain(query):
        if holds(query.target, puzzle.start):
            yield Answer("bfs", 0, puzzle.start, (), states=1)
            return
        if has_kernels(limits, may_compile):
            from verify.engines.search import compiled, small_board

            tuned = small_board.search(puzzle, query.target, limits)
            yield from tuned or compiled.by_rules(PackedSearch(packed(query)), limits)
            return
    began, its = monotonic(), packed(query)
    counts_from = began + (0 if its.is_plain else SECONDS_FOR_A_SMALL_CLAIM)
    for answer in PackedSearch(its).run(limits):
        if is_slow := its.suits_kernel and monotonic() > counts_from:
            count_search(monotonic() - max(began, counts_from))
        yield answer
        if is_slow and not answer.settles(limits.max_moves) and has_kernels(limits, may_compile):
            break
        began = monotonic()
    else:
        return
    from verify.engines.search import compiled, dead_ends

    # The states so far have been let go.
    if isinstance(query, DeadEnd):
        yield from dead_ends.DeadEndSearch(query, limits).run(limits)
    elif its.is_plain:
        yield from search(query, limits)
    else:
        yield from compiled.by_rules(PackedSearch(its), limits)
