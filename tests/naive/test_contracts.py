"""`meets` against the checker."""

from collections import Counter
from contextlib import suppress
from random import Random

import pytest

from gadgetcheck.assembly.contracts import CONTRACT_NAMES
from tests.naive.cases import MAIN
from tests.naive.random_contracts import MAKERS, SMALL, library, role
from tests.naive.rules import Invalid
from tests.naive.trial import judge


def agreed(table, contract):
    files = {MAIN: table | {"claims": [{"name": "it", "meets": contract}]}}
    _, verdicts, wrongs = zip(*judge(files, "bfs", must_be_read=False).values(), strict=True)
    assert not any(wrongs), files
    return verdicts[0]


@pytest.mark.parametrize("name", ["edge", "and", "or", *SMALL])
def test_the_librarys_gadgets_meet_their_contracts_and_no_others(name):
    met = [each for each in CONTRACT_NAMES if agreed(library(name), role(each)) == "proved"]
    assert met == [SMALL.get(name) or {"or": "protected-or"}.get(name, name)]


@pytest.mark.parametrize("make", dict.fromkeys(MAKERS))
def test_random_contracts(make):
    verdicts = Counter()
    for seed in range(40 * MAKERS.count(make)):
        with suppress(Invalid):
            verdicts[agreed(*make(Random(seed)))] += 1
    assert min(verdicts["proved"], verdicts["refuted"]) >= 3
