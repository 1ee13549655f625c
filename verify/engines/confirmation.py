"""A second opinion on an answer, mostly a SAT solver's. Disagreement raises EngineError."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from operator import getitem

from encoders.base import Encoder
from encoders.choice import encode
from encoders.monitors import DeadEndMonitor
from encoders.system import YES, then
from puzzles.model.conditions import FALSE, Condition, State
from puzzles.model.game import Game, Restriction
from puzzles.model.puzzle import Puzzle
from verify.answers import INTERRUPTED, Answer, EngineError, Limits, Stopped
from verify.engines.search.judges import Node
from verify.engines.search.packed import PackedSearch
from verify.engines.search.packed_queries import packed
from verify.engines.symbolic.closed_set import ClosedSet, mask
from verify.engines.symbolic.solver import Solver
from verify.engines.translation import Translation
from verify.processes import call
from verify.queries import DeadEnd, Query, Reach

# SAT is shown the states themselves up to this size. Beyond it, another engine starts afresh.
MOST_STATES, MOST_CELLS = 20_000, 500
SECONDS_TO_AGREE = 10


def second_opinion(
    query: Query, answer: Answer, limits: Limits, decide: Callable[[Query, str, Limits], Answer]
) -> Answer:
    """The answer, credited to a second engine too if one agrees in the time that there is."""
    limits = limits._replace(progress=None, confirm=False)
    is_small = len(query.game.puzzle.start) <= MOST_CELLS and (answer.states or 0) <= MOST_STATES
    if answer.engine == "bfs" and answer.unreachable and is_small:
        try:
            call(limits, confirm_closed_set, query, limits)
        except Stopped:
            return answer
        return answer._replace(engine="bfs+sat")
    other = "bfs" if answer.engine != "bfs" else "ic3" if answer.unreachable else "sat"
    second = decide(query, other, limits.at_most(SECONDS_TO_AGREE))
    if second.stopped == INTERRUPTED:
        raise KeyboardInterrupt
    answer.merged(second)  # This raises if they disagree.
    agrees = second.settles(limits.max_moves)
    return answer._replace(engine=f"{answer.engine}+{other}") if agrees else answer


def confirm_closed_set(query: Query, limits: Limits) -> None:
    """The states that search reaches hold the starts, are closed, and have none that is sought."""
    game = query.game
    key = game.puzzle, tuple(game.starts.items()), game.restrictions, game.always, limits.memory
    if isinstance(query, Reach):
        _confirmed_space(*key).confirm_none_meets(query.target)
        return
    translation, nodes = Translation(query), _searched(query, limits)
    if isinstance(monitor := translation.monitor, DeadEndMonitor):
        members = map(mask, map(translation.cube, nodes))
        closed = ClosedSet(
            translation.system, members, _confirmed_space(*key).closed, monitor.watching
        )
    else:
        assert monitor is not None
        true_in, modes = _basis_of(translation.encoder), dict[object, int](enumerate(monitor.modes))
        closed = ClosedSet(translation.system, (true_in(s) | mask([modes[m]]) for s, m in nodes))
    _agree(closed.gap() or closed.bad_member())


class _Space:
    """The states of a game, and its encoding. The claims of a file share both."""

    def __init__(self, game: Game, limits: Limits) -> None:
        self.encoder = encode(game)
        nodes = _searched(Reach(game, FALSE), limits)
        self.closed = ClosedSet(self.encoder.system, map(_basis_of(self.encoder), dict(nodes)))
        _agree(self.closed.gap())

    def confirm_none_meets(self, target: Condition) -> None:
        self.encoder.look_for(self.encoder.literal(target, self.encoder.system.observe))
        _agree(self.closed.bad_member())


@lru_cache(maxsize=2)
def _confirmed_space(
    puzzle: Puzzle,
    starts: tuple[tuple[str, State], ...],
    restrictions: tuple[Restriction, ...],
    always: Condition,
    memory: int | None,
) -> _Space:
    return _Space(Game(puzzle, dict(starts), restrictions, always), Limits(memory=memory))


def _basis_of(encoder: Encoder) -> Callable[[State], int]:
    """As much of a state's mask as a closed set reads: the true latches that are not derived."""
    puzzle = encoder.game.puzzle
    masks = [defaultdict[int, int](int) for _ in puzzle.start]
    for latch in filter(encoder.meaning.__contains__, encoder.system.basis):
        cell, values = encoder.meaning[latch]
        for value in filter(values.__contains__, puzzle.values(cell)):
            masks[cell][value] |= 1 << latch
    return lambda state: sum(map(getitem, masks, state))


def _searched(query: Query, limits: Limits) -> list[Node]:
    search = PackedSearch(packed(query))
    *_, last = search.run(limits._replace(max_moves=None))
    if last.stopped:
        raise Stopped(last.stopped)
    # Until it watches, a dead end's monitor remembers nothing, so those states are the game's own.
    nodes = (n for n in search.parents if not (isinstance(query, DeadEnd) and isinstance(n, int)))
    return list(map(search.query.unpack, nodes))


def _agree(unmet: str | None) -> None:
    if unmet:
        raise EngineError(f"search and SAT disagree: the searched states fail {unmet}")


def confirm_play(query: Query, start: State, moves: Sequence[str]) -> None:
    """The encoding allows each move in turn, and the play ends in a state that is sought."""
    translation = Translation(query)
    system, made = translation.system, [translation.encoder.move(move) for move in moves]
    parts = system.start, system.step, system.observe
    begins, steps, ends = (Solver([[YES], *part.clauses], system.size) for part in parts)
    # A monitor may have a choice, so the play can be in several states of the encoding.
    cubes = list(_models(begins, translation.encoder.cube(start), list(system.atoms)))
    later = {s * then(x): s * x for x in system.atoms for s in (1, -1)}
    for move in made:
        found = (_models(steps, [move, *cube], [*map(then, system.atoms)]) for cube in cubes)
        cubes = [*{tuple(later[x] for x in cube) for each in found for cube in each}]
    if not any(ends.solve([system.bad, *cube]) for cube in cubes):
        raise EngineError("search and SAT disagree: the encoding does not allow the play")


def _models(solver: Solver, given: Sequence[int], shown: list[int]) -> Iterator[tuple[int, ...]]:
    """Each way in which the variables `shown` can be."""
    assumptions = list(given)
    while solver.solve(assumptions):
        model = solver.model()
        yield (cube := tuple(model[variable - 1] for variable in shown))
        assumptions.append(differs := len(model) + 1)
        solver.add([-differs, *(-literal for literal in cube)])
