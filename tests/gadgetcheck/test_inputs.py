"""Nothing that the user gives is ignored: no flag, start, file or folder."""

import os
import re

import pytest

import gadgetcheck
from gadgets import LIBRARY
from tests.verify.test_claims import TOGGLE

BOARD = 'puzzle = "rush-hour"\nboard = "..B...\\n..B...\\nAAB...\\n......\\n......\\n...CCx"\n'
GRAPH = """
puzzle = "oriented-subway-shuffle"
edges = ["b -> a red"]
tokens = { red = ["a"] }
goal = { token = "a", target = "b" }
"""
TURNED = 's = { set = "points(a, b)" }'


@pytest.mark.parametrize("more", ["", 'claims = [{ reachable = "won" }]\n'])
def test_reading_flags_reach_a_toml_file(more, command, tmp_path):
    (path := tmp_path / "b.toml").write_text(BOARD + more)
    assert gadgetcheck.solve(path).length == 2
    assert gadgetcheck.solve(path, metric="steps").length == 7
    assert gadgetcheck.solve(gadgetcheck.load(path), metric="steps").length == 7
    assert gadgetcheck.solve(loaded := gadgetcheck.load(path, metric="steps")).length == 7
    assert not more or len(gadgetcheck.check(loaded)[0].moves) == 7
    words = ["export", path, "--format", "dimacs", "--max-moves", 2, "-o", "f.cnf"]
    assert "within 2 steps" in command(*words, "--metric", "steps").out
    (row,) = command("solve", path, "--special", "C", "--exit", "left", "--json").rows
    assert (row["special"], row["moves"]) == ("C", ["C-3"])


@pytest.mark.parametrize(
    ("text", "flag", "value"),
    [
        (BOARD, "form", "grid"),
        (BOARD, "size", "5"),
        (BOARD, "special", "Z"),
        (GRAPH, "size", "6"),
        (GRAPH, "special", "a"),
        (GRAPH, "exit", "left"),
        (GRAPH, "metric", "steps"),
    ],
)
def test_a_flag_with_nothing_to_do_is_refused(text, flag, value, command, tmp_path):
    (path := tmp_path / "p.toml").write_text(text)
    for words in (["solve"], ["draw", "-o", "p.svg"], ["export", "--format=aiger", "-o", "p.aig"]):
        assert command(*words, path, f"--{flag}", value).status == 2
    for source in (path, gadgetcheck.load(path)):
        with pytest.raises(gadgetcheck.InputError):
            gadgetcheck.solve(source, **{flag: value})


def test_solve_begins_in_the_starts(command, tmp_path):
    (path := tmp_path / "p.toml").write_text(f'{GRAPH}starts = ["s"]\nstates = {{ {TURNED} }}')
    (row,) = command("solve", path, "--json", "--replay", "p.html").rows
    assert (row["verdict"], row["moves"], row["start"]) == ("solved", ["a>b"], "s")
    assert "starting from: s" in command("solve", path).out
    assert gadgetcheck.solve(gadgetcheck.load(path)).length == 1
    path.write_text(f"{GRAPH}states = {{ drawn = {{}}, {TURNED} }}")
    drawn = gadgetcheck.solve(path)
    assert drawn.verdict == "unsolvable" and "only the drawing" in drawn.warnings[0]
    path.write_text(GRAPH + 'starts = ["s"]\nstates.s.play = "a>b"')
    assert "cannot be played" in command("solve", path).err


def test_a_folder_is_checked_through_links_and_names_what_it_skips(command, tmp_path):
    refuted = TOGGLE + '[[claims]]\nnever = "empty(c)"'
    for name in ("top/.hidden/a.toml", "top/A.TOML", "top/b.gadget", "elsewhere/c.toml"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(refuted)
    (tmp_path / "top/plain.toml").write_text(GRAPH)
    (tmp_path / "top/rules.toml").write_text('puzzle = "unloaded"')
    os.symlink("../elsewhere", "top/linked")
    os.symlink(".", "top/loop")
    os.symlink("nowhere", "top/broken.toml")
    os.mkfifo("top/pipe.toml")
    ran = command("check", "top", "--json", "--engine", "bfs")
    assert [(row["file"], row.get("verdict")) for row in ran.rows] == [
        ("top/A.TOML", "refuted"),
        ("top/broken.toml", None),
        ("top/linked/c.toml", "refuted"),
    ]
    for name in (".hidden", "b.gadget", "plain.toml", "loop", "pipe.toml", "rules.toml"):
        assert re.search(rf"top: skipped .*: {name}$", ran.err, re.M)


def test_an_older_page_is_not_left_to_pass_for_the_new_one(command, tmp_path):
    (tmp_path / "g.toml").write_text(TOGGLE + '[[claims]]\nnever = "false"')
    (tmp_path / "p.html").write_text("old")
    for words in (["check", "g.toml"], ["check", "missing.toml"], ["solve", "missing.txt"]):
        last = command(*words, "--replay", "p.html").err.splitlines()[-1]
        assert last.startswith("p.html was not written") and "older" in last


def test_a_solution_from_a_named_start_has_a_certificate(command, tmp_path):
    (tmp_path / "p.toml").write_text(f'{GRAPH}starts = ["s"]\nstates = {{ {TURNED} }}')
    assert command("solve", "p.toml", "--certificate", "c").status == 0
    assert "solved in 1 moves" in command("recheck", "c").out
    assert "c was not written" in command("solve", "missing.toml", "--certificate", "c").err


def test_a_family_of_the_users_own_reaches_workers_and_is_not_overwritten(command, tmp_path):
    code = """if True:
    import gadgetcheck

    @gadgetcheck.family("one-switch")
    def switch(name):
        return {"cells": {name: "off"}, "moves": [f"flip: {name}=off -> {name}=on"]}
    """
    (tmp_path / "switch.py").write_text(code)
    keys = 'puzzle = "one-switch"\nname = "a"\ngoal.reach = "holds(a, on)"\n'
    (tmp_path / "s.toml").write_text(keys + 'claims = [{ reachable = "won" }]')
    assert "--rules" in command("solve", "s.toml").err
    for name in ("solve", "check"):
        ran = command(name, "s.toml", "--rules", "switch.py", "--jobs", 2, "--json")
        assert ran.rows[0]["moves"] == ["flip"]
    ran = command("export", "s.toml", "--rules=switch.py", "--format=aiger", "-o", "switch.py")
    assert ran.status == 2 and (tmp_path / "switch.py").read_text() == code
    assert command("recheck", ".", "--rules", "switch.py").err.count("unrecognized") == 1


def test_an_error_names_the_older_output_that_it_leaves(command, tmp_path):
    assert "older" not in command("draw", "missing.toml", "-o", "p.svg").err
    (tmp_path / "p.svg").write_text("old")
    assert "'p.svg' was not written" in command("draw", "missing.toml", "-o", "p.svg").err


def test_a_contract_is_no_gadget_but_its_faults_are_told(command, tmp_path):
    (tmp_path / "c.toml").write_text(text := (LIBRARY / "contracts" / "edge.toml").read_text())
    assert "this is a contract" in command("check", "c.toml").err
    assert "skipped (a contract): c.toml" in command("check", ".").err
    (tmp_path / "c.toml").write_text("plannar = true\n" + text)
    assert "plannar" in command("check", ".").err
