"""What is known about a query so far, and the limits within which engines work."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from time import monotonic
from typing import NamedTuple

from puzzles.errors import Stopped as Stopped
from puzzles.model.conditions import State

TIMED_OUT = "the time ran out"
OUT_OF_MEMORY = "the memory budget ran out"
INTERRUPTED = "interrupted"
MOST_MEMORY = 4 << 30


class EngineError(RuntimeError):
    """An engine contradicted the rules or another engine. It is a bug, never the user's fault."""


class Answer(NamedTuple):
    """No play shorter than `lower_bound` answers the query. `moves` from `start` do, if given.

    `states` counts what a search has seen; with `unreachable`, that is every reachable state.
    `invariant` has a clause a line, in the puzzle's words. `stopped` says why work was cut short.
    `endless` is a start and a play that a search met, whose last move would never settle.
    """

    engine: str
    lower_bound: int = 0
    start: State | None = None
    moves: tuple[str, ...] | None = None
    unreachable: bool = False
    states: int | None = None
    invariant: tuple[str, ...] | None = None
    stopped: str | None = None
    endless: tuple[State, tuple[str, ...]] | None = None

    @property
    def optimal(self) -> bool:
        return self.moves is not None and len(self.moves) == self.lower_bound

    def rules_out(self, max_moves: int | None) -> bool:
        return self.unreachable or (max_moves is not None and self.lower_bound > max_moves)

    def settles(self, max_moves: int | None) -> bool:
        return self.optimal or self.rules_out(max_moves)

    def merged(self, news: "Answer") -> "Answer":
        """All that both say, credited to whichever added the most. They must not disagree."""
        lower_bound = max(self.lower_bound, news.lower_bound)
        plays = [answer for answer in (news, self) if answer.moves is not None]
        play = min(plays, key=lambda answer: len(answer.moves or ()), default=news)
        unreachable = self.unreachable or news.unreachable
        if play.moves is not None and (unreachable or len(play.moves) < lower_bound):
            raise EngineError(
                f"{self.engine} and {news.engine} disagree: a play of {len(play.moves)} moves "
                "exists, and was ruled out"
            )
        leader = self if self.lower_bound > news.lower_bound and not news.unreachable else news
        return leader._replace(
            lower_bound=lower_bound,
            start=play.start,
            moves=play.moves,
            unreachable=unreachable,
            stopped=news.stopped or self.stopped,
            endless=self.endless or news.endless,
        )


class Limits(NamedTuple):
    """`deadline` is on the monotonic clock, and `memory` is in bytes.

    With `confirm`, a second engine is asked about what search has proved.
    """

    max_moves: int | None = None
    deadline: float | None = None
    memory: int | None = None
    progress: Callable[[Answer], None] | None = None
    confirm: bool = False

    @property
    def seconds_left(self) -> float:
        return float("inf") if self.deadline is None else self.deadline - monotonic()

    def at_most(self, seconds: float) -> "Limits":
        return self._replace(deadline=monotonic() + min(seconds, self.seconds_left))

    def enforce(self, bytes_held: int = 0) -> None:
        if self.seconds_left <= 0:
            raise Stopped(TIMED_OUT)
        if bytes_held > self.budget:
            raise Stopped(OUT_OF_MEMORY)

    @property
    def budget(self) -> int:
        return self.memory or _default_budget()


@cache
def _default_budget() -> int:
    """A quarter of the machine's or the container's memory, up to MOST_MEMORY."""
    sizes = [4 * MOST_MEMORY]
    if hasattr(os, "sysconf"):
        sizes.append(os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"))
    for path in ("memory.max", "memory/memory.limit_in_bytes"):
        with suppress(OSError, ValueError), open(f"/sys/fs/cgroup/{path}") as limit:
            sizes.append(int(limit.read()))
    return min(sizes) // 4
