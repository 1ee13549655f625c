"""A specification in the form of a deterministic automaton that watches a play."""

from typing import NamedTuple

from puzzles.model.conditions import Condition


class Reaction(NamedTuple):
    """On one of `moves` (None: any) from a state where `when` holds, go to mode `target`."""

    moves: frozenset[str] | None
    when: Condition
    target: int


class Mode(NamedTuple):
    """At most one reaction applies to a move; with none, the watcher stays in this mode."""

    name: str
    reactions: tuple[Reaction, ...]
    forbidden: Condition


# It objects to any state that its present mode forbids.
Watcher = tuple[Mode, ...]
