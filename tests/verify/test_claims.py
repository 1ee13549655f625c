"""Each kind of claim, true and barely false, on each engine."""

import pytest

import gadgetcheck
from tests.samples import gadget
from verify.engines.deciding import BOUNDED_ENGINES, SHORTEST_ENGINES

# The bubble can go from left to right, and then only back. `c` is a side room.
TOGGLE = """
puzzle = "subway-shuffle"
edges = ["left -- a red", "a -- b blue", "b -- right blue", "c -- b green"]
ports = [{ name = "left", vertices = ["left"] }, { name = "right", vertices = ["right"] }]
[tokens]
red = ["a"]
blue = ["b"]
green = ["c"]
[states]
ready = {}
used = { walk = "left a b right" }
"""
MACHINE = """implements.start = "p"
implements.transitions = [
  "p -> q: enter left, leave right", "p -> p: enter left, leave left",
  "p -> p: enter right, leave right", "q -> q: enter right, leave right", %s
]"""
BACK = '"q -> p: enter right, leave left"'
CASES = {
    "never": ('never = "holds(c, blue)"', 'never = "empty(c)"'),
    "never, closed": (
        'never = "empty(a)"\nfrom = "ready"\nclosed = "left"',
        'never = "empty(a)"\nfrom = "used"\nclosed = "left"',
    ),
    "never, while": (
        'never = "empty(c)"\nwhile = "not empty(b)"',
        'never = "empty(c)"\nwhile = "not empty(a)"',
    ),
    "reachable": ('reachable = "empty(c)"', 'reachable = "empty(c) and empty(a)"'),
    "progress": ('progress = "used"', 'progress = "used"\nclosed = "left"'),
    "rest": ('rest = "empty(outside)"', 'rest = "empty(outside) or empty(c)"'),
    "dead_end": ('dead_end = "c>b"', 'dead_end = "b>a"'),
    "dead_end, when": (
        'dead_end = "b>right"\nwhen = "ready"\nmay_leave = "right"',
        'dead_end = "b>right"\nwhen = "used"\nmay_leave = ["left", "right"]',
    ),
    "never_useful": ('never_useful = "c>b"', 'never_useful = "a>b"'),
    "implements": ('implements = ["ready <-> used"]', 'implements = ["ready -> used"]'),
    "implements, incomplete": (
        'implements = ["ready <-> used"]',
        'implements = ["ready <-> used"]\nclosed = "right"',
    ),
    "machine": (MACHINE % BACK, MACHINE % ""),
    "machine, incomplete": (MACHINE % BACK, MACHINE % f'{BACK}, "p -> q: enter right, leave left"'),
    "possible_in": (
        'closed = "left"\npossible_in = { closed = [] }',
        'possible_in = { closed = "left" }',
    ),
    "behaves_as": (
        'from = "used"\nbehaves_as = { from = "used" }',
        'from = "used"\nbehaves_as = { from = "ready" }',
    ),
}


def check(claim, preamble=TOGGLE, **options):
    return gadgetcheck.check(gadget(f"{preamble}\n[[claims]]\n{claim}"), **options)[-1]


@pytest.mark.parametrize("engine", SHORTEST_ENGINES)
@pytest.mark.parametrize("kind", CASES)
def test_true_and_barely_false(kind, engine):
    bounded = engine in BOUNDED_ENGINES
    true, false = (check(c, engine=engine, max_moves=8 if bounded else None) for c in CASES[kind])
    needs_witness = kind in ("reachable", "progress", "implements, incomplete")
    if bounded and kind not in ("reachable", "progress"):
        assert (true.verdict, true.bound) == ("holds-within-bound", 8)
    else:
        assert (true.verdict, true.bound) == ("proved", None)
    assert false.verdict == ("unknown" if bounded and needs_witness else "refuted")
    if not needs_witness:
        assert false.optimal
        assert len(false.moves) == len(check(CASES[kind][1], engine="bfs").moves)


def test_a_bounded_engine_given_no_bound_says_which_it_used():
    result = check('never = "holds(c, blue)"', engine="sat")
    assert (result.verdict, result.bound) == ("holds-within-bound", 40)


@pytest.mark.parametrize("engine", ["auto", "ic3", "bfs"])
@pytest.mark.parametrize(
    ("extra", "claim", "reason"),
    [
        ("", 'never = "empty(c)"\nstart = "empty(a)"', "no start"),
        ('[[assume]]\nname = "x"\nalways = "false"', 'never = "empty(c)"', "no start"),
        ("", 'dead_end = "a>b"\nwhen = "holds(a, red)"', "never legal"),
        ("", 'never_useful = "c>b"\nwhen = "empty(c)"', "never legal"),
        ("", 'rest = "false"', "never at rest"),
        ("", 'never = "empty(c)"\nclosed = ["left", "right"]', "every first move"),
        ("", 'implements = ["ready <-> used", "used -> ready if empty(c)"]', "never holds"),
        (
            '[[assume]]\nname = "x"\nwhen = "holds(c, red)"\nforbid = "c>b"',
            'never = "holds(c, blue)"',
            "meets the assumption",
        ),
        (
            '[[assume]]\nname = "x"\nwhen = "empty(b)"\nnext = "left>a"',
            'never = "empty(c)"',
            "meets the assumption",
        ),
    ],
)
def test_a_vacuous_claim_is_not_proved(extra, claim, reason, engine):
    result = check(claim, TOGGLE + extra, engine=engine)
    assert (result.verdict, result.vacuous) == ("unknown", True)
    assert reason in result.reason


def test_a_state_that_cannot_be_played_is_refuted_and_spoils_only_proofs():
    text = TOGGLE + 'odd = { walk = "right b a" }\n[[claims]]\nnever = "holds(c, blue)"\n'
    results = gadgetcheck.check(gadget(text + '[[claims]]\nnever = "empty(c)"'))
    assert [result.verdict for result in results] == ["refuted", "unknown", "refuted"]
    assert "a>b" in results[0].reason


def test_a_state_can_be_typed_in_directly():
    text = TOGGLE + 'typed = { set = "holds(a, blue)" }'
    assert check('never = "typed and not used"', text).verdict == "proved"
    assert check('never = "typed and not ready"', text).verdict == "refuted"


def test_atoms_about_one_place_are_met_together():
    goal = '[goal]\ntoken = "b"\ntarget = "a"\n[states]'
    moved = (
        'moved = { set = "holds(a, blue) and special(a) and holds(b, blue) and not special(b)" }'
    )
    assert (
        check('never = "moved and not won"', TOGGLE.replace("[states]", goal) + moved).verdict
        == "proved"
    )


def test_never_useful_with_two_bubbles():
    text = "bubbles = 2\n" + TOGGLE
    assert check('never_useful = "c>b"', text).verdict == "proved"
    assert check('never_useful = "a>b"', text).verdict == "refuted"
    assert check('reachable = "empty(a) and empty(c)"', text).verdict == "proved"


@pytest.mark.parametrize(("colour", "verdict"), [("green", "proved"), ("red", "refuted")])
def test_a_dead_end_among_many_tokens_that_cannot_move(colour, verdict):
    frozen = [f"v{i}" for i in range(600)]
    edges = ["b -> a red", "c -> b red", f"a -> c {colour}", *(f"{v} -> a blue" for v in frozen)]
    text = (
        f'puzzle = "oriented-subway-shuffle"\nedges = {edges}\ntokens.red = {["b", "c", *frozen]}'
    )
    result = check('dead_end = "b>a"', text)
    assert (result.verdict, result.engine) == (verdict, "bfs")
    assert result.moves in (None, ["b>a", "c>b", "a>c"])


CROSS = """
puzzle = "subway-shuffle"
edges = ["n -- p red", "p -- s red", "e -- q red", "q -- w red"]
ports = [%s]
[tokens]
red = ["p", "q"]
"""


@pytest.mark.parametrize(("order", "verdict"), [("nsew", "proved"), ("nesw", "refuted")])
def test_ports_must_be_in_order_on_the_outer_face(order, verdict):
    ports = ", ".join(f'{{ name = "{door}", vertices = ["{door}"] }}' for door in order)
    assert check("planar = true", CROSS % ports).verdict == verdict


def test_an_invalid_vertex_is_named_and_hides_no_other_claim():
    text = TOGGLE.replace("b green", "b blue") + "[[claims]]\nvalid_vertices = true\n"
    shape, play = gadgetcheck.check(gadget(text + '[[claims]]\nnever = "empty(c)"'))
    assert (shape.verdict, play.verdict) == ("refuted", "proved")
    assert "b has the edges blue, blue, blue" in shape.reason
