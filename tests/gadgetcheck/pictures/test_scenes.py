import subprocess
import sys
from xml.etree import ElementTree

import pytest

from gadgetcheck.inputs import as_gadget
from gadgetcheck.pictures import machine_svg, svg
from gadgetcheck.pictures.figure import scene_of
from gadgetcheck.pictures.palette import COLOURS, TARGET, styles
from gadgetcheck.pictures.scene import Box, Path, Text, shifted
from puzzles.errors import InputError, printable
from puzzles.families.subway import Edge, Subway
from puzzles.families.unit_rush_hour import UnitRushHour
from puzzles.model.gadget import Gadget
from puzzles.model.specification import Specification, Transition


def test_different_states_look_different(sample, random_play):
    _, states = random_play(sample.game(), sample.puzzle.start, 8)
    scene = scene_of(sample, states[0])
    if scene.tiles:
        pictures = {svg(sample, state) for state in states}
    else:
        pictures = {tuple(scene.shapes(state)) for state in states}
    assert len(pictures) == len(set(states)) > 1


def test_everything_lies_inside_the_frame(sample):
    scene = scene_of(sample, sample.puzzle.start)
    frame = scene.low, scene.high
    scene.include(scene.shapes(sample.puzzle.start))
    assert (scene.low, scene.high) == frame


@pytest.mark.parametrize("name", ["edge", "and", "or", "win"])
def test_every_arrow_of_every_state_points_where_a_token_could_go(name, samples):
    puzzle = samples[name].puzzle
    scene = scene_of(samples[name], puzzle.start)
    pieces = {piece.variable: piece for piece in scene.pieces}
    for positions in samples[name].states.values():
        for state in positions.values():
            for track in puzzle.tracks():
                tail, head = scene.routes[track.move]
                tip = pieces[track.counter].looks[state[track.counter]][-1].lines[0][0]
                usable = state[track.counter] + track.turn in puzzle.values(track.counter)
                assert (abs(tip - head) < abs(tip - tail)) == usable


def test_a_logic_edge_points_at_its_head_until_it_is_flipped(samples):
    gadget = samples["logic"]
    scene = scene_of(gadget, gadget.puzzle.start)
    u = next(shape.at for shape in scene.over if isinstance(shape, Text) and shape.words == "u")
    drawn, flipped = (look[-1].lines[0][0] for look in scene.pieces[0].looks.values())
    assert abs(drawn - u) < abs(flipped - u)


def test_a_gadget_shows_its_names_its_state_and_its_goal(samples, words):
    gadget = samples["win"]
    puzzle, state = gadget.puzzle, gadget.states["turned"]["turned"]
    shown = words(svg(gadget, state))
    assert {*puzzle.vertices, "edge", "in1", "in2", "special"} <= set(shown)
    assert "Win: state turned, bubble outside" in shown
    assert set(words(svg(gadget, state, bare=True))) == {*puzzle.vertices, "edge", "in1", "in2"}
    scene = scene_of(gadget, state)
    at = {piece.variable: piece.at for piece in scene.pieces}
    assert set(shifted(TARGET, at[puzzle.place("target")])) <= set(scene.under)
    starred = [
        p.variable for p in scene.pieces[-puzzle.places :] if len(p.looks[state[p.variable]]) > 1
    ]
    assert starred == [state.index(puzzle.special_token)]


def test_colours_differ_in_more_than_colour():
    orange, purple = (styles(["orange", "purple"])[name] for name in ("orange", "purple"))
    assert orange.pen.dash != purple.pen.dash
    assert type(orange.token()[0]) is not type(purple.token()[0])
    many = styles(["red", *(f"line{n}" for n in range(40))]).values()
    plain = {(each.pen.dash, each._replace(colour="000000").token()) for each in many}
    assert len(plain) == len({each.colour for each in many}) == 41


@pytest.mark.parametrize("side", [7, 50])
def test_a_board_can_be_read_back_from_its_picture(side, random_board):
    board = random_board(side, 2)
    cells = [["#"] * side for _ in range(side)]
    symbols = {"ffffff": ".", COLOURS["purple"]: "-", COLOURS["orange"]: "|", COLOURS["red"]: "="}
    for shape in scene_of(Gadget(board), board.start).under:
        if isinstance(shape, Box) and shape.paint.fill in symbols:
            cells[int(shape.at.imag)][int(shape.at.real)] = symbols[shape.paint.fill]
        elif isinstance(shape, Path) and shape.paint.stroke in symbols:
            for start, end in shape.lines:
                for step in range(round(abs(end - start))):
                    point = start + (step + 0.4) * (end - start) / abs(end - start)
                    cells[int(point.imag)][int(point.real)] = symbols[shape.paint.stroke]
    assert tuple(map("".join, cells)) == board.rows


def test_a_large_grid_is_drawn_in_runs_that_cover_just_its_walls_and_blocks():
    rows = ["".join(".$$#.#"[(x * x + y) % 6] for x in range(50)) for y in range(40)]
    rows[0] = "@" + rows[0][1:]
    gadget = as_gadget('puzzle = "push-1"\nboard = """\n' + "\n".join(rows) + '"""')
    cells = [["."] * 50 for _ in rows]
    for mark, path in zip("@$#", scene_of(gadget, gadget.puzzle.start).under, strict=True):
        for start, end in path.lines:
            for column in range(round(start.real), round(end.real)):
                cells[int(start.imag)][column] = mark
    assert list(map("".join, cells)) == rows


def test_a_huge_board_of_lanes_is_a_small_file():
    lane, between = "-" * 1000, "|#########" * 100
    rows = ["=." + lane[2:], *([between] * 9 + [lane]) * 99, *[between] * 9]
    assert len(svg(Gadget(UnitRushHour(rows)))) < 2_000_000


def test_text_stays_text(awkward, words):
    name = '<a>&"'
    puzzle = Subway([Edge(name, "b", "</text>")], {name: "</text>"}, oriented=True, title=awkward)
    picture = svg(Gadget(puzzle))
    assert ElementTree.fromstring(picture).findtext("{*}title") == printable(awkward)
    assert {name, "</text>"} <= set(words(picture))


@pytest.mark.parametrize(
    "positions",
    [{"a": (0, 0), "b": (0, 0), "c": (0, 0)}, {"a": (0, 0), "b": (1e-9, 0), "c": (9e8, 1)}],
)
def test_silly_positions_still_give_a_picture(positions, words):
    edges = [Edge("a", "b", "red"), Edge("b", "c", "red")]
    assert set("abc") <= set(
        words(svg(Gadget(Subway(edges, {}, oriented=True, positions=positions))))
    )


def test_options_that_do_not_apply_are_refused(samples):
    with pytest.raises(InputError, match="only graphs rotate"):
        svg(samples["board"], rotate=90)
    with pytest.raises(InputError, match="90, 180 or 270"):
        svg(samples["edge"], rotate=45)
    with pytest.raises(InputError, match="belongs to a 1x1 board"):
        svg(samples["edge"], cell_map={"format": 1})


def test_a_machine_merges_and_shortens_its_labels(words):
    transitions = [
        Transition("shut", "open", ("enter a", "leave b")),
        Transition("shut", "open", ("enter c", "leave d", "enter e")),
        *(Transition("open", "open", (f"enter p{n}", f"leave p{n}")) for n in range(4)),
    ]
    shown = words(machine_svg(Specification("shut", transitions), "Door"))
    loops = "p0 → p0 or p1 → p1 or p2 → p2 or p3 → p3"
    assert sorted(shown) == sorted(
        ["Door", "shut", "open", "a → b", "c → d, enter e", "1", "1", loops]
    )


@pytest.mark.parametrize(("back", "merged"), [("b a", True), ("a b", False), ("b c", False)])
def test_a_way_back_shares_the_arrow_only_if_it_undoes_the_events(back, merged, words):
    way_in, way_out = back.split()
    there = Transition("shut", "open", ("enter a", "leave b"))
    again = Transition("open", "shut", (f"enter {way_in}", f"leave {way_out}"))
    shown = words(machine_svg(Specification("shut", [there, again])))
    last = "reversible: b → a undoes a → b" if merged else f"{way_in} → {way_out}"
    assert shown == ["shut", "open", "a → b", last]


def test_a_crowded_machine_loses_no_label(words):
    transitions = [
        Transition(f"s{n}", f"s{(n + hop) % 20}", (f"enter in{n}", f"leave out{hop}"))
        for n in range(20)
        for hop in (0, 1, 2, 7, 19)
    ]
    shown = words(machine_svg(Specification("s0", transitions)))
    assert all(shown.count(f"in{n} → out{hop}") == 1 for n in range(20) for hop in (0, 1, 2, 7, 19))


def test_puzzles_display_in_notebooks_and_load_the_drawing_code_only_then(words):
    script = """
import sys
from gadgetcheck.notebook import show_in_notebooks
from puzzles.model.gadget import Gadget
from puzzles.families.unit_rush_hour import UnitRushHour
show_in_notebooks()
assert "gadgetcheck.pictures" not in sys.modules
board = UnitRushHour([".="], title="Tiny")
assert board._repr_svg_() == Gadget(board)._repr_svg_()
print(board._repr_svg_())
"""
    assert "Tiny" in words(subprocess.check_output([sys.executable, "-c", script]))
