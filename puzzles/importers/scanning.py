"""The boards in a text file, found in one pass that holds one board at a time."""

import re
from collections.abc import Iterable, Iterator

from puzzles.errors import InputError, quoted
from puzzles.importers.damage import refuse_damaged_rows, size_flag
from puzzles.importers.drawings import drawn_board
from puzzles.importers.lines import BOARD, LONG, MARKS, ROW, WORDS, Line, classify, numbers_in
from puzzles.importers.one_line import is_list, is_one_board, listed_board
from puzzles.importers.options import Found, Numbered, Options, ambiguous, attempt
from puzzles.model.puzzle import Puzzle
from puzzles.text.limits import check_board_size

_ENOUGH = 8  # This many rows tell a list of one-line boards from a grid.
_SETTING = (
    r"(?i)\W*(?:(exit)\W+(?:left|top|bottom|up|down)"
    r"|(?:special|target|goal|red|main|primary)(?: car)?\W+([b-wyz]))\W*"
)


def scan_boards(texts: Iterable[Numbered], options: Options) -> Iterator[Found]:
    pending: _Rows | None = None
    for part in _parts(classify(texts), options):
        if pending and isinstance(part, _Rows) and pending.continues_in(part):
            pending.extend(part)
            continue
        if pending:
            yield from pending.read(options)
        pending = part if isinstance(part, _Rows) else None
        if isinstance(part, Line):
            yield attempt(part.number, _listed, part, options)
    if pending:
        yield from pending.read(options)


def _listed(line: Line, options: Options) -> Puzzle:
    if line.kind == WORDS:
        advice = "if it is a comment, begin it with #"
        raise InputError(f"{quoted(line.text.strip())} is not a board; {advice}")
    return listed_board(line, options)


def _parts(lines: Iterable[Line], options: Options) -> Iterator["Line | _Rows"]:
    """Each line that stands for a whole board, and each unbroken run of rows."""
    run: _Rows | None = None
    above: list[Line] = []  # The last few lines since a row or a board.
    in_list = has_titles = False
    are_lines = "lines" in options.forms
    for line in lines:
        in_list = in_list and not line.gap
        is_blank = not line.joined.strip()
        is_board = line.kind == BOARD or (line.kind == ROW and (in_list or are_lines))
        is_title = line.kind == WORDS and not _is_rule(line) and not numbers_in(line.text)
        if run and (line.gap or is_board or line.kind != ROW or (is_blank and run.marks_empties)):
            run.touching += [line] if not (line.gap or line.kind in (ROW, BOARD)) else []
            in_list = is_title and not line.gap and run.is_list(options)
            yield from run.trimmed()
            run = None
        if is_board or (in_list and is_title and not has_titles):
            yield from [] if is_blank else [line]
            above, in_list = [], not is_blank
        elif line.kind == ROW:
            run, above = run or _Rows(above, line), []
            run.add(line)
            if len(run.rows) == _ENOUGH and is_list(run.rows, options):
                yield from (row for row in run.rows if row.joined.strip())
                run, in_list = None, True
        else:
            _refuse_settings(line, options)
            above, in_list, has_titles = [*above[-4:], line], False, has_titles or is_title
    if run:
        yield from run.trimmed()


def _is_rule(line: Line) -> bool:
    return not re.search(r"[^\W_]", line.joined)


def _refuse_settings(line: Line, options: Options) -> None:
    """A line such as "exit: top" must not pass for a title."""
    if len(line.text) < 40 and (match := re.fullmatch(_SETTING, line.text)):
        flag, given = ("--exit", options.exit) if match[1] else ("--special", options.special)
        if given is None:
            cause = f"{quoted(line.text.strip())} is not read from a file; say it with {flag}"
            raise InputError(cause, line=line.number)


class _Rows:
    """Rows that belong together, and what stands just above and below them."""

    def __init__(self, above: list[Line], first: Line) -> None:
        self.rows: list[Line] = []
        self.symbols: set[str] = set()
        self.breaks: list[Line] = []  # The rows that follow a blank line or a comment.
        self.touching = [] if first.gap else above[-1:]
        self.is_introduced = bool(above)
        self.header: list[int] = []
        for line in above:
            if numbers := numbers_in(line.text):
                self.header = [*self.header, *numbers][-3:]
            elif line.kind == WORDS and not _is_rule(line):
                self.header = []

    @property
    def marks_empties(self) -> bool:
        """If so, a spreadsheet's blank row is a blank line, and no row of the board."""
        return not self.symbols.isdisjoint((".", "*", "0", "-1")) or not self.rows[-1].sheet

    @property
    def width(self) -> int:
        return max(len(row.cells) for row in self.rows[:2])

    def add(self, row: Line) -> None:
        self.rows.append(row)
        self.symbols.update(set(row.cells) - {" "})
        if len(self.rows) > _ENOUGH:
            try:  # A frame and row numbers add up to eight cells.
                check_board_size(len(self.rows) - 2, len(row.cells) - 8)
            except InputError as error:
                raise error.at(None, self.rows[0].number) from None

    def trimmed(self) -> Iterator["_Rows"]:
        """This drawing without a blank margin, unless it is all blank."""
        if self.symbols:
            if self.marks_empties:
                self.rows = [row for row in self.rows if row.joined.strip()]
            yield self

    def continues_in(self, other: "_Rows") -> bool:
        """Whether a blank line, a comment or a damaged row has cut one board in two."""
        if other.header or (other.is_introduced and len(self.rows) == self.width):
            return False
        if any(part.symbols in ({"K"}, {"k"}) for part in (self, other)):
            return True
        heights = len(self.rows), len(other.rows)
        if abs(self.width - other.width) > 1 or min(heights) >= self.width - 1 > 1:
            return False
        if sum(heights) == self.width and any(p.symbols.isdisjoint("AXPa=") for p in (self, other)):
            return True
        seam = self.rows[-1].cells, other.rows[0].cells
        shared = (self.symbols & other.symbols) - (MARKS - {"="})
        return "=" not in shared and all(row.count(car) == 1 for car in shared for row in seam)

    def extend(self, other: "_Rows") -> None:
        self.breaks.append(other.rows[0])
        self.touching += other.touching
        for row in other.rows:
            self.add(row)

    def is_list(self, options: Options) -> bool:
        """Whether the rows cannot be one grid, or are few and each a board by itself."""
        if is_list(self.rows, options):
            return True
        are_long = len(self.rows) < _ENOUGH and all(len(row.cells) >= LONG for row in self.rows)
        may_be = are_long and "grid" not in options.forms
        return may_be and all(is_one_board(row.cells, options) for row in self.rows)

    def read(self, options: Options) -> Iterator[Found]:
        rows, first = self.rows, self.rows[0].number
        is_ornament = self.symbols <= set("#*-_." if len(rows) == 1 else "#*")
        has_words = not all(isinstance(row.cells, str) for row in rows)
        if is_ornament or (has_words and not any(row.sheet for row in rows) and self._is_prose):
            return
        if (
            len(rows) == 1
            and "grid" not in options.forms
            and (not self.header or self.is_list(options))
        ):
            yield attempt(first, self._board, options, True)
        elif len(rows) == 1 or not self.is_list(options):
            yield attempt(first, self._board, options, False)
        elif not is_list(rows, options) and isinstance(
            attempt(first, self._board, options, False)[1], Puzzle
        ):
            readings = {"--form grid": "one grid", "--form lines": "a board on each line"}
            yield first, ambiguous("these lines have two readings", readings, first)
        else:
            yield from (attempt(r.number, _listed, r, options) for r in rows if r.joined.strip())

    @property
    def _is_prose(self) -> bool:
        """Sentences that share most of their words look like rows, but have no empty cell."""
        return len(self.rows) < 4 and self.symbols.isdisjoint(MARKS)

    def _board(self, options: Options, is_folded: bool) -> Puzzle:
        framed = any(line.joined.startswith("+") for line in self.touching)
        if is_folded:
            board = listed_board(self.rows[0], options, alone=True)
        else:
            board = drawn_board(self.rows, options, self.header, framed)
        if options.size or self.header[1:] or self.header == [board.height]:
            return board
        if not framed:
            refuse_damaged_rows(self.touching, self.rows, board)
        if self.breaks and board.height != board.width:
            flag = size_flag(board)
            cause = f"the rows before and after this break may be one board ({flag}) or two"
            raise InputError(f"{cause} (complete each); say which", line=self.breaks[0].number)
        return board
