"""Queries in the formats of other people's solvers."""

import os

from encoders.aiger import aiger
from encoders.dimacs import dimacs
from encoders.obligations import bounded_play
from gadgetcheck import inputs
from gadgetcheck.checking import chosen_claims
from gadgetcheck.running.settings import Settings
from puzzles.errors import InputError, unknown
from puzzles.model.gadget import Gadget
from puzzles.text.saving import write_file
from verify.answers import Limits
from verify.claims.plans import plan
from verify.engines.symbolic.solver import check_invariants
from verify.engines.translation import Translation
from verify.queries import Query, Reach

FORMATS = ("dimacs", "aiger")
MOST_CLAUSES = 20_000_000


def export(
    source: inputs.Source,
    path: str | os.PathLike[str],
    *,
    format: str,
    max_moves: int | None = None,
    claim: str | None = None,
    query: int = 1,
) -> str:
    """Write a puzzle's goal, or one query of a claim. Returns what a solution of the file means."""
    if format not in FORMATS:
        raise unknown("format", format, FORMATS)
    Settings(max_moves=max_moves).checked()
    gadget = inputs.as_gadget(source)
    asked, meaning = _query(gadget, claim, query)
    system = Translation(asked).system
    check_invariants(system)
    content: str | bytes
    if format == "aiger":
        if max_moves is not None:
            raise InputError("a circuit has no bound; drop --max-moves and bound the model checker")
        content, meaning = aiger(system), f"the output can become true exactly if {meaning}"
    elif max_moves is None:
        raise InputError("a DIMACS formula speaks of plays up to some length; give --max-moves")
    elif max_moves * (len(system.step.clauses) + 1) > MOST_CLAUSES:
        raise InputError(f"that would take over {MOST_CLAUSES:,} clauses; lower --max-moves")
    else:
        meaning = (
            f"satisfiable exactly if, within {max_moves} {asked.game.puzzle.metric}, {meaning}"
        )
        remarks = [meaning, "name@t holds after t moves or, if it is a move, is made then"]
        content = dimacs(bounded_play(system, max_moves), remarks)
    write_file(os.fspath(path), content, [gadget.source])
    return meaning


def _query(gadget: Gadget, name: str | None, number: int) -> tuple[Query, str]:
    puzzle = gadget.puzzle
    if name is None and not (gadget.claims and (gadget.ports or puzzle.goal is None)):
        return Reach(inputs.problem_of(gadget).game, puzzle.winning), "a play wins"
    claims = chosen_claims(gadget, name)
    if name is not None and len(claims) > 1:
        raise InputError(
            f"{len(claims)} claims match --claim; give more of the name", gadget.source
        )
    planned = plan(gadget, claims[0], Limits())
    if planned.doubt:
        raise InputError(f"it may not mean what it is taken to: {planned.doubt}")
    tasks = [task for task in planned.tasks if not task.is_premise]
    if not 1 <= number <= len(tasks):
        cause = f'"{claims[0].name}" has {len(tasks)} queries, so there is no query {number}'
        raise InputError(cause, gadget.source)
    task = tasks[number - 1]
    which = f" (query {number} of {len(tasks)})" if len(tasks) > 1 else ""
    effect = f'{"bears out" if task.wants_play else "refutes"} "{claims[0].name}"'
    if task.traversals:
        effect = f"makes {', '.join(task.traversals)}, which {effect}"
    return task.query, f"a play {'leaks' if task.is_guard else effect}{which}"
