"""All that `python -m benchmarks` needs beyond the public package.

As a program, it searches the unsolvable puzzle on its standard input. It prints the number of
states, the seconds of their search, and the bytes that it touched.
"""

import sys
import time

import gadgetcheck
from gadgets import LIBRARY
from puzzles.model.game import Game
from verify.answers import Limits
from verify.engines.deciding import decide
from verify.queries import Reach

__all__ = ["LIBRARY", "SEARCH", "states_seen"]
SEARCH = (sys.executable, "-m", "benchmarks.internals")


def states_seen(puzzle: gadgetcheck.Puzzle) -> int:
    """`solve` gives this number only for a puzzle with no solution."""
    return decide(Reach(Game.of(puzzle), puzzle.winning), "bfs").states or 0


def _search_standard_input() -> None:
    import psutil

    from verify.engines.search import bfs, machine_code

    machine_code.load()
    puzzle = gadgetcheck.load(sys.stdin.read())
    assert isinstance(puzzle, gadgetcheck.Puzzle)
    before, began = psutil.Process().memory_info().rss, time.perf_counter()
    for answer in bfs.search(Reach(Game.of(puzzle), puzzle.winning), Limits()):
        if answer.unreachable:
            seconds = time.perf_counter() - began
            print(answer.states, seconds, psutil.Process().memory_info().rss - before)


if __name__ == "__main__":
    _search_standard_input()
