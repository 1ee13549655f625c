"""Theorem 5.1: with one bubble and no fixed block, the accessible cells form a rectangle."""

from collections.abc import Collection, Iterator
from itertools import product
from random import Random

from encoders.instances.boards import AllBoards
from encoders.system import NO
from gadgetcheck.papers.brunner.conclusions import Conclusion, concluded
from puzzles.families.tokens import EMPTY
from puzzles.families.unit_rush_hour import UnitRushHour
from puzzles.model.gadget import Gadget
from puzzles.model.grid import Cell
from verify.answers import EngineError
from verify.automata import reached
from verify.claims.verdicts import EVERY_LENGTH
from verify.engines.symbolic.solver import Solver

WHOLE = "Theorem 5.1: the accessible cells form a rectangle"
LOCAL = "Theorem 5.1, local form: no 2x2 block has exactly three accessible cells"
CONTROL = "Theorem 5.1, control: one fixed block breaks it"
MODEL = "Theorem 5.1: the formula's idea of access fits the rules"
SEARCHED_SIDE = 3
SAMPLED_SIDE, SAMPLES = 4, 100


def accessible(board: UnitRushHour) -> set[Cell]:
    """By exhaustive search on the rules."""
    states = reached(lambda state: (after for _, after in board.successors(state)), [board.start])
    return {divmod(state.index(EMPTY), board.width) for state in states}


def is_rectangle(cells: Collection[Cell]) -> bool:
    spans: list[int] = [max(axis) - min(axis) + 1 for axis in zip(*cells, strict=True)]
    return len(cells) == spans[0] * spans[1]


def rectangles(side: int, local: bool = False, one_block: bool = False) -> Conclusion:
    claim = LOCAL if local else WHOLE
    scope = f"{EVERY_LENGTH}, on all boards of up to {side}x{side}"
    for height, width in product(range(1, side + 1), repeat=2):
        if board := _counterexample(AllBoards(height, width, one_block), local):
            reason = f"the board {' / '.join(board.rows)}"
            return concluded(claim, False, scope, "sat+bfs", reason, Gadget(board))
    return concluded(claim, True, scope, "sat")


def control(one_block: bool = True) -> Conclusion:
    """The same formula must be able to fail."""
    found = rectangles(SEARCHED_SIDE, one_block=one_block)
    scope = f"boards of up to {SEARCHED_SIDE}x{SEARCHED_SIDE}"
    holds = found.outcome.verdict == "refuted"
    return concluded(CONTROL, holds, scope, "sat+bfs", found.outcome.reason, found.gadget)


def _counterexample(family: AllBoards, local: bool) -> UnitRushHour | None:
    """A model may overstate access. Search then finds the real set, and the formula is told it."""
    if not local:
        family.stays_within_closed_rectangles()
    if (wrong := family.has_inner_corner() if local else family.is_no_rectangle()) == NO:
        return None
    family.formula.require(wrong)
    while solver := _solved(family):
        true = set(solver.model())
        board = family.board(true)
        real = accessible(board)
        if real == {cell for cell, variable in family.accessible.items() if variable in true}:
            return board
        family.stays_within_if_closed(real)
        if Solver(family.formula.clauses).solve(list(true)):
            raise EngineError(f"the formula and the rules disagree on {' / '.join(board.rows)}")
    return None


def _solved(family: AllBoards) -> Solver | None:
    """A solver that has a model, if there is one. It is far quicker told where the bubble is."""
    solver = Solver(family.formula.clauses)
    for here in family.bubble.values():
        if solver.solve([here]):
            return solver
        solver.add([-here])
    return solver if solver.solve() else None


def model_of_access(family_type: type[AllBoards] = AllBoards) -> Conclusion:
    """The proofs need the real accessible set to satisfy the formula."""
    scope = (
        f"all boards of up to {SEARCHED_SIDE}x{SEARCHED_SIDE}, and {SAMPLES} random "
        f"{SAMPLED_SIDE}x{SAMPLED_SIDE} ones, half with a block"
    )
    solvers: dict[tuple[int, int], tuple[AllBoards, Solver]] = {}
    for board in _boards():
        if (size := (board.height, board.width)) not in solvers:
            family = family_type(*size, one_block=True)
            family.stays_within_closed_rectangles()
            solvers[size] = family, Solver(family.formula.clauses)
        family, solver = solvers[size]
        real, text = accessible(board), " / ".join(board.rows)
        if "#" not in text and not is_rectangle(real):
            raise EngineError(f"search refutes Theorem 5.1 on {text}")
        if not solver.solve(family.literals(board, real)):
            return concluded(MODEL, False, scope, "bfs+sat", f"the board {text}", Gadget(board))
    return concluded(
        MODEL, True, scope, "bfs+sat", "search finds a rectangle on each that has no block"
    )


def _boards() -> Iterator[UnitRushHour]:
    def board(cells: list[str], width: int) -> UnitRushHour:
        return UnitRushHour(["".join(cells[i : i + width]) for i in range(0, len(cells), width)])

    for height, width in product(range(1, SEARCHED_SIDE + 1), repeat=2):
        for cars in product("-|", repeat=height * width - 1):
            yield from (board([*cars[:i], ".", *cars[i:]], width) for i in range(height * width))
    random = Random(51)
    for sample in range(SAMPLES):
        cells = [".", "#-"[sample % 2], *random.choices("-|", k=SAMPLED_SIDE**2 - 2)]
        random.shuffle(cells)
        yield board(cells, SAMPLED_SIDE)
