"""gadgetcheck check"""

import json
from argparse import ArgumentParser, Namespace
from collections import Counter
from contextlib import closing

from gadgetcheck.checking import check_sources, kept
from gadgetcheck.commands import options, status
from gadgetcheck.commands.output import PROGRESS, not_written, refuse, say, warn
from gadgetcheck.explaining.text import joined, puzzle_lines
from gadgetcheck.results import Result, interest
from puzzles.errors import InputError
from puzzles.model.gadget import Gadget
from puzzles.text.saving import write_file
from puzzles.text.sources import note


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE_OR_DIR")
    parser.add_argument("--claim", metavar="NAME", help="only claims whose names contain this")
    options.add_engine(parser, "file")
    options.add_batch(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> int:
    note(*arguments.files)
    settings, spread = options.settings(arguments), (arguments.jobs, arguments.scheduler)
    statuses: Counter[int] = Counter()
    said: set[str] = set()
    shown: Result | None = None
    stream = check_sources(arguments.files, arguments.claim, settings, *spread, PROGRESS.reporter)
    with closing(kept(stream, arguments.certificate, warn)) as everything:
        for news in everything:
            if isinstance(news, str):
                warn(news)
            elif isinstance(news, InputError):
                statuses[refuse(news, arguments.json)] += 1
            elif not isinstance(news, Gadget):
                result = news[0]
                statuses[status.OF_VERDICT[result.verdict]] += 1
                say(json.dumps(result.to_json()) if arguments.json else result.text(said))
                said.update(result.warnings)
                shown = max(shown or result, result, key=interest)
            elif not arguments.json:
                say(_heading(news))
                said.clear()
    if not arguments.json and statuses.keys() - {status.BAD_INPUT}:
        counts = (statuses[each] for each in (status.YES, status.NO, status.UNKNOWN))
        say("\n{} hold, {} refuted, {} unknown".format(*counts))
    if arguments.replay is not None:
        if shown and any(interest(shown)):
            write_file(arguments.replay, shown.page())
        else:
            not_written(arguments.replay, "no claim gave a play")
    return status.worst(statuses)


def _heading(gadget: Gadget) -> str:
    lines = puzzle_lines(gadget.source, gadget.puzzle)
    if gadget.ports:
        lines.append(f"  ports: {', '.join(port.name for port in gadget.ports)}")
    lines += [f"  assuming: {assumption.name}" for assumption in gadget.assumptions]
    return joined([*lines, ""])
