"""Every legal position of a puzzle, for lemmas that do not name their starts."""

from collections.abc import Iterable, Iterator
from itertools import islice

from puzzles.errors import InputError
from puzzles.model.conditions import (
    FALSE,
    TRUE,
    Condition,
    Is,
    Not,
    OneOf,
    State,
    all_of,
    any_of,
    holds,
)
from puzzles.model.puzzle import Puzzle

MOST_POSITIONS = 50_000
MOST_STEPS = 2_000_000


class TooMany(InputError):
    pass


def listed(positions: Iterable[State]) -> list[State]:
    found = list(islice(positions, MOST_POSITIONS + 1))
    if len(found) > MOST_POSITIONS:
        raise TooMany(f"there are more than {MOST_POSITIONS:,} positions, which is the limit")
    return found


def legal_positions(puzzle: Puzzle, wanted: Condition = TRUE) -> Iterator[State]:
    """Those that meet `wanted`. Cells are filled in turn, and a hopeless beginning is dropped."""
    choices = [puzzle.values(cell) for cell in range(len(puzzle.start))]
    walker, places = puzzle.walker or (None, 0)
    pending: list[tuple[State, Condition]] = [((), wanted)]
    steps = 0
    while pending:
        begun, rest = pending.pop()
        if (cell := len(begun)) == len(choices):
            steps += cell // 4
            if holds(wanted, begun) and puzzle.fault(begun) is None:
                yield begun
            continue
        if (steps := steps + 1 + cell // 50) > MOST_STEPS:
            raise TooMany(
                f"listing the positions takes more than the limit of {MOST_STEPS:,} steps"
            )
        for value in reversed(choices[cell]):
            if cell < places and value == walker and walker in begun:
                continue
            longer, left = (*begun, value), given(rest, {cell: value})
            if left != FALSE and puzzle.may_begin(longer):
                pending.append((longer, left))


def given(condition: Condition, known: dict[int, int]) -> Condition:
    """What is left of the condition where these cells are known to have these values."""
    if isinstance(condition, Is):
        if condition.variable not in known:
            return condition
        return TRUE if known[condition.variable] in condition.values else FALSE
    if isinstance(condition, OneOf):
        fitting = {s for s in condition.states if all(s[c] == v for c, v in known.items())}
        return OneOf(frozenset(fitting)) if fitting else FALSE
    if isinstance(condition, Not):
        part = given(condition.part, known)
        return FALSE if part == TRUE else TRUE if part == FALSE else Not(part)
    parts = [given(part, known) for part in condition.parts]
    if condition.every:
        return FALSE if FALSE in parts else all_of(parts)
    return TRUE if TRUE in parts else any_of(parts)


def differences(puzzle: Puzzle, states: Iterable[State], base: State) -> Iterator[list[str]]:
    """For each state, where it differs from `base`, in words such as "a=red"."""
    words: dict[tuple[int, int], str] = {}
    for state in states:
        changed = [(cell, value) for cell, value in enumerate(state) if value != base[cell]]
        for cell, value in changed:
            if (cell, value) not in words:
                words[cell, value] = f"{puzzle.cell_name(cell)}={puzzle.value_name(cell, value)}"
        yield [words[each] for each in changed]
