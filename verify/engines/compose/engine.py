"""The `compose` engine, and the confirmed compositions that others build on."""

from verify.answers import Answer, EngineError, Limits, Stopped
from verify.engines.compose.checking import agrees
from verify.engines.compose.network import of_query
from verify.engines.compose.ordering import composed
from verify.engines.compose.pieces import Assembly
from verify.engines.compose.plays import play_to_a_goal
from verify.queries import Query

NOT_SHORTEST = "composition finds a play, but not the shortest"
# The bytes that a piece may take when composition is merely given a try.
SMALL_PIECE = 1 << 22


def answer(query: Query, limits: Limits) -> Answer:
    try:
        assembly = composed(of_query(query), limits, until_ruled_out=True)
        if assembly.rules_out_the_goal:
            confirm(assembly, limits)
            return Answer("compose", unreachable=True)
        start, moves = play_to_a_goal(assembly, limits)
    except Stopped as stop:
        return Answer("compose", stopped=str(stop))
    if limits.max_moves is not None and len(moves) > limits.max_moves:
        return Answer("compose", stopped=f"{NOT_SHORTEST}, and its own has {len(moves)} moves")
    return Answer("compose", 0, start, moves, stopped=NOT_SHORTEST)


def briefly(query: Query, limits: Limits) -> Answer:
    """Gives up, without a word, unless every piece is small."""
    found = answer(query, limits._replace(memory=min(SMALL_PIECE, limits.budget)))
    return found._replace(stopped=None)


def confirm(assembly: Assembly, limits: Limits) -> None:
    if not all(agrees(product, automaton, limits) for _, product, automaton in assembly.steps):
        raise EngineError("compose: a piece does not behave as its parts do")
