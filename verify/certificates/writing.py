"""Certificates as files: the input, the answer, and the evidence."""

import json
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from puzzles.files.puzzle_file import puzzle_data
from puzzles.model.gadget import Gadget
from puzzles.text.documents import write_document
from puzzles.text.saving import write_folder
from verify.answers import Answer, Limits
from verify.certificates import format1
from verify.certificates.corrections import MEANING
from verify.certificates.drawings import drawings_file
from verify.certificates.evidence import Evidence, gather
from verify.certificates.folders import FORMAT, MANIFEST, PUZZLE, Files
from verify.certificates.formulas import ENCODING
from verify.certificates.models import model_file
from verify.claims.checking import Checked
from verify.queries import Reach

KIND = "certificate"
# These tell of one run on one machine, or only retell the answer.
NOT_OF_THE_ANSWER = ("file", "seconds", "warnings", "explanation")
# A claim may have hundreds of queries, and a short list is the quickest evidence for each.
FEW_STATES = 20_000


class Certificate(NamedTuple):
    """`missing` says what part of the answer has no evidence, if any."""

    manifest: dict[str, Any]
    files: Files
    missing: str | None


def for_solution(
    query: Reach,
    answer: Answer,
    fields: Mapping[str, Any],
    limits: Limits,
    document: Mapping[str, Any] | None = None,
) -> Certificate:
    """`document` is needed where play does not begin just as the puzzle is drawn."""
    evidence = gather(query, answer, "", limits, minimal=True)
    document = document or puzzle_data(query.game.puzzle)
    return _assemble("solve", document, fields, [evidence], evidence)


def for_claim(
    gadget: Gadget, checked: Checked, fields: Mapping[str, Any], limits: Limits
) -> Certificate:
    tasks, outcome, evidence, deciding = checked.plan.tasks, checked.outcome, [], None
    several = sum(not task.is_premise for task in tasks) > 1
    for number, (task, answer) in enumerate(zip(tasks, checked.answers, strict=True), 1):
        prefix = f"query{number}-" if several or task.is_premise else ""
        minimal = outcome.answer.optimal and (task.query is outcome.query or not task.wants_play)
        if outcome.verdict == "refuted" and outcome.answer.moves and not outcome.answer.optimal:
            answer = answer._replace(lower_bound=0, unreachable=False)  # The play says it all.
        evidence.append(gather(task.query, answer, prefix, limits, minimal, FEW_STATES))
        if task.query is outcome.query:
            deciding = evidence[-1]
    certificate = _assemble("check", gadget.document, fields, evidence, deciding)
    certificate.files.update(drawings_file(gadget, fields["claim"]))
    return certificate


def _assemble(
    command: str,
    document: Mapping[str, Any],
    fields: Mapping[str, Any],
    evidence: Sequence[Evidence],
    deciding: Evidence | None,
) -> Certificate:
    files = {PUZZLE: write_document(document)} | model_file(document)
    for each in evidence:
        files |= each.files
    answer = {key: value for key, value in fields.items() if key not in NOT_OF_THE_ANSWER}
    if deciding is None or "states" not in deciding.record:
        answer["states"] = None  # Only a list shows how many there are.
    manifest = {
        "format": FORMAT,
        "command": command,
        "answer": answer,
        "encoding": ENCODING,
        "meaning": MEANING,
        "evidence": [each.record for each in evidence],
    }
    missing = next((each.record["missing"] for each in evidence if "missing" in each.record), None)
    return Certificate(manifest, files, missing)


def save(certificate: Certificate, folder: Path, inputs: Iterable[str] = ()) -> None:
    files = certificate.files | {MANIFEST: json.dumps(certificate.manifest, indent=1) + "\n"}
    write_folder(folder, KIND, files, inputs, format1.own_files(folder))
