import random
from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from gadgetcheck.assembly.loading import load_gadget
from gadgetcheck.pictures import planar
from gadgetcheck.pictures.layout import lay_out
from gadgetcheck.pictures.palette import RADIUS
from gadgetcheck.pictures.placement import place
from gadgetcheck.pictures.wires import distance, route


def crossing_pairs(at, links):
    def side(a, b, c):
        return ((at[b] - at[a]).conjugate() * (at[c] - at[a])).imag

    return sum(
        side(a, b, c) * side(a, b, d) < 0 and side(c, d, a) * side(c, d, b) < 0
        for (a, b), (c, d) in combinations(links, 2)
        if len({a, b, c, d}) == 4
    )


def clearance(at, links):
    return min(distance(at[v], at[a], at[b]) for v in at for a, b in links if v not in (a, b))


def drawn(graph, outer=()):
    links = [(str(a), str(b)) for a, b in graph.edges]
    return lay_out([str(node) for node in graph], links, [str(node) for node in outer]), links


def random_planar(seed):
    rng, graph = random.Random(seed), nx.empty_graph(30)
    for _ in range(25 + 15 * seed):
        graph.add_edge(*(edge := rng.sample(range(30), 2)))
        if not nx.is_planar(graph):
            graph.remove_edge(*edge)
    return graph


@pytest.mark.parametrize(
    "graph",
    [
        nx.path_graph(3),
        nx.complete_graph(4),
        nx.icosahedral_graph(),
        nx.complete_bipartite_graph(2, 12),
        nx.balanced_tree(3, 4),
        nx.cartesian_product(nx.cycle_graph(3), nx.path_graph(20)),
        *map(random_planar, range(6)),
    ],
)
def test_a_planar_graph_has_no_crossing_and_no_token_on_an_edge(graph):
    at, links = drawn(graph)
    assert crossing_pairs(at, links) == 0
    assert clearance(at, links) > 2 * RADIUS


def test_a_reduced_instance_is_neither_cramped_nor_sprawling(data):
    puzzle = load_gadget(data / "subway" / "reduced-or-yes.toml").puzzle
    at, links = drawn(nx.Graph(edge[:2] for edge in puzzle.edges))
    points = np.array(list(at.values()))
    assert crossing_pairs(at, links) == 0 and clearance(at, links) > 2 * RADIUS
    assert np.ptp(points.real) * np.ptp(points.imag) < 6 * len(at)


@pytest.mark.parametrize("graph", [nx.complete_graph(6), nx.petersen_graph()])
def test_other_graphs_cross_but_keep_their_vertices_apart(graph):
    at, links = drawn(graph)
    assert crossing_pairs(at, links) > 0
    assert min(abs(a - b) for a, b in combinations(at.values(), 2)) > 4 * RADIUS


def test_the_last_resort_is_crossing_free_too():
    graph = nx.dodecahedral_graph()
    points = planar._on_grid(planar.faces_of(graph, []), len(graph))
    assert crossing_pairs(dict(enumerate(points)), list(graph.edges)) == 0


@pytest.mark.parametrize("outer", ["abcd", "adcb", "acbd"])
def test_ports_go_clockwise_round_the_outside(outer):
    at, _ = drawn(nx.Graph([*(("hub", end) for end in "abcd")]), outer)
    angles = {end: np.angle((at[end] - at["hub"]) / (at["a"] - at["hub"])) for end in "bcd"}
    assert "a" + "".join(sorted(angles, key=lambda end: angles[end] % (2 * np.pi))) == outer


def test_positions_are_kept_up_to_scale_and_the_rest_are_fitted_in():
    positions = {"a": (0, 0), "b": (100, 0), "c": (100, 300)}
    links = [("a", "b"), ("b", "c"), ("c", "d")]
    at = place("abcd", links, positions, [], 0)
    assert (at["c"] - at["a"]) / (at["b"] - at["a"]) == pytest.approx(1 - 3j)
    assert clearance(at, links) > 0.9
    turned = place("abcd", links, positions, [], 90)
    assert turned["b"] - turned["a"] == pytest.approx(1j)


def test_wires_keep_off_each_other_and_off_vertices_in_their_way():
    wires = route([(0, 1), (1, 0), (1, 2), (0, 2)], gap=0.3, room=0.3)
    middles = [wire[len(wire) // 2] for wire in wires]
    assert abs(middles[0] - middles[1]) == pytest.approx(0.3)
    assert (wires[1][0], wires[1][-1]) == (1, 0)
    assert min(abs(point - 1) for point in wires[3]) > 0.29
