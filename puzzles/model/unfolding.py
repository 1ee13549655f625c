"""Moves of several steps, written out as single ones, for whoever needs a table of moves.

Each way that a move can go becomes a move of that name, which needs whatever makes it go so. That
holds in settled positions only. The table can be far larger than the steps, so play never uses it.
"""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from puzzles.model.conditions import Is, equals
from puzzles.model.steps import Forced, Move, Onward
from puzzles.text.limits import check_moves


class Course(NamedTuple):
    """A move so far: the values that cells may have had before it, and those that it has set."""

    had: dict[int, tuple[int, ...]]
    sets: dict[int, int]

    def then(self, step: Move) -> "Course":
        return Course(self.had, self.sets | dict(step.sets))


class Unfolding:
    """`values` are those that a cell can have between moves. See `Puzzle.may_hold` for the last."""

    def __init__(
        self,
        values: Callable[[int], Sequence[int]],
        onward: Onward,
        forced: Forced,
        may_hold: Callable[[Mapping[int, Sequence[int]]], bool],
    ) -> None:
        self.values = cache(lambda cell: tuple(values(cell)))
        self.onward, self.forced, self.may_hold = onward, forced, may_hold
        self.followed = 0

    def moves(self, first: Move) -> Iterator[Move]:
        """All that begin with this step. Its first need leads them too."""
        begun, leader = self._meeting(Course({}, {}), first), first.needs[0].variable
        for name, course in self._carried(first, begun.then(first)) if begun else ():
            for had, sets in self._settled(course):
                others = (c for c in sorted(had) if c != leader and had[c] != self.values(c))
                needs = (equals(cell, *had[cell]) for cell in (leader, *others))
                changes = [pair for pair in sets.items() if had.get(pair[0]) != pair[1:]]
                if changes or not first.stage:
                    yield Move(name, tuple(needs), tuple(changes or sets.items()))

    def _carried(self, first: Move, lifted: Course) -> Iterator[tuple[str, Course]]:
        """A way that comes back beside an earlier stage has a short cut, so that one is barred."""
        if not first.stage:
            yield first.name, lifted
        pending = deque([(first.stage, lifted, frozenset([first.stage]))] * bool(first.stage))
        while pending:
            stage, course, barred = pending.popleft()
            beside = barred.union(step.stage for step in self.onward(stage) if step.stage)
            for step in self.onward(stage):
                if step.stage not in barred and (longer := self._meeting(course, step)):
                    if step.stage:
                        pending.append((step.stage, longer, beside))
                    else:
                        yield first.name + step.name, longer.then(step)

    def _settled(self, begun: Course) -> Iterator[Course]:
        """A course that comes to the same changes twice never settles, and is dropped."""
        watching = self.forced.watching
        pending: list[tuple[Course, int, tuple[dict[int, int], ...]]] = [(begun, 0, ())]
        while pending:
            course, ruled_out, earlier = pending.pop()
            suspects = {n for cell in course.sets for n in watching.get(cell, ()) if n >= ruled_out}
            for number in sorted(suspects):
                if fitting := self._meeting(course, step := self.forced.steps[number]):
                    pending += ((each, number + 1, earlier) for each in self._failing(course, step))
                    if (after := fitting.then(step)).sets not in earlier:
                        pending.append((after, 0, (*earlier, after.sets)))
                    break
            else:
                yield course

    def _meeting(self, course: Course, step: Move) -> Course | None:
        """The part of a course in which the step is possible, if there is any."""
        narrower: dict[int, tuple[int, ...]] = {}
        for cell, needed in step.needs:
            if cell not in course.sets:
                narrower[cell] = self._among(course, Is(cell, needed), True, narrower.get(cell))
            if not (narrower[cell] if cell in narrower else course.sets[cell] in needed):
                return None
        return self._narrowed(course, narrower)

    def _failing(self, course: Course, step: Move) -> Iterator[Course]:
        """The rest of it, split by the first need that fails."""
        met: dict[int, tuple[int, ...]] = {}
        for need in (need for need in step.needs if need.variable not in course.sets):
            cell = need.variable
            others = self._among(course, need, False, met.get(cell))
            if others and (part := self._narrowed(course, met | {cell: others})):
                yield part
            met[cell] = self._among(course, need, True, met.get(cell))

    def _among(
        self, course: Course, need: Is, truth: bool, known: tuple[int, ...] | None
    ) -> tuple[int, ...]:
        values = known or course.had.get(need.variable) or self.values(need.variable)
        return tuple(value for value in values if (value in need.values) == truth)

    def _narrowed(self, course: Course, narrower: dict[int, tuple[int, ...]]) -> Course | None:
        """None if no legal position is left, or none that has settled."""
        had = course.had | narrower
        for number in {n for cell in narrower for n in self.forced.watching.get(cell, ())}:
            needs = self.forced.steps[number].needs
            if all(v in wanted for c, wanted in needs for v in had.get(c) or self.values(c)):
                return None
        if not self.may_hold(had):
            return None
        self.followed += 1
        check_moves(self.followed // 4)  # Few courses are dropped, and a move has a few parts.
        return Course(had, course.sets)
