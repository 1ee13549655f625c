"""Checkable gadgets: the postselection of Ani, Chung, Demaine, Diomidova, Hendrickson and Lynch.

At the very end, the agent must make a gadget's checks, one after another. A state in which it
cannot is *broken*. If no broken state can be mended, then a winning agent never leaves the gadget
in one, and we may assume so.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from puzzles.conditions import TRUE, Not, State, exactly
from puzzles.errors import InputError, quoted
from puzzles.gadget import Assumption, Gadget
from puzzles.game import Game
from puzzles.motion.gadgets import first_leak, gates, is_away, modestly, passage
from puzzles.motion.machines import Passage, listed
from puzzles.motion.open_puzzle import CHECKS, OpenPuzzle
from puzzles.motion.visits import Spot, Visits, reached


def postselection(gadget: Gadget) -> Assumption:
    """The assumption that the gadget is never left broken. This sets the puzzle's `broken`."""
    puzzle = gadget.puzzle
    assert isinstance(puzzle, OpenPuzzle)
    visits = Visits(Game.of(puzzle), gates(gadget, sum(puzzle.checks, ())), modestly)
    named = dict(gadget.game(gadget.starts).starts) | dict(gadget.game(gadget.states).starts)
    if first_leak(visits, named.values()):
        puzzle.broken = None
        return Assumption(CHECKS)
    history = _History(gadget, visits, named)
    sound = history.passing([passage(gadget, visits.ports, check) for check in puzzle.checks])
    broken = history.states - sound
    if mendable := broken & history.leading_to(sound, visits.ports, visits.ports):
        raise history.mending(mendable, sound)
    puzzle.broken = frozenset(visits.positions[number] for number in broken)
    if puzzle.broken & {*gadget.states[gadget.starts[0]].values()}:
        raise InputError(f"the agent cannot make {listed(puzzle.checks)} even from the start")
    # A visit that can only end in a broken state is no part of the gadget's machine either.
    barred = [visits.positions[number] for number in history.cut_off_from(sound)]
    return Assumption(CHECKS, always=Not(exactly(*barred)) if barred else TRUE)


class _History:
    """Every state in which the agent can leave the gadget, and every way back from there."""

    def __init__(self, gadget: Gadget, visits: Visits, named: Mapping[str, State]) -> None:
        self.visits = visits
        self.names = {visits.number(state): name for name, state in named.items()}
        self.states: set[int] = set()
        self._before: dict[Spot, list[Spot]] = {}
        firsts = [
            (number, visits.ports[0] if is_away(gadget, visits.positions[number]) else None)
            for number in self.names
        ]
        self._seen = {number for number, _ in reached(firsts, self._record)}

    def _record(self, spot: Spot) -> Iterator[Spot]:
        if spot[1] is not None:
            self.states.add(spot[0])
            yield from ((spot[0], port) for port in self.visits.ports)
        for after in self.visits.next_spots(spot):
            self._before.setdefault(after, []).append(spot)
            yield after

    def leading_to(
        self, ends: Iterable[int], entries: Collection[str], exits: Collection[str]
    ) -> set[int]:
        """The states from which one traversal between these ports can reach one of `ends`."""
        return {number for number, port in self._back_from(ends, exits) if port in entries}

    def cut_off_from(self, ends: Iterable[int]) -> set[int]:
        """The positions, with the agent in or out, from which no visit leads to one of `ends`."""
        return self._seen - {number for number, _ in self._back_from(ends, self.visits.ports)}

    def _back_from(self, ends: Iterable[int], exits: Collection[str]) -> Iterable[Spot]:
        lasts = ((end, exit) for end in ends for exit in exits)
        return reached(lasts, lambda spot: self._before.get(spot, ()))

    def passing(self, checks: Sequence[Passage]) -> set[int]:
        states = self.states
        for entries, exits in reversed(checks):
            states = self.leading_to(states, entries, exits)
        return states

    def mending(self, mendable: set[int], sound: set[int]) -> InputError:
        plays = (self.visits.play([start], mendable.__contains__) for start in self.names)
        breaking = next(filter(None, plays))
        mending = self.visits.play([breaking[-1][1]], sound.__contains__)
        first, then = ([move for move, _ in play[1:]] for play in (breaking, mending))
        after = f" after {listed(self.visits.traversals(first))}" if first else ""
        return InputError(
            f"a broken state can be mended: from {quoted(self.names[breaking[0][1]])} it fails "
            f"its checks{after}, and passes them again after {listed(self.visits.traversals(then))}"
            f" (the moves {' '.join(first + then)}); choose other checks"
        )
