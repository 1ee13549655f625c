"""Ports for any puzzle: one enters when its predicate becomes true, and leaves when false."""

from collections.abc import Callable, Iterator
from functools import cache

from puzzles.model.conditions import FALSE, Condition, Not, all_of, any_of, cells_of
from puzzles.model.gadget import Crossing, Event, Port
from puzzles.model.positions import given
from puzzles.model.puzzle import Move, Puzzle


def predicate_port(puzzle: Puzzle, name: str, inward: Condition) -> Port:
    watched = cells_of(inward)
    touching = {m.name for m in puzzle.moves if any(cell in watched for cell, _ in m.sets)}
    named: dict[str, list[Move]] = {}
    for move in puzzle.moves:
        if move.name in touching:
            named.setdefault(move.name, []).append(move)
    enter = tuple(_making_true(f"enter {name}", inward, puzzle, named))
    leave = tuple(_making_true(f"leave {name}", Not(inward), puzzle, named))
    ways = (frozenset(move for each in events for move in each.moves) for events in (enter, leave))
    return Port(name, (), (Crossing(name, name, next(ways), next(ways), inward, enter + leave),))


def _making_true(
    event: str, condition: Condition, puzzle: Puzzle, named: dict[str, list[Move]]
) -> Iterator[Event]:
    """An event is known by the move's name and the state before it."""
    names: dict[Condition, list[str]] = {}
    before = _turning_true(condition, puzzle)
    for name, moves in named.items():
        cases = [*map(before, moves)]
        when = cases[0]
        if len(set(cases)) > 1:
            pairs = zip(moves, cases, strict=True)
            when = any_of(all_of([*move.needs, case]) for move, case in pairs if case != FALSE)
        if when != FALSE:
            names.setdefault(when, []).append(name)
    return (Event(event, frozenset(moves), when) for when, moves in names.items())


def _turning_true(condition: Condition, puzzle: Puzzle) -> Callable[[Move], Condition]:
    """Of the states in which a move is possible, those where it makes the condition true.

    A board has thousands of slides, which have most of their needs in common.
    """
    watched = cells_of(condition)
    fitting = cache(lambda cell, needed: [v for v in puzzle.values(cell) if v in needed])
    left = cache(lambda *known: given(condition, dict(known)))

    def before(move: Move) -> Condition:
        needs = {cell: fitting(cell, needed) for cell, needed in move.needs if cell in watched}
        known = {cell: values[0] for cell, values in needs.items() if len(values) == 1}
        was, now = left(*known.items()), left(*(known | dict(move.sets)).items())
        return FALSE if was == now else given(all_of([Not(was), now]), {})

    return before
