"""What a Subway Shuffle gadget looks like from one of its ports."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from puzzles.families.subway import Bundle, Edge, Subway
from puzzles.families.tokens import EMPTY, OUTSIDE
from puzzles.model.conditions import State

# An edge at a joint. Its ends are places in the joint, counted from 0, or BEYOND.
Stroke = tuple[int, int, str]
BEYOND = -1


class PortView(NamedTuple):
    """`own` edges lead into the gadget. `stubs` stand for the neighbour's, if they are directed."""

    tokens: tuple[str | None, ...]
    shared: Counter[Stroke]
    own: Counter[Stroke]
    stubs: Counter[Stroke]

    def fits(self, other: "PortView") -> bool:
        same = (self.tokens, self.shared) == (other.tokens, other.shared)
        return same and self.stubs <= other.own and other.stubs <= self.own


def arrows(bundle: Bundle, state: State) -> list[Edge]:
    """The edges of a bundle, pointing as they do in this state."""
    edge, size, counter = bundle
    forward = size if counter is None else state[counter]
    return [edge] * forward + [edge._replace(tail=edge.head, head=edge.tail)] * (size - forward)


def token_at(puzzle: Subway, state: State, vertex: str) -> str | None:
    token = state[puzzle.place(vertex)]
    if token == puzzle.special_token and puzzle.special_colour:
        token = puzzle.special_colour
    return None if token == EMPTY else puzzle.colours[token - 1]


@lru_cache(maxsize=4096)
def joint(puzzle: Subway, vertices: Sequence[str], state: State | None) -> PortView:
    """The joint in this state or, with no state, its shape: no tokens and no directions."""
    tokens = tuple(state and token_at(puzzle, state, vertex) for vertex in vertices)
    found = PortView(tuple(token or None for token in tokens), Counter(), Counter(), Counter())
    for bundle in puzzle.bundles:
        for edge in arrows(bundle, state or puzzle.start):
            ends = [vertices.index(end) if end in vertices else BEYOND for end in edge[:2]]
            if state is None or not edge.directed:
                ends.sort()
            stroke = ends[0], ends[1], edge.colour
            if max(ends) == BEYOND:
                continue
            if BEYOND not in ends:
                found.shared[stroke] += 1
            elif OUTSIDE not in edge[:2]:
                found.own[stroke] += 1
            elif state is None or edge.directed:
                found.stubs[stroke] += 1
    return found
