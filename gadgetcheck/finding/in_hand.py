"""The gadgets that a search is given may be answers themselves, even where it would not look."""

from collections.abc import Iterator, Sequence

from gadgetcheck.assembly.systems import JoinedSystem
from gadgetcheck.finding.family import Document, Draft
from gadgetcheck.finding.systems import BARE_PLACE
from gadgetcheck.finding.wishes import ASIDE, bare
from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.families.subway import Subway
from puzzles.families.tokens import OUTSIDE
from puzzles.files.order import port_order
from puzzles.model.gadget import Gadget
from puzzles.model.plane import turnings

AND_AND_OR = (["blue", "red", "red"], ["blue", "blue", "blue"])


def size_of(gadget: Gadget) -> int:
    puzzle = gadget.puzzle
    if isinstance(puzzle, JoinedSystem):
        return sum(bool(part.machine.transitions) for part in puzzle.parts)
    if isinstance(puzzle, Subway | ConstraintLogic):
        return len({*puzzle.vertices} - {OUTSIDE})
    height, width = puzzle.layout().size or (0, 0)
    return height * width


def as_graph(gadget: Gadget, keys: Document) -> Iterator[Draft]:
    """With the `keys` of an answer, if it has two colours, or just ANDs and ORs."""
    puzzle = gadget.puzzle
    if isinstance(puzzle, ConstraintLogic):
        inner = {*puzzle.vertices} - {OUTSIDE}
        colours = (sorted(puzzle.edges[edge].colour for edge in puzzle.incident[v]) for v in inner)
        fits = all(each in AND_AND_OR for each in colours)
        fits &= not puzzle.minimums and inner.isdisjoint(puzzle.free)
    else:
        fits = isinstance(puzzle, Subway) and len(puzzle.colours) <= 2
    if fits and puzzle.kind == keys["puzzle"]:
        yield Draft(size_of(gadget), _drawing(gadget) | keys)


def as_board(gadget: Gadget, keys: Document, ports: Sequence[str]) -> Iterator[Draft]:
    """Under the rules in `keys`, and with each way to give its ports these names in order."""
    if "board" not in gadget.document or len(gadget.ports) != len(ports):
        return
    data = {k: v for k, v in _drawing(gadget).items() if k not in ("legend", "rules", "agent")}
    tables = {table["name"]: table for table in data["ports"]}
    orders = turnings(port_order(gadget) or ())
    # If its own names will do, it keeps them.
    for order in sorted(filter(None, orders), key=lambda order: (order != tuple(ports), order)):
        named = [tables[old] | {"name": new} for old, new in zip(order, ports, strict=True)]
        yield Draft(size_of(gadget), data | keys | {"ports": named})


def as_system(gadget: Gadget, keys: Document, parts: Sequence[Document]) -> Iterator[Draft]:
    """If it is made of these parts, each as `bare` gives it."""

    def count(data: Document) -> int | None:
        if {key: value for key, value in data.items() if key not in ASIDE} in parts:
            return 1
        if "parts" not in data:
            return 0 if data == BARE_PLACE else None
        counts = [count(entry["gadget"]) for entry in data["parts"]]
        return None if None in counts else sum(filter(None, counts))

    if isinstance(gadget.puzzle, JoinedSystem) and (size := count(bare(gadget))) is not None:
        yield Draft(size, _drawing(gadget) | keys)


def _drawing(gadget: Gadget) -> Document:
    """Its file with just the first start, and without checks, which no answer may assume."""
    data = {k: v for k, v in bare(gadget).items() if k not in ("title", "checks", "reserved")}
    return data | ({"starts": [gadget.starts[0]]} if "starts" in data else {})
