"""The keys of a file that is made of others: `parts`, `joins`, `sealed` and `rename`.

They are read here as they are written. Which ports exist, and which may be joined, is for gluing
or for systems to say.
"""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from puzzles.errors import InputError
from puzzles.families.systems import End
from puzzles.model.gadget import Gadget
from puzzles.text.documents import Table

MAX_PARTS = 10_000  # In a system.
MAX_VARIABLES = 10_000  # In the parts that one file glues.
TOO_LARGE = f"the parts have over {MAX_VARIABLES:,} vertices and edges in all, which is the limit"


class ListedPart(NamedTuple):
    """One of the [[parts]]. Errors about it are placed by its `table`."""

    name: str
    gadget: Gadget
    state: str | None
    mirrored: bool
    table: Table


class Connections(NamedTuple):
    """Ends, each after the text that named them. `renamed` is by the port's new name."""

    joins: list[tuple[str, list[End]]]
    sealed: list[tuple[str, End]]
    renamed: dict[str, tuple[str, End]]


def asks_for_system(document: Table) -> bool:
    """Whether it is a system whatever its parts are. Only a system has parts written in place."""
    in_place = any("gadget" in part for part in document.tables("parts"))
    return in_place or document.data.get("puzzle") == "system"


def read_parts(document: Table, key: str, load: Callable[[Table], Gadget]) -> Iterator[ListedPart]:
    """`load` gives the gadget that a part's table has under `key`, which is file or gadget."""
    names: set[str] = set()
    for table in document.tables("parts"):
        table.allow(("name", key, "state", "mirrored"))
        with table.reading(name := table.need("name", str), "part"):
            if name in names or not re.fullmatch(r"\w+", name):
                raise InputError("a part needs a name of its own, made of letters, digits and _")
            gadget = load(table)
        names.add(name)
        state, mirrored = table.get("state", str), bool(table.get("mirrored", bool))
        yield ListedPart(name, gadget, state, mirrored, table)
    if not names:
        raise document.error("there are no parts; write [[parts]] above each", "parts")


def read_connections(document: Table, padded: bool = False) -> Connections:
    """Spaces may surround the ends in a join and, if `padded`, the others too."""

    def named(text: str) -> tuple[str, End]:
        return text, End.named(text.strip() if padded else text)

    joins, rename = document.texts("joins"), document.table("rename")
    return Connections(
        [(text, [End.named(each.strip()) for each in text.split("=")]) for text in joins],
        [named(text) for text in document.texts("sealed")],
        {new: named(rename.need(new, str)) for new in rename.data},
    )
