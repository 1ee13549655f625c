import json
from pathlib import Path

import pytest

import gadgetcheck
from gadgetcheck.cli import main
from puzzles.errors import InputError
from puzzles.importers.writing import write_puzzle

PATH = "c a path, and a vertex apart\np edge 6 4\ne 1 2\ne 2 3\ne 3 4\ne 4 5\n"
TOKENS = "s 1 3\nt 3 5\n"


@pytest.mark.parametrize(("form", "length"), [("sliding-tokens", 4), ("jumping-tokens", 1)])
@pytest.mark.parametrize("tokens", ["path.dat", "path_01.dat", "path_01_1234.dat"])
def test_either_file_finds_the_other(form, length, tokens, tmp_path):
    (tmp_path / "path.col").write_text(PATH)
    (tmp_path / tokens).write_text(TOKENS)
    for source in (tmp_path / "path.col", tmp_path / tokens, PATH + TOKENS):
        assert gadgetcheck.solve(source, form=form, engine="bfs").length == length
        with pytest.raises(InputError, match=r"not read unasked.*--form jumping-tokens"):
            gadgetcheck.solve(source)


def test_a_vertex_without_an_edge_is_kept():
    text = PATH + "s 1\nt 6\n"
    assert gadgetcheck.solve(text, form="jumping-tokens", engine="bfs").length == 1
    assert gadgetcheck.solve(text, form="sliding-tokens", engine="bfs").verdict == "unsolvable"


def test_the_tokens_are_not_chosen_among_several(tmp_path):
    (tmp_path / "path.col").write_text(PATH)
    with pytest.raises(InputError, match=r"there is no path\.dat beside it"):
        gadgetcheck.load(tmp_path / "path.col", form="sliding-tokens")
    for name in ("path_01.dat", "path_02.dat"):
        (tmp_path / name).write_text(TOKENS)
    with pytest.raises(InputError, match="both go with this graph"):
        gadgetcheck.load(tmp_path / "path.col", form="sliding-tokens")


@pytest.fixture
def rings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ring.col").write_text("p 4 2\ne 1 2\ne 3 4\n")
    Path("ring_4.col").write_text("p 4 4\ne 1 2\ne 2 3\ne 3 4\ne 4 1\n")
    for name in ("ring_4.dat", "other.dat"):
        Path(name).write_text("s 1 3\nt 2 4\n")


def test_the_tokens_of_another_graph_are_not_taken(rings):
    with pytest.raises(InputError, match=r"there is no ring\.dat beside it"):
        gadgetcheck.solve("ring.col", form="jumping-tokens")
    for source in ("ring_4.col", "ring_4.dat", (Path("ring_4.col"), "ring_4.dat")):
        solution = gadgetcheck.solve(source, form="jumping-tokens")
        assert (solution.verdict, solution.warnings) == ("unsolvable", [])
        assert solution.text().startswith("ring_4.col with ring_4.dat: ")
    asked = gadgetcheck.solve(("ring.col", "ring_4.dat"), form="jumping-tokens", certificate="out")
    assert asked.length == 2 and asked.warnings[0].endswith("belongs to ring_4.col")
    assert main(["recheck", "out"]) == 0


@pytest.mark.parametrize(
    ("given", "answered"),
    [
        ("ring.col other.dat", ["ring.col other.dat"]),
        ("other.dat ring.col", ["ring.col other.dat"]),
        ("ring.col other.dat ring_4.dat", ["ring.col other.dat", "ring_4.col ring_4.dat"]),
        ("ring_4.col ring.col ring_4.dat other.dat", ["", "ring_4.col ring_4.dat", ""]),
    ],
)
def test_the_command_pairs_its_files(given, answered, rings, capsys):
    main(["solve", *given.split(), "--form", "jumping-tokens", "--json", "--jobs", "1"])
    answers = map(json.loads, capsys.readouterr().out.splitlines())
    assert [" ".join(answer.get("files", ())) for answer in answers] == answered


def test_a_goal_longer_than_a_predicate_may_be(read):
    rest = " ".join(map(str, range(3, 6000)))
    puzzle = read(f"p 6000 1\ne 1 2\ns 1 {rest}\nt {rest} 2\n", form="sliding-tokens")
    for each in (puzzle, read(write_puzzle(puzzle))):
        assert not each.won(each.start) and each.won(each.replay(["1>2"]))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("e 4 5\n", "", "in.txt:2: this promises 4 edges, and there are 3"),
        ("e 4 5", "e 4 7", "in.txt:6: expected different vertices, from 1 to 6"),
        ("e 4 5", "e 4", 'in.txt:6: "e 4" is none of'),
        ("t 3 5", "t 3", "in.txt:8: the start has 2 tokens"),
        ("t 3 5", "t 3 4", "in.txt:8: the tokens on 3 and 4 are adjacent"),
        ("s 1 3", "s 1 1", "in.txt:7: expected different vertices"),
        ("t 3 5", "t 3 5\nt 1 5", 'there are 2 lines "t"'),
        ("6 4", "999999999 4", "more than 1,000,000 vertices"),
    ],
)
def test_refusals(old, new, message, refusal):
    assert message in refusal((PATH + TOKENS).replace(old, new), form="sliding-tokens")


def test_the_puzzle_is_the_one_that_its_toml_gives(monkeypatch, read):
    for atoms in (1, 2000):
        monkeypatch.setattr("puzzles.importers.dimacs._ATOMS", atoms)
        puzzle = read("p 6 2\ne 3 2\ne 1 2\ns 3 1\nt 5 2\n", form="jumping-tokens")
        again = read(write_puzzle(puzzle))
        assert (puzzle.start, puzzle.goal, puzzle.reach) == (again.start, again.goal, again.reach)


@pytest.mark.parametrize(
    ("ends", "answer"),
    [("s 3 1\nt 1 4", "s 1 3\nt 1 4\na YES\na 1 3\na 1 4\n"), ("s 1 3\nt 2 4", None)],
)
def test_a_plan_has_the_form_of_the_challenge(ends, answer, command, tmp_path):
    edges = "p 4 3\ne 1 2\ne 2 3\ne 3 4" if answer else "p 4 4\ne 1 2\ne 2 3\ne 3 4\ne 4 1"
    (tmp_path / "g.txt").write_text(f"{edges}\n{ends}\n")
    command("solve", "g.txt", "--form", "jumping-tokens", "--plan", "plan.out")
    assert (tmp_path / "plan.out").read_text() == (answer or f"{ends}\na NO\n")


def test_no_plan_is_written_without_an_answer_or_for_another_puzzle(command, tmp_path, examples):
    (tmp_path / "g.txt").write_text("p 2 0\ns 1\nt 2\n")
    ran = command("solve", "g.txt", "--form", "jumping-tokens", "--plan", "p", "--max-moves", 0)
    assert "there is no answer" in ran.err
    ran = command("solve", examples / "families" / "tokens.toml", "--plan", "p")
    assert ran.status == 2 and "DIMACS" in ran.err and not (tmp_path / "p").exists()
