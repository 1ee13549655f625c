import re
import subprocess
import sys
from pathlib import Path

import pytest

import gadgetcheck
from gadgets import LIBRARY
from tests.verify.test_claims import TOGGLE

EASY = "ooBCooooBCooAABCoooooooooooooooooooo"
STUCK = "BBBCDEFGGCDEF.AADEHHI...xJIKK..JLLMM"
EXAMPLES = Path(__file__).parents[2] / "examples"


def test_text_shows_the_board_the_answer_and_the_metric(command):
    ran = command("solve", EASY, "--metric", "steps")
    assert ran.status == 0
    assert "  AABC..\n" in ran.out
    assert "Solved in 10 steps, and no solution is shorter." in ran.out


def test_the_fields_that_scripts_rely_on(command, tmp_path):
    (row,) = command("solve", EASY, "--json").rows
    assert row.pop("seconds") >= 0
    assert gadgetcheck.load(EASY).won(gadgetcheck.load(EASY).replay(row.pop("moves")))
    promised = {"verdict": "solved", "length": 3, "optimal": True, "metric": "slides"}
    assert row.items() >= (promised | {"lower_bound": 3, "engine": "bfs"}).items()
    (tmp_path / "g.toml").write_text(TOGGLE + '[[claims]]\nname = "n"\nnever = "empty(a)"')
    (row,) = command("check", "g.toml", "--json").rows
    promised = {"file": "g.toml", "claim": "n", "verdict": "refuted", "start": "ready"}
    assert row.items() >= (promised | {"moves": ["a>left"], "bound": None}).items()
    assert {"scope", "engine", "seconds"} <= row.keys()


@pytest.mark.parametrize(
    ("words", "status"),
    [
        ([EASY], 0),
        ([EASY, STUCK], 1),
        ([EASY, "--max-moves", 2], 1),
        ([STUCK, "missing.txt", EASY], 2),
        ([STUCK, "--engine", "sat", "--timeout", 0.2], 3),
        ([STUCK, "AAx......", "--engine", "ic3", "--timeout", 1e-9], 3),
    ],
)
def test_exit_statuses(words, status, command):
    assert command("solve", *words).status == status


def test_bad_input_keeps_its_place_among_the_answers(command):
    rows = command("solve", EASY, "missing.txt", STUCK, "--json").rows
    assert [row.get("verdict") for row in rows] == ["solved", None, "unsolvable"]


@pytest.mark.parametrize(
    "words",
    [
        ["solve", EASY, "--max-moves", -1],
        ["solve", EASY, "--timeout", "nan"],
        ["solve", EASY, "--engine", "z3"],
        ["solve", EASY, "--jobs", 0],
        ["solve", EASY, "--memory", 0],
        ["solve", EASY, EASY, "--replay", "page.html"],
        ["check", ".", "--replay", "gadget.toml"],
        ["solve", LIBRARY / "win.toml"],
        ["check", EXAMPLES / "hardest.txt"],
        ["check", "."],
        ["check", LIBRARY / "win.toml", "--claim", "no such"],
        ["behaviour", EASY],
        ["behaviour", LIBRARY / "win.toml", "-o", "picture.png"],
        ["mutate", EASY],
        ["recheck", "."],
        ["frobnicate"],
    ],
)
def test_misuse_gets_one_line_and_status_2(words, command):
    ran = command(*words)
    assert (ran.status, ran.err.count("\n"), ran.out) == (2, 1, "")


def test_a_folder_is_checked_file_by_file(command):
    ran = command("check", EXAMPLES / "machines", EXAMPLES / "claims", "--engine", "bfs", "--json")
    assert ran.status == 1
    assert {Path(row["file"]).name for row in ran.rows} >= {"diode.gadget.toml", "never.toml"}


def test_a_replay_page_shows_the_counterexample_rather_than_a_witness(command, tmp_path):
    claims = '[[claims]]\nreachable = "empty(c)"\n[[claims]]\nname = "leaky"\ndead_end = "b>a"'
    (tmp_path / "g.toml").write_text(TOGGLE + claims)
    assert command("check", "g.toml", "--replay", "page.html").status == 1
    assert "leaky: refuted" in (tmp_path / "page.html").read_text()
    assert command("solve", EASY, "--replay", "page.html").status == 0
    assert "Solved in 3 slides" in (tmp_path / "page.html").read_text()


def test_a_name_cannot_steer_the_terminal(command, tmp_path):
    (tmp_path / "g.toml").write_text(TOGGLE + '[[claims]]\nname = "\\u001b[2J"\nnever = "false"')
    assert "\x1b" not in command("check", "g.toml").out


@pytest.mark.parametrize("name", ["verify", "gadgets"])
def test_a_users_file_that_hides_our_package_is_named(name, tmp_path):
    (tmp_path / f"{name}.py").write_text("import gadgetcheck\ngadgetcheck.solve")
    for words in (["-m", "gadgetcheck", "solve", EASY], [f"{name}.py"]):
        ran = subprocess.run([sys.executable, *words], cwd=tmp_path, capture_output=True, text=True)
        assert re.search(rf"{name}\.py hides gadgetcheck's own package", ran.stderr)


def test_one_small_board_loads_no_heavy_library():
    script = f"import sys, gadgetcheck.cli as c; c.main(['solve', '{EASY}']); print(*sys.modules)"
    modules = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "Solved" in modules
    assert not {"numba", "numpy", "networkx", "ortools", "pysat", "multiprocessing"} & {*modules}
    assert not {"chardet", "dataclasses", "tomllib", "oxidd"} & {*modules}
    assert not {"puzzles.families.tokens", "puzzles.model.ports"} & {*modules}


def test_every_public_name_exists():
    assert all(callable(getattr(gadgetcheck, name)) for name in gadgetcheck.__all__)
