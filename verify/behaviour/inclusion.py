"""The one test behind every comparison: can the other side show all that this side does?

What is seen of a play depends on the *alphabet*: single events (`events.py`), or whole traversals
(`visits.py`). The other side becomes its smallest deterministic automaton, and that a watcher,
which objects to the first thing that the automaton does not allow. Any engine can look for that.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from puzzles.model.conditions import State
from puzzles.model.game import Game
from puzzles.model.watcher import Watcher
from verify.automata import Edges, explore, minimise
from verify.queries import Watch

# For each start of one side, the starts from which the other may answer.
Partners = Mapping[State, Sequence[State]]
# It is called with the bytes that are held, and raises to end the work.
MemoryCheck = Callable[[int], None]
BYTES_FOR_A_SET, BYTES_IN_A_SET = 300, 60


class Language(NamedTuple):
    """A minimal deterministic automaton, and the state of it that answers for each start."""

    edges: list[Edges[Any, int]]
    first: dict[State, int]


class Observed(ABC):
    """A game, seen through an alphabet."""

    def __init__(self, game: Game, check: MemoryCheck) -> None:
        self.game, self._check, self._bytes = game, check, 0

    def hold(self, more_bytes: int = 0) -> None:
        self._bytes += more_bytes
        self._check(self._bytes)

    @abstractmethod
    def first(self, starts: Iterable[State]) -> Hashable:
        """All that an observer knows at first, if play begins in any of these."""

    @abstractmethod
    def after(self, known: Any) -> Iterable[tuple[Any, Hashable]]:
        """Each thing that it might see next, and what it then knows."""

    @abstractmethod
    def keeping_to(self, allowed: Language) -> tuple[Watcher, dict[State, int]]:
        """A watcher of this game's plays, and its mode at each start."""

    def language(self, partners: Partners) -> Language:
        """What it can show from each list of partners. Many starts may share one list."""
        lists = {id(starts): starts for starts in partners.values()}
        known = {key: self.first(starts) for key, starts in lists.items()}
        table = explore(self.after, known.values())
        classes, edges = minimise(table.edges, self.hold)
        first = {s: classes[table.numbers[known[id(starts)]]] for s, starts in partners.items()}
        return Language(edges, first)


def unmatched(ours: Observed, theirs: Observed, partners: Partners) -> Watch:
    """A play from one of these starts of ours that no play from its partners can match."""
    game = ours.game
    if len(partners) < len(game.starts):
        game = game.starting({name: s for name, s in game.starts.items() if s in partners})
    return Watch(game, *ours.keeping_to(theirs.language(partners)))
