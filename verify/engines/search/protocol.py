"""The numbers by which Python and the compiled kernels talk."""

# Places in the control block.
HEAD, COUNT, LAYER_END, DEPTH, SLOTS, RESULT = range(6)
MAX_DEPTH, STOP_AT, ROOM, WORDS, NEW_WORDS, DRIVERS, TARGETS, STEPS_ONLY = range(6, 14)
CONTROL_SIZE = 14

# The numbers in each term and each gap of a rule.
TERM_SIZE, GAP_SIZE = 5, 4

# Why a kernel returned.
GOING, PAUSED, FOUND, EXHAUSTED, BOUNDED, FULL, UNKNOWN_RULES = range(7)
