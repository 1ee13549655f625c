"""What is asked of a picture, beside the puzzle itself."""

from collections.abc import Sequence
from typing import NamedTuple

from gadgetcheck.pictures.cell_map import CellMap
from puzzles.model.conditions import State
from puzzles.model.gadget import Port


class Subject(NamedTuple):
    """`ports` leaves out those that are predicates. `rotate` is in degrees, clockwise."""

    ports: Sequence[Port]
    state: State
    rotate: int = 0
    cell_map: CellMap | None = None
