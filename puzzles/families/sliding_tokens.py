"""Tokens on a graph, of which no two are ever adjacent. One slides along an edge, or jumps."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import permutations
from typing import Any, Self

from puzzles.errors import InputError, quoted
from puzzles.families.keys import graphs
from puzzles.families.keys.graphs import AnyEdge, Edge, ends, other_edges
from puzzles.model.conditions import State, equals
from puzzles.model.layout import Layout
from puzzles.model.mutants import Mutant
from puzzles.model.puzzle import Link, Move, Puzzle, look_up
from puzzles.text.documents import Table
from puzzles.text.limits import check_moves
from puzzles.wording import graph_text

EMPTY, TOKEN = range(2)
LIFTED = 1


class SlidingTokens(Puzzle):
    kind = "sliding-tokens"
    keys = ("edges", "tokens", "isolated", "positions")
    # The graph's file and the tokens', if an importer joined two, and what it has to say of that.
    files: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    # Where all the tokens must go, if an importer read that.
    target: Sequence[str] = ()

    def __init__(
        self, edges: Sequence[Edge], tokens: Sequence[str], isolated: Sequence[str] = ()
    ) -> None:
        self.edges, self.tokens = edges, tokens
        self.vertices = [*ends(edges), *isolated]
        self.index = {name: cell for cell, name in enumerate(self.vertices)}
        self.positions: graphs.Positions = {}
        self.near: list[dict[int, None]] = [{} for _ in self.vertices]
        for tail, head, _, _ in edges:
            one, other = self.index[tail], self.index[head]
            self.near[one][other] = self.near[other][one] = None
        check_moves(len(self.vertices) if self.carries else sum(map(len, self.near)))
        start = [EMPTY] * len(self.vertices)
        for vertex in tokens:
            if start[self.cell(vertex)] == TOKEN:
                raise InputError(f"{quoted(vertex)} holds two tokens; remove one")
            start[self.cell(vertex)] = TOKEN
        self.start = tuple(start)
        if fault := self.fault(self.start):
            raise InputError(f"illegal start: {fault}; move one")

    def lead(self, cell: int, value: int) -> Iterator[Move]:
        for target in self.near[cell] if value == TOKEN else ():
            if target != cell:
                clear = [equals(v, EMPTY) for v in (target, *self.near[target]) if v != cell]
                name = f"{self.vertices[cell]}>{self.vertices[target]}"
                yield Move(name, (equals(cell, TOKEN), *clear), ((cell, EMPTY), (target, TOKEN)))

    def leaders_of(self, name: str) -> Iterable[int]:
        return [self.index[tail] for tail in name.split(">")[:1] if tail in self.index]

    def values(self, cell: int) -> range:
        return range(2)

    def cell(self, name: str) -> int:
        return look_up("vertex", name, self.index)

    def cell_name(self, cell: int) -> str:
        return self.vertices[cell]

    def value_name(self, cell: int, value: int) -> str:
        return "token" if value == TOKEN else "empty"

    def fault(self, state: State) -> str | None:
        held = {name for name, value in zip(self.vertices, state, strict=True) if value == TOKEN}
        for tail, head, _, _ in self.edges:
            if tail in held and head in held:
                return f"the tokens on {quoted(tail)} and {quoted(head)} are adjacent"
        if (count := state.count(TOKEN)) != len(self.tokens):
            return f"it has {count} tokens, and the puzzle has {len(self.tokens)}"
        return None

    def may_begin(self, cells: Sequence[int]) -> bool:
        last, missing = len(cells) - 1, len(self.tokens) - cells.count(TOKEN)
        is_alone = cells[last] == EMPTY or all(v > last or not cells[v] for v in self.near[last])
        return is_alone and 0 <= missing <= len(self.vertices) - len(cells)

    def graph(self) -> Sequence[Link]:
        return [Link(*edge[:2]) for edge in self.edges]

    def layout(self) -> Layout:
        return Layout(positions=self.positions, links=[edge[:2] for edge in self.edges])

    @classmethod
    def read(cls, document: Table) -> Self:
        edges = []
        for text in graphs.edge_texts(document):
            with document.reading(text, "edge"):
                edge = graphs.match_edge(text)
                if not edge or edge.directed or edge.colour or edge.tail == edge.head:
                    raise InputError('expected two different vertices, as in "a -- b"')
                edges.append(edge)
        if not (tokens := document.texts("tokens")):
            raise document.error('there are no tokens; list their vertices, as in ["a"]', "tokens")
        puzzle = cls(edges, tokens, graphs.read_isolated(document, ends(edges)))
        puzzle.positions = graphs.read_positions(document, puzzle.index)
        return puzzle

    def data(self) -> dict[str, Any]:
        data = self._edge_data(self.edges) | {"tokens": list(self.tokens)}
        return data | graphs.positions_data(self.positions)

    def _edge_data(self, edges: Sequence[AnyEdge]) -> dict[str, Any]:
        joined = ends(edges)
        isolated = [vertex for vertex in self.vertices if vertex not in joined]
        return {"edges": [*map(str, edges)], "isolated": isolated}

    def describe(self) -> tuple[str, list[str]]:
        size, lines = graph_text(self.vertices, self.edges, ("tokens", self.tokens))
        return f"{self.kind.replace('-', ' ')}, {size}", lines

    def mutants(self, document: Mapping[str, Any]) -> Iterator[Mutant]:
        for description, edges in other_edges(self.edges, self.vertices, [Edge("", "", "", False)]):
            yield Mutant(description, self._edge_data(edges))
        for vertex in self.vertices:
            verb = "drop the" if vertex in self.tokens else "add a"
            yield Mutant(f"{verb} token on {vertex}", {"tokens": sorted({*self.tokens} ^ {vertex})})


class JumpingTokens(SlidingTokens):
    """A jump is a lift and a drop, so n vertices need 2n steps for their n * n moves."""

    kind = "jumping-tokens"
    carries = True

    def lead(self, cell: int, value: int) -> Iterator[Move]:
        if value == TOKEN:
            yield Move(f"{self.vertices[cell]}>", (equals(cell, TOKEN),), ((cell, EMPTY),), LIFTED)

    def onward(self, stage: int) -> Sequence[Move]:
        empty = [equals(cell, EMPTY) for cell in range(len(self.vertices))].__getitem__
        return [
            Move(name, (empty(cell), *map(empty, self.near[cell])), ((cell, TOKEN),))
            for cell, name in enumerate(self.vertices)
        ]

    def first_steps(self, name: str) -> Iterator[Move]:
        tail, _, head = name.partition(">")
        return super().first_steps(name) if tail != head else iter(())

    def all_moves(self) -> Iterator[str]:
        return map(">".join, permutations(self.vertices, 2))
