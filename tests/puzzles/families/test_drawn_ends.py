"""Rush Hour boards whose cars are drawn by their ends."""

import random

import pytest

from puzzles.errors import InputError
from puzzles.families.rush_hour import Car
from puzzles.files.puzzle_file import read_puzzle
from puzzles.text.documents import parse_document


def board(*rows, keys='special = ""'):
    drawn = "\n".join(rows)
    return read_puzzle(parse_document(f'puzzle = "rush-hour"\n{keys}\nboard = """\n{drawn}\n"""'))


@pytest.mark.parametrize("seed", range(20))
def test_any_board_reads_back_as_it_was_drawn(seed):
    rng, side = random.Random(seed), 18
    grid, cars = [[rng.choice("........#") for _ in range(side)] for _ in range(side)], set()
    for _ in range(2000):
        across, row, column = rng.random() < 0.5, rng.randrange(side), rng.randrange(side)
        car = Car(f"r{row + 1}c{column + 1}", across, row, column, rng.choice([2, 2, 2, 3, 4]))
        cells = car.cells(car.offset)
        if all(max(cell) < side and grid[cell[0]][cell[1]] == "." for cell in cells):
            first, middle, last = "<->" if across else "^|v"
            for (r, c), mark in zip(cells, first + middle * (car.length - 2) + last, strict=True):
                grid[r][c] = mark
            cars.add(car)
    read = board(*map((" " * (seed % 2)).join, grid))
    assert len(cars) > 60 and set(read.cars) == cars
    assert read.blocks == {(r, c) for r in range(side) for c in range(side) if grid[r][c] == "#"}


def test_letters_name_cars_among_the_others():
    read = board("<>^.", "AAv.", "<=>.", "VV..", keys="")
    assert [*read.index] == ["A", "V", "r1c1", "r1c3", "r3c1"] and read.special == "A"
    assert read.replay(["r3c1+1", "V+2"]) == (0, 2, 0, 0, 1)


def test_v_is_a_letter_where_there_are_no_arrows():
    assert board("vv.", "AA.").cars[1] == Car("v", True, 0, 0, 2)


@pytest.mark.parametrize(
    ("rows", "line", "cause"),
    [
        (("<>.", "<.>"), 5, "the < at r2c1 has no > to end its car"),
        (("<>>", "..."), 4, "the > at r1c3 has no < to begin its car"),
        (("<><", ">.."), 4, "the < at r1c3 has no > to end"),
        (("<>.", "..^"), 5, r"the \^ at r2c3 has no v to end"),
        (("^..", "V.."), 4, r"the \^ at r1c1 has no v to end"),
        (("<>.", "vv."), 5, r"the v at r2c1 has no \^ to begin"),
        (("<|>", "..."), 4, "the < at r1c1 has no > to end"),
        (("<>-", "..."), 4, "the - at r1c3 has no < to begin"),
        (("<>.", "<>.", "<> "), 6, "this row has 2 cells"),
        (("<>.", "A.."), 5, "car A covers only one cell"),
    ],
)
def test_a_bad_drawing_gets_its_line_and_the_cause(rows, line, cause):
    with pytest.raises(InputError, match=cause) as caught:
        board(*rows)
    assert caught.value.line == line
