"""gadgetcheck mutate"""

import json
from argparse import ArgumentParser, Namespace
from collections import Counter

from gadgetcheck.commands import options, status
from gadgetcheck.commands.output import PROGRESS, say
from gadgetcheck.mutation import Mutation, mutations
from gadgetcheck.running.settings import Settings
from puzzles.errors import printable

STATUSES = {
    "caught": status.YES,
    "refused": status.YES,
    "survived": status.NO,
    "unknown": status.UNKNOWN,
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a gadget whose claims all hold")
    options.add_limits(parser, "mutant")
    options.add_batch(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> int:
    settings = Settings("bfs", timeout=arguments.timeout, memory=arguments.memory)
    counts: Counter[str] = Counter()
    for found in mutations(arguments.file, settings, arguments.jobs, arguments.scheduler):
        counts[found.verdict] += 1
        PROGRESS.show(f"{counts.total()} mutants, {counts['survived']} survivors")
        if arguments.json:
            say(json.dumps(found.to_json()))
        elif STATUSES[found.verdict] != status.YES:
            say(printable(_sentence(found)))
    if not arguments.json:
        summary = ", ".join(f"{counts[verdict]} {verdict}" for verdict in STATUSES)
        say(f"{counts.total()} mutants: {summary}")
    return status.worst(STATUSES[verdict] for verdict in counts)


def _sentence(found: Mutation) -> str:
    remark = "the ports cannot tell it from the original" if found.same_behaviour else found.reason
    return f"{found.verdict:<9}{found.mutant}" + (f" ({remark})" if remark else "")
