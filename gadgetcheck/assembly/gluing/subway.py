"""The variables and moves of a Subway Shuffle part, in the words of the glued graph."""

from collections import Counter
from collections.abc import Container, Iterator
from typing import Self

from gadgetcheck.assembly.gluing.parts import Part
from gadgetcheck.assembly.gluing.phrases import ALWAYS, NEVER, at_least, atom, both, either, negated
from gadgetcheck.assembly.gluing.wiring import Wiring, graph_of
from puzzles.families.subway import Bundle, Edge, Subway
from puzzles.families.tokens import EMPTY, OUTSIDE, RETURNING, read_count
from puzzles.model.predicates import Atom, Predicate


def bubble_outside(part: Part) -> Predicate:
    """The definition that stands for the part's own `empty(outside)`."""
    word = "bubble_outside"
    while word in part.gadget.states or word in part.gadget.document.get("define", {}):
        word += "_"
    return atom(f"{part.name}.{word}")


class SubwayAssembly(Wiring):
    def says(self, part: Part, variable: int, values: Container[int]) -> Predicate:
        graph = graph_of(part)
        if variable < graph.places:
            return self._holding(graph, self.name(part, graph.vertices[variable]), values)
        if variable == graph.outside:  # Atoms that count further are taken by `own_atom`.
            ways = {self._away(part, 1): 1 in values, negated(self._away(part, 1)): 0 in values}
            return either(way for way, wanted in ways.items() if wanted)
        bundle = next(bundle for bundle in graph.bundles if bundle.counter == variable)
        if self._way_out(part, bundle.edge) in self.sealed:
            return ALWAYS if self.position[part.name][variable] in values else NEVER
        return either(self._count(part, bundle, n) for n in range(bundle.size + 1) if n in values)

    def _away(self, part: Part, count: int) -> Predicate:
        """At least this many bubbles are somewhere other than in the part."""
        if count < 2:
            return bubble_outside(part) if count else ALWAYS
        if count > self.bubbles:
            return NEVER
        return negated(at_least(self.bubbles - count + 1, self._empties(part)))

    def _empties(self, part: Part) -> list[Predicate]:
        return [atom("empty", self.name(part, vertex)) for vertex in graph_of(part).vertices]

    def own_atom(self, part: Part, word: Atom) -> Predicate | None:
        if word.name == "waiting" and graph_of(part).outside is not None:
            return self._away(part, read_count(word.arguments[0]))
        if (
            word.name == "empty"
            and graph_of(part).place(word.arguments[0]) == graph_of(part).outside
        ):
            return self._away(part, 1)
        return None

    def own_words(self, part: Part) -> Iterator[tuple[str, Predicate]]:
        own = self._empties(part)
        if self.bubbles == 1:
            yield str(bubble_outside(part)), negated(either(own))
        else:
            places = [*self.inner_vertices, *[OUTSIDE] * bool(self.open_ends)]
            others = {atom("empty", place): None for place in places}.keys() - own
            yield str(bubble_outside(part)), either(sorted(others))

    def implied(self, part: Part) -> set[int]:
        return set() if (outside := graph_of(part).outside) is None else {outside}

    def has_the_turn(self, part: Part) -> Predicate | None:
        away = atom("empty", OUTSIDE) if self.open_ends else NEVER
        return either([away, negated(bubble_outside(part))]) if self.bubbles == 1 else None

    def _holding(self, graph: Subway, vertex: str, values: Container[int]) -> Predicate:
        ways: list[Predicate] = [atom("empty", vertex)] if EMPTY in values else []
        special = atom("special", vertex)
        for token, colour in enumerate(graph.colours, 1):
            holds = atom("holds", vertex, colour)
            alike = (token in values) == (graph.special_token in values)
            if alike or token != graph.special_colour:
                ways += [holds] if token in values else []
            else:
                ways.append(both([holds, negated(special)]) if token in values else special)
        return either(ways)

    def _count(self, part: Part, bundle: Bundle, forward: int) -> Predicate:
        """Exactly `forward` edges of the bundle point as it is drawn."""
        edge = bundle.edge
        back = edge._replace(tail=edge.head, head=edge.tail)
        bounds = []
        for way, count in ((edge, forward), (back, bundle.size - forward)):
            real = self._standing_for(part, way)
            sizes = Counter(real) if len(real) > 1 else dict.fromkeys(real, bundle.size)
            units = [_points(each, n) for each in sizes for n in range(1, sizes[each] + 1)]
            bounds.append(at_least(count, units))
        return both(bounds)

    def moves(self, part: Part, move: str) -> list[str]:
        graph, plain = graph_of(part), move.removesuffix(RETURNING)
        tail, _, head = plain.partition(">")
        found = []
        for track in graph.tracks_named(move):
            edge = Edge(tail, head, graph.colours[track.colour - 1])
            end = self._way_out(part, edge)
            suffix = move[len(plain) :] if end and self.is_open(end) else ""
            found += [f"{e.tail}>{e.head}{suffix}" for e in self._standing_for(part, edge)]
        return list(dict.fromkeys(found))

    def allows(self, move: str) -> Predicate:
        tail, _, head = move.removesuffix(RETURNING).partition(">")
        return either(
            both(
                [
                    atom("empty", head),
                    atom("holds", tail, edge.colour) if tail in self.inner_vertices else ALWAYS,
                    _points(edge._replace(tail=tail, head=head)) if edge.directed else ALWAYS,
                ]
            )
            for edge in self._all_edges
            if {tail, head} == set(edge[:2])
        )

    def changes_to(self, other: Self) -> Predicate:
        changes: list[Predicate] = []
        for vertex in self.inner_vertices:
            colour = other.tokens.get(vertex)
            special = [each.goal.get("token") == vertex for each in (self, other)]
            if (self.tokens.get(vertex), special[0]) != (colour, special[1]):
                token = atom("holds", vertex, colour) if colour else atom("empty", vertex)
                changes.append(atom("special", vertex) if special[1] else token)
                changes += [negated(atom("special", vertex))] if special[0] else []
        before, after = (Counter(each._all_edges) for each in (self, other))
        for edge, count in after.items():
            changes += [_points(edge, count)] if count != before[edge] else []
        return both(changes)


def _points(edge: Edge, count: int = 1) -> Predicate:
    return atom("points", edge.tail, edge.head, edge.colour, *([str(count)] if count > 1 else []))
