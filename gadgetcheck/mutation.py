"""Tests a gadget's claims by damaging the gadget."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from functools import partial
from time import monotonic
from typing import Any

from gadgetcheck import inputs
from gadgetcheck.assembly.reading import read_gadget
from gadgetcheck.behaviours import compare
from gadgetcheck.checking import check_claims, chosen_claims
from gadgetcheck.running.batches import WORKER_LOST, ordered_chain
from gadgetcheck.running.settings import Settings
from puzzles.errors import InputError
from puzzles.families.keys.graphs import read_edge
from puzzles.model.gadget import Gadget
from puzzles.model.mutants import Mutant
from puzzles.model.puzzle import Link
from puzzles.text.documents import Table
from verify.answers import Stopped
from verify.claims.plans import claims_of
from verify.claims.shape import invalid_among
from verify.watchdog import within

CHEAPEST = ("playable", "valid_vertices", "planar")


@dataclass(kw_only=True)
class Mutation:
    """`verdict` is "caught", "survived", "unknown", or "refused" if the file no longer loads.

    For a survivor of an open gadget, `same_behaviour` says whether the ports can tell it apart.
    """

    mutant: str
    verdict: str
    claim: str | None = None
    reason: str | None = None
    same_behaviour: bool | None = None

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def mutate(
    gadget: inputs.Source,
    *,
    timeout: float | None = None,
    memory: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> list[Mutation]:
    """Check the claims against every mutant. The keywords are the CLI's flags."""
    return list(mutations(gadget, Settings("bfs", None, timeout, memory), jobs, scheduler))


def mutations(
    source: inputs.Source, settings: Settings, jobs: int | None, scheduler: str | None
) -> Iterator[Mutation]:
    gadget, left = inputs.gadget_within(source, settings.checked())
    for result, _ in check_claims(gadget, chosen_claims(gadget, None), left):
        if result.verdict != "proved":
            way = (result.explanation or {}).get("advice") or "mend that first"
            cause = f'"{result.claim}" is {result.verdict} before any damage; {way}'
            raise InputError(cause, gadget.source or None)
    try:
        mutants = gadget.puzzle.mutants(gadget.document)
    except InputError as error:
        raise error.at(gadget.source or None) from None
    attempt = partial(_try, gadget, settings)
    return ordered_chain(attempt, mutants, settings.jobs(jobs), scheduler, lost=_lost)


def _lost(mutant: Mutant) -> Iterator[Mutation]:
    yield Mutation(mutant=mutant.description, verdict="unknown", reason=WORKER_LOST)


def _try(original: Gadget, settings: Settings, mutant: Mutant) -> Iterator[Mutation]:
    try:
        yield _Trial(original, mutant, settings).outcome()
    except Stopped as stop:
        yield Mutation(mutant=mutant.description, verdict="unknown", reason=str(stop))


class _Trial:
    """One mutant. All that is done with it shares one timeout."""

    def __init__(self, original: Gadget, mutant: Mutant, settings: Settings) -> None:
        self.original, self.document = original, mutant.applied_to(original.document)
        self.found = partial(Mutation, mutant=mutant.description)
        self.settings, self.began = settings, monotonic()

    @property
    def left(self) -> Settings:
        return self.settings._replace(spent=monotonic() - self.began)

    def outcome(self) -> Mutation:
        if caught := self._by_its_edges():
            return caught
        try:
            table = Table(self.document, "the mutant")
            gadget = within(self.left.limits(), partial(read_gadget, table))
        except InputError as error:
            return self.found(verdict="refused", reason=str(error))
        claims = sorted(claims_of(gadget), key=lambda claim: claim.kind not in CHEAPEST)
        undecided = None
        for result, _ in check_claims(gadget, claims, self.left):
            leaks = result.verdict == "unknown" and result.moves is not None
            if result.verdict == "refuted" or result.vacuous or leaks:
                return self.found(verdict="caught", claim=result.claim, reason=result.reason)
            undecided = undecided if result.verdict == "proved" else result
        if undecided:
            verdict = "caught" if gadget.doubts else "unknown"
            return self.found(verdict=verdict, claim=undecided.claim, reason=undecided.reason)
        same, reason = self._behaves_alike(gadget) if gadget.ports else (None, None)
        return self.found(verdict="survived", same_behaviour=same, reason=reason)

    def _by_its_edges(self) -> Mutation | None:
        """Most mutants of a valid graph are invalid, which shows without reading all the file."""
        original = self.original
        claim = next((each for each in original.claims if each.kind == "valid_vertices"), None)
        if claim is None:
            return None
        stubs = (original.puzzle.graph() or ())[len(original.document["edges"]) :]
        edges = [Link(*read_edge(text)[:3]) for text in self.document["edges"]]
        fault = invalid_among([*edges, *stubs], original)
        return self.found(verdict="caught", claim=claim.name, reason=fault) if fault else None

    def _behaves_alike(self, gadget: Gadget) -> tuple[bool | None, str | None]:
        """Whether it does from every start, and if not, why."""
        doubt, starts, sides = None, self.original.starts, (self.original, gadget)
        for state in starts:
            seconds = self.settings.timeout and max(self.left.limits().seconds_left, 1e-9)
            try:
                result = compare(*sides, state=state, timeout=seconds, memory=self.settings.memory)
            except InputError as error:
                doubt = error.cause
                continue
            if result.verdict == "refuted":
                return False, f"from {state}, " * (len(starts) > 1) + str(result.reason)
            doubt = doubt if result.verdict == "proved" else result.reason
        return (None, doubt) if doubt else (True, None)
