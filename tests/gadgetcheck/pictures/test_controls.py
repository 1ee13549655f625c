"""What a reader does with the page, through the mouse, fingers and keys alone."""

import re
import zlib

import pytest

import gadgetcheck
from gadgetcheck.pictures import replay_page
from gadgetcheck.pictures.boards import RED
from gadgetcheck.pictures.figure import scene_of
from gadgetcheck.pictures.marks import COLOUR, Marks
from gadgetcheck.pictures.palette import COLOURS
from gadgetcheck.pictures.wires import along
from puzzles.families.rush_hour import Car, RushHour
from puzzles.families.unit_rush_hour import UnitRushHour
from puzzles.model.gadget import Gadget
from puzzles.model.vocabulary import Vocabulary

LANE = UnitRushHour(["#" * 60, "." + "-" * 58 + "=", "#" * 60] + ["#" * 60] * 30)
LANE_MAP = {"format": 1, "edges": {"e": [[2, 1]]}, "ncl_vertices": {"<v>": [[2, 6]]}}
TWO_PORTS = 'puzzle = "machine"\nports = ["a", "b"]\nstart = "s"\n'
CORNER = """puzzle = "1x1-rush-hour"
board = "-|\\n#|"
ports = [{ name = "left", stubs = ["r1c1 left"] }, { name = "below", stubs = ["r2c2 bottom"] }]
"""
JAMMED = [Car("A", True, 1, 0, 7), Car("B", True, 3, 0, 2)]
# The rows in which the right-hand block is drawn, one picture after another.
WATCH = """() => {
  window.rows = [];
  new MutationObserver(() => {
    const blocks = [...document.querySelectorAll(".pieces [fill='#e9b872']")];
    const { f } = new DOMMatrix(blocks.at(-1).parentNode.style.transform);
    if (rows.at(-1) !== f / 20) rows.push(f / 20);
  }).observe(document.querySelector(".pieces"), { childList: true });
}"""


def board_page(gadget, moves=(), **keywords):
    return replay_page(gadget, gadget.puzzle.start, moves, **keywords)


@pytest.mark.parametrize("play", [[], ["A+1"]])
def test_left_and_right_undo_and_redo_ones_own_moves(play, samples, read):
    board, own = samples["slides"].puzzle, ["ambulance-1", "a-1+1"]
    reader = read(board_page(samples["slides"], play))
    for move in own:
        reader.page.click(f"#legal >> text={move}")
    for key, count in [("Right", 2), ("Left", 1), ("Right", 2), ("Left", 1), ("Left", 0)]:
        assert reader.press(f"Arrow{key}") == board.replay(own[:count])
    assert reader.press("ArrowRight") == board.replay(own[:1])
    reader.page.click("#legal >> text=A+1")
    assert reader.press("ArrowRight") == board.replay([own[0], "A+1"])
    assert reader.press("Escape", "ArrowRight") == board.replay(play)


def test_keys_step_and_play_after_a_speed_is_chosen(samples, random_play, read):
    gadget = samples["edge"]
    moves, states = random_play(gadget.game(), gadget.puzzle.start, 9)
    reader = read(board_page(gadget, moves))
    reader.page.focus("#speed")
    reader.page.select_option("#speed", "60")
    assert reader.press("ArrowRight", "ArrowRight", "ArrowLeft") == states[1]
    reader.press("Space")
    reader.page.wait_for_selector("#status:has-text('Move 9 of 9')")
    assert reader.page.input_value("#speed") == "60"


def test_an_edge_flips_at_its_head_and_a_stuck_neighbour_does_not(samples, read):
    gadget = samples["open logic"]
    start, reader = gadget.puzzle.start, read(board_page(gadget, rotate=0))
    legal = dict(gadget.game().successors(start))
    assert 0 < len(legal) < len(gadget.puzzle.edges)
    for edge, piece in zip(gadget.puzzle.edges, scene_of(gadget, start).pieces, strict=True):
        head = piece.looks[0][-1].lines[0]
        assert reader.click(sum(head) / len(head)) == legal.get(edge.name, start)
        reader.press("Escape")


@pytest.mark.parametrize(("metric", "status"), [("slides", "1: A+3"), ("steps", "3: A+1")])
def test_dragging_a_car_moves_it_as_far_as_it_can_go(metric, status, read):
    cars = [Car("A", True, 0, 0, 2), Car("B", False, 0, 5, 2)]
    reader = read(board_page(Gadget(RushHour(2, 7, cars, metric=metric))))
    frame = reader.frame
    assert reader.drag(0.5 + 0.5j, 2.5 + 0.5j, 0.6 + 0.5j) == (0, 0)
    assert reader.status == "Start"
    assert reader.drag(0.5 + 0.5j, 6.5 + 0.7j) == (3, 0)
    assert (reader.status, reader.frame) == (f"Your move {status}", frame)
    assert reader.drag(0.5 + 1.5j, 2.5 + 1.5j) == (3, 0) and reader.frame == frame


def test_only_the_left_button_moves_a_piece(read):
    board = UnitRushHour([".="])
    reader = read(board_page(Gadget(board)))
    for button in ("right", "middle"):
        assert reader.click(1.5 + 0.5j, button=button) == board.start
    assert reader.click(1.5 + 0.5j) == board.replay(["r1c2L"])


def test_pinching_zooms_and_scrolling_sideways_pans(samples, read):
    reader = read(board_page(samples["large board"]))
    page, width = reader.page, reader.frame[2]
    touch = page.context.new_cdp_session(page)
    for kind, gap in [("touchStart", 50), ("touchMove", 200), ("touchEnd", 0)]:
        points = [{"x": 600 + side * gap, "y": 300} for side in (-1, 1) if gap]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    page.wait_for_function(f"() => Math.abs(view.frame[2] - {width / 4}) < 0.01")
    left, *rest = reader.frame
    page.mouse.move(600, 300)
    page.mouse.wheel(120, 4)
    page.wait_for_function(f"() => view.frame[0] > {left + 1}")
    assert reader.frame[1:] == pytest.approx(rest)
    page.mouse.wheel(0, 120)
    page.wait_for_function(f"() => view.frame[2] > {1.2 * width / 4}")
    assert reader.state == samples["large board"].puzzle.start


def test_the_page_names_its_puzzle_and_goes_to_any_named_state(samples, read):
    gadget = samples["or"]
    reader = read(board_page(gadget, heading="Something else"))
    assert reader.page.inner_text("#puzzle").startswith(f"or.toml · {gadget.puzzle.title}")
    for name, positions in gadget.states.items():
        reader.page.select_option("#state", name)
        assert reader.state == positions[name] and f"Start · state {name}" in reader.status
        legal = dict(gadget.game().successors(positions[name]))
        assert reader.legal == sorted(legal)
    move, after = legal.popitem()
    reader.page.click(f"#legal >> text={move}")
    assert reader.state == after and reader.status.startswith(f"Your move 1: {move}")
    assert reader.press("Home") == gadget.puzzle.start


def test_the_page_says_nothing_twice(samples, staged, read):
    reader = read(staged(samples["edge"], labels={0: "state down; ready"}))
    assert reader.status == "Start · state down · bubble outside · ready"


def test_on_a_reduced_board_the_bubble_is_marked_placed_and_kept_in_sight(read):
    moves = [f"r2c{column}L" for column in range(2, 50)]
    reader = read(board_page(Gadget(LANE), moves, cell_map=LANE_MAP))
    assert reader.status == "Start · bubble in the gadget of edge e"
    assert reader.marked("beacon") == [0.5 + 1.5j]
    for keys, column in [
        ("+++", 0),
        ("dddd", 4),
        (["End"], 48),
        (["ArrowLeft"], 47),
        (["Home"], 0),
    ]:
        reader.press(*keys)
        left, top, width, height = reader.frame
        assert width < 9 and left < column + 0.5 < left + width and top < 1.5 < top + height
        assert reader.marked("beacon") == [column + 0.5 + 1.5j]
        assert reader.status.endswith("vertex <v>" if column > 2 else "edge e")


def test_an_explanation_is_shown_and_its_atoms_follow_the_play(samples, awkward, staged, read):
    gadget = samples["slides"]
    atoms = [(text, Vocabulary(gadget.puzzle).condition(text)) for text in ["empty(r3c3)"]]
    why = [("assuming", "<b>one</b>"), ("assuming", "two"), ("<i>", awkward)]
    reader = read(staged(gadget, ["A+1"], rows=why, marks=Marks(atoms), breaks_at=1))
    page = reader.page
    assert page.locator("dt").all_inner_texts() == ["assuming", "<i>"]
    assert page.locator("dd").all_inner_texts()[:2] == ["<b>one</b>", "two"]
    assert page.inner_text("#atoms") == "empty(r3c3) is true" and not page.locator("b, i").count()
    reader.press("b")
    assert page.inner_text("#atoms") == "empty(r3c3) is false"
    ring = page.locator(f"#picture > g > rect[stroke='#{COLOUR}']").first
    assert (ring.get_attribute("x"), ring.get_attribute("y")) == ("40.6", "40.6")


def test_an_agent_walks_and_pushes_by_key_click_and_drag(samples, read):
    puzzle, reader = samples["push"].puzzle, read(board_page(samples["push"]))
    assert reader.press("w", "a") == puzzle.start
    assert reader.press("d") == puzzle.replay(["r2c2R"])
    assert reader.click(3.5 + 1.5j) == puzzle.replay(["r2c2R", "r2c3R"])
    assert reader.drag(3.5 + 1.5j, 4.5 + 1.5j) == puzzle.replay(["r2c2R", "r2c3R", "r2c4R"])
    # No move pulls a block back, and yet the reader can step back.
    assert reader.press("ArrowLeft", "ArrowLeft") == puzzle.replay(["r2c2R"])


def test_a_block_is_dragged_by_any_square_and_round_a_corner(samples, read):
    puzzle, reader = samples["paths"].puzzle, read(board_page(samples["paths"]))
    assert reader.drag(0.5 + 2.5j, 0.5 + 3.5j, 1.5 + 3.5j) == puzzle.replay(["r3c1>r4c2"])
    assert reader.status == "Your move 1: r3c1>r4c2"
    assert reader.drag(0.5 + 1.5j, 0.5 + 2.5j) == puzzle.replay(["r3c1>r4c2", "r1c2>r2c2"])


@pytest.mark.parametrize("name", ["tokens", "jumps", "rules"])
def test_clicks_on_the_cells_that_a_move_is_named_after_make_it(name, samples, read):
    gadget = samples[name]
    start, reader = gadget.puzzle.start, read(board_page(gadget, rotate=0))
    spots, successors = scene_of(gadget, start).spots, dict(gadget.puzzle.successors(start))
    assert len(successors) > 1
    for move, after in successors.items():
        for cell in move.removeprefix("switch:").split(">"):
            if reader.click(*spots[cell]) != start:
                break
        assert reader.state == after
        reader.press("Escape")


def test_the_agent_enters_an_open_board_by_a_click_and_a_leak_is_shown(samples, read):
    reader = read(board_page(samples["open push"]))
    leak = reader.page.locator(f".pieces [stroke='#{RED}']")
    assert reader.status == "Start · agent outside"
    reader.click(3.5 - 0.5j)
    reader.press(*"ssdssaaa")
    assert not leak.count()
    reader.press("a")
    assert reader.status.endswith("leak at west") and leak.count() == 1 and not reader.legal


@pytest.mark.parametrize("name", ["machine", "system"])
def test_clicks_on_ports_and_tunnels_take_the_agent_through(name, samples, random_play, read):
    gadget = samples[name]
    moves, states = random_play(gadget.game(), gadget.puzzle.start, 10)
    reader, grips = read(board_page(gadget)), scene_of(gadget, states[0]).grips
    assert any(">" in move for move in moves)
    assert [reader.click(along(grips[move], 0.4)) for move in moves] == states[1:]


def test_the_reader_chooses_between_walking_and_pulling(examples, read):
    gadget = gadgetcheck.load(examples / "find/pull-shortcut.gadget.toml")
    play = ["enter:a", "a.2D", "a.1D", "r1c1R"]
    reader, here = read(board_page(gadget, play)), gadget.puzzle.replay(play)
    for attempt in (lambda: reader.press("a"), lambda: reader.drag(1.5 + 0.5j, 0.5 + 0.5j)):
        for key, move in (("1", "r1c2L"), ("2", "r1c2L.2")):
            assert reader.press("End") == here == attempt()
            assert reader.texts("#ask button") == [
                "1: r1c2L left",
                "2: r1c2L.2 left, pulling block",
            ]
            assert reader.press(key) == gadget.puzzle.replay([move], here) and not reader.asked


def test_a_tunnel_with_a_choice_of_states_asks_for_one(written, read):
    gadget = written(f'{TWO_PORTS}transitions = ["s -> left: a > b", "s -> right: a > b"]')
    reader, grips = read(board_page(gadget)), scene_of(gadget, gadget.puzzle.start).grips
    reader.press("d")
    reader.click(along(grips["a>b:left"], 0.5))
    assert reader.texts("#ask button")[1] == "2: a>b:right to the state right"
    reader.press("Escape")
    assert not reader.asked and reader.status.startswith("Your move 1")
    reader.click(along(grips["a>b:left"], 0.5))
    reader.page.click("#ask >> text=to the state right")
    assert reader.status.startswith("Your move 2: a>b:right")


@pytest.mark.parametrize("zoom", ["", "+"])
def test_the_board_stays_when_a_stuck_piece_is_dragged(zoom, read):
    for board in (UnitRushHour(["||||||||", "|.||||||"] * 3), RushHour(7, 7, JAMMED)):
        reader = read(board_page(Gadget(board)))
        reader.press(*zoom)
        corner = reader.spot(0j)
        assert reader.drag(2.5 + 1.5j, 3.5 + 2.5j) == board.start and reader.spot(0j) == corner
    reader.drag(1.5 + 2.5j, 0.5 + 1.5j)
    assert (reader.spot(0j) != corner) == bool(zoom)


@pytest.mark.parametrize("name", ["open push", "corner", "or", "machine", "system"])
def test_from_outside_a_key_or_a_click_on_a_port_enters(name, samples, written, read):
    gadget = written(CORNER) if name == "corner" else samples[name]
    start, reader = gadget.puzzle.start, read(board_page(gadget))
    entered = dict(gadget.game().successors(start))
    for key in "wasd":
        if reader.press(key) == start:
            assert reader.asked.startswith("Which move?")
            reader.press("Enter")
        assert reader.state in entered.values()
        reader.press("Escape")
    for port in gadget.ports:
        if len(ways := entered.keys() & port.as_one_way.enter) == 1:
            label = reader.box(f".over text[font-weight]:text-is('{port.name}')")
            reader.page.mouse.click((label[0] + label[2]) / 2, (label[1] + label[3]) / 2)
            assert reader.state == entered[ways.pop()]
            reader.press("Escape")


def test_the_agent_of_a_system_stays_in_sight(samples, random_play, read):
    gadget = samples["system"]
    moves, states = random_play(gadget.game(), gadget.puzzle.start, 12)
    reader = read(board_page(gadget, moves))
    reader.press(*"++")
    left, top, right, bottom = reader.box("#picture")
    for state in states[1:]:
        reader.press("ArrowRight")
        if state[-1] != states[0][-1]:
            agent = reader.box(".pieces circle[fill='#1d9a62']")
            assert left < agent[0] < agent[2] < right and top < agent[1] < agent[3] < bottom


def colour_at(reader, point):
    """As the screen has it. A picture of one pixel is a filter's byte and then the colour."""
    x, y = reader.spot(point)
    png = reader.page.screenshot(clip={"x": round(x), "y": round(y), "width": 1, "height": 1})
    starts = [match.end() for match in re.finditer(b"IDAT", png)]
    chunks = (png[at : at + int.from_bytes(png[at - 8 : at - 4])] for at in starts)
    return zlib.decompress(b"".join(chunks))[1:4].hex()


def test_the_bubble_has_a_mark_and_a_hint_leaves_a_piece_its_colour(read):
    rows = ["-" * 32] * 9 + ["--=---.-" + "-" * 24] + ["-" * 32] * 22
    reader = read(board_page(Gadget(UnitRushHour(rows))))
    red, green, blue = bytes.fromhex(colour_at(reader, 6.5 + 9.5j))
    assert red < 130 and min(green, blue) > 200
    reader.press(*"+++")
    assert 7.5 + 9.5j in reader.marked("movable")
    assert colour_at(reader, 7.5 + 9.5j) == colour_at(reader, 8.5 + 9.5j) == COLOURS["purple"]
    assert colour_at(reader, 7.5 + 9.1j) != colour_at(reader, 8.5 + 9.1j)


def test_space_escape_and_back_keep_the_readers_own_moves(samples, read):
    board, reader = samples["slides"].puzzle, read(board_page(samples["slides"], ["A+1"]))
    reader.press("End")
    reader.page.focus("#legal button:has-text('ambulance-1')")
    own = ["A+1", "ambulance-1"]
    assert reader.press("Space") == board.replay(own)
    own.append(reader.page.inner_text(":focus"))
    assert reader.press("Space") == board.replay(own)
    reader.page.click("h1")
    assert reader.press("Space") == board.replay(own) and "take back" in reader.asked
    status, car = reader.status, complex(5.5, 1.5)
    assert reader.drag(car, car + 1j, then=["Home", "Escape"]) == board.replay(own)
    assert reader.status == status and reader.drag(car, car + 1j) != board.replay(own)
    reader.press("ArrowLeft")
    reader.page.goto("about:blank")
    reader.page.go_back()
    assert (reader.state, reader.status) == (board.replay(own), status)
    assert reader.page.input_value("#scrub") == "1"


def test_the_menu_reaches_each_of_two_names_for_one_position(written, read):
    gadget = written(
        f'{CORNER}[states]\na = {{}}\nb = {{ play = "r1c1L" }}\nc = {{}}\nd = {{ from = "b" }}'
    )
    reader = read(board_page(gadget))
    reader.page.focus("#state")
    for name in "bcd":
        reader.press("ArrowDown")
        assert reader.page.input_value("#state") == name and f"state {name}" in reader.status


@pytest.mark.parametrize("how", ["play", "key", "drag"])
def test_what_a_move_forces_is_shown_step_by_step(how, samples, read):
    gadget = samples["gravity"]
    reader = read(board_page(gadget, ["r2c5R"] * (how == "play")))
    reader.page.evaluate(WATCH)
    if how == "drag":
        reader.drag(4.5 + 1.5j, 8.5 + 1.5j)
    else:
        reader.press("d" if how == "key" else "ArrowRight")
    assert reader.status.endswith(": r2c5R, which forces 3 steps")
    reader.page.wait_for_function("() => rows.length === 4")
    assert reader.page.evaluate("rows") == [1.5, 2.5, 3.5, 4.5]
    assert reader.press("ArrowLeft") == gadget.puzzle.start


def test_a_move_that_never_settles_says_so(samples, read):
    reader = read(board_page(samples["chain"], ["a", "a", "a"]))
    before = reader.press("End")
    reader.page.click("#legal .barred")
    assert reader.asked == "fuse is forbidden: what it forces would never end"
    assert reader.state == before


def test_any_of_many_tokens_jumps_though_few_jumps_are_listed(written, read):
    side, names = 20, [f"v{number}" for number in range(400)]
    places = ", ".join(f"{name} = {[*divmod(n, side)]}" for n, name in enumerate(names))
    lists = f"isolated = {names[2:]}\ntokens = {names[200:]}\npositions = {{ {places} }}"
    gadget = written(f'puzzle = "jumping-tokens"\nedges = ["v0 -- v1"]\n{lists}')
    reader = read(html := board_page(gadget))
    spots = scene_of(gadget, gadget.puzzle.start).spots
    assert len(html) < 250_000 and reader.page.inner_text("#legal").endswith("and many more")
    reader.click(*spots["v399"])
    assert reader.click(*spots["v7"]) == gadget.puzzle.replay(["v399>v7"])


@pytest.mark.parametrize("metric", ["steps", "pushes"])
def test_sokoban_is_replayed_and_played_step_by_step(metric, read):
    level = f'puzzle = "sokoban"\nmetric = "{metric}"\nboard = "@---\\n-$-."'
    reader = read(gadgetcheck.draw(level, format="html"))
    reader.press("End")
    assert reader.status == "Move 3 of 3: r2c2R · won"
    reader.press("Home", *"dasdd")
    assert reader.status == "Your move 5: r2c2R · won"
