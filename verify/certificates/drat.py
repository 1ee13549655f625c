"""Proofs that a formula has no model: taken from a fresh solver, and never believed unchecked."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import zip_longest
from pathlib import Path

from encoders.system import Clause
from encoders.unrolling import Formula
from puzzles.errors import InputError, plain_reason
from verify.answers import TIMED_OUT, Limits, Stopped
from verify.certificates.propagation import BadProof, confirm, lemmas, statements
from verify.children import die_with


def refutation(formula: Formula) -> str | None:
    """A checked proof, or None if the formula has a model."""
    from pysat.solvers import Glucose42

    # Proofs from an incremental solver can fail to check, so this solves once, from scratch.
    with Glucose42(with_proof=True) as solver:
        for clause in formula.clauses:
            solver.add_clause(clause)
        if solver.solve():
            return None
        lines = [line for line in solver.get_proof() or [] if line.strip() != "0"]
    proof = "\n".join([*lines, "0", ""])
    try:
        confirm(formula, lemmas(proof, formula.size))
    except BadProof as flaw:
        # The solver writes to a temporary file, and says nothing when that fails.
        cause = f"a proof written here came back cut short ({flaw})"
        way_out = "free some space, or name another folder in TMPDIR"
        raise InputError(f"{cause}; {way_out}", tempfile.gettempdir()) from None
    return proof


def checker() -> str:
    return "unit propagation" + (" and drat-trim" if shutil.which("drat-trim") else "")


def check(formula: Formula, proof: str, limits: Limits) -> None:
    """Raises BadProof. If drat-trim is installed it can object, but never overrule an objection."""
    confirm(formula, lemmas(proof, formula.size))
    if (program := shutil.which("drat-trim")) and all(formula.clauses):
        _ask(program, formula, list(lemmas(proof, formula.size)), limits)


def cnf(formula: Formula) -> str:
    """DIMACS without comments, since a checker may mistake a name in one for the header."""
    return f"p cnf {formula.size} {len(formula.clauses)}\n{_lines(formula.clauses)}"


def is_cnf_of(formula: Formula, text: str) -> bool:
    """Whether the text is `cnf(formula)`, apart from comments and spacing."""
    words = (word for _, line in statements(text) for word in line.split())
    expected = (word for line in cnf(formula).splitlines() for word in line.split())
    return all(found == wanted for found, wanted in zip_longest(words, expected))


def _lines(clauses: Iterable[Clause]) -> str:
    return "".join(" ".join(map(str, (*clause, "0\n"))) for clause in clauses)


def _ask(program: str, formula: Formula, proof: Sequence[Clause], limits: Limits) -> None:
    seconds = None if limits.deadline is None else max(limits.seconds_left, 0)
    tie = partial(die_with, os.getpid()) if sys.platform == "linux" else None
    try:
        with tempfile.TemporaryDirectory() as folder:
            files = Path(folder, "formula.cnf"), Path(folder, "proof.drat")
            files[0].write_text(cnf(formula), "ascii")
            files[1].write_text(_lines(proof), "ascii")
            words = [program, *map(str, files)]
            said = subprocess.run(
                words, capture_output=True, timeout=seconds, preexec_fn=tie
            ).stdout
    except subprocess.TimeoutExpired:
        raise Stopped(TIMED_OUT) from None
    except OSError as error:
        raise Stopped(f"drat-trim could not be asked: {plain_reason(error)}") from None
    if b"s NOT VERIFIED" in said.splitlines():
        raise BadProof("drat-trim rejects it")
    if b"s VERIFIED" not in said.splitlines():
        raise Stopped("drat-trim gave no verdict; mend it, or take it off the path")
