"""Finding the smallest gadget that meets a specification, and shrinking a given one."""

import os
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, fields
from functools import partial
from time import monotonic
from typing import Any

from gadgetcheck import inputs
from gadgetcheck.assembly.contracts import load_contract
from gadgetcheck.checking import check
from gadgetcheck.finding.choosing import (
    choose_family,
    read_families,
    read_gadget_named,
    read_specification,
)
from gadgetcheck.finding.family import NO_LIMIT, Document
from gadgetcheck.finding.search import Search
from gadgetcheck.finding.shrinking import Shrinking, prepare
from gadgetcheck.finding.wishes import Specification
from gadgetcheck.found_files import file_text
from gadgetcheck.running.batches import ordered_map
from gadgetcheck.running.settings import Settings
from puzzles.errors import InputError
from puzzles.model.gadget import Gadget
from puzzles.text.documents import write_document
from puzzles.text.saving import write_file
from puzzles.text.sources import reading
from puzzles.wording import counted
from verify.answers import INTERRUPTED, EngineError, Stopped
from verify.watchdog import within

Name = str | os.PathLike[str]
Progress = Callable[[str], None]
WALKERS = 4
# Without a timeout, `shrink` gives up after this many choices that bring no gain.
PATIENCE = 300_000_000


@dataclass(kw_only=True)
class Finding:
    """The end of a search. The attributes before `gadget` are the fields of `--json`."""

    file: str
    verdict: str
    size: int | None
    lower_bound: int
    minimal: bool
    unit: str
    scope: str
    exhaustive: bool = False
    original_size: int | None = None
    reason: str | None = None
    seconds: float
    gadget: Gadget | None = field(default=None, repr=False, compare=False)
    text: str | None = field(default=None, repr=False, compare=False)
    _inputs: set[str] = field(default_factory=set, repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.compare}

    def save(self, path: Name) -> None:
        if self.text is None:
            raise InputError("no gadget was found, so there is nothing to save")
        write_file(path, self.text, self._inputs)

    def __str__(self) -> str:
        bound = f"none has fewer than {_sized(self.lower_bound, self.unit)}"
        if self.size is not None:
            was = "" if self.original_size is None else f" (the given one has {self.original_size})"
            outcome = f"{_sized(self.size, self.unit)}{was}; {'minimal' if self.minimal else bound}"
        elif self.original_size is not None:
            outcome = f"no gain on its {_sized(self.original_size, self.unit)}; {bound}"
        else:
            outcome = bound
        reason = f"\n  {self.reason}" if self.reason else ""
        rest = "" if self.exhaustive else "; others were not searched"
        return f"{self.verdict}: {outcome} among {self.scope}{rest}{reason}"


def find(
    specification: Name | Gadget,
    family: Name | Sequence[Name],
    *,
    max_size: int | None = None,
    timeout: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Finding:
    """`family` is what `--in` takes, or a list of machines. The keywords are the CLI's flags.

    After Ctrl-C or a timeout, the answer is what was known by then.
    """

    _check_size(max_size, "the largest size")
    names = [family] if isinstance(family, str | os.PathLike) else family

    def prepared() -> tuple[Specification, Search]:
        if isinstance(specification, str | os.PathLike):
            wanted = read_specification(os.fspath(specification))
        else:
            wanted = inputs.as_gadget(specification)
        chosen = choose_family(wanted, read_families([os.fspath(name) for name in names]))
        return wanted, Search(chosen, _judge, NO_LIMIT if max_size is None else max_size + 1, seed)

    with reading() as read:
        (wanted, search), settings = Settings(timeout=timeout).checked().read(None, prepared)
    flags = [*(("in", name) for name in names), ("max-size", max_size), ("seed", seed or None)]
    run = _Run(search, settings, jobs, scheduler, progress)
    return run.to_end(wanted, wanted.source, _command("find", specification, flags), read)


def shrink(
    gadget: inputs.Source,
    *,
    meets: Name | None = None,
    max_size: int | None = None,
    timeout: float | None = None,
    seed: int = 0,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Progress | None = None,
) -> Finding:
    """A smaller gadget that meets the same contract, or else behaves the same.

    `meets` names another contract. With `max_size`, the first gadget that small will do.
    """

    _check_size(max_size, "the size that is enough")

    def prepared() -> tuple[Gadget, Shrinking]:
        is_name = isinstance(gadget, str) and not os.path.exists(gadget)
        given = read_gadget_named(str(gadget)) if is_name else inputs.as_gadget(gadget)
        contract = None if meets is None else load_contract(os.fspath(meets))
        try:
            return given, prepare(given, contract, max(WALKERS, jobs or 0), seed)
        except InputError as error:
            raise error.at(given.source or None) from None

    with reading() as read:
        (given, plan), settings = Settings(timeout=timeout).checked().read(gadget, prepared)
    search = Search(plan.family, _judge, plan.below, seed, plan.walks)
    run = _Run(search, settings, jobs, scheduler, progress, PATIENCE if timeout is None else None)
    run.enough = max_size
    flags = [("meets", meets), ("max-size", max_size), ("seed", seed or None)]
    finding = run.to_end(plan.specification, given.source, _command("shrink", gadget, flags), read)
    finding.original_size = plan.size
    finding.reason = "; ".join(filter(None, (finding.reason, plan.note))) or None
    return finding


@dataclass
class _Run:
    search: Search
    settings: Settings
    jobs: int | None
    scheduler: str | None
    progress: Progress | None
    patience: int | None = None
    enough: int | None = None

    def to_end(
        self, specification: Specification, file: str, command: str, read: set[str]
    ) -> Finding:

        began, search, family = monotonic(), self.search, self.search.family
        try:
            if self.progress:
                self.progress("loading the search, which is compiled once")
            family.compile()
            reason = within(self.settings.limits(), self._work)
        except Stopped as stop:
            reason = str(stop)
        except KeyboardInterrupt:
            reason = INTERRUPTED
        best, text, gadget = search.best, None, None
        if best is not None:
            bound = counted(search.lower_bound, *family.unit)
            remarks = [
                f"Found by: {command}",
                f"None has fewer than {bound}, among {family.scope}.",
            ]
            text = file_text(
                best.document, specification, counted(best.size, *family.unit), remarks
            )
            gadget = inputs.as_gadget(text)
            if failed := [r for r in check(gadget, jobs=1) if r.verdict != "proved"]:
                raise EngineError(f"a gadget that was found does not pass check: {failed[0]}")
        return Finding(
            file=file,
            verdict="found" if best else "none-within-size" if search.is_settled else "unknown",
            size=best.size if best else None,
            lower_bound=search.lower_bound,
            minimal=best is not None and search.is_settled,
            unit=family.unit[1],
            scope=family.scope,
            exhaustive=family.exhaustive,
            reason=None if search.is_settled else reason,
            seconds=round(monotonic() - began, 4),
            gadget=gadget,
            text=text,
            _inputs=read,
        )

    def _work(self) -> str:
        """Why the search ended, in case that was before it settled."""
        search, limits, unit = self.search, self.settings.limits(), self.search.family.unit
        for _ in search.steps(partial(ordered_map, jobs=self.jobs, scheduler=self.scheduler)):
            best = search.best
            if self.progress:
                news = f"best {best.size}, " if best else ""
                news += f"at least {counted(search.lower_bound, *unit)}, {search.effort:,} choices"
                self.progress(news)
            if best and self.enough is not None and best.size <= self.enough:
                return "that is small enough"
            if self.patience and search.effort_since_gain > self.patience:
                return "it gave up after a long time with no gain; --timeout makes it go on"
            limits.enforce()
        if search.open_size < search.size:
            return f"a gadget of {counted(search.lower_bound, *unit)} could not be judged"
        return f"this search goes no further than {counted(search.family.largest, *unit)}"


def _check_size(size: int | None, meaning: str) -> None:
    if size is not None and (type(size) is not int or size < 0):
        raise InputError(f"{meaning} must be a whole number, 0 or more")


def _judge(document: Document) -> bool | None:
    try:
        verdicts = {result.verdict for result in check(write_document(document), jobs=1)}
    except InputError:
        return None
    return False if "refuted" in verdicts else verdicts == {"proved"} or None


def _command(verb: str, subject: object, flags: Sequence[tuple[str, object]]) -> str:
    """Only what decides the result, so that the file is the same however the work was shared."""

    def word(value: object) -> str:
        is_plain = isinstance(value, str | int | os.PathLike) and "\n" not in str(value)
        return shlex.quote(str(value)) if is_plain else "FILE"

    given = (f"--{flag} {word(value)}" for flag, value in flags if value is not None)
    return " ".join(["gadgetcheck", verb, word(subject), *given])


def _sized(size: int, unit: str) -> str:
    return counted(size, "vertex" if unit == "vertices" else unit[:-1], unit)
