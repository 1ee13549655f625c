"""Every state of a graph and of its board, written in one code so that the sets can be compared.

A state is an integer with two bits for each variable, which hold a board's symbol. The low bits are
those that graph and board share: each vertex's car, and the car in the first corner of each lane,
which shows the lane's direction. Listing a board's states as tuples would take far too long.
"""

from collections.abc import Mapping
from typing import NamedTuple

from gadgetcheck.reduction.layout.board import Layout
from puzzles.families.tokens import EMPTY, TokenPuzzle
from puzzles.families.unit_rush_hour import FIXED, HORIZONTAL, SPECIAL, VERTICAL
from puzzles.model.conditions import Is, State

BITS, ONES = 2, 3


class Field(NamedTuple):
    shift: int
    codes: Mapping[int, int]

    def of(self, value: int) -> int:
        return self.codes[value] << self.shift


class Census(NamedTuple):
    """`states` maps each state that a play reaches, up to its first win, to the bubble's place."""

    fields: dict[int, Field]
    states: dict[int, int]

    def views(self, variables: set[int], start: State, places: set[int]) -> set[State]:
        """The states with the bubble in these places. Other variables are as at the start."""
        mask, found = sum(ONES << self.fields[variable].shift for variable in variables), set()
        for packed in {state & mask for state, place in self.states.items() if place in places}:
            state = list(start)
            for variable in variables:
                shift, codes = self.fields[variable]
                state[variable] = next(v for v in codes if codes[v] == packed >> shift & ONES)
            found.add(tuple(state))
        return found


class SharedCode:
    def __init__(self, layout: Layout) -> None:
        graph, board = layout.graph, layout.board
        cars = dict.fromkeys(range(1, graph.special_token), VERTICAL) | {EMPTY: EMPTY}
        cars |= {graph.special_colour or 0: HORIZONTAL, graph.special_token: SPECIAL}
        pairs = [(place, layout.cells[name], cars) for place, name in enumerate(graph.vertices)]
        self.vertex_cells = {row * board.width + column for _, (row, column), _ in pairs}
        hidden = []
        for (edge, size, counter), lane in zip(graph.bundles, layout.lanes, strict=True):
            assert size == 1 and counter is not None, f"{edge} is not a single arrow"
            bends = zip(lane, lane[1:], lane[2:], strict=False)
            if corner := next((b for a, b, c in bends if a[0] != c[0] and a[1] != c[1]), None):
                car = board.start[corner[0] * board.width + corner[1]]
                pairs.append((counter, corner, {1: car, 0: HORIZONTAL + VERTICAL - car}))
            else:
                hidden.append((counter, {0: 0, 1: 1}))
        self.shared = (1 << BITS * len(pairs)) - 1
        codes = [*((variable, code) for variable, _, code in pairs), *hidden]
        self.graph = {variable: Field(BITS * n, code) for n, (variable, code) in enumerate(codes)}
        cells = [row * board.width + column for _, (row, column), _ in pairs]
        cells += [cell for cell, car in enumerate(board.start) if car != FIXED]
        plain = {car: car for car in range(FIXED)}
        self.board = {cell: Field(BITS * n, plain) for n, cell in enumerate(dict.fromkeys(cells))}


def census(puzzle: TokenPuzzle, fields: dict[int, Field], most: int | None = None) -> Census | None:
    """None if the puzzle has more than `most` states."""
    rules = {place: _rules(puzzle, fields, place) for place in fields if place < puzzle.places}
    assert isinstance(puzzle.goal, Is)
    goal = fields[puzzle.goal.variable]
    goal_mask, won = ONES << goal.shift, goal.of(puzzle.special_token)
    start = sum(field.of(puzzle.start[variable]) for variable, field in fields.items())
    states, pending = {start: puzzle.start.index(EMPTY)}, [start]
    while pending:
        if (state := pending.pop()) & goal_mask != won:
            for mask, want, flip, tail in rules[states[state]]:
                if state & mask == want and (after := state ^ flip) not in states:
                    states[after] = tail
                    pending.append(after)
        if most is not None and len(states) > most:
            return None
    return Census(fields, states)


def _rules(
    puzzle: TokenPuzzle, fields: dict[int, Field], head: int
) -> list[tuple[int, int, int, int]]:
    """For each move into the empty `head`: bits to test, their value, bits to flip, the tail."""
    rules = []
    for _, tail, _, colour, counter, turn in puzzle.tracks_into(head):
        for token in puzzle.tokens_of(colour):
            mask, want = ONES << fields[tail].shift, fields[tail].of(token)
            flip = want | fields[head].of(token)
            if counter is not None:
                arrow = fields[counter]
                mask, want = mask | ONES << arrow.shift, want | arrow.of(int(turn < 0))
                flip |= arrow.of(0) ^ arrow.of(1)
            rules.append((mask, want, flip, tail))
    return rules
