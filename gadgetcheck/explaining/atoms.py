"""The atoms to which a predicate owes its truth or falsity in one state."""

from collections.abc import Sequence

from gadgetcheck.explaining.explanation import Fact
from puzzles.model.conditions import holds
from puzzles.model.predicates import Atom, Predicate, parse
from puzzles.model.vocabulary import Vocabulary


def deciding_atoms(text: str, words: Vocabulary, state: Sequence[int]) -> list[Fact]:
    """Of a true "or" the true parts count, and of a false "and" the false ones.

    A defined name is followed by the atoms that decide it in turn.
    """
    known: dict[Atom, tuple[bool, dict[Atom, None]]] = {}

    def decided(predicate: Predicate) -> tuple[bool, dict[Atom, None]]:
        if isinstance(predicate, Atom):
            if predicate not in known:
                definition = words.definitions.get(str(predicate))
                inner = decided(parse(definition))[1] if definition else {}
                is_true = holds(words.condition(str(predicate)), state)
                known[predicate] = is_true, {predicate: None} | inner
            return known[predicate]
        parts = [decided(part) for part in predicate.parts]
        if predicate.keyword == "not":
            return not parts[0][0], parts[0][1]
        is_true = (all if predicate.keyword == "and" else any)(truth for truth, _ in parts)
        return is_true, {atom: None for truth, atoms in parts if truth == is_true for atom in atoms}

    return [
        Fact(str(atom), known[atom][0], words.condition(str(atom)))
        for atom in decided(parse(text))[1]
        if str(atom) not in ("true", "false")
    ]
