"""What a reader does with the page, through the mouse, fingers and keys alone."""

import pytest

from gadgetcheck.pictures import replay_page
from gadgetcheck.pictures.boards import RED
from gadgetcheck.pictures.figure import scene_of
from gadgetcheck.pictures.marks import COLOUR
from gadgetcheck.pictures.wires import along
from puzzles.families.rush_hour import Car, RushHour
from puzzles.families.unit_rush_hour import UnitRushHour
from puzzles.model.gadget import Gadget
from puzzles.model.vocabulary import Vocabulary

LANE = UnitRushHour(["#" * 60, "." + "-" * 58 + "=", "#" * 60] + ["#" * 60] * 30)
LANE_MAP = {"format": 1, "edges": {"e": [[2, 1]]}, "ncl_vertices": {"<v>": [[2, 6]]}}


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
    assert reader.drag(0.5 + 1.5j, 2.5 + 1.5j) == (3, 0) and reader.frame != frame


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


def test_the_page_says_whose_play_it_shows_and_nothing_twice(samples, read):
    marks = {0: "state down; ready"}
    reader = read(board_page(samples["edge"], file="a/mine.toml", other="edge", marks=marks))
    assert reader.status == "Start · state down · bubble outside · ready"
    assert "mine.toml · the picture shows the other side, edge" in reader.page.inner_text("#puzzle")


def test_on_a_reduced_board_the_bubble_is_marked_placed_and_kept_in_sight(read):
    moves = [f"r2c{column}L" for column in range(2, 50)]
    reader = read(board_page(Gadget(LANE), moves, cell_map=LANE_MAP))
    assert reader.status == "Start · bubble in the gadget of edge e"
    assert reader.page.get_attribute("#beacon", "d") == "M10 30L10 30"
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
        assert reader.page.get_attribute("#bubble", "d").startswith(f"M{20 * column + 10} 30")
        assert reader.status.endswith("vertex <v>" if column > 2 else "edge e")


def test_an_explanation_is_shown_and_its_atoms_follow_the_play(samples, awkward, read):
    gadget = samples["slides"]
    atoms = [(text, Vocabulary(gadget.puzzle).condition(text)) for text in ["empty(r3c3)"]]
    why = [("assuming", "<b>one</b>"), ("assuming", "two"), ("<i>", awkward)]
    reader = read(board_page(gadget, ["A+1"], why=why, atoms=atoms, breaks_at=1))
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
    leak = reader.page.locator(f"#pieces [stroke='#{RED}']")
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
