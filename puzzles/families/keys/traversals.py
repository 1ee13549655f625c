"""Traversals as files write them."""

import re
from collections.abc import Collection

from puzzles.errors import InputError, quoted, unknown
from puzzles.model.machines import Traversal
from puzzles.model.open_puzzle import OpenPuzzle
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


def read_checks(document: Table, puzzle: OpenPuzzle) -> None:
    """Give the puzzle its `checks`, and close its `reserved` ports to all else."""
    ports = {port.name: port.name for port in puzzle.own_ports}
    port_of = ports | {way.name: port.name for port in puzzle.own_ports for way in port.crossings}
    pattern = read_pattern(document, "checks", port_of) if "checks" in document else []
    if not all(pattern):
        raise document.error('checks are single traversals; remove "..."', "checks")
    puzzle.checks = tuple(filter(None, pattern))
    if not (reserved := document.texts("reserved")):
        return
    used = {port_of[name] for check in puzzle.checks for name in check}
    for name in reserved:
        if name not in ports:
            raise document.error(f"reserved: {unknown('port', name, ports).cause}", "reserved")
        if name not in used:
            cause = f"no check passes through the reserved port {quoted(name)}"
            raise document.error(f"{cause}; name it in checks, or do not reserve it", "reserved")
    if ports.keys() <= {*reserved}:
        cause = "every port is reserved, so the agent cannot get in; leave one for play"
        raise document.error(cause, "reserved")
    puzzle.reserve(reserved)
