"""Breadth-first search straight on the rules, with no short cut. Engines are held against it."""

from verify.answers import Answer
from verify.engines.search.judges import first_nodes, is_sought, successors


class Search:
    """`came_from` holds every node seen, with the move and the node that first led to it."""

    def __init__(self, query):
        self.query, self.came_from = query, dict.fromkeys(first_nodes(query))

    def run(self):
        layer, depth = list(self.came_from), 0
        while layer:
            for node in layer:
                if is_sought(self.query, node):
                    return self._play_to(node)
            following, depth = [], depth + 1
            for node in layer:
                for move, reached in successors(self.query, node):
                    if reached not in self.came_from:
                        self.came_from[reached] = move, node
                        following.append(reached)
            layer = following
        return Answer("bfs", depth, unreachable=True, states=self.states)

    @property
    def states(self):
        return len({state for state, _ in self.came_from})

    def _play_to(self, node):
        moves = []
        while (step := self.came_from[node]) is not None:
            move, node = step
            moves.append(move)
        return Answer("bfs", len(moves), node[0], tuple(reversed(moves)), states=self.states)
