"""What machines, systems and open grids share: one agent, who starts outside."""

from collections.abc import Collection, Iterable, Mapping
from copy import copy
from types import MappingProxyType

from puzzles.errors import InputError, quoted
from puzzles.model.conditions import Condition, Is, State
from puzzles.model.gadget import Event, Port
from puzzles.model.game import Game
from puzzles.model.machines import Traversal
from puzzles.model.puzzle import Puzzle, Tabulated

OUTSIDE = "outside"
# The name of the assumption that a gadget with checks is never left broken.
CHECKS = "checks"
NONLOCAL = "nonlocal, since the agent must make the checks at the end"


def entering(port: str) -> str:
    return f"enter:{port}"


def leaving(port: str) -> str:
    return f"leave:{port}"


def leaking(port: str) -> str:
    return f"leak {port}: something other than the agent gets out by that port"


def caveats(puzzle: Puzzle, assuming_checks: bool = True) -> tuple[str, ...]:
    """What must be said beside anything that is found about the puzzle."""
    if not isinstance(puzzle, OpenPuzzle):
        return puzzle.caveats
    own = [NONLOCAL] if puzzle.checks and assuming_checks else []
    return tuple(dict.fromkeys([*puzzle.caveats, *own]))


def reserved_ways(puzzle: Puzzle) -> list[str]:
    ports = puzzle.reserved if isinstance(puzzle, OpenPuzzle) else ()
    return [way.name for port in ports for way in port.crossings]


def refuse_reserved(puzzle: Puzzle, names: Iterable[str]) -> None:
    ports = puzzle.reserved if isinstance(puzzle, OpenPuzzle) else ()
    for name in names:
        if name in (*(port.name for port in ports), *reserved_ways(puzzle)):
            cause = f"the port {quoted(name)} is reserved, so only the checks can use it"
            raise InputError(f"{cause}; name another, or take it out of reserved")


class OpenPuzzle(Tabulated):
    """A puzzle that brings its own ports. `agent` is the cell that says where the agent is."""

    agent: int
    away: Is
    has_forced_rules = False  # Even if, with every port open, none can ever apply.
    own_ports: tuple[Port, ...]
    named_states: Mapping[str, State] = MappingProxyType({})
    # Those of the file's [states] that say which state each part is in.
    states_by_parts: Mapping[str, State] = MappingProxyType({})
    # For each port, the states in which something other than the agent has got out by it.
    leaks: Mapping[str, Condition] = MappingProxyType({})
    checks: tuple[Traversal, ...] = ()
    # The ports that only the checks pass through, and a twin in which they are like the others.
    reserved: tuple[Port, ...] = ()
    unreserved: "OpenPuzzle | None" = None
    # The states that fail the checks. That has no meaning, and this is None, if the puzzle leaks.
    broken: frozenset[State] | None = frozenset()

    def reserve(self, names: Collection[str]) -> None:
        """Make dead ends of these ports. Call it before any move is looked up."""
        self.unreserved = copy(self)
        self.reserved = tuple(port for port in self.own_ports if port.name in names)
        self.own_ports = tuple(port for port in self.own_ports if port.name not in names)
        shut = {move(way) for way in reserved_ways(self) for move in (entering, leaving)}
        self.steps = [step for step in self.steps if step.name not in shut]

    def walled_up(self, game: Game, ways: Collection[str]) -> Game:
        """What else changes when the agent can neither enter nor leave by these ways."""
        return game

    @property
    def needs_walls(self) -> bool:
        """Whether walling up a port might allow a move, or change one."""
        return False

    def leak_events(self, starts: Iterable[State]) -> Iterable[Event]:
        """Those that play from these starts might show."""
        return ()
