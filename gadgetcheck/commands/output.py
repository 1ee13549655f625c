"""What commands put on the terminal, and in the files that go with an answer."""

import os
import sys
from collections.abc import Callable
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple

from gadgetcheck.status import BAD_INPUT
from puzzles.errors import InputError, printable
from verify.answers import Answer

if TYPE_CHECKING:
    from verify.certificates.writing import Certificate

QUIET_SECONDS = 0.5
REDRAW_SECONDS = 0.1
_CLEAR = "\r\x1b[K"


class Report(NamedTuple):
    """One answer, ready to show. Workers make these; only the main process writes anything."""

    status: int
    text: str = ""
    error: str = ""
    title: str = ""
    certificate: "Certificate | None" = None
    page: str | None = None
    interrupted: bool = False


def refusal(error: InputError, as_json: bool) -> Report:
    """With --json, bad input keeps its place in the output, as an object that has no verdict."""
    import json

    line = json.dumps({"file": error.source, "error": str(error)}) if as_json else ""
    return Report(BAD_INPUT, line, str(error))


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
            width = os.get_terminal_size(sys.stderr.fileno()).columns or 80
            print(_CLEAR + line[: width - 1], end="", file=sys.stderr, flush=True)
            self.due, self.shown = now + REDRAW_SECONDS, True

    def clear(self) -> None:
        if self.shown:
            print(_CLEAR, end="", file=sys.stderr, flush=True)
            self.shown = False


PROGRESS = Progress()


def show(report: Report, folder: str | None = None, inputs: list[str] | None = None) -> None:
    PROGRESS.clear()
    if report.error:
        print(report.error, file=sys.stderr)
    if report.text:
        print(report.text, flush=True)
    if folder is not None and report.certificate is not None:
        from pathlib import Path

        from verify.certificates.writing import save

        save(report.certificate, Path(folder), inputs or [])
        if report.certificate.missing:
            print(printable(f"{folder}: {report.certificate.missing}"), file=sys.stderr)
