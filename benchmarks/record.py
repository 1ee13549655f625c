"""benchmark.json, which keeps the last measurement of each row, and the page made from it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from benchmarks.measuring import REPEAT_BELOW, REPEATS
from benchmarks.peers import BMC3, PDR
from benchmarks.rows import PEER_MISSING

FORMAT = 2
# The fields of a `Row`, with the `name` that `--only` takes, and its `commit`, `date`, `machine`.
Saved = dict[str, Any]
METHOD = f"""\
Every time is the wall time of a whole process, start-up included, with compiled code cached.
Runs under {REPEAT_BELOW:g} s are the median of {REPEATS}. Answers are checked against each other
and against those that are published. A ratio is the peer's time over ours, so more is better.

A run that hit its cap is marked, and counts as the cap. So does a run of ours that ends with no
answer. A run of ours without an answer fails a target for a ratio or a time, whatever the mean,
unless the row's own rule says otherwise. A peer that gives up counts as the time that it spent.

ABC reads the circuit of `gadgetcheck export`: the same encoding with next states as functions, a
legal-state guard and our invariants. Making it is not timed. ABC gets the faster of `{BMC3[0]}`
and `{BMC3[1]}` (only the first on wide boards), or of `{PDR[0]}` and `{PDR[1]}`.

States a second leave out start-up and reading on both sides, though ours include loading the
kernels. The plain Python search uses tuples and a set on our rules.
Beside the search in C, ours includes making its rules, but not loading the kernels.

An earlier commit is taken from git. Both sides get the same flags, so one may use a second core
where the other would not; the database is held to one."""


def load(folder: Path) -> list[Saved]:
    if not (path := folder / "benchmark.json").exists():
        return []
    if (data := json.loads(path.read_text("utf-8"))).get("format") != FORMAT:
        raise ValueError(f"it is not of format {FORMAT}")
    return list(data["rows"])


def save(folder: Path, rows: Sequence[Saved]) -> None:
    text = json.dumps({"format": FORMAT, "method": METHOD, "rows": rows}, indent=1) + "\n"
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in (("benchmark.json", text), ("benchmark.md", page(json.loads(text)))):
        # An interruption must not leave half a file.
        (draft := folder / f".{name}").write_text(content, "utf-8")
        draft.replace(folder / name)


def page(data: dict[str, Any]) -> str:
    summary = [("Work", "Against", "Target", "Measured", "Met", "Commit")]
    summary += [
        (r["work"], r["against"], r["target"], r["measured"], verdict(r), f"`{r['commit']}`")
        for r in data["rows"]
        if r["target"]
    ]
    machines = list(dict.fromkeys(row["machine"] for row in data["rows"]))
    blocks = ["<!-- Written by `python -m benchmarks`. Do not edit. -->\n# Benchmark"]
    blocks += [table(summary), "## Method", data["method"]]
    blocks += [f"Machine {number}: {machine}" for number, machine in enumerate(machines, 1)]
    blocks.append("## Times")
    for row in data["rows"]:
        stamp = (
            f"Row `{row['name']}`, measured at `{row['commit']}` on {row['date']}, "
            f"on machine {machines.index(row['machine']) + 1}."
        )
        blocks += [f"### {row['work']}", row["rule"], stamp, table(row["details"])]
    return "\n\n".join(filter(None, blocks)) + "\n"


def verdict(row: Saved) -> str:
    return {True: "yes", False: "**no**", None: PEER_MISSING}[row["met"]]


def table(lines: Sequence[Sequence[object]]) -> str:
    def cell(value: object) -> str:
        if isinstance(value, float):
            return f"{float(f'{value:.3g}'):,g}"
        if isinstance(value, int):
            return f"{value:,}"
        return "\N{EN DASH}" if value is None else str(value).replace("|", r"\|")

    if not lines:
        return ""
    ruled = [lines[0], ["---"] * len(lines[0]), *lines[1:]]
    return "\n".join(f"| {' | '.join(map(cell, line))} |" for line in ruled)
