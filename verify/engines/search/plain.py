"""Breadth-first search straight on the rules. It is slow, but answers every query."""

from collections.abc import Callable, Iterator, Mapping
from time import monotonic

from puzzles.model.conditions import State
from verify import memory
from verify.answers import OUT_OF_MEMORY, Answer, Limits
from verify.engines.search.judges import Node, first_nodes, is_sought, successors
from verify.engines.search.space import remembering
from verify.queries import Query

REPORT_EVERY = 0.02
NODE_OVERHEAD = 300


class Search:
    """`came_from` holds every node seen, with the move and the node that first led to it."""

    def __init__(self, query: Query, state_bytes: Callable[[], int] | None = None) -> None:
        self.query = query._replace(game=remembering(query.game))
        self.state_bytes = state_bytes or (lambda: 8 * len(query.game.puzzle.start))
        self.came_from: dict[Node, tuple[str, Node] | None] = dict.fromkeys(first_nodes(query))

    def run(self, limits: Limits) -> Iterator[Answer]:
        if not getattr(puzzle := self.query.game.puzzle, "forced", None):
            return self._run(limits)
        return (self._noting(answer, puzzle.endless) for answer in self._run(limits))

    def _noting(self, answer: Answer, endless: Mapping[State, str]) -> Answer:
        for node in (node for node in self.came_from if node[0] in endless) if endless else ():
            play = self._play_to(node)
            assert play.start is not None and play.moves is not None
            return answer._replace(endless=(play.start, (*play.moves, endless[node[0]])))
        return answer

    def _run(self, limits: Limits) -> Iterator[Answer]:
        query, came_from, budget = self.query, self.came_from, memory.room(limits)
        layer, depth, report_at = list(came_from), 0, monotonic() + REPORT_EVERY
        while layer:
            for node in layer:
                if is_sought(query, node):
                    yield self._play_to(node)
                    return
            depth += 1
            if limits.max_moves is not None and depth > limits.max_moves:
                yield Answer("bfs", depth, states=len(came_from))
                return
            following, room = [], budget // (NODE_OVERHEAD + self.state_bytes())
            for node in layer:
                for move, reached in successors(query, node):
                    if reached not in came_from:
                        came_from[reached] = move, node
                        following.append(reached)
                    if len(came_from) > room:
                        yield Answer("bfs", depth, states=len(came_from), stopped=OUT_OF_MEMORY)
                        return
                    if monotonic() > report_at:
                        yield Answer("bfs", depth, states=len(came_from))
                        report_at = monotonic() + REPORT_EVERY
            layer = following
        yield Answer("bfs", depth, unreachable=True, states=self.states)

    @property
    def states(self) -> int:
        return len({state for state, _ in self.came_from})

    def _play_to(self, node: Node) -> Answer:
        moves = []
        while (step := self.came_from[node]) is not None:
            move, node = step
            moves.append(move)
        return Answer("bfs", len(moves), node[0], tuple(reversed(moves)), states=self.states)
