"""A script written against the second release: each command, flag and JSON field that it added.

It pins meanings, and no wording, timing or choice of engine. Add to it, and change nothing.
"""

import json
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PUZZLES, CLAIMS, PARTS, SAVED = (HERE / name for name in ("puzzles", "claims", "parts", "saved"))
ONE_EDGE = HERE.parent / "inputs" / "puzzles" / "one-edge.toml"
BLOCKS = PUZZLES / "blocks.toml"
HOPS, RULES = HERE / "own" / "hops.toml", ("--rules", HERE / "own" / "hops.py")
SEARCH = ("--timeout", 300, "--seed", 1, "--jobs", 1, "--json")
FIND = "file output verdict size unit lower_bound minimal scope reason original_size seconds"


def have(rows, names):
    return bool(rows) and all(set(row) >= set(names.split()) for row in rows)


def values(row, names):
    return [row[name] for name in names.split()]


def test_solve(command):
    flags = "--metric", "moves", "--confirm", "--json"
    ran = command("solve", BLOCKS, *flags)
    assert (ran.status, ran.rows[0]["length"]) == (0, 5) and have(
        ran.rows, "special start warnings"
    )
    ran = command("solve", PUZZLES / "path.col", "--form", "jumping-tokens", "--json")
    assert (ran.status, ran.rows[0]["moves"]) == (0, ["1>5"])
    assert command("solve", PUZZLES / "stuck-push.toml", "--engine", "compose").status == 1


def test_check(command):
    ran = command("check", CLAIMS / "checks.toml", "--confirm", "--jobs", 1, "--json")
    assert ran.status == 1 and have(ran.rows, "traversals same_order explanation warnings")
    assert [row["traversals"] for row in ran.rows] == [None, ["b > a"]]
    assert [row["explanation"] is None for row in ran.rows] == [True, False]
    words = "check", CLAIMS / "glued-logic.toml", "--claim", "proved never", "--engine", "compose"
    assert command(*words).status == 0


def test_recheck(command):
    run = HERE / "certificates" / "invariants"
    ran = command("recheck", run, "--timeout", 300, "--memory", 512, "--json")
    assert ran.status == 0 and have(ran.rows, "unchecked")
    assert command("recheck", run.with_name("refused-input")).status == 3
    shutil.copytree(run, "run")
    shutil.rmtree("run/0002")
    ran = command("recheck", "run", "--json")
    assert ran.status == 1
    assert [row["verdict"] for row in ran.rows] == ["confirmed", "rejected", "confirmed"]


def test_a_family_of_your_own(command):
    ran = command("solve", HOPS, *RULES, "--certificate", "proof", "--json")
    assert values(ran.rows[0], "moves metric") == [["s0>s2", "s2>s4"], "hops"]
    assert tomllib.loads(Path("proof/puzzle.toml").read_text())["puzzle"] == "rules"
    ran = command("check", HOPS, *RULES, "--jobs", 1, "--json")
    assert [row["verdict"] for row in ran.rows] == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("status", "words"),
    [
        (0, ["solve", PUZZLES / "push.toml"]),
        (0, ["check", CLAIMS / "board-as-part.toml"]),
        (0, ["draw", HOPS, "-o", "a.svg"]),
        (0, ["draw", BLOCKS, "--metric", "moves", "-o", "a.html"]),
        (0, ["draw", CLAIMS / "system.toml", "-o", "a.tex"]),
        (0, ["export", HOPS, "--format", "aiger", "-o", "a.aig"]),
        (0, ["export", BLOCKS, "--metric", "moves", "--format", "aiger", "-o", "a.aig"]),
        (0, ["behaviour", CLAIMS / "machine.toml", CLAIMS / "system.toml"]),
        (0, ["mutate", SAVED / "found-board.toml", "--jobs", 1]),
        (0, ["reduce", ONE_EDGE, "--to", "subway", "-o", "a.toml"]),
        (0, ["find", "wire", "--in", PARTS / "pull.toml", "-o", "a.toml", "--jobs", 1]),
        (1, ["find", "shortcut", "--in", "push-1", "--max-size", 1, "-o", "a.toml", "--jobs", 1]),
        (1, ["shrink", SAVED / "found-push.toml", "-o", "a.toml", "--jobs", 1]),
    ],
)  # fmt: skip
def test_a_command_takes_rules_and_traceback(command, status, words):
    assert command(*words, *RULES, "--traceback").status == status


def test_traceback_shows_where_an_error_arose(command):
    plain, traced = (command("recheck", PUZZLES, *flags) for flags in ([], ["--traceback"]))
    assert (plain.status, traced.status) == (2, 2)
    assert ["Traceback" in ran.err for ran in (plain, traced)] == [False, True]


def test_behaviour(command):
    ran = command("behaviour", CLAIMS / "push.toml", "--json")
    assert ran.status == 0 and have(ran.rows, "machine library leak warnings")
    assert values(ran.rows[0]["library"], "name ports") == ["shortcut", {"a": "a", "b": "b"}]
    Path("machine.toml").write_text(command("behaviour", CLAIMS / "push.toml").out)
    assert command("behaviour", "machine.toml", CLAIMS / "push.toml").status == 0
    ran = command("behaviour", CLAIMS / "leak.toml", "--json")
    assert ran.status == 1 and have([ran.rows[0]["leak"]], "port moves")


def test_find(command):
    words = "find", "1-toggle", "--in", "diode", "--in", "locking-2-toggle", "--max-size", 2
    ran = command(*words, "--output", "a.toml", *SEARCH)
    assert ran.status == 0 and have(ran.rows, FIND)
    assert values(ran.rows[0], "verdict size unit output") == ["found", 1, "parts", "a.toml"]
    assert command("check", "a.toml", "--jobs", 1).status == 0


def test_shrink(command):
    ran = command("shrink", CLAIMS / "push.toml", "--max-size", 2, "--output", "a.toml", *SEARCH)
    assert ran.status == 0 and have(ran.rows, FIND)
    assert values(ran.rows[0], "verdict size original_size") == ["found", 2, 16]
    assert command("behaviour", "a.toml", CLAIMS / "push.toml").status == 0


def test_shrink_to_another_contract(command):
    words = "shrink", PARTS / "long-wire.toml", "--meets", PARTS / "wire-contract.toml"
    ran = command(*words, "-o", "a.toml", *SEARCH)
    assert (ran.status, ran.rows[0]["size"]) == (0, 2)
    assert "signal-wire" in Path("a.toml").read_text(encoding="utf-8")


def test_reduce_with_the_small_kit(command):
    words = "reduce", ONE_EDGE, "--to", "subway", "--gadgets", "small", "-o", "graph.toml"
    Path("moves.txt").write_text(command(*words, "--lift", SAVED / "solution.json").out)
    lifted = json.loads((SAVED / "solution.json").read_text())["moves"]
    assert command(*words, "--project", "moves.txt").out.split() == lifted == ["e0"]


@pytest.mark.parametrize(
    ("name", "flags"),
    [
        ("paper", "--certificate --gadgets --traceback"),
        ("find", "--scheduler"),
        ("shrink", "--scheduler"),
    ],
)
def test_flags_that_are_too_slow_to_use_here_are_still_offered(command, name, flags):
    assert set(flags.split()) <= set(command(name, "--help").out.split())


def test_a_family_from_a_package_and_the_pytest_plugin(tmp_path):
    shutil.copy(HOPS, tmp_path / "a.gadget.toml")
    shutil.copy(RULES[1], tmp_path)
    (package := tmp_path / "hops-1.dist-info").mkdir()
    (package / "METADATA").write_text("Metadata-Version: 2.1\nName: hops\nVersion: 1\n")
    (package / "entry_points.txt").write_text("[gadgetcheck.families]\nhops = hops:hops\n")
    (tmp_path / "pyproject.toml").write_text(
        "[tool.pytest.ini_options]\ngadget_confirm = true\ngadget_timeout = 300\n"
    )
    words = [sys.executable, "-m", "pytest", "-q", "--strict-config", "-p", "no:hypothesispytest"]
    ran = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert "1 failed, 1 passed" in ran.stdout
