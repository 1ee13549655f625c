"""Breadth-first search on packed states, in plain Python."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise, starmap
from time import monotonic

from puzzles.model.conditions import State
from verify import memory
from verify.answers import OUT_OF_MEMORY, Answer, Limits
from verify.engines.search.packed_queries import Node, PackedQuery
from verify.engines.search.rulebooks import learn

REPORT_EVERY = 0.01
STATE_OVERHEAD = 130


class PackedSearch:
    """`parents` holds every node seen, with the one that first led to it. A first has itself."""

    def __init__(self, query: PackedQuery) -> None:
        self.query, self.books, self.packing = query, query.space.books, query.space.packing
        self.parents: dict[Node, Node] = {node: node for node in query.firsts}

    def run(self, limits: Limits) -> Iterator[Answer]:
        endless, state = None, self.query.state
        for answer in self._run(limits):
            if self.books.endless and not endless:  # Another search may have met it.
                met = (node for node in self.parents if state(node) in self.books.endless)
                endless = next((self.endless(self._path_to(node)) for node in met), None)
            yield answer._replace(endless=endless) if endless else answer

    def _run(self, limits: Limits) -> Iterator[Answer]:
        query, parents, room = self.query, self.parents, memory.room(limits)
        is_simple = query.is_plain and not self.packing.puzzle.has_long_moves
        expand = self._by_single_steps if is_simple else self._by_moves
        layer, depth, report_at = list(parents), 0, monotonic() + REPORT_EVERY
        tested = 0
        while layer:
            if found := self._found_among(layer[tested:]):
                yield found
                return
            depth += 1
            if limits.max_moves is not None and depth > limits.max_moves:
                yield Answer("bfs", depth, states=len(parents))
                return
            following: list[Node] = []
            tested = 0
            for _ in expand(layer, following):
                if monotonic() > report_at:
                    if found := self._found_among(following[tested:]):
                        yield found
                        return
                    tested = len(following)
                    if len(parents) * (STATE_OVERHEAD + self.packing.bits // 7) > room:
                        yield Answer("bfs", depth, states=len(parents), stopped=OUT_OF_MEMORY)
                        return
                    yield Answer("bfs", depth, states=len(parents))
                    report_at = monotonic() + REPORT_EVERY
            layer = following
        yield Answer("bfs", depth, unreachable=True, states=query.count_states(parents))

    def _by_moves(self, layer: list[Node], following: list[Node]) -> Iterator[None]:
        """Find the next layer, with a pause now and then. One state may have millions of moves."""
        parents, moves = self.parents, self.query.moves
        for node in layer:
            for _, after in moves(node):
                if after not in parents:
                    parents[after] = node
                    following.append(after)
                    if not len(parents) % 1024:
                        yield None
            yield None

    def _by_single_steps(self, layer: list[int], following: list[int]) -> Iterator[None]:
        """The same, less the calls."""
        parents, books = self.parents, self.books.known
        for state in layer:
            for shift, ones, known, book in books:
                try:
                    looks_at, by_bits = known[state >> shift & ones]
                    fitting = by_bits[state & looks_at]
                except KeyError:
                    fitting = learn(known, book, state >> shift & ones, state)
                for _, flips in fitting:
                    if (after := state ^ flips) not in parents:
                        parents[after] = state
                        following.append(after)
            yield None

    def _found_among(self, nodes: Sequence[Node]) -> Answer | None:
        if (node := self.query.first_sought(nodes)) is None:
            return None
        return self.answer(self._path_to(node), self.query.count_states(self.parents))

    def _path_to(self, node: Node) -> list[Node]:
        path = [node]
        while (parent := self.parents[path[-1]]) != path[-1]:
            path.append(parent)
        return path[::-1]

    def _moves_along(self, path: Sequence[Node]) -> tuple[str, ...]:
        return tuple(starmap(self._move_between, pairwise(path)))

    def _move_between(self, node: Node, after: Node) -> str:
        """Lifts have very many moves, so those of the things that have gone are tried first."""
        is_lift = self.query.is_plain and self.packing.puzzle.carries
        moves = chain(
            self.books.moves(node, node ^ after) if is_lift else (), self.query.moves(node)
        )
        return next(move for move, reached in moves if reached == after)

    def answer(self, path: Sequence[Node], states: int) -> Answer:
        moves = self._moves_along(path)
        return Answer("bfs", len(moves), self.query.firsts[path[0]], moves, states=states)

    def endless(self, path: Sequence[Node]) -> tuple[State, tuple[str, ...]]:
        """The play along this path, and on by a move that never settles."""
        last = self.query.state(path[-1])
        for _ in self.books.moves(last):
            if last in self.books.endless:
                break
        return self.query.firsts[path[0]], (*self._moves_along(path), self.books.endless[last])
