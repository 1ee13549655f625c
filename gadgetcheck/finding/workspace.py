"""The one record in which the kernels keep everything. Python fills it in, and reads it after."""

from typing import Any

import numpy as np

from puzzles.errors import InputError

Workspace = Any

EXHAUSTED, PAUSED, FOUND = 0, 1, -1
NONE = -1
MOST_TERMINALS = 12
MOST_PLUGS = 8
MOST_PIECES = 512
MOST_RULES = 1 << 14
MOST_WATCHED = 1 << 12
MOST_DEMANDS = 64
WORD_BITS = 62
# A slot is a half-edge of a network, or a cell or a side of a board. The last stands for outside.
SLOT_BITS = 8
SLOTS = 1 << SLOT_BITS
OUTSIDE = SLOTS - 1
DEPTH = SLOTS
WIDTH = MOST_PIECES + SLOTS
BUCKET_BITS = 16
LOG = 1 << BUCKET_BITS - 1
# The slot that a rule leads to if it pushes something out through a port.
LEAK = -1
# When the agent can look in by a terminal and come straight back, though no rule says so.
NEVER, IF_ACCEPTED, ALWAYS = range(3)

_NUMBERS = (
    # The walk through the tree of choices. `cuts` counts branches that were left undecided.
    "depth fixed given fresh budget shuffle cuts",
    # The size of the plane network, its limits, and the fewest pieces that could still close it.
    "terminals slots size least most need pieces parity closed loops directed tidy",
    # The log of configurations.
    "logged room overflow",
    # The specification: a machine if `exact`, and otherwise demands.
    "exact demands bounces",
    # A board, of which the bits in `unknown` are not chosen yet.
    "start unknown wanted cell_bits values wall sides first_sides open_sides",
)
_ARRAYS: dict[str, int | tuple[int, int]] = {
    "path width chosen taken": DEPTH,
    "old_need old_logged": DEPTH,
    "options needs": (DEPTH, WIDTH),
    # By slot. The unjoined half-edges of a face form a clockwise ring, by `after` and `before`.
    "mate after before plug first piece shift top first_rule last_rule waiting mark cell": SLOTS,
    "colour pattern clashes": SLOTS + 1,
    # By kind of plug. A piece fits by its half-edge 0.
    "charge rank": MOST_PLUGS,
    "fits": (MOST_PLUGS, MOST_PLUGS),
    "degree cost bits gain stem": MOST_PIECES,
    "plugs rules": (MOST_PIECES, MOST_TERMINALS + 1),
    # A rule applies if the word has `want` under `mask`, and the sides in `through` have ports.
    "mask want flip exit through": MOST_RULES,
    # By state of the surroundings.
    "bad goal": MOST_WATCHED,
    "demand_start returns": MOST_DEMANDS,
    "enter leave": (MOST_WATCHED, MOST_TERMINALS),
    "word place bucket link": LOG,
    # What an observer may know: a state of the machine, and a stretch of `pool`.
    "known_state known_end known_hash pool": LOG,
    # Constraint logic: by vertex, by edge, and by the set of loose edges that point in.
    "strong weak inward last_edge": SLOTS,
    "one_end other_end": SLOTS,
    "may_turn must_turn shown": 1 << MOST_TERMINALS,
}
_LAYOUT = np.dtype(
    [
        *((name, np.int64) for names in _NUMBERS for name in names.split()),
        *((name, np.int64, shape) for names, shape in _ARRAYS.items() for name in names.split()),
        ("table", np.uint16, 1 << BUCKET_BITS),
    ]
)


def new_workspace() -> Workspace:
    work: Workspace = np.zeros(1, _LAYOUT)[0]
    work["room"] = LOG
    return work


def refuse_beyond(count: int, most: int, what: str) -> None:
    """The kernels check no index, so nothing too large may reach them."""
    if count > most:
        raise InputError(f"there are {count:,} {what}, and a search takes {most:,}; use fewer")
