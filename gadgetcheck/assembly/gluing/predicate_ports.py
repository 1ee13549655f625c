"""Parts of any families whose ports are predicates. They share nothing, and no board is built."""

from collections.abc import Container
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self

from gadgetcheck.assembly.gluing.assembly import Assembly
from gadgetcheck.assembly.gluing.parts import OPEN, Part
from gadgetcheck.assembly.gluing.phrases import atom, both, either, negated
from gadgetcheck.assembly.gluing.translation import Translation
from puzzles.errors import InputError
from puzzles.families.joined import PIECE_KEYS, Joined
from puzzles.families.systems import End
from puzzles.model.conditions import TRUE, Condition, State, cells_of
from puzzles.model.positions import given
from puzzles.model.predicates import Predicate


class PredicateAssembly(Assembly):
    shared_arguments = MappingProxyType({})
    disagreement = "both start inward"

    @cached_property
    def whole(self) -> Joined:
        whole = Joined({name: part.gadget.puzzle for name, part in self.parts.items()})
        for join in self.joins:
            whole.keep_apart(*(whole.pieces[e.part].shifted(self._inward(e)) for e in join))
        for end in self.sealed:
            whole.keep_constant(whole.pieces[end.part].shifted(self._inward(end)))
        return whole

    def _inward(self, end: End) -> Condition:
        """One loose edge of constraint logic is as good as the predicate that it points in."""
        way, *others = self.port(end).crossings
        if others or way.inward is None:
            cause = f'"{end}" is neither a predicate nor one loose edge, as all ports here must be'
            raise InputError(f"{cause}; give it an inward predicate")
        return way.inward

    def _text(self, end: End) -> str:
        return str(Translation(self, self.parts[end.part]).condition(self._inward(end)))

    def _identify(self, left: End, right: End) -> None:
        if cause := self.misfit(left, right):
            raise InputError(f'"{left} = {right}" cannot be joined: {cause}')

    def misfit(self, left: End, right: End) -> str | None:
        return "they belong to one part" if left.part == right.part else None

    def agree(self, left: End, here: State, right: End, there: State) -> bool:
        return any(
            given(self._inward(end), {c: v for c, v in enumerate(state) if v != OPEN}) != TRUE
            for end, state in ((left, here), (right, there))
        )

    def puzzle_data(self) -> dict[str, Any]:
        pieces, cells = [], dict[str, str]()
        for name, part in self.parts.items():
            puzzle, document = part.gadget.puzzle, part.gadget.document
            own = {key: document[key] for key in (*PIECE_KEYS, *puzzle.keys) if key in document}
            pieces.append({"name": name, "puzzle": own})
            for cell, value in enumerate(self.position[name]):
                if value != OPEN and (value != puzzle.start[cell] or cell in puzzle.open_cells):
                    cells.update([self._words(self._cell(part, cell), value)])
        apart = [{"one": self._text(one), "other": self._text(other)} for one, other in self.joins]
        constant = [*map(self._text, self.sealed)]
        data = {"pieces": pieces, "cells": cells, "apart": apart, "constant": constant}
        return {"puzzle": Joined.kind} | {key: value for key, value in data.items() if value}

    def port_data(self, end: End) -> dict[str, Any]:
        return {"inward": self._text(end)}

    def joint_variables(self, end: End) -> set[int]:
        return set(cells_of(self._inward(end)))

    def _cell(self, part: Part, variable: int) -> int:
        return self.whole.pieces[part.name].first + variable

    def _words(self, cell: int, value: int) -> tuple[str, str]:
        return self.whole.cell_name(cell), self.whole.value_name(cell, value)

    def _has(self, cell: int, values: Container[int]) -> Predicate:
        cases: dict[bool, list[Predicate]] = {True: [], False: []}
        for value in self.whole.values(cell):
            cases[value in values].append(atom("has", *self._words(cell, value)))
        is_shorter = len(cases[True]) <= len(cases[False])
        return either(cases[True]) if is_shorter else negated(either(cases[False]))

    def says(self, part: Part, variable: int, values: Container[int]) -> Predicate:
        return self._has(self._cell(part, variable), values)

    def moves(self, part: Part, move: str) -> list[str]:
        return [self.name(part, move)]

    def allows(self, move: str) -> Predicate:
        cases = self.whole.moves_named(move)
        return either(both(self._has(*need) for need in each.needs) for each in cases)

    def changes_to(self, other: Self) -> Predicate:
        changes = []
        for name, part in self.parts.items():
            for cell, new in enumerate(other.position[name]):
                if new == self.position[name][cell]:
                    continue
                if new == OPEN:
                    edge = self.whole.cell_name(self._cell(part, cell))
                    raise InputError(f"it leaves {edge} open; start that part in such a state too")
                changes.append(atom("has", *self._words(self._cell(part, cell), new)))
        return both(changes)
