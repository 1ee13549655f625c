"""The product's verdicts are those of the naive meaning. `trial.py` runs many more cases."""

import tomllib
from collections import Counter
from pathlib import Path

import pytest

from tests.naive.cases import MAIN
from tests.naive.claims import meaning
from tests.naive.gadgets import Gadget
from tests.naive.gluing import Whole
from tests.naive.trial import judge, shown, trial

FAULTS = Path(__file__).parents[1] / "released" / "faults"
FOUND = Path(__file__).parent / "found"
# The last three met a joined door's token, a sealed colour, and the special token in a `set`.
SEEDS = [*range(140), 22477, 30715, 31205]


def naive_verdicts(table, read):
    gadget = Gadget(Whole(table, read).tables[0] if "parts" in table else table)
    for claim in gadget.table["claims"]:
        found = meaning(gadget, claim, read)
        yield "refuted" if not found.true else "vacuous" if found.bars else "proved"


@pytest.mark.parametrize(
    ("name", "verdicts"),
    [
        ("alias", "refuted"),
        ("series", "refuted"),
        ("planar-order", "refuted"),
        ("dropped-start", "vacuous vacuous"),
        ("hidden-start", "refuted refuted"),
        ("other-row", "refuted proved"),
        ("inherit", "vacuous vacuous"),
        ("parallel", "proved proved"),
    ],
)
def test_the_naive_side_is_right_where_the_release_was_wrong(name, verdicts):
    def read(name):
        return tomllib.loads((FAULTS / name).read_text())

    assert list(naive_verdicts(read(f"{name}.toml"), read)) == verdicts.split()


@pytest.fixture(scope="module")
def run():
    tally = Counter()
    return [shown(seed, *each) for seed in SEEDS for each in trial(seed, tally)], tally


def test_the_product_agrees_however_a_gadget_is_written(run):
    disagreements, tally = run
    assert not disagreements, "\n".join(disagreements)
    assert all(tally[way] for way in ("renamed", "reordered", "mirrored_twice", "written_flat"))


def test_each_kind_of_claim_was_proved_and_refuted_and_some_were_vacuous(run):
    tally = Counter({key: count for key, count in run[1].items() if isinstance(key, tuple)})
    kinds = {kind for kind, _ in tally}
    assert len(kinds) == 12
    assert all(tally[kind, "proved"] and tally[kind, "refuted"] for kind in kinds)
    for verdict, least in (("proved", 0.3), ("refuted", 0.15), ("vacuous", 0.03)):
        assert sum(tally[kind, verdict] for kind in kinds) >= least * tally.total()


@pytest.mark.parametrize("engine", ["bfs", "sat", "ic3"])
@pytest.mark.parametrize("path", sorted(FOUND.glob("*.toml")), ids=lambda path: path.stem)
def test_what_a_long_run_once_found_stays_mended(path, engine):
    judged = judge({MAIN: tomllib.loads(path.read_text())}, engine)
    assert [wrong for _, _, wrong in judged.values()] == ["", ""]
