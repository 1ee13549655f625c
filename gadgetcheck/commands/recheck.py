"""gadgetcheck recheck"""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from gadgetcheck import status
from gadgetcheck.certificates import rechecks
from gadgetcheck.commands import options
from puzzles.errors import printable

STATUSES = {"confirmed": status.YES, "rejected": status.NO, "unknown": status.UNKNOWN}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="DIR", help="what --certificate wrote")
    options.add_json(parser)


def run(arguments: Namespace) -> int:
    statuses = []
    for found in rechecks(Path(arguments.folder)):
        sentence = printable(f"{found.verdict:<9} {found.folder}: {found.reason}")
        print(json.dumps(found.to_json()) if arguments.json else sentence, flush=True)
        statuses.append(STATUSES[found.verdict])
    return status.worst(statuses)
