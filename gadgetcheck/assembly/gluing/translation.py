"""A part's definitions, states and assumptions, in the words of the whole."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cache
from typing import Any

from gadgetcheck.assembly.gluing.assembly import Assembly
from gadgetcheck.assembly.gluing.parts import OPEN, Part, patterns
from gadgetcheck.assembly.gluing.phrases import ALWAYS, NEVER, atom, both, either, negated
from puzzles.model.conditions import Condition, Is, Not, OneOf, State, leaves
from puzzles.model.gadget import Assumption
from puzzles.model.predicates import Atom, Predicate, parse, substitute
from puzzles.model.vocabulary import RESERVED, Vocabulary


class Translation:
    def __init__(self, assembly: Assembly, part: Part) -> None:
        self.assembly, self.part = assembly, part
        self.words = Vocabulary(part.gadget.puzzle)
        self._atom = cache(self._translated)
        self._has = cache(lambda variable, value: assembly.says(part, variable, (value,)))

    def text(self, text: str) -> Predicate:
        return substitute(parse(text), self._atom)

    def _translated(self, word: Atom) -> Predicate:
        if word.name == "won" and (reach := self.part.gadget.puzzle.reach):
            return self.text(reach["goal"]["reach"])
        if word.arguments or word.name in RESERVED:
            own = self.assembly.own_atom(self.part, word) if word.arguments else None
            return own or self.condition(self.words.meaning_of(word))
        return atom(f"{self.part.name}.{word.name}")

    def _one_of(self, states: Collection[State], known: Mapping[int, int]) -> Predicate:
        """A cell that takes its values whatever the others hold is spoken of once, by itself."""
        implied = self.assembly.implied(self.part)
        columns = {
            c: set(column) for c, column in enumerate(zip(*states, strict=True)) if c not in implied
        }
        tied = [cell for cell, values in columns.items() if len(values) > 1]
        rows = {tuple(state[cell] for cell in tied) for state in states}
        for i in reversed(range(len(tied))):
            fewer = {row[:i] + row[i + 1 :] for row in rows}
            if len(fewer) * len(columns[tied[i]]) == len(rows):
                rows = fewer
                del tied[i]

        def fact(cell: int, value: int) -> Predicate:
            if value == OPEN or known.get(cell) == value:
                return ALWAYS
            return NEVER if cell in known else self._has(cell, value)

        alone = (either(fact(c, v) for v in sorted(columns[c])) for c in columns if c not in tied)
        together = either(both(map(fact, tied, row)) for row in sorted(rows))
        return both([*alone, together])

    def condition(self, condition: Condition, known: Mapping[int, int] = {}) -> Predicate:
        """The condition, given that the variables in `known` have those values."""
        if isinstance(condition, Is):
            if condition.variable in known:
                return ALWAYS if known[condition.variable] in condition.values else NEVER
            return self.assembly.says(self.part, *condition)
        if isinstance(condition, Not):
            return negated(self.condition(condition.part, known))
        if isinstance(condition, OneOf):
            return self._one_of(condition.states, known)
        parts = [self.condition(part, known) for part in condition.parts]
        return both(parts) if condition.every else either(parts)

    def moves(self, moves: Iterable[str]) -> list[str]:
        return [real for move in sorted(moves) for real in self.assembly.moves(self.part, move)]

    def definitions(self) -> Iterator[tuple[str, Predicate]]:
        gadget, prefix = self.part.gadget, self.part.name
        yield from self.assembly.own_words(self.part)
        for name, text in gadget.document.get("define", {}).items():
            yield f"{prefix}.{name}", self.text(text)
        for name, labelled in gadget.states.items():
            positions = patterns(gadget.puzzle, labelled.values()) or labelled.values()
            yield f"{prefix}.{name}", self._one_of(positions, {})

    def assumptions(self) -> Iterator[tuple[Assumption, Predicate]]:
        """Each assumption with its condition: `always` if it has one, or else `when`."""
        gadget = self.part.gadget
        for assumption, table in zip(
            gadget.assumptions, gadget.document.get("assume", []), strict=True
        ):
            yield assumption, self.text(table.get("always", table.get("when", "true")))

    def concerns(self, assumption: Assumption, sealed: bool = False) -> bool:
        """Whether the assumption speaks of a joined port or, with `sealed`, of a sealed one."""
        among = self.assembly.sealed if sealed else self.assembly.mate
        ends = [end for end in self.assembly.ends(self.part) if end in among]
        variables = {each for end in ends for each in self.assembly.joint_variables(end)}
        crossings = (each for end in ends for each in self.assembly.port(end).crossings)
        moves = {move for each in crossings for move in each.enter | each.leave}
        rule = assumption.restriction
        if rule is None and not sealed:
            # An invariant of the inside is a promise of whichever neighbours could break it.
            ports = [end for end in self.assembly.ends(self.part) if end not in among]
            unjoined = {each for end in ports for each in self.assembly.joint_variables(end)}
            variables |= set(range(len(self.part.gadget.puzzle.start))) - unjoined
        if rule and rule.moves & moves:
            return True
        mentioned = leaves(rule.when if rule else assumption.always)
        return bool(ends) and any(isinstance(m, OneOf) or m[0] in variables for m in mentioned)

    def surviving_assumptions(self) -> Iterator[dict[str, Any]]:
        """Those about the ports that stay open. They must not restrain another part."""
        for assumption, condition in self.assumptions():
            if self.concerns(assumption) or self.concerns(assumption, sealed=True):
                continue
            table: dict[str, Any] = {"name": f"{self.part.name}: {assumption.name}"}
            if (rule := assumption.restriction) is None:
                yield table | {"always": str(condition)}
            elif not rule.only:
                yield table | {"when": str(condition), "forbid": self.moves(rule.moves)}
            elif (its_turn := self.assembly.has_the_turn(self.part)) is not None:
                when = both([condition, its_turn])
                yield table | {"when": str(when), "next": self.moves(rule.moves)}
            else:
                others = set(self.part.gadget.puzzle.all_moves()) - rule.moves
                if forbidden := self.moves(others):
                    yield table | {"when": str(condition), "forbid": forbidden}
