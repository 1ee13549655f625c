from itertools import pairwise

import pytest

import gadgetcheck
from gadgetcheck.inputs import as_gadget
from gadgetcheck.pictures import Marks, svg
from gadgetcheck.pictures.blocks import outline
from gadgetcheck.pictures.figure import scene_of
from gadgetcheck.pictures.marks import COLOUR, GOAL_PEN
from gadgetcheck.pictures.scene import Box, Path, Text, bounds
from puzzles.files.puzzle_file import puzzle_data
from puzzles.model.vocabulary import Vocabulary
from puzzles.text.documents import write_document


def shapes_of(gadget, marks=None, state=None):
    state = state or gadget.puzzle.start
    return scene_of(gadget, state, bare=True, marks=marks).shapes(state)


def middle(shape):
    return shape.at if isinstance(shape, Box) else sum(bounds(shape.lines[0])) / 2


@pytest.mark.parametrize(
    ("name", "atom", "moves", "places"),
    [
        ("slides", "empty(r3c4)", [], {3.5 + 2.5j}),
        ("slides", "at(A, r3c1)", ["A+1"], {0.5 + 2.5j, 2 + 2.5j}),
        ("open board", "empty(r2c3)", [], {2.5 + 1.5j}),
        ("push", "holds(r2c4, block)", [], {3.5 + 1.5j}),
        ("open push", "leak(west)", [], {-0.5 + 3.5j}),
        ("blocks", "covers(A, r2c3)", [], {2.5 + 1.5j}),
        ("tokens", "holds(g, token)", [], ["g"]),
        ("rules", "holds(lamp, on)", [], ["lamp"]),
        ("edge", "empty(p5)", [], ["p5"]),
        ("or", "points(uM, outside)", [], ["uM"]),
        ("logic", "points(w, v)", [], ["w", "v"]),
        ("system", "at(b)", [], ["b"]),
    ],
)
def test_rings_go_round_what_an_atom_names(name, atom, moves, places, samples):
    gadget = samples[name]
    marks = Marks([(atom, Vocabulary(gadget.puzzle).condition(atom))])
    shapes = shapes_of(gadget, marks, gadget.puzzle.replay(moves))
    rings = {s.at for s in shapes if isinstance(s, Box) and s.paint.stroke == COLOUR}
    if isinstance(places, list):
        places = {scene_of(gadget, gadget.puzzle.start).spots[place][0] for place in places}
    assert rings == places


@pytest.mark.parametrize("name", ["or", "open logic", "open push", "machine", "system"])
def test_a_closed_port_is_barred_nearer_to_its_name_than_to_any_other(name, samples):
    gadget = samples[name]
    plain = shapes_of(gadget)
    for port in gadget.ports:
        (first, *_), ways = port.crossings, [way.name for way in port.crossings]
        bars = [s for s in shapes_of(gadget, Marks(closed=[port.name])) if s not in plain]
        assert sum(len(bar.lines) for bar in bars) == len(ways)
        (bar,) = (s for s in shapes_of(gadget, Marks(closed=[first.name])) if s not in plain)
        names = [s for s in plain if isinstance(s, Text) and s.bold and ":" not in s.words]
        nearest = min(names, key=lambda text: abs(text.at - middle(bar)))
        assert nearest.words in (port.name, first.name)


@pytest.mark.parametrize(
    ("name", "middles"),
    [("push", [6.5 + 3.5j]), ("blocks", [2 + 4j]), ("paths", [4 + 3j, 0.5 + 0.5j])],
)
def test_a_goal_is_outlined_where_it_wants_things(name, middles, samples):
    rims = [s for s in shapes_of(samples[name]) if not isinstance(s, Text) and s.paint == GOAL_PEN]
    lines = [Path((each,), GOAL_PEN) for rim in rims if isinstance(rim, Path) for each in rim.lines]
    found = map(middle, lines or rims)
    assert sorted(found, key=abs) == pytest.approx(sorted(middles, key=abs))


def test_a_block_with_a_hole_has_two_rims_that_turn_opposite_ways():
    ring = [complex(x, y) for y in range(3) for x in range(3) if (x, y) != (1, 1)]
    areas = [
        sum((a.conjugate() * b).imag for a, b in pairwise(rim)) / 2 for rim in outline(ring, 0.1)
    ]
    assert areas == pytest.approx([2.8**2, -(1.2**2)])


def test_a_port_of_a_board_is_barred_across_its_gap(samples):
    *_, bar = scene_of(
        samples["open board"],
        samples["open board"].puzzle.start,
        bare=True,
        marks=Marks(closed=["west"]),
    ).over
    assert set(bar.lines[0]) == {1j, 2j}


def test_a_port_that_is_a_predicate_is_named_at_its_place_and_says_how_it_stands(samples, words):
    gadget = samples["predicate ports"]
    tags = {s.words: s.at for s in shapes_of(gadget, Marks(closed=["a"])) if isinstance(s, Text)}
    assert [(int(tags[n].real), int(tags[n].imag)) for n in ("out", "a (closed)")] == [
        (2, 3),
        (3, 3),
    ]
    assert "port out: inward while not covers(C, r4c3)" in words(svg(gadget))
    for moves, way in [([], "outward"), (["E+1"], "inward")]:
        assert f"a {way}" in scene_of(gadget, gadget.puzzle.replay(moves)).title


@pytest.mark.parametrize(
    ("name", "atom"),
    [
        ("slides", "covers(A, r3c3)"),
        ("push", "holds(r2c5, block)"),
        ("grid", "holds(r2c2, rubble)"),
        ("blocks", "empty(r4c2)"),
        ("jumps", "holds(f, token)"),
        ("rules", "holds(lamp, on)"),
        ("open edges", "flipped(c)"),
        ("system", "holds(s, back)"),
    ],
)
def test_the_page_of_a_refutation_names_the_claim_and_marks_its_atom(name, atom, samples):
    gadget = samples[name]
    document = gadget.document or puzzle_data(gadget.puzzle)
    claims = [{"name": "<mine>", "never": atom}]
    (result,) = gadgetcheck.check(write_document({**document, "claims": claims}))
    page = result.page()
    assert "<h1>&lt;mine&gt;: refuted" in page and f"{atom} is true</dd>" in page
    assert f'"atoms":[["{atom}"' in page and "marked by the claim" in page


def test_a_vertex_can_be_marked_by_its_name(samples):
    gadget = samples["logic"]
    (ring,) = set(shapes_of(gadget, Marks(places=["w"]))) - set(shapes_of(gadget))
    assert [ring.at] == scene_of(gadget, gadget.puzzle.start).spots["w"]


def test_open_edges_and_other_inflows_are_told(samples, words):
    shown = set(words(svg(samples["open edges"])))
    assert {"may start either way", "v (needs 3)", "goal: flipped(a)"} <= shown


def test_cells_with_positions_and_no_links_are_kept_apart(words):
    cells = {f"c{x}{y}": (x, y) for x in range(4) for y in range(4)}
    gadget = as_gadget(
        'puzzle = "rules"\nmoves = ["up: c00=1 -> c00=20"]\n'
        + "".join(f"cells.{c} = 1\npositions.{c} = {list(at)}\n" for c, at in cells.items())
    )
    spots = scene_of(gadget, gadget.puzzle.start).spots
    assert abs(spots["c00"][0] - spots["c01"][0]) >= 1
    assert words(svg(gadget, gadget.puzzle.replay(["up"]))).count("20") == 1
