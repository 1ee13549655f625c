"""A game's successors, remembered, so that the claims of one file share their state space."""

from collections.abc import Iterator
from functools import lru_cache

from puzzles.model.conditions import Condition, State
from puzzles.model.game import Game, Restriction
from puzzles.model.puzzle import Puzzle

# Counted in cells, over all the states of one space: about 16 MB. Later states are not kept.
MOST_CELLS = 2_000_000
CELLS_OF_OVERHEAD = 40
SPACES_KEPT = 4
Space = dict[State, list[tuple[str, State]]]


class Remembering(Game):
    """The same game. What it works out serves every game that differs only in its starts."""

    def successors(self, state: State) -> Iterator[tuple[str, State]]:
        space, known = self.space
        if (found := space.get(state)) is None:
            if len(known) * (len(state) + CELLS_OF_OVERHEAD) > MOST_CELLS:
                return super().successors(state)
            pairs = super().successors(state)
            found = space[state] = [(move, known.setdefault(after, after)) for move, after in pairs]
        return iter(found)

    space: tuple[Space, dict[State, State]]


def remembering(game: Game) -> Game:
    if not isinstance(game.puzzle, Puzzle):  # Packed states are quicker to make than to keep.
        return game
    copy = Remembering(*game)
    copy.space = _space(game.puzzle, game.restrictions, game.always)
    return copy


def forget() -> None:
    _space.cache_clear()


@lru_cache(maxsize=SPACES_KEPT)
def _space(
    puzzle: Puzzle, restrictions: tuple[Restriction, ...], always: Condition
) -> tuple[Space, dict[State, State]]:
    return {}, {}
