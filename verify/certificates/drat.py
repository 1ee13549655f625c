"""DRAT proofs: taken from a fresh solver, and checked by somebody else's checker."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from encoders.dimacs import dimacs
from encoders.unrolling import Formula
from verify.answers import EngineError


def refutation(formula: Formula) -> str:
    """Proofs from an incremental solver can fail to check, so this solves once, from scratch."""
    from pysat.solvers import Glucose42

    with Glucose42(with_proof=True) as solver:
        for clause in formula.clauses:
            solver.add_clause(clause)
        if solver.solve():
            raise EngineError("a formula that should prove the verdict is satisfiable")
        lines = [line for line in solver.get_proof() or [] if line.strip() != "0"]
    return "\n".join([*lines, "0", ""])


def checker() -> str:
    return "drat-trim" if shutil.which("drat-trim") else "dratify"


def flaw(formula: Formula, proof: str) -> str | None:
    """Why the proof does not refute the formula, or None if it does."""
    if re.search(r"[^-0-9d\s]|[0-9]{10}", proof, re.ASCII):
        return "it is not a DRAT proof in text form"
    if not re.search(r"^\s*0\s*\Z", proof[-100:], re.M):
        return "it does not end in the empty clause"
    if any(not clause for clause in formula.clauses):
        return None
    return (
        _ask_drat_trim(formula, proof) if checker() == "drat-trim" else _ask_dratify(formula, proof)
    )


def _ask_drat_trim(formula: Formula, proof: str) -> str | None:
    with tempfile.TemporaryDirectory() as folder:
        files = Path(folder, "formula.cnf"), Path(folder, "proof.drat")
        files[0].write_text(dimacs(formula), "utf-8")
        files[1].write_text(proof)
        said = subprocess.run(["drat-trim", *files], capture_output=True, check=False).stdout
    return None if b"s VERIFIED" in said.splitlines() else "drat-trim rejects it"


def _ask_dratify(formula: Formula, proof: str) -> str | None:
    from dratify import check_proof, parse_dimacs

    try:
        accepted = check_proof(parse_dimacs(dimacs(formula)), proof).ok
    except ValueError as error:
        return f"dratify cannot read it: {error}"
    return None if accepted else "dratify rejects it"
