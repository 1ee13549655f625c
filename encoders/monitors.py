"""Monitors: latches that remember enough of a play to turn a claim into a set of bad states.

A monitor can tell a move and its undoing from no move at all, so it says which steps it
has `noticed`. Around those, nothing is pruned.
"""

from collections.abc import Iterable, Iterator, Mapping
from itertools import combinations

from encoders.base import Encoder
from encoders.system import PAIRWISE_LIMIT, YES, then
from puzzles.model.conditions import Condition, Not, State, exactly
from puzzles.model.watcher import Reaction, Watcher


class DeadEndMonitor:
    """Picks one use of `move`, and follows the play from there until `over` holds.

    watching        the chosen move has been made
    escaped         since then, one of `exits` has been made
    changed(atom)   the atom differs from what it was before the chosen move

    The basis determines the state, so only its atoms need a `changed`.
    """

    def __init__(
        self, encoder: Encoder, move: str, when: Condition, over: Condition, exits: Iterable[str]
    ) -> None:
        self.encoder = encoder
        system, step, observe = encoder.system, encoder.step, encoder.system.observe
        basis = system.basis
        self.watching = watching = system.latch("watching")
        self.escaped = escaped = system.latch("escaped")
        self.changed = {x: system.latch(f"changed({system.atoms[x]})") for x in basis}

        for latch in (watching, escaped, *self.changed.values()):
            system.start.require(-latch)
        begins = step.variable("the chosen move")
        for needed in (-watching, encoder.move(move), encoder.literal(when, step)):
            step.require(-begins, needed)
        step.evolve(watching, [begins], [])
        escapes = step.all([then(watching), encoder.any_move(exits)])
        step.evolve(escaped, [escapes], [])
        system.noticed = step.any([begins, escapes])
        for latch, changed in self.changed.items():
            flips = step.any([step.all([latch, -then(latch)]), step.all([-latch, then(latch)])])
            toggles = step.all([then(watching), flips])
            step.evolve(changed, [step.all([toggles, -changed])], [step.all([toggles, changed])])
        ended = step.any([escaped, step.all([watching, encoder.literal(over, step)])])
        step.require(-ended, -step.any(system.actions))

        system.lemmas += [[watching, -latch] for latch in (escaped, *self.changed.values())]
        differs = observe.any(self.changed.values())
        returned = observe.all([watching, encoder.literal(over, observe)])
        astray = observe.any([escaped, observe.all([returned, differs])])
        encoder.look_for(astray)

    def cube(self, state: State, before: State | None, escaped: bool) -> list[int]:
        """The literals of a state that is being compared with `before`, if that is not None."""
        now = self.encoder.cube(state)
        differing = set() if before is None else {*map(abs, {*now} - {*self.encoder.cube(before)})}
        return [
            *now,
            -self.watching if before is None else self.watching,
            self.escaped if escaped else -self.escaped,
            *(bit if latch in differing else -bit for latch, bit in self.changed.items()),
        ]


class WatcherMonitor:
    """Runs a specification beside the play, with a latch `mode(name)` for each of its modes."""

    def __init__(self, encoder: Encoder, watcher: Watcher, first: Mapping[State, int]) -> None:
        self.encoder = encoder
        system, step, observe = encoder.system, encoder.step, encoder.system.observe
        self.modes = [system.latch(f"mode({mode.name})") for mode in watcher]
        for number, latch in enumerate(self.modes):
            starts = exactly(*(state for state, mode in first.items() if mode == number))
            begins = (
                YES if len(starts.states) == len(first) else encoder.literal(starts, system.start)
            )
            system.start.require(-begins, latch)
            system.start.require(begins, -latch)
        arriving: list[list[int]] = [[] for _ in watcher]
        leaving: list[list[int]] = [[] for _ in watcher]
        for source, mode in enumerate(watcher):
            for (moves, when, target), rivals in _with_rivals(mode.reactions):
                if target != source:
                    applies = self._applies(moves, when)
                    unrivalled = [-step.all(self._applies(*rival[:2])) for rival in rivals]
                    reacts = step.all([self.modes[source], *applies, *unrivalled])
                    leaving[source].append(reacts)
                    arriving[target].append(reacts)
        for latch, raised_by, lowered_by in zip(self.modes, arriving, leaving, strict=True):
            step.evolve(latch, raised_by, lowered_by)
        system.noticed = step.any(reacts for each in leaving for reacts in each)

        if len(self.modes) <= PAIRWISE_LIMIT:
            system.legal += [self.modes, *combinations([-latch for latch in self.modes], 2)]
        objections = [
            observe.all([latch, encoder.literal(mode.forbidden, observe)])
            for latch, mode in zip(self.modes, watcher, strict=True)
        ]
        encoder.look_for(observe.any(objections))

    def _applies(self, moves: frozenset[str] | None, when: Condition) -> list[int]:
        encoder, step = self.encoder, self.encoder.step
        moved = step.any(encoder.system.actions) if moves is None else encoder.any_move(moves)
        return [moved, encoder.literal(when, step)]

    def cube(self, state: State, mode: int) -> list[int]:
        modes = (latch if i == mode else -latch for i, latch in enumerate(self.modes))
        return [*self.encoder.cube(state), *modes]


def _with_rivals(reactions: Iterable[Reaction]) -> Iterator[tuple[Reaction, list[Reaction]]]:
    """Each reaction, and the earlier ones that might apply to the same move, and would win.

    No play meets two at once. But induction also looks at states that no play reaches.
    """
    earlier: dict[str, list[Reaction]] = {}
    for reaction in reactions:
        moves, when = sorted(reaction.moves or ()), reaction.when
        rivals = dict.fromkeys(other for move in moves for other in earlier.get(move, ()))
        yield (
            reaction,
            [other for other in rivals if when != Not(other.when) and Not(when) != other.when],
        )
        for move in moves:
            earlier.setdefault(move, []).append(reaction)
