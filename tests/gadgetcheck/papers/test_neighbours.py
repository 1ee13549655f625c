from gadgetcheck import check
from gadgetcheck.assembly.reading import read_gadget
from gadgetcheck.papers.brunner.neighbours import pairings_to_glue
from gadgetcheck.reduction.kit import Kit


def pairings(folder=None):
    return [glue() for glue in pairings_to_glue(Kit.load(folder))]


def failures(document):
    results = check(read_gadget(document), engine="bfs")
    assert {result.claim[0] for result in results} == {"e", "v"}
    return [result for result in results if result.verdict != "proved" or result.vacuous]


def test_each_gadget_meets_the_assumptions_of_each_neighbour():
    documents = pairings()
    assert len({document.source for document in documents}) == 2 * (3 + 3 + 1)
    for document in documents:
        assert len(document.data["assume"]) == (1 if "win" in document.source else 3)
        assert not failures(document)


def test_a_leak_in_the_edge_refutes_what_a_vertex_assumes(altered):
    folder = altered("edge", '"out -> x orange",', '"out -> x orange", "p1 -> r4 orange",')
    document = next(each for each in pairings(folder) if each.source == "edge.top = and.blue")
    dead_end, other_way_in = (each for each in failures(document) if each.claim[0] == "v")
    assert "is a dead end" in dead_end.claim and "e.p1>e.r4" in dead_end.moves
    assert "no other way in" in other_way_in.claim and other_way_in.verdict == "refuted"
