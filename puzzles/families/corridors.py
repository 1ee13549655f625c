"""The straight corridors beyond a grid's ports, and where a rule can lie on them and the board.

A corridor is endless, and we keep only the cells that one rule can cover together with a cell of
the board. Nothing lies beside it, so two never touch. Its cells come after the board's.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from puzzles.families.keys.patterns import ANY, Rewrite
from puzzles.families.open_rules import OpenRules
from puzzles.model.grid import SIDES, WAYS, Cell, cell_name
from puzzles.model.layout import Corridor


class Covered(NamedTuple):
    """A mark of a rule on a square. That has no `cell` if it is a wall or a corridor far away."""

    square: Cell
    cell: int | None
    old: int
    new: int


class Corridors:
    def __init__(self, rules: OpenRules) -> None:
        self.rules, self.grid = rules, rules.grid
        self.dug: list[Corridor] = []
        self.squares = [divmod(cell, self.grid.width) for cell in range(len(self.grid.start))]
        self.names = [*map(cell_name, self.squares)]
        # Where a step from a cell leads, if not to the next square of the board.
        self.detours: dict[tuple[int, Cell], int | None] = {}

    def dig(self, name: str, mouth: Cell, side: str) -> None:
        out, cell = SIDES[side], mouth[0] * self.grid.width + mouth[1]
        back, beyond = (-out[0], -out[1]), self.next(cell, out)
        cells = range(len(self.names), len(self.names) + self.rules.reach(out))
        for depth, _ in enumerate(cells, 1):
            self.names.append(f"{name}.{depth}")
            self.squares.append((mouth[0] + depth * out[0], mouth[1] + depth * out[1]))
        for near, far in pairwise([cell, *cells]):
            self.detours |= {(near, out): far, (far, back): near}
        if beyond is not None:
            self.detours[beyond, back] = None
        self.dug.append(Corridor(name, mouth, side, tuple(cells)))

    def next(self, cell: int, step: Cell) -> int | None:
        if (cell, step) in self.detours or cell >= len(self.grid.start):
            return self.detours.get((cell, step))
        row, column = self.squares[cell]
        return self.grid.cell_at((row + step[0], column + step[1]))

    def values(self, cell: int) -> Sequence[int]:
        return self.grid.values(cell) if cell < len(self.grid.start) else self.rules.in_corridors

    def placings(self, rewrite: Rewrite, cell: int) -> Iterator[list[Covered]]:
        """Where the rule could apply. Each place is found from just one cell."""
        if rewrite.is_one_row:
            found = iter([self._run(rewrite, cell)])
        else:
            found = self._sightings(rewrite, cell)
        return (placing for placing in found if placing and all(map(self._may_fit, placing)))

    def _may_fit(self, mark: Covered) -> bool:
        if mark.cell is None or mark.old == ANY:
            return True
        # Nothing else is ever in a corridor, until a leak has ended the play.
        is_on_board = mark.cell < len(self.grid.start)
        return mark.old in self.values(mark.cell) and (is_on_board or self.rules.is_clear(mark.old))

    def _run(self, rewrite: Rewrite, first: int) -> list[Covered]:
        """One row goes from cell to cell, and never beyond them."""
        run: list[Covered] = []
        cell: int | None = first
        for _, old, new in rewrite.marks():
            if cell is None:
                return []
            run.append(Covered(self.squares[cell], cell, old, new))
            cell = self.next(cell, WAYS[rewrite.way])
        return run

    def _sightings(self, rewrite: Rewrite, anchor: int) -> Iterator[list[Covered]]:
        """Several rows are seen from where they act: from one corridor, or else from the board."""
        acts = [old != new or old == self.rules.agent for _, old, new in rewrite.marks()]
        if True not in acts or rewrite.before[origin := acts.index(True)] not in self.values(
            anchor
        ):
            return
        top, left = self.squares[anchor]
        marks = [((top + r, left + c), old, new) for (r, c), old, new in rewrite.marks(origin)]
        squares = [square for square, *_ in marks]
        acting = [square for square, is_active in zip(squares, acts, strict=True) if is_active]
        entered = [each for each in self.dug if any(_depth(each, square) for square in acting)]
        in_sight = [each for each in self.dug if each.cell in squares]
        views = [([each], True) for each in entered]
        views += [(in_sight, False)] if {*in_sight}.isdisjoint(entered) else []
        for view in views:
            placing = []
            for (square, old, new), is_active in zip(marks, acts, strict=True):
                cell, fixed = self._seen(square, *view)
                if cell is None and (is_active or old not in (ANY, fixed)):
                    break
                placing.append(Covered(square, cell, old, new))
            if len(placing) == len(marks) and placing[origin].cell == anchor:
                yield placing

    def _seen(
        self, square: Cell, corridors: Sequence[Corridor], from_within: bool
    ) -> tuple[int | None, int | None]:
        """The cell that lies here or, if there is none, the value that is seen instead."""
        for corridor in corridors:
            if depth := _depth(corridor, square):
                is_kept = depth <= len(corridor.cells)
                return corridor.cells[depth - 1] if is_kept else None, self.rules.empty
            if from_within and _beyond(corridor, square) > 0:
                return None, self.rules.wall
        return self.grid.cell_at(square), self.rules.wall


def _beyond(corridor: Corridor, square: Cell) -> int:
    """How far the square lies beyond the row or column of the corridor's mouth."""
    (row, column), (down, right) = corridor.cell, SIDES[corridor.side]
    return (square[0] - row) * down + (square[1] - column) * right


def _depth(corridor: Corridor, square: Cell) -> int:
    """How far along the corridor the square lies, or 0 if it is not in it."""
    depth, (row, column) = _beyond(corridor, square), corridor.cell
    return depth if abs(square[0] - row) + abs(square[1] - column) == depth else 0
