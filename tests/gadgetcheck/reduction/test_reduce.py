import json
import re
from collections import Counter
from random import Random

import networkx as nx
import pytest

from benchmarks.trying.samples import large_instance
from gadgetcheck import load, reduce, solve
from gadgetcheck.cli import main
from gadgetcheck.reduction.chain import Chain
from gadgetcheck.reduction.kit import Kit
from puzzles.errors import IllegalMove, InputError

VERDICTS = {
    "one-edge": "solved",
    "and-yes": "solved",
    "and-no": "unsolvable",
    "or-yes": "solved",
    "or-no": "unsolvable",
}
OR = "a: f -> v blue; b: v -> g blue; c: v -> h blue"
K33 = "; ".join(f"a{i}{j}: p{i} -> q{j} red" for i in range(3) for j in range(3))


def ncl(edges, free="f g h", rest='goal.flip = "a"'):
    listed = json.dumps([each.strip() for each in edges.split(";")])
    return f'puzzle = "ncl"\nedges = {listed}\nfree = {json.dumps(free.split())}\n{rest}\n'


def wins(puzzle, moves):
    return puzzle.won(puzzle.replay(moves))


def test_an_or_that_only_its_neighbours_protect(data):
    """Despite the file's name, e0 and e2 never both point in: each would need e4 its own way."""
    logic = load(data / "ncl" / "unprotected-or.toml")
    reduction = reduce(logic, to="subway")
    assert wins(reduction.puzzle, reduction.lift(solve(logic).moves))


@pytest.mark.parametrize("name", VERDICTS)
def test_all_three_forms_have_one_verdict(examples, name):
    logic = load(examples / "ncl" / f"{name}.toml")
    chain = Chain.from_logic(logic, Kit.load()).laid_out(tries=1)
    forms = logic, chain.graph, chain.layout.board
    solutions = [solve(puzzle, engine="bfs") for puzzle in forms]
    assert [each.verdict for each in solutions] == [VERDICTS[name]] * 3
    if VERDICTS[name] == "solved":
        assert wins(chain.layout.board, chain.lift(solutions[0].moves))
        assert wins(logic, chain.project(solutions[2].moves))


def test_a_larger_graph_is_planar_and_valid_and_its_solution_lifts():
    logic, solution = large_instance(24, seed=3)
    reduction = reduce(logic, to="subway")
    graph = reduction.puzzle
    assert (len(graph.colours), graph.bubbles, reduction.map) == (2, 1, None)
    shape = nx.MultiGraph([edge[:2] for edge in graph.edges])
    assert nx.is_planar(shape) and max(degree for _, degree in shape.degree) == 3
    assert max(Counter((v, edge.colour) for edge in graph.edges for v in edge[:2]).values()) == 2
    lifted = reduction.lift(solution)
    assert wins(graph, lifted)
    assert reduction.project(lifted) == solution


def test_a_play_that_wanders_through_an_or_lifts_and_an_illegal_one_does_not(examples):
    reduction = reduce(examples / "ncl" / "or-no.toml", to="subway")
    logic = load(examples / "ncl" / "or-no.toml")
    state, play = logic.start, []
    random = Random(1)
    for _ in range(200):
        move, state = random.choice(list(logic.successors(state)))
        play.append(move)
    assert {"e4", "e8"} <= set(play)
    assert reduction.project(reduction.lift(play)) == play
    with pytest.raises(IllegalMove, match='move 1, "e2"'):
        reduction.lift(["e2"])


def test_names_that_clash_and_edges_that_do_not_matter():
    text = ncl("v: f -> v blue; win: v -> g red; v.1: v -> g red; far: g -> h red",
               rest='goal.flip = "v"')  # fmt: skip
    reduction = reduce(text, to="subway")
    assert wins(reduction.puzzle, reduction.lift(["far", "win", "v.1", "v"]))
    assert reduction.notes == ["Left out, as they cannot affect the goal: far."]


def test_the_word_of_the_file_is_taken_and_said_to_be():
    promise = 'assume = [{ name = "p", always = "not (into(b, v) and into(c, v))" }]'
    reduction = reduce(ncl(OR, rest=f'goal.flip = "a"\n{promise}'), to="subway")
    assert "not proved: b and c" in reduction.notes[0]
    assert wins(reduction.puzzle, reduction.lift(["b", "a"]))


def test_gadgets_from_a_folder_are_used_and_a_bad_design_shows(altered, examples):
    folder = altered("win", '"n -> in1 orange"', '"n -> hall orange", "hall -> in1 purple"',
                     '"k", "s"]', '"k", "s", "hall"]', "in1 | n", "in1 hall | n")  # fmt: skip
    reduction = reduce(examples / "ncl" / "one-edge.toml", to="subway", gadgets=folder)
    assert "win.hall" in reduction.puzzle.vertices
    assert wins(reduction.puzzle, reduction.lift(["e0"]))
    altered("win", '"k -> n purple"', '"n -> k purple"')
    broken = reduce(examples / "ncl" / "one-edge.toml", to="subway", gadgets=folder)
    assert solve(broken.puzzle).verdict == "unsolvable"
    with pytest.raises(InputError, match=r"win\.toml: this gadget cannot win"):
        broken.lift(["e0"])


def test_a_folder_must_hold_gadgets_with_the_known_ports(altered, tmp_path):
    with pytest.raises(InputError, match="no folder with one of"):
        Kit.load(tmp_path)
    with pytest.raises(InputError, match="exactly these ports with stubs: edge"):
        Kit.load(altered("win", '"edge"', '"side"'))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ncl(OR), 'OR "v" is not protected.*a and b after b; a and c after c; b and c after'),
        (ncl("a: f -> f blue", "f"), 'edge "a" is a loop at f'),
        (ncl("a: f -> v blue; b: v -> g red", "f g"), 'vertex "v" has 1 blue and 1 red'),
        (ncl("a: v -> f blue; b: v -> g red; c: h -> v red"), 'vertex "v" has inflow 1'),
        (ncl("a: f -> g blue", "f g", rest=""), "has no goal"),
        (
            ncl(K33, "p0 p1 p2 q0 q1 q2", 'goal.flip = "a00"'),
            "not planar: the paths between p0, p1, p2, q0, q1, q2",
        ),
        ("-=.\n|||\n", "starts from ncl"),
    ],
)
def test_the_command_refuses_in_one_line(tmp_path, capsys, text, message):
    (source := tmp_path / "in.toml").write_text(text)
    assert main(["reduce", str(source), "--to", "subway", "-o", str(tmp_path / "out")]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith(str(source)) and re.search(message, line)
    assert list(tmp_path.iterdir()) == [source]


def test_the_command_goes_by_way_of_a_graph_file_and_back(examples, tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*words):
        assert main(list(words)) == 0
        return capsys.readouterr().out

    source = str(examples / "ncl" / "one-edge.toml")
    run("reduce", source, "--to", "subway", "-o", "graph.toml")
    run("reduce", "graph.toml", "--to", "rush-hour", "-o", "second.txt")
    (tmp_path / "ncl.json").write_text(run("solve", source, "--json"))
    to_board = "reduce", source, "--to", "rush-hour", "-o", "board.txt"
    (tmp_path / "lifted").write_text(lifted := run(*to_board, "--lift", "ncl.json"))
    board = load("board.txt")
    assert wins(board, lifted.split()) and board.rows == load("second.txt").rows
    assert run(*to_board, "--project", "lifted") == "e0\n"
    assert main([*to_board, "--lift", "lifted"]) == 2
    assert main([*to_board[:-1], "ncl.json", "--lift", "ncl.json"]) == 2
    assert main(["reduce", "graph.toml", "--to", "rush-hour", "-o", "graph.toml"]) == 2

    cells = json.loads((tmp_path / "board.txt.map.json").read_text())
    row, column = cells["vertices"]["win.s"]
    assert board.rows[row - 1][column - 1] == "=" and [row, column] in cells["ncl_vertices"]["w"]
    assert cells["format"] == 1 and len(cells["edges"]["e0"]) == 25
