"""gadgetcheck behaviour"""

import json
from argparse import ArgumentParser, Namespace

from gadgetcheck.behaviours import behaviour, compare
from gadgetcheck.commands import options, status
from gadgetcheck.commands.output import not_written, warn
from puzzles.errors import InputError
from puzzles.text.saving import write_file
from puzzles.wording import counted


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="an open gadget")
    parser.add_argument("other", metavar="OTHER", nargs="?", help="a gadget to compare it with")
    parser.add_argument("--state", metavar="NAME", help="the named state to start from")
    parser.add_argument("--spec", action="store_true", help="print only the claim to paste back")
    forms = "the machine as .svg or .tex; when comparing, the differing play as .html"
    parser.add_argument("-o", "--output", metavar="FILE", help=forms)
    options.add_limits(parser, "run")
    options.add_json(parser)


def run(arguments: Namespace) -> int:
    output, endings = arguments.output, (".html",) if arguments.other else (".svg", ".tex")
    if output is not None and not output.endswith(endings):
        raise InputError(f"the output's name should end in {' or '.join(endings)}", output)
    limits = options.keywords(arguments, "state", "timeout", "memory")
    if arguments.other is not None:
        result = compare(arguments.file, arguments.other, **limits)
        print(json.dumps(result.to_json()) if arguments.json else result)
        if output is not None and result.moves is not None:
            write_file(output, result.page(), [arguments.file, arguments.other])
        elif output is not None:
            not_written(output, "there is no play that tells them apart")
        return status.OF_VERDICT[result.verdict]
    machine = behaviour(arguments.file, **limits)
    for warning in machine.warnings:
        warn(warning)
    if output is not None:
        picture = machine.svg() if output.endswith(".svg") else machine.tikz()
        write_file(output, picture, [arguments.file])
    if arguments.json:
        print(json.dumps(machine.to_json()))
    elif arguments.spec and not machine.leak:
        print(f"\n{machine.specification()}", end="")
    elif machine.machine or machine.leak:
        print(machine)
    else:
        print(f"{counted(len(machine.states), 'state')}, starting in {machine.start}\n\n{machine}")
        print(f"\nAs a claim for the gadget's file:\n\n{machine.specification()}", end="")
    return status.NO if machine.leak else status.YES
