"""A paper as it was read: its statements, before any is checked."""

from pathlib import Path
from typing import NamedTuple

from puzzles.model.gadget import Gadget
from verify.claims.theorems import Theorem

UNCHECKED = ("cited", "argued")
KINDS = ("file", "builds", *UNCHECKED)
# In the library alone, a statement may name a check that is written in Python.
COMPUTED = "computed"


class Statement(NamedTuple):
    """`kind` is the key that gives it, and `text` is that key's value: a file's name as written,
    a citation, an argument, or the name of a check. For `builds` it says what, and from what.
    """

    name: str
    kind: str
    text: str
    says: str = ""
    uses: tuple[str, ...] = ()
    gadget: Gadget | None = None
    claims: tuple[str, ...] = ()
    theorem: Theorem | None = None


class Paper(NamedTuple):
    """`unreached` are the gadget files, from `folder`, that no statement reaches. `unlisted` pairs
    a statement's file with each of its claims that no statement has.
    """

    folder: Path
    title: str
    authors: str
    source: str
    provenance: str
    statements: tuple[Statement, ...]
    unreached: tuple[str, ...] = ()
    unlisted: tuple[tuple[str, str], ...] = ()
    notes: tuple[str, ...] = ()
