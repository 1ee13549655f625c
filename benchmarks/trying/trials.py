"""Test the theorem on a whole random instance, in all three forms."""

from collections.abc import Iterable, Iterator
from itertools import islice
from random import Random
from typing import Any

from benchmarks.trying.censuses import Census, SharedCode, census
from benchmarks.trying.samples import small_instances
from gadgetcheck.reduction.chain import Chain
from gadgetcheck.reduction.construction import ROOT, Construction
from gadgetcheck.reduction.crossover import Crossover
from gadgetcheck.reduction.kit import Kit
from gadgetcheck.reduction.lifting import readings
from gadgetcheck.reduction.network import PlaneLogic
from gadgetcheck.reduction.planarising import Planarised
from puzzles.errors import InputError
from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.model.conditions import TRUE, Is, State, holds, leaves
from puzzles.model.game import Game, Restriction
from puzzles.model.puzzle import Puzzle
from verify.engines.deciding import decide
from verify.queries import Reach

MOST_VERTICES = 5
MOST_ORIENTATIONS = 12
MOST_STATES = 25_000


def run_trial(seed: int, kit: Kit | None = None) -> dict[str, Any]:
    compared = (compare(c.laid_out(tries=1), MOST_STATES) for c in _chains(seed, kit or Kit.load()))
    return {"seed": seed, **next(filter(None, compared))}


def keeps_verdict(seed: int, kit: Kit) -> bool:
    """A quicker trial, with no board: the graph has the instance's verdict, and solutions cross."""
    chain = next(_chains(seed, kit))
    assert chain.construction is not None
    of_logic, of_graph = _solution(chain.construction.logic), _solution(chain.graph)
    return (of_logic is None) == (of_graph is None) and _solutions_cross(chain, of_logic, of_graph)


def planarising_keeps_verdict(logic: ConstraintLogic, crossover: Crossover) -> bool:
    """The instance with crossovers is planar and has the same verdict, and solutions cross."""
    planarised = Planarised(logic, crossover)
    planar = PlaneLogic(planarised.logic).logic
    of_logic, of_planar = _solution(logic), _solution(planar)
    if of_logic is None or of_planar is None:
        return of_logic == of_planar
    lifted, projected = planarised.lift(of_logic), planarised.project(of_planar)
    return planar.won(planar.replay(lifted)) and logic.won(logic.replay(projected))


def _chains(seed: int, kit: Kit) -> Iterator[Chain]:
    """The seed's remainders choose the kind of instance, so any 12 in a row cover every kind."""
    solvable, free, with_or = seed % 2 == 0, seed // 2 % 2 == 0, seed % 3 == 0
    for wiring in small_instances(Random(seed), MOST_VERTICES, with_or):
        if (logic := _with_goal(wiring, solvable, free)) is None:
            continue
        try:
            chain = Chain.from_logic(logic, kit)
        except InputError:  # It is not planar, or an OR is not protected.
            continue
        assert chain.construction is not None
        if ("or" if with_or else "and") in _kinds(chain.construction) and not chain.planarised:
            yield chain


def _with_goal(logic: ConstraintLogic, solvable: bool, free: bool) -> ConstraintLogic | None:
    """Of the edges of the kind wanted, the one that takes longest to flip."""
    reached = list(islice(_reachable(Game.of(logic)), MOST_ORIENTATIONS + 1))
    if not 1 < len(reached) <= MOST_ORIENTATIONS:
        return None
    delays = {
        edge.name: next((number for number, state in enumerate(reached) if state[i]), 0)
        for i, edge in enumerate(logic.edges)
        if (edge.tail in logic.free) == free
    }
    goals = [name for name, delay in delays.items() if (delay > 0) == solvable]
    goal = max(goals, key=delays.__getitem__, default=None)
    return ConstraintLogic(logic.edges, logic.free, flip=goal) if goal else None


def compare(chain: Chain, most_states: int | None = None) -> dict[str, Any] | None:
    """Search each form on its own. None if the graph has more than `most_states`."""
    graph, construction, layout, *_ = chain
    assert construction is not None and layout is not None
    logic, board, code = construction.logic, layout.board, SharedCode(layout)
    if (of_graph := census(graph, code.graph, most_states)) is None:
        return None
    of_board = census(board, code.board)
    assert of_board is not None
    at_vertices = [s for s, hole in of_board.states.items() if hole in code.vertex_cells]
    shared = [{state & code.shared for state in each} for each in (of_graph.states, at_vertices)]
    expected, shown = _orientations(construction, of_graph)
    plays = {"ncl": _solution(logic), "graph": _solution(graph), "board": _solution(board)}
    checks = {
        "same_verdict": len({play is None for play in plays.values()}) == 1,
        "same_orientations": expected == shown,
        "same_states": shared[0] == shared[1] and len(of_graph.states) == len(at_vertices),
        "solutions_cross": _solutions_cross(chain, plays["ncl"], plays["board"]),
    }
    return {
        "edges": [str(edge) for edge in logic.edges],
        "free": sorted(logic.free),
        "flip": logic.flip,
        "goal_is_free": _goal_is_free(logic),
        "ors": _kinds(construction).count("or"),
        "graph_vertices": len(graph.vertices),
        "board_side": board.width,
        "verdicts": {form: "solved" if play else "unsolvable" for form, play in plays.items()},
        "lengths": {form: play and len(play) for form, play in plays.items()},
        "orientations": {"ncl": len(expected), "graph": len(shown)},
        "states": {
            "graph": len(of_graph.states),
            "board_at_vertices": len(at_vertices),
            "board": len(of_board.states),
        },
        **checks,
        "agree": all(checks.values()),
    }


def _kinds(construction: Construction) -> list[str]:
    return [construction.network.kinds[vertex] for vertex in construction.vertices]


def _goal_is_free(logic: ConstraintLogic) -> bool:
    return logic.edges[logic.index[str(logic.flip)]].tail in logic.free


def _solution(puzzle: Puzzle) -> tuple[str, ...] | None:
    answer = decide(Reach(Game.of(puzzle), puzzle.winning), "bfs")
    if answer.moves is None and not answer.unreachable:
        raise InputError("the search was stopped before it had an answer")
    return answer.moves


def _solutions_cross(
    chain: Chain, of_logic: Iterable[str] | None, of_result: Iterable[str] | None
) -> bool:
    assert chain.construction is not None
    result = chain.layout.board if chain.layout else chain.graph
    plays: list[tuple[Puzzle, list[str]]] = []
    try:
        plays += [(result, chain.lift(of_logic))] if of_logic else []
        plays += [(chain.construction.logic, chain.project(of_result))] if of_result else []
    except InputError:
        return False
    return all(puzzle.won(puzzle.replay(moves)) for puzzle, moves in plays)


def _reachable(game: Game) -> Iterator[State]:
    states = list(game.starts.values())
    seen = set(states)
    for state in states:
        yield state
        states += [after for _, after in game.successors(state) if after not in seen]
        seen.update(states[len(seen) :])


def _orientations(construction: Construction, of_graph: Census) -> tuple[set[State], set[State]]:
    """Those of the instance, and the graph's with the bubble in a corridor and no edge half turned.

    If the goal's tail is not free, the two only claim to agree until the goal flips.
    """
    logic, edges, reads = construction.logic, list(construction.edges), readings(construction)
    game, whole = Game.of(logic), _goal_is_free(logic)
    if not whole:
        game = game.restricted(Restriction(TRUE, frozenset([str(logic.flip)])))
    watched = {leaf[0] for each in reads.values() for leaf in leaves(each) if isinstance(leaf, Is)}
    graph, shown = construction.puzzle, set()
    corridors = {graph.place(door) for door in (ROOT, *construction.parents)}
    for state in of_graph.views(watched, graph.start, corridors):
        into = {dart: holds(reading, state) for dart, reading in reads.items()}
        in_scope = whole or not into[construction.network.winning_dart]
        if in_scope and all(into[2 * edge] or into[2 * edge + 1] for edge in edges):
            # An edge that reads in at both ends counts as 2, which no orientation has.
            shown.add(tuple(into[2 * edge] * (1 + into[2 * edge + 1]) for edge in edges))
    return {tuple(state[edge] for edge in edges) for state in _reachable(game)}, shown
