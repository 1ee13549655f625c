"""How large a file with [[parts]] would be, worked out before any of it is built.

A count may fall short, since building counts again. It must never be too high, or a file that
is within the limits would be refused.
"""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from gadgetcheck.assembly.parts import (
    MAX_PARTS,
    MAX_VARIABLES,
    TOO_LARGE,
    asks_for_system,
    read_connections,
)
from puzzles.families.subway import Subway
from puzzles.families.systems import End, System
from puzzles.families.tokens import OUTSIDE
from puzzles.model.gadget import Gadget, Port
from puzzles.model.open_puzzle import OpenPuzzle
from puzzles.text.documents import Table
from puzzles.text.limits import check_moves, past_limit


class Loss(NamedTuple):
    """The variables that go when a port is used. Of what a join shares, each side loses half."""

    joined: float
    sealed: int


class Size(NamedTuple):
    """A graph has `variables`. In a system it is one of the `parts`, with unknown `moves`.

    `most_glued` is the most variables that are glued in one file, here or further in.
    """

    variables: float
    ports: Mapping[str, Loss]
    is_system: bool = False
    parts: int = 1
    moves: int = 0
    most_glued: float = 0

    @classmethod
    def of(cls, gadget: Gadget) -> "Size":
        """A gadget that has no parts of its own."""
        puzzle = gadget.puzzle
        if isinstance(puzzle, System) and not puzzle.checks:  # A part loses its broken states.
            return cls(0, {}, True, moves=sum(len(p.machine.transitions) for p in puzzle.parts))
        if not puzzle.gluing:
            return cls(0, {}, isinstance(puzzle, OpenPuzzle))
        if isinstance(puzzle, Subway):
            ports = {port.name: _subway_loss(puzzle, port) for port in gadget.ports}
            return cls(len(puzzle.start) - (puzzle.outside is not None), ports)
        ports = {port.name: Loss(len(port.vertices) / 2, 0) for port in gadget.ports}
        return cls(len(puzzle.start), ports)

    @classmethod
    def together(cls, document: Table, sizes: Sequence["Size"]) -> "Size":
        """`sizes` are those of the document's [[parts]]."""
        most_glued = max((size.most_glued for size in sizes), default=0)
        if asks_for_system(document) or any(size.is_system for size in sizes):
            parts, moves = sum(size.parts for size in sizes), sum(size.moves for size in sizes)
            return cls(0, {}, True, parts, moves, most_glued)
        ports = {
            End(str(table.data.get("name")), port): loss
            for table, size in zip(document.tables("parts"), sizes, strict=True)
            for port, loss in size.ports.items()
        }
        glued, kept = sum(size.variables for size in sizes), Loss(0, 0)
        joins, sealed, renamed = read_connections(document)
        lost = sum(ports.pop(end, kept).joined for _, ends in joins for end in ends)
        lost += sum(ports.pop(end, kept).sealed for _, end in sealed)
        names = {end: new for new, (_, end) in renamed.items()}
        left = {names.get(end, str(end)): loss for end, loss in ports.items()}
        return cls(glued - lost, left, most_glued=max(glued, most_glued))

    def check(self, document: Table) -> None:
        if self.most_glued > MAX_VARIABLES:
            raise document.error(TOO_LARGE, "parts")
        if self.parts > MAX_PARTS:
            raise document.error(past_limit("the system", MAX_PARTS, "parts").cause, "parts")
        with document.reading(None):
            check_moves(self.moves)


def _subway_loss(graph: Subway, port: Port) -> Loss:
    """Joined doors become vertices. Other ports share their vertices, and lose their stubs."""
    vertices = set(port.vertices)
    edges = [set(bundle.edge[:2]) for bundle in graph.bundles if bundle.edge.directed]
    touching = [ends for ends in edges if ends & vertices]
    if port.is_door:
        return Loss(-len(vertices) / 2, len(touching))
    stubs = sum(OUTSIDE in ends for ends in touching)
    shared = len(vertices) + sum(ends <= vertices for ends in touching)
    return Loss(stubs + shared / 2, stubs)
