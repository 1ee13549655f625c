"""Traversals as files write them."""

import re
from collections.abc import Collection

from puzzles.errors import InputError, unknown
from puzzles.model.machines import Traversal
from puzzles.text.documents import NAME, Table

TRAVERSAL = rf"\s*({NAME})\s*>\s*({NAME})\s*"
ANYTHING = ("...", "\N{HORIZONTAL ELLIPSIS}")


def read_traversal(text: str, ports: Collection[str]) -> Traversal:
    if not (match := re.fullmatch(TRAVERSAL, text)):
        raise InputError('expected the way in and the way out, as in "a > b"')
    for port in match.groups():
        if port not in ports:
            raise unknown("port", port, ports)
    return Traversal(*match.groups())


def read_pattern(table: Table, key: str, ports: Collection[str]) -> list[Traversal | None]:
    """A list of traversals, in which None stands for "..."."""
    pattern = []
    for text in table.texts(key):
        with table.reading(text, "traversal"):
            pattern.append(None if text.strip() in ANYTHING else read_traversal(text, ports))
    if not any(pattern):
        raise table.error(f'{key} lists no traversal; name one, as in ["a > b"]', key)
    return pattern


def read_checks(document: Table, ports: Collection[str]) -> tuple[Traversal, ...]:
    pattern = read_pattern(document, "checks", ports) if "checks" in document else []
    if not all(pattern):
        raise document.error('checks are single traversals; remove "..."', "checks")
    return tuple(filter(None, pattern))
