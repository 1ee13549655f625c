"""Checks and named states on systems, and ports that only the checks use."""

import pytest
import tomli_w

import gadgetcheck

# Figure 36a of Ani et al., "Pushing Blocks via Checkable Gadgets".
STUBS = {"A": "r1c3 top", "B": "r1c5 top", "C": "r1c8 top", "G": "r3c9 bottom"}
STUBS |= {"F": "r3c7 bottom", "E": "r3c4 bottom", "D": "r3c2 bottom"}
PROTO_PRECURSOR = {
    "puzzle": "push-1",
    "board": "##.#..#.##\n#...$.$..#\n#.#.##.#.#",
    "ports": [{"name": name, "stubs": [stub]} for name, stub in STUBS.items()],
    "checks": ["A > D", "C > G", "B > A", "B > C"],
    "reserved": ["D", "G"],
}


def machine(ports, *transitions, **more):
    start = transitions[0].split()[0]
    data = {"puzzle": "machine", "ports": list(ports), "start": start}
    return data | {"transitions": list(transitions), **more}


def system(joins=(), rename=None, **parts):
    listed = [
        {"name": name, "file" if isinstance(part, str) else "gadget": part}
        for name, part in parts.items()
    ]
    return {"puzzle": "system", "parts": listed, "joins": list(joins), "rename": rename or {}}


def holding(part, ports="ab", **keys):
    """A system of this one part, with the same ports."""
    whole = system(rename={port: f"p.{port}" for port in ports}, p=part)
    whole["parts"][0] |= keys
    return whole


def board(rows, **stubs):
    ports = [{"name": name, "stubs": [stub]} for name, stub in stubs.items()]
    return {"puzzle": "push-1", "board": rows, "ports": ports}


def result(data, engine="bfs", **claim):
    (found,) = gadgetcheck.check(tomli_w.dumps(data | {"claims": [claim]}), engine=engine)
    return found


def verdict(data, **claim):
    return result(data, **claim).verdict


FRAGILE = machine("ab", "whole -> whole: a > b", "whole -> spent: b > a")
CHECKED = holding(FRAGILE) | {"checks": ["a > b"]}
# Only a way back from r mends it, and the agent can get to r only while it is whole.
FUSE = machine("abr", "ok <-> ok: a > r", "ok -> ok: a > b", "ok -> blown: b > a")
FUSE["transitions"].append("blown -> ok: r > r")
FUSE |= {"checks": ["a > r"], "reserved": ["r"]}
PAIR = system(["p.b = q.a"], {"a": "p.a", "b": "q.b"}, p="1-toggle", q="1-toggle")
PAIR["states"] = {"there": {}, "home": {"parts": {"p": "back", "q": "back"}}}


@pytest.mark.parametrize("engine", ["auto", "bfs", "ic3", "compose"])
def test_a_system_assumes_its_checks(engine):
    found = result(CHECKED, engine, simulates="diode")
    assert found.verdict == "proved" and "nonlocal" in found.scope
    assert verdict(CHECKED, engine=engine, possible=["b > a"]) == "refuted"
    found = result(CHECKED, engine, possible=["b > a"], without="checks")
    assert found.verdict == "proved" and "nonlocal" not in found.scope


def test_the_checks_of_a_system_hold_at_any_depth_and_on_the_other_side():
    deep = holding(holding(holding(CHECKED)))
    found = result(deep, simulates="diode")
    assert found.verdict == "proved" and found.scope.count("nonlocal") == 1
    assert "machines" not in found.scope
    found = result(machine("ab", "s -> s: a > b"), simulates={"gadget": deep})
    assert found.verdict == "proved" and "nonlocal" in found.scope
    assert verdict(FRAGILE, simulates={"gadget": CHECKED}) == "refuted"
    assert str(gadgetcheck.behaviour(tomli_w.dumps(deep | {"checks": "a > b"}))).count("nonl") == 1


def test_a_part_is_without_its_broken_states_when_the_system_makes_its_checks():
    inner = FRAGILE | {"checks": ["a > b"]}
    with pytest.raises(gadgetcheck.InputError, match="cannot make b > a even from the start"):
        verdict(holding(inner) | {"checks": ["b > a"]}, planar=True)


@pytest.mark.parametrize(("order", "expected"), [("abcd", "proved"), ("acbd", "refuted")])
def test_planar_looks_inside_a_system_with_checks(order, expected):
    ends = dict(zip(order, ["p.a", "p.b", "q.a", "q.b"], strict=True))
    inner = system(rename=dict(sorted(ends.items())), p="wire", q="wire") | {"checks": ["a > a"]}
    assert verdict(holding(inner, "abcd"), planar=True) == expected


def test_the_proto_precursor_has_three_sound_states_and_is_mended_only_by_its_reserved_ports():
    gadget = gadgetcheck.load(tomli_w.dumps(PROTO_PRECURSOR))
    assert [port.name for port in gadget.ports] == list("ABCFE")
    game = gadget.game()
    seen = [*game.starts.values()]
    for position in seen:
        seen += {after for _, after in game.successors(position)}.difference(seen)
    assert sum(position[-1] == gadget.puzzle.start[-1] for position in seen) == 3
    for reserved in ([], ["D"], ["G"]):
        with pytest.raises(gadgetcheck.InputError, match="can be mended"):
            gadgetcheck.load(tomli_w.dumps(PROTO_PRECURSOR | {"reserved": reserved}))


def test_the_precursor_is_built_with_certificates(tmp_path):
    precursor = machine("TFE", "one <-> one: T > E", "one -> two: T > F", "two <-> two: T > F")
    precursor["transitions"].append("two -> one: T > E")
    whole = system(["p.A = p.B = p.C"], {"T": "p.A", "F": "p.F", "E": "p.E"}, p=PROTO_PRECURSOR)
    whole["claims"] = [{"simulates": {"gadget": precursor}}, {"planar": True}]
    found = gadgetcheck.check(tomli_w.dumps(whole), certificate=tmp_path)
    assert [each.verdict for each in found] == ["proved"] * 2 and "nonlocal" in found[0].scope
    assert all(gadgetcheck.recheck(tmp_path))


@pytest.mark.parametrize("data", [FUSE, holding(FUSE | {"checks": "a > a", "reserved": []}, "abr")])
def test_a_reserved_port_is_a_dead_end(data):
    data = data | {"checks": ["a > r"], "reserved": ["r"]}
    assert verdict(data, simulates="diode") == verdict(holding(data), simulates="diode") == "proved"
    assert verdict(data, never="at(r)") == "refuted"
    assert verdict(data, possible=["b > a", "a > b"], without="checks") == "refuted"
    unreserved = data | {"checks": "a > a", "reserved": []}
    assert verdict(unreserved, possible=["b > a", "r > r", "a > b"]) == "proved"
    assert gadgetcheck.behaviour(text := tomli_w.dumps(data)).machine["ports"] == ["a", "b"]
    assert "reserved for checks" in gadgetcheck.draw(text, state=gadgetcheck.load(text).starts[0])


def test_a_reserved_corridor_is_no_wall():
    leaky = board(".$", a="r1c1 left", r="r1c2 right") | {"checks": "a > r", "reserved": "r"}
    found = result(leaky, never="leak(r)")
    assert found.verdict == "unknown" and "leak r" in found.reason
    with pytest.raises(gadgetcheck.InputError, match="leak r"):
        verdict(holding(leaky, "a"), planar=True)


def test_a_leak_that_only_the_checks_can_cause_is_refused():
    data = board("$.\n##\n..", a="r3c2 bottom", r="r1c2 right", b="r1c1 left")
    data |= {"checks": ["r > b"], "reserved": ["r", "b"]}
    with pytest.raises(gadgetcheck.InputError, match="during the check r > b there can be a leak"):
        verdict(data, planar=True)


def test_planar_needs_the_reserved_ports_on_the_outside_too():
    assert verdict(PROTO_PRECURSOR, planar=True) == "proved"
    crossed = system(rename={"a": "p.a", "r": "q.a", "b": "p.b", "s": "q.b"}, p="wire", q="wire")
    assert verdict(crossed | {"checks": "r > s", "reserved": ["r", "s"]}, planar=True) == "refuted"


def test_a_state_gives_the_parts_theirs_and_a_part_may_start_in_it():
    assert verdict(PAIR, possible=["a > b"], **{"from": "there"}) == "proved"
    assert verdict(PAIR, possible=["a > b"], **{"from": "home"}) == "refuted"
    assert verdict(PAIR, rest="at(outside)") == "proved"
    toggle = {"file": "1-toggle", "state": "back"}
    assert verdict(holding(PAIR, state="home"), simulates=toggle) == "proved"
    assert verdict(holding(PAIR), simulates=toggle) == "refuted"
    outer = holding(PAIR) | {"states": {"one": {}, "two": {"parts": {"p": "home"}}}}
    assert (
        verdict(outer, simulates={"gadget": PAIR, "state": "home"}, **{"from": "two"}) == "proved"
    )


def test_a_state_may_name_one_that_a_derived_machine_cannot_reach_from_its_start():
    stuck = machine("ab", "on <-> on: a > b", "off -> off: a > a", checks="a > a")
    inner = holding(stuck) | {
        "checks": "a > a",
        "states": {"on": {}, "off": {"parts": {"p": "off"}}},
    }
    outer = holding(inner) | {"states": {"on": {}, "off": {"parts": {"p": "off"}}}}
    for data in (inner, outer):
        assert verdict(data, simulates="wire", **{"from": "on"}) == "proved"
        assert verdict(data, impossible=["a > b"], **{"from": "off"}) == "proved"
        assert verdict(data, simulates="wire", **{"from": "off"}) == "refuted"


WRITTEN = """puzzle = "machine"
ports = ["a", "b", "r"]
start = "ok"
transitions = ["ok -> ok: a > r", "ok -> ok: a > b", "ok -> blown: b > a"]
checks = ["a > r"]
reserved = ["r"]
claims = [{ possible = ["a > b"] }]
"""
USING = """parts = [{ name = "p", file = "fuse.toml" }, { name = "q", file = "1-toggle" }]
joins = ["p.b = q.a"]
rename = { a = "p.a", b = "q.b" }
states.one = {}
states.two.parts = { q = "back" }
claims = [{ planar = true }]
"""


@pytest.mark.parametrize(
    ("source", "old", "new", "cause", "line"),
    [
        (WRITTEN, '= ["r"]', '= ["s"]', 'reserved: unknown port "s"', 6),
        (WRITTEN, '= ["r"]', '= ["r", "b"]', 'no check passes through the reserved port "b"', 6),
        (WRITTEN, 'checks = ["a > r"]', "", "no check passes", 6),
        (WRITTEN, '"]\nreserved = [', '", "a > b"]\nreserved = ["a", "b", ', "every port is", 6),
        (WRITTEN, '["a > b"]', '["a > r"]', '"r" is reserved', 7),
        (WRITTEN, '["a > b"]', '["a > b"], closed = "r"', '"r" is reserved', 7),
        (USING, "p.b = q.a", "p.r = q.a", '"r" is reserved', 2),
        (USING, 'a = "p.a"', 'a = "p.r"', '"r" is reserved', 3),
        (USING, 'q = "back"', 'z = "back"', 'state "two": unknown part "z"', 5),
        (USING, 'q = "back"', 'q = "bcak"', 'in the part q, unknown state "bcak"', 5),
        (USING, 'q = "back"', 'p = "blown"', "fails its checks", 5),
        (USING, "claims", 'states.two.from = "one"\nclaims', 'unknown key "from"', 6),
        (USING, "claims", 'checks = ["a > c"]\nclaims', 'unknown port "c"', 6),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_use_is_refused_with_its_line(source, old, new, cause, line, tmp_path):
    (tmp_path / "fuse.toml").write_text(WRITTEN)
    (path := tmp_path / "bad.toml").write_text(source.replace(old, new))
    with pytest.raises(gadgetcheck.InputError, match=cause) as refusal:
        gadgetcheck.check(path)
    assert (refusal.value.source, refusal.value.line) == (str(path), line)
