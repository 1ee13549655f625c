"""Rush Hour in the order encoding.

beyond(car, cell)   the car's left or top end is at that cell of its lane, or past it
moves(car)          the car's place changes in this step
across(cell)        a horizontal car may sweep the cell in this step; otherwise a vertical one may

A car sweeps every cell between its old place and its new one, and no cell is swept twice. Cars
whose sweeps are disjoint commute, so a parallel step may move them all.
"""

from collections.abc import Sequence
from itertools import pairwise, product

from encoders.base import Encoder, Ladder
from encoders.system import NO, Clause, Valuation, simplified, then
from puzzles.families.rush_hour import RushHour
from puzzles.model.conditions import Is
from puzzles.model.grid import Cell, cell_name


class RushHourEncoder(Encoder):
    def build(self) -> None:
        assert isinstance(self.game.puzzle, RushHour)
        self.board = self.game.puzzle
        self.cars = self.board.cars
        self.lanes = _lanes(self.board)
        room = room_of(self.board)
        self.place = [self._ladder(i, *room[i]) for i in range(len(self.cars))]
        self.mobile = [i for i, place in enumerate(self.place) if place.rungs]

        self.cars_keep_their_order_in_a_lane()
        self.no_cell_is_swept_both_ways()
        self.a_car_moves_when_its_place_changes()
        if not self.system.parallel:
            self.step.at_most_one(self.system.actions)
        if self.board.metric == "slides":
            self.a_slide_costs_one()
        else:
            self.each_cell_costs_one()

    def _ladder(self, i: int, low: int, high: int) -> Ladder:
        car = self.cars[i]
        rungs = [
            self.latch(
                f"beyond({car.name}, {cell_name(car.lane_cell(at))})", Is(i, range(at, high + 1))
            )
            for at in range(low + 1, high + 1)
        ]
        ladder = Ladder(low, high, rungs)
        for clause in ladder.order():
            self.system.legal.append(clause)
            self.step.require(*map(then, clause))
        return ladder

    def values(self, variable: int) -> Sequence[int]:
        return range(self.place[variable].low, self.place[variable].high + 1)

    def cars_keep_their_order_in_a_lane(self) -> None:
        for behind, ahead in (pair for lane in self.lanes for pair in pairwise(lane)):
            for at in self.values(behind):
                pushes = self.place[behind].at_least(at)
                yields = self.place[ahead].at_least(at + self.cars[behind].length)
                self.system.legal += simplified([[-pushes, yields]])
                self.step.require(-pushes, then(yields))
                self.step.require(-then(pushes), yields)
                self.step.require(-then(pushes), then(yields))

    def no_cell_is_swept_both_ways(self) -> None:
        # A car covers a cell when its far end has reached it and its near end has not passed it.
        covers: dict[bool, dict[Cell, list[tuple[int, int]]]] = {True: {}, False: {}}
        for car, place in zip(self.cars, self.place, strict=True):
            for along in range(place.low, place.high + car.length):
                ends = place.at_least(along - car.length + 1), -place.at_least(along + 1)
                covers[car.horizontal].setdefault(car.lane_cell(along), []).append(ends)
        for cell, horizontal in covers[True].items():
            if vertical := covers[False].get(cell):
                across = self.step.raised_by(f"across({cell_name(cell)})", _sweeps(horizontal))
                for reached, not_passed in _sweeps(vertical):
                    self.step.require(-reached, -not_passed, -across)
                both = product(horizontal, vertical)
                self.system.legal += simplified([-a, -b, -c, -d] for (a, b), (c, d) in both)

    def a_car_moves_when_its_place_changes(self) -> None:
        for i in self.mobile:
            place = self.place[i]
            changes = [change for rung in place.rungs for change in _changes(rung)]
            moves = self.step.raised_by(f"moves({self.cars[i].name})", changes)
            self.system.actions.append(moves)
            for at in self.values(i):
                here, further = place.at_least(at), place.at_least(at + 1)
                self.step.require(-moves, -here, further, -then(here), then(further))

    def a_slide_costs_one(self) -> None:
        self.system.counters = [[moves] for moves in self.system.actions]
        if self.unwatched:
            self.system.wasteful = [(moves, moves) for moves in self.system.actions]

    def each_cell_costs_one(self) -> None:
        """A sequential step goes one cell. A parallel one goes any way, and pays for each rung."""
        for i, moves in zip(self.mobile, self.system.actions, strict=True):
            rungs = self.place[i].rungs
            if self.system.parallel:
                self.system.counters += [[self.step.raised_by("", _changes(r))] for r in rungs]
                continue
            for lower, upper in pairwise(rungs):
                self.step.require(-upper, then(lower))
                self.step.require(-then(upper), lower)
            back = self.step.raised_by("", [_changes(rung)[0] for rung in rungs])
            forth = self.step.raised_by("", [_changes(rung)[1] for rung in rungs])
            self.system.counters.append([moves])
            self.system.wasteful += [(back, forth), (forth, back)]

    def move(self, name: str) -> int:
        if (parsed := self.board.read_move(name)) is None:
            return NO
        i, distance = parsed
        place, ways = self.place[i], []
        for at in self.values(i):
            here = place.at_least(at), -place.at_least(at + 1)
            there = place.at_least(at + distance), -place.at_least(at + distance + 1)
            ways.append(self.step.all([*here, *map(then, there)]))
        return self.step.any(ways)

    def labels(self, true: Valuation) -> list[str]:
        names = []
        for i in self.mobile:
            distance = self.place[i].value(true, later=True) - self.place[i].value(true)
            if distance and self.board.metric == "slides":
                names.append(self.board.move_name(i, distance))
            elif distance:
                names += [self.board.move_name(i, 1 if distance > 0 else -1)] * abs(distance)
        return names


def _lanes(board: RushHour) -> list[list[int]]:
    lanes: dict[tuple[bool, int], list[int]] = {}
    for i, car in sorted(enumerate(board.cars), key=lambda each: each[1].offset):
        lanes.setdefault((car.horizontal, car.lane), []).append(i)
    return list(lanes.values())


def room_of(board: RushHour) -> list[list[int]]:
    """Each car's least and greatest offset, given the blocks and the cars of its own lane."""
    room, blocks = [[car.offset, car.offset] for car in board.cars], board.blocks
    for lane in _lanes(board):
        floor = 0
        for i in lane:
            car = board.cars[i]
            while room[i][0] > floor and car.lane_cell(room[i][0] - 1) not in blocks:
                room[i][0] -= 1
            floor = room[i][0] + car.length
        ceiling = board.width if board.cars[lane[0]].horizontal else board.height
        for i in reversed(lane):
            car = board.cars[i]
            while (end := room[i][1] + car.length) < ceiling and car.lane_cell(end) not in blocks:
                room[i][1] += 1
            ceiling = room[i][1]
    return room


def _changes(rung: int) -> list[Clause]:
    return [(rung, -then(rung)), (-rung, then(rung))]


def _sweeps(covers: list[tuple[int, int]]) -> list[Clause]:
    """Each end may meet its condition before the step or after it."""
    return [
        pair
        for reached, not_passed in covers
        for pair in dict.fromkeys(product((reached, then(reached)), (not_passed, then(not_passed))))
    ]
