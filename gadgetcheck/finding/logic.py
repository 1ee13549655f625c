"""Constraint logic, as networks of ANDs and ORs."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from itertools import count, product
from typing import NamedTuple

from gadgetcheck.finding.family import Document, Draft, Family
from gadgetcheck.finding.networks import PlaneNetwork, Stock, StockPiece, load_empty
from gadgetcheck.finding.watching import Terminal
from gadgetcheck.finding.workspace import MOST_TERMINALS, WORD_BITS, Workspace, refuse_beyond
from puzzles.families.keys.graphs import Arc
from puzzles.families.tokens import OUTSIDE

# The plugs of vertices, in the kernel's order. Those of loose edges follow, and fit only them.
COLOURS = ("red", "blue")
OR = StockPiece((1, 1, 1))
STOCK = Stock(
    (StockPiece((1, 0, 0)), StockPiece((0, 1, 0)), StockPiece((0, 0, 1)), OR),
    [(0, 0), (1, 1), (0, 2), (1, 3)],
    charges=(1, 1, 1, 1),
    parity=True,
)

# A loose edge turns, given as the set of those that point in beforehand, in bits, and its number.
Turn = tuple[int, int]
# The number of vertices, and the plug of each loose edge.
Tree = tuple[int, tuple[int, ...]]


class Signals(NamedTuple):
    """Loose edges, of which those that `enters` marks point out at the start."""

    terminals: tuple[Terminal, ...]
    may_turn: Collection[Turn]
    must_turn: Collection[Turn]


class LogicGraphs(Family[Tree]):
    """`finish` takes the inner edges and the loose ones."""

    scope = "planar graphs of AND and OR vertices, with parallel edges but no loops"
    unit = ("vertex", "vertices")
    kernel = "search_logic"

    def __init__(
        self, signals: Signals, finish: Callable[[list[Arc], list[Arc]], Document]
    ) -> None:
        self.signals, self.terminals, self.finish = signals, signals.terminals, finish
        refuse_beyond(len(self.terminals), MOST_TERMINALS, "loose edges")
        self.largest = (2 * WORD_BITS - len(self.terminals)) // 3

    def trees(self, size: int) -> Sequence[Tree]:
        colours = ([each.colour] if each.colour else COLOURS for each in self.terminals)
        plugs = (tuple(2 + COLOURS.index(each) for each in way) for way in product(*colours))
        return [(size, each) for each in plugs if STOCK.might_close(each, size)]

    def load(self, work: Workspace, tree: Tree) -> None:
        load_empty(work, STOCK, tree[1], tree[0])
        work["start"] = sum((not each.enters) << n for n, each in enumerate(self.terminals))
        for table in ("may_turn", "must_turn"):
            for inward, edge in getattr(self.signals, table):
                work[table][inward] |= 1 << edge

    def draft(self, work: Workspace, tree: Tree, below: int) -> Draft | None:
        if tree[0] >= below:
            return None
        network, loose = PlaneNetwork.read(work), len(self.terminals)
        vertex, so_far = [OUTSIDE] * loose, Counter[str]()
        for piece in network.pieces:
            so_far[kind := "or" if STOCK.pieces[piece] == OR else "and"] += 1
            vertex += [f"{kind}{so_far[kind]}"] * 3
        given = [terminal.vertex for terminal in self.terminals]
        fresh = (name for n in count(1) if (name := f"e{n}") not in given)
        arcs = []
        for edge, (low, high) in enumerate(p for p in enumerate(network.mates) if p[0] < p[1]):
            tail, head = (low, high) if work["wanted"] >> edge & 1 else (high, low)
            name = given[edge] if edge < loose else next(fresh)
            arcs.append(Arc(name, vertex[tail], vertex[head], COLOURS[work["plug"][high]]))
        return Draft(tree[0], self.finish(arcs[loose:], arcs[:loose]))
