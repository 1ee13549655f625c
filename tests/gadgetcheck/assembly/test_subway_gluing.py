import pytest

from gadgetcheck import check
from gadgetcheck.assembly.loading import load_gadget
from puzzles.errors import InputError
from puzzles.model.conditions import holds
from puzzles.model.vocabulary import Vocabulary

# A joint unlike the library's: one shared vertex, and no shared edge.
HALF = """
puzzle = "oriented-subway-shuffle"
edges = ["{0} red", "{1} red"]
tokens.red = ["j", "a"]
ports = [{{ name = "joint", stubs = ["{2} red"] }}, {{ name = "door", vertices = ["d"] }}]
"""


def pair(joint="blue", edge='state = "up"', vertex="", rest=""):
    extra = [f", {each}" if each else "" for each in (edge, vertex)]
    return f"""
parts = [{{ name = "e", file = "edge"{extra[0]} }}, {{ name = "v", file = "and"{extra[1]} }}]
joins = ["e.top = v.{joint}"]
{rest}
"""


def verdicts(gadget):
    return [result.verdict for result in check(gadget, engine="bfs")]


def true_at_start(gadget, text):
    words = Vocabulary(gadget.puzzle, gadget.document["define"])
    return holds(words.condition(text), gadget.puzzle.start)


def test_the_example_is_proved_and_an_or_in_place_of_the_and_refutes_it(examples, written):
    assert set(verdicts(load_gadget(examples / "edge-and.toml"))) == {"proved"}
    text = (examples / "edge-and.toml").read_text()
    for old, new in (('"and"', '"or"'), ("v.blue", "v.M"), ("red1", "L"), ("red2", "R")):
        text = text.replace(old, new)
    assert verdicts(written(text))[0] == "refuted"


def test_open_ports_keep_their_cyclic_order_and_assumptions(written):
    gadget = written(pair(rest='rename.output = "e.bottom"'))
    assert [p.name for p in gadget.ports] == ["output", "e.in", "v.red2", "v.in", "v.red1", "e.out"]
    kept = [f"{part}: a dip at {port} comes straight back" for part, port in
            (("e", "bottom"), ("v", "red1"), ("v", "red2"))]  # fmt: skip
    assert [assumption.name for assumption in gadget.assumptions] == kept
    assert len(gadget.states["start"]) == 1


def test_an_invariant_of_the_inside_is_not_assumed_of_a_neighbour(altered, written):
    promise = '[[assume]]\nname = "blue stays unlocked"\nalways = "points(uB, u2)"\n'
    altered("and", "[define]", f"{promise}[define]")
    gadget = written(pair(rest="obligations = true"))
    assert not any("blue stays unlocked" in each.name for each in gadget.assumptions)
    assert check(gadget, claim="blue stays unlocked", engine="bfs")[0].verdict == "refuted"


def test_a_mirrored_part_fits_a_red_joint_and_stays_planar(written):
    text = pair("red1", 'state = "up", mirrored = true', rest="claims = [{ planar = true }]")
    assert verdicts(written(text)) == ["proved"]


@pytest.mark.parametrize(
    ("edge", "vertex", "expected"),
    [
        ('state = "up"', "", "e.up and v.reds_locked and v.blue_in and not e.top_locked"),
        ('state = "up"', 'state = "blue_locked"', "v.blue_locked and e.top_locked and e.up"),
        ('state = "half2"', "", "e.half_turned and not v.blue_in and not e.up"),
    ],
)
def test_the_parts_take_the_positions_that_agree(written, edge, vertex, expected):
    assert true_at_start(written(pair(edge=edge, vertex=vertex)), expected)


def test_both_names_of_a_shared_vertex_work(written):
    claims = 'claims = [{ never = "empty(v.wB) and not empty(e.r6)" }, { never = "empty(v.uB)" }]'
    assert verdicts(written(pair(rest=claims))) == ["proved", "refuted"]


def test_a_state_may_be_given_by_the_states_of_the_parts(written):
    rest = """
    states.on = {}
    states.off.parts = { e = "down" }
    claims = [
      { name = "off", from = "off", closed = ["e.in", "e.out"], never = "v.blue_in" },
      { name = "on", from = "on", closed = ["e.in", "e.out"], never = "v.blue_in" },
    ]
    """
    assert verdicts(written(pair(rest=rest))) == ["proved", "refuted"]


def test_joined_doors_let_the_bubble_through_both_parts(written):
    gadget = written("""
    parts = [{ name = "a", file = "edge" }, { name = "b", file = "edge" }]
    joins = ["a.out = b.in"]
    sealed = ["a.top", "a.bottom", "b.top", "b.bottom"]
    claims = [{ reachable = "a.crossed and b.crossed" }]
    """)
    assert [port.name for port in gadget.ports] == ["a.in", "b.out"]
    assert not gadget.assumptions
    (through,) = check(gadget, engine="bfs")
    assert len(through.moves) == 16


def test_a_joint_of_another_shape_and_a_composite_as_a_part(tmp_path, written):
    (tmp_path / "in.toml").write_text(HALF.format("j -> a", "a -> d", "outside -> j"))
    (tmp_path / "out.toml").write_text(HALF.format("a -> j", "d -> a", "j -> outside"))
    wire = """
    parts = [{ name = "p", file = "in.toml" }, { name = "q", file = "out.toml" }]
    joins = ["p.joint = q.joint"]
    rename = { near = "p.door", far = "q.door" }
    """
    assert len(written(wire, "wire.toml").puzzle.vertices) == 3
    longer = written("""
    parts = [{ name = "x", file = "wire.toml" }, { name = "y", file = "wire.toml" }]
    joins = ["x.far = y.near"]
    claims = [{ reachable = "empty(y.q.a)" }]
    """)
    assert check(longer, engine="bfs")[0].moves[-4:-2] == ["x.q.d>x.q.a", "y.p.a>x.q.d"]


def test_the_goal_of_a_part_becomes_the_goal(written):
    gadget = written("""
    parts = [{ name = "e", file = "edge", state = "down" }, { name = "w", file = "win" }]
    joins = ["e.top = w.edge"]
    claims = [{ reachable = "won" }, { name = "held", while = "e.bottom_in", reachable = "won" }]
    """)
    assert verdicts(gadget) == ["proved", "refuted"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (pair("red1"), "disagree on its tokens or arrows"),
        (pair(edge='state = "down"', vertex='state = "blue_locked"'), ":3: .*disagree"),
        (pair("in"), "one is 2 wide and the other 1"),
        (pair("bleu"), 'did you mean "v.blue"'),
        (pair(edge='state = "upp"'), 'did you mean "up"'),
        (pair(rest='sealed = "e.top"'), "joined or sealed twice"),
        (pair(rest='rename.x = "e.top"'), 'unknown open port "e.top"'),
        (pair(rest='define."v.blue_in" = "true"'), "defines .* already"),
        (pair(rest='edges = ["a -> b red"]'), 'unknown key "edges"'),
        (pair(rest='puzzle = "ncl"'), "use one puzzle"),
        (pair().replace(" = v.blue", " v.blue"), "expected the form"),
        (pair().replace("v.blue", "e.bottom"), "belong to one part"),
        (pair().replace('"v"', '"e"'), "a name of its own"),
        (
            'parts = [{ name = "w", file = "win" }, { name = "x", file = "win" }]',
            "both have a goal",
        ),
        ('parts = [{ name = "w", file = "win" }]\nsealed = ["w.in1", "w.in2", "w.edge"]', "ever"),
        ("parts = []", "parts is empty"),
    ],
)
def test_refusals(written, text, message):
    with pytest.raises(InputError, match=message):
        written(text)


def test_stubs_must_be_the_edges_of_the_neighbour(altered, written):
    altered("and", "outside -> wB purple", "outside -> wB orange")
    with pytest.raises(InputError, match="stubs of one are not the edges of the other"):
        written(pair())


def test_boards_are_refused(tmp_path, written):
    (tmp_path / "board.toml").write_text('puzzle = "1x1-rush-hour"\nboard = "-."')
    with pytest.raises(InputError, match="1x1-rush-hour cannot be glued"):
        written('parts = [{ name = "b", file = "board.toml" }]')
