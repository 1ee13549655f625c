"""How hard to try: the settings that all verbs share."""

from collections.abc import Callable
from time import monotonic
from typing import NamedTuple

from puzzles.errors import InputError, unknown
from verify.answers import Answer, Limits
from verify.engines import ENGINES

MEBIBYTE = 1 << 20
LEAST_MEMORY, MOST_MEMORY = 1, 1 << 20


class Settings(NamedTuple):
    """`timeout` is in seconds and `memory` in mebibytes. With `certify`, evidence is gathered."""

    engine: str = "auto"
    max_moves: int | None = None
    timeout: float | None = None
    memory: int | None = None
    certify: bool = False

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
        """Limits whose clock starts now."""
        deadline = None if self.timeout is None else monotonic() + self.timeout
        return Limits(
            self.max_moves, deadline, self.memory and int(self.memory * MEBIBYTE), progress
        )
