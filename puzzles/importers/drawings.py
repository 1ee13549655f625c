"""One drawn board, without what people draw around it: frame, row numbers, size and exit mark."""

from collections.abc import Sequence

from puzzles.errors import InputError
from puzzles.families.keys.boards import BadCell, check_rectangle
from puzzles.families.rush_hour import RushHour
from puzzles.importers.grids import Board, Cells, Exit, is_unit, lettered_board, unit_board
from puzzles.importers.lines import Line
from puzzles.importers.options import Options, ambiguous, apply_options

_K = ("K", "k")


def drawn_board(
    lines: Sequence[Line], options: Options, header: Sequence[int] = (), framed: bool = False
) -> Board:
    """`header` holds the numbers just above the rows, and `framed` says that +---+ is there."""
    lines = _without_row_numbers(lines)
    unit = is_unit("".join(line.joined for line in lines))
    mark = None
    if any(line.sheet for line in lines):
        lines, mark = _from_sheet(lines, unit, options.size, header)
    if (framed or not unit) and all("|" in line.cells for line in lines):
        lines = [line._replace(cells=_unframed(line.cells, unit)) for line in lines]
    if not unit and mark is None:
        lines, mark = _without_exit(lines, options)
    try:
        rows = [line.cells for line in lines]
        check_rectangle(rows)
        board = unit_board(rows, options) if unit else _lettered(rows, options, mark, header)
    except BadCell as error:
        raise InputError(error.cause, line=lines[(error.line or 1) - 1].number) from None
    is_spaced = " " in lines[0].text.strip() and not lines[0].sheet
    if is_spaced and isinstance(board, RushHour) and board.is_full:
        raise InputError("the board has spaces but no empty cell; write . for each empty cell")
    _check_header(board, header)
    return board


def _lettered(
    rows: Sequence[Cells], options: Options, mark: Exit | None, header: Sequence[int]
) -> RushHour:
    text = "".join(map("".join, rows))
    p = "P" if "P" in text else "p" if "p" in text and text.islower() else None
    if len(header) == 3 and p and not (mark or options.special):
        # Size and count begin the files in which P is special and K marks the exit.
        if options.exit is None:
            raise InputError(f"no K marks the exit of car {p}; add it, or give --exit")
        options = options._replace(special=p)
    if mark and mark.side in ("top", "bottom") and not (p or header or options.special):
        raise InputError("the lone K may be an exit (give --special) or a damaged row (correct it)")
    board = lettered_board(rows, options, mark)
    apply_options(board, options)
    return board


def _size_in(header: Sequence[int]) -> str | None:
    return "x".join(map(str, header[:2])) or None


def _check_header(board: Board, header: Sequence[int]) -> None:
    size = [board.height, board.width]
    # One number above a square board may be its level.
    if not header or (len(header) == 1 and board.height == board.width):
        return
    if sorted(header[:2]) != sorted(size):
        raise InputError(
            f"the size above the board is {_size_in(header)}, but the board is "
            f"{_size_in(size)}; correct one of them"
        )
    cars = len(board.cars) if isinstance(board, RushHour) else None
    if len(header) == 3 and cars not in (None, header[2], header[2] + 1):
        raise InputError(
            f"the count above the board is {header[2]}, but it has {cars} cars, the special one "
            "included; correct one of them"
        )


def _without_row_numbers(lines: Sequence[Line]) -> Sequence[Line]:
    counting = [[str(row + first) for row in range(len(lines))] for first in (0, 1)]
    for labels in (*counting, *(each[::-1] for each in counting)) if len(lines) > 1 else ():
        rests = [_after(label, line.cells) for label, line in zip(labels, lines, strict=True)]
        # A number that goes on in the next cell is a car.
        if all(rests) and not all(n == rest[0] for n, rest in zip(labels, rests, strict=True)):
            return [
                line._replace(cells=rest[rest[0] == ":" :])
                for line, rest in zip(lines, rests, strict=True)
            ]
    return lines


def _after(label: str, cells: Cells) -> Cells:
    if isinstance(cells, str):
        return cells[len(label) :] if cells.startswith(label) else ""
    return cells[1:] if cells[0].rstrip(":") == label else ""


def _unframed(cells: Cells, unit: bool) -> Cells:
    if unit:
        return "".join(cells).removeprefix("|").removesuffix("|")
    return cells.replace("|", "") if isinstance(cells, str) else [c for c in cells if c != "|"]


def _from_sheet(
    lines: Sequence[Line], unit: bool, size: str | None, header: Sequence[int]
) -> tuple[Sequence[Line], Exit | None]:
    """The rows with a token in every cell, and the exit if that had to be taken off first."""
    from puzzles.importers.sheets import span, with_empties

    tokens, mark = [cell for line in lines for cell in line.cells], None
    spans = [(line, span([c != " " for c in line.cells])) for line in lines if line.joined.strip()]
    filled = [line._replace(cells=line.cells[at.start : at.stop]) for line, at in spans]
    is_solid = not any(" " in line.cells for line in filled)
    has_empties = is_solid and not unit and any(tokens.count(e) > 3 for e in [*"o0_-", "-1"])
    if "." in tokens or "*" in tokens or has_empties or not (size or " " in tokens):
        if not is_solid:
            raise InputError("some empty cells are blank and some are marked; mark them all with .")
        return filled, None
    if sum(map(tokens.count, _K)) == 1 and len(filled) > 1:
        lines, mark = _without_exit_cell(lines)
    if not size and len(header) == 1 and header[0] not in (len(lines), len(lines[0].cells)):
        raise InputError(f"the {header[0]} above may be the size or a level; give --size")
    top, rows = with_empties([line.cells for line in lines], size or _size_in(header))
    places = [*lines[top:], *[lines[-1]] * len(rows)]
    return [line._replace(cells=row) for line, row in zip(places, rows, strict=False)], mark


def _without_exit_cell(lines: Sequence[Line]) -> tuple[Sequence[Line], Exit | None]:
    """In a spreadsheet, an exit has a row or a column to itself."""
    row, cells = next((i, x.cells) for i, x in enumerate(lines) if {*_K} & {*x.cells})
    column = next(i for i, cell in enumerate(cells) if cell in _K)
    if cells.count(" ") == len(cells) - 1 and row in (0, len(lines) - 1):
        return [*lines[:row], *lines[row + 1 :]], Exit("bottom" if row else "top", column, "P")
    outer = [line.cells[column] for line in lines if len(line.cells) == len(cells)]
    if column not in (0, len(cells) - 1) or len("".join(outer).strip()) > 1:
        return lines, None
    kept = slice(-1) if column else slice(1, None)
    rows = [x._replace(cells=x.cells[kept]) if len(x.cells) == len(cells) else x for x in lines]
    return rows, Exit("right" if column else "left", row, "P")


def _without_exit(lines: Sequence[Line], options: Options) -> tuple[Sequence[Line], Exit | None]:
    """A K is the exit if it stands outside the rectangle. Inside, it is part of a car."""
    marks, inside = [], list(lines)
    for side, end in (("top", 0), ("bottom", -1)):
        if len(inside) > 1 and inside[end].joined in _K:
            marks.append(Exit(side, _column(inside.pop(end), inside[end]), "P"))
    width = sorted(len(line.cells) for line in inside)[(len(inside) - 1) // 2]
    for row, line in enumerate(inside):
        marks += [Exit("right", row)] * line.arrow
        if len(line.cells) == width + 1:
            sides = [side for side, end in (("left", 0), ("right", -1)) if line.cells[end] in _K]
            if len(sides) == 2 and options.exit not in sides:
                readings = {f"--exit {side}": f"the {side} one" for side in sides}
                raise ambiguous("either K of this row may be the exit", readings, line.number)
            for side in [each for each in sides if each == options.exit] or sides:
                marks.append(Exit(side, row, "P"))
                inside[row] = line._replace(cells=line.cells[side == "left" :][:width])
    if len(marks) > 1:
        raise InputError("the board has more than one exit mark; keep one")
    return inside, marks[0] if marks else None


def _column(mark: Line, row: Line) -> int:
    """The column of `row` that a K on a line of its own stands over or under."""
    place = mark.text.upper().index("K")
    if row.sheet:
        margin = row.text[: len(row.text) - len(row.text.lstrip('",; \t'))]
        return sum(mark.text[:place].count(each) - margin.count(each) for each in ",;\t")
    if place >= len(row.text) or row.text[place].isspace():
        return place - (len(row.text) - len(row.text.lstrip()))
    return len("".join(row.text[:place].split()))
