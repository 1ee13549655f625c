"""Checkable gadgets: the postselection of Ani, Chung, Demaine, Diomidova, Hendrickson and Lynch.

At the very end, the agent must make a gadget's checks, one after another. A state in which it
cannot is *broken*. If no broken state can be mended, then a winning agent never leaves the gadget
in one, and we may assume so.
"""

from collections.abc import Collection, Iterable, Mapping, Sequence

from puzzles.errors import InputError, quoted
from puzzles.model.conditions import TRUE, Not, State, exactly
from puzzles.model.gadget import Assumption, Gadget
from puzzles.model.game import Game
from puzzles.model.machines import Passage, listed
from puzzles.model.open_puzzle import CHECKS, OpenPuzzle
from puzzles.model.traversing import gates, is_away, passage
from verify.automata import HIDDEN, explore, reached
from verify.behaviour.machines import check_memory, first_leak
from verify.behaviour.visits import BETWEEN_VISITS, INSIDE, Spot, Visits


def postselection(gadget: Gadget) -> Assumption:
    """The assumption that the gadget is never left broken. This sets the puzzle's `broken`."""
    puzzle = gadget.puzzle
    assert isinstance(puzzle, OpenPuzzle)
    visits = Visits(Game.of(puzzle), gates(gadget, sum(puzzle.checks, ())), check_memory)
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
        firsts = (
            (number, BETWEEN_VISITS if is_away(gadget, visits.positions[number]) else INSIDE)
            for number in self.names
        )
        spots, _, edges = explore(visits.spots_after, firsts)
        self.states = {number for number, where in spots if where == BETWEEN_VISITS}
        self._seen = {number for number, _ in spots}
        self._before: dict[Spot, list[Spot]] = {}
        for spot, row in zip(spots, edges, strict=True):
            for after in (spots[number] for label, number in row if label is HIDDEN):
                self._before.setdefault(after, []).append(spot)

    def leading_to(
        self, ends: Iterable[int], entries: Collection[str], exits: Collection[str]
    ) -> set[int]:
        """The states from which one traversal between these ports can reach one of `ends`."""
        firsts = {*map(self.visits.ports.index, entries)}
        return {number for number, port in self._back_from(ends, exits) if port in firsts}

    def cut_off_from(self, ends: Iterable[int]) -> set[int]:
        """The positions, with the agent in or out, from which no visit leads to one of `ends`."""
        return self._seen - {number for number, _ in self._back_from(ends, self.visits.ports)}

    def _back_from(self, ends: Iterable[int], exits: Collection[str]) -> Iterable[Spot]:
        lasts = ((end, self.visits.ports.index(exit)) for end in ends for exit in exits)
        return reached(lambda spot: self._before.get(spot, ()), lasts)

    def passing(self, checks: Sequence[Passage]) -> set[int]:
        states = self.states
        for entries, exits in reversed(checks):
            states = self.leading_to(states, entries, exits)
        return states

    def mending(self, mendable: set[int], sound: set[int]) -> InputError:
        plays = (self.visits.play([start], mendable.__contains__) for start in self.names)
        breaking = next(filter(None, plays))
        mending = self.visits.play([breaking.last], sound.__contains__)
        assert mending is not None
        first, then = breaking.labels, mending.labels
        after = f" after {listed(self.visits.traversals(first))}" if first else ""
        return InputError(
            f"a broken state can be mended: from {quoted(self.names[breaking.first])} it fails "
            f"its checks{after}, and passes them again after {listed(self.visits.traversals(then))}"
            f" (the moves {' '.join(first + then)}); choose other checks"
        )
