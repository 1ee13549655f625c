"""Chooses which pieces to join next. A poor choice costs time, and never changes an answer."""

from collections.abc import Iterator
from heapq import heappop, heappush

from verify.answers import Limits
from verify.engines.compose.automata import reduced, size
from verify.engines.compose.network import CellNetwork, Role
from verify.engines.compose.pieces import Assembly

# A rule of more cells than this says little about which of them belong together.
WIDEST_RULE = 8


def composed(network: CellNetwork, limits: Limits, until_ruled_out: bool = False) -> Assembly:
    assembly = Assembly(network)
    for parts in _joins(assembly):
        if until_ruled_out and assembly.rules_out_the_goal:
            break
        product = assembly.product(parts)
        assembly.join(parts, product, reduced(product, limits))
    return assembly


def _joins(assembly: Assembly) -> Iterator[list[int]]:
    """First the neighbours that together have the narrowest border. The observer comes last."""
    network, pieces = assembly.network, assembly.pieces
    near: dict[int, set[int]] = {cell: set() for cell in range(network.observer)}
    for role, _, needs, _ in network.rules:
        if role in (Role.MOVE, Role.EVENT) and len(needs) <= WIDEST_RULE:
            cells = needs.keys() - {network.observer}
            for cell in cells:
                near[cell] |= cells - {cell}
    owner = list(range(network.observer))
    queue: list[tuple[int, int, int, int]] = []

    def offer(one: int) -> None:
        for other in {owner[cell] for cell in near[one]}:
            border = (near[one] | near[other]) - pieces[one].cells - pieces[other].cells
            states = size(pieces[one].automaton) * size(pieces[other].automaton)
            heappush(queue, (len(border), states, one, other))

    for cell in list(near):
        offer(cell)
    while queue:
        *_, one, other = heappop(queue)
        if one in pieces and other in pieces:
            yield [one, other]
            both = next(reversed(pieces))
            near[both] = (near.pop(one) | near.pop(other)) - pieces[both].cells
            for cell in pieces[both].cells:
                owner[cell] = both
            offer(both)
    yield [network.observer]
    for piece in near:
        yield [piece, next(reversed(pieces))]
