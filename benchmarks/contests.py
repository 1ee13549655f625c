"""The rows that set us beside other solvers."""

import sys
from collections.abc import Iterator, Mapping, Sequence

import gadgetcheck
from benchmarks import internals, peers, samples
from benchmarks.measuring import Command, Disagreement, Run, measure, records, rounded
from benchmarks.rows import PEER_MISSING, Details, Row, Setup, losses, mean_of, mean_row, unanswered
from benchmarks.samples import Case, Sample

PLAIN_SECONDS = 5


def many_boards(setup: Setup) -> Iterator[Row]:
    rule, (case,), cap, _ = samples.many_boards(setup)
    boards = [board for _, board in samples.database(setup)]
    own, go = case.run(cap), peers.fogleman(setup.fogleman, boards, cap) if setup.fogleman else None
    case.confirm(go)
    work = f"{len(boards):,} database boards, one process"
    yield mean_row(work, "Fogleman's Go", 10, rule, {case.name: (own, go)})


def one_board(setup: Setup) -> Iterator[Row]:
    rule, (case,), cap, _ = samples.one_board(setup)
    own, bare = case.run(cap), measure(Command([sys.executable, "-c", "pass"], str), cap)
    ratio = rounded(own.seconds / bare.seconds)
    yield Row(
        "The hardest 6x6 board",
        "a bare Python start",
        "at most 10x as long, aiming for 6x",
        f"{ratio:g}x as long{unanswered('us', [own])}",
        own.answered and ratio <= 10,
        rule,
        [("ours, s", "Python, s"), (own.cell, bare.cell)],
    )


def _abc(setup: Setup, scripts: Sequence[str], case: Case, cap: float) -> Run | None:
    if not setup.abc:
        return None
    assert case.source is not None
    claim = str(case.flags[-1]) if "--claim" in case.flags else None
    case.confirm(run := peers.abc(setup.abc, scripts, case.source, cap, claim))
    return run


def _beside_abc(
    setup: Setup, sample: Sample, scripts: Sequence[str]
) -> Iterator[dict[str, tuple[Run, Run | None]]]:
    """Our runs and ABC's, for each engine of the sample."""
    theirs = [_abc(setup, scripts, case, sample.cap) for case in sample.cases]
    for engine in sample.engines:
        yield {
            case.name: (case.run(sample.cap, engine), peer)
            for case, peer in zip(sample.cases, theirs, strict=True)
        }


def bounded(setup: Setup) -> Iterator[Row]:
    (runs,) = _beside_abc(setup, sample := samples.bounded(setup), peers.BMC3)
    yield mean_row("Solvable boards, `sat`", "ABC `bmc3`", 10, sample.rule, runs)


def unsolvable(setup: Setup) -> Iterator[Row]:
    (runs,) = _beside_abc(setup, sample := samples.unsolvable(setup), peers.PDR)
    yield mean_row("Unsolvable boards, `ic3`", "ABC `pdr`", 1, sample.rule, runs)


def safety(setup: Setup) -> Iterator[Row]:
    by_ic3, by_auto = _beside_abc(setup, sample := samples.safety(setup), peers.PDR)
    against = "ABC `pdr`, same invariants"
    yield mean_row("The gadgets' safety, `ic3`", against, 0.5, sample.rule, by_ic3)
    yield mean_row("The gadgets' safety, `auto`", against, 10, sample.rule, by_auto)


def wide(setup: Setup) -> Iterator[Row]:
    rule, cases, cap, _ = samples.wide(setup)
    runs = {}
    for case in cases:
        assert case.source is not None
        own, abc = case.run(cap), _abc(setup, peers.BMC3[:1], case, cap)
        program = setup.fogleman_wide
        go = peers.fogleman(program, [case.source], cap) if program else None
        case.confirm(own, go, abc)
        runs[case.name] = own, go, abc
    yield wide_row(rule, runs)


def wide_row(rule: str, runs: Mapping[str, tuple[Run, Run | None, Run | None]]) -> Row:
    own, go, abc = zip(*runs.values(), strict=True)
    total, slowest = sum(run.seconds for run in own), max(run.seconds for run in own)
    said, ratios = [], []
    for name, theirs in (("Go", go), ("ABC", abc)):
        if all(theirs):
            ratios.append(rounded(sum(run.seconds for run in theirs) / total))
            each = [peer.seconds / ours.seconds for ours, peer in zip(own, theirs, strict=True)]
            said.append(f"{name} {ratios[-1]:g}x{losses(each)}{unanswered(name, theirs)}")
        else:
            said.append(f"{name}: {PEER_MISSING}")
    said.append(f"Our slowest takes {slowest:g} s{unanswered('us', own)}")
    met = all(run.answered for run in own) and slowest <= 2 and all(r >= 20 for r in ratios)
    details: Details = [("board", "ours, s", "Go, s", "ABC, s")]
    details += [(name, *(run and run.cell for run in three)) for name, three in runs.items()]
    return Row(
        f"{len(runs)} wide boards, optimum proved",
        "Go and ABC",
        "20x in total, each within 2 s",
        ". ".join(said),
        None if met and len(ratios) < 2 else met,
        rule,
        details,
    )


def reduced(setup: Setup) -> Iterator[Row]:
    yield _rates("Reduced graphs, `bfs`", samples.reduced_graphs(setup))
    yield _rates("Reduced boards, `bfs`", samples.reduced_boards(setup))


def _rates(work: str, sample: Sample) -> Row:
    details: Details = [
        ("instance", "states seen", "ours, s", "ours, states/s", "plain, states/s", "ratio")
    ]
    runs, ratios, plain_seconds = [], [], min(PLAIN_SECONDS, sample.cap)
    for case in sample.cases:
        assert case.source is not None
        puzzle = gadgetcheck.load(case.source)
        assert isinstance(puzzle, gadgetcheck.Puzzle)
        runs.append(run := case.run(sample.cap, "bfs"))
        states = internals.states_seen(puzzle)
        seconds = records(run.output)[0]["seconds"] if run.answered else run.seconds
        own, plain = round(states / seconds), round(peers.plain_search(puzzle, plain_seconds))
        ratios.append(rounded(own / plain))
        details.append((case.name, states, run.cell, own, plain, ratios[-1]))
    mean, measured = mean_of(ratios)
    return Row(
        work,
        "a plain Python search",
        "20x states a second, geometric mean",
        measured + unanswered("us", runs),
        mean >= 20 and all(run.answered for run in runs),
        f"{sample.rule} The plain search's rate is that of its first {plain_seconds:g} s at most.",
        details,
    )


def steps(setup: Setup) -> Iterator[Row]:
    work = "Amsterdam boards 4 to 7, in steps"
    yield bounds_row(work, "the published lengths", samples.steps(setup))


def bounds_row(work: str, against: str, sample: Sample, enough: int | None = None) -> Row:
    """Met if each board has its optimum proved, or a lower bound that is `enough`."""
    details: Details = [("board", "published", "best", "lower bound", "ours, s")]
    said, met = [], []
    for case in sample.cases:
        run = case.run(sample.cap)
        record = {} if run.capped else next(iter(records(run.output)), {})
        best, bound = record.get("length"), record.get("lower_bound") or 0
        known = case.expected[0] if case.expected else None
        if isinstance(known, int) and not bound <= known <= (best or known):
            raise Disagreement(f"{case.name}: {known} and {bound} to {best}")
        details.append((case.name, known, best, bound, run.cell))
        if run.answered:
            said.append(f"{record['verdict'] if best is None else best} proved")
        else:
            said.append(f"{bound} to {best}" if best else f"{bound} or more")
        met.append(run.answered or (enough is not None and bound >= enough))
    target = "each optimum proved" + (f", or a bound of {enough}" if enough else "")
    return Row(work, against, target, ", ".join(said), all(met), sample.rule, details)
