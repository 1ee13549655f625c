import json

import pytest

from benchmarks.trying.trials import compare, run_trial
from gadgetcheck import load
from gadgetcheck.reduction.chain import Chain
from gadgetcheck.reduction.kit import Kit
from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.families.unit_rush_hour import UnitRushHour


@pytest.mark.parametrize("seed", [2, 4, 5, 6, 7])
def test_a_random_instance_agrees_in_all_three_forms(seed):
    trial = run_trial(seed)
    assert trial["agree"] and json.loads(json.dumps(trial)) == trial
    assert trial["verdicts"]["board"] == ("unsolvable" if seed % 2 else "solved")
    assert trial["goal_is_free"] == (seed % 4 < 2) and (trial["ors"] > 0) == (seed % 3 == 0)


def test_a_seed_always_gives_the_same_trial():
    assert run_trial(7) == run_trial(7)


@pytest.fixture
def chain(examples):
    return Chain.from_logic(load(examples / "ncl" / "one-and.toml"), Kit.load()).laid_out(tries=1)


def test_a_blocked_lane_is_noticed(chain):
    graph, layout = chain.graph, chain.layout
    assert compare(chain)["agree"]
    door = next(i for i, edge in enumerate(graph.edges) if edge[:2] == ("a.p2", "a.p1"))
    rows = [list(row) for row in layout.board.rows]
    row, column = layout.lanes[door][-2]
    rows[row][column] = "|"
    layout.board = UnitRushHour(["".join(row) for row in rows])
    findings = compare(chain)
    assert not any(findings[key] for key in ("same_verdict", "same_states", "solutions_cross"))


def test_orientations_of_another_instance_are_noticed(chain):
    logic = chain.construction.logic
    chain.construction.logic = ConstraintLogic(logic.edges, logic.vertices, flip=logic.flip)
    assert not compare(chain)["same_orientations"]
