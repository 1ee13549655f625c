"""Reads a folder's paper.toml, and the gadget files that it names."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from gadgetcheck.assembly.games import find_game, game_keys, is_game
from gadgetcheck.assembly.loading import find_file, written_out
from gadgetcheck.assembly.reading import read_gadget
from gadgetcheck.papers.paper import COMPUTED, KINDS, Paper, Statement
from gadgets import LIBRARY
from puzzles.errors import InputError, quoted, suggestion, unknown
from puzzles.families import FAMILIES
from puzzles.model.gadget import Gadget
from puzzles.text.decoding import read_text
from puzzles.text.documents import Table, parse_document
from puzzles.text.sources import FilePath
from verify.claims.theorems import Theorem, read_theorem

PAPER = "paper.toml"
PAPERS = LIBRARY / "papers"
FURTHER_KEYS = {"file": ("claims",), "builds": ("from", "planar")}
# Reads the gadget in a file.
Loader = Callable[[Path], Gadget]
# Does the reading of a theorem's machines, within the user's limits.
Guard = Callable[[Callable[[], Theorem]], Theorem]


def library_names() -> list[str]:
    return sorted(path.parent.name for path in PAPERS.glob(f"*/{PAPER}"))


def paper_file(given: FilePath) -> Path:
    """Of a folder, or of a paper in the library. The user's own gadgets come first."""
    path, names = Path(given), library_names()
    if path.name == PAPER and os.path.isfile(path):
        return path
    if os.path.isfile(path / PAPER):
        return path / PAPER
    if os.fspath(given) in names and not any(path.glob("*.toml")):
        return PAPERS / path / PAPER
    if os.path.isdir(path):
        raise InputError(f"this folder has no {PAPER}; write one", os.fspath(given))
    cause = f"this is neither a folder with a {PAPER} nor a paper of the library"
    raise InputError(cause + suggestion(os.fspath(given), names), os.fspath(given))


def read_paper(path: Path, load: Loader, guard: Guard) -> Paper:
    document = document_at(path)
    document.allow(("format", "title", "authors", "source", "provenance", "notes", "statements"))
    heading = [_words(document, key) for key in ("title", "authors")]
    heading += [document.get(key, str) or "" for key in ("source", "provenance")]
    if not (tables := document.tables("statements")):
        raise document.error("there are no statements; write [[statements]] above each")
    named: dict[str, Table] = {}
    for table in tables:
        if named.setdefault(name := _words(table, "name"), table) is not table:
            raise table.error(f"two statements are named {quoted(name)}; rename one", name)
    _check_uses(named)
    kinds = (*KINDS, COMPUTED) if path.resolve().is_relative_to(PAPERS.resolve()) else KINDS
    statements = tuple(_statement(table, kinds, load, guard) for table in tables)
    title, authors, source, provenance = heading
    notes = tuple(document.texts("notes"))
    return Paper(path.parent, title, authors, source, provenance, statements, notes=notes)


def _words(table: Table, key: str) -> str:
    if not (text := table.need(key, str)).strip():
        raise table.error(f"{key} is empty; fill it in", key)
    return text


def _check_uses(named: Mapping[str, Table]) -> None:
    uses = {name: table.texts("uses") for name, table in named.items()}
    for name, table in named.items():
        for used in uses[name]:
            if used not in named:
                raise _from_key(table, "uses").error(unknown("statement", used, named).cause, used)
    try:
        TopologicalSorter(uses).prepare()
    except CycleError as error:
        circle = error.args[1][::-1]
        cause = f"a circle: {' uses '.join(map(quoted, circle))}; take one of these out of uses"
        raise _from_key(named[circle[0]], "uses").error(cause, circle[1]) from None


def _from_key(table: Table, key: str) -> Table:
    """The table, with its errors placed no earlier than the key."""
    found = re.compile(rf"\b{key}\s*[=.]").search(table.text, table.offset)
    return table.holding(table.data, found.start() if found else None)


def _statement(table: Table, kinds: tuple[str, ...], load: Loader, guard: Guard) -> Statement:
    further = [key for keys in FURTHER_KEYS.values() for key in keys]
    table.allow(("name", "says", "uses", *kinds, *further))
    name, found = table.need("name", str), [key for key in table.data if key in kinds]
    if len(found) != 1:
        has = f"has both {found[0]} and {found[1]}" if found else "states nothing"
        cause = f"{quoted(name)} {has}; give it exactly one of {', '.join(KINDS)}"
        raise table.error(cause, found[1] if found else name)
    (kind,) = found
    for key in further:
        if key in table and key not in FURTHER_KEYS.get(kind, ()):
            raise table.error(f"{key} has no meaning beside {kind}; remove it", key)
    uses = tuple(dict.fromkeys(table.texts("uses")))
    statement = Statement(name, kind, "", table.get("says", str) or "", uses)
    if kind == "builds":
        with table.reading(kind):
            theorem = guard(lambda: _theorem(table))
        return statement._replace(text=str(theorem), theorem=theorem)
    statement = statement._replace(text=_words(table, kind))
    if kind == "file":
        gadget = load(find_file(statement.text, table))
        return statement._replace(gadget=gadget, claims=_claims(table, gadget, statement.text))
    return statement


def _claims(table: Table, gadget: Gadget, file: str) -> tuple[str, ...]:
    if not (known := [claim.name for claim in gadget.claims]):
        raise table.error(f"{file} has no [[claims]], so it states nothing; add one", file)
    if "claims" in table and not table.texts("claims"):
        raise table.error("claims is empty; fill it in or remove it", "claims")
    for name in (chosen := table.texts("claims")):
        if name not in known:
            cause = f"{file} has no claim {quoted(name)}{suggestion(name, known)}"
            raise _from_key(table, "claims").error(cause, name)
    return tuple(name for name in known if name in chosen or not chosen)


def _theorem(table: Table) -> Theorem:
    stock = table.value("from", [])
    stock = [_supply(each, table) for each in (stock if isinstance(stock, list) else [stock])]
    whole = {"builds": _machine(table.value("builds"), table, "builds"), "from": stock}
    return read_theorem(table.holding({**table.data, **whole}), read_gadget)


def _supply(value: object, statement: Table) -> str | dict[str, Any]:
    """A family's name, or else a game or a machine, written out."""
    if isinstance(value, str) and value in FAMILIES:
        return value
    name = value.get("game") if isinstance(value, dict) and len(value) == 1 else value
    path = find_game(name, statement) if isinstance(name, str) else None
    if path and is_game(document := document_at(path)):
        return {"name": name, "game": game_keys(document)}
    return _machine(value, statement, "from")


def _machine(value: object, statement: Table, key: str) -> dict[str, Any]:
    """As `simulates` takes one: by its name or file, or written in place."""
    data = {"file": value} if isinstance(value, str) else value
    if not isinstance(data, dict):
        raise statement.error(f'{key} should name a machine, as in "crossover"', key)
    table = _from_key(statement, key).holding(data)
    if "file" not in table and "gadget" not in table:
        return {"gadget": {"puzzle": "machine", **data}}
    table.allow(("file", "gadget", "name", "state"))
    return {"name": table.get("file", str) or "", **written_out(table)}


def file_of_part(system: Gadget, part: str) -> str:
    """As the system's file names it. The part `p.q` lies within the part `p`."""
    with suppress(InputError, StopIteration):
        table, file = document_at(Path(system.source)), "a machine"
        for name in part.split("."):
            table = next(each for each in table.tables("parts") if each.data.get("name") == name)
            file = table.get("file", str) or "a machine"
            table = (
                document_at(find_file(file, table)) if "file" in table else table.table("gadget")
            )
        return file
    return "a machine"


def document_at(path: Path) -> Table:
    return parse_document(read_text(path), str(path))
