"""Subway Shuffle, plain and oriented."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

from puzzles.errors import InputError, quoted
from puzzles.families.keys import graphs
from puzzles.families.keys.colours import read_tokens, refuse_misspelt_colours, respelt
from puzzles.families.keys.graphs import AnyEdge, Edge, Positions, ends, other_edges
from puzzles.families.tokens import (
    EMPTY,
    OUTSIDE,
    RETURNING,
    TokenPuzzle,
    Track,
    read_bubbles,
    read_count,
)
from puzzles.model.conditions import Condition, Is, any_of, equals
from puzzles.model.mutants import Mutant
from puzzles.model.ports import Crossing, Port
from puzzles.model.puzzle import Atoms, Link, look_up
from puzzles.text.documents import Table
from puzzles.wording import graph_text

__all__ = ["Bundle", "Edge", "Positions", "Subway"]


class Bundle(NamedTuple):
    """Parallel edges of one colour. They are interchangeable, so a state only counts them.

    The cell `counter` is how many point from `edge.tail` to `edge.head`; it is None for edges
    without a direction.
    """

    edge: Edge
    size: int
    counter: int | None


class Subway(TokenPuzzle):
    """`doors` are vertices that stand for the outside; a closed puzzle has none."""

    keys = ("edges", "tokens", "isolated", "positions", "bubbles")
    goal_keys = ("token", "target")
    gluing = "subway"
    limits_degree = shares_vertices = True

    def __init__(
        self,
        edges: Iterable[Edge],
        tokens: Mapping[str, str],
        *,
        oriented: bool,
        special: str | None = None,
        target: str | None = None,
        doors: Iterable[str] = (),
        isolated: Iterable[str] = (),
        bubbles: int | None = None,
        title: str = "",
        positions: Positions | None = None,
    ) -> None:
        self.kind = "oriented-subway-shuffle" if oriented else "subway-shuffle"
        self.edges, self.tokens = tuple(edges), dict(tokens)
        self.oriented, self.special, self.target = oriented, special, target
        self.turns_edges = oriented
        self.doors, self.title, self.positions = frozenset(doors), title, dict(positions or {})
        names = dict.fromkeys([*ends(self.edges), *self.tokens, *isolated])
        self.vertices = tuple(name for name in names if name not in self.doors)
        self.colours = tuple(sorted({*(e.colour for e in self.edges), *self.tokens.values()}))
        self.places = len(self.vertices)
        self.index = {name: place for place, name in enumerate(self.vertices)}
        start = [self.colour(tokens[name]) if name in tokens else EMPTY for name in self.vertices]
        if self.doors:
            self.outside = self.places
            self.index |= dict.fromkeys([*self.doors, OUTSIDE], self.places)
        waiting = self.settle_bubbles(start.count(EMPTY), bubbles)
        if self.doors:
            start.append(waiting)
        if special is not None:
            self._set_goal(start, special, target)
        self.bundles = self._bundle(start)
        self.start = tuple(start)
        self._lay_tracks()

    def _set_goal(self, start: list[int], special: str, target: str | None) -> None:
        if self.outside in (self.place(special), self.place(special if target is None else target)):
            raise InputError("the goal's token and target must be inside the gadget")
        if special not in self.tokens:
            raise InputError(f"the goal's vertex {quoted(special)} holds no token")
        self.special_colour = start[self.place(special)]
        start[self.place(special)] = self.special_token
        if target is not None:
            self.goal = equals(self.place(target), self.special_token)

    def _bundle(self, start: list[int]) -> tuple[Bundle, ...]:
        """Group parallel edges, and append each group's counter to `start`."""
        counts = Counter(self.edges)
        bundles = []
        for edge in list(counts):
            if self.place(edge.tail) == self.place(edge.head):
                raise InputError(f'edge "{edge}" has both ends in one place; remove it')
            if edge in counts:
                forward = counts.pop(edge)
                size = forward + counts.pop(edge._replace(tail=edge.head, head=edge.tail), 0)
                bundles.append(Bundle(edge, size, len(start) if edge.directed else None))
                if edge.directed:
                    start.append(forward)
        return tuple(bundles)

    def _lay_tracks(self) -> None:
        self._into: dict[int, list[Track]] = {}
        self._named: dict[str, list[Track]] = {}
        self._counts: dict[int, range] = {}
        for (one, other, colour, _), size, counter in self.bundles:
            if counter is not None:
                self._counts[counter] = range(size + 1)
            for tail, head, turn in ((one, other, -1), (other, one, 1)):
                places = self.place(tail), self.place(head)
                if places[0] == self.outside and f"{tail}>{head}" in self._named:
                    raise InputError(
                        f"two different edges join {head} to {tail}, so a move between them is "
                        "ambiguous; lead one to a door of its own"
                    )
                plain = Track(f"{tail}>{head}", *places, self.colour(colour), counter, turn)
                for track in self.with_return(plain):
                    self._into.setdefault(track.head, []).append(track)
                    self._named.setdefault(track.move, []).append(track)

    def place(self, name: str) -> int:
        return look_up("vertex", name, self.index)

    def tracks_into(self, place: int) -> Sequence[Track]:
        return self._into.get(place, ())

    def tracks_named(self, move: str) -> Sequence[Track]:
        return self._named.get(move, ())

    def step_of_bubble(self, here: str, there: str) -> str:
        self.place(here), self.place(there)
        return f"{there}>{here}"

    def undo(self, name: str) -> str:
        tail, _, head = name.removesuffix(RETURNING).partition(">")
        return f"{head}>{tail}"

    def cell_name(self, cell: int) -> str:
        if cell in self._counts:
            return next(".".join(edge[:3]) for edge, _, counter in self.bundles if counter == cell)
        return OUTSIDE if cell == self.outside else self.vertices[cell]

    def values(self, variable: int) -> Sequence[int]:
        return self._counts.get(variable) or super().values(variable)

    def atoms(self) -> Atoms:
        return {
            **super().atoms(),
            "points(tail, head)": self._points,
            "points(tail, head, colour)": self._points,
            "points(tail, head, colour, count)": self._points,
        }

    def _points(
        self, tail: str, head: str, colour: str | None = None, count: str = "1"
    ) -> Condition:
        """At least `count` edges of one colour point from tail to head."""
        self.place(tail), self.place(head)
        least, ways = read_count(count), []
        for track in self.tracks_named(f"{tail}>{head}"):
            if track.counter is not None and (not colour or track.colour == self.colour(colour)):
                size = self.values(track.counter)[-1]
                enough = range(least, size + 1) if track.turn < 0 else range(size - least + 1)
                ways.append(Is(track.counter, enough))
        if not ways:
            raise InputError(
                f"no directed {colour + ' ' if colour else ''}edge joins {tail} and {head}"
            )
        return any_of(ways)

    def graph(self) -> Sequence[Link]:
        return [Link(*edge[:3]) for edge in self.edges]

    @classmethod
    def read(cls, document: Table) -> Self:
        kind = document.need("puzzle", str).strip().lower()
        oriented, edges, doors = kind.startswith("oriented"), [], []
        for text in graphs.edge_texts(document):
            with document.reading(text, "edge"):
                edges.append(graphs.read_edge(text))
                if edges[-1].directed != oriented:
                    raise InputError(
                        f"edges of {kind} are written with {'->' if oriented else '--'}"
                    )
        inner = len(edges)
        for port in document.tables("ports"):
            if "inward" not in port:
                doors += [OUTSIDE] if port.texts("stubs") else port.texts("vertices")
            for text in port.texts("stubs"):
                with port.reading(text, "stub"):
                    edges.append(graphs.read_edge(text))
        vertices = ends(edges)
        if doors and OUTSIDE in vertices and OUTSIDE not in doors:
            raise document.error(f'"{OUTSIDE}" is the end of every stub; rename this vertex')
        for edge in edges[:inner] if OUTSIDE in doors else ():
            if OUTSIDE in edge[:2] and not _is_door(OUTSIDE, document):
                raise document.error(
                    f'the way out "{edge}" belongs in the stubs of a port', str(edge)
                )
        vertices |= dict.fromkeys(isolated := graphs.read_isolated(document, vertices))
        tokens = read_tokens(document, vertices)
        for door in (door for door in doors if door in tokens):
            cause = f"the token on the door {door} has no effect, since a door is outside"
            document.table("tokens").warn(f"{cause}; remove it", door)
        declared = {colour.lower() for colour in document.table("tokens").data}
        edges = [respelt(edge, declared) for edge in edges]
        refuse_misspelt_colours(edges, declared)
        goal = document.table("goal")
        if "reach" in goal and "target" in goal:
            raise goal.error("give either reach or target, not both", "target")
        is_plain = "goal" in document and "reach" not in goal
        with goal.reading(None):
            puzzle = cls(
                edges,
                tokens,
                oriented=oriented,
                special=goal.need("token", str) if is_plain else goal.get("token", str),
                target=goal.need("target", str) if is_plain else None,
                doors=doors,
                isolated=isolated,
                bubbles=read_bubbles(document),
                positions=graphs.read_positions(document, vertices),
            )
        puzzle.unused_colours = declared - {*puzzle.colours}
        return puzzle

    def read_port(self, table: Table) -> Port:
        stubs, vertices = table.texts("stubs"), table.texts("vertices")
        port = Port.through(self._stubs(stubs, vertices) if stubs else self._doors(vertices))
        return port._replace(vertices=tuple(vertices) or port.vertices, is_door=not stubs)

    def _stubs(self, stubs: list[str], vertices: list[str]) -> list[Crossing]:
        for vertex in vertices:
            self.place(vertex)
        inner = ends([edge for edge in self.edges if OUTSIDE not in edge[:2]])
        found = []
        for stub in stubs:
            edge, what = graphs.read_edge(stub), f"stub {quoted(stub)}"
            end = edge.head if edge.tail == OUTSIDE else edge.tail
            if OUTSIDE not in edge[:2] or (vertices and end not in vertices):
                raise InputError(f'{what} should join one of its vertices to "{OUTSIDE}"')
            if end not in self.tokens and end not in inner:
                raise InputError(f"{what} ends at {end}, which has no edge or token")
            found.append(end)
        found.sort(key=(vertices or found.copy()).index)
        return [self.crossing(end, f"{end}>{OUTSIDE}") for end in found]

    def _doors(self, doors: list[str]) -> Iterator[Crossing]:
        for door in doors:
            tracks = self.tracks_into(self.place(door))
            if not (moves := [track.move for track in tracks if track.move.endswith(f">{door}")]):
                raise InputError(f"no edge leads to the door {quoted(door)}")
            yield from (self.crossing(door, move) for move in moves)

    def data(self) -> dict[str, Any]:
        goal = {k: v for k, v in (("token", self.special), ("target", self.target)) if v}
        data = self._edge_data(self.edges) | self._token_data(self.tokens)
        data |= ({"goal": goal} if goal else {}) | graphs.positions_data(self.positions)
        return {key: value for key, value in data.items() if value is not None}

    def _edge_data(self, edges: Sequence[AnyEdge], stubs: Sequence[Edge] = ()) -> dict[str, Any]:
        joined = ends([*edges, *stubs])
        isolated = [vertex for vertex in self.vertices if vertex not in joined]
        return {"edges": [*map(str, edges)], "isolated": isolated or None}

    def _token_data(self, tokens: Mapping[str, str | None]) -> dict[str, Any]:
        return {
            "tokens": {c: [v for v in self.vertices if tokens.get(v) == c] for c in self.colours}
        }

    def describe(self) -> tuple[str, list[str]]:
        held = self._token_data(self.tokens)["tokens"]
        lists = ((f"{c} tokens", held[c]) for c in dict.fromkeys(self.tokens.values()))
        size, lines = graph_text(self.vertices, self.edges, *lists)
        goal = f"; the token on {self.special} must reach {self.target}" if self.target else ""
        return f"{'oriented ' * self.oriented}Subway Shuffle, {size}{goal}", lines

    def mutants(self, document: Mapping[str, Any]) -> Iterator[Mutant]:
        inner = len(graphs.edge_texts(Table(document)))
        blanks = [Edge("", "", colour, self.oriented) for colour in self.colours]
        for description, edges in other_edges(self.edges[:inner], self.vertices, blanks):
            yield Mutant(description, self._edge_data(edges, self.edges[inner:]))
        for vertex in self.vertices:
            old = self.tokens.get(vertex)
            for new in (colour for colour in (None, *self.colours) if colour != old):
                verb = "drop the" if new is None else "add a" if old is None else "recolour the"
                changed = self._token_data({**self.tokens, vertex: new})
                yield Mutant(f"{verb} token on {vertex} {new or ''}".strip(), changed)


def _is_door(vertex: str, document: Table) -> bool:
    ports = document.tables("ports")
    return any(vertex in port.texts("vertices") and not port.texts("stubs") for port in ports)
