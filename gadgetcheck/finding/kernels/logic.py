"""Constraint logic: every plane graph of ANDs and ORs, with every start.

A word has a bit for each edge. The lowest are the loose edges, and are 1 if they point in.
"""

from gadgetcheck.finding.kernels.log import cut_if_full, forget, note
from gadgetcheck.finding.kernels.plane import choose, join, list_options, unjoin
from gadgetcheck.finding.kernels.tree import kernel
from gadgetcheck.finding.workspace import FOUND, NONE, OUTSIDE, WIDTH, WORD_BITS, Workspace

# The plugs of a vertex. Those of the loose edges follow them.
RED, BLUE = 0, 1


@kernel
def is_fed(w: Workspace, vertex: int, word: int) -> bool:
    inward = word ^ w.inward[vertex]
    return (inward & w.strong[vertex] != 0) | (inward & w.weak[vertex] == w.weak[vertex])  # type: ignore[no-any-return]


@kernel
def number_edges(w: Workspace) -> int:
    """Edges count in the order of their lower slots, and point at the higher one when 1.

    A vertex goes by its first slot. The far end of a loose edge is always fed.
    """
    for slot in range(w.slots):
        w.strong[slot] = w.weak[slot] = w.inward[slot] = 0
    edge = 0
    for slot in range(w.slots):
        if w.mate[slot] > slot:
            w.one_end[edge], w.other_end[edge] = w.first[slot], w.first[w.mate[slot]]
            w.inward[w.first[slot]] |= 1 << edge
            for vertex in (w.one_end[edge], w.other_end[edge]):
                w.last_edge[vertex] = edge
                if vertex >= w.terminals and w.plug[w.mate[slot]] == BLUE:
                    w.strong[vertex] |= 1 << edge
                elif vertex >= w.terminals:
                    w.weak[vertex] |= 1 << edge
            edge += 1
    for slot in range(w.terminals, w.slots):
        w.weak[slot] = w.weak[slot] or 1 << WORD_BITS
    return edge


@kernel
def play_from(w: Workspace, start: int, first_edge: int, edges: int) -> bool:
    """Log all play that turns only the edges from `first_edge` on. False if it need not go on.

    That is at a turn which the specification forbids, or on meeting play that was logged before:
    moves are reversible, so the two are alike.
    """
    first, loose = w.logged, (1 << w.terminals) - 1
    if note(w, start, first_edge) < first:
        return False
    for pattern in range(loose + 1):
        w.shown[pattern] = 0
    entry = first
    while entry < w.logged:
        word = w.word[entry]
        for edge in range(first_edge, edges):
            turn, after = 1 << edge & loose, word ^ 1 << edge
            if is_fed(w, w.one_end[edge], after) & is_fed(w, w.other_end[edge], after):
                w.shown[word & loose] |= turn
                if turn & ~w.may_turn[word & loose] or note(w, after, first_edge) < first:
                    return False
        entry += 1
    return True


@kernel
def turns_enough(w: Workspace) -> bool:
    pattern = 0
    while pattern < 1 << w.terminals and not w.must_turn[pattern] & ~w.shown[pattern]:
        pattern += 1
    return pattern == 1 << w.terminals  # type: ignore[no-any-return]


@kernel
def list_starts(w: Workspace, depth: int) -> int:
    """The starts whose loose edges turn as wanted. Of those that inner moves connect, one."""
    edges, count = number_edges(w), 0
    word, edge, loose = w.start, 0, (1 << w.terminals) - 1
    while True:
        one, other = w.one_end[edge], w.other_end[edge]
        legal = (w.last_edge[one] > edge) | is_fed(w, one, word)
        legal &= (w.last_edge[other] > edge) | is_fed(w, other, word)
        if legal and edge + 1 < edges:
            edge += 1
            continue
        first = w.logged
        if legal and play_from(w, word, 0, edges) and turns_enough(w):
            for entry in range(first, w.logged):
                start = w.word[entry]
                if start & loose == w.start and play_from(w, start, w.terminals, edges):
                    w.options[depth, min(count, WIDTH - 1)] = start
                    count += 1
        while edge >= w.terminals and word >> edge & 1:
            word ^= 1 << edge
            edge -= 1
        if edge < w.terminals or w.overflow:
            break
        word |= 1 << edge
    w.overflow |= count > WIDTH
    w.budget -= w.logged >> 1
    forget(w, 0)
    return 0 if cut_if_full(w) else count


@kernel
def expand(w: Workspace, depth: int) -> int:
    """After the choices of edges comes one of a start, for which `chosen` is OUTSIDE."""
    if depth and w.chosen[depth - 1] == OUTSIDE:
        return FOUND
    for slot in range(w.slots):
        w.waiting[slot] = 0
    slot = choose(w)
    if slot != NONE:
        return list_options(w, depth, slot)
    w.chosen[depth] = OUTSIDE
    return list_starts(w, depth) if w.size >= w.least else 0


@kernel
def take(w: Workspace, depth: int, choice: int) -> bool:
    if w.chosen[depth] == OUTSIDE:
        w.wanted = w.options[depth, choice]
    else:
        join(w, depth, choice)
    return True


@kernel
def undo(w: Workspace, depth: int) -> None:
    if w.chosen[depth] != OUTSIDE:
        unjoin(w, depth)
