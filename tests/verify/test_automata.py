"""The five functions, against listing every short sequence of labels."""

import random
from itertools import product

from verify.automata import HIDDEN, determinise, difference, explore, minimise, reached, shortest


def by_rounds(rows, marks):
    classes = marks
    for _ in rows:
        keys = [(classes[n], *(classes[after] for after in row)) for n, row in enumerate(rows)]
        classes = [list(dict.fromkeys(keys)).index(key) for key in keys]
    return classes


def test_the_classes_are_those_of_refining_everything_in_every_round():
    for seed in range(300):
        rng = random.Random(seed)
        nodes = range(rng.randint(1, 14))
        rows = [rng.choices(nodes, k=rng.choice([1, 1, 2])) for _ in nodes]
        marks = [rng.random() < 0.15 for _ in nodes]
        edges = [[*enumerate(rows[n]), *[("marked", n)] * marks[n]] for n in nodes]
        assert minimise(edges).classes == by_rounds(rows, marks)


def random_graph(rng):
    labels = rng.choices(["a", "b", HIDDEN], k=rng.randint(2, 7))
    edges = [(rng.randrange(3), label, rng.randrange(3)) for label in labels]
    return lambda node: [(label, after) for before, label, after in edges if before == node]


def allows(graph, word):
    spots = {(0, 0)}
    for _ in range(3 * len(word)):
        for node, done in list(spots):
            for label, after in graph(node):
                if label is HIDDEN or word[done : done + 1] == (label,):
                    spots.add((after, done + (label is not HIDDEN)))
    return any(done == len(word) for _, done in spots)


def smallest(graph):
    subsets = determinise(graph)
    return minimise(explore(subsets, [subsets.first([0])]).edges).edges.__getitem__


def test_a_difference_is_a_shortest_sequence_that_one_side_lacks():
    words, lengths = [word for n in range(6) for word in product("ab", repeat=n)], set()
    for rng in map(random.Random, range(120)):
        one, other = random_graph(rng), random_graph(rng)
        ours, theirs = ({word for word in words if allows(g, word)} for g in (one, other))
        for both_ways, apart in ((False, ours - theirs), (True, ours ^ theirs)):
            found = difference(smallest(one), 0, smallest(other), 0, both_ways)
            lengths.add(length := found and len(found[0]))
            assert length == min(map(len, apart), default=None)
            assert not found or (tuple(found[0]) in apart and found[1] == (tuple(found[0]) in ours))
    assert {None, 1, 2, 3} <= lengths


def test_the_searches_meet_the_same_nodes_and_take_the_shortest_way():
    def graph(n):
        return [("double", 2 * n % 20), ("add", (n + 4) % 20)]

    evens = reached(lambda n: (after for _, after in graph(n)), [2])
    assert set(explore(graph, [2]).nodes) == evens == {2, 4, 6, 8, 10, 12, 14, 16, 18, 0}
    assert shortest(graph, [2], (12).__eq__) == (2, ["add", "double"], 12)
    assert shortest(graph, [2], (3).__eq__) is None
