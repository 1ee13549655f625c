"""What a certificate calls a puzzle's cells and values. A name that repeats gains a prime."""

from collections.abc import Iterable

from puzzles.model.puzzle import Puzzle


def cell_names(puzzle: Puzzle) -> list[str]:
    return distinct(map(puzzle.cell_name, range(len(puzzle.start))))


def value_names(puzzle: Puzzle, cell: int) -> dict[int, str]:
    values = puzzle.values(cell)
    names = distinct(puzzle.value_name(cell, value) for value in values)
    return dict(zip(values, names, strict=True))


def distinct(names: Iterable[str]) -> list[str]:
    taken: dict[str, None] = {}
    for name in names:
        while name in taken:
            name += "'"
        taken[name] = None
    return list(taken)
