"""Work in child processes. A solver cannot be relied on to stop, but a process can be killed."""

import multiprocessing
import os
import signal
import sys
import traceback
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, Generic, TypeVar

from puzzles.errors import InputError
from verify.answers import OUT_OF_MEMORY, TIMED_OUT, EngineError, Limits, Stopped

T = TypeVar("T")
POLL_SECONDS = 0.05
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
_PR_SET_PDEATHSIG = 1


class Child:
    """A process that runs `main(connection, *arguments)` and never outlives its parent."""

    def __init__(self, main: Callable[..., None], *arguments: object) -> None:
        context: Any = multiprocessing.get_context(START_METHOD)
        self.connection: Connection
        self.connection, theirs = context.Pipe()
        self.process: BaseProcess = context.Process(
            target=_enter, args=(os.getpid(), main, theirs, *arguments), daemon=True
        )
        # A daemon, such as a Dask worker, may not have children, lest it orphan them. Ours die.
        me = multiprocessing.current_process()
        was_daemon, me.daemon = me.daemon, False
        try:
            with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
                self.process.start()
        finally:
            me.daemon = was_daemon
            theirs.close()

    def kill(self) -> None:
        self.process.kill()
        self.process.join()
        self.connection.close()


def _enter(parent: int, main: Callable[..., None], *arguments: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() == parent or sys.platform == "win32":
        with suppress(BrokenPipeError, EOFError):
            main(*arguments)
    os._exit(0)  # Freeing a large search piece by piece would only delay the answer.


def _resident(pid: int | None) -> int:
    with suppress(OSError), open(f"/proc/{pid}/statm") as sizes:
        return int(sizes.read().split()[1]) * os.sysconf("SC_PAGE_SIZE")
    return 0


def _report(connection: Connection, job: Callable[[], Iterator[object]]) -> None:
    try:
        for item in job():
            connection.send((item, None))
    except MemoryError:
        connection.send((None, Stopped(OUT_OF_MEMORY)))
    except (EngineError, InputError, Stopped) as error:
        connection.send((None, error))
    except Exception:
        connection.send((None, EngineError(traceback.format_exc())))
    else:
        connection.send((None, StopIteration()))


class Race(Generic[T]):
    """Runs generators side by side, and yields their items as they come. Use it in `with`.

    Iterating raises Stopped at the deadline, or at the end if a job outgrew the memory budget.
    """

    def __init__(self, jobs: Sequence[Callable[[], Iterator[T]]], limits: Limits) -> None:
        self.jobs, self.limits = jobs, limits
        self.children: list[Child] = []

    def __enter__(self) -> "Race[T]":
        return self

    def __exit__(self, *_: object) -> None:
        for child in self.children:
            child.kill()

    def __iter__(self) -> Iterator[T]:
        ceiling = self.limits.budget + _resident(os.getpid()) + (256 << 20)
        for job in self.jobs:
            self.children.append(Child(_report, job))
        running, stopped = list(self.children), None
        while running:
            if (seconds := self.limits.seconds_left) <= 0:
                raise Stopped(TIMED_OUT)
            ready = wait([child.connection for child in running], min(seconds, POLL_SECONDS))
            for child in list(running):
                item, error = _receive(child) if child.connection in ready else (None, None)
                if item is not None:
                    yield item
                if error is None and _resident(child.process.pid) > ceiling:
                    error = Stopped(OUT_OF_MEMORY)
                if error is not None:
                    child.process.kill()
                    running.remove(child)
                    if isinstance(error, Stopped):
                        stopped = error
                    elif not isinstance(error, StopIteration):
                        raise error
        if stopped:
            raise stopped


def _receive(child: Child) -> tuple[Any, Exception | None]:
    try:
        item, error = child.connection.recv()
    except (EOFError, OSError):
        child.process.join()
        return None, Stopped(f"an engine's process died with status {child.process.exitcode}")
    return item, error


def _once(function: Callable[..., T], *arguments: object) -> Iterator[tuple[T]]:
    yield (function(*arguments),)


def call(limits: Limits, function: Callable[..., T], *arguments: object) -> T:
    """The function's result, worked out in a child within the limits. Raises Stopped."""
    from functools import partial

    with Race[tuple[T]]([partial(_once, function, *arguments)], limits) as race:
        return next(iter(race))[0]
