"""Where a lone bubble or agent can be. Knowing that there is just one keeps the pieces small."""

from collections.abc import Mapping, Sequence

from puzzles.model.game import Game
from puzzles.model.puzzle import Move

# For some cells, the value that says "here". No position has two of them.
Marks = Mapping[int, int]


def marks_of(game: Game, moves: Sequence[Move]) -> Marks:
    """The puzzle's word is only a hint. It is checked against every start and move."""
    puzzle = game.puzzle
    if puzzle.walker is None:
        return {}
    inside = dict.fromkeys(range(puzzle.walker.places), puzzle.walker.value)
    # A later cell that leads a move, such as a count of bubbles outside, says that it is away.
    leads = {move.needs[0].variable: move.needs[0].values for move in moves}
    away = {
        cell: value
        for cell, values in leads.items()
        if cell not in inside
        for value in puzzle.values(cell)
        if value in values
    }
    for marks in (inside | away, inside):
        at_first = (sum(s[c] == value for c, value in marks.items()) for s in game.starts.values())
        if max(at_first) <= 1 and all(_makes_no_more(game, move, marks) for move in moves):
            return marks
    return {}


def _makes_no_more(game: Game, move: Move, marks: Marks) -> bool:
    """It must also be clear from the move's needs whether it takes one away."""
    change = 0
    for cell, value in dict(move.sets).items():
        if cell in marks:
            needs = [values for needed, values in move.needs if needed == cell]
            before = [v for v in game.puzzle.values(cell) if all(v in each for each in needs)]
            if marks[cell] in before and len(before) > 1:
                return False
            change += (value == marks[cell]) - (marks[cell] in before)
    return change <= 0
