import json
import re
from pathlib import Path

import pytest

import gadgetcheck
from gadgetcheck.cli import main
from gadgetcheck.pictures import svg, tikz
from gadgets import LIBRARY

EDGE = str(LIBRARY / "edge.toml")
DOCS = Path(__file__).parents[3] / "docs"
LINE = """
puzzle = "oriented-subway-shuffle"
edges = ["a -> b red", "b -> c red"]
tokens = { red = ["a"] }
states = { stuck = { play = "b>c" } }
claims = [
  { name = "it moves", reachable = "holds(b, red)" },
  { name = "one token", never = "holds(a, red) and holds(b, red)" },
  { name = "it never arrives", never = "holds(c, red)" },
]
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("line.toml").write_text(LINE.replace('states = { stuck = { play = "b>c" } }', ""))
    Path("stuck.toml").write_text(LINE)
    Path("board.txt").write_text("-|-\n.-=\n|-|\n")
    Path("cars.txt").write_text("..B.\nAAB.\n....\n....\n")


def drawn(*words):
    assert main(["draw", *words]) == 0
    return Path(words[words.index("-o") + 1]).read_text(encoding="utf-8")


def play_in(page):
    data = json.loads(re.search(r'application/json">(.*?)</script>', page)[1])
    return data["moves"], data["breaksAt"]


def test_the_ending_chooses_the_format_and_the_flags_the_state():
    gadget = gadgetcheck.load(EDGE)
    locked = gadget.states["up"]["up+top"]
    assert drawn(EDGE, "-o", "a.SVG", "--state", "up+top") == svg(gadget, locked)
    entered = gadget.puzzle.replay(["p1>in", "e1>p1"])
    assert drawn(EDGE, "-o", "a.tex", "--moves", "p1>in, e1>p1") == tikz(gadget, entered)


@pytest.mark.parametrize(
    ("words", "play"),
    [
        (["cars.txt"], (["B+2", "A+2"], None)),
        (["cars.txt", "--moves", "B+1"], (["B+1"], None)),
        (["line.toml"], (["a>b", "b>c"], 2)),
        (["line.toml", "--rotate", "90"], (["a>b", "b>c"], 2)),
        (["line.toml", "--claim", "it moves"], (["a>b"], None)),
        (["line.toml", "--claim", "one token"], ([], None)),
        ([EDGE, "--state", "up"], ([], None)),
    ],
)
def test_a_page_replays_the_play_that_matters(words, play):
    assert play_in(drawn(*words, "-o", "page.html")) == play


def test_answers_are_drawn_as_their_pages_unless_a_picture_is_wanted():
    solution, result = gadgetcheck.solve("cars.txt"), gadgetcheck.check("line.toml")[-1]
    assert gadgetcheck.draw(solution) == solution.page()
    assert gadgetcheck.draw(result) == result.page()
    assert gadgetcheck.draw(solution, format="svg") == gadgetcheck.draw(solution.puzzle)
    gadget = gadgetcheck.load("line.toml")
    marked = svg(gadget, gadget.puzzle.replay(result.moves), marks=result.marks)
    assert (
        gadgetcheck.draw(result, "end.svg")
        == marked
        != gadgetcheck.draw(gadget, moves=result.moves)
    )
    assert drawn("line.toml", "--claim", "never arrives", "-o", "end.svg") == marked


def test_the_map_beside_a_board_is_picked_up():
    assert ">hub<" not in drawn("board.txt", "-o", "a.svg")
    Path("board.txt.map.json").write_text('{"format": 1, "vertices": {"hub": [2, 2]}}')
    assert ">hub<" in drawn("board.txt", "-o", "a.svg")
    assert ">hub<" in drawn("board.txt", "-o", "a.html")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["cars.txt", "-o", "a.png"], "a.png: end this name with .svg, .tex or .html"),
        ([EDGE, "--state", "upp"], 'unknown state "upp" (did you mean "up"?)'),
        (["stuck.toml", "--state", "stuck"], "cannot be played: move 1, b>c, is not legal"),
        (["cars.txt", "--moves", "B+1 A+1"], 'move 2, "A+1", is not legal'),
        (["line.toml", "--claim", "nothing"], 'unknown claim "nothing"'),
        (["line.toml", "--claim", "one token"], "is proved, with no play to draw"),
        (["line.toml", "--claim", "it moves", "--moves", "a>b"], "give one"),
        (["board.txt", "--map", "lost.json"], "lost.json: no such file"),
        (["board.txt", "--timeout", "0"], "more than 0 seconds"),
    ],
)
def test_bad_input_gets_one_line_and_no_file(words, message, capsys):
    assert main(["draw", "-o", "a.svg", *words]) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and not list(Path().glob("a.*"))


def test_an_input_is_never_overwritten(capsys):
    Path("cars.txt").rename("cars.tex")
    assert main(["draw", "cars.tex", "-o", "cars.tex"]) == 2
    assert "would be overwritten" in capsys.readouterr().err


def test_the_pictures_in_the_docs_are_what_their_commands_draw():
    text = (DOCS / "pictures.md").read_text(encoding="utf-8")
    commands = re.findall(r"gadgetcheck draw (\S+) (.*)-o docs/(img/\S+)", text)
    assert sorted(picture for *_, picture in commands) == sorted(re.findall(r"\((img/.*)\)", text))
    for source, flags, picture in commands:
        fresh = drawn(str(DOCS.parent / source), *flags.split(), "-o", "fresh.svg")
        assert fresh == (DOCS / picture).read_text(encoding="utf-8"), picture


def test_a_failure_names_the_older_file_that_it_leaves(capsys):
    older = drawn("line.toml", "-o", "a.svg")
    assert main(["draw", "line.toml", "-o", "a.svg", "--claim", "one token"]) == 2
    said = capsys.readouterr().err
    assert "a.svg was not written" in said and "older" in said and "no play to draw" in said
    assert Path("a.svg").read_text(encoding="utf-8") == older


def test_commas_part_moves_unless_they_are_in_a_name():
    moves = '["set(1,2): a=0 -> a=1", "next: a=1 -> a=2", "last: a=2 -> a=3"]'
    Path("rules.toml").write_text(f'puzzle = "rules"\ncells.a = 0\nmoves = {moves}\n')
    page = drawn("rules.toml", "-o", "a.html", "--moves", "set(1,2) next,last")
    assert play_in(page) == (["set(1,2)", "next", "last"], None)
