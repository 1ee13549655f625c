"""A lower bound on the moves that are left: a weight for each value of each cell, added up."""

from collections import defaultdict
from collections.abc import Iterable

from verify.engines.guided.table import Step, Table
from verify.engines.search.best_first import Bound
from verify.engines.search.protocol import LOST

Weights = dict[int, dict[int, int]]


def bound_of(table: Table) -> Bound:
    """The better of the pieces' distances and the number of unmet atoms."""
    values, start = table.puzzle.values, table.puzzle.start
    unmet = {
        cell: {value: 1 for value in values(cell) if value not in allowed}
        for cell, allowed in table.allowed.items()
    }
    distances: Weights = defaultdict(dict)
    for piece in table.pieces:
        far = _distances(table, piece)
        for cell in range(len(start)):
            if piece in values(cell) and far.get(cell, LOST):
                distances[cell][piece] = far.get(cell, LOST)
    bounds = [bound for each in (dict(distances), unmet) if (bound := confirmed(table, each))]
    return max(bounds, key=lambda bound: (bound.can_lose, bound.moves_left(start)))


def _distances(table: Table, piece: int) -> dict[int, int]:
    """The moves that would bring a piece home from each cell, if nothing else were in its way."""
    sources: dict[int, list[int]] = defaultdict(list)
    for step in (*table.whole, *table.drops):
        for cell in step.puts(piece):
            sources[cell] += step.takes(piece)
    lifted = [cell for step in table.lifts for cell in step.takes(piece)]
    landings = {cell for step in (*table.lifts, *table.drops) for cell in step.puts(piece)}
    pending = [*table.homes(piece)]
    far = dict.fromkeys(pending, 0)
    for cell in pending:
        if cell in landings:
            sources[cell], lifted = sources[cell] + lifted, []
        for source in sources[cell]:
            if source not in far:
                far[source] = far[cell] + 1
                pending.append(source)
    return far


def confirmed(table: Table, weights: Weights) -> Bound | None:
    """Any weights, as a bound if the goal and every step bear them out. This is what is trusted.

    Where the goal is met nothing has weight, and no move leads from a lost position to another
    kind. So the most weight that one move sheds says how many moves are needed.
    """
    homes = {piece: table.homes(piece) for piece in table.pieces}
    for cell, by_value in weights.items():
        for value, weight in by_value.items():
            is_barred = cell not in homes[value] if value in homes else False
            if weight < 0 or not (is_barred or value not in table.left_to(cell)):
                return None

    def most_shed(steps: Iterable[Step]) -> int:
        most = 0
        for step in steps:
            before = after = 0
            for cell, olds, new in step.changes:
                if cell in weights:
                    before += max(weights[cell].get(old, 0) for old in olds)
                    after += weights[cell].get(new, 0)
            most = most if after >= LOST else max(most, LOST if before >= LOST else before - after)
        return most

    # A lift might set a lost value that its drop takes away, but then that drop sheds too much.
    stride = max(1, most_shed(table.whole), most_shed(table.lifts) + most_shed(table.drops))
    finite = sum(weight for each in weights.values() for weight in each.values() if weight < LOST)
    return Bound(weights, stride) if max(stride, finite) < LOST else None
