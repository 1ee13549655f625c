"""The whole graph of a game, in which each move is labelled with the event that it shows."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from time import monotonic

from puzzles.model.conditions import Condition, State
from puzzles.model.game import Game
from puzzles.model.ports import Event
from verify.answers import Limits
from verify.automata import HIDDEN, Edges, Listing, explore
from verify.engines.search import bfs
from verify.engines.search.decisions import NO, YES
from verify.engines.search.packed_queries import PackedQuery
from verify.engines.search.space import Space, space_of

BYTES_FOR_A_NODE = 900
NODES_BETWEEN_LOOKS = 500


class _KernelPays(Exception):
    pass


class _Labelling(PackedQuery):
    """For a mode, `following` gives the number of the event that a move shows, or 0 for none."""

    def __init__(self, game: Game, events: Sequence[Event]) -> None:
        space = space_of(game)
        super().__init__(space, {space.start(state): state for state in game.starts.values()}, [NO])
        self.events = events
        self.named |= {event.moves for event in events}

    def following(self, mode: int, move: str) -> int:
        decision = YES
        for number, event in reversed([*enumerate(self.events, 1)]):
            if move in event.moves:
                decision = self.space.decisions.of(event.when, ~(number + 1), decision)
        return decision


class Positions(Mapping[State, int]):
    """The numbers of the packed states of a listing, by their positions."""

    def __init__(self, space: Space, numbers: dict[int, int]) -> None:
        self.space, self.numbers = space, numbers

    def __getitem__(self, state: State) -> int:
        if (packed := self.space.packing.pack(state)) is None:
            raise KeyError(state)
        return self.numbers[packed]

    def __iter__(self) -> Iterator[State]:
        return map(self.space.packing.unpack, self.numbers)

    def __len__(self) -> int:
        return len(self.numbers)

    def where(self, condition: Condition) -> set[int]:
        decision, outcome = self.space.decisions.of(condition), self.space.decisions.outcome
        return {number for state, number in self.numbers.items() if outcome(decision, state)}


def listed(
    game: Game, events: Sequence[Event], limits: Limits
) -> tuple[Positions, list[Edges[str | None, int]]]:
    """An edge may be there twice. It begins in Python, and again in a kernel once that pays."""
    query, labels = _Labelling(game, events), [HIDDEN, *(event.name for event in events)]
    space, outcome, shown = query.space, query.outcome, cache(query.following)
    each, began = BYTES_FOR_A_NODE + len(game.puzzle.start) // 4, monotonic()

    def edges(state: int) -> Iterator[tuple[str | None, int]]:
        for move, after in space.moves(state):
            yield labels[outcome(shown(0, move), state) - 1], after

    def guard(table: Listing[int, str | None]) -> None:
        nonlocal began
        limits.enforce(len(table.nodes) * each)
        if query.suits_kernel and not len(table.edges) % NODES_BETWEEN_LOOKS:
            bfs.count_search(monotonic() - began)
            began = monotonic()
            if bfs.has_kernels(limits, may_compile=False):
                raise _KernelPays

    with suppress(_KernelPays):
        table = explore(edges, query.firsts, guard)
        return Positions(space, table.numbers), table.edges
    from verify.engines.search import compiled

    table = compiled.listed(query, labels, limits, each)
    return Positions(space, table.numbers), table.edges
