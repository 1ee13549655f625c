"""The inner loop of best-first search. See kernels.py, whose moves and table of states it uses.

The control block goes on with the scales, notes, a record for each state, and a heap. A record is
a state's weight, the fewest moves to it so far, and a last bit for whether it was expanded.
"""

from numba.cpython.unsafe.numbers import trailing_zeros

from verify.engines.search import protocol as p
from verify.engines.search.kernels import (
    Pointer,
    copy,
    expanding,
    inlined,
    is_same,
    keep_if_new,
    make_room,
    outcome,
    passes,
    slot_of,
    take,
    widen,
)

MOVES = (1 << p.WEIGHT - 1) - 1
# An entry of the heap is a priority, the moves that are left as far as they fit, and a state.
PLACE, TIE, MOST_IN_A_TIE, STATE = 41, 31, 1023, (1 << 31) - 1
NOTED_WORDS = 4
NOTED_STAGES = 64 * (p.NOTE - NOTED_WORDS - 1)


@inlined
def push(control: Pointer, entry: int) -> None:
    heap, at = control[p.HEAP], control[p.QUEUED] + 1
    control[p.QUEUED] = at
    while at > 1 and control[heap + (at >> 1)] > entry:
        control[heap + at] = control[heap + (at >> 1)]
        at >>= 1
    control[heap + at] = entry


@inlined
def pop(control: Pointer) -> int:
    heap, size = control[p.HEAP], control[p.QUEUED] - 1
    control[p.QUEUED] = size
    least, last, at = control[heap + 1], control[heap + size + 1], 2
    while at <= size:
        at += control[heap + at + 1] < control[heap + at]
        if control[heap + at] >= last:
            break
        control[heap + (at >> 1)] = control[heap + at]
        at *= 2
    control[heap + (at >> 1)] = last
    return least  # type: ignore[no-any-return]


@inlined
def gain(control: Pointer, keys: Pointer, first: int, new: int) -> int:
    total = 0
    for word in range(control[p.WORDS]):
        old, now = keys[first + word], keys[new + word]
        changed = old ^ now
        while changed and 64 * word + trailing_zeros(changed) < control[p.BITS]:
            scale = p.SCALES + 3 * (64 * word + trailing_zeros(changed))
            shift, ones, base = control[scale], control[scale + 1], control[scale + 2]
            total += control[base + (now >> shift & ones)] - control[base + (old >> shift & ones)]
            changed &= ~(ones << shift)
    return total


@inlined
def consider(
    control: Pointer,
    keys: Pointer,
    parents: Pointer,
    table: Pointer,
    index: Pointer,
    rules: Pointer,
) -> int:
    words, head, count = control[p.WORDS], control[p.HEAD], control[p.COUNT]
    records, new = control[p.RECORDS], count * words
    made = (control[records + head] >> 1 & MOVES) + 1
    weight = (control[records + head] >> p.WEIGHT) + gain(control, keys, head * words, new)
    if weight >= p.LOST:
        control[p.HAS_LOST] = 1
        return p.GOING
    left = weight if control[p.STRIDE] == 1 else -(-weight // control[p.STRIDE])
    if made + left >= control[p.BELOW]:
        control[p.CUT] = 1
        return p.GOING
    if not weight and outcome(keys, new, rules, rules[control[p.TARGETS]]):
        control[p.CUT], control[p.BELOW] = 1, made
        return p.FOUND
    state = count
    if not keep_if_new(control, keys, parents, table, words):
        state = control[p.SEEN]
        if control[records + state] & 1 or control[records + state] >> 1 & MOVES <= made:
            return p.GOING
    priority = control[p.MADE] * made + control[p.LEFT] * left
    if max(priority, made) >= 1 << 63 - PLACE or control[p.QUEUED] + 2 >= control[p.HEAP_ROOM]:
        return p.FULL
    parents[state], control[records + state] = head, weight << p.WEIGHT | made << 1
    push(control, priority << PLACE | min(left, MOST_IN_A_TIE) << TIE | state)
    return p.GOING if make_room(control, keys, table, words, 1) else p.FULL


expand_all = expanding(consider)


@inlined
def expand(
    control: Pointer,
    keys: Pointer,
    parents: Pointer,
    table: Pointer,
    index: Pointer,
    rules: Pointer,
) -> int:
    """A walker need not be carried from a stage that it was carried to, in the same surroundings.

    A note has the state after the lift, the most moves before those carries, and their stages.
    Notes that meet in a slot replace each other, which only costs time.
    """
    words, lifted, card, note = control[p.WORDS], control[p.SCRATCH], 0, 0
    first, made = (
        control[p.HEAD] * words,
        control[control[p.RECORDS] + control[p.HEAD]] >> 1 & MOVES,
    )
    if control[p.NOTE_SLOTS] and words <= NOTED_WORDS:
        listed = index[index[3] + (keys[first + index[0]] >> index[1] & index[2])]
        if listed and rules[listed] == 1 and passes(keys, first, rules, listed + 1):
            copy(keys, first, rules, lifted, words)
            take(rules, lifted, rules, listed + 1)
            card = rules[listed + 1 + p.STAGE]
            note = slot_of(rules, lifted, words, control[p.NOTE_SLOTS]) * p.NOTE + control[p.NOTES]
            if not is_same(rules, lifted, control, note, words):
                for word in range(p.NOTE):
                    control[note + word] = rules[lifted + word] if word < words else 0
    stages, stage = note + NOTED_WORDS + 1, rules[card + p.NUMBER] if card else NOTED_STAGES
    is_noted = stage < NOTED_STAGES and control[stages + (stage >> 6)] >> (stage & 63) & 1 != 0
    if is_noted and control[stages - 1] <= made:
        return p.GOING
    status = expand_all(control, keys, parents, table, index, rules)
    while card and status == p.GOING:
        control[stages - 1], stage = max(control[stages - 1], made), rules[card + p.NUMBER]
        if stage < NOTED_STAGES:
            control[stages + (stage >> 6)] |= 1 << (stage & 63)
        card = rules[card + p.NEXT]
    return status  # type: ignore[no-any-return]


def best_first(
    control: Pointer,
    keys: Pointer,
    parents: Pointer,
    table: Pointer,
    index: Pointer,
    rules: Pointer,
) -> int:
    """HEAD is the state that is being expanded. After FOUND, the one past the last is sought."""
    widen(control, keys)
    if not make_room(control, keys, table, control[p.WORDS], 1):
        return p.FULL
    for _ in range(control[p.STOP_AT] - control[p.HEAD]):
        status = expand(control, keys, parents, table, index, rules)
        if status != p.GOING:
            return status
        while control[control[p.RECORDS] + control[p.HEAD]] & 1:
            if not control[p.QUEUED]:
                return p.EXHAUSTED
            entry = pop(control)
            control[p.HEAD], control[p.PRIORITY] = entry & STATE, entry >> PLACE
        control[control[p.RECORDS] + control[p.HEAD]] |= 1
    return p.PAUSED
