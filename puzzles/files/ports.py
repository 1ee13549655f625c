"""The [[ports]] of a gadget file. A family reads stubs and doors; any puzzle may have `inward`."""

import re

from puzzles.errors import InputError, quoted
from puzzles.files.plays import read_play
from puzzles.model.gadget import Port
from puzzles.model.open_puzzle import OpenPuzzle
from puzzles.model.predicate_ports import predicate_port
from puzzles.model.puzzle import Puzzle
from puzzles.model.vocabulary import Vocabulary
from puzzles.text.documents import NAME, Table


def read_ports(document: Table, puzzle: Puzzle) -> tuple[Port, ...]:
    if isinstance(puzzle, OpenPuzzle):
        return puzzle.own_ports
    ports: dict[str, Port] = {}
    used: set[str] = set()
    ways: set[str] = set()
    for table in document.tables("ports"):
        table.allow(("name", "vertices", "stubs", "inward", "neighbour"))
        name = table.need("name", str)
        with table.reading(name, "port"):
            if name in ports or not re.fullmatch(NAME, name):
                raise InputError("a port needs a name of its own, made of letters, digits and _")
            if "inward" in table:
                port = _by_predicate(table, puzzle, document.table("define"))
            else:
                port = puzzle.read_port(table)
                _claim_ways_in(port, used)
            ports[name] = _named(port, name)._replace(
                neighbour=tuple(read_play(puzzle, text) for text in table.texts("neighbour"))
            )
        if () in ports[name].neighbour:
            table.warn("a neighbour's play without moves has no effect; remove it", "neighbour")
        names = {name, *(crossing.name for crossing in ports[name].crossings)}
        if clash := names & ways:
            table.doubt(f"two ways through ports are called {quoted(min(clash))}; rename one", name)
        ways |= names
    return tuple(ports.values())


def _claim_ways_in(port: Port, used: set[str]) -> None:
    if not port.crossings:
        raise InputError("nothing can pass through it; give it stubs")
    for crossing in port.crossings:
        if crossing.enter & used:
            raise InputError(f"its way out at {crossing.vertex} is listed twice")
        used |= crossing.enter


def _named(port: Port, name: str) -> Port:
    crossings = tuple(
        crossing._replace(name=name if len(port.crossings) == 1 else f"{name}.{number}")
        for number, crossing in enumerate(port.crossings, 1)
    )
    return port._replace(name=name, crossings=crossings)


def _by_predicate(table: Table, puzzle: Puzzle, define: Table) -> Port:
    if "stubs" in table or "vertices" in table:
        raise InputError("give either inward, or stubs and vertices, not both")
    words = Vocabulary(puzzle, {name: define.need(name, str) for name in define.data})
    with table.reading(text := table.need("inward", str), "inward"):
        port = predicate_port(puzzle, table.need("name", str), words.condition(text))
    if not port.crossings[0].events:
        table.warn(f"no move changes {quoted(text)}, so this port shows nothing", text)
    return port
