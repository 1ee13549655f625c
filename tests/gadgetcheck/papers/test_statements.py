import pytest
from hypothesis import given

from encoders.instances.boards import AllBoards
from encoders.instances.trees import AllTrees
from encoders.unrolling import Formula, Unrolling
from gadgetcheck.assembly.loading import load_gadget
from gadgetcheck.papers.brunner import rectangles, statements, vertices, walks
from gadgets import LIBRARY
from tests.samples import randoms
from verify.answers import EngineError
from verify.engines.search.space import Space
from verify.engines.symbolic.solver import Solver


def test_another_idea_of_validity_is_not_figure_1():
    assert vertices.valid_vertices().outcome.verdict == "proved"
    outcome = vertices.valid_vertices(lambda colours: len(colours) <= 3).outcome
    assert (outcome.verdict, outcome.reason[-8:]) == ("refuted", "0+3, 3+0")


def test_one_more_edge_refutes_lemma_3_4():
    assert walks.walks_on_trees(4).outcome.verdict == "proved"
    found = walks.walks_on_trees(4, extra_edge=True)
    graph = found.gadget.puzzle
    assert found.outcome.verdict == "refuted"
    assert graph.replay(found.outcome.answer.moves) != graph.start


@given(random=randoms)
def test_the_family_of_trees_allows_the_moves_that_the_rules_do(random):
    family, solver = AllTrees(5), Solver()
    play = Unrolling(family.system, Formula(solver.add))
    first = dict(zip(family.system.atoms, play.frames[0], strict=True))
    wishes = [random.choice(list(ends.values())) for ends in family.ends.values()]
    for bits in (*family.colour.values(), *family.first[1:]):
        wishes += [bits[0] * random.choice([1, 1, 1, -1]), *(-bit for bit in bits[1:])]
    wishes += [x * random.choice([1, -1]) for x in (family.oriented, *family.outward.values())]
    for wish in wishes:
        solver.add([first[wish] if wish > 0 else -first[-wish]])
    graph = family.instance(wishes, None)
    plays = [((), graph.start)]
    for _ in range(4):
        solver.add(play.extend())
        plays = [((*moves, m), s) for moves, state in plays for m, s in graph.successors(state)]
    found = set()
    while solver.solve():
        true = set(solver.model())
        found.add(tuple(play.read(list(true))[1]))
        solver.add(
            [-step[x] for step in play.steps for x in family.system.actions if step[x] in true]
        )
    assert found == {moves for moves, _ in plays}


@pytest.mark.parametrize("local", [False, True])
def test_one_block_refutes_theorem_5_1(local):
    assert rectangles.rectangles(4, local).outcome.verdict == "proved"
    found = rectangles.rectangles(4, local, one_block=True)
    assert found.outcome.verdict == "refuted"
    assert not rectangles.is_rectangle(rectangles.accessible(found.gadget.puzzle))


@pytest.mark.parametrize("control", [walks.control, rectangles.control])
def test_a_control_fails_if_nothing_is_broken(control):
    assert (control().outcome.verdict, control(False).outcome.verdict) == ("proved", "refuted")


def test_a_wrong_idea_of_access_does_not_fit_the_rules():
    class Sideways(AllBoards):
        def points_at(self, cell):
            return ((other, -points) for other, points in super().points_at(cell))

    assert rectangles.model_of_access(Sideways).outcome.verdict == "refuted"


def test_a_search_that_misses_moves_is_contradicted_by_sat(monkeypatch):
    gadget, successors = load_gadget(LIBRARY / "and.toml"), Space.moves
    assert statements.checked_twice("", gadget, gadget.claims[0]).outcome.verdict == "proved"
    monkeypatch.setattr(Space, "moves", lambda *a: (s for s in successors(*a) if s[0] != "u1>n"))
    gadget = load_gadget(LIBRARY / "and.toml")  # What was confirmed of the first is remembered.
    with pytest.raises(EngineError, match="disagree"):
        statements.checked_twice("", gadget, gadget.claims[0])
