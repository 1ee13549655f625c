"""A SAT solver's second opinion on what search found. Disagreement raises EngineError."""

from collections.abc import Sequence

from encoders.unrolling import Formula, Unrolling
from puzzles.conditions import State
from verify.answers import EngineError, Limits, Stopped
from verify.queries import Query
from verify.search.plain import Search
from verify.symbolic.closed_set import objection
from verify.symbolic.solver import Solver
from verify.translation import Translation


def confirm_closed_set(query: Query, limits: Limits) -> None:
    search, translation = Search(query), Translation(query)
    *_, last = search.run(limits._replace(max_moves=None))
    if last.stopped:
        raise Stopped(last.stopped)
    if name := objection(translation.system, map(translation.cube, search.came_from)):
        raise EngineError(f"search and SAT disagree: the searched states fail {name}")


def confirm_play(query: Query, start: State, moves: Sequence[str]) -> None:
    translation, solver = Translation(query), Solver()
    made = [translation.encoder.move(move) for move in moves]
    play = Unrolling(translation.system, Formula(solver.add), pruned=False)
    for _ in moves:
        play.extend()
    first = dict(zip(translation.system.atoms, play.frames[0], strict=True))
    assumptions = [first[x] if x > 0 else -first[-x] for x in translation.encoder.cube(start)]
    assumptions += [step[literal] for step, literal in zip(play.steps, made, strict=True)]
    if 0 in assumptions or not solver.solve([*assumptions, play.bad()]):
        raise EngineError("search and SAT disagree: the encoding does not allow the play")
