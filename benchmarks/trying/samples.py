"""Seeded constraint logic instances on which to try the reduction."""

from collections.abc import Iterator
from itertools import combinations, count
from random import Random

import networkx as nx

from gadgetcheck.reduction.embedding import embed, faces
from gadgetcheck.reduction.network import KINDS
from puzzles.errors import InputError
from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.families.keys.graphs import Arc
from verify.automata import explore

Wire = tuple[str, str, str]
TANGLED_VERTICES = 9


def small_instances(random: Random, most: int, with_or: bool) -> Iterator[ConstraintLogic]:
    """Vertices wired at random, with no goal. Some are not planar, or have an unprotected OR."""
    while True:
        kinds = random.choices(list(KINDS), (3, with_or), k=random.randint(1, most))
        if with_or and "or" not in map(KINDS.get, kinds):
            continue
        ends = [(f"v{number}", colour) for number, kind in enumerate(kinds) for colour in kind]
        random.shuffle(ends)
        wires = []
        while ends:
            vertex, colour = ends.pop()
            mates = [end for end in ends if end[0] != vertex and end[1] == colour]
            if mates and random.random() < 0.85:
                ends.remove(mates[0])
                wires.append((vertex, mates[0][0], colour))
            else:
                wires.append((vertex, f"f{random.randrange(3)}", colour))
        arcs = [Arc(f"e{n}", *wire) for n, wire in enumerate(_shaken(wires, random))]
        try:
            yield ConstraintLogic(arcs, _free(wires))
        except InputError:
            continue


def tangled_instances(random: Random, solvable: bool) -> Iterator[ConstraintLogic]:
    """Instances that are not planar, even with their loose edges left out.

    The goal is the edge that takes longest to flip, or one that cannot though others can.
    """
    for logic in small_instances(random, TANGLED_VERTICES, with_or=True):
        inner = [edge[1:3] for edge in logic.edges if logic.free.isdisjoint(edge[1:3])]
        if not nx.is_planar(nx.Graph(inner)):
            states = explore(logic.successors, [logic.start]).nodes
            flips = [*dict.fromkeys(i for state in states for i, bit in enumerate(state) if bit)]
            goals = flips if solvable else [i for i in range(len(logic.edges)) if i not in flips]
            if goals and len(flips) > 2:
                yield ConstraintLogic(logic.edges, logic.free, flip=logic.edges[goals[-1]].name)


def large_instance(vertices: int, seed: int) -> tuple[ConstraintLogic, list[str]]:
    """A plane instance with this many ANDs and protected ORs, and a solution of it."""
    random = Random(seed)
    while True:
        wires = _grown(vertices, random)
        if arcs := _oriented(wires, random):
            logic = ConstraintLogic(arcs, _free(wires))
            if play := _wander(logic, random):
                title = f"{vertices} vertices, seed {seed}"
                return ConstraintLogic(arcs, logic.free, flip=play[-1], title=title), play


def _free(wires: list[Wire]) -> set[str]:
    return {end for wire in wires for end in wire[:2] if end.startswith("f")}


def _shaken(wires: list[Wire], random: Random) -> list[Wire]:
    return [(a, b, colour) if random.random() < 0.5 else (b, a, colour) for a, b, colour in wires]


def _grown(vertices: int, random: Random) -> list[Wire]:
    """From two ANDs, by new ANDs on red edges: one with a loose end, or two across a face."""
    wires: list[Wire] = [("v0", "v1", "red"), ("v0", "v1", "red"), ("v0", "v1", "blue")]
    names = (f"v{number}" for number in count(2))
    ors = vertices // 8
    left = vertices - 2 - 2 * ors
    while left > 0:
        walks = faces(embed([wire[:2] for wire in wires]).values())
        reds = [[dart // 2 for dart in walk if wires[dart // 2][2] == "red"] for walk in walks]
        face = random.choices(reds, weights=[len(face) ** 2 for face in reds])[0]
        first = random.randrange(len(face))
        chosen = dict.fromkeys([face[first], face[first - len(face) // 2]])
        ends = []
        for index in list(chosen)[: min(left, random.choice((1, 2, 2)))]:
            one, other, _ = wires[index]
            ends.append(next(names))
            wires[index] = one, ends[-1], "red"
            wires.append((ends[-1], other, "red"))
        wires.append((ends[0], ends[1] if ends[1:] else f"f{len(wires)}", "blue"))
        left -= len(ends)
    for number in random.sample(range(vertices - 2 * ors), ors):
        _make_or(wires, f"v{number}", next(names), next(names))
    return wires


def _make_or(wires: list[Wire], vertex: str, *guards: str) -> None:
    """Put two ANDs on the vertex's red edges. They share a red edge, which protects the OR."""
    reds = [n for n, wire in enumerate(wires) if vertex in wire[:2] and wire[2] == "red"]
    for index, guard in zip(reds, guards, strict=True):
        one, other, _ = wires[index]
        wires[index] = guard, other if one == vertex else one, "red"
        wires.append((guard, vertex, "blue"))
    wires.append((guards[0], guards[1], "red"))


def _oriented(wires: list[Wire], random: Random) -> list[Arc] | None:
    from pysat.solvers import Glucose4

    wires = _shaken(wires, random)
    inward: dict[str, dict[str, list[int]]] = {}
    for variable, (tail, head, colour) in enumerate(wires, 1):
        for end, literal in ((head, variable), (tail, -variable)):
            inward.setdefault(end, {"blue": [], "red": []})[colour].append(literal)
    with Glucose4() as solver:
        for vertex, edges in inward.items():
            if not vertex.startswith("f"):
                for reds in combinations(edges["red"], min(1, len(edges["red"]))):
                    solver.add_clause([*edges["blue"], *reds])
        if not solver.solve():
            return None
        kept = set(solver.get_model())
    return [
        Arc(f"e{n}", *((tail, head) if n + 1 in kept else (head, tail)), colour)
        for n, (tail, head, colour) in enumerate(wires)
    ]


def _wander(logic: ConstraintLogic, random: Random) -> list[str]:
    """Flip edges at random, each at most once, until none is left that can flip."""
    state, play = logic.start, list[str]()
    while fresh := [step for step in logic.successors(state) if step[0] not in play]:
        move, state = random.choice(fresh)
        play.append(move)
    return play
