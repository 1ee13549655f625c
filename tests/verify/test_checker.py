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
from verify import checker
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


GRID = """puzzle = "grid"
legend = { "@" = "agent", "$" = "block", "." = "empty", "#" = "wall", ">" = "sliding" }
agent = "@"
"""
STEP = GRID + 'board = "..\\n@#"\ngoal.reach = "holds(r1c2, agent)"\n'
PIT = (
    GRID
    + """rules = ["left right: @. -> .@"]
forced = ["down: @. -> .@"]
board = "...\\n#.."
ports = [{ name = "a", stubs = ["r1c1 left"] }, { name = "b", stubs = ["r2c3 right"] }]
"""
)
SLIDE = (
    GRID
    + """rules = ["@. -> .@", "right: @$. -> .@>"]
forced = ["right: >. -> .>", "> -> $"]
board = ".$."
ports = [{ name = "a", stubs = ["r1c1 left"] }, { name = "b", stubs = ["r1c3 right"] }]
"""
)
RULES = """puzzle = "rules"
cells = { a = "x", b = "x" }
moves = ["go: a=x -> a=y"]
forced = ["one: a=y -> a=z b=y", "two: a=y -> a=z b=z"]
"""
DIODE = {"puzzle": "machine", "ports": ["a", "b"], "start": "s", "transitions": ["s -> s: a > b"]}
LEVEL = 'puzzle = "sokoban"\nboard = """\n  @ $ .\n  #\n"""\n'


@pytest.mark.parametrize(
    ("puzzle", "old", "new"),
    [
        (STEP + 'rules = ["right: ../@# -> .@/.#"]', "right:", "left:"),
        (STEP + 'rules = ["@?/?. -> .?/?@"]', '["@?', '["right: @?'),
        (STEP + 'rules = ["up: @. -> .@", "right: @.? -> .@?"]', "@.? -> .@?", "@. -> .@"),
        (PIT + 'claims = [{ impossible = ["b > a"] }]', '"left right: ', '"../@# -> .@/.#", "'),
        (PIT + 'claims = [{ never = "holds(r1c2, agent)" }]', '"down: @. -> .@"', ""),
        (SLIDE + 'claims = [{ reachable = "leak(b)" }]', '"right: >. -> .>", ', ""),
        (RULES + 'goal.reach = "holds(b, y)"', "one: a=y", "one: a=y b=z"),
        (RULES + 'goal.reach = "holds(b, y)"', '"two: a=y -> a=z b=z"', '"back: a=z -> a=y"'),
        (
            RULES + 'claims = [{ from = "any position", never = "holds(a, y)" }]',
            ": a=y",
            ": a=y b=x",
        ),
        (RULES + 'claims = [{ never = "holds(b, z)" }]', 'a = "x"', 'a = "y"'),
        (LEVEL, "$ .", "$. "),
        (LEVEL + 'metric = "pushes"', "pushes", "steps"),
        (LEVEL + 'metric = "pushes"', "@ $ .", "@ $#."),
    ],
    ids=lambda text: text[-25:],
)
def test_it_rejects_a_game_with_other_rules(puzzle, old, new, tmp_path, capsys):
    if "claims" in puzzle:
        folder = certified(puzzle, tmp_path)
    else:
        gadgetcheck.solve(puzzle, certificate=(folder := tmp_path / "proof"), engine="bfs")
    assert checker.main(folder) == 0 and "model.json" not in capsys.readouterr().out
    assert old in puzzle
    (folder / "puzzle.toml").write_text(puzzle.replace(old, new))
    assert checker.main(folder) == 1


def test_a_theorem_from_a_game_needs_boards_of_that_game(tmp_path):
    board = tomllib.loads(PIT) | {"claims": [{"name": "it", "simulates": {"gadget": DIODE}}]}
    game = {key: board[key] for key in ("legend", "rules", "forced", "agent")}
    links = [{"lemma": "1", "claim": "it", "gadget": board}]
    theorem = {"name": "T", "builds": {"gadget": DIODE}, "links": links}
    answer = {"format": 2, "command": "builds", "answer": {"claim": "T", "verdict": "proved"}}
    (tmp_path / "certificate.json").write_text(json.dumps(answer))
    floating = {key: game[key] for key in game.keys() - {"forced"}}
    for stock, status in [
        ({"game": game}, 0),
        ({"game": floating}, 1),
        ("sokoban", 1),
        ("grid", 1),
    ]:
        (tmp_path / "puzzle.toml").write_text(tomli_w.dumps(theorem | {"from": [stock]}))
        assert checker.main(tmp_path) == status


def test_the_board_of_a_leak_is_not_seen(tmp_path):
    def seen(manifest):
        moves = ["enter:a", "a.1R", "r1c1R"]
        manifest["answer"] |= {"verdict": "proved", "start": "start", "moves": moves}

    for goal, status in [("leak(b)", 0), ("holds(r1c2, agent)", 1)]:
        claims = f'claims = [{{ name = "it", reachable = "{goal}" }}]'
        edit(
            (folder := certified(SLIDE + claims, tmp_path / str(status))) / "certificate.json", seen
        )
        assert checker.main(folder) == status


@pytest.mark.parametrize(
    "text",
    [
        SLIDE + 'claims = [{ name = "it", closed = "b", reachable = "leak(b)" }]',
        PIT.replace("r2c3 right", "r2c3 bottom") + 'claims = [{ name = "it", reachable = "true" }]',
        SLIDE.replace("@. ->", "@? ->") + 'claims = [{ name = "it", reachable = "true" }]',
    ],
    ids=["a closed corridor", "an endless pit", "a lone question mark"],
)
def test_a_game_that_it_does_not_understand_is_never_confirmed(text, tmp_path):
    folder = certified(SLIDE + 'claims = [{ name = "it", reachable = "true" }]', tmp_path)
    (folder / "puzzle.toml").write_text(text)
    assert checker.main(folder) == 3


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


def test_it_cannot_tell_where_only_a_position_within_a_part_can_be_mended(tmp_path):
    folder = certified(Path(__file__).with_name("mended-within-a-part.toml"), tmp_path)
    assert referee(folder)[0] == 3
    assert all(gadgetcheck.recheck(folder))
