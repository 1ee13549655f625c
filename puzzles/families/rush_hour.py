"""Rush Hour on any rectangle, with fixed blocks.

Cell i of a state is car i's offset along its lane: the column of its left end, or the row of its
top. Each car leads its own slides.
"""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import product
from typing import Any, Self

from puzzles.errors import InputError, quoted, unknown
from puzzles.families.keys.boards import read_word, remark_on_full
from puzzles.families.keys.lettered import Car, read_cars, usual_special
from puzzles.model.conditions import Condition, Is, Not, Outside, State, all_of, equals
from puzzles.model.grid import SIDES, Cell, cell_name, read_cell
from puzzles.model.mutants import Mutant
from puzzles.model.puzzle import Atoms, Move, Puzzle, look_up
from puzzles.model.steps import Changes
from puzzles.text.documents import Table
from puzzles.wording import fits

__all__ = ["METRICS", "Car", "RushHour"]
METRICS = ("slides", "steps")
# Written as `special` for a board without a special car.
NO_SPECIAL = ""


@lru_cache(maxsize=1 << 16)
def _keeps_off(car: int, length: int, along: int) -> Is:
    return Is(car, Outside(along - length + 1, along))


@lru_cache(maxsize=1 << 12)
def _move_name(car: str, distance: int) -> str:
    return f"{car}{distance:+d}"


@lru_cache(maxsize=1 << 12)
def _name_and_distance(move: str) -> tuple[str, int]:
    match = re.fullmatch(r"(.*)([+-][1-9][0-9]{0,5})", move, re.S)
    return (match[1], int(match[2])) if match else ("", 0)


class RushHour(Puzzle):
    kind = "rush-hour"
    keys = ("board", "size", "cars", "blocks", "special", "exit", "metric")
    # What an importer chose where the file left it open.
    warnings: tuple[str, ...] = ()

    def __init__(
        self,
        height: int,
        width: int,
        cars: Iterable[Car],
        blocks: Iterable[Cell] = (),
        special: str | None = None,
        exit: str = "right",
        metric: str = "slides",
        title: str = "",
    ) -> None:
        self.height, self.width = height, width
        self.cars = tuple(cars)
        self.blocks = frozenset(blocks)
        self.special, self.exit, self.metric, self.title = special, exit, metric, title
        self.start = tuple(car.offset for car in self.cars)
        self.index = {car.name: i for i, car in enumerate(self.cars)}
        self._rooms: dict[int, range] = {}
        self._places: dict[tuple[int, int], tuple[list[Cell], list[Cell]]] = {}
        self._in_row: dict[int, list[int]] = {}
        self._in_column: dict[int, list[int]] = {}
        for i, car in enumerate(self.cars):
            if car.horizontal:
                self._in_row.setdefault(car.row, []).append(i)
            else:
                self._in_column.setdefault(car.column, []).append(i)
        if metric not in METRICS:
            raise unknown("metric", metric, METRICS)
        if exit not in SIDES:
            raise unknown("exit", exit, SIDES)
        if len(self.index) < len(self.cars):
            twice = next(car for i, car in enumerate(self.cars) if self.index[car.name] != i)
            raise InputError(f"two cars are named {quoted(twice.name)}; rename one")
        if collision := self._collision(self.start):
            raise InputError(collision)
        if special is not None:
            self.goal = self._touches_exit(special)

    def _touches_exit(self, special: str) -> Condition:
        i = look_up("car", special, self.index)
        if not self.cars[i].can_leave(self.exit):
            raise InputError(
                f"the special car {special} cannot move towards the {self.exit} edge; "
                "name another car with --special or another side with --exit"
            )
        return equals(i, 0 if self.exit in ("left", "top") else self.values(i)[-1])

    def values(self, variable: int) -> range:
        car = self.cars[variable]
        return range((self.width if car.horizontal else self.height) - car.length + 1)

    def cell_name(self, cell: int) -> str:
        return self.cars[cell].name

    def value_name(self, cell: int, value: int) -> str:
        return cell_name(self.cars[cell].lane_cell(value))

    def lead(self, cell: int, value: int) -> list[Move]:
        furthest = 1 if self.metric == "steps" else max(self.height, self.width)
        return [move for way in (-1, 1) for move in self._slides(cell, value, way, 1, furthest)]

    def _slides(self, i: int, offset: int, way: int, least: int, most: int) -> list[Move]:
        """Those within the car's room. Cars that could be on a square ahead must keep off it."""
        (name, _, _, _, length), room = self.cars[i], self.room(i)
        moves, needs = [], [equals(i, offset)]
        for distance in range(1, most + 1):
            if offset not in room or (moved := offset + way * distance) not in room:
                break
            row, column = self.cars[i].lane_cell(moved + (length - 1) * (way > 0))
            lanes = (self._in_row.get(row, ()), column), (self._in_column.get(column, ()), row)
            for lane, along in lanes:
                for j in lane:
                    theirs, size = self.room(j), self.cars[j].length
                    if j != i and theirs[0] <= along < theirs[-1] + size:
                        needs.append(_keeps_off(j, size, along))
            if distance >= least:
                moves.append(Move(_move_name(name, way * distance), tuple(needs), ((i, moved),)))
        return moves

    def room(self, i: int) -> range:
        """The offsets that the blocks and the cars of its own lane leave to a car."""
        if i not in self._rooms:
            car = self.cars[i]
            lane = self._in_row[car.row] if car.horizontal else self._in_column[car.column]
            waiting = sorted(lane, key=self.start.__getitem__, reverse=True)
            side, begin = self.width if car.horizontal else self.height, 0
            for end in (*(n for n in range(side) if car.lane_cell(n) in self.blocks), side):
                between = []
                while waiting and self.start[waiting[-1]] < end:
                    between.append(waiting.pop())
                slack = end - begin - sum(self.cars[j].length for j in between)
                for j in between:
                    self._rooms[j] = range(begin, begin + slack + 1)
                    begin += self.cars[j].length
                begin = end + 1
        return self._rooms[i]

    def leading(self, state: Sequence[int]) -> Iterable[int]:
        """The cars with an empty square at one end. On a large board, few have."""
        places = [*map(self._place, range(len(state)), state)]
        covered = {square for under, _ in places for square in under}
        return [i for i, (_, ends) in enumerate(places) if not covered.issuperset(ends)]

    def _place(self, i: int, offset: int) -> tuple[list[Cell], list[Cell]]:
        """The squares under the car, and those at its ends that are no edge or block."""
        if (i, offset) not in self._places:
            car, lane = self.cars[i], self.values(i)
            ends = ((offset - 1, offset - 1), (offset + 1, offset + car.length))
            beyond = {car.lane_cell(along) for moved, along in ends if moved in lane}
            self._places[i, offset] = car.cells(offset), [*(beyond - self.blocks)]
        return self._places[i, offset]

    def worth_trying(self, state: Sequence[int], name: str | None = None) -> Iterable[Move]:
        """A long lane has many slides, so a replay makes only the one that it is asked for."""
        if name is None:
            return super().worth_trying(state)
        i, distance = self.read_move(name) or (0, 0)
        far = abs(distance)
        return self._slides(i, state[i], distance // far, far, far) if far else ()

    def effect(self, state: Sequence[int], name: str) -> Changes | None:
        """The same as by its step, in a fraction of the time, for the replays of a database."""
        if (read := self.read_move(name)) is None:
            return None
        (i, distance), cars = read, self.cars
        _, horizontal, row, column, length = cars[i]
        first = state[i] + (length if distance > 0 else distance)
        end = first + abs(distance)
        if first < 0 or end > (self.width if horizontal else self.height):
            return None
        lane, own, crossing = (
            (row, self._in_row, self._in_column)
            if horizontal
            else (column, self._in_column, self._in_row)
        )
        for j in own[lane]:
            if first - cars[j].length < state[j] < end:
                return None
        for along in range(first, end):
            if ((lane, along) if horizontal else (along, lane)) in self.blocks:
                return None
            for j in crossing.get(along, ()):
                if 0 <= lane - state[j] < cars[j].length:
                    return None
        return ((i, state[i] + distance),)

    def leaders_of(self, name: str) -> Iterable[int]:
        return (self.read_move(name) or ())[:1]

    @cached_property
    def leaders(self) -> Sequence[int]:
        """A car can only ever move if a square at one end is empty, or under a car that can."""
        places = [*map(self._place, range(len(self.start)), self.start)]
        covered = {square: i for i, (under, _) in enumerate(places) for square in under}
        waiting_for: dict[int | None, list[int]] = {}
        for i, (_, ends) in enumerate(places):
            for square in ends:
                waiting_for.setdefault(covered.get(square), []).append(i)
        freed = waiting_for.pop(None, [])
        for i in freed:
            freed += waiting_for.pop(i, [])
        return sorted(set(freed))

    def in_steps(self) -> "RushHour | None":
        if self.metric == "steps":
            return None
        return RushHour(self.height, self.width, self.cars, self.blocks, metric="steps")

    def move_name(self, car: int, distance: int) -> str:
        return _move_name(self.cars[car].name, distance)

    def all_moves(self) -> Iterator[str]:
        for i in range(len(self.cars)):
            furthest = 1 if self.metric == "steps" else self.values(i)[-1]
            for distance in range(1, furthest + 1):
                yield self.move_name(i, -distance)
                yield self.move_name(i, distance)

    def read_move(self, move: str) -> tuple[int, int] | None:
        """The car and the signed distance, or None if this is not the name of a move."""
        name, distance = _name_and_distance(move)
        if not distance or name not in self.index or (self.metric == "steps" and abs(distance) > 1):
            return None
        return self.index[name], distance

    def fault(self, state: State) -> str | None:
        for i, car in enumerate(self.cars):
            low, high = sorted((car.offset, state[i]))
            in_lane = self._in_row[car.row] if car.horizontal else self._in_column[car.column]
            if any(car.lane_cell(along) in self.blocks for along in range(low, high)) or any(
                (self.start[i] < self.start[j]) != (state[i] < state[j]) for j in in_lane
            ):
                return f"car {car.name} has jumped over a block or a car in its lane"
        return self._collision(state)

    def may_begin(self, cells: Sequence[int]) -> bool:
        *earlier, last = (car.cells(at) for car, at in zip(self.cars, cells, strict=False))
        return all(map(set(last).isdisjoint, (self.blocks, *earlier)))

    def _collision(self, state: State) -> str | None:
        taken = dict.fromkeys(self.blocks, "a fixed block")
        for car, offset in zip(self.cars, state, strict=True):
            name, horizontal, row, column, length = car
            lane = row if horizontal else column
            lanes, side = (self.height, self.width) if horizontal else (self.width, self.height)
            if length < 1:
                return f"car {name} has length {length}; a car covers at least one cell"
            if not (0 <= lane < lanes and 0 <= offset <= side - length):
                return f"car {name} sticks out of the {self.height}x{self.width} board"
            for along in range(offset, offset + length):
                if (cell := (lane, along) if horizontal else (along, lane)) in taken:
                    return f"car {name} overlaps {taken[cell]} at {cell_name(cell)}"
                taken[cell] = name
        return None

    def atoms(self) -> Atoms:
        return {
            "at(car, cell)": lambda car, cell: equals(*self.in_lane(car, cell)),
            "beyond(car, cell)": self._beyond,
            "covers(car, cell)": lambda car, cell: self._covers(*self.in_lane(car, cell)),
            "holds(cell, car)": lambda cell, car: self._covers(*self.in_lane(car, cell)),
            "empty(cell)": self._empty,
        }

    def in_lane(self, name: str, cell: str) -> tuple[int, int]:
        """The car's number, and how far along its lane the cell is."""
        i = look_up("car", name, self.index)
        row, column = read_cell(cell, self.height, self.width)
        along = column if self.cars[i].horizontal else row
        if self.cars[i].lane_cell(along) != (row, column):
            raise InputError(f"{cell} is not in the lane of car {name}")
        return i, along

    def _beyond(self, name: str, cell: str) -> Condition:
        i, along = self.in_lane(name, cell)
        return Is(i, range(along, len(self.values(i))))

    def _covers(self, i: int, along: int) -> Condition:
        return Is(i, range(along - self.cars[i].length + 1, along + 1))

    def _empty(self, name: str) -> Condition:
        row, column = read_cell(name, self.height, self.width)
        if (row, column) in self.blocks:
            raise InputError(f"{name} is a fixed block, so it is never empty")
        covering = [self._covers(i, column) for i in self._in_row.get(row, ())]
        covering += [self._covers(i, row) for i in self._in_column.get(column, ())]
        return all_of(Not(covers) for covers in covering)

    @classmethod
    def read(cls, document: Table) -> Self:
        special, side = document.get("special", str), read_word(document, "exit") or "right"
        height, width, cars, blocks = read_cars(document, special)
        if "goal" in document:
            if special or "exit" in document:
                raise document.error("give either goal.reach, or special and exit", "reach")
        elif special is None:
            special = usual_special(cars, (height, width), side)
            if not special and "claims" not in document and "ports" not in document:
                able = [car.name for car in cars if car.can_leave(side)]
                choice = f" (one of {', '.join(able)})" if 0 < len(able) <= 12 else ""
                advice = 'call it A or X, or name it with special = "..."'
                raise InputError(f"there is no special car; {advice}{choice}")
        if not special and "exit" in document:
            document.warn("exit has no effect without a special car; remove it", "exit")
        metric = read_word(document, "metric") or "slides"
        board = cls(height, width, cars, blocks, special or None, side, metric)
        if "board" in document and board.is_full:
            remark_on_full(document, set(document.need("board", str)), [special or ""])
        return board

    @property
    def is_full(self) -> bool:
        return len(self.blocks) + sum(car.length for car in self.cars) == self.height * self.width

    def data(self) -> dict[str, Any]:
        goal = (
            {"special": self.special, "exit": self.exit}
            if self.special
            else {"special": NO_SPECIAL}
        )
        drawn = (
            {"board": "".join(f"{row}\n" for row in self.lettered())} if self.is_drawable else None
        )
        return goal | {"metric": self.metric} | (drawn or self._listed(self.cars, self.blocks))

    def _listed(self, cars: Iterable[Car], blocks: Iterable[Cell]) -> dict[str, Any]:
        size, fixed = f"{self.height}x{self.width}", [*map(cell_name, sorted(blocks))]
        return {"size": size, "cars": [*map(str, cars)], "blocks": fixed}

    @property
    def is_drawable(self) -> bool:
        """Whether a lettered grid gives back these very cars, in this order."""
        names = list(self.index)
        return (
            self.height > 1
            and names == sorted(names)
            and all(len(n) == 1 and n.isalpha() and n.isascii() and n not in "xo" for n in names)
            and all(car.length > 1 for car in self.cars)
        )

    def lettered(self, block: str = "x") -> list[str]:
        width = max(map(len, self.index), default=1)
        grid = [[".".ljust(width)] * self.width for _ in range(self.height)]
        pieces = [(block, self.blocks), *((car.name, car.cells(car.offset)) for car in self.cars)]
        for name, cells in pieces:
            for row, column in cells:
                grid[row][column] = name.ljust(width)
        return [(" " * (width > 1)).join(row).rstrip() for row in grid]

    def describe(self) -> tuple[str, list[str]]:
        goal = f"; {self.special} must touch the {self.exit} edge" if self.special else ""
        rows = self.lettered("#") if fits(self.height, self.width) else []
        return f"Rush Hour, {self.height}x{self.width}{goal}", [f"  {row}" for row in rows]

    def mutants(self, document: Mapping[str, Any]) -> Iterator[Mutant]:
        kept = {"board": None, "special": self.special or NO_SPECIAL}
        for car in self.cars:
            if car.name != self.special:
                others = [other for other in self.cars if other != car]
                yield Mutant(f"drop car {car.name}", kept | self._listed(others, self.blocks))
        covered = {cell for car in self.cars for cell in car.cells(car.offset)}
        for cell in product(range(self.height), range(self.width)):
            if cell not in covered:
                verb = "drop the" if cell in self.blocks else "add a"
                changed = self._listed(self.cars, self.blocks ^ {cell})
                yield Mutant(f"{verb} block at {cell_name(cell)}", kept | changed)
