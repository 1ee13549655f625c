"""Random boards, written in every form that a release has documented, read back as themselves."""

import json
import random
from typing import NamedTuple

import pytest

PLAIN_NAMES = "BCDEFGHIJKLMNOPQSTUVWY"  # None of them is kept for a special car.


class Board(NamedTuple):
    height: int
    width: int
    cars: list  # Each is a name, whether it is horizontal, a row, a column and a length.
    blocks: list
    special: str
    exit: str

    def rows(self, empty=".", block="x"):
        rows = [[empty] * self.width for _ in range(self.height)]
        for row, column in self.blocks:
            rows[row][column] = block
        for car in self.cars:
            for row, column in cells(*car[1:]):
                rows[row][column] = car[0]
        return rows


def cells(horizontal, row, column, length):
    return [(row + i * (not horizontal), column + i * horizontal) for i in range(length)]


def random_board(rng, special, names, size=None, side="right", blocks=True):
    """The special car lies in any lane, and at least four cells are empty."""
    height, width = size or rng.choice([(6, 6)] * 5 + [(4, 4), (5, 5), (9, 9), (4, 7), (7, 5)])
    free = {(row, column) for row in range(height) for column in range(width)}
    names = [name for name in names if name != special]
    if rng.random() < 0.5:
        rng.shuffle(names)
    cars, names = [], [special, *names][: rng.randrange(2, height * width // 2)]
    for _ in range(60):
        horizontal = rng.random() < 0.5 if cars else side in ("left", "right")
        car = horizontal, rng.randrange(height), rng.randrange(width), rng.choice((2, 2, 3))
        if len(cars) < len(names) and free.issuperset(cells(*car)) and len(free) > 9:
            cars.append((names[len(cars)], *car))
            free -= {*cells(*car)}
    fixed = rng.sample(sorted(free), rng.choice((0, 0, 1, 3)) * blocks)
    return Board(height, width, cars, fixed, special, side)


def lines(rows, between=""):
    return "".join(between.join(row) + "\n" for row in rows)


def size_of(board):
    return f"{board.height}x{board.width}"


# Each form gives a text, its flags and the boards in it.


def one_line(rng, make):
    board, around = make(), rng.choice(["{}", "07 {} 123", "{} 5"])
    text = "".join(map("".join, board.rows(rng.choice(".o"))))
    flags = {"size": size_of(board)} if board.height != board.width else {}
    return around.format(text) + "\n", flags, [board]


def database(rng, make):
    boards = [make(size=(6, 6)) for _ in range(rng.choice((2, 3, 9)))]
    around = rng.choice(["{}\n", "07 {} 123\n"])
    text = "".join(around.format("".join(map("".join, each.rows("o")))) for each in boards)
    marked = f"Some boards\n--- RH-input ---\n{text}--- end RH-input ---\n"
    return rng.choice([text, marked]), {}, boards


def grid(rng, make):
    board = make(side=rng.choice(["right"] * 4 + ["left", "top", "bottom"]))
    above = rng.choice(["", "", "# a comment\n", "An easy puzzle\n\n", f"{size_of(board)}\n"])
    text = lines(board.rows(rng.choice("..o"), rng.choice("x#")), rng.choice(["", "", *" ,;\t"]))
    return above + text, {} if board.exit == "right" else {"exit": board.exit}, [board]


def other_marks(rng, make):
    board = make(blocks=False)
    return lines(board.rows(rng.choice("0_-*")), rng.choice(["", " ", ","])), {}, [board]


def framed(rng, make):
    board = make()
    rule = "+" + "-" * board.width + "+\n"
    return rule + lines(["|", *row, "|"] for row in board.rows()) + rule, {}, [board]


def numbered(rng, make):
    board = make()
    rows = ([str(number), *row] for number, row in enumerate(board.rows(), 1))
    return lines(rows, " "), {}, [board]


def sheet(rng, make):
    board = make()
    return lines(board.rows(""), rng.choice(",;")), {"size": size_of(board)}, [board]


def exit_marked(rng, make):
    board = make(special="P", side=rng.choice(["left", "right", "top", "bottom"]), without="Kk")
    rows, (_, _, row, column, _) = board.rows(), board.cars[0]
    if board.exit == "left":
        rows = [["K" if number == row else " ", *each] for number, each in enumerate(rows)]
    elif board.exit == "right":
        rows[row].append("K")
    else:
        rows.insert(0 if board.exit == "top" else len(rows), [" " * column, "K"])
    return f"{board.height} {board.width}\n{len(board.cars) - 1}\n{lines(rows)}", {}, [board]


def arrow(rng, make):
    board = make()
    rows = board.rows()
    rows[board.cars[0][2]].append(" ==>")
    return lines(rows), {}, [board]


def grids(rng, make):
    boards = [make(size=(6, 6)) for _ in range(3)]
    title = rng.choice(["", "Level {}\n"])
    texts = (title.format(number) + lines(each.rows()) for number, each in enumerate(boards, 1))
    return "\n".join(texts), {}, boards


def table(rng, make):
    board, base = make(blocks=False), rng.randrange(2)
    header = rng.choice(["car orientation col row length", "id dir x y len"]).split()
    rows = [[n, "VH"[h], str(c + base), str(r + base), str(k)] for n, h, r, c, k in board.cars]
    flags = {"size": size_of(board), "form": f"from-{base}"}
    return lines([header, *rng.sample(rows, len(rows))], rng.choice(",;\t")), flags, [board]


def json_cars(rng, make):
    board, keys = make(blocks=False), ("id", "horizontal", "y", "x", "length")
    cars = [dict(zip(keys, car, strict=True)) for car in board.cars]
    data = {"height": board.height, "width": board.width, "cars": cars}
    return json.dumps(data, indent=rng.choice([None, 2])), {"form": "from-0"}, [board]


def json_grid(rng, make):
    board = make()
    rows = rng.choice([board.rows(), [*map("".join, board.rows())]])
    return json.dumps({"board": rows}), {}, [board]


def jam(rng, make):
    board = make(special="A", size=(6, 6), side=rng.choice(["right", "bottom"]), blocks=False)
    cars = [(chr(ord("A") + number), *car[1:]) for number, car in enumerate(board.cars)]
    rows = ([str(c), str(r), "vh"[h], str(k)] for _, h, r, c, k in cars)
    return f"Jam-1\n6\n{lines(rows, ' ')}.\n", {}, [board._replace(cars=cars)]


def toml(rng, make):
    board = make(side=rng.choice(["left", "right", "top", "bottom"]))
    text = f'puzzle = "rush-hour"\nexit = "{board.exit}"\nboard = """\n{lines(board.rows())}"""\n'
    return text, {}, [board]


FORMS = [one_line, database, grid, other_marks, framed, numbered, sheet, exit_marked, arrow, grids]
FORMS += [table, json_cars, json_grid, jam, toml]


def maker(rng, usual, names):
    def make(special=usual, without="", **shape):
        return random_board(rng, special, [n for n in names if n not in without], **shape)

    return make


def as_read(puzzle):
    size, cars = (puzzle.height, puzzle.width), sorted(map(tuple, puzzle.cars))
    return Board(*size, cars, sorted(puzzle.blocks), puzzle.special, puzzle.exit)


@pytest.mark.parametrize("form", FORMS)
def test_the_special_car_may_lie_in_any_lane(form, contents):
    for seed in range(40):
        rng = random.Random(seed)
        special = rng.choice("AAX")
        text, flags, boards = form(rng, maker(rng, special, PLAIN_NAMES))
        found = contents(text, **flags)
        assert not any(isinstance(each, Exception) for each in found), (text, found)
        assert [*map(as_read, found)] == [
            each._replace(cars=sorted(each.cars), blocks=sorted(each.blocks)) for each in boards
        ], text


@pytest.mark.parametrize(
    "text", ["Beginner\ngaai\ng.ei\n..e.\n....\n", "---\n= - | # # -\n" + "# | . # | |\n" * 5]
)
def test_a_line_that_is_unlike_the_rows_of_a_square_is_no_row(text, read):
    assert read(text).height == text.count("\n") - 1


def unit_rows(rng):
    height, width = rng.randrange(3, 7), rng.randrange(3, 7)
    marks = ["=", rng.choice(".*"), "|", *rng.choices("--||#", k=height * width - 3)]
    rng.shuffle(marks)
    return ["".join(marks[left : left + width]) for left in range(0, len(marks), width)]


def test_1x1_boards(read):
    for seed in range(100):
        rows = unit_rows(random.Random(seed))
        size = f"{len(rows)}x{len(rows[0])}"
        for text in (lines(rows), "".join(rows)):
            assert [*read(text, size=size).rows] == [row.replace("*", ".") for row in rows]
