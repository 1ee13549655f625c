"""The values that each cell might ever have, so that what can never change is folded away.

Each cell is taken by itself: a step counts as possible once each of its needs is met by some value
that its cell might have. That allows all that play does, and more.
"""

from collections.abc import Iterable

from puzzles.model.conditions import State
from puzzles.model.puzzle import Move, Puzzle

# Past these, it is cheaper to look only at what the search comes near.
MOST_CELLS, MOST_STEPS = 2_000, 10_000


def possible_values(puzzle: Puzzle, starts: Iterable[State]) -> list[set[int]] | None:
    """No step leads out of these, in the course of a move or after it. None if it is too large."""
    if len(puzzle.start) > MOST_CELLS:
        return None
    values = [set(column) for column in zip(puzzle.start, *starts, strict=True)]
    fresh = [(cell, value) for cell, each in enumerate(values) for value in each]
    pending, stages, count = list(puzzle.forced.steps), {0}, 0
    waiting: dict[int, list[Move]] = {}
    while (pending or fresh) and count <= MOST_STEPS:
        if not pending:
            cell, value = fresh.pop()
            count += len(steps := puzzle.steps_led_by(cell, value))
            pending += (*steps, *waiting.pop(cell, ()))
            continue
        step = pending.pop()
        for cell, needed in step.needs:
            if not any(map(needed.__contains__, values[cell])):
                waiting.setdefault(cell, []).append(step)
                break
        else:
            for cell, value in step.sets:
                if value not in values[cell]:
                    values[cell].add(value)
                    fresh.append((cell, value))
            if step.stage not in stages:
                stages.add(step.stage)
                count += len(steps := puzzle.steps_from(step.stage))
                pending += steps
    return None if pending or fresh else values
