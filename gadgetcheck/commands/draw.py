"""gadgetcheck draw"""

import os
from argparse import ArgumentParser, Namespace

from gadgetcheck.commands import options, status
from gadgetcheck.commands.output import not_written, warn
from gadgetcheck.drawing import SECONDS, draw
from gadgetcheck.inputs import as_gadget
from puzzles.text.sources import is_input


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE")
    add("-o", "--output", metavar="FILE", required=True, help="ending in .svg, .tex or .html")
    add("--state", metavar="NAME", help="start from this named state")
    add("--moves", metavar='"M1 M2 ..."', help="replay these moves, or draw where they lead")
    add("--claim", metavar="NAME", help="likewise for this claim's counterexample or witness")
    add("--map", metavar="FILE", help="the reduction's map (default: FILE.map.json, if it exists)")
    add("--rotate", type=int, choices=(0, 90, 180, 270), help="turn a graph clockwise")
    add("--bare", action="store_true", help="leave the title and the key out of a picture")
    add("--timeout", type=float, default=SECONDS, metavar="S",
        help="seconds to look for a play (default: %(default)s)")  # fmt: skip
    options.add_reading(parser)


def run(arguments: Namespace) -> int:
    output = arguments.output
    flags = ("state", "moves", "claim", "map", "rotate", "bare", "timeout")
    try:
        gadget = as_gadget(arguments.file, options.reading(arguments))
        draw(gadget, output, **options.keywords(arguments, *flags))
        for sentence in (*gadget.warnings, *gadget.doubts):
            warn(sentence)
    except BaseException:
        if os.path.isfile(output) and not is_input(output):
            not_written(output, "nothing was drawn")
        raise
    return status.YES
