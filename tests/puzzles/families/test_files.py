"""The newer families as a user meets them: known answers, claims, certificates and refusals."""

import re
import sys
from pathlib import Path

import pytest

import gadgetcheck
from puzzles.files import own_families as custom
from tests.test_docs import ROOT, assert_transcripts_hold, blocks

EXAMPLES, PAGE = ROOT / "examples" / "families", ROOT / "docs" / "families.md"
LENGTHS = {"gate": 3, "pull": 9, "push": 6, "tokens": 6, "klotski": 81}


def example(name):
    return (EXAMPLES / f"{name}.toml").read_text()


def sliding(board, goal, metric="steps"):
    return f'puzzle="sliding-blocks"\nmetric="{metric}"\nboard="{board}"\ngoal.reach="{goal}"\n'


@pytest.fixture(autouse=True)
def no_families_of_others(monkeypatch):
    monkeypatch.setattr(custom, "_registered", {})


def test_the_manual_shows_the_examples_and_its_commands_hold():
    shown = {*blocks(PAGE, "toml"), *blocks(PAGE, "python")}
    assert shown == {path.read_text() for path in EXAMPLES.glob("*.*")}
    assert_transcripts_hold(PAGE, ROOT)


@pytest.mark.parametrize(
    ("board", "cell", "steps", "moves"),
    [("AABB/AACC/DE../FGHH/FGII", "r4c1", 83, 59), ("BAAC/BAAC/DEEF/DGHF/I..J", "r4c2", 116, 81)],
)
def test_the_pennant_puzzle_and_klotski(board, cell, steps, moves):
    for metric, length in (("steps", steps), ("moves", moves)):
        solution = gadgetcheck.solve(sliding(board, f"at(A, {cell})", metric))
        assert (solution.length, solution.optimal, solution.metric) == (length, True, metric)


def test_a_block_is_told_from_its_like_only_if_it_is_named():
    assert gadgetcheck.solve(sliding("AB.", "at(A, r1c3)")).verdict == "unsolvable"
    assert gadgetcheck.solve(sliding("AB.", "holds(r1c3, B)")).length == 1
    never = "empty(r1c1) and not empty(r1c1)"
    assert gadgetcheck.solve(sliding("AB/..", never)).states == 6
    assert gadgetcheck.solve(sliding("AB/..", f"{never} and covers(A, r1c1)")).states == 12


@pytest.mark.parametrize("name", ["gate", "pull", "push", "tokens"])
def test_an_example_is_solved_and_its_claims_are_judged_with_certificates(name, tmp_path):
    assert gadgetcheck.solve(example(name), certificate=tmp_path / "s").length == LENGTHS[name]
    claims = 'claims = [{never = "won"}, {reachable = "won"}, {never = "won and not won"}]\n'
    results = gadgetcheck.check(claims + example(name), certificate=tmp_path / "c")
    assert [result.verdict for result in results] == ["refuted", "proved", "proved"]
    assert all(gadgetcheck.recheck(tmp_path / "s") + gadgetcheck.recheck(tmp_path / "c"))


@pytest.mark.parametrize("name", ["gate", "pull", "push", "tokens"])
def test_mutants_are_caught_and_survive(name):
    mutants = gadgetcheck.mutate('claims = [{reachable = "won"}]\n' + example(name))
    assert {"caught", "survived"} <= {mutant.verdict for mutant in mutants}


@pytest.mark.parametrize(
    ("text", "length"),
    [
        ('puzzle="rush-hour"\nboard="AAB\\n..B\\n..."\ngoal.reach="holds(r3c3, B)"', 1),
        ('puzzle="1x1-rush-hour"\nboard="=-."\ngoal.reach="special(r1c2)"', 2),
        ('puzzle="ncl"\nedges=["e: u -> v red"]\nfree=["u","v"]\ngoal.reach="far"\n'
         'define.far="into(e, u)"', 1),
        ('puzzle="subway-shuffle"\nedges=["a -- b red","b -- c red"]\ntokens.red=["a"]\n'
         'goal={token="a", reach="special(c)"}', 2),
    ],
)  # fmt: skip
def test_the_older_families_take_a_predicate_as_their_goal(text, length, tmp_path):
    assert gadgetcheck.solve(gadgetcheck.load(text), certificate=tmp_path).length == length
    assert all(gadgetcheck.recheck(tmp_path))


@pytest.mark.parametrize(
    ("name", "old", "new", "line", "cause"),
    [
        ("gate", "a=token gate", "z=token gate", 6, 'unknown cell "z"'),
        ("gate", "a=token gate", "a=tokn gate", 6, 'unknown value "tokn" (did you mean "token"'),
        ("gate", "a=token gate", "a=token a=empty gate", 6, "names a twice"),
        ("gate", "b=token", "b=token|empty", 7, "several values"),
        ("gate", " -> switch=on gate=empty", " ->", 5, "sets nothing"),
        ("gate", "open:", "open up:", 5, "a name without spaces"),
        ("gate", "gate>b: gate=token", "open: a=token", 7, "has another effect"),
        ("gate", "holds(b, token)", "holds(b, coin)", 10, 'unknown value "coin"'),
        ("gate", "goal.reach", 'legal = "empty(a)"\ngoal.reach', 10, "start is not legal"),
        ("gate", "goal.reach", "goal.flip", 10, 'unknown key "flip"'),
        ("pull", ".$@", ".$", 5, "differ in length"),
        ("pull", ".$@", ".%@", 5, '"%" is not in the legend'),
        ("pull", '"@. ->', '"lft: @. ->', 5, 'unknown direction "lft"'),
        ("pull", ".#...", ".#.%.", 8, '"%" is not in the legend'),
        ("pull", ".#...", ".#..", 8, "this row has 4 cells"),
        ("pull", '"#" =', '"##" =', 4, "each visible character"),
        ("push", "@.$..\n.$$..\n.#.$.", "@.$ .\n.$$ .\n.# $.", 3, "a space is no square"),
        ("pull", "@..#$\n.#...\n.....", "@..#\n .#..\n....", 6, "a space is no square"),
        ("push", ".#.$.", ".#@$.", 3, "has one agent"),
        ("tokens", '["a", "c"]', '["a", "b"]', 4, "are adjacent"),
        ("tokens", '["a", "c"]', '["a", "q"]', 4, 'unknown vertex "q"'),
        ("tokens", "a -- b", "a -> b", 3, "two different vertices"),
        ("klotski", "I..J", "I..B", 10, "block B is in pieces"),
        ("klotski", '"moves"', '"slides"', 4, 'unknown metric "slides"'),
        ("klotski", "at(A,", "at(Z,", 12, 'unknown block "Z"'),
    ],
)
def test_bad_rules_are_refused_with_the_line_and_the_cause(name, old, new, line, cause):
    with pytest.raises(gadgetcheck.InputError, match=re.escape(cause)) as refusal:
        gadgetcheck.load(example(name).replace(old, new))
    assert refusal.value.line == line


def test_a_certificate_remembers_the_blocks_that_a_claim_told_apart(tmp_path):
    text = sliding("AB./CD.", "at(A, r2c2)") + 'claims = [{ reachable = "at(B, r1c3)" }]'
    assert gadgetcheck.solve(text, certificate=tmp_path).optimal
    assert all(gadgetcheck.recheck(tmp_path))


def test_a_mutant_may_drop_the_only_move_that_sets_a_value():
    mutants = gadgetcheck.mutate('claims = [{reachable = "won"}]\n' + example("gate"))
    assert "refused" not in {mutant.verdict for mutant in mutants}


def test_moves_may_share_a_name_if_they_agree():
    moves = (
        '"go: a=token b=empty -> b=token", "go: a=token -> a=token b=token", "go: a=empty -> b=x"'
    )
    text = f'puzzle="rules"\nmoves=[{moves}, "drop: -> a=empty"]\ncells={{a="token", b="empty"}}'
    puzzle = gadgetcheck.load(text)
    assert sorted(move for move, _ in puzzle.successors(puzzle.start)) == ["drop", "go"]


def test_too_large_a_table_is_refused():
    text = 'puzzle="push-1"\nboard="@' + "." * 399 + ("\\n" + "." * 400) * 399 + '"'
    with pytest.raises(gadgetcheck.InputError, match=r"more than [0-9,]+ moves"):
        gadgetcheck.load(text)


def test_a_family_of_the_users_own_leaves_a_certificate_that_needs_no_code(tmp_path, monkeypatch):
    small = 'puzzle = "peg-solitaire"\nboard = "oo.o"\nlast = "r1c2"\n'
    with pytest.raises(gadgetcheck.InputError, match="--rules"):
        gadgetcheck.load(small)
    custom.load_families(EXAMPLES / "pegs.py")
    assert gadgetcheck.solve(small, certificate=tmp_path).moves == ["r1c1>r1c3", "r1c4>r1c2"]
    assert gadgetcheck.solve(small.replace("r1c2", "r1c1")).verdict == "unsolvable"
    for old, new, cause in (("last", "lost", "unknown key"), ("r1c2", "r9c9", "not a hole")):
        with pytest.raises(gadgetcheck.InputError, match=cause):
            gadgetcheck.load(small.replace(old, new))
    monkeypatch.setattr(custom, "_registered", {})
    assert all(gadgetcheck.recheck(tmp_path))


def test_a_file_can_name_an_installed_family(tmp_path, monkeypatch):
    (tmp_path / "lamp_family.py").write_text(
        'def lamp(): return {"cells": {"a": "off"}, "moves": ["on: -> a=on"]}'
    )
    (info := Path(tmp_path, "lamps-1.dist-info")).mkdir()
    (info / "METADATA").write_text("Name: lamps\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[gadgetcheck.families]\nlamp = lamp_family:lamp\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert gadgetcheck.solve('puzzle = "lamp"\ngoal.reach = "holds(a, on)"').moves == ["on"]
    with pytest.raises(gadgetcheck.InputError, match="unknown puzzle"):
        gadgetcheck.load('puzzle = "lamp_family:lamp"\n')


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("x = 1\n", "defines no family"),
        ("\n1 / 0\n", "2: ZeroDivision"),
        ("def\n", "1: Syntax"),
        ("raise SystemExit(0)", "1: SystemExit"),
    ],
)
def test_a_faulty_file_of_rules_is_bad_input(code, cause, tmp_path):
    (tmp_path / "mine.py").write_text(code)
    with pytest.raises(gadgetcheck.InputError, match=cause):
        custom.load_families(tmp_path / "mine.py")


@pytest.mark.parametrize(
    ("body", "status", "said"),
    [
        ("print('hello'); return lamp", 0, "hello"),
        ("return lamp | {'claims': []}", 2, "no keys but"),
        ("while True: pass", 2, "time"),
    ],
)
def test_a_family_stays_within_the_output_and_the_limits(body, status, said, command, monkeypatch):
    monkeypatch.setattr("sys.path", list(sys.path))
    Path("lamps.py").write_text("lamp = {'cells': {'a': 'off'}, 'moves': ['on: -> a=on']}")
    head = "import gadgetcheck\nfrom lamps import lamp\n@gadgetcheck.family('lamp')\ndef f():\n"
    Path("mine.py").write_text(f"{head}    {body}\n")
    Path("a.toml").write_text('puzzle = "lamp"\ngoal.reach = "holds(a, on)"')
    limit = ["--timeout", 1] if said == "time" else []
    ran = command("solve", "a.toml", "--rules", "mine.py", "--json", *limit)
    assert (ran.status, len(ran.rows), said in ran.err) == (status, 1, True)
