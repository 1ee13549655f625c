"""Unary counts of true literals. An output is forced up by its inputs, and never forced down."""

from collections.abc import Sequence

from encoders.unrolling import Formula


class Count:
    """A sequential counter that grows only as far as it is asked about."""

    def __init__(self, formula: Formula, inputs: Sequence[int]) -> None:
        self.formula, self.inputs = formula, inputs
        # _rows[n - 1][k] says that n of the first n + k inputs are true.
        self._rows: list[list[int]] = []

    def at_least(self, number: int) -> int:
        while len(self._rows) < number:
            below, row = self._rows[-1] if self._rows else None, list[int]()
            for k, literal in enumerate(self.inputs[len(self._rows) :]):
                row.append(self.formula.variable())
                self.formula.add([-literal, -below[k], row[k]] if below else [-literal, row[k]])
                if k:
                    self.formula.add([-row[k - 1], row[k]])
            self._rows.append(row)
        return self._rows[number - 1][-1]


def at_most(formula: Formula, groups: Sequence[Sequence[int]], limit: int) -> None:
    """At most `limit` literals of all the groups are true: a count for each, added in a tree."""
    numbers = []
    for group in groups:
        count = Count(formula, group)
        numbers.append([count.at_least(n) for n in range(1, min(len(group), limit + 1) + 1)])
    while len(numbers) > 1:
        numbers = [*numbers[2:], _sum(formula, numbers[0], numbers[1], limit + 1)]
    if numbers and len(numbers[0]) > limit:
        formula.add([-numbers[0][limit]])


def _sum(formula: Formula, left: list[int], right: list[int], cap: int) -> list[int]:
    total = [formula.variable() for _ in range(min(len(left) + len(right), cap))]
    for i in range(len(left) + 1):
        for j in range(len(right) + 1):
            if 0 < i + j <= len(total):
                causes = [*left[:i][-1:], *right[:j][-1:]]
                formula.add([total[i + j - 1], *(-cause for cause in causes)])
    return total
