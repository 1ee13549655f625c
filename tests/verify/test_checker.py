"""The checker as a referee runs it: a copy, in a folder of its own, with nothing installed."""

import ast
import json
import shutil
import subprocess
import sys
import tomllib
import warnings
from pathlib import Path

import pytest
import tomli_w

import gadgetcheck
from verify.certificates import second_opinion
from verify.claims import shape

ROOT = Path(__file__).parents[2]
CHECKER = ROOT / "verify" / "checker.py"
CLAIMS = ROOT / "examples" / "claims"
WITH_CLAIMS = [
    path
    for path in sorted(ROOT.glob("examples/**/*.toml"))
    if "claims" in tomllib.loads(path.read_text())
]


def referee(folder, *more):
    """The status, and the line for each certificate."""
    shutil.copy(CHECKER, desk := folder.parent / "checker.py")
    command = [sys.executable, "-I", "-S", desk.name, folder.name, *more]
    ran = subprocess.run(command, cwd=folder.parent, capture_output=True, text=True, check=False)
    assert not ran.stderr
    return ran.returncode, ran.stdout.splitlines()


def edit(path, change):
    is_json = path.suffix == ".json"
    change(data := (json if is_json else tomllib).loads(path.read_text()))
    path.write_text((json if is_json else tomli_w).dumps(data))


def certified(source, folder, claim=None):
    """One certificate, without the run's list, whose digests would give away any edit."""
    gadgetcheck.check(source, claim=claim, certificate=folder / "run", engine="bfs")
    return next(folder.glob("run/*/certificate.json")).parent


@pytest.fixture(scope="module")
def examples_run(tmp_path_factory):
    top = tmp_path_factory.mktemp("desk") / "proofs"
    with warnings.catch_warnings(action="ignore"):
        for number, path in enumerate(WITH_CLAIMS):
            gadgetcheck.check(path, certificate=top / f"{number}-{path.stem}", jobs=1)
    for path in top.glob("*/run.json"):
        path.unlink()
    return top


def test_it_is_short_and_imports_only_the_standard_library():
    nodes = list(ast.walk(ast.parse(text := CHECKER.read_text())))
    names = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    names |= {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    assert {name.partition(".")[0] for name in names} <= sys.stdlib_module_names
    assert len(text.splitlines()) < 1500


def test_it_confirms_every_claim_of_every_example(examples_run):
    status, lines = referee(examples_run)
    assert [line for line in lines if not line.startswith("confirmed")] == []
    assert status == 0 and len(lines) > len(WITH_CLAIMS) > 20


def test_it_rejects_each_of_them_with_the_opposite_verdict(examples_run, tmp_path):
    def opposite(manifest):
        verdict = "refuted" if manifest["answer"]["verdict"] == "proved" else "proved"
        manifest["answer"] |= {"verdict": verdict, "moves": None}

    shutil.copytree(examples_run, copy := tmp_path / "proofs")
    for path in copy.glob("*/*/certificate.json"):
        edit(path, opposite)
    status, lines = referee(copy)
    assert (status, [line for line in lines if not line.startswith("rejected")]) == (1, [])


@pytest.mark.parametrize(
    ("name", "claim", "old", "new"),
    [
        ("never", "some edge", "not (into(a, p) or ", "not ("),
        ("never", "some edge", "m: p -> q blue", "m: p -> q red"),
        ("reachable", "a token can", "holds(f, token)", "empty(a) and empty(b) and false"),
        ("dead-end", "while the corner", "holds(r1c3, vertical)", "true"),
        ("implements-changes", "it locks", "open <-> locked", "open -> locked"),
        ("possible", "there and back", "##$.", "##$#"),
        ("possible", "there and back", '"a > b"', '"b > b", "b > a"'),
        ("impossible", "at first", "##$.", "##.."),
        ("simulates", "dicrumbler", "p.b = q.a", "p.a = q.a"),
        ("predicate-ports", None, "not covers(C, r4c3)", "covers(C, r4c3)"),
    ],
)
def test_it_rejects_an_edited_puzzle_or_claim(name, claim, old, new, tmp_path):
    folder = certified(CLAIMS / f"{name}.toml", tmp_path, claim)
    assert referee(folder)[0] == 0
    text = (folder / "puzzle.toml").read_text()
    assert old in text
    (folder / "puzzle.toml").write_text(text.replace(old, new))
    assert referee(folder)[0] == 1


@pytest.mark.parametrize(
    "change",
    [
        lambda answer: answer.update(verdict="unsolvable", moves=None),
        lambda answer: answer.update(verdict="none-within-bound", moves=None, bound=2),
        lambda answer: answer.update(moves=answer["moves"][:1], length=1),
        lambda answer: answer.update(moves=["r1c1R", "r1c2L", *answer["moves"]], length=4),
        lambda answer: answer.update(optimal=False, lower_bound=3),
    ],
)
def test_it_rejects_a_false_solution(change, tmp_path):
    puzzle = 'puzzle = "push-1"\nboard = "@.$."\ngoal.reach = "holds(r1c4, block)"\n'
    gadgetcheck.solve(puzzle, certificate=(folder := tmp_path / "proof"))
    assert referee(folder)[0] == 0
    edit(folder / "certificate.json", lambda manifest: change(manifest["answer"]))
    assert referee(folder)[0] == 1


@pytest.mark.parametrize("name", ["false-*", "true-closed-port*"])
def test_certificates_of_the_second_release(name, tmp_path):
    for folder in (Path(__file__).parent / "certificates" / "format2").glob(name):
        shutil.copytree(folder, tmp_path / "proofs" / folder.name)
    words = {line.split()[0] for line in referee(tmp_path / "proofs")[1]}
    assert words == {"rejected" if name.startswith("false") else "confirmed"}


def test_what_it_cannot_do_is_never_confirmed(tmp_path):
    folder = certified(CLAIMS / "never.toml", tmp_path, "some edge")
    assert "model.json" in referee(folder)[1][0]
    status, (line,) = referee(folder, "5")
    assert status == 3 and "too many positions" in line
    edit(folder / "puzzle.toml", lambda table: table["claims"][0].update(unless="true"))
    status, (line,) = referee(folder)
    assert status == 3 and "the key unless" in line
    (folder / "model.json").unlink()
    assert referee(folder) == (3, [f"cannot tell {folder.name}: there is no model.json"])
    (tmp_path / "nothing").mkdir()
    assert referee(tmp_path / "nothing")[0] == 3


def test_a_run_with_a_certificate_missing_is_rejected(tmp_path):
    folder = certified(CLAIMS / "never.toml", tmp_path)
    assert referee(tmp_path / "run")[0] == 0
    shutil.rmtree(folder)
    assert referee(tmp_path / "run")[0] == 1


def test_a_false_drawing_shows_nothing(tmp_path):
    def twist(drawings):
        drawings[0]["around"]["the outside"].reverse()

    folder = certified(ROOT / "gadgets" / "edge.toml", tmp_path / "planar", "planar")
    edit(folder / "drawings.json", twist)
    assert referee(folder)[0] == 1
    folder = certified(CLAIMS / "planar.toml", tmp_path / "crossing", "planar")
    edit(folder / "drawings.json", lambda drawings: drawings[0]["paths"].pop())
    assert referee(folder)[0] == 1


def test_recheck_says_whether_the_checker_agreed(tmp_path, monkeypatch, command):
    folder = certified(CLAIMS / "never.toml", tmp_path, "some edge")
    assert [row["independent"] for row in command("recheck", folder, "--json").rows] == [True]
    monkeypatch.setattr(second_opinion, "STEPS_WITHOUT_A_TIMEOUT", 5)
    ran = command("recheck", folder)
    assert ran.status == 0 and "[not independently]" in ran.out


def test_recheck_does_not_vouch_for_a_model_that_the_puzzle_does_not_give(tmp_path):
    folder = certified(CLAIMS / "never.toml", tmp_path, "some edge")
    edit(folder / "model.json", lambda models: models[0]["moves"].pop())
    (found,) = gadgetcheck.recheck(folder)
    assert (found.independent, "model.json" in found.unchecked) == (False, True)


def test_a_fault_in_the_prover_is_not_confirmed(tmp_path, monkeypatch):
    monkeypatch.setattr(shape, "is_valid_vertex", lambda colours: True)
    (found,) = gadgetcheck.recheck(certified(CLAIMS / "valid-vertices.toml", tmp_path))
    assert (found.verdict, found.independent) == ("rejected", False)
    assert "the independent checker disagrees" in found.reason
