"""Checks a paper, and writes its report and its certificates."""

import json
import os
import re
import warnings
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from gadgetcheck.checking import Certified, check_sources
from gadgetcheck.inputs import gadget_within
from gadgetcheck.keeping import Run, Warn
from gadgetcheck.leftovers import keys_in, with_leftovers
from gadgetcheck.papers.brunner import statements as brunner
from gadgetcheck.papers.brunner.statements import LARGER, Sizes, Work, statements
from gadgetcheck.papers.paper import COMPUTED, Paper, Statement
from gadgetcheck.papers.reading import PAPER, paper_file, read_paper
from gadgetcheck.referee import APPENDIX, DATA, PAGE, report_files
from gadgetcheck.referee.brunner import brunner_files
from gadgetcheck.referee.markdown import MARK
from gadgetcheck.results import Result, result_of
from gadgetcheck.running.batches import ordered_chain
from gadgetcheck.running.settings import NOT_CERTIFIED, Reporter, Settings
from gadgetcheck.statements import CheckedPaper, CheckedStatement, settle
from puzzles.errors import InputError, quoted
from puzzles.text.saving import check_folder, write_folder
from puzzles.text.sources import FilePath, reading
from verify.answers import Limits
from verify.certificates.writing import Certificate, for_claim
from verify.claims.plans import claims_of

KIND = "paper"
NO_FILE = "it speaks of a whole family of puzzles, and a certificate holds one; run `paper` again"


class Request(NamedTuple):
    """How a paper is to be checked, and where its report and certificates go."""

    settings: Settings
    out: FilePath | None = None
    certificate: FilePath | None = None
    jobs: int | None = None
    scheduler: str | None = None
    larger: bool = False

    def refuse_what_is_idle(self, folder: FilePath | None, kit: FilePath | None) -> None:
        if folder is not None and kit is not None:
            raise InputError("a kit of gadgets is for Brunner et al.; drop it, or name no paper")
        if folder is None and self.settings._replace(certify=False) != Settings():
            raise InputError("an engine and limits are for a paper that is named; name one")


@reading()
def paper(
    out: FilePath | None = None,
    *,
    folder: FilePath | None = None,
    engine: str = "auto",
    max_moves: int | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    confirm: bool = False,
    larger: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    certificate: FilePath | None = None,
    gadgets: FilePath | None = None,
) -> list[Result]:
    """Check the paper in `folder`, or the library's of that name. `out` gets the report.

    With no `folder` the paper is Brunner et al., and `gadgets` is a kit, as for `reduce`.
    """
    settings = Settings(engine, max_moves, timeout, memory, certificate is not None, confirm)
    request = Request(settings.checked(), out, certificate, jobs, scheduler, larger)
    request.refuse_what_is_idle(folder, gadgets)
    if folder is None:
        if out is not None and "statements" in keys_in(Path(out, PAPER)):
            cause = "this is a paper, and was given as the place for another paper's report"
            raise InputError(f"{cause}; to check it, write folder=", os.fspath(out))
        batch = jobs, scheduler
        return list(paper_results(out, larger, *batch, certificate, warnings.warn, gadgets))
    read = load_paper(folder, settings)
    for remark in remarks(read):
        warnings.warn(remark, stacklevel=3)
    return [result for each in check_paper(read, request, warnings.warn) for result in each.results]


def load_paper(folder: FilePath, settings: Settings) -> Paper:
    """Each of its files is read within the limits."""
    load = cache(lambda path: gadget_within(path, settings)[0])
    with reading() as reached:
        read = read_paper(paper_file(folder), load, lambda work: settings.read(None, work)[0])
        return with_leftovers(read, reached, load)


def remarks(read: Paper) -> Iterator[str]:
    for file in read.unreached:
        yield f"{read.folder / file}: no statement reaches this file, so it is not checked"
    for file, claim in read.unlisted:
        yield f"{read.folder / file}: no statement has the claim {quoted(claim)}"


def check_paper(
    read: Paper, request: Request, warn: Warn, reporter: Reporter | None = None
) -> Generator[CheckedStatement, None, None]:
    """The report is written after the last statement."""
    settings, out, certificates, jobs, scheduler, larger = request
    if larger and all(each.kind != COMPUTED for each in read.statements):
        raise InputError("this paper has no statement that could be made larger; drop that flag")
    if out is not None:
        check_folder(out, KIND, (PAGE, DATA, APPENDIX))
    chosen = {
        each.name: replace(g, claims=tuple(c for c in g.claims if c.name in each.claims))
        for each in read.statements
        if (g := each.gadget)
    }
    stream = check_sources(chosen.values(), None, settings, jobs, scheduler, reporter)
    of_files = (news for news in stream if isinstance(news, tuple))

    def claims(statement: Statement) -> list[Certified]:
        if statement.kind == COMPUTED:
            work = brunner.COMPUTED[statement.text](LARGER if larger else Sizes())
            checking = partial(_check, settings.certify)
            return list(ordered_chain(checking, work, settings.jobs(jobs), scheduler))
        gadget = chosen.get(statement.name)
        return list(islice(of_files, len(claims_of(gadget)) if gadget else 0))

    done = []
    with closing(stream), ExitStack() as stack:
        run = None if certificates is None else stack.enter_context(Run(certificates, warn=warn))
        for checked, evidence in settle(read, claims, settings):
            for result, certificate in zip(checked.results, evidence, strict=True):
                if run is not None:
                    title = ": ".join(dict.fromkeys([result.statement, result.claim]))
                    run.add(title, certificate, _why_no_certificate(checked))
            done.append(checked)
            yield checked
    if out is not None:
        write_folder(out, KIND, report_files(CheckedPaper(read, tuple(done))))


def _why_no_certificate(checked: CheckedStatement) -> str:
    if checked.statement.theorem and checked.verdict == "unknown":
        return f"it is unknown: {checked.reason}"
    return NO_FILE if checked.statement.kind == COMPUTED else NOT_CERTIFIED


def paper_results(
    out: FilePath | None,
    larger: bool,
    jobs: int | None,
    scheduler: str | None,
    certificates: FilePath | None,
    warn: Warn,
    gadgets: FilePath | None = None,
) -> Iterator[Result]:
    """Brunner et al., on any kit. The page is written after the last result."""
    if out is not None:
        check_folder(out, KIND, (PAGE, DATA), _written_without_a_list(Path(out)))
    cores = min(os.cpu_count() or 1, 8) if jobs is None else jobs
    work, results = partial(_check, certificates is not None), []
    with ExitStack() as stack:
        run = None if certificates is None else stack.enter_context(Run(certificates, warn=warn))
        listed = statements(LARGER if larger else Sizes(), gadgets)
        for result, certificate in ordered_chain(work, listed, cores, scheduler):
            if run is not None:
                run.add(result.claim, certificate, NO_FILE)
            results.append(result)
            yield result
    if out is not None:
        write_folder(out, KIND, brunner_files(results), also_own=_written_without_a_list(Path(out)))


def _check(certify: bool, work: Work) -> Iterator[tuple[Result, Certificate | None]]:
    began = monotonic()
    for file, claim, outcome, gadget, checked in work():
        result, certificate = result_of(gadget, claim, outcome, monotonic() - began), None
        result.file = file
        if certify and gadget and checked:
            certificate = for_claim(gadget, checked, result.to_json(), Limits())
        yield result, certificate
        began = monotonic()


def _written_without_a_list(folder: Path) -> list[str]:
    """The first release marked only its page. With its data beside it, that shows what is ours."""
    with suppress(OSError, ValueError, TypeError):
        text, data = (folder / PAGE).read_text("utf-8"), json.loads((folder / DATA).read_bytes())
        if text.startswith(MARK) and {"format", "paper", "provenance", "results"} <= set(data):
            return [PAGE, DATA, *re.findall(r'<img src="(pictures/[a-z0-9-]+\.svg)"', text)]
    return []
