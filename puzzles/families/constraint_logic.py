"""Nondeterministic constraint logic. Cell i is 1 when edge i is reversed from its drawing."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations, islice
from typing import Any, Self

from puzzles.errors import InputError, quoted, unknown
from puzzles.families.keys import graphs
from puzzles.families.keys.graphs import Arc, ends, other_edges
from puzzles.families.tokens import OUTSIDE
from puzzles.model.conditions import Condition, Is, State, any_of, equals
from puzzles.model.mutants import Mutant
from puzzles.model.ports import Crossing, Port
from puzzles.model.puzzle import Atoms, Link, Move, Puzzle, look_up
from puzzles.text.documents import NAME, Table
from puzzles.wording import graph_text

WEIGHTS = {"red": 1, "blue": 2}
NEEDED = 2
# A vertex of more edges has too many ways to be held up for them all to be worth listing.
MOST_EDGES_LISTED = 8
MOST_DEAD_ENDS = 200_000


def read_arc(text: str) -> Arc:
    match = re.fullmatch(rf"\s*({NAME})\s*:(.*)", text)
    if not match or not (edge := graphs.match_edge(match[2])) or not edge.colour:
        raise InputError('expected a name, an arrow and a colour, as in "e1: u -> v blue"')
    if edge.colour not in WEIGHTS:
        raise unknown("colour", edge.colour, WEIGHTS)
    return Arc(match[1], *edge)


class ConstraintLogic(Puzzle):
    """`minimums` gives the vertices that need another inflow than two."""

    kind = "ncl"
    keys = ("edges", "free", "inflow", "positions")
    goal_keys = ("flip",)
    gluing = "constraint_logic"

    def __init__(
        self,
        edges: Iterable[Arc],
        free: Iterable[str] = (),
        *,
        flip: str | None = None,
        minimums: Mapping[str, int] | None = None,
        title: str = "",
        positions: graphs.Positions | None = None,
    ) -> None:
        self.edges, self.free, self.flip = tuple(edges), frozenset(free), flip
        self.title, self.positions = title, dict(positions or {})
        self.index: dict[str, int] = {}
        self.incident: dict[str, list[int]] = {}
        for i, edge in enumerate(self.edges):
            if self.index.setdefault(edge.name, i) != i:
                raise InputError(f"two edges are named {quoted(edge.name)}; rename one")
            if edge.colour not in WEIGHTS:
                raise unknown("colour", edge.colour, WEIGHTS)
            for end in dict.fromkeys((edge.tail, edge.head)):
                self.incident.setdefault(end, []).append(i)
        self.vertices = tuple(self.incident)
        self.minimums = dict(minimums or {})
        for vertex in sorted({*self.free, *self.minimums}):
            self._vertex(vertex)
            if vertex in self.free and vertex in self.minimums:
                raise InputError(f"{quoted(vertex)} is free, and also has an inflow; keep one")
        self.open_cells = [i for i, edge in enumerate(self.edges) if not edge.directed]
        drawn = (0,) * len(self.edges)
        self.start = (
            next(self.completions(drawn, self.open_cells), drawn) if self.open_cells else drawn
        )
        if fault := self.fault(self.start):
            if self.open_cells:
                raise InputError("no way to direct the open edges gives every vertex its inflow")
            raise InputError(f"illegal start: {fault}; turn an edge towards it, or list it in free")
        if flip is not None:
            self.goal = self._flipped(flip)

    def needed(self, vertex: str) -> int:
        return 0 if vertex in self.free else self.minimums.get(vertex, NEEDED)

    def inflow(self, state: Sequence[int], vertex: str) -> int:
        return sum(
            WEIGHTS[self.edges[i].colour]
            for i in self.incident[vertex]
            if self.edges[i].points_at(state[i]) == vertex
        )

    def values(self, variable: int) -> range:
        return range(2)

    def cell_name(self, cell: int) -> str:
        return self.edges[cell].name

    def value_name(self, cell: int, value: int) -> str:
        if not (edge := self.edges[cell]).directed and edge.tail != edge.head:
            return f"to_{edge.points_at(value)}"
        return "flipped" if value else "drawn"

    def lead(self, cell: int, value: int) -> Iterator[Move]:
        return self._turns(cell, value, self.incident[self.edges[cell].points_at(value)])

    def _turns(self, i: int, flipped: int, among: Iterable[int]) -> Iterator[Move]:
        """A move for each least set of other edges that holds up the vertex that edge i leaves."""
        edge, loser = self.edges[i], self.edges[i].points_at(flipped)
        needed = 0 if edge.tail == edge.head else self.needed(loser)
        helpers: dict[str, list[Is]] = {"red": [], "blue": []}
        for j in among:
            if (other := self.edges[j]).tail == other.head:
                needed -= WEIGHTS[other.colour]
            elif j != i:
                helpers[other.colour].append(equals(j, int(other.head != loser)))
        for blues in reversed(range(min(max(needed + 1, 0) // 2, len(helpers["blue"])) + 1)):
            if (reds := max(needed - 2 * blues, 0)) <= len(helpers["red"]):
                for some in combinations(helpers["blue"], blues):
                    for more in combinations(helpers["red"], reds):
                        needs = equals(i, flipped), *some, *more
                        yield Move(edge.name, needs, ((i, 1 - flipped),))

    @cached_property
    def has_few_steps(self) -> bool:
        return all(len(around) <= MOST_EDGES_LISTED for around in self.incident.values())

    def worth_trying(self, state: Sequence[int], name: str | None = None) -> Iterator[Move]:
        for i in range(len(state)) if name is None else self.leaders_of(name):
            around = self.incident[loser := self.edges[i].points_at(state[i])]
            if len(around) <= MOST_EDGES_LISTED:
                yield from self.moves_led_by(i, state[i])
            else:
                inward = (j for j in around if self.edges[j].points_at(state[j]) == loser)
                yield from islice(self._turns(i, state[i], inward), 1)

    def leaders_of(self, name: str) -> Iterable[int]:
        return (self.index[name],) if name in self.index else ()

    def all_moves(self) -> Iterable[str]:
        return self.index

    def fault(self, state: State) -> str | None:
        for vertex in self.vertices:
            if (inflow := self.inflow(state, vertex)) < self.needed(vertex):
                return (
                    f"vertex {quoted(vertex)} has inflow {inflow} and needs {self.needed(vertex)}"
                )
        return None

    def may_begin(self, cells: Sequence[int]) -> bool:
        loser = self.edges[len(cells) - 1].points_at(1 - cells[-1])
        edges = ((i, self.edges[i]) for i in self.incident[loser])
        inward = (e for i, e in edges if i >= len(cells) or e.points_at(cells[i]) == loser)
        return sum(WEIGHTS[edge.colour] for edge in inward) >= self.needed(loser)

    def completions(self, state: State, cells: Sequence[int]) -> Iterator[State]:
        chosen = [i for i in cells if self.edges[i].tail != self.edges[i].head]
        undecided, dead_ends = set(chosen), 0
        state = tuple(0 if i in undecided else value for i, value in enumerate(state))
        # What each vertex could spare if all open edges that are still to be directed came in.
        spare = {v: self.inflow(state, v) - self.needed(v) for v in self.vertices}
        for i in chosen:
            spare[self.edges[i].tail] += WEIGHTS[self.edges[i].colour]
        pending = [(0, state, spare)] if min(spare.values(), default=0) >= 0 else []
        while pending:
            done, state, spare = pending.pop()
            if done == len(chosen):
                yield state
                continue
            edge = self.edges[i := chosen[done]]
            for flipped, loser in ((1, edge.head), (0, edge.tail)):
                if (left := spare[loser] - WEIGHTS[edge.colour]) >= 0:
                    turned = (*state[:i], flipped, *state[i + 1 :])
                    pending.append((done + 1, turned, spare | {loser: left}))
                elif (dead_ends := dead_ends + 1) > MOST_DEAD_ENDS:
                    raise InputError("too many edges are left open to try them all; direct some")

    def atoms(self) -> Atoms:
        return {
            "flipped(edge)": self._flipped,
            "into(edge, vertex)": lambda edge, end: self.into(
                look_up("edge", edge, self.index), end
            ),
            "points(tail, head)": self._points,
        }

    def _flipped(self, name: str) -> Condition:
        if not self.edges[i := look_up("edge", name, self.index)].directed:
            raise InputError(f"{quoted(name)} is left open, so it has no flip; use into({name}, v)")
        return equals(i, 1)

    def into(self, i: int, vertex: str) -> Condition:
        edge = self.edges[i]
        if vertex not in (edge.tail, edge.head):
            raise InputError(f"edge {edge.name} joins {edge.tail} and {edge.head}, not {vertex}")
        return equals(i, *(flipped for flipped in (0, 1) if edge.points_at(flipped) == vertex))

    def _points(self, tail: str, head: str) -> Condition:
        self._vertex(head)
        between = [i for i in self._vertex(tail) if {tail, head} == set(self.edges[i][1:3])]
        if not between:
            raise InputError(f"no edge joins {tail} and {head}")
        return any_of(self.into(i, head) for i in between)

    def _vertex(self, name: str) -> list[int]:
        return look_up("vertex", name, self.incident)

    def graph(self) -> Sequence[Link]:
        return [Link(*edge[1:4], edge.name) for edge in self.edges]

    @classmethod
    def read(cls, document: Table) -> Self:
        stubs = [text for port in document.tables("ports") for text in port.texts("stubs")]
        edges = []
        for text in graphs.edge_texts(document) + stubs:
            with document.reading(text, "edge"):
                edges.append(read_arc(text))
        vertices, goal, inflow = ends(edges), document.table("goal"), document.table("inflow")
        if "reach" in goal and "flip" in goal:
            raise goal.error("give either reach or flip, not both", "flip")
        for vertex, least in (minimums := graphs.by_name(inflow)):
            if type(least) is not int or least < 0:
                raise inflow.error(f"the inflow of {vertex} should be a number, 0 or more", vertex)
        return cls(
            edges,
            document.texts("free") + ([OUTSIDE] if stubs and OUTSIDE in vertices else []),
            flip=goal.need("flip", str) if "goal" in document and "reach" not in goal else None,
            minimums=dict(minimums),
            positions=graphs.read_positions(document, vertices),
        )

    def read_port(self, table: Table) -> Port:
        return Port.through(self._loose_edge(stub) for stub in table.texts("stubs"))

    def _loose_edge(self, stub: str) -> Crossing:
        edge = read_arc(stub)
        if (edge.tail == OUTSIDE) == (edge.head == OUTSIDE):
            raise InputError(f'stub {quoted(stub)} should join a vertex to "{OUTSIDE}"')
        inward = self.into(self.index[edge.name], edge.head if edge.tail == OUTSIDE else edge.tail)
        return Crossing("", edge.name, frozenset([edge.name]), frozenset([edge.name]), inward)

    def data(self) -> dict[str, Any]:
        data: dict[str, Any] = {"edges": [*map(str, self.edges)], "free": sorted(self.free)}
        data |= {"inflow": self.minimums} if self.minimums else {}
        data |= {"goal": {"flip": self.flip}} if self.flip else {}
        return data | graphs.positions_data(self.positions)

    def describe(self) -> tuple[str, list[str]]:
        minimums = [f"{vertex}={least}" for vertex, least in self.minimums.items()]
        beyond = self.free & {OUTSIDE}
        lists = ("free", sorted(self.free - beyond)), ("inflow", minimums)
        size, lines = graph_text({*self.vertices} - beyond, self.edges, *lists)
        return f"constraint logic, {size}" + f"; {self.flip} must turn" * bool(self.flip), lines

    def mutants(self, document: Mapping[str, Any]) -> Iterator[Mutant]:
        file = Table(document)
        inner, name = len(graphs.edge_texts(file)), max(self.index, key=len) + "_new"
        vertices = [vertex for vertex in self.vertices if vertex != OUTSIDE]
        blanks = [Arc(name, "", "", colour) for colour in WEIGHTS]
        for description, edges in other_edges(self.edges[:inner], vertices, blanks):
            left = ends([*edges, *self.edges[inner:]])  # A vertex goes with its last edge.
            changes = {
                "edges": [*map(str, edges)],
                "free": [vertex for vertex in file.texts("free") if vertex in left],
                "inflow": {v: least for v, least in self.minimums.items() if v in left} or None,
                "positions": {v: list(xy) for v, xy in self.positions.items() if v in left} or None,
            }
            yield Mutant(description, changes)
