"""A play, gone through move by move to tell what happens in it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from gadgetcheck.explaining.explanation import Moment
from puzzles.errors import InputError
from puzzles.model.conditions import Condition, Is, State, holds
from puzzles.model.gadget import Event
from puzzles.model.ports import Crossing
from puzzles.model.puzzle import Puzzle
from puzzles.model.vocabulary import Vocabulary


class Play(NamedTuple):
    puzzle: Puzzle
    start: State
    moves: Sequence[str]

    def states(self) -> Iterator[Sequence[int]]:
        """Before each move, and at the end. It is one list throughout, since boards can be huge."""
        state = list(self.start)
        for move in self.moves:
            yield state
            for cell, value in self.puzzle.effect(state, move) or ():
                state[cell] = value
        yield state

    def after(self, played: int | None = None) -> State:
        return self.puzzle.replay(self.moves[:played], self.start)

    def events(self, events: Iterable[Event]) -> list[Moment]:
        shown: dict[str, list[Event]] = {}
        for event in events:
            for move in event.moves:
                shown.setdefault(move, []).append(event)
        return [
            Moment(played, event.name)
            for played, (move, state) in enumerate(zip(self.moves, self.states(), strict=False), 1)
            for event in shown.get(move, ())
            if holds(event.when, state)
        ]

    def visits(self, gates: Mapping[str, Crossing]) -> list[Moment]:
        """Each traversal, such as "a > b", at the moment when it ends."""
        visits, entry = [], ""
        for played, move in enumerate(self.moves, 1):
            entry = next((port for port in gates if move in gates[port].enter), entry)
            exits = (port for port in gates if move in gates[port].leave)
            visits += [Moment(played, f"{entry} > {port}") for port in exits]
        return visits


def differences(puzzle: Puzzle, before: State, after: State) -> dict[int, str]:
    """Each cell that differs, with a phrase that says how."""
    phrases, name = {}, puzzle.value_name
    for cell, (old, new) in enumerate(zip(before, after, strict=True)):
        if old != new:
            phrases[cell] = f"{puzzle.cell_name(cell)} is {name(cell, new)} (was {name(cell, old)})"
    # A cell that only counts, such as the edges that point one way, is better told by an atom.
    counters = {cell for cell in phrases if name(cell, after[cell]).isdecimal()}
    for text, atom in _atoms_about_counts(puzzle) if counters else ():
        if isinstance(atom, Is) and atom.variable in counters:
            was, now = holds(atom, before), holds(atom, after)
            if was != now and (now or text.startswith("empty")):
                phrases[atom.variable] = f"{text} is now {str(now).lower()}"
    return phrases


def as_they_are(puzzle: Puzzle, state: State, cells: Iterable[int]) -> list[str]:
    """A phrase for each of these cells. Here too, an atom speaks for one that only counts."""
    phrases = {c: f"{puzzle.cell_name(c)} is {puzzle.value_name(c, state[c])}" for c in cells}
    counters = {cell for cell in phrases if puzzle.value_name(cell, state[cell]).isdecimal()}
    for text, atom in _atoms_about_counts(puzzle) if counters else ():
        if isinstance(atom, Is) and atom.variable in counters and holds(atom, state):
            phrases[atom.variable] = f"{text} is true"
    return list(phrases.values())


def _atoms_about_counts(puzzle: Puzzle) -> Iterator[tuple[str, Condition]]:
    words, ends = Vocabulary(puzzle), [link[:2] for link in puzzle.graph() or ()]
    ways = [f"points({a}, {b})" for pair in ends for a, b in (pair, pair[::-1])]
    for text in ("empty(outside)", *ways):
        with suppress(InputError):
            yield text, words.condition(text)
