"""Boolean conditions on a state, which is a sequence of small integers."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, NamedTuple, Protocol

State = tuple[int, ...]


class Values(Protocol):
    def __contains__(self, value: Any, /) -> bool: ...
    def __hash__(self) -> int: ...


class Is(NamedTuple):
    """The state's `variable` has one of `values`."""

    variable: int
    values: Values


class Outside(NamedTuple):
    """Every value but those from `low` to `high`."""

    low: int
    high: int

    def __contains__(self, value: Any) -> bool:
        return not self.low <= value <= self.high


class OneOf(NamedTuple):
    """The whole state is one of `states`."""

    states: frozenset[State]


class Not(NamedTuple):
    part: "Condition"


class Join(NamedTuple):
    """All parts hold or, if `every` is false, at least one does."""

    every: bool
    parts: tuple["Condition", ...]


Condition = Is | OneOf | Not | Join
TRUE = Join(True, ())
FALSE = Join(False, ())


@lru_cache(maxsize=1 << 16)  # The moves of a table share most of their needs.
def equals(variable: int, *values: int) -> Is:
    return Is(variable, frozenset(values))


def exactly(*states: State) -> OneOf:
    return OneOf(frozenset(states))


def all_of(parts: Iterable[Condition]) -> Condition:
    return _join(True, parts)


def any_of(parts: Iterable[Condition]) -> Condition:
    return _join(False, parts)


def _join(every: bool, parts: Iterable[Condition]) -> Condition:
    kept = tuple(part for part in parts if part != Join(every, ()))
    return kept[0] if len(kept) == 1 else Join(every, kept)


def holds(condition: Condition, state: Sequence[int]) -> bool:
    if isinstance(condition, Is):
        return state[condition.variable] in condition.values
    if isinstance(condition, Not):
        return not holds(condition.part, state)
    if isinstance(condition, OneOf):
        return tuple(state) in condition.states
    every = condition.every
    for part in condition.parts:
        # Most parts are atoms, and a call would cost more than their test.
        if (state[part[0]] in part[1] if type(part) is Is else holds(part, state)) != every:
            return not every
    return every


def leaves(condition: Condition) -> Iterator[Is | OneOf]:
    if isinstance(condition, Not):
        yield from leaves(condition.part)
    elif isinstance(condition, Join):
        for part in condition.parts:
            yield from leaves(part)
    else:
        yield condition


def cells_of(condition: Condition) -> dict[int, None]:
    """The variables that it asks about one by one, in order."""
    return dict.fromkeys(leaf.variable for leaf in leaves(condition) if isinstance(leaf, Is))
