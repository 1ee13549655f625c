"""Subway Shuffle and constraint logic as scenes."""

from gadgetcheck.pictures.labels import beside
from gadgetcheck.pictures.palette import COLOURS, EMPTY_VERTEX, RADIUS, TARGET, shade, styles
from gadgetcheck.pictures.placement import Link
from gadgetcheck.pictures.scene import (
    INK,
    WHITE,
    Entry,
    Line,
    Look,
    Paint,
    Scene,
    Sprite,
    Subject,
    Text,
    clipped,
    disc,
    line,
    shifted,
)
from gadgetcheck.pictures.skeleton import BEYOND, LONGEST_NAME, NAME_SIZE, Skeleton
from gadgetcheck.pictures.wires import along, arrow, trimmed
from puzzles.families.constraint_logic import WEIGHTS, ConstraintLogic
from puzzles.families.subway import Subway
from puzzles.families.tokens import EMPTY, OUTSIDE, RETURNING, TokenPuzzle
from puzzles.model.conditions import Condition, equals

CONSTRAINED: Look = (disc(0, 0.1, Paint(INK)),)
FREE: Look = (disc(0, 0.09, Paint(WHITE, INK, 0.025)),)
GOAL_BAND = Paint(None, "ffe9a0", 0.3, rounded=True)
OPEN_BAND = Paint(None, "dde1e7", 0.24, rounded=True)
OUTSIDE_KEY = Entry(BEYOND, OUTSIDE, 0.25)
SAMPLE, BAND_SAMPLE = (-0.3, 0.3), (-0.15, 0.15)


def subway_scene(puzzle: Subway, subject: Subject) -> Scene:
    def link(tail: str, head: str) -> Link:
        if OUTSIDE not in puzzle.doors:
            return tail, head
        return _stub(head) if tail == OUTSIDE else tail, _stub(tail) if head == OUTSIDE else head

    ports = subject.ports
    outer = {
        port.name: list(port.vertices)
        if port.is_door
        else [_stub(c.vertex) for c in port.crossings]
        for port in ports
    }
    strands = [(bundle, rank) for bundle in puzzle.bundles for rank in range(bundle.size)]
    links = [link(*bundle.edge[:2]) for bundle, _ in strands]
    graph = Skeleton(puzzle.vertices, puzzle.positions, links, outer, subject.rotate)
    scene, style = graph.scene, styles(puzzle.colours)
    crossing_of = {move: way.name for port in ports for way in port.crossings for move in way.enter}
    rims = {v: RADIUS * (1.8 if v == puzzle.target else 1.15) for v in puzzle.vertices}
    for ((edge, size, counter), rank), ends, wire in zip(
        strands, graph.links, graph.wires, strict=True
    ):
        pen = style[edge.colour].pen
        if OUTSIDE in puzzle.doors and OUTSIDE in edge[:2]:
            pen = pen._replace(stroke=shade(style[edge.colour].colour, 0.4))
        for move, way in ((f"{edge.tail}>{edge.head}", 1), (f"{edge.head}>{edge.tail}", -1)):
            scene.routes[move] = scene.routes[move + RETURNING] = wire[::way][0], wire[::way][-1]
            if move in crossing_of:
                graph.add_gate(crossing_of[move], wire[::way])
        if counter is None:
            scene.under.append(line(wire, pen))
            continue
        wire = trimmed(wire, *(rims.get(end, 0.14) for end in ends))
        forward, backward = arrow(wire, pen), arrow(wire[::-1], pen)
        looks = {count: forward if rank < count else backward for count in range(size + 1)}
        scene.pieces.append(Sprite(counter, 0, looks, body=wire))
    tokens = {puzzle.colour(name): style[name].token() for name in style} | {EMPTY: EMPTY_VERTEX}
    key = scene.key = [
        Entry((line((-0.45, 0.3), each.pen), *shifted(each.token(), 0.26)), name, 1)
        for name, each in style.items()
    ]
    key.append(Entry(EMPTY_VERTEX, "empty", 0.35))
    if puzzle.special_colour:
        special = style[puzzle.colours[puzzle.special_colour - 1]].token(special=True)
        tokens[puzzle.special_token] = special
        key.append(Entry(special, "special", 0.4))
    if puzzle.special_colour and puzzle.target:
        scene.under += shifted(TARGET, graph.at[puzzle.target])
        key.append(Entry(TARGET, "target", 0.66))
    scene.pieces += [Sprite(puzzle.place(v), graph.at[v], tokens) for v in puzzle.vertices]
    scene.empty = scene.walker = EMPTY_VERTEX
    scene.remarks += bubbles_outside(puzzle)
    graph.add_ports()
    for vertex in puzzle.vertices:
        graph.add_name(vertex, rims[vertex] + 0.05)
    for door in sorted(puzzle.doors - {OUTSIDE}):
        if outer.get(door) != [door]:
            graph.add_name(door, 0.16)
    key += [OUTSIDE_KEY] * bool(puzzle.doors)
    return graph.finish()


def logic_scene(puzzle: ConstraintLogic, subject: Subject) -> Scene:
    ports = subject.ports
    outer = {port.name: [_stub(edge) for edge in port.vertices] for port in ports}
    links = [
        (_stub(name) if outer and tail == OUTSIDE else tail,
         _stub(name) if outer and head == OUTSIDE else head)
        for name, tail, head, _, _ in puzzle.edges
    ]  # fmt: skip
    graph = Skeleton(puzzle.vertices, puzzle.positions, links, outer, subject.rotate)
    scene = graph.scene
    crossing_of = {way.vertex: way.name for port in ports for way in port.crossings}
    for variable, (edge, wire) in enumerate(zip(puzzle.edges, graph.wires, strict=True)):
        short = trimmed(wire, 0.13, 0.13)
        looks = {0: _weighted(short, edge.colour), 1: _weighted(short[::-1], edge.colour)}
        scene.pieces.append(Sprite(variable, 0, looks, body=short))
        scene.routes[edge.name] = along(wire, 0.45), along(wire, 0.55)
        scene.grips[edge.name] = short
        if edge.name in crossing_of:
            graph.add_gate(crossing_of[edge.name], wire if edge.head == OUTSIDE else wire[::-1])
        if edge.name == puzzle.flip:
            scene.under.append(line(wire, GOAL_BAND))
        if not edge.directed:
            scene.under.append(line(wire, OPEN_BAND))
    graph.add_ports()
    for vertex in graph.vertices:
        scene.over += shifted(FREE if vertex in puzzle.free else CONSTRAINED, graph.at[vertex])
        needs = f" (needs {puzzle.minimums[vertex]})" if vertex in puzzle.minimums else ""
        graph.add_name(vertex, 0.2, needs)
    for edge, wire in zip(puzzle.edges, graph.wires, strict=True):
        text = Text(0, clipped(edge.name, LONGEST_NAME), NAME_SIZE * 0.9, COLOURS[edge.colour])
        scene.over += graph.sheet.place(
            [text], beside(wire), 0.18 if edge.name == puzzle.flip else 0.11
        )
    used = {edge.colour for edge in puzzle.edges}
    key = scene.key = [
        Entry(_weighted(SAMPLE, name), f"weight {n}", 0.6)
        for name, n in WEIGHTS.items()
        if name in used
    ]
    key.append(Entry(CONSTRAINED, "needs 2", 0.2))
    if puzzle.free.intersection(graph.vertices):
        key.append(Entry(FREE, "free", 0.2))
    if puzzle.flip is not None:
        key.append(Entry((line(BAND_SAMPLE, GOAL_BAND),), f"flip {clipped(puzzle.flip, 24)}", 0.6))
    if puzzle.open_cells:
        key.append(Entry((line(BAND_SAMPLE, OPEN_BAND),), "may start either way", 0.6))
    key += [OUTSIDE_KEY] * bool(ports)
    return graph.finish()


def bubbles_outside(puzzle: TokenPuzzle) -> list[tuple[str, Condition]]:
    if puzzle.outside is None:
        return []
    return [
        ("bubble outside" if away == 1 else f"{away} bubbles outside", equals(puzzle.outside, away))
        for away in range(1, puzzle.bubbles + 1)
    ]


def _weighted(wire: Line, colour: str) -> Look:
    heavy = WEIGHTS[colour] > 1
    pen = Paint(None, COLOURS[colour], 0.085 if heavy else 0.032)
    return arrow(wire, pen, 0.28 if heavy else 0.19)


def _stub(name: str) -> str:
    """The outer end of a stub. No vertex's name has a space."""
    return f"{OUTSIDE} {name}"
