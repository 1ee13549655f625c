"""The questions that engines answer. Each asks for a shortest play of some kind."""

from collections.abc import Mapping
from typing import NamedTuple

from puzzles.model.conditions import Condition, State
from puzzles.model.game import Game
from puzzles.model.watcher import Mode, Watcher


class Reach(NamedTuple):
    """A play that ends in a state where `target` holds."""

    game: Game
    target: Condition


class DeadEnd(NamedTuple):
    """A play that makes `move` from a state where `when` holds, and then goes astray.

    It does so by making one of `exits` before `over` next holds, or by being in another state
    when `over` next holds.
    """

    game: Game
    move: str
    when: Condition
    over: Condition
    exits: frozenset[str]


class Watch(NamedTuple):
    """A play to which the watcher objects. `first` gives its mode at each start."""

    game: Game
    watcher: Watcher
    first: Mapping[State, int]


Query = Reach | DeadEnd | Watch


def as_watch(query: Reach | Watch) -> Watch:
    """To reach a target is to meet a watcher with one mode, which forbids it."""
    if isinstance(query, Watch):
        return query
    first = dict.fromkeys(query.game.starts.values(), 0)
    return Watch(query.game, (Mode("", (), query.target),), first)
