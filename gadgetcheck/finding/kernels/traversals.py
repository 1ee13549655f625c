"""Whether a network or board allows exactly the traversals of a machine.

An observer knows a state of the machine, and the set of words that fit what it saw. From each
such pair, a visit through each port must be able to end at just the ports that the machine lists.
"""

from gadgetcheck.finding.kernels.log import cut_if_full, forget, note
from gadgetcheck.finding.kernels.tree import kernel, mixed
from gadgetcheck.finding.workspace import LEAK, LOG, NONE, OUTSIDE, Workspace

DIFFERS, AGREES, UNDECIDED = 0, 1, 2


@kernel
def applies(w: Workspace, rule: int, word: int) -> bool:
    """If that depends on cells that are not chosen yet, it says no, and notes them in `wanted`."""
    if (word ^ w.want[rule]) & w.mask[rule] & ~w.unknown or w.through[rule] & ~w.open_sides:
        return False
    w.wanted = w.wanted or w.mask[rule] & w.unknown
    return not w.mask[rule] & w.unknown


@kernel
def along_wire(w: Workspace, word: int, slot: int) -> int:
    """The word after the agent goes from this slot to a terminal, or NONE if it cannot.

    A piece's state tells which way its edges point. An edge between two terminals has no piece,
    so it has the bit of the lower one, which is set while it is turned.
    """
    if not w.directed or slot >= w.terminals:
        return word
    bit: int = 1 << min(slot, w.mate[slot])
    return word ^ bit if (w.charge[w.plug[slot]] > 0) == (word & bit == 0) else NONE


@kernel
def visit(w: Workspace, head: int, inside: int) -> int:
    """Log all that follows from the entries from `head` on, which are slots being left.

    An agent that comes out at a port may turn back, so it is logged as leaving that terminal.
    Places are negated, to keep them apart from those that the search for networks has logged.
    """
    while head < w.logged:
        word, slot = w.word[head], w.mate[~w.place[head]]
        if 0 <= slot < w.terminals:
            word = along_wire(w, word, ~w.place[head])
        head += 1
        if slot == NONE or word == NONE:
            continue
        if slot < w.terminals:
            if w.bad[w.leave[inside, slot]]:
                return DIFFERS
            note(w, word, ~slot)
            continue
        for rule in range(w.first_rule[slot], w.last_rule[slot]):
            if applies(w, rule, word >> w.shift[slot]):
                if w.exit[rule] == LEAK:
                    return DIFFERS
                note(w, word ^ w.flip[rule] << w.shift[slot], ~(w.first[slot] + w.exit[rule]))
    return UNDECIDED if w.wanted else AGREES


@kernel
def learn(w: Workspace, base: int, port: int, state: int, known: int) -> int:
    """Add what is known when the logged visit ends at this port. Returns how much is known now.

    Sets are told apart by a hash. A collision can only let a wrong gadget pass, and `check`
    then refutes it.
    """
    end, digest = w.known_end[known], 0
    if max(end + w.logged - base, known + 2) >= LOG:
        w.overflow = 1
        return known
    for entry in range(base, w.logged):
        if w.place[entry] == ~port:
            w.pool[end] = w.word[entry]
            digest ^= mixed(mixed(w.word[entry], OUTSIDE), state)
            end += 1
    if end == w.known_end[known]:
        return NONE
    for other in range(known):
        if w.known_hash[other] == digest and w.known_state[other] == state:
            return known
    w.known_state[known], w.known_hash[known], w.known_end[known + 1] = state, digest, end
    return known + 1


@kernel
def compare(w: Workspace) -> int:
    """UNDECIDED means that the answer depends on the bits in `wanted`."""
    base, known, pair = w.logged, 1, 0
    w.pool[0], w.known_state[0], w.known_end[0], w.known_end[1] = w.start, 0, 0, 1
    w.known_hash[0] = mixed(mixed(w.start, OUTSIDE), 0)
    while pair < known:
        for port in range(w.terminals):
            for i in range(w.known_end[pair], w.known_end[pair + 1]):
                note(w, w.pool[i], ~port)
            inside = w.enter[w.known_state[pair], port]
            verdict = visit(w, base, inside)
            for way_out in range(w.terminals):
                if verdict == AGREES and not w.bad[w.leave[inside, way_out]]:
                    known = learn(w, base, way_out, w.leave[inside, way_out], known)
                    verdict = DIFFERS if known == NONE else AGREES
            w.budget -= w.logged - base >> 2
            forget(w, base)
            if cut_if_full(w):
                return DIFFERS
            if verdict != AGREES:
                return verdict
        pair += 1
    return AGREES
