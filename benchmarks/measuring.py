"""Runs whole processes, and records their time, peak memory and answer."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

Words = Sequence[object]
OURS = (sys.executable, "-m", "gadgetcheck")
# Among a command's words, this stands for a folder that is new for each run.
NEW_FOLDER = "<new folder>"
# Anything quicker than this is run again, and the median is taken.
REPEAT_BELOW, REPEATS = 1.5, 5
# A child's peak memory starts from its parent's, so the parent has to be small.
_LAUNCHER = """
import os, signal, sys, time
began = time.perf_counter()
child = os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ, setpgroup=0)
signal.signal(signal.SIGALRM, lambda *_: os.killpg(child, signal.SIGKILL))
signal.setitimer(signal.ITIMER_REAL, float(sys.argv[1]))
os.waitid(os.P_PID, child, os.WEXITED | os.WNOWAIT)
signal.signal(signal.SIGALRM, signal.SIG_IGN)
_, status, usage = os.wait4(child, 0)
print(time.perf_counter() - began, usage.ru_maxrss, int(os.WIFSIGNALED(status)), file=sys.stderr)
"""


class Disagreement(Exception):
    """Two solvers gave different answers, so their times mean nothing."""


class Command(NamedTuple):
    """`read` finds the answer in the output, or None. `given` is the standard input."""

    words: Words
    read: Callable[[str], object]
    given: str = ""


class Run(NamedTuple):
    """A run that was `capped` has the cap as its time. Memory is that of its largest process."""

    seconds: float
    mebibytes: float = 0
    capped: bool = False
    output: str = ""
    answer: object = None

    @property
    def answered(self) -> bool:
        return self.answer is not None

    @property
    def cell(self) -> float | str:
        """The time as a table shows it."""
        if self.answered:
            return self.seconds
        return f"{self.seconds:g} ({'capped' if self.capped else 'no answer'})"

    def charged(self, cap: float) -> "Run":
        """For our own runs: giving up early must not look like speed."""
        return self if self.answered else self._replace(seconds=cap)


def rounded(figure: float) -> float:
    """Figures are rounded before they are used, so that a reader can work out each verdict."""
    return float(f"{figure:.3g}")


def run_once(words: Words, cap: float, given: str = "") -> Run:
    # Installed programs have their bytecode cached.
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-S", "-c", _LAUNCHER, str(cap)]
        command += [folder if word == NEW_FOLDER else str(word) for word in words]
        ran = subprocess.run(
            command, input=given, capture_output=True, text=True, env=environment, check=True
        )
    seconds, peak, killed = map(float, ran.stderr.splitlines()[-1].split())
    if killed and seconds < cap:
        raise RuntimeError(f"{words[0]} crashed: {ran.stderr}")
    return Run(min(seconds, cap), peak / 1024, bool(killed), ran.stdout)


def measure(command: Command, cap: float) -> Run:
    return in_turn([command], cap)[0]


def in_turn(commands: Sequence[Command], cap: float) -> list[Run]:
    """The median run of each. They take turns, so that a busy moment slows them alike."""
    rounds = [[_answering(command, cap) for command in commands]]
    if all(run.answered and run.seconds < REPEAT_BELOW for run in rounds[0]):
        rounds += [[_answering(command, cap) for command in commands] for _ in range(REPEATS - 1)]
    return [_median(*each) for each in zip(commands, zip(*rounds, strict=True), strict=True)]


def _answering(command: Command, cap: float) -> Run:
    run = run_once(command.words, cap, command.given)
    answer = None if run.capped else command.read(run.output)
    return run._replace(seconds=rounded(run.seconds), answer=answer)


def _median(command: Command, runs: Sequence[Run]) -> Run:
    """Good repeats do not outvote one that was wrong or gave up."""
    agree(f"repeats of {' '.join(map(str, command.words))}", *(run.answer for run in runs))
    gave_up = (run for run in runs if not run.answered and not run.capped)
    return next(gave_up, sorted(runs, key=lambda run: run.seconds)[len(runs) // 2])


def agree(what: object, *answers: object) -> None:
    """None stands for a solver that gave no answer."""
    if len(different := {str(answer) for answer in answers if answer is not None}) > 1:
        raise Disagreement(f"{what}: {' and '.join(sorted(each[:80] for each in different))}")


def records(output: str) -> list[dict[str, Any]]:
    return [json.loads(line) for line in output.splitlines()]


def answers(output: str) -> list[object] | None:
    """Each proved length or verdict that `--json` printed, or None unless all were settled."""
    found = [_answer(record) for record in records(output)]
    return found if found and None not in found else None


def _answer(record: dict[str, Any]) -> object:
    if record["verdict"] == "solved":
        return record["length"] if record["optimal"] else None
    unknown = record["verdict"] == "unknown" and not record.get("vacuous")
    return None if unknown else record["verdict"]
