"""How large input may be. Each limit is far above real use, and is tested before the work."""

from puzzles.errors import InputError

MAX_CHARACTERS = 20_000_000  # A 2,000x2,000 board with spaces between its cells has 8 million.
MAX_SIDE = 10_000
MAX_CELLS = 16_000_000
MAX_BLOCKS = 4_000_000  # On a lettered board, where each is an object.
MAX_LISTED_CELLS = 100_000  # Under the cars of a list, which is tried in several geometries.
MAX_LINES = 25_000  # For one board or list of cars. A file may hold any number of those.
MAX_REFUSALS, MAX_REFUSED_CHARACTERS = 20, 1_000_000  # In a row. Reading ends past both.
MAX_DEPTH = 40  # Brackets, or the dotted parts of one key, in TOML and JSON.
MAX_VALUES = 1_000_000  # In one TOML or JSON file.
MAX_MOVES = 1_000_000  # In the table of one puzzle.


def past_limit(what: str, limit: int, unit: str) -> InputError:
    return InputError(f"{what} has more than {limit:,} {unit}, which is the limit; make it smaller")


def check_board_size(height: int, width: int) -> None:
    if max(height, width) > MAX_SIDE:
        raise past_limit("the board", MAX_SIDE, "rows or columns")
    if height * width > MAX_CELLS:
        raise past_limit("the board", MAX_CELLS, "cells")


def check_moves(count: int) -> None:
    if count > MAX_MOVES:
        raise past_limit("the puzzle", MAX_MOVES, "moves")
