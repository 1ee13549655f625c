"""gadgetcheck find, and what it shares with shrink"""

import json
import os
from argparse import ArgumentParser, Namespace
from typing import Any

from gadgetcheck.commands import options, status
from gadgetcheck.commands.output import PROGRESS, not_written, say
from gadgetcheck.designing import Finding, find
from puzzles.errors import InputError, printable
from puzzles.text.sources import is_input

STATUSES = {"found": status.YES, "none-within-size": status.NO, "unknown": status.UNKNOWN}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="SPEC", help="a contract, a machine or an open gadget")
    parser.add_argument(
        "--in",
        dest="family",
        metavar="FAMILY",
        action="append",
        required=True,
        help="oriented-subway-shuffle, ncl, 1x1-rush-hour, push-1, a grid file, or a machine "
        "(repeat it for several machines)",
    )
    add_search(parser, "look at no larger gadget")


def add_search(parser: ArgumentParser, max_size: str) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", required=True)
    parser.add_argument("--max-size", type=int, metavar="N", help=max_size)
    parser.add_argument("--timeout", type=float, metavar="S", help="then keep the best so far")
    parser.add_argument("--seed", type=int, default=0, metavar="N", help="for the random choices")
    options.add_batch(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> int:
    refuse_output(arguments.output, [arguments.file, *arguments.family])
    return report(find(arguments.file, arguments.family, **keywords(arguments)), arguments)


def refuse_output(path: str, inputs: list[str]) -> None:
    """The writer would refuse these too, but only after the search."""
    if os.path.isdir(path) or not os.path.isdir(os.path.dirname(path) or "."):
        raise InputError("no file can be written here; name one in a folder that exists", path)
    if is_input(path, filter(os.path.isfile, inputs)):
        raise InputError("this is an input, and would be overwritten; choose another name", path)


def keywords(arguments: Namespace) -> dict[str, Any]:
    PROGRESS.restart(arguments.file)
    names = ("max_size", "timeout", "seed", "jobs", "scheduler")
    return {name: getattr(arguments, name) for name in names} | {"progress": PROGRESS.show}


def report(finding: Finding, arguments: Namespace) -> int:
    if finding.text is not None:
        finding.save(arguments.output)
    if arguments.json:
        say(json.dumps(finding.to_json() | {"output": finding.text and arguments.output}))
    else:
        wrote = [f"Wrote {arguments.output}, which has passed check."] if finding.text else []
        say("\n".join(map(printable, [*str(finding).split("\n"), *wrote])))
    if finding.text is None:
        not_written(arguments.output, "no gadget was found")
    return STATUSES[finding.verdict]
