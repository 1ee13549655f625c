from collections import Counter
from itertools import pairwise
from random import Random

import networkx as nx
import pytest

from benchmarks.trying.samples import tangled_instances
from benchmarks.trying.trials import planarising_keeps_verdict
from gadgetcheck import load, reduce, solve
from gadgetcheck.reduction.crossings import crossings
from gadgetcheck.reduction.crossover import Crossover
from gadgetcheck.reduction.kit import CROSSOVER, SMALL, Kit
from puzzles.errors import InputError

# Planar and safe, since x and y hold on to the red edges that a and b would need to turn.
FROZEN = """puzzle = "ncl"
edges = [
  "e: p -> x red", "f: p -> r red", "g: x -> v blue", "h: v -> x red", "i: v -> r red",
  "j: q -> y red", "k: q -> s red", "l: y -> w blue", "m: w -> y red", "n: w -> s red",
]
free = ["r", "s"]
ports = [
  { name = "a", stubs = "a: outside -> p blue" }, { name = "b", stubs = "b: outside -> q blue" },
  { name = "c", stubs = "c: outside -> s blue" }, { name = "d", stubs = "d: outside -> r blue" },
]
"""


@pytest.fixture(scope="module")
def crossover():
    return Crossover(Kit.load("small").crossover())


@pytest.mark.parametrize("seed", range(15))
def test_with_a_rigid_wheel_at_each_crossing_the_graph_is_planar(seed):
    random = Random(seed)
    edges = [tuple(random.sample(range(9), 2)) for _ in range(30)]
    found, graph = crossings(edges), nx.Graph()
    assert set(Counter(number for each in found for number in each).values()) <= {2}
    for (tail, head), crossed in zip(edges, found, strict=True):
        stops = [tail]
        for number in crossed:
            wire = int((number, 0) in graph)
            nx.add_cycle(graph, [(number, port) for port in range(4)])
            nx.add_star(graph, [(number, port) for port in ("hub", 0, 1, 2, 3)])
            stops += [(number, wire), (number, wire + 2)]
        graph.add_edges_from(list(pairwise([*stops, head]))[::2])
    assert nx.is_planar(graph) and any(found) != nx.is_planar(nx.Graph(edges))


def test_the_classic_graphs_get_one_crossing():
    for graph in nx.complete_graph(5), nx.complete_bipartite_graph(3, 3):
        assert sum(map(len, crossings(list(graph.edges)))) == 2


@pytest.mark.parametrize("seed", [0, 2, 3, 4])
def test_a_random_instance_keeps_its_verdict(crossover, seed):
    logic = next(tangled_instances(Random(seed), solvable=seed % 2 == 0))
    assert planarising_keeps_verdict(logic, crossover)


def test_solutions_go_through_a_crossover_to_the_graph_and_back(examples):
    logic = load(examples / "ncl" / "tangled.toml")
    reduction, solution = reduce(logic, "subway", gadgets="small"), solve(logic).moves
    lifted, graph = reduction.lift(solution), reduction.puzzle
    assert graph.won(graph.replay(lifted)) and reduction.project(lifted) == solution
    assert logic.won(logic.replay(reduction.project(solve(graph, engine="bfs").moves)))
    assert nx.is_planar(nx.Graph([edge[:2] for edge in graph.edges]))
    assert reduction.notes == ["The graph is not planar, so it has 1 crossover."]
    with pytest.raises(InputError, match=r"not planar.*--gadgets small"):
        reduce(logic, "subway")


def test_a_crossover_that_fails_is_refused(written):
    text = (SMALL / CROSSOVER).read_text()
    data = written(text).document
    ends = [stub.split()[-2] for port in data["ports"] for stub in port["stubs"]]
    first, second = (f'name = "{port["name"]}"' for port in data["ports"][:2])
    swapped = text.split("[[ports]]")
    swapped[1:3] = swapped[2], swapped[1]
    assert first in swapped[2] and second in swapped[1]
    for damaged, message in (
        (text.replace("edges =", f"free = {ends}\nedges =", 1), "never point out"),
        ("[[ports]]".join(swapped), "in order"),
        (FROZEN, "let each wire turn"),
    ):
        with pytest.raises(InputError, match=message):
            Crossover(written(damaged))
