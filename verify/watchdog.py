"""Makes any Python code obey limits, though it never looks at them.

Engines stop by themselves, or are killed with their process. Reading a file, compiling a claim
and the rest are instead interrupted from another thread, much as Ctrl-C would interrupt them.
So whatever outlives such work, like a cache, must be made whole first and only then be kept.
"""

import os
import sys
from _thread import allocate_lock, get_ident
from collections.abc import Callable
from functools import cache
from time import monotonic, sleep
from types import FrameType
from typing import TypeVar

from verify import memory
from verify.answers import OUT_OF_MEMORY, TIMED_OUT, Limits, Stopped

T = TypeVar("T")
Alarm = Callable[[], type[BaseException] | None]
POLL_SECONDS = 0.05
# Work that does look at its limits gets the chance to end in good order.
GRACE_SECONDS = 0.5
GRACE_BYTES = 1 << 20
# Cutting these short would leave half a module, half an output or a stray process.
SHELTERED = (
    "importlib.",
    "puzzles.text.saving.",
    "verify.children.Child.",
    "verify.processes.Race.__exit__",
    "verify.watchdog._Watchdog.",
)


# A thread can be sent only a class of exception, so each reason has one.
class _TimedOut(Stopped):
    def __init__(self, reason: str = TIMED_OUT) -> None:
        super().__init__(reason)


class _OutOfMemory(Stopped):
    def __init__(self, reason: str = OUT_OF_MEMORY) -> None:
        super().__init__(reason)


def within(
    limits: Limits,
    work: Callable[[], T],
    clock: Callable[[], float] = monotonic,
    most_grace: float = float("inf"),
) -> T:
    """The work's result, or else Stopped. With no timeout and no budget, this is a plain call."""
    if limits.deadline is None and limits.memory is None:
        return work()
    due = clock() + limits.seconds_left + min(GRACE_SECONDS, most_grace)
    if clock() > due:
        raise _TimedOut
    with memory.limited(limits.memory):
        ceiling, dog = memory.current(limits), _watchdog(os.getpid())

        def alarm() -> type[Stopped] | None:
            if clock() > due:
                return _TimedOut
            dog.pause = min(dog.pause, memory.pause(room := ceiling.room()))
            return _OutOfMemory if room < -GRACE_BYTES else None

        return watched(alarm, work)


def watched(alarm: Alarm, work: Callable[[], T]) -> T:
    """Do the work, and raise in it whatever `alarm` gives, which is asked every so often."""
    entry, dog = sys._getframe(), _watchdog(os.getpid())
    try:
        dog.watch(entry, alarm)
        return work()
    finally:
        with dog.lock:
            dog.watches.pop(entry, None)


class _Watchdog:
    """One thread, which lives while there is work to watch. Work is known by its first frame."""

    def __init__(self) -> None:
        self.lock, self.is_awake = allocate_lock(), False
        self.pause = memory.SHORTEST_PAUSE  # Until the next round. An alarm may shorten it.
        self.watches: dict[FrameType, tuple[int, Alarm]] = {}

    def watch(self, entry: FrameType, alarm: Alarm) -> None:
        import ctypes  # noqa: F401  (a fork must not find the other thread importing it)
        from threading import Thread

        with self.lock:
            self.watches[entry] = get_ident(), alarm
            if not self.is_awake:
                Thread(target=self._patrol, name="gadgetcheck watchdog", daemon=True).start()
                self.is_awake = True

    def _patrol(self) -> None:
        from ctypes import c_ulong, py_object, pythonapi

        # Work may catch the error, to report how far it got, and is left in peace for that.
        quiet_until: dict[int, float] = {}
        while True:
            sleep(self.pause)
            with self.lock:
                self.pause = POLL_SECONDS
                if not self.watches:
                    self.is_awake = False
                    return
                for entry, (thread, alarm) in self.watches.items():
                    error = alarm() if monotonic() > quiet_until.get(thread, 0) else None
                    if error and _may_interrupt(sys._current_frames().get(thread), entry):
                        pythonapi.PyThreadState_SetAsyncExc(c_ulong(thread), py_object(error))
                        quiet_until[thread] = monotonic() + GRACE_SECONDS


@cache
def _watchdog(pid: int) -> _Watchdog:
    """A forked child has none of its parent's threads, and so needs one of its own."""
    return _Watchdog()


def _may_interrupt(frame: FrameType | None, entry: FrameType) -> bool:
    """Whether this frame is part of the work that began at `entry`, and is not sheltered."""
    while frame is not None and frame is not entry:
        name = f"{frame.f_globals.get('__name__')}.{frame.f_code.co_qualname}"
        if name.startswith(SHELTERED):
            return False
        if frame.f_back is entry:
            return True
        frame = frame.f_back
    return False
