import csv
import re
from random import Random

import pytest

import gadgetcheck
from gadgetcheck import InputError
from puzzles.text.documents import write_document
from tests.puzzles.families.documents import sokoban
from tests.puzzles.families.naive import Level, explore

BEND = 'puzzle = "sokoban"\nboard = """\n  ####\n###  #\n#.$ @#\n######\n"""\n'
OPEN = """puzzle = "sokoban"
metric = "pushes"
board = "######\\n-$-.--\\n######"
ports = [{ name = "a", stubs = ["r2c1 left"] }, { name = "b", stubs = ["r2c6 right"] }]
"""
metrics = pytest.mark.parametrize("metric", ["steps", "pushes"])


def check_letters(solution, board):
    assert Level(board).is_won_by(solution.lurd)
    counted = solution.lurd if solution.metric == "steps" else re.sub("[lurd]", "", solution.lurd)
    assert counted.upper() == "".join(move[-1] for move in solution.moves)


@metrics
def test_random_levels_have_the_naive_lengths_and_their_letters_win(metric):
    random, lengths = Random(1), set()
    for data in (sokoban(random, metric) for _ in range(25)):
        solution = gadgetcheck.solve(write_document(data), engine="bfs")
        assert (solution.length, solution.metric) == (explore(data)[0], metric)
        lengths.add(solution.length)
        if solution.length is None:
            assert solution.lurd is None
        else:
            check_letters(solution, data["board"])
    assert {None, 0} < lengths


@metrics
def test_microban(metric, data):
    text = (data / "sokoban" / "microban.xsb").read_text()
    boards = re.findall(r"(?:^ *#.*\n)+", text, re.M)
    with open(data / "sokoban" / "microban.tsv") as table:
        lengths = [row[metric] for row in csv.DictReader(table, delimiter="\t")]
    for number in (0, 1, 2, 8, 43, 153):
        solution = gadgetcheck.solve(boards[number], metric=metric)
        assert (solution.length, solution.optimal) == (int(lengths[number]), True)
        check_letters(solution, boards[number])


@metrics
@pytest.mark.parametrize("text", [BEND, BEND.replace(".$", "$.")])
def test_certificates_are_confirmed(metric, text, tmp_path):
    solution = gadgetcheck.solve(text, metric=metric, certificate=tmp_path / "c")
    assert solution.lurd == ("lL" if text == BEND else None)
    assert [each.verdict for each in gadgetcheck.recheck(tmp_path / "c")] == ["confirmed"]


def test_a_loaded_level_plays_in_its_metric_and_its_page_shows_each_step():
    puzzle = gadgetcheck.load(BEND, metric="pushes")
    solution = gadgetcheck.solve(puzzle)
    assert str(solution).startswith("Solved in 1 push,") and "lurd: lL" in solution.text()
    assert puzzle.won(puzzle.replay(solution.moves))
    assert "r3c5L" in solution.page()
    assert gadgetcheck.solve(puzzle, metric="steps").moves == ["r3c5L", "r3c4L"]


@pytest.mark.parametrize("goal", ["holds(r2c4, agent)", "won and empty(r3c3)"])
def test_pushes_refuse_a_goal_that_sees_the_agent(goal):
    text = f'{BEND}goal.reach = "{goal}"\n'
    assert gadgetcheck.solve(text).verdict == "solved"
    with pytest.raises(InputError, match="depends on where the agent walks"):
        gadgetcheck.solve(text, metric="pushes")


def test_claims_count_steps_and_a_box_that_has_leaked_is_on_no_goal():
    claims = 'claims = [{ never = "won" }, { never = "won and leak(b)" }]\n'
    for text in (OPEN, OPEN.replace("-.--", "-..-")):
        won, leaked = gadgetcheck.check(text + claims)  # It leaks, so nothing is proved.
        assert (won.verdict, len(won.moves), leaked.verdict) == ("refuted", 4, "unknown")
    puzzle = gadgetcheck.load(OPEN).puzzle
    assert (puzzle.goal, puzzle.metric) == (None, "steps")


def test_mutants_keep_the_goals_and_the_picture_shows_them():
    text = BEND + 'claims = [{ reachable = "won" }]\n'
    verdicts = {each.mutant: each.verdict for each in gadgetcheck.mutate(text, jobs=1)}
    assert (verdicts["make r3c2 block"], verdicts["make r2c4 wall"]) == ("caught", "survived")
    assert ">goal<" in gadgetcheck.draw(text)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("@", " ", "no agent"),
        (".", " ", "1 box and 0 goals"),
        ("$", "x", ':5: "x" is not a square'),
        ("#.$", "\n#.$", ":5: this row is blank"),
        ("board", 'metric = "slides"\nboard', "unknown metric"),
    ],
)
def test_refusals(old, new, message):
    with pytest.raises(InputError, match=message):
        gadgetcheck.load(BEND.replace(old, new))


def test_a_level_with_ports_is_a_part_of_a_system(tmp_path):
    hall = OPEN.replace("-$-.--", "--.---")
    (tmp_path / "hall.toml").write_text(hall)
    (tmp_path / "two.toml").write_text(
        'parts = [{ name = "x", file = "hall.toml" }, { name = "y", file = "hall.toml" }]\n'
        'joins = ["x.b = y.a"]\nrename = { a = "x.a", b = "y.b" }\n'
        'claims = [{ simulates = "wire" }, { simulates = "diode" }]\n'
    )
    verdicts = [result.verdict for result in gadgetcheck.check(tmp_path / "two.toml")]
    assert verdicts == ["proved", "refuted"]
