from collections import Counter
from random import Random

import networkx as nx
import pytest

from gadgetcheck import load
from gadgetcheck.reduction.layout.board import Layout
from gadgetcheck.reduction.layout.tracing import BrokenLayout, confirm
from puzzles.errors import InputError
from puzzles.families.keys.graphs import read_edge
from puzzles.families.subway import Edge, Subway

GOAL = "u -> s purple; s -> m purple; m -> t purple; m -> k orange; t -> d orange"
TOKENS = {"s": "purple", "m": "orange", "t": "orange"}


def graph_of(text, empty="k", **tokens):
    edges = [read_edge(each) for each in text.split(";")]
    held = {end: "purple" for edge in edges for end in edge[:2] if end not in empty.split()}
    return Subway(edges, held | TOKENS | tokens, oriented=True, special="s", target="t")


def random_graph(seed):
    """The goal row, with valid plane edges added at random: leaves, chords and parallel edges."""
    random = Random(seed)
    edges, names = list(graph_of(GOAL).edges), ["u", "k", "d"]
    for _ in range(random.randrange(80)):
        new = f"v{len(names)}"
        tail, head = random.sample([random.choice(names), random.choice([*names, new, new])], 2)
        more = [*edges, Edge(tail, head, random.choice(("purple", "orange")))]
        uses = Counter((end, c) for e in more for end in e[:2] for c in (e.colour, "any"))
        valid = tail != head and all(n <= (3 if c == "any" else 2) for (_, c), n in uses.items())
        if valid and nx.is_planar(nx.Graph([edge[:2] for edge in more])):
            edges = more
            names += [new] if new in (tail, head) else []
    tokens = {name: random.choice(("purple", "orange")) for name in names if name != "k"}
    return Subway(edges, tokens | TOKENS, oriented=True, special="s", target="t")


@pytest.mark.parametrize("seed", range(40))
def test_a_random_play_of_a_random_graph_lifts_and_projects(seed):
    graph, random = random_graph(seed), Random(seed)
    layout, state, play = Layout(graph, tries=2), graph.start, []
    while len(play) < 60 and not graph.won(state):
        move, state = random.choice(list(graph.successors(state)))
        play.append(move)
    lifted = layout.lift(play)
    assert layout.board.won(layout.board.replay(lifted)) == graph.won(state)
    assert layout.project(lifted) == play


@pytest.mark.parametrize("name", ["one-edge", "and-yes", "and-no", "or-yes", "or-no"])
def test_graphs_built_elsewhere_fit_150_cells_a_vertex(data, name):
    graph = load(data / "subway" / f"reduced-{name}.toml")
    board = Layout(graph, tries=2).board
    assert board.height == board.width and board.bubbles == 1
    assert board.places <= 150 * len(graph.vertices)


@pytest.mark.parametrize("colour", ["purple", "orange"])
def test_a_long_path_of_either_colour_is_folded(colour):
    path = "; ".join(f"p{n} -> p{n + 1} {colour}" for n in range(200))
    graph = graph_of(f"{GOAL}; u -> p0 orange; {path}")
    assert Layout(graph, tries=1).board.places <= 150 * len(graph.vertices)


def test_the_same_graph_gives_the_same_board():
    assert Layout(random_graph(7)).board.rows == Layout(random_graph(7)).board.rows


def test_tracing_notices_every_changed_cell_beside_or_in_a_lane():
    graph = graph_of(f"{GOAL}; k -> u purple; k -> u orange")
    layout = Layout(graph, tries=1)
    rows = layout.board.rows
    cells = {(r + down, c) for lane in layout.lanes for r, c in lane for down in (-1, 0, 1)}
    for row, column in (cell for cell in cells if 0 <= cell[0] < len(rows)):
        for car in set("-|#") - {rows[row][column]}:
            changed = [*rows[:row], rows[row][:column] + car + rows[row][column + 1 :]]
            with pytest.raises(BrokenLayout):
                confirm(graph, [*changed, *rows[row + 1 :]], layout.cells)


K33 = "; ".join(
    f"a{i} -> b{j} {'orange' if i == j else 'purple'}" for i in range(3) for j in range(3)
).replace("a0 -> b0 orange", "a0 -> u orange; u -> b0 orange")


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        (graph_of(GOAL, empty="k d"), "2 empty vertices"),
        (graph_of(f"{GOAL}; k -> u green"), "a board has two"),
        (graph_of(f"{GOAL}; k -> u orange; k -> d orange"), 'vertex "k" is not valid'),
        (graph_of(f"{GOAL}; x -> y orange"), 'from "x" to the goal'),
        (graph_of(f"{GOAL}; {K33}"), "not planar: the paths between a0, a1, a2, b0, b1, b2"),
        (graph_of(f"{GOAL}; s -> k orange"), "not wired as in the win gadget"),
        (graph_of(GOAL.replace("s -> m", "m -> s")), "have no direction"),
        (graph_of(GOAL.replace("u -> s", "s -> u")), "cannot leave them"),
    ],
)
def test_refusals(graph, message):
    with pytest.raises(InputError, match=message):
        Layout(graph)
