"""Seeded instances of any size, as the text of their files."""

from random import Random

import tomli_w

COVERED = 0.65


def wide_board(side: int, seed: int) -> str:
    """Cars at random on two thirds of the squares, and none ahead of A in its own lane."""
    random, exit_row = Random(seed), (side - 1) // 2
    cars, taken = [f"A: r{exit_row + 1}c1 horizontal 2"], {(exit_row, 0), (exit_row, 1)}
    while len(taken) < COVERED * side * side:
        horizontal, length = random.random() < 0.5, random.choice([2, 2, 3])
        lane, offset = random.randrange(side), random.randrange(side - length + 1)
        cells = [(lane, i) if horizontal else (i, lane) for i in range(offset, offset + length)]
        if not (horizontal and lane == exit_row) and taken.isdisjoint(cells):
            (row, column), way = cells[0], "horizontal" if horizontal else "vertical"
            cars.append(f"c{len(cars)}: r{row + 1}c{column + 1} {way} {length}")
            taken.update(cells)
    size = f"{side}x{side}"
    return tomli_w.dumps(
        {"puzzle": "rush-hour", "special": "A", "exit": "right", "size": size, "cars": cars}
    )


def chain_of_ors(length: int) -> str:
    """Each OR has a free input, so the states grow exponentially. The last is never unsatisfied."""
    edges = [f"e{i}: v{i} -> v{i + 1} blue" for i in range(length)]
    edges += [f"f{i}: x -> v{i + 1} blue" for i in range(length)]
    never = f"not into(e{length - 1}, v{length}) and not into(f{length - 1}, v{length})"
    data = {"puzzle": "ncl", "edges": edges, "free": ["x", "v0"], "claims": [{"never": never}]}
    return tomli_w.dumps(data)


def without_a_goal(kind: str, rows: str) -> str:
    """Search has to see all its states."""
    board = "\n".join(rows.split())
    return tomli_w.dumps({"puzzle": kind, "board": board, "goal": {"reach": "false"}})
