"""Under one timeout, slow claims starve no quick one."""

from itertools import permutations
from math import inf

import pytest

import gadgetcheck
from gadgetcheck import checking
from gadgetcheck.running.turns import Turns
from tests.gadgetcheck.test_limits import spin
from tests.verify.test_claims import TOGGLE


def finished(needs, timeout):
    """The needs that are met, on a clock that is only counted."""
    turns, left, met = Turns(len(needs), timeout), timeout, []
    while turn := turns.next(left):
        number, seconds = turn
        assert seconds <= left
        left -= min(seconds, needs[number])
        if needs[number] <= seconds:
            turns.finish(number)
            met.append(needs[number])
    return sorted(met)


@pytest.mark.parametrize(
    ("needs", "timeout"),
    [
        ((inf, 1), 3),
        ((inf, inf, inf, 1), 6),
        ((inf, 1, 1, 0.01, 0.01), 5),
        ((8, 0.01, 0.01, 0.01), 10),
        ((inf, 30, 3, 3, 3), 100),
        ((1, 2, 3), inf),
    ],
)
def test_all_that_can_finish_do_in_any_order(needs, timeout):
    for order in set(permutations(needs)):
        assert finished(order, timeout) == sorted(need for need in needs if need < inf)


def test_a_lone_claim_has_all_the_time_once():
    turns = Turns(1, 10)
    assert [turns.next(10), turns.next(0.1)] == [(0, 10), None]


def test_each_claim_has_a_turn_though_no_time_is_left():
    assert finished([0, inf, 0], 0) == [0, 0]


def test_results_keep_their_order_when_a_claim_begins_again(monkeypatch):
    tried, real = [], checking.check_claim

    def check_claim(gadget, claim, engine, limits):
        tried.append(claim.name)
        is_slow = claim.name == "endless" or tried == ["second try"]
        return spin() if is_slow else real(gadget, claim, engine, limits._replace(deadline=None))

    monkeypatch.setattr(checking, "check_claim", check_claim)
    names = ["second try", "endless", "quick"]
    claims = "".join(f'[[claims]]\nname = "{name}"\nreachable = "empty(b)"\n' for name in names)
    gadgetcheck.check(TOGGLE + claims, claim="quick")
    tried.clear()
    found = gadgetcheck.check(TOGGLE + claims, timeout=2)
    assert [result.claim for result in found] == names
    assert [result.verdict for result in found] == ["proved", "unknown", "proved"]
    assert tried[:4] == [*names, "second try"]
