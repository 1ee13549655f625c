"""A move may be several steps, of which only the last ends in a position that counts.

The first step is the player's. If it lifts something, so is the way that this is carried, from
stage to stage, and where it is put down. Then come the forced steps, which are nobody's choice.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from heapq import heappop, heappush
from typing import NamedTuple

from puzzles.errors import Stopped
from puzzles.model.conditions import Is, State

# Cells and their new values. Saying only which keeps replay cheap on huge boards.
Changes = Sequence[tuple[int, int]]
# Forced rules can count in binary, and so run for ages without repeating a position.
MOST_FORCED = 200_000
TOO_LONG = f"a move forces more than {MOST_FORCED:,} steps, which is the limit"


class Move(NamedTuple):
    """A move, or one step of a move. It is possible where all its `needs` hold; the first leads it.

    Moves may share a name, if those that are possible together have the same effect. A step
    whose `stage` is not 0 leaves something in the air, and a step from that stage must follow.
    """

    name: str
    needs: tuple[Is, ...]
    sets: Changes
    stage: int = 0

    def is_possible(self, state: Sequence[int] | Mapping[int, int]) -> bool:
        for cell, values in self.needs:  # noqa: SIM110  (a third of the time of all())
            if state[cell] not in values:
                return False
        return True


# The steps from a stage. One that leads to another stage has no name, sets nothing, and needs the
# same from wherever it comes. One that puts the thing down ends the move's name.
Onward = Callable[[int], Sequence[Move]]


class Changed(dict[int, int]):
    """A position in the course of a move: the cells that were set, over the position before it."""

    def __init__(self, before: Sequence[int], changes: Iterable[tuple[int, int]]) -> None:
        super().__init__(changes)
        self.before = before

    def __missing__(self, cell: int) -> int:
        return self.before[cell]


def last_steps(first: int, onward: Onward, state: Sequence[int] | None = None) -> Iterator[Move]:
    """Those that can end a way from this stage, in this position or, if none is given, in some."""
    pending, seen = [first], {first}
    for stage in pending:
        for step in onward(stage):
            if step.stage not in seen and (state is None or step.is_possible(state)):
                if step.stage:
                    seen.add(step.stage)
                    pending.append(step.stage)
                else:
                    yield step


def carried(first: Move, state: Sequence[int], onward: Onward) -> Iterator[tuple[Move, State]]:
    """Each step that can put down what the first has lifted, and the position that it makes."""
    lifted = list(state)
    for cell, value in first.sets:
        lifted[cell] = value
    before = tuple(state)
    for last in last_steps(first.stage, onward, lifted):
        changed = lifted.copy()
        for cell, value in last.sets:
            changed[cell] = value
        if (after := tuple(changed)) != before:  # To put a thing back where it was is no move.
            yield last, after


def chosen(
    first: Move, state: Sequence[int], onward: Onward, name: str | None = None
) -> Iterator[tuple[str, Changed]]:
    """Each way to go on from a possible first step, until the player has no more to choose.

    With a `name`, only the ways that put a thing down to make that move.
    """

    def meant(stage: int) -> list[Move]:
        return [s for s in onward(stage) if s.stage or name in (None, first.name + s.name)]

    if not first.stage:
        yield first.name, Changed(state, first.sets)
    for last, _ in carried(first, state, meant) if first.stage else ():
        yield first.name + last.name, Changed(state, (*first.sets, *last.sets))


class Forced:
    """After a move, the first of these steps that fits is taken, until none does."""

    def __init__(self, steps: Iterable[Move] = ()) -> None:
        self.steps = tuple(steps)
        # Play goes from one settled position to the next, so only a change can make a step fit.
        self.watching: dict[int, list[int]] = {}
        for number, step in enumerate(self.steps):
            for cell, _ in step.needs:
                self.watching.setdefault(cell, []).append(number)

    def __bool__(self) -> bool:
        return bool(self.steps)

    def fitting(self, state: Sequence[int]) -> Move | None:
        return next((step for step in self.steps if step.is_possible(state)), None)

    def settle(self, state: Changed) -> list[Move] | None:
        """Take the forced steps, and return them; or None if they would never end."""
        taken: list[Move] = []
        suspects = sorted({n for cell in state for n in self.watching.get(cell, ())})
        landmark = dict(state)
        while suspects:
            if not (step := self.steps[suspects[0]]).is_possible(state):
                heappop(suspects)
                continue
            taken.append(step)
            state.update(step.sets)
            if state == landmark:
                return None
            # Brent's method: a landmark that moves at each power of two is met again in any loop.
            if len(taken).bit_count() == 1:
                landmark = dict(state)
            if len(taken) > MOST_FORCED:
                raise Stopped(TOO_LONG)
            for cell, _ in step.sets:
                for number in self.watching.get(cell, ()):
                    heappush(suspects, number)
        return taken
