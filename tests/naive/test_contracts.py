"""`meets` against its naive meaning."""

import tomllib
from collections import Counter
from contextlib import suppress
from random import Random

import pytest

import gadgetcheck
from benchmarks.trying.variants import with_stray_way
from gadgetcheck.assembly.contracts import CONTRACT_NAMES, FOLDER, load_contract
from gadgets import LIBRARY
from puzzles.text.documents import write_document
from tests.naive import random_puzzles
from tests.naive.contracts import CHANGES, meets
from tests.naive.gadgets import Gadget
from tests.naive.rules import Invalid

SMALL = {"small/edge": "edge", "small/and": "and", "win": "win"}


def library(name):
    return tomllib.loads((LIBRARY / f"{name}.toml").read_text())


def role(name):
    """The naive test of planarity is too slow for gadgets of the library's size."""
    return tomllib.loads((FOLDER / f"{name}.toml").read_text()) | {"planar": False}


def bare(table):
    return {
        key: table[key] for key in ("puzzle", "edges", "tokens", "ports", "goal") if key in table
    }


def agreed(table, contract):
    """The verdict. One that is vacuous must be true all the same."""
    text = write_document(table | {"claims": [{"meets": contract}]})
    result = gadgetcheck.check(text, engine="bfs", jobs=1)[-1]
    if result.verdict == "unknown" and not result.vacuous:
        return "unknown"
    assert meets(Gadget(table), contract) == (result.verdict != "refuted"), f"{result}\n{text}"
    return "broken" if result.verdict == "refuted" and result.moves else result.verdict


def tally(case, count):
    verdicts = Counter()
    for seed in range(count):
        with suppress(Invalid, gadgetcheck.InputError):
            verdicts[agreed(*case(Random(seed)))] += 1
    return verdicts


def random_contract(rng, ports, has_goal):
    changes = [(port, *change) for port in ports for change in CHANGES[port["kind"]]]
    events = sorted({f"{verb} {port['name']}" for port, verb, _, _ in changes})
    atoms = sorted({"seen", *(f"{state}({port['name']})" for port, _, state, _ in changes)})
    steps = [event for event in events if not event.startswith(("take", "release"))]
    theirs = [e for e in steps if ports[0]["kind"] == "signal" or not e.startswith("leave")]

    def predicate():
        literals = (rng.choice(["", "not "]) + rng.choice(atoms) for _ in range(2))
        return rng.choice([" and ", " or "]).join(literals)

    def rule(name, events):
        form, some = rng.choice(["always", "next", "forbid"]), rng.choices(events, k=2)
        if form == "always":
            return {"name": name, "always": f"not (seen and ({predicate()}))"}
        return {"name": name, "when": predicate(), form: some}

    play = rng.choices(["...", rng.choice(theirs)]) + rng.choices(
        [*steps, "..."], k=rng.randint(0, 2)
    )
    possible = {"name": "d", "play": play + ["win"] * has_goal, "returns": rng.random() < 0.25}
    guarantees = [rule("g", events)] * (rng.random() < 0.6)
    if has_goal and rng.random() < 0.4:
        guarantees.append({"name": "w", "when": predicate(), "forbid": "win"})
    on, off = rng.sample(events, 2)
    return {
        "contract": "random",
        "ports": ports,
        "facts": {"seen": {"on": on, "off": [off] * rng.randint(0, 1)}},
        "promises": [rule("p", theirs)] * rng.randint(0, 1),
        "guarantees": guarantees,
        "possible": [possible] * (not guarantees or rng.random() < 0.4),
    }


@pytest.mark.parametrize("name", ["edge", "and", "or", *SMALL])
def test_the_librarys_gadgets_meet_their_contracts_and_no_others(name):
    met = [each for each in CONTRACT_NAMES if agreed(library(name), role(each)) == "proved"]
    assert met == [SMALL.get(name) or {"or": "protected-or"}.get(name, name)]


def test_mutants_of_the_librarys_gadgets():
    def mutant(rng):
        name, contract = rng.choice(sorted(SMALL.items()))
        table, rules = bare(library(name)), role(contract) | {"valid_vertices": rng.random() < 0.2}
        if name != "win" and rng.random() < 0.7:
            gadget = gadgetcheck.load(write_document(table))
            return bare(with_stray_way(gadget, load_contract(contract), rng).document), rules
        edges, vertices = table["edges"], [v for held in table["tokens"].values() for v in held]
        tail, _, head, colour = edges[number := rng.randrange(len(edges))].split()
        added = [edges[number], "{} -> {} {}".format(*rng.sample(vertices, 2), colour)]
        edges[number : number + 1] = rng.choice([[], [f"{head} -> {tail} {colour}"], added, added])
        return table, rules

    verdicts = tally(mutant, 50)
    assert min(verdicts[each] for each in ("proved", "refuted", "broken")) >= 4


def test_random_contracts_with_joints():
    def case(rng):
        name = rng.choice(["small/edge", "small/and", "win"])
        table, theirs = library(name), role(SMALL[name])
        if (port := rng.choice(theirs["ports"]))["kind"] == "joint":
            port["start"] = rng.choice(["free", "held", "locked"])
        contract = random_contract(rng, theirs["ports"], "goal" in table)
        contract["promises"] += theirs["promises"] * (rng.random() < 0.8)
        return table, contract

    verdicts = tally(case, 80)
    assert min(verdicts[each] for each in ("proved", "refuted", "broken")) >= 4


@pytest.mark.parametrize("family", ["subway", "logic", "unit_board"])
def test_random_contracts_on_random_gadgets(family):
    def case(rng):
        table = getattr(random_puzzles, family)(rng, rng.randint(1, 3))
        ports = [{"name": port["name"], "kind": "opening"} for port in table["ports"]]
        for port, own in zip(ports, table["ports"], strict=True):
            if "stubs" in own and rng.random() < 0.9:
                del own["stubs"][1:]
                own.get("vertices", [])[1:] = []
            if family == "logic":
                is_in = (own["stubs"][0].split()[1] == "outside") == (rng.random() < 0.95)
                port |= {"kind": "signal", "start": "inward" if is_in else "outward"}
                port |= {"colour": "blue"} if rng.random() < 0.1 else {}
        has_goal = "goal" in table or "=" in table.get("board", "")
        contract = random_contract(rng, rng.sample(ports, len(ports)), has_goal)
        return table, contract | {"planar": rng.random() < 0.15}

    verdicts = tally(case, 300)
    assert min(verdicts[each] for each in ("proved", "refuted", "broken")) >= 8
