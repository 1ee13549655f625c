"""The commands and functions `find` and `shrink`."""

import json
import pickle
from pathlib import Path

import pytest

import gadgetcheck
from gadgetcheck import InputError, find, shrink
from gadgetcheck import designing as finding
from gadgetcheck.cli import main
from gadgetcheck.finding import family, tasks, windows, workspace
from gadgetcheck.finding.choosing import choose_family, read_families, read_specification
from gadgetcheck.finding.shrinking import prepare

EXAMPLES = Path(__file__).parents[3] / "examples"
WIRES, MERGE = EXAMPLES / "find" / "crossing-wires.toml", EXAMPLES / "find" / "merge.toml"
UNIT, ORIENTED = "1x1-rush-hour", "oriented-subway-shuffle"
ONE_WAY = """
contract = "one-way"
ports = [{ name = "a", kind = "opening" }, { name = "b", kind = "opening" }]
facts.opened = { on = ["enter a"] }
guarantees = [{ name = "shut at first", when = "not opened", forbid = ["leave a"] }]
possible = [{ name = "there and back", play = ["enter a", "leave b", "enter b", "leave a"] }]
"""
NOT_BOTH = """
contract = "not-both"
ports = [
  { name = "a", kind = "signal", start = "inward", colour = "red" },
  { name = "b", kind = "signal", start = "inward", colour = "red" },
]
guarantees = [{ name = "one stays in", always = "inward(a) or inward(b)" }]
possible = [{ name = "either goes", play = ["leave a", "enter a", "leave b"] }]
"""
SPARE_DOOR = ONE_WAY.replace("}]\nfacts", '}, { name = "c", kind = "opening" }]\nfacts').replace(
    "guarantees = [", 'guarantees = [{ name = "c is shut", when = "true", forbid = ["leave c"] }, '
)
UNUSED_PORT = """
puzzle = "oriented-subway-shuffle"
edges = ["d0 -> v0 purple", "v0 -> d1 orange", "v0 -> d2 purple"]
tokens.purple = ["v0"]
ports = [
  { name = "d0", vertices = ["d0"] },
  { name = "d1", vertices = ["d1"] },
  { name = "d2", vertices = ["d2"] },
]
"""
THIN_ICE = """
puzzle = "grid"
legend = { "@" = "agent", "." = "empty", "#" = "wall", "x" = "ice", "+" = "agent_on_ice" }
rules = ["@. -> .@", "@x -> .+", "+. -> #@"]
agent = "@"
"""
ONE_CELL = """
board = "x"
ports = [{ name = "p", stubs = ["r1c1 left"] }, { name = "q", stubs = ["r1c1 right"] }]
"""


def run(capsys, *words):
    status = main([*map(str, words), "--json", "--jobs", "1"])
    return status, json.loads(capsys.readouterr().out)


def proves(source):
    return {result.verdict for result in gadgetcheck.check(source, jobs=1)} == {"proved"}


@pytest.mark.parametrize(
    ("specification", "among", "size"),
    [
        (MERGE, UNIT, 3),
        (MERGE, ORIENTED, 1),
        ("1-toggle", "locking-2-toggle", 1),
        ("hallway", "diode", 0),
        ("shortcut", "push-1", 2),
        ("and", ORIENTED, 7),
        (EXAMPLES / "wide-or.gadget.toml", "ncl", 2),
        (ONE_WAY, UNIT, 1),
        (ONE_WAY, "push-1", 2),
        (ONE_WAY, ("dicrumbler", "1-toggle"), 1),
        (NOT_BOTH, "ncl", 4),
        (UNUSED_PORT, ORIENTED, 1),
        (SPARE_DOOR, ORIENTED, 1),
        ("crumbler", THIN_ICE, 1),
    ],
)
def test_what_is_found_is_minimal_and_passes_check(specification, among, size, tmp_path):
    found = find(specification, among, jobs=1)
    assert (found.verdict, found.size, found.lower_bound, found.minimal) == (
        "found",
        size,
        size,
        True,
    )
    found.save(tmp_path / "found.toml")
    assert proves(tmp_path / "found.toml")
    assert ("[positions]" in found.text) == (among in ("ncl", ORIENTED))


def test_no_crossover_has_six_vertices(tmp_path, capsys):
    status, row = run(capsys, "find", WIRES, "--in", "ncl", "--max-size", 6, "-o", tmp_path / "x")
    assert (status, row["verdict"], row["size"], row["minimal"]) == (
        1,
        "none-within-size",
        None,
        False,
    )
    assert row["lower_bound"] == 7 and "no loops" in row["scope"]
    assert not (tmp_path / "x").exists()


def test_the_file_is_the_same_for_any_number_of_jobs(monkeypatch):
    monkeypatch.setattr(tasks, "BUDGET", 2000)
    assert find(MERGE, UNIT, jobs=1).text == find(MERGE, UNIT, jobs=2).text


def test_a_timeout_keeps_the_bound_and_claims_no_more(tmp_path, capsys):
    status, row = run(
        capsys, "find", "hallway", "--in", UNIT, "--timeout", 0.3, "-o", tmp_path / "x"
    )
    assert (status, row["verdict"], row["minimal"]) == (3, "unknown", False)
    assert row["reason"] == "the time ran out"


def test_ctrl_c_keeps_the_best_gadget(monkeypatch):
    monkeypatch.setattr(windows, "WALK_WINDOW", 5000)
    monkeypatch.setattr(windows, "STRETCH", 30_000)

    def interrupt(news):
        if "best" in news:
            raise KeyboardInterrupt

    found = shrink("edge", jobs=1, progress=interrupt)
    assert (found.verdict, found.reason, found.minimal) == ("found", "interrupted", False)
    assert found.lower_bound < found.size < found.original_size == 25
    assert proves(found.gadget) and 'meets = "edge"' in found.text
    assert found.text == shrink("edge", jobs=1, progress=interrupt).text


@pytest.mark.parametrize(
    ("specification", "among"),
    [(WIRES, "ncl"), ("and", ORIENTED), (MERGE, UNIT), (ONE_WAY, "push-1")],
)
def test_a_branch_that_outgrows_the_log_is_not_excluded(specification, among, monkeypatch):
    def cramped():
        work = workspace.new_workspace()
        work["room"] = 2
        return work

    monkeypatch.setattr(tasks, "new_workspace", cramped)
    found = find(specification, among, max_size=4 if among != ORIENTED else 7, jobs=1)
    assert found.verdict == "unknown" and "could not be judged" in found.reason


def test_a_gadget_that_check_leaves_open_is_not_excluded(monkeypatch):
    real, calls = finding._judge, []
    monkeypatch.setattr(
        finding, "_judge", lambda d: real(d) if "\n" in d["board"][:-1] else calls.append(d)
    )
    found = find(MERGE, UNIT, jobs=1)
    assert calls and (found.verdict, found.lower_bound, found.minimal) == ("found", 3, False)


def test_a_gadget_that_fails_check_is_never_written(monkeypatch):
    monkeypatch.setattr(finding, "_judge", lambda document: True)
    real = family.Draft.__new__
    monkeypatch.setattr(
        family.Draft, "__new__", lambda c, size, d: real(c, size, d | {"board": "|||\n"})
    )
    with pytest.raises(gadgetcheck.EngineError, match="does not pass check"):
        find(MERGE, UNIT, jobs=1)


LONG_WIRE = """
puzzle = "ncl"
edges = ["e1: p -> q red", "e2: p -> q red", "e3: q -> r blue", "e4: r -> s red", "e5: r -> s red"]
ports = [
  { name = "a", stubs = ["a: outside -> p blue"] },
  { name = "b", stubs = ["b: s -> outside blue"] },
]
"""
WALLED = """
puzzle = "push-1"
board = '''
####
#..#
##$#
####
'''
ports = [{ name = "a", stubs = ["r3c3 bottom"] }, { name = "b", stubs = ["r3c3 right"] }]
"""
TWO_DIODES = """
parts = [{ name = "p", file = "diode" }, { name = "q", file = "diode" }]
joins = ["p.b = q.a"]
rename = { a = "p.a", b = "q.b" }
"""
LONG_TOGGLE = """
puzzle = "oriented-subway-shuffle"
edges = ["p -> in red", "q -> p red", "r -> q red", "out -> r red"]
tokens.red = ["p", "q", "r"]
ports = [{ name = "in", vertices = ["in"] }, { name = "out", vertices = ["out"] }]
"""


CAR = """
puzzle = "1x1-rush-hour"
board = "--"
ports = [{ name = "a", stubs = ["r1c1 left"] }, { name = "b", stubs = ["r1c2 right"] }]
"""


@pytest.fixture
def blind_search(monkeypatch):
    """It excludes every gadget, as a search with a wrong pruning might."""
    monkeypatch.setattr(tasks.Branch, "run", lambda *_: tasks.Outcome())


@pytest.mark.parametrize(
    ("specification", "among", "size"),
    [
        (UNUSED_PORT, ORIENTED, 1),
        (LONG_WIRE, "ncl", 4),
        (CAR, UNIT, 2),
        (WALLED, "push-1", 16),
        (TWO_DIODES, "diode", 2),
        ("crumbler", THIN_ICE + ONE_CELL, 1),
        ("shortcut", WALLED, 16),
    ],
)
def test_no_bound_is_above_a_gadget_in_hand(specification, among, size, blind_search):
    found = find(specification, among, max_size=20, jobs=1)
    assert (found.verdict, found.size, found.lower_bound) == ("found", size, size)
    assert proves(found.text)
    assert find(specification, among, max_size=size - 1, jobs=1).verdict == "none-within-size"


@pytest.mark.parametrize(
    ("specification", "among"),
    [
        (UNUSED_PORT.replace("orange", "purple"), ORIENTED),  # Its vertex is not valid.
        (LONG_WIRE + 'free = ["q"]', "ncl"),
        (WIRES, "ncl"),
        (CAR, "push-1"),
        (TWO_DIODES, "wire"),
        ("diode", THIN_ICE + ONE_CELL),
        ("crumbler", THIN_ICE + ONE_CELL.replace("r1c1 left", "r9c9 left")),
    ],
)
def test_a_gadget_in_hand_must_be_what_was_asked_for(specification, among, blind_search):
    assert find(specification, among, max_size=6, jobs=1).verdict == "none-within-size"


@pytest.mark.parametrize(
    ("specification", "among", "scope", "exhaustive"),
    [
        (MERGE, ORIENTED, "minimal among planar networks of forks and merges", False),
        ("diode", ORIENTED, "3 vertices among planar networks of forks and merges", False),
        (MERGE, UNIT, "one stub on the border for each port", False),
        ("hallway", "diode", "minimal among planar systems of diode", True),
    ],
)
def test_the_first_line_says_what_was_searched(specification, among, scope, exhaustive):
    found = find(specification, among, max_size=2 + (among == UNIT), jobs=1)
    first = str(found).split("\n")[0]
    assert scope in first and first.endswith("others were not searched") != exhaustive
    assert found.to_json()["exhaustive"] is exhaustive


def test_a_size_must_be_a_whole_number():
    for size in (-1, 1.5, True):
        with pytest.raises(InputError, match="whole number"):
            find("diode", UNIT, max_size=size)
        with pytest.raises(InputError, match="whole number"):
            shrink(CAR, max_size=size)


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [(LONG_WIRE, 4, 2), (WALLED, 16, 2), (TWO_DIODES, 2, 1), (LONG_TOGGLE, 3, 1)],
)
def test_a_shrunk_gadget_does_the_same_and_shrinks_no_more(text, before, after, tmp_path, capsys):
    given, small = tmp_path / "given.toml", tmp_path / "small.toml"
    given.write_text(text)
    status, row = run(capsys, "shrink", given, "-o", small)
    assert (status, row["original_size"], row["size"], row["minimal"]) == (0, before, after, True)
    assert gadgetcheck.compare(given, small).verdict == "proved"
    assert main(["shrink", str(small), "-o", str(tmp_path / "again.toml")]) == 1
    assert "no gain" in capsys.readouterr().out and not (tmp_path / "again.toml").exists()


def test_a_protected_or_is_turned_into_a_plain_one():
    found = shrink("or", meets="or", max_size=40, jobs=1)
    assert found.verdict == "found" and 'meets = "or"' in found.text and proves(found.gadget)


@pytest.mark.parametrize("text", [LONG_WIRE, WALLED, TWO_DIODES])
def test_leaving_things_out_shrinks_without_the_complete_search(text):
    plan = prepare(gadgetcheck.load(text), None, 1, 0)
    outcome = plan.walks[0].run(plan.family, finding._judge, plan.size)
    assert outcome.found.size < plan.size


@pytest.mark.parametrize(("given", "among"), [(WIRES, "ncl"), ("and", ORIENTED), (MERGE, "door")])
def test_a_search_can_be_sent_to_another_machine(given, among):
    chosen = choose_family(read_specification(str(given)), read_families([among]))
    assert pickle.loads(pickle.dumps((chosen, finding._judge)))[0].trees(7) == chosen.trees(7)


def test_shrink_gives_up_without_a_verdict(monkeypatch):
    monkeypatch.setattr(finding, "PATIENCE", 1)
    monkeypatch.setattr(windows, "STRETCH", 1)
    monkeypatch.setattr(windows, "WALK_WINDOW", 10)
    found = shrink("or", jobs=1)
    assert (found.verdict, found.size, found.minimal) == ("unknown", None, False)
    assert "no gain on its 18 vertices" in str(found)


@pytest.mark.parametrize(
    ("specification", "among", "cause"),
    [
        (WIRES, UNIT, "search in ncl"),
        ("diode", "ncl", "has no agent"),
        (LONG_TOGGLE + 'states = { a = {}, b = { play = "q>p" } }', ORIENTED, "cannot be played"),
        ("edge", UNIT, "only graphs have joints"),
        ("win", ORIENTED, "needs a goal"),
        ("diod", UNIT, 'did you mean "diode"'),
        ("diode", "push1", 'did you mean "push-1"'),
        ("diode", ["ncl", "door"], "only machines"),
        ("diode", WIRES, "cannot be a part"),
        (EXAMPLES / "ncl" / "one-and.toml", "ncl", "no ports"),
        (EXAMPLES / "latch.gadget.toml", ORIENTED, "write a contract"),
    ],
)
def test_a_search_that_makes_no_sense_is_refused(specification, among, cause):
    with pytest.raises(InputError, match=cause):
        find(specification, among)


def test_a_bad_output_is_refused_before_the_search(tmp_path, capsys):
    (own := tmp_path / "merge.toml").write_text(MERGE.read_text())
    for output in (own, tmp_path, tmp_path / "missing" / "x.toml"):
        assert main(["find", str(own), "--in", UNIT, "-o", str(output)]) == 2
    assert own.read_text() == MERGE.read_text()
