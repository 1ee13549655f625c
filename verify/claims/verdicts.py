"""From answers to verdicts. Only this file says "unsolvable", or that a claim is "proved"."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from puzzles.model.game import Game
from puzzles.wording import counted
from verify.answers import Answer
from verify.queries import Query

if TYPE_CHECKING:
    from verify.claims.tasks import Plan, Task

EVERY_LENGTH = "plays of every length"


def of_puzzle(answer: Answer, max_moves: int | None) -> str:
    if answer.moves is not None:
        return "solved"
    if answer.unreachable:
        return "unsolvable"
    return "none-within-bound" if answer.rules_out(max_moves) else "unknown"


def of_endless(game: Game, answer: Answer) -> list[str]:
    """The warning, if a search met a move that would never settle."""
    if answer.endless is None:
        return []
    start, moves = answer.endless
    names = (f" from {name}" for name, state in game.starts.items() if state == start)
    play = f"the play {' '.join(moves)}{next(names, '')}"
    return [f"the last move of {play} would never settle, so it is not legal"]


class Outcome(NamedTuple):
    """`answer` and `query` are those that decide the verdict, or the first of several."""

    verdict: str
    scope: str
    answer: Answer
    query: Query | None = None
    bound: int | None = None
    reason: str | None = None
    vacuous: bool = False
    traversals: tuple[str, ...] | None = None
    of_other: bool = False
    same_order: bool | None = None
    warnings: tuple[str, ...] = ()


def of_claim(plan: "Plan", answers: Sequence[Answer], max_moves: int | None) -> Outcome:
    """`answers` go with the plan's tasks, one each."""
    from puzzles.model.open_puzzle import OpenPuzzle  # `solve` would start a quarter later.

    outcome = _as_read(plan, answers, max_moves)
    shown = outcome.verdict == "refuted" and outcome.answer.moves is not None and not plan.compares
    if outcome.query and isinstance(puzzle := outcome.query.game.puzzle, OpenPuzzle):
        shown &= not puzzle.has_forced_rules  # A closed port, as a wall, could change the play.
    if plan.doubt and not shown:
        answer = outcome.answer._replace(start=None, moves=None)
        outcome = Outcome("unknown", plan.scope, answer, outcome.query, reason=plan.doubt)
    of_other = any(task.of_other and task.query is outcome.query for task in plan.tasks)
    warnings = tuple(each for each in plan.warnings if each != outcome.reason)
    pairs = zip(plan.tasks, answers, strict=False)
    warnings += tuple(w for task, found in pairs for w in of_endless(task.query.game, found))[:1]
    return outcome._replace(of_other=of_other, same_order=plan.same_order, warnings=warnings)


def _as_read(plan: "Plan", answers: Sequence[Answer], max_moves: int | None) -> Outcome:
    if plan.fault or not (plan.tasks or plan.vacuous or plan.incomplete):
        verdict = "refuted" if plan.fault else "proved"
        return Outcome(verdict, plan.scope, Answer("graph"), reason=plan.fault)
    pairs = list(zip(plan.tasks, answers, strict=True))
    proper = [(task, found) for task, found in pairs if not (task.is_premise or task.is_guard)]
    guards = [(task, found) for task, found in pairs if task.is_guard and not found.unreachable]
    leak = next((pair for pair in guards if pair[1].moves is not None), None)
    if leak and plan.compares:
        return _leaking("refuted", plan, *leak)
    # A leak ends a play, so unless there is none, only the plays that were found show anything.
    refutation = _refutation(plan, proper)
    if refutation and (refutation.answer.moves is not None or not guards):
        return refutation
    if not (proper and all(task.wants_play and found.moves is not None for task, found in proper)):
        if leak:
            return _leaking("unknown", plan, *leak)
        proper += guards
    query, answer = (pairs[0][0].query, answers[0]) if pairs else (None, Answer("none"))
    unknown = Outcome("unknown", plan.scope, answer._replace(start=None, moves=None), query)
    unmet = [task.failure for task, found in pairs if task.is_premise and found.unreachable]
    if plan.incomplete:
        return unknown._replace(reason=plan.incomplete)
    if plan.vacuous or unmet:
        return unknown._replace(reason=f"vacuous: {plan.vacuous or unmet[0]}", vacuous=True)

    open_ended = [found for task, found in proper if not task.wants_play and not found.unreachable]
    lacking = [(task, found) for task, found in pairs if task.wants_play and found.moves is None]
    if any(not found.rules_out(max_moves) for found in open_ended):
        slowest = min(open_ended, key=lambda found: found.lower_bound)
        return _undecided(unknown, slowest, "counterexample")
    for task, found in lacking:
        # A bounded verdict promises nothing that a premise beyond the bound could empty.
        if not (task.is_premise and open_ended and found.rules_out(max_moves)):
            return _undecided(unknown, found, "witness")
    engines = [name for _, found in proper for name in found.engine.split("+")]
    answer = answer._replace(engine="+".join(dict.fromkeys(engines)))
    if open_ended:
        scope = f"plays of up to {max_moves} moves, {plan.scope}"
        caveat = f"vacuous within the bound: {lacking[0][0].failure}" if lacking else None
        return Outcome("holds-within-bound", scope, answer, query, max_moves, caveat, bool(lacking))
    return Outcome("proved", f"{EVERY_LENGTH}, {plan.scope}", answer, query)


def _leaking(verdict: str, plan: "Plan", task: "Task", answer: Answer) -> Outcome:
    from verify.claims.leaks import described

    return Outcome(verdict, plan.scope, answer, task.query, reason=described(task, answer))


def _refutation(plan: "Plan", pairs: Sequence[tuple["Task", Answer]]) -> Outcome | None:
    plays = [pair for pair in pairs if not pair[0].wants_play and pair[1].moves is not None]
    if plays:
        task, answer = min(plays, key=lambda pair: len(pair[1].moves or ()))
        bounds = [a.lower_bound for t, a in pairs if not t.wants_play and not a.unreachable]
        answer = answer._replace(lower_bound=min(bounds))
        outcome = Outcome("refuted", plan.scope, answer, task.query, reason=task.failure)
        return outcome._replace(traversals=task.traversals)
    for task, answer in pairs:
        if task.wants_play and answer.unreachable:
            scope = f"{EVERY_LENGTH}, {plan.scope}"
            return Outcome("refuted", scope, answer, task.query, reason=task.failure)
    return None


def _undecided(unknown: Outcome, answer: Answer, sought: str) -> Outcome:
    bound = answer.lower_bound - 1 if answer.lower_bound else None
    searched = None if bound is None else f"no {sought} within {counted(bound, 'move')}"
    reason = "; ".join(part for part in (answer.stopped, searched) if part)
    return unknown._replace(answer=answer, bound=bound, reason=reason or f"no {sought} was sought")
