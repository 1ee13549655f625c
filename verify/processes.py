"""Work in child processes. A solver cannot be relied on to stop, but a process can be killed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from time import monotonic
from typing import Generic, TypeVar

from puzzles.errors import InputError
from verify import memory
from verify.answers import OUT_OF_MEMORY, TIMED_OUT, EngineError, Limits, Stopped
from verify.children import Channel, Child, with_news
from verify.watchdog import POLL_SECONDS

T = TypeVar("T")
# In a race, a job that holds this share of the memory would gain little by having it all.
LIONS_SHARE = 0.9
LARGE_MESSAGE = 1 << 20


def sendable(error: Exception) -> Exception:
    """The error as the parent should get it: a bug is an EngineError, with its traceback."""
    if isinstance(error, MemoryError):
        return Stopped(OUT_OF_MEMORY)
    if isinstance(error, InputError | OSError | Stopped):
        return error
    import traceback

    bug = error if isinstance(error, EngineError) else EngineError(repr(error))
    bug.add_note("".join(traceback.format_exception(error)))
    return bug


def _report(channel: Channel, job: Callable[[], Iterator[object]]) -> None:
    try:
        for item in job():
            channel.send((item, None))
    except Exception as error:
        channel.send((None, sendable(error)))
    else:
        channel.send((None, StopIteration()))


class Race(Generic[T]):
    """Runs generators side by side, and yields their items as they come. Use it in `with`.

    Iterating raises Stopped at the deadline, or at the end if a job outgrew the memory budget.
    The jobs share that budget. When it is full, the later ones give way to the earlier, and begin
    again once one of those has ended. So each gets an answer that it would have got alone.
    """

    def __init__(self, jobs: Sequence[Callable[[], Iterator[T]]], limits: Limits) -> None:
        self.jobs, self.limits = jobs, limits
        self.running: dict[int, Child] = {}
        self.waiting: set[int] = set()
        self.stopped: Stopped | None = None

    def __enter__(self) -> "Race[T]":
        return self

    def __exit__(self, *_: object) -> None:
        for child in self.running.values():
            child.kill()

    def retire(self, job: int) -> None:
        """Stop one job for good, to leave the cores and the memory to the others."""
        self.waiting.discard(job)
        if job in self.running:
            self.running[job].kill()
            del self.running[job]
            self._start(self.waiting)

    def _start(self, jobs: Iterable[int]) -> None:
        for job in sorted(jobs):
            self.running[job] = Child(_report, self.jobs[job])
            self.waiting.discard(job)

    def __iter__(self) -> Iterator[T]:
        ceiling, measure_at = memory.current(self.limits), 0.0
        self._start(range(len(self.jobs)))
        while self.running:
            if (seconds := self.limits.seconds_left) <= 0:
                raise Stopped(TIMED_OUT)
            pause = max(min(seconds, measure_at - monotonic(), POLL_SECONDS), 0)
            ready = with_news([*self.running.values()], pause)
            for job, child in [*self.running.items()]:
                if child in ready and child.alive:
                    yield from self._news_of(job, ceiling)
            if monotonic() >= measure_at:
                measure_at = monotonic() + memory.pause(self._make_room(ceiling))
        if self.stopped:
            raise self.stopped

    def _news_of(self, job: int, ceiling: memory.Ceiling) -> Iterator[T]:
        child, item = self.running[job], None
        try:
            # A message is held twice as it arrives: as bytes, and as what they stand for.
            size = 2 * child.announced()
            if size > LARGE_MESSAGE and size > ceiling.room([child.pid]):
                raise MemoryError
            item, error = child.channel.recv()
        except MemoryError:
            error = Stopped(OUT_OF_MEMORY)
        except (EOFError, OSError):
            error = Stopped("an engine's process died")
        if item is not None:
            yield item
        if isinstance(error, Stopped):
            self.stopped = error
        elif error is not None and not isinstance(error, StopIteration):
            raise error
        if error is not None:
            self.retire(job)

    def _make_room(self, ceiling: memory.Ceiling) -> int:
        """Stop a job if they hold too much together. Returns the room that there was."""
        room = ceiling.room()
        # This counts shared pages many times, but is far quicker to measure.
        if (least := room - sum(memory.resident(c.pid) for c in self.running.values())) > 0:
            return least
        held = {job: memory.added(child.pid, ceiling.pid) for job, child in self.running.items()}
        if held and (total := sum(held.values())) > room:
            largest = max(held, key=held.__getitem__)
            if held[largest] >= LIONS_SHARE * total:
                self.stopped = Stopped(OUT_OF_MEMORY)
                self.retire(largest)
            else:
                self.running[last := max(held)].kill()
                del self.running[last]
                self.waiting.add(last)
        return room - sum(held.values())


def _once(function: Callable[..., T], *arguments: object) -> Iterator[tuple[T]]:
    yield (function(*arguments),)


def call(limits: Limits, function: Callable[..., T], *arguments: object) -> T:
    """The function's result, worked out in a child within the limits. Raises Stopped."""
    with Race[tuple[T]]([partial(_once, function, *arguments)], limits) as race:
        return next(iter(race))[0]
