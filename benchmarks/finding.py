"""Times the long searches of `find` and `shrink`, in CPU seconds on one core.

python -m benchmarks.finding [--peer DIR] [--seeds N] [--only WORD]
"""

import json
import re
import resource
import subprocess
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from benchmarks.measuring import OURS, agree

ROOT = Path(__file__).parent.parent
WIRES, MERGE, ARMS = (f"examples/find/{n}.toml" for n in ("crossing-wires", "merge", "three-arms"))
ORIENTED = "oriented-subway-shuffle"
CAP = 600
# The three arms for the peer: ports, transitions, and each as state, entry, exit and next state.
PEERS_ARMS = "3 6\n0 0 2 1\n1 2 0 0\n0 1 2 2\n2 2 1 0\n1 1 0 2\n2 0 1 1\n"


class Case(NamedTuple):
    """`size` is what must be found, if anything. `peer` is a program and its words."""

    name: str
    words: str
    size: int | None
    peer: str = ""


def cases(seeds: int) -> Iterator[Case]:
    crossover = f"find {WIRES} --in ncl"
    yield Case("No crossover of 8", f"{crossover} --max-size 8", None, f"ncl cross 8 {CAP} 1")
    yield Case("Crossover", crossover, 10, f"ncl cross 10 {CAP} 1")
    yield Case("Merge, 1x1", f"find {MERGE} --in 1x1-rush-hour", 3)
    yield Case(
        "Three arms, 1x1", f"find {ARMS} --in 1x1-rush-hour", 12, f"gs arms b 3x4 enum {CAP}"
    )
    yield Case("1-toggle", "find 1-toggle --in locking-2-toggle", 1)
    yield Case("Locking 2-toggle", "find locking-2-toggle --in 2-toggle --in 1-toggle", 3)
    yield Case("Shortcut, Push-1", "find shortcut --in push-1", 2)
    edge = f"nj edge u0w0iu1w1o 8 {CAP}"
    yield Case("No edge of 12", f"find edge --in {ORIENTED} --max-size 12", None, edge)
    for seed in range(seeds):
        yield Case(f"Edge, seed {seed}", f"shrink edge --max-size 16 --seed {seed}", 16)


def timed(words: list[str], folder: Path) -> tuple[float, str]:
    def used() -> float:
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])

    before = used()
    ran = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)
    return used() - before, ran.stdout or ran.stderr


def row(case: Case, peers: Path | None, scratch: Path) -> str:
    flags = ["--jobs", "1", "--timeout", str(CAP), "--json", "-o", str(scratch / "found.toml")]
    seconds, said = timed([*OURS, *case.words.split(), *flags], ROOT)
    answer = json.loads(said)
    if answer["verdict"] == "none-within-size" or answer["minimal"]:
        agree(case.name, answer["size"] or 0, case.size or 0)
    theirs = ""
    if peers and case.peer:
        program, *words = case.peer.split()
        peer_seconds, said = timed([str(peers.resolve() / program), *words], scratch)
        if "TIMEOUT" not in said:
            agree(case.name, bool(re.search("FOUND|V=", said)), case.size is not None)
        theirs = f"{peer_seconds:.1f}" + f" (capped at {CAP} s)" * ("TIMEOUT" in said)
    result = answer["size"] or answer["verdict"]
    own = f"{seconds:.1f}" + f" (not reached within {CAP} s)" * (not _reached(case, answer))
    return f"| {case.name} | {result} | {answer['lower_bound']} | {own} | {theirs} |"


def _reached(case: Case, answer: dict[str, Any]) -> bool:
    if case.size is None:
        agree(case.name, answer["size"] or 0, 0)
        return bool(answer["verdict"] == "none-within-size")
    return answer["size"] is not None and answer["size"] <= case.size


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--peer", type=Path, metavar="DIR", help="holds the programs ncl, gs, nj")
    parser.add_argument("--seeds", type=int, default=5, help="how many times to shrink the edge")
    parser.add_argument("--only", default="", metavar="WORD", help="run rows with this in the name")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        (scratch / "spec_arms.txt").write_text(PEERS_ARMS)
        for family in (f"{WIRES} --in ncl", f"{MERGE} --in push-1", f"and --in {ORIENTED}"):
            row(Case("Compiling", f"find {family} --max-size 0", None), None, scratch)
        print("| Search | Size | Lower bound | Ours | Peer |\n|---|---|---|---|---|")
        for case in cases(arguments.seeds):
            if arguments.only in case.name:
                print(row(case, arguments.peer, scratch), flush=True)


if __name__ == "__main__":
    main()
