"""A whole TOML document as a gadget. A plain puzzle is a gadget with no ports and no claims."""

import re
from dataclasses import replace
from itertools import count

from puzzles.conditions import exactly
from puzzles.errors import InputError, quoted
from puzzles.files.claims import ClaimReader
from puzzles.files.documents import FORMAT, NAME, Table
from puzzles.files.plays import read_move
from puzzles.files.ports import read_ports
from puzzles.files.predicates import remark_on_states
from puzzles.files.puzzle_file import read_puzzle
from puzzles.files.states import read_states
from puzzles.gadget import Assumption, Claim, Gadget
from puzzles.game import Restriction
from puzzles.motion.open_puzzle import CHECKS, OpenPuzzle
from puzzles.predicate_ports import refuse_double_events
from puzzles.vocabulary import RESERVED, Vocabulary


def read_gadget(document: Table) -> Gadget:
    reader = _read_all_but_claims(document := document.afresh())
    claims: dict[str, Claim] = {}
    tables = [table.afresh() for table in document.tables("claims")]
    given = {table.get("name", str) for table in tables}
    for table in tables:
        claim = reader.claim(table)
        warnings, doubts = _remarks(table)
        if not table.get("name", str):
            names = (claim.name if n == 1 else f"{claim.name} ({n})" for n in count(1))
            claim = replace(
                claim, name=next(n for n in names if n not in given and n not in claims)
            )
        if claim.name in claims:
            raise table.error(f"two claims are named {quoted(claim.name)}; rename one")
        claims[claim.name] = replace(claim, warnings=warnings, doubts=doubts)
    reader.gadget.claims = tuple(claims.values())
    return _closed(document, reader).gadget


def _read_other(document: Table) -> ClaimReader:
    reader = _read_all_but_claims(document := document.afresh())
    return _closed(document, reader)


def _remarks(table: Table) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """Warnings and doubts. Whatever key the readers left alone is among the first."""
    warnings = [*table.ledger.warnings, *table.ledger.unread()]
    return tuple(map(str, warnings)), tuple(map(str, table.ledger.doubts))


def _closed(document: Table, reader: ClaimReader) -> ClaimReader:
    """Once all is read, give the gadget its remarks, and those that gluing took from its parts."""
    if document.data.get("format") == FORMAT:
        document.value("format")
    (glued := document.table("glued")).allow(("warnings", "doubts"))
    inherited = glued.texts("warnings"), glued.texts("doubts")
    warnings, doubts = _remarks(document)
    reader.gadget.warnings = (*warnings, *inherited[0])
    reader.gadget.doubts = (*doubts, *inherited[1])
    return reader


def _read_all_but_claims(document: Table) -> ClaimReader:
    puzzle = read_puzzle(document)
    gadget = Gadget(puzzle, document.source, document.data, read_ports(document, puzzle))
    read_states(document, gadget)
    if any(port.is_predicate for port in gadget.ports):
        with document.reading(None):
            refuse_double_events(gadget, gadget.game(gadget.states).starts.values())
    reader = ClaimReader(gadget, _vocabulary(document.table("define"), gadget), _read_other)
    assumptions: dict[str, Assumption] = {}
    for table in document.tables("assume"):
        assumption = _assumption(table, reader)
        if assumptions.setdefault(assumption.name, assumption) is not assumption:
            raise table.error(f"two assumptions are named {quoted(assumption.name)}; rename one")
    gadget.assumptions = tuple(assumptions.values())
    if isinstance(puzzle, OpenPuzzle) and puzzle.checks:
        from puzzles.motion.checks import postselection

        if CHECKS in assumptions:
            raise document.error(f'the name "{CHECKS}" is taken; rename the assumption', CHECKS)
        with document.reading(CHECKS):
            gadget.assumptions += (postselection(gadget),)
    return reader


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


def _assumption(table: Table, reader: ClaimReader) -> Assumption:
    table.allow(("name", "when", "next", "forbid", "always"))
    name = table.need("name", str)
    kinds = [key for key in ("next", "forbid", "always") if key in table]
    if len(kinds) != 1 or ("always" in table and "when" in table):
        raise table.error("an assumption has either always, or when with one of next and forbid")
    if "always" in table:
        return Assumption(name, always=reader.condition(table, "always"))
    with table.reading(kinds[0]):
        if not table.texts(kinds[0]):
            raise InputError(f"{kinds[0]} lists no move; name one")
        moves = frozenset(read_move(reader.gadget.puzzle, text) for text in table.texts(kinds[0]))
    return Assumption(name, Restriction(reader.condition(table, "when"), moves, "next" in table))
