"""Plane networks of pieces, and how they are put into a workspace and read from it."""

from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from gadgetcheck.finding.workspace import (
    MOST_PIECES,
    MOST_RULES,
    MOST_TERMINALS,
    NONE,
    Workspace,
    refuse_beyond,
)
from puzzles.model.machines import Machine
from verify.automata import explore


class StockPiece(NamedTuple):
    """A machine as it lies in a network: it starts in state 0, and its ports count clockwise.

    A step is a port to enter by, a state, a port to leave by, and the next state. Each port has a
    kind of plug, which says what it may be joined to.
    """

    plugs: tuple[int, ...]
    steps: tuple[tuple[int, int, int, int], ...] = ()
    cost: int = 1


def piece_of(
    machine: Machine, state: str, ports: Sequence[str], plugs: Iterable[int]
) -> StockPiece:
    """States are numbered as they are reached, so that ways to lay it that are alike are equal."""
    ways = [((ports.index(t.entry), ports.index(t.exit)), t) for t in machine.transitions]
    ways.sort(key=lambda pair: pair[0])
    rows = explore(lambda at: [(way, t.target) for way, t in ways if t.source == at], [state]).edges
    steps = {(a, source, b, to) for source, row in enumerate(rows) for (a, b), to in row}
    return StockPiece(tuple(plugs), tuple(sorted(steps)))


class Stock(NamedTuple):
    """The pieces that may be added, each by its port 0, and the pairs of plugs that fit.

    If plugs have `charges`, the charges in a face must cancel, or with `parity` be even, and each
    piece must change them by one. Plugs of a lower rank are joined first. With `loops`, a piece
    may be joined to itself. With `closed`, no half-edge may be left over. A `directed` edge
    is first crossed from the end whose charge is positive, and then only back.
    """

    pieces: tuple[StockPiece, ...]
    fits: Collection[tuple[int, int]]
    charges: tuple[int, ...]
    ranks: tuple[int, ...] = ()
    parity: bool = False
    loops: bool = False
    closed: bool = True
    directed: bool = False

    def load(self, work: Workspace) -> None:
        refuse_beyond(len(self.pieces), MOST_PIECES, "ways to start and lay the parts")
        refuse_beyond(sum(len(p.steps) for p in self.pieces), MOST_RULES, "transitions of parts")
        work["pieces"], work["parity"] = len(self.pieces), self.parity
        work["loops"], work["closed"], work["directed"] = self.loops, self.closed, self.directed
        work["charge"][: len(self.charges)] = self.charges
        work["rank"][: len(self.ranks)] = self.ranks
        for one, other in self.fits:
            work["fits"][one, other] = work["fits"][other, one] = 1
        rule = 0
        for number, (plugs, steps, cost) in enumerate(self.pieces):
            refuse_beyond(len(plugs), MOST_TERMINALS, "ports of a part")
            bits = max((step[3] for step in steps), default=0).bit_length()
            work["degree"][number], work["cost"][number] = len(plugs), cost
            work["bits"][number] = bits
            work["gain"][number] = sum(self.charges[plug] for plug in plugs)
            work["plugs"][number, : len(plugs)] = plugs
            for port in range(len(plugs) + 1):
                work["rules"][number, port] = rule + sum(step[0] < port for step in steps)
            for _, state, way_out, target in steps:
                work["mask"][rule], work["want"][rule] = (1 << bits) - 1, state
                work["flip"][rule], work["exit"][rule] = state ^ target, way_out
                rule += 1

    def shortfall(self, plugs: Iterable[int]) -> int:
        """The fewest pieces that could close a face with these plugs."""
        charge = sum(self.charges[plug] for plug in plugs)
        return charge % 2 if self.parity else abs(charge)

    def might_close(self, plugs: Iterable[int], pieces: int) -> bool:
        spare = pieces - self.shortfall(plugs)
        return spare >= 0 and (spare % 2 == 0 or not any(self.charges))


class PlaneNetwork(NamedTuple):
    """The slots are the terminals, and then the ports of each piece. A slot's mate may be NONE."""

    terminals: tuple[int, ...]
    pieces: tuple[int, ...]
    mates: tuple[int, ...]

    @classmethod
    def read(cls, work: Workspace) -> "PlaneNetwork":
        terminals, slots = int(work["terminals"]), int(work["slots"])
        firsts = dict.fromkeys(work["first"][terminals:slots].tolist())
        return cls(
            tuple(work["plug"][:terminals].tolist()),
            tuple(work["piece"][list(firsts)].tolist()),
            tuple(work["mate"][:slots].tolist()),
        )

    def load(self, work: Workspace, stock: Stock, face: Sequence[int], most: int) -> None:
        """Get ready to fill the face with these half-edges, clockwise, up to `most` pieces."""
        from gadgetcheck.finding.kernels.entries import place_piece

        count = len(self.terminals)
        refuse_beyond(count, MOST_TERMINALS, "ports")
        work["terminals"] = work["slots"] = count
        work["size"] = work["logged"] = work["depth"] = 0
        work["fresh"], work["most"] = 1, most
        work["top"][count] = count * stock.directed
        work["table"][:] = 0
        work["waiting"][:] = NONE
        work["plug"][:count], work["first"][:count] = self.terminals, range(count)
        for piece in self.pieces:
            place_piece(work, piece)
        work["mate"][: len(self.mates)] = self.mates
        for slot, following in zip(face, [*face[1:], *face[:1]], strict=True):
            work["after"][slot], work["before"][following] = following, slot
        work["need"] = stock.shortfall(work["plug"][slot] for slot in face)


def load_empty(work: Workspace, stock: Stock, terminals: Sequence[int], pieces: int) -> None:
    stock.load(work)
    empty = PlaneNetwork(tuple(terminals), (), (NONE,) * len(terminals))
    empty.load(work, stock, range(len(terminals)), pieces)
    work["least"] = pieces
