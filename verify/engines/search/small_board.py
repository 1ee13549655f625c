"""Rush Hour that fits one word has a kernel of its own, several times as fast as the derived."""

from array import array
from collections.abc import Iterator
from itertools import pairwise

from puzzles.families.rush_hour import RushHour
from puzzles.model.conditions import Condition, Is
from puzzles.model.puzzle import Puzzle
from verify.answers import Answer, Limits
from verify.engines.search import protocol as p
from verify.engines.search.runs import Run, address


def search(board: Puzzle, target: Condition, limits: Limits) -> Iterator[Answer] | None:
    """None unless the kernel can serve. The start must not be a target."""
    if not isinstance(board, RushHour) or not isinstance(target, Is) or len(board.cars) > 20:
        return None
    fits = max(board.height, board.width) <= 8 and board.height * board.width <= 62
    goals = [at for at in board.values(target.variable) if at in target.values] if fits else []
    return _search(board, target.variable, goals[0], limits) if len(goals) == 1 else None


def _search(board: RushHour, special: int, goal: int, limits: Limits) -> Iterator[Answer]:
    width, key = board.width, 0
    blocks = sum(1 << row * width + column for row, column in board.blocks)
    shift = 3 * special
    cars = array("q", [blocks, 7 << shift, goal << shift])
    for i, (_, horizontal, row, column, length) in enumerate(board.cars):
        stride, first, span = (
            (1, row * width, width) if horizontal else (width, column, board.height)
        )
        cells = ((1 << stride * length) - 1) // ((1 << stride) - 1) << first
        cars.extend((cells, stride, span - length))
        key |= board.start[i] << 3 * i
    scratch = array("q", bytes(80 * len(board.cars)))
    run = Run("small_board", limits, key, len(board.cars))
    run.control[p.STEPS_ONLY] = board.metric == "steps"
    while (status := run.advance(1, address(cars), address(scratch))) != p.FOUND:
        yield run.report(status)
        if status != p.PAUSED:
            return
    moves = []
    for before, after in pairwise(run.path()):
        car = ((before ^ after).bit_length() - 1) // 3
        moves.append(board.move_name(car, after - before >> 3 * car))
    yield Answer("bfs", len(moves), board.start, tuple(moves), states=run.control[p.COUNT])
