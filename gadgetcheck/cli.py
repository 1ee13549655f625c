"""The command line. Each command is a module of `commands`, imported only if it is the one run."""

import argparse
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import Any, NoReturn, TextIO

from gadgetcheck import __version__
from gadgetcheck.commands.status import BAD_INPUT, BUG, UNKNOWN
from gadgetcheck.running.shadowing import refuse_shadows

HELP_WIDTH = 78
COMMANDS = {
    "solve": "find a shortest solution, or prove that there is none",
    "check": "prove or refute the claims in gadget files",
    "paper": "check a paper, from its lemmas to its theorem",
    "reduce": "compile constraint logic to Subway Shuffle or 1x1 Rush Hour",
    "draw": "make a picture, or a page that replays a play",
    "export": "write a puzzle or claim as DIMACS or AIGER",
    "recheck": "check a certificate without searching",
    "behaviour": "derive the state machine seen at a gadget's ports, or compare two",
    "find": "find the smallest gadget that meets a specification",
    "shrink": "find a smaller gadget that does the same",
    "mutate": "damage a gadget, and report what its claims miss",
}
LOAD_NO_CODE = ("recheck",)


class _Formatter(argparse.HelpFormatter):
    def __init__(self, prog: str) -> None:
        # Asking for the terminal's width would import `shutil` and its archivers on every run.
        super().__init__(prog, width=HELP_WIDTH)


class _Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, **settings: Any) -> None:
        super().__init__(prog, formatter_class=_Formatter, **settings)

    def error(self, message: str) -> NoReturn:
        self.exit(BAD_INPUT, f"{self.prog}: {message} (see {self.prog} --help)\n")


def _overview() -> _Parser:
    parser = _Parser("gadgetcheck", description="Machine-check gadgets, and solve puzzles.")
    parser.add_argument("--version", action="version", version=f"gadgetcheck {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, purpose in COMMANDS.items():
        commands.add_parser(name, help=purpose)
    return parser


def main(arguments: Sequence[str] | None = None) -> int:
    """Statuses 0 and 1 are answers. Whatever else happens gives a higher one, and one line."""
    words = list(sys.argv[1:] if arguments is None else arguments)
    if not words or words[0] not in COMMANDS:
        _overview().parse_args(words or ["--help"])
        return BAD_INPUT
    try:
        refuse_shadows()
    except ImportError as error:
        print(error, file=sys.stderr)
        return BAD_INPUT
    older: dict[str, int] = {}
    try:
        return _run(words[0], words[1:], older)
    except (Exception, KeyboardInterrupt) as error:
        status, line = _diagnosis(error)
        for path in older:
            if _stamp(path) == older[path] and getattr(error, "source", None) != path:
                line += f"; {path!r} was not written, and what stands there is older"
        with suppress(OSError):
            if "--traceback" in words:
                import traceback

                traceback.print_exception(error)
            print(line, file=sys.stderr)
        return status
    finally:
        _abandon_if_broken(sys.stdout)
        _abandon_if_broken(sys.stderr)


def _run(name: str, words: list[str], older: dict[str, int]) -> int:
    """Fills `older` with the outputs that exist already."""
    from puzzles.text.sources import reading

    command = import_module(f"gadgetcheck.commands.{name}")
    parser = _Parser(f"gadgetcheck {name}", description=COMMANDS[name], allow_abbrev=False)
    command.add_arguments(parser)
    if name not in LOAD_NO_CODE:
        parser.add_argument(
            "--rules", action="append", metavar="FILE.py", help="load a puzzle family of your own"
        )
    parser.add_argument("--traceback", action="store_true", help="show where an error arose")
    if {"-h", "--help"}.isdisjoint(words):
        parser.usage = name  # It will not be shown, yet the parser would first work it out.
    arguments = parser.parse_intermixed_args(words)
    for path in (getattr(arguments, flag, None) for flag in ("output", "replay")):
        if path is not None and (stamp := _stamp(path)) is not None:
            older[path] = stamp
    if sys.stdout is None:
        raise BrokenPipeError
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with reading():
            for path in getattr(arguments, "rules", None) or ():
                _load_families(path, getattr(arguments, "timeout", None))
            status: int = command.run(arguments)
    except SystemExit as stop:  # Some library's status is no verdict.
        raise RuntimeError(f"something called exit({stop.code})") from stop
    sys.stdout.flush()
    return status


def _load_families(path: str, timeout: float | None) -> None:
    from gadgetcheck.running.settings import Settings
    from puzzles.files.own_families import load_families

    Settings(timeout=timeout).checked().read(path, lambda: load_families(path))


def _stamp(path: str) -> int | None:
    """It changes when the file is replaced."""
    return os.stat(path).st_ino if os.path.isfile(path) else None


def _diagnosis(error: BaseException) -> tuple[int, str]:
    from puzzles.errors import InputError, plain_reason, printable
    from verify.answers import INTERRUPTED, EngineError, Stopped

    match error:
        case InputError():
            return BAD_INPUT, str(error)
        case KeyboardInterrupt():
            return UNKNOWN, INTERRUPTED
        case Stopped():
            return UNKNOWN, printable(f"unknown: {error}")
        case MemoryError():
            return UNKNOWN, "unknown: the machine's memory ran out"
        case BrokenPipeError():
            return UNKNOWN, "stopped, because the output was closed"
        case OSError():
            place = f"{error.filename}: " if error.filename else ""
            return UNKNOWN, printable(f"stopped by the system: {place}{plain_reason(error)}")
    cause = printable(str(error) if isinstance(error, EngineError) else repr(error))[:300]
    return BUG, f"no verdict, because of a bug in gadgetcheck: {cause} (--traceback says where)"


def _abandon_if_broken(stream: TextIO | None) -> None:
    """Otherwise Python would try it again on its way out, and print a complaint of its own."""
    if stream is not None:
        try:
            stream.flush()
        except OSError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
