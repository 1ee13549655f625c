"""What one agent's gadgets add to the plan of any claim: leaks, and the caveats of its scope."""

from collections.abc import Iterator
from contextlib import suppress

from puzzles.errors import IllegalMove
from puzzles.model.conditions import any_of, holds
from puzzles.model.gadget import Claim, Gadget
from puzzles.model.game import Game
from puzzles.model.open_puzzle import CHECKS, OpenPuzzle, caveats, leaking
from puzzles.model.traversing import Traversing
from verify.answers import Answer
from verify.claims.comparisons import with_true_names
from verify.claims.tasks import Plan, Task
from verify.queries import Reach

ONE_PLAYER = "equivalence for one player's reachability, and no more"


def amended(gadget: Gadget, claim: Claim, plan: Plan) -> Plan:
    terms = claim.subject if isinstance(claim.subject, Traversing) else None
    other = terms.other if terms else claim.reference
    games = [claim.game, *([other.game] if other else [])]
    if claim.reference is not None:
        games[1] = games[1].starting({})
        with suppress(IllegalMove):  # The plan has said so.
            games[1] = games[1].starting(claim.reference.starts(claim.game))
        if claim.reference.after:
            games[1] = with_true_names(gadget, games[1], claim.reference.after)
    notes = [*caveats(gadget.puzzle, any(each.name == CHECKS for each in claim.assumptions))]
    notes += caveats(other.game.puzzle) if other and other.game.puzzle is not gadget.puzzle else ()
    if terms is not None:
        notes = [*_of_traversals(gadget, terms), *notes]
        own = [task for task in plan.tasks if not task.is_premise]
        # The planner knows that the claim is false, and only a limit can hide the play.
        if not plan.vacuous and all(task.traversals for task in own):
            known = own[0].failure if own else "there is a leak"
            cause = f"{known}, but no such play was found within the limits"
            plan = plan._replace(incomplete=plan.incomplete or cause)
        elif terms.misorder:
            return Plan(fault=terms.misorder)
    if any(isinstance(game.puzzle, OpenPuzzle) and game.puzzle.broken is None for game in games):
        plan = plan._replace(tasks=(), incomplete="its checks mean nothing while it can leak")
    # The sides of a comparison may be one puzzle, and each has starts of its own.
    if claim.reference is None and any(map(_can_leak, games)):
        games = [_with_planned_starts(game, claim, plan) for game in games]
    leaks = [task for side, game in enumerate(games) for task in _leaks(game, of_other=side > 0)]
    return plan._replace(
        tasks=(*plan.tasks, *leaks), scope="; ".join(dict.fromkeys([plan.scope, *notes]))
    )


def _of_traversals(gadget: Gadget, terms: Traversing) -> Iterator[str]:
    if terms.other is not None:
        yield ONE_PLAYER
    if terms.any_order:
        yield "the ports in any order"
    if any(len(port.crossings) > 1 and port.name in terms.gates for port in gadget.ports):
        yield "a port's several ways through count as one place"


def _with_planned_starts(game: Game, claim: Claim, plan: Plan) -> Game:
    """From every start that the plan's queries have on this puzzle."""
    if claim.kind == "meets" and plan.tasks:  # The file's own starts and assumptions do not count.
        game = Game(game.puzzle, {})
    starts = dict(game.starts)
    others = (task.query.game for task in plan.tasks if not task.is_premise)
    for name, start in (s for g in others if g.puzzle is game.puzzle for s in g.starts.items()):
        if start not in starts.values():
            starts[f"{name}#{len(starts)}" if name in starts else name] = start
    return game.starting(starts)


def _can_leak(game: Game) -> bool:
    return isinstance(game.puzzle, OpenPuzzle) and bool(game.puzzle.leaks)


def _leaks(game: Game, of_other: bool) -> Iterator[Task]:
    puzzle = game.puzzle
    if isinstance(puzzle, OpenPuzzle) and puzzle.leaks and game.starts:
        query = Reach(game, any_of(puzzle.leaks.values()))
        yield Task(query, False, "a play leaks", is_guard=True, of_other=of_other)


def described(task: Task, answer: Answer) -> str:
    """The leak that a play found for one of these searches ends in."""
    puzzle = task.query.game.puzzle
    assert isinstance(puzzle, OpenPuzzle) and answer.moves is not None
    end = puzzle.replay(answer.moves, answer.start)
    port = next(port for port, leak in puzzle.leaks.items() if holds(leak, end))
    return ("the other side has the " if task.of_other else "") + leaking(port)
