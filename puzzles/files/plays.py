"""Short plays as people write them in a gadget file: as moves, or as the bubble's walk."""

from itertools import islice

from puzzles.errors import InputError, unknown
from puzzles.model.puzzle import Puzzle


def read_move(puzzle: Puzzle, text: str) -> str:
    move = "".join(text.split())
    if not any(puzzle.first_steps(move)) and move not in puzzle.all_moves():
        raise unknown("move", text, islice(puzzle.all_moves(), 5000))
    return move


def read_play(puzzle: Puzzle, text: str) -> tuple[str, ...]:
    """Moves or, if the first word is none and the puzzle has a bubble, a walk."""
    words = text.split()
    if words and not any(True for _ in puzzle.leaders_of(words[0])) and _has_walks(puzzle):
        return read_walk(puzzle, text)
    return tuple(read_move(puzzle, word) for word in words)


def _has_walks(puzzle: Puzzle) -> bool:
    try:
        return puzzle.walk(()) == ()
    except InputError:
        return False


def read_walk(puzzle: Puzzle, text: str) -> tuple[str, ...]:
    """The moves that lead a bubble through these places."""
    if not (moves := puzzle.walk(text.split())):
        raise InputError("a walk needs two places or more")
    return moves


def read_turn(puzzle: Puzzle, text: str) -> tuple[str, ...]:
    """The walk `way in | cycle`: in, once round, and back out. Without a bar, one step in."""
    before, bar, after = text.partition("|")
    way_in, cycle = (before.split(), after.split()) if bar else (text.split()[:1], text.split()[1:])
    if len(cycle) < 2:
        raise InputError('expected the way in and a cycle, as in "in p | a b c"')
    return read_walk(puzzle, " ".join([*way_in, *cycle, cycle[0], *reversed(way_in)]))
