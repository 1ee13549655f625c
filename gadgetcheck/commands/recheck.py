"""gadgetcheck recheck"""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from gadgetcheck.certificates import NO_LIST, Recheck, rechecks
from gadgetcheck.commands import options, status
from gadgetcheck.commands.output import say
from gadgetcheck.running.settings import Settings
from puzzles.errors import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="what --certificate wrote")
    options.add_limits(parser, "certificate")
    options.add_json(parser)


def run(arguments: Namespace) -> int:
    statuses, listed = [], True
    settings = Settings(timeout=arguments.timeout, memory=arguments.memory).checked()
    for found in rechecks(Path(arguments.folder), settings):
        say(json.dumps(found.to_json()) if arguments.json else _line(found))
        statuses.append(status.OF_VERDICT[found.verdict])
        listed &= NO_LIST not in found.unchecked
    if not listed:
        note = "has no list of its claims, so it cannot be known whether any is missing or stale"
        say(printable(f"{arguments.folder} {note}"), sys.stderr)
    return status.worst(statuses)


def _line(found: Recheck) -> str:
    rest = f" [unchecked: {', '.join(found.unchecked)}]" if found.unchecked else ""
    rest += " [not independently]" * (bool(found) and not found.independent)
    return printable(f"{found.verdict:<9} {found.folder}: {found.reason}{rest}")
