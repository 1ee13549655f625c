import json
import os
import signal
import subprocess
import sys
import time
from itertools import count, islice
from random import Random

import psutil
import pytest

from gadgetcheck import EngineError, InputError
from gadgetcheck.running import batches
from gadgetcheck.running import cluster as on_dask
from gadgetcheck.running.batches import ordered_map
from gadgetcheck.running.cores import WINDOW
from gadgets import LIBRARY
from puzzles.importers.writing import write_puzzle
from tests.gadgetcheck.test_stopping import assert_all_end, sliding_puzzle
from tests.samples import rush_hour

EASY = "ooBCooooBCooAABCoooooooooooooooooooo"
HARDEST = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM"


def answers(ran):
    return [{k: v for k, v in row.items() if k not in ("seconds", "engine")} for row in ran.rows]


def test_results_keep_their_order_and_the_input_is_not_read_far_ahead():
    numbers = count()
    assert list(islice(ordered_map(abs, numbers, jobs=2), 500)) == list(range(500))
    assert next(numbers) <= 500 + WINDOW


def test_an_error_in_a_worker_reaches_the_caller():
    with pytest.raises(EngineError, match="literal"):
        list(ordered_map(int, ["1", "x"], jobs=2))


def test_an_item_is_tried_again_when_its_worker_dies(tmp_path):
    def fragile(number):
        if number % 100 == 70 and not (mark := tmp_path / str(number)).exists():
            mark.touch()
            os.kill(os.getpid(), signal.SIGKILL if number < 100 else signal.SIGTERM)
        return number

    assert list(ordered_map(fragile, range(200), jobs=2)) == list(range(200))
    assert len(os.listdir(tmp_path)) == 2


def test_only_a_long_run_starts_workers_unasked(monkeypatch):
    monkeypatch.setattr(batches, "_spare_cores", lambda: 2)
    for patience, is_alone in ((1000, True), (-1, False)):
        monkeypatch.setattr(batches, "SECONDS_ALONE", patience)
        places = set(ordered_map(lambda _: os.getpid(), range(4), jobs=None))
        assert (places == {os.getpid()}) == is_alone


@pytest.fixture
def work(tmp_path):
    random = Random(8)
    for i in range(12):
        (tmp_path / f"{i}.txt").write_text(write_puzzle(rush_hour(random)))
    boards = [HARDEST, "missing.txt", *(f"{i}.txt" for i in range(12))]
    return [
        ["solve", *boards, "--engine", "sat", "--max-moves", 60],
        ["check", LIBRARY / "win.toml"],
        ["mutate", LIBRARY / "win.toml"],
    ]


def test_local_jobs_give_the_same_answers(work, command):
    for words in work:
        alone, together = command(*words, "--json"), command(*words, "--json", "--jobs", 2)
        assert (answers(together), together.status) == (answers(alone), alone.status)


@pytest.fixture
def cluster(tmp_path):
    """A scheduler and two workers on loopback. Gives the address and the processes."""
    file = tmp_path / "scheduler.json"
    shared = ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", str(file)]
    shared += ["--dashboard-address", "127.0.0.1:0"]

    def start(*words):
        command = [sys.executable, "-m", "dask", *words, *shared]
        return subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", "0")]
    processes += [start("worker", "--nthreads", "1", nanny) for nanny in ("--no-nanny", "--nanny")]
    try:
        from distributed import Client

        with Client(scheduler_file=str(file), timeout=60, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=60)
            yield client.scheduler.address, processes
    finally:
        for process in reversed(processes):
            process.terminate()
            process.wait(30)


def test_a_cluster_gives_the_same_answers_and_survives_a_killed_worker(
    cluster, work, command, monkeypatch, tmp_path
):
    """One test, because a cluster takes seconds to start."""
    address, (scheduler, *workers) = cluster
    for words in work:
        assert answers(command(*words, "--json", "--scheduler", address)) == answers(
            command(*words, "--json")
        )

    with monkeypatch.context() as patch, pytest.raises(InputError, match="another version"):
        patch.setattr(on_dask, "_version", lambda: "older")
        list(ordered_map(abs, [1], scheduler=address))

    (tmp_path / "endless.toml").write_text(write_puzzle(sliding_puzzle()))
    run, engines = at_work_for_ever(address, workers)
    run.send_signal(signal.SIGINT)
    assert (run.communicate(timeout=60)[1], run.returncode) == ("interrupted\n", 3)
    assert_all_end(engines)

    boards = [HARDEST, EASY] * 7
    words = ["solve", *boards, "--engine", "sat", "--json", "--scheduler", address]
    with subprocess.Popen(
        [sys.executable, "-m", "gadgetcheck", *words], stdout=subprocess.PIPE
    ) as run:
        lines = list(islice(run.stdout, 4))
        workers[0].kill()
        lines += run.stdout
    assert run.returncode == 0
    assert [json.loads(line)["length"] for line in lines] == [60, 3] * 7

    workers[1].terminate()
    workers[1].wait(30)
    monkeypatch.setattr(on_dask, "SECONDS_BETWEEN_ROLL_CALLS", 0.1)
    monkeypatch.setattr(on_dask, "SECONDS_WITHOUT_WORKERS", 0)
    ran = command("solve", EASY, "--scheduler", address)
    assert ran.status == 3 and ran.err.endswith("has no worker\n")

    with started(EASY, address) as run:
        assert "has no worker; waiting" in run.stderr.readline()
        scheduler.kill()
        assert run.stderr.read() == f"unknown: the Dask scheduler at {address} was lost\n"
    assert run.returncode == 3


def started(puzzle, address):
    words = ["solve", puzzle, "--engine", "sat", "--scheduler", address]
    command = [sys.executable, "-m", "gadgetcheck", *words]
    return subprocess.Popen(command, stderr=subprocess.PIPE, text=True)


def at_work_for_ever(address, workers):
    """The command, and the processes that the workers have started for it."""

    def family():
        return {p for each in workers for p in psutil.Process(each.pid).children(recursive=True)}

    before, run = family(), started("endless.toml", address)
    for _ in range(600):
        if engines := family() - before:
            return run, engines
        time.sleep(0.1)
    run.kill()
    pytest.fail("no engine started")
