"""Tiny random gadgets with one agent: open grids with random rules, machines and systems."""

from itertools import product

from tests.naive.random_puzzles import picture, subway, unit_board
from tests.naive.rules import SIDES, Invalid, cell, rules_of

LEGEND = {"@": "agent", "$": "block", ".": "empty", "#": "wall", "a": "apple", "&": "laden"}
# Pulling, pushing two, climbing over, eating, bracing against a wall, and a second guise.
RULES = [
    *("@$. -> .@$", "@$. -> .@$", "$@. -> .$@", ".@$ -> @$.", "@$$. -> .@$$", "@$. -> .$@"),
    *("@a -> .@", "@$ -> $@", "#@$. -> #.@$", "@$# -> .@#", "@a -> @$", "@$.. -> .@.$"),
    *("@$ -> .&", "&. -> .&", "&. -> $@", "&a -> .@", "&. -> @$", "@. -> a@", "@.$ -> .@$"),
]
WAYS = ["", "", "", "", "left: ", "up right: ", "down, left: ", "left right: "]


def rule(rng):
    if rng.random() < 0.8:
        return rng.choice(WAYS) + rng.choice(RULES)
    count = rng.randint(1, 3)
    before, after = (rng.choices("$$a..", k=count) for _ in range(2))
    for side in (before, after):
        side.insert(rng.randint(0, count), rng.choice("@@@&"))
    return f"{rng.choice(WAYS)}{''.join(before)} -> {''.join(after)}"


def open_grid(rng):
    """Stubs may face a wall within the board, and a port may have two."""
    height, width, is_push = rng.randint(1, 4), rng.randint(2, 4), rng.random() < 0.35
    squares = product(range(1, height + 1), range(1, width + 1))
    marks = {at: rng.choices(".#$a", (6, 4, 2, 0 if is_push else 0.5))[0] for at in squares}
    sides = [
        f"{cell(r, c)} {side}"
        for (r, c), mark in marks.items()
        for side, (down, right) in SIDES.items()
        if mark != "#" and marks.get((r + down, c + right), "#") == "#"
    ]
    counts = rng.choices([1, 1, 1, 2], k=rng.choice([1, 2, 2, 2, 3, 3, 4]))
    if len(sides) < sum(counts) or not 0 < sum(mark in "$a" for mark in marks.values()) < 4:
        raise Invalid("no room for the ports, or too many or few pieces")
    rng.shuffle(sides)
    stubs = [[sides.pop() for _ in range(count)] for count in counts]
    ports = [{"name": f"p{n}", "stubs": each} for n, each in enumerate(stubs)]
    table = {"puzzle": "push-1", "board": picture(marks), "ports": ports}
    if is_push:
        return table
    walks = [rng.choice(["", "", "", "", "", "left right down: "]) + "@. -> .@"]
    rules = walks + [rule(rng) for _ in range(rng.randint(1, 3))]
    if "&" in str(rules) and rng.random() < 0.8:
        rules += rng.sample(["@$ -> .&", "&. -> .&", "&. -> $@"], rng.randint(2, 3))
    rng.shuffle(rules)
    return table | {"puzzle": "grid", "legend": LEGEND, "agent": "@", "rules": rules}


def machine(rng, ports=None):
    ports, states = ports or [f"p{n}" for n in range(rng.randint(2, 4))], range(rng.randint(1, 3))
    every = list(product(states, ["->", "->", "<->"], states, ports, ports))
    lines = [(0, *rng.choice(every)[1:]), *rng.choices(every, k=rng.randint(1, 5))]
    texts = ["k{} {} k{}: {} > {}".format(*line) for line in lines]
    return {
        "puzzle": "machine",
        "ports": ports,
        "start": "k0",
        "transitions": [*dict.fromkeys(texts)],
    }


def part(rng, depth):
    kind = rng.choices(["machine", "grid", "system", "tokens"], (7, 2, 1.5 * depth, 0.7))[0]
    if kind == "system":
        add_checks(rng, table := system(rng, depth - 1), 0.2)
        return table
    if kind == "tokens":
        table = rng.choice([subway, unit_board])(rng, 2)
        rules = rules_of(table)
        if {"goal", "exit", "bubbles"} & table.keys() or not rules.waiting(rules.drawn):
            raise Invalid("it is no part")
        return table
    table = machine(rng) if kind == "machine" else open_grid(rng)
    add_checks(rng, table, 0.1)
    return table


def system(rng, depth=1):
    parts = [{"name": f"v{n}", "gadget": part(rng, depth)} for n in range(rng.randint(1, 3))]
    for each in parts:
        each |= {"mirrored": True} if rng.random() < 0.2 else {}
        if "k1" in str(each["gadget"].get("transitions")) and rng.random() < 0.3:
            each["state"] = "k1"
    ends = [f"{each['name']}.{port}" for each in parts for port in port_names(each["gadget"])]
    if len(ends) < 2:
        raise Invalid("too few ports")
    joins = [rng.sample(ends, min(len(ends), rng.choice([2, 2, 3]))) for _ in parts[1:]]
    names = {
        f"p{n}": end for n, end in enumerate(rng.sample(ends, min(len(ends), rng.randint(2, 4))))
    }
    used = {*names.values(), *(end for join in joins for end in join)}
    return {
        "puzzle": "system",
        "parts": parts,
        "joins": [" = ".join(join) for join in joins],
        "sealed": [end for end in ends if end not in used],
        "rename": names,
    }


def port_names(table):
    ports = table.get("rename") or table["ports"]
    names = [port if isinstance(port, str) else port["name"] for port in ports]
    return [name for name in names if name not in table.get("reserved", [])]


def add_checks(rng, table, probability=0.3):
    if rng.random() < probability:
        names = port_names(table)
        checks = [rng.choices(names, k=2) for _ in range(rng.randint(1, 2))]
        table["checks"] = [" > ".join(check) for check in checks]
        if len(names) > 2 and rng.random() < 0.4:
            table["reserved"] = [rng.choice(rng.choice(checks))]


def atoms_of(gadget):
    """`gadget` is the checker's. Which like blocks are told apart depends on what is said."""
    puzzle = gadget.puzzle
    atoms = [atom for atom in puzzle.atoms if not atom.startswith(("holds(r", "at(", "covers"))]
    atoms = [atom for atom in atoms if not atom.startswith("holds(agent, v")]
    atoms = [atom.removesuffix("()") for atom in atoms]
    if puzzle.model:
        return atoms + ["won"] * 3
    atoms += [atom for atom in puzzle.atoms if atom.startswith("at(") and atom.count(".") < 2]
    for name, values in puzzle.values.items():
        if len(values) > 1 and name not in ("agent", "state") and "#" not in str(values):
            atoms += [f"holds({name}, {value})" for value in values]
    return atoms + ["won"] * bool(gadget.goal)
