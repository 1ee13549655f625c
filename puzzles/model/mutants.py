"""Ways to damage a file in one place. Ports and stubs are its surroundings, and stay."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations, permutations
from typing import Any, NamedTuple, Protocol, Self, TypeVar

from puzzles.model.grid import cell_name

# Among more vertices, new edges are tried only between those two steps apart or closer.
MOST_VERTICES_PAIRED = 40


class Mutant(NamedTuple):
    """`changes` replace keys of the gadget's document; None removes one."""

    description: str
    changes: Mapping[str, Any]

    def applied_to(self, document: Mapping[str, Any]) -> dict[str, Any]:
        return {
            key: value for key, value in {**document, **self.changes}.items() if value is not None
        }


class _Edge(Protocol):
    @property
    def tail(self) -> str: ...
    @property
    def head(self) -> str: ...
    @property
    def colour(self) -> str: ...
    @property
    def directed(self) -> bool: ...
    def _replace(self, *, tail: str = ..., head: str = ..., colour: str = ...) -> Self: ...


E = TypeVar("E", bound=_Edge)


def other_edges(
    edges: Sequence[E], vertices: Sequence[str], blanks: Sequence[E]
) -> Iterator[tuple[str, list[E]]]:
    """Each list with one edge dropped, flipped, recoloured or added.

    `blanks` has an edge of each colour, whose ends do not matter.
    """
    for i, edge in enumerate(edges):
        instead: dict[str, list[E]] = {f'drop "{edge}"': []}
        if edge.directed:
            instead[f'flip "{edge}"'] = [edge._replace(tail=edge.head, head=edge.tail)]
        for colour in (blank.colour for blank in blanks if blank.colour != edge.colour):
            instead[f'recolour "{edge}" {colour}'] = [edge._replace(colour=colour)]
        for description, new in instead.items():
            yield description, [*edges[:i], *new, *edges[i + 1 :]]
    for tail, head in _pairs(vertices, edges, any(blank.directed for blank in blanks)):
        for added in (blank._replace(tail=tail, head=head) for blank in blanks):
            yield f'add "{added}"', [*edges, added]


def _pairs(vertices: Sequence[str], edges: Sequence[E], ordered: bool) -> Iterator[tuple[str, str]]:
    near = {vertex: {vertex} for vertex in (*vertices, *ends(edges))}
    for edge in edges:
        near[edge.tail].add(edge.head)
        near[edge.head].add(edge.tail)
    for one, other in permutations(vertices, 2) if ordered else combinations(vertices, 2):
        if len(vertices) <= MOST_VERTICES_PAIRED or near[one] & near[other]:
            yield one, other


def ends(edges: Iterable[_Edge]) -> dict[str, None]:
    return dict.fromkeys(end for edge in edges for end in (edge.tail, edge.head))


def other_boards(rows: Sequence[str], words: Mapping[str, str]) -> Iterator[Mutant]:
    """Each board with one of the marks in `words` made another. Other marks stay."""
    for r, row in enumerate(rows):
        for c, old in enumerate(row):
            for new, word in words.items():
                if old in words and words[old] != word:
                    board = "\n".join([*rows[:r], row[:c] + new + row[c + 1 :], *rows[r + 1 :]])
                    yield Mutant(f"make {cell_name((r, c))} {word}", {"board": board})
