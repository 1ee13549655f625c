"""The `bdd` engine: breadth-first search that makes all the moves of a whole layer at once."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from time import monotonic

from oxidd.bdd import BDDFunction
from oxidd.util import DDMemoryError

from puzzles.errors import InputError
from puzzles.model.conditions import State, all_of, any_of, equals
from verify import memory
from verify.answers import OUT_OF_MEMORY, Answer, Limits, Stopped
from verify.engines.diagrams.coding import AFTER, BEFORE, MOST_BITS, Coding
from verify.engines.diagrams.ordering import ordered, ties_of, width
from verify.engines.diagrams.relation import relation
from verify.engines.search.packed import REPORT_EVERY, PackedSearch
from verify.engines.search.packed_queries import is_plain, packed
from verify.queries import Reach, Watch, as_watch

NAME = "bdd"
# A diagram may double with each cell of width. Past this, one seldom gets as far as search does.
MOST_WIDTH = 20


def search_if_narrow(query: Reach, limits: Limits) -> Iterator[Answer]:
    """Otherwise it says nothing, and leaves its core to the other engines of a race."""
    puzzle = query.game.puzzle
    with suppress(InputError):
        if len(puzzle.start) <= MOST_BITS and width(ties_of(puzzle, puzzle.steps)) <= MOST_WIDTH:
            yield from (news._replace(stopped=None) for news in search(query, limits))


def search(query: Reach | Watch, limits: Limits) -> Iterator[Answer]:
    try:
        yield from _layers(query, limits)
    except DDMemoryError:
        yield Answer(NAME, stopped=OUT_OF_MEMORY)
    except Stopped as stop:
        yield Answer(NAME, stopped=str(stop))


def _layers(query: Reach | Watch, limits: Limits) -> Iterator[Answer]:
    game, watcher, first = as_watch(query)
    puzzle, mode = game.puzzle, len(game.puzzle.start)
    try:
        by_steps = is_plain(query) and not puzzle.forced
        steps = puzzle.steps if by_steps else puzzle.moves_from(game.starts.values())
        order = [mode, *ordered(ties_of(puzzle, steps))]
    except InputError:
        raise Stopped("there are too many moves for a diagram") from None
    domains = [*map(puzzle.values, range(mode)), range(len(watcher))]
    coding = Coding(domains, order, memory.room(limits))
    moves = relation(coding, game, watcher, steps) | coding.same[BEFORE, AFTER]
    forbidden = (all_of((equals(mode, n), each.forbidden)) for n, each in enumerate(watcher))
    sought = coding.where(any_of(forbidden))
    seen = coding.union(coding.point((*start, first[start])) for start in game.starts.values())
    # Each layer includes those before it. So they differ little, and most work is found cached.
    layers, report_at = list[BDDFunction](), 0.0
    while not (found := seen & sought).satisfiable():
        layers.append(seen)
        if limits.max_moves is not None and len(layers) > limits.max_moves:
            yield Answer(NAME, len(layers), states=coding.count(seen, mode))
            return
        if monotonic() > report_at:
            yield Answer(NAME, len(layers))
            report_at = monotonic() + REPORT_EVERY
        seen = coding.joined(seen, moves, BEFORE).substitute(coding.to_before)
        if seen == layers[-1]:
            yield Answer(NAME, len(layers), unreachable=True, states=coding.count(seen, mode))
            return
    path = [*coding.way_back([*layers, found], moves)]
    yield _play(query, path[::-1])._replace(engine=NAME, states=coding.count(seen, mode))


def _play(query: Reach | Watch, path: Sequence[State]) -> Answer:
    """The diagram does not know its moves' names, so search finds them."""
    its = packed(query)
    nodes = [its.space.pack(node[:-1]) | node[-1] << its.mode.shift for node in path]
    return PackedSearch(its).answer(nodes, 0)
