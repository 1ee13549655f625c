"""Compares a certificate's answer, field by field, with the one that its evidence alone gives."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from gadgetcheck.assembly.reading import read_gadget
from gadgetcheck.inputs import problem_of
from gadgetcheck.results import result_of
from gadgetcheck.solving import Solution
from puzzles.errors import InputError, quoted
from puzzles.model.gadget import Claim, Gadget
from puzzles.text.documents import Table
from verify.answers import Answer, Limits, Stopped
from verify.certificates.corrections import was_corrected
from verify.certificates.folders import Rejected
from verify.certificates.rechecking import NOTHING, Saved
from verify.certificates.runs import LISTED
from verify.certificates.theorems import BUILDS, confirm_theorem
from verify.certificates.writing import for_claim, save
from verify.claims import verdicts
from verify.claims.checking import check_claim
from verify.claims.plans import claims_of, plan
from verify.claims.tasks import Task
from verify.claims.verdicts import Outcome
from verify.queries import Reach

# These may be reworded, so one that differs is unchecked, and not false.
PROSE = ("scope", "reason")
HEARSAY = ("engine", "file", "seconds")


class Shown(NamedTuple):
    """What the evidence gives: the fields of an answer, and the same in a sentence."""

    fields: Mapping[str, Any]
    sentence: str


class Confirmed(NamedTuple):
    """What is established, as a sentence and as an answer, and the fields that are not."""

    saved: Saved
    sentence: str
    answer: Mapping[str, Any]
    unchecked: list[str]


def confirmed(path: Path, limits: Limits) -> Confirmed:
    """By the certificate's evidence.

    Raises Rejected, or Stopped if nothing can be said either way.
    """
    saved = Saved(path, limits, read_gadget)
    try:
        manifest = saved.manifest
        manifest.allow(("format", "command", "answer", "encoding", "meaning", "evidence", LISTED))
        if (command := manifest.need("command", str)) not in _COMMANDS:
            raise Rejected(f"no command {quoted(command)} writes certificates")
        (claimed := manifest.table("answer")).need("verdict", str)
        try:
            shown, answer = _COMMANDS[command](saved, claimed), claimed.data
            unchecked = _compare(saved, claimed.data, shown.fields)
        except Rejected:
            if command != "check" or not (fresh := _afresh(saved, claimed)):
                raise
            shown, answer = fresh, fresh.fields
            agreeing = {
                k: v for k, v in answer.items() if k == "verdict" or claimed.data.get(k) == v
            }
            unchecked = ["evidence", *_compare(saved, claimed.data, agreeing)]
    except InputError as error:
        raise Rejected(str(error)) from None
    return Confirmed(saved, shown.sentence, answer, unchecked)


def _compare(saved: Saved, claimed: Mapping[str, Any], shown: Mapping[str, Any]) -> list[str]:
    """The fields that say something and are not checked."""
    excused = {*PROSE, *saved.unproved(shown)}
    unchecked, wrong = [], []
    for field, value in claimed.items():
        # As JSON, since Python takes true for 1.
        agrees = json.dumps(value) == json.dumps(shown.get(field))
        if field in HEARSAY or field not in shown or (field in excused and not agrees):
            unchecked += [] if value is None else [field]
        elif not agrees and (field, value) != ("states", None):
            said, found = (json.dumps(each)[:80] for each in (value, shown[field]))
            wrong.append(f"the answer's {field} is {said}, but the evidence gives {found}")
    if not wrong:
        return unchecked
    for record in saved.records:
        if (missing := record.get("missing", str)) is not None:
            raise Stopped(f"the certificate says that it lacks evidence: {missing[:200]}")
    if claimed.get("optimal") and shown.get("optimal") is False and shown["moves"]:
        raise Rejected("nothing shows that the play is shortest")
    raise Rejected(wrong[0])


def _bound(claimed: Table) -> int | None:
    if (bound := claimed.get("bound", int)) is not None and bound < 0:
        raise Rejected("a bound cannot be negative")
    return bound


def _solution(saved: Saved, claimed: Table) -> Shown:
    problem = problem_of(saved.gadget)
    puzzle = problem.game.puzzle
    (answer,) = saved.answers([Reach(problem.game, puzzle.winning)])
    fields = Solution(problem, answer, _bound(claimed), 0).to_json()
    if answer.moves is not None:
        fewest = "" if not answer.lower_bound else f", and no fewer than {answer.lower_bound}"
        sentence = f"solved in {len(answer.moves)} {puzzle.metric}"
        return Shown(fields, sentence + (", and no fewer" if answer.optimal else fewest))
    if answer.unreachable or not answer.lower_bound:
        return Shown(fields, fields["verdict"])
    return Shown(fields, f"no solution within {answer.lower_bound - 1} {puzzle.metric}")


def _named_claim(gadget: Gadget, name: str) -> Claim:
    claim = next((claim for claim in claims_of(gadget) if claim.name == name), None)
    if claim is None:
        raise Rejected(f"the gadget has no claim {quoted(name)}")
    return claim


def _afresh(saved: Saved, claimed: Table) -> Shown | None:
    """The verdict by new evidence, if the claim's meaning was corrected after this was written."""
    gadget, limits = saved.gadget, saved.limits._replace(max_moves=_bound(claimed))
    claim = _named_claim(gadget, claimed.need("claim", str))
    if not was_corrected(gadget, claim, saved.manifest.get("meaning", int) or 1):
        return None
    if claimed.need("verdict", str) == "unknown":
        return Shown({"claim": claim.name, "verdict": "unknown"}, f"{claim.name}: unknown")
    checked = check_claim(gadget, claim, "auto" if limits.max_moves is None else "sat", limits)
    if checked.outcome.verdict == "unknown":
        raise Stopped(checked.outcome.reason)
    fields = result_of(gadget, claim, checked.outcome, 0).to_json()
    with TemporaryDirectory() as folder:
        save(for_claim(gadget, checked, fields, limits), Path(folder))
        fresh = Saved(Path(folder), limits, read_gadget)
        return _claim(fresh, fresh.manifest.table("answer"))


def _claim(saved: Saved, claimed: Table) -> Shown:
    gadget, name, bound = saved.gadget, claimed.need("claim", str), _bound(claimed)
    claim = _named_claim(gadget, name)
    undecided = claimed.need("verdict", str) == "unknown" and not claimed.get("vacuous", bool)
    if undecided and not saved.records and bound is None:  # It may never have been planned.
        outcome = Outcome("unknown", "", NOTHING)
    else:
        planned = plan(gadget, claim, saved.limits)
        answers = saved.answers([task.query for task in planned.tasks])
        outcome = verdicts.of_claim(planned, answers, None if undecided else bound)
        if undecided and outcome.verdict == "unknown":
            outcome = _as_far_as(outcome, bound, planned.tasks, answers)
    sentence = f"{name}: {outcome.verdict}" + (f" ({outcome.scope})" if outcome.scope else "")
    if outcome.reason and (outcome.vacuous or outcome.verdict == "unknown"):
        sentence += f"; {outcome.reason}"
    return Shown(result_of(gadget, name, outcome, 0).to_json(), sentence)


def _as_far_as(
    unknown: Outcome, bound: int | None, tasks: Sequence[Task], answers: Sequence[Answer]
) -> Outcome:
    """Which search the bound of an "unknown" speaks of depends on limits that are not on file."""
    if bound == unknown.bound:
        return unknown
    if bound is None:
        return unknown._replace(bound=None, reason=None, answer=NOTHING)
    for task, answer in zip(tasks, answers, strict=True):
        if task.wants_play and answer.moves is None and answer.lower_bound == bound + 1:
            reason = f"no witness within {bound} moves"
            return unknown._replace(bound=bound, reason=reason, answer=NOTHING)
    return unknown


def _theorem(saved: Saved, claimed: Table) -> Shown:
    claimed.need("claim", str)
    return Shown(*confirm_theorem(saved))


_COMMANDS = {"solve": _solution, "check": _claim, BUILDS: _theorem}
