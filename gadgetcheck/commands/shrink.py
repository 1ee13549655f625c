"""gadgetcheck shrink"""

from argparse import ArgumentParser, Namespace

from gadgetcheck.commands.find import add_search, keywords, refuse_output, report
from gadgetcheck.designing import shrink


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="GADGET", help="an open gadget")
    parser.add_argument("--meets", metavar="CONTRACT", help="aim at this contract, not its own")
    add_search(parser, "stop at the first gadget that is this small")


def run(arguments: Namespace) -> int:
    refuse_output(arguments.output, [arguments.file, arguments.meets or ""])
    return report(shrink(arguments.file, meets=arguments.meets, **keywords(arguments)), arguments)
