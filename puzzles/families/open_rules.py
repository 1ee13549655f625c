"""What a grid's rules can do in an empty corridor, and which rules cannot go with ports at all."""

from itertools import takewhile

from puzzles.errors import InputError, quoted
from puzzles.families.grid import Grid, Rewrite, read_rule
from puzzles.model.grid import WAYS, Cell


class OpenRules:
    """`guises` are the agent and what it turns into, such as an agent that stands on a target."""

    def __init__(self, grid: Grid) -> None:
        if grid.agent is None:
            raise InputError('"ports" with stubs need an agent; give its mark, as in agent = "@"')
        if grid.agent in grid.start:
            raise InputError('with ports the agent starts outside; take it off the "board"')
        self.grid, self.agent = grid, grid.agent
        self.empty = self._empty()
        self.guises = self._guises()
        self.in_corridors = grid.made_from(self.empty)

    def _refusal(self, rewrite: Rewrite, cause: str) -> InputError:
        text = next(t for t in self.grid.rules if rewrite in read_rule(t, self.grid.numbers))
        return InputError(f"rule {quoted(text)} {cause}, so it cannot go with ports")

    def _guises(self) -> frozenset[int]:
        """The fewest values of which each rule needs one and makes no more.

        None is there while the agent is outside, so none is on the board or fills a corridor.
        """
        rewrites = self.grid.rewrites
        made = {v for _, before, after in rewrites for v in after if v not in before}
        absent = made - {self.empty, *self.grid.start}
        if self.empty not in self.grid.start:  # Released files may have a rule that never applies.
            found = {self.agent, self.empty, *self.grid.start, *made}
            rewrites = [rewrite for rewrite in rewrites if found.issuperset(rewrite.before)]

        def fits(rewrite: Rewrite, guises: frozenset[int]) -> bool:
            before, after = (sum(v in guises for v in side) for side in rewrite[1:])
            return before >= max(after, 1)

        # Only another of the values that a rule needs can make it fit.
        tried, seen = [frozenset([self.agent])], set[frozenset[int]]()
        for guises in tried:
            if not (misfits := [rewrite for rewrite in rewrites if not fits(rewrite, guises)]):
                return guises
            hardest = min(misfits, key=lambda r: len(absent.intersection(r.before) - guises))
            for value in sorted(absent.intersection(hardest.before) - guises):
                if (more := guises | {value}) not in seen:
                    seen.add(more)
                    tried.append(more)
        if guises.isdisjoint(hardest.before):
            raise self._refusal(hardest, "can move something while the agent is outside")
        raise self._refusal(hardest, "makes a second agent")

    def _empty(self) -> int:
        """What the legend calls empty, or else the one thing that the agent walks over."""
        if "empty" in self.grid.words and self.grid.words.index("empty") != self.agent:
            return self.grid.words.index("empty")
        swaps = (r.before for r in self.grid.rewrites if r.after == r.before[::-1])
        floors = {v for run in swaps if len(run) == 2 and self.agent in run for v in run}
        if len(floors := floors - {self.agent}) != 1:
            raise InputError('a corridor is empty; call one mark of the "legend" empty')
        return floors.pop()

    def _is_clear(self, value: int) -> bool:
        return value in (self.agent, self.empty)

    def walks(self, step: Cell) -> bool:
        """Whether the agent can go along an empty corridor in this direction.

        If it can do so cell by cell, longer strides add nothing, and no distance matters.
        """
        strides = []
        for rewrite in self.grid.rewrites:
            way, before, after = rewrite
            sign = WAYS[way][0] * step[0] + WAYS[way][1] * step[1]
            if (sign or len(before) == 1) and all(map(self._is_clear, before)):
                if not all(map(self._is_clear, after)):
                    raise self._refusal(rewrite, "can leave something behind far outside")
                stride = self.agent in after and after.index(self.agent) - before.index(self.agent)
                strides += [rewrite] if sign * stride > 0 else []
        if strides and all(len(rewrite.before) > 2 for rewrite in strides):
            raise self._refusal(strides[0], "makes a corridor's length matter, with no single step")
        return bool(strides)

    def reach(self, out: Cell) -> int:
        """How many cells of a corridor one rule can cover together with a cell of the board."""
        outer_ends = [
            before[:0:-1] if WAYS[way] == out else before[:-1]
            for way, before, _ in self.grid.rewrites
            if WAYS[way] in (out, (-out[0], -out[1]))
        ]
        return max([1, *(len([*takewhile(self._is_clear, end)]) for end in outer_ends)])
