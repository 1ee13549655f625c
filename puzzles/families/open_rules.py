"""What a grid's rules can do in an empty corridor, and which rules cannot go with ports at all."""

from collections.abc import Iterator
from itertools import takewhile

from puzzles.errors import InputError, quoted
from puzzles.families.grid import Grid
from puzzles.families.keys.patterns import ANY, Rewrite, read_rule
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
        self.wall = self._wall()

    def _text(self, rewrite: Rewrite) -> str:
        chosen = {text: read_rule(text, self.grid.numbers) for text in self.grid.rules}
        rules = (*self.grid.forcing.items(), *chosen.items())
        return quoted(next(text for text, rewrites in rules if rewrite in rewrites))

    def _refusal(self, rewrite: Rewrite, cause: str) -> InputError:
        return InputError(f"rule {self._text(rewrite)} {cause}, so it cannot go with ports")

    def _guises(self) -> frozenset[int]:
        """The fewest values of which each chosen rule needs one, and no rule makes more.

        None is there while the agent is outside, so none is on the board or fills a corridor.
        """
        rewrites = self.grid.all_rewrites
        made = {v for each in rewrites for v in each.after if v not in each.before}
        absent = made - {self.empty, *self.grid.start}
        if self.empty not in self.grid.start:  # Released files may have a rule that never applies.
            found = {ANY, self.agent, self.empty, *self.grid.start, *made}
            rewrites = [r for r in rewrites if found.issuperset(r.before) or not r.is_one_row]

        def fits(rewrite: Rewrite, guises: frozenset[int]) -> bool:
            before, after = (sum(v in guises for v in side) for side in rewrite[1:3])
            return before >= max(after, rewrite in self.grid.rewrites)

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
        if guises.isdisjoint(hardest.before) and hardest in self.grid.rewrites:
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

    def _wall(self) -> int | None:
        """What patterns of several rows see beside the corridors, and beyond the board."""
        if "wall" in self.grid.words:
            return self.grid.words.index("wall")
        for rewrite in (each for each in self.grid.all_rewrites if not each.is_one_row):
            if any(v != ANY and len(self.grid.made_from(v)) == 1 for v in rewrite.before):
                cause = f"rule {self._text(rewrite)} sees wall beside a corridor"
                raise InputError(f'{cause}; call one mark of the "legend" wall')
        return None

    def is_clear(self, value: int) -> bool:
        return value in (self.agent, self.empty, ANY)

    def _lines(self, rewrite: Rewrite, step: Cell) -> Iterator[list[tuple[int, int]]]:
        """Each line of the rule that can lie in an empty corridor, read in this direction."""
        lines: dict[int, list[tuple[int, int]]] = {}
        marks = sorted(rewrite.marks(), key=lambda m: m[0][0] * step[0] + m[0][1] * step[1])
        for (row, column), old, new in marks:
            lines.setdefault(column if step[0] else row, []).append((old, new))
        for line in lines.values() if len(lines) == 1 or not rewrite.is_one_row else ():
            beside = (pair for other in lines.values() if other is not line for pair in other)
            is_walled = all(old == new and old in (ANY, self.wall) for old, new in beside)
            if is_walled and all(self.is_clear(old) for old, _ in line):
                yield line

    def walks(self, step: Cell) -> bool:
        """Whether the agent can go along an empty corridor in this direction.

        If it can do so cell by cell, longer strides add nothing, and no distance matters.
        """
        strides, can_step = [], False
        for rewrite in self.grid.rewrites:
            for before, after in (zip(*line, strict=True) for line in self._lines(rewrite, step)):
                if not all(map(self.is_clear, after)):
                    raise self._refusal(rewrite, "can leave something behind far outside")
                stride = self.agent in after and after.index(self.agent) - before.index(self.agent)
                if stride > 0:
                    strides.append(rewrite)
                    can_step |= stride == 1 and (len(before) == 2 or not rewrite.is_one_row)
        if strides and not can_step:
            raise self._refusal(strides[0], "makes a corridor's length matter, with no single step")
        return can_step

    def forced_along(self, step: Cell) -> str | None:
        """A forced rule that fits in an empty corridor which runs this way, if there is one."""
        fitting = (each for each in self.grid.forced_rewrites if any(self._lines(each, step)))
        return next(map(self._text, fitting), None)

    def reach(self, out: Cell) -> int:
        """How many cells of a corridor one rule can cover together with a cell of the board."""
        reaches = [1]
        for rewrite in self.grid.all_rewrites:
            way, before, _, offsets = rewrite
            if not rewrite.is_one_row:
                depths = [row * out[0] + column * out[1] for row, column in offsets]
                reaches.append(max(depths) - min(depths))
            elif WAYS[way] in (out, (-out[0], -out[1])):
                outer_end = before[:0:-1] if WAYS[way] == out else before[:-1]
                reaches.append(len([*takewhile(self.is_clear, outer_end)]))
        return max(reaches)
