import os
import sys
from itertools import product
from pathlib import Path
from random import Random

import pytest
from pysat.solvers import Glucose42

import gadgetcheck
from encoders.unrolling import Formula
from verify.certificates import drat
from verify.certificates.propagation import BadProof, confirm, lemmas

pytestmark = pytest.mark.usefixtures("no_checker")

FORGED = Path(__file__).parent / "forged"
BOARD = "AA...OP..Q.OPXXQ.OP..Q..B...CCB.RRR."
EITHER_WAY = [[1, 2], [1, -2], [-1, 2], [-1, -2]]


def formula_of(clauses, size):
    formula = Formula(size=size)
    formula.extend(clauses)
    return formula


def accepts(clauses, size, proof):
    try:
        confirm(formula_of(clauses, size), lemmas(proof, size))
    except BadProof:
        return False
    return True


def follows_naively(clauses, lemma):
    true = {-literal for literal in lemma}
    while not any(-literal in true for literal in true):
        left = [{x for x in clause if -x not in true} for clause in clauses if not true & {*clause}]
        if not all(left):
            return True
        if not (units := {x for clause in left if len(clause) == 1 for x in clause}):
            return False
        true |= units
    return True


@pytest.mark.parametrize("seed", range(4))
def test_it_accepts_just_what_a_naive_propagator_does(seed):
    random, accepted = Random(seed), 0

    def clause(*lengths):
        return [
            random.choice((1, -1)) * random.randint(1, 5) for _ in range(random.choice(lengths))
        ]

    for _ in range(300):
        clauses = [clause(1, 2, 2, 2, 3, 3, 3, 3) for _ in range(random.randint(4, 22))]
        proof = [*(clause(1, 1, 2, 3) for _ in range(random.randint(0, 4))), []]
        valid = all(follows_naively(clauses + proof[:i], lemma) for i, lemma in enumerate(proof))
        text = "".join(" ".join(map(str, [*lemma, 0])) + "\n" for lemma in proof)
        assert accepts(clauses, 5, text) == valid, (clauses, proof)
        if valid:
            accepted += 1
            models = ({*signs} for signs in product(*((v, -v) for v in range(1, 6))))
            assert not any(all(model & {*each} for each in clauses) for model in models)
    assert 30 < accepted < 270


@pytest.mark.parametrize(
    ("clauses", "proof"),
    [
        (EITHER_WAY, "0\n"),
        (EITHER_WAY, "1 0\n"),
        (EITHER_WAY, ""),
        (EITHER_WAY, "1 0\n0\n1 0\n"),
        (EITHER_WAY, "1\n0\n"),
        (EITHER_WAY, "1 0 2 0\n0\n"),
        (EITHER_WAY, "\u0661 0\n0\n"),
        ([[1], [-1, 2]], "d -1 2 0\n-2 0\n0\n"),
        ([[1, 2]], "\n\n0\n"),
        ([[1, 2]], "3 0\n-3 0\n0\n"),
        ([[1]], "4294967297 0\n-1 0\n0\n"),
        ([[1]], "-999999999 0\n0\n"),
        ([], "d 0\n0\n"),
        (EITHER_WAY, "c 1 0\n0\n"),
        (EITHER_WAY, "1 0\nc 0\n"),
        (EITHER_WAY, "c\n"),
        ([[1, 2]], "c\n-1 0\nc\n-2 0\n0\n"),
    ],
)
def test_a_false_or_malformed_proof(clauses, proof):
    assert not accepts(clauses, 2, proof)


@pytest.mark.parametrize("proof", ["1 0\n0\n", "d 1 2 0\n1 1 0\r\n\n0", "1 -1 0\n2 0\n0\n"])
def test_a_true_proof(proof):
    assert accepts(EITHER_WAY, 2, proof)


@pytest.fixture
def second_opinion(tmp_path, monkeypatch):
    """Puts a stand-in for drat-trim alone on the path, or none. It keeps what it was given."""

    def install(says):
        (folder := tmp_path / "bin").mkdir()
        monkeypatch.setenv("PATH", str(folder))
        if says is not None:
            (program := folder / "drat-trim").write_text(
                f"#!{sys.executable} -S\nimport sys\n"
                f"with open({str(folder / 'given')!r}, 'a') as given:\n"
                f"    given.writelines(open(name).read() for name in sys.argv[1:])\nprint({says!r})"
            )
            os.chmod(program, 0o755)
        return folder / "given"

    return install


@pytest.mark.parametrize("says", [None, "s VERIFIED"])
@pytest.mark.parametrize(
    ("name", "why"),
    [
        ("deleted-reason", "does not follow"),
        ("header-in-a-name", "does not follow"),
        ("bound-without-proof", "bound.cnf"),
        ("edited-fields", "lower_bound"),
    ],
)
def test_a_forgery_that_was_once_confirmed(name, why, says, second_opinion):
    second_opinion(says)
    (found,) = gadgetcheck.recheck(FORGED / name)
    assert (found.verdict, why in found.reason) == ("rejected", True)


@pytest.mark.parametrize(
    ("says", "verdict"),
    [
        (None, "confirmed"),
        ("s VERIFIED", "confirmed"),
        ("s NOT VERIFIED", "rejected"),
        ("c out of memory", "unknown"),
    ],
)
def test_a_second_opinion_can_only_object(says, verdict, second_opinion, tmp_path):
    given = second_opinion(says)
    gadgetcheck.solve(BOARD, certificate=tmp_path / "proof")
    (found,) = gadgetcheck.recheck(tmp_path / "proof")
    assert (found.verdict, "drat-trim" in found.checker) == (verdict, says is not None)
    if says is not None:
        assert set(given.read_text().removeprefix("p cnf")) <= set("-0123456789 \n")


def test_a_proof_that_the_disk_cut_short_is_an_error(monkeypatch, tmp_path):
    whole = Glucose42.get_proof
    monkeypatch.setattr(Glucose42, "get_proof", lambda solver: whole(solver)[:3])
    with pytest.raises(gadgetcheck.InputError, match="cut short"):
        gadgetcheck.solve(BOARD, certificate=tmp_path / "proof")
    assert not (tmp_path / "proof").exists()


def test_a_formula_with_a_model_has_no_proof():
    assert drat.refutation(formula_of(EITHER_WAY[1:], 2)) is None


@pytest.mark.parametrize("ending", [".drat", ".cnf"])
def test_comments_and_spacing_mean_nothing(ending, tmp_path):
    gadgetcheck.solve(BOARD, engine="sat", certificate=tmp_path)
    file = tmp_path / f"bound{ending}"
    lines = [line.replace(" ", " \t") for line in file.read_text().splitlines()]

    def verdict(lines):
        text = "\r\n".join(["c by hand", "", *lines[:1], " c 0", *lines[1:], "c", ""])
        file.write_bytes(text.encode("utf-8-sig"))
        return gadgetcheck.recheck(tmp_path)[0].verdict

    assert verdict(lines) == "confirmed"
    assert verdict([*lines[:-1], f"c {lines[-1]}"]) == "rejected"
