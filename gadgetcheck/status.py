"""Exit statuses."""

from collections.abc import Iterable

YES, NO, BAD_INPUT, UNKNOWN, BUG = range(5)
OF_VERDICT = {
    "solved": YES,
    "proved": YES,
    "holds-within-bound": YES,
    "unsolvable": NO,
    "none-within-bound": NO,
    "refuted": NO,
    "unknown": UNKNOWN,
}


def worst(statuses: Iterable[int]) -> int:
    return max(statuses, key=(YES, UNKNOWN, NO, BAD_INPUT).index, default=YES)
