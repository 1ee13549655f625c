"""Any open gadget with one agent or bubble, seen as a gadget of the motion-planning framework."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from puzzles.errors import InputError, quoted, unknown
from puzzles.model.conditions import State, holds
from puzzles.model.gadget import Gadget
from puzzles.model.game import Game
from puzzles.model.machines import Passage, Traversal
from puzzles.model.open_puzzle import OpenPuzzle
from puzzles.model.ports import Crossing

# In a pattern, None stands for any traversals, or none.
Pattern = Sequence[Passage | None]


class Simulated(NamedTuple):
    """The other side of `simulates`. Its gates have the names of the claiming gadget's."""

    name: str
    gadget: Gadget
    game: Game
    gates: Mapping[str, Crossing]


class Traversing(NamedTuple):
    """What a claim says of traversals: a pattern, or else another side.

    `misorder` says how the two sides' ports go round differently, if they do and that matters.
    """

    gates: Mapping[str, Crossing]
    pattern: Pattern = ()
    other: Simulated | None = None
    any_order: bool = False
    misorder: str | None = None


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


def unreserved(gadget: Gadget) -> Gadget:
    """The gadget as its checks find it, with every port open."""
    if isinstance(gadget.puzzle, OpenPuzzle) and (twin := gadget.puzzle.unreserved):
        return replace(gadget, puzzle=twin, ports=twin.own_ports)
    return gadget


def gates(gadget: Gadget, apart: Collection[str] = ()) -> dict[str, Crossing]:
    """Where traversals begin and end. A port is one place, unless `apart` names a way of it."""
    found: dict[str, Crossing] = {}
    for port in gadget.ports:
        is_apart = any(way.name in apart for way in port.crossings)
        found |= {way.name: way for way in (port.crossings if is_apart else [port.as_one_way])}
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


def resting_states(gadget: Gadget, game: Game) -> dict[str, State]:
    """The named states in which the agent is outside, beginning with the game's starts."""
    named = {name: each[name] for name, each in gadget.states.items() if each}
    legal = {n: s for n, s in named.items() if is_away(gadget, s) and holds(game.always, s)}
    return {**game.starts, **legal}
