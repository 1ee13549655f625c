"""How hard to try: the settings that all verbs share."""

import os
from collections.abc import Callable
from time import monotonic
from typing import NamedTuple, TypeVar

from puzzles.errors import InputError, unknown
from puzzles.text.decoding import load_decoder
from verify.answers import TIMED_OUT, Answer, Limits, Stopped
from verify.engines.deciding import ENGINES
from verify.engines.search import bfs
from verify.watchdog import within

T = TypeVar("T")
# Given a label for some work, gives the function that shows its progress, if any does.
Reporter = Callable[[str], Callable[[Answer], None] | None]
MEBIBYTE = 1 << 20
LEAST_MEMORY, MOST_MEMORY = 1, 1 << 20
NOT_CERTIFIED = "the work was cut short before a certificate was made"


class Settings(NamedTuple):
    """`timeout` is in seconds and `memory` in mebibytes. With `certify`, evidence is gathered.

    `spent` is the part of the timeout that reading has used up.
    """

    engine: str = "auto"
    max_moves: int | None = None
    timeout: float | None = None
    memory: int | None = None
    certify: bool = False
    confirm: bool = False
    spent: float = 0

    def checked(self) -> "Settings":
        if self.engine not in ENGINES:
            raise unknown("engine", self.engine, ENGINES)
        if self.max_moves is not None and (type(self.max_moves) is not int or self.max_moves < 0):
            raise InputError("the most moves must be a whole number, 0 or more")
        if self.timeout is not None and not self.timeout > 0:
            raise InputError("the timeout must be more than 0 seconds")
        if self.memory is not None and not LEAST_MEMORY <= self.memory <= MOST_MEMORY:
            raise InputError(f"the memory budget must be from {LEAST_MEMORY} to {MOST_MEMORY} MiB")
        return self

    def limits(self, progress: Callable[[Answer], None] | None = None) -> Limits:
        """Limits whose clock starts now.

        A timeout may leave no time to compile the search. So once earlier work has shown the need,
        that is done here, before the clock starts.
        """
        if self.timeout is not None:
            bfs.compile_if_due(self.untimed())
        return self._limits(progress)

    def untimed(self) -> Limits:
        return self._limits()._replace(deadline=None)

    def _limits(self, progress: Callable[[Answer], None] | None = None) -> Limits:
        deadline = None if self.timeout is None else monotonic() + self.timeout - self.spent
        memory = self.memory and int(self.memory * MEBIBYTE)
        return Limits(self.max_moves, deadline, memory, progress, self.confirm)

    def read(
        self, source: object, reader: Callable[[], T], clock: Callable[[], float] = monotonic
    ) -> tuple[T, "Settings"]:
        """What the reader gives within the limits, and the settings that are left for the rest."""
        if self.timeout or self.memory:
            load_decoder()
        began, limits = clock(), self._limits()
        try:
            found = within(limits, reader, clock)
        except Stopped as stop:
            passed = f"--memory {limits.budget // MEBIBYTE}"
            if str(stop) == TIMED_OUT:
                passed = f"--timeout {self.timeout:g}"
            name = os.fspath(source)[:200] if isinstance(source, str | os.PathLike) else None
            cause = f"reading it takes more than {passed} allows; raise that, or make it smaller"
            raise InputError(cause, name) from None
        return found, self._replace(spent=self.spent + clock() - began)

    def jobs(self, asked: int | None) -> int | None:
        """Unless asked, work that has a limit does not share the machine with more of ours."""
        return 1 if asked is None and (self.timeout or self.memory) else asked


def certifying(limits: Limits, gather: Callable[[Limits], T]) -> T | None:
    """Even if the answer has used up the time, there is a moment to record what is at hand."""
    guard = limits if limits.seconds_left > 0 else limits._replace(deadline=monotonic())
    try:
        return within(guard, lambda: gather(limits))
    except Stopped:
        return None
