"""--timeout and --memory hold for code that never looks at them."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from inspect import CO_GENERATOR
from random import Random

import pytest

import gadgetcheck
from gadgetcheck import checking, solving
from gadgetcheck.assembly import loading
from tests.samples import gadget
from tests.verify.test_claims import TOGGLE
from verify import watchdog
from verify.answers import OUT_OF_MEMORY, TIMED_OUT, Limits, Stopped
from verify.processes import call

EASY = "ooBCooooBCooAABCoooooooooooooooooooo"
CLAIMS = """
[[claims]]
never = "empty(c)"
[[claims]]
never = "empty(a) and empty(c)"
[[claims]]
reachable = "empty(b)"
[[claims]]
dead_end = "b>a"
[[claims]]
possible_in = { closed = "left" }
"""


def spin(*_):
    while True:
        pass


def hoard(*_):
    held = []
    while len(held) < 100_000:
        held.append(b"x" * 10_000)
        sum(range(300))


@pytest.fixture
def file(tmp_path):
    (tmp_path / "g.toml").write_text(TOGGLE + CLAIMS)
    return tmp_path / "g.toml"


def test_work_is_stopped_in_any_thread_and_no_thread_is_left(monkeypatch):
    monkeypatch.setattr(watchdog, "GRACE_SECONDS", 0.05)
    with ThreadPoolExecutor(1) as pool, pytest.raises(Stopped, match=TIMED_OUT):
        pool.submit(watchdog.within, Limits().at_most(0.05), spin).result()
    for thread in threading.enumerate():
        if "watchdog" in thread.name:
            thread.join(60)
            assert not thread.is_alive()


def test_a_forked_child_and_nested_work_are_watched_too(monkeypatch):
    monkeypatch.setattr(watchdog, "GRACE_SECONDS", 0.05)
    soon, late = Limits().at_most(0.05), Limits().at_most(1000)
    with pytest.raises(Stopped, match=TIMED_OUT):
        watchdog.within(soon, lambda: watchdog.within(late, spin))
    with pytest.raises(Stopped, match=TIMED_OUT):
        watchdog.within(late, lambda: call(Limits(), spin_briefly))


def spin_briefly():
    watchdog.within(Limits().at_most(0.05), spin)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells a process's memory")
def test_memory_is_watched(monkeypatch, file):
    with pytest.raises(Stopped, match=OUT_OF_MEMORY):
        watchdog.within(Limits(memory=1 << 20), hoard)
    monkeypatch.setattr(loading, "expand", hoard)
    with pytest.raises(gadgetcheck.InputError, match=r"g\.toml: reading .* --memory 1 "):
        gadgetcheck.check(file, memory=1)


@pytest.mark.parametrize("name", ["solve", "check", "mutate"])
def test_endless_reading_is_refused_with_the_file_and_the_limit(name, command, monkeypatch, file):
    monkeypatch.setattr(watchdog, "GRACE_SECONDS", 0.05)
    monkeypatch.setattr(loading, "expand", spin)
    ran = command(name, file, "--timeout", 0.05)
    assert ran.status == 2 and "g.toml: reading it takes more than --timeout 0.05" in ran.err
    with pytest.raises(gadgetcheck.InputError, match=r"--timeout 0\.05"):
        getattr(gadgetcheck, name)(file, timeout=0.05)


def test_endless_compiling_is_unknown(monkeypatch, file):
    monkeypatch.setattr(checking, "check_claim", spin)
    monkeypatch.setattr(solving, "decide", spin)
    found = [*gadgetcheck.check(file, timeout=0.5), gadgetcheck.solve(EASY, timeout=0.05)]
    assert {(each.verdict, each.reason) for each in found} == {("unknown", TIMED_OUT)}
    assert len(found) == 6


def test_being_stopped_at_any_call_leaves_nothing_false_behind():
    def verdicts(loaded, stop_at=None):
        calls = 0

        def count(frame, *_):
            nonlocal calls
            calls += not frame.f_code.co_flags & CO_GENERATOR  # Their clean-up may not raise.
            if calls == stop_at:
                sys.settrace(tracer)
                raise Stopped(TIMED_OUT)

        found, tracer = [], sys.gettrace()
        for claim in loaded.claims:
            if stop_at is None or calls < stop_at:
                sys.settrace(count)
            try:
                found.append(checking.check_claim(loaded, claim, "bfs", Limits()).outcome.verdict)
            except Stopped:
                found.append("unknown")
            finally:
                sys.settrace(tracer)
        return found, calls

    verdicts(gadget(TOGGLE + CLAIMS))
    truth, calls = verdicts(gadget(TOGGLE + CLAIMS))
    assert set(truth) == {"proved", "refuted"}
    for moment in Random(1).sample(range(1, calls), 100):
        loaded = gadget(TOGGLE + CLAIMS)
        stopped = verdicts(loaded, moment)[0]
        assert all(found in (true, "unknown") for found, true in zip(stopped, truth, strict=True))
        assert verdicts(loaded)[0] == truth
