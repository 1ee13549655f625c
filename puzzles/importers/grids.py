"""A board from clean rows of cells: which tokens are empty, which are blocks and which are cars."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from puzzles.errors import InputError, quoted
from puzzles.families.keys.boards import NOTHING_EMPTY, BadCell, stands_out
from puzzles.families.keys.lettered import OTHER_SHAPES, drawn_cars, lane_rank, run_of
from puzzles.families.rush_hour import Car, RushHour
from puzzles.importers.options import MEANINGS, Options, ambiguous, apply_options, flag, not_read
from puzzles.importers.special import Choice, special_car

if TYPE_CHECKING:
    from puzzles.families.unit_rush_hour import UnitRushHour

Board: TypeAlias = "RushHour | UnitRushHour"
Cells = Sequence[str]  # A string, if each cell is one character.
NEVER_CARS = frozenset([*"-_|=+~?\ufffd", "-1", "..", "--", "__", "00"])
_SPARE_LETTERS = range(0x4E00, 0x9FA6)


class Exit(NamedTuple):
    """An exit that the file draws, at the end of the row or column `lane`."""

    side: str
    lane: int
    special: str = ""  # The name that files with this kind of mark give their special car.


def is_unit(text: str) -> bool:
    """Whether these are the cells of a 1x1 board, perhaps with a slip or two."""
    names = [symbol for symbol in set(text) if symbol.isalnum()]
    if not names or "=" not in text:
        return not names
    return 2 * sum(map(text.count, names)) < text.count("-") + text.count("|")


def unit_board(rows: Sequence[Cells], options: Options) -> Board:
    from puzzles.families.unit_rush_hour import UnitRushHour, unit_rows

    board = UnitRushHour(unit_rows([*map("".join, rows)]), exit=options.exit or "left")
    if board.goal is None:
        raise InputError("there is no special car; write = for it")
    apply_options(board, options)
    return board


class _Grid:
    """Rows of any tokens as one text, in which a spare letter stands for each longer token."""

    def __init__(self, rows: Sequence[Cells]) -> None:
        self.warnings: list[str] = []
        self.size, self.width = (len(rows), len(rows[0])), len(rows[0])
        self.tokens: set[str] = set().union(*rows)
        odd = [t for t in self.tokens if len(t) > 1 or not (t.isalpha() or t in ".#")]
        spare = (chr(code) for code in _SPARE_LETTERS if chr(code) not in self.tokens)
        self.letters = dict(zip(sorted(odd), spare, strict=False)) if odd else {}
        if len(self.letters) < len(odd):
            raise not_read("there are too many different cells for a board")
        self.text = "".join(
            ["".join(map(self.letter, row)) for row in rows] if odd else map("".join, rows)
        )

    def letter(self, token: str) -> str:
        return self.letters.get(token, token)

    def run(self, token: str) -> Car | None:
        return run_of(self.text, self.width, self.letter(token))

    def line(self, token: str) -> int:
        return self.text.index(self.letter(token)) // self.width + 1

    def doubt(self, token: str, *meanings: str, fault: str = "may be") -> BadCell:
        readings = {flag("form", f"{token}-{each}"): MEANINGS[each] for each in meanings}
        cause = ambiguous(f"{quoted(token)} {fault}", readings).cause
        may_be_piece = "car" not in meanings and token not in NEVER_CARS
        return BadCell(cause + f"; {OTHER_SHAPES}" * may_be_piece, line=self.line(token))


def lettered_board(
    rows: Sequence[Cells], options: Options, mark: Exit | None = None, one_line: bool = False
) -> RushHour:
    size, metric = (len(rows), len(rows[0])), options.metric or "slides"
    plain = [row for row in rows if isinstance(row, str)]
    is_told = mark or options.special or options.exit or options.form
    if len(plain) == len(rows) and not is_told and _is_ordinary(plain):
        return RushHour(*size, *drawn_cars(plain, ".ox"), "A", "right", metric)
    grid = _Grid(rows)
    try:
        marks = _marks(grid, options)
        cars, blocks = _cars(grid, marks)
    except BadCell:
        if len(grid.tokens) > 2 + 3 * sum(bool(grid.run(token)) for token in grid.tokens):
            cause = not_read("these lines draw no board of cars").cause
            raise InputError(f"{cause}; {OTHER_SHAPES}") from None
        raise
    mark = mark or _gap_in_wall(blocks, *grid.size)
    side, special = options.exit or (mark.side if mark else "right"), options.special
    if mark and not (special and options.exit):
        special = _special_at(mark, cars, special)
    choice = Choice(special) if special else special_car(cars, grid.size, side, one_line=one_line)
    board = RushHour(*grid.size, cars, blocks, choice.name, side, metric)
    unsure = () if special else (*choice.warnings, *grid.warnings)
    board.warnings = (*unsure, *[NOTHING_EMPTY] * board.is_full)
    return board


def _is_ordinary(rows: Sequence[str]) -> bool:
    """Whether the board raises none of the questions below. Databases hold millions of these."""
    text = "".join(rows)
    has_a = "AA" in rows[(len(rows) - 1) // 2] and ("." in text or "o" in text)
    return has_a and not text.strip("ABCDEFGHIJKLMNOPQ.ox") and text.count("x") < 3


def _cars(grid: _Grid, marks: dict[str, str]) -> tuple[list[Car], list[tuple[int, int]]]:
    plain = {"empty": ".", "block": "#"}
    swaps = {ord(grid.letter(t)): plain[kind] for t, kind in marks.items() if kind != "car"}
    if marks.get("#") == "car":
        swaps[ord("#")] = grid.letters["#"] = chr(_SPARE_LETTERS.stop)
    text, names = grid.text.translate(swaps), {ord(v): k for k, v in grid.letters.items()}
    try:
        rows = [text[left : left + grid.width] for left in range(0, len(text), grid.width)]
        cars, blocks = drawn_cars(rows, ".#")
    except BadCell as error:
        raise BadCell(error.cause.translate(names), line=error.line) from None
    return sorted(c._replace(name=c.name.translate(names)) for c in cars) if names else cars, blocks


def _marks(grid: _Grid, options: Options) -> dict[str, str]:
    """What each token that is not plainly a car means: as told, or else in its one likely sense."""
    tokens = grid.tokens
    told = options.marks | ({options.special: "car"} if options.special else {})
    if told.get("o") == "empty":
        told.setdefault("x", "block")
    marks = {t: told[t] for t in tokens if t in told} | ({".": "empty"} if "." in tokens else {})
    if "o" in tokens and "o" not in marks:
        marks["o"] = _meaning_of_o(grid)
    loose = sorted(t for t in tokens - marks.keys() if _may_be_mark(t, grid))
    if "empty" not in marks.values():
        # Without an empty cell nothing could move. Only A comes with x as a block.
        spare = [t for t in loose if t != "0" or not grid.run(t)] or loose
        spare = spare or ["x"] * ("x" not in marks and grid.text.count("x") > 2)
        if spare in (["x"], ["X"]) and _is_a_special(grid):
            raise grid.doubt(spare[0], "empty", "block")
        if len(spare) == 1 and spare[0] != "?":
            marks[spare[0]] = "empty"
        elif not spare and "O" in tokens - marks.keys() and stands_out("O", tokens):
            raise grid.doubt("O", "empty", "car")
    for token in loose:
        is_car = grid.run(token) and token not in NEVER_CARS
        if not (token in marks or token.isalpha() or is_car):
            meanings = ["empty", "block", *["car"] * bool(grid.run(token))]
            raise grid.doubt(token, *meanings, fault="is not a cell, unless it is")
    for token in "x#*":
        if token in tokens and token not in marks:
            marks[token] = _block_or_car(token, grid, options.exit or "right", marks)
    return marks


def _may_be_mark(token: str, grid: _Grid) -> bool:
    if token in NEVER_CARS or token == "0":
        return True
    is_markish = token in ("O", "X") or not (token == "#" or any(map(str.isalnum, token)))
    return is_markish and not grid.run(token)


def _is_a_special(grid: _Grid) -> bool:
    cars = [car._replace(name=t) for t in grid.tokens if (car := grid.run(t))]
    try:
        return special_car(cars, grid.size, "right").name in "Aa"
    except InputError:
        return True


def _has_pair(grid: _Grid, symbol: str) -> bool:
    lanes = [grid.text, *(grid.text[left :: grid.width] for left in range(grid.width))]
    return any(symbol * 2 in lane for lane in lanes)


def _meaning_of_o(grid: _Grid) -> str:
    """Among small letters, o may be a car like any other."""
    has_small_cars = any(token.islower() for token in grid.tokens - {"o", "x"})
    if "." in grid.tokens and grid.run("o") and (has_small_cars or grid.text.islower()):
        return "car"
    if grid.text.islower() and grid.tokens.issuperset("abcdefghijklmn") and _has_pair(grid, "o"):
        raise InputError(
            "in lower case, with cars a to n, each o may be an empty cell (--form o-empty) or "
            "part of a car O (restore the capitals); say which"
        )
    return "empty"


def _block_or_car(token: str, grid: _Grid, side: str, marks: dict[str, str]) -> str:
    """A block, unless its cells would make the special car, or x is one of many small letters."""
    car, is_small = grid.run(token), token == "x" and grid.text.islower()
    if car is None:
        if is_small and grid.tokens.issuperset("uvw") and _has_pair(grid, "x"):
            raise grid.doubt("x", "block", "car")
        return "block"
    rivals = [each for name in "AXa" if (each := grid.run(name)) and each.can_leave(side)]
    lead = lane_rank(car, grid.size) - max((lane_rank(r, grid.size) for r in rivals), default=0)
    is_special = car.can_leave(side) and (lead > 0 or (is_small and not rivals))
    is_one_of_many = token == "x" and marks.get("o") == "car" and "w" in grid.tokens
    if is_one_of_many or (is_small and (is_special or "#" in grid.tokens)):
        return "car"
    has_signs = token != "x" and not grid.tokens.isdisjoint("!@$%&")
    if is_small or (is_special and not rivals) or has_signs or token == "*":
        raise grid.doubt(token, "block", "car")
    if is_special:
        said = flag("special", token)
        grid.warnings.append(
            f"{token} was taken for fixed blocks; if it is the special car, say {said}"
        )
    return "block"


def _gap_in_wall(blocks: Sequence[tuple[int, int]], height: int, width: int) -> Exit | None:
    """Blocks all round a board, but for one cell, draw its exit."""
    if min(height, width) < 4 or len(blocks) < 2 * (height + width) - 5:
        return None
    walls = set(blocks)
    ends = {"left": 0, "right": width - 1}, {"top": 0, "bottom": height - 1}
    gaps = [Exit(s, r) for s, c in ends[0].items() for r in range(height) if (r, c) not in walls]
    gaps += [Exit(s, c) for s, r in ends[1].items() for c in range(width) if (r, c) not in walls]
    return gaps[0] if len(gaps) == 1 else None


def _special_at(mark: Exit, cars: Sequence[Car], wanted: str | None) -> str:
    facing = [car.name for car in cars if car.can_leave(mark.side) and car.lane == mark.lane]
    wanted = wanted or next((car.name for car in cars if car.name.upper() == mark.special), None)
    usual = [wanted] if wanted else [name for name in facing if name in "AXax"] or facing
    if len(usual) > 1:
        readings = {flag("special", name): f"car {name}" for name in usual}
        raise ambiguous("more than one car faces the exit", readings)
    if not usual or usual[0] not in facing:
        place = f"{'row' if mark.side in ('left', 'right') else 'column'} {mark.lane + 1}"
        who = f"the special car {wanted} does not lie" if wanted else "no car lies"
        raise InputError(
            f"the exit is at the {mark.side} of {place}, and {who} along it; "
            "move the mark, or give both --special and --exit"
        )
    return usual[0]
