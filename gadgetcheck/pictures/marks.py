"""What is marked on any scene: a goal, the places that predicates speak of, and closed ports."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import islice
from typing import NamedTuple

from gadgetcheck.pictures.blocks import outline
from gadgetcheck.pictures.palette import COLOURS, shade, square
from gadgetcheck.pictures.scene import (
    INK,
    WHITE,
    Box,
    Entry,
    Look,
    Paint,
    Path,
    Point,
    Scene,
    Shape,
    Sprite,
    Text,
    clipped,
    hoop,
    line,
    shifted,
)
from gadgetcheck.pictures.wires import along
from puzzles.model.conditions import Condition, Is, Join, Not, State, leaves
from puzzles.model.gadget import Gadget
from puzzles.model.open_puzzle import reserved_ways
from puzzles.model.predicates import Atom, parse
from puzzles.model.puzzle import Puzzle
from puzzles.model.vocabulary import Vocabulary

COLOUR, PORT, RED = "e5239d", COLOURS["teal"], COLOURS["red"]
GOAL_PEN = Paint(None, RED, 0.04, (0.1, 0.06))
RESERVED = Paint(None, INK, 0.07, (0.07, 0.07))


class Marks(NamedTuple):
    """`atoms` are as written, each with its meaning. `closed` names ports or their crossings.

    `places` are names of vertices or squares, for what is wrong with the drawing itself. `barred`
    names the ports or moves at which a play is stuck.
    """

    atoms: Sequence[tuple[str, Condition]] = ()
    cells: Collection[int] = ()
    closed: Collection[str] = ()
    places: Collection[str] = ()
    barred: Collection[str] = ()


def add_marks(scene: Scene, gadget: Gadget, marks: Marks, state: State) -> None:
    _add_goal(scene, gadget.puzzle)
    # These are found first, since a ring that moves with a piece is a piece too.
    pieces = _spoken_of(scene, marks.atoms) + scene.pieces_of(set(marks.cells))
    pieces += (Sprite(0, point, {}) for name in marks.places for point in scene.points_named(name))
    bars: list[Shape] = []
    for port in gadget.ports:
        for way in port.crossings:
            is_closed = port.name in marks.closed or way.name in marks.closed
            if port.is_predicate and way.inward is not None:
                _add_port(scene, port.name, (_wording(gadget, port.name), way.inward), is_closed)
            elif way.name in scene.gates and is_closed:
                at, across = scene.gates[way.name]
                bars += shifted(_bar(across), at)
    if _ring_all(scene, pieces, COLOUR):
        scene.key.append(Entry(_sample(COLOUR), "marked by the claim", 0.4))
    if bars:
        scene.over += bars
        scene.key.append(Entry(_bar(0.18j), "closed", 0.2))
    if points := [point for name in marks.barred for point in _where(scene, gadget, name, state)]:
        cross = _cross((0.25 if scene.is_board else 0.16) * scene.zoom)
        scene.ending += (shape for point in points for shape in shifted(cross, point))
        scene.key.append(Entry(_cross(0.13), "blocked", 0.3))
    if gates := [scene.gates[way] for way in reserved_ways(gadget.puzzle) if way in scene.gates]:
        scene.over += (line((at - across, at + across), RESERVED) for at, across in gates)
        scene.key.append(Entry((line((-0.18j, 0.18j), RESERVED),), "reserved for checks", 0.2))


def _where(scene: Scene, gadget: Gadget, name: str, state: State) -> list[Point]:
    """The doors of a port, or else the middle of a move."""
    ports = (port for port in gadget.ports if port.name == name)
    ways = [name, *(way.name for port in ports for way in port.crossings)]
    if doors := [scene.gates[way] for way in dict.fromkeys(ways) if way in scene.gates]:
        # Off a board a door is small, and its name is close beyond it.
        return [at if scene.is_board else at + across * 0.7j for at, across in doors]
    points = [*scene.routes.get(name, ())]
    points = points or [p for word in name.split(">") for p in scene.points_named(word)[:1]]
    for step in () if points else islice(gadget.puzzle.first_steps(name), 1):
        pieces = (each for each in scene.pieces_of(dict(step.sets)) if each.body)
        points = [each.at + each.stride * state[each.variable] for each in pieces]
    return [sum(points) / len(points)] if points else []


def _cross(arm: float) -> Look:
    arms = tuple((-arm * way, arm * way) for way in (1 + 1j, 1 - 1j))
    pens = Paint(None, WHITE, 0.7 * arm, rounded=True), Paint(None, RED, 0.4 * arm, rounded=True)
    return tuple(Path(arms, pen) for pen in pens)


def _spoken_of(scene: Scene, predicates: Iterable[tuple[str, Condition]]) -> list[Sprite]:
    """The places that are named, as pieces that show nothing, and then the cells that are read."""
    cells: set[int] = set()
    places = []
    for text, condition in predicates:
        names = re.findall(r"[\w.]+", " ".join(re.findall(r"\w\s*\(([^()]*)\)", text)))
        # "outside" is at every door, which says nothing beside a name that has one place.
        spots = [points for name in names if (points := scene.points_named(name))]
        spots = [points for points in spots if len(points) == 1] or spots
        named = [Sprite(0, point, {}) for points in spots for point in points]
        read = {leaf.variable for leaf in leaves(condition) if isinstance(leaf, Is)}
        # "empty(r1c1)" reads every car that could get there, but speaks only of the place.
        cells |= read if len(read) == 1 or not named else set()
        places += named
    return places + scene.pieces_of(cells)


def _ring_all(scene: Scene, pieces: Iterable[Sprite], colour: str) -> bool:
    """A ring round each piece, or a band under it if it is an edge. Say if there were any."""
    gap = 0.47 + 0.12 * (scene.zoom - 1) if scene.is_board else 0.26
    pen, band = Paint(None, colour, max(0.05, gap / 7)), Paint(None, shade(colour, 0.72), 0.26)
    corner = 0.3 * gap if scene.is_board else gap
    different = {(p.at, p.body, p.stride): p for p in pieces if p.body}.values()
    for piece in different:
        if piece.stride:
            scene.pieces.append(piece._replace(looks={0: (hoop(piece.body, gap, pen, corner),)}))
        elif len(piece.body) > 1:
            scene.under += shifted([line(piece.body, band._replace(rounded=True))], piece.at)
        else:
            scene.over += shifted([hoop(piece.body, gap, pen, corner)], piece.at)
    return bool(different)


def _wording(gadget: Gadget, port: str) -> str:
    tables = gadget.document.get("ports", ())
    return next((table.get("inward", "") for table in tables if table["name"] == port), "")


def _add_port(scene: Scene, name: str, inward: tuple[str, Condition], is_closed: bool) -> None:
    """A port that is a predicate has no door, so its name stands at the first place it names."""
    text, condition = inward
    label = Text(0, clipped(name, 24) + " (closed)" * is_closed, 0.22 * scene.zoom, WHITE, True)
    size = complex(label.width + label.size / 2, 1.4 * label.size)
    tag: Look = Box(0, size, label.size / 3, Paint(INK if is_closed else PORT)), label
    for piece in [each for each in _spoken_of(scene, [inward]) if each.body][:1]:
        _ring_all(scene, [piece], PORT)
        above = _tag_offset(scene, piece, size)
        if piece.stride:
            scene.pieces.append(piece._replace(looks={0: (*shifted(tag, above),)}, body=()))
        else:
            scene.over += shifted(tag, piece.at + above)
            scene.include(scene.over[-2:])
    scene.remarks += [(f"{name} inward", condition), (f"{name} outward", Not(condition))]
    meaning = f"port {name}{' (closed)' * is_closed}" + f": inward while {text}" * bool(text)
    scene.key.append(Entry(_sample(PORT), meaning, 0.4))


def _tag_offset(scene: Scene, piece: Sprite, size: Point) -> Point:
    """On a board it is a corner, clear of a car's name. Elsewhere it is furthest from any text."""
    if scene.is_board:
        return piece.body[0] + size / 2 - 0.5 - 0.5j
    texts = [shape.at for shape in scene.over if isinstance(shape, Text)]
    ways = [along(piece.body, 0.5) + way * (0.22 + size.imag / 2) for way in (-1j, 1j)]
    return max(ways, key=lambda way: min((abs(piece.at + way - at) for at in texts), default=0))


def _sample(colour: str) -> Look:
    return (hoop((0,), 0.16, Paint(None, colour, 0.05)),)


def _bar(across: Point) -> Look:
    return (line((-across, across), Paint(None, INK, 0.05 + abs(across) / 3)),)


def wanted(puzzle: Puzzle) -> list[tuple[int, int]]:
    """The cells in which the goal asks for one thing, and for which. Empty cells do not count."""
    pending, found = [puzzle.goal], []
    for part in pending:
        if isinstance(part, Join) and part.every:
            pending += part.parts
        found += _one_value(part)
    return [(cell, value) for cell, value in found if puzzle.value_name(cell, value) != "empty"]


def _loosely_wanted(puzzle: Puzzle) -> Iterator[tuple[Atom, Condition]]:
    """The atoms that the goal requires and that several values meet, such as "covers(A, r1c1)"."""
    words = Vocabulary(puzzle, (puzzle.reach or {}).get("define"))
    pending = [parse(puzzle.reach["goal"]["reach"])] if puzzle.reach else []
    for part in pending:
        if not isinstance(part, Atom):
            pending += part.parts if part.keyword == "and" else ()
        elif str(part) in words.definitions:
            pending.append(parse(words.definitions[str(part)]))
        elif part.arguments and "empty" not in (part.name, *part.arguments):
            condition = words.meaning_of(part)
            if not _one_value(condition):
                yield part, condition


def wanted_somewhere(puzzle: Puzzle) -> set[int]:
    """The values that the goal asks for in any of several cells."""
    parts = (leaf for _, condition in _loosely_wanted(puzzle) for leaf in leaves(condition))
    return {value for leaf in parts for _, value in _one_value(leaf)}


def _one_value(part: Condition | None) -> list[tuple[int, int]]:
    if isinstance(part, Is) and isinstance(part.values, frozenset) and len(part.values) == 1:
        return [(part.variable, min(part.values))]
    return []


def _add_goal(scene: Scene, puzzle: Puzzle) -> None:
    """A dashed line round the place of each thing that it asks for, and its text in the key."""
    if not puzzle.reach:
        return
    goal = dict(wanted(puzzle))
    pieces = [each for each in scene.pieces_of(goal) if each.stride or each.body == (0,)]
    for piece in pieces:
        value = goal[piece.variable]
        scene.over += shifted([_rim(scene, piece, value)], piece.at + value * piece.stride)
    names = (name for atom, _ in _loosely_wanted(puzzle) for name in atom.arguments)
    for point in (point for name in names if scene.is_board for point in scene.points_named(name)):
        pieces.append(Sprite(0, point, {}))
        scene.over += shifted([_rim(scene, pieces[-1], 0)], point)
    sample = (
        (square(0, 0.32, GOAL_PEN._replace(width=0.03), 0.06 if scene.is_board else 0.16),)
        if pieces
        else ()
    )
    text = f"goal: {puzzle.reach['goal']['reach']}"
    scene.key.append(Entry(sample, text, 0.35 if pieces else 0))


def _rim(scene: Scene, piece: Sprite, value: int) -> Shape:
    if body := scene.bodies.get(piece.looks.get(value, ())):
        return Path(outline(body, 0.02), GOAL_PEN)
    return (
        hoop(piece.body, 0.47, GOAL_PEN, 0.1)
        if scene.is_board
        else hoop(piece.body, 0.29, GOAL_PEN)
    )
