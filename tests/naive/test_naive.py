"""The prover's verdicts are those of the checker. `trial.py` runs many more cases."""

import tomllib
from collections import Counter
from contextlib import suppress
from pathlib import Path
from random import Random

import pytest
import tomli_w

import gadgetcheck
from tests.naive.cases import FIRST_GAME, MAIN
from tests.naive.checking import drawn, gadget_of, verdict
from tests.naive.gluing import Whole
from tests.naive.random_games import closed_game
from tests.naive.rules import Invalid
from tests.naive.trial import judge, shown, trial, written_out
from verify import checker

FAULTS = Path(__file__).parents[1] / "released" / "faults"
FOUND = Path(__file__).parent / "found"
SEEDS = range(200)


@pytest.mark.parametrize(
    ("name", "verdicts"),
    [
        ("alias", "refuted"),
        ("series", "refuted"),
        ("planar-order", "refuted"),
        ("dropped-start", "unknown vacuous"),
        ("hidden-start", "refuted refuted"),
        ("other-row", "refuted proved"),
        ("inherit", "vacuous vacuous"),
        ("parallel", "proved proved"),
    ],
)
def test_the_checker_is_right_where_the_first_release_was_wrong(name, verdicts):
    files = {path.name: tomllib.loads(path.read_text()) for path in FAULTS.glob("*.toml")}
    table = files[f"{name}.toml"]
    table = Whole(table, files.get).tables[0] if "parts" in table else written_out(table, files)
    assert [verdict(gadget_of(table), claim) for claim in table["claims"]] == verdicts.split()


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
    kinds = {kind for kind, _ in tally} - {"file", "rules", "solve"}
    assert len(kinds) == 16
    assert all(tally[kind, "proved"] and tally[kind, "refuted"] for kind in kinds)
    for said, least in (("proved", 0.3), ("refuted", 0.15), ("vacuous", 0.03)):
        count = sum(tally[key] for key in tally if key[0] in kinds)
        assert sum(tally[kind, said] for kind in kinds) >= least * count


def test_the_product_agrees_about_games():
    tally, seeds = Counter(), range(FIRST_GAME, FIRST_GAME + 21)
    disagreements = [shown(seed, *each) for seed in seeds for each in trial(seed, tally)]
    assert not disagreements, "\n".join(disagreements)
    assert (
        tally["rules", "compared"] > 12 and tally["never", "proved"] and tally["never", "refuted"]
    )


def test_a_name_never_stands_for_two_moves():
    """From r2c2 the agent could walk into one corridor, or climb on it into the other."""
    stubs = {"low": "r2c2 right", "high": "r1c2 right"}
    ports = [{"name": name, "stubs": [stub]} for name, stub in stubs.items()]
    table = {"game": "push-gravity", "board": "#.\n..", "ports": ports}
    with pytest.raises(gadgetcheck.InputError, match="r2c2R could mean two things"):
        gadgetcheck.load(tomli_w.dumps(table))


def farthest_goal(rng, kind):
    """A closed game whose goal is to get a piece far, or nowhere, and its shortest length."""
    while True:
        with suppress(Invalid, checker.Rejected):
            gadget = gadget_of(table := closed_game(rng, kind))
            plain = checker.Question(checker.Plays(gadget, {}), bool)
            lengths = {}
            for (position, _), length in checker.search([(drawn(gadget), None)], plain.after):
                for pair in zip(gadget.number, position, strict=True):
                    lengths.setdefault(pair, length)
            pairs = [(cell, "block") for cell in gadget.number]
            never = [
                pair for pair in pairs if pair not in lengths and (pair[0], "agent") in lengths
            ]
            goal = never[0] if never and rng.random() < 0.3 else max(lengths, key=lengths.get)
            if max(lengths.values()) > 3 and "forced" in table:
                return table | {"goal": {"reach": "holds({}, {})".format(*goal)}}, lengths.get(goal)


@pytest.mark.parametrize("kind", ["gravity", "sliding", "patterns"])
def test_each_engine_gives_the_lengths_of_plain_search(kind):
    for seed in range(3):
        table, length = farthest_goal(Random(seed), kind)
        for engine in ("auto", "bfs", "sat", "ic3"):
            bound = 15 if engine == "sat" else None
            found = gadgetcheck.solve(tomli_w.dumps(table), engine=engine, max_moves=bound)
            if length is None:
                assert found.verdict in ("unsolvable", "none-within-bound"), (table, engine)
            else:
                assert (found.length, found.optimal) == (length, True), (table, engine)


@pytest.mark.parametrize("engine", ["bfs", "sat", "ic3"])
@pytest.mark.parametrize("path", sorted(FOUND.glob("*.toml")), ids=lambda path: path.stem)
def test_what_a_long_run_once_found_stays_mended(path, engine):
    judged = judge({MAIN: tomllib.loads(path.read_text())}, engine)
    assert {wrong for _, _, wrong in judged.values()} == {""}


def test_the_checker_rejects_a_proof_whose_namesakes_begin_unalike():
    """Kept from its port, the gadget shows no event, so only the directions differ."""
    table = tomllib.loads((FOUND / "turned-by-after.toml").read_text())
    table["claims"][0]["while"] = "holds(a, x)"
    table["cells"]["b"], table["moves"] = "x", [*table["moves"], "idle: b=x -> b=y"]
    assert gadgetcheck.check(tomli_w.dumps(table))[0].verdict == "refuted"
    with pytest.raises(checker.Rejected, match="a play breaks it"):
        checker.confirm_claim(gadget_of(table), {"claim": "c", "verdict": "proved"})
