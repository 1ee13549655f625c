"""What each query means, in terms of the rules alone.

A node is a state together with what a judge remembers of the play that led to it.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from puzzles.errors import IllegalMove
from puzzles.model.conditions import State, holds
from verify.queries import DeadEnd, Query, Reach, Watch


class Watched(NamedTuple):
    """A dead end is being followed: the state before its move, and whether the bubble got out."""

    before: State
    escaped: bool


# Nothing, a dead end that is being followed, or a watcher's mode.
Memory = None | Watched | int
Node = tuple[State, Memory]


def first_nodes(query: Query) -> list[Node]:
    return [
        (state, query.first[state] if isinstance(query, Watch) else None)
        for state in query.game.starts.values()
    ]


def is_sought(query: Query, node: Node) -> bool:
    state, memory = node
    if isinstance(query, Reach):
        return holds(query.target, state)
    if isinstance(query, Watch):
        assert isinstance(memory, int)
        return holds(query.watcher[memory].forbidden, state)
    if not isinstance(memory, Watched):
        return False
    return memory.escaped or (holds(query.over, state) and state != memory.before)


def successors(query: Query, node: Node) -> Iterator[tuple[str, Node]]:
    for move, after in query.game.successors(node[0]):
        for memory in _remember(query, node, move):
            yield move, (after, memory)


def _remember(query: Query, node: Node, move: str) -> Iterable[Memory]:
    state, memory = node
    if isinstance(query, Watch):
        assert isinstance(memory, int)
        for moves, when, target in query.watcher[memory].reactions:
            if (moves is None or move in moves) and holds(when, state):
                return (target,)
        return (memory,)
    if isinstance(query, DeadEnd):
        if isinstance(memory, Watched):
            ended = memory.escaped or holds(query.over, state)
            return () if ended else (Watched(memory.before, move in query.exits),)
        if move == query.move and holds(query.when, state):
            return None, Watched(state, move in query.exits)
    return (None,)


def endings(query: Query, start: State, moves: Sequence[str]) -> list[Node]:
    """Replay on the rules. Returns the sought nodes that the play can end in: none if it fails."""
    try:
        if isinstance(query, Reach):
            nodes: list[Node] = [(query.game.replay(start, moves), None)]
        else:
            nodes = [node for node in first_nodes(query) if node[0] == start]
            for move in moves:
                reached = (n for node in nodes for m, n in successors(query, node) if m == move)
                nodes = list(dict.fromkeys(reached))
    except IllegalMove:
        return []
    return [node for node in nodes if is_sought(query, node)]


def dead_end_begins(query: Query, start: State, moves: Sequence[str]) -> int | None:
    """How many moves of a counterexample to a dead end come before the one that enters it."""
    if not isinstance(query, DeadEnd) or not (ends := endings(query, start, moves)):
        return None
    states, watched = query.game.trace(start, moves), ends[0][1]
    assert isinstance(watched, Watched)
    return max(
        i for i, move in enumerate(moves) if (states[i], move) == (watched.before, query.move)
    )
