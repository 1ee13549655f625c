"""Families of the user's own: functions from a file's keys to those of the family `rules`.

A file can name such a family, but only the user can load one. It is expanded as the file is read,
so a certificate holds the `rules` form and needs no code.
"""

import os
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from itertools import count
from typing import Any, TypeVar

from puzzles.errors import InputError, Stopped, quoted
from puzzles.families import FAMILIES, family_named
from puzzles.files.puzzle_file import COMMON_KEYS, kind_of
from puzzles.model.predicates import Atom, bare_words, parse, substitute
from puzzles.text.decoding import read_text
from puzzles.text.documents import Table

ENTRY_POINTS = "gadgetcheck.families"
Family = Callable[..., Mapping[str, Any]]
F = TypeVar("F", bound=Family)
_registered: dict[str, Family] = {}


def family(name: str) -> Callable[[F], F]:
    """Let files say `puzzle = name`. The function's parameters are their keys.

    It returns the keys of a `rules` file: `cells`, `moves` and, if it likes, others such as `goal`
    and `positions`. It may raise ValueError to refuse a file.
    """
    if not isinstance(name, str) or name.strip().lower() in FAMILIES:
        raise InputError('a family needs a name that none of ours has, as in @family("pegs")')

    def register(function: F) -> F:
        _registered[name.strip().lower()] = function
        return function

    return register


def load_families(path: str | os.PathLike[str]) -> None:
    """Run a Python file of the user's, which defines families."""
    import runpy

    read_text(path)  # It is an input like any other, which no output may replace.
    before = dict(_registered)
    sys.path.append(os.path.dirname(os.path.abspath(path)))  # It may import its neighbours.
    with _users_code(os.fspath(path)):
        runpy.run_path(os.fspath(path))
    if _registered == before:
        cause = 'it defines no family; put @gadgetcheck.family("NAME") above a function'
        raise InputError(cause, os.fspath(path))


def as_rules(document: Table) -> Table:
    """The document in the `rules` form if its family is a user's, and otherwise as it is."""
    if "puzzle" not in document or (kind := kind_of(document)) in FAMILIES:
        return document
    if (function := _registered.get(kind) or _installed(kind)) is None:
        return document
    shared = {key: value for key, value in document.data.items() if key in COMMON_KEYS}
    own = {key: value for key, value in document.data.items() if key not in shared}
    _check_keys(function, own, document)
    with _users_code(getattr(getattr(function, "__code__", None), "co_filename", kind)):
        try:
            made = _plain(function(**own))
        except ValueError as error:
            raise document.error(str(error), "puzzle") from None
    allowed = (*family_named("rules").keys, "goal", "define", "title")
    if not isinstance(made, dict) or made.keys() - allowed:
        cause = f"the family {kind} should return a dict with no keys but {', '.join(allowed)}"
        raise document.error(cause, "puzzle")
    if isinstance(made.get("define"), dict) and isinstance(shared.get("define"), dict):
        with document.reading("define"):
            made = _out_of_the_way(made, shared["define"])
        shared["define"] = made["define"] | shared["define"]
    return document.holding({"title": kind} | made | shared | {"puzzle": "rules"})


def _out_of_the_way(made: dict[str, Any], own: Collection[str]) -> dict[str, Any]:
    """The family's words keep their meaning in its own goal, though the file defines them anew."""
    names = {}
    for word in (word for word in made["define"] if word in own):
        spare = (f"{'family.' * n}{word}" for n in count(1))
        names[word] = next(name for name in spare if name not in own and name not in made["define"])

    def reworded(text: object) -> object:
        if not (isinstance(text, str) and names.keys() & bare_words(parse(text))):
            return text
        return str(substitute(parse(text), lambda a: Atom(names[a.name]) if str(a) in names else a))

    made = made | {"define": {names.get(k, k): reworded(v) for k, v in made["define"].items()}}
    if isinstance(goal := made.get("goal"), dict):
        made["goal"] = {key: reworded(text) for key, text in goal.items()}
    return made


def _plain(value: Any) -> Any:
    """The value as TOML would hold it, with lists for tuples and generators."""
    if isinstance(value, Mapping):
        return {str(key): _plain(inner) for key, inner in value.items()}
    return value if isinstance(value, str | int | float) else [_plain(inner) for inner in value]


def _check_keys(function: Family, own: Mapping[str, Any], document: Table) -> None:
    from inspect import signature

    parameters = signature(function).parameters.values()
    named = [each for each in parameters if each.kind != each.VAR_KEYWORD]
    if len(named) == len(parameters):
        document.allow((*COMMON_KEYS, *(each.name for each in named)))
    for each in named:
        if each.default is each.empty and each.name not in own:
            raise document.error(f"the key {quoted(each.name)} is missing")


def _installed(kind: str) -> Family | None:
    from importlib.metadata import entry_points

    for entry in entry_points(group=ENTRY_POINTS, name=kind):
        with _users_code(entry.value):
            function: Family = entry.load()
        return function
    return None


@contextmanager
def _users_code(file: str) -> Iterator[None]:
    """What it prints stays out of our output, and what goes wrong in it is bad input."""
    try:
        with redirect_stdout(sys.stderr):
            yield
    except (InputError, Stopped, MemoryError):
        raise
    except (Exception, SystemExit) as error:
        from traceback import extract_tb

        lines = [
            frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == file
        ]
        line = error.lineno if isinstance(error, SyntaxError) else lines[-1] if lines else None
        raise InputError(f"{type(error).__name__}: {error}", file, line) from error
