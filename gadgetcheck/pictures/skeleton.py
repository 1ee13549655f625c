"""What all graphs have, and with it any puzzle whose layout is no board: its cells are vertices."""

from collections.abc import Iterable, Mapping, Sequence

from gadgetcheck.pictures.labels import Sheet, around
from gadgetcheck.pictures.palette import EMPTY_VERTEX, RADIUS, agent, square, styles
from gadgetcheck.pictures.placement import Link, place
from gadgetcheck.pictures.scene import (
    GREY,
    INK,
    WHITE,
    Box,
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
from gadgetcheck.pictures.wires import along, direction, route
from puzzles.families.tokens import OUTSIDE
from puzzles.model.puzzle import Puzzle

NAME_SIZE, LONGEST_NAME = 0.23, 24
PORT_BAND = Paint(None, "e9edf2", 0.66, rounded=True)
BEYOND: Look = (disc(0, 0.11, Paint(WHITE, GREY, 0.025, (0.045, 0.041))),)
LINK = Paint(None, GREY, 0.035)
WALL: Look = (square(0, 2 * RADIUS, Paint("8b929c")),)
# With more values than this, shapes and colours would be hard to tell apart, so they are written.
MOST_TOKENS = 6


class Skeleton:
    """Where a graph's vertices, wires and labels go. Each stub ends at a vertex of its own."""

    def __init__(
        self,
        vertices: Iterable[str],
        positions: Mapping[str, tuple[float, float]],
        links: Sequence[Link],
        outer: dict[str, list[str]],
        rotate: int,
    ) -> None:
        self.outer, self.links = outer, links
        ends = (end for link in links for end in link)
        self.vertices = [vertex for vertex in vertices if not outer or vertex != OUTSIDE]
        nodes = list(dict.fromkeys([*self.vertices, *ends]))
        self.at = place(nodes, links, positions, list(outer.values()), rotate)
        self.wires = route([(self.at[a], self.at[b]) for a, b in links], 0.34, 0.3)
        self.scene, self.sheet = Scene(can_rotate=True), Sheet()
        self.scene.spots = {node: [point] for node, point in self.at.items()}
        if beyond := nodes[len(self.vertices) :]:
            self.scene.spots[OUTSIDE] = [self.at[node] for node in beyond]
        for wire in self.wires:
            self.sheet.add_wire(wire)
        for point in self.at.values():
            self.sheet.add_box(point, RADIUS * 0.85 * (1 + 1j))

    def add_ports(self) -> None:
        """A band joins the outer ends of each port, and its name stands beyond it."""
        for end in sorted(self.at.keys() - set(self.vertices)):
            self.scene.over += shifted(BEYOND, self.at[end])
        for name, ends in self.outer.items():
            points = [self.at[end] for end in ends]
            inner = [self.at[a if b in ends else b] for a, b in self.links if {a, b} & {*ends}]
            middle = sum(points) / len(points)
            outwards = direction(middle - sum(inner) / len(inner))
            self.scene.under.insert(0, line([*points, points[-1] + 0.001], PORT_BAND))
            self.scene.include(disc(point, PORT_BAND.width / 2, PORT_BAND) for point in points)
            spots = sorted(around(middle), key=lambda spot: abs(spot[1] - outwards))
            text = Text(0, clipped(name, LONGEST_NAME), 0.28, bold=True)
            self.scene.over += self.sheet.place([text], spots, 0.42)

    def add_gate(self, crossing: str, outwards: Line) -> None:
        across = 0.2j * direction(outwards[-1] - outwards[0])
        # An edge's name is at its middle.
        self.scene.gates[crossing] = along(outwards, 0.7), across

    def add_name(self, vertex: str, gap: float, remark: str = "") -> None:
        text = Text(0, clipped(vertex, LONGEST_NAME) + remark, NAME_SIZE)
        self.scene.over += self.sheet.place([text], around(self.at[vertex]), gap)

    def finish(self) -> Scene:
        self.scene.include(disc(point, RADIUS * 1.3, PORT_BAND) for point in self.at.values())
        self.scene.include([*self.scene.over, *(line(wire, PORT_BAND) for wire in self.wires)])
        return self.scene


def vertices_scene(puzzle: Puzzle, subject: Subject) -> Scene:
    layout, cells = puzzle.layout(), range(len(puzzle.start))
    graph = Skeleton(
        map(puzzle.cell_name, cells), layout.positions, layout.links, {}, subject.rotate
    )
    names = [{value: puzzle.value_name(c, value) for value in puzzle.values(c)} for c in cells]
    looks, graph.scene.key = _looks(
        list(dict.fromkeys(name for each in names for name in each.values()))
    )
    scene = graph.scene
    scene.empty, scene.walker = EMPTY_VERTEX, looks.get("agent")
    scene.under += (line(wire, LINK) for wire in graph.wires)
    for cell, vertex in enumerate(graph.vertices):
        shown = {value: looks[name] for value, name in names[cell].items()}
        scene.pieces.append(Sprite(cell, graph.at[vertex], shown))
        graph.add_name(vertex, 1.9 * RADIUS)
    return graph.finish()


def _looks(names: Sequence[str]) -> tuple[dict[str, Look], list[Entry]]:
    known = {"empty": EMPTY_VERTEX, "wall": WALL, "agent": agent(1.1 * RADIUS)}
    looks = {name: known[name] for name in names if name in known}
    others = [name for name in names if name not in known]
    is_written = len(others) > MOST_TOKENS or any(name.isdigit() for name in others)
    if not is_written:
        looks = {name: style.token() for name, style in styles(others).items()} | looks
    key = [Entry(look, name, 0.4) for name, look in looks.items()]
    return looks | {name: _written(name) for name in others if is_written}, key


def _written(name: str) -> Look:
    text = Text(0, clipped(name, 8), 0.22)
    text = text._replace(size=min(text.size, text.size * 0.6 / text.width))
    size = complex(max(2 * RADIUS, text.width + 0.12), 2 * RADIUS)
    return Box(0, size, 0.08, Paint("eef1f5", INK, 0.025)), text
