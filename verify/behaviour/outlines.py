"""A nested system in outline: each sub-system that nothing looks into stands for its machine.

A condition *sees* the parts whose states it reads, and those that touch a place that it names. A
rule about moves sees the parts that make them. While the agent walks in a sub-system without a
seen part, no condition changes and no rule can tell, so all that matters is which sequences of
traversals it allows. The outline therefore has a play of some kind exactly if the system has. Only
their lengths differ.

Sub-systems that are wired alike and start alike are worked out once, from the inside outwards.
"""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from itertools import chain, count, groupby
from typing import NamedTuple

from puzzles.errors import Stopped
from puzzles.families.systems import End, MachinePart, System
from puzzles.model.conditions import Condition, Is, Join, Not, State, equals, leaves
from puzzles.model.gadget import Gadget
from puzzles.model.game import Game
from puzzles.model.machines import Machine, Traversal
from puzzles.model.open_puzzle import entering, leaving
from puzzles.model.ports import Crossing
from puzzles.model.traversing import gates
from puzzles.text.limits import MAX_MOVES
from verify.automata import Listing, explore, shortest
from verify.behaviour.inclusion import MemoryCheck
from verify.behaviour.machines import compact
from verify.behaviour.visits import Ends, Visits
from verify.engines.search.space import space_of

# A system whose positions have no more cells than this in all is searched as it is.
FEW_CELLS, CELLS_OF_OVERHEAD = 500_000, 40
# A sub-system whose machine takes more to work out is left in its pieces.
MOST_BYTES_FOR_A_MACHINE = 64 << 20
MOST_REAL_MOVES = 1_000_000
BYTES_FOR_A_STEP = 300


class _TooLarge(Exception):
    pass


class _Piece(NamedTuple):
    """A machine, the place of each of its ports, and its state in each of the game's starts.

    If it stands for a sub-system, that is `system`, whose parts are the pieces `inside`.
    """

    name: str
    machine: Machine
    places: tuple[int, ...]
    starts: tuple[str, ...]
    system: System | None = None
    inside: "Sequence[_Piece]" = ()


class Outline:
    """`game` is that of the outline, and `starts` leads from the real starts to its own."""

    def __init__(self, real: Game, flat: System, pieces: Sequence[_Piece]) -> None:
        self._real, self._flat, self._pieces = real, flat, pieces
        opened = {port.name: flat.ports[port.name] for port in flat.own_ports}
        self._system = system = _joined(pieces, opened)
        self._places = {len(flat.places): len(system.places)} | {
            place: system.place_of[end]
            for piece, part in zip(pieces, system.parts, strict=True)
            for place, end in zip(piece.places, part.ends, strict=True)
        }
        system.goal = None if flat.goal is None else self.condition(flat.goal)
        self.starts = {
            start: _position(system, [p.starts[n] for p in pieces], self._places[start[flat.agent]])
            for n, start in enumerate(real.starts.values())
        }
        # Of several starts that look alike in outline, the first speaks for all.
        self._numbers: dict[State, int] = {}
        for number, start in enumerate(real.starts.values()):
            self._numbers.setdefault(self.starts[start], number)
        names = list(real.starts)
        starts = {names[number]: start for start, number in self._numbers.items()}
        rules = (rule._replace(when=self.condition(rule.when)) for rule in real.restrictions)
        self.game = Game(system, starts, tuple(rules), self.condition(real.always))

    def condition(self, real: Condition) -> Condition:
        """The same in the outline's cells. It must be one that the outline was made for."""
        if isinstance(real, Not):
            return Not(self.condition(real.part))
        if isinstance(real, Join):
            return Join(real.every, tuple(map(self.condition, real.parts)))
        assert isinstance(real, Is)
        if real.variable != self._flat.agent:
            return Is(self._system.cell_of[self._flat.parts[real.variable].name], real.values)
        places = (new for old, new in self._places.items() if old in real.values)
        return equals(self._system.agent, *places)

    def real_play(
        self, start: State, moves: Sequence[str], check: MemoryCheck
    ) -> tuple[State, tuple[str, ...]]:
        """The real start and moves that a play of the outline stands for."""
        number = self._numbers[start]
        stretches = _Unfolding(number, check).of(self._system, self._pieces, moves)
        return [*self._real.starts.values()][number], tuple(chain.from_iterable(stretches))


def is_large_nest(game: Game) -> bool:
    """Whether it is a system of systems, and plain search would not be over at once."""
    if not isinstance(flat := game.puzzle, System) or not any("." in p.name for p in flat.parts):
        return False

    def guard(table: Listing[int, str]) -> None:
        if len(table.nodes) * (len(flat.start) + CELLS_OF_OVERHEAD) > FEW_CELLS:
            raise _TooLarge

    space = space_of(game)
    try:
        explore(space.moves, map(space.pack, game.starts.values()), guard)
    except _TooLarge:
        return True
    return False


def outline_of(
    game: Game, check: MemoryCheck, conditions: Iterable[Condition] = (), moves: Iterable[str] = ()
) -> Outline | None:
    """For one who sees the ports, and these conditions and moves. None if nothing is hidden."""
    if not isinstance(flat := game.puzzle, System) or not game.starts:
        return None
    conditions = *conditions, game.always, flat.winning, *(rule.when for rule in game.restrictions)
    moves = *moves, *(move for rule in game.restrictions for move in rule.moves)
    seen = {flat.traversed[move][0] for move in moves if move in flat.traversed}
    places = {start[flat.agent] for start in game.starts.values()}
    for leaf in chain.from_iterable(map(leaves, conditions)):
        if not isinstance(leaf, Is):  # It is about whole positions.
            return None
        if leaf.variable == flat.agent:
            places.update(place for place in flat.values(flat.agent) if place in leaf.values)
        seen.add(leaf.variable)
    seen.update(cell for place in places - {len(flat.places)} for cell, _ in flat.ends_at(place))
    pieces = _Outlining(flat, [*game.starts.values()], seen, check).pieces(range(flat.agent), 0)
    is_flat = len(pieces) == len(flat.parts) and not any(piece.system for piece in pieces)
    return None if is_flat or _has_too_many_moves(pieces) else Outline(game, flat, pieces)


def from_outside(
    game: Game, named: Mapping[str, State], check: MemoryCheck
) -> tuple[Game, Mapping[str, State]]:
    """A game that shows the same at its ports and is quicker to search, and these states in it."""
    whole = game._replace(starts={**game.starts, **named})
    if not is_large_nest(game) or not (outline := outline_of(whole, check)):
        return game, named
    starts = {name: outline.starts[start] for name, start in game.starts.items()}
    return outline.game._replace(starts=starts), {n: outline.starts[s] for n, s in named.items()}


class OutlinedVisits(Visits):
    """It speaks of the real game and starts, but lists the positions of a large nest's outline."""

    def __init__(self, game: Game, gates: Mapping[str, Crossing], check: MemoryCheck) -> None:
        small, starts = from_outside(game, game.starts, check)
        super().__init__(small, gates, check)
        self.game, self._starts = game, {game.starts[name]: starts[name] for name in starts}

    def first(self, starts: Iterable[State]) -> Ends:
        return super().first(self._starts[start] for start in starts)


@lru_cache(maxsize=4)
def _worked_out(flat: System) -> dict[Hashable, tuple[System, list[Machine]] | None]:
    """The claims of one file share their sub-systems."""
    return {}


class _Outlining:
    """A sub-system is a run of cells whose names begin alike."""

    def __init__(
        self, flat: System, starts: Sequence[State], seen: set[int], check: MemoryCheck
    ) -> None:
        self.flat, self.starts, self.seen, self.check = flat, starts, seen, check
        self.paths = [part.name.split(".") for part in flat.parts]
        cells = ([flat.cell_of[end.part] for end in place.ends] for place in flat.places)
        self.spans = [(min(each), max(each)) for each in cells]
        self.open = {flat.ports[port.name] for port in flat.own_ports}

    def pieces(self, cells: range, depth: int) -> list[_Piece]:
        flat, found = self.flat, []
        for _, (first, *others) in groupby(cells, lambda cell: self.paths[cell][depth]):
            if len(self.paths[first]) == depth + 1:
                part, states = flat.parts[first], flat.states[first]
                places = tuple(flat.place_of[end] for end in part.ends)
                found.append(_Piece(*part, places, tuple(states[s[first]] for s in self.starts)))
                continue
            inside = self.pieces(own := range(first, first + len(others) + 1), depth + 1)
            name = ".".join(self.paths[first][: depth + 1])
            found += self._as_one(name, own, inside) if self.seen.isdisjoint(own) else inside
        return found

    def _as_one(self, name: str, cells: range, inside: list[_Piece]) -> list[_Piece]:
        """Its ports are the places that it shares with the rest, so a sealed one costs nothing."""
        places = [*dict.fromkeys(place for piece in inside for place in piece.places)]
        border = tuple(
            place
            for place in places
            if place in self.open or not all(cell in cells for cell in self.spans[place])
        )
        if not border:
            return []
        local = {place: number for number, place in enumerate(places)}
        wiring = tuple((p.machine, tuple(local[place] for place in p.places)) for p in inside)
        starts = [*zip(*(piece.starts for piece in inside), strict=True)]
        distinct = {start: number for number, start in enumerate(dict.fromkeys(starts))}
        key, known = (
            (wiring, tuple(map(local.get, border)), tuple(distinct)),
            _worked_out(self.flat),
        )
        if key not in known:
            known[key] = self._work_out(inside, border, distinct)
        if (found := known[key]) is None:
            return inside
        system, machines = found
        states = tuple(machines[distinct[start]].start for start in starts)
        return [_Piece(name, machines[0].having(states), border, states, system, inside)]

    def _work_out(
        self, inside: list[_Piece], border: Sequence[int], starts: Iterable[Sequence[str]]
    ) -> tuple[System, list[Machine]] | None:
        def guard(bytes_held: int) -> None:
            self.check(bytes_held)
            if bytes_held > MOST_BYTES_FOR_A_MACHINE:
                raise _TooLarge

        if _has_too_many_moves(inside):
            return None
        system = _joined(inside, {f"p{number}": place for number, place in enumerate(border, 1)})
        visits = Visits(Game.of(system), gates(Gadget(system, ports=system.own_ports)), guard)
        try:
            return system, compact(visits, [_position(system, start) for start in starts], {})
        except _TooLarge:
            return None


def _has_too_many_moves(pieces: Iterable[_Piece]) -> bool:
    return sum(len(piece.machine.transitions) for piece in pieces) > MAX_MOVES


def _joined(pieces: Sequence[_Piece], opened: Mapping[str, int]) -> System:
    parts = [MachinePart(piece.name, piece.machine) for piece in pieces]
    ends: dict[int, list[End]] = {}
    for piece, part in zip(pieces, parts, strict=True):
        for place, end in zip(piece.places, part.ends, strict=True):
            ends.setdefault(place, []).append(end)
    return System(parts, ends.values(), {name: ends[place][0] for name, place in opened.items()})


def _position(system: System, states: Sequence[str], place: int | None = None) -> State:
    values = (known.index(state) for known, state in zip(system.states, states, strict=True))
    return *values, len(system.places) if place is None else place


class _Unfolding:
    """Turns moves of pieces into real ones, for a play from the start with this number."""

    def __init__(self, start: int, check: MemoryCheck) -> None:
        self.start, self.check, self.count = start, check, 0
        self.successors = cache(lambda system, state: list(system.successors(state)))
        self.making = cache(self._making)

    def of(self, system: System, pieces: Sequence[_Piece], moves: Sequence[str]) -> list[list[str]]:
        """A stretch for each move. Entering and leaving stand for themselves."""
        stretches, turns = [[move] for move in moves], dict[int, list[int]]()
        for turn, move in enumerate(moves):
            if move in system.traversed:
                turns.setdefault(system.traversed[move][0], []).append(turn)
        for cell, own in turns.items():
            if (piece := pieces[cell]).system is None:
                # The system may be that of a twin, whose parts have other names.
                twin = system.parts[cell].name
                real = [[piece.name + moves[turn].removeprefix(twin)] for turn in own]
            else:
                real = self._within(piece, tuple(system.traversed[moves[t]][1] for t in own))
            for turn, stretch in zip(own, real, strict=True):
                stretches[turn] = stretch
        return stretches

    def _within(self, piece: _Piece, traversals: tuple[Traversal, ...]) -> list[list[str]]:
        """All are planned at once, since a choice in one may be needed by a later one."""
        system = piece.system
        assert system is not None
        start = _position(system, [each.starts[self.start] for each in piece.inside])
        moves = self.making(system, start, traversals)
        self.count += len(moves)
        if self.count > MOST_REAL_MOVES:
            raise Stopped("there is such a play, but it is too long to write out")
        visits: list[list[str]] = []
        entries = {*map(entering, system.ports)}
        for move, stretch in zip(moves, self.of(system, piece.inside, moves), strict=True):
            if move in entries:
                visits.append([])
            elif move in system.traversed:
                visits[-1] += stretch
        return visits

    def _making(self, system: System, start: State, traversals: Sequence[Traversal]) -> list[str]:
        steps = count()

        def following(node: tuple[int, State]) -> Iterator[tuple[str, tuple[int, State]]]:
            self.check(BYTES_FOR_A_STEP * next(steps))
            entry, exit = traversals[done := node[0]]
            for move, after in self.successors(system, node[1]):
                if move in system.traversed or move in (entering(entry), leaving(exit)):
                    yield move, (done + (move == leaving(exit)), after)

        route = shortest(following, [(0, start)], lambda node: node[0] == len(traversals))
        assert route is not None, "a machine allows just what its sub-system does"
        return route.labels
