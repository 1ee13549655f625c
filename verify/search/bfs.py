"""The `bfs` engine: the fastest search that suits the query and the work done so far."""

from collections.abc import Iterator
from time import monotonic

from puzzles.conditions import Is, holds
from puzzles.rush_hour import RushHour
from verify.answers import Answer, Limits
from verify.queries import Query, Reach
from verify.search import machine_code

# Python searches until it has spent, in this process, about what the alternative costs.
SECONDS_BEFORE_LOADING = 0.04
SECONDS_BEFORE_COMPILING = 1.5


class _Spent:
    seconds = 0.0


def worth_compiling() -> bool:
    return _Spent.seconds > SECONDS_BEFORE_COMPILING and not machine_code.is_cached()


def _switch(may_compile: bool) -> bool:
    worth_loading = _Spent.seconds > SECONDS_BEFORE_LOADING and machine_code.is_cached()
    if worth_loading or (may_compile and worth_compiling()):
        machine_code.load()
    return bool(machine_code.loaded)


def search(query: Query, limits: Limits, may_compile: bool = False) -> Iterator[Answer]:
    game, puzzle = query.game, query.game.puzzle
    plain = isinstance(query, Reach) and game.unrestricted
    if plain and list(game.starts.values()) == [puzzle.start]:
        assert isinstance(query, Reach)
        if holds(query.target, puzzle.start):
            return iter([Answer("bfs", 0, puzzle.start, (), states=1)])
        return _packed(query, limits, may_compile)
    return _plain(query, limits)


def _plain(query: Query, limits: Limits) -> Iterator[Answer]:
    from verify.search.plain import Search

    return Search(query).run(limits)


def _packed(query: Reach, limits: Limits, may_compile: bool) -> Iterator[Answer]:
    puzzle, target = query.game.puzzle, query.target
    if _switch(may_compile):
        from verify.search import compiled

        if isinstance(puzzle, RushHour) and compiled.suits_small_board(puzzle, target):
            assert isinstance(target, Is)
            yield from compiled.small_board(puzzle, target, limits)
            return
    from verify.search.packed import PackedSearch
    from verify.search.packing import pack

    packing = pack(puzzle, target)
    if packing is None or (tests := packing.tests(target)) is None:
        yield from _plain(query, limits)
    elif machine_code.loaded:
        yield from compiled.by_rules(PackedSearch(packing, tests), limits)
    else:
        began = monotonic()
        for answer in PackedSearch(packing, tests).run(limits):
            _Spent.seconds += monotonic() - began
            yield answer
            if not answer.settles(limits.max_moves) and _switch(may_compile):
                yield from _packed(query, limits, may_compile)
                return
            began = monotonic()
