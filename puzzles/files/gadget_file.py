"""The keys that make a puzzle a gadget. A plain puzzle is a gadget with no ports and no claims."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import count

from puzzles.errors import InputError, quoted
from puzzles.files.claims import ClaimReader
from puzzles.files.narrowing import Scene
from puzzles.files.plays import read_move
from puzzles.files.ports import read_ports
from puzzles.files.predicates import remark_on_states
from puzzles.files.states import read_states
from puzzles.model.conditions import exactly
from puzzles.model.gadget import Assumption, Claim, Gadget
from puzzles.model.game import Restriction
from puzzles.model.open_puzzle import CHECKS, OpenPuzzle
from puzzles.model.puzzle import Puzzle
from puzzles.model.vocabulary import RESERVED, Vocabulary
from puzzles.text.documents import FORMAT, NAME, Table


def read_scene(document: Table, puzzle: Puzzle) -> Scene:
    """All of the document but its claims."""
    gadget = Gadget(puzzle, document.source, document.data, read_ports(document, puzzle))
    read_states(document, gadget)
    scene = Scene(gadget, _vocabulary(document.table("define"), gadget))
    assumptions: dict[str, Assumption] = {}
    for table in document.tables("assume"):
        assumption = _assumption(table, scene)
        if assumptions.setdefault(assumption.name, assumption) is not assumption:
            raise table.error(f"two assumptions are named {quoted(assumption.name)}; rename one")
    if CHECKS in assumptions and isinstance(puzzle, OpenPuzzle) and puzzle.checks:
        raise document.error(f'the name "{CHECKS}" is taken; rename the assumption', CHECKS)
    gadget.assumptions = tuple(assumptions.values())
    return scene


def read_claims(
    document: Table, scene: Scene, read_other: Callable[[Table], Scene]
) -> Iterator[tuple[Table, Claim]]:
    """`read_other` reads a gadget that a claim compares this one with."""
    reader = ClaimReader(scene.gadget, scene.words, read_other)
    tables = [table.afresh() for table in document.tables("claims")]
    given, taken = {table.get("name", str) for table in tables}, set()
    for table in tables:
        name = (claim := reader.claim(table)).name
        if not table.get("name", str):
            names = (claim.name if n == 1 else f"{claim.name} ({n})" for n in count(1))
            name = next(each for each in names if each not in given and each not in taken)
        if name in taken:
            raise table.error(f"two claims are named {quoted(name)}; rename one")
        taken.add(name)
        warnings, doubts = _remarks(table)
        yield table, replace(claim, name=name, warnings=warnings, doubts=doubts)


def _remarks(table: Table) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Warnings and doubts. Whatever key the readers left alone is among the first."""
    warnings = [*table.ledger.warnings, *table.ledger.unread()]
    return tuple(map(str, warnings)), tuple(map(str, table.ledger.doubts))


def add_remarks(document: Table, gadget: Gadget) -> None:
    """Once all is read, give the gadget its remarks, and those that gluing took from its parts."""
    if document.data.get("format") == FORMAT:
        document.value("format")
    (glued := document.table("glued")).allow(("warnings", "doubts"))
    inherited = glued.texts("warnings"), glued.texts("doubts")
    warnings, doubts = _remarks(document)
    gadget.warnings = (*warnings, *inherited[0])
    gadget.doubts = (*doubts, *inherited[1])


def vocabulary_of(gadget: Gadget) -> Vocabulary:
    """The puzzle's atoms, with the gadget's definitions and named states."""
    words = Vocabulary(gadget.puzzle, gadget.document.get("define", {}))
    states = {name: exactly(*each.values()) for name, each in gadget.states.items()}
    words.named = states | words.named
    return words


def _vocabulary(table: Table, gadget: Gadget) -> Vocabulary:
    for name in table.data:
        table.need(name, str)
    words = vocabulary_of(gadget)
    for name, text in words.definitions.items():
        with table.reading(text, f"{name} ="):
            if name in RESERVED or name in gadget.states or not re.fullmatch(NAME, name):
                raise InputError("a definition needs a name that no state or keyword has")
            if name in ("starts", "title"):
                raise InputError(f"{name} belongs above the first [table]")
            words.condition(name)
        remark_on_states(words, table, text)
    return words


def _assumption(table: Table, scene: Scene) -> Assumption:
    table.allow(("name", "when", "next", "forbid", "always"))
    name = table.need("name", str)
    kinds = [key for key in ("next", "forbid", "always") if key in table]
    if len(kinds) != 1 or ("always" in table and "when" in table):
        raise table.error("an assumption has either always, or when with one of next and forbid")
    if "always" in table:
        return Assumption(name, always=scene.kept(table, "always"))
    with table.reading(kinds[0]):
        if not table.texts(kinds[0]):
            raise InputError(f"{kinds[0]} lists no move; name one")
        moves = frozenset(read_move(scene.gadget.puzzle, text) for text in table.texts(kinds[0]))
    return Assumption(name, Restriction(scene.condition(table, "when"), moves, "next" in table))
