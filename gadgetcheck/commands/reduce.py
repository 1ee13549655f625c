"""gadgetcheck reduce"""

import json
import os
import sys
from argparse import ArgumentParser, Namespace

from gadgetcheck.commands import status
from gadgetcheck.reducing import MAP_SUFFIX, TARGETS, Reduction, reduce
from puzzles.errors import IllegalMove, InputError, printable
from puzzles.families.subway import Subway
from puzzles.families.unit_rush_hour import UnitRushHour
from puzzles.text.decoding import read_text, source_name


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="constraint logic, or a graph to lay out")
    parser.add_argument("--to", choices=TARGETS, required=True)
    parser.add_argument("-o", "--output", metavar="FILE", required=True)
    kits = 'a folder with edge, and, or and win files, or "small" for the library\'s second kit'
    parser.add_argument("--gadgets", metavar="KIT", help=kits)
    plays = parser.add_mutually_exclusive_group()
    form = "a file of moves or of `solve --json`, or - for standard input"
    plays.add_argument("--lift", metavar="MOVES", help=f"print the input's play, lifted ({form})")
    plays.add_argument("--project", metavar="MOVES", help="print the output's play, projected back")


def run(arguments: Namespace) -> int:
    path = arguments.lift or arguments.project
    moves = _read_moves(path, arguments.output) if path else None
    reduction = reduce(arguments.file, arguments.to, arguments.gadgets)
    if moves is not None:
        try:
            moves = reduction.lift(moves) if arguments.lift else reduction.project(moves)
        except IllegalMove as error:
            raise error.at(source_name(path)) from None
    reduction.save(arguments.output)
    # Standard output carries the moves if there are any, so that they can be piped.
    for line in (_summary(reduction, arguments.output), *reduction.notes):
        print(printable(line), file=sys.stdout if moves is None else sys.stderr)
    if moves is not None:
        print(" ".join(moves))
    return status.YES


def _read_moves(path: str, output: str) -> list[str]:
    text = read_text(path).strip()
    if os.path.realpath(path) in map(os.path.realpath, (output, output + MAP_SUFFIX)):
        raise InputError("this is an input, and would be overwritten; choose another name", path)
    try:
        found = json.loads(text) if text.startswith(("{", "[")) else text.split()
    except (ValueError, RecursionError):
        found = None
    moves = found.get("moves") if isinstance(found, dict) else found
    if not (isinstance(moves, list) and moves and all(isinstance(move, str) for move in moves)):
        cause = "it holds no play; give moves with spaces between, or one line of solve --json"
        raise InputError(cause, source_name(path))
    return moves


def _summary(reduction: Reduction, output: str) -> str:
    puzzle = reduction.puzzle
    if isinstance(puzzle, Subway):
        return f"Wrote {output}: {len(puzzle.vertices):,} vertices and {len(puzzle.edges):,} edges."
    assert isinstance(puzzle, UnitRushHour) and reduction.map is not None
    vertices = len(reduction.map["vertices"])
    beside = f" and {output}{MAP_SUFFIX}" if os.path.isfile(output) else ""
    return (
        f"Wrote {output}{beside}: a {puzzle.height}x{puzzle.width} board, "
        f"{puzzle.places / vertices:.0f} cells for each of {vertices:,} graph vertices."
    )
