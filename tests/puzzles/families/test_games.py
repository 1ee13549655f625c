"""Forced rules, patterns of several rows, and moves that lift something."""

import json
import random

import pytest

import gadgetcheck
from gadgetcheck.assembly.reading import read_gadget
from puzzles.errors import InputError
from puzzles.model import steps
from puzzles.text.documents import parse_document

LEGEND = 'legend = { "@" = "agent", "$" = "block", "." = "empty", "#" = "wall", ">" = "sliding" }'
WALK = ["left right: @. -> .@", "left right: @$. -> .@$", "left right: ../@# -> .@/.#"]
FALL = ["down: $. -> .$", "down: @. -> .@"]
ENGINES = ["auto", "bfs", "sat", "ic3", "maxsat"]


def grid(board, rules=WALK, forced=FALL, more="", legend=LEGEND):
    rows = board.replace("/", "\n")
    return (
        f'puzzle = "grid"\n{legend}\nagent = "@"\nrules = {json.dumps(rules)}\n'
        f'forced = {json.dumps(forced)}\nboard = """\n{rows}\n"""\n{more}\n'
    )


def ports(**stubs):
    listed = (f'{{ name = "{name}", stubs = ["{stub}"] }}' for name, stub in stubs.items())
    return f"ports = [{', '.join(listed)}]\n"


def puzzle_of(text):
    return read_gadget(parse_document(text, "game.toml")).puzzle


def drawn(puzzle, state):
    marks = "".join(puzzle.layout().marks[value] for value in state)
    return "/".join(marks[n : n + puzzle.width] for n in range(0, len(marks), puzzle.width))


def options(text):
    puzzle = puzzle_of(text)
    return {name: drawn(puzzle, after) for name, after in puzzle.successors(puzzle.start)}


@pytest.fixture
def saved(tmp_path):
    def save(text):
        (path := tmp_path / "game.toml").write_text(text)
        return path

    return save


def verdicts(path, **keys):
    return [result.verdict for result in gadgetcheck.check(path, **keys)]


def test_a_move_ends_when_nothing_more_is_forced():
    assert options(grid("$../@$./##./##.")) == {"r2c1R": ".../$@./##./##$"}


@pytest.mark.parametrize("engine", ENGINES)
def test_nobody_walks_across_a_pit_and_a_block_can_fill_it(saved, engine):
    goal = 'goal.reach = "holds(r1c5, agent)"'
    filled = gadgetcheck.solve(saved(grid("@$.../##.##", WALK[:2], more=goal)), engine=engine)
    assert (filled.length, filled.optimal) == (4, True)
    empty = saved(grid("@..../##.##", WALK[:2], more=goal))
    assert gadgetcheck.solve(empty, engine=engine, max_moves=6).moves is None


def test_a_pattern_is_mirrored_and_exchanged():
    rule = "../@# -> .@/.#"
    assert options(grid(".../#@#/###", [f"left right: {rule}"], [])) == {
        "r2c2L": "@../#.#/###",
        "r2c2R": "..@/#.#/###",
    }
    assert options(grid(".#./.@./.#.", [f"down up: {rule}"], [])) == {
        "r2c2D": ".#./.../@#.",
        "r2c2U": "@#./.../.#.",
    }


def test_with_no_direction_a_pattern_applies_in_eight_ways():
    knight = options(grid("...../...../..@../...../.....", ["@??/??. -> .??/??@"], []))
    assert len({*knight.values()}) == len(knight) == 8


def test_a_question_mark_needs_a_square_and_is_a_mark_where_the_legend_has_it():
    assert options(grid("@$.", ["@?. -> .?@", "@.? -> .@?"], [])) == {"r1c1R": ".$@"}
    assert options(grid("@.", ["@.? -> .@?"], [])) == {}
    legend = 'legend = { "@" = "agent", "." = "empty", "?" = "fog", "/" = "slope" }'
    assert options(grid("?@.", ["@? -> /@"], [], legend=legend)) == {"r1c2L": "@/."}


@pytest.mark.parametrize(
    ("forced", "after"),
    [
        (["$. -> #>"], "#../.#>/..."),
        (["down left: $. -> #>"], "#../.#./.>."),
        (["up: $. -> #>", "down: $. -> #>"], "#>./.#./..."),
    ],
)
def test_forced_rules_go_by_the_list_and_then_by_direction(forced, after):
    assert options(grid("@../.../...", ["right: @?/?. -> #?/?$"], forced)) == {"r1c1R": after}


def test_the_first_place_in_reading_order_wins():
    rules, forced = ["right: @.. -> $.$"], ["$. -> #>"]
    assert options(grid("@..", rules, forced)) == {"r1c1R": "#>$"}


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"rules": ["../@ -> .@/."]}, r":4: .*rows of .* differ in length, 2, 1"),
        ({"rules": ["../@# -> .@"]}, r":4: .*number of rows, 2 and 1"),
        ({"rules": ["@? -> .@"]}, r":4: .*\? keeps its square"),
        ({"forced": ["?$ -> $?"]}, r":5: .*same place on both sides"),
        ({"forced": ["sideways: $. -> .$"]}, r":5: .*unknown direction"),
        ({"board": "@/./#"}, r'has not settled, since "down: @. -> .@" at r1c1 is forced'),
        ({"board": "..#/#.#", "more": ports(a="r2c2 bottom")}, "goes sideways"),
    ],
)
def test_bad_games_are_refused_with_the_cause(keys, cause):
    with pytest.raises(InputError, match=cause):
        puzzle_of(grid(**{"board": "@./##"} | keys))


SHUTTLE = grid(
    "@..$/####",
    ["right: @. -> .@", "right: @$ -> @>"],
    ["right: @> -> >@", "right: >@ -> @>"],
    'goal.reach = "holds(r1c4, agent)"\nclaims = [{ never = "holds(r1c4, sliding)" }]',
)


@pytest.mark.parametrize("engine", ["auto", "bfs"])
def test_a_move_that_never_settles_is_illegal_and_search_warns(saved, engine):
    solution = gadgetcheck.solve(saved(SHUTTLE), engine=engine)
    (claim,) = gadgetcheck.check(saved(SHUTTLE), engine=engine)
    assert (solution.verdict, claim.verdict) == ("unsolvable", "proved")
    for (warning,) in (solution.warnings, claim.warnings):
        assert "r1c1R r1c2R r1c3R" in warning
        assert "never settle" in warning


def test_behaviour_and_a_system_warn_of_such_a_move_too(saved, tmp_path):
    rules = ["@. -> .@", "right: .@$ -> .@>"]
    forced = ["right: @> -> >@", "right: >@ -> @>"]
    part = saved(grid("..$", rules, forced, ports(a="r1c1 left")))
    (whole := tmp_path / "whole.toml").write_text(
        'parts = [{ name = "p", file = "game.toml" }]\nclaims = [{ planar = true }]'
    )
    for found in (gadgetcheck.behaviour(part), *gadgetcheck.check(whole)):
        (warning,) = found.warnings
        assert "enter:a" in warning
        assert "never settle" in warning


def test_a_move_that_never_settles_is_illegal_in_a_formula_too(saved):
    assert gadgetcheck.solve(saved(SHUTTLE), engine="ic3").verdict == "unsolvable"


def test_a_move_that_forces_too_much_leaves_the_answer_unknown(saved, monkeypatch):
    monkeypatch.setattr(steps, "MOST_FORCED", 2)
    puzzle = puzzle_of(grid("@./#./#./#./#."))
    with pytest.raises(steps.Stopped, match="forces more than"):
        list(puzzle.successors(puzzle.start))


LEDGE = ports(a="r1c1 left", b="r3c2 right")


@pytest.mark.parametrize("engine", ["auto", "ic3"])
def test_a_ledge_is_a_diode_and_the_agent_is_never_seen_in_the_air(saved, engine):
    claims = """claims = [
      { simulates = "diode" },
      { never = "holds(r1c2, agent) or holds(r2c2, agent)" },
      { never = "holds(r3c2, agent)" },
      { impossible = ["b > a"] },
    ]"""
    ledge = saved(grid("../#./#.", more=LEDGE + claims))
    assert verdicts(ledge, engine=engine) == ["proved", "proved", "refuted", "proved"]
    step = saved(
        grid("../#.", more=ports(a="r1c1 left", b="r2c2 right") + claims.replace("r3", "r1"))
    )
    assert verdicts(step, engine=engine) == ["refuted", "refuted", "proved", "refuted"]


def test_patterns_see_wall_beside_corridors_which_never_touch(saved):
    rules = [
        "left right: @./## -> .@/##",
        "left right: @./.# -> ../@#",
        "left right: @./#. -> .@/#.",
    ]
    puzzle = puzzle_of(grid("./.", rules, [], ports(a="r1c1 left", b="r2c1 left")))
    names = {step.name for step in puzzle.steps}
    assert {"a.1R", "b.1R", "r2c1L", "enter:a", "leave:b"} <= names
    for step in puzzle.steps:
        changed = {puzzle.cell_name(cell) for cell, _ in step.sets}
        assert not {"a.1", "b.1"} <= changed


SLIDE = ["right: >. -> .>", "> -> $"]


def test_a_piece_that_is_forced_into_a_corridor_leaks_and_is_not_seen_on_its_way(saved):
    more = ports(a="r1c1 left", b="r1c4 right")
    more += """claims = [
      { never = "leak(b)" },
      { never = "holds(b.1, sliding)" },
      { never = "false", while = "not holds(b.1, sliding)" },
      { never = "false", while = "not leak(b)" },
      { never = "false", closed = ["b"] },
    ]"""
    leaky = saved(grid(".$..", ["@. -> .@", "right: @$. -> .@>"], SLIDE, more))
    assert verdicts(leaky) == ["refuted", "unknown", "unknown", "proved", "unknown"]
    assert gadgetcheck.behaviour(leaky).leak["port"] == "b"


RULES = """puzzle = "rules"
cells = { a = 0, b = 0, c = 0 }
moves = ["tip: a=0 -> a=1"]
forced = ["topple: a=1 b=0 -> b=1", "too_late: a=1 b=0 -> c=2", "then: b=1 c=0 -> c=1"]
goal.reach = "holds(c, 1)"
claims = [{ never = "holds(a, 1) and holds(c, 0)", from = "any position", start = "holds(b, 0)" }]
"""


@pytest.mark.parametrize("engine", ENGINES)
def test_the_family_rules_takes_forced_moves(saved, engine):
    assert gadgetcheck.solve(saved(RULES), engine=engine).moves == ["tip"]


def test_only_settled_positions_are_legal(saved):
    assert verdicts(saved(RULES)) == ["proved"]
    with pytest.raises(InputError, match="topple is forced"):
        puzzle_of(RULES.replace("a = 0", "a = 1"))


def test_any_position_means_those_that_have_settled_on_a_board_too(saved):
    claims = """claims = [
      { never = "holds(r2c2, agent) and empty(r3c2)", from = "any position" },
      { never = "holds(r2c2, agent)", from = "any position" },
    ]"""
    board = saved(grid("..../..../@$../##.$", more=claims))
    assert verdicts(board) == ["proved", "refuted"]


def test_a_family_of_ones_own_takes_forced_moves(saved):
    @gadgetcheck.family("dominoes")
    def dominoes(count):
        return {
            "cells": {f"d{n}": "up" for n in range(count)},
            "moves": ["tip: d0=up -> d0=down"],
            "forced": [f"fall: d{n}=down d{n + 1}=up -> d{n + 1}=down" for n in range(count - 1)],
            "goal": {"reach": f"holds(d{count - 1}, down)"},
        }

    assert gadgetcheck.solve(saved('puzzle = "dominoes"\ncount = 9')).length == 1


def test_a_token_jumps_among_five_thousand_vertices(saved):
    edges = json.dumps([f"v{n} -- v{n + 1}" for n in range(4999)])
    goal = 'goal.reach = "holds(v1, token) and holds(v4000, token)"'
    path = saved(f'puzzle = "jumping-tokens"\nedges = {edges}\ntokens = ["v0", "v2"]\n{goal}')
    puzzle = puzzle_of(path.read_text())
    assert puzzle.won(puzzle.replay(["v2>v4000", "v0>v1"]))
    assert puzzle.effect(puzzle.start, "v0>v0") is puzzle.effect(puzzle.start, "v0>v1") is None
    by_sat = gadgetcheck.solve(path, engine="sat")
    assert (by_sat.verdict, "only search" in by_sat.reason) == ("unknown", True)


def test_a_block_goes_along_any_path_of_an_open_board():
    board = "/".join(["A" + "." * 11, *["." * 12] * 11])
    puzzle = puzzle_of(f'puzzle = "sliding-blocks"\nmetric = "moves"\nboard = "{board}"')
    assert len(dict(puzzle.successors(puzzle.start))) == 143


@pytest.mark.parametrize("seed", range(40))
def test_the_table_of_whole_moves_plays_as_the_steps_do(seed):
    chance = random.Random(seed)
    marks = [*"@$$#.....", *chance.choices("..#$", k=3)]
    chance.shuffle(marks)
    board = "/".join("".join(marks[n : n + 4]) for n in (0, 4, 8))
    sides = ["".join(chance.choices("$.>", k=2)) for _ in "ab"]
    forced = chance.sample([*FALL, *SLIDE, f">{sides[0]} -> .{sides[1]}", ">/. -> ./>"], 4)
    rules = [*WALK, "@$ -> @>", "up: @. -> .@"]
    for count in range(4, 0, -1):  # The drawing must have settled.
        try:
            puzzle = puzzle_of(grid(board, rules, forced[:count]))
            break
        except InputError:
            continue
    else:
        puzzle = puzzle_of(grid(board, rules, SLIDE))
    table, states = puzzle.moves_from([puzzle.start]), [puzzle.start]
    for state in states:
        played = dict(puzzle.successors(state))
        listed = [
            (move.name, tuple(dict(move.sets).get(*pair) for pair in enumerate(state)))
            for move in table
            if move.is_possible(state)
        ]
        assert sorted(listed) == sorted(played.items())
        states += [s for s in {*played.values()} if s not in states and len(states) < 40]
