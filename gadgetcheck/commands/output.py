"""What commands put on the terminal, and in the files that go with an answer."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from time import monotonic
from typing import TextIO

from gadgetcheck.commands.status import BAD_INPUT
from puzzles.errors import InputError, printable
from verify.answers import Answer

QUIET_SECONDS = 0.5
REDRAW_SECONDS = 0.1
_CLEAR = "\r\x1b[K"


class Progress:
    """One line on standard error, if that is a terminal and the work is not over at once."""

    def __init__(self) -> None:
        self.restart("")

    def restart(self, label: str) -> None:
        self.label, self.began = label, monotonic()
        self.due, self.shown = self.began + QUIET_SECONDS, False

    def reporter(self, label: str) -> Callable[[Answer], None] | None:
        self.restart(label)
        return self._of_answer if sys.stderr.isatty() else None

    def _of_answer(self, answer: Answer) -> None:
        parts = [f"at least {answer.lower_bound} moves"]
        parts += [] if answer.moves is None else [f"best {len(answer.moves)}"]
        parts += [f"{answer.states:,} states"] if answer.states else []
        self.show(", ".join(parts))

    def show(self, news: str) -> None:
        if (now := monotonic()) >= self.due and sys.stderr.isatty():
            line = f"{now - self.began:.1f} s  {news}  {printable(self.label)}"
            width = 80
            with suppress(OSError):  # On Windows, NUL passes for a terminal, but has no size.
                width = os.get_terminal_size(sys.stderr.fileno()).columns or width
            print(_CLEAR + line[: width - 1], end="", file=sys.stderr, flush=True)
            self.due, self.shown = now + REDRAW_SECONDS, True

    def clear(self) -> None:
        if self.shown:
            print(_CLEAR, end="", file=sys.stderr, flush=True)
            self.shown = False


PROGRESS = Progress()


def say(text: str, stream: TextIO | None = None) -> None:
    PROGRESS.clear()
    print(text, file=stream, flush=True)


def refuse(error: InputError, as_json: bool) -> int:
    """With --json, bad input keeps its place in the output, as an object that has no verdict."""
    import json

    say(str(error), sys.stderr)
    if as_json:
        say(json.dumps({"file": error.source, "error": str(error)}))
    return BAD_INPUT


def not_written(path: str, why: str) -> None:
    stale = "; what stands there is older" if os.path.exists(path) else ""
    warn(f"{path} was not written: {why}{stale}")


def warn(text: str) -> None:
    say(printable(text), sys.stderr)
