"""Networks of machines with one agent, grown only where the agent has got to.

The log holds each configuration reached so far: the pieces' states as a word, and a place made of
the surroundings' state and the slot that the agent is leaving by. Those at an unjoined slot wait
there. A new edge only adds plays, so one bad play rules out every way to finish the network.
"""

from gadgetcheck.finding.kernels.log import cut_if_full, forget, note
from gadgetcheck.finding.kernels.plane import choose, join, list_options, unjoin
from gadgetcheck.finding.kernels.traversals import AGREES, along_wire, applies, compare
from gadgetcheck.finding.kernels.tree import kernel
from gadgetcheck.finding.workspace import (
    ALWAYS,
    FOUND,
    LEAK,
    NEVER,
    NONE,
    OUTSIDE,
    SLOT_BITS,
    Workspace,
)


@kernel
def reach(w: Workspace, word: int, state: int, slot: int) -> None:
    new = w.logged
    note(w, word, state << SLOT_BITS | slot)
    if w.logged > new:
        w.link[new], w.waiting[slot] = w.waiting[slot], new


@kernel
def roll_back(w: Workspace, keep: int) -> None:
    for entry in range(w.logged - 1, keep - 1, -1):
        w.waiting[w.place[entry] & OUTSIDE] = w.link[entry]
    forget(w, keep)


@kernel
def advance(w: Workspace, entry: int) -> bool:
    """Log what follows this configuration at once. False if something is bad."""
    word, state, slot = w.word[entry], w.place[entry] >> SLOT_BITS, w.place[entry] & OUTSIDE
    if slot == OUTSIDE:
        for terminal in range(w.terminals):
            if w.enter[state, terminal] != NONE:
                reach(w, word, w.enter[state, terminal], terminal)
        return not w.bad[state]
    there, accepted = w.mate[slot], w.bounces == ALWAYS
    if there >= w.terminals:
        shift = w.shift[there]
        for rule in range(w.first_rule[there], w.last_rule[there]):
            if applies(w, rule, word >> shift):
                if w.exit[rule] == LEAK:
                    return False
                accepted = True
                reach(w, word ^ w.flip[rule] << shift, state, w.first[there] + w.exit[rule])
    elif there != NONE and w.leave[state, there] != NONE:
        after = along_wire(w, word, slot)
        if after != NONE:
            if w.bad[w.leave[state, there]]:
                return False
            accepted = True
            reach(w, after, w.leave[state, there], OUTSIDE)
    if accepted and slot < w.terminals and w.bounces != NEVER and w.leave[state, slot] != NONE:
        reach(w, word, w.leave[state, slot], OUTSIDE)
    return not (accepted and w.bad[state])


@kernel
def explore(w: Workspace, entry: int) -> bool:
    while entry < w.logged and advance(w, entry):
        entry += 1
    return not cut_if_full(w) and entry == w.logged


@kernel
def meets_demands(w: Workspace) -> bool:
    base = w.logged
    for demand in range(w.demands):
        reach(w, w.start, w.demand_start[demand], OUTSIDE)
        entry, met = base, False
        while entry < w.logged and not met:
            changed = (w.word[entry] ^ w.start) & w.returns[demand]
            met = w.goal[w.place[entry] >> SLOT_BITS] != 0 and changed == 0
            advance(w, entry)
            entry += 1
        roll_back(w, base)
        if cut_if_full(w) or not met:
            return False
    return True


@kernel
def is_crossed(w: Workspace, slot: int) -> bool:
    there, entry = w.mate[slot], w.waiting[slot]
    while entry != NONE:
        for rule in range(w.first_rule[there], w.last_rule[there]):
            if applies(w, rule, w.word[entry] >> w.shift[there]):
                return True
        entry = w.link[entry]
    return there < w.terminals  # type: ignore[no-any-return]


@kernel
def expand(w: Workspace, depth: int) -> int:
    if depth == 0:
        reach(w, 0, 0, OUTSIDE)
        if not explore(w, 0):
            return 0
    slot = choose(w)
    if slot != NONE:
        return list_options(w, depth, slot)
    if w.size < w.least:
        return 0
    for slot in range(w.slots):
        if w.closed and w.mate[slot] == NONE:
            return 0
        if w.tidy and w.charge[w.plug[slot]] > 0 and not is_crossed(w, slot):
            return 0
    passes = compare(w) == AGREES if w.exact else meets_demands(w)
    return FOUND if passes else 0


@kernel
def take(w: Workspace, depth: int, choice: int) -> bool:
    w.old_logged[depth] = w.logged
    join(w, depth, choice)
    slot = w.chosen[depth]
    for entry in (w.waiting[slot], w.waiting[w.mate[slot]]):
        while entry != NONE:
            if not advance(w, entry):
                cut_if_full(w)
                return False
            entry = w.link[entry]
    return explore(w, w.old_logged[depth])


@kernel
def undo(w: Workspace, depth: int) -> None:
    roll_back(w, w.old_logged[depth])
    unjoin(w, depth)
