"""Ways to cut a hole in a network of forks and merges.

Each gives what is left, and the half-edges round the hole, clockwise.
"""

from random import Random

from gadgetcheck.finding.networks import PlaneNetwork
from gadgetcheck.finding.workspace import NONE
from puzzles.model.plane import walk


def _next_round(network: PlaneNetwork, slot: int) -> int:
    """The next half-edge clockwise at its piece. For a terminal, that is as seen from outside."""
    count = len(network.terminals)
    return (slot - 1) % count if slot < count else slot + (1 if (slot - count) % 3 < 2 else -2)


def cut_edges(network: PlaneNetwork, count: int, random: Random) -> tuple[PlaneNetwork, list[int]]:
    """A few edges of one face, so that the filling may join places that lie far apart on it."""
    mates, face = list(network.mates), []
    border = list(walk(random.randrange(len(mates)), lambda s: _next_round(network, mates[s])))
    for place in sorted(random.sample(range(len(border)), min(count, len(border))), reverse=True):
        if (other := mates[slot := border[place]]) != NONE:
            face += [other, slot]
            mates[slot] = mates[other] = NONE
    return network._replace(mates=tuple(mates)), face


def cut_pieces(network: PlaneNetwork, width: int, random: Random) -> tuple[PlaneNetwork, list[int]]:
    """A few connected pieces."""
    terminals, mates = len(network.terminals), network.mates
    firsts = range(terminals, len(mates), 3)
    first_of = [NONE] * terminals + [first for first in firsts for _ in range(3)]
    window, tree = [random.choice(firsts)], set[int]()
    while len(window) < width:
        slots = (slot for first in window for slot in range(first, first + 3))
        if not (ways := [slot for slot in slots if first_of[mates[slot]] not in (NONE, *window)]):
            break
        slot = random.choice(ways)
        window.append(first_of[mates[slot]])
        tree |= {slot, mates[slot]}
    kept = [slot for slot in range(len(mates)) if first_of[slot] not in window]
    new = {slot: number for number, slot in enumerate(kept)}
    face, slot = [], window[0]
    for _ in range(3 * len(window)):  # Once round the tree that holds the window together.
        if slot in tree:
            slot = mates[slot]
        elif mates[slot] in new:
            face.append(new[mates[slot]])
        slot = _next_round(network, slot)
    pieces = (piece for piece, at in zip(network.pieces, firsts, strict=True) if at not in window)
    rest = PlaneNetwork(
        network.terminals, tuple(pieces), tuple(new.get(mates[s], NONE) for s in kept)
    )
    return rest, face
