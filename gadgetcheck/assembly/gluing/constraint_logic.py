"""Constraint logic gadgets, glued by making two loose edges one."""

from collections.abc import Container
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self

from gadgetcheck.assembly.gluing.assembly import Assembly
from gadgetcheck.assembly.gluing.parts import OPEN, Part
from gadgetcheck.assembly.gluing.phrases import ALWAYS, at_least, atom, both, either, negated
from puzzles.errors import InputError
from puzzles.families.constraint_logic import WEIGHTS, ConstraintLogic
from puzzles.families.keys.graphs import Arc
from puzzles.families.systems import End
from puzzles.families.tokens import OUTSIDE
from puzzles.model.conditions import State
from puzzles.model.predicates import Predicate


def _logic_of(part: Part) -> ConstraintLogic:
    assert isinstance(part.gadget.puzzle, ConstraintLogic)
    return part.gadget.puzzle


def _turned(edge: Arc) -> Arc:
    return edge._replace(tail=edge.head, head=edge.tail)


def _as_in(state: State, logic: ConstraintLogic, name: str) -> Arc:
    edge, value = logic.edges[logic.index[name]], state[logic.index[name]]
    return (_turned(edge) if value == 1 else edge)._replace(directed=value != OPEN)


def _merged(one: Arc, other: Arc) -> Arc:
    """Two loose edges as one. It stays open only if both are."""
    one, other = (one, other) if one.directed or not other.directed else (other, one)
    end = other.tail if other.head == OUTSIDE else other.head
    return one._replace(head=end) if one.head == OUTSIDE else one._replace(tail=end)


class LogicAssembly(Assembly):
    """A port's `vertices` are the names of its loose edges."""

    shared_arguments = MappingProxyType({"into": 1, "flipped": 1})

    def _loose(self, end: End, state: State | None = None) -> list[Arc]:
        logic = _logic_of(self.parts[end.part])
        return [_as_in(state or logic.start, logic, name) for name in self.port(end).vertices]

    def misfit(self, left: End, right: End) -> str | None:
        pairs = zip(self._loose(left), reversed(self._loose(right)), strict=True)
        return None if all(a.colour == b.colour for a, b in pairs) else "their colours differ"

    def agree(self, left: End, here: State, right: End, there: State) -> bool:
        pairs = zip(self._loose(left, here), reversed(self._loose(right, there)), strict=True)
        directed = ((a, b) for a, b in pairs if a.directed and b.directed)
        return all((a.head == OUTSIDE) != (b.head == OUTSIDE) for a, b in directed)

    @cached_property
    def edges(self) -> dict[str, Arc]:
        edges: dict[str, Arc] = {}
        for part in self.parts.values():
            stubs = {crossing.vertex for crossing in part.gadget.crossings}
            for local in _logic_of(part).index:
                edge = _as_in(self.position[part.name], _logic_of(part), local)
                tail, head = (
                    end if end == OUTSIDE and local in stubs else f"{part.name}.{end}"
                    for end in edge[1:3]
                )
                edge = edge._replace(name=(name := self.name(part, local)), tail=tail, head=head)
                edges[name] = _merged(edges[name], edge) if name in edges else edge
        return edges

    @cached_property
    def _needs(self) -> dict[str, int]:
        parts = [(part.name, _logic_of(part)) for part in self.parts.values()]
        return {f"{name}.{v}": logic.needed(v) for name, logic in parts for v in logic.vertices}

    def puzzle_data(self) -> dict[str, Any]:
        if self.sealed:
            raise InputError("a loose edge cannot be sealed; join it to a part with a free vertex")
        edges = [str(edge) for edge in self.edges.values() if OUTSIDE not in edge[1:3]]
        data: dict[str, Any] = {"edges": edges, "free": []}
        vertices = {end for edge in self.edges.values() for end in edge[1:3]}
        for part in self.parts.values():
            logic = _logic_of(part)
            data["free"] += (n for v in sorted(logic.free) if (n := f"{part.name}.{v}") in vertices)
            for vertex, least in logic.minimums.items():
                data.setdefault("inflow", {})[f"{part.name}.{vertex}"] = least
            if logic.flip is not None:
                if logic.won(self.position[part.name]):
                    raise InputError(f"the goal of {part.name} is already met; change its state")
                data["goal"] = {"flip": self.name(part, logic.flip)}
        return data

    def port_data(self, end: End) -> dict[str, Any]:
        return {"stubs": [str(self.edges[f"{end.part}.{e}"]) for e in self.port(end).vertices]}

    def joint_variables(self, end: End) -> set[int]:
        return {_logic_of(self.parts[end.part]).index[name] for name in self.port(end).vertices}

    def says(self, part: Part, variable: int, values: Container[int]) -> Predicate:
        edge = _logic_of(part).edges[variable]
        if (drawn := self.position[part.name][variable]) == OPEN:
            drawn = int(edge.head == OUTSIDE)
            same: Predicate = atom(
                "into", self.name(part, edge.name), f"{part.name}.{edge.points_at(drawn)}"
            )
        else:
            same = negated(atom("flipped", self.name(part, edge.name)))
        return either(same if v == drawn else negated(same) for v in (0, 1) if v in values)

    def moves(self, part: Part, move: str) -> list[str]:
        return [self.name(part, move)]

    def allows(self, move: str) -> Predicate:
        if len(set(ends := self.edges[move][1:3])) == 1:
            return ALWAYS
        return either(both([atom("into", move, end), self._can_spare(end, move)]) for end in ends)

    def _can_spare(self, vertex: str, lost: str) -> Predicate:
        others = [e for e in self.edges.values() if vertex in e[1:3] and e.name != lost]
        units = [atom("into", e.name, vertex) for e in others for _ in range(WEIGHTS[e.colour])]
        return at_least(self._needs.get(vertex, 0), units)

    def changes_to(self, other: Self) -> Predicate:
        changes = [new for name, new in other.edges.items() if new != self.edges[name]]
        if loose := [edge.name for edge in changes if not edge.directed]:
            raise InputError(f"it leaves {loose[0]} open; start that part in such a state too")
        return both(
            atom("flipped", name) if self.edges[name].directed else atom("into", name, head)
            for name, _, head, _, _ in changes
        )
