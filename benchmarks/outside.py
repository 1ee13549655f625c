"""Other people's benchmarks, where what counts is how many instances get an answer in time."""

import csv
import re
import tarfile
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

from benchmarks import measuring
from benchmarks.measuring import OURS, Disagreement, Words, agree, records, rounded
from benchmarks.rows import PEER_MISSING, Details, Row, Setup
from benchmarks.samples import evenly

SECONDS_A_LEVEL, SECONDS_AN_INSTANCE, INSTANCES_SAMPLED = 4, 10, 48
# A process that has not ended this long after its own timeout is killed.
GRACE = 3
JUMPING = "--form", "jumping-tokens"


def _table(path: Path) -> list[dict[str, str]]:
    with open(path) as table:
        return list(csv.DictReader(table, delimiter="\t"))


def _solved(words: Words, cap: float, given: str = "") -> tuple[dict[str, Any], measuring.Run]:
    command = [*OURS, "solve", *words, "--timeout", cap, "--json"]
    run = measuring.run_once(command, cap + GRACE, given)
    return next(iter(records(run.output)), {}), run


def microban(setup: Setup) -> Iterator[Row]:
    folder, cap = setup.data / "sokoban", min(SECONDS_A_LEVEL, setup.longest)
    boards = re.findall(r"(?m)(?:^ *#.*\n?)+", (folder / "microban.xsb").read_text())
    levels = list(zip(boards, _table(folder / "microban.tsv"), strict=True))
    rule = f"Every level, with {cap:g} s for each. Only a length that is proved shortest counts."
    for metric in ("steps", "pushes"):
        details: Details = [("level", "ours", "ours, s", "peer", "peer, s")]
        for board, known in levels:
            answer, run = _solved(["-", "--metric", metric], cap, board)
            own = answer["length"] if answer.get("optimal") else None
            peer = seconds = None
            if setup.sokoban:
                its = measuring.run_once([setup.sokoban, metric, cap], cap + GRACE, board)
                peer, seconds = _number(its.output.partition(" ")[0]), rounded(its.seconds)
            refuted = "unsolvable" if answer.get("verdict") == "unsolvable" else None
            agree(f"level {known['level']}", own, peer, _number(known[metric]), refuted)
            details.append((known["level"], own, rounded(run.seconds), peer, seconds))
        ours, peers = (sum(line[i] is not None for line in details[1:]) for i in (1, 3))
        measured = f"{ours} of {len(levels)}; " + (
            f"the peer {peers}" if setup.sokoban else PEER_MISSING
        )
        met = ours >= peers if setup.sokoban else None
        work = f"Microban, fewest {metric}"
        yield Row(work, "a search in C++", "as many levels", measured, met, rule, details)


def _number(text: str) -> int | None:
    return int(text) if text.isdigit() else None


def core(setup: Setup) -> Iterator[Row]:
    folder, cap = setup.scratch / "core", min(SECONDS_AN_INSTANCE, setup.longest)
    with tarfile.open(setup.data / "core" / "instances.tar.xz") as packed:
        packed.extractall(folder, filter="data")
    every = _table(setup.data / "core" / "instances.tsv")
    chosen = every if setup.full else evenly(every, INSTANCES_SAMPLED)
    details: Details = [("instance", "ours", "length", "at least", "ours, s", "winner, s")]
    ours = winners = 0
    for known in chosen:
        answer, run = _solved([folder / known["col"], folder / known["dat"], *JUMPING], cap)
        said = {"solved": "yes", "unsolvable": "no"}.get(answer.get("verdict", ""))
        agree(known["dat"], said, known["answer"] or None)
        least, best = answer.get("lower_bound"), _number(known["best_length"])
        if best is not None and (least or 0) > best:
            raise Disagreement(f"{known['dat']}: at least {least} jumps, and a plan of {best}")
        seconds = float(known["winner_seconds"]) if known["winner_seconds"] else None
        ours, winners = ours + bool(said), winners + (seconds is not None and seconds <= cap)
        length = answer.get("length")
        details.append((known["dat"], said, length, least, rounded(run.seconds), seconds))
    which = "Every instance" if setup.full else f"{len(chosen)} instances at even steps in the list"
    yield Row(
        "The CoRe Challenge: is there a plan?",
        "the winner of 2023, on its own machine",
        "more instances",
        f"{ours} of {len(chosen)}; the winner {winners}",
        ours > winners,
        f"{which}, with {cap:g} s for each. A plan counts even if it is not proved shortest.",
        details,
    )


def scaling_guided(setup: Setup) -> Iterator[Row]:
    """Tokens go from the black squares of a grid to the white ones: ten, or all but one."""
    details: Details = [("what grows", "size", "seconds", "peak MiB", "note")]
    cap = min(3 * SECONDS_AN_INSTANCE, setup.longest)
    for is_crowded, side in product((False, True), (32, 100)):
        number = {at: n for n, at in enumerate(product(range(side), repeat=2), 1)}
        pairs = ((at, to) for at in number for to in ((at[0] + 1, at[1]), (at[0], at[1] + 1)))
        edges = [f"e {number[at]} {number[to]}" for at, to in pairs if to in number]
        lines = [f"p {len(number)} {len(edges)}", *edges]
        for colour, letter in enumerate("st"):
            held = [str(number[at]) for at in number if sum(at) % 2 == colour]
            lines.append(" ".join([letter, *held[1 : None if is_crowded else 11]]))
        answer, run = _solved(["-", *JUMPING, "--engine", "guided"], cap, "\n".join(lines))
        what = "vertices, `guided`, " + ("no room to move" if is_crowded else "ten tokens")
        note = answer.get("length") or answer.get("verdict")
        details.append((what, len(number), rounded(run.seconds), run.mebibytes, note))
    rule = f"Jumping tokens on a square grid. Each run is capped at {cap:g} s."
    yield Row("`guided` at one and ten times the size", "", "", "", None, rule, details)


def scaling_bdd(setup: Setup) -> Iterator[Row]:
    details: Details = [("what grows", "size", "seconds", "peak MiB", "note")]
    cap = min(6 * SECONDS_AN_INSTANCE, setup.longest)
    for size in (20, 200):
        lines = [f"p {size} {size - 1}", *(f"e {n} {n + 1}" for n in range(1, size))]
        for letter, first in (("s", 1), ("t", size // 2 + 2)):
            lines.append(" ".join([letter, *map(str, range(first, first + size // 2, 2))]))
        words = ["-", "--form", "sliding-tokens", "--engine", "bdd"]
        answer, run = _solved(words, cap, "\n".join(lines))
        note = answer.get("length") or answer.get("verdict")
        details.append(("vertices, `bdd`", size, rounded(run.seconds), run.mebibytes, note))
    rule = f"Tokens slide from one half of a path to the other. Each run is capped at {cap:g} s."
    yield Row("`bdd` at one and ten times the size", "", "", "", None, rule, details)
