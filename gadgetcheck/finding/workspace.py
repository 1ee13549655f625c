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

NUMBER = ()
# Each field holds 64-bit integers, and has this shape.
_FIELDS: dict[str, int | tuple[int, ...]] = {
    # The walk through the tree of choices.
    "depth": NUMBER,  # How many choices have been made.
    "fixed": NUMBER,  # How many of them may never change.
    "given": NUMBER,  # How many of them are to be read from `path`.
    "fresh": NUMBER,  # Whether the options at this depth are still to be listed.
    "budget": NUMBER,  # The work that is left before a pause.
    "shuffle": NUMBER,  # The seed that orders the options, or 0.
    "cuts": NUMBER,  # How many branches were left undecided.
    # The plane network. Its last five numbers say which networks count.
    "terminals": NUMBER,  # They have the first slots.
    "slots": NUMBER,  # How many are in use.
    "size": NUMBER,  # The cost of the pieces so far.
    "least": NUMBER,  # The smallest size that counts.
    "most": NUMBER,  # The largest.
    "need": NUMBER,  # The fewest further pieces that could close it.
    "pieces": NUMBER,  # How many kinds of piece there are.
    **dict.fromkeys(("parity", "closed", "loops", "directed"), NUMBER),  # See `Stock`.
    "tidy": NUMBER,  # Whether to skip parallel edges, and edges that are never crossed.
    # The log of configurations.
    "logged": NUMBER,  # How many entries it has.
    "room": NUMBER,  # How many it may have.
    "overflow": NUMBER,  # Whether one did not fit.
    # The specification.
    "exact": NUMBER,  # Whether it is a machine, and not a contract.
    "demands": NUMBER,  # How many plays must be possible.
    "bounces": NUMBER,  # NEVER, IF_ACCEPTED or ALWAYS.
    # A word is a whole state of the gadget, in bits.
    "start": NUMBER,  # The first word.
    "unknown": NUMBER,  # Its bits that are not chosen yet.
    "wanted": NUMBER,  # Those that a rule must read. In constraint logic, the start that was found.
    # A board.
    "cell_bits": NUMBER,  # The width of a cell in the word.
    "values": NUMBER,  # How many marks a cell may have.
    "wall": NUMBER,  # The mark that no port may have behind it.
    "sides": NUMBER,  # How many sides of cells are on the rim.
    "first_sides": NUMBER,  # How many of them the first port tries; the rest are turns of those.
    "open_sides": NUMBER,  # A bit for each that is a port.
    # By depth.
    "path": DEPTH,  # The number of the option that is being tried.
    "width": DEPTH,  # How many options there are.
    "chosen": DEPTH,  # The slot, side or cell that is being decided.
    "taken": DEPTH,  # The option itself.
    **dict.fromkeys(("old_need", "old_logged"), DEPTH),  # What to put back when it is undone.
    **dict.fromkeys(("options", "needs"), (DEPTH, WIDTH)),  # Each option, and `need` after it.
    # By slot. The unjoined half-edges of a face form a clockwise ring.
    "mate": SLOTS,  # The slot that it is joined to, or NONE.
    **dict.fromkeys(("after", "before"), SLOTS),  # Its neighbours in the ring.
    "plug": SLOTS,  # Its kind of plug.
    "first": SLOTS,  # The first slot of its piece.
    "piece": SLOTS,  # The kind of that piece.
    "shift": SLOTS,  # Where that piece's state begins in the word.
    "top": SLOTS,  # How many bits the pieces before this slot take.
    **dict.fromkeys(("first_rule", "last_rule"), SLOTS),  # The range of the rules that enter here.
    "waiting": SLOTS,  # The latest entry of the log in which the agent leaves by it, or NONE.
    "mark": SLOTS,  # The last round of `choose` that saw it.
    "cell": SLOTS,  # On a board, the cell behind this side.
    "colour": SLOTS + 1,  # 0, 1 or NONE.
    "pattern": SLOTS + 1,  # At a piece's first slot, its three colours as bits.
    "clashes": SLOTS + 1,  # How many edges before this piece have two colours.
    # By kind of plug; see `Stock`.
    **dict.fromkeys(("charge", "rank"), MOST_PLUGS),
    "fits": (MOST_PLUGS, MOST_PLUGS),
    # By kind of piece.
    "degree": MOST_PIECES,  # How many ports it has.
    "cost": MOST_PIECES,  # What it adds to the size.
    "bits": MOST_PIECES,  # The width of its state in the word.
    "gain": MOST_PIECES,  # The sum of its plugs' charges.
    "stem": MOST_PIECES,  # The odd port of a merge, or NONE.
    "plugs": (MOST_PIECES, MOST_TERMINALS + 1),  # The plug of each port.
    "rules": (MOST_PIECES, MOST_TERMINALS + 1),  # The first rule that enters by each port.
    # By rule.
    **dict.fromkeys(("mask", "want"), MOST_RULES),  # It applies if word & mask == want.
    "flip": MOST_RULES,  # The bits that it changes.
    "exit": MOST_RULES,  # The port by which the agent leaves the piece, or LEAK.
    "through": MOST_RULES,  # A bit for each side of the board that must be a port.
    # By state of the specification's automata, and by demand.
    **dict.fromkeys(("bad", "goal"), MOST_WATCHED),  # Whether it is a breach, or meets a demand.
    "demand_start": MOST_DEMANDS,  # The first state of its automaton.
    "returns": MOST_DEMANDS,  # The bits that must end as they started.
    **dict.fromkeys(("enter", "leave"), (MOST_WATCHED, MOST_TERMINALS)),  # The next state, or NONE.
    # By entry of the log.
    "word": LOG,  # The gadget's state.
    "place": LOG,  # The specification's state, and the agent's slot.
    "bucket": LOG,  # Where it stands in `table`, the log's hash table.
    "link": LOG,  # The entry that waited at the same slot before it.
    # By what an observer may know: a state of the machine, and a set of words.
    "known_state": LOG,
    "known_end": LOG,  # The set is the stretch of `pool` from this number to the next.
    "known_hash": LOG,
    "pool": LOG,
    # Constraint logic, by vertex.
    **dict.fromkeys(("strong", "weak"), SLOTS),  # Its blue edges and its red ones, as bits.
    "inward": SLOTS,  # Those that point in when their bit is 0.
    "last_edge": SLOTS,  # The highest number among its edges.
    # By edge, its two vertices.
    **dict.fromkeys(("one_end", "other_end"), SLOTS),
    # By the set of loose edges that point in: those that may turn, must turn, and were seen to.
    **dict.fromkeys(("may_turn", "must_turn", "shown"), 1 << MOST_TERMINALS),
}
_LAYOUT = np.dtype(
    [
        *((name, np.int64, shape) for name, shape in _FIELDS.items()),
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
