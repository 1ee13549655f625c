"""Which files have been read, so that no output replaces one of them.

The reader notes every file that it opens. A note lasts as long as the piece of work that made it,
because a program may well write today a file that an unrelated call read yesterday.
"""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar

FilePath = str | os.PathLike[str]

_at_work: ContextVar[tuple[set[str], ...]] = ContextVar("files read", default=())
# A loaded gadget outlives the call that read it, and its parts are still inputs when it is used.
_read_for: dict[str, set[str]] = {}


@contextmanager
def reading(source: FilePath | None = None) -> Iterator[set[str]]:
    """A piece of work, in which no file that it reads can be replaced. It gives those files.

    With a `source`, they are also protected later, wherever that is named as an input.
    """
    files: set[str] = set()
    before = _at_work.set((*_at_work.get(), files))
    try:
        yield files
    finally:
        _at_work.reset(before)
        if source and files:
            _read_for[os.fspath(source)] = files


def note(*paths: FilePath) -> None:
    """These files, and those that were read for them, are inputs of all work in progress."""
    for files in _at_work.get():
        files.update(_with_parts(paths))


def is_input(path: FilePath, others: Iterable[FilePath] = ()) -> bool:
    """Whether this is, under any name, a file that was read or one of the `others`."""
    if os.path.isfile(path):
        for each in _with_parts(others).union(*_at_work.get()):
            with suppress(OSError, ValueError):
                if os.path.samefile(path, each):
                    return True
    return False


def _with_parts(paths: Iterable[FilePath]) -> set[str]:
    names = [os.fspath(path) for path in paths]
    return set(map(os.path.abspath, names)).union(*(_read_for.get(name, ()) for name in names))
