"""behaviour, mutate and the pytest plugin."""

import subprocess
import sys
from pathlib import Path

import pytest

import gadgetcheck
from gadgetcheck.assembly.reading import read_gadget
from gadgets import LIBRARY
from puzzles.text.documents import Table
from tests.samples import gadget
from tests.verify.test_claims import TOGGLE

EXAMPLES = Path(__file__).parents[2] / "examples"
OPEN = [LIBRARY / "and.toml", LIBRARY / "win.toml", LIBRARY / "edge.toml"]
OPEN += sorted(EXAMPLES.glob("*.gadget.toml"))


def without_claims(path):
    return path.read_text().partition("[[claims]]")[0]


def test_the_machine_of_a_toggle():
    machine = gadgetcheck.behaviour(gadget(TOGGLE))
    assert machine.states == ["ready", "used"]
    assert [t for t in machine.transitions if t[0] != t[1]] == [
        ("ready", "used", ["enter left", "leave right"]),
        ("used", "ready", ["enter right", "leave left"]),
    ]


def test_states_that_the_ports_cannot_tell_apart_are_merged():
    ring = """
    puzzle = "oriented-subway-shuffle"
    edges = ["a -> b red", "b -> c red", "c -> a red", "a -> door red"]
    ports = [{ name = "door", vertices = ["door"] }]
    tokens.red = ["a", "b", "c"]
    """
    assert len(gadgetcheck.behaviour(gadget(ring)).states) == 1
    assert len(gadgetcheck.behaviour(EXAMPLES / "wide-or.gadget.toml").states) == 15


@pytest.mark.parametrize("text", [*map(without_claims, OPEN), "bubbles = 2" + TOGGLE], ids=len)
def test_the_printed_machine_is_a_claim_that_holds_until_a_line_is_dropped(text):
    lines = gadgetcheck.behaviour(gadget(text)).specification().splitlines()
    assert gadgetcheck.check(gadget(text + "\n".join(lines)), engine="bfs")[0].verdict == "proved"
    last_event = lines[-2].rstrip('",').rpartition(": ")[2].rpartition(", ")[2]
    fewer = [line for line in lines if not line.endswith(f'{last_event}",')]
    assert gadgetcheck.check(gadget(text + "\n".join(fewer)), engine="bfs")[0].verdict == "refuted"


def test_comparing_gives_the_shortest_play_that_tells_two_apart(command, tmp_path):
    (tmp_path / "toggle.toml").write_text(TOGGLE)
    (tmp_path / "same.toml").write_text(TOGGLE.replace("green", "pink"))
    wire = TOGGLE.replace("a red", "a blue").replace('red = ["a"]\nblue = [', 'blue = ["a", ')
    (tmp_path / "wire.toml").write_text(wire)
    assert command("behaviour", "toggle.toml", "same.toml").status == 0
    ran = command("behaviour", "toggle.toml", "wire.toml", "--json", "-o", "play.html")
    assert (ran.status, ran.rows[0]["moves"]) == (1, ["b>right", "a>b", "left>a"])
    assert ran.rows[0]["reason"] == "wire.toml can, and toggle.toml cannot: enter right, leave left"
    assert (tmp_path / "play.html").exists()


def test_behaviour_prints_a_machine_and_draws(command, tmp_path):
    ran = command("behaviour", EXAMPLES / "bend.gadget.toml", "-o", "machine.svg")
    assert "start <-> q1: below > left" in ran.out
    assert "<svg" in (tmp_path / "machine.svg").read_text()


def test_mutate_reports_what_weak_claims_miss(command, tmp_path):
    (tmp_path / "g.toml").write_text(TOGGLE + '[[claims]]\nreachable = "empty(c)"\n')
    ran = command("mutate", "g.toml", "--json")
    found = {row["mutant"]: row for row in ran.rows}
    assert ran.status == 1
    assert found["recolour the token on c red"]["verdict"] == "caught"
    assert found['add "a -- b red"']["verdict"] == "survived"
    assert found['add "a -- b red"']["same_behaviour"] is False
    assert found['add "a -- b blue"']["same_behaviour"] is True


@pytest.mark.parametrize(
    "text",
    [
        (EXAMPLES / "bend.gadget.toml").read_text(),
        (EXAMPLES / "wide-or.gadget.toml").read_text(),
        'puzzle = "rush-hour"\nboard = "AA.\\n..B\\n..B"\n[[claims]]\nreachable = "won"',
    ],
    ids=["1x1", "ncl", "lettered"],
)
def test_every_kind_of_puzzle_has_mutants_that_are_caught(text):
    assert any(found.verdict == "caught" for found in gadgetcheck.mutate(gadget(text)))


def test_a_survivor_is_compared_from_every_start():
    door = """
    puzzle = "oriented-subway-shuffle"
    edges = ["a -> in red", "b -> a blue", "out -> b blue"]
    ports = [{ name = "in", vertices = ["in"] }, { name = "out", vertices = ["out"] }]
    tokens = { red = ["a", "b"] }
    states = { shut = {}, open = { set = "holds(b, blue)" } }
    claims = [{ name = "planar", planar = true }]
    """
    found = {each.mutant: each for each in gadgetcheck.mutate(gadget(door))}['flip "b -> a blue"']
    assert (found.verdict, found.same_behaviour) == ("survived", False)
    assert found.reason.startswith("from open")


def test_the_shortcut_for_invalid_graphs_says_what_checking_the_mutant_would():
    original = gadgetcheck.load(LIBRARY / "win.toml")
    (claim,) = (each.name for each in original.claims if each.kind == "valid_vertices")
    mutants = original.puzzle.mutants(original.document)
    pairs = zip(mutants, gadgetcheck.mutate(original), strict=True)
    invalid = [(mutant, found) for mutant, found in pairs if found.claim == claim]
    assert invalid
    for mutant, found in invalid[::3]:
        read = read_gadget(Table(mutant.applied_to(original.document)))
        assert gadgetcheck.check(read, claim=claim)[0].reason == found.reason


def test_mutate_refuses_a_gadget_that_already_fails():
    with pytest.raises(gadgetcheck.InputError, match="before any damage"):
        gadgetcheck.mutate(gadget(TOGGLE + '[[claims]]\nnever = "empty(c)"'))


def run_pytest(folder):
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout


def test_pytest_has_a_test_for_each_claim_and_fails_with_the_counterexample(tmp_path):
    claims = '[[claims]]\nname = "bad"\nnever = "empty(c)"\n[[claims]]\nreachable = "empty(c)"\n'
    (tmp_path / "toggle.gadget.toml").write_text(TOGGLE + claims)
    (tmp_path / "ignored.toml").write_text(TOGGLE + claims)
    table = "tool.pytest" if pytest.version_tuple >= (9, 2) else "tool.pytest.ini_options"
    (tmp_path / "pyproject.toml").write_text(f"[{table}]\ngadget_timeout = 60")
    out = run_pytest(tmp_path)
    assert "1 failed, 1 passed" in out
    assert "b>right c>b" in out and "at the end: empty(c) is true" in out


@pytest.mark.parametrize("claims", ["", '[[claim]]\nnever = "empty(c)"'])
def test_pytest_does_not_pass_a_file_with_nothing_to_check(claims, tmp_path):
    (tmp_path / "toggle.gadget.toml").write_text(TOGGLE + claims)
    out = run_pytest(tmp_path)
    assert "1 error" in out
    assert "Traceback" not in out


def test_the_plugin_loads_nothing_for_other_peoples_tests(tmp_path):
    (tmp_path / "test_other.py").write_text(
        "import sys\n"
        "def test_it():\n"
        "    ours = {m for m in sys.modules if m.startswith(('gadget', 'puzzles', 'verify'))}\n"
        "    assert ours == {'gadgetcheck', 'gadgetcheck.pytest_plugin'}\n"
    )
    assert "1 passed" in run_pytest(tmp_path)
