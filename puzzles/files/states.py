"""The [states] of a gadget file."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, product
from typing import Any

from puzzles.errors import IllegalMove, InputError, quoted, unknown
from puzzles.files.mentions import mentions_state
from puzzles.files.plays import read_move, read_turn, read_walk
from puzzles.model.conditions import Is, Join, Not, State
from puzzles.model.gadget import Gadget, Unplayable
from puzzles.model.open_puzzle import OpenPuzzle
from puzzles.model.positions import MOST_POSITIONS, TooMany, differences, listed
from puzzles.model.puzzle import Puzzle
from puzzles.model.vocabulary import RESERVED, Vocabulary
from puzzles.text.documents import NAME, Table

DRAWN = "start"
MAX_POSITIONS = 4096
MOST_READINGS_TRIED = 1000


def read_states(document: Table, gadget: Gadget) -> None:
    """Fill in the gadget's named states and its starts."""
    tables, puzzle = document.table("states"), gadget.puzzle
    states = _States(gadget)
    own = puzzle.named_states if isinstance(puzzle, OpenPuzzle) else {}
    for name, state in own.items():
        states.add(name, [state])
    unnamed = not own and not any(definition == {} for definition in tables.data.values())
    if unnamed:
        if DRAWN in tables:
            raise tables.error(f'"{DRAWN}" names the drawing; rename this state', DRAWN)
        with document.reading("edges"):
            states.add(DRAWN, states.drawn())
    for name in tables.data:
        with tables.reading(name, "state"):
            if name in RESERVED or name in own or not re.fullmatch(NAME, name):
                raise InputError("a state needs a name of letters, digits and _ that is no keyword")
            states.read(name, tables.table(name))
    gadget.named = tuple(gadget.states)
    if unnamed and tables.data and not mentions_state(document.data, DRAWN):
        gadget.named = tuple(tables.data)
        if all(puzzle.start not in gadget.states[name].values() for name in gadget.named):
            cause = "the drawing is not among the states, so no claim starts there"
            tables.warn(f"{cause}; to name it, add a state such as drawn = {{}}")
    usual = [*list(own)[:1], *tables.data] if own else gadget.named
    gadget.starts = tuple(read_state_names(document, "starts", gadget) or usual)
    if "glued" not in document:  # A part has answered for its own.
        gadget.idle_neighbours = tuple(states.idle_neighbours(document))


def starts_implied(data: Mapping[str, Any]) -> dict[str, list[str]]:
    """The key that keeps the drawing a start when only the claims spoke of it, and are dropped."""
    states = data.get("states")
    if "starts" in data or not isinstance(states, dict) or {} in states.values():
        return {}
    is_spoken_of = data.get("puzzle") != "machine" and mentions_state(data, DRAWN)
    return {"starts": [DRAWN, *states]} if is_spoken_of else {}


def read_state_names(table: Table, key: str, gadget: Gadget) -> list[str] | None:
    if key in table and not table.texts(key):
        raise table.error(f"{key} lists no state, so there would be nothing to check", key)
    return read_names(table, key, "state", gadget.states) or None


def read_names(table: Table, key: str, what: str, known: Collection[str]) -> list[str]:
    for name in (names := table.texts(key)):
        if name not in known:
            raise table.error(unknown(what, name, known).cause, name)
    return names


class _States:
    """`bases` are a state's positions before the neighbours play: one, unless cells are open."""

    def __init__(self, gadget: Gadget) -> None:
        self.gadget, self.puzzle = gadget, gadget.puzzle
        self.bases: dict[str, list[State]] = {}
        self.as_drawn: list[State] = []
        self.played: set[tuple[str, str, tuple[str, ...]]] = set()
        self.plays = [
            (port.name, play, moves)
            for port in gadget.ports
            for play in port.neighbour
            for moves in dict.fromkeys([play, tuple(map(self.puzzle.undo, reversed(play)))])
            if None not in moves
        ]

    @cached_property
    def words(self) -> Vocabulary:
        return Vocabulary(self.puzzle)

    def drawn(self) -> list[State]:
        if not self.as_drawn:
            start, cells = self.puzzle.start, self.puzzle.open_cells
            self.as_drawn = self._completions(start, cells) if cells else [start]
        return self.as_drawn

    def _completions(self, state: State, cells: Sequence[int]) -> list[State]:
        try:
            return listed(self.puzzle.completions(state, cells))
        except TooMany as error:
            raise InputError(f"{error.cause}; leave fewer edges open") from None

    def read(self, name: str, table: Table) -> None:
        if isinstance(self.puzzle, OpenPuzzle) and name in self.puzzle.states_by_parts:
            return self.add(name, [self.puzzle.states_by_parts[name]])
        table.allow(("from", "turn", "walk", "play", "set"))
        puzzle, origin = self.puzzle, table.get("from", str)
        ways = [key for key in table.data if key != "from"]
        if len(ways) > 1:
            raise InputError(f"it has both {ways[0]} and {ways[1]}; name a state in between")
        if origin is not None and origin not in self.bases:
            raise unknown("earlier state", origin, self.bases)
        moves = (
            *(read_turn(puzzle, table.need("turn", str)) if "turn" in table else ()),
            *(read_walk(puzzle, table.need("walk", str)) if "walk" in table else ()),
            *(read_move(puzzle, word) for text in table.texts("play") for word in text.split()),
        )
        text = table.get("set", str)
        if not (bases := self.drawn() if origin is None else self.bases[origin]):
            earlier = next(each for each in self.gadget.unplayable if each.name == origin)
            reason = f"it comes from {origin}, which cannot be played"
            return self._give_up(earlier._replace(name=name, reason=reason))
        if "play" in table and not moves:
            raise InputError("play lists no move; name one")
        if text is not None:
            return self.add(name, self._assigned(bases, text, table))
        starts = tuple(bases)
        for number, move in enumerate(moves, 1):
            if not (bases := [s for base in bases for s in _played(puzzle, base, [move])]):
                reason = f"move {number}, {move}, is not legal"
                return self._give_up(Unplayable(name, reason, origin, starts, moves[:number]))
        return self.add(name, bases)

    def _give_up(self, state: Unplayable) -> None:
        self.gadget.unplayable.append(state)
        self.bases[state.name], self.gadget.states[state.name] = [], {}

    def _assigned(self, bases: list[State], text: str, table: Table) -> list[State]:
        puzzle, fitting = self.puzzle, _fitting(self.words, text)
        readings = [_readings(puzzle, base, fitting) for base in bases]
        firsts = [next(each) for each in readings]
        if puzzle.open_cells and bases is self.as_drawn:
            found = self._completions(firsts[0], [c for c in puzzle.open_cells if c not in fitting])
        else:
            found = [state for state in firsts if not puzzle.fault(state)]
        if not found:
            raise InputError(f"it is no legal position: {puzzle.fault(firsts[0])}")
        others = (
            each for each in islice(readings[0], MOST_READINGS_TRIED) if not puzzle.fault(each)
        )
        if puzzle.is_plain_change(bases[0], firsts[0]):
            others = (each for each in others if puzzle.is_plain_change(bases[0], each))
        if any(others):
            table.doubt(f"several positions meet {quoted(text)}; add atoms to leave one", text)
        return found

    def add(self, name: str, bases: list[State]) -> None:
        """The bases, and all that the neighbours' plays, forwards or backwards, make of them."""
        self.bases[name] = bases
        changes = differences(self.puzzle, bases, bases[0])
        names = ("+".join([name, *words]).replace("=", ".") for words in changes)
        labels = dict(zip(bases, names, strict=True))
        pending, taken = list(labels), set(labels.values())
        most = MAX_POSITIONS if len(bases) == 1 else MOST_POSITIONS
        for position in pending:
            for port, play, moves in self.plays:
                for after in _played(self.puzzle, position, moves):
                    self.played.add((name, port, play))
                    if after not in labels:
                        label = f"{labels[position]}+{port}"
                        labels[after] = f"{label}#{len(labels)}" if label in taken else label
                        taken.add(labels[after])
                        pending.append(after)
            if len(labels) > most:
                raise InputError(f"the neighbours give it more than {most} positions")
        self.gadget.states[name] = {label: position for position, label in labels.items()}

    def idle_neighbours(self, document: Table) -> Iterator[str]:
        if not self.plays:
            return
        played = {(port, play) for name, port, play in self.played if name in self.gadget.named}
        for port, table in zip(self.gadget.ports, document.tables("ports"), strict=True):
            for play, text in zip(port.neighbour, table.texts("neighbour"), strict=True):
                if (port.name, play) not in played:
                    cause = f"the neighbour's play {quoted(text)} is legal in no named state"
                    yield str(table.error(f"{cause}; mend it or remove it", text))


def _played(puzzle: Puzzle, state: State, moves: Sequence[str | None]) -> list[State]:
    try:
        return [puzzle.replay(filter(None, moves), state)]
    except IllegalMove:
        return []


def _fitting(words: Vocabulary, text: str) -> dict[int, Sequence[int]]:
    """The values that a `set` leaves to each cell that it speaks of."""
    puzzle, condition = words.puzzle, words.condition(text)
    parts = condition.parts if isinstance(condition, Join) and condition.every else (condition,)
    fitting: dict[int, Sequence[int]] = {}
    for part in parts:
        atom = part.part if isinstance(part, Not) else part
        if not isinstance(atom, Is):
            raise InputError('set takes atoms about one thing each, joined by "and"')
        so_far = fitting.get(atom.variable, puzzle.values(atom.variable))
        fitting[atom.variable] = [v for v in so_far if (v in atom.values) == (atom is part)]
    if not all(fitting.values()):
        raise InputError(f"no position meets {quoted(text)}")
    return fitting


def _readings(puzzle: Puzzle, state: State, fitting: dict[int, Sequence[int]]) -> Iterator[State]:
    """The state with every cell that does not fit changed so that it does, in each way."""
    changing = {cell: values for cell, values in fitting.items() if state[cell] not in values}
    for values in product(*changing.values()):
        new = dict(zip(changing, values, strict=True))
        yield tuple(new.get(cell, old) for cell, old in enumerate(state))
