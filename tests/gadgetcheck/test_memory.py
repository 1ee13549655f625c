"""--memory holds for the whole tree of processes, and loses no answer that fits."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import psutil
import pytest

from puzzles.importers.writing import write_puzzle
from tests.gadgetcheck.test_stopping import sliding_puzzle
from verify import memory
from verify.answers import OUT_OF_MEMORY, Limits, Stopped
from verify.engines.search import machine_code, runs
from verify.processes import Race, call

pytestmark = pytest.mark.skipif(not memory.IS_MEASURED, reason="only Linux measures memory")
MIB = 1 << 20


def peak_of(*words, **environment):
    """The most that the tree held, with shared pages counted once, and what it printed."""
    command = [sys.executable, "-m", "gadgetcheck", *map(str, words)]
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    process, peak = psutil.Popen(command, env=os.environ | environment, **streams), 0
    while process.poll() is None:
        with suppress(psutil.Error, OSError, IndexError):
            status = Path(f"/proc/{process.pid}/status").read_text()
            own = int(status.partition("VmHWM:")[2].split()[0]) * 1024
            family = [process, *process.children(recursive=True)]
            peak = max(peak, own, sum(each.memory_full_info().pss for each in family))
        time.sleep(0.02)
    return peak, process.communicate()[0]


@pytest.mark.parametrize(
    ("limit", "engine", "cached"),
    [(100, "bfs", True), (75, "bfs", False), (70, "auto", True), (80, "cpsat", True)],
)
def test_the_peak_is_within_the_limit(limit, engine, cached, tmp_path):
    machine_code.load()
    (file := tmp_path / "endless.toml").write_text(write_puzzle(sliding_puzzle()))
    cache = {} if cached else {"XDG_CACHE_HOME": str(tmp_path)}
    peak, said = peak_of("solve", file, "--memory", limit, "--engine", engine, **cache)
    assert OUT_OF_MEMORY in said
    assert limit / 2 < peak / MIB <= limit


def test_a_small_puzzle_is_solved_under_any_limit(tmp_path):
    (file := tmp_path / "small.txt").write_text("ooBoooooBoooAABooooooooooooooooooCCx")
    assert "solved" in peak_of("solve", file, "--memory", 10)[1]


def test_claims_that_fill_the_memory_leave_it_to_the_next(tmp_path):
    large = [f'while = "not empty(v{n})"\nnever = "won"' for n in range(1, 4)]
    claims = "".join(f"\n[[claims]]\n{claim}" for claim in (*large, "planar = true"))
    (file := tmp_path / "endless.toml").write_text(write_puzzle(sliding_puzzle()) + claims)
    peak, said = peak_of("check", file, "--memory", 85, "--engine", "bfs")
    assert "1 hold, 0 refuted, 3 unknown" in said
    assert peak / MIB <= 85


def holding(mebibytes):
    held = [b"x" * MIB for _ in range(mebibytes)]
    time.sleep(0.3)
    yield len(held)


def test_jobs_that_fit_only_one_at_a_time_all_finish():
    with memory.limited(60 * MIB), Race([partial(holding, 40)] * 3, Limits()) as race:
        found = [(item, len(race.running)) for item in race]
    assert found == [(40, 1)] * 3


def test_a_job_that_does_not_fit_costs_no_other_its_answer():
    jobs, found = [partial(holding, 90), partial(holding, 30)], []
    stopped = pytest.raises(Stopped, match=OUT_OF_MEMORY)
    with stopped, memory.limited(60 * MIB), Race(jobs, Limits()) as race:
        found.extend(race)
    assert found == [30]


def test_a_result_is_received_only_if_it_fits():
    with memory.limited(60 * MIB):
        assert len(call(Limits(), bytes, 5 * MIB)) == 5 * MIB
        with pytest.raises(Stopped, match=OUT_OF_MEMORY):
            call(Limits(), bytes, 25 * MIB)


@pytest.mark.parametrize("words", [1, 2, 9])
def test_compiled_search_holds_as_many_states_as_fit_and_no_more(words):
    def needed(states):
        slots = 1 << (2 * states - 1).bit_length()
        return states * (8 * words + 4) + 4 * slots

    for size in range(100_000, 10_000_000, 77_777):
        most = runs._capacity(size, words)
        assert needed(most) <= size < needed(most + 1)
