"""Build predicates, leaving out what is always true or always false."""

from collections.abc import Iterable, Sequence
from itertools import combinations
from math import comb

from puzzles.errors import InputError
from puzzles.model.predicates import Atom, Compound, Predicate

ALWAYS, NEVER = Atom("true"), Atom("false")
MOST_CASES = 100_000


def atom(name: str, *arguments: str) -> Atom:
    return Atom(name, arguments)


def both(parts: Iterable[Predicate]) -> Predicate:
    return _chain("and", parts, neutral=ALWAYS, decisive=NEVER)


def either(parts: Iterable[Predicate]) -> Predicate:
    return _chain("or", parts, neutral=NEVER, decisive=ALWAYS)


def negated(part: Predicate) -> Predicate:
    if isinstance(part, Compound) and part.keyword == "not":
        return part.parts[0]
    return NEVER if part == ALWAYS else ALWAYS if part == NEVER else Compound("not", (part,))


def at_least(count: int, parts: Sequence[Predicate]) -> Predicate:
    if comb(len(parts), count) > MOST_CASES:
        cause = f"counting {count} of {len(parts)} things takes over {MOST_CASES:,} cases"
        raise InputError(f"{cause}; use smaller parts, or fewer bubbles")
    return either(both(chosen) for chosen in combinations(parts, count))


def _chain(keyword: str, parts: Iterable[Predicate], neutral: Atom, decisive: Atom) -> Predicate:
    kept = tuple(dict.fromkeys(part for part in parts if part != neutral))
    if decisive in kept or (len(kept) == 2 and kept[0] == negated(kept[1])):
        return decisive
    return Compound(keyword, kept) if len(kept) > 1 else kept[0] if kept else neutral
