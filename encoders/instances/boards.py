"""All 1x1 Rush Hour boards of one size with one bubble, and the cells that the bubble can reach.

horizontal(cell), fixed(cell), bubble(cell)     the board
accessible(cell)                                the bubble can get there

The first time that the bubble enters a cell, the car that started there moves out along its axis.
And along a path that repeats no cell, every car is still where it started. So the accessible
cells are the least set that has the bubble and is *closed*: it takes in every car that points at
it. The formula says that the set is closed, and lies within each closed set that it is told of.
That is weaker than "least", so whatever it proves is true of the real set.
"""

from collections.abc import Collection, Iterator
from itertools import combinations_with_replacement, count, product

from encoders.system import NO, YES, Section
from puzzles.families.unit_rush_hour import UnitRushHour
from puzzles.model.grid import Cell


class AllBoards:
    """With `one_block`, one cell may be a fixed block."""

    def __init__(self, height: int, width: int, one_block: bool = False) -> None:
        self.height, self.width = height, width
        self.cells = list(product(range(height), range(width)))
        self.formula = formula = Section(count(YES + 1).__next__)
        self.horizontal, self.bubble, self.accessible = (
            {cell: formula.variable() for cell in self.cells} for _ in range(3)
        )
        self.fixed = {cell: formula.variable() if one_block else NO for cell in self.cells}
        formula.at_most_one(list(self.bubble.values()))
        formula.require(*self.bubble.values())
        if one_block:
            formula.at_most_one(list(self.fixed.values()))
        self._pointing = {cell: list(self.points_at(cell)) for cell in self.cells}
        for cell in self.cells:
            formula.require(-self.bubble[cell], self.accessible[cell])
            formula.require(-self.fixed[cell], -self.accessible[cell])
            for neighbour, points in self._pointing[cell]:
                formula.require(-points, -self.accessible[neighbour], self.accessible[cell])

    def points_at(self, cell: Cell) -> Iterator[tuple[Cell, int]]:
        """Each neighbour, and a literal that says that this cell's car could move there."""
        row, column = cell
        for other in ((row, column - 1), (row, column + 1), (row - 1, column), (row + 1, column)):
            if other in self.bubble:
                axis = self.horizontal[cell] if other[0] == row else -self.horizontal[cell]
                yield other, self.formula.all([axis, -self.fixed[cell]])

    def stays_within_if_closed(self, region: Collection[Cell]) -> None:
        formula, beyond = self.formula, [cell for cell in self.cells if cell not in region]
        leaks = [points for c in beyond for other, points in self._pointing[c] if other in region]
        confined = formula.all([formula.any(self.bubble[c] for c in region), -formula.any(leaks)])
        for cell in beyond:
            formula.require(-confined, -self.accessible[cell])

    def stays_within_closed_rectangles(self) -> None:
        rows = combinations_with_replacement(range(self.height), 2)
        columns = combinations_with_replacement(range(self.width), 2)
        for (top, bottom), (left, right) in product(rows, columns):
            self.stays_within_if_closed({*product(range(top, bottom + 1), range(left, right + 1))})

    def is_no_rectangle(self) -> int:
        """Some cell is not accessible, though it is in the accessible cells' bounding box."""
        formula = self.formula

        def spanned(axis: int, at: int) -> int:
            before = (self.accessible[cell] for cell in self.cells if cell[axis] <= at)
            after = (self.accessible[cell] for cell in self.cells if cell[axis] >= at)
            return formula.all([formula.any(before), formula.any(after)])

        return formula.any(
            formula.all([spanned(0, row), spanned(1, column), -self.accessible[row, column]])
            for row, column in self.cells
        )

    def has_inner_corner(self) -> int:
        """Some 2x2 block has exactly three accessible cells."""
        corners = []
        for row, column in product(range(self.height - 1), range(self.width - 1)):
            block = [self.accessible[c] for c in product((row, row + 1), (column, column + 1))]
            corners += [self.formula.all(-x if x == odd else x for x in block) for odd in block]
        return self.formula.any(corners)

    def board(self, true: Collection[int]) -> UnitRushHour:
        def symbol(cell: Cell) -> str:
            if self.bubble[cell] in true or self.fixed[cell] in true:
                return "." if self.bubble[cell] in true else "#"
            return "-" if self.horizontal[cell] in true else "|"

        rows = range(self.height)
        return UnitRushHour(["".join(symbol((r, c)) for c in range(self.width)) for r in rows])

    def literals(self, board: UnitRushHour, accessible: Collection[Cell]) -> list[int]:
        """The literals that say that this is the board, and these are its accessible cells."""
        literals = []
        for cell in self.cells:
            symbol = board.rows[cell[0]][cell[1]]
            facts = (
                (self.horizontal, symbol == "-"),
                (self.bubble, symbol == "."),
                (self.fixed, symbol == "#"),
            )
            for variables, truth in (*facts, (self.accessible, cell in accessible)):
                literals.append(variables[cell] if truth else -variables[cell])
        return [literal for literal in literals if literal != YES]
