"""Each kind of puzzle, as cells and moves. A family's module is imported when a file names it."""

from importlib import import_module

from puzzles.model.puzzle import Puzzle

FAMILIES = {
    "oriented-subway-shuffle": "subway.Subway",
    "subway-shuffle": "subway.Subway",
    "ncl": "constraint_logic.ConstraintLogic",
    "1x1-rush-hour": "unit_rush_hour.UnitRushHour",
    "rush-hour": "rush_hour.RushHour",
    "rules": "rules.Rules",
    "grid": "open_grid.GridFile",
    "push-1": "push.Push1",
    "sokoban": "sokoban.Sokoban",
    "sliding-tokens": "sliding_tokens.SlidingTokens",
    "jumping-tokens": "sliding_tokens.JumpingTokens",
    "sliding-blocks": "sliding_blocks.SlidingBlocks",
    "machine": "machines.LoneMachine",
    "system": "systems.System",
    "joined-by-predicates": "joined.Joined",
}


def family_named(kind: str) -> type[Puzzle]:
    module, _, name = FAMILIES[kind].rpartition(".")
    family: type[Puzzle] = getattr(import_module(f"{__name__}.{module}"), name)
    return family
