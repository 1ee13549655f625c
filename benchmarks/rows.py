"""What the benchmark is given, and how it sums up and judges a row."""

from collections.abc import Callable, Mapping, Sequence
from math import inf
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from benchmarks.measuring import Run, Words, rounded
from benchmarks.peers import LAST_RELEASE

Details = list[Sequence[object]]
PEER_MISSING = "peer missing"


class Setup(NamedTuple):
    """A peer that is missing is None.

    `at_commit` gives the words that run gadgetcheck as it was then. `release` is the commit that no
    row may fall behind. No run gets more seconds than `longest`.
    """

    data: Path
    scratch: Path
    abc: str | None
    fogleman: str | None
    fogleman_wide: str | None
    at_commit: Callable[[str], Words | None]
    release: str = LAST_RELEASE
    longest: float = inf
    sokoban: str | None = None
    full: bool = False


class Row(NamedTuple):
    """`met` is None if the peer is missing, or there is no target.

    `rule` says how instances were chosen and capped. `details` is a table of them, headings first.
    """

    work: str
    against: str
    target: str
    measured: str
    met: bool | None
    rule: str
    details: Sequence[Sequence[object]]


def mean_row(
    work: str, against: str, least: float, rule: str, runs: Mapping[str, tuple[Run, Run | None]]
) -> Row:
    """`runs` has ours and the peer's for each instance."""
    details: Details = [("instance", "ours, s", "peer, s", "ratio")]
    target = f"{least:g}x" + ", geometric mean" * (len(runs) > 1)
    ratios = []
    for name, (own, peer) in runs.items():
        if peer:
            ratios.append(rounded(peer.seconds / own.seconds))
        details.append((name, own.cell, peer and peer.cell, peer and ratios[-1]))
    if len(ratios) < len(runs):
        return Row(work, against, target, PEER_MISSING, None, rule, details)
    mean, measured = mean_of(ratios)
    own_runs, peer_runs = zip(*runs.values(), strict=True)
    measured += unanswered("us", own_runs) + unanswered("the peer", peer_runs)
    # Without our answer the true ratio may be as low as any, and so may the mean.
    met = mean >= least and all(run.answered for run in own_runs)
    return Row(work, against, target, measured, met, rule, details)


def mean_of(ratios: Sequence[float]) -> tuple[float, str]:
    """The geometric mean, and a summary that also shows what a mean would hide."""
    mean = rounded(geometric_mean(ratios))
    if len(ratios) == 1:
        return mean, f"{mean:g}x"
    return mean, f"{mean:g}x ({min(ratios):g}x to {max(ratios):g}x){losses(ratios)}"


def losses(ratios: Sequence[float]) -> str:
    lost = sum(ratio < 1 for ratio in ratios)
    return f"; we are slower on {lost} of {len(ratios)}" if lost else ""


def unanswered(who: str, runs: Sequence[Run]) -> str:
    missing = sum(not run.answered for run in runs)
    return f"; no answer from {who} on {missing} of {len(runs)}" if missing else ""
