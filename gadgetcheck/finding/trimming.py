"""Smaller gadgets made by leaving something out. This works at any size, but proves nothing."""

from collections.abc import Callable, Iterator
from itertools import chain, combinations, islice
from typing import Any, NamedTuple

from gadgetcheck.finding.family import Document, Draft, Family, Judge
from gadgetcheck.finding.tasks import BUDGET, DRAFT_COST, Outcome
from puzzles.families.constraint_logic import read_arc
from puzzles.families.keys.boards import read_opening
from puzzles.families.keys.graphs import Arc
from puzzles.families.tokens import OUTSIDE
from puzzles.model.grid import cell_name

AT_A_TIME = BUDGET // DRAFT_COST


class Trim(NamedTuple):
    """Tries each of the `cuts` of a document, from the one numbered `tried`, until none works."""

    cuts: Callable[[Document], Iterator[Draft]]
    document: Document
    tried: int = 0

    def run(self, family: Family[Any], judge: Judge, below: int) -> Outcome:
        drafts = list(islice(self.cuts(self.document), self.tried, self.tried + AT_A_TIME))
        for number, draft in enumerate(drafts, 1):
            if judge(draft.document):
                onward = Trim(self.cuts, draft.document)
                return Outcome(draft, (onward,), effort=number * DRAFT_COST)
        rest = (self._replace(tried=self.tried + AT_A_TIME),) if drafts else ()
        return Outcome(None, rest, effort=len(drafts) * DRAFT_COST)


def board_cuts(document: Document) -> Iterator[Draft]:
    """Less a row, a column, or two of them. A stub on one moves to the next that is left."""
    rows = document["board"].split()
    lines = [(axis, n) for axis, size in enumerate((len(rows), len(rows[0]))) for n in range(size)]
    for gone in (*combinations(lines, 1), *combinations(lines, 2)):
        kept = [[n for a, n in lines if a == axis and (a, n) not in gone] for axis in (0, 1)]
        if not all(kept):
            continue
        ports = []
        for port in document["ports"]:
            stubs = []
            for cell, side in (read_opening(s, len(rows), len(rows[0])) for s in port["stubs"]):
                row, column = (
                    min(sum(n < at for n in left), len(left) - 1)
                    for at, left in zip(cell, kept, strict=True)
                )
                stubs.append(f"{cell_name((row, column))} {side}")
            ports.append({**port, "stubs": stubs})
        board = "".join("".join(rows[r][c] for c in kept[1]) + "\n" for r in kept[0])
        yield Draft(len(kept[0]) * len(kept[1]), {**document, "board": board, "ports": ports})


def logic_cuts(document: Document) -> Iterator[Draft]:
    """Less an edge and its two vertices, whose other edges are joined in pairs of one colour."""
    loose = [read_arc(stub) for port in document["ports"] for stub in port["stubs"]]
    arcs = [*loose, *map(read_arc, document["edges"])]
    for middle in arcs[len(loose) :]:
        gone = {middle.tail, middle.head}
        around = [arc for arc in arcs if len(gone & {arc.tail, arc.head}) == 1]
        others = [arc for arc in arcs if gone.isdisjoint((arc.tail, arc.head))]
        for joined in _spliced(around, gone):
            kept = {arc.name: arc for arc in (*others, *joined)}
            if all(arc.name in kept for arc in loose) and all(a.tail != a.head for a in joined):
                ports = [
                    port | {"stubs": [str(kept.pop(read_arc(stub).name)) for stub in port["stubs"]]}
                    for port in document["ports"]
                ]
                vertices = {end for arc in (*others, *joined) for end in (arc.tail, arc.head)}
                edges = [str(arc) for arc in kept.values()]
                yield Draft(len(vertices - {OUTSIDE}), {**document, "edges": edges, "ports": ports})


def _spliced(around: list[Arc], gone: set[str]) -> Iterator[list[Arc]]:
    """Each pair keeps the name and direction of its first edge, so loose edges come first."""
    if not around:
        yield []
    for other in around[1:]:
        first, far = around[0], other.head if other.tail in gone else other.tail
        if other.colour == first.colour:
            arc = first._replace(tail=far) if first.tail in gone else first._replace(head=far)
            for rest in _spliced([each for each in around[1:] if each != other], gone):
                yield [arc, *rest]


def system_cuts(document: Document) -> Iterator[Draft]:
    """Less a part. The places that it touched stay apart, or all become one."""
    opened, sealed = document["rename"], document["sealed"]
    joins = [{end.strip() for end in join.split("=")} for join in document["joins"]]
    places = joins + [{end} for end in opened.values() if not any(end in join for join in joins)]
    for part in document["parts"]:
        own = {end for end in chain(sealed, *places) if end.startswith(f"{part['name']}.")}
        apart = [place for place in places if not place & own]
        for way in (places, [*apart, {end for place in places if place & own for end in place}]):
            left = [sorted(place - own) for place in way]
            ends_at = {end: ends for place, ends in zip(way, left, strict=True) for end in place}
            if all(ends_at[end] for end in opened.values()):
                rename = {port: ends_at[end][0] for port, end in opened.items()}
                alone = {ends[0] for ends in left if len(ends) == 1} - {*rename.values()}
                keys: Document = {
                    "joins": [" = ".join(ends) for ends in left if len(ends) > 1],
                    "sealed": sorted({*sealed, *alone} - own),
                    "rename": rename,
                    "parts": [each for each in document["parts"] if each is not part],
                }
                yield Draft(len(keys["parts"]), document | keys)
