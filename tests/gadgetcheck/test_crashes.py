"""Statuses 0 and 1 are answers, and nothing else."""

import os
import subprocess
import sys

import pytest

from gadgetcheck import solving
from verify.engines import deciding as engines

EASY = "ooBCooooBCooAABCoooooooooooooooooooo"


def run(**streams):
    command = [sys.executable, "-m", "gadgetcheck", "solve", EASY]
    return subprocess.run(command, text=True, **{"stderr": subprocess.PIPE, **streams})


def test_a_full_disk(require):
    require(os.path.exists("/dev/full"), "/dev/full")
    with open("/dev/full", "w") as full:
        ran, speechless = run(stdout=full), run(stdout=full, stderr=full)
    assert (ran.returncode, ran.stderr) == (3, "stopped by the system: no space left on device\n")
    assert speechless.returncode == 3


def test_a_closed_pipe_or_output():
    reader, writer = os.pipe()
    os.close(reader)
    for ran in (run(stdout=writer), run(preexec_fn=lambda: os.close(1))):
        assert (ran.returncode, ran.stderr) == (3, "stopped, because the output was closed\n")
    os.close(writer)


@pytest.mark.parametrize("more", [[], ["--jobs", 2]])
@pytest.mark.parametrize(
    "place", [(solving, "decide"), (engines, "answers")], ids=["here", "child"]
)
def test_a_bug_is_one_line_unless_the_traceback_is_asked_for(place, more, command, monkeypatch):
    def faulty_code(*_):
        raise KeyError("two\nlines")

    monkeypatch.setattr(*place, faulty_code)
    words = ["solve", EASY, "--engine", "sat", *more]
    ran = command(*words)
    assert (ran.status, ran.out, ran.err.count("\n")) == (4, "", 1)
    assert "KeyError" in ran.err and "faulty_code" in command(*words, "--traceback").err


@pytest.mark.parametrize(("error", "status"), [(SystemExit(0), 4), (MemoryError(), 3)])
def test_other_ways_to_end_are_no_verdicts(error, status, command, monkeypatch):
    def end(*_):
        raise error

    monkeypatch.setattr(solving, "decide", end)
    ran = command("solve", EASY)
    assert (ran.status, ran.out, ran.err.count("\n")) == (status, "", 1)


def test_a_killed_engine_leaves_the_answer_unknown(command, monkeypatch):
    monkeypatch.setattr(engines, "answers", lambda *_: os._exit(0))
    ran = command("solve", EASY, "--engine", "sat", "--json")
    assert (ran.status, ran.rows[0]["verdict"]) == (3, "unknown")


def test_a_batch_goes_on_after_a_puzzle_that_kills_its_workers(command, monkeypatch):
    decide, fatal = solving.decide, EASY.replace("AABC", "AAoo").replace("BC", "oo")

    def dying(query, *rest):
        return os._exit(0) if len(query.game.puzzle.cars) == 1 else decide(query, *rest)

    monkeypatch.setattr(solving, "decide", dying)
    ran = command("solve", EASY, fatal, EASY, "--jobs", 2, "--json")
    assert (ran.status, [row["length"] for row in ran.rows]) == (3, [3, None, 3])
    assert "worker process died" in ran.rows[1]["reason"]
