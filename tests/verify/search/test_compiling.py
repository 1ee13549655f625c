"""Compiling is begun only where it can finish, and needs no folder to write in."""

import os

import pytest

import gadgetcheck
from gadgetcheck import solving
from gadgetcheck.finding.kernels.entries import entry
from gadgetcheck.running.settings import Settings
from tests.gadgetcheck.test_stopping import sliding_puzzle
from verify.answers import TIMED_OUT, Answer, Limits, Stopped
from verify.engines.search import bfs, machine_code

BOARD = "ooBoooooBoooAABooooooooooooooooooCCx"


@pytest.fixture
def compilations(monkeypatch, tmp_path):
    """The cache is empty. Gives the number of times that any process has begun to compile."""
    machine_code.load()
    code, log = machine_code._read_cache() or machine_code.compile_kernels(), tmp_path / "log"
    log.touch()

    def compile_kernels():
        with log.open("a") as file:
            file.write("x")
        return code

    monkeypatch.setattr("verify.children.FORK", hasattr(os, "fork"))
    monkeypatch.setattr(machine_code, "compile_kernels", compile_kernels)
    monkeypatch.setattr(machine_code, "_path", lambda: str(tmp_path / "kernels"))
    monkeypatch.setattr(machine_code, "loaded", {})
    monkeypatch.setattr(bfs, "SECONDS_BEFORE_COMPILING", 0.01)
    for name in ("seconds", "tries", "has_advised"):
        monkeypatch.setattr(bfs._Spent, name, 0)
    return lambda: len(log.read_text())


def test_a_batch_with_a_short_timeout_compiles_once_between_puzzles(compilations, caplog):
    assert gadgetcheck.solve(sliding_puzzle(), engine="bfs", timeout=1).reason == TIMED_OUT
    assert (compilations(), "no room to compile" in caplog.text) == (0, True)
    assert [gadgetcheck.solve(BOARD, timeout=3).length for _ in range(14)] == [2] * 14
    assert (compilations(), bool(machine_code.loaded)) == (1, True)


@pytest.mark.parametrize(("copies", "verdicts"), [(1, ["unknown"]), (14, ["solved"] * 14)])
def test_a_batch_loses_no_puzzle_for_want_of_compiling(
    copies, verdicts, compilations, command, monkeypatch
):
    def too_slow_in_python(query, *more, decide=solving.decide):
        bfs.count_search(3)
        return decide(query, *more) if machine_code.loaded else Answer("bfs", stopped=TIMED_OUT)

    monkeypatch.setattr(solving, "decide", too_slow_in_python)
    ran = command("solve", *[BOARD] * copies, "--timeout", 3, "--jobs", 1, "--json")
    assert [row["verdict"] for row in ran.rows] == verdicts
    assert compilations() == (copies > 1)


def test_compiling_that_is_cut_short_is_not_begun_for_ever(compilations, monkeypatch):
    def cut_short(compile_kernels=machine_code.compile_kernels):
        compile_kernels()
        raise Stopped(TIMED_OUT)

    monkeypatch.setattr(machine_code, "compile_kernels", cut_short)
    bfs.count_search(100)
    assert [gadgetcheck.solve(BOARD, timeout=100).length for _ in range(5)] == [2] * 5
    assert compilations() == bfs.MOST_TRIES


def test_compiling_is_not_begun_without_the_memory_for_it(compilations):
    bfs.count_search(100)
    Settings(timeout=3, memory=100).limits()
    assert compilations() == (not bfs.memory.IS_MEASURED)
    bfs.compile_if_due(Limits(memory=300 << 20))
    assert compilations() == 1


def test_a_cache_that_another_process_has_written_is_seen(monkeypatch, tmp_path):
    machine_code.load()
    written = machine_code._path()
    monkeypatch.setattr(machine_code, "loaded", {})
    monkeypatch.setattr(machine_code, "_path", lambda: str(tmp_path / "kernels"))
    assert not machine_code.is_cached()
    (tmp_path / "kernels").symlink_to(written)
    assert machine_code.is_cached() == os.path.exists(written)


def test_a_kernel_of_find_compiles_where_numba_has_no_folder():
    names = {}
    exec(compile("def double(x): return 2 * x", "/no/such/folder/kernel.py", "exec"), names)
    assert entry(names["double"])(21) == 42
