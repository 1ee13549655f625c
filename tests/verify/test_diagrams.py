"""Search on decision diagrams, against search that lists each position."""

from random import Random

import pytest

import gadgetcheck
from tests.far_goals import MAKERS, chessboard
from tests.samples import answered, loaded, searched, to_win
from verify.answers import OUT_OF_MEMORY, Limits
from verify.engines import deciding
from verify.engines.diagrams import coding, engine


def switches(count, goal, kind="sliding-tokens"):
    """Each token is alone on an edge, so sliding gives 2 ** count positions."""
    edges = [f"a{n} -- b{n}" for n in range(count)]
    tokens = [f"a{n}" for n in range(count)]
    return loaded({"puzzle": kind, "edges": edges, "tokens": tokens, "goal": {"reach": goal}})


def all_over(count):
    return " and ".join(f"holds(b{n}, token)" for n in range(count))


@pytest.mark.parametrize("kind", MAKERS)
def test_lengths_and_counts_are_those_of_plain_search(kind):
    random = Random(kind)
    for _ in range(4):
        query = to_win(MAKERS[kind](random))
        truth, answer = searched(query), answered(query, "bdd")
        assert (answer.engine, answer.unreachable) == ("bdd", truth.unreachable)
        if truth.unreachable:
            assert answer.states == truth.states
        else:
            assert answer.optimal and len(answer.moves) == len(truth.moves)


def test_positions_are_counted_exactly_past_any_machine_word():
    both_ends = switches(70, "holds(a0, token) and holds(b0, token)")
    solution = gadgetcheck.solve(both_ends, engine="bdd")
    assert (solution.verdict, solution.states) == ("unsolvable", 2**70)
    assert gadgetcheck.solve(switches(70, all_over(70)), engine="bdd").length == 70


def test_too_few_nodes_give_a_true_bound_and_never_a_verdict():
    query, ends = to_win(switches(24, all_over(24))), set()
    for budget in (0, 20_000, 200_000, 400_000, 800_000, 1 << 24):
        *reports, last = engine.search(query, Limits(memory=budget + 1))
        assert not any(each.unreachable or each.lower_bound > 24 for each in (*reports, last))
        ends.add(last.stopped or len(last.moves))
    assert ends == {OUT_OF_MEMORY, 24}


def test_the_widest_position_is_searched_and_a_wider_one_is_unknown():
    def solved(bits):
        edges, unused = ["a -- b"], [f"v{n}" for n in range(bits - 2)]
        table = {"puzzle": "sliding-tokens", "edges": edges, "isolated": unused, "tokens": ["a"]}
        return gadgetcheck.solve(loaded(table | {"goal": {"reach": "empty(a)"}}), engine="bdd")

    assert solved(coding.MOST_BITS).length == 1
    wider = solved(coding.MOST_BITS + 1)
    assert wider.verdict == "unknown" and "too many for a diagram" in wider.reason


@pytest.mark.parametrize("kind", ["sliding-tokens", "jumping-tokens"])
def test_auto_answers_by_diagrams_what_no_search_could_list(kind, monkeypatch):
    monkeypatch.setattr(deciding, "answers", lambda *_: iter(()))
    monkeypatch.setattr("verify.children.FORK", True)
    solution = gadgetcheck.solve(switches(40, "not empty(a0) and not empty(b0)", kind))
    assert (solution.verdict, solution.engine, solution.states) == ("unsolvable", "bdd", 2**40)


def test_auto_leaves_a_wide_graph_to_the_other_engines():
    assert not [*engine.search_if_narrow(to_win(loaded(chessboard(30, 2))), Limits())]


def test_a_certificate_rests_on_other_evidence(tmp_path, no_checker):
    few, many = switches(5, all_over(5)), switches(30, all_over(3))
    for name, puzzle in (("few", few), ("many", many)):
        assert gadgetcheck.solve(puzzle, engine="bdd", certificate=tmp_path / name).optimal
        assert [each.verdict for each in gadgetcheck.recheck(tmp_path / name)] == ["confirmed"]
