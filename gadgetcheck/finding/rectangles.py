"""Rectangles with ports on the border, under any rules that rewrite a straight run of cells."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from gadgetcheck.finding.family import Document, Draft, Family
from gadgetcheck.finding.watching import Watch
from gadgetcheck.finding.workspace import (
    LEAK,
    MOST_RULES,
    NONE,
    OUTSIDE,
    WORD_BITS,
    Workspace,
    refuse_beyond,
)
from puzzles.families.grid import Grid
from puzzles.families.open_rules import OpenRules
from puzzles.model.grid import SIDES, WAYS, Cell, cell_name

MOST_CELLS = 30


class Rules(NamedTuple):
    """A rewrite is a step, and the marks before and after along it. `guises` are the agent's.

    `marks` may be on a board, and no rule touches `wall`. Beyond a port lies a corridor of `empty`
    cells, as many as `reach` gives for the way out, along which the agent `walks` in some
    directions. With no `empty`, there is just the outside, which gives and takes any mark.
    """

    rewrites: tuple[tuple[Cell, str, str], ...]
    marks: str
    guises: str
    wall: str
    empty: str
    reach: Mapping[Cell, int]
    walks: frozenset[Cell]
    symmetric: bool

    @classmethod
    def of_grid(cls, grid: Grid) -> "Rules":
        opened, steps = OpenRules(grid), SIDES.values()
        mark = {value: each for each, value in reversed(grid.numbers.items())}
        rewrites = tuple(
            (WAYS[way], "".join(map(mark.__getitem__, old)), "".join(map(mark.__getitem__, new)))
            for way, old, new, _ in grid.rewrites
        )
        guises = "".join(mark[v] for v in (opened.agent, *sorted(opened.guises - {opened.agent})))
        named = {each for _, old, new in rewrites for each in old + new}
        read = {each for _, old, _ in rewrites for each in old}
        marks = [mark[value] for value in sorted(mark) if mark[value] not in guises]
        wall = next((each for each in marks if each not in read), "")
        return cls(
            rewrites,
            "".join(each for each in marks if each in named or each == wall),
            guises,
            wall,
            mark[opened.empty],
            {step: opened.reach(step) for step in steps},
            frozenset(filter(opened.walks, steps)),
            all((s, *rule[1:]) in rewrites for rule in rewrites if rule[1][1:] for s in steps),
        )


UNIT_RUSH_HOUR = Rules(
    tuple((step, f".{car}", f"{car}.") for step in SIDES.values() for car in "-|"[abs(step[0])]),
    marks="-|#",
    guises=".",
    wall="#",
    empty="",
    reach=dict.fromkeys(SIDES.values(), 0),
    walks=frozenset(SIDES.values()),
    symmetric=True,
)


class Frame(NamedTuple):
    height: int
    width: int
    clockwise: bool = True

    def rim(self) -> list[tuple[Cell, str]]:
        rows, columns = range(self.height), range(self.width)
        sides = [
            *(((0, column), "top") for column in columns),
            *(((row, self.width - 1), "right") for row in rows),
            *(((self.height - 1, column), "bottom") for column in reversed(columns)),
            *(((row, 0), "left") for row in reversed(rows)),
        ]
        return sides if self.clockwise else sides[::-1]


class RuleRow(NamedTuple):
    """With the agent at `slot`. The rest are the workspace's columns of these names."""

    slot: int
    exit: int
    mask: int = 0
    want: int = 0
    flip: int = 0
    through: int = 0


class Rectangles(Family[Frame]):
    """`finish` takes the rows, and the stub of each terminal."""

    unit = ("cell", "cells")
    kernel = "search_rectangles"

    def __init__(
        self, name: str, rules: Rules, watch: Watch, finish: Callable[[str, list[str]], Document]
    ) -> None:
        self.rules, self.watch, self.finish = rules, watch, finish
        self.scope = f"rectangles of {name}, with one stub on the border for each port, in order"
        if others := rules.guises[1:]:
            self.scope += f", and with no {' or '.join(others)} at the start"
        self.bits = max(len(rules.marks) - 1, len(rules.guises) - 1, 1).bit_length()
        self.largest = min(WORD_BITS // self.bits, MOST_CELLS)
        self.terminals = len(watch.terminals)
        while self._slots(Frame(1, self.largest)) > OUTSIDE:
            self.largest -= 1

    def _slots(self, shape: Frame) -> int:
        beyond = len(shape.rim()) * (1 + max(self.rules.reach.values()))
        return self.terminals + shape.height * shape.width + beyond

    def trees(self, size: int) -> Sequence[Frame]:
        """The squarest come first. Symmetric rules need no shape that is a turn of another."""
        shapes = [
            Frame(height, size // height) for height in range(1, size + 1) if not size % height
        ]
        if self.rules.symmetric:
            shapes = [shape for shape in shapes if shape.height <= shape.width]
        else:
            shapes += [shape._replace(clockwise=False) for shape in shapes]
        return sorted(shapes, key=lambda shape: shape.height + shape.width)

    def load(self, work: Workspace, tree: Frame) -> None:
        rim, rules = tree.rim(), self.rules
        self.watch.load(work)
        work["terminals"], work["sides"], work["fresh"] = self.terminals, len(rim), 1
        turns = 1 if not rules.symmetric else 4 if tree.height == tree.width else 2
        work["first_sides"] = len(rim) // turns
        work["cell_bits"], work["values"] = self.bits, len(rules.marks)
        work["wall"] = rules.marks.index(rules.wall) if rules.wall else NONE
        work["unknown"] = (1 << self.bits * tree.height * tree.width) - 1
        work["mate"][:], work["waiting"][:] = range(OUTSIDE + 1), NONE
        for slot, ((row, column), side) in enumerate(rim, self.terminals):
            out = SIDES[side]
            usable = not rules.walks.isdisjoint({out, (-out[0], -out[1])})
            work["mate"][slot] = NONE
            work["cell"][slot] = row * tree.width + column if usable else NONE
        table = sorted({*self._rules(tree)})
        refuse_beyond(len(table), MOST_RULES, "ways to apply the rules")
        for column_name in RuleRow._fields[1:]:
            work[column_name][: len(table)] = [getattr(rule, column_name) for rule in table]
        for number, rule in enumerate(table):
            if not number or table[number - 1].slot != rule.slot:
                work["first_rule"][rule.slot] = number
            work["last_rule"][rule.slot] = number + 1

    def _rules(self, shape: Frame) -> Iterator[RuleRow]:
        """Squares beyond the border are corridors. With none, the first stands for the outside."""
        rim, rules = shape.rim(), self.rules
        cells = [divmod(cell, shape.width) for cell in range(shape.height * shape.width)]
        slots = {cell: slot for slot, cell in enumerate(cells, self.terminals + len(rim))}
        side_of: dict[Cell, int] = {}
        for side, ((row, column), name) in enumerate(rim):
            (down, right), door = SIDES[name], self.terminals + side
            for depth in range(1, max(rules.reach[down, right], 1) + 1):
                side_of[square := (row + depth * down, column + depth * right)] = side
                slots[square] = self.terminals + len(rim) + len(slots) if rules.empty else door
            if rules.empty and (-down, -right) in rules.walks:
                yield RuleRow(door, slots[square])
            if rules.empty and (down, right) in rules.walks:
                yield RuleRow(slots[square], door)
        for row, column in slots:
            for (down, right), old, new in rules.rewrites:
                run = [(row + i * down, column + i * right) for i in range(len(old))]
                in_line = {side_of[each] for each in run if each in side_of}
                on_board = any(each not in side_of for each in run)
                if all(each in slots for each in run) and (on_board or len(in_line) == 1):
                    yield from self._rule(zip(run, old, new, strict=True), shape, slots, side_of)

    def _rule(
        self,
        changes: Iterator[tuple[Cell, str, str]],
        shape: Frame,
        slots: Mapping[Cell, int],
        side_of: Mapping[Cell, int],
    ) -> Iterator[RuleRow]:
        """The agent's own cell holds the number of its guise. Its slot says which cell that is."""
        marks, guises, empty = self.rules.marks, self.rules.guises, self.rules.empty
        here, there, leaks = [], [], False
        mask = want = flip = through = 0
        for square, old, new in changes:
            here += [slots[square]] * (old in guises)
            there += [slots[square]] * (new in guises)
            if square in side_of:
                through |= 1 << side_of[square]
                if empty and old not in (empty, guises[0]):
                    return
                leaks |= bool(empty) and new not in (empty, guises[0])
            else:
                shift = self.bits * (square[0] * shape.width + square[1])
                before, after = (max(marks.find(m), guises.find(m)) << shift for m in (old, new))
                mask |= (1 << self.bits) - 1 << shift
                want, flip = want | before, flip | before ^ after
        if len(here) == 1 and (leaks or there):
            yield RuleRow(here[0], LEAK if leaks else there[0], mask, want, flip, through)

    def draft(self, work: Workspace, tree: Frame, below: int) -> Draft | None:
        """A cell that no rule ever read becomes a wall, if it can."""
        rim, rules, size = tree.rim(), self.rules, tree.height * tree.width
        if size >= below:
            return None
        stubs = [rim[slot - self.terminals] for slot in work["mate"][: self.terminals]]
        read = {each for _, old, _ in rules.rewrites for each in old}
        floor = next(each for each in rules.marks if each in read)
        board = ""
        for cell in range(size):
            start, unknown = (int(work[name]) >> cell * self.bits for name in ("start", "unknown"))
            if not unknown & 1:
                board += rules.marks[start & (1 << self.bits) - 1]
            else:
                at_port = any(divmod(cell, tree.width) == square for square, _ in stubs)
                board += floor if at_port else rules.wall or floor
            board += "\n" * ((cell + 1) % tree.width == 0)
        return Draft(size, self.finish(board, [f"{cell_name(at)} {side}" for at, side in stubs]))
