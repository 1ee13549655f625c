"""Answers as text for people."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from puzzles.errors import printable
from puzzles.model.puzzle import Puzzle

if TYPE_CHECKING:
    from puzzles.model.gadget import Gadget


def joined(lines: Iterable[str]) -> str:
    return "\n".join(map(printable, lines))


def puzzle_lines(file: str, puzzle: Puzzle) -> list[str]:
    """The puzzle as it was read, under a heading."""
    summary, lines = puzzle.describe()
    goal = f"; the goal is {puzzle.reach['goal']['reach'][:200]}" if puzzle.reach else ""
    return [": ".join(filter(None, (file, puzzle.title, summary + goal))), *lines]


def gadget_text(gadget: "Gadget") -> str:
    lines = puzzle_lines(gadget.source, gadget.puzzle)
    if gadget.ports:
        lines.append(f"  ports: {', '.join(port.name for port in gadget.ports)}")
    lines += [f"  assuming: {assumption.name}" for assumption in gadget.assumptions]
    return joined([*lines, ""])
