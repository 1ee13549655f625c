"""No pruning may lose a gadget: what is known to exist at some size must be found by that size.

The gadgets here are listed or drawn with no pruning, and judged by the ordinary rules.
"""

from contextlib import suppress
from itertools import islice, permutations, product
from random import Random

import pytest

from gadgetcheck import InputError, find
from gadgetcheck.assembly.loading import expand
from gadgetcheck.assembly.reading import read_gadget
from gadgetcheck.designing import _judge
from gadgetcheck.finding.choosing import choose_family, read_families, read_gadget_named
from gadgetcheck.finding.rectangles import Frame
from gadgetcheck.finding.search import Search
from puzzles.model.grid import cell_name
from puzzles.text.documents import Table
from puzzles.text.readable import write_readable
from verify.behaviour.machines import deterministic, machine_of
from verify.claims.shape import crossing_edges, invalid_vertices

UNIT, PUSH = {"puzzle": "1x1-rush-hour"}, {"puzzle": "push-1"}
LEGEND = {"@": "agent", "$": "block", ".": "empty", "#": "wall"}
# Blocks go only sideways, and the agent can fall but not climb.
LOPSIDED = {
    "puzzle": "grid",
    "legend": LEGEND,
    "agent": "@",
    "rules": ["left right down: @. -> .@", "right: @$. -> .@$", "left: $@. -> .$@"],
}
# Thin ice breaks behind the agent, who has another guise while standing on it.
ICE = {
    "puzzle": "grid",
    "legend": {"@": "agent", "&": "skater", "~": "ice", ".": "empty", "#": "wall"},
    "agent": "@",
    "rules": ["@. -> .@", "@~ -> .&", "&. -> #@", "&~ -> #&"],
}
# The same, but the skater cannot go on to more ice. So each rule needs an empty cell or the agent.
THIN_ICE = ICE | {"rules": ICE["rules"][:3]}
ORIENTED, COLOURS = "oriented-subway-shuffle", ("purple", "orange")


def gadget_of(data):
    return read_gadget(expand(Table(data)))


def behaviour(gadget):
    """Its traversals as a machine, whose states are numbered in the order of their discovery."""
    machine = deterministic(machine_of(gadget))
    names = {machine.start: "s0"}
    for state in (order := [machine.start]):
        for each in sorted(t for t in machine.transitions if t.source == state):
            if names.setdefault(each.target, f"s{len(names)}") and each.target not in order:
                order.append(each.target)
    lines = (f"{names[s]} -> {names[t]}: {a} > {b}" for s, a, b, t in machine.transitions)
    return machine.ports, tuple(sorted(lines))


def machine(ports, lines):
    return gadget_of(
        {"puzzle": "machine", "ports": [*ports], "start": "s0", "transitions": [*lines]}
    )


def smallest(specification, family, most):
    """The size of the smallest gadget, which must have been shown to be that."""
    name = family
    if isinstance(family, dict):
        name = write_readable(family) if "rules" in family else family["puzzle"]
    chosen = choose_family(specification, read_families([name]))
    search = Search(chosen, _judge, most + 1, 0)
    for _ in search.steps(map):
        pass
    assert search.is_settled
    return search.best and search.best.size


def board(head, cells, width, stubs):
    rows = "\n".join("".join(cells[n : n + width]) for n in range(0, len(cells), width))
    ports = [
        {"name": name, "stubs": [f"{cell_name(cell)} {side}"]}
        for name, (cell, side) in zip("abcd", stubs, strict=False)
    ]
    return {**head, "board": rows, "ports": ports}


def behaviours_of(documents):
    for document in documents:
        try:
            gadget = gadget_of(document)
            yield behaviour(gadget), gadget
        except InputError as error:
            assert "leak" in str(error) or "corridor" in str(error) or "port" in str(error)


@pytest.mark.parametrize(
    ("head", "marks"), [(UNIT, "-|#"), (PUSH, "$.#"), (LOPSIDED, "$."), (THIN_ICE, "~.")]
)
def test_the_smallest_board_is_that_of_a_full_listing(head, marks):
    sizes = {}
    for height, width in ((1, 1), (1, 2), (2, 1)):
        ways = product(
            product(marks, repeat=height * width), permutations(Frame(height, width).rim(), 2)
        )
        for key, _ in behaviours_of(board(head, cells, width, stubs) for cells, stubs in ways):
            sizes.setdefault(key, height * width)
    assert len(sizes) >= 3
    for key, size in sizes.items():
        assert smallest(machine(*key), head, 2) == size, key


@pytest.mark.parametrize(
    ("head", "marks"), [(UNIT, "--||#"), (PUSH, "$...#"), (LOPSIDED, "$..#"), (ICE, "~..#")]
)
def test_a_random_board_is_never_excluded(head, marks):
    random, seen = Random(1), {}
    while len(seen) < 5:
        height, width = random.choice([(2, 2), (1, 4), (3, 1), (2, 3), (3, 2)])
        rim = Frame(height, width, random.random() < 0.5).rim()
        stubs = [rim[n] for n in sorted(random.sample(range(len(rim)), random.choice((3, 4))))]
        document = board(head, random.choices(marks, k=height * width), width, stubs)
        seen |= {key: height * width for key, _ in behaviours_of([document]) if len(key[1]) > 1}
    for key, size in seen.items():
        assert smallest(machine(*key), head, size) is not None, key


def graph(edges, tokens, doors):
    return {
        "puzzle": ORIENTED,
        "edges": [f"{tail} -> {head} {colour}" for tail, head, colour in edges],
        "tokens": {colour: [v for v in tokens if tokens[v] == colour] for colour in COLOURS},
        "ports": [{"name": door, "vertices": [door]} for door in doors],
    }


def is_valid_and_planar(gadget):
    return not (invalid_vertices(gadget) or crossing_edges(gadget))


def random_graphs(random):
    """With one edge at each door. Many have dead ends, unused doors and edges never crossed."""
    while True:
        vertices, doors = "uvw"[: random.choice((2, 2, 3))], "abcd"[: random.choice((2, 3, 4))]
        pairs = [[door, random.choice(vertices)] for door in doors]
        pairs += [random.sample(vertices, 2) for _ in vertices[random.randrange(2) :]]
        edges = [(*random.sample(pair, 2), random.choice(COLOURS)) for pair in pairs]
        tokens = {vertex: random.choice(COLOURS) for vertex in vertices}
        if (gadget := gadget_or_none(graph(edges, tokens, doors))) and is_valid_and_planar(gadget):
            yield gadget


def test_each_graph_of_one_vertex_is_matched_whichever_doors_it_uses():
    ways = [[(*ends, c) for ends in (f"{d}v", f"v{d}") for c in COLOURS] for d in "abc"]
    listing = (graph(edges, {"v": "purple"}, "abc") for edges in product(*ways))
    keys = {key for key, gadget in behaviours_of(listing) if is_valid_and_planar(gadget)}
    assert len(keys) > 10
    for key in keys:
        assert smallest(machine(*key), ORIENTED, 1) == 1, key


def test_no_bound_is_above_a_random_graph_with_the_same_traversals():
    sizes = {}
    for gadget in islice(random_graphs(Random(4)), 80):
        key, size = behaviour(gadget), len(gadget.puzzle.vertices)
        sizes[key] = min(size, sizes.get(key, size))
    assert len(sizes) > 10
    for key, size in sizes.items():
        found = find(machine(*key), ORIENTED, max_size=size, jobs=1)
        assert found.lower_bound <= size and found.verdict != "none-within-size", key


def test_what_is_found_is_never_larger_than_a_random_specification():
    for gadget in islice(random_graphs(Random(5)), 8):
        found = find(gadget, ORIENTED, jobs=1)
        assert found.lower_bound <= found.size <= len(gadget.puzzle.vertices)


def partitions(items):
    if not items:
        yield []
        return
    for rest in partitions(items[1:]):
        yield [[items[0]], *rest]
        yield from ([*rest[:n], [items[0], *group], *rest[n + 1 :]] for n, group in enumerate(rest))


def system(parts, places):
    """Each outer port has a bare part of its own, named after it."""
    bare = {"puzzle": "machine", "ports": ["a"], "start": "s", "transitions": []}
    outer = sorted(end[0] for place in places for end in place if end[0] in "xyz")
    return {
        "parts": [*parts, *({"name": name, "gadget": bare} for name in outer)],
        "joins": [" = ".join(place) for place in places if len(place) > 1],
        "sealed": [place[0] for place in places if len(place) == 1 and place[0][0] not in outer],
        "rename": {name: f"{name}.a" for name in outer},
    }


def test_the_smallest_system_is_that_of_a_full_listing():
    door, outer, sizes = read_gadget_named("self-closing-door"), ["x.a", "y.a"], {}
    ends = [f"p.{port.name}" for port in door.ports]
    part = {"name": "p", "gadget": {k: v for k, v in door.document.items() if k != "claims"}}
    for size, parts in ((0, []), *((1, [{**part, "state": state}]) for state in door.states)):
        listing = (system(parts, places) for places in partitions(outer + ends * size))
        for key, gadget in behaviours_of(listing):
            if not crossing_edges(gadget):
                sizes.setdefault(key, size)
    assert len(sizes) > 5
    for key, size in sizes.items():
        assert smallest(machine(*key), "self-closing-door", 1) == size, key


@pytest.mark.parametrize("name", ["self-closing-door", "1-toggle", "crossing-2-toggle"])
def test_a_random_planar_system_is_never_excluded(name):
    random, seen, given = Random(2), set(), read_gadget_named(name)
    ends = [f"{part}.{port.name}" for part in "pq" for port in given.ports] + ["x.a", "y.a", "z.a"]
    while len(seen) < 4:
        parts = [{"name": p, "file": name, "state": random.choice([*given.states])} for p in "pq"]
        at = {end: random.randrange(len(ends) * 2 // 3) for end in ends}
        places = [[end for end in ends if at[end] == place] for place in {*at.values()}]
        found = behaviours_of([system(parts, places)])
        seen |= {key for key, gadget in found if not crossing_edges(gadget)}
    for key in seen:
        assert smallest(machine(*key), name, 2) is not None, key


@pytest.mark.parametrize(
    "edges",
    [
        "o0B o1B o2B o3B 01r 12r 23r 30r",  # A ring of ANDs.
        "o0B o1r o2r 01B 02B 12r",  # The latch, whose start matters.
        "o0r o1r o3B o3B 01r 02B 12B 23B",
    ],
)
def test_a_constraint_graph_is_never_excluded_from_any_start(edges):
    words, legal = edges.split(), []
    for turned in product((1, -1), repeat=len(words)):
        texts = []
        for number, (word, way) in enumerate(zip(words, turned, strict=True)):
            tail, head = ("outside" if end == "o" else f"v{end}" for end in word[:2][::way])
            texts.append(f"e{number}: {tail} -> {head} {'red' if word[2] == 'r' else 'blue'}")
        ports = [{"name": t[:2], "stubs": [t]} for t in texts if "outside" in t]
        legal.append({"puzzle": "ncl", "edges": texts[len(ports) :], "ports": ports})
    Random(3).shuffle(legal)
    for gadget in islice(filter(None, map(gadget_or_none, legal)), 6):
        assert not crossing_edges(gadget)
        assert smallest(gadget, "ncl", len(gadget.puzzle.vertices) - 1) is not None


def gadget_or_none(data):
    with suppress(InputError):
        return gadget_of(data)
