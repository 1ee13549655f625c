"""The warning about a move that would never settle, for work that asks no engine."""

from puzzles.model.conditions import FALSE
from puzzles.model.game import Game
from verify.answers import Limits
from verify.claims.verdicts import of_endless
from verify.engines.search import bfs
from verify.queries import Reach


def endless_moves(game: Game, limits: Limits) -> list[str]:
    for answer in bfs.search(Reach(game, FALSE), limits) if game.puzzle.forced else ():
        limits.enforce()
        if answer.endless:
            return of_endless(game, answer)
    return []
