"""The file for a gadget that a search has found: with a title and, for a graph, positions."""

from pathlib import Path
from textwrap import wrap
from typing import Any

from gadgetcheck import inputs
from gadgetcheck.finding.family import Document
from gadgetcheck.finding.wishes import Specification
from gadgetcheck.pictures.layout import lay_out
from puzzles.errors import printable
from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.families.subway import Subway
from puzzles.families.tokens import OUTSIDE
from puzzles.files.contracts.contract import Contract
from puzzles.model.gadget import Gadget
from puzzles.text.readable import write_readable

WIDTH = 98
WHOLE_WORDS: dict[str, Any] = {"break_long_words": False, "break_on_hyphens": False}


def file_text(
    document: Document, specification: Specification, size: str, remarks: list[str]
) -> str:
    if isinstance(specification, Contract):
        name = specification.name
    else:
        name = specification.puzzle.title or Path(specification.source).stem
    name = name.removesuffix(".gadget").partition(", found with")[0]
    keys = {key: value for key, value in document.items() if key not in ("format", "claims")}
    head = {"puzzle": keys["puzzle"]} if "puzzle" in keys else {}
    title = name if name not in ("", "<text>", "-") else "A gadget"
    positions = _positions(inputs.as_gadget(write_readable(document)))
    lines = (line for remark in remarks for line in wrap(printable(remark), WIDTH, **WHOLE_WORDS))
    return "".join(f"# {line}\n" for line in lines) + write_readable(
        {**head, "title": f"{title}, found with {size}", **keys}
        | ({"positions": positions} if positions else {})
        | {"claims": document["claims"]}
    )


def _positions(gadget: Gadget) -> dict[str, list[float]]:
    """Each stub gets a far end for the time being, so that the ports come out in order."""
    puzzle = gadget.puzzle
    if not isinstance(puzzle, Subway | ConstraintLogic):
        return {}
    links = [(edge.tail, edge.head) for edge in puzzle.edges if OUTSIDE not in edge]
    outer = []
    for port in gadget.ports:
        for way in port.crossings:
            outer.append(way.vertex if port.is_door else f"beyond {way.name}")
            if isinstance(puzzle, ConstraintLogic):
                arc = puzzle.edges[puzzle.index[way.vertex]]
                links.append((arc.head if arc.tail == OUTSIDE else arc.tail, outer[-1]))
            elif not port.is_door:
                links.append((way.vertex, outer[-1]))
    at = lay_out(list(dict.fromkeys(end for link in links for end in link)), links, outer)
    return {
        name: [round(point.real, 1) + 0.0, round(-point.imag, 1) + 0.0]
        for name, point in sorted(at.items())
        if not name.startswith("beyond ")
    }
