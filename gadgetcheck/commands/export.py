"""gadgetcheck export"""

from argparse import ArgumentParser, Namespace

from gadgetcheck.commands import options, status
from gadgetcheck.exporting import FORMATS, export
from gadgetcheck.inputs import as_gadget
from puzzles.errors import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE")
    parser.add_argument("--format", choices=FORMATS, required=True)
    parser.add_argument("-o", "--output", metavar="FILE", required=True)
    parser.add_argument("--max-moves", type=int, metavar="K", help="the bound of a DIMACS formula")
    parser.add_argument("--claim", metavar="NAME", help="default: the goal, or the first claim")
    parser.add_argument("--query", type=int, default=1, metavar="N", help="of a claim with several")
    options.add_reading(parser)


def run(arguments: Namespace) -> int:
    gadget = as_gadget(arguments.file, options.reading(arguments))
    flags = options.keywords(arguments, "format", "max_moves", "claim", "query")
    meaning = export(gadget, arguments.output, **flags)
    print(printable(f"{arguments.output}: {meaning}"))
    return status.YES
