"""The rule that Subway Shuffle and 1x1 Rush Hour share: a token follows a track of its colour.

Cell p says what place p holds: EMPTY, a colour counted from 1, or `special_token`. An open
gadget has one more place, `outside`. It always has the token wanted, and its cell counts the
bubbles that are out there. Cells after that count the edges that point one way.
"""

from abc import abstractmethod
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from puzzles.errors import InputError, quoted, unknown
from puzzles.model.conditions import FALSE, Condition, Is, Not, Outside, State, all_of, equals
from puzzles.model.ports import Crossing
from puzzles.model.puzzle import Atoms, Move, Puzzle, Walker
from puzzles.text.documents import Table

EMPTY = 0
OUTSIDE = "outside"
# Ends the name of a move that brings the special token, not an ordinary one, back from outside.
RETURNING = "*"
MOST_BUBBLES = 1000


class Track(NamedTuple):
    """A way for a token to go from `tail` to `head`.

    If the edge has a direction, crossing it adds `turn` to the variable `counter`, which must
    stay within its values.
    """

    move: str
    tail: int
    head: int
    colour: int
    counter: int | None = None
    turn: int = 0


class TokenPuzzle(Puzzle):
    colours: tuple[str, ...]
    # Colours that the file lists, though no edge or token has them, as after sealing a port.
    unused_colours: Collection[str] = ()
    places: int
    outside: int | None = None
    bubbles: int
    special_colour: int | None = None

    @abstractmethod
    def place(self, name: str) -> int:
        """The place of this name. Raises InputError if there is none."""

    @abstractmethod
    def tracks_into(self, place: int) -> Sequence[Track]: ...

    @abstractmethod
    def tracks_named(self, move: str) -> Sequence[Track]:
        """The tracks that go by this name. They differ in colour."""

    @abstractmethod
    def step_of_bubble(self, here: str, there: str) -> str:
        """The name of the move that takes a bubble from `here` to `there`."""

    @abstractmethod
    def undo(self, name: str) -> str:
        """Two ways out may have one effect. The way back is through the same one."""

    def walk(self, places: Sequence[str]) -> tuple[str, ...]:
        return tuple(self.step_of_bubble(here, there) for here, there in pairwise(places))

    def walker_before(self, name: str) -> list[Condition]:
        return [self.is_empty(self.tracks_named(name)[0].head)]

    def crossing(self, vertex: str, enter: str) -> Crossing:
        """The way through a port by which this move brings a bubble in."""
        back = self.undo(enter)
        leave = frozenset(move for move in (back, back + RETURNING) if self.tracks_named(move))
        return Crossing("", vertex, frozenset([enter]), leave)

    def settle_bubbles(self, inside: int, total: int | None) -> int:
        """Fix the number of bubbles, and return how many of them start outside."""
        if self.outside is None and total not in (None, inside):
            raise InputError("bubbles needs [[ports]]: a closed puzzle has no outside")
        self.bubbles = inside if self.outside is None else total or max(inside, 1)
        if self.bubbles < inside:
            raise InputError(f"bubbles = {total}, but {inside} places inside are empty")
        self.walker = Walker(EMPTY, self.places) if self.bubbles == 1 else None
        return self.bubbles - inside

    @property
    def special_token(self) -> int:
        return len(self.colours) + 1

    def tokens_of(self, colour: int) -> tuple[int, ...]:
        return (colour, self.special_token) if colour == self.special_colour else (colour,)

    def tracks(self) -> Iterator[Track]:
        for place in range(self.places + (self.outside is not None)):
            yield from self.tracks_into(place)

    def with_return(self, track: Track) -> list[Track]:
        """The track and, if the special token could come back along it, its twin for that."""
        if track.tail != self.outside or track.colour != self.special_colour:
            return [track]
        return [track, track._replace(move=track.move + RETURNING)]

    def all_moves(self) -> Iterator[str]:
        return iter(dict.fromkeys(track.move for track in self.tracks()))

    def lead(self, cell: int, value: int) -> Iterator[Move]:
        """A place that has room leads the moves into it."""
        if (value > 0) if cell == self.outside else (value == EMPTY and cell < self.places):
            for track in self.tracks_into(cell):
                yield from self._crossings(track, value)

    def _crossings(self, track: Track, room: int) -> Iterator[Move]:
        """A move for each token that could take the track, and each count of its edges."""
        name, tail, head, _, counter, turn = track
        counts = () if counter is None else self.values(counter)
        for token, before, after, absent in self._departures(track):
            needs = (equals(head, room), equals(tail, before), *absent)
            sets = ((tail, after), (head, room - 1 if head == self.outside else token))
            if counter is None:
                yield Move(name, needs, sets)
                continue
            for n in counts:
                if n + turn in counts:
                    yield Move(name, (*needs, equals(counter, n)), (*sets, (counter, n + turn)))

    def _departures(self, track: Track) -> Iterator[tuple[int, int, int, list[Is]]]:
        """The token, its tail's value before and after, and what else it needs."""
        special = self.special_token
        if track.tail != self.outside:
            yield track.colour, track.colour, EMPTY, []
            if track.colour == self.special_colour and track.tail in self.special_range:
                yield special, special, EMPTY, []
        elif not track.move.endswith(RETURNING):
            yield from ((track.colour, n, n + 1, []) for n in range(self.bubbles))
        elif track.tail in self.special_range:
            inside = sorted(self.special_range - {track.tail, track.head})
            absent = [Is(place, Outside(special, special)) for place in inside]
            yield from ((special, n, n + 1, absent) for n in range(self.bubbles))

    def leaders_of(self, name: str) -> Iterable[int]:
        return [track.head for track in self.tracks_named(name)[:1]]

    def leading(self, state: Sequence[int]) -> Iterator[int]:
        away = 0 if self.outside is None else state[self.outside]
        if self.outside is not None and away:
            yield self.outside
        place = -1
        for _ in range(self.bubbles - away):
            place = state.index(EMPTY, place + 1)
            yield place

    @property
    def leaders(self) -> Sequence[int]:
        cells = range(self.places if self.walker else 0, self.places + (self.outside is not None))
        return [cell for cell in cells if self.tracks_into(cell)]

    def value_name(self, cell: int, value: int) -> str:
        words = ("empty", *self.colours, "special", "wall")
        return words[value] if cell < self.places else str(value)

    @cached_property
    def special_range(self) -> frozenset[int]:
        """The places joined to the special token's by tracks of its colour."""
        if self.special_colour is None:
            return frozenset()
        pending = [self.start.index(self.special_token)]
        seen = set(pending)
        while pending:
            for track in self.tracks_into(pending.pop()):
                if track.colour == self.special_colour and track.tail not in seen:
                    seen.add(track.tail)
                    pending.append(track.tail)
        return frozenset(seen)

    def values(self, variable: int) -> Sequence[int]:
        if variable == self.outside:
            return range(self.bubbles + 1)
        tokens = {EMPTY, self.start[variable], *(t.colour for t in self.tracks_into(variable))}
        if variable in self.special_range:
            tokens.add(self.special_token)
        return sorted(tokens)

    def is_plain_change(self, before: State, after: State) -> bool:
        """A colour may mean the special token too, but not if that can stay where it is."""
        special, inside = self.special_token, range(self.places)
        return all((before[place] == special) == (after[place] == special) for place in inside)

    def may_begin(self, cells: Sequence[int]) -> bool:
        inside = cells[: self.places]
        if len(cells) < self.places + (self.outside is not None):
            return inside.count(EMPTY) <= self.bubbles and inside.count(self.special_token) < 2
        return self.fault(tuple(cells)) is None

    def fault(self, state: State) -> str | None:
        inside = state[: self.places]
        bubbles = inside.count(EMPTY) + (0 if self.outside is None else state[self.outside])
        if bubbles != self.bubbles:
            return f"it has {bubbles} bubbles, and the puzzle has {self.bubbles}"
        copies = inside.count(self.special_token)
        if self.special_colour and (
            copies > 1 or (not copies and self.outside not in self.special_range)
        ):
            return f"it has {copies} special tokens"
        return None

    def atoms(self) -> Atoms:
        return {
            "holds(place, colour)": self._holds,
            "empty(place)": lambda name: self.is_empty(self.place(name)),
            "special(place)": self._special,
            "waiting(count)": self._waiting,
        }

    def colour(self, name: str) -> int:
        if name.lower() not in self.colours:
            raise unknown("colour", name, self.colours)
        return self.colours.index(name.lower()) + 1

    def is_empty(self, place: int) -> Condition:
        return Not(equals(place, 0)) if place == self.outside else equals(place, EMPTY)

    def _holds(self, name: str, colour: str) -> Condition:
        if (place := self.place(name)) == self.outside:
            raise InputError(f"{quoted(name)} is outside, where tokens have no fixed colour")
        if colour.lower() in self.unused_colours:
            return FALSE
        return equals(place, *self.tokens_of(self.colour(colour)))

    def escaped(self) -> Condition:
        return self._special(OUTSIDE) if self.special_colour and self.outside is not None else FALSE

    def _special(self, name: str) -> Condition:
        if self.special_colour is None:
            raise InputError("there is no special token; give the puzzle a goal")
        if (place := self.place(name)) != self.outside:
            return equals(place, self.special_token)
        inside = sorted(self.special_range - {place})
        return all_of(Not(equals(other, self.special_token)) for other in inside)

    def _waiting(self, count: str) -> Condition:
        if self.outside is None:
            return FALSE
        return Is(self.outside, range(read_count(count), self.bubbles + 1))


def read_count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) < 10):
        raise InputError(f"{quoted(text)} is not a count; write a whole number")
    return int(text)


def read_bubbles(document: Table) -> int | None:
    bubbles = document.get("bubbles", int)
    if bubbles is not None and not 1 <= bubbles <= MOST_BUBBLES:
        raise document.error(f"bubbles should be from 1 to {MOST_BUBBLES}", "bubbles")
    return bubbles
