"""Subway Shuffle levels as JSON: `nodes`, `edges`, `cars` and a `target`."""

import json
import re
from typing import Any

from puzzles.errors import InputError, quoted, unknown
from puzzles.families.keys.colours import refuse_misspelt_colours
from puzzles.families.keys.graphs import is_point
from puzzles.families.subway import Edge, Subway
from puzzles.importers.options import Options, ambiguous, apply_options
from puzzles.model.puzzle import Puzzle
from puzzles.text.documents import NAME, Table
from puzzles.text.lookalikes import plain

KEYS = ("nodes", "edges", "cars", "target")
# Keys that say nothing about the rules. Any other might, so it is refused.
REMARKS = (
    "format", "title", "name", "id", "level", "number", "author", "source", "comment", "notes",
    "description", "remarks", "difficulty", "moves", "par", "optimal", "solution", "colors",
    "colours",
)  # fmt: skip


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data: dict[str, Any] = {}
    for key, value in pairs:
        if key in data:
            raise InputError(f"the key {quoted(key)} is given twice; keep one")
        data[key] = value
    return data


def lower_keys(data: Any, what: str) -> dict[str, Any]:
    if not isinstance(data, dict):
        raise InputError(f"{what} should be an object in braces")
    return without_repeats([(key.lower(), value) for key, value in data.items()])


def read_level(level: Table, options: Options) -> Puzzle:
    data = level.data
    level.allow((*KEYS, *REMARKS))
    for key in KEYS:
        if key not in data:
            raise level.error(f"the key {quoted(key)} is missing; a level has {', '.join(KEYS)}")
    with level.reading("nodes"):
        nodes = _nodes(data["nodes"])
    with level.reading("edges"):
        edges = [
            Edge(_node(a, nodes), _node(b, nodes), _name(colour).lower(), directed=False)
            for a, b, colour in _rows(data["edges"], "edges", ("a", "b", "colour"))
        ]
    with level.reading("cars"):
        tokens: dict[str, str] = {}
        for node, colour in _rows(data["cars"], "cars", ("node", "colour")):
            if (vertex := _node(node, nodes)) in tokens:
                raise InputError(f"{quoted(vertex)} holds two cars; remove one")
            tokens[vertex] = _name(colour).lower()
    with level.reading("edges"):
        refuse_misspelt_colours(edges, set(tokens.values()))
    with level.reading("target"):
        target = lower_keys(data["target"], "target")
        if set(target) != {"car", "node"}:
            raise InputError('target should have the keys "car" and "node", and no others')
        special, goal = _special(target["car"], tokens, options), _node(target["node"], nodes)
        used = {*tokens, *(end for edge in edges for end in edge[:2])}
        if goal not in used:
            raise InputError(f"no edge leads to the target {quoted(goal)}; add one")
    title = next((data[key] for key in ("title", "name") if isinstance(data.get(key), str)), "")
    positions = {name: point for name, point in nodes.items() if point and name in used}
    title = title.encode(errors="replace").decode()
    puzzle = Subway(
        edges,
        tokens,
        oriented=False,
        special=special,
        target=goal,
        title=title,
        positions=positions,
    )
    return apply_options(puzzle, options)


def _rows(value: Any, key: str, parts: tuple[str, ...]) -> list[list[Any]]:
    if not isinstance(value, list) or not all(
        isinstance(row, list) and len(row) == len(parts) for row in value
    ):
        raise InputError(f"{key} should be a list of [{', '.join(parts)}]")
    return value


def _name(value: Any) -> str:
    name = plain(str(value)).strip().removeprefix("#") if type(value) in (str, int) else ""
    if not re.fullmatch(NAME, name):
        shown = json.dumps(value)[:80]
        raise InputError(f"{shown} cannot be a name; use letters, digits, _ and .")
    return name


def _node(value: Any, nodes: dict[str, Any]) -> str:
    if (name := _name(value)) not in nodes:
        raise unknown("node", name, nodes)
    return name


def _nodes(value: Any) -> dict[str, tuple[float, float] | None]:
    """Each node's position, if it has one. Nodes without a name are numbered from 0."""
    if isinstance(value, dict):
        named = list(value.items())
    elif isinstance(value, list):
        named = [_named(index, node) for index, node in enumerate(value)]
    else:
        raise InputError("nodes should be a list of names, or an object with their positions")
    nodes: dict[str, tuple[float, float] | None] = {}
    for key, point in named:
        if (name := _name(key)) in nodes:
            raise InputError(f"two nodes are named {quoted(name)}; rename one")
        point = [point.get("x"), point.get("y")] if isinstance(point, dict) else point
        nodes[name] = (point[0], point[1]) if is_point(point) else None
    return nodes


def _named(index: int, node: Any) -> tuple[Any, Any]:
    if isinstance(node, dict):
        return node.get("id", node.get("name", index)), node
    if isinstance(node, list):
        return (node[0], node[1:]) if len(node) == 3 else (index, node)
    return node, None


def _special(car: Any, tokens: dict[str, str], options: Options) -> str:
    """The vertex of the target's car, which is given by its node, its number or its colour."""
    name, vertices = _name(car), list(tokens)
    by_node = name if name in tokens and "car-index" not in options.forms else None
    is_index = type(car) is int and 0 <= car < len(vertices) and "car-node" not in options.forms
    by_index = vertices[car] if is_index else None
    if by_node and by_index and by_node != by_index:
        readings = {
            "--form car-index": f"the car at that place in cars, counted from 0, on {by_index}",
            "--form car-node": f"the car on node {by_node}",
        }
        raise ambiguous(f"the target's car {car} may be", readings)
    coloured = [vertex for vertex in tokens if tokens[vertex] == name.lower()]
    by_colour = coloured[0] if len(coloured) == 1 and isinstance(car, str) else None
    if not (special := by_node or by_index or by_colour):
        raise InputError(
            f"the target's car {quoted(name)} names no one car; give the node it is on"
        )
    return special
