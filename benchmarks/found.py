"""Show the small kit beside the first, and try it and the contracts on random instances.

python -m benchmarks.found [--trials N] [--out DIR]
"""

import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile
from pathlib import Path
from random import Random
from typing import NamedTuple

from benchmarks.reduction import EXAMPLES, MEASURED, ROOT
from benchmarks.trying.samples import TANGLED_VERTICES, large_instance, tangled_instances
from benchmarks.trying.trials import (
    MOST_VERTICES,
    keeps_verdict,
    planarising_keeps_verdict,
    run_trial,
)
from benchmarks.trying.variants import with_stray_way
from gadgetcheck.assembly.contracts import load_contract
from gadgetcheck.assembly.loading import load_gadget
from gadgetcheck.inputs import as_gadget
from gadgetcheck.pictures import svg
from gadgetcheck.reducing import reduce
from gadgetcheck.reduction.crossover import Crossover
from gadgetcheck.reduction.judging import shortfall
from gadgetcheck.reduction.kit import Kit
from gadgets import LIBRARY
from puzzles.errors import InputError
from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.families.subway import Subway
from puzzles.families.tokens import OUTSIDE
from puzzles.model.gadget import Gadget
from puzzles.model.puzzle import Puzzle
from puzzles.text.saving import write_file

INSTANCES_FOR_A_VARIANT = 4


class Trial(NamedTuple):
    what: str
    outcomes: list[bool]


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def table(header: Sequence[str], rows: Iterable[str]) -> str:
    return "\n".join([row(*header), row(*["---"] * len(header)), *rows])


def size(gadget: Gadget) -> int:
    assert isinstance(gadget.puzzle, Subway | ConstraintLogic)
    return len({*gadget.puzzle.vertices} - {OUTSIDE})


def pairs(first: Kit, small: Kit) -> Iterator[tuple[str, Gadget, Gadget, str]]:
    """A heading, the gadget that is replaced, the one that was found, and how they differ."""
    met = [kit[role].contract for role in ("edge", "and", "or") for kit in (first, small)]
    if met != ["edge", "edge", "and", "and", "protected-or", "or"]:
        raise AssertionError(f"the kits meet other contracts than the page says: {met}")
    yield "Edge", first.files["edge"], small.files["edge"], "Both meet the contract `edge`."
    yield "AND", first.files["and"], small.files["and"], "Both meet `and`. Nothing is gained."
    gain = "The first meets only `protected-or`. The second meets `or`, so it needs no protection."
    yield "OR", first.files["or"], small.files["or"], gain
    old = load_gadget(LIBRARY / "constraint-logic" / "crossover.toml")
    assert isinstance(old.puzzle, ConstraintLogic)
    fours = sum(len(old.puzzle.incident[v]) == 4 for v in old.puzzle.vertices if v != OUTSIDE)
    gain = (
        f"The first is after Hearn and Demaine. It has {fours} vertices of degree four, each of "
        "which needs a gadget of its own. The second has only ANDs and ORs."
    )
    yield "Crossover", old, small.crossover(), gain


def gallery(first: Kit, small: Kit, folder: Path) -> Iterator[str]:
    (folder / "found").mkdir(parents=True, exist_ok=True)
    for heading, old, new, difference in pairs(first, small):
        name, images = heading.lower(), []
        for side, gadget in (("replaced", old), ("found", new)):
            write_file(folder / "found" / f"{name}-{side}.svg", svg(gadget))
            images.append(f'<img src="found/{name}-{side}.svg" height="380" alt="{name}, {side}">')
        lines = Path(new.source).read_text("utf-8").splitlines()
        origin = [line[2:] for line in takewhile(lambda line: line.startswith("#"), lines)]
        sizes = f"Replaced: {size(old)} vertices", f"Found: {size(new)} vertices"
        yield from (f"## {heading}", difference, table(sizes, [row(*images)]))
        yield "\n".join(["```", *origin, "```"])


def reduced_size(logic: Puzzle, kit: str | None) -> str:
    try:
        reduction = reduce(logic, gadgets=kit)
    except InputError:
        return "refused"
    assert reduction.map is not None
    side = round(len(reduction.puzzle.start) ** 0.5)
    return f"{len(reduction.map['vertices']):,} vertices, {side}x{side}"


def boards() -> str:
    names = (*MEASURED, "unprotected-or", "tangled")
    instances = {f"`{name}`": as_gadget(EXAMPLES / f"{name}.toml").puzzle for name in names}
    instances["10 random vertices"] = large_instance(10, seed=1)[0]
    rows = (
        row(name, reduced_size(logic, None), reduced_size(logic, "small"))
        for name, logic in instances.items()
    )
    return table(["Instance", "First kit", "`small`"], rows)


def kit_trials(kit: Kit, count: int) -> Iterator[Trial]:
    yield Trial(
        f"An instance of up to {MOST_VERTICES} vertices and its graph get one verdict",
        [keeps_verdict(seed, kit) for seed in range(count)],
    )
    yield Trial(
        "It passes all the comparisons of [reduction.md](reduction.md), its board included",
        [run_trial(seed, kit)["agree"] for seed in range(count // 10)],
    )
    crossover = Crossover(kit.crossover())
    tangled = (next(tangled_instances(Random(n), n % 2 == 0)) for n in range(count // 4))
    yield Trial(
        f"One of up to {TANGLED_VERTICES} that is not planar keeps its verdict with crossovers",
        [planarising_keeps_verdict(logic, crossover) for logic in tangled],
    )


def variant_trials(kit: Kit, role: str, count: int) -> tuple[Counter[str], list[bool]]:
    """Why variants fail the contract, and whether those that meet it keep every verdict."""
    contract, failures, outcomes = load_contract(str(kit[role].contract)), Counter[str](), []
    for seed in range(count):
        variant = with_stray_way(kit.files[role], contract, Random(seed))
        if failure := shortfall(variant, contract):
            failures["play" if "play" in failure else "drawing"] += 1
        else:
            changed = Kit({**kit.files, role: variant})
            # Every third seed gives an instance with an OR, and every second a solvable one.
            seeds = range(3 * seed, 3 * (seed + INSTANCES_FOR_A_VARIANT), 3)
            outcomes.append(all(keeps_verdict(each, changed) for each in seeds))
    return failures, outcomes


def main(words: Sequence[str] | None = None) -> int:
    parser = ArgumentParser(description="Show and try the gadgets that were found.")
    parser.add_argument("--trials", type=int, default=120)
    parser.add_argument("--out", type=Path, default=ROOT / "results")
    arguments = parser.parse_args(words)
    if arguments.trials < 10:
        parser.error("--trials must be at least 10, or some comparisons are never made")
    first, small = Kit.load(), Kit.load("small")
    trials = list(kit_trials(small, arguments.trials))
    variants = {
        f"`{Path(kit.files[role].source).relative_to(ROOT).as_posix()}`": variant_trials(
            kit, role, arguments.trials // 4
        )
        for kit, role in (
            (first, "edge"),
            (first, "and"),
            (first, "or"),
            (small, "edge"),
            (small, "or"),
        )
    }
    blocks = [
        "# Gadgets found by search",
        "Written by `python -m benchmarks.found`. Each gadget of the kit `small` stands beside the "
        "one that it replaces, which is rebuilt without its authors' figure and need not "
        "match that. Sizes leave out the doors. Under each are its command and its bounds.",
        *gallery(first, small, arguments.out),
        "## What they reduce to",
        "The graph's size, and the board's. The instances are in `examples/ncl/`.",
        boards(),
        "## Random instances",
        "Half are solvable. Each form is searched on its own, and solutions are carried across.",
        table(
            ["With `small`", "Holds in"],
            (row(what, f"{sum(found)} of {len(found)}") for what, found in trials),
        ),
        "## Do the contracts say enough?",
        "A variant is a gadget with one more way for the bubble, between two edges chosen at "
        f"random. Each that meets its [contract](../docs/claims.md#contracts) is used to reduce "
        f"{INSTANCES_FOR_A_VARIANT} random instances.",
        table(
            [
                "Variants of",
                "Refuted by the drawing",
                "Refuted in play",
                "Meet it",
                "Keep verdicts",
            ],
            (
                row(name, failures["drawing"], failures["play"], len(kept), sum(kept))
                for name, (failures, kept) in variants.items()
            ),
        ),
    ]
    write_file(arguments.out / "found.md", "\n\n".join(blocks) + "\n")
    outcomes = [each for _, found in (*trials, *variants.values()) for each in found]
    print(f"{sum(outcomes)} of {len(outcomes)} trials agree")
    return 0 if all(outcomes) else 1


if __name__ == "__main__":
    sys.exit(main())
