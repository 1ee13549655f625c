"""A document that names no other file, as a gadget.

`puzzles` says what each key means. A few take a search before they can be used, and that is done
here: a system's parts become machines, `checks` find the broken states, and ports that are
predicates must change one at a time. Each of those is imported only if a file needs it.
"""

from collections.abc import Iterable

from puzzles.files.gadget_file import add_remarks, read_claims, read_scene
from puzzles.files.narrowing import ANY_POSITION, Scene
from puzzles.files.puzzle_file import read_puzzle
from puzzles.model.conditions import State
from puzzles.model.gadget import Claim, Gadget
from puzzles.model.open_puzzle import CHECKS, OpenPuzzle
from puzzles.model.puzzle import Puzzle
from puzzles.text.documents import Table


def read_gadget(document: Table) -> Gadget:
    return _gadget(document, {})


def _gadget(document: Table, parts: dict[str, Gadget]) -> Gadget:
    """`parts` are those that were read so far, at any depth, by all that their tables say."""
    gadget = (scene := _scene(document := document.afresh(), parts)).gadget
    for table, claim in read_claims(document, scene, _other_side):
        with table.reading(claim.kind):
            _try_any_position(gadget, claim, table)
        gadget.claims += (claim,)
    add_remarks(document, gadget)
    return gadget


def _other_side(document: Table) -> Scene:
    scene = _scene(document := document.afresh(), {})
    add_remarks(document, scene.gadget)
    return scene


def _scene(document: Table, parts: dict[str, Gadget]) -> Scene:
    puzzle = read_puzzle(document, lambda system: _read_system(system, parts))
    gadget = (scene := read_scene(document, puzzle)).gadget
    with document.reading(None):
        _try_predicate_ports(gadget, (s for each in gadget.states.values() for s in each.values()))
    if isinstance(gadget.puzzle, OpenPuzzle) and gadget.puzzle.checks:
        from verify.behaviour.checks import postselection

        with document.reading(CHECKS):
            gadget.assumptions += (postselection(gadget),)
    return scene


def _read_system(document: Table, parts: dict[str, Gadget]) -> Puzzle:
    from gadgetcheck.assembly.systems import JoinedSystem

    def read_part(part: Table) -> Gadget:
        if (key := repr(part.need("gadget", dict))) not in parts:
            parts[key] = _gadget(part.table("gadget"), parts)
        return parts[key]

    return JoinedSystem.of(document, read_part)


def _try_any_position(gadget: Gadget, claim: Claim, table: Table) -> None:
    if table.texts("from") == [ANY_POSITION]:
        _try_predicate_ports(gadget, claim.game.starts.values())
    if (other := claim.reference) and table.table(claim.kind).texts("from") == [ANY_POSITION]:
        _try_predicate_ports(other.gadget or gadget, other.game.starts.values())


def _try_predicate_ports(gadget: Gadget, starts: Iterable[State]) -> None:
    if any(port.is_predicate for port in gadget.ports):
        from verify.behaviour.double_events import refuse_double_events

        refuse_double_events(gadget, starts)
