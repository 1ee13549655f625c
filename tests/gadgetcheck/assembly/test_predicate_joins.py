"""Parts whose ports are predicates, against the plain product of the parts."""

import random

import pytest

import gadgetcheck
from gadgetcheck.assembly.loading import load_gadget
from puzzles.errors import InputError
from puzzles.files.gadget_file import vocabulary_of
from puzzles.model.conditions import holds
from puzzles.model.positions import legal_positions
from puzzles.text.documents import write_document
from verify.engines.deciding import ENGINES

# At least one end is inward.
WIRE = """
puzzle = "rules"
cells = { l = "in", r = "out" }
moves = [
  "l+: l=out -> l=in", "l-: l=in r=in -> l=out", "r+: r=out -> r=in", "r-: r=in l=in -> r=out",
]
define.left_in = "holds(l, in)"
states = { left = {}, right.play = "r+ l-" }
ports = [{ name = "l", inward = "left_in" }, { name = "r", inward = "holds(r, in)" }]
"""
CARS = '''
puzzle = "rush-hour"
special = ""
board = """
#.##
#C##
.C<>
"""
ports = [{ name = "l", inward = "not empty(r1c2)" }, { name = "r", inward = "empty(r3c4)" }]
'''
VERTEX = """
puzzle = "ncl"
edges = []
ports = [
  { name = "l", stubs = ["l: outside -> v blue"] },
  { name = "r", stubs = ["r: v -> outside blue"] },
]
"""
SERIES = """
parts = [{ name = "p", file = "a.toml" }, { name = "q", file = "b.toml" }]
joins = ["p.r = q.l"]
rename = { l = "p.l", r = "q.r" }
"""
PUZZLES = [
    (
        {"puzzle": "rush-hour", "special": "", "board": "AA.B\n.C.B\n.C..\n"},
        ["empty(r1c3)", "covers(B, r3c4)", "covers(C, r1c2)", "empty(r1c1)"],
    ),
    (
        {"puzzle": "push-1", "board": ".@.\n.$.\n"},
        ["holds(r1c1, agent)", "empty(r2c2)", "empty(r2c3)"],
    ),
    (
        {"puzzle": "subway-shuffle", "edges": ["a -- b red", "b -- c red", "b -- d red"]}
        | {"tokens": {"red": ["a", "c", "d"]}},
        ["empty(a)", "empty(c)", "holds(d, red)"],
    ),
    (
        {"puzzle": "ncl", "edges": ["a: u -> v blue", "b: w -> v blue"], "free": ["u", "w"]},
        ["into(a, v)", "flipped(b)"],
    ),
    (
        {"puzzle": "rules", "cells": {"x": 0, "y": 0}}
        | {"moves": ["a: x=0|1 -> x=2", "b: x=2 y=0 -> x=1", "c: -> y=1", "d: y=1 -> y=0 x=0"]},
        ["holds(x, 1)", "holds(x, 0)", "holds(y, 1)"],
    ),
]


@pytest.fixture
def save(tmp_path):
    def write(name, content):
        text = content if isinstance(content, str) else write_document(content)
        (path := tmp_path / f"{name}.toml").write_text(text)
        return path

    return write


class Plain:
    """A part, or parts, as a start, the steps from a state, and a test for each port."""

    def __init__(self, gadget):
        words = vocabulary_of(gadget)
        self.start, self.steps = gadget.puzzle.start, gadget.puzzle.successors
        self.ports = {
            port["name"]: lambda state, text=port["inward"]: holds(words.condition(text), state)
            for port in gadget.document["ports"]
        }


class Product:
    def __init__(self, parts, joins, sealed):
        self.parts, self.joins, self.sealed = parts, joins, sealed
        self.start = tuple(part.start for part in parts)
        self.tests = {
            f"p{n}.{port}": lambda state, n=n, test=test: test(state[n])
            for n, part in enumerate(parts)
            for port, test in part.ports.items()
        }
        used = {*sealed, *(end for join in joins for end in join)}
        self.ports = {name: test for name, test in self.tests.items() if name not in used}

    def fits(self, state):
        return not any(self.tests[a](state) and self.tests[b](state) for a, b in self.joins)

    def steps(self, state):
        for n, part in enumerate(self.parts):
            for move, own in part.steps(state[n]):
                after = (*state[:n], own, *state[n + 1 :])
                kept = all(self.tests[end](state) == self.tests[end](after) for end in self.sealed)
                if kept and self.fits(after):
                    yield f"p{n}.{move}", after


def random_part(rng, save, name):
    data, atoms = rng.choice(PUZZLES)
    while True:
        forms = (rng.choice(["{}", "not {}", "{} and not {}", "{} or {}"]) for _ in "ab")
        texts = [form.format(*rng.sample(atoms, 2)) for form in forms]
        ports = [{"name": port, "inward": text} for port, text in zip("ab", texts, strict=True)]
        try:
            return Plain(load_gadget(save(name, data | {"ports": ports})))
        except InputError as error:
            assert "at once" in error.cause


def random_whole(rng, save, name, is_nested):
    """None if some join starts with both ports inward, which must be refused."""
    names = [f"{name}{n}" for n in range(2)]
    inner = random_whole(rng, save, names[0], False) if is_nested else None
    parts = [inner or random_part(rng, save, names[0]), random_part(rng, save, names[1])]
    ends = [[f"p{n}.{port}" for port in part.ports] for n, part in enumerate(parts)]
    joins = [*zip(*(rng.sample(each, len(each)) for each in ends), strict=False)]
    joins = joins[: rng.choice([1, 1, 2])]
    loose = [end for each in ends for end in each if all(end not in join for join in joins)]
    whole = Product(parts, joins, [end for end in loose if rng.random() < 0.3])
    listed = [{"name": f"p{n}", "file": f"{each}.toml"} for n, each in enumerate(names)]
    path = save(name, {"parts": listed, "joins": [*map(" = ".join, joins)], "sealed": whole.sealed})
    if whole.fits(whole.start):
        return whole
    with pytest.raises(InputError, match="both start inward"):
        load_gadget(path)
    return None


def test_random_parts_move_as_their_product(save, tmp_path):
    compared = 0
    for seed in range(30):
        if not (plain := random_whole(random.Random(seed), save, "whole", seed % 3 == 0)):
            continue
        gadget = load_gadget(tmp_path / "whole.toml")
        pending, twins = [plain.start], {plain.start: gadget.puzzle.start}
        for state in pending:
            theirs, ours = dict(plain.steps(state)), dict(gadget.puzzle.successors(twins[state]))
            tabled = {m.name for m in gadget.puzzle.moves if m.is_possible(twins[state])}
            assert theirs.keys() == ours.keys() == tabled, seed
            inward = {way.name: holds(way.inward, twins[state]) for way in gadget.crossings}
            assert inward == {name: test(state) for name, test in plain.ports.items()}, seed
            for move, after in theirs.items():
                pending += [after] * (after not in twins and len(pending) < 60)
                assert twins.setdefault(after, ours[move]) == ours[move], seed
        compared += len(pending) > 5
    assert compared > 10


def verdicts(path, **settings):
    return [result.verdict for result in gadgetcheck.check(path, **settings)]


@pytest.mark.parametrize("engine", ENGINES)
def test_two_wires_are_a_wire_on_every_engine(save, engine):
    save("a", WIRE), save("b", VERTEX)
    claims = """claims = [
      { never = "not (p.left_in or into(q.r, q.v))" },
      { never = "p.right and into(q.r, v)" },
    ]"""
    bound = 4 if engine in ("sat", "maxsat", "cpsat") else None
    holding, broken = gadgetcheck.check(save("w", SERIES + claims), engine=engine, max_moves=bound)
    assert holding.verdict == ("holds-within-bound" if bound else "proved")
    assert broken.moves == ["q.r", "q.l", "p.r+", "p.l-"]
    assert "no board was built" in holding.scope and "no board was built" in broken.scope


def test_a_nested_board_keeps_its_atoms_moves_and_states(save, tmp_path):
    save("a", CARS), save("b", WIRE), save("inner", SERIES)
    whole = """
    parts = [{ name = "w", file = "inner.toml" }, { name = "x", file = "b.toml" }]
    joins = ["w.r = x.l"]
    states = { drawn = {}, up.play = "w.p.C-1" }
    claims = [
      { never = "covers(w.p.r3c3, r3c2) and w.q.left", from = "any position" },
      { never = "at(w.p.r3c3, r3c1)", from = "up" },
      { never = "covers(w.p.r3c3, w.p.r3c2)", closed = "x.r" },
      { reachable = "empty(w.p.r3c4)", closed = "w.l", from = "drawn" },
    ]"""
    results = gadgetcheck.check(save("whole", whole), certificate=tmp_path / "out")
    assert [result.verdict for result in results] == ["proved", "refuted", "proved", "refuted"]
    assert results[1].moves == ["x.r+", "x.l-", "w.q.r+", "w.q.l-", "w.p.r3c3-2"]
    assert "w.p.r3c3-2" in results[1].page()
    assert {each.verdict for each in gadgetcheck.recheck(tmp_path / "out")} == {"confirmed"}


def test_a_sealed_port_keeps_either_value(save):
    save("a", WIRE)
    whole = """
    parts = [{ name = "p", file = "a.toml" }]
    sealed = ["p.r"]
    states = { out = {}, in.parts.p = "right" }
    claims = [
      { never = "not p.left_in", from = "out" },
      { never = "holds(p.r, out)", from = "in" },
      { never = "p.left_in", from = "in" },
    ]"""
    assert verdicts(save("whole", whole)) == ["proved", "proved", "refuted"]


def test_open_edges_start_in_every_way_that_fits(save):
    save("a", VERTEX.replace("->", "--")), save("b", WIRE)
    gadget = load_gadget(save("whole", SERIES.replace('"b.toml"', '"b.toml", state = "right"')))
    assert len(gadget.game().starts) == 3
    assert len(load_gadget(save("whole", SERIES)).game().starts) == 1
    # Of the vertex's three positions and the wire's four, two and two have the join inward.
    assert len([*legal_positions(gadget.puzzle)]) == 3 * 4 - 2 * 2


def test_assumptions_survive_or_become_obligations_and_a_goal_is_kept(save):
    assume = '{{ name = "{0} stays", forbid = "{0}" }}'.format
    save("a", f'{WIRE}assume = [{assume("r+")}]\ngoal.reach = "not left_in"')
    lively = WIRE.replace("moves = [", 'moves = ["wait: -> l=in", ')
    save("b", f"{lively}assume = [{assume('r+')}]")
    claims = 'claims = [{ reachable = "won" }, { reachable = "won", without = "q: r+ stays" }]'
    assert verdicts(save("whole", SERIES + claims)) == ["refuted", "proved"]
    assert verdicts(save("whole", SERIES + "obligations = true")) == ["proved"]
    save("b", WIRE)
    assert verdicts(save("whole", SERIES + "obligations = true")) == ["refuted"]


DOOR = """
puzzle = "subway-shuffle"
edges = ["l -- a red", "a -- r red"]
tokens.red = ["a"]
ports = [{ name = "l", vertices = ["l"] }, { name = "r", vertices = ["r"] }]
"""


@pytest.mark.parametrize(
    ("other", "old", "new", "cause"),
    [
        (WIRE, "q.l", "q.l = q.r", "expected the form"),
        (WIRE, '= q.l"]', '= p.l"]', "they belong to one part"),
        (WIRE, "joins", 'sealed = ["p.r"]\njoins', "joined or sealed twice"),
        (VERTEX, '"a.toml"', '"a.toml", state = "right"', "both start inward"),
        (WIRE, "joins", 'states.s.set = "holds(p.r, in)"\njoins', "both ports of a join"),
        (WIRE, "joins", 'define.d = "holds(l, in)"\njoins', "needs its part's name, as in p.l"),
        (WIRE, "joins", 'define.d = "holds(p.m, in)"\njoins', 'in p, unknown cell "m"'),
        (VERTEX, "joins", 'puzzle = "rules"\njoins', "q is ncl, not rules"),
        (DOOR, "", "", '"q.l" is neither a predicate nor one loose edge'),
    ],
)
def test_refusals(save, other, old, new, cause):
    save("a", WIRE), save("b", other)
    with pytest.raises(InputError, match=cause) as caught:
        load_gadget(save("whole", SERIES.replace(old, new)))
    assert caught.value.source.endswith("whole.toml")
