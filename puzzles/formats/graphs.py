"""The puzzle in a TOML document: its graph or board, its goal, and the stubs of its ports."""

import math
import re
from typing import Any

from puzzles.constraint_logic import WEIGHTS, Arc, ConstraintLogic
from puzzles.errors import InputError, quoted, suggestion, unknown
from puzzles.formats.documents import NAME, Table
from puzzles.formats.grids import read_lettered, write_lettered
from puzzles.grid import Cell, read_cell
from puzzles.rules import Puzzle
from puzzles.rush_hour import RushHour
from puzzles.subway import Edge, Subway
from puzzles.tokens import OUTSIDE
from puzzles.unit_rush_hour import UnitRushHour

_SUBWAY_KEYS = ("edges", "tokens", "goal", "positions", "bubbles")
PUZZLE_KEYS = {
    "oriented-subway-shuffle": _SUBWAY_KEYS,
    "subway-shuffle": _SUBWAY_KEYS,
    "ncl": ("edges", "free", "goal", "positions"),
    "1x1-rush-hour": ("board", "exit", "bubbles"),
    "rush-hour": ("board", "special", "exit", "metric"),
}
GADGET_KEYS = ("ports", "define", "states", "starts", "assume", "claims")
_EDGE = re.compile(rf"\s*({NAME})\s*(->|--|<-)\s*({NAME})\s+({NAME})\s*")
_ARC = re.compile(rf"\s*({NAME})\s*:(.*)")


def read_puzzle(document: Table) -> Puzzle:
    kind = document.need("puzzle", str)
    if kind not in PUZZLE_KEYS:
        raise document.error(unknown("puzzle", kind, PUZZLE_KEYS).cause, kind)
    document.allow(("format", "puzzle", "title", *PUZZLE_KEYS[kind], *GADGET_KEYS))
    title = document.get("title", str) or ""
    with document.reading(None):
        if kind == "ncl":
            return _constraint_logic(document, title)
        if kind == "1x1-rush-hour":
            return _unit_board(document, title)
        if kind == "rush-hour":
            return _lettered_board(document, title)
        return _subway(document, title, oriented=kind.startswith("oriented"))


def read_edge(text: str) -> Edge:
    if not (match := _EDGE.fullmatch(text)):
        raise InputError('expected two vertices and a colour, as in "a -> b red" or "a -- b red"')
    tail, arrow, head, colour = match.groups()
    if arrow == "<-":
        tail, head = head, tail
    return Edge(tail, head, colour.lower(), directed=arrow != "--")


def read_arc(text: str) -> Arc:
    match = _ARC.fullmatch(text)
    if not match or not _EDGE.fullmatch(match[2]) or not (edge := read_edge(match[2])).directed:
        raise InputError('expected a name, an arrow and a colour, as in "e1: u -> v blue"')
    if edge.colour not in WEIGHTS:
        raise unknown("colour", edge.colour, WEIGHTS)
    return Arc(match[1], edge.tail, edge.head, edge.colour)


def read_opening(text: str, height: int, width: int) -> tuple[Cell, str]:
    if len(words := text.split()) != 2:
        raise InputError('expected a cell and its open side, as in "r3c1 left"')
    return read_cell(words[0], height, width), words[1]


def _edge_texts(document: Table) -> list[str]:
    if "edges" not in document:
        raise document.error('the key "edges" is missing; it must stand above the first [table]')
    return document.texts("edges")


def _subway(document: Table, title: str, oriented: bool) -> Subway:
    edges, doors = [], []
    for text in _edge_texts(document):
        with document.reading(text, "edge"):
            edges.append(edge := read_edge(text))
            if edge.directed != oriented:
                arrow = "->" if oriented else "--"
                raise InputError(f"edges of {document.data['puzzle']} are written with {arrow}")
    for port in document.tables("ports"):
        doors += [OUTSIDE] if port.texts("stubs") else port.texts("vertices")
        for text in port.texts("stubs"):
            with port.reading(text, "stub"):
                edges.append(read_edge(text))
    vertices = dict.fromkeys(end for edge in edges for end in edge[:2])
    if doors and OUTSIDE in vertices and OUTSIDE not in doors:
        raise document.error(f'"{OUTSIDE}" is the end of every stub; rename this vertex')
    tokens = _tokens(document.table("tokens"), vertices)
    _refuse_misspelt_colours(document, edges, set(tokens.values()))
    goal = document.table("goal")
    goal.allow(("token", "target"))
    with goal.reading(None):
        return Subway(
            edges,
            tokens,
            oriented=oriented,
            special=goal.need("token", str) if "goal" in document else None,
            target=goal.need("target", str) if "goal" in document else None,
            doors=doors,
            bubbles=_bubbles(document),
            title=title,
            positions=_positions(document.table("positions"), vertices),
        )


def _tokens(table: Table, vertices: dict[str, None]) -> dict[str, str]:
    tokens: dict[str, str] = {}
    for colour in table.data:
        for vertex in table.texts(colour):
            if vertex not in vertices:
                hint = suggestion(vertex, vertices)
                raise table.error(
                    f"a token is on {quoted(vertex)}, which no edge has{hint}", vertex
                )
            if vertex in tokens:
                raise table.error(f"{quoted(vertex)} holds two tokens; remove one", colour)
            tokens[vertex] = colour.lower()
    return tokens


def _refuse_misspelt_colours(document: Table, edges: list[Edge], held: set[str]) -> None:
    """An edge of a colour that no token has is legal, so only a near miss is an error."""
    declared = held | {colour.lower() for colour in document.table("tokens").data}
    for colour in {edge.colour for edge in edges} - declared:
        if "did you mean" in (hint := suggestion(colour, declared)):
            edge = next(str(edge) for edge in edges if edge.colour == colour)
            cause = f"edge {quoted(edge)}: no token has the colour {quoted(colour)}{hint}"
            raise document.error(cause, edge)


def _bubbles(document: Table) -> int | None:
    bubbles = document.get("bubbles", int)
    if bubbles is not None and not 1 <= bubbles <= 1000:
        raise document.error("bubbles should be from 1 to 1000", "bubbles")
    return bubbles


def _positions(table: Table, vertices: dict[str, None]) -> dict[str, tuple[float, float]]:
    positions = {}
    for vertex, point in table.data.items():
        if vertex not in vertices:
            raise table.error(unknown("vertex", vertex, vertices).cause, vertex)
        is_pair = isinstance(point, list) and len(point) == 2
        if not is_pair or not all(type(x) in (int, float) and math.fabs(x) < 1e9 for x in point):
            raise table.error(f"the position of {vertex} should be two numbers, [x, y]", vertex)
        positions[vertex] = (point[0], point[1])
    return positions


def _constraint_logic(document: Table, title: str) -> ConstraintLogic:
    stubs = [text for port in document.tables("ports") for text in port.texts("stubs")]
    edges = []
    for text in _edge_texts(document) + stubs:
        with document.reading(text, "edge"):
            edges.append(read_arc(text))
    vertices = dict.fromkeys(end for edge in edges for end in (edge.tail, edge.head))
    goal = document.table("goal")
    goal.allow(("flip",))
    return ConstraintLogic(
        edges,
        document.texts("free") + ([OUTSIDE] if stubs and OUTSIDE in vertices else []),
        flip=goal.need("flip", str) if "goal" in document else None,
        title=title,
        positions=_positions(document.table("positions"), vertices),
    )


def _unit_board(document: Table, title: str) -> UnitRushHour:
    rows = ["".join(row.split()) for row in document.need("board", str).splitlines() if row.strip()]
    openings = []
    for port in document.tables("ports"):
        for text in port.texts("stubs"):
            with port.reading(text, "stub"):
                openings.append(read_opening(text, len(rows), len(rows[0]) if rows else 0))
    with document.reading("board"):
        side = document.get("exit", str) or "left"
        return UnitRushHour(
            rows, exit=side, openings=openings, bubbles=_bubbles(document), title=title
        )


def _lettered_board(document: Table, title: str) -> RushHour:
    with document.reading("board"):
        board = read_lettered(
            document.need("board", str), document.get("special", str), document.get("exit", str)
        )
        board.title = title
        return board.with_metric(document.get("metric", str) or board.metric)


def puzzle_data(puzzle: Puzzle) -> dict[str, Any]:
    """A closed puzzle as the data of a document."""
    data: dict[str, Any] = {"puzzle": puzzle.kind}
    if puzzle.title:
        data["title"] = puzzle.title
    if isinstance(puzzle, UnitRushHour):
        return data | {"board": "\n".join(puzzle.rows) + "\n", "exit": puzzle.exit}
    if isinstance(puzzle, RushHour):
        board = write_lettered(puzzle)
        return data | {"board": board, "special": puzzle.special, "exit": puzzle.exit,
                       "metric": puzzle.metric}  # fmt: skip
    assert isinstance(puzzle, Subway | ConstraintLogic)
    data["edges"] = [str(edge) for edge in puzzle.edges]
    if isinstance(puzzle, Subway):
        data["tokens"] = {colour: [] for colour in puzzle.colours}
        for vertex, colour in puzzle.tokens.items():
            data["tokens"][colour].append(vertex)
        if puzzle.goal is not None:
            data["goal"] = {"token": puzzle.special, "target": puzzle.target}
    else:
        data["free"] = sorted(puzzle.free)
        if puzzle.flip is not None:
            data["goal"] = {"flip": puzzle.flip}
    if puzzle.positions:
        data["positions"] = {vertex: list(point) for vertex, point in puzzle.positions.items()}
    return data
