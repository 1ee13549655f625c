"""What the words of a predicate mean for one puzzle."""

from collections.abc import Mapping

from puzzles.errors import InputError, quoted, unknown
from puzzles.model.conditions import FALSE, TRUE, Condition, Join, Not
from puzzles.model.predicates import KEYWORDS, MAX_NESTING, Atom, meaning, parse
from puzzles.model.puzzle import Puzzle

RESERVED = (*KEYWORDS, "true", "false", "won")
# Definitions that use each other twice can double a predicate's size at every level.
MAX_ATOMS = 100_000


class Vocabulary:
    """The puzzle's own atoms, plus named conditions and definitions, which may use each other."""

    def __init__(self, puzzle: Puzzle, definitions: Mapping[str, str] | None = None) -> None:
        self.puzzle = puzzle
        self.definitions = dict(definitions or {})
        self.named: dict[str, Condition] = {"true": TRUE, "false": FALSE}
        self._atoms = puzzle.atoms()
        self._meanings: dict[Atom, Condition] = {}
        self._expanding: list[str] = []
        self._measured: dict[int, tuple[Condition, tuple[int, int]]] = {}

    def condition(self, text: str) -> Condition:
        condition = meaning(parse(text), self.meaning_of)
        size, depth = self._measure(condition)
        if size > MAX_ATOMS or depth > 3 * MAX_NESTING:
            limits = f"the limit is {MAX_ATOMS:,} words, nested {3 * MAX_NESTING} deep"
            raise InputError(
                f"with its definitions written out, this predicate is too large: {limits}"
            )
        return condition

    def _measure(self, condition: Condition) -> tuple[int, int]:
        """Its size and depth. A definition is measured once, however often it is used."""
        if not isinstance(condition, Not | Join):
            return 1, 0
        if id(condition) not in self._measured:
            parts = (condition.part,) if isinstance(condition, Not) else condition.parts
            sizes, depths = zip((1, -1), *map(self._measure, parts), strict=True)
            self._measured[id(condition)] = condition, (sum(sizes), max(depths) + 1)
        return self._measured[id(condition)][1]

    def meaning_of(self, atom: Atom) -> Condition:
        if not atom.arguments:
            return self._word(atom.name)
        if atom not in self._meanings:
            self._meanings[atom] = self._call(atom)
        return self._meanings[atom]

    def _call(self, atom: Atom) -> Condition:
        forms = [form for form in self._atoms if form.startswith(f"{atom.name}(")]
        if not forms:
            raise unknown("atom", atom.name, (form.partition("(")[0] for form in self._atoms))
        for form in forms:
            if form.count(",") + 1 == len(atom.arguments):
                return self._atoms[form](*atom.arguments)
        raise InputError(f"{quoted(str(atom))} should have the form {forms[0]}")

    def _word(self, name: str) -> Condition:
        if name == "won":
            if (won := self.puzzle.fixed_win or self.puzzle.goal) is None:
                raise InputError('"won" needs a goal, and this puzzle has none')
            return won
        if name not in self.named:
            if name not in self.definitions:
                raise unknown("name", name, ["won", *self.named, *self.definitions])
            if name in self._expanding:
                raise InputError(f"{quoted(name)} is defined in terms of itself")
            self._expanding.append(name)
            try:
                self.named[name] = self.condition(self.definitions[name])
            except RecursionError:
                raise InputError("definitions nest too deeply; flatten them") from None
            finally:
                self._expanding.pop()
        return self.named[name]
