"""Run the reduction on random instances, and measure it on large ones.

python -m benchmarks.reduction [--trials N] [--sizes N ...] [--out DIR]
"""

import json
import os
import platform
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from time import perf_counter
from typing import Any

from benchmarks.trying.samples import large_instance
from benchmarks.trying.trials import MOST_ORIENTATIONS, MOST_STATES, MOST_VERTICES, run_trial
from gadgetcheck.inputs import as_gadget
from gadgetcheck.pictures import svg
from gadgetcheck.reducing import reduce
from gadgetcheck.solving import solve
from puzzles.model.puzzle import Puzzle
from puzzles.text.saving import write_file

ROOT = Path(__file__).parent.parent
EXAMPLES = ROOT / "examples" / "ncl"
MEASURED = ("one-edge", "and-yes", "and-no", "or-yes", "or-no")
SHOWN = "one-and"
CHECKS = {
    "same_verdict": "The instance, the graph and the board get one verdict, each by its own search",
    "same_orientations": "The graph reaches exactly the instance's orientations",
    "same_states": "The board's states with the hole on a vertex are exactly the graph's states",
    "solutions_cross": "A solution lifts to the board, and the board's own projects back",
}


def measure(name: str, logic: Puzzle, solution: Sequence[str] | None) -> dict[str, Any]:
    began = perf_counter()
    reduction = reduce(logic)
    compiled = perf_counter()
    board, lifted = reduction.puzzle, reduction.lift(solution) if solution else None
    assert reduction.map is not None
    if lifted and not board.won(board.replay(lifted)):
        raise AssertionError(f"the lifted solution of {name} does not win")
    vertices = len(reduction.map["vertices"])
    return {
        "instance": name,
        "graph_vertices": vertices,
        "side": round(len(board.start) ** 0.5),
        "cells_per_vertex": round(len(board.start) / vertices),
        "seconds": round(compiled - began, 1),
        "solution_moves": solution and len(solution),
        "lifted_moves": lifted and len(lifted),
        "lift_seconds": lifted and round(perf_counter() - compiled, 1),
    }


def measure_all(sizes: Sequence[int]) -> list[dict[str, Any]]:
    examples = ((name, as_gadget(EXAMPLES / f"{name}.toml").puzzle) for name in MEASURED)
    rows = [measure(name, logic, solve(logic).moves) for name, logic in examples]
    return rows + [measure(f"{size} vertices", *large_instance(size, seed=1)) for size in sizes]


def three_forms(folder: Path) -> list[str]:
    """Draw one instance as constraint logic, as a graph and as a board."""
    logic = as_gadget(EXAMPLES / f"{SHOWN}.toml").puzzle
    graph, board = reduce(logic, "subway"), reduce(logic, "rush-hour")
    (folder / "reduction").mkdir(parents=True, exist_ok=True)
    lines = ["## One instance in three forms", "", f"This is `examples/ncl/{SHOWN}.toml`."]
    for name, title, puzzle, cell_map in (
        ("ncl", "Constraint logic", logic, None),
        ("subway", "Oriented Subway Shuffle", graph.puzzle, None),
        ("rush-hour", "1x1 Rush Hour", board.puzzle, board.map),
    ):
        write_file(folder / "reduction" / f"{name}.svg", svg(as_gadget(puzzle), None, cell_map))
        length = f"{title}: the shortest solution has {solve(puzzle).length:,} moves."
        lines += ["", length, "", f"![{title}](reduction/{name}.svg)"]
    return lines


def trial_report(trials: Sequence[dict[str, Any]]) -> list[str]:
    lines = [
        "# The reduction on whole instances",
        "",
        "Written by `python -m benchmarks.reduction`; every trial is in [reduction.json]"
        "(reduction.json). The gadgets are rebuilt from the paper's prose, and need not be the "
        "authors' own. These are tests of the theorem, not a proof of it.",
        "",
        f"Seeds 0 to {len(trials) - 1} each give a random constraint logic instance of up to "
        f"{MOST_VERTICES} ANDs and ORs. Instances are drawn until one is planar, has only "
        f"protected ORs, reaches 2 to {MOST_ORIENTATIONS} orientations, and has a graph of at most "
        f"{MOST_STATES:,} states.",
        "",
        "| Comparison | Holds in |",
        "|---|---|",
        *(f"| {CHECKS[key]} | {sum(t[key] for t in trials)} of {len(trials)} |" for key in CHECKS),
        "",
        "States are listed up to the first win. If the goal edge's tail is not free, orientations "
        "are compared up to its first flip.",
        "",
        "| Instance | Goal's tail | Trials | With an OR | Graph states | Board states |",
        "|---|---|---|---|---|---|",
    ]
    for verdict in ("solved", "unsolvable"):
        for free in (True, False):
            alike = [
                t for t in trials if (t["verdicts"]["ncl"], t["goal_is_free"]) == (verdict, free)
            ]
            states = (f"{sum(t['states'][form] for t in alike):,}" for form in ("graph", "board"))
            counts = len(alike), sum(t["ors"] > 0 for t in alike)
            cells = verdict, "free" if free else "not free", *map(str, counts), *states
            lines.append(f"| {' | '.join(cells)} |")
    return [*lines, ""]


def main(words: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(description="Run the reduction on random and on large instances.")
    parser.add_argument("--trials", type=int, default=204)
    parser.add_argument("--sizes", type=int, nargs="*", default=[10, 100])
    parser.add_argument("--out", type=Path, default=ROOT / "results")
    arguments = parser.parse_args(words)
    if arguments.trials < 1:
        parser.error("--trials must be at least 1, or nothing is compared")
    trials = [run_trial(seed) for seed in range(arguments.trials)]
    page = [*trial_report(trials), *three_forms(arguments.out)]
    machine = f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}"
    data = {"format": 1, "machine": machine, "sizes": measure_all(arguments.sizes)}
    # One trial to a line keeps the file short and its changes easy to read.
    listed = ",\n".join(json.dumps(trial) for trial in trials)
    text = f'{json.dumps(data, indent=1)[:-2]},\n "trials": [\n{listed}\n]}}\n'
    write_file(arguments.out / "reduction.json", text)
    write_file(arguments.out / "reduction.md", "\n".join(page) + "\n")
    failed = [trial["seed"] for trial in trials if not trial["agree"]]
    print(f"{len(trials) - len(failed)} trials agree; seeds that do not: {failed or 'none'}")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
