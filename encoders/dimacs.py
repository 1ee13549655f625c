"""Formulas as DIMACS text."""

from collections.abc import Iterable

from encoders.unrolling import Formula
from puzzles.errors import printable


def dimacs(formula: Formula, remarks: Iterable[str] = ()) -> str:
    comments = [*remarks, *(f"{number} {name}" for number, name in sorted(formula.names.items()))]
    lines = [f"c {printable(comment)[:500]}" for comment in comments]
    lines.append(f"p cnf {formula.size} {len(formula.clauses)}")
    lines += [" ".join(map(str, (*clause, 0))) for clause in formula.clauses]
    return "\n".join(lines) + "\n"
