"""The instances of each row, and the rule that chose them. No rule looks at anyone's time."""

import csv
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple, TypeVar

import tomli_w

import gadgetcheck
from benchmarks import instances
from benchmarks.internals import LIBRARY
from benchmarks.measuring import (
    NEW_FOLDER,
    OURS,
    Command,
    Disagreement,
    Run,
    Words,
    agree,
    answers,
    measure,
)
from benchmarks.peers import ROOT
from benchmarks.rows import Setup

T = TypeVar("T")
INPUTS = Path(__file__).with_name("inputs")
COMPOSED = ROOT / "tests" / "verify" / "compose"
CAP = 20
DEEP_BOARDS, TURNED_EACH, MUTANTS_EACH = 12, 3, 4
SAFETY = {
    "edge": "at most one end reads in",
    "and": "always satisfied",
    "or": "always satisfied",
    "win": "stays inside",
}
AMSTERDAM = ("9x9_4", "9x9_5", "9x9_6", "12x12_7")


class Case(NamedTuple):
    """The command is `gadgetcheck verb source flags`. `expected` is its answer, if known."""

    name: str
    verb: str
    source: str | Path | None
    flags: Words = ()
    expected: Sequence[object] | None = None
    read: Callable[[str], object] = answers

    def command(self, engine: str = "auto", program: Words = OURS) -> Command:
        source = [self.source] if self.source else []
        choice = ["--engine", engine] if engine != "auto" else []
        return Command([*program, self.verb, *source, *self.flags, *choice, "--json"], self.read)

    def run(self, cap: float, engine: str = "auto") -> Run:
        run = measure(self.command(engine), cap).charged(cap)
        self.confirm(run)
        return run

    def confirm(self, *runs: Run | None) -> None:
        agree(self.name, self.expected, *(run.answer for run in runs if run))


class Sample(NamedTuple):
    """`engines` are those whose times the row reports."""

    rule: str
    cases: list[Case]
    cap: float
    engines: Sequence[str]


def _sample(
    setup: Setup,
    rule: str,
    cases: Iterable[Case],
    cap: float = CAP,
    engines: Sequence[str] = ("auto",),
) -> Sample:
    if not (found := list(cases)):
        raise FileNotFoundError(f"{setup.data} lacks the instances of a row: {rule}")
    cap = min(cap, setup.longest)
    return Sample(f"{rule} Each run is capped at {cap:g} s.", found, cap, engines)


def evenly(items: Sequence[T], count: int) -> list[T]:
    """So many at even steps, with the first and the last."""
    if len(items) <= count:
        return list(items)
    return [items[round(i * (len(items) - 1) / (count - 1))] for i in range(count)]


def database_file(setup: Setup) -> Path:
    return setup.data / "rush-hour" / "database-1000.txt"


def database(setup: Setup) -> list[tuple[int, str]]:
    """Each board, after the length of its shortest solution."""
    lines = map(str.split, database_file(setup).read_text().splitlines())
    return [(int(length), board) for length, board, _ in lines]


def _published(setup: Setup, path: Path, metric: str = "slides") -> list[object] | None:
    wanted = path.relative_to(setup.data).as_posix(), metric
    for line in csv.DictReader(
        (setup.data / "expected.tsv").read_text().splitlines(), delimiter="\t"
    ):
        if (line["file"], line["metric"]) == wanted:
            return [int(line["shortest"]) if line["shortest"].isdigit() else line["shortest"]]
    return None


def many_boards(setup: Setup) -> Sample:
    lengths = [length for length, _ in database(setup)]
    case = Case("database", "solve", database_file(setup), ["--jobs", 1], lengths)
    return _sample(setup, "The whole database file, on one core.", [case], 120)


def one_board(setup: Setup) -> Sample:
    length, board = max(database(setup))
    case = Case(f"{length} slides", "solve", board, expected=[length])
    return _sample(setup, "The database's board with the longest solution.", [case])


def bounded(setup: Setup) -> Sample:
    chosen = evenly([line for line in database(setup) if line[0] >= 35], DEEP_BOARDS)
    cases = (
        Case(f"board {number}, {length} slides", "solve", board, expected=[length])
        for number, (length, board) in enumerate(chosen, 1)
    )
    rule = f"{len(chosen)} at even steps through the database's boards of 35 slides or more."
    return _sample(setup, rule, cases, engines=["sat"])


def wide(setup: Setup) -> Sample:
    paths = sorted(setup.data.glob("wide/w*.txt"))
    cases = (Case(path.stem, "solve", path, expected=_published(setup, path)) for path in paths)
    return _sample(setup, "Every solvable board of `wide/`.", cases)


def unsolvable(setup: Setup) -> Sample:
    paths = [*sorted(setup.data.glob("wide/no-*")), *sorted(setup.data.glob("rush-hour/no-*"))]
    cases = [Case(path.stem, "solve", path, expected=["unsolvable"]) for path in paths]
    counts = []
    for source in sorted(setup.data.glob("unit/tromp-*")):
        turned = _unsolvable_with_a_car_turned(source.read_text())
        counts.append(f"{len(turned)} for {source.stem}")
        for states, cell, rows in evenly(turned, TURNED_EACH):
            (path := setup.scratch / f"{source.stem}-{cell}.txt").write_text(rows)
            name = f"{path.stem}, {states:,} state{'s' * (states > 1)}"
            cases.append(Case(name, "solve", path, expected=["unsolvable"]))
    rule = (
        "Every unsolvable board of `wide/` and `rush-hour/`. Then, of the boards of `unit/` that "
        f"turning one car makes unsolvable ({', '.join(counts)}), {TURNED_EACH} each at even steps "
        "from the fewest states to the most."
    )
    return _sample(setup, rule, cases, 10, ["ic3"])


@cache
def _unsolvable_with_a_car_turned(text: str) -> list[tuple[int, str, str]]:
    """The number of states, the car's cell, and the board. The fewest states come first."""
    rows, found = text.split(), []
    for r, row in enumerate(rows):
        for c, mark in enumerate(row):
            if turned := {"-": "|", "|": "-"}.get(mark):
                board = "\n".join([*rows[:r], row[:c] + turned + row[c + 1 :], *rows[r + 1 :]])
                if states := gadgetcheck.solve(board, engine="bfs").states:
                    found.append((states, f"r{r + 1}c{c + 1}", board))
    return sorted(found)


def safety(setup: Setup) -> Sample:
    cases = (
        Case(name, "check", LIBRARY / f"{name}.toml", ["--claim", claim], ["proved"])
        for name, claim in SAFETY.items()
    )
    rule = "The safety claim of each of the paper's four gadgets."
    return _sample(setup, rule, cases, engines=["ic3", "auto"])


def reduced_graphs(setup: Setup) -> Sample:
    paths = sorted(setup.data.glob("subway/reduced-*.toml"))
    cases = (Case(p.stem, "solve", p, expected=_published(setup, p, "moves")) for p in paths)
    return _sample(setup, "Every reduced graph of `subway/`.", cases, engines=["bfs"])


def reduced_boards(setup: Setup) -> Sample:
    cases = []
    for graph in reduced_graphs(setup).cases:
        assert graph.source is not None
        path = setup.scratch / f"{graph.name}-board.txt"
        gadgetcheck.reduce(graph.source, to="rush-hour").save(path)
        if graph.expected == ["unsolvable"]:
            cases.append(Case(path.stem, "solve", path, expected=graph.expected))
        else:
            cases.append(Case(path.stem, "solve", path, read=_some_length))
    return _sample(setup, "The board of every reduced graph of `subway/`.", cases, engines=["bfs"])


def _some_length(output: str) -> list[object] | None:
    """A board's length is not published, but its graph shows that it has one."""
    if (found := answers(output)) == ["unsolvable"]:
        raise Disagreement("the board of a solvable graph: unsolvable")
    return found


def _with_bounds(setup: Setup, rule: str, cases: Iterable[Case], seconds: float) -> Sample:
    """Under `--timeout`, a run that does not finish still prints its bounds."""
    seconds = min(seconds, setup.longest)
    timed = [case._replace(flags=[*case.flags, "--timeout", seconds]) for case in cases]
    rule += f" Each has `--timeout {seconds:g}`."
    return _sample(setup._replace(longest=seconds + 5), rule, timed, seconds + 5)


def steps(setup: Setup) -> Sample:
    paths = {name: setup.data / "amsterdam" / f"Rushhour{name}.csv" for name in AMSTERDAM}
    cases = (
        Case(name, "solve", path, ["--metric", "steps"], _published(setup, path, "steps"))
        for name, path in paths.items()
    )
    return _with_bounds(setup, "Every board of the course that is larger than 6x6.", cases, CAP)


def leaky(setup: Setup) -> Sample:
    case = Case("leaky-or", "check", INPUTS / "leaky-or.toml")
    return _sample(setup, "Every claim of one faulty gadget.", [case], 600)


def paper(setup: Setup) -> Sample:
    def verdicts(output: str) -> list[str] | None:
        """Commits differ in how many claims they list."""
        return sorted(set(map(str, answers(output) or ()))) or None

    case = Case("paper", "paper", None, ["--out", NEW_FOLDER], ["proved"], verdicts)
    return _sample(setup, "The whole command.", [case], 120)


def mutate(setup: Setup) -> Sample:
    return _sample(setup, "Every mutant.", [Case("edge", "mutate", LIBRARY / "edge.toml")], 60)


def mutants(setup: Setup) -> Sample:
    cases = []
    for name in SAFETY:
        cases.append(Case(name, "check", source := LIBRARY / f"{name}.toml"))
        gadget, wanted = gadgetcheck.load(source), len(cases) + MUTANTS_EACH
        assert isinstance(gadget, gadgetcheck.Gadget)
        Random(name).shuffle(shuffled := list(gadget.puzzle.mutants(gadget.document)))
        for mutant in shuffled:
            path = setup.scratch / f"mutant-{len(cases)}.toml"
            path.write_text(tomli_w.dumps(mutant.applied_to(gadget.document)))
            if _is_playable(path):
                cases.append(Case(f"{name}: {mutant.description}", "check", path))
            if len(cases) == wanted:
                break
    rule = f"Each gadget, and its first {MUTANTS_EACH} playable mutants in a seeded shuffle."
    return _sample(setup, rule, cases)


def _is_playable(path: Path) -> bool:
    try:
        gadget = gadgetcheck.load(path)
    except gadgetcheck.InputError:
        return False
    return isinstance(gadget, gadgetcheck.Gadget) and not gadget.unplayable


def half_crossover(setup: Setup) -> Sample:
    case = Case("half-full", "check", COMPOSED / "half-full.toml")
    return _sample(setup, "Every claim of the file.", [case], 60)


def crossover(setup: Setup) -> Sample:
    case = Case("crossover-full", "check", COMPOSED / "crossover-full.toml", (), ["proved"] * 2)
    return _sample(setup, "Both claims of the file.", [case])


def boards_of_30(setup: Setup) -> Sample:
    paths = sorted(INPUTS.glob("b30-*.toml"))
    for seed in (1, 2):
        paths.append(setup.scratch / f"seed-{seed}.toml")
        paths[-1].write_text(instances.wide_board(30, seed))
    rule = "Every 30x30 board of `benchmarks/inputs/`, and random ones from the seeds 1 and 2."
    return _sample(setup, rule, (Case(path.stem, "solve", path) for path in paths), 60)


def boards_of_50(setup: Setup) -> Sample:
    cases = (Case(path.stem, "solve", path) for path in sorted(INPUTS.glob("b50-*.toml")))
    return _with_bounds(setup, "Every 50x50 board of `benchmarks/inputs/`.", cases, 60)


Sampler = Callable[[Setup], Sample]
CONTESTS: Sequence[Sampler] = (
    many_boards, one_board, bounded, wide, unsolvable, safety, reduced_graphs, reduced_boards,
    steps,
)  # fmt: skip
DESIGNING: Sequence[Sampler] = (
    leaky, paper, mutate, mutants, half_crossover, crossover, boards_of_30, boards_of_50,
)  # fmt: skip
