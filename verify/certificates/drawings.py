"""drawings.json: for each graph that a claim calls planar, an embedding or a Kuratowski subgraph.

The graphs and the names of their vertices are those of `is_planar` in the checker.
"""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from puzzles.families.systems import System
from puzzles.model.gadget import Gadget, Port
from puzzles.model.plane import embedding, wheel
from verify.certificates.folders import Files

DRAWINGS, OUTSIDE = "drawings.json", "outside"
# Finding a Kuratowski subgraph takes a test of planarity for each edge.
MOST_EDGES_REFUTED = 1000

Edges = list[tuple[str, str]]


def drawings_file(gadget: Gadget, claim_name: str) -> Files:
    written = next((claim.written for claim in gadget.claims if claim.name == claim_name), {})
    return drawings_of([gadget]) if written.get("meets", written).get("planar") else {}


def drawings_of(gadgets: Iterable[Gadget]) -> Files:
    graphs = (tuple(_graph(each)) for gadget in gadgets for each in _graphs_in(gadget))
    drawings = [_drawing(list(edges)) for edges in dict.fromkeys(graphs)]
    return {DRAWINGS: json.dumps(drawings) + "\n"} if drawings and all(drawings) else {}


def terminals(gadget: Gadget, port: Port) -> list[str]:
    """The vertices that it reaches. In constraint logic, those are the inner ends of its edges."""
    if all(way.inward is None for way in port.crossings):
        return list(port.vertices)
    ends = {link.name: link[:2] for link in gadget.puzzle.graph() or ()}
    return [end for edge in port.vertices for end in ends[edge] if end != OUTSIDE]


def _graphs_in(gadget: Gadget) -> Iterator[Gadget]:
    """A board lies as it is drawn, and a port that is a predicate lies nowhere."""
    is_graph = gadget.puzzle.graph() is not None and not gadget.puzzle.layout().size
    if is_graph and not any(port.is_predicate for port in gadget.ports):
        yield gadget
    for _, part in gadget.puzzle.drawn_parts:
        yield from _graphs_in(part)


def _graph(gadget: Gadget) -> Edges:
    if isinstance(system := gadget.puzzle, System):
        places = [f"at {min(map(str, place.ends))}" for place in system.places]
        edges = [(places[place], str(end)) for end, place in system.place_of.items()]
        for part in system.parts:
            edges += wheel(f"({part.name})", [*map(str, part.ends)])
        outer = [places[place] for place in system.ports.values()]
    else:
        links = gadget.puzzle.graph() or ()
        edges = [link[:2] for link in links if not (gadget.ports and OUTSIDE in link[:2])]
        outer = [vertex for port in gadget.ports for vertex in terminals(gadget, port)]
    rim = [f"rim {number}" for number, _ in enumerate(outer, 1)]
    edges += [*wheel("the outside", rim), *zip(rim, outer, strict=True)]
    return [(one, other) for one, other in edges if one != other]


def _drawing(edges: Edges) -> dict[str, Any] | None:
    import networkx as nx

    if (around := embedding(edges)) is not None:
        return {"around": around}
    if len(edges) > MOST_EDGES_REFUTED:
        return None
    _, obstacle = nx.check_planarity(nx.Graph(edges), counterexample=True)
    corners, paths = sorted(vertex for vertex in obstacle if len(obstacle[vertex]) > 2), []
    for path in ([corner, step] for corner in corners for step in sorted(obstacle[corner])):
        while path[-1] not in corners:
            path += obstacle[path[-1]].keys() - {path[-2]}
        paths += [path] if path[0] < path[-1] else []
    return {"paths": paths}
