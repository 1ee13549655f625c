"""What a symbolic engine reports as it goes."""

from collections.abc import Sequence
from typing import NamedTuple

from encoders.system import Clause


class Finding(NamedTuple):
    """No play shorter than `lower_bound` is bad. `play` is a start's literals and a bad play.

    `invariant` is inductive and excludes every bad state, and a fresh solver has confirmed that.
    """

    lower_bound: int = 0
    play: tuple[list[int], list[str]] | None = None
    invariant: Sequence[Clause] | None = None
