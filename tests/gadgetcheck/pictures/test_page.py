import pytest

from gadgetcheck.assembly.reading import read_gadget
from gadgetcheck.pictures import notebook_html, replay_page
from gadgetcheck.pictures.figure import scene_of
from gadgetcheck.pictures.page import table
from gadgetcheck.pictures.to_svg import UNIT, markup
from puzzles.errors import IllegalMove, printable
from puzzles.families.rush_hour import Car, RushHour
from puzzles.families.unit_rush_hour import UnitRushHour
from puzzles.model.conditions import Not, exactly
from puzzles.model.gadget import Gadget
from puzzles.text.documents import Table

EVERY_MOMENT = """() => Array.from({ length: data.moves.length + 1 }, (_, moment) => {
  const net = ({ changes, forced }) => together(changes, ...forced);
  if (moment) apply(game.state, net(game.moveOfPlay(moment - 1)));
  const after = (move) => net(move).filter(([cell, value]) => game.state[cell] !== value);
  const legal = game.moves().filter(({ barred }) => !barred);
  const moves = legal.map((move) => [move.move, Object.fromEntries(after(move))]);
  return [Array.from(game.state), Object.fromEntries(moves), holds(data.game.goal, game.state)];
})"""
PIECES = """() => [...document.querySelector(".pieces").children]
  .map((g) => [g.style.transform, g.innerHTML]).sort()"""


def changes_from(game, state):
    for move, after in game.successors(state):
        yield move, {str(cell): new for cell, new in enumerate(after) if new != state[cell]}


def test_its_rules_agree_with_ours_along_a_random_play(sample, random_play, visit):
    game, start = sample.game(), sample.puzzle.start
    moves, states = random_play(game, start, 10 if len(start) > 1000 else 100)
    page = visit(replay_page(sample, start, moves))
    expected = [
        [list(state), dict(changes_from(game, state)), sample.puzzle.won(state)] for state in states
    ]
    assert len(set(states)) > 4
    assert page.evaluate(EVERY_MOMENT) == expected


@pytest.mark.parametrize("name", ["edge", "open board", "open logic"])
def test_those_plays_meet_moves_that_only_the_assumptions_forbid(name, samples, random_play):
    game = samples[name].game()
    _, states = random_play(game, game.puzzle.start, 100)
    assert any(dict(game.successors(s)) != dict(game.puzzle.successors(s)) for s in states)


def test_the_special_car_returns_only_after_it_has_left(samples, visit):
    gadget = samples["open board"]
    page = visit(replay_page(gadget, gadget.puzzle.start, ["r2c1L", "r2c2L", "r2c1L"]))
    legal = [moves for _, moves, _ in page.evaluate(EVERY_MOMENT)]
    assert ["r2c0R*" in moves for moves in legal] == [False, False, False, True]


def test_it_obeys_the_game_that_it_is_given(samples, staged, read):
    gadget = samples["logic"]
    start = gadget.puzzle.start
    (first, after), *others = gadget.puzzle.successors(start)
    game = gadget.game().keeping(Not(exactly(after)))
    reader = read(staged(gadget, game=game))
    assert reader.legal == sorted(move for move, _ in others)
    reader.click(scene_of(gadget, start).routes[first][0])
    assert reader.state == start and reader.asked.startswith(f"{first} is forbidden: the claim")


@pytest.mark.parametrize("name", ["edge", "oriented", "logic", "slides"])
def test_after_a_play_it_looks_like_a_page_that_starts_there(name, samples, random_play, visit):
    gadget = samples[name]
    moves, states = random_play(gadget.game(), gadget.puzzle.start, 25)
    page = visit(replay_page(gadget, states[0], moves))
    before = page.evaluate(PIECES)
    page.keyboard.press("End")
    after = page.evaluate(PIECES)
    assert before != after == visit(replay_page(gadget, states[-1], [])).evaluate(PIECES)


def test_thousands_of_moves_on_a_large_board_redraw_only_their_cells(
    random_board, random_play, visit, monkeypatch
):
    monkeypatch.setattr(table, "MOST_READ", 200_000)
    gadget = Gadget(random_board(200, 3))
    moves, states = random_play(gadget.game(), gadget.puzzle.start, 10)
    there_and_back = moves + [gadget.puzzle.undo(move) for move in reversed(moves)]
    html = replay_page(gadget, states[0], there_and_back * 250 + moves)
    assert len(html) < 700_000
    page = visit(html)
    page.keyboard.press("End")
    looks = scene_of(gadget, states[0]).tiles.looks
    expected = [
        [f"translate({(at % 200 + 0.5) * UNIT:g}px, {(at // 200 + 0.5) * UNIT:g}px)",
         markup(looks.get(new, ())).replace("/>", "></rect>")]
        for at, (old, new) in enumerate(zip(states[0], states[-1], strict=True))
        if old != new
    ]  # fmt: skip
    assert expected and page.evaluate(PIECES) == sorted(expected)


def test_stepping_scrubbing_and_jumping(samples, random_play, staged, read):
    gadget = samples["edge"]
    moves, states = random_play(gadget.game(), gadget.puzzle.start, 12)
    reader = read(staged(gadget, moves, breaks_at=9, labels={4: "the dip"}))
    assert reader.status == "Start · state down · bubble outside"
    keys = [("ArrowLeft", 0), ("ArrowRight", 1), ("End", 12), ("ArrowRight", 12), ("Home", 0)]
    for key, moment in [*keys, ("b", 9), ("ArrowLeft", 8)]:
        reader.press(key)
        assert reader.state == states[moment]
        assert ("the claim breaks" in reader.status) == (moment >= 9)
    reader.page.click("text=4: the dip")
    assert reader.state == states[4] and reader.status.endswith("the dip")
    reader.page.fill("#scrub", "7")
    assert reader.state == states[7] and reader.status.startswith(f"Move 7 of 12: {moves[6]}")


def test_playing_stops_at_the_break_and_then_at_the_end(samples, random_play, staged, read):
    gadget = samples["or"]
    moves, states = random_play(gadget.game(), gadget.puzzle.start, 100)
    reader = read(staged(gadget, moves, breaks_at=45))
    reader.page.select_option("#speed", "1000")
    for moment in (45, 100):
        reader.page.click("#play")
        reader.page.wait_for_selector("#play:text('Play')")
        assert reader.state == states[moment] and reader.status.startswith(f"Move {moment} ")


def test_trying_moves_and_returning_to_the_play(samples, read):
    board = samples["slides"].puzzle
    reader = read(replay_page(samples["slides"], board.start, ["A+1"]))
    reader.press("End")
    reader.click(5.5 + 2.5j)  # The ambulance can go three ways, so a second click says which.
    assert reader.state == board.replay(["A+1"])
    reader.click(5.5 + 0.5j)
    reader.click(3.5 + 0.5j)
    assert reader.state == board.replay(["A+1", "ambulance-2", "a-1+1"])
    assert reader.status == "Your move 2: a-1+1"
    reader.press("ArrowLeft")
    assert reader.state == board.replay(["A+1", "ambulance-2"])
    reader.page.click("#return")
    assert reader.state == board.replay(["A+1"]) and reader.status == "Move 1 of 1: A+1"


@pytest.mark.parametrize("name", ["and", "logic", "open logic"])
def test_a_click_on_a_graph_makes_each_legal_move(name, samples, read):
    gadget = samples[name]
    start = gadget.puzzle.start
    reader, routes = read(replay_page(gadget, start, [])), scene_of(gadget, start).routes
    successors = dict(gadget.game().successors(start))
    assert successors
    for move, after in successors.items():
        reader.click(routes[move][0])
        if reader.state == start:
            reader.click(routes[move][1])
        assert reader.state == after
        reader.press("Escape")


@pytest.mark.parametrize("rotate", [None, 0])
def test_a_tall_graph_lies_on_its_side_unless_told_not_to(rotate, samples, visit):
    gadget = samples["edge"]
    page = visit(replay_page(gadget, gadget.puzzle.start, [], rotate=rotate))
    _, _, width, height = page.evaluate("view.frame")
    assert (width > height) == (rotate is None)


def test_zooming_in_follows_the_play(samples, random_play, visit):
    gadget = samples["large board"]
    moves, states = random_play(gadget.game(), gadget.puzzle.start, 6)
    page = visit(replay_page(gadget, states[0], moves))
    for key in "+++":
        page.keyboard.press(key)
    for _ in moves:
        page.keyboard.press("ArrowRight")
        (left, top, width, height), (x, y) = page.evaluate("[view.frame, played.at(-1).reach.to]")
        assert width < 10 and left < x < left + width and top < y < top + height


def test_text_stays_text_in_a_page_and_in_a_notebook(awkward, staged, visit):
    board = RushHour(1, 9, [Car(awkward, True, 0, 0, 8)], special=awkward, title=awkward)
    html = staged(Gadget(board), [f"{awkward}+1"], note="<i>", labels={1: awkward})
    for frame in (lambda: visit(html), lambda: visit(notebook_html(html)).frames[1]):
        shown = frame()
        shown.click("#end")
        assert shown.text_content("h1") == printable(awkward)
        assert shown.text_content("#status") == f"Move 1 of 1: {awkward}+1 · won · {awkward}"
        assert shown.text_content("#note") == "<i>" and not shown.locator("b, i").count()
    assert shown.evaluate("origin") == "null"


def test_a_page_is_never_written_for_what_is_no_play(samples):
    gadget = samples["slides"]
    with pytest.raises(IllegalMove, match='move 2, "A\\+1"'):
        replay_page(gadget, gadget.puzzle.start, ["A+1", "A+1"])


def test_a_long_slide_is_offered_though_only_steps_are_written(read):
    board = RushHour(2, 2000, [Car("A", True, 0, 0, 2), Car("B", False, 0, 1990, 2)])
    html = replay_page(Gadget(board), board.start, [])
    reader = read(html)
    assert len(html) < 400_000 and reader.page.inner_text("#legal").endswith("and 1948 more")
    assert reader.drag(0.5 + 0.5j, 1999 + 0.5j) == (1988, 0) and reader.status.endswith("1: A+1988")


def test_a_table_that_is_cut_short_says_so_and_still_replays(monkeypatch, read):
    monkeypatch.setattr(table, "MOST_READ", 100)
    board = UnitRushHour(["." + "-" * 30])
    moves = [f"r1c{column}L" for column in range(2, 30)]
    reader = read(replay_page(Gadget(board), board.start, moves))
    assert reader.legal == ["r1c2L"] and "did not fit" not in reader.page.inner_text("#legal")
    reader.page.fill("#scrub", "14")
    assert reader.state == board.replay(moves[:14])
    assert reader.page.inner_text("#legal") == "some moves from here did not fit on this page"


def test_a_table_that_is_cut_short_has_the_moves_after_a_fall(samples, monkeypatch, read):
    game = samples["gravity"].document
    rows = ["@" + "." * 29, *["#" + "." * 29] * 5]
    gadget = read_gadget(Table({**game, "board": "\n".join(rows)}))
    monkeypatch.setattr(table, "MOST_READ", 7500)
    reader = read(html := replay_page(gadget, gadget.puzzle.start, []))
    reader.press(*"ddd")
    assert ",null,[" in html and reader.status == "Your move 3: r6c3R"


def test_a_move_is_told_in_words(samples, read):
    def told(name, *moves):
        reader = read(replay_page(samples[name], samples[name].puzzle.start, moves))
        reader.press("End")
        return reader.texts("#legal button")

    assert "r1c1R right, pushing block" in told("open ice", "enter:a", "a.1D")
    assert "r2c1R removing wall, making rubble" in told("grid", "r1c1D")
