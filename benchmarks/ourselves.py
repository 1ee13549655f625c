"""The rows that set us beside our own engines, and beside an earlier commit.

They share the instances of other rows, but never their times. So all the figures of a row are from
one commit, whichever rows are measured.
"""

from collections.abc import Iterator, Sequence

from benchmarks import samples
from benchmarks.measuring import OURS, Run, in_turn, rounded
from benchmarks.rows import PEER_MISSING, Details, Row, Setup, unanswered
from benchmarks.samples import Case, Sampler

ENGINES = {"solve": ("bfs", "maxsat", "sat", "ic3"), "check": ("bfs", "ic3", "compose")}
MOST_SLOWDOWN = 1.1


def auto(setup: Setup) -> Iterator[Row]:
    rule = "The instances and caps of the rows beside other solvers."
    yield _auto_row(setup, "`auto`, on all of the above", rule, samples.CONTESTS, 0.5)


def mutants(setup: Setup) -> Iterator[Row]:
    work = f"`check` by `auto` on each library gadget, and {samples.MUTANTS_EACH} mutants of each"
    yield _auto_row(setup, work, samples.mutants(setup).rule, [samples.mutants], 0.2)


def _auto_row(setup: Setup, work: str, rule: str, samplers: Sequence[Sampler], slack: float) -> Row:
    details: Details = [("instance", "`auto`, s", "quicker engine", "its time, s", "within")]
    runs, within = [], []
    for sample in (sampler(setup) for sampler in samplers):
        for case in sample.cases:
            runs.append(run := case.run(sample.cap))
            engine, best = _quickest(case, run)
            allowed = max(2 * best.seconds, round(best.seconds + slack, 6))
            within.append(run.answered and run.seconds <= allowed)
            rival = (engine, best.cell) if engine else ("none", None)
            details.append((case.name, run.cell, *rival, "yes" if within[-1] else "**no**"))
    return Row(
        work,
        "our best single engine",
        f"within 2x or {slack:g} s",
        f"on {sum(within)} of {len(within)}{unanswered('`auto`', runs)}",
        all(within),
        f"{rule} Each engine is stopped once it is slower than `auto` or another engine.",
        details,
    )


def _quickest(case: Case, by_auto: Run) -> tuple[str | None, Run]:
    quickest, best = None, by_auto
    for engine in ENGINES[case.verb]:
        case.confirm(best, run := case.run(best.seconds, engine))
        if run.answered:
            quickest, best = engine, run
    return quickest, best


def release(setup: Setup) -> Iterator[Row]:
    yield _release_row(setup, "Each row beside other solvers, in total", samples.CONTESTS)


def release_designing(setup: Setup) -> Iterator[Row]:
    yield _release_row(setup, "Each row of the designer's loop, in total", samples.DESIGNING)


def _release_row(setup: Setup, work: str, samplers: Sequence[Sampler]) -> Row:
    heading = work, f"commit `{setup.release}`", f"at most {MOST_SLOWDOWN - 1:.0%} slower"
    rule = (
        "The instances, engines and caps of those rows. The two commits take turns. An instance "
        "that only the other commit answers fails the row."
    )
    if (program := setup.at_commit(setup.release)) is None:
        return Row(*heading, PEER_MISSING, None, rule, [])
    details: Details = [("row", "instance", "ours, s", "peer, s", "ratio")]
    totals, ratios, ours, behind = [], [], [], []
    for sampler in samplers:
        _, cases, cap, engines = sampler(setup)
        for engine in engines:
            name, pairs = f"{sampler.__name__}, `{engine}`", []
            for case in cases:
                own, peer = in_turn([case.command(engine, who) for who in (OURS, program)], cap)
                case.confirm(own, peer)
                if not own.answered:  # If neither answers, neither is the slower.
                    own, peer = own.charged(cap), peer.charged(cap)
                pairs.append((own, peer))
                ours.append(own)
                ratios.append(rounded(peer.seconds / own.seconds))
                details.append((name, case.name, own.cell, peer.cell, ratios[-1]))
            own_total, peer_total = (
                rounded(sum(run.seconds for run in side)) for side in zip(*pairs, strict=True)
            )
            totals.append(rounded(peer_total / own_total))
            details.append((name, "**total**", own_total, peer_total, totals[-1]))
            lost_an_answer = any(peer.answered and not own.answered for own, peer in pairs)
            if lost_an_answer or own_total > round(MOST_SLOWDOWN * peer_total, 6):
                behind.append(name)
    measured = f"{min(totals):g}x to {max(totals):g}x; worst instance {min(ratios):g}x"
    measured += unanswered("us", ours) + "".join(f"; behind on {name}" for name in behind)
    return Row(*heading, measured, not behind and any(run.answered for run in ours), rule, details)
