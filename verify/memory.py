"""How much memory the work holds, and how much it may. Only Linux says; elsewhere it holds 0.

A ceiling is on the resident memory of one process together with its children. Work that can
foresee its needs asks for the `room` that is left. The rest is measured, and stopped.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import NamedTuple

from verify.answers import Limits

IS_MEASURED = sys.platform == "linux"
# Work is stopped this far below the ceiling, since it grows between two measurements.
MARGIN_BYTES = 6 << 20
# Under a lower limit no work could be done: the interpreter and the text decoder would fill it.
INTERPRETER_BYTES = 48 << 20
LEAST_ROOM = 16 << 20
# What the solvers' own code takes. The default budget is only for what they search.
LIBRARY_BYTES = 256 << 20
FASTEST_GROWTH_PER_SECOND = 2 << 30
SHORTEST_PAUSE = 0.002
# Set by the command line. A program that calls the library has memory of its own, not ours.
counts_whole_process = False


class Ceiling(NamedTuple):
    """The process `pid` and its children must be stopped when they hold over `most` bytes."""

    pid: int
    most: int

    def room(self, children: Iterable[int] = ()) -> int:
        return self.most - resident(self.pid) - sum(added(child, self.pid) for child in children)


# A forked child inherits this, and so knows whose ceiling it is under.
_ceiling: ContextVar[Ceiling | None] = ContextVar("ceiling", default=None)
ceiling = _ceiling.get


@contextmanager
def limited(limit: int | None) -> Iterator[None]:
    """Put the work under a ceiling, unless it is part of work that has one."""
    outer = ceiling()
    if limit is None or not IS_MEASURED or (outer and outer.pid == os.getpid()):
        yield
        return
    held = resident(os.getpid())
    if counts_whole_process:
        # What earlier work has left behind must not keep quick work from starting.
        most = max(limit - MARGIN_BYTES, INTERPRETER_BYTES + LEAST_ROOM, held + (1 << 20))
    else:
        most = held + max(limit - MARGIN_BYTES, LEAST_ROOM)
    token = _ceiling.set(Ceiling(os.getpid(), most))
    try:
        yield
    finally:
        _ceiling.reset(token)


def current(limits: Limits) -> Ceiling:
    """This process's ceiling. If the user gave no limit, it is a roomy one above what is held."""
    me, found = os.getpid(), ceiling()
    if found and found.pid == me:
        return found
    return Ceiling(me, resident(me) + limits.budget + LIBRARY_BYTES)


def room(limits: Limits) -> int:
    """The bytes that a search may take, from now on."""
    return int(min(limits.budget, spare()))


def spare() -> float:
    """The bytes between what is held and the ceiling, not counting other engines in a race."""
    if (found := ceiling()) is None:
        return float("inf")
    return max(found.room({os.getpid()} - {found.pid}), 0)


def pause(room: float) -> float:
    """How many seconds may pass before the next measurement."""
    return max(room / FASTEST_GROWTH_PER_SECOND, SHORTEST_PAUSE)


def resident(pid: int) -> int:
    return _resident(pid)[0]


def added(child: int, parent: int) -> int:
    """What a child holds beyond what it shares with its parent: data of its own, and libraries."""
    own = _read(child, "smaps_rollup").partition(b"Private_Dirty:")[2].split()
    if not own:
        return resident(child)
    return int(own[0]) * 1024 + max(_resident(child)[1] - _resident(parent)[1], 0)


def _resident(pid: int) -> tuple[int, int]:
    """All the bytes, and those that are from files."""
    if not (pages := _read(pid, "statm").split()):
        return 0, 0
    size = os.sysconf("SC_PAGE_SIZE")
    return int(pages[1]) * size, int(pages[2]) * size


def _read(pid: int, name: str) -> bytes:
    """In as few system calls as can be, since a thread waits for its turn after each."""
    with suppress(OSError):
        file = os.open(f"/proc/{pid}/{name}", os.O_RDONLY)
        try:
            return os.read(file, 4096)
        finally:
            os.close(file)
    return b""


def give_back() -> None:
    """Return to the system what is no longer used, which Python and C would keep for later."""
    import ctypes
    import gc

    gc.collect()
    with suppress(AttributeError):  # Only glibc has this.
        ctypes.CDLL(None).malloc_trim(0)


def page_out(library: str) -> None:
    """Give back a library's unchanged pages. The system reads again any that are needed later."""
    import ctypes
    import mmap
    import re

    with suppress(OSError), open("/proc/self/smaps", errors="replace") as file:
        mapping = rf"^(\w+)-(\w+) r.*{re.escape(library)}.*\n(?:.*\n)*?Anonymous: +(\d+)"
        for start, end, changed in re.findall(mapping, file.read(), re.MULTILINE):
            if changed == "0":
                span = (
                    ctypes.c_void_p(int(start, 16)),
                    ctypes.c_size_t(int(end, 16) - int(start, 16)),
                )
                ctypes.CDLL(None).madvise(*span, mmap.MADV_DONTNEED)
