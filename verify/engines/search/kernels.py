"""The inner loops of breadth-first search, for Numba to compile.

They allocate nothing and raise nothing, so their machine code runs without Numba's runtime. States
stand in `keys` in the order found, which is also the queue. `table` is a hash table of their
numbers, plus one. A kernel may stop in the middle of a state, and begins that state again.
"""

from typing import Any, TypeVar, cast

from numba import int64, njit, uint64

from verify.engines.search.protocol import (
    BOUNDED,
    COUNT,
    DEPTH,
    DRIVERS,
    EXHAUSTED,
    FOUND,
    FULL,
    GAP_SIZE,
    GOING,
    HEAD,
    LAYER_END,
    MAX_DEPTH,
    NEW_WORDS,
    PAUSED,
    RESULT,
    ROOM,
    SLOTS,
    STEPS_ONLY,
    STOP_AT,
    TARGETS,
    TERM_SIZE,
    UNKNOWN_RULES,
    WORDS,
)

Pointer = Any
Function = TypeVar("Function")


def inlined(function: Function) -> Function:
    return cast(Function, njit(inline="always", error_model="numpy")(function))


@inlined
def slot_of(keys: Pointer, first: int, words: int, slots: int) -> int:
    """A hash to which trailing zero words add nothing, so keys can widen without moving."""
    mixed = uint64(0)
    for word in range(first + words - 1, first - 1, -1):
        mixed = (mixed ^ uint64(keys[word])) * uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> uint64(32)
    mixed *= uint64(0xD6E8FEB86659FD93)
    return int64(mixed >> uint64(32)) & slots - 1  # type: ignore[no-any-return]


@inlined
def begin_state(control: Pointer, keys: Pointer, table: Pointer, words: int, most: int) -> int:
    """Keep track of layers, and make room for `most` successors of the next state."""
    count = control[COUNT]
    if control[HEAD] == count:
        return EXHAUSTED
    if control[HEAD] == control[LAYER_END]:
        control[DEPTH] += 1
        control[LAYER_END] = count
    if control[DEPTH] >= control[MAX_DEPTH]:
        return BOUNDED
    if control[HEAD] >= control[STOP_AT]:
        return PAUSED
    if count + most >= control[ROOM]:
        return FULL
    if 2 * (count + most) > control[SLOTS]:
        slots = control[SLOTS]
        while 2 * (count + most) > slots:
            slots = max(2 * slots, 4096)
        control[SLOTS] = slots
        for slot in range(slots):
            table[slot] = 0
        for state in range(count):
            slot = slot_of(keys, state * words, words, slots)
            while table[slot]:
                slot = slot + 1 & slots - 1
            table[slot] = state + 1
    return GOING


@inlined
def keep_if_new(
    control: Pointer, keys: Pointer, parents: Pointer, table: Pointer, words: int
) -> bool:
    """The candidate stands just past the last state."""
    count, slots = control[COUNT], control[SLOTS]
    slot = slot_of(keys, count * words, words, slots)
    while table[slot]:
        other, word = (table[slot] - 1) * words, 0
        while word < words and keys[other + word] == keys[count * words + word]:
            word += 1
        if word == words:
            return False
        slot = slot + 1 & slots - 1
    table[slot] = count + 1
    parents[count] = control[HEAD]
    control[COUNT] = count + 1
    return True


@inlined
def passes(keys: Pointer, first: int, rules: Pointer, at: int) -> bool:
    """A rule says how far on its terms end, and its gaps. Then come both.

    A term is word, mask, want, wipe and flip. A gap is word, mask, low and span.
    """
    part, end = at + 2, at + rules[at]
    while part < end and keys[first + rules[part]] & rules[part + 1] == rules[part + 2]:
        part += TERM_SIZE
    if part == end:
        end = at + rules[at + 1]
        while part < end and uint64(
            keys[first + rules[part]] - rules[part + 2] & rules[part + 1]
        ) > uint64(rules[part + 3]):
            part += GAP_SIZE
    return part == end  # type: ignore[no-any-return]


def by_rules(
    control: Pointer,
    keys: Pointer,
    parents: Pointer,
    table: Pointer,
    index: Pointer,
    rules: Pointer,
) -> int:
    """Any packing. `index` has word, shift, mask and base for each driver, then at base + code
    where that code's rules begin in `rules`, or 0. A list of rules begins with its length.
    """
    words, narrow = control[NEW_WORDS], control[WORDS]
    if words > narrow:
        for state in range(control[COUNT] - 1, -1, -1):
            for word in range(words - 1, -1, -1):
                keys[state * words + word] = keys[state * narrow + word] if word < narrow else 0
        control[WORDS] = words
    while True:
        first = control[HEAD] * words
        status = begin_state(control, keys, table, words, 1)
        if status != GOING:
            return status
        for driver in range(0, 4 * control[DRIVERS], 4):
            code = keys[first + index[driver]] >> index[driver + 1] & index[driver + 2]
            listed = index[index[driver + 3] + code]
            if listed == 0:
                control[RESULT] = index[driver + 3] + code
                return UNKNOWN_RULES
            status = begin_state(control, keys, table, words, rules[listed])
            if status != GOING:
                return status
            at = listed + 1
            for _ in range(rules[listed]):
                if passes(keys, first, rules, at):
                    new = control[COUNT] * words
                    for word in range(words):
                        keys[new + word] = keys[first + word]
                    for term in range(at + 2, at + rules[at], TERM_SIZE):
                        word = new + rules[term]
                        keys[word] = (keys[word] | rules[term + 3]) ^ rules[term + 4]
                    if keep_if_new(control, keys, parents, table, words):
                        test = control[TARGETS] + 1
                        for _ in range(rules[control[TARGETS]]):
                            if passes(keys, new, rules, test):
                                return FOUND
                            test += rules[test + 1]
                at += rules[at + 1]
        control[HEAD] += 1


def small_board(
    control: Pointer,
    keys: Pointer,
    parents: Pointer,
    table: Pointer,
    cars: Pointer,
    covers: Pointer,
) -> int:
    """Rush Hour on one word: three bits for each car's offset, and a bit for each cell.

    `cars` has the blocks, the target's mask and want, then each car's cells at offset 0, its
    stride and its last offset. `covers` is scratch space.

    The first path to a state is the least in the order of cars. So a move that commutes with
    the last one, and is by an earlier car, finds nothing new and is not looked up.
    """
    total, steps_only = control[DRIVERS], control[STEPS_ONLY]
    for car in range(total):
        for offset in range(-1, 9):
            fits = 0 <= offset <= cars[3 * car + 5]
            cells = cars[3 * car + 3] << offset * cars[3 * car + 4] if fits else -1
            covers[10 * car + 1 + offset] = cells
    while True:
        status = begin_state(control, keys, table, 1, 7 * total)
        if status != GOING:
            return status
        key = keys[control[HEAD]]
        before = keys[parents[control[HEAD]]]
        taken, last, swept = cars[0], -1, 0
        for car in range(total):
            taken |= covers[10 * car + 1 + (key >> 3 * car & 7)]
            if (key ^ before) >> 3 * car & 7:
                last = car
        if last >= 0:
            old, new = before >> 3 * last & 7, key >> 3 * last & 7
            for offset in range(min(old, new), max(old, new) + 1):
                swept |= covers[10 * last + 1 + offset]
        for car in range(total):
            if car == last and not steps_only:
                continue
            here = 10 * car + 1 + (key >> 3 * car & 7)
            others = taken ^ covers[here] | 1 << 62
            for way in (-1, 1):
                there, matters = here + way, car >= last
                while not covers[there] & others:
                    matters |= covers[there] & swept != 0
                    if matters:
                        after = key + (there - here << 3 * car)
                        keys[control[COUNT]] = after
                        if (
                            keep_if_new(control, keys, parents, table, 1)
                            and after & cars[1] == cars[2]
                        ):
                            return FOUND
                    if steps_only:
                        break
                    there += way
        control[HEAD] += 1


KERNELS = (by_rules, small_board)
