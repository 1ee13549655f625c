"""Time and peak memory at one and ten times the size. There is no target."""

from collections.abc import Iterator, Sequence

from benchmarks import instances, internals, peers, samples
from benchmarks.measuring import OURS, Command, Run, measure
from benchmarks.rows import Row, Setup
from benchmarks.samples import Case

CAP = 30
HEADINGS = ("what grows", "size", "seconds", "peak MiB", "note")
# No solution, so search sees all its many states.
ROOMY = """
puzzle = "rush-hour"
special = "A"
board = "AAFD.x..FDHH.JJ.I.CC..I.KEE..BK..GGB"
"""
PUSHES = (
    "@..... .$.$.. ...... .$.... ...... ......",
    "@..... .$.$.. ...... .$.$.. ...... ......",
)
Lines = Iterator[Sequence[object]]


def scaling(setup: Setup) -> Iterator[Row]:
    cap = min(CAP, setup.longest)
    parts = _horizons, _areas, _batches, _vertices, _states
    details = [HEADINGS, *(line for part in parts for line in part(setup, cap))]
    rule = f"Fixed or seeded instances. Each run is capped at {cap:g} s."
    yield Row("At one and ten times the size", "", "", "", None, rule, details)


def _line(what: str, size: int, run: Run, note: str = "{}") -> Sequence[object]:
    """`note` has a place for the answer."""
    said = note.format(*run.answer) if isinstance(run.answer, list) else ""
    return what, size, run.cell, run.mebibytes, said


def _horizons(setup: Setup, cap: float) -> Lines:
    hardest = setup.data / "rush-hour" / "hardest-with-walls.txt"
    formula = setup.scratch / "formula.cnf"

    def clauses(_: str) -> list[int] | None:
        """The file is taken away, so that it cannot answer for a later run."""
        if not formula.exists():
            return None
        header = next(line for line in formula.read_text().splitlines() if line.startswith("p "))
        formula.unlink()
        return [int(header.split()[3])]

    for horizon in (100, 1000):
        words = ["export", hardest, "--format", "dimacs", "--max-moves", horizon, "-o", formula]
        run = measure(Command([*OURS, *words], clauses), cap).charged(cap)
        yield _line("horizon, `export`", horizon, run, "{:,} clauses")
    for horizon, answer in ((6, "none-within-bound"), (60, 60)):
        case = Case(f"horizon {horizon}", "solve", hardest, ["--max-moves", horizon], [answer])
        run = case.run(cap, "sat")
        yield _line("horizon, `sat`", horizon, run, "{} slides" if answer == horizon else "{}")


def _areas(setup: Setup, cap: float) -> Lines:
    puzzle = (setup.data / "unit" / "tromp-6x6.txt").read_text().split()
    for side in (316, 1000):
        rows = [f"{row}#".ljust(side, "-") for row in puzzle] + ["#" * side]
        rows += ["|" * side] * (side - len(rows))
        (path := setup.scratch / "padded.txt").write_text("\n".join(rows))
        run = Case(f"padded to {side}", "solve", path, expected=[732]).run(cap)
        yield _line("board area, one bubble", side * side, run, "{} steps")
    for side in (30, 95):
        (path := setup.scratch / "scaled.toml").write_text(instances.wide_board(side, 1))
        run = Case(f"{side}x{side}", "solve", path).run(cap, "maxsat")
        yield _line("board area, `maxsat`", side * side, run, "{} slides")


def _batches(setup: Setup, cap: float) -> Lines:
    lines = samples.database_file(setup).read_text()
    lengths = [length for length, _ in samples.database(setup)]
    for copies, jobs in ((1, 1), (10, 1), (10, 2)):
        (path := setup.scratch / "batch.txt").write_text(lines * copies)
        run = Case("batch", "solve", path, ["--jobs", jobs], lengths * copies).run(cap)
        yield _line(f"batch length, `--jobs {jobs}`", len(lengths) * copies, run, "")


def _vertices(setup: Setup, cap: float) -> Lines:
    for length in (100, 1000):
        (path := setup.scratch / "scaled.toml").write_text(instances.chain_of_ors(length))
        run = Case(f"{length} ORs", "check", path, expected=["proved"]).run(cap, "compose")
        yield _line("vertices, `compose`", length, run)


def _states(_: Setup, cap: float) -> Lines:
    boards = {"6x6 Rush Hour": ROOMY}
    for board in PUSHES:
        boards[f"Push-1, {board.count('$')} blocks"] = instances.without_a_goal("push-1", board)
    for name, text in boards.items():
        what, run = f"states, `bfs` on {name}", peers.self_timed(internals.SEARCH, cap, text)
        if isinstance(states := run.answer, int):
            used = int(run.output.split()[2])
            yield what, states, run.cell, used / (1 << 20), f"{used / states:.1f} bytes a state"
        else:
            yield what, None, run.charged(cap).cell, None, ""
