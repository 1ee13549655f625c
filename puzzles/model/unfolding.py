"""Moves of several steps, written out as single ones, for whoever needs a table of moves.

Each way that a move can go becomes a move of that name, which needs whatever makes it go so. That
holds in settled positions only. The table can be far larger than the steps, so play never uses it.
"""

from collections import deque
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from operator import itemgetter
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
        chosen = self._carried(first) if first.stage else iter([first])
        return (each for move in chosen for each in self._finished(move)) if self.forced else chosen

    def _carried(self, first: Move) -> Iterator[Move]:
        """A way that comes back beside an earlier stage has a short cut, so that one is barred."""
        lifted = dict(first.sets)
        had = {cell: self._among(Course({}, {}), Is(cell, vs), True) for cell, vs in first.needs}
        pending = deque([(first.stage, first.needs, frozenset([first.stage]))])
        while pending:
            stage, needs, barred = pending.popleft()
            beside = barred.union(step.stage for step in self.onward(stage) if step.stage)
            for step in self.onward(stage):
                more = tuple([need for need in step.needs if need[0] not in lifted])
                is_hindered = len(more) < len(step.needs) and any(
                    lifted[cell] not in values for cell, values in step.needs if cell in lifted
                )
                if is_hindered or step.stage in barred:
                    continue
                if not step.stage:
                    after = (lifted | dict(step.sets)).items()
                    if sets := tuple([pair for pair in after if had.get(pair[0]) != pair[1:]]):
                        yield Move(first.name + step.name, needs + more, sets)
                    continue
                longer = Move("", (needs[0], *sorted({*needs[1:], *more}, key=itemgetter(0))), ())
                if self._meeting(Course({}, {}), longer):
                    pending.append((step.stage, longer.needs, beside))

    def _finished(self, move: Move) -> Iterator[Move]:
        begun, leader = self._meeting(Course({}, {}), move), move.needs[0].variable
        for had, sets in self._settled(begun.then(move)) if begun else ():
            others = (c for c in sorted(had) if c != leader and had[c] != self.values(c))
            needs = (equals(cell, *had[cell]) for cell in (leader, *others))
            changes = [pair for pair in sets.items() if had.get(pair[0]) != pair[1:]]
            yield Move(move.name, tuple(needs), tuple(changes or sets.items()))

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
        self, course: Course, need: Is, truth: bool, known: tuple[int, ...] | None = None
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
