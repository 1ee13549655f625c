"""Every claim of the library can fail. That each holds is tested by the pytest plugin."""

from contextlib import suppress

import pytest

import gadgetcheck
from gadgetcheck.assembly.loading import load_gadget
from gadgetcheck.assembly.reading import read_gadget
from gadgets import LIBRARY
from puzzles.errors import InputError
from puzzles.text.documents import Table
from tests.samples import reachable
from verify.answers import Limits
from verify.claims.checking import check_claim
from verify.engines.search.judges import endings

GADGETS = {name: load_gadget(LIBRARY / f"{name}.toml") for name in ("edge", "and", "or", "win")}
# Two claims of Lemma 3.3 survive most of the edge's mutants, so these are tried first.
LIKELY = ('flip "e5 -> l6 purple"', "recolour the token on l6 purple")


def changed(name, **keys):
    return read_gadget(Table({**GADGETS[name].document, **keys}))


def damaged(name):
    """With no assumptions, with ports out of order, with a side door, and then its mutants."""
    document = GADGETS[name].document
    ports = document["ports"]
    yield changed(name, assume=[])
    yield changed(name, ports=[ports[1], ports[0], *ports[2:]])
    side = {"name": "side", "vertices": ["side"]}
    for vertex in (vertex for port in ports if "stubs" in port for vertex in port["vertices"]):
        edges = [*document["edges"], f"{vertex} -> side purple"]
        yield changed(name, edges=edges, ports=[*ports, side])
    mutants = GADGETS[name].puzzle.mutants(document)
    for mutant in sorted(mutants, key=lambda each: each.description not in LIKELY):
        with suppress(InputError):
            yield read_gadget(Table(mutant.applied_to(document)))


@pytest.mark.parametrize(
    ("name", "claim"), [(name, claim.name) for name in GADGETS for claim in GADGETS[name].claims]
)
def test_some_damage_refutes_it(name, claim):
    kind = next(each.kind for each in GADGETS[name].claims if each.name == claim)
    needs_play = kind not in ("progress", "implements", "planar", "valid_vertices")
    for gadget in damaged(name):
        stated = next(each for each in gadget.claims if each.name == claim)
        outcome = check_claim(gadget, stated, "bfs", Limits().at_most(5)).outcome
        start, moves = outcome.answer.start, outcome.answer.moves
        if outcome.verdict == "refuted" and (moves is not None or not needs_play):
            assert outcome.reason
            assert not needs_play or endings(outcome.query, start, moves)
            return
    pytest.fail("no damage refutes this claim")


@pytest.mark.parametrize("name", ["and", "or"])
def test_without_the_dip_assumption_a_vertex_is_not_safe(name):
    (result,) = gadgetcheck.check(changed(name, assume=[]), claim="always satisfied")
    assert (result.verdict, result.optimal) == ("refuted", True)


@pytest.mark.parametrize(("name", "count"), [("edge", 220), ("and", 52), ("or", 320), ("win", 22)])
def test_state_counts(name, count):
    assert len(reachable(GADGETS[name].game())) == count


def test_the_edge_without_its_exit_has_205_states():
    claim = next(claim for claim in GADGETS["edge"].claims if "cycle 1" in claim.name)
    assert (len(claim.game.starts), len(reachable(claim.game))) == (8, 205)


@pytest.mark.parametrize(
    ("engine", "bound", "verdict"),
    [("sat", 40, "holds-within-bound"), ("ic3", None, "proved"), ("bfs", None, "proved")],
)
def test_lemma_3_2_and_a_copy_with_a_leak(engine, bound, verdict):
    options = {"claim": "never useful (top)", "engine": engine, "max_moves": bound}
    assert gadgetcheck.check(GADGETS["edge"], **options)[0].verdict == verdict
    leaky = changed(
        "edge", edges=[*GADGETS["edge"].document["edges"], "out -> r5 orange", "p5 -> r4 purple"]
    )
    (result,) = gadgetcheck.check(leaky, **options)
    assert (result.verdict, result.optimal, "r5>r6" in result.moves) == ("refuted", True, True)


@pytest.mark.parametrize("name", GADGETS)
def test_every_surviving_mutant_is_harmless(name):
    found = gadgetcheck.mutate(GADGETS[name])
    survivors = [each for each in found if each.verdict not in ("caught", "refused")]
    assert len(found) > 100
    assert [each.mutant for each in survivors if not each.same_behaviour] == []
