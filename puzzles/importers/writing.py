"""A puzzle as the text that a person would have typed."""

from puzzles.families.rush_hour import RushHour
from puzzles.families.unit_rush_hour import UnitRushHour
from puzzles.files.puzzle_file import puzzle_data
from puzzles.importers.reading import parse_entries
from puzzles.model.puzzle import Puzzle
from puzzles.text.documents import write_document


def write_puzzle(puzzle: Puzzle) -> str:
    """A grid if that reads back as the same closed puzzle with no flag, and otherwise TOML."""
    data = puzzle_data(puzzle)
    if grid := _grid(puzzle):
        found = [entry.content for entry in parse_entries(grid, "")]
        if len(found) == 1 and isinstance(found[0], Puzzle) and puzzle_data(found[0]) == data:
            return grid
    return write_document(data)


def _grid(puzzle: Puzzle) -> str | None:
    if isinstance(puzzle, UnitRushHour):
        return "\n".join(puzzle.rows) + "\n"
    return puzzle.data().get("board") if isinstance(puzzle, RushHour) else None
