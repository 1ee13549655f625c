"""Subway Shuffle gadgets, glued at shared vertices or at doors: the graph that results."""

from collections.abc import Iterator, Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any

from gadgetcheck.assembly.gluing.assembly import Assembly
from gadgetcheck.assembly.gluing.joints import PortView, arrows, joint, token_at
from gadgetcheck.assembly.gluing.parts import Part
from puzzles.errors import InputError, quoted
from puzzles.families.subway import Edge, Subway
from puzzles.families.systems import End
from puzzles.families.tokens import OUTSIDE, read_bubbles
from puzzles.model.conditions import State
from puzzles.text.documents import Table


def graph_of(part: Part) -> Subway:
    assert isinstance(part.gadget.puzzle, Subway)
    return part.gadget.puzzle


class Wiring(Assembly):
    keys = ("bubbles", "tokens")
    shared_arguments = MappingProxyType({"holds": 1, "empty": 1, "special": 1, "points": 2})
    _bubbles: int | None = None
    _on_doors: Mapping[str, str] = MappingProxyType({})

    def settle(self, document: Table) -> None:
        self._bubbles, table = read_bubbles(document), document.table("tokens")
        given: dict[str, str] = {}
        for colour in table.data:
            for name in table.texts(colour):
                door = self.aliases.get(name, name)
                if colour.lower() not in {edge.colour for edge in self._doors.get(door, ())}:
                    cause = f"{quoted(name)} is no joined door with a {colour} edge"
                    raise table.error(f"{cause}; other tokens are the parts' to give", name)
                if given.setdefault(door, colour.lower()) != colour.lower():
                    raise table.error(f"{quoted(name)} holds two tokens; remove one", name)
        self._on_doors = given
        for door in self._doors.keys() - given.keys():
            if len(colours := self._door_colours(door)) > 1:
                cause = f"the joined door {door} may hold a {' or a '.join(colours)} token"
                document.doubt(f'{cause}; say which, as in tokens.{colours[0]} = "{door}"', "joins")

    @cached_property
    def _doors(self) -> dict[str, list[Edge]]:
        """The vertices that joined doors have become, and their edges."""
        joined = (left for left, _ in self.joins if self.port(left).is_door)
        doors: dict[str, list[Edge]] = {
            f"{end.part}.{door}": [] for end in joined for door in self.port(end).vertices
        }
        for edge in self.edges if doors else ():
            for end in edge[:2]:
                doors.get(end, []).append(edge)
        return doors

    def _door_colours(self, door: str) -> list[str]:
        """Those that can let the bubble through, if any can. The join's left side comes first."""
        left = self._edges_of[door.partition(".")[0]]
        edges = sorted(self._doors[door], key=lambda edge: (edge.tail != door, edge not in left))
        leaving = [edge for edge in edges if edge.tail == door or not edge.directed]
        return list(dict.fromkeys(edge.colour for edge in leaving or edges))

    @cached_property
    def bubbles(self) -> int:
        inside = sum(vertex not in self.tokens for vertex in self.inner_vertices)
        if not self.open_ends:
            return inside
        return self._bubbles or max(inside, *(graph_of(p).bubbles for p in self.parts.values()))

    def joint(self, end: End, state: State | None, facing: bool = False) -> PortView:
        """With `facing`, as the neighbour sees it: in reverse order."""
        vertices = self.port(end).vertices[:: -1 if facing else 1]
        return joint(graph_of(self.parts[end.part]), vertices, state)

    def misfit(self, left: End, right: End) -> str | None:
        for end in (left, right):
            others = (port for port in self.parts[end.part].ports if port.name != end.port)
            if any(set(port.vertices) & set(self.port(end).vertices) for port in others):
                return f"{end} shares a vertex with another port; make them one port"
        if self.port(left).is_door or self.port(right).is_door:
            doors = self.port(left).is_door and self.port(right).is_door
            return None if doors else "a door can only be joined to a door"
        ours, theirs = self.joint(left, None), self.joint(right, None, facing=True)
        if ours.shared != theirs.shared:
            return "the edges between their vertices differ; should one part be mirrored?"
        if (ours.stubs, ours.own) != (theirs.own, theirs.stubs):
            return "the stubs of one are not the edges of the other; should one part be mirrored?"
        return None

    def agree(self, left: End, here: State, right: End, there: State) -> bool:
        if self.port(left).is_door:
            return True
        return self.joint(left, here).fits(self.joint(right, there, facing=True))

    @cached_property
    def _port_at(self) -> dict[tuple[str, str], End]:
        return {
            (part.name, vertex): End(part.name, port.name)
            for part in self.parts.values()
            for port in part.ports
            for vertex in port.vertices
        }

    def _way_out(self, part: Part, edge: Edge) -> End | None:
        """The port whose stub this edge is, or whose door it leads to."""
        for one, other in (edge[:2], edge[1::-1]):
            if one in graph_of(part).doors:
                return self._port_at[part.name, other if one == OUTSIDE else one]
        return None

    def _renamed(self, part: Part, edge: Edge) -> Edge:
        tail, head = (end if end == OUTSIDE else self.name(part, end) for end in edge[:2])
        return edge._replace(tail=tail, head=head)

    def _real_edges(self, part: Part) -> Iterator[Edge]:
        """The part's edges less its stubs, and less those that its neighbour draws for both."""
        for bundle in graph_of(part).bundles:
            tail, head = (f"{part.name}.{end}" for end in bundle.edge[:2])
            ports = {self._port_at.get((part.name, end)) for end in bundle.edge[:2]}
            shared = tail in self.aliases and head in self.aliases and len(ports) == 1
            gone = OUTSIDE in bundle.edge[:2] or self._way_out(part, bundle.edge) in self.sealed
            if not shared and not gone:
                for edge in arrows(bundle, self.position[part.name]):
                    yield self._renamed(part, edge)

    @cached_property
    def _edges_of(self) -> dict[str, list[Edge]]:
        return {name: list(self._real_edges(part)) for name, part in self.parts.items()}

    @cached_property
    def edges(self) -> list[Edge]:
        edges, owners = [], dict[object, str]()
        for part in self.parts.values():
            for edge in self._edges_of[part.name]:
                edges.append(edge)
                if owners.setdefault((frozenset(edge[:2]), edge.colour), part.name) != part.name:
                    raise InputError(f'two parts would each have an edge "{edge}"; lengthen one')
        return edges

    @cached_property
    def tokens(self) -> dict[str, str]:
        tokens = {}
        for part in self.parts.values():
            for vertex in graph_of(part).vertices:
                if colour := token_at(graph_of(part), self.position[part.name], vertex):
                    tokens[self.name(part, vertex)] = colour
        return tokens | {d: self._on_doors.get(d) or self._door_colours(d)[0] for d in self._doors}

    @cached_property
    def goal(self) -> dict[str, str]:
        having = [part for part in self.parts.values() if graph_of(part).special is not None]
        for part in having:
            graph = graph_of(part)
            inside = self.position[part.name][: graph.places]
            if graph.special_token not in inside:
                raise InputError(f"the special token of {part.name} is outside; change its state")
            token = self.name(part, graph.vertices[inside.index(graph.special_token)])
            return {"token": token} | (
                {"target": self.name(part, graph.target)} if graph.target else {}
            )
        return {}

    def puzzle_data(self) -> dict[str, Any]:
        colours = {colour for part in self.parts.values() for colour in graph_of(part).colours}
        tokens = {c: [v for v in self.tokens if self.tokens[v] == c] for c in sorted(colours)}
        data: dict[str, Any] = {"edges": [str(edge) for edge in self.edges], "tokens": tokens}
        linked = {end for edge in self._all_edges for end in edge[:2]}
        if alone := [vertex for vertex in self.inner_vertices if vertex not in linked]:
            data["isolated"] = alone
        if not self.bubbles:
            raise InputError("no port is open and no vertex is empty, so nothing could ever move")
        if self._bubbles or (self.open_ends and self.bubbles > 1):
            data["bubbles"] = self._bubbles or self.bubbles
        return data | ({"goal": self.goal} if self.goal else {})

    def _stubs(self, end: End) -> list[Edge]:
        part = self.parts[end.part]
        return [
            self._renamed(part, edge)
            for bundle in graph_of(part).bundles
            if OUTSIDE in bundle.edge[:2] and self._way_out(part, bundle.edge) == end
            for edge in arrows(bundle, self.position[part.name])
        ]

    def port_data(self, end: End) -> dict[str, Any]:
        data = {"vertices": [f"{end.part}.{vertex}" for vertex in self.port(end).vertices]}
        return data | ({"stubs": list(map(str, stubs))} if (stubs := self._stubs(end)) else {})

    def joint_variables(self, end: End) -> set[int]:
        part, vertices = self.parts[end.part], self.port(end).vertices
        graph = graph_of(part)
        places = {graph.place(vertex) for vertex in vertices if vertex not in graph.doors}
        return places | {
            counter
            for edge, _, counter in graph.bundles
            if counter is not None
            if set(edge[:2]) <= set(vertices) or self._way_out(part, edge) == end
        }

    def joint_view(self, end: End) -> set[int]:
        vertices, bundles = set(self.port(end).vertices), graph_of(self.parts[end.part]).bundles
        touching = {counter for edge, _, counter in bundles if vertices & set(edge[:2])}
        return self.joint_variables(end) | {each for each in touching if each is not None}

    def _standing_for(self, part: Part, edge: Edge) -> list[Edge]:
        """The edges of the whole that this one may be, pointing the same way."""
        end, renamed = self._way_out(part, edge), self._renamed(part, edge)
        if end in self.sealed:
            return []
        if end not in self.mate or OUTSIDE not in edge[:2]:
            return [renamed]
        vertex = renamed.tail if edge.head == OUTSIDE else renamed.head
        neighbour = self.parts[self.mate[end].part]
        within = {self.name(part, each) for each in self.port(end).vertices}
        found = []
        for real in self._edges_of[neighbour.name]:
            far = real.head if real.tail == vertex else real.tail
            if vertex in real[:2] and far not in within and real.colour == edge.colour:
                ends = (vertex, far) if edge.head == OUTSIDE else (far, vertex)
                found.append(real._replace(tail=ends[0], head=ends[1]))
        return found

    @cached_property
    def inner_vertices(self) -> dict[str, None]:
        own = (self.name(p, vertex) for p in self.parts.values() for vertex in graph_of(p).vertices)
        return dict.fromkeys([*own, *self.tokens])

    @cached_property
    def _all_edges(self) -> list[Edge]:
        return [*self.edges, *(stub for end in self.open_ends for stub in self._stubs(end))]
