"""python -m benchmarks: runs gadgetcheck and its peers, and writes the ratios."""

import os
import platform
import shutil
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cache
from importlib.metadata import version
from math import inf
from pathlib import Path

from benchmarks import contests, designing, measuring, ourselves, outside, peers, record, samples
from benchmarks.measuring import OURS, Disagreement, Words
from benchmarks.rows import Row, Setup
from benchmarks.scaling import scaling
from benchmarks.tiles import half_or

_IN_ORDER: Sequence[Callable[[Setup], Iterator[Row]]] = (
    contests.many_boards, contests.one_board, contests.bounded, contests.wide, contests.unsolvable,
    contests.safety, contests.reduced, contests.steps, ourselves.auto, ourselves.release,
    designing.leaky, designing.paper, designing.mutate, ourselves.mutants, designing.compose,
    designing.wider, designing.derived, ourselves.release_designing, outside.microban,
    outside.core, half_or, ourselves.small_boards, scaling, outside.scaling_guided,
    outside.scaling_bdd,
)  # fmt: skip
ROWS = {rows.__name__: rows for rows in _IN_ORDER}


def _parser() -> ArgumentParser:
    parser = ArgumentParser(
        "python -m benchmarks", description="Measure gadgetcheck beside its peers."
    )
    add = parser.add_argument
    add("--data", type=Path, required=True, help="the folder of published puzzles")
    add("--abc", default=shutil.which("berkeley-abc") or shutil.which("abc"))
    add("--fogleman", metavar="PATH", help="see benchmarks/README.md")
    add("--fogleman-wide", metavar="PATH", help="the same, built for 64 pieces")
    add("--sokoban", metavar="PATH", help="see benchmarks/README.md")
    add("--full", action="store_true", help="the row `core` takes every instance, not a sample")
    add("--release", metavar="COMMIT", help=f"the rows `release*` use it, not {peers.LAST_RELEASE}")
    add("--only", nargs="+", choices=ROWS, metavar="ROW", help=f"any of {', '.join(ROWS)}")
    add("--cap", type=float, default=inf, metavar="S", help="lower every cap to this, for a trial")
    add("--out", type=Path, default=Path("results"))
    return parser


def main(words: Sequence[str] | None = None) -> int:
    given = (parser := _parser()).parse_args(words)
    if not (given.data / "expected.tsv").is_file():
        parser.error(f"{given.data} has no expected.tsv")
    if not given.cap > 0:
        parser.error("--cap must be a positive number of seconds")
    for program in filter(None, (given.abc, given.fogleman, given.fogleman_wide, given.sokoban)):
        if not shutil.which(program):
            parser.error(f"{program} is no program that can be run")
    release = peers.commit_named(given.release) if given.release else peers.LAST_RELEASE
    if release is None:
        parser.error(f"--release: git knows no commit {given.release}")
    try:
        saved = record.load(given.out)
    except ValueError as error:
        parser.error(f"{given.out / 'benchmark.json'}: {error}; move it, or use another --out")
    stamp, status = {"commit": _commit(), "machine": _machine(given.abc)}, 0
    with tempfile.TemporaryDirectory() as scratch:

        @cache
        def at_commit(commit: str) -> Words | None:
            if program := peers.gadgetcheck_at(commit, Path(scratch)):
                _warm_up(setup, program)
            return program

        programs = given.abc, given.fogleman, given.fogleman_wide, at_commit
        setup = Setup(given.data, Path(scratch), *programs, release, given.cap)
        setup = setup._replace(sokoban=given.sokoban, full=given.full)
        _warm_up(setup, OURS)
        for name in given.only or ROWS:
            try:
                rows = list(ROWS[name](setup))
            except Disagreement as error:
                # The row's earlier figures must not stand for a commit that answers wrongly.
                said, status = f"they disagree on {error}", 1
                rows = [Row(f"`{name}`", "", "answers that agree", said, False, "", [])]
            today = date.today().isoformat()
            fresh = [{"name": name, "date": today, **stamp, **row._asdict()} for row in rows]
            saved = [*(row for row in saved if row["name"] != name), *fresh]
            record.save(given.out, sorted(saved, key=_place))
            for row in fresh:
                met = f": {row['measured']}. Met: {record.verdict(row)}" if row["target"] else ""
                print(f"{row['work']}{met}\n{record.table(row['details'])}\n", flush=True)
    return status


def _place(row: record.Saved) -> int:
    return list(ROWS).index(row["name"]) if row["name"] in ROWS else len(ROWS)


def _warm_up(setup: Setup, program: Words) -> None:
    """The database is work enough to have the kernels compiled and cached."""
    measuring.run_once([*program, "solve", samples.database_file(setup), "--jobs", 1], 600)


def _commit() -> str:
    changed = peers.git("status", "--porcelain", "--untracked-files=no", "--", ":!results")
    return (peers.commit_named("HEAD") or "unknown") + "+changes" * bool(changed)


def _machine(abc: str | None) -> str:
    processor = platform.processor() or platform.machine()
    if (info := Path("/proc/cpuinfo")).exists():
        names = (
            x.partition(": ")[2]
            for x in info.read_text().splitlines()
            if x.startswith("model name")
        )
        processor = next(names, processor)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / (1 << 30)
    libraries = ", ".join(f"{name} {version(name)}" for name in ("python-sat", "numba", "oxidd"))
    return (
        f"{processor}, {os.cpu_count()} cores, {memory:.0f} GiB, {platform.system()}; Python "
        f"{platform.python_version()}, {libraries}; {peers.abc_version(abc) if abc else 'no ABC'}."
    )


if __name__ == "__main__":
    sys.exit(main())
