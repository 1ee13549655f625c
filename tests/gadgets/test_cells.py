from itertools import product

import pytest

from gadgetcheck import check
from gadgetcheck.assembly.loading import load_document, load_gadget
from gadgetcheck.assembly.reading import read_gadget
from gadgetcheck.reduction.layout.board import paint
from gadgetcheck.reduction.layout.tracing import confirm, lanes_on
from gadgets import LIBRARY
from puzzles.families.subway import Subway
from puzzles.families.tokens import OUTSIDE
from puzzles.text.documents import Table

CELLS = LIBRARY / "cells"
NAMES = sorted(path.name for path in CELLS.glob("*.toml"))


def original(name):
    """The graph without its stubs, its vertices' cells, and each edge's lane on the board."""
    graph = load_gadget(CELLS / "originals" / name).puzzle
    cells = {vertex: (-y - 1, x - 1) for vertex, (x, y) in graph.positions.items()}
    rows = load_gadget(CELLS / name).puzzle.rows
    lanes = {(lane[0], lane[-1]): lane for lane in lanes_on(rows, set(cells.values()))}
    edges = [edge for edge in graph.edges if OUTSIDE not in edge[:2]]
    closed = Subway(edges, graph.tokens, oriented=True, special=graph.special, target=graph.target)
    return closed, cells, {i: lanes[cells[e.tail], cells[e.head]] for i, e in enumerate(edges)}


def verdicts(data):
    return {result.verdict for result in check(read_gadget(Table(data)), engine="bfs")}


@pytest.mark.parametrize("name", NAMES)
def test_the_board_is_what_the_layout_paints(name):
    graph, _, drawing = original(name)
    assert tuple(paint(graph, drawing, "purple")) == load_gadget(CELLS / name).puzzle.rows


def test_the_win_board_has_the_library_gadget_and_the_goal_of_every_layout():
    graph, cells, _ = original("win.toml")
    win = load_gadget(LIBRARY / "win.toml").puzzle
    assert {edge for edge in win.edges if OUTSIDE not in edge[:2]} < set(graph.edges)
    assert win.tokens.items() < graph.tokens.items()
    confirm(graph, load_gadget(CELLS / "win.toml").puzzle.rows, cells)


@pytest.mark.parametrize("name", NAMES)
def test_each_claim_is_proved_and_one_turned_car_refutes_it(name):
    data = load_document(CELLS / name).data
    assert all(claim["name"].startswith("Section 4: ") for claim in data["claims"])
    assert verdicts(data) == {"proved"}
    rows = [list(row) for row in data["board"].split()]
    row, column = original(name)[2][0][-2 if name == "win.toml" else 1]
    rows[row][column] = "-" if rows[row][column] == "|" else "|"
    assert verdicts({**data, "board": "\n".join(map("".join, rows))}) == {"refuted"}


def test_a_lane_with_no_turn_has_no_direction():
    data = load_document(CELLS / "lane-purple.toml").data
    ports = [{"name": "a", "stubs": ["r1c1 left"]}, {"name": "b", "stubs": ["r1c4 right"]}]
    states = {"forward": {}, "backward": {}}
    assert verdicts({**data, "board": "----", "ports": ports, "states": states}) == {"refuted"}


@pytest.mark.parametrize("name", ["vertex-orange.toml", "vertex-purple.toml"])
def test_a_vertex_with_every_token_and_every_choice_of_arrows(name):
    graph, _, drawing = original(name)
    data, theirs = (load_document(each / name).data for each in (CELLS, CELLS / "originals"))
    for colour, *turned in product(graph.colours, *[(False, True)] * 3):
        edges = [
            edge._replace(tail=edge.head, head=edge.tail) if turn else edge
            for edge, turn in zip(graph.edges, turned, strict=True)
        ]
        variant = Subway(edges, graph.tokens | {"v": colour}, oriented=True)
        lanes = {i: lane[::-1] if turned[i] else lane for i, lane in drawing.items()}
        tokens = {c: [v for v in variant.tokens if variant.tokens[v] == c] for c in graph.colours}
        other = {**theirs, "edges": list(map(str, edges)), "tokens": tokens, "states": {}}
        claims = [{"behaves_as": {"gadget": other}}]
        board = "\n".join(paint(variant, lanes, "purple"))
        assert verdicts({**data, "board": board, "states": {}, "claims": claims}) == {"proved"}
