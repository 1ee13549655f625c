"""The formulas that evidence must refute, by name. Writing and rechecking both build them here."""

from collections.abc import Sequence

from encoders.obligations import bounded_play, induction, unreachability
from encoders.relaxation import bounded_plan
from encoders.unrolling import Formula
from puzzles.errors import InputError
from verify.engines.translation import Translation, read_clauses, relaxer_of
from verify.queries import Query

# A proof fits only the very formula that it was made for. Raise this with any change to the clauses
# or numbering of an encoder, a monitor or the unrolling, or to the rules that `compose` joins.
ENCODING = 3


def of_invariant(query: Query, lines: Sequence[str]) -> dict[str, Formula]:
    system = Translation(query).system
    return unreachability(system, read_clauses(system, lines))


def of_bound(query: Query, bound: int, parallel: bool) -> dict[str, Formula]:
    """The bounded formula and, if it leans on lemmas, the obligations that justify them."""
    system = Translation(query, parallel).system
    lemmas = induction(system, system.invariants) if system.lemmas else {}
    formulas = {f"lemmas-{name}": formula for name, formula in lemmas.items()}
    return {"bound": bounded_play(system, bound), **formulas}


def of_lessons(query: Query, bound: int, lessons: Sequence[Sequence[str]]) -> dict[str, Formula]:
    """The bounded formula of a relaxation that has learnt these."""
    if (relaxer := relaxer_of(query)) is None:
        raise InputError("this question has no relaxation")
    return {"bound": bounded_plan(relaxer, lessons, bound)}
