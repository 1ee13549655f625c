"""Checks the paper, and writes the results as a page, as JSON and as certificates."""

import json
import os
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from time import monotonic

from gadgetcheck.keeping import Run, Warn
from gadgetcheck.papers.brunner.page import page
from gadgetcheck.papers.brunner.statements import LARGER, Sizes, Work, statements
from gadgetcheck.pictures import svg
from gadgetcheck.results import Result, result_of
from gadgetcheck.running.batches import ordered_chain
from puzzles.text.saving import check_folder, write_folder
from puzzles.text.sources import FilePath, reading
from verify.answers import Limits
from verify.certificates.writing import NOT_OF_THE_ANSWER, Certificate, for_claim

FORMAT = 1
KIND, PAGE, DATA = "paper", "README.md", "paper.json"
MARK = "<!-- Written by `gadgetcheck paper`. Do not edit. -->\n"
NO_FILE = "it speaks of a whole family of puzzles, and a certificate holds one; run `paper` again"


@reading()
def paper(
    out: FilePath | None = None,
    *,
    larger: bool = False,
    jobs: int | None = None,
    certificate: FilePath | None = None,
    gadgets: FilePath | None = None,
) -> list[Result]:
    """Check every checkable statement of the paper. With `out`, write the results there.

    `gadgets` is a kit, as for `reduce`.
    """
    return list(paper_results(out, larger, jobs, None, certificate, warnings.warn, gadgets))


def paper_results(
    out: FilePath | None,
    larger: bool,
    jobs: int | None,
    scheduler: str | None,
    certificates: FilePath | None,
    warn: Warn,
    gadgets: FilePath | None = None,
) -> Iterator[Result]:
    """The page is written after the last result."""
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
        _write_results(results, Path(out))


def _check(certify: bool, work: Work) -> Iterator[tuple[Result, Certificate | None]]:
    began = monotonic()
    for file, claim, outcome, gadget, checked in work():
        result, certificate = result_of(gadget, claim, outcome, monotonic() - began), None
        result.file = file
        if certify and gadget and checked:
            certificate = for_claim(gadget, checked, result.to_json(), Limits())
        yield result, certificate
        began = monotonic()


def _write_results(results: Sequence[Result], folder: Path) -> None:
    """Timings are left out, so that the files change only when a verdict does."""
    text, drawn, remarks = page([vars(result) for result in results])
    rows = [
        {"file": result.file}
        | {key: value for key, value in result.to_json().items() if key not in NOT_OF_THE_ANSWER}
        for result in results
    ]
    data = {"format": FORMAT, **remarks, "results": rows}
    files = {PAGE: MARK + text, DATA: json.dumps(data, indent=1) + "\n"}
    files |= {f"pictures/{name}": svg(gadget) for name, gadget in drawn.items()}
    write_folder(folder, KIND, files, also_own=_written_without_a_list(folder))


def _written_without_a_list(folder: Path) -> list[str]:
    """The first release marked only its page. With its data beside it, that shows what is ours."""
    with suppress(OSError, ValueError, TypeError):
        text, data = (folder / PAGE).read_text("utf-8"), json.loads((folder / DATA).read_bytes())
        if text.startswith(MARK) and {"format", "paper", "provenance", "results"} <= set(data):
            return [PAGE, DATA, *re.findall(r'<img src="(pictures/[a-z0-9-]+\.svg)"', text)]
    return []
