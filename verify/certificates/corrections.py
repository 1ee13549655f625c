"""Claims whose queries changed when their meaning was corrected.

A certificate from before then may have the right verdict, with evidence about other plays.
"""

from puzzles.model.conditions import FALSE
from puzzles.model.gadget import Claim, Gadget
from puzzles.model.open_puzzle import OpenPuzzle
from puzzles.model.traversing import Traversing
from puzzles.text.documents import Table

# A certificate says under which meaning it was written. One that does not say had the first.
MEANING = 2


def was_corrected(gadget: Gadget, claim: Claim, since: int) -> bool:
    if since >= MEANING:
        return False
    if claim.kind == "meets" and _meets_was_corrected(gadget, claim):
        return True
    if claim.kind == "dead_end" and len(gadget.puzzle.walker_before(claim.move)) > 1:
        return True
    terms = claim.subject if isinstance(claim.subject, Traversing) else None
    other = terms.other if terms else claim.reference
    sides = [gadget, *([other.gadget] if other and other.gadget else [])]
    tables = [claim.written, *(each for each in claim.written.values() if isinstance(each, dict))]
    puzzles = [side.puzzle for side in sides if isinstance(side.puzzle, OpenPuzzle)]
    closes_a_corridor = any(p.leaks for p in puzzles) and any("closed" in t for t in tables)
    has_ways = any(len(port.crossings) > 1 for side in sides for port in side.ports)
    may_name_ways = has_ways and (terms is not None or any(p.checks for p in puzzles))
    # A query without a start is no longer asked, and a start that `after` leads to is renamed.
    has_other_starts = not claim.game.starts or bool(claim.reference and claim.reference.after)
    # Leaks were sought from the wrong starts, and checks not from those that were assumed away.
    has_other_starts |= bool(claim.reference or claim.kind == "meets") and any(
        p.leaks for p in puzzles
    )
    has_other_starts |= any("without" in t for t in tables) and any(p.checks for p in puzzles)
    return closes_a_corridor or may_name_ways or has_other_starts


def _meets_was_corrected(gadget: Gadget, claim: Claim) -> bool:
    """The special car of a board was not watched, and a promise with `always` excused too much.

    A start kept its name when a neighbour had to turn a joint first.
    """
    contract = Table(claim.written).table("meets")
    on_a_board = gadget.puzzle.escaped() != FALSE and not gadget.puzzle.shares_vertices
    has_joints = any(port.data.get("kind") == "joint" for port in contract.tables("ports"))
    return on_a_board or has_joints or any("always" in each for each in contract.tables("promises"))
