"""Grows every plane network from a ring of half-edges, one edge at a time.

Take any unjoined half-edge. In the finished network its mate is in the same face, which that
edge splits in two, or belongs to a piece that is not there yet. So trying both is complete,
whichever half-edge is taken, and builds no network twice.
"""

from gadgetcheck.finding.kernels.tree import kernel
from gadgetcheck.finding.workspace import LOG, NONE, OUTSIDE, WORD_BITS, Workspace


@kernel
def shortfall(w: Workspace, charge: int) -> int:
    """The fewest pieces that can cancel the charge of a face. Each changes it by one."""
    return charge & 1 if w.parity else abs(charge)


@kernel
def choose(w: Workspace) -> int:
    """An unjoined half-edge that is waited at: in the tightest face, and the latest there."""
    best, least = NONE, 1 << 60
    w.mark[OUTSIDE] += 1
    for slot in range(w.slots):
        if w.mate[slot] == NONE and w.waiting[slot] != NONE and w.mark[slot] != w.mark[OUTSIDE]:
            other, score, pick, length = slot, 1 << 60, slot, 0
            while w.mark[other] != w.mark[OUTSIDE]:
                w.mark[other] = w.mark[OUTSIDE]
                length += w.charge[w.plug[other]] <= 0 or w.parity
                if w.waiting[other] != NONE:
                    own = w.rank[w.plug[other]] * (LOG << 10) - w.waiting[other]
                    if own < score:
                        score, pick = own, other
                other = w.after[other]
            if score + length * LOG < least:
                best, least = pick, score + length * LOG
    return best


@kernel
def may_join(w: Workspace, slot: int, other: int) -> bool:
    """A `tidy` search, which is not complete, also refuses a second edge between two pieces."""
    if not w.fits[w.plug[slot], w.plug[other]]:
        return False
    if w.tidy and slot >= w.terminals:
        for own in range(w.first[slot], w.first[slot] + w.degree[w.piece[slot]]):
            if w.mate[own] != NONE and w.first[w.mate[own]] == w.first[other]:
                return False
    return w.loops != 0 or w.first[other] != w.first[slot]  # type: ignore[no-any-return]


@kernel
def list_options(w: Workspace, depth: int, slot: int) -> int:
    """What may go at this slot: another slot, or a piece, written as -1 - its number."""
    w.chosen[depth] = slot
    plug, count, total = w.plug[slot], 0, w.charge[w.plug[slot]]
    other = w.after[slot]
    while other != slot:
        total += w.charge[w.plug[other]]
        other = w.after[other]
    elsewhere, spare = w.need - shortfall(w, total), w.most - w.size
    other, between = w.after[slot], 0
    while other != slot:
        if may_join(w, slot, other):
            need = elsewhere + shortfall(w, between) + shortfall(w, total - between)
            if need <= spare:
                w.options[depth, count], w.needs[depth, count] = other, need
                count += 1
        between += w.charge[w.plug[other]]
        other = w.after[other]
    for piece in range(w.pieces):
        need = elsewhere + shortfall(w, total + w.gain[piece])
        if w.fits[plug, w.plugs[piece, 0]] and need + w.cost[piece] <= spare:
            if w.slots + w.degree[piece] > OUTSIDE or w.top[w.slots] + w.bits[piece] > WORD_BITS:
                w.cuts += 1
            else:
                w.options[depth, count], w.needs[depth, count] = -1 - piece, need
                count += 1
    return count


@kernel
def place_piece(w: Workspace, piece: int) -> int:
    """Give the piece the next slots, clockwise, and the next bits of the word."""
    first: int = w.slots
    for i in range(w.degree[piece]):
        slot = first + i
        w.mate[slot] = w.waiting[slot] = NONE
        w.plug[slot], w.first[slot], w.piece[slot] = w.plugs[piece, i], first, piece
        w.first_rule[slot], w.last_rule[slot] = w.rules[piece, i], w.rules[piece, i + 1]
        w.shift[slot] = w.top[first]
    w.slots += w.degree[piece]
    w.top[w.slots] = w.top[first] + w.bits[piece]
    w.size += w.cost[piece]
    return first


@kernel
def swap_successors(w: Workspace, one: int, other: int) -> None:
    """Splits one ring in two or makes one of two, and is its own inverse."""
    w.after[one], w.after[other] = w.after[other], w.after[one]
    w.before[w.after[one]], w.before[w.after[other]] = one, other


@kernel
def join(w: Workspace, depth: int, choice: int) -> None:
    slot, other = w.chosen[depth], w.options[depth, choice]
    w.taken[depth], w.old_need[depth], w.need = other, w.need, w.needs[depth, choice]
    if other < 0:
        other = place_piece(w, -1 - other)
        for new in range(other, w.slots):  # Seen from the face, they go round the other way.
            w.after[new] = new - 1 if new > other else w.slots - 1
            w.before[w.after[new]] = new
    w.mate[slot], w.mate[other] = other, slot
    swap_successors(w, slot, other)
    w.after[w.before[slot]], w.before[w.after[slot]] = w.after[slot], w.before[slot]
    w.after[w.before[other]], w.before[w.after[other]] = w.after[other], w.before[other]


@kernel
def unjoin(w: Workspace, depth: int) -> None:
    slot = w.chosen[depth]
    other = w.mate[slot]
    w.after[w.before[other]] = w.before[w.after[other]] = other
    w.after[w.before[slot]] = w.before[w.after[slot]] = slot
    swap_successors(w, slot, other)
    w.mate[slot] = w.mate[other] = NONE
    w.need = w.old_need[depth]
    if w.taken[depth] < 0:
        w.slots = other
        w.size -= w.cost[w.piece[other]]
