import json
import shutil
from pathlib import Path

import pytest

import gadgetcheck

RELEASED = Path(__file__).parents[2] / "released"
BOARD = RELEASED / "format1" / "closed-set" / "puzzle.toml"
GADGET = """puzzle = "ncl"
edges = ["a: u -> v blue"]
free = ["u"]
claims = [{}]
"""
SAFE, UNSAFE = '{ name = "safe", never = "flipped(a)" }', '{ name = "safe", never = "true" }'
OTHERS = '{ name = "one", reachable = "true" }, { name = "two", planar = true }'


@pytest.fixture
def run(command, tmp_path):
    def check(claims, folder="out"):
        (tmp_path / "g.toml").write_text(GADGET.format(claims))
        command("check", "g.toml", "--engine", "bfs", "--certificate", folder)
        return tmp_path / folder

    return check


def complaints(folder):
    return [(found.verdict, found.reason) for found in gadgetcheck.recheck(folder) if not found]


def test_a_whole_run(run, command):
    ran = command("recheck", run(f"{OTHERS}, {SAFE}"), "--json")
    assert (ran.status, [row["unchecked"] for row in ran.rows]) == (0, [["engine"]] * 3)


@pytest.mark.parametrize("lost", ["03-safe", "01-one/certificate.json", "run.json"])
def test_something_is_missing(lost, run):
    path = (folder := run(f"{OTHERS}, {SAFE}")) / lost
    shutil.rmtree(path) if path.is_dir() else path.unlink()
    ((verdict, reason),) = complaints(folder)
    assert (verdict, "missing" in reason or "not a file" in reason) == ("rejected", True)


@pytest.mark.parametrize(("name", "why"), [("01-safe", "another run"), ("02-safe", "stale")])
def test_a_certificate_of_another_run(name, why, run):
    folder = run(UNSAFE)
    shutil.copytree(run(SAFE, "earlier") / "01-safe", folder / name, dirs_exist_ok=True)
    ((verdict, reason),) = complaints(folder)
    assert (verdict, why in reason) == ("rejected", True)


def test_a_later_run_removes_the_earlier_and_nothing_else(run):
    (run(f"{OTHERS}, {SAFE}") / "03-safe" / "notes.txt").write_text("mine")
    folder = run(UNSAFE)
    assert [found.reason[:13] for found in gadgetcheck.recheck(folder)] == ["safe: refuted"]
    assert [path.name for path in (folder / "03-safe").iterdir()] == ["notes.txt"]
    gadgetcheck.solve(BOARD, certificate=folder)
    assert [found.reason for found in gadgetcheck.recheck(folder)] == ["unsolvable"]


def test_a_run_without_an_answer_says_whose_the_certificates_are(run, command):
    folder = run(SAFE)
    assert "an earlier run's" in command("check", "absent.toml", "--certificate", folder).err
    assert [found.verdict for found in gadgetcheck.recheck(folder.parent)] == ["confirmed"]


def test_a_run_that_was_cut_short(run):
    listed = run(SAFE) / "run.json"
    listed.write_text(json.dumps(json.loads(listed.read_text()) | {"finished": False}))
    assert [verdict for verdict, _ in complaints(listed.parent)] == ["unknown"]


def test_a_refused_input_is_listed(command):
    command("solve", BOARD, "absent.txt", "--certificate", "out")
    ran = command("recheck", "out", "--json")
    assert (ran.status, [row["verdict"] for row in ran.rows]) == (3, ["confirmed", "unknown"])


def test_a_released_run_says_what_cannot_be_known(command, tmp_path):
    folder = Path(shutil.copytree(RELEASED / "format1-runs" / "batch", tmp_path / "out"))
    ran = command("recheck", folder)
    assert (ran.status, "cannot be known" in ran.err) == (0, True)
    (folder / "0002").rename(folder / "0003-again")
    assert [verdict for verdict, _ in complaints(folder)] == ["unknown"] * 2


def test_a_released_certificate_is_replaced_but_not_what_it_names(tmp_path):
    folder = Path(shutil.copytree(RELEASED / "format1" / "slides", tmp_path / "out"))
    manifest = json.loads((folder / "certificate.json").read_text())
    manifest["files"].append("thesis.tex")
    (folder / "certificate.json").write_text(json.dumps(manifest))
    (folder / "thesis.tex").write_text("mine")
    gadgetcheck.solve(BOARD, engine="bfs", certificate=folder)
    names = {path.name for path in folder.glob("[!.]*")}
    assert names == {"certificate.json", "model.json", "puzzle.toml", "states.txt", "thesis.tex"}


def test_a_manifest_that_is_not_ours_is_left_alone(command, tmp_path):
    (tmp_path / "certificate.json").write_text('{"files": ["thesis.tex"]}')
    (tmp_path / "thesis.tex").write_text("mine")
    assert command("solve", BOARD, "--certificate", ".").status == 2
    assert (tmp_path / "thesis.tex").read_text() == "mine"
