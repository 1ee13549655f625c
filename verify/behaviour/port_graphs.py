"""A game as a graph whose labels are events, by search or by composition: whichever is quick."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from puzzles.model.conditions import State
from puzzles.model.game import Game
from puzzles.model.ports import Event
from verify.answers import Limits, Stopped
from verify.automata import Edges
from verify.behaviour.outlines import from_outside
from verify.engines.compose.automata import BLOCKED, size
from verify.engines.compose.engine import SMALL_PIECE, confirm
from verify.engines.compose.network import Role, of_ports
from verify.engines.compose.ordering import composed
from verify.engines.search.listing import listed


class PortGraph(NamedTuple):
    """`numbers` gives the node of each start and, after a search, of every position."""

    numbers: Mapping[State, int]
    edges: list[Edges[str | None, int]]
    won: set[int]


def by_search(game: Game, events: Sequence[Event], limits: Limits) -> PortGraph:
    positions, edges = listed(game, events, limits)
    return PortGraph(positions, edges, positions.where(game.puzzle.winning))


def by_composition(game: Game, events: Sequence[Event], limits: Limits) -> PortGraph:
    """It shows the same events and wins as the game. Only its starts stand for positions."""
    assembly = composed(network := of_ports(game, events), limits)
    confirm(assembly, limits)
    whole = assembly.steps[-1].automaton
    numbers = dict.fromkeys(game.starts.values(), 0)
    graph = PortGraph(numbers, [[] for _ in range(size(whole))], set())
    for number, column in whole.items():
        role, name, _, _ = network.rules[number]
        leads = [(state, after) for state, after in enumerate(column) if after != BLOCKED]
        if role is Role.START:
            numbers[game.starts[name]] = column[0]
        elif role is Role.GOAL:
            graph.won.update(state for state, _ in leads)
        else:
            for state, after in leads:
                graph.edges[state].append((name, after))
    return graph


def port_graph(
    game: Game, events: Sequence[Event], limits: Limits, prefer_search: bool = False
) -> PortGraph:
    """Only the starts are sure to have `numbers`, since a large nest is taken in outline."""
    small, starts = from_outside(game, game.starts, limits.enforce)
    graph = _by_turns(small, events, limits, prefer_search)
    numbers = {game.starts[name]: graph.numbers[start] for name, start in starts.items()}
    return graph if small is game else graph._replace(numbers=numbers)


def _by_turns(
    game: Game, events: Sequence[Event], limits: Limits, prefer_search: bool
) -> PortGraph:
    """Search and composition take turns, with ever more memory.

    Memory, unlike time, gives the same choice on every run. A board or a lone walker favours
    search, and so does `prefer_search`, for those who would like to see the positions.
    """
    turns = [
        (by_search, 1 << 18),
        (by_composition, SMALL_PIECE),
        (by_search, 1 << 25),
        (by_composition, 1 << 25),
        (by_search, limits.budget),
    ]
    puzzle = game.puzzle
    favours_search = prefer_search or puzzle.walker or puzzle.graph() is None
    for method, memory in turns[2 if favours_search else 0 :]:
        try:
            return method(game, events, limits._replace(memory=min(memory, limits.budget)))
        except Stopped:
            limits.enforce()
    return by_composition(game, events, limits)
