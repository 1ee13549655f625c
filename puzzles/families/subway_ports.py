"""A port of a Subway Shuffle graph: doors, or vertices with stubs."""

from collections.abc import Iterator

from puzzles.errors import InputError, quoted
from puzzles.families.keys.graphs import read_edge
from puzzles.families.subway import Subway
from puzzles.families.tokens import OUTSIDE
from puzzles.model.mutants import ends
from puzzles.model.ports import Crossing, Port
from puzzles.text.documents import Table


def read_port(graph: Subway, table: Table) -> Port:
    stubs, vertices = table.texts("stubs"), table.texts("vertices")
    port = Port.through(_stubs(graph, stubs, vertices) if stubs else _doors(graph, vertices))
    return port._replace(vertices=tuple(vertices) or port.vertices, is_door=not stubs)


def _stubs(graph: Subway, stubs: list[str], vertices: list[str]) -> list[Crossing]:
    for vertex in vertices:
        graph.place(vertex)
    inner = ends([edge for edge in graph.edges if OUTSIDE not in edge[:2]])
    found = []
    for stub in stubs:
        edge = read_edge(stub)
        end = edge.head if edge.tail == OUTSIDE else edge.tail
        if OUTSIDE not in edge[:2] or (vertices and end not in vertices):
            raise InputError(f'stub {quoted(stub)} should join one of its vertices to "{OUTSIDE}"')
        if end not in graph.tokens and end not in inner:
            raise InputError(f"stub {quoted(stub)} ends at {end}, which has no edge or token")
        found.append(end)
    found.sort(key=(vertices or found.copy()).index)
    return [graph.crossing(end, f"{end}>{OUTSIDE}") for end in found]


def _doors(graph: Subway, doors: list[str]) -> Iterator[Crossing]:
    for door in doors:
        tracks = graph.tracks_into(graph.place(door))
        if not (moves := [track.move for track in tracks if track.move.endswith(f">{door}")]):
            raise InputError(f"no edge leads to the door {quoted(door)}")
        yield from (graph.crossing(door, move) for move in moves)
