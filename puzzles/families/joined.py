"""Puzzles of any families side by side, which hinder each other only through predicates.

This is what parts whose ports are predicates are written out as. The cells and moves are those of
the `pieces`, each after its piece's name and a dot. No move may make both predicates of a pair
in `apart` true, or change one in `constant`.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple, Self

from puzzles.errors import InputError, quoted
from puzzles.families.keys import graphs
from puzzles.model.conditions import (
    FALSE,
    TRUE,
    Condition,
    Is,
    Join,
    Not,
    State,
    all_of,
    any_of,
    cells_of,
    equals,
    holds,
)
from puzzles.model.layout import Layout
from puzzles.model.open_puzzle import OpenPuzzle
from puzzles.model.positions import given, listed
from puzzles.model.predicates import Atom
from puzzles.model.puzzle import Atoms, Move, Puzzle, look_up
from puzzles.model.vocabulary import Vocabulary
from puzzles.text.documents import Table

NO_BOARD = "the parts are joined by their ports' predicates, and no board was built"
# All that a piece's puzzle may need beside its family's own keys.
PIECE_KEYS = ("puzzle", "goal", "ports", "define")


class Piece(NamedTuple):
    """Its cells are those of the whole from `first` on."""

    name: str
    puzzle: Puzzle
    first: int

    @property
    def cells(self) -> range:
        return range(self.first, self.first + len(self.puzzle.start))

    def of(self, state: Sequence[int]) -> State:
        return tuple(state[self.first : self.first + len(self.puzzle.start)])

    def shifted(self, condition: Condition) -> Condition:
        if isinstance(condition, Is):
            return Is(self.first + condition.variable, condition.values)
        if isinstance(condition, Not):
            return Not(self.shifted(condition.part))
        assert isinstance(condition, Join)  # Only a named state speaks of all cells at once.
        return Join(condition.every, tuple(map(self.shifted, condition.parts)))


class Joined(Puzzle):
    kind = "joined-by-predicates"
    keys = ("pieces", "cells", "apart", "constant", "positions")
    caveats = (NO_BOARD,)

    def __init__(self, puzzles: Mapping[str, Puzzle]) -> None:
        self.pieces: dict[str, Piece] = {}
        self._owner: list[Piece] = []
        self._names: list[str] = []
        for name, puzzle in puzzles.items():
            self.pieces[name] = piece = Piece(name, puzzle, len(self._owner))
            self._owner += [piece] * len(puzzle.start)
            self._names += _words(f"{name}.{puzzle.cell_name(c)}" for c in range(len(puzzle.start)))
        self.start = tuple(value for puzzle in puzzles.values() for value in puzzle.start)
        self.open_cells = [p.first + c for p in self.pieces.values() for c in p.puzzle.open_cells]
        self.positions: graphs.Positions = {}
        self.written: dict[str, Any] = {}
        self._value_names: dict[int, dict[int, str]] = {}
        self._apart: list[Condition] = []
        # By a cell that it reads: each predicate, and the other of its pair if it has one.
        self._watched: dict[int, list[tuple[Condition, Condition | None]]] = {}

    def keep_apart(self, one: Condition, other: Condition) -> None:
        self._apart.append(Not(all_of([one, other])))
        self._watch(one, other)
        self._watch(other, one)

    def keep_constant(self, condition: Condition) -> None:
        self._watch(condition, None)

    def _watch(self, condition: Condition, other: Condition | None) -> None:
        for cell in cells_of(condition):
            self._watched.setdefault(cell, []).append((condition, other))

    def values(self, cell: int) -> Sequence[int]:
        piece = self._owner[cell]
        return piece.puzzle.values(cell - piece.first)

    def cell_name(self, cell: int) -> str:
        return self._names[cell]

    def value_name(self, cell: int, value: int) -> str:
        if cell not in self._value_names:
            (_, puzzle, first), values = self._owner[cell], self.values(cell)
            words = _words(puzzle.value_name(cell - first, each) for each in values)
            self._value_names[cell] = dict(zip(values, words, strict=True))
        return self._value_names[cell][value]

    def lead(self, cell: int, value: int) -> Iterator[Move]:
        name, puzzle, first = self._owner[cell]
        for own in puzzle.moves_led_by(cell - first, value):
            needs = tuple(Is(first + at, values) for at, values in own.needs)
            move = Move(f"{name}.{own.name}", needs, tuple((first + c, v) for c, v in own.sets))
            cases = self._cases(move, all_of(self._demands(move)))
            yield from (case for case in cases if value in case.needs[0].values)

    def _demands(self, move: Move) -> Iterator[Condition]:
        """What must hold before the move, beside its own needs."""
        watched = dict.fromkeys(w for cell, _ in move.sets for w in self._watched.get(cell, ()))
        for condition, other in watched:
            fitting = {cell: self._fitting(move, cell) for cell in cells_of(condition)}
            known = {cell: values[0] for cell, values in fitting.items() if len(values) == 1}
            before, after = given(condition, known), given(condition, known | dict(move.sets))
            if before == after:
                continue
            if other is None:
                yield any_of([all_of([before, after]), all_of([Not(before), Not(after)])])
            else:
                yield Not(all_of([after, given(other, dict(move.sets))]))

    def _fitting(self, move: Move, cell: int) -> list[int]:
        needed = [values for at, values in move.needs if at == cell]
        return [value for value in self.values(cell) if all(value in each for each in needed)]

    def _cases(self, move: Move, demand: Condition) -> Iterator[Move]:
        """A need is about one cell. So the move is split by cells, until the demand is decided."""
        pending = [(move, given(demand, {}))]
        while pending:
            move, demand = pending.pop()
            if demand == TRUE:
                yield move
            elif demand != FALSE:
                cell, cases = next(iter(cells_of(demand))), dict[Condition, list[int]]()
                for value in self._fitting(move, cell):
                    cases.setdefault(given(demand, {cell: value}), []).append(value)
                for rest, values in cases.items():
                    needs = {need.variable: need for need in move.needs[:1]}  # It still leads.
                    needs[cell] = equals(cell, *values)
                    others = (need for need in move.needs[1:] if need.variable != cell)
                    pending.append((move._replace(needs=(*needs.values(), *others)), rest))

    @property
    def leaders(self) -> Sequence[int]:
        return [
            piece.first + cell
            for piece in self.pieces.values()
            for cell in (
                piece.puzzle.leaders
                if piece.of(self.start) == piece.puzzle.start and not piece.puzzle.walker
                else range(len(piece.cells))
            )
        ]

    def leading(self, state: Sequence[int]) -> Iterable[int]:
        return [p.first + c for p in self.pieces.values() for c in p.puzzle.leading(p.of(state))]

    def leaders_of(self, name: str) -> Iterable[int]:
        prefix, _, own = name.partition(".")
        piece = self.pieces.get(prefix)
        return [piece.first + cell for cell in piece.puzzle.leaders_of(own)] if piece else ()

    def all_moves(self) -> Iterator[str]:
        return (f"{p.name}.{move}" for p in self.pieces.values() for move in p.puzzle.all_moves())

    def fault(self, state: State) -> str | None:
        for piece in self.pieces.values():
            if fault := piece.puzzle.fault(piece.of(state)):
                return f"in {piece.name}, {fault}"
        return None if holds(all_of(self._apart), state) else "both ports of a join are inward"

    def may_begin(self, cells: Sequence[int]) -> bool:
        own, puzzle = (piece := self._owner[len(cells) - 1]).of(cells), piece.puzzle
        if puzzle.walker and own[: puzzle.walker.places].count(puzzle.walker.value) > 1:
            return False
        if not puzzle.may_begin(own):
            return False
        return len(own) < len(puzzle.start) or (
            puzzle.fault(own) is None and self._may_fit(dict(enumerate(cells)))
        )

    def _may_fit(self, known: dict[int, int]) -> bool:
        return given(all_of(self._apart), known) != FALSE

    def completions(self, state: State, cells: Sequence[int]) -> Iterator[State]:
        found, undecided = [state], set(cells)
        for piece in dict.fromkeys(self._owner[cell] for cell in cells):
            own = [cell - piece.first for cell in cells if cell in piece.cells]
            undecided -= set(piece.cells)
            ways = listed(piece.puzzle.completions(piece.of(state), own))
            longer = (s[: piece.first] + way + s[piece.cells.stop :] for s in found for way in ways)
            found = listed(
                each
                for each in longer
                if self._may_fit({c: v for c, v in enumerate(each) if c not in undecided})
            )
        return (each for each in found if self.fault(each) is None)

    def atoms(self) -> Atoms:
        words = {name: Vocabulary(piece.puzzle) for name, piece in self.pieces.items()}

        def of_a_piece(atom: str, *arguments: str) -> Condition:
            name, dot, _ = arguments[0].partition(".")
            if not dot:
                example = f"{next(iter(words))}.{name}"
                raise InputError(f"{quoted(name)} needs its part's name, as in {example}")
            piece = look_up("part", name, self.pieces)
            own = Atom(atom, tuple(word.removeprefix(f"{name}.") for word in arguments))
            try:
                return piece.shifted(words[name].meaning_of(own))
            except InputError as error:
                raise InputError(f"in {name}, {error.cause}") from None

        forms = (form for piece in self.pieces.values() for form in piece.puzzle.atoms())
        atoms = {form: partial(of_a_piece, form.partition("(")[0]) for form in forms}
        return {**atoms, "has(cell, value)": self.cell_holds}

    @classmethod
    def read_with(cls, document: Table, read_inner: Callable[[Table], Puzzle]) -> Self:
        whole = cls(dict(_read_pieces(document, read_inner)))
        whole.written = {key: document.data[key] for key in cls.keys if key in document}
        whole.positions = graphs.read_positions(document, whole._names, "cell")
        words = Vocabulary(whole)
        for table in document.tables("apart"):
            table.allow(("one", "other"))
            whole.keep_apart(*(words.condition(table.need(key, str)) for key in ("one", "other")))
        for text in document.texts("constant"):
            whole.keep_constant(words.condition(text))
        start, is_open = list(whole.start), dict.fromkeys(whole.open_cells)
        for name, word in graphs.by_name(document.table("cells")):
            cell = whole.cell(name)
            values = {whole.value_name(cell, value): value for value in whole.values(cell)}
            start[cell] = look_up("value", str(word), values)
            is_open.pop(cell, None)
        whole.open_cells = list(is_open)
        whole.start = next(whole.completions(tuple(start), whole.open_cells), tuple(start))
        if fault := whole.fault(whole.start):
            raise InputError(f"illegal start: {fault}; start a part in another state")
        return whole

    def data(self) -> dict[str, Any]:
        return self.written

    def describe(self) -> tuple[str, list[str]]:
        lines = [f"  {p.name}: {p.puzzle.describe()[0]}" for p in self.pieces.values()]
        return "parts joined by predicates", lines

    def layout(self) -> Layout:
        return Layout(positions=self.positions)


def _read_pieces(
    document: Table, read_inner: Callable[[Table], Puzzle]
) -> Iterator[tuple[str, Puzzle]]:
    names: set[str] = set()
    for table in document.tables("pieces"):
        table.allow(("name", "puzzle"))
        if (name := table.need("name", str)) in names or not re.fullmatch(r"\w+", name):
            raise table.error("a piece needs a name of its own, of letters, digits and _", name)
        names.add(name)
        puzzle = read_inner(own := table.table("puzzle").afresh())
        own.allow((*PIECE_KEYS, *puzzle.keys))
        if isinstance(puzzle, OpenPuzzle):
            raise table.error(f"{name} has an agent; join such parts in a system", name)
        document.ledger.doubts += own.ledger.doubts
        yield name, puzzle
    if not names:
        raise InputError("there are no pieces; write [[parts]] and joins instead")


def _words(names: Iterable[str]) -> list[str]:
    """The names, made fit to stand in a predicate, and no two alike."""
    words: dict[str, None] = {}
    for name in names:
        word = re.sub(r"[^\w.]", "_", name) or "_"
        while word in words:
            word += "_"
        words[word] = None
    return list(words)
