"""Which encoder serves which puzzle: the derived one, unless its family has a faster one."""

from functools import partial
from importlib import import_module

from encoders.base import Encoder
from encoders.derived import DerivedEncoder
from encoders.relaxation import Relaxer
from puzzles.model.conditions import Condition, Is
from puzzles.model.game import Game

TUNED = {
    "rush-hour": "rush_hour.RushHourEncoder",
    "1x1-rush-hour": "tokens.TokenEncoder",
    "subway-shuffle": "subway.SubwayEncoder",
    "oriented-subway-shuffle": "subway.SubwayEncoder",
    "ncl": "constraint_logic.ConstraintLogicEncoder",
    "specification": "specification.SpecificationEncoder",
}


def encode(game: Game, parallel: bool = False, monitored: bool = False) -> Encoder:
    """Steps are parallel, if asked, only where nothing could tell the order of the moves."""
    return _encoder_for(game)(game, parallel, game.unrestricted and not monitored)


def _encoder_for(game: Game) -> type[Encoder]:
    if game.puzzle.kind in TUNED:
        module, name = TUNED[game.puzzle.kind].split(".")
        tuned: type[Encoder] = getattr(import_module(f"encoders.tuned.{module}"), name)
        if tuned.serves(game.puzzle):
            return tuned
    return DerivedEncoder


def relaxer(game: Game, target: Condition) -> Relaxer | None:
    """A relaxation of the way to the target, where the family has one."""
    from encoders.tuned.collisions import Collisions
    from puzzles.families.rush_hour import RushHour

    board, is_plain = game.puzzle, list(game.starts.values()) == [game.puzzle.start]
    if isinstance(board, RushHour) and isinstance(target, Is) and is_plain and game.unrestricted:
        return partial(Collisions, board, target)
    return None
