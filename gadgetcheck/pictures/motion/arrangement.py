"""Where the parts of a system go, which are mirrored, and in what order the wires are laid.

Once wires join everything into a tree, each further wire has only one way to go, up to stretching.
So if the mirrors and the order of wires at each place come from a planar embedding, none crosses.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from math import ceil, sqrt
from random import Random
from typing import Any, NamedTuple

import networkx as nx

from gadgetcheck.pictures.motion.boxes import Seat
from gadgetcheck.pictures.motion.wiring import FRAME, End, Heading, Wiring
from gadgetcheck.pictures.palette import heading
from gadgetcheck.pictures.scene import Point, bounds
from puzzles.model.plane import embedding, same_order, wheel

Place = Sequence[End]
# Arrangements that are tried, divided by the square of the number of parts.
EFFORT = 100
MOST_STEPS = 4000


class Spot(NamedTuple):
    """A part's column and row, and whether it is turned upside down."""

    slot: Point
    turned: bool


def wired(
    parts: Sequence[Mapping[str, Seat]], places: Sequence[Place], outer: Sequence[str]
) -> Wiring:
    """The neatest wiring of a few. The names in `outer` go clockwise round the frame."""
    rings = {part: list(seated) for part, seated in enumerate(parts)} | {FRAME: list(outer)[::-1]}
    mirrored, places = _embedding(rings, places)
    seated = [
        {port: Seat(-side if part in mirrored else side, row) for port, (side, row) in each.items()}
        for part, each in enumerate(parts)
    ]
    wirings = []
    for seed in range(max(1, min(12, EFFORT // len(parts) ** 2))):
        wiring = _unwired(seated, _spots(seated, places, outer, Random(seed)), outer)
        _lay_all(wiring, places)
        wirings.append(wiring)
    best = min(wirings, key=lambda wiring: wiring.cost)
    # One reads from the left, so that is where the first port belongs.
    if outer and 2 * best.wires[FRAME, outer[0]][0].real > sum(best.boxes[0]).real:
        best.move(lambda point: -point)
    return best


def _embedding(
    rings: Mapping[int, Sequence[str]], places: Sequence[Place]
) -> tuple[set[int], Sequence[Place]]:
    """The parts to mirror, and each place's ends in order. Each part stands in as a wheel."""
    rims = {part: [(part, port) for port in ports] for part, ports in rings.items()}
    edges: list[tuple[Any, Any]] = [edge for part in rims for edge in wheel(part, rims[part])]
    edges += ((f"place {n}", end) for n, place in enumerate(places) for end in place)
    if (around := embedding(edges)) is None:
        return set(), places
    mirrored = {
        part
        for part, rim in rims.items()
        if rim and not same_order(rim, around[part], mirrored=False)
    }
    ordered = [around[f"place {n}"] for n in range(len(places))]
    if FRAME in mirrored:
        return rings.keys() - mirrored, [place[::-1] for place in ordered]
    return mirrored, ordered


def _spots(
    parts: Sequence[Mapping[str, Seat]], places: Sequence[Place], outer: Sequence[str], rng: Random
) -> list[Spot]:
    """Swap and turn parts towards short wires, with the outer ports spread evenly round them."""
    columns = min(len(parts), ceil(sqrt(len(parts))) + rng.randrange(2))
    slots = [complex(x, y) for x in range(columns) for y in range(ceil(len(parts) / columns))]
    middle, first = sum(slots) / len(slots), rng.choice((0.5, 0)) + 0.5 / max(len(outer), 2)
    beyond = {
        name: middle + columns * heading(first + n / len(outer)) for n, name in enumerate(outer)
    }

    @cache
    def tip(end: End, spot: Spot) -> Point:
        part, port = end
        if part == FRAME:
            return beyond[port]
        offset = _offset(parts[part], port, spot.turned)
        return spot.slot + complex(0.2 * offset.real, 0.15 * offset.imag)

    @cache
    def span(place: int, *spots: Spot) -> float:
        low, high = bounds(map(tip, places[place], spots))
        return (high - low).real + (high - low).imag

    def length(spots: list[Spot]) -> float:
        at = [*spots, Spot(0, False)]  # The last is the frame's.
        return sum(span(n, *[at[part] for part, _ in place]) for n, place in enumerate(places))

    rng.shuffle(slots)
    spots = [Spot(slot, False) for slot in slots]
    now, steps = length(spots), min(30 * len(parts) ** 2, MOST_STEPS)
    for step in range(steps):
        one, other = rng.randrange(len(parts)), rng.randrange(len(slots))
        tried = spots.copy()
        tried[other] = Spot(spots[one].slot, spots[other].turned)
        tried[one] = Spot(spots[other].slot, rng.random() < 0.5)
        # Early on a little worse will do, or the parts would be stuck in the first tangle.
        if (new := length(tried)) < now + 2 * (1 - step / steps) ** 2:
            spots, now = tried, new
    return spots[: len(parts)]


def _rows(seated: Mapping[str, Seat]) -> int:
    return max((seat.row + 1 for seat in seated.values()), default=1)


def _offset(seated: Mapping[str, Seat], port: str, turned: bool) -> Point:
    side, row = seated[port]
    return complex(2 * side, 2 * row + 1 - _rows(seated)) * (-1 if turned else 1)


def _unwired(
    parts: Sequence[Mapping[str, Seat]], spots: Sequence[Spot], outer: Sequence[str]
) -> Wiring:
    boxes, pitch = [], 2 * max(map(_rows, parts)) + 6
    ports: dict[End, Heading] = {}
    for part, (seated, (slot, turned)) in enumerate(zip(parts, spots, strict=True)):
        # Boxes hang from one line, so that their ports face each other whatever their heights.
        half = complex(2, _rows(seated))
        middle = slot * pitch + half
        boxes.append((middle - half, middle + half))
        for port in seated:
            offset = _offset(seated, port, turned)
            ports[part, port] = middle + offset, offset.real / 2
    low, high = bounds(corner for box in boxes for corner in box)
    return Wiring([(low - 1 - 1j, high + 1 + 1j), *boxes], ports, [(FRAME, n) for n in outer])


def _lay_all(wiring: Wiring, places: Sequence[Place]) -> None:
    for place, end, root in _tree_first(wiring, places):
        at = place.index(end)
        if laid := [each for each in (*place[at:], *place[:at]) if each in wiring.wires]:
            wiring.branch(end, laid[-1], laid[0])
        else:
            wiring.join(end, root)


def _tree_first(wiring: Wiring, places: Sequence[Place]) -> Iterator[tuple[Place, End, End]]:
    """Each end but one of each place, with that one. Those that close no cycle come first."""
    links = []
    for place in places:
        root = max(place)
        links += [(place, end, root) for end in place if end != root]

    def span(link: tuple[Place, End, End]) -> float:
        _, end, root = link
        if end[0] == FRAME:
            return float("inf")
        return abs(wiring.ports[end][0] - wiring.ports[root][0])

    joined: nx.utils.UnionFind[int] = nx.utils.UnionFind()
    closing = []
    for place, end, root in sorted(links, key=span):
        if joined[end[0]] == joined[root[0]]:
            closing.append((place, end, root))
        else:
            joined.union(end[0], root[0])
            yield place, end, root
    yield from closing
