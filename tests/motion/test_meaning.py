"""What `behaviour` prints and what `checks` refuse, against the checker."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

import gadgetcheck
from tests.motion.writing import text, verdict
from tests.naive import random_motion
from tests.naive.checking import gadget_of, holds
from tests.naive.rules import Invalid
from verify import checker


def random_gadgets(make, count):
    for seed in range(count):
        with suppress(Invalid, checker.CannotTell):
            yield make(Random(seed))


@pytest.mark.parametrize("make", [random_motion.system, random_motion.open_grid])
def test_the_printed_machine_is_the_gadget_and_has_no_state_to_spare(make):
    sizes = Counter()
    for table in random_gadgets(make, 120 if make is random_motion.system else 400):
        try:
            found = gadgetcheck.behaviour(text(table)).machine
        except gadgetcheck.InputError:
            continue
        if found and len(states := gadget_of(printed := found | {"puzzle": "machine"}).named) < 12:
            assert holds(table, simulates={"gadget": printed}, any_order=True)
            for state in states[1:]:
                assert not holds(printed, simulates={"gadget": printed, "state": state})
            sizes[len(states) > 1] += 1
    assert sizes[True] >= 4


def test_checks_are_refused_exactly_if_they_fail_at_once_or_a_broken_state_can_be_mended():
    outcomes = Counter()
    for seed in range(150):
        table = random_motion.machine(random := Random(seed))
        random_motion.add_checks(random, table, 1)
        try:
            is_sound = bool(checker.Plays(gadget_of(table), {}).starts)
        except checker.Rejected:
            is_sound = False
        if is_sound:
            assert verdict(table, planar=True) == "proved"
        else:
            with pytest.raises(gadgetcheck.InputError, match=r"mended|even from the start"):
                verdict(table, planar=True)
        outcomes[is_sound] += 1
    assert min(outcomes.values()) >= 20
