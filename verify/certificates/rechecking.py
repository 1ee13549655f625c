"""Works out what a certificate's evidence shows about some queries. It believes none of it.

Formulas are rebuilt from the puzzle, and plays are replayed on the rules.
"""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import Any

from encoders.unrolling import Formula
from puzzles.errors import InputError
from puzzles.model.gadget import Gadget
from puzzles.text.documents import Table, parse_document
from verify.answers import Answer, EngineError, Limits
from verify.certificates import compositions, drat, format1, formulas, guidance, state_lists
from verify.certificates.evidence import SECONDS_FOR_A_PROOF
from verify.certificates.folders import MANIFEST, PUZZLE, Folder, Rejected
from verify.certificates.propagation import BadProof
from verify.claims.nests import outlined
from verify.engines.search.judges import endings
from verify.processes import call
from verify.queries import Query

LARGEST_BOUND = 100_000
NOTHING = Answer("recheck")


class Saved:
    """A certificate on file."""

    def __init__(self, path: Path, limits: Limits, read_gadget: Callable[[Table], Gadget]) -> None:
        self.folder, self.limits, self.read_gadget = Folder(path), limits, read_gadget
        data = self.folder.versioned(MANIFEST)
        self.manifest = Table(format1.upgraded(data) if data["format"] == 1 else data)

    def part(self, prefix: str, records: Sequence[Table]) -> "Saved":
        """The evidence for one of several claims, whose files begin with the prefix."""
        part = copy(self)
        part.folder = self.folder.part(prefix)
        part.manifest = Table({**self.manifest.data, "evidence": [each.data for each in records]})
        return part

    @cached_property
    def document(self) -> Table:
        return parse_document(self.folder.text(PUZZLE), PUZZLE)

    @cached_property
    def gadget(self) -> Gadget:
        """Files and library names are never expanded, so a puzzle that has one is refused."""
        if self.manifest.need("format", int) == 1:
            return format1.gadget(self.document, self.manifest.table("answer"), self.read_gadget)
        return self.read_gadget(self.document)

    def unproved(self, shown: Mapping[str, Any]) -> Sequence[str]:
        """Fields that its format allowed without evidence."""
        return format1.unproved(shown) if self.manifest.need("format", int) == 1 else ()

    @property
    def has_todays_encoding(self) -> bool:
        """If not, its proofs are of no use, and are made afresh."""
        since, text = self.manifest.need("encoding", int), self.folder.text(PUZZLE).lower()
        # The second differs only in Rush Hour's table of moves, which ports and `compose` read.
        if since == 1:
            is_composed = any("composed" in record for record in self.records)
            since += not ("rush-hour" in text and (is_composed or "inward" in text))
        # The third differs only in the tables of moves that lift something.
        if since == 2:
            since += not ("jumping-tokens" in text or "sliding-blocks" in text)
        return since == formulas.ENCODING

    @property
    def records(self) -> list[Table]:
        return self.manifest.tables("evidence")

    def answers(self, queries: Sequence[Query]) -> list[Answer]:
        """What is shown about each query. The order of the records is only a hint."""
        records = self.records
        complaint = Rejected("the evidence does not fit what is claimed")
        if len(records) == len(queries):
            try:
                return list(map(self.shown, queries, records))
            except Rejected as error:
                if len(queries) == 1:
                    raise
                complaint = error
        answers = [NOTHING] * len(queries)
        for record in records:
            fits = False
            for i, query in enumerate(queries):
                with suppress(Rejected):
                    shown, fits = self.shown(query, record), True
                    answers[i] = _together(answers[i], shown)
            if not fits:
                raise complaint
        return answers

    def shown(self, query: Query, record: Table) -> Answer:
        record.allow((*_KINDS, "missing"))
        answer = NOTHING
        for kind, check in _KINDS.items():
            if kind in record:
                answer = _together(answer, check(self, query, record.table(kind)))
        return answer

    def confirm_proofs(self, prefix: str, rebuilt: dict[str, Formula]) -> None:
        if not self.has_todays_encoding:
            for name, formula in rebuilt.items():
                if not call(self.limits.at_most(SECONDS_FOR_A_PROOF), drat.refutation, formula):
                    raise Rejected(f"the rebuilt formula {prefix}{name} has a model")
            return
        for name, formula in rebuilt.items():
            try:
                proof = self.folder.text(file := f"{prefix}{name}.drat")
                drat.check(formula, proof, self.limits)
            except BadProof as flaw:
                raise Rejected(f"{file} does not refute the rebuilt formula: {flaw}") from None
        # The proofs did not need these copies, but a referee with a checker of their own will.
        for name, formula in rebuilt.items():
            if not drat.is_cnf_of(formula, self.folder.text(file := f"{prefix}{name}.cnf")):
                raise Rejected(f"{file} is not the formula that the puzzle gives")


def _together(one: Answer, other: Answer) -> Answer:
    try:
        both = one.merged(other)
    except EngineError:
        raise Rejected("the evidence contradicts itself") from None
    return both._replace(states=one.states or other.states)


def _ruled_out(bound: int | None) -> Answer:
    """No play of up to `bound` moves or, if that is None, of any length."""
    if bound is not None and bound < 0:
        raise Rejected("a bound cannot be negative")
    return NOTHING._replace(
        lower_bound=0 if bound is None else bound + 1, unreachable=bound is None
    )


def _play(saved: Saved, query: Query, play: Table) -> Answer:
    play.allow(("start", "moves"))
    start, moves = query.game.starts.get(play.need("start", str)), tuple(play.texts("moves"))
    if start is None or not endings(query, start, moves):
        raise Rejected("the moves do not do on the rules what they are said to")
    return NOTHING._replace(start=start, moves=moves)


def _states(saved: Saved, query: Query, evidence: Table) -> Answer:
    evidence.allow(("file", "bound", "cells"))
    bound, cells = evidence.get("bound", int), evidence.table("cells")
    shown, lines = _ruled_out(bound), saved.folder.lines(name := evidence.need("file", str))
    legend = {cell: cells.texts(cell) for cell in cells.data} if "cells" in evidence else None
    try:
        depths = state_lists.read(query.game.puzzle, legend, lines)
        state_lists.confirm(query, bound, depths)
    except Rejected as flaw:
        raise Rejected(f"{name}: {flaw}") from None
    return shown._replace(states=len(depths) if bound is None else None)


def _guided(saved: Saved, query: Query, evidence: Table) -> Answer:
    evidence.allow(("bound",))
    shown = _ruled_out(bound := evidence.get("bound", int))
    guidance.confirm(query, bound)
    return shown


def _invariant(saved: Saved, query: Query, evidence: Table) -> Answer:
    evidence.allow(("file", "proofs"))
    name = evidence.need("file", str)
    try:
        rebuilt = formulas.of_invariant(query, saved.folder.lines(name))
    except InputError as error:
        raise Rejected(f"{name}: {error}") from None
    saved.confirm_proofs(evidence.need("proofs", str), rebuilt)
    return _ruled_out(None)


def _bounded(saved: Saved, query: Query, evidence: Table) -> Answer:
    evidence.allow(("bound", "parallel", "proofs"))
    bound, prefix = _bound_and_prefix(saved, evidence)
    shown = _ruled_out(bound)
    saved.confirm_proofs(prefix, formulas.of_bound(query, bound, evidence.need("parallel", bool)))
    return shown


def _relaxed(saved: Saved, query: Query, evidence: Table) -> Answer:
    evidence.allow(("bound", "proofs", "lessons"))
    bound, prefix = _bound_and_prefix(saved, evidence)
    shown, listed = _ruled_out(bound), evidence.data.get("lessons")
    if not isinstance(listed, list):
        raise Rejected("the lessons are not a list")
    try:
        lessons = [Table({"lesson": words}).texts("lesson") for words in listed]
        rebuilt = formulas.of_lessons(query, bound, lessons)
    except InputError as error:
        raise Rejected(f"the lessons: {error}") from None
    saved.confirm_proofs(prefix, rebuilt)
    return shown


def _bound_and_prefix(saved: Saved, evidence: Table) -> tuple[int, str]:
    bound, prefix = evidence.need("bound", int), evidence.need("proofs", str)
    # The formula on file has clauses for every step, which bounds what we agree to build.
    if bound > min(LARGEST_BOUND, len(saved.folder.lines(f"{prefix}bound.cnf"))):
        raise Rejected(f"{prefix}bound.cnf is too short to speak of {bound} moves")
    return bound, prefix


def _composed(saved: Saved, query: Query, evidence: Table) -> Answer:
    evidence.allow(("file",))
    name = evidence.need("file", str)
    try:
        if saved.has_todays_encoding:
            compositions.confirm(query, saved.folder.text(name), saved.limits)
        else:
            compositions.listing(query, saved.limits.at_most(SECONDS_FOR_A_PROOF))
    except (Rejected, EngineError) as flaw:
        raise Rejected(f"{name}: {flaw}") from None
    return _ruled_out(None)


def _outlined(saved: Saved, query: Query, evidence: Table) -> Answer:
    """The machines of the sub-systems are worked out again, and the evidence is about those."""
    if (pair := outlined(query, saved.limits)) is None:
        raise Rejected("the claim looks into every sub-system, so none can stand for its machine")
    if not saved.shown(pair[1], evidence).unreachable:
        raise Rejected("the evidence about the outline does not rule out every play")
    return _ruled_out(None)


_KINDS: dict[str, Callable[[Saved, Query, Table], Answer]] = {
    "play": _play,
    "states": _states,
    "guided": _guided,
    "invariant": _invariant,
    "bounded": _bounded,
    "relaxed": _relaxed,
    "composed": _composed,
    "outlined": _outlined,
}
