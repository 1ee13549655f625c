"""Gadgets with a stray way added, on which to try whether a contract says enough."""

from random import Random

from gadgetcheck.reduction.finishing import framed, inside
from puzzles.families.subway import Edge
from puzzles.files.contracts.contract import Contract
from puzzles.files.contracts.ports import OWN_COLOUR, SHARED_COLOUR
from puzzles.model.gadget import Gadget

OTHER = {OWN_COLOUR: SHARED_COLOUR, SHARED_COLOUR: OWN_COLOUR}


def with_stray_way(gadget: Gadget, contract: Contract, random: Random) -> Gadget:
    """The bubble can now turn off one edge and come onto another. Every vertex stays valid."""
    edges, tokens = inside(contract, gadget)
    off, onto = (edges.pop(random.randrange(len(edges))) for _ in range(2))
    # Tokens move along the arrows, and the bubble against them.
    way = [
        (onto.tail, "before", onto.colour),
        ("before", "merge", OTHER[onto.colour]),
        ("merge", onto.head, onto.colour),
        ("merge", "between", onto.colour),
        ("between", "fork", OTHER[off.colour]),
        (off.tail, "fork", off.colour),
        ("fork", off.head, off.colour),
    ]
    tokens |= {tail: colour for tail, _, colour in way if tail not in (onto.tail, off.tail)}
    return framed(contract, [*edges, *(Edge(*edge) for edge in way)], tokens)
