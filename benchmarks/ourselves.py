"""The rows that set us beside our own engines, and beside an earlier commit.

They share the instances of other rows, but never their times. So all the figures of a row are from
one commit, whichever rows are measured.
"""

from collections.abc import Iterator, Sequence

from benchmarks import samples
from benchmarks.measuring import OURS, Run, in_turn, rounded
from benchmarks.peers import FIRST_RELEASE
from benchmarks.rows import PEER_MISSING, Details, Row, Setup, mean_row, unanswered
from benchmarks.samples import Case, Sampler

ENGINES = {"solve": ("bfs", "maxsat", "sat", "ic3"), "check": ("bfs", "ic3", "compose")}
MOST_SLOWDOWN = 1.1
SMALL_BOARDS = {"One 6x6 board": samples.one_board, "The 6x6 database": samples.many_boards}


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


def small_boards(setup: Setup) -> Iterator[Row]:
    program = setup.at_commit(FIRST_RELEASE)
    for work, sampler in SMALL_BOARDS.items():
        rule, (case,), cap, _ = sampler(setup)
        own, *peer = in_turn([case.command(program=who) for who in (OURS, program) if who], cap)
        case.confirm(own, *peer)
        runs = {case.name: (own.charged(cap), next(iter(peer), None))}
        rule += " The two commits take turns."
        yield mean_row(work, f"the release `{FIRST_RELEASE}`", 1, rule, runs)


def release(setup: Setup) -> Iterator[Row]:
    yield _release_row(setup, "Each row beside other solvers, in total", samples.CONTESTS)


def release_designing(setup: Setup) -> Iterator[Row]:
    yield _release_row(setup, "Each row of the designer's loop, in total", samples.DESIGNING)


def _release_row(setup: Setup, work: str, samplers: Sequence[Sampler]) -> Row:
    heading = work, f"commit `{setup.release}`", f"at most {MOST_SLOWDOWN - 1:.0%} slower"
    rule = (
        "The instances, engines and caps of those rows. The two commits take turns. A total leaves "
        "out what neither answers, whose equal caps would hide a slowdown. A row fails if that "
        "leaves nothing, or if only the other commit answers one of its instances."
    )
    if (program := setup.at_commit(setup.release)) is None:
        return Row(*heading, PEER_MISSING, None, rule, [])
    details: Details = [("row", "instance", "ours, s", "peer, s", "ratio")]
    totals, ratios, ours, failed = [], [], [], []
    for sampler in samplers:
        _, cases, cap, engines = sampler(setup)
        for engine in engines:
            name, pairs = f"{sampler.__name__}, `{engine}`", []
            for case in cases:
                own, peer = in_turn([case.command(engine, who) for who in (OURS, program)], cap)
                case.confirm(own, peer)
                ours.append(own := own.charged(cap))
                ratio = None
                if own.answered or peer.answered:
                    pairs.append((own, peer))
                    ratios.append(ratio := rounded(peer.seconds / own.seconds))
                details.append((name, case.name, own.cell, peer.cell, ratio))
            own_total = rounded(sum(own.seconds for own, _ in pairs))
            peer_total = rounded(sum(peer.seconds for _, peer in pairs))
            total = rounded(peer_total / own_total) if pairs else None
            totals += [total] if total else []
            details.append((name, "**total**", own_total, peer_total, total))
            in_time = own_total <= round(MOST_SLOWDOWN * peer_total, 6)
            if not (pairs and in_time and all(own.answered for own, _ in pairs)):
                failed.append(name)
    measured = "nothing to compare"
    if totals:
        measured = f"{min(totals):g}x to {max(totals):g}x; worst instance {min(ratios):g}x"
    measured += unanswered("us", ours) + "".join(f"; fails on {name}" for name in failed)
    return Row(*heading, measured, not failed, rule, details)
