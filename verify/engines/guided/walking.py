"""A search that has filled its memory is made again without the walks that its query cannot see.

A walk changes places between the walker and the floor, and nothing else. It is free if the query
cannot tell the two apart at either end, and heeds no move from there. Free walks then change
neither a condition nor a watcher's mode, so they can be part of the next move that does more.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress

from puzzles.errors import InputError
from puzzles.model.conditions import Is, all_of, equals, leaves
from puzzles.model.puzzle import Move, Puzzle
from verify import memory
from verify.answers import OUT_OF_MEMORY, Answer, Limits
from verify.engines.search import bfs
from verify.engines.search.best_first import NAME
from verify.queries import DeadEnd, Query, as_watch


def after(search: Callable[[], Iterator[Answer]], query: Query, limits: Limits) -> Iterator[Answer]:
    """No play has fewer moves than its twin, so bounds carry over. Plays do not."""
    is_full = False
    for news in search():
        is_full = news.stopped == OUT_OF_MEMORY
        yield news
    with suppress(InputError):
        if is_full and (twin := without_walks(query)):
            memory.give_back()
            for news in bfs.search(twin, limits, may_compile=True):
                yield Answer(NAME, news.lower_bound, unreachable=news.unreachable)


def without_walks(query: Query) -> Query | None:
    """It has a play exactly if the query has. None if no walk is free."""
    game, puzzle = query.game, query.game.puzzle
    if isinstance(query, DeadEnd) or not puzzle.walker or puzzle.has_long_moves:
        return None
    modes = as_watch(query).watcher
    reactions = [reaction for mode in modes for reaction in mode.reactions]
    conditions = [game.always, *(mode.forbidden for mode in modes)]
    conditions += [each.when for each in game.restrictions] + [each.when for each in reactions]
    walks = {step: way for step in puzzle.steps if (way := _walk(step, *puzzle.walker))}
    if not walks:
        return None
    ((floor, _),) = Counter(floor for _, _, floor in walks.values()).most_common(1)
    seen = {
        step.needs[0].variable
        for step in puzzle.steps
        if any(rule.forbids(step.name) for rule in game.restrictions)
        or any(each.moves is None or step.name in each.moves for each in reactions)
    }
    for atom in leaves(all_of(conditions)):
        if not isinstance(atom, Is):
            return None
        if (puzzle.walker.value in atom.values) != (floor in atom.values):
            seen.add(atom.variable)
    free = {step: b for step, (a, b, left) in walks.items() if left == floor and not {a, b} & seen}
    if not free:
        return None
    return query._replace(game=game._replace(puzzle=_Striding(puzzle, free, floor)))


def _walk(step: Move, walker: int, places: int) -> tuple[int, int, int] | None:
    """Where from, where to, and the floor."""
    sets, source = dict(step.sets), step.needs[0].variable
    if len(sets) != 2 or source not in sets or max(sets) >= places:
        return None
    (target,) = sets.keys() - {source}
    is_swap = sets[target] == walker and equals(target, sets[source]) in step.needs
    return (source, target, sets[source]) if is_swap else None


class _Striding(Puzzle):
    """The walker is lifted, and carried along `free` walks. A stage is one more than its place."""

    carries = True

    def __init__(self, puzzle: Puzzle, free: dict[Move, int], floor: int) -> None:
        assert puzzle.walker is not None
        self.puzzle, self.free, self.floor, self.agent = puzzle, free, floor, puzzle.walker.value
        self.kind, self.start, self.walker = puzzle.kind, puzzle.start, puzzle.walker

    def values(self, cell: int) -> Sequence[int]:
        return self.puzzle.values(cell)

    def cell_name(self, cell: int) -> str:
        return self.puzzle.cell_name(cell)

    def value_name(self, cell: int, value: int) -> str:
        return self.puzzle.value_name(cell, value)

    def lead(self, cell: int, value: int) -> Iterable[Move]:
        steps = self.puzzle.steps_led_by(cell, value)
        if value == self.agent and any(step in self.free for step in steps):
            return [Move("", (equals(cell, value),), ((cell, self.floor),), cell + 1)]
        return steps

    def onward(self, stage: int) -> Sequence[Move]:
        cell, steps = stage - 1, []
        for step in self.puzzle.steps_led_by(cell, self.agent):
            if all(self.agent in values for at, values in step.needs if at == cell):
                needs = tuple(need for need in step.needs if need.variable != cell)
                sets = {cell: self.agent} | dict(step.sets)
                steps.append(
                    Move("", needs, (), self.free[step] + 1)
                    if step in self.free
                    else Move(step.name, needs, (*sets.items(),))
                )
        return steps
