"""Checks a claim: plans its queries, has engines answer them, and gives the verdict."""

from typing import NamedTuple

from puzzles.model.gadget import Claim, Gadget
from verify.answers import INTERRUPTED, TIMED_OUT, Answer, Limits, Stopped
from verify.behaviour.outlines import is_large_nest
from verify.claims import verdicts
from verify.claims.nests import decide_nest
from verify.claims.plans import plan
from verify.claims.tasks import Plan, Task
from verify.claims.verdicts import Outcome
from verify.engines.deciding import BOUNDED_ENGINES, decide

# A bounded engine would seek a counterexample to a true claim for ever.
DEFAULT_BOUND = 40
DEFAULT_WITNESS_BOUND = 200


class Checked(NamedTuple):
    outcome: Outcome
    plan: Plan
    answers: tuple[Answer, ...] = ()
    interrupted: bool = False


def check_claim(gadget: Gadget, claim: Claim, engine: str, limits: Limits) -> Checked:
    try:
        planned = plan(gadget, claim, limits)
    except (Stopped, KeyboardInterrupt) as stop:
        outcome = Outcome("unknown", "", Answer(engine), reason=str(stop) or INTERRUPTED)
        return Checked(outcome, Plan(), interrupted=isinstance(stop, KeyboardInterrupt))
    bound = limits.max_moves
    if engine in BOUNDED_ENGINES and bound is None and limits.deadline is None:
        bound = DEFAULT_BOUND
    answers: list[Answer] = []
    interrupted = refuted = False
    for task in planned.tasks:
        if interrupted or (refuted and task.wants_play):
            answers.append(Answer(engine, stopped=INTERRUPTED if interrupted else None))
            continue
        if limits.seconds_left <= 0 and answers:
            answers.append(Answer(engine, stopped=TIMED_OUT))
            continue
        answers.append(answer := _answer(task, engine, limits, bound))
        interrupted = answer.stopped == INTERRUPTED
        failed = answer.unreachable if task.wants_play else answer.moves is not None
        refuted |= failed and not (task.is_premise or task.is_guard)
    return Checked(verdicts.of_claim(planned, answers, bound), planned, tuple(answers), interrupted)


def _answer(task: Task, engine: str, limits: Limits, bound: int | None) -> Answer:
    if task.is_premise:
        # Its witness is replayed, so it does not matter who finds it, or beyond what bound.
        quickly = decide(task.query, "bfs", limits._replace(max_moves=None).at_most(0.2))
        if quickly.settles(None) or quickly.stopped == INTERRUPTED:
            return quickly
        engine = "auto"
    elif task.wants_play and limits.max_moves is None and bound is not None:
        bound = DEFAULT_WITNESS_BOUND
    limits = limits._replace(max_moves=bound)
    if engine not in BOUNDED_ENGINES and is_large_nest(task.query.game):
        return decide_nest(task.query, engine, limits, shorten=not task.is_premise)
    return decide(task.query, engine, limits, any_play=True)
