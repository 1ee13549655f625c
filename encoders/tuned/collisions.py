"""Rush Hour in which cars pass through each other, but for the collisions that it is told of.

beyond(car, at)   before each step: the car's offset is at least `at`
moves(car)        the car's place changes in this step
across(cell)      a horizontal car may sweep the cell in this step; otherwise a vertical one may

Every real plan is a plan here, at no greater cost. So a least cost here is a lower bound, and a
cheapest plan that happens to hit nothing is a shortest solution. Variables are made only for the
cars and offsets that some collision names, which on a wide board are few.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple

from encoders.system import NO, YES, Valuation, simplified
from encoders.tuned.rush_hour import room_of
from encoders.unrolling import Formula
from puzzles.errors import InputError, quoted
from puzzles.families.rush_hour import RushHour
from puzzles.model.conditions import Is
from puzzles.model.grid import Cell, cell_name


class Crossing(NamedTuple):
    """The car may sweep the cell only while no car of the other direction does."""

    car: int
    cell: Cell


class Following(NamedTuple):
    """Once the car `behind` reaches the offset `at`, the one `ahead` of it is clear of it."""

    behind: int
    ahead: int
    at: int


Lesson = Crossing | Following


class Collisions:
    """Plans of `horizon` parallel steps. `costs` gains a group of literals for each new cost."""

    def __init__(self, board: RushHour, target: Is, formula: Formula, horizon: int) -> None:
        self.board, self.cars, self.formula, self.horizon = board, board.cars, formula, horizon
        self.room = room_of(board)
        self.costs: list[list[int]] = []
        self._rungs: dict[int, dict[int, list[int]]] = {}
        self._moves: dict[int, list[int]] = {}
        self._across: dict[Cell, list[int]] = {}
        self._parked = {
            cell: i for i, car in enumerate(self.cars) for cell in car.cells(car.offset)
        }
        car, wanted = target
        for at in board.values(car):
            if at not in wanted:
                self._require([-self.beyond(car, at)[-1], self.beyond(car, at + 1)[-1]])

    def _require(self, *clauses: list[int]) -> None:
        self.formula.extend(simplified(clauses))

    def _in_each_step(self) -> list[int]:
        return [self.formula.variable() for _ in range(self.horizon)]

    def beyond(self, car: int, at: int) -> list[int]:
        """A literal for each time. Rungs are made outwards from the start, with none left out."""
        (low, high), start = self.room[car], self.board.start[car]
        if not low < at <= high:
            return [YES if at <= low else NO] * (self.horizon + 1)
        rungs = self._rungs.setdefault(car, {})
        for new in range(start + 1, at + 1) if at > start else range(start, at - 1, -1):
            if new not in rungs:
                rungs[new] = [YES if new <= start else NO, *self._in_each_step()]
                for lower, upper in ((new - 1, new), (new, new + 1)):
                    if lower in rungs and upper in rungs:
                        pairs = zip(rungs[lower], rungs[upper], strict=True)
                        self._require(*([below, -above] for below, above in pairs))
                self._a_change_is_paid_for(car, rungs[new])
        return rungs[at]

    def _a_change_is_paid_for(self, car: int, rung: list[int]) -> None:
        """In slides a car pays once in a step, and in steps it pays for each rung."""
        if car not in self._moves or self.board.metric == "steps":
            self._moves[car] = self._in_each_step()
            self.costs.append(self._moves[car])
        for moves, (now, later) in zip(self._moves[car], pairwise(rung), strict=True):
            self._require([moves, -now, later], [moves, now, -later])

    def learn(self, lesson: Lesson) -> None:
        if isinstance(lesson, Following):
            pushes = self.beyond(lesson.behind, lesson.at)
            yields = self.beyond(lesson.ahead, lesson.at + self.cars[lesson.behind].length)
            for t in range(self.horizon):
                self._require(*([-p, y] for p, y in product(pushes[t : t + 2], yields[t : t + 2])))
            return
        car, cell = self.cars[lesson.car], lesson.cell
        along, way = (cell[1], 1) if car.horizontal else (cell[0], -1)
        reached = self.beyond(lesson.car, along - car.length + 1)
        passed = self.beyond(lesson.car, along + 1)
        if cell not in self._across:
            self._across[cell] = self._in_each_step()
        for t, across in enumerate(self._across[cell]):
            ends = product(reached[t : t + 2], passed[t : t + 2])
            self._require(*([-has_reached, gone, way * across] for has_reached, gone in ends))

    def _routes(self, true: Valuation) -> dict[int, list[int]]:
        """The offset at each time of every car that moves."""
        routes = {}
        for car, rungs in self._rungs.items():
            times = list(zip(*rungs.values(), strict=True))[1:]
            route = [self.board.start[car], *(min(rungs) - 1 + sum(map(true, t)) for t in times)]
            if len(set(route)) > 1:
                routes[car] = route
        return routes

    def faults(self, true: Valuation) -> list[Lesson]:
        """What rules out each collision in this plan."""
        routes, found = self._routes(true), list[Lesson]()
        for t in range(self.horizon):
            spans = {car: sorted(route[t : t + 2]) for car, route in routes.items()}
            sweeping: dict[Cell, list[int]] = {}
            for i, (least, most) in spans.items():
                for along in range(least, most + self.cars[i].length):
                    cell = self.cars[i].lane_cell(along)
                    if cell not in sweeping:
                        parked = self._parked.get(cell)
                        sweeping[cell] = [] if parked is None or parked in routes else [parked]
                    for j in sweeping[cell]:
                        found += self._against(i, j, cell, spans)
                    sweeping[cell].append(i)
        return list(dict.fromkeys(found))

    def _against(self, i: int, j: int, cell: Cell, spans: dict[int, list[int]]) -> Iterator[Lesson]:
        if self.cars[i].horizontal != self.cars[j].horizontal:
            yield from (Crossing(i, cell), Crossing(j, cell))
            return
        behind, ahead = sorted((i, j), key=self.board.start.__getitem__)
        furthest = spans.get(behind, [self.board.start[behind]])[-1]
        nearest = spans.get(ahead, [self.board.start[ahead]])[0]
        for at in range(max(nearest - self.cars[behind].length + 1, 0), furthest + 1):
            yield Following(behind, ahead, at)

    def plan(self, true: Valuation) -> list[str]:
        routes, names = self._routes(true), []
        for t, (car, route) in product(range(self.horizon), routes.items()):
            distance = route[t + 1] - route[t]
            if distance and self.board.metric == "slides":
                names.append(self.board.move_name(car, distance))
            elif distance:
                names += [self.board.move_name(car, distance // abs(distance))] * abs(distance)
        return names

    def words(self, lesson: Lesson) -> list[str]:
        car = self.cars[lesson[0]]
        if isinstance(lesson, Crossing):
            return [car.name, cell_name(lesson.cell)]
        return [car.name, cell_name(car.lane_cell(lesson.at)), self.cars[lesson.ahead].name]

    def lesson(self, words: Sequence[str]) -> Lesson:
        if len(words) in (2, 3):
            i, along = self.board.in_lane(*words[:2])
            if len(words) == 2:
                return Crossing(i, self.cars[i].lane_cell(along))
            j, _ = self.board.in_lane(words[2], words[1])
            behind, ahead = self.cars[i], self.cars[j]
            if behind.horizontal == ahead.horizontal and behind.offset < ahead.offset:
                return Following(i, j, along)
        raise InputError(f"{quoted(' '.join(words))} is no collision on this board")
