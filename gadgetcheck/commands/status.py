"""Exit statuses."""

from collections.abc import Iterable

YES, NO, BAD_INPUT, UNKNOWN, BUG = range(5)
OF_VERDICT = {
    **dict.fromkeys(["solved", "proved", "holds-within-bound", "confirmed"], YES),
    **dict.fromkeys(["unsolvable", "refuted", "none-within-bound", "rejected"], NO),
    "unknown": UNKNOWN,
}


def worst(statuses: Iterable[int]) -> int:
    return max(statuses, key=(YES, UNKNOWN, NO, BAD_INPUT).index, default=YES)
