"""gadgetcheck paper"""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from textwrap import indent

from gadgetcheck.commands import options, status
from gadgetcheck.commands.output import PROGRESS, refuse, say, warn
from gadgetcheck.explaining.text import joined
from gadgetcheck.papers.paper import UNCHECKED
from gadgetcheck.report import Request, check_paper, load_paper, paper_results, remarks
from gadgetcheck.results import INDENT, Result
from gadgetcheck.statements import CheckedStatement
from puzzles.errors import InputError, printable
from puzzles.wording import wrapped


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder",
        nargs="?",
        metavar="FOLDER_OR_NAME",
        help="a folder with a paper.toml, or a paper of the library (default: Brunner et al.)",
    )
    parser.add_argument(
        "--out", metavar="DIR", help="write the report there (with no paper named: results)"
    )
    options.add_engine(parser, "statement", replay=False)
    parser.add_argument("--gadgets", metavar="KIT", help='a folder of gadgets, or "small"')
    parser.add_argument("--larger", action="store_true", help="larger trees and boards; slower")
    options.add_batch(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> int:
    request = Request(
        options.settings(arguments),
        **options.keywords(arguments, "out", "certificate", "jobs", "scheduler", "larger"),
    )
    request.refuse_what_is_idle(arguments.folder, arguments.gadgets)
    if arguments.folder is None:
        return _brunner(arguments)
    try:
        paper = load_paper(arguments.folder, request.settings)
    except InputError as error:
        return refuse(error, arguments.json)
    if not arguments.json:
        say(joined([paper.title, ", ".join(filter(None, [paper.authors, paper.source])), ""]))
    verdicts: Counter[str] = Counter()
    said: set[str] = set()
    with closing(check_paper(paper, request, warn, PROGRESS.reporter)) as statements:
        for checked in statements:
            verdicts[checked.verdict] += 1
            lines = (json.dumps(result.to_json()) for result in checked.results)
            for text in lines if arguments.json else _told(checked, said):
                say(text)
    for remark in remarks(paper):
        warn(remark)
    if not arguments.json:
        say("\n" + ", ".join(f"{count} {verdict}" for verdict, count in verdicts.items()))
        if arguments.out is not None:
            say(printable(f"The report: {Path(arguments.out, 'README.md')}"))
    return status.worst(status.OF_VERDICT[each] for each in verdicts if each not in UNCHECKED)


def _told(checked: CheckedStatement, said: set[str]) -> Iterator[str]:
    """Of a proved claim, just its scope. `said` are the warnings that were given already."""
    statement = checked.statement
    rows = [statement.says, "" if statement.kind == "computed" else statement.text]
    if statement.theorem:
        lemmas = dict.fromkeys(link.lemma for link in checked.chain)
        rows += [f"by {', '.join(lemmas)}" if lemmas else "", checked.scope]
    rows += [checked.reason or ""]
    rows += [f"rests on {', '.join(checked.rests_on)}"] if checked.rests_on else []
    lines = [line for row in rows if row for line in wrapped(row.split(), INDENT)]
    yield joined([f"{checked.verdict:<8} {statement.name}", *lines])
    for result in () if statement.theorem else checked.results:
        if result.verdict == "proved" and said.issuperset(result.warnings):
            yield joined(wrapped(f"- {result.claim} ({result.scope})".split(), INDENT))
        else:
            yield indent(result.text(said), INDENT)
        said.update(result.warnings)


def _brunner(arguments: Namespace) -> int:
    kit, warn = arguments.gadgets, partial(print, file=sys.stderr)
    folder = Path(arguments.out or Path("results", Path(kit).resolve().name if kit else ""))
    batch = arguments.jobs, arguments.scheduler
    results: list[Result] = []
    for result in paper_results(folder, arguments.larger, *batch, arguments.certificate, warn, kit):
        if arguments.json:
            print(json.dumps(result.to_json()), flush=True)
        else:
            if not results or result.file != results[-1].file:
                print(f"\n{result.file or 'all instances up to a size'}")
            brief = f"proved   {result.claim} ({result.engine})"
            print(brief if result.verdict == "proved" else result, flush=True)
        results.append(result)
    if not arguments.json:
        proved = sum(result.verdict == "proved" for result in results)
        gadgets = f"the kit {printable(kit)}" if kit else "gadgets rebuilt from the paper's prose"
        print(f"\n{proved} of {len(results)} proved, on {gadgets}.")
        print(f"Scopes, pictures and what remains an argument: {folder / 'README.md'}")
    return status.worst(status.OF_VERDICT[result.verdict] for result in results)
