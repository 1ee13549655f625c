"""model.json: the cells, moves and atoms of each puzzle whose rules the checker does not know.

It says nothing of states, assumptions or claims. The checker reads those as they were written.
"""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from itertools import islice, product
from typing import Any

from puzzles.errors import InputError
from puzzles.files.gadget_file import read_scene
from puzzles.files.narrowing import ANY_POSITION
from puzzles.files.puzzle_file import read_puzzle
from puzzles.model.conditions import Condition, Is, Join, Not, OneOf, equals
from puzzles.model.gadget import Gadget
from puzzles.model.positions import legal_positions, listed
from puzzles.model.predicates import Atom
from puzzles.model.puzzle import Move, Puzzle
from puzzles.model.vocabulary import Vocabulary
from puzzles.text.documents import Table
from verify.certificates.drawings import terminals
from verify.certificates.folders import Files
from verify.certificates.names import distinct

MODEL = "model.json"
KNOWN_TO_THE_CHECKER = ("rules", "grid", "push-1", "sokoban", "machine", "system")
NOT_THE_RULES = ("format", "title", "define", "states", "starts", "assume", "claims", "glued")
# The checker could not list the positions of a larger puzzle.
MOST_CHARACTERS, MOST_CELLS, MOST_MOVES = 1_000_000, 5_000, 50_000
# Beside those that the file uses, so that a referee can try other claims on the same model.
MOST_SPARE_ATOMS = 3_000


def model_file(document: Mapping[str, Any], spare_atoms: int = MOST_SPARE_ATOMS) -> Files:
    """Nothing, if the checker needs no model or one would be too large."""
    written = json.dumps(document, ensure_ascii=False)
    spare_atoms = spare_atoms if "claims" in document else 0
    text = _models(written, spare_atoms) if len(written) <= MOST_CHARACTERS else None
    return {MODEL: text} if text else {}


@lru_cache(maxsize=8)  # All the claims of a file have the same one.
def _models(document: str, spare_atoms: int) -> str | None:
    models: list[dict[str, Any]] = []
    for table in _puzzles_in(json.loads(document)):
        if table["puzzle"].strip().lower() not in KNOWN_TO_THE_CHECKER:
            own = {k: v for k, v in table.items() if k not in (*NOT_THE_RULES, "positions")}
            if all(model["of"] != own for model in models):
                if (model := _model(table, document, spare_atoms)) is None:
                    return None
                models.append({"of": own} | model)
    return json.dumps(models, indent=1) + "\n" if models else None


def _puzzles_in(table: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A file holds other puzzles as its parts, and as the other sides of its claims.

    A theorem is no puzzle, and only holds them.
    """
    if "puzzle" in table:
        yield table
    sides = (value for claim in table.get("claims", []) for value in claim.values())
    for holder in [*table.get("parts", []), *sides, *table.get("links", []), table.get("builds")]:
        if isinstance(holder, dict) and isinstance(holder.get("gadget"), dict):
            yield from _puzzles_in(holder["gadget"])


def _model(table: Mapping[str, Any], text: str, spare_atoms: int) -> dict[str, Any] | None:
    puzzle = read_puzzle(Table(table))
    if len(puzzle.start) > MOST_CELLS:
        return None
    cells = range(len(puzzle.start))
    led = (
        m
        for cell in cells
        for value in puzzle.values(cell)
        for m in puzzle.moves_led_by(cell, value)
    )
    try:
        if len(moves := list(islice(led, MOST_MOVES + 1))) > MOST_MOVES:
            return None
    except InputError:  # One cell alone leads too many.
        return None
    # Ports that are predicates are left to the checker.
    ports = [port for port in table.get("ports", []) if "inward" not in port]
    gadget, words = read_scene(Table({"ports": ports}), puzzle).gadget, _Words(puzzle)
    atoms = {
        str(atom): words.predicate(meaning) for atom, meaning in _atoms(puzzle, text, spare_atoms)
    }
    has_neighbours = any(port.neighbour for port in gadget.ports)
    return {
        "cells": dict(zip(words.cells, words.position(puzzle.start), strict=True)),
        "values": {words.cells[cell]: [*words.values[cell].values()] for cell in cells},
        "moves": [*dict.fromkeys(map(words.move, moves))],
        "atoms": atoms,
        "goal": "" if puzzle.goal is None else words.predicate(puzzle.goal),
        "walker": puzzle.value_name(0, puzzle.walker.value) if puzzle.walker else "",
        "away": atoms.get("empty(outside)", "false"),
        "walks": dict(_walks(puzzle)),
        "undo": {move.name: puzzle.undo(move.name) for move in moves if has_neighbours},
        "open": [words.cells[cell] for cell in puzzle.open_cells],
        "legal": words.legal_positions() if puzzle.open_cells or ANY_POSITION in text else None,
        "edges": [link[:3] for link in puzzle.graph() or ()],
        **_ports(gadget, words),
    }


def _ports(gadget: Gadget, words: "_Words") -> dict[str, Any]:
    ports, ways, colours = gadget.ports, [], {}
    for port in ports:
        for way in port.crossings:
            shown: dict[str, Any] = {"enter": sorted(way.enter), "leave": sorted(way.leave)}
            if way.inward is not None:
                shown = {"inward": words.predicate(way.inward)}
                links = gadget.puzzle.graph() or ()
                colours[way.name] = next(link.colour for link in links if link.name == way.vertex)
            ways.append({"name": way.name, "port": port.name} | shown)
    vertices = {port.name: terminals(gadget, port) for port in ports}
    return {"ways": ways, "vertices": vertices, "colours": colours}


def _walks(puzzle: Puzzle) -> Iterator[tuple[str, str]]:
    for link in puzzle.graph() or () if puzzle.bubbles is not None else ():
        for places in (link[:2], link[1::-1]):
            with suppress(InputError):
                yield " ".join(places), puzzle.walk(places)[0]


def _atoms(puzzle: Puzzle, text: str, most_spare: int) -> Iterator[tuple[Atom, Condition]]:
    forms = [re.findall(r"\w+", form) for form in puzzle.atoms()]
    calls = re.findall(r"([\w.]+)\s*\(([^()]*)\)", re.sub(r"\\[ntr]", " ", text))
    used = (Atom(name, tuple(re.findall(r"[\w.]+", words))) for name, words in calls)
    spare = (Atom(name, each) for name, *kinds in forms for each in _arguments(puzzle, kinds))
    wanted = [Atom("empty", ("outside",)), Atom("special", ("outside",)), *used]
    wanted += islice(spare, most_spare)
    vocabulary, names = Vocabulary(puzzle), {name for name, *_ in forms}
    for atom in dict.fromkeys(wanted):
        with suppress(InputError):  # It means nothing here, or it is another puzzle's.
            if atom.name in names and atom.arguments:
                yield atom, vocabulary.meaning_of(atom)


def _arguments(puzzle: Puzzle, kinds: list[str]) -> Iterator[tuple[str, ...]]:
    """Words that may fit an atom whose arguments are of these kinds."""
    links, (height, width) = puzzle.graph() or (), puzzle.layout().size or (0, 0)
    if kinds == ["tail", "head"]:
        return (ends for link in links for ends in (link[:2], link[1::-1]))
    if kinds == ["edge", "vertex"]:
        return ((link.name, end) for link in links for end in link[:2])
    cells = [*map(puzzle.cell_name, range(len(puzzle.start)))]
    squares = [f"r{row + 1}c{column + 1}" for row in range(height) for column in range(width)]
    places = squares or [*dict.fromkeys(end for link in links for end in link[:2])]
    colours = [*dict.fromkeys(link.colour for link in links if link.colour)] or puzzle.value_names
    stock = {"colour": colours, "value": colours, "block": colours, "car": cells, "edge": cells}
    stock["count"] = ["1"]
    return product(*(stock.get(kind, places) if len(kinds) < 3 else () for kind in kinds))


class _Words:
    """A puzzle's cells and values, under names that can stand in a move or a predicate."""

    def __init__(self, puzzle: Puzzle) -> None:
        self.puzzle, cells = puzzle, range(len(puzzle.start))
        self.cells = self._plain(map(puzzle.cell_name, cells))
        self.values = []
        for cell in cells:
            names = self._plain(puzzle.value_name(cell, value) for value in puzzle.values(cell))
            self.values.append(dict(zip(puzzle.values(cell), names, strict=True)))

    @staticmethod
    def _plain(names: Iterator[str]) -> list[str]:
        return distinct(re.sub(r"[^\w.]", "_", name) or "_" for name in names)

    def position(self, state: tuple[int, ...]) -> list[str]:
        return [self.values[cell][value] for cell, value in enumerate(state)]

    def legal_positions(self) -> list[str] | None:
        with suppress(InputError):  # There are too many.
            return [" ".join(self.position(each)) for each in listed(legal_positions(self.puzzle))]
        return None

    def fitting(self, *needs: Is) -> list[str]:
        """The values that meet all these needs of one cell."""
        names = self.values[needs[0].variable]
        return [names[value] for value in names if all(value in need.values for need in needs)]

    def move(self, move: Move) -> str:
        """As in a file of the family `rules`. No cell ever has the value "-"."""
        by_cell: dict[str, list[Is]] = {}
        for need in move.needs:
            by_cell.setdefault(self.cells[need.variable], []).append(need)
        needs = (f"{cell}={'|'.join(self.fitting(*by_cell[cell])) or '-'}" for cell in by_cell)
        sets = (f"{self.cells[cell]}={self.values[cell].get(to, '-')}" for cell, to in move.sets)
        return f"{move.name}: {' '.join(needs)} -> {' '.join(sets)}"

    def predicate(self, condition: Condition) -> str:
        if isinstance(condition, OneOf):
            states = (tuple(map(equals, range(len(s)), s)) for s in sorted(condition.states))
            return self.predicate(Join(False, tuple(Join(True, each) for each in states)))
        if isinstance(condition, Not):
            return f"not {self.predicate(condition.part)}"
        if isinstance(condition, Is):
            cell = self.cells[condition.variable]
            every, parts = False, [f"is({cell}, {value})" for value in self.fitting(condition)]
        else:
            every, parts = condition.every, [*map(self.predicate, condition.parts)]
        if len(parts) < 2:
            return parts[0] if parts else str(every).lower()
        return f"({(' and ' if every else ' or ').join(parts)})"
