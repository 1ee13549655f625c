"""Checks a refutation by unit propagation alone.

A lemma follows if assuming that all its literals are false leads to a conflict. Deletions are
ignored, which is sound, since every clause that is kept follows from the formula. MiniSat is used
only to propagate: it never searches or learns.
"""

import re
from collections.abc import Iterable, Iterator

from encoders.system import Clause
from encoders.unrolling import Formula

_LINE = re.compile(r"(d[ \t]+)?((?:-?[1-9][0-9]{0,8}[ \t]+)*+)0")


class BadProof(Exception):
    """The message says why the text is no refutation of the formula."""


def statements(text: str) -> Iterator[tuple[int, str]]:
    """The lines of a proof or a formula, with their numbers, less comments and blank lines."""
    for number, line in enumerate(text.removeprefix("\ufeff").split("\n"), 1):
        if (line := line.strip()) and line[0] != "c":
            yield number, line


def lemmas(proof: str, variables: int) -> Iterator[list[int]]:
    """The clauses that a proof in DRAT's text form adds, one to a line."""
    for number, line in statements(proof):
        if not (found := _LINE.fullmatch(line)):
            raise BadProof(f"line {number} is not a clause")
        if not found[1]:
            lemma = list(dict.fromkeys(map(int, found[2].split())))
            # MiniSat would make room for every variable up to this one.
            if max(map(abs, lemma), default=0) > variables:
                raise BadProof(f"line {number} has a variable that the formula lacks")
            yield lemma


def confirm(formula: Formula, proof: Iterable[Clause]) -> None:
    """Raises BadProof unless each lemma follows, and the last is the empty clause."""
    # PySAT's wrappers would take over Ctrl-C. Its C module can be told not to.
    import pysolvers

    solver, consistent, ended = pysolvers.minisat22_new(), True, False
    try:
        for clause in formula.clauses:
            consistent = consistent and pysolvers.minisat22_add_cl(solver, clause)
        for number, lemma in enumerate(proof, 1):
            ended = not lemma
            if consistent:
                denial = [-literal for literal in lemma]
                no_conflict, _ = pysolvers.minisat22_propagate(solver, denial, 0, 0)
                if no_conflict:
                    raise BadProof(f"lemma {number} does not follow by unit propagation")
                consistent = pysolvers.minisat22_add_cl(solver, lemma)
    finally:
        pysolvers.minisat22_del(solver)
    if not ended:
        raise BadProof("it does not end in the empty clause")
