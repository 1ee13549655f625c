"""A key takes effect, or is reported with its line."""

import pytest

from gadgetcheck import check
from gadgetcheck.assembly.loading import load_gadget
from gadgets import LIBRARY
from puzzles.errors import InputError
from puzzles.text.documents import parse_document
from tests.samples import gadget

WIRE = """puzzle = "ncl"
edges = []
[[ports]]
name = "a"
stubs = ["a: outside -> v blue"]
%s
[[ports]]
name = "b"
stubs = ["b: v -> outside blue"]
[[claims]]
%s
"""
NEVER = 'never = "false"'
OTHER = """[claims.behaves_as.gadget]
puzzle = "ncl"
edges = []
ports = [{ name = "a", stubs = "a: outside -> v blue" }, { name = "b", stubs = "b: v -> outside blue" }]
"""  # noqa: E501


def test_a_table_knows_which_of_its_keys_nobody_read():
    document = parse_document("a = 1\n[[t]]\nb = 2\n[[t]]\nb = 3\nc = 4", "f.toml")
    document.allow(("a", "t"))
    for table in document.tables("t"):
        table.allow(("b", "c"))
        table.need("b", int)
    assert [str(each)[:11] for each in document.ledger.unread()] == ["f.toml:1: a", "f.toml:6: c"]


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        (WIRE % ('vertices = ["v"]', NEVER), "test.toml:6: vertices has no effect"),
        (WIRE % ('neighbour = ""', NEVER), "test.toml:6: a neighbour's play without moves"),
        (
            WIRE % ("", OTHER + "claims = [{ never = 'true' }]"),
            "the other side, claims has no effect",
        ),
        (WIRE % ("", OTHER + "format = 7"), "the other side, format has no effect"),
        (WIRE % ("", OTHER.replace("}]", "}, { name = 'c', inward = 'true' }]")), "shows nothing"),
        (
            'puzzle = "subway-shuffle"\nedges = ["a -- d red"]\n'
            'ports = [{ name = "d", vertices = "d" }]\n'
            f'[tokens]\nred = ["a", "d"]\n[[claims]]\n{NEVER}',
            "test.toml:5: the token on the door d has no effect",
        ),
        (
            f'puzzle = "1x1-rush-hour"\nboard = "-."\nexit = "right"\n[[claims]]\n{NEVER}',
            "test.toml:3: exit has no effect",
        ),
    ],
)
def test_a_key_without_effect_is_reported_and_the_file_still_opens(text, warning):
    (result,) = check(gadget(text), engine="bfs")
    assert result.verdict == "proved"
    assert any(warning in each for each in result.warnings), result.warnings


def test_a_transition_that_the_machine_never_gets_to_is_reported():
    machine = (
        'implements.start = "p"\nimplements.transitions = ["p -> q: enter b",\n"Q -> p: leave b"]'
    )
    (claim,) = gadget(WIRE % ("", machine)).claims
    assert 'test.toml:13: the machine never gets to "Q -> p: leave b"' in claim.warnings[0]


def test_a_fault_in_the_other_side_keeps_a_comparison_from_being_decided():
    other = OTHER.replace('-> v blue"', '-> v blue", neighbour = "a"')
    (result,) = check(gadget(WIRE % ("", other)), engine="bfs")
    assert result.verdict == "unknown"
    assert "in the other side, the neighbour's play" in result.reason


def test_two_ways_of_one_name_keep_claims_from_being_proved():
    text = WIRE.replace('"b"', '"a.1"').replace('blue"]', 'blue", "c: outside -> v red"]', 1)
    (result,) = check(gadget(text % ("", NEVER)), engine="bfs")
    assert (result.verdict, 'are called "a.1"' in result.reason) == ("unknown", True)


def test_each_inline_table_has_its_own_line():
    with pytest.raises(InputError, match=r"test\.toml:5: "):
        gadget('puzzle = "ncl"\nedges = ["e: v -> v blue"]\nclaims = [\n{ never = "false" },\n{}]')


def test_a_definition_that_is_used_often_is_measured_once():
    defines = [f'd{n + 1} = "d{n} or d{n}"' for n in range(14)] + [
        f'x{n} = "d14"' for n in range(999)
    ]
    text = WIRE % ("", NEVER) + '[define]\nd0 = "flipped(a) and flipped(b)"\n' + "\n".join(defines)
    assert check(gadget(text), engine="bfs")[0].verdict == "proved"
    with pytest.raises(InputError, match="the limit is 100,000 words"):
        gadget(text + '\ny = "x1 or x2 or x3"')


def test_the_library_and_the_examples_have_nothing_to_report():
    folders = LIBRARY, LIBRARY / "cells", LIBRARY / "constraint-logic", LIBRARY.parent / "examples"
    for path in (path for folder in folders for path in folder.glob("*.toml")):
        if path.parent.name != "examples" or "[[claims]]" in path.read_text():
            loaded = load_gadget(path)
            remarks = [text for claim in loaded.claims for text in claim.warnings + claim.doubts]
            assert not (*remarks, *loaded.warnings, *loaded.doubts, *loaded.idle_neighbours)
