"""gadgetcheck solve"""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from time import monotonic, process_time
from typing import TYPE_CHECKING, NamedTuple

from gadgetcheck.commands import options, status
from gadgetcheck.commands.output import PROGRESS, not_written, refuse, say, warn
from gadgetcheck.inputs import Problem, problem_of
from gadgetcheck.running.batches import WORKER_LOST, Ready, ordered_chain
from gadgetcheck.running.settings import NOT_CERTIFIED, Reporter, Settings
from gadgetcheck.solving import Solution, challenge_of, solve_problem
from puzzles.errors import InputError
from puzzles.importers.options import TOKEN_RULES
from puzzles.importers.reading import Entry, Options, read_entries
from puzzles.text.decoding import STANDARD_INPUT, source_name
from puzzles.text.sources import note
from verify.answers import INTERRUPTED, TIMED_OUT, Answer
from verify.engines.search import bfs

if TYPE_CHECKING:
    from verify.certificates.writing import Certificate

# Takes a certificate or, if there is none, the reason.
Keep = Callable[["Certificate | None", str], None]


class Work(NamedTuple):
    problem: Problem
    settings: Settings


class Report(NamedTuple):
    """One answer, ready to show. Workers make these; only the main process writes anything."""

    verdict: str
    text: str
    certificate: "Certificate | None" = None
    page: str | None = None
    plan: str | None = None


def add_arguments(parser: ArgumentParser) -> None:
    forms = "a file, - for standard input, a board, or GRAPH.col TOKENS.dat"
    parser.add_argument("puzzles", nargs="+", metavar="PUZZLE", help=forms)
    options.add_engine(parser, "puzzle")
    parser.add_argument("--plan", metavar="FILE", help="write an answer for the CoRe Challenge")
    options.add_batch(parser)
    options.add_json(parser)
    options.add_reading(parser)


def run(arguments: Namespace) -> int:
    sources, folder = arguments.puzzles, arguments.certificate
    settings = options.settings(arguments)
    note(*sources)
    reading, several = options.reading(arguments), True
    inputs = sources
    if reading.among(TOKEN_RULES):
        from puzzles.importers.dimacs import paired

        inputs = paired(sources)
    work: Iterator[Work | Ready] = (w for each in inputs for w in _work(each, reading, settings))
    has_stream = any(map(_is_stream, sources))
    is_timed = settings.timeout is not None and not has_stream
    if is_timed or any(path is not None for path in (folder, arguments.replay, arguments.plan)):
        first = list(islice(work, 2))
        work, several = chain(first, work), len(first) > 1
        if several and arguments.replay is not None:
            raise InputError("--replay writes one page; give it one puzzle")
        if arguments.plan is not None and several:
            raise InputError("--plan writes one answer; give it one puzzle")
        if arguments.plan is not None and first and isinstance(first[0], Work):
            challenge_of(first[0].problem.game.puzzle)
    # Workers read ahead, which would keep an answer from a program that waits for it.
    jobs = 1 if arguments.jobs is None and has_stream else arguments.jobs
    solve, lost = partial(_solve, arguments, several), partial(_lost, arguments)
    here = partial(solve, reporter=PROGRESS.reporter)
    reports: Iterator[Report | InputError] = ordered_chain(
        solve, work, settings.jobs(jobs), arguments.scheduler, here=here, lost=lost
    )
    worst = status.YES
    with _keeper(folder, several) as keep:
        for number, report in enumerate(reports, 1):
            if number > 1 and not arguments.json:
                say("")
            if isinstance(report, InputError):
                worst = status.worst((worst, refuse(report, arguments.json)))
                keep(None, str(report) if several else "no puzzle was read")
            else:
                say(report.text)
                worst = status.worst((worst, status.OF_VERDICT[report.verdict]))
                keep(report.certificate, NOT_CERTIFIED)
            if arguments.replay is not None:
                _write(arguments.replay, report, "page")
            if arguments.plan is not None:
                _write(arguments.plan, report, "plan")
    return worst


@contextmanager
def _keeper(folder: str | None, several: bool) -> Iterator[Keep]:
    if folder is None:
        yield lambda *_: None
        return
    from gadgetcheck.keeping import Run, keep

    if several:
        with Run(folder, warn=warn) as batch:
            yield partial(batch.add, "")
    else:
        yield lambda made, why: keep(made, folder, (), warn) if made else not_written(folder, why)


def _write(path: str, report: Report | InputError, field: str) -> None:
    from puzzles.text.saving import write_file

    if isinstance(report, InputError):
        not_written(path, "no puzzle was read")
    elif (text := getattr(report, field)) is None:
        not_written(path, "there is no answer")
    else:
        write_file(path, text)


def _is_stream(source: str) -> bool:
    return source == STANDARD_INPUT or (os.path.exists(source) and not os.path.isfile(source))


def _work(
    source: str | tuple[str, str], reading: Options, settings: Settings
) -> Iterator[Work | Ready]:
    name = source if isinstance(source, str) else source[1]
    # Time spent waiting for whoever writes to a pipe is not ours.
    clock = process_time if _is_stream(name) else monotonic
    entries = read_entries(source, reading)

    def next_problem() -> Problem | None:
        entry: Entry | None = next(entries, None)
        return entry and problem_of(entry, reading)

    while True:
        try:
            problem, left = settings.read(source_name(name), next_problem, clock)
        except InputError as error:
            yield Ready(error)
            continue
        if problem is None:
            return
        yield Work(problem, left)


def _solve(
    arguments: Namespace, several: bool, work: Work, reporter: Reporter | None = None
) -> Iterator[Report]:
    solve = partial(solve_problem, *work, reporter(work.problem.file) if reporter else None)
    solution, certificate = solve()
    # A batch would now compile the search for its next puzzle, so this one may as well gain too.
    if several and solution.reason == TIMED_OUT and bfs.compile_if_due(work.settings.untimed()):
        solution, certificate = solve()
    yield _report(arguments, solution)._replace(certificate=certificate)
    if solution.reason == INTERRUPTED:
        raise KeyboardInterrupt


def _lost(arguments: Namespace, work: Work) -> Iterator[Report]:
    answer = Answer(work.settings.engine, stopped=WORKER_LOST)
    yield _report(arguments, Solution(work.problem, answer, None, 0))


def _report(arguments: Namespace, solution: Solution) -> Report:
    if arguments.json:
        import json

        text = json.dumps(solution.to_json())
    else:
        text = solution.text()
    page = solution.page() if arguments.replay else None
    plan = None if arguments.plan is None else solution.plan()
    return Report(solution.verdict, text, page=page, plan=plan)
