"""The edges of a graph in a TOML document, and where its vertices are drawn."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import combinations, permutations
from typing import Any, NamedTuple

from puzzles.errors import InputError, unknown
from puzzles.text.documents import NAME, Table

Positions = Mapping[str, tuple[float, float]]
_EDGE = re.compile(rf"\s*({NAME})\s*(->|--|<-)\s*({NAME})(?:\s+({NAME}))?\s*")
# Among more vertices, new edges are tried only between those two steps apart or closer.
MOST_VERTICES_PAIRED = 40


class Edge(NamedTuple):
    tail: str
    head: str
    colour: str
    directed: bool = True

    def __str__(self) -> str:
        return f"{self.tail} {'->' if self.directed else '--'} {self.head} {self.colour}".rstrip()


class Arc(NamedTuple):
    """A named edge of constraint logic. If it is not `directed`, play may start either way."""

    name: str
    tail: str
    head: str
    colour: str
    directed: bool = True

    def __str__(self) -> str:
        return f"{self.name}: {Edge(*self[1:])}"

    def points_at(self, flipped: int) -> str:
        return self.tail if flipped else self.head


AnyEdge = Edge | Arc


@lru_cache(maxsize=4096)  # Each mutant of a file has nearly all its edges.
def match_edge(text: str) -> Edge | None:
    """The edge that the text gives, if it gives one. Its colour may be left out."""
    if not (match := _EDGE.fullmatch(text.replace("\N{RIGHTWARDS ARROW}", "->"))):
        return None
    tail, arrow, head, colour = match.groups("")
    if arrow == "<-":
        tail, head = head, tail
    return Edge(tail, head, colour.lower(), directed=arrow != "--")


def read_edge(text: str) -> Edge:
    if not (edge := match_edge(text)) or not edge.colour:
        raise InputError('expected two vertices and a colour, as in "a -> b red" or "a -- b red"')
    return edge


def edge_texts(document: Table) -> list[str]:
    if "edges" not in document:
        raise document.error('the key "edges" is missing; it must stand above the first [table]')
    if not document.texts("edges") and not ("ports" in document or "isolated" in document):
        raise document.error("edges is empty; list them", "edges")
    return document.texts("edges")


def read_isolated(document: Table, joined: Collection[str]) -> list[str]:
    for vertex in (isolated := document.texts("isolated")):
        if vertex in joined or not re.fullmatch(NAME, vertex):
            cause = f'an isolated vertex has a plain name and no edge; remove "{vertex}"'
            raise document.error(cause, "isolated")
    return list(dict.fromkeys(isolated))


def read_positions(document: Table, vertices: Collection[str], what: str = "vertex") -> Positions:
    table, positions = document.table("positions"), {}
    for vertex, point in by_name(table):
        if vertex not in vertices:
            raise table.error(unknown(what, vertex, vertices).cause, vertex)
        if not is_point(point):
            raise table.error(f"{vertex} should have one position of two numbers, [x, y]", vertex)
        positions[vertex] = (point[0], point[1])
    return positions


def positions_data(positions: Positions) -> dict[str, Any]:
    return {"positions": {name: list(xy) for name, xy in positions.items()}} if positions else {}


def by_name(table: Table) -> list[tuple[str, Any]]:
    """A table whose keys are names, which may have dots in them."""
    entries, seen = list(_undotted(table.data)), set()
    for name, _ in entries:
        if name in seen:
            raise table.error(f"{name} is given twice; keep one", name)
        seen.add(name)
    return entries


def _undotted(data: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """TOML reads the bare key a.b as a table a with a key b."""
    for key, value in data.items():
        if isinstance(value, dict) and value:
            yield from _undotted(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def is_point(value: Any) -> bool:
    is_pair = isinstance(value, list | tuple) and len(value) == 2
    return is_pair and all(type(x) in (int, float) and abs(x) < 1e9 for x in value)


def other_edges(
    edges: Sequence[AnyEdge], vertices: Sequence[str], blanks: Sequence[AnyEdge]
) -> Iterator[tuple[str, list[AnyEdge]]]:
    """Each list with one edge dropped, flipped, recoloured or added.

    `blanks` has an edge of each colour, whose ends do not matter.
    """
    for i, edge in enumerate(edges):
        instead: dict[str, list[AnyEdge]] = {f'drop "{edge}"': []}
        if edge.directed:
            instead[f'flip "{edge}"'] = [edge._replace(tail=edge.head, head=edge.tail)]
        for colour in (blank.colour for blank in blanks if blank.colour != edge.colour):
            instead[f'recolour "{edge}" {colour}'] = [edge._replace(colour=colour)]
        for description, new in instead.items():
            yield description, [*edges[:i], *new, *edges[i + 1 :]]
    for tail, head in _pairs(vertices, edges, any(blank.directed for blank in blanks)):
        for added in (blank._replace(tail=tail, head=head) for blank in blanks):
            yield f'add "{added}"', [*edges, added]


def _pairs(
    vertices: Sequence[str], edges: Sequence[AnyEdge], ordered: bool
) -> Iterator[tuple[str, str]]:
    near = {vertex: {vertex} for vertex in (*vertices, *ends(edges))}
    for edge in edges:
        near[edge.tail].add(edge.head)
        near[edge.head].add(edge.tail)
    for one, other in permutations(vertices, 2) if ordered else combinations(vertices, 2):
        if len(vertices) <= MOST_VERTICES_PAIRED or near[one] & near[other]:
            yield one, other


def ends(edges: Iterable[AnyEdge]) -> dict[str, None]:
    return dict.fromkeys(end for edge in edges for end in (edge.tail, edge.head))
