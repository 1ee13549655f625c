"""Starts that are not named, and ports that are predicates, against brute force."""

import random
from collections import Counter
from copy import deepcopy
from itertools import chain, combinations, product

import pytest
import tomli_w

import gadgetcheck
from tests.naive import random_puzzles as puzzles
from tests.naive.cases import MAIN
from tests.naive.checking import holds
from tests.naive.gadgets import Gadget
from tests.naive.random_claims import Author, atoms_of
from tests.naive.rules import Edge, Invalid, Logic, Tokens
from tests.naive.trial import judge
from verify.checker import Rejected, reach

ANY = "any position"


def cases(make, count):
    """`make(rng)` for so many seeds, each tried until it gives a file that means something."""
    for seed in range(count):
        rng = random.Random(seed)
        while True:
            try:
                yield make(rng)
                break
            except Invalid:
                continue


def subsets(things):
    things = sorted(things)
    return map(frozenset, chain(*(combinations(things, n) for n in range(len(things) + 1))))


def opened(rng, table):
    """A copy in which some edges are left open, half of them written the other way round."""

    def open_some(texts):
        for text in texts:
            name, tail, _, head, colour = text.split()
            one, other = rng.sample([tail, head], 2)
            yield f"{name} {one} -- {other} {colour}" if rng.random() < 0.4 else text

    table = {key: deepcopy(value) for key, value in table.items() if key != "goal"}
    table["edges"] = list(open_some(table["edges"]))
    for port in table.get("ports", []):
        port["stubs"] = list(open_some(port["stubs"]))
    return table


def starts_of(gadget, anywhere=False):
    rules = gadget.rules
    if isinstance(rules, Logic):
        loose = [name for name, each in rules.edges.items() if anywhere or not each.oriented]
        return [state for state in subsets(loose) if rules.legal(state)]
    drawn, inside = dict(rules.drawn.colours), sorted(rules.inside)
    held = [
        {None, drawn.get(v), *(e.colour for e in rules.drawn.edges if v in e[:2])} for v in inside
    ]
    ways = [{e, Edge(e.head, e.tail, *e[2:]) if e.oriented else e} for e in rules.drawn.edges]
    most = rules.bubbles if rules.ways else len(inside) - len(drawn)
    return {
        Tokens(frozenset((v, c) for v, c in zip(inside, colours, strict=True) if c), None, edges)
        for colours in product(*held)
        if colours.count(None) in (range(most + 1) if rules.ways else [most])
        for edges in (tuple(sorted(each)) for each in product(*ways))
    }


def verdicts(tmp_path, files):
    for name, table in files.items():
        (tmp_path / name).write_text(tomli_w.dumps(table))
    return [result.verdict for result in gadgetcheck.check(tmp_path / MAIN, engine="bfs")]


def about_states(rng, table, anywhere):
    """The table with a `never` and a `progress`, and their verdicts."""
    gadget = Gadget({key: value for key, value in table.items() if key != "goal"})
    if len(gadget.rules.inside) > 4:
        raise Invalid("too large")
    atoms = [atom for atom in atoms_of(gadget.rules) if "flipped" not in atom]
    bad, good, start = (" and ".join(rng.choices(atoms, k=count)) for count in (3, 1, 1))
    starts = [state for state in starts_of(gadget, anywhere) if gadget.holds(start, state)]
    if not 0 < len(starts) < 150:
        raise Invalid("no start, or many")

    def reaches(states, predicate):
        reached = reach(states, lambda state: [step.state for step in gadget.steps(state)])
        return any(gadget.holds(predicate, state) for state in reached)

    keys = {"start": start} | ({"from": ANY} if anywhere else {})
    claims = [keys | {"never": bad}, keys | {"progress": good}]
    truths = not reaches(starts, bad), all(reaches([state], good) for state in starts)
    return {MAIN: gadget.table | {"claims": claims}}, truths


def from_any_position(rng):
    family = rng.choice([puzzles.logic, puzzles.subway])
    return about_states(rng, family(rng, rng.randint(0, 2)), anywhere=True)


def from_open_edges(rng):
    return about_states(rng, opened(rng, puzzles.logic(rng, rng.randint(0, 2))), anywhere=False)


def compared_with_open_edges(rng):
    table = puzzles.logic(rng, rng.randint(1, 2))
    tables = [opened(rng, table), opened(rng, table)]
    if "--" not in str(tables):
        raise Invalid("nothing is open")
    kinds = ("possible_in", "behaves_as")
    claims = [{kind: {"file": "other.toml"}} for kind in kinds]
    truths = [holds(tables[0], **{kind: {"gadget": tables[1]}}) for kind in kinds]
    return {MAIN: tables[0] | {"claims": claims}, "other.toml": tables[1]}, truths


def glued_with_open_edges(rng):
    """Its starts are the pairs of the parts' starts that agree on the joint."""
    tables = [puzzles.logic(rng, count, part=True) for count in (1, 0)]
    puzzles.add_joint(rng, *tables)
    tables = [opened(rng, puzzles.freed(table)) for table in tables]
    x, y = map(Gadget, tables)
    joint = [
        [s.split(":")[0] for p in t["ports"] for s in p["stubs"] if p["name"] == "p9"]
        for t in tables
    ]

    def agree(s, t):
        pairs = zip(joint[0], joint[1][::-1], strict=True)
        heads = [(x.rules.ends(s, a)[1], y.rules.ends(t, b)[1]) for a, b in pairs]
        return all(each.count("outside") == 1 for each in heads)

    def described(name, gadget, state):
        for edge in gadget.rules.edges:
            tail, head = gadget.rules.ends(state, edge)
            yield (
                f"not into({name}.{edge}, {name}.{tail})"
                if head == "outside"
                else f"into({name}.{edge}, {name}.{head})"
            )

    pairs = [(s, t) for s in starts_of(x) for t in starts_of(y) if agree(s, t)]
    if not 1 < len(pairs) < 30:
        raise Invalid("one start, or many")
    each = [" and ".join([*described("x", x, s), *described("y", y, t)]) for s, t in pairs]
    claims = [{"name": f"c{n}", "start": text, "reachable": "true"} for n, text in enumerate(each)]
    claims.append({"name": "no more", "start": f"not ({' or '.join(each)})", "reachable": "true"})
    claims.append({"name": "false", "never": "x.start and y.start"})
    parts = [{"name": name, "file": f"{name}.toml"} for name in "xy"]
    whole = {"parts": parts, "joins": ["x.p9 = y.p9"], "claims": claims}
    files = {MAIN: whole, "x.toml": tables[0], "y.toml": tables[1]}
    return files, [*[True] * len(pairs), None, False]


@pytest.mark.parametrize(
    "make", [from_any_position, from_open_edges, compared_with_open_edges, glued_with_open_edges]
)
def test_the_verdicts_are_those_of_brute_force(tmp_path, make):
    tally = Counter()
    for files, truths in cases(make, 40):
        expected = [{True: "proved", False: "refuted", None: "unknown"}[each] for each in truths]
        assert verdicts(tmp_path, files) == expected, files
        tally.update(expected)
    assert min(tally["proved"], tally["refuted"]) >= 10


def with_predicate_ports(rng):
    table = rng.choice(
        [puzzles.lettered, lambda r: puzzles.logic(r, 0), lambda r: puzzles.subway(r, 0)]
    )(rng)
    author = Author(rng, table)
    table["ports"] = [{"name": f"p{n}", "inward": author.predicate()} for n in range(2)]
    try:
        author = Author(rng, table)
    except Rejected:
        raise Invalid("two events at once") from None
    kinds = ("machine", "never", "never_useful", "reachable")
    table["claims"] = [{"name": kind} | author.claim(kind, None) for kind in kinds]
    return {MAIN: table}


@pytest.mark.parametrize(("engine", "count"), [("bfs", 40), ("sat", 4)])
def test_predicate_ports_show_the_events_of_brute_force(engine, count):
    tally = Counter()
    for files in cases(with_predicate_ports, count):
        for kind, verdict, wrong in judge(files, engine).values():
            assert not wrong, files
            tally[kind, verdict] += 1
    assert engine == "sat" or min(tally["machine", "proved"], tally["machine", "refuted"]) >= 5
