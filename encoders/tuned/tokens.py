"""Token puzzles, with variables for each place and not for each token.

holds(place, colour), empty(place), special(place)   what is where
waiting(n)                                           at least n bubbles are outside
a>b, r3c4L                                           this track is crossed in this step

This is the whole encoder of 1x1 Rush Hour. Subway Shuffle adds the directions of its edges.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from encoders.base import Encoder, Ladder
from encoders.system import NO, YES, Valuation, simplified
from puzzles.families.tokens import EMPTY, RETURNING, TokenPuzzle, Track
from puzzles.model.conditions import Is, equals

# "At most one" is stated pair by pair, since an invariant has no variables of its own.
MOST_PLACES_PAIRED = 64


class TokenEncoder(Encoder):
    def build(self) -> None:
        assert isinstance(self.game.puzzle, TokenPuzzle)
        self.puzzle = self.game.puzzle
        self.crossed = {track: self.step.variable(track.move) for track in self.puzzle.tracks()}
        self.arriving: dict[int, list[Track]] = defaultdict(list)
        self.leaving: dict[int, list[Track]] = defaultdict(list)
        for track in self.crossed:
            self.arriving[track.head].append(track)
            self.leaving[track.tail].append(track)
        self._declare_latches()

        self.moves_do_not_interfere()
        self.the_token_matches_and_the_head_is_empty()
        self.the_token_moves_and_nothing_else_changes()
        self.the_special_token_is_carried_along()
        self.each_place_holds_one_thing()
        self.a_lone_bubble_and_the_special_token_are_in_one_place()

    def _declare_latches(self) -> None:
        puzzle = self.puzzle
        self.empty: dict[int, int] = {}
        self.holds: dict[int, dict[int, int]] = {}
        self.special: dict[int, int] = {}
        for place in range(puzzle.places):
            tokens, name = puzzle.values(place), puzzle.cell_name(place)
            if EMPTY not in tokens:
                continue
            self.empty[place] = self.latch(f"empty({name})", equals(place, EMPTY))
            self.holds[place] = {
                colour: self.latch(f"holds({name}, {word})", equals(place, *kinds))
                for colour, word in enumerate(puzzle.colours, 1)
                if not set(kinds := puzzle.tokens_of(colour)).isdisjoint(tokens)
            }
            if puzzle.special_token in tokens:
                meaning = equals(place, puzzle.special_token)
                self.special[place] = self.latch(f"special({name})", meaning)
        self.system.derived.update(self.empty.values())
        if (outside := puzzle.outside) is not None:
            atoms = [f"waiting({n})" for n in range(1, puzzle.bubbles + 1)]
            waiting = self.counter(outside, atoms, self.leaving[outside], self.arriving[outside])
            self.empty[outside] = waiting.at_least(1)

    def counter(
        self, variable: int, atoms: Sequence[str], up: Sequence[Track], down: Sequence[Track]
    ) -> Ladder:
        """A number that crossing some tracks raises by one, and crossing others lowers."""
        top = len(atoms)
        rungs = [self.latch(a, Is(variable, range(n, top + 1))) for n, a in enumerate(atoms, 1)]
        ladder = Ladder(0, top, rungs)
        self.system.legal += ladder.order()
        for tracks, has_room in ((up, -ladder.at_least(top)), (down, ladder.at_least(1))):
            for crossed in self.literals(tracks):
                self.step.require(-crossed, has_room)
        for n, rung in enumerate(rungs, 1):
            self.step.evolve(
                rung,
                [self.step.all([x, ladder.at_least(n - 1)]) for x in self.literals(up)],
                [self.step.all([x, -ladder.at_least(n + 1)]) for x in self.literals(down)],
            )
        return ladder

    def literals(self, tracks: Sequence[Track], colour: int | None = None) -> list[int]:
        return [self.crossed[track] for track in tracks if colour in (None, track.colour)]

    def moves_do_not_interfere(self) -> None:
        """One move at a time or, in parallel, one at each place."""
        system = self.system
        system.actions = list(self.crossed.values())
        system.counters = [self.literals(tracks) for tracks in self.arriving.values()]
        if system.parallel:
            for place in self.empty:
                self.step.at_most_one(self.literals(self.arriving[place] + self.leaving[place]))
        else:
            self.step.at_most_one(system.actions)
        system.wasteful = [
            (crossed, self.crossed[back])
            for track, crossed in self.crossed.items()
            # The special token might go out, and an ordinary one come back.
            if self.puzzle.outside not in (track.tail, track.head)
            or track.colour != self.puzzle.special_colour
            for back in self.leaving[track.head]
            if (back.move, back.colour) == (self.puzzle.undo(track.move), track.colour)
        ]

    def the_token_matches_and_the_head_is_empty(self) -> None:
        for track, crossed in self.crossed.items():
            self.step.require(-crossed, self.empty[track.head])
            if track.tail != self.puzzle.outside:
                self.step.require(-crossed, self.holds[track.tail][track.colour])

    def the_token_moves_and_nothing_else_changes(self) -> None:
        for place, latches in self.holds.items():
            arriving, leaving = self.arriving[place], self.leaving[place]
            self.step.evolve(self.empty[place], self.literals(leaving), self.literals(arriving))
            for colour, holds in latches.items():
                self.step.evolve(
                    holds, self.literals(arriving, colour), self.literals(leaving, colour)
                )

    def the_special_token_is_carried_along(self) -> None:
        def carries_it(track: Track) -> int:
            return YES if track.move.endswith(RETURNING) else self.special.get(track.tail, NO)

        for place, special in self.special.items():
            brought = [
                self.step.all([self.crossed[track], carries_it(track)])
                for track in self.arriving[place]
                if track.colour == self.puzzle.special_colour
            ]
            self.step.evolve(special, brought, self.literals(self.leaving[place]))
        for track, crossed in self.crossed.items():
            if track.move.endswith(RETURNING):
                self.step.require(-crossed, -self.step.any(self.special.values()))

    def each_place_holds_one_thing(self) -> None:
        for place, latches in self.holds.items():
            self._exactly_one([self.empty[place], *latches.values()])
        for place, special in self.special.items():
            assert self.puzzle.special_colour is not None
            self.system.lemmas.append([-special, self.holds[place][self.puzzle.special_colour]])

    def a_lone_bubble_and_the_special_token_are_in_one_place(self) -> None:
        if self.puzzle.bubbles == 1:
            self._exactly_one(list(self.empty.values()))
        if self.special:
            self._exactly_one(list(self.special.values()), or_none=self.puzzle.outside is not None)

    def _exactly_one(self, latches: list[int], or_none: bool = False) -> None:
        if not or_none:
            self.system.lemmas += simplified([latches])
        if len(latches) <= MOST_PLACES_PAIRED:
            self.system.lemmas += simplified(
                [-one, -other] for one, other in combinations(latches, 2)
            )

    def move(self, name: str) -> int:
        return self.step.any(self.literals(self.puzzle.tracks_named(name)))

    def labels(self, true: Valuation) -> list[str]:
        return [track.move for track, crossed in self.crossed.items() if true(crossed)]
