"""Each of these would run for hours if it did not stop."""

import json
import os
import pty
import signal
import subprocess
import sys
import time

import psutil
import pytest

import gadgetcheck
from puzzles.families.subway import Edge, Subway
from puzzles.importers.writing import write_puzzle
from verify.engines.deciding import ENGINES


def sliding_puzzle():
    """The fifteen puzzle, larger and in many colours: too big to search, and too deep for SAT."""
    side, names = 9, [f"v{i}" for i in range(81)]
    pairs = [(i, i + 1) for i in range(81) if (i + 1) % side] + [(i, i + side) for i in range(72)]
    edges = [Edge(names[a], names[b], colour, False) for a, b in pairs for colour in "rgb"]
    tokens = {name: "rgb"[i % 3] for i, name in enumerate(names[:-1])}
    return Subway(edges, tokens, oriented=False, special="v0", target="v80")


@pytest.fixture
def endless(tmp_path):
    (tmp_path / "endless.toml").write_text(write_puzzle(sliding_puzzle()))
    return str(tmp_path / "endless.toml")


@pytest.mark.parametrize("engine", ENGINES)
def test_a_timeout_gives_the_bounds_so_far_and_leaves_no_process(engine):
    before = set(psutil.Process().children())
    solution = gadgetcheck.solve(sliding_puzzle(), engine=engine, timeout=1)
    assert (solution.verdict, solution.optimal) == ("unknown", False)
    assert solution.reason == "the time ran out"
    assert set(psutil.Process().children()) <= before


def test_a_search_ends_at_its_memory_budget():
    solution = gadgetcheck.solve(sliding_puzzle(), engine="bfs", memory=4)
    assert (solution.verdict, solution.reason) == ("unknown", "the memory budget ran out")
    assert solution.lower_bound > 3


def test_a_claim_that_times_out_is_unknown_and_hides_no_other(endless):
    claims = '\n[[claims]]\nnever = "won"\n[[claims]]\nnever = "empty(v79)"\n'
    with open(endless, "a") as file:
        file.write(claims)
    slow, quick = gadgetcheck.check(endless, engine="bfs", timeout=2)
    assert (slow.verdict, quick.verdict) == ("unknown", "refuted")
    assert slow.bound > 3


# The command line as it runs where there is no fork, and no help from Linux.
SPAWNING = (
    "from verify import children as c; c.FORK = False; import gadgetcheck.__main__ as m; m.run()"
)


def started(*words, program=("-m", "gadgetcheck"), **streams):
    """The command and its descendants, once one of those is hard at work."""
    command = [sys.executable, *program, *words]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True, **streams)
    for _ in range(600):
        family = psutil.Process(process.pid).children(recursive=True)
        if any(child.cpu_times().user > 0.7 for child in family):
            return process, family
        time.sleep(0.1)
    process.kill()
    pytest.fail("no engine started")


def assert_all_end(family):
    for _ in range(100):
        if not any(p.is_running() and p.status() != psutil.STATUS_ZOMBIE for p in family):
            return
        time.sleep(0.1)
    pytest.fail("a process was left running")


@pytest.mark.parametrize("more", [["--engine", "sat"], [], ["--engine", "sat", "--jobs", "2"]])
def test_ctrl_c_reports_the_bounds_and_leaves_no_process(more, endless):
    process, family = started("solve", endless, "--json", *more, stderr=subprocess.PIPE)
    os.killpg(process.pid, signal.SIGINT)
    out, err = process.communicate(timeout=60)
    assert (process.returncode, err) == (3, b"interrupted\n")
    assert json.loads(out)["lower_bound"] > 0
    assert_all_end(family)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux ties a child to its parent")
def test_engines_die_with_a_killed_parent(endless):
    process, family = started("solve", endless, "--engine", "sat")
    process.kill()
    process.communicate()
    assert_all_end(family)


@pytest.mark.parametrize(
    ("more", "how"),
    [(["--engine", "cpsat"], signal.SIGTERM), (["--engine", "sat", "--jobs", "2"], signal.SIGKILL)],
)
def test_spawned_engines_and_workers_die_with_their_parent(more, how, endless):
    process, family = started("solve", endless, *more, program=("-c", SPAWNING))
    process.send_signal(how)
    process.wait()
    assert_all_end(family)
    process.stdout.close()


def test_progress_goes_to_a_terminal_and_not_into_the_answer(endless):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "gadgetcheck", "solve", endless, "--timeout", "3", "--json"]
    ran = subprocess.run(command, stdout=subprocess.PIPE, stderr=terminal)
    os.close(terminal)
    assert b"at least" in os.read(screen, 4096)
    assert json.loads(ran.stdout)["verdict"] == "unknown"
