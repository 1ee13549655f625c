"""What the reader of a page sees of what went wrong, and of the file."""

import re
from pathlib import Path

import pytest

import gadgetcheck
from gadgetcheck.explaining import following
from gadgetcheck.pictures.cars import CAR_COLOURS
from gadgetcheck.pictures.marks import COLOUR, RED
from gadgetcheck.pictures.palette import COLOURS

ROOT = Path(__file__).parents[3]
TRACK, JOINED = re.findall(r"```toml\n(.*?)```", (ROOT / "docs/push-1.md").read_text(), re.S)
MENDED = TRACK.replace("r2c4 right", "r2c4 bottom")
CHECKED = f'checks = ["a > c", "d > b"]\n{MENDED}'
CORNER = """puzzle = "1x1-rush-hour"
board = "-|\\n#|"
ports = [{ name = "left", stubs = ["r1c1 left"] }, { name = "below", stubs = ["r2c2 bottom"] }]
[[claims]]
implements.start = "up"
implements.transitions = [
  "up -> up: enter left, leave left", "up -> up: enter left, leave below",
  "up -> up: enter below, leave below", "up -> up: enter below, leave left",
]
"""
UNPLAYABLE = """puzzle = "oriented-subway-shuffle"
edges = ["w -> u orange", "u -> k purple", "k -> n purple", "n -> w purple", "n -> in orange"]
tokens = { orange = ["w", "n"], purple = ["u", "k"] }
ports = [{ name = "in", vertices = ["in"] }]
[states]
open = {}
locked = { turn = "in | n k u w" }
broken = { from = "locked", play = "n>in k>n" }
later = { from = "broken", play = "in>n" }
"""
IN_A_ROW = """parts = [
  { name = "p", file = "wire" }, { name = "q", file = "diode" }, { name = "r", file = "1-toggle" },
]
joins = ["p.b = q.a", "q.b = r.a"]
rename = { a = "p.a", b = "r.b" }
"""


@pytest.fixture
def drawn(tmp_path, read):
    """A reader at the page that `draw` writes for a text, which lies beside the mended track."""

    def page(text, size=(1280, 720), **flags):
        (tmp_path / "track.toml").write_text(MENDED)
        (tmp_path / "mine.toml").write_text(text)
        return read(gadgetcheck.draw(tmp_path / "mine.toml", format="html", **flags), size)

    return page


def middle(box):
    return complex(box[0] + box[2], box[1] + box[3]) / 2


def is_within(inner, outer):
    return all(outer[i] <= inner[i] and inner[i + 2] <= outer[i + 2] for i in (0, 1))


def nearest_label(reader, selector, labels):
    spot = middle(reader.box(selector))
    boxes = {each: reader.box(f"#picture text[font-weight]:text-is('{each}')") for each in labels}
    return min(boxes, key=lambda each: abs(middle(boxes[each]) - spot))


@pytest.mark.parametrize("words", [("check", "--replay"), ("draw", "-o")])
def test_a_leak_is_shown_with_its_block_marked(words, command, tmp_path, read):
    (tmp_path / "track.toml").write_text(TRACK)
    command(words[0], "track.toml", words[1], "leak.html")
    reader = read((tmp_path / "leak.html").read_text())
    assert reader.texts("#note")[0].startswith("leak d: something other than the agent")
    assert reader.marked("culprit") == [1.5 + 1.5j]
    reader.press("b")
    assert reader.status.endswith("leak at d · the marked piece gets out here")
    assert reader.marked("culprit") == [4.5 + 1.5j]
    block = reader.box(".pieces rect[fill='#e9b872']")
    assert is_within(block, reader.box(f".pieces [stroke='#{RED}']"))


def test_both_sides_step_together_until_ours_is_stuck(drawn):
    reader = drawn((ROOT / "examples/claims/simulates.toml").read_text(), claim="diode")
    seen = []
    for _ in range(7):
        assert not reader.page.is_visible("#picture .ending path >> nth=0")
        reader.press("ArrowRight")
        seen.append(
            [text.partition(": ")[2].split(" · ")[0] for text in reader.texts("figcaption")]
        )
    assert reader.texts("figcaption strong") == ["this gadget", "diode"]
    assert seen == [
        ["enter:a", "enter:a"], ["p.a>b", "a>b"], ["q.a>b", "agent at b"], ["leave:b", "leave:b"],
        ["enter:a", "enter:a"], ["", "a>b"], ["stuck, it cannot get from a to b", "leave:b"],
    ]  # fmt: skip
    assert reader.page.is_visible("#picture .ending path >> nth=0")
    assert nearest_label(reader, "#picture .ending", "ab") == "b"
    assert reader.legal == ["leave:a"] and "p: back" in reader.page.text_content("#picture")


def test_a_machine_that_does_more_is_shown_beside_the_board(drawn):
    reader = drawn(CORNER)
    assert reader.texts("figcaption") == ["this gadget", "the machine: state up"]
    halo = reader.page.inner_html("#other .pieces")
    reader.press("ArrowRight")
    assert reader.texts("figcaption") == [
        "this gadget: r1c1L",
        "the machine: enter left · on its way from up",
    ]
    assert reader.page.inner_html("#other .pieces") not in (halo, "")
    reader.press("ArrowRight")
    assert reader.texts("figcaption")[0] == 'this gadget: stuck, it cannot do "leave below"'
    assert nearest_label(reader, "#picture .ending", ["left", "below"]) == "below"


@pytest.mark.parametrize("claim", ['simulates = "diode"', 'possible = ["a > b", "a > b"]'])
def test_the_agent_goes_as_far_as_it_can(claim, drawn):
    reader = drawn(f"{IN_A_ROW}claims = [{{ {claim} }}]")
    reader.press("b")
    assert "agent at q.b" in reader.status or "agent at r.a" in reader.status
    assert "stuck, it cannot get from a to b" in reader.page.inner_text("body")


def test_a_side_that_is_not_followed_to_the_end_is_not_called_stuck(drawn, monkeypatch):
    monkeypatch.setattr(following, "MOST_POSITIONS", 3)
    reader = drawn(IN_A_ROW + 'claims = [{ simulates = "diode" }]')
    reader.press("b")
    assert reader.texts("figcaption")[0] == "this gadget: it is too large to be followed further"
    assert not reader.page.locator(".ending path").count()


def test_a_state_that_cannot_be_played_is_shown_from_the_state_before_it(drawn):
    for claim in ("later", "broken"):
        reader = drawn(UNPLAYABLE, claim=claim)
        assert reader.status.startswith("Start · state locked")
    assert reader.texts("#why dd") == [
        "locked",
        "n>in k>n",
        "k>n is blocked by what is marked: points(n, k) is true",
    ]
    reader.press("ArrowRight")
    assert reader.status == "Move 1 of 1: n>in · the next move, k>n, is not legal"
    assert "k>n" not in reader.legal
    ends = [middle(reader.box(f".over text:text-is('{name}')")) for name in "kn"]
    assert abs(middle(reader.box(".ending")) - sum(ends) / 2) < abs(ends[0] - ends[1]) / 3
    assert ">blocked<" in gadgetcheck.draw(UNPLAYABLE, claim="broken")


def test_claims_and_checks_are_listed_and_a_forbidden_move_says_why(drawn):
    reader = drawn(CHECKED.replace("claims = [", 'claims = [{ never = "false", name = "n" },'))
    listed = reader.page.inner_text("#contents")
    assert (
        "a > c, d > b" in listed
        and 'no way back at first: proved\nimpossible = ["b > a"]' in listed
    )
    reader.page.click("#legal >> text=enter:a")
    before = reader.press("s", "d")
    assert reader.texts("#legal .barred") == ["r2c2R forbidden"]
    why = "r2c2R is forbidden: the agent could then no longer make the checks a > c, d > b"
    for attempt in (
        lambda: reader.press("d"),
        lambda: reader.click(2.5 + 1.5j),
        lambda: reader.drag(1.5 + 1.5j, 2.5 + 1.5j),
    ):
        reader.press("ArrowLeft", "ArrowRight")
        assert not reader.asked and attempt() == before and reader.asked == why


def test_assumptions_machines_and_contracts_are_shown(drawn, samples, staged, read):
    reader = drawn((ROOT / "examples/find/pull-shortcut.gadget.toml").read_text())
    assert {"Shortcut", "closed", "open"} <= {
        *reader.page.locator("aside text").all_text_contents()
    }
    reader = read(gadgetcheck.draw(ROOT / "examples/claims/meets.toml", format="html"))
    assert any(re.match("by the contract .*, it must", label) for label in reader.texts("dt"))
    reader = read(staged(samples["open logic"]))
    assert reader.texts("dd") == ['b waits for c\nwhen = "not flipped(c)", forbid = "b"']
    reader.page.click("#legal .barred")
    assert reader.asked == 'b is forbidden: it breaks the assumption "b waits for c"'


def test_a_part_that_is_a_board_is_drawn_as_its_board(drawn):
    reader, block = drawn(JOINED), "#picture .pieces rect[fill='#e9b872']"
    box, before = reader.box("#picture rect[fill='#f4f6f9']"), reader.box(block)
    reader.press("b")
    after, width = reader.box(block), (before[2] - before[0]) / 0.8
    assert is_within(before, box) and is_within(after, box)
    assert middle(after) - middle(before) == pytest.approx(2 * width, rel=0.1)
    assert "a way through" not in reader.page.text_content("#picture")
    assert reader.texts("figcaption")[1] == "diode: stuck, it cannot get from b to a"


def test_boards_that_are_joined_by_predicates_are_drawn_and_played_as_boards(samples, staged, read):
    reader = read(staged(samples["joined"]))
    for colour, move in ((CAR_COLOURS[False], "p.C-1"), (COLOURS["purple"], "q.r1c2L")):
        car = middle(reader.box(f".pieces rect[fill='#{colour}']"))
        reader.page.mouse.click(car.real, car.imag)
        assert reader.status.split(" · ")[0].endswith(move)


@pytest.mark.parametrize("size", [(844, 390), (390, 720)])
def test_on_a_small_screen_all_can_be_read_and_hit(size, drawn):
    reader, window = drawn(CORNER, size), (0, 0, *size)
    for selector in ("h1", "#note", "#picture", "#other", "#status"):
        assert is_within(box := reader.box(selector), window) and box[3] - box[1] > 15, selector
    assert reader.box("#picture")[3] - reader.box("#picture")[1] > 130
    hiding = """[...document.querySelectorAll("html, header, aside, footer, footer div")]
      .filter((e) => e.scrollWidth > e.clientWidth + 1
        || (e.localName !== "html" && e.scrollHeight > e.clientHeight + 1)).length"""
    assert not reader.page.evaluate(hiding)
    sizes = "all => all.map((each) => Math.min(each.offsetWidth, each.offsetHeight))"
    assert min(reader.page.locator("button:visible, select:visible").evaluate_all(sizes)) >= 44


def test_a_page_holds_no_absolute_path(tmp_path):
    (folder := tmp_path / "my gadgets").mkdir()
    claim = CORNER[: CORNER.index("[[claims]]")]
    (folder / "other.toml").write_text(claim.replace("-|", "||"))
    claims = f'states.x = {{ play = "r1c1L" }}\n[[claims]]\nbehaves_as.file = "{folder}/other.toml"'
    (folder / "mine.toml").write_text(claim + claims + '\nfrom = "x"\n[[claims]]\nnever = "true"')
    results = gadgetcheck.check(folder / "mine.toml")
    results.append(gadgetcheck.compare(folder / "mine.toml", folder / "other.toml"))
    for result in results:
        assert str(folder) in str(result.to_json()) and "mine.toml" in (page := result.page())
        assert tmp_path.name not in page and "my gadgets" not in page


@pytest.mark.parametrize(
    "text",
    [
        'puzzle = "rush-hour"\nboard = "AA..\\n..B.\\n..B."',
        'puzzle = "sliding-blocks"\nboard = "AA..\\n..B.\\n..B."',
    ],
)
def test_a_goal_that_a_piece_covers_a_square_is_marked(text, drawn):
    reader = drawn(f'{text}\ndefine.there = "covers(A, r1c3)"\ngoal.reach = "there"')
    mark = middle(reader.box(f"#picture .over rect[stroke='#{RED}'][stroke-dasharray]"))
    assert mark == pytest.approx(complex(*reader.spot(2.5 + 0.5j)), abs=1)
    assert not reader.page.locator(f"[stroke='#{COLOUR}']").count()


def test_outside_is_no_vertex(samples, staged, read):
    assert "2 vertices, 6 edges" in read(staged(samples["open logic"])).texts("#puzzle")[0]
