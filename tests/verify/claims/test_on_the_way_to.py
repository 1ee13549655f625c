"""`never` with `on_the_way_to`, against distances in a graph that is written out."""

import random
from pathlib import Path

import networkx as nx
import pytest

import gadgetcheck
from puzzles.errors import InputError
from verify.engines.deciding import BOUNDED_ENGINES, ENGINES

EXAMPLE = Path(__file__).parents[3] / "examples" / "claims" / "on-the-way-to.toml"


def walk(edges, claim):
    """A token that goes along the edges, from 0."""
    moves = [f"m{a}{b}: at={a} -> at={b}" for a, b in edges]
    values = [str(n) for n in range(8)]
    return (
        f'puzzle = "rules"\ncells.at = 0\nvalues = {values}\nmoves = {moves}\n[[claims]]\n{claim}'
    )


def at(places):
    return " or ".join(f"holds(at, {place})" for place in places)


def check_against_distances(seed, engine):
    rng = random.Random(seed)
    edges = {(0, 1), *(tuple(rng.sample(range(7), 2)) for _ in range(11))}
    forbidden, ends, shunned = rng.sample(range(7), 2), rng.sample(range(7), 2), rng.randrange(2, 8)
    claim = (
        f'never = "{at(forbidden)}"\non_the_way_to = "{at(ends)}"\nwhile = "not {at([shunned])}"'
    )
    graph = nx.DiGraph(edge for edge in edges if shunned not in edge)
    far = dict(nx.all_pairs_shortest_path_length(graph))
    lengths = [far[0][p] + far[p][q] for p in forbidden if p in far[0] for q in ends if q in far[p]]
    bound = max([6, *lengths]) if engine in BOUNDED_ENGINES else None
    (result,) = gadgetcheck.check(walk(sorted(edges), claim), engine=engine, max_moves=bound)
    if lengths:
        path = [0, *(int(move[2]) for move in result.moves)]
        assert result.verdict == "refuted" and path[-1] in ends and {*path} & {*forbidden}
        assert len(result.moves) == min(lengths) or (engine == "compose" and not result.optimal)
    elif far[0].keys() & ends:
        assert result.verdict == ("holds-within-bound" if bound else "proved")
    else:
        assert (result.verdict, result.vacuous) == ("unknown", True)
    return result.verdict


def test_random_graphs():
    verdicts = {check_against_distances(seed, "bfs") for seed in range(100)}
    assert verdicts == {"proved", "refuted", "unknown"}


@pytest.mark.parametrize("engine", ENGINES)
def test_every_engine(engine):
    assert len({check_against_distances(seed, engine) for seed in (0, 1, 3)}) == 3


def test_a_bound_counts_the_way_on():
    text = walk([(0, 1), (1, 2), (2, 3)], f'never = "{at([1])}"\non_the_way_to = "{at([3])}"')
    verdicts = [gadgetcheck.check(text, engine="sat", max_moves=n)[0].verdict for n in (2, 3)]
    assert verdicts == ["holds-within-bound", "refuted"]


def test_the_forbidden_position_is_told_and_shown_and_certified(tmp_path):
    proved, refuted = gadgetcheck.check(EXAMPLE, certificate=tmp_path / "out")
    assert (proved.verdict, len(refuted.moves), refuted.optimal) == ("proved", 7, True)
    assert "after move 1: holds(r2c4, block) is true" in str(refuted)
    assert "on_the_way_to holds 6 moves later" in refuted.explanation["why"]
    assert '"breaksAt":1,' in refuted.page()
    assert [each.verdict for each in gadgetcheck.recheck(tmp_path / "out")] == ["confirmed"] * 2


def test_an_exported_formula_has_the_whole_play(tmp_path):
    from pysat.formula import CNF
    from pysat.solvers import Glucose4

    for bound in (6, 7):
        path = tmp_path / f"{bound}.cnf"
        gadgetcheck.export(EXAMPLE, path, format="dimacs", max_moves=bound, claim="nor is")
        with Glucose4(CNF(from_file=str(path)).clauses) as solver:
            assert solver.solve() == (bound == 7)


def test_a_leak_leaves_it_unknown():
    ports = '[{ name = "a", stubs = ["r1c1 left"] }, { name = "b", stubs = ["r1c3 right"] }]'
    claim = 'never = "holds(r1c1, block) and holds(r1c3, block)"\non_the_way_to = "true"'
    text = f'puzzle = "push-1"\nboard = ".$."\nports = {ports}\n[[claims]]\n{claim}'
    (result,) = gadgetcheck.check(text)
    assert result.verdict == "unknown" and "leak" in result.reason


@pytest.mark.parametrize("kind", ["reachable", "progress", "rest"])
def test_other_kinds_refuse_the_key(kind):
    with pytest.raises(InputError, match=f"on_the_way_to has no meaning in a {kind} claim"):
        gadgetcheck.check(walk([(0, 1)], f'{kind} = "true"\non_the_way_to = "true"'))
