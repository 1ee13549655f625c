"""Lists of states as evidence. They are checked on the rules alone.

A line has a depth, a state, and for some claims what the judge remembers. A list is sound if it
has every start at depth 0, has each successor of a node at most one deeper, and has nothing that
is sought. With a `bound`, nodes at that depth need not have their successors listed.
"""

from collections.abc import Iterable, Sequence

from puzzles.conditions import State
from puzzles.rules import Puzzle
from verify.answers import EngineError, Limits, Stopped
from verify.queries import DeadEnd, Query, Watch
from verify.search.judges import Memory, Node, Watched, first_nodes, is_sought, successors
from verify.search.plain import Search


def listing(query: Query, bound: int | None, limits: Limits) -> str:
    search = Search(query)
    *_, last = search.run(limits._replace(max_moves=bound))
    if last.stopped:
        raise Stopped(last.stopped)
    if not last.rules_out(bound):
        raise EngineError("search found a play that another engine ruled out")
    depths: dict[Node, int] = {}
    for node, step in search.came_from.items():
        depths[node] = 0 if step is None else depths[step[1]] + 1
    return "".join(
        " ".join([str(depth), _text(state), *_memory_words(memory)]) + "\n"
        for (state, memory), depth in depths.items()
    )


def flaw(query: Query, bound: int | None, lines: Iterable[str]) -> str | None:
    """Why the list does not rule out every play (of up to `bound` moves), or None if it does."""
    depths: dict[Node, int] = {}
    known = _Reader(query)
    for number, line in enumerate(lines, 1):
        try:
            depth, node = known.read(line.split())
        except ValueError:
            return f"line {number} is not a state of this puzzle"
        depths[node] = depth
    if any(depths.get(node) != 0 for node in first_nodes(query)):
        return "a start is missing"
    for node, depth in depths.items():
        if is_sought(query, node):
            return f"it lists {_text(node[0])[:60]}, which is just what it should exclude"
        if bound is None or depth < bound:
            for move, after in successors(query, node):
                if depths.get(after, depth + 2) > depth + 1:
                    return f"it is not closed: {move} leads out of it from {_text(node[0])[:60]}"
    return None


def _text(state: State) -> str:
    """A digit for each variable or, if one needs more, numbers that each end in a comma."""
    if max(state, default=0) < 10:
        return "".join(map(str, state)) or ","
    return "".join(f"{value}," for value in state)


def _memory_words(memory: Memory) -> list[str]:
    if isinstance(memory, Watched):
        return [_text(memory.before)]
    return [] if memory is None else [str(memory)]


class _Reader:
    def __init__(self, query: Query) -> None:
        self.query = query
        self.puzzle: Puzzle = query.game.puzzle
        self.values = [frozenset(self.puzzle.values(i)) for i in range(len(self.puzzle.start))]

    def state(self, text: str) -> State:
        state = tuple(map(int, filter(None, text.split(",")) if "," in text else text))
        fits = len(state) == len(self.values) and all(
            map(frozenset.__contains__, self.values, state)
        )
        if not fits or self.puzzle.fault(state):
            raise ValueError(text)
        return state

    def read(self, words: Sequence[str]) -> tuple[int, Node]:
        depth, state, *rest = words
        memory: Memory = None
        if isinstance(self.query, Watch):
            (mode,) = rest
            memory = range(len(self.query.watcher)).index(int(mode))
        elif isinstance(self.query, DeadEnd) and rest:
            memory = Watched(self.state(rest[0]), escaped=False)
        return int(depth), (self.state(state), memory)
