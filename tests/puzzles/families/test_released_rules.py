"""The five first puzzles, against the rules that they had before there was a table of moves."""

import pytest
from hypothesis import given, settings

from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.families.keys.graphs import Arc
from puzzles.model.game import Game
from tests.samples import OPEN, RELEASED, randoms, reachable


def slides(board, state):
    taken = {
        cell: i for i, (car, at) in enumerate(zip(board.cars, state, strict=True))
        for cell in car.cells(at)
    } | dict.fromkeys(board.blocks)  # fmt: skip
    for i, car in enumerate(board.cars):
        last = (board.width if car.horizontal else board.height) - car.length
        for new in range(last + 1):
            way = range(min(new, state[i]), max(new, state[i]) + 1)
            clear = all(taken.get(cell, i) == i for at in way for cell in car.cells(at))
            if clear and new != state[i] and (board.metric == "slides" or len(way) == 2):
                yield f"{car.name}{new - state[i]:+d}", {i: new}


def turns(graph, state):
    for i, edge in enumerate(graph.edges):
        flips = [flip ^ (j == i) for j, flip in enumerate(state)]
        inflow = dict.fromkeys(graph.vertices, 0)
        for other, flip in zip(graph.edges, flips, strict=True):
            inflow[other.tail if flip else other.head] += 2 if other.colour == "blue" else 1
        if all(v in graph.free or inflow[v] >= graph.minimums.get(v, 2) for v in inflow):
            yield edge.name, {i: flips[i]}


def crossings(puzzle, state):
    outside, special = puzzle.outside, puzzle.special_token
    for move, tail, head, colour, counter, turn in puzzle.tracks():
        if tail != outside:
            token, left_behind = state[tail], 0
        elif not move.endswith("*"):
            token, left_behind = colour, state[tail] + 1
        elif special not in state[: puzzle.places]:
            token, left_behind = special, state[tail] + 1
        else:
            continue
        has_room = state[head] > 0 if head == outside else state[head] == 0
        if has_room and token in (colour, special if colour == puzzle.special_colour else None):
            changes = {tail: left_behind, head: state[head] - 1 if head == outside else token}
            if counter is None:
                yield move, changes
            elif state[counter] + turn in puzzle.values(counter):
                yield move, changes | {counter: state[counter] + turn}


def assert_same_successors(puzzle):
    rules = {"rush-hour": slides, "ncl": turns}.get(puzzle.kind, crossings)
    for state in reachable(Game.of(puzzle))[:60]:
        expected = [
            (move, tuple(changes.get(cell, old) for cell, old in enumerate(state)))
            for move, changes in rules(puzzle, state)
        ]
        assert sorted(puzzle.successors(state)) == sorted(expected)
        assert {m.name for m in puzzle.moves if m.is_possible(state)} == dict(expected).keys()


@pytest.mark.parametrize("kind", RELEASED | OPEN)
@given(random=randoms)
def test_the_table_has_exactly_the_moves_of_the_rules(kind, random):
    assert_same_successors((RELEASED | OPEN)[kind](random))


@settings(max_examples=15)
@given(random=randoms)
def test_a_vertex_of_many_edges_with_any_inflow(random):
    colours = random.choices(["red", "blue"], k=random.choice([5, 10]))
    edges = [Arc(f"e{i}", random.choice("xxxv"), "v", colour) for i, colour in enumerate(colours)]
    edges.append(Arc("out", "v", "x", "red"))
    assert_same_successors(ConstraintLogic(edges, ["x"], minimums={"v": random.randint(0, 5)}))
