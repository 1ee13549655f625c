"""How far a gadget can keep up with what another shows at its ports, and where it is then stuck."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from puzzles.model.conditions import State, holds
from puzzles.model.game import Game
from puzzles.model.open_puzzle import OpenPuzzle
from puzzles.model.ports import Crossing, Event
from puzzles.model.puzzle import Puzzle
from verify.automata import shortest

# Limits on the time that this takes, in positions met and in their cells.
MOST_POSITIONS, MOST_CELLS = 50_000, 10_000_000
# Where an agent is, if it does not stand at a port. No port has such a name.
INSIDE, BETWEEN_VISITS = "(inside)", "(between visits)"
Spot = tuple[State, str]
# From a spot: each move, or "" if none is needed, the events that it shows, and the next spot.
Ways = Callable[[Spot], Iterable[tuple[str, Sequence[str], Spot]]]


class Attempt(NamedTuple):
    """Each move comes with the number of events before it, and `done` is the number of them all.

    Unless a limit ended the search, it `is_stuck`: no play shows more of what is wanted.
    """

    start: State
    moves: list[tuple[str, int]]
    done: int
    is_stuck: bool


def by_events(game: Game, events: Sequence[Event]) -> Ways:
    def ways(spot: Spot) -> Iterator[tuple[str, Sequence[str], Spot]]:
        for move, after in game.successors(state := spot[0]):
            shown = [name for name, moves, when in events if move in moves and holds(when, state)]
            yield move, shown, (after, BETWEEN_VISITS)

    return ways


def by_visits(game: Game, gates: Mapping[str, Crossing]) -> Ways:
    """As in `Visits`, an agent may stand still at a port, or go out by one and straight back in."""
    entries = {move: port for port, gate in gates.items() for move in gate.enter}
    exits = {move: port for port, gate in gates.items() for move in gate.leave}

    def ways(spot: Spot) -> Iterator[tuple[str, Sequence[str], Spot]]:
        state, where = spot
        if where == BETWEEN_VISITS:
            yield from (("", [f"enter {port}"], (state, port)) for port in gates)
            return
        if where != INSIDE:
            yield "", [f"leave {where}"], (state, BETWEEN_VISITS)
        for move, after in game.successors(state):
            if entries.get(move, INSIDE) == where:
                yield move, [], (after, exits.get(move, INSIDE))

    return ways


def attempt(game: Game, ways: Ways, wanted: Sequence[Collection[str]]) -> Attempt:
    """A play that shows one of each of the `wanted` events for as long as any play can.

    It then takes the agent or bubble to the place that is furthest from there.
    """
    room = min(MOST_POSITIONS, MOST_CELLS // len(game.puzzle.start))
    firsts = [((start, BETWEEN_VISITS), 0) for start in game.starts.values()]
    met: dict[tuple[Spot, int], list[tuple[tuple[str, int], tuple[Spot, int]]]] = {}

    def onward(node: tuple[Spot, int]) -> list[tuple[tuple[str, int], tuple[Spot, int]]]:
        spot, done = node
        if node not in met:
            met[node] = [
                ((move, done), (after, done + len(shown)))
                for move, shown, after in (ways(spot) if len(met) < room else ())
                if done + len(shown) <= len(wanted)
                and all(event in wanted[n] for n, event in enumerate(shown, done))
            ]
        return met[node]

    shortest(onward, firsts, lambda _: False)
    most = max(done for _, done in met)
    last = [node for node in met if node[1] == most]
    nearest: dict[int, tuple[Spot, int]] = {}
    for node in last:
        if (place := _place(game.puzzle, node[0][0])) is not None:
            nearest.setdefault(place, node)
    route = shortest(onward, firsts, [last[0], *nearest.values()][-1].__eq__)
    assert route is not None
    is_stuck = most < len(wanted) and (len(met) <= room or most == len(wanted) - 1)
    return Attempt(route.first[0][0], [each for each in route.labels if each[0]], most, is_stuck)


def _place(puzzle: Puzzle, state: State) -> int | None:
    """Where the lone agent or bubble is, if it is inside."""
    if puzzle.walker is not None:
        value, places = puzzle.walker
        return state.index(value) if value in state[:places] else None
    if isinstance(puzzle, OpenPuzzle) and not holds(puzzle.away, state):
        return state[puzzle.agent]
    return None
