"""The rows about the designer's loop and wide boards, mostly beside the first release."""

from collections.abc import Iterator

from benchmarks import instances, internals, peers, samples
from benchmarks.contests import bounds_row
from benchmarks.measuring import agree, measure
from benchmarks.peers import FIRST_RELEASE
from benchmarks.rows import Row, Setup, mean_row, unanswered

SEARCHES = {
    "Klotski": ("sliding-blocks", "BAAC BAAC DEEF DGHF I..J"),
    "Klotski, a column wider": ("sliding-blocks", "BAACK BAACK DEEFL DGHFL I...J"),
    "Push-1, four blocks": ("push-1", "@..... .$.$.. ...... .$.$.. ...... ......"),
}


def _beside(setup: Setup, commit: str, work: str, least: float, sampler: samples.Sampler) -> Row:
    (rule, cases, cap, _), program = sampler(setup), setup.at_commit(commit)
    runs = {}
    for case in cases:
        own, peer = case.run(cap), measure(case.command(program=program), cap) if program else None
        case.confirm(own, peer)
        runs[case.name] = own, peer
    return mean_row(work, f"the release `{commit}`", least, rule, runs)


def leaky(setup: Setup) -> Iterator[Row]:
    yield _beside(setup, FIRST_RELEASE, "`check` on an OR that leaks", 40, samples.leaky)


def paper(setup: Setup) -> Iterator[Row]:
    yield _beside(setup, FIRST_RELEASE, "`paper`, each claim by search and SAT", 3, samples.paper)


def mutate(setup: Setup) -> Iterator[Row]:
    yield _beside(setup, FIRST_RELEASE, "`mutate` on the edge gadget", 5, samples.mutate)


def compose(setup: Setup) -> Iterator[Row]:
    work = "`check` on a half-crossover of 28 vertices"
    yield _beside(setup, FIRST_RELEASE, work, 50, samples.half_crossover)
    rule, (case,), cap, _ = samples.crossover(setup)
    run = case.run(cap)
    yield Row(
        "`check` on a crossover of 118 vertices",
        "",
        "proved in 5 s",
        f"{run.seconds:g} s{unanswered('us', [run])}",
        run.answered and run.seconds <= 5,
        rule,
        [("instance", "ours, s"), (case.name, run.cell)],
    )


def wider(setup: Setup) -> Iterator[Row]:
    yield _beside(setup, FIRST_RELEASE, "30x30 boards, same lengths", 3, samples.boards_of_30)
    yield bounds_row("50x50 boards", "", samples.boards_of_50(setup), enough=20)


def derived(setup: Setup) -> Iterator[Row]:
    runs, cap = {}, min(samples.CAP, setup.longest)
    for name, (kind, rows) in SEARCHES.items():
        own = peers.self_timed(internals.SEARCH, cap, instances.without_a_goal(kind, rows))
        peer = peers.search_in_c(setup.scratch, kind, rows, cap)
        agree(name, own.answer, peer and peer.answer)
        runs[f"{name}, {own.answer:,} states" if own.answered else name] = own.charged(cap), peer
    work = "Klotski and Push-1 from their rules, states a second"
    rule = f"Three fixed boards, each searched to the end. Each run is capped at {cap:g} s."
    yield mean_row(work, "a search in C for each", 0.5, rule, runs)
