"""Any open gadget with one agent or bubble, seen as a gadget of the motion-planning framework."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from puzzles.conditions import State, any_of, holds
from puzzles.errors import InputError, quoted, unknown
from puzzles.gadget import Gadget
from puzzles.game import Game
from puzzles.motion.machines import Machine, Passage, Traversal, listed
from puzzles.motion.minimising import compact, minimal
from puzzles.motion.open_puzzle import OpenPuzzle, leaking
from puzzles.motion.order import UNORDERED, port_order
from puzzles.motion.visits import Gate, Guard, Visits

# Parts and checks are worked out while a file is read, where no limit of the user's is known.
MOST_BYTES = 1 << 30


class Leak(NamedTuple):
    """A play in which something other than the agent gets into the corridor of `port`."""

    port: str
    moves: list[str]
    visits: list[str]

    def __str__(self) -> str:
        return (
            f"{leaking(self.port)}, after {listed(self.visits)} (the moves {' '.join(self.moves)})"
        )


def modestly(bytes_held: int) -> None:
    if bytes_held > MOST_BYTES:
        raise InputError("it has too many positions to work out its machine; split it into parts")


def has_one_agent(gadget: Gadget) -> bool:
    """Whether what passes through the ports is one agent, or one bubble."""
    alone = isinstance(gadget.puzzle, OpenPuzzle) or gadget.puzzle.walker is not None
    return alone and all(crossing.inward is None for crossing in gadget.crossings)


def why_no_traversals(gadget: Gadget) -> str | None:
    """Why one cannot speak of this gadget's traversals, or None if one can."""
    if not gadget.ports:
        return "it has no ports, so nothing can traverse it"
    if not has_one_agent(gadget):
        return "traversals need just one agent or bubble that comes and goes; try behaves_as"
    if gadget.puzzle.goal is not None:
        return "it has a goal, which no traversal shows; remove the goal"
    return None


def is_away(gadget: Gadget, state: State) -> bool:
    if isinstance(gadget.puzzle, OpenPuzzle):
        return holds(gadget.puzzle.away, state)
    assert gadget.puzzle.walker is not None
    value, places = gadget.puzzle.walker
    return value not in state[:places]


def gates(gadget: Gadget, apart: Collection[str] = ()) -> dict[str, Gate]:
    """A port is one place, unless `apart` names one of its several ways through."""
    found: dict[str, Gate] = {}
    for port in gadget.ports:
        if any(way.name in apart for way in port.crossings):
            found |= {way.name: Gate(way.enter, way.leave) for way in port.crossings}
        else:
            enter = frozenset(move for way in port.crossings for move in way.enter)
            leave = frozenset(move for way in port.crossings for move in way.leave)
            found[port.name] = Gate(enter, leave)
    return found


def passage(gadget: Gadget, among: Collection[str], traversal: Traversal) -> Passage:
    """A port whose ways are told apart `among` these gates stands for any of them."""
    ways = {port.name: [way.name for way in port.crossings] for port in gadget.ports}
    return Passage(*(frozenset([name] if name in among else ways[name]) for name in traversal))


def game_from(gadget: Gadget, state: str | None = None) -> Game:
    """Play from one named state, by default the first start, in which the agent is outside."""
    name = gadget.starts[0] if state is None else state
    if name not in gadget.states:
        raise unknown("state", name, gadget.states)
    if not gadget.states[name]:
        raise InputError(f"the state {quoted(name)} cannot be played")
    position = gadget.states[name][name]
    if not is_away(gadget, position):
        raise InputError(f"in the state {quoted(name)} the agent or bubble is not outside")
    if not (game := gadget.game().starting({name: position})).starts:
        raise InputError(f"the state {quoted(name)} fails its checks or breaks an assumption")
    return game


def first_leak(visits: Visits, starts: Iterable[State]) -> Leak | None:
    puzzle = visits.game.puzzle
    if not isinstance(puzzle, OpenPuzzle) or not puzzle.leaks:
        return None
    leaked = any_of(puzzle.leaks.values())
    play = visits.play(map(visits.number, starts), lambda n: holds(leaked, visits.positions[n]))
    if not play:
        return None
    port = next(p for p, leak in puzzle.leaks.items() if holds(leak, visits.positions[play[-1][1]]))
    moves = [move for move, _ in play[1:]]
    return Leak(port, moves, visits.traversals(moves))


def resting_states(gadget: Gadget, game: Game) -> dict[str, State]:
    """The named states in which the agent is outside, beginning with the game's starts."""
    named = {name: each[name] for name, each in gadget.states.items() if each}
    legal = {n: s for n, s in named.items() if is_away(gadget, s) and holds(game.always, s)}
    return {**game.starts, **legal}


def machine_of(gadget: Gadget, state: str | None = None, guard: Guard = modestly) -> Machine:
    """The machine that the gadget stands for, less its broken states. A leak is refused."""
    from puzzles.families.machines import LoneMachine

    if cause := why_no_traversals(gadget):
        raise InputError(cause)
    puzzle, game = gadget.puzzle, game_from(gadget, state)
    (start,) = game.starts.values()
    if isinstance(puzzle, LoneMachine) and len(gadget.assumptions) == bool(puzzle.checks):
        broken = [
            name for name, each in puzzle.named_states.items() if each in (puzzle.broken or ())
        ]
        return puzzle.machine._replace(start=puzzle.states[0][start[0]]).without(broken)
    visits, named = Visits(game, gates(gadget), guard), resting_states(gadget, game)
    unchecked = isinstance(puzzle, OpenPuzzle) and puzzle.broken is None
    if leak := first_leak(visits, named.values() if unchecked else [start]):
        raise InputError(f"{leak}; mend that first")
    if (order := port_order(gadget)) is None:
        raise InputError(UNORDERED)
    return compact(visits, start, named)._replace(ports=tuple(order))


def deterministic(machine: Machine, guard: Guard = modestly) -> Machine:
    """The smallest deterministic machine with the same sequences. Idle visits are left out."""
    from puzzles.families.machines import LoneMachine

    puzzle = LoneMachine(machine)
    visits = Visits(Game.of(puzzle), gates(Gadget(puzzle, ports=puzzle.own_ports)), guard)
    return minimal(visits, puzzle.start, {machine.start: puzzle.start, **puzzle.named_states})
