"""What a claim about traversals says."""

from collections.abc import Mapping
from typing import NamedTuple

from puzzles.gadget import Gadget
from puzzles.game import Game
from puzzles.motion.machines import Passage
from puzzles.motion.visits import Gate


class Side(NamedTuple):
    """A gadget to be simulated. Its gates have the names of the claiming gadget's."""

    name: str
    gadget: Gadget
    game: Game
    gates: Mapping[str, Gate]


class Traversing(NamedTuple):
    """`possible` and `impossible` have a pattern. `simulates` has another side.

    `misorder` says how the two sides' ports go round differently, if they do and that matters.
    """

    gates: Mapping[str, Gate]
    pattern: tuple[Passage | None, ...] = ()
    other: Side | None = None
    any_order: bool = False
    misorder: str | None = None
