"""What the user says about a file that the file does not say itself."""

from collections.abc import Callable, Collection
from typing import NamedTuple

from puzzles.errors import InputError, unknown
from puzzles.families.keys.boards import read_size
from puzzles.families.rush_hour import RushHour
from puzzles.model.grid import SIDES
from puzzles.model.puzzle import Puzzle
from puzzles.text.documents import Table

# The ways in which car lists use their two coordinates. Each may count from 0 or from 1.
AXES = {
    "": "as labelled",
    "swapped-": "with rows and columns swapped",
    "bottom-": "with vertical cars placed by their bottom cell",
    "upward-": "with rows counted upwards",
    "swapped-upward-": "swapped and with rows counted upwards",
}
GEOMETRIES = tuple(f"{axes}from-{base}" for axes in AXES for base in (0, 1))
TOKEN_RULES = ("sliding-tokens", "jumping-tokens")
FIELDS = ("car", "col", "row", "orientation", "length", "position", "special", "skip")
FORMS = ("grid", "lines", "car-index", "car-node", *GEOMETRIES, *TOKEN_RULES, *FIELDS)
FORMS += ("x-car", "x-block", "x-empty", "o-empty")  # Any other mark may stand for x.
MEANINGS = {"empty": "an empty cell", "block": "a fixed block", "car": "a car"}

# A puzzle or the reason for refusing it, after the number of the line on which it begins.
Found = tuple[int, Puzzle | InputError]
Numbered = tuple[int, str]


class Options(NamedTuple):
    special: str | None = None
    exit: str | None = None
    metric: str | None = None
    size: str | None = None
    form: str | None = None

    @property
    def forms(self) -> list[str]:
        return [] if self.form is None else [word.strip() for word in self.form.split(",")]

    def among(self, choices: Collection[str]) -> list[str]:
        return [word for word in self.forms if word in choices]

    @property
    def marks(self) -> dict[str, str]:
        """What each mark is said to be, as in x-block."""
        parts = [word.rpartition("-") for word in self.forms]
        return {mark: meaning for mark, _, meaning in parts if mark and meaning in MEANINGS}


NO_OPTIONS = Options()


def check_options(options: Options) -> None:
    for word in options.forms:
        if word not in FORMS and not Options(form=word).marks:
            raise unknown("form", word, FORMS)
    for rivals in (GEOMETRIES, TOKEN_RULES, ("grid", "lines"), ("car-index", "car-node")):
        if len(given := options.among(rivals)) > 1:
            raise InputError(f"--form has both {given[0]} and {given[1]}; keep one")
    if options.exit is not None and options.exit not in SIDES:
        raise unknown("exit", options.exit, SIDES)
    if options.size is not None:
        read_size(options.size)


def flag(name: str, value: str) -> str:
    """A flag as it must be typed in a shell."""
    from shlex import quote

    return f"--{name}{'=' if value.startswith('-') else ' '}{quote(value)}"


def ambiguous(question: str, readings: dict[str, str], line: int | None = None) -> InputError:
    """A refusal to guess. `readings` maps the flag that chooses a reading to its description."""
    choices = " or ".join(f"{reading} ({flag})" for flag, reading in [*readings.items()][:4])
    return InputError(f"{question}: {choices}; say which", line=line)


def not_read(what: str = "there is no puzzle here") -> InputError:
    return InputError(
        f"{what}, and this form is not read; give a drawn board, a table of cars, a JSON level, "
        "DIMACS or TOML, as in docs/formats.md"
    )


def attempt(number: int, read: Callable[..., Puzzle], *arguments: object) -> Found:
    try:
        return number, read(*arguments)
    except InputError as error:
        return number, error.at(None, number)


def apply_options(puzzle: Puzzle, options: Options) -> Puzzle:
    """The puzzle with the special car, exit and metric that the user asks for."""
    if options == NO_OPTIONS:
        return puzzle
    from puzzles.families.unit_rush_hour import UnitRushHour

    if isinstance(puzzle, RushHour | UnitRushHour) and options.size is not None:
        size = f"{puzzle.height}x{puzzle.width}"
        if read_size(options.size) != (puzzle.height, puzzle.width):
            raise InputError(f"the board is {size}, not {options.size}; correct or drop --size")
    if puzzle.reach and (options.special or options.exit):
        raise InputError("its goal is goal.reach; drop --special and --exit")
    is_level = puzzle.kind == "sokoban"
    if is_level and options._replace(metric=None) != NO_OPTIONS:
        raise InputError("Sokoban takes only --metric; drop --special, --exit, --size and --form")
    is_other = puzzle.reach and options.metric != puzzle.metric
    if options.metric and "metric" in puzzle.keys and (is_level or is_other):
        from puzzles.files.puzzle_file import puzzle_data, read_puzzle

        return read_puzzle(Table(puzzle_data(puzzle) | {"metric": options.metric}))
    if isinstance(puzzle, RushHour):
        now = puzzle.special, puzzle.exit, puzzle.metric
        wanted = options.special or now[0], options.exit or now[1], options.metric or now[2]
        if wanted == now:
            return puzzle
        board = RushHour(
            puzzle.height, puzzle.width, puzzle.cars, puzzle.blocks, *wanted, title=puzzle.title
        )
        board.warnings = () if options.special else puzzle.warnings
        return board
    if options.metric not in (None, puzzle.metric):
        raise InputError(
            f"{puzzle.kind} counts {puzzle.metric}, not {options.metric}; drop --metric"
        )
    if not isinstance(puzzle, UnitRushHour):
        if options.special or options.exit:
            raise InputError(
                "--special and --exit are for boards; a graph has its goal in its file"
            )
        return puzzle
    if options.special not in (None, "="):
        raise InputError("the special car of a 1x1 board is its =; drop --special")
    if options.exit is None or options.exit == puzzle.exit:
        return puzzle
    return UnitRushHour(
        puzzle.rows,
        exit=options.exit,
        openings=puzzle.openings,
        bubbles=puzzle.bubbles,
        title=puzzle.title,
    )
