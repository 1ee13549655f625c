"""Small random files of the families that have no encoder of their own, as TOML's data."""

from itertools import combinations, product

PUSH = {
    "legend": {"@": "agent", "$": "block", ".": "empty", "#": "wall"},
    "rules": ["@. -> .@", "@$. -> .@$"],
}


def _board(cells, width):
    return "\n".join("".join(cells[at : at + width]) for at in range(0, len(cells), width))


def _square(random, height, width):
    return f"r{random.randint(1, height)}c{random.randint(1, width)}"


def push(random):
    height, width = random.randint(2, 3), random.randint(3, 4)
    cells = random.choices(".$#", weights=[6, 3, 1], k=height * width)
    cells[random.randrange(len(cells))] = "@"
    goal = f"holds({_square(random, height, width)}, {random.choice(['agent', 'block'])})"
    return {"puzzle": "push-1", "board": _board(cells, width), "goal": {"reach": goal}}


def sokoban(random, metric="steps"):
    """Ragged, with any mark for floor. It may have spare goals, or be won at the start."""
    cells = random.choices(" -_.#", weights=[6, 2, 2, 1, 1], k=10)
    agent, *spots = random.sample([1, 2, 3, 7], random.choice([2, 2, 3]))
    cells[agent] = random.choice("@@+")
    goals = random.sample(sorted({*range(10)} - {agent, *spots}), len(spots))
    for box, goal in zip(spots, goals, strict=True):
        cells[box], cells[goal] = random.choice(["$.", "$.", "$.", "* "])
    rows = ("#" + row[: random.choice([4, 5, 5])] for row in _board(cells, 5).split("\n"))
    board = "\n".join(rows)
    enough = board.count("$") <= board.count(".") + board.count("+")
    data = {"puzzle": "sokoban", "metric": metric, "board": board}
    return data if enough else sokoban(random, metric)


def grid(random):
    """Some rules keep their marks, so that there may be a walker; others make and destroy them."""
    height, width = random.randint(1, 3), 3
    cells = random.choices("ab.", weights=[2, 1, 4], k=height * width)
    cells[random.randrange(len(cells))] = "@"
    rules, walks = ["@. -> .@"], random.random() < 0.5
    while len(rules) < 4:
        before = random.choices("ab..", k=random.randint(0 if walks else 1, 2))
        after = random.choice([random.choices("ab.", k=len(before)), before[::-1]])
        for side in (before, after) if walks else ():
            side.insert(random.randint(0, len(side)), "@")
        ways = random.choice(["", "", "left: ", "up right: ", "down, left: "])
        rules += [f"{ways}{''.join(before)} -> {''.join(after)}"] * (before != after)
    return {
        "puzzle": "grid",
        "legend": {"@": "agent", "a": "apple", "b": "box", ".": "empty"},
        "rules": rules,
        **random.choice([{}, {"agent": "@"}]),
        "board": _board(cells, width),
        "goal": {"reach": f"holds({_square(random, height, width)}, {random.choice(_GOALS)})"},
    }


_GOALS = ["agent", "apple", "box"]


def tokens(random, kind="sliding-tokens"):
    vertices = [f"v{i}" for i in range(random.randint(4, 8))]
    pairs = random.sample(list(combinations(vertices, 2)), len(vertices) + random.randint(-1, 1))

    def independent(most):
        chosen = []
        for v in random.sample(vertices, len(vertices)):
            chosen += [v] * all((u, v) not in pairs and (v, u) not in pairs for u in chosen)
        return chosen[:most]

    held = independent(3)
    return {
        "puzzle": kind,
        "edges": [f"{u} -- {v}" for u, v in pairs],
        "isolated": [v for v in vertices if not any(v in pair for pair in pairs)],
        "tokens": held,
        "goal": {"reach": " and ".join(f"holds({v}, token)" for v in independent(len(held)))},
    }


def blocks(random, metric="steps"):
    height, width = 3, random.randint(3, 4)
    cells = dict.fromkeys(product(range(height), range(width)), ".")
    shapes = [[(0, 0)], [(0, 0), (0, 1)], [(0, 0), (1, 0)], [(0, 1), (1, 0), (1, 1)]]
    for letter in "ABCDE#":
        shape = random.choice(shapes[:1] if letter == "#" else shapes)
        top, left = random.randrange(height - 1), random.randrange(width - 1)
        squares = [(top + r, left + c) for r, c in shape]
        if all(cells[square] == "." for square in squares):
            cells |= dict.fromkeys(squares, letter)
    return {
        "puzzle": "sliding-blocks",
        "metric": metric,
        "board": _board(list(cells.values()), width),
        "goal": {"reach": f"at(A, {_square(random, height, width)})"},
    }


def rules(random):
    """Moves with no needs, with several values, and that set cells which they do not need."""
    cells = {name: random.choice("xyz") for name in "abcd"} | {"x": "x", "y": "y", "z": "z"}

    def terms(least, values):
        named = random.sample("abcd", random.randint(least, 2))
        return " ".join(f"{c}={'|'.join(random.sample('xyz', values()))}" for c in named)

    moves = [
        f"m{i}: {terms(0, lambda: random.choice([1, 1, 2]))} -> {terms(1, lambda: 1)}"
        for i in range(random.randint(4, 8))
    ]
    goal = " and ".join(f"holds({c}, {random.choice('xyz')})" for c in random.sample("abcd", 2))
    moves.append("idle: x=x -> x=x")
    return {"puzzle": "rules", "moves": moves, "cells": cells, "goal": {"reach": goal}}


MAKERS = {
    "push-1": push,
    "grid": grid,
    "sliding tokens": tokens,
    "jumping tokens": lambda random: tokens(random, "jumping-tokens"),
    "blocks in steps": blocks,
    "blocks in moves": lambda random: blocks(random, "moves"),
    "rules": rules,
}
LEVELS = {
    "sokoban in steps": sokoban,
    "sokoban in pushes": lambda random: sokoban(random, "pushes"),
}
