"""Which encoder serves which puzzle."""

from encoders.base import Encoder
from encoders.constraint_logic import ConstraintLogicEncoder
from encoders.machine import MachineEncoder
from encoders.rush_hour import RushHourEncoder
from encoders.subway import SubwayEncoder
from encoders.tokens import TokenEncoder
from puzzles.game import Game

ENCODERS: dict[str, type[Encoder]] = {
    "rush-hour": RushHourEncoder,
    "1x1-rush-hour": TokenEncoder,
    "subway-shuffle": SubwayEncoder,
    "oriented-subway-shuffle": SubwayEncoder,
    "ncl": ConstraintLogicEncoder,
    "machine": MachineEncoder,
}


def encode(game: Game, parallel: bool = False) -> Encoder:
    """Steps are parallel, if asked, only where no surroundings could tell the order of moves."""
    encoder = ENCODERS[game.puzzle.kind](game, parallel and game.unrestricted)
    if not game.unrestricted:
        encoder.system.wasteful = []
    return encoder
