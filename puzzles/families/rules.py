"""The model itself as a file: `cells` with their values, and `moves` that need and set them.

Those under `forced` are written alike.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce
from operator import or_
from typing import Any, NamedTuple, Self

from puzzles.errors import InputError, quoted, unknown
from puzzles.families.keys import graphs
from puzzles.model.conditions import TRUE, Condition, State, equals, holds
from puzzles.model.layout import Layout
from puzzles.model.mutants import Mutant
from puzzles.model.puzzle import Move, Tabulated, look_up
from puzzles.model.steps import Forced
from puzzles.model.vocabulary import Vocabulary
from puzzles.text.documents import NAME, Table
from puzzles.text.limits import check_moves
from puzzles.wording import MOST_SHOWN, counted, wrapped

_MOVE = re.compile(r"\s*(\S+?)\s*:(?=[^:]*$)([^>]*)->([^>]*)")
_TERM = re.compile(rf"({NAME})=({NAME}(?:\|{NAME})*)")
_SPACING = re.compile(r" (?=[=|])|(?<=[=|]) ")
_EXAMPLE = '"a>b: a=token b=empty -> a=empty b=token"'


class Written(NamedTuple):
    """A move in the words of its file."""

    text: str
    name: str
    needs: dict[str, list[str]]
    sets: dict[str, list[str]]


class Rules(Tabulated):
    """A value has one number in all cells: its place in `words`."""

    kind = "rules"
    keys = ("cells", "moves", "forced", "values", "legal", "counts", "positions")

    def __init__(
        self,
        cells: Mapping[str, str],
        written: Sequence[Written],
        declared: Sequence[str],
        forcing: Sequence[Written] = (),
    ) -> None:
        self.cells, self.written, self.forcing = dict(cells), written, forcing
        self.names = list(cells)
        taken = {cell: {word: None} for cell, word in cells.items()}
        for move in (*written, *forcing):
            for cell, (word,) in move.sets.items():
                taken[cell][word] = None
        words = (word for words in (*taken.values(), declared) for word in words)
        self.words = self.value_names = list(dict.fromkeys(words))
        self._numbers = {word: number for number, word in enumerate(self.words)}
        self._values = [sorted(self._numbers[word] for word in taken[cell]) for cell in cells]
        self.start = tuple(self._numbers[word] for word in cells.values())
        self._common = Counter(self.start)
        self.positions: graphs.Positions = {}
        self.legal: tuple[str, Condition] = "", TRUE

    def values(self, cell: int) -> Sequence[int]:
        return self._values[cell]

    def cell_name(self, cell: int) -> str:
        return self.names[cell]

    def value_name(self, cell: int, value: int) -> str:
        return self.words[value]

    def fault(self, state: State) -> str | None:
        is_legal = holds(self.legal[1], state)
        return super().fault(state) if is_legal else f"it fails {quoted(self.legal[0])}"

    def _move(self, written: Written) -> Move | None:
        """None if it needs a value that its cell never has."""
        needed = {}
        for name, words in written.needs.items():
            numbers = [look_up("value", word, self._numbers) for word in words]
            cell = self.cell(name)
            needed[cell] = [number for number in numbers if number in self._values[cell]]
        if not all(needed.values()):
            return None
        sets = tuple(
            (self.cell(name), self._numbers[word]) for name, (word,) in written.sets.items()
        )
        needed = needed or {sets[0][0]: list(self.values(sets[0][0]))}
        # The rarest need leads, so that search tries few moves in each state.
        order = sorted(needed, key=lambda cell: sum(self._common[v] for v in needed[cell]))
        return Move(written.name, tuple(equals(cell, *needed[cell]) for cell in order), sets)

    def _compiled(self, document: Table, written: Sequence[Written]) -> Iterator[tuple[Move, str]]:
        for each in written:
            with document.reading(each.text, "move"):
                move = self._move(each)
            if move:
                yield move, each.text

    @classmethod
    def read(cls, document: Table) -> Self:
        document.need("cells", dict)
        table, cells = document.table("cells"), {}
        for name, word in graphs.by_name(table):
            if (
                type(word) not in (str, int)
                or not _TERM.fullmatch(f"{name}={word}")
                or "|" in f"{word}"
            ):
                cause = "a cell and its value are each made of letters, digits, _ and ."
                raise table.error(f"{quoted(name)}: {cause}", name)
            cells[name] = str(word)
        if not cells or not document.texts("moves"):
            key = "moves" if cells else "cells"
            raise document.error(f"there are no {key}; list them above the first [table]", key)
        check_moves(len(document.texts("moves")) + len(document.texts("forced")))
        written, forcing = ([*_parse_all(document, key, cells)] for key in ("moves", "forced"))
        puzzle = cls(cells, written, document.texts("values"), forcing)
        moves = dict(puzzle._compiled(document, written))
        puzzle.steps = tuple(moves)
        puzzle.forced = Forced(step for step, _ in puzzle._compiled(document, forcing))
        if fault := puzzle.fault(puzzle.start):
            raise document.error(f"the start is no position: {fault}; give it at rest", "forced")
        for one, other in _clashes(puzzle):
            cause = (
                f"move {quoted(moves[other])} can be possible together with {quoted(moves[one])}"
            )
            raise document.error(f"{cause}, and has another effect; rename one", moves[other])
        puzzle.positions = graphs.read_positions(document, cells, "cell")
        puzzle.metric = document.get("counts", str) or cls.metric
        if not re.fullmatch("[a-z]{1,20}s", puzzle.metric):
            raise document.error('counts should be a plural, such as "jumps"', "counts")
        if (legal := document.get("legal", str)) is not None:
            with document.reading(legal, "legal"):
                puzzle.legal = legal, Vocabulary(puzzle).condition(legal)
                if puzzle.fault(puzzle.start):
                    raise InputError("the start is not legal")
        return puzzle

    def all_moves(self) -> Iterator[str]:
        return iter(dict.fromkeys(each.name for each in self.written))

    def data(self) -> dict[str, Any]:
        data = {
            "counts": self.metric,
            "values": self.words,
            "moves": [each.text for each in self.written],
        }
        data |= {"forced": [each.text for each in self.forcing]} if self.forcing else {}
        data |= {"legal": self.legal[0]} if self.legal[0] else {}
        return data | {"cells": self.cells} | graphs.positions_data(self.positions)

    def describe(self) -> tuple[str, list[str]]:
        size = f"{counted(len(self.cells), 'cell')}, {counted(len(self.written), 'move')}"
        shown = self.cells if len(self.cells) <= MOST_SHOWN else {}
        return f"rules, {size}", wrapped(f"{cell}={word}" for cell, word in shown.items())

    def layout(self) -> Layout:
        """Cells that a move of two changes together are linked, unless too many are."""
        pairs = {
            frozenset(move.sets): (*move.sets,) for move in self.written if len(move.sets) == 2
        }
        links = [(a, b) for a, b in pairs.values()] if len(pairs) <= 3 * len(self.cells) else []
        return Layout(positions=self.positions, links=links)

    def mutants(self, document: Mapping[str, Any]) -> Iterator[Mutant]:
        kept: dict[str, Any] = {"values": self.words}  # A value may go with its last cell or move.
        for cell, name in enumerate(self.names):
            for word in (self.words[v] for v in self.values(cell) if v != self.start[cell]):
                yield Mutant(f"make {name} {word}", kept | {"cells": self.cells | {name: word}})
        for key, written in (("moves", self.written), ("forced", self.forcing)):
            texts = [each.text for each in written]
            for i, text in enumerate(texts):
                yield Mutant(f'drop "{text}"', kept | {key: texts[:i] + texts[i + 1 :]})


def _parse_all(document: Table, key: str, cells: Mapping[str, str]) -> Iterator[Written]:
    for text in document.texts(key):
        with document.reading(text, "move"):
            written = _parse(text, cells)
        yield written


def _parse(text: str, cells: Mapping[str, str]) -> Written:
    if not (match := _MOVE.fullmatch(text)):
        raise InputError(f"expected a name without spaces, needs and effects, as in {_EXAMPLE}")
    needs, sets = (_terms(side, cells) for side in match.group(2, 3))
    if not sets:
        raise InputError("it sets nothing; say after -> what it changes")
    for cell, words in sets.items():
        if len(words) > 1:
            raise InputError(f"it gives {cell} several values; write a move for each")
    return Written(text, match[1], needs, sets)


def _terms(side: str, cells: Mapping[str, str]) -> dict[str, list[str]]:
    terms = {}
    for term in _SPACING.sub("", " ".join(side.replace(",", " ").split())).split():
        if not (match := _TERM.fullmatch(term)):
            raise InputError(f"expected cell=value, found {quoted(term)}")
        if match[1] not in cells:
            raise unknown("cell", match[1], cells)
        if match[1] in terms:
            raise InputError(f"one side names {match[1]} twice; for a choice of values write a=x|y")
        terms[match[1]] = match[2].split("|")
    return terms


def _clashes(puzzle: Rules) -> Iterator[tuple[Move, Move]]:
    """Pairs of one name that some state allows together, and that lead to different states."""
    groups: dict[str, list[Move]] = {}
    for move in puzzle.steps:
        groups.setdefault(move.name, []).append(move)
    for group in (group for group in groups.values() if len(group) > 1):
        # Sets of earlier moves, as bits: those with each effect, and those that a value rules out.
        alike: dict[frozenset[tuple[int, int]], int] = {}
        barred: dict[tuple[int, int], int] = {}
        for n, move in enumerate(group):
            effect = frozenset(move.sets)
            rivals = (1 << n) - 1 & ~alike.get(effect, 0)
            for cell, needed in move.needs:
                values = puzzle.values(cell)
                rivals &= reduce(or_, (~barred.get((cell, v), 0) for v in values if v in needed))
                for value in (v for v in values if v not in needed):
                    barred[cell, value] = barred.get((cell, value), 0) | 1 << n
            alike[effect] = alike.get(effect, 0) | 1 << n
            while rivals:
                rivals ^= 1 << (m := rivals.bit_length() - 1)
                if _differ(puzzle, group[m], move):
                    yield group[m], move


def _differ(puzzle: Rules, one: Move, other: Move) -> bool:
    sets, others = dict(one.sets), dict(other.sets)
    return any(
        sets.get(cell, old) != others.get(cell, old)
        for cell in sets | others
        for old in puzzle.values(cell)
        if all(old in needed for at, needed in one.needs + other.needs if at == cell)
    )
