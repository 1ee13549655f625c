"""The benchmark's own logic. The times are made up, so nothing depends on how fast anything is."""

import json
import sys
from pathlib import Path

import pytest

from benchmarks import __main__ as program
from benchmarks import finding, measuring, record, samples
from benchmarks.measuring import Command, Disagreement, Run, measure
from benchmarks.rows import Setup

BOARD = "ooBoooooBoooAABooooooooooooooooooCCx"
LENGTH = 40
UNTIMED = ("scaling", "scaling_guided", "scaling_bdd", "microban", "core")
JUDGED = [name for name in program.ROWS if name not in UNTIMED]
NEVER = 1e9


class World:
    """Stands in for every process. `ours` and `peers` give the seconds that a command takes."""

    def __init__(self):
        self.ours, self.peers = lambda _: 0.01, lambda _: 5.0
        self.ours_says = self.peers_say = None

    def run_once(self, words, cap, given=""):
        line = " ".join(map(str, words))
        is_ours = words[0] == sys.executable and words[1] == "-m"
        seconds = (self.ours if is_ours else self.peers)(line)
        if seconds > cap:
            return Run(cap, capped=True)
        says = self.ours_says if is_ours else self.peers_say
        return Run(seconds, output=self.output(line, given, seconds, says))

    def output(self, line, given, seconds, says):
        unsolvable = "no-" in line or "tromp" in line
        length = LENGTH + (says == "wrong")
        if "benchmarks.internals" in line or line.startswith("in-c"):
            return "" if says == "unknown" else f"{length} {seconds} 1"
        if line.startswith("go"):
            return f"{length}\n" * len(given.splitlines())
        if line.startswith("abc"):
            return f"asserted in frame {length}" if "bmc3" in line else "Property proved"
        if says == "unknown":
            answer = {"verdict": "unknown", "length": None, "lower_bound": 3}
        elif " solve " not in line:
            answer = {"verdict": "refuted" if says == "wrong" else "proved"}
        elif unsolvable and says != "wrong":
            answer = {"verdict": "unsolvable"}
        else:
            answer = {"verdict": "solved", "length": length, "lower_bound": length, "optimal": True}
        count = 3 if "database" in line else 2 if "crossover-full" in line else 1
        count += "half-or" in line and "--claim" not in line
        return (json.dumps(answer | {"seconds": seconds}) + "\n") * count


@pytest.fixture
def world(monkeypatch):
    world = World()

    def in_c(scratch, kind, rows, cap):
        return program.peers.self_timed(["in-c", "x"], cap)

    for name, fake in {
        "benchmarks.measuring.run_once": world.run_once,
        "benchmarks.peers.search_in_c": in_c,
        "benchmarks.peers.plain_search": lambda *_: 1000 / world.peers(""),
        "benchmarks.internals.states_seen": lambda _: 1000,
        "benchmarks.samples.MUTANTS_EACH": 1,
        "benchmarks.samples._is_playable": lambda _: True,
        "gadgetcheck.export": lambda *_, **__: None,
        "gadgetcheck.reduce": lambda *_, **__: Reduced(),
    }.items():
        monkeypatch.setattr(name, fake)
    return world


class Reduced:
    def save(self, path):
        path.write_text(BOARD)


@pytest.fixture
def setup(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    files = {
        "rush-hour/database-1000.txt": f"{LENGTH} {BOARD} 9\n" * 3,
        "wide/w1.txt": BOARD,
        "wide/w2.txt": BOARD,
        "wide/no-1.txt": BOARD,
        "unit/tromp-3x3.txt": "-|-|\n||=|\n-|||\n.--|",
        "subway/reduced-1.toml": f'puzzle = "rush-hour"\nboard = "{BOARD}"',
        "expected.tsv": "file\tmetric\tshortest\n"
        f"amsterdam/Rushhour9x9_4.csv\tsteps\t{LENGTH}\nsubway/reduced-1.toml\tmoves\t{LENGTH}\n",
    }
    for name, text in files.items():
        (data / name).parent.mkdir(exist_ok=True)
        (data / name).write_text(text)
    return Setup(data, data, "abc", "go", "go", lambda commit: ["old", commit])


def rows(name, setup):
    return list(program.ROWS[name](setup))


def test_a_process_that_hits_its_cap_counts_as_the_cap():
    run = measure(Command([sys.executable, "-c", "import time; time.sleep(600)"], str), 0.2)
    assert (run.seconds, run.cell) == (0.2, "0.2 (capped)")


@pytest.mark.parametrize("name", JUDGED)
def test_each_row_is_met_when_we_are_quick(name, world, setup):
    assert {row.met for row in rows(name, setup)} == {True}


@pytest.mark.parametrize("name", sorted({*JUDGED} - {"steps"}))
def test_each_row_fails_when_we_are_slow(name, world, setup):
    world.peers = lambda _: 0.01
    world.ours = lambda line: 0.01 if name in ("auto", "mutants") and "--engine" in line else 9
    judged_by_time = [row for row in rows(name, setup) if row.work != "50x50 boards"]
    assert {row.met for row in judged_by_time} == {False}


@pytest.mark.parametrize("mark", ["capped", "no answer"])
@pytest.mark.parametrize("name", JUDGED)
def test_each_row_fails_without_our_answers_and_keeps_its_instances(name, mark, world, setup):
    quick = rows(name, setup)
    if mark == "capped":
        world.ours = lambda _: NEVER
    else:
        world.ours_says = "unknown"
    for before, row in zip(quick, rows(name, setup), strict=True):
        assert (row.met, len(row.details)) == (False, len(before.details))
        lines = [line for line in row.details[1:] if "**total**" not in line]
        assert lines and all(f"({mark})" in str(line) for line in lines)


@pytest.mark.parametrize("name", sorted({*JUDGED} - {"mutants"}))
def test_a_wrong_answer_of_ours_gives_no_time(name, world, setup):
    world.ours_says = "wrong"
    with pytest.raises(Disagreement):
        rows(name, setup)


@pytest.mark.parametrize("name", ["many_boards", "bounded", "wide", "release", "leaky", "derived"])
def test_a_peer_that_disagrees_gives_no_ratio(name, world, setup):
    world.peers_say = "wrong"
    with pytest.raises(Disagreement):
        rows(name, setup)


@pytest.mark.parametrize("name", ["many_boards", "bounded", "wide", "release", "leaky"])
def test_a_missing_peer_is_reported_as_missing(name, world, setup):
    (row,) = rows(name, Setup(setup.data, setup.scratch, None, None, None, lambda _: None))
    assert row.met is None and "peer missing" in row.measured


def test_a_capped_run_stays_in_the_mean_and_fails_it(world, setup):
    world.ours = lambda line: NEVER if "no-1" in line else 0.05
    (row,) = rows("unsolvable", setup)
    assert row.details[1] == ("no-1", "10 (capped)", 5, 0.5)
    assert [line[-1] for line in row.details[2:]] == [100] * 3
    assert row.measured == (
        "26.6x (0.5x to 100x); we are slower on 1 of 4; no answer from us on 1 of 4"
    )
    assert row.met is False and "capped at 10 s" in row.rule


def test_boards_that_are_easy_for_the_peer_stay_in_the_mean(world, setup):
    world.ours, world.peers = lambda _: 0.2, lambda _: 0.1
    (row,) = rows("bounded", setup)
    assert row.measured == "0.5x (0.5x to 0.5x); we are slower on 3 of 3"


def test_a_total_names_its_losses_and_the_peers_caps(world, setup):
    world.ours = lambda line: 0.4
    world.peers = lambda line: 0.1 if line == "go" else NEVER
    (row,) = rows("wide", setup)
    assert row.details[1] == ("w1", 0.4, 0.1, "20 (capped)")
    assert "Go 0.25x; we are slower on 2 of 2. ABC 50x; no answer from ABC on 2" in row.measured


def test_a_peer_that_gives_up_is_not_charged_the_cap(world, setup):
    world.peers, world.peers_say = lambda _: 0.02, "unknown"
    (row,) = rows("leaky", setup)
    assert (row.details[1][2:], row.met) == (("0.02 (no answer)", 2), False)


@pytest.mark.parametrize(("seconds", "met"), [(2.2, True), (2.21, False)])
def test_one_row_that_is_over_a_tenth_slower_fails_the_release(seconds, met, world, setup):
    world.ours = lambda line: seconds if "database" in line else 1
    world.peers = lambda line: 2 if line.startswith("old abc1234") else NEVER
    (row,) = rows("release", setup._replace(release="abc1234"))
    assert (row.met, "fails on many_boards" in row.measured) == (met, not met)


@pytest.mark.parametrize(("said", "outcome"), [("", None), ("2", Disagreement)])
def test_one_bad_repeat_is_not_outvoted(said, outcome, monkeypatch):
    outputs = iter(["1", said, "1", "1", "1"])
    monkeypatch.setattr(measuring, "run_once", lambda *_: Run(0.1, output=next(outputs)))
    command = Command(["x"], lambda output: output or None)
    if outcome:
        with pytest.raises(outcome):
            measure(command, 1)
    else:
        assert not measure(command, 1).answered


@pytest.mark.parametrize(("seconds", "met"), [(0.1, True), (0.2, False)])
def test_caps_that_both_commits_hit_hide_no_slowdown(seconds, met, world, setup):
    world.ours = lambda line: NEVER if "no-1" in line else seconds if "tromp" in line else 0.1
    world.peers = lambda line: NEVER if "no-1" in line else 0.1
    (row,) = rows("release", setup)
    assert ("unsolvable, `ic3`", "no-1", "10 (capped)", "10 (capped)", None) in row.details
    assert row.met is met


def test_a_row_that_neither_commit_answers_is_not_met(world, setup):
    world.ours = world.peers = lambda line: NEVER if "database" in line else 0.1
    assert rows("release", setup)[0].met is False


def test_the_board_of_a_solvable_graph_may_not_be_unsolvable(world, setup):
    (case,) = samples.reduced_boards(setup).cases
    with pytest.raises(Disagreement):
        case.read('{"verdict": "unsolvable"}')


def test_a_sample_at_even_steps_has_both_ends():
    assert samples.evenly(range(9), 3) == [0, 4, 8]


@pytest.fixture
def main(world, setup, tmp_path, monkeypatch):
    def main(commit, *names):
        monkeypatch.setattr(program, "_commit", lambda: commit)
        monkeypatch.setattr(program, "_machine", lambda _: "a machine")
        return program.main(["--data", str(setup.data), "--out", str(tmp_path), "--only", *names])

    return main


def test_only_the_rows_that_are_named_change(main, world, tmp_path):
    assert main("first", "steps", "one_board") == 0
    kept = record.load(tmp_path)[0]
    world.ours_says = "unknown"
    assert main("second", "steps") == 0
    saved = record.load(tmp_path)
    assert [(r["name"], r["commit"], r["met"]) for r in saved] == [
        ("one_board", "first", True),
        ("steps", "second", False),
    ]
    assert saved[0] == kept
    assert "| **no** | `second` |" in (tmp_path / "benchmark.md").read_text("utf-8")


def test_an_interrupted_run_keeps_its_finished_rows(main, world, tmp_path):
    def interrupted(line):
        if "amsterdam" in line:
            raise KeyboardInterrupt
        return 0.01

    world.ours = interrupted
    with pytest.raises(KeyboardInterrupt):
        main("first", "one_board", "steps")
    assert [row["name"] for row in record.load(tmp_path)] == ["one_board"]


def test_a_wrong_answer_replaces_the_figures_of_its_row(main, world, tmp_path):
    main("first", "one_board")
    world.ours_says = "wrong"
    assert main("second", "one_board") == 1
    (row,) = record.load(tmp_path)
    assert (row["met"], row["details"]) == (False, []) and "disagree" in row["measured"]


def test_the_published_page_is_made_from_the_published_data():
    results = Path(__file__).parent.parent / "results"
    data = json.loads((results / "benchmark.json").read_text("utf-8"))
    assert record.page(data) == (results / "benchmark.md").read_text("utf-8")


@pytest.mark.parametrize(("size", "marked"), [(16, False), (17, True), (None, True)])
def test_a_search_that_falls_short_is_marked(size, marked, monkeypatch, tmp_path):
    answer = {"verdict": "found" if size else "unknown", "size": size, "minimal": False}
    said = iter([json.dumps(answer | {"lower_bound": 12}), "TIMEOUT"])
    monkeypatch.setattr(finding, "timed", lambda *_: (1.0, next(said)))
    line = finding.row(finding.Case("Edge", "shrink edge", 16, "peer"), tmp_path, tmp_path)
    assert ("not reached" in line, "capped" in line) == (marked, True)
