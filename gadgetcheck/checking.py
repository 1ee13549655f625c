"""Checking the claims of gadget files."""

import os
import pickle
import warnings
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from functools import lru_cache, partial
from threading import get_ident
from time import monotonic
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from gadgetcheck import inputs
from gadgetcheck.folders import Skipped, files_in, skipped_lines, why_no_gadget
from gadgetcheck.results import Result, result_of
from gadgetcheck.running.batches import WORKER_LOST, Ready, ordered_chain
from gadgetcheck.running.settings import NOT_CERTIFIED, Reporter, Settings, certifying
from gadgetcheck.running.turns import Turns
from puzzles.errors import InputError, unknown
from puzzles.model.gadget import Claim, Gadget
from puzzles.text.sources import FilePath, reading
from verify import memory
from verify.answers import INTERRUPTED, OUT_OF_MEMORY, Answer, Limits, Stopped
from verify.claims.checking import Checked, check_claim
from verify.claims.plans import claims_of
from verify.claims.tasks import Plan
from verify.claims.verdicts import Outcome
from verify.engines.search import space
from verify.watchdog import within

if TYPE_CHECKING:
    from verify.certificates.writing import Certificate

Certified: TypeAlias = "tuple[Result, Certificate | None]"
News: TypeAlias = "Gadget | Certified | InputError | str"


@reading()
def check(
    gadget: inputs.Source,
    *,
    claim: str | None = None,
    engine: str = "auto",
    max_moves: int | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    certificate: str | os.PathLike[str] | None = None,
    confirm: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> list[Result]:
    """Check the claims of a gadget, a file or a folder. The keywords are the CLI's flags."""
    settings = Settings(engine, max_moves, timeout, memory, certificate is not None, confirm)
    stream = check_sources([gadget], claim, settings.checked(), jobs, scheduler)
    results: list[Result] = []
    with closing(kept(stream, certificate, warnings.warn)) as everything:
        for news in everything:
            if isinstance(news, InputError):
                raise news
            if isinstance(news, str):
                import logging

                logging.getLogger("gadgetcheck").warning("%s", news)
            elif not isinstance(news, Gadget):
                results.append(news[0])
    return results


def kept(
    stream: Generator[News, None, None], folder: FilePath | None, warn: Callable[[str], object]
) -> Generator[News, None, None]:
    """The same news, with its certificates saved in the folder, if there is one."""
    if folder is None:
        yield from stream
        return
    from gadgetcheck.keeping import Run

    with Run(folder, warn=warn) as run, closing(stream):
        for news in stream:
            yield news
            if isinstance(news, InputError):
                run.add("refused", None, str(news))
            elif not isinstance(news, Gadget | str):
                run.add(news[0].claim, news[1], NOT_CERTIFIED)


class _Work(NamedTuple):
    gadget: Gadget
    claims: list[Claim]
    settings: Settings

    def __reduce__(self) -> tuple[Any, ...]:
        names = {claim.name for claim in self.claims}
        return _received, (pickle.dumps(self.gadget), names, self.settings)


def _received(packed: bytes, names: set[str], settings: Settings) -> _Work:
    """A worker keeps the gadget from claim to claim, so that they share its searched states."""
    gadget = _unpacked(packed, get_ident())
    return _Work(gadget, [claim for claim in claims_of(gadget) if claim.name in names], settings)


@lru_cache(maxsize=2)
def _unpacked(packed: bytes, thread: int) -> Gadget:
    gadget: Gadget = pickle.loads(packed)
    return gadget


def check_sources(
    sources: Iterable[inputs.Source],
    wanted: str | None,
    settings: Settings,
    jobs: int | None,
    scheduler: str | None,
    reporter: Reporter | None = None,
) -> Generator[News, None, None]:
    """Each gadget, followed by the results of its claims, or else an error. Text is a remark."""
    work = (each for source in sources for each in _work_in(source, wanted, settings))
    here = partial(_do, reporter=reporter)
    yield from ordered_chain(_do, work, settings.jobs(jobs), scheduler, here=here, lost=_lost)


def _work_in(
    source: inputs.Source, wanted: str | None, settings: Settings
) -> Iterator[_Work | Ready]:
    if not (isinstance(source, str | os.PathLike) and os.path.isdir(source)):
        yield from _work_on(_read(source, settings), wanted)
        return
    folder, skipped, found = os.path.normpath(source), [], False
    for file in files_in(folder, set()):
        read = _read_in_folder(file, settings) if isinstance(file, str) else file
        if isinstance(read, Skipped):
            skipped.append(read)
        else:
            found = True
            yield from _work_on(read, wanted)
    yield from map(Ready, skipped_lines(folder, skipped))
    if not found:
        yield Ready(InputError("no file in this folder has [[claims]]", os.fspath(source)))


def _read(source: inputs.Source, settings: Settings) -> tuple[Gadget, Settings] | InputError:
    try:
        return inputs.gadget_within(source, settings)
    except InputError as error:
        return error


def _read_in_folder(
    file: str, settings: Settings
) -> tuple[Gadget, Settings] | InputError | Skipped:
    if isinstance(read := _read(file, settings), InputError):
        try:
            return Skipped(file, reason) if (reason := why_no_gadget(file)) else read
        except InputError as error:
            return error
    return read if claims_of(read[0]) else Skipped(file, "no [[claims]]")


def _work_on(
    read: tuple[Gadget, Settings] | InputError, wanted: str | None
) -> Iterator[_Work | Ready]:
    """Claims are separate work, unless they have a timeout to share."""
    try:
        if isinstance(read, InputError):
            raise read
        gadget, settings = read
        claims = chosen_claims(gadget, wanted)
    except InputError as error:
        yield Ready(error)
        return
    yield Ready(gadget)
    for group in [claims] if settings.timeout else [[claim] for claim in claims]:
        yield _Work(gadget, group, settings)


def _do(work: _Work, reporter: Reporter | None = None) -> Iterator[Certified]:
    return check_claims(*work, reporter(work.gadget.source) if reporter else None)


def _lost(work: _Work) -> Iterator[Certified]:
    outcome = _cut_short(work.settings.engine, WORKER_LOST).outcome
    return ((result_of(work.gadget, claim, outcome, 0), None) for claim in work.claims)


def chosen_claims(gadget: Gadget, wanted: str | None) -> list[Claim]:
    """The claim of this name, or else those whose names contain it."""
    if not (claims := claims_of(gadget)):
        cause = "it has no [[claims]], so there is nothing to check"
        raise InputError(cause, gadget.source or None)
    if wanted is None:
        return claims
    chosen = [c for c in claims if c.name == wanted] or [c for c in claims if wanted in c.name]
    if not chosen:
        raise unknown("claim", wanted, (claim.name for claim in claims)).at(gadget.source or None)
    return chosen


def check_claims(
    gadget: Gadget,
    claims: Sequence[Claim],
    settings: Settings,
    progress: Callable[[Answer], None] | None = None,
) -> Iterator[Certified]:
    """The claims share one timeout. After Ctrl-C, this yields what is known and then raises."""
    whole = settings.limits(progress)
    turns, given = Turns(len(claims), whole.seconds_left), 0
    known: dict[int, Certified] = {}
    while turn := turns.next(whole.seconds_left):
        number, seconds = turn
        limits = whole if seconds >= whole.seconds_left else whole.at_most(seconds)
        try:
            for certified, is_final in _attempt(gadget, claims[number], settings, limits, whole):
                known[number] = _better(known.get(number), certified)
                if is_final:
                    turns.finish(number)
        except KeyboardInterrupt:
            yield from (known[each] for each in sorted(known))
            raise
        while given in known and turns.is_finished(given):
            yield known.pop(given)
            given += 1
    yield from (known[each] for each in sorted(known))


def _attempt(
    gadget: Gadget, claim: Claim, settings: Settings, limits: Limits, whole: Limits
) -> Iterator[tuple[Certified, bool]]:
    """Yields one result, and whether more time would add nothing. After Ctrl-C, it then raises."""
    began, evidence = monotonic(), None
    # An overrun would come out of the other claims' time.
    grace = float("inf") if limits is whole else max(limits.seconds_left, 0) / 4
    checked = _checked(gadget, claim, settings.engine, limits, grace)
    result = result_of(gadget, claim, checked.outcome, monotonic() - began)
    interrupted = checked.interrupted
    if settings.certify and not interrupted:
        from verify.certificates.writing import for_claim

        try:
            evidence = certifying(limits, partial(for_claim, gadget, checked, result.to_json()))
        except KeyboardInterrupt:
            interrupted = True
    is_whole = result.verdict != "unknown" and not any(each.stopped for each in checked.answers)
    is_whole &= not (settings.certify or settings.confirm)
    yield (result, evidence), is_whole or limits.seconds_left > 0
    if interrupted:
        raise KeyboardInterrupt(INTERRUPTED)


def _checked(gadget: Gadget, claim: Claim, engine: str, limits: Limits, grace: float) -> Checked:
    """A claim that runs out of memory is tried again if what earlier ones kept was in its way."""
    held = memory.resident(os.getpid()) if limits.memory else 0
    try:
        work = partial(check_claim, gadget, claim, engine, limits)
        checked = within(limits, work, most_grace=grace)
    except Stopped as stop:
        checked = _cut_short(engine, str(stop))
    outcome = checked.outcome
    if held and outcome.verdict == "unknown" and OUT_OF_MEMORY in (outcome.reason or ""):
        space.forget()
        memory.give_back()
        if held - memory.resident(os.getpid()) > limits.budget / 10 and not checked.interrupted:
            return _checked(gadget, claim, engine, limits, grace)
    return checked


def _better(old: "Certified | None", new: Certified) -> Certified:
    """The later attempt, unless it lost the verdict. It is charged the time of both."""
    if old is None:
        return new
    best = old if new[0].verdict == "unknown" != old[0].verdict else new
    best[0].seconds = round(old[0].seconds + new[0].seconds, 4)
    return best


def _cut_short(engine: str, reason: str) -> Checked:
    return Checked(Outcome("unknown", "", Answer(engine, stopped=reason), reason=reason), Plan())
