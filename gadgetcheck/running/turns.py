"""Shares one timeout among claims, of which nobody knows beforehand which are slow.

Each claim first gets a brief try, which finishes the quick ones. The rest then share the time
equally. A claim that was cut short begins again whenever it can have clearly more than before.
"""

# The brief tries take no more than this part of the time, unless they would be too brief for use.
PART_FOR_TRIES = 0.2
BRIEFEST_TRY = 0.1
CLEARLY_MORE = 1.25


class Turns:
    def __init__(self, claims: int, seconds: float) -> None:
        self.claims, self.tried = claims, 0
        self.brief = max(PART_FOR_TRIES * seconds / max(claims, 1), BRIEFEST_TRY)
        # The seconds that each claim had at its last turn, if that did not finish it.
        self.had: dict[int, float] = {}

    def next(self, left: float) -> tuple[int, float] | None:
        """Which claim is next, and for how many of the seconds that are left. Each gets a turn."""
        left = max(left, 0)
        if untried := self.claims - self.tried:
            number, self.tried = self.tried, self.tried + 1
            self.had[number] = 0
            seconds = min(self.brief, left / untried) if untried > 1 else self._share(left)
        elif seconds := self._share(left):
            number = min(self.had, key=self.had.__getitem__)
        else:
            return None
        self.had[number] = seconds
        return number, seconds

    def _share(self, left: float) -> float:
        """An equal share, among as many claims as would gain by it."""
        ranked = enumerate(sorted(self.had.values()), 1)
        return min((left / n for n, had in ranked if left / n > CLEARLY_MORE * had), default=0)

    def finish(self, number: int) -> None:
        del self.had[number]

    def is_finished(self, number: int) -> bool:
        return number < self.tried and number not in self.had
