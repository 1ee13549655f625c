"""The inner loops of breadth-first search, for Numba to compile.

They allocate nothing and raise nothing, so their machine code runs without Numba's runtime. States
stand in `keys` in the order found, which is also the queue. `table` is a hash table of their
numbers, plus one. A kernel may stop in the middle of a state, and then repeats some of its moves.
"""

from typing import Any, TypeVar, cast

from numba import int64, njit, uint64

from verify.engines.search import protocol as p

Pointer = Any
Function = TypeVar("Function")


def inlined(function: Function) -> Function:
    return cast(
        Function,
        njit(forceinline=True, error_model="numpy", no_cpython_wrapper=True, no_cfunc_wrapper=True)(
            function
        ),
    )


@inlined
def slot_of(keys: Pointer, first: int, words: int, slots: int) -> int:
    """A hash to which trailing zero words add nothing, so keys can widen without moving."""
    mixed = uint64(0)
    for word in range(first + words - 1, first, -1):
        mixed = (mixed ^ uint64(keys[word])) * uint64(0x9E3779B97F4A7C15)
        mixed ^= mixed >> uint64(32)
    mixed = (mixed ^ uint64(keys[first])) * uint64(0x9E3779B97F4A7C15)
    mixed ^= mixed >> uint64(32)
    mixed *= uint64(0xD6E8FEB86659FD93)
    return int64(mixed >> uint64(32)) & slots - 1  # type: ignore[no-any-return]


@inlined
def begin_state(control: Pointer) -> int:
    """Keep track of layers."""
    count = control[p.COUNT]
    if control[p.HEAD] == count:
        return p.EXHAUSTED
    if control[p.HEAD] == control[p.LAYER_END]:
        control[p.DEPTH] += 1
        control[p.LAYER_END] = count
    if control[p.DEPTH] >= control[p.MAX_DEPTH]:
        return p.BOUNDED
    return p.PAUSED if control[p.HEAD] >= control[p.STOP_AT] else p.GOING


@inlined
def make_room(control: Pointer, keys: Pointer, table: Pointer, words: int, most: int) -> bool:
    """Whether `most` more states fit."""
    count = control[p.COUNT]
    if count + most >= control[p.ROOM]:
        return False
    if 2 * (count + most) > control[p.SLOTS]:
        slots = control[p.SLOTS]
        while 2 * (count + most) > slots:
            # To clear a table that fits the cache costs less than to grow into it.
            slots = max(2 * slots, 1 << 15 if control[p.ROOM] >= 1 << 15 else 1 << 12)
        control[p.SLOTS] = slots
        for slot in range(slots):
            table[slot] = 0
        for state in range(count):
            slot = slot_of(keys, state * words, words, slots)
            while table[slot]:
                slot = slot + 1 & slots - 1
            table[slot] = state + 1
    return True


@inlined
def keep_if_new(
    control: Pointer, keys: Pointer, parents: Pointer, table: Pointer, words: int
) -> bool:
    """The candidate stands just past the last state. If it is not new, SEEN is its number."""
    count, slots = control[p.COUNT], control[p.SLOTS]
    slot = slot_of(keys, count * words, words, slots)
    while table[slot]:
        if is_same(keys, (table[slot] - 1) * words, keys, count * words, words):
            control[p.SEEN] = table[slot] - 1
            return False
        slot = slot + 1 & slots - 1
    table[slot] = count + 1
    parents[count] = control[p.HEAD]
    control[p.COUNT] = count + 1
    return True


@inlined
def passes(keys: Pointer, first: int, rules: Pointer, at: int) -> bool:
    """A term is word, mask, want, wipe and flip. A gap is word, mask, low and span."""
    part, end = at + p.TERMS, at + rules[at + p.TERMS_END]
    while part < end and keys[first + rules[part]] & rules[part + 1] == rules[part + 2]:
        part += p.TERM_SIZE
    if part == end:
        end = at + rules[at + p.GAPS_END]
        while part < end and uint64(
            keys[first + rules[part]] - rules[part + 2] & rules[part + 1]
        ) > uint64(rules[part + 3]):
            part += p.GAP_SIZE
    return part == end  # type: ignore[no-any-return]


@inlined
def first_to_pass(keys: Pointer, first: int, rules: Pointer, listed: int) -> int:
    """The first of a list of rules, or 0. A list begins with its length."""
    at = listed + 1
    for _ in range(rules[listed]):
        if passes(keys, first, rules, at):
            return at
        at += rules[at + p.SIZE]
    return 0


@inlined
def outcome(keys: Pointer, first: int, rules: Pointer, decision: int) -> int:
    while decision >= 0:
        way = p.PASSED if passes(keys, first, rules, decision) else p.FAILED
        decision = rules[decision + way]
    return ~decision


@inlined
def copy(source: Pointer, first: int, keys: Pointer, new: int, words: int) -> None:
    """Most keys are one word, and a loop takes long to begin."""
    keys[new] = source[first]
    for word in range(1, words):
        keys[new + word] = source[first + word]


@inlined
def is_same(source: Pointer, first: int, keys: Pointer, new: int, words: int) -> bool:
    if source[first] != keys[new]:
        return False
    word = 1
    while word < words and source[first + word] == keys[new + word]:
        word += 1
    return word == words


@inlined
def take(keys: Pointer, new: int, rules: Pointer, at: int) -> None:
    term, end = at + p.TERMS, at + rules[at + p.TERMS_END]
    while term < end:
        word = new + rules[term]
        keys[word] = (keys[word] | rules[term + 3]) ^ rules[term + 4]
        term += p.TERM_SIZE


@inlined
def wake(rules: Pointer, at: int) -> None:
    """A rule ends with the cards of the forced steps that it wakes, in order.

    They join a queue in that order, which hangs from a card at the start of `rules`.
    """
    before = 0
    for part in range(at + rules[at + p.GAPS_END], at + rules[at + p.SIZE]):
        card, behind = rules[part], rules[before + p.NEXT]
        while behind and rules[behind + p.MARK] < rules[card + p.MARK]:
            before, behind = behind, rules[behind + p.NEXT]
        if behind != card:
            rules[before + p.NEXT], rules[card + p.NEXT] = card, behind


@inlined
def settle(control: Pointer, keys: Pointer, new: int, rules: Pointer, lift: int, at: int) -> int:
    """Take the steps that these two rules force. EXHAUSTED says that they would never end."""
    words, taken = control[p.WORDS], 0
    landmark, rules[p.NEXT] = control[p.SCRATCH] + words, 0
    wake(rules, lift)
    while True:
        if not taken & taken - 1:  # Brent's method, as in the model.
            copy(keys, new, rules, landmark, words)
        wake(rules, at)
        at = 0
        while not at:
            card = rules[p.NEXT]
            if not card:
                return p.GOING
            if not rules[card + p.LISTED]:
                control[p.RESULT] = card
                return p.UNKNOWN_CARD
            at = first_to_pass(keys, new, rules, rules[card + p.LISTED])
            if not at:
                rules[p.NEXT] = rules[card + p.NEXT]
        take(keys, new, rules, at)
        taken += 1
        control[p.WORK] += 4 * words
        if is_same(rules, landmark, keys, new, words):
            return p.EXHAUSTED
        if taken > control[p.MOST_FORCED]:
            return p.TOO_LONG


def expanding(keep: Any) -> Any:
    """The function that makes every move of the state HEAD, for any kind of search to inline.

    Each settled successor is put just past the last state, for `keep`, which has the arguments
    of a kernel. Any answer of `keep` but GOING ends the work, and is passed on.

    `index` has word, shift, mask and base for each driver, then at base + code where that code's
    rules begin in `rules`, or 0. Long moves add to WORK, and it pauses when that is positive. The
    first state with a move that never settles is noted in ENDLESS, plus one.
    """

    @inlined
    def finish(
        control: Pointer,
        keys: Pointer,
        parents: Pointer,
        table: Pointer,
        index: Pointer,
        rules: Pointer,
        lift: int,
        at: int,
    ) -> Any:
        if control[p.MOST_FORCED]:
            status = settle(control, keys, control[p.COUNT] * control[p.WORDS], rules, lift, at)
            if status == p.EXHAUSTED:
                control[p.ENDLESS] = control[p.ENDLESS] or control[p.HEAD] + 1
                return p.GOING
            if status != p.GOING:
                return status
        control[p.RULE] = at
        return keep(control, keys, parents, table, index, rules)

    @inlined
    def carry(
        control: Pointer,
        keys: Pointer,
        parents: Pointer,
        table: Pointer,
        index: Pointer,
        rules: Pointer,
        lift: int,
    ) -> Any:
        words, lifted, stamp = control[p.WORDS], control[p.SCRATCH], control[p.STAMP] + 1
        first = control[p.HEAD] * words
        copy(keys, first, rules, lifted, words)
        take(rules, lifted, rules, lift)
        card = last = rules[lift + p.STAGE]
        control[p.STAMP] = rules[card + p.MARK] = stamp
        while True:
            listed = rules[card + p.LISTED]
            if not listed:
                control[p.RESULT] = card
                return p.UNKNOWN_CARD
            control[p.WORK] += rules[listed] * words
            at = listed + 1
            for _ in range(rules[listed]):
                stage = rules[at + p.STAGE]
                if stage:
                    if rules[stage + p.MARK] != stamp and passes(rules, lifted, rules, at):
                        rules[stage + p.MARK], rules[last + p.NEXT] = stamp, stage
                        last = stage
                elif passes(rules, lifted, rules, at):
                    new = control[p.COUNT] * words
                    copy(rules, lifted, keys, new, words)
                    take(keys, new, rules, at)
                    if not is_same(keys, first, keys, new, words):
                        status = finish(control, keys, parents, table, index, rules, lift, at)
                        if status != p.GOING:
                            return status
                at += rules[at + p.SIZE]
            if card == last:
                rules[card + p.NEXT] = 0
                return p.GOING
            card = rules[card + p.NEXT]

    @inlined
    def expand(
        control: Pointer,
        keys: Pointer,
        parents: Pointer,
        table: Pointer,
        index: Pointer,
        rules: Pointer,
    ) -> Any:
        words = control[p.WORDS]
        first = control[p.HEAD] * words
        for driver in range(control[p.NEXT_DRIVER], 4 * control[p.DRIVERS], 4):
            code = keys[first + index[driver]] >> index[driver + 1] & index[driver + 2]
            listed = index[index[driver + 3] + code]
            if listed == 0:
                control[p.RESULT], control[p.NEXT_DRIVER] = index[driver + 3] + code, driver
                return p.UNKNOWN_RULES
            if control[p.WORK] > 0:
                control[p.NEXT_DRIVER] = driver
                return p.PAUSED
            at = listed + 1
            for _ in range(rules[listed]):
                if passes(keys, first, rules, at):
                    if rules[at + p.STAGE]:
                        status = carry(control, keys, parents, table, index, rules, at)
                    else:
                        copy(keys, first, keys, control[p.COUNT] * words, words)
                        take(keys, control[p.COUNT] * words, rules, at)
                        status = finish(control, keys, parents, table, index, rules, at, at)
                    if status != p.GOING:
                        control[p.NEXT_DRIVER] = driver
                        return status
                at += rules[at + p.SIZE]
        control[p.NEXT_DRIVER] = 0
        return p.GOING

    return expand


@inlined
def widen(control: Pointer, keys: Pointer) -> None:
    """Give each key the words that the rules have come to need."""
    words, narrow = control[p.NEW_WORDS], control[p.WORDS]
    if words > narrow:
        for state in range(control[p.COUNT] - 1, -1, -1):
            for word in range(words - 1, -1, -1):
                keys[state * words + word] = keys[state * narrow + word] if word < narrow else 0
        control[p.WORDS] = words


@inlined
def enqueue(
    control: Pointer,
    keys: Pointer,
    parents: Pointer,
    table: Pointer,
    index: Pointer,
    rules: Pointer,
) -> int:
    """With a LOG, a guard gives a label for a mode, and each move is noted there in `index`."""
    words, mode, count = control[p.WORDS], 0, control[p.COUNT]
    new = count * words
    if control[p.IS_JUDGED]:
        first, word, shift = control[p.HEAD] * words, control[p.MODE_WORD], control[p.MODE_SHIFT]
        before = keys[first + word] >> shift & control[p.MODE_ONES]
        mode = outcome(keys, first, rules, rules[rules[control[p.RULE] + p.GUARD] + before]) - 1
        if mode < 0 or not outcome(keys, new, rules, control[p.ALWAYS]):
            return p.GOING
        keys[new + word] ^= ((before ^ mode) & control[p.MODE_ONES]) << shift
    is_new = keep_if_new(control, keys, parents, table, words)
    if control[p.LOG]:
        if control[p.LOGGED] == control[p.MOST_LOGGED]:
            return p.FULL
        after = count if is_new else control[p.SEEN]
        index[control[p.LOG] + control[p.LOGGED]] = mode << 32 | after
        control[p.LOGGED] += 1
    elif not is_new:
        return p.GOING
    elif outcome(keys, new, rules, rules[control[p.TARGETS] + mode]):
        return p.FOUND
    return p.GOING if make_room(control, keys, table, words, 1) else p.FULL


@inlined
def recount(control: Pointer, keys: Pointer, parents: Pointer, table: Pointer) -> None:
    """Leave one key for each position, whatever its modes. That is the end of the search."""
    words, count = control[p.WORDS], control[p.COUNT]
    for slot in range(control[p.SLOTS]):
        table[slot] = 0
    control[p.COUNT] = 0
    for state in range(count):
        new = control[p.COUNT] * words
        copy(keys, state * words, keys, new, words)
        keys[new + control[p.MODE_WORD]] &= ~(control[p.MODE_ONES] << control[p.MODE_SHIFT])
        keep_if_new(control, keys, parents, table, words)


expand_in_order = expanding(enqueue)


def by_rules(
    control: Pointer,
    keys: Pointer,
    parents: Pointer,
    table: Pointer,
    index: Pointer,
    rules: Pointer,
) -> int:
    """Any packing."""
    if control[p.RECOUNT]:
        recount(control, keys, parents, table)
        return p.EXHAUSTED
    widen(control, keys)
    status = p.GOING if make_room(control, keys, table, control[p.WORDS], 1) else p.FULL
    while status == p.GOING:
        status = begin_state(control)
        if status == p.GOING:
            status = expand_in_order(control, keys, parents, table, index, rules)
        if status == p.GOING:
            if control[p.LOG]:  # No path will be asked for, so this is where its moves end.
                parents[control[p.HEAD]] = control[p.LOGGED]
            control[p.HEAD] += 1
    return status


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
    total, steps_only = control[p.DRIVERS], control[p.STEPS_ONLY]
    for car in range(total):
        for offset in range(-1, 9):
            fits = 0 <= offset <= cars[3 * car + 5]
            cells = cars[3 * car + 3] << offset * cars[3 * car + 4] if fits else -1
            covers[10 * car + 1 + offset] = cells
    while True:
        status = begin_state(control)
        if status != p.GOING:
            return status
        if not make_room(control, keys, table, 1, 7 * total):
            return p.FULL
        key = keys[control[p.HEAD]]
        before = keys[parents[control[p.HEAD]]]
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
                        keys[control[p.COUNT]] = after
                        if (
                            keep_if_new(control, keys, parents, table, 1)
                            and after & cars[1] == cars[2]
                        ):
                            return p.FOUND
                    if steps_only:
                        break
                    there += way
        control[p.HEAD] += 1


KERNELS = (by_rules, small_board)
