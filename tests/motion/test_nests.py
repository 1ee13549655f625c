"""A sub-system is worked out once, and stands for its machine where no claim looks inside."""

import json
import random
import re
from collections import Counter

import pytest
import tomli_w

import gadgetcheck
from verify.behaviour import outlines
from verify.claims import checking, nests


def row(folder, levels, *claims, **keys):
    """So many shortcuts in a row that their number is a power of two, nested in pairs."""
    for level in range(1, levels + 1):
        parts = [
            {"name": n, "file": f"{level - 1}.toml" if level > 1 else "shortcut"} for n in "pq"
        ]
        data = {"parts": parts, "joins": ["p.b = q.a"], "rename": {"a": "p.a", "b": "q.b"}}
        data |= keys | ({"claims": list(claims)} if level == levels and claims else {})
        (path := folder / f"{level}.toml").write_text(tomli_w.dumps(data))
    return path


@pytest.fixture
def always_in_outline(monkeypatch):
    monkeypatch.setattr(outlines, "FEW_CELLS", 0)


@pytest.fixture
def no_search_of_real_moves(monkeypatch):
    monkeypatch.setattr(checking, "decide_nest", lambda *a, shorten: nests.decide_nest(*a, False))


def test_a_long_row_takes_only_a_few_searches(tmp_path, monkeypatch, no_search_of_real_moves):
    searches, compact = [], outlines.compact
    monkeypatch.setattr(outlines, "compact", lambda *a: searches.append(a) or compact(*a))
    claims = {"simulates": "shortcut"}, {"planar": True}, {"impossible": ["a > b"]}
    same, planar, crossed = gadgetcheck.check(row(tmp_path, 11, *claims), jobs=1)
    assert (same.verdict, same.states, planar.verdict) == ("proved", None, "proved")
    assert 0 < len(searches) < 11
    assert (crossed.verdict, len(crossed.moves), crossed.optimal) == ("refuted", 2050, False)
    assert crossed.moves[1:3] == ["p." * 11 + "a>b", "p." * 10 + "q.a>b"]


def test_bounds_and_shortest_plays_count_real_moves(tmp_path, always_in_outline):
    path = row(
        tmp_path,
        4,
        {"never": "at(b) and holds(p.p.p.p, open)", "closed": "b"},
        {"simulates": "shortcut"},
    )
    crossed, _ = gadgetcheck.check(path, jobs=1)
    assert (len(crossed.moves), crossed.optimal) == (17, True)
    for found in gadgetcheck.check(path, max_moves=16, jobs=1):
        assert (found.verdict, found.bound) == ("holds-within-bound", 16)
    assert gadgetcheck.check(path, max_moves=17, jobs=1)[0].verdict == "refuted"


def test_a_play_too_long_to_write_out_is_left_to_plain_search(
    tmp_path, monkeypatch, always_in_outline, no_search_of_real_moves
):
    monkeypatch.setattr(outlines, "MOST_REAL_MOVES", 5)
    (found,) = gadgetcheck.check(row(tmp_path, 3, {"impossible": ["a > b"]}))
    assert (found.verdict, len(found.moves), found.engine) == ("refuted", 10, "bfs")


def test_a_sub_system_whose_machine_is_too_costly_stays_in_pieces(
    tmp_path, monkeypatch, always_in_outline
):
    monkeypatch.setattr(outlines, "MOST_BYTES_FOR_A_MACHINE", 0)
    found = gadgetcheck.check(row(tmp_path, 3, {"simulates": "shortcut"}))[0]
    assert (found.verdict, found.engine) == ("proved", "bfs")


def test_a_nest_with_checks_at_every_level_is_read_level_by_level(tmp_path):
    path = row(tmp_path, 12, {"simulates": "shortcut"}, {"planar": True}, checks="a > b")
    same, planar = gadgetcheck.check(path, jobs=1)
    assert same.verdict == planar.verdict == "proved" and "nonlocal" in same.scope


def test_behaviour_sees_a_long_row_from_outside(tmp_path):
    found = gadgetcheck.behaviour(row(tmp_path, 9))
    assert found.library["name"] == "shortcut" and len(found.states) == 2


def test_certificates_are_rechecked_and_a_false_one_is_not(tmp_path, always_in_outline):
    claims = [{"name": "no way", "impossible": ["b > a"]}, {"simulates": "shortcut"}]
    path = row(tmp_path, 3, *claims, {"possible": ["a > b", "b > a"]})
    found = gadgetcheck.check(path, certificate=(folder := tmp_path / "out"), jobs=1)
    assert [each.verdict for each in found] == ["proved"] * 3
    assert [each.verdict for each in gadgetcheck.recheck(folder)] == ["confirmed"] * 3
    (first,) = folder.glob("*no-way")
    assert "outlined" in json.loads((first / "certificate.json").read_text())["evidence"][0]
    written = first / "puzzle.toml"
    written.write_text(written.read_text().replace('start = "closed"', 'start = "open"'))
    assert gadgetcheck.recheck(first)[0].verdict == "rejected"


class Nest:
    """A random system of systems, and the same written flat, where "_" stands for each "."."""

    def __init__(self, dice, depth):
        self.ports = list("abc"[: dice.choice([2, 2, 3])])
        if not depth:
            states = "stu"[: dice.randint(1, 3)]
            lines = [
                f"{dice.choice(states)} {dice.choice(['->', '->', '<->'])} {dice.choice(states)}: "
                f"{dice.choice(self.ports)} > {dice.choice(self.ports)}"
                for _ in range(dice.randint(2, 5))
            ]
            lines += [f"{state} -> {state}: a > a" for state in "st"]
            self.data = {"puzzle": "machine", "ports": self.ports, "start": "s"}
            self.data["transitions"] = lines
            self.leaves, self.joins, self.ends = (
                {"": self.data},
                [],
                {p: f".{p}" for p in self.ports},
            )
            self.other = {"": "t"}
            return
        inner = [Nest(dice, depth - 1), Nest(dice, dice.randrange(depth))]
        parts = dict(zip("pq", [inner[0], dice.choice(inner)], strict=True))
        ends = {
            f"{n}.{p}": f"_{n}{end}" for n, part in parts.items() for p, end in part.ends.items()
        }
        joins = [dice.sample(sorted(ends), 2) for _ in range(dice.randint(1, 3))]
        rename = dict(zip(self.ports, dice.sample(sorted(ends), len(self.ports)), strict=True))
        used = {*rename.values(), *(end for join in joins for end in join)}
        self.data = {
            "puzzle": "system",
            "parts": [{"name": n, "gadget": part.data} for n, part in parts.items()],
            "joins": [" = ".join(join) for join in joins],
            "sealed": [end for end in ends if end not in used],
            "rename": rename,
            "states": {"s": {}, "t": {"parts": {"q": "t"}}},
        }
        self.leaves = {f"_{n}{k}": v for n, part in parts.items() for k, v in part.leaves.items()}
        self.joins = [
            [f"_{n}{e}" for e in join] for n, part in parts.items() for join in part.joins
        ]
        self.joins += [[ends[end] for end in join] for join in joins]
        self.ends = {port: ends[end] for port, end in rename.items()}
        self.other = {f"_q{name}": state for name, state in parts["q"].other.items()}

    def flat(self):
        joins = [join for join in self.joins if join[0] != join[1]]
        used = {*self.ends.values(), *(end for join in joins for end in join)}
        ends = [f"{name}.{port}" for name, leaf in self.leaves.items() for port in leaf["ports"]]
        return {
            "puzzle": "system",
            "parts": [{"name": name, "gadget": leaf} for name, leaf in self.leaves.items()],
            "joins": [" = ".join(join) for join in joins],
            "sealed": [end for end in ends if end not in used],
            "rename": self.ends,
            "states": {"s": {}, "t": {"parts": self.other}},
        }


def random_claims(dice, nest):
    """Of every kind, in the flat system's words, with each part's name between < and >>."""

    def part():
        return f"<{dice.choice(sorted(nest.leaves))}>>"

    def atom():
        words = [f"holds({part()}, {dice.choice('st')})", f"at({part()}.{dice.choice('ab')})"]
        return dice.choice(["", "", "not "]) + dice.choice([*words, words[0], "at(outside)"])

    def predicate():
        return dice.choice([" and ", " and ", " or "]).join(atom() for _ in range(2))

    def pattern():
        return [f"{dice.choice(nest.ports)} > {dice.choice(nest.ports)}" for _ in range(2)]

    def narrowing():
        keys = [{}, {}, {"while": atom()}, {"closed": "b"}, {"from": "t"}, {"from": ["s", "t"]}]
        return dice.choice(keys)

    flat = gadgetcheck.load(tomli_w.dumps(nest.flat()))
    name, _, rest = dice.choice([*flat.puzzle.traversed, "enter:a"]).partition(".")
    move, seen = f"<{name}>>.{rest}" if rest else name, gadgetcheck.behaviour(flat)
    events = [f"{a} -> {b}: {', '.join(shown)}" for a, b, shown in seen.transitions]
    claims = [
        *({kind: predicate()} for kind in ("never", "reachable", "progress", "rest")),
        {"never": atom(), "on_the_way_to": predicate()},
        {"possible": pattern()},
        {"impossible": ["...", *pattern()]},
        {"simulates": {"gadget": seen.machine}},
        {"behaves_as": {"gadget": seen.machine}},
        {"possible_in": {"from": "t"}},
        {"implements": {"start": seen.start, "transitions": events}},
        {"implements": ["s -> t"]},
        {"never_useful": move},
    ]
    rule = {"name": "rule", "when": atom(), dice.choice(["next", "forbid"]): move}
    assumed = {"assume": [rule]} if dice.random() < 0.3 else {}
    return assumed | {"claims": [{"planar": True}, *(each | narrowing() for each in claims)]}


def worded(data, rename):
    return json.loads(re.sub(r"<(\w+)>>", lambda found: rename(found[1]), json.dumps(data)))


def compared(seed):
    dice = random.Random(seed)
    nest = Nest(dice, dice.choice([2, 2, 3]))
    said = random_claims(dice, nest)
    flat = nest.flat() | worded(said, str)
    nested = nest.data | worded(said, lambda name: name[1:].replace("_", "."))
    sides = (gadgetcheck.check(tomli_w.dumps(data), jobs=1) for data in (flat, nested))
    for expected, found in zip(*sides, strict=True):
        assert (found.verdict, found.vacuous) == (expected.verdict, expected.vacuous), found.claim
        assert found.traversals == expected.traversals
        if expected.optimal:
            assert len(found.moves) >= len(expected.moves)
            assert len(found.moves) == len(expected.moves) or not found.optimal
        yield found.verdict, found.engine.startswith(nests.BY_PARTS), found.moves is not None


def test_random_nests_have_the_verdicts_of_flat_systems(always_in_outline, no_search_of_real_moves):
    met = Counter(each for seed in range(10) for each in compared(seed))
    # Each verdict was reached in outline, both by a play and by the lack of one.
    assert all(
        met[verdict, True, play] for verdict in ("proved", "refuted") for play in (True, False)
    )
