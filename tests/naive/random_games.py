"""Tiny random games: gravity, sliding, climbing, any patterns and forced rules, and Sokoban."""

import re
from itertools import product

from tests.naive.random_puzzles import picture
from tests.naive.rules import SIDES, Invalid, cell
from tests.puzzles.families import documents

LEGEND = {"@": "agent", "$": "block", ".": "empty", "#": "wall", "a": "apple", "&": "laden"}
ARROWS = {"right": "R", "left": "L", "down": "D", "up": "U"}
WALK, PUSH = "@. -> .@", "@$. -> .@$"
# Climbing, carrying, walking only on the ground, turning a corner, and pushing from the side.
PATTERNS = [
    *("../@# -> .@/.#", "../@$ -> .@/.$", "?./@# -> ?@/.#", "../@? -> .@/.?", "@./## -> .@/##"),
    *("@./#? -> .@/#?", "@?/?. -> .?/?@", "../@$ -> $./@.", "$./@. -> .$/.@", "$./@? -> .$/@?"),
    *("@./$. -> .@/.$", "@/. -> ./@", "?@. -> ?.@", "@$? -> $@?", "@?. -> .?@"),
    "@$./??# -> .@$/??#",
]  # fmt: skip
# Rolling off, ripening, being crushed or picked up, and two that may go on for ever.
FORCED = [
    *("$./$. -> ../$$", "$./#. -> ../#$", "$$ -> $a", "$a -> a.", "$/@ -> ./&", "& -> @", "a -> $"),
    *("$/@ -> $/.", "@a -> .@", "$?$ -> a?.", "$.# -> .$#", "$. -> .$", "a. -> .a", "a$ -> $a"),
]  # fmt: skip
WAYS = ["", "", "left right: ", "left right: ", "right left: ", "down: ", "up right: ", "left: "]


def pattern(rng, has_agent):
    """Any rule of up to three rows. It mostly moves what it has."""
    height, width = rng.choice([(1, 2), (1, 3), (2, 1), (2, 2), (2, 2), (2, 2), (2, 3), (3, 2)])
    before = rng.choices("$a.#?", (3, 1, 4, 2, 3), k=height * width)
    before[rng.randrange(len(before))] = "@" if has_agent else rng.choice("$$a")
    loose = [n for n, mark in enumerate(before) if mark not in "#?"]
    after = dict(enumerate(before))
    after |= zip(loose, rng.sample([before[n] for n in loose], len(loose)), strict=True)
    if rng.random() < 0.3 and after[changed := rng.choice(loose)] != "@":
        after[changed] = rng.choice("$a.")
    sides = ["".join(side) for side in (before, after.values())]
    if sides[0] == sides[1]:
        return pattern(rng, has_agent)
    return " -> ".join("/".join(re.findall("." * width, side)) for side in sides)


def some(rng, stock, has_agent, counts):
    texts = (
        rng.choice(stock) if rng.random() < 0.6 else pattern(rng, has_agent or rng.random() < 0.2)
        for _ in range(rng.choice(counts))
    )
    return [rng.choice(WAYS) + text for text in texts]


def game(rng, kind):
    """The keys of a grid that say its rules."""
    legend, rules, forced = LEGEND, [WALK, PUSH], []
    if kind == "gravity":
        rules = [f"left right: {text}" for text in (WALK, PUSH, *rng.sample(PATTERNS[:4], 2))]
        forced = rng.sample(["down: $. -> .$", "down: @. -> .@"], rng.choice([1, 2, 2, 2]))
    if kind == "sliding":
        legend = LEGEND | {mark: f"going_{way}" for way, mark in ARROWS.items()}
        rules = [WALK, *(f"{way}: @$. -> .@{mark}" for way, mark in ARROWS.items())]
        forced = [f"{way}: {mark}. -> .{mark}" for way, mark in ARROWS.items()]
        forced += [f"{mark} -> $" for mark in ARROWS.values()]
    if kind == "patterns":
        rules = [rng.choice([WALK, WALK, "@./## -> .@/##", "@./?? -> .@/??"]), PUSH]
    rules += some(rng, PATTERNS, True, [1, 2] if kind == "patterns" else [0, 0, 1])
    for text in some(rng, FORCED, False, [0, 1, 2, 3] if kind == "patterns" else [0, 0, 1]):
        forced.insert(rng.randint(0, len(forced)), text)
    rng.shuffle(rules)
    keys = {"puzzle": "grid", "legend": legend, "agent": "@", "rules": rules}
    return keys | ({"forced": forced} if forced else {})


def marks_of(rng, kind):
    height, width = rng.randint(1 + (kind == "gravity"), 4), rng.randint(2, 4)
    squares = product(range(1, height + 1), range(1, width + 1))
    marks = {at: rng.choices(".#$a", (8, 3, 2, 0.4 * (kind != "sokoban")))[0] for at in squares}
    if sum(mark in "$a" for mark in marks.values()) > 3 or "." not in marks.values():
        raise Invalid("too many pieces")
    return marks


def ports_of(rng, marks, sides):
    """They may be next to each other, and face one wall within the board."""
    stubs = [
        f"{cell(r, c)} {side}"
        for (r, c), mark in marks.items()
        for side in sides
        if mark != "#" and marks.get((r + SIDES[side][0], c + SIDES[side][1]), "#") == "#"
    ]
    counts = rng.choices([1, 1, 1, 2], k=rng.choice([1, 2, 2, 2, 3, 4]))
    if len(stubs) < sum(counts):
        raise Invalid("no room for the ports")
    rng.shuffle(stubs)
    return [
        {"name": f"p{n}", "stubs": [stubs.pop() for _ in range(count)]}
        for n, count in enumerate(counts)
    ]


def floor_square(rng, marks, among="."):
    return rng.choice([at for at, mark in marks.items() if mark in among])


def open_game(rng):
    marks = marks_of(rng, kind := rng.choice(["gravity", "sliding", "patterns", "patterns"]))
    sides = ["left", "right"] if kind == "gravity" and rng.random() < 0.97 else list(SIDES)
    table = game(rng, kind) | {"board": picture(marks), "ports": ports_of(rng, marks, sides)}
    if rng.random() < 0.15:
        goal = f"holds({cell(*floor_square(rng, marks))}, {rng.choice(['agent', 'block'])})"
        table["goal"] = {"reach": goal}
    return table


def closed_game(rng, kind=None):
    marks = marks_of(rng, kind := kind or rng.choice(["gravity", "sliding", "patterns"]))
    goal = f"holds({cell(*floor_square(rng, marks))}, {rng.choice(['agent', 'block'])})"
    marks[floor_square(rng, marks)] = "@"
    table = game(rng, kind) | {"board": picture(marks), "goal": {"reach": goal}}
    return {key: table[key] for key in table if key != "agent" or rng.random() < 0.8}


def forced_moves(rng):
    """The family `rules`. Some of its moves are forced, in place of being chosen."""
    table, forced = documents.rules(rng), []
    for n in range(rng.randint(1, 3)):
        (a, b, c), (old, new) = rng.sample("abcd", 3), rng.sample("xyz", 2)
        more = f" {rng.choice([b, c])}={rng.choice('xyz')}" * (rng.random() < 0.5)
        forced.append(
            f"f{n}: {a}={old} {b}={rng.choice(['x', 'y', 'z', 'x|z'])} -> {a}={new}{more}"
        )
    return table | {"forced": forced}


def sokoban(rng):
    """With a margin, ragged rows, any mark for floor, and perhaps spare goals."""
    marks = marks_of(rng, "sokoban")
    table = {"puzzle": "sokoban", "metric": rng.choice(["steps", "pushes"])}
    if rng.random() < 0.4:
        table["ports"] = ports_of(rng, marks, list(SIDES))
        table |= {"goal": {"reach": "won"}} if rng.random() < 0.3 else {}
    else:
        marks[floor_square(rng, marks)] = "@"
        if rng.random() < 0.2:
            square = cell(*floor_square(rng, marks, ".$@"))
            table["goal"] = {"reach": rng.choice(["", "won and not "]) + f"holds({square}, block)"}
    floor = [at for at, mark in marks.items() if mark != "#"]
    boxes = list(marks.values()).count("$")
    goals = rng.sample(floor, min(len(floor), boxes + rng.choice([0, 0, 1, 2])))
    for at in floor:
        plain = {".": rng.choice("-_" if at[1] == 1 else "  -_")}.get(marks[at], marks[at])
        marks[at] = {".": ".", "$": "*", "@": "+"}[marks[at]] if at in goals else plain
    margin, rows = " " * rng.randint(0, 2), picture(marks).splitlines()
    rows[1:] = [row[0] + row[1:].rstrip("#") if rng.random() < 0.5 else row for row in rows[1:]]
    return table | {"board": "\n" * rng.randint(0, 1) + "".join(f"{margin}{r}\n" for r in rows)}


MAKERS = {
    "open game": open_game,
    "closed game": closed_game,
    "forced moves": forced_moves,
    "sokoban": sokoban,
}
