"""Checkable gadgets: the postselection of Ani, Chung, Demaine, Diomidova, Hendrickson and Lynch.

At the very end, the agent must make a gadget's checks, one after another. A state in which it
cannot is *broken*. If no broken state can be mended, then a winning agent never leaves the gadget
in one, and we may assume so.
"""

from collections.abc import Collection, Iterable, Iterator, Mapping
from itertools import product

from puzzles.errors import InputError, quoted
from puzzles.model.conditions import TRUE, Not, State, exactly
from puzzles.model.gadget import Assumption, Gadget
from puzzles.model.game import Game
from puzzles.model.machines import listed
from puzzles.model.open_puzzle import CHECKS, OpenPuzzle, leaking
from puzzles.model.traversing import gates, is_away, passage, unreserved
from verify.automata import HIDDEN, reached
from verify.behaviour.machines import check_memory, first_leak
from verify.behaviour.visits import BETWEEN_VISITS, INSIDE, Spot, Visits


def postselection(gadget: Gadget) -> Assumption:
    """The assumption that the gadget is never left broken. This sets the puzzle's `broken`."""
    puzzle = gadget.puzzle
    assert isinstance(puzzle, OpenPuzzle)
    visits = Visits(Game.of(puzzle), gates(gadget, sum(puzzle.checks, ())), check_memory)
    assumed = [each.name for each in gadget.assumptions]  # A claim may do without them.
    named = dict(gadget.game(gadget.starts, assumed).starts)
    named |= gadget.game(gadget.states, assumed).starts
    if first_leak(visits, named.values()):
        puzzle.broken = None
        return Assumption(CHECKS)
    history = _History(gadget, visits, named)
    sound = _passing(gadget, visits, history.states)
    broken = history.states - sound
    if mendable := broken & history.leading_to(sound, visits.ports, visits.ports):
        raise history.mending(mendable, sound)
    puzzle.broken = frozenset(visits.position(number) for number in broken)
    if puzzle.broken & {*gadget.states[gadget.starts[0]].values()}:
        raise InputError(f"the agent cannot make {listed(puzzle.checks)} even from the start")
    # A visit that can only end in a broken state is no part of the gadget's machine either.
    barred = [visits.position(number) for number in history.cut_off_from(sound)]
    return Assumption(CHECKS, always=Not(exactly(*barred)) if barred else TRUE)


def _passing(gadget: Gadget, play: Visits, states: set[int]) -> set[int]:
    """Those of these states from which the agent can make the checks, by reserved ports too."""
    whole, visits = unreserved(gadget), play
    assert isinstance(whole.puzzle, OpenPuzzle)
    checks, leaks = whole.puzzle.checks, whole.puzzle.leaks
    if whole is not gadget:
        visits = Visits(Game.of(whole.puzzle), gates(whole, sum(checks, ())), check_memory)
    firsts = {visits.number(play.position(state)): state for state in states}
    ends, stages = set(firsts), []
    for check in checks:
        entries, exits = passage(whole, visits.ports, check)
        stage = _Spots(visits, product(ends, map(visits.ports.index, entries)), just_one=True)
        # A leak ends a play, so it would pass for a failed check.
        for port, leak in leaks.items():
            if any(map(visits.meeting(leak), (number for number, _ in stage.spots))):
                raise InputError(
                    f"during the check {check} there can be a {leaking(port)}; mend it"
                )
        lasts = {*map(visits.ports.index, exits)}
        ends = {number for number, port in stage.spots if port in lasts}
        stages.append((stage, entries, exits))
    for stage, entries, exits in reversed(stages):
        ends = stage.leading_to(ends, entries, exits)
    return {firsts[number] for number in ends if number in firsts}


class _Spots:
    """Those that the first ones lead to, in one traversal or in any number, and the ways back."""

    def __init__(self, visits: Visits, firsts: Iterable[Spot], just_one: bool) -> None:
        self.visits = visits
        self._before: dict[Spot, list[Spot]] = {}

        def following(spot: Spot) -> Iterator[Spot]:
            for label, after in visits.spots_after(spot):
                if label is HIDDEN:
                    self._before.setdefault(after, []).append(spot)
                if label is HIDDEN or not just_one:
                    yield after

        self.spots = reached(following, firsts)

    def leading_to(
        self, ends: Iterable[int], entries: Collection[str], exits: Collection[str]
    ) -> set[int]:
        """The states from which one traversal between these ports can reach one of `ends`."""
        firsts = {*map(self.visits.ports.index, entries)}
        return {number for number, port in self._back_from(ends, exits) if port in firsts}

    def cut_off_from(self, ends: Iterable[int]) -> set[int]:
        """The positions, with the agent in or out, from which no visit leads to one of `ends`."""
        useful = {number for number, _ in self._back_from(ends, self.visits.ports)}
        return {number for number, _ in self.spots} - useful

    def _back_from(self, ends: Iterable[int], exits: Collection[str]) -> Iterable[Spot]:
        lasts = ((end, self.visits.ports.index(exit)) for end in ends for exit in exits)
        return reached(lambda spot: self._before.get(spot, ()), lasts)


class _History(_Spots):
    """Every state in which the agent can leave the gadget, and every way back from there."""

    def __init__(self, gadget: Gadget, visits: Visits, named: Mapping[str, State]) -> None:
        self.names = {visits.number(state): name for name, state in named.items()}
        firsts = (
            (number, BETWEEN_VISITS if is_away(gadget, visits.position(number)) else INSIDE)
            for number in self.names
        )
        super().__init__(visits, firsts, just_one=False)
        self.states = {number for number, where in self.spots if where == BETWEEN_VISITS}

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
