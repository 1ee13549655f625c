"""A grid's rules as they are written, such as "left right: ../@# -> .@/.#", in each direction."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from puzzles.errors import InputError, quoted, unknown
from puzzles.model.grid import WAYS, Cell

DIRECTIONS = {"left": "L", "right": "R", "up": "U", "down": "D"}
FORCED_DIRECTIONS = ("right", "left", "down", "up")
# The value of "?", which fits any square and keeps it.
ANY = -1


class Rewrite(NamedTuple):
    """One rule in one of the WAYS. Its marks are in the order written, and lie at `offsets`."""

    way: str
    before: tuple[int, ...]
    after: tuple[int, ...]
    offsets: tuple[Cell, ...]

    @property
    def is_one_row(self) -> bool:
        down, right = WAYS[self.way]
        return all(at == (n * down, n * right) for n, at in enumerate(self.offsets))

    def marks(self, origin: int = 0) -> Iterator[tuple[Cell, int, int]]:
        """Where each lies, counted from the mark at `origin`, and its values before and after."""
        top, left = self.offsets[origin]
        squares = ((row - top, column - left) for row, column in self.offsets)
        return zip(squares, self.before, self.after, strict=True)

    def picture(self) -> tuple[str, frozenset[tuple[Cell, int, int]]]:
        return self.way, frozenset(self.marks(self.offsets.index(min(self.offsets))))


def read_rule(
    text: str, numbers: Mapping[str, int], unless_named: Sequence[str] = (*DIRECTIONS,)
) -> list[Rewrite]:
    """A rule that names no direction takes those of `unless_named`, and is turned over too."""
    ways, flips = unless_named, [1, -1]
    if prefix := re.match(r"\s*([a-zA-Z]{2,}(?:[\s,]+[a-zA-Z]+)*)\s*:", text):
        named = prefix[1].lower().replace(",", " ").split()
        if ":" not in numbers or named[0] in DIRECTIONS:
            ways, flips, text = named, [1], text[prefix.end() :]
    for way in ways:
        if way not in DIRECTIONS:
            raise unknown("direction", way, DIRECTIONS)
    # Marks may be - and >, so an arrow with spaces round it comes first.
    sides = text.split(" -> " if text.count(" -> ") == 1 else "->")
    if len(sides) != 2:
        raise InputError('expected marks on both sides of one arrow, as in "@. -> .@"')
    old, new = (_rows(side, numbers) for side in sides)
    if len(old) != len(new):
        raise InputError(f"its sides differ in their number of rows, {len(old)} and {len(new)}")
    if len(old[0]) != len(new[0]):
        raise InputError(f"its sides differ in length, {len(old[0])} and {len(new[0])}")
    before, after = (tuple(numbers.get(m, ANY) for m in "".join(rows)) for rows in (old, new))
    if any((was == ANY) != (now == ANY) for was, now in zip(before, after, strict=True)):
        raise InputError("a ? keeps its square, so it must be at the same place on both sides")
    if old == new:
        raise InputError("it changes nothing; remove it")
    squares = [(row, column) for row in range(len(old)) for column in range(len(old[0]))]
    rewrites = (
        Rewrite(
            DIRECTIONS[way], before, after, tuple(_turned(r * flip, c, way) for r, c in squares)
        )
        for way in (ways if len(before) > 1 else ["right"])  # One square has no direction.
        for flip in flips
    )
    return distinct([*rewrites])


def distinct(rewrites: Sequence[Rewrite]) -> list[Rewrite]:
    firsts: dict[object, Rewrite] = {}
    for rewrite in rewrites:
        firsts.setdefault(rewrite.picture(), rewrite)
    return [*firsts.values()]


def _rows(side: str, numbers: Mapping[str, int]) -> list[str]:
    marks = "".join(side.split())
    rows = [marks] if "/" in numbers else marks.split("/")
    for mark in "".join(rows):
        if mark not in numbers and mark != "?":
            raise InputError(f"{quoted(mark)} is not in the legend; add it there")
    if len({*map(len, rows)}) > 1 or (rows[1:] and not rows[0]):
        lengths = ", ".join(str(len(row)) for row in rows)
        raise InputError(f"the rows of {quoted(marks)} differ in length, {lengths}; fill in with ?")
    return rows


def _turned(row: int, column: int, way: str) -> Cell:
    along = column if way in ("right", "down") else -column
    return (row, along) if way in ("right", "left") else (along, row)
