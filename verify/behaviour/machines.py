"""Small machines that allow just the sequences of traversals that a gadget does.

They leave out idle visits, and have a > c wherever they have a > b and then b > c. A state takes
the name of a position in `labels` that allows just what it does, if there is one.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import count
from typing import NamedTuple

from puzzles.errors import InputError
from puzzles.families.machines import LoneMachine
from puzzles.files.order import UNORDERED, port_order
from puzzles.model.conditions import State, any_of
from puzzles.model.gadget import Gadget
from puzzles.model.game import Game
from puzzles.model.machines import Machine, Transition, Traversal, listed
from puzzles.model.open_puzzle import OpenPuzzle, leaking
from puzzles.model.traversing import game_from, gates, resting_states, why_no_traversals
from verify.automata import difference, explore, minimise
from verify.behaviour.visits import Ends, Visits

# Parts and checks are worked out while a file is read, where no limit of the user's is known.
MOST_BYTES = 1 << 30
# Looking for a machine with choices takes a search from every position that a visit can end in.
MOST_ENDS_TRIED = 200


class Leak(NamedTuple):
    """A play in which something other than the agent gets into the corridor of `port`."""

    port: str
    moves: list[str]
    visits: list[str]

    def __str__(self) -> str:
        return (
            f"{leaking(self.port)}, after {listed(self.visits)} (the moves {' '.join(self.moves)})"
        )


def check_memory(bytes_held: int) -> None:
    if bytes_held > MOST_BYTES:
        raise InputError("it has too many positions to work out its machine; split it into parts")


def first_leak(visits: Visits, starts: Iterable[State]) -> Leak | None:
    puzzle = visits.game.puzzle
    if not isinstance(puzzle, OpenPuzzle) or not puzzle.leaks:
        return None
    leaked = any_of(puzzle.leaks.values())
    play = visits.play(map(visits.number, starts), visits.meeting(leaked))
    if play is None:
        return None
    port = next(p for p, leak in puzzle.leaks.items() if visits.meeting(leak)(play.last))
    return Leak(port, play.labels, visits.traversals(play.labels))


def machine_of(gadget: Gadget, state: str | None = None) -> Machine:
    """The machine that the gadget stands for, less its broken states. A leak is refused."""
    return machines_of(gadget, [state])[0]


def machines_of(gadget: Gadget, states: Sequence[str | None]) -> list[Machine]:
    """One for each of these named states. They differ only in their starts."""
    if cause := why_no_traversals(gadget):
        raise InputError(cause)
    puzzle, games = gadget.puzzle, [game_from(gadget, state) for state in states]
    starts = [start for game in games for start in game.starts.values()]
    assumes = bool(gadget.document.get("assume"))
    if isinstance(puzzle, LoneMachine) and not (puzzle.reserved or assumes):
        broken = [
            name for name, each in puzzle.named_states.items() if each in (puzzle.broken or ())
        ]
        machine = puzzle.machine.without(broken)
        return [machine._replace(start=puzzle.states[0][start[0]]) for start in starts]
    visits, named = Visits(games[0], gates(gadget), check_memory), resting_states(gadget, games[0])
    unchecked = isinstance(puzzle, OpenPuzzle) and puzzle.broken is None
    if leak := first_leak(visits, named.values() if unchecked else starts):
        raise InputError(f"{leak}; mend that first")
    if (order := port_order(gadget)) is None:
        raise InputError(UNORDERED)
    return [each._replace(ports=tuple(order)) for each in compact(visits, starts, named)]


def deterministic(machine: Machine) -> Machine:
    """The smallest deterministic machine with the same sequences."""
    puzzle = LoneMachine(machine)
    visits = Visits(Game.of(puzzle), gates(Gadget(puzzle, ports=puzzle.own_ports)), check_memory)
    return minimal(visits, puzzle.start, {machine.start: puzzle.start, **puzzle.named_states})


def minimal(visits: Visits, start: State, labels: Mapping[str, State] | None = None) -> Machine:
    """The smallest deterministic machine."""
    return _Classes(visits, [start], labels or {}).machines(lambda ends: [ends])[0]


def compact(visits: Visits, starts: Sequence[State], labels: Mapping[str, State]) -> list[Machine]:
    """The same or, if that has fewer states, one with the agent's useful choices; from each start.

    A deterministic machine needs a state for every set of positions that the agent can choose from.
    """
    classes = _Classes(visits, starts, labels)
    without_choices = classes.machines(lambda ends: [ends])
    if len(spots := {spot for ends in classes.of for spot in ends}) > MOST_ENDS_TRIED:
        return without_choices
    classes = _Classes(visits, starts, labels, (frozenset([spot]) for spot in spots))
    edges = classes.edges.__getitem__

    @cache
    def is_outdone(one: int, by: int) -> bool:
        return one != by and not difference(edges, one, edges, by)

    def useful(ends: Ends) -> list[Ends]:
        singles = (visits.first([p]) for p in sorted(visits.position(n) for n, _ in ends))
        choices = {classes.of[single]: single for single in singles}
        return [choices[n] for n in choices if not any(is_outdone(n, by) for by in choices)]

    return min(without_choices, classes.machines(useful), key=lambda each: len(each[0].states))


class _Classes:
    """`of` gives two sets of positions the same number exactly if they allow the same sequences."""

    def __init__(
        self,
        visits: Visits,
        starts: Sequence[State],
        labels: Mapping[str, State],
        more: Iterable[Ends] = (),
    ) -> None:
        self.visits, self.firsts = visits, [visits.first([start]) for start in starts]
        self.named = {name: visits.first([position]) for name, position in labels.items()}
        table = explore(visits.after, [*self.firsts, *self.named.values(), *more])
        classes, self.edges = minimise(table.edges, visits.hold)
        self.of = dict(zip(table.nodes, classes, strict=True))

    def machines(self, choices: Callable[[Ends], list[Ends]]) -> list[Machine]:
        """`choices` splits where a traversal can end into the machine's next states."""
        # The first set that is met speaks for its class.
        met = {self.of[first]: first for first in self.firsts}

        def traversals(number: int) -> Iterator[tuple[Traversal, int]]:
            for traversal, ends in self.visits.after(met[number]):
                for choice in choices(ends):
                    met.setdefault(self.of[choice], choice)
                    yield traversal, self.of[choice]

        states = explore(traversals, list(met))
        taken = {self.of[ends]: name for name, ends in reversed(self.named.items())}
        spare = (name for n in count(1) if (name := f"q{n}") not in self.named)
        names = [taken.get(number) or next(spare) for number in states.nodes]
        transitions = tuple(
            Transition(source, entry, exit, names[target])
            for source, row in zip(names, states.edges, strict=True)
            for (entry, exit), target in row
            if (entry, source) != (exit, names[target])
        )
        starts = (names[states.numbers[self.of[first]]] for first in self.firsts)
        return [Machine(self.visits.ports, start, transitions) for start in starts]
