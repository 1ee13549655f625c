"""Lettered Rush Hour boards, as a grid or as one line."""

from math import isqrt

from puzzles.errors import InputError
from puzzles.grid import Cell
from puzzles.rush_hour import Car, RushHour


def read_lettered(text: str, special: str | None = None, exit: str | None = None) -> RushHour:
    rows = text.split()
    if len(rows) == 1 and (side := isqrt(len(rows[0]))) ** 2 == len(rows[0]):
        rows = [rows[0][left : left + side] for left in range(0, side * side, side)]
    if not rows or any(len(row) != len(rows[0]) for row in rows):
        raise InputError("a board needs rows that all have the same length")
    cells: dict[str, list[Cell]] = {}
    for r, row in enumerate(rows):
        for c, letter in enumerate(row):
            if letter not in ".o":
                cells.setdefault("#" if letter == "x" else letter, []).append((r, c))
    blocks = cells.pop("#", [])
    cars = []
    for name, covered in sorted(cells.items()):
        car = Car(name, covered[0][0] == covered[-1][0], *covered[0], len(covered))
        if len(covered) < 2 or car.cells(car.offset) != covered:
            raise InputError(f"car {name} is not a straight run of two or more cells")
        cars.append(car)
    return RushHour(len(rows), len(rows[0]), cars, blocks, special or "A", exit or "right")


def write_lettered(board: RushHour) -> str:
    grid = [["."] * board.width for _ in range(board.height)]
    for row, column in board.blocks:
        grid[row][column] = "x"
    for car in board.cars:
        for row, column in car.cells(car.offset):
            grid[row][column] = car.name
    return "".join("".join(row) + "\n" for row in grid)
