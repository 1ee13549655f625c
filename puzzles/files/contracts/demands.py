"""What a contract says must be possible: one play that shows these events, and no others."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from puzzles.errors import InputError
from puzzles.files.contracts.stages import MAX_STAGES, Stage

# Any number of visits, each of which leaves by the door at which it came in.
VISITS = "..."
# The gadget may turn its joints as it likes along the way.
UNLISTED_VERBS = ("take", "release")
# How many steps are done, and the door of a visit that is under way.
Position = tuple[int, str | None]


class Progress(NamedTuple):
    """A state of the automaton that follows a demand. Only the events in `onward` lead on."""

    stage: int
    positions: frozenset[Position]
    onward: dict[str, int]
    done: bool


class Demand(NamedTuple):
    """After `steps` the gadget must be won if it `wins`, and just as it began if it `returns`.

    `marks` name the states that it is in after so many steps.
    """

    name: str
    steps: tuple[str, ...]
    marks: dict[str, int]
    wins: bool
    returns: bool
    doors: Collection[str]

    def automaton(self, stages: Sequence[Stage]) -> tuple[Progress, ...]:
        """It starts in the first state, and follows only plays that keep all the rules."""
        pending = [(0, frozenset(self._skipping((0, None))))]
        numbers, found = {pending[0]: 0}, []
        for stage, positions in pending:
            found.append(Progress(stage, positions, {}, any(map(self._is_last, positions))))
            for event, target in stages[stage].onward.items():
                if after := frozenset(p for old in positions for p in self._after(old, event)):
                    if numbers.setdefault((target, after), len(pending)) == len(pending):
                        pending.append((target, after))
                    found[-1].onward[event] = numbers[target, after]
            if len(pending) > MAX_STAGES:
                raise InputError(f"following it takes over {MAX_STAGES:,} states; shorten it")
        return tuple(found)

    def times(self, events: Sequence[str]) -> dict[str, int]:
        """For the events of a play that does this, how many of them come before each mark."""
        histories: dict[Position, dict[int, int]] = {p: {0: 0} for p in self._skipping((0, None))}
        for time, event in enumerate(events, 1):
            histories = {
                after: {before[0] + 1: time, **history} if after[0] > before[0] else history
                for before, history in histories.items()
                for after in self._after(before, event)
            }
        history = next(each for position, each in histories.items() if self._is_last(position))
        return {name: history[done] for name, done in self.marks.items()}

    def _is_last(self, position: Position) -> bool:
        done, door = position
        wins_in_a_visit = self.wins and door is not None and done + 1 == len(self.steps)
        return done == len(self.steps) or wins_in_a_visit

    def _skipping(self, position: Position) -> Iterator[Position]:
        """The position and, if visits come next, the one after no more of them."""
        yield position
        done, door = position
        if door is None and self.steps[done : done + 1] == (VISITS,):
            yield done + 1, None

    def _after(self, position: Position, event: str) -> Iterator[Position]:
        (done, door), (verb, port) = position, event.split()
        step = self.steps[done] if done < len(self.steps) else None
        if verb in UNLISTED_VERBS:
            yield position
        elif step == event:
            yield from self._skipping((done + 1, None))
        elif step == VISITS and verb == "enter" and port in self.doors:
            yield done, port
        elif step == VISITS and verb == "leave" and port == door:
            yield from self._skipping((done, None))
