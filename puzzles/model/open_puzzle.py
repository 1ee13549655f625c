"""What machines, systems and open grids share: one agent, who starts outside."""

from collections.abc import Collection, Iterable, Mapping
from types import MappingProxyType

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
    return (*puzzle.caveats, NONLOCAL) if puzzle.checks and assuming_checks else puzzle.caveats


class OpenPuzzle(Tabulated):
    """A puzzle that brings its own ports. `agent` is the cell that says where the agent is."""

    agent: int
    away: Is
    own_ports: tuple[Port, ...]
    named_states: Mapping[str, State] = MappingProxyType({})
    # For each port, the states in which something other than the agent has got out by it.
    leaks: Mapping[str, Condition] = MappingProxyType({})
    checks: tuple[Traversal, ...] = ()
    # The states that fail the checks. That has no meaning, and this is None, if the puzzle leaks.
    broken: frozenset[State] | None = frozenset()

    def walled_up(self, game: Game, ways: Collection[str]) -> Game:
        """What else changes when the agent can neither enter nor leave by these ways."""
        return game

    @property
    def needs_walls(self) -> bool:
        """Whether walling up a port might allow a move."""
        return False

    def leak_events(self) -> Iterable[Event]:
        return ()
