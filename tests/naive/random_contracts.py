"""Random pairs of a gadget and a contract."""

import tomllib

import gadgetcheck
from benchmarks.trying.variants import with_stray_way
from gadgetcheck.assembly.contracts import FOLDER, load_contract
from gadgets import LIBRARY
from puzzles.text.documents import write_document
from tests.naive import random_motion, random_puzzles
from verify.checker import CHANGES

SMALL = {"small/edge": "edge", "small/and": "and", "win": "win"}


def library(name):
    return tomllib.loads((LIBRARY / f"{name}.toml").read_text())


def role(name):
    return tomllib.loads((FOLDER / f"{name}.toml").read_text())


def bare(table):
    return {
        key: table[key] for key in ("puzzle", "edges", "tokens", "ports", "goal") if key in table
    }


def random_contract(rng, ports, has_goal):
    changes = [
        (port, *change) for port in ports for change in map(str.split, CHANGES[port["kind"]])
    ]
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


def mutant(rng):
    """Of a gadget of the library, with its own contract."""
    name, contract = rng.choice(sorted(SMALL.items()))
    keys = {"planar": rng.random() < 0.1, "valid_vertices": rng.random() < 0.2}
    table, rules = bare(library(name)), role(contract) | keys
    if name != "win" and rng.random() < 0.7:
        gadget = gadgetcheck.load(write_document(table))
        return bare(with_stray_way(gadget, load_contract(contract), rng).document), rules
    edges, vertices = table["edges"], [v for held in table["tokens"].values() for v in held]
    tail, _, head, colour = edges[number := rng.randrange(len(edges))].split()
    added = [edges[number], "{} -> {} {}".format(*rng.sample(vertices, 2), colour)]
    edges[number : number + 1] = rng.choice([[], [f"{head} -> {tail} {colour}"], added, added])
    return table, rules


def with_joints(rng):
    name = rng.choice(sorted(SMALL))
    table, theirs = library(name), role(SMALL[name])
    if (port := rng.choice(theirs["ports"]))["kind"] == "joint":
        port["start"] = rng.choice(["free", "held", "locked"])
    contract = random_contract(rng, theirs["ports"], "goal" in table)
    contract["promises"] += theirs["promises"] * (rng.random() < 0.8)
    return table, contract


def on_a_random_gadget(rng):
    family = rng.choice(["subway", "logic", "unit_board"])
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


def with_an_agent(rng):
    table = rng.choice([random_motion.open_grid, random_motion.machine, random_motion.system])(rng)
    ports = [{"name": name, "kind": "opening"} for name in random_motion.port_names(table)]
    return table, random_contract(rng, ports, False) | {"planar": rng.random() < 0.15}


MAKERS = [mutant, with_joints, *[on_a_random_gadget] * 3, *[with_an_agent] * 2]
