"""Queries on packed states: what `judges.py` says of whole ones, with its conditions compiled."""

from collections.abc import Iterable, Iterator
from typing import Any

from puzzles.model.conditions import State
from verify.engines.search import judges
from verify.engines.search.decisions import NO, YES
from verify.engines.search.folding import possible_values
from verify.engines.search.packing import Field, Packing
from verify.engines.search.rulebooks import RuleBooks
from verify.engines.search.space import Space, space_of
from verify.queries import DeadEnd, Query, Reach, Watch

# A packed state, in which a field may hold a watcher's mode. While a dead end is being followed
# it is the state, the state before the dead end's move, and whether the bubble got out.
Node = Any
NO_MODE = Field(0, 0, [], {})


def is_plain(query: Query) -> bool:
    """Whether only the rules matter, and play begins at the puzzle's start."""
    game = query.game
    is_from_start = list(game.starts.values()) == [game.puzzle.start]
    return isinstance(query, Reach) and game.unrestricted and is_from_start


def packed(query: Query) -> "PackedQuery":
    """A plain query is often the only one about its puzzle, so nothing of it is kept."""
    game, puzzle = query.game, query.game.puzzle
    if isinstance(query, Reach) and is_plain(query):
        # Only the rules at a walker's place are ever tried, so there folding saves little.
        folds = puzzle.has_few_steps and not puzzle.walker
        packing = Packing(puzzle, possible_values(puzzle, ()) if folds else None)
        space = Space(RuleBooks(packing), (), game.always)
        return PackedQuery(space, {0: puzzle.start}, [space.decisions.of(query.target)], True)
    space = space_of(game)
    starts = {space.start(state): state for state in game.starts.values()}
    if isinstance(query, Reach):
        return PackedQuery(space, starts, [space.decisions.of(query.target)])
    if isinstance(query, Watch):
        return _Watching(space, starts, query)
    return _FollowingDeadEnd(space, starts, query)


class PackedQuery:
    """`firsts` has the start of each first node, and `targets` a decision for each mode."""

    mode = NO_MODE

    def __init__(
        self, space: Space, firsts: dict[int, State], targets: list[int], is_plain: bool = False
    ) -> None:
        self.space, self.firsts, self.targets, self.is_plain = space, firsts, targets, is_plain
        self.outcome = space.decisions.outcome
        # The sets of moves that it tells from others.
        self.named = {rule.moves for rule in space.restrictions}

    @property
    def suits_kernel(self) -> bool:
        """The kernel knows only the last step of a move, so no lift may add to a name."""
        puzzle = self.space.packing.puzzle
        if self.is_plain or not puzzle.has_few_steps:
            return self.is_plain
        return not (puzzle.carries and self.named and any(s.stage and s.name for s in puzzle.steps))

    def moves(self, node: Node) -> Iterable[tuple[str, Node]]:
        return self.space.books.moves(node) if self.is_plain else self.space.moves(node)

    def first_sought(self, nodes: Iterable[Node]) -> Node | None:
        outcome, (target,) = self.outcome, self.targets
        if target >= 0 and (fork := self.space.decisions.forks[target])[4] == NO:
            nodes = [node for node in nodes if node & fork[0] == fork[1]]  # It saves the calls.
        for node in () if target == NO else nodes:
            if outcome(target, node):
                return node
        return None

    def following(self, mode: int, move: str) -> int:
        """The decision that comes out, before the move, as the next mode plus one."""
        return YES

    def state(self, node: Node) -> int:
        return node  # type: ignore[no-any-return]

    def count_states(self, nodes: dict[Node, Node]) -> int:
        return len(nodes) if type(self) is PackedQuery else len({*map(self.state, nodes)})

    def unpack(self, node: Node) -> judges.Node:
        return self.space.packing.unpack(node), None


class _Watching(PackedQuery):
    def __init__(self, space: Space, starts: dict[int, State], query: Watch) -> None:
        self.watcher = watcher = query.watcher
        self.mode = mode = space.packing.spare((len(watcher) - 1).bit_length())
        firsts = {bits | query.first[s] << mode.shift: s for bits, s in starts.items()}
        super().__init__(space, firsts, [space.decisions.of(each.forbidden) for each in watcher])
        self.named |= {r.moves for each in watcher for r in each.reactions if r.moves is not None}
        self._mask = mode.mask
        self._following: list[dict[str, int]] = [{} for _ in watcher]

    def moves(self, node: int) -> Iterator[tuple[str, int]]:
        shift, state = self.mode.shift, node & ~self._mask
        known = self._following[mode := (node ^ state) >> shift]
        for move, after in self.space.moves(state):
            if (decision := known.get(move)) is None:
                decision = known[move] = self.following(mode, move)
            following = ~decision if decision < 0 else self.outcome(decision, state)
            yield move, after | following - 1 << shift

    def first_sought(self, nodes: Iterable[int]) -> int | None:
        shift, mask = self.mode.shift, self._mask
        for node in nodes:
            if (target := self.targets[(node & mask) >> shift]) != NO and self.outcome(
                target, node
            ):
                return node
        return None

    def following(self, mode: int, move: str) -> int:
        decision = ~(mode + 1)
        for moves, when, target in reversed(self.watcher[mode].reactions):
            if moves is None or move in moves:
                decision = self.space.decisions.of(when, ~(target + 1), decision)
        return decision

    def state(self, node: int) -> int:
        return node & ~self._mask

    def unpack(self, node: int) -> judges.Node:
        return self.space.packing.unpack(node), self.mode.code(node)


class _FollowingDeadEnd(PackedQuery):
    """Some of its nodes hold two states, which the kernel's do not."""

    def __init__(self, space: Space, starts: dict[int, State], query: DeadEnd) -> None:
        super().__init__(space, starts, [])
        self.query = query
        self._when, self._over = map(space.decisions.of, (query.when, query.over))

    def moves(self, node: Node) -> Iterator[tuple[str, Node]]:
        exits = self.query.exits
        if isinstance(node, int):
            for move, after in self.space.moves(node):
                yield move, after
                if move == self.query.move and self.outcome(self._when, node):
                    yield move, (after, node, move in exits)
        elif not (node[2] or self.outcome(self._over, node[0])):
            for move, after in self.space.moves(node[0]):
                yield move, (after, node[1], move in exits)

    def first_sought(self, nodes: Iterable[Node]) -> Node | None:
        for node in (node for node in nodes if not isinstance(node, int)):
            state, before, escaped = node
            if escaped or (state != before and self.outcome(self._over, state)):
                return node
        return None

    def state(self, node: Node) -> int:
        return node if isinstance(node, int) else node[0]

    def unpack(self, node: Node) -> judges.Node:
        unpack = self.space.packing.unpack
        if isinstance(node, int):
            return unpack(node), None
        return unpack(node[0]), judges.Watched(unpack(node[1]), node[2])
