"""The numbers by which Python and the compiled kernels talk."""

# Places in the control block.
HEAD, COUNT, LAYER_END, DEPTH, SLOTS, RESULT = range(6)
MAX_DEPTH, STOP_AT, ROOM, WORDS, NEW_WORDS, DRIVERS, TARGETS, STEPS_ONLY = range(6, 14)
NEXT_DRIVER, SCRATCH, STAMP, MOST_FORCED, ENDLESS, WORK = range(14, 20)
RULE, IS_JUDGED, ALWAYS, MODE_WORD, MODE_SHIFT, MODE_ONES, RECOUNT = range(20, 27)
SEEN, LOG, LOGGED, MOST_LOGGED = range(27, 31)
CONTROL_SIZE = 31

# A rule begins with how far on its terms, its gaps and all of it end, and the card of its stage.
# Its GUARD is where it has a decision for each mode, on the state before it. That comes out as 0 if
# the move is forbidden, and otherwise as the next mode plus one.
TERMS_END, GAPS_END, SIZE, STAGE, GUARD, TERMS = range(6)
# The fork of a decision is a rule that only tests, and has its two ways on in their place.
PASSED, FAILED = STAGE, GUARD
# The numbers in each term and each gap of a rule.
TERM_SIZE, GAP_SIZE = 5, 4
# The card of a stage or a forced step has where its rules begin, or 0, and the next card in a
# queue. Its mark is the last carry that came to the stage, or the forced step's number.
LISTED, NEXT, MARK, NUMBER = range(4)

# Why a kernel returned. The RESULT of the last two is a place in the index, or a card.
GOING, PAUSED, FOUND, EXHAUSTED, BOUNDED, FULL, TOO_LONG, UNKNOWN_RULES, UNKNOWN_CARD = range(9)

# Best-first search has more places in the control block. Its scales begin at the last.
MADE, LEFT, STRIDE, BELOW, PRIORITY, CUT, HAS_LOST = range(CONTROL_SIZE, CONTROL_SIZE + 7)
BITS, RECORDS, HEAP, HEAP_ROOM, QUEUED = range(CONTROL_SIZE + 7, CONTROL_SIZE + 12)
NOTES, NOTE_SLOTS, SCALES = range(CONTROL_SIZE + 12, CONTROL_SIZE + 15)
# The weight of a position from which the goal cannot be reached, and a weight's shift in a record.
LOST, WEIGHT = 1 << 38, 24
# The numbers in a note about a carry.
NOTE = 8
