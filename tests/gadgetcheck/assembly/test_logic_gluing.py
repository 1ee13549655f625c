import pytest

from gadgetcheck import check
from puzzles.errors import InputError

AND = """
puzzle = "ncl"
edges = []
ports = [
  { name = "output", stubs = ["o: outside -> v blue"] },
  { name = "shared", stubs = ["s: v -> outside red"] },
  { name = "input", stubs = ["i: outside -> v red"] },
]
states = { drawn = {}, fed = { play = "s" }, released = { from = "fed", play = "o" } }
"""
OR = """
puzzle = "ncl"
edges = []
ports = [
  { name = "L", stubs = ["l: v -> outside blue"] },
  { name = "M", stubs = ["m: outside -> v blue"] },
  { name = "R", stubs = ["r: v -> outside blue"] },
]
assume = [{ name = "it is protected", %s }]
"""
WHOLE = """
parts = [
  { name = "or", file = "or.toml" },
  { name = "a", file = "and.toml" },
  { name = "b", file = "and.toml" },
]
joins = ["or.L = a.output", "or.R = b.output", %s]
obligations = true
"""


@pytest.fixture
def glue(tmp_path, written):
    def glued(join, promise='always = "not (into(l, v) and into(r, v))"'):
        (tmp_path / "and.toml").write_text(AND)
        (tmp_path / "or.toml").write_text(OR % promise)
        return written(WHOLE % join)

    return glued


@pytest.mark.parametrize(
    "promise",
    [
        'always = "not (into(l, v) and into(r, v))"',
        'when = "into(l, v)", forbid = "r"',
        'when = "into(l, v)", next = ["l", "m"]',
    ],
)
@pytest.mark.parametrize(
    ("join", "verdict"), [('"a.shared = b.shared"', "proved"), ("", "refuted")]
)
def test_a_shared_red_edge_protects_an_or(glue, promise, join, verdict):
    gadget = glue(join, promise)
    assert not gadget.assumptions
    assert [result.verdict for result in check(gadget, engine="bfs")] == [verdict]


def test_two_loose_edges_become_one(glue):
    edges = [str(edge) for edge in glue('"a.shared = b.shared"').puzzle.edges]
    assert edges[:3] == ["or.l: or.v -> a.v blue", "or.r: or.v -> b.v blue", "a.s: a.v -> b.v red"]


@pytest.mark.parametrize(
    ("join", "message"),
    [('"or.M = a.input"', "colours differ"), ('"a.input = b.input"', "disagree")],
)
def test_refusals(glue, join, message):
    with pytest.raises(InputError, match=message):
        glue(join)
