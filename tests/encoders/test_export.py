import re
import shutil
import subprocess

import pytest
from pysat.formula import CNF

import gadgetcheck
from gadgets import LIBRARY
from tests.samples import CLOSED, gadget, half_unsolvable, searched, to_win
from verify.engines.symbolic.solver import Solver

BOARD = "ooBCooooBCooAABCoooooooooooooooooooo"


@pytest.fixture
def abc(require):
    program = require(shutil.which("berkeley-abc") or shutil.which("abc"), "ABC")
    return lambda script: subprocess.check_output([program, "-c", script], text=True, timeout=120)


@pytest.mark.parametrize("kind", CLOSED)
def test_abc_agrees_on_solvability_and_length(kind, abc, tmp_path):
    path = tmp_path / "puzzle.aig"
    for puzzle in half_unsolvable(CLOSED[kind], 3):
        gadgetcheck.export(puzzle, path, format="aiger")
        answer = searched(to_win(puzzle))
        said = abc(f"read {path}; pdr")
        assert ("Property proved" in said) == answer.unreachable
        assert ("was asserted" in said) != answer.unreachable
        if not answer.unreachable:
            frame = re.search(r"asserted in frame (\d+)", abc(f"read {path}; bmc3"))
            assert int(frame[1]) == len(answer.moves)


@pytest.mark.parametrize("claim", ["always satisfied", "dip from blue"])
def test_abc_proves_a_gadget_with_many_starts_only_under_its_assumptions(claim, abc, tmp_path):
    text = (LIBRARY / "and.toml").read_text()
    careless = text[: text.index("[[assume]]")] + text[text.index("[[claims]]") :]
    for source, said in ((text, "Property proved"), (careless, "was asserted")):
        gadgetcheck.export(gadget(source), tmp_path / "and.aig", format="aiger", claim=claim)
        assert said in abc(f"read {tmp_path / 'and.aig'}; pdr")


@pytest.mark.parametrize(("bound", "satisfiable"), [(0, False), (2, False), (3, True), (9, True)])
def test_dimacs_holds_every_play_up_to_its_bound(bound, satisfiable, command, tmp_path):
    ran = command("export", BOARD, "--format", "dimacs", "--max-moves", bound, "-o", "f.cnf")
    formula = CNF(from_file=str(tmp_path / "f.cnf"))
    assert ran.status == 0
    assert Solver(formula.clauses).solve() == satisfiable
    assert any(re.fullmatch(r"c \d+ beyond\(A, r3c2\)@0", line) for line in formula.comments)


def test_the_formula_is_linear_in_the_horizon(tmp_path):
    sizes = []
    for bound in (10, 20, 30):
        gadgetcheck.export(BOARD, tmp_path / "f.cnf", format="dimacs", max_moves=bound)
        sizes.append(len(CNF(from_file=str(tmp_path / "f.cnf")).clauses))
    assert sizes[2] - sizes[1] == sizes[1] - sizes[0] > 0


def test_dimacs_needs_a_bound(command):
    ran = command("export", BOARD, "--format", "dimacs", "-o", "f.cnf")
    assert (ran.status, "--max-moves" in ran.err) == (2, True)
