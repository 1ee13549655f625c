"""Rectangles: first the sides that are ports, and then each cell when a rule first reads it.

After the terminals, the slots are the sides in order round the rim, and then the places
where the agent can stand. A side's `cell` is NONE if it cannot be a port.
"""

from gadgetcheck.finding.kernels.networks import explore, meets_demands, reach, roll_back
from gadgetcheck.finding.kernels.traversals import AGREES, DIFFERS, UNDECIDED, compare
from gadgetcheck.finding.kernels.tree import kernel
from gadgetcheck.finding.workspace import FOUND, NONE, OUTSIDE, Workspace


@kernel
def keeps_contract(w: Workspace) -> int:
    reach(w, w.start, 0, OUTSIDE)
    safe = explore(w, 0)
    w.budget -= w.logged >> 2
    roll_back(w, 0)
    if safe and w.wanted:
        return UNDECIDED
    return AGREES if safe and meets_demands(w) else DIFFERS


@kernel
def expand(w: Workspace, depth: int) -> int:
    if depth == 0:
        return w.first_sides  # type: ignore[no-any-return]
    if depth < w.terminals:
        sides_left: int = w.chosen[0] + w.sides - w.chosen[depth - 1]
        return max(sides_left - (w.terminals - depth), 0)
    w.wanted = 0
    verdict = compare(w) if w.exact else keeps_contract(w)
    if verdict != UNDECIDED:
        return FOUND if verdict == AGREES else 0
    w.chosen[depth] = 0
    while not w.wanted >> w.chosen[depth] & 1:
        w.chosen[depth] += w.cell_bits
    return w.values  # type: ignore[no-any-return]


@kernel
def take(w: Workspace, depth: int, choice: int) -> bool:
    if depth < w.terminals:
        w.chosen[depth] = choice + (w.chosen[depth - 1] + 1 if depth else 0)
        side = w.chosen[depth] % w.sides
        w.mate[depth], w.mate[w.terminals + side] = w.terminals + side, depth
        w.open_sides |= 1 << side
        return w.cell[w.terminals + side] != NONE  # type: ignore[no-any-return]
    w.start |= choice << w.chosen[depth]
    w.unknown ^= (1 << w.cell_bits) - 1 << w.chosen[depth]
    for port in range(w.terminals):
        if choice == w.wall and w.cell[w.mate[port]] * w.cell_bits == w.chosen[depth]:
            return False
    return True


@kernel
def undo(w: Workspace, depth: int) -> None:
    if depth < w.terminals:
        w.open_sides ^= 1 << w.mate[depth] - w.terminals
        w.mate[w.mate[depth]] = NONE
    else:
        w.unknown ^= (1 << w.cell_bits) - 1 << w.chosen[depth]
        w.start &= ~w.unknown
