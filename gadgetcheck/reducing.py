"""Compile constraint logic to Subway Shuffle, and that to 1x1 Rush Hour."""

import json
import os
from collections.abc import Iterable
from typing import Any

from gadgetcheck.inputs import Source, as_gadget
from gadgetcheck.reduction.chain import Chain
from gadgetcheck.reduction.kit import Kit
from puzzles.errors import InputError, unknown
from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.families.subway import Subway
from puzzles.files.puzzle_file import puzzle_data
from puzzles.importers.writing import write_puzzle
from puzzles.model.gadget import Gadget
from puzzles.model.puzzle import Puzzle
from puzzles.text.documents import write_document
from puzzles.text.saving import write_files
from puzzles.text.sources import note, reading

TARGETS = ("subway", "rush-hour")
MAP_SUFFIX = ".map.json"


class Reduction:
    """`puzzle` can be solved exactly if the source can.

    `map` is the data of a board's map file, and None for a graph. `notes` say what was taken on
    trust or left out.
    """

    def __init__(self, chain: Chain, inputs: Iterable[str]) -> None:
        self.puzzle: Puzzle = chain.layout.board if chain.layout else chain.graph
        self.map: dict[str, Any] | None = chain.cell_map()
        self.notes: list[str] = list(chain.notes)
        self._chain, self._inputs = chain, tuple(inputs)

    def lift(self, moves: Iterable[str]) -> list[str]:
        """A play of the source as a play of `puzzle`, up to its first win. Both are replayed."""
        return self._chain.lift(moves)

    def project(self, moves: Iterable[str]) -> list[str]:
        """A play of `puzzle` as a play of the source, up to its first win. Both are replayed."""
        return self._chain.project(moves)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the puzzle and, beside a board, its map."""
        name = os.fspath(path)
        as_toml = name.endswith(".toml")
        text = write_document(puzzle_data(self.puzzle)) if as_toml else write_puzzle(self.puzzle)
        files = {name: text}
        # A pipe or a device has no place beside it.
        if self.map is not None and (os.path.isfile(name) or not os.path.exists(name)):
            files[name + MAP_SUFFIX] = json.dumps(self.map) + "\n"
        write_files(files, self._inputs)


def reduce(
    source: Source, to: str = "rush-hour", gadgets: str | os.PathLike[str] | None = None
) -> Reduction:
    """`gadgets` is a folder whose edge, and, or and win files replace the library's, or "small"."""
    if to not in TARGETS:
        raise unknown("target", to, TARGETS)
    with reading() as inputs:
        gadget = as_gadget(source)
        note(gadget.source)
        return Reduction(_chain(gadget, to, gadgets), inputs)


def _chain(gadget: Gadget, to: str, gadgets: str | os.PathLike[str] | None) -> Chain:
    puzzle = gadget.puzzle
    try:
        if gadget.ports:
            raise InputError("it has ports, and only a whole puzzle can be reduced")
        if puzzle.reach is not None:
            goal = "flip" if isinstance(puzzle, ConstraintLogic) else "token and target"
            raise InputError(f"no gadget stands for goal.reach; give the goal as {goal}")
        if "starts" in gadget.document and {*gadget.game().starts.values()} != {puzzle.start}:
            raise InputError("only the drawing is reduced; draw the start, and remove starts")
        if isinstance(puzzle, ConstraintLogic):
            chain = Chain.from_logic(puzzle, Kit.load(gadgets), gadget.assumptions)
        elif isinstance(puzzle, Subway) and to == "rush-hour":
            if gadgets is not None or gadget.assumptions:
                raise InputError("a graph is laid out as it is; drop --gadgets and [[assume]]")
            chain = Chain(puzzle)
        else:
            graph = " or oriented-subway-shuffle" if to == "rush-hour" else ""
            raise InputError(f"this is {puzzle.kind}; reducing to {to} starts from ncl{graph}")
        return chain.laid_out() if to == "rush-hour" else chain
    except InputError as error:
        raise error.at(gadget.source or None) from None
