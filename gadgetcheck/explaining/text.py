"""Answers as text for people."""

from collections.abc import Iterable

from puzzles.errors import printable
from puzzles.model.puzzle import Puzzle


def joined(lines: Iterable[str]) -> str:
    return "\n".join(map(printable, lines))


def puzzle_lines(file: str, puzzle: Puzzle) -> list[str]:
    """The puzzle as it was read, under a heading."""
    summary, lines = puzzle.describe()
    goal = f"; the goal is {puzzle.reach['goal']['reach'][:200]}" if puzzle.reach else ""
    return [": ".join(filter(None, (file, puzzle.title, summary + goal))), *lines]
