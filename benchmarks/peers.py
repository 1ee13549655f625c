"""The other solvers."""

import io
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

import gadgetcheck
from benchmarks.measuring import Command, Run, Words, measure, rounded
from gadgetcheck import Puzzle

ROOT = Path(__file__).parent.parent
FIRST_RELEASE, LAST_RELEASE = "fcc8f71", "eb99161"
# Scripts of which the fastest counts. `-g` makes bmc3 use Glucose.
BMC3 = ("bmc3 -g", "dc2; bmc3 -g")
PDR = ("pdr", "dc2; pdr")


def git(*words: str) -> bytes | None:
    ran = subprocess.run(["git", "-C", ROOT, *words], capture_output=True)
    return None if ran.returncode else ran.stdout


def commit_named(name: str) -> str | None:
    found = git("rev-parse", "--short", "--verify", "--end-of-options", f"{name}^{{commit}}")
    return found.decode().strip() if found else None


def gadgetcheck_at(commit: str, scratch: Path) -> Words | None:
    """The words that run that commit, taken from git and run on today's libraries."""
    if (packed := git("archive", "--format=zip", commit)) is None:
        return None
    zipfile.ZipFile(io.BytesIO(packed)).extractall(folder := scratch / commit)
    (folder / "__main__.py").write_text("from gadgetcheck.__main__ import run\n\nrun()\n")
    return [sys.executable, folder]


def search_in_c(scratch: Path, kind: str, rows: str, cap: float) -> Run | None:
    """None without a compiler."""
    if not shutil.which("cc"):
        return None
    source, program = Path(__file__).with_name("plain_search.c"), scratch / "plain_search"
    subprocess.run(["cc", "-O2", "-o", program, source], check=True)
    return self_timed([program, "push" if kind == "push-1" else "blocks", *rows.split()], cap)


def self_timed(words: Words, cap: float, given: str = "") -> Run:
    """A search that prints the number of states, which is its answer, and then its own seconds."""
    run = measure(Command(words, lambda said: int(said.split()[0]) if said else None, given), cap)
    return run._replace(seconds=rounded(float(run.output.split()[1]))) if run.answered else run


def abc(
    program: str, scripts: Sequence[str], source: str | Path, cap: float, claim: str | None = None
) -> Run:
    """ABC's best run on our exported circuit, whose making is not timed."""

    def read(said: str) -> list[object]:
        if frame := re.search(r"asserted in frame (\d+)", said):
            return [int(frame[1])]
        if "Property proved" in said:
            return ["proved" if claim else "unsolvable"]
        raise RuntimeError(f"ABC said: {said}")

    with tempfile.TemporaryDirectory() as folder:
        circuit = Path(folder, "circuit.aig")
        gadgetcheck.export(source, circuit, format="aiger", claim=claim)
        runs: list[Run] = []
        for script in scripts:
            limit = min([cap, *(run.seconds for run in runs)])
            runs.append(measure(Command([program, "-c", f"read {circuit}; {script}"], read), limit))
    return min(runs, key=lambda run: (run.capped, run.seconds))


def abc_version(program: str) -> str:
    said = subprocess.check_output([program, "-c", "version"], text=True)
    return said.strip().splitlines()[-1]


def fogleman(program: str, boards: Sequence[str | Path], cap: float) -> Run:
    """The program reads a board a line, with / between rows, and prints each number of moves."""

    def read(said: str) -> list[object]:
        if len(words := said.split()) != len(boards):
            raise RuntimeError(f"{program} said: {said[:200]}")
        return [int(word) if word.isdigit() else word for word in words]

    lines = "".join(_line(gadgetcheck.load(board)) + "\n" for board in boards)
    return measure(Command([program], read, lines), cap)


def _line(board: Any) -> str:
    cells = {cell: car.name for car in board.cars for cell in car.cells(car.offset)}
    cells |= dict.fromkeys(board.blocks, "x")
    rows = (
        "".join(cells.get((r, c), ".") for c in range(board.width)) for r in range(board.height)
    )
    return "/".join(rows)


def plain_search(puzzle: Puzzle, seconds: float) -> float:
    """States a second of the search that anyone would write: tuples, a set and a queue."""
    began, seen, queue = perf_counter(), {puzzle.start}, deque([puzzle.start])
    while queue and perf_counter() - began < seconds and len(seen) * len(puzzle.start) < 2e8:
        for _, after in puzzle.successors(queue.popleft()):
            if after not in seen:
                seen.add(after)
                queue.append(after)
    return len(seen) / (perf_counter() - began)
