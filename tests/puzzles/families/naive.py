"""What each newer family means, read from a file's data. It shares no code with the product.

Each function gives the start, the positions one move from a position, and the test of an atom.
"""

import re

from tests.naive.checking import drawn, gadget_of

STEPS = {"left": (0, -1), "right": (0, 1), "up": (-1, 0), "down": (1, 0)}


def squares(board):
    rows = enumerate(board.split(), 1)
    return {(r, c): mark for r, row in rows for c, mark in enumerate(row, 1)}


def square(name):
    return tuple(map(int, re.findall(r"\d+", name)))


def by_the_checker(data):
    gadget = gadget_of(data)

    def moves(position):
        return (step.after for step in gadget.steps(position))

    return drawn(gadget), moves, lambda position, *words: gadget.atom("holds", *words)(position)


def tokens(data):
    edges = {frozenset(edge.split(" -- ")) for edge in data["edges"]}
    vertices = {vertex for edge in edges for vertex in edge} | set(data["isolated"])

    def moves(held):
        for old in held:
            for new in vertices - held:
                reaches = data["puzzle"] == "jumping-tokens" or {old, new} in edges
                if reaches and not any({new, other} in edges for other in held - {old}):
                    yield held - {old} | {new}

    return frozenset(data["tokens"]), moves, lambda held, vertex, _: vertex in held


def blocks(data):
    """Only A, which the goal names, is told from the other blocks of its shape."""
    board = squares(data["board"])
    floor = {at for at, mark in board.items() if mark != "#"}
    start = frozenset(
        (letter == "A", frozenset(at for at in board if board[at] == letter))
        for letter in set(board.values()) - set(".#")
    )

    def moves(position):
        for block in position:
            room = floor - {at for _, other in position - {block} for at in other}
            places = [block[1]]
            for place in places if data["metric"] == "moves" else places[:1]:
                for down, right in STEPS.values():
                    moved = frozenset((r + down, c + right) for r, c in place)
                    if moved <= room and moved not in places:
                        places.append(moved)
                        yield position - {block} | {(block[0], moved)}

    def at(position, _, cell):
        return any(is_a and min(place) == square(cell) for is_a, place in position)

    return start, moves, at


class Level:
    """A position is the agent's square and the boxes'."""

    def __init__(self, board):
        marks = {(r, c): m for r, row in enumerate(board.split("\n")) for c, m in enumerate(row)}
        self.floor = {at for at in marks if marks[at] != "#"}
        self.goals = {at for at in marks if marks[at] in ".*+"}
        (agent,) = (at for at in marks if marks[at] in "@+")
        self.start = agent, frozenset(at for at in marks if marks[at] in "$*")

    def steps(self, position):
        """By their letters in a solution."""
        ((r, c), boxes), found = position, {}
        for word, (down, right) in STEPS.items():
            near, far = (r + down, c + right), (r + 2 * down, c + 2 * right)
            if near in self.floor - boxes:
                found[word[0]] = near, boxes
            elif near in boxes and far in self.floor - boxes:
                found[word[0].upper()] = near, boxes - {near} | {far}
        return found

    def pushes(self, position):
        walked = [position]
        for each in walked:
            for letter, after in self.steps(each).items():
                if letter.isupper():
                    yield after
                elif after not in walked:
                    walked.append(after)

    def is_won_by(self, lurd):
        position = self.start
        for letter in lurd:
            position = self.steps(position)[letter]
        return position[1] <= self.goals


def sokoban(data):
    level = Level(data["board"])
    moves = level.pushes if data["metric"] == "pushes" else lambda p: level.steps(p).values()
    return level.start, moves, lambda position: position[1] <= level.goals


MEANINGS = {
    "sokoban": sokoban,
    "grid": by_the_checker,
    "push-1": by_the_checker,
    "sliding-tokens": tokens,
    "jumping-tokens": tokens,
    "sliding-blocks": blocks,
    "rules": by_the_checker,
}


def explore(data):
    """The length of a shortest solution or None, and for each position its depth and choices."""
    start, moves, test = MEANINGS[data["puzzle"]](data)
    atoms = re.findall(r"\((\w+), (\w+)\)", data["goal"]["reach"]) if "goal" in data else [()]
    depths, pending, shape = {start: 0}, [start], []
    for position in pending:
        shape.append((depths[position], len(after := set(moves(position)))))
        for new in after - depths.keys():
            depths[new] = depths[position] + 1
            pending.append(new)
    wins = [depths[p] for p in pending if all(test(p, *atom) for atom in atoms)]
    return min(wins, default=None), sorted(shape)
