"""What lies in a paper's folder and is checked by none of its statements."""

import os
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from gadgetcheck.folders import files_in
from gadgetcheck.papers.paper import Paper
from gadgetcheck.papers.reading import Loader, document_at
from puzzles.errors import InputError
from puzzles.text.sources import reading
from verify.certificates.folders import MANIFEST

KEYS_OF_A_GADGET = {"puzzle", "game", "parts", "claims", "contract"}


def keys_in(path: Path) -> Collection[str]:
    """None, if it cannot be read."""
    with suppress(InputError):
        return document_at(path).data.keys()
    return ()


def with_leftovers(paper: Paper, read: set[str], load: Loader) -> Paper:
    """`read` are the files that its statements name, at any depth.

    A part is read without its claims, so the files that those name are looked for here.
    """
    reached, listed = {Path(file).resolve() for file in read}, dict[Path, set[str]]()
    for each in paper.statements:
        if each.gadget:
            listed.setdefault(Path(each.gadget.source).resolve(), set()).update(each.claims)
    found = (Path(each) for each in files_in(str(paper.folder), set()) if isinstance(each, str))
    left = {file: keys_in(file) for file in found if not file.with_name(MANIFEST).exists()}
    unlisted: list[tuple[str, str]] = []
    while file := next((each for each in left if each.resolve() in reached), None):
        if "claims" in left.pop(file):
            with reading() as named:
                claims = load(file).claims
            reached |= {Path(each).resolve() for each in named}
            names = (c.name for c in claims if c.name not in listed.get(file.resolve(), ()))
            unlisted += ((_from(paper, file), name) for name in names)
    strays = (file for file, keys in left.items() if not keys or KEYS_OF_A_GADGET & {*keys})
    unreached = tuple(_from(paper, file) for file in strays)
    return paper._replace(unreached=unreached, unlisted=tuple(unlisted))


def _from(paper: Paper, file: Path) -> str:
    return Path(os.path.relpath(file, paper.folder)).as_posix()
