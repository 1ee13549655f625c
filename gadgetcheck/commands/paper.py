"""gadgetcheck paper"""

import json
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from pathlib import Path

from gadgetcheck.commands import options, status
from gadgetcheck.report import paper_results
from gadgetcheck.results import Result
from puzzles.errors import printable


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--out", metavar="DIR", help="default: results, or results/KIT")
    parser.add_argument("--gadgets", metavar="KIT", help='a folder of gadgets, or "small"')
    parser.add_argument("--larger", action="store_true", help="larger trees and boards; slower")
    parser.add_argument("--certificate", metavar="DIR", help="write evidence there, for recheck")
    options.add_batch(parser)
    options.add_json(parser)


def run(arguments: Namespace) -> int:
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
