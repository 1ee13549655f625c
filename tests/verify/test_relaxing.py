"""MaxSAT on a relaxation of Rush Hour, against search, and its certificates against forgery."""

import json

import pytest
from hypothesis import given

import gadgetcheck
from puzzles.model.conditions import equals
from puzzles.model.game import Game
from tests.samples import answered, randoms, rush_hour, searched
from verify.answers import Limits
from verify.engines.deciding import answers
from verify.engines.symbolic import relaxing
from verify.queries import Reach

BOARD = "BB...O\nP..Q.O\nPAAQ.O\nP..Q..\nC...DD\nC.RRR.\n"


@pytest.mark.parametrize("metric", ["slides", "steps"])
@given(random=randoms)
def test_it_finds_the_length_that_search_finds_for_any_car(metric, random):
    board = rush_hour(random, metric)
    for car in range(len(board.cars)):
        places = random.sample(
            board.values(car), random.choice([1, 1, 2][: len(board.values(car))])
        )
        query = Reach(Game.of(board), equals(car, *places))
        truth, answer = searched(query), answered(query, "maxsat", 12)
        if truth.moves is None or len(truth.moves) > 12:
            assert (answer.moves, answer.lower_bound, answer.unreachable) == (None, 13, False)
        else:
            assert (len(answer.moves), answer.optimal) == (len(truth.moves), True)


def test_a_plan_in_few_steps_comes_with_no_claim_to_be_shortest(monkeypatch):
    monkeypatch.setattr(relaxing, "SECONDS_WITHOUT_A_PLAN", -1)
    monkeypatch.setattr(relaxing, "FIRST_HORIZON", 20)
    board = gadgetcheck.load(BOARD, metric="steps")
    reports = answers(Reach(Game.of(board), board.goal), "maxsat", Limits())
    early, last = (report for report in reports if report.moves)
    assert board.won(board.replay(early.moves))
    assert (early.lower_bound, last.lower_bound, len(last.moves)) == (0, 16, 16)


@pytest.fixture
def certified(tmp_path):
    assert gadgetcheck.solve(BOARD, engine="maxsat", certificate=tmp_path).length == 8
    manifest = json.loads((tmp_path / "certificate.json").read_text())

    def verdict_with(change):
        change(manifest["evidence"][0]["relaxed"]["lessons"])
        (tmp_path / "certificate.json").write_text(json.dumps(manifest))
        return gadgetcheck.recheck(tmp_path)[0]

    return verdict_with


def test_its_certificate_is_confirmed_but_not_with_lessons_missing(certified):
    assert certified(lambda lessons: None).verdict == "confirmed"
    assert certified(list.clear).verdict == "rejected"


@pytest.mark.parametrize(
    "lesson",
    [["A", "r4c1"], ["A", "r3c4", "Q"], ["C", "r1c1", "P"], ["A", "r3c2", "A"], ["A"], [1, 2], 3],
)
def test_a_lesson_that_real_plans_need_not_obey_is_refused(certified, lesson):
    found = certified(lambda lessons: lessons.append(lesson))
    assert (found.verdict, "lessons" in found.reason) == ("rejected", True)
