"""Whether a `simulates` claim may be a link of a chain, and what must be built before it."""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from puzzles.families.systems import System
from puzzles.files.narrowing import ANY_POSITION
from puzzles.files.order import UNORDERED
from puzzles.model.conditions import State
from puzzles.model.gadget import Claim, Gadget
from puzzles.model.machines import Machine
from puzzles.model.traversing import Simulated, Traversing, resting_states, unreserved
from puzzles.text.documents import Table
from verify.answers import Limits
from verify.claims.checking import check_claim
from verify.claims.coast import Coast
from verify.claims.theorems import Theorem, makes_assumptions

# Only these, so that a key which claims gain later cannot weaken a link unnoticed.
KEYS_OF_A_LINK = ("name", "simulates", "from", "any_order")


class Part(NamedTuple):
    """The `machine` starts in the state that the part is needed in."""

    name: str
    machine: Machine


def other_side(claim: Claim) -> Simulated:
    assert isinstance(claim.subject, Traversing) and claim.subject.other is not None
    return claim.subject.other


def why_no_link(gadget: Gadget, claim: Claim, theorem: Theorem) -> str | None:
    """What keeps the claim out of the theorem's chain even if it is proved, planarity apart."""
    if keys := [key for key in claim.written if key not in KEYS_OF_A_LINK]:
        return f"its claim has the key {keys[0]}, which no link may have"
    if Table(claim.written).texts("from") == [ANY_POSITION]:
        return "its claim is from any position, and a link names its state"
    if claim.written.get("any_order") and theorem.planar:
        return "its claim has any_order, which needs planar = false on the theorem"
    if makes_assumptions(gadget):
        return "it rests on an assumption"
    if makes_assumptions(other_side(claim).gadget):
        return "the other side of its claim rests on an assumption"
    if (kind := gadget.puzzle.kind) == "grid" and theorem.game and not theorem.may_draw(gadget):
        return f"its gadget has other rules than the game {theorem.family}"
    if kind != "system" and not theorem.may_draw(gadget):
        return f"its gadget is of the family {kind}, and is neither a system nor one under from"
    return None


def why_not_planar(gadget: Gadget, limits: Limits) -> str | None:
    """A board lies in the plane as it is drawn. Anything else must claim that it can."""
    for name, board in (("", gadget), *gadget.puzzle.drawn_parts):
        if board.puzzle.layout().size and (fault := _ports_out_of_reach(unreserved(board))):
            return f"in its part {name}, {fault}" if name else fault
    if gadget.puzzle.layout().size:
        return None
    if (claim := next((each for each in gadget.claims if each.kind == "planar"), None)) is None:
        return "its file has no claim planar = true"
    checked = check_claim(gadget, claim, "auto", limits)
    if checked.interrupted:
        raise KeyboardInterrupt
    if checked.outcome.verdict != "proved":
        return f"it is not proved planar ({checked.outcome.reason})"
    return None


def _ports_out_of_reach(board: Gadget) -> str | None:
    """Why hallways could not be led to all its ports without a crossing."""
    if enclosed := (coast := Coast(board)).enclosed():
        return f"the board goes all round its port {enclosed[0]}"
    if (order := coast.order()) is None:
        return UNORDERED
    port_of = {way.name: port.name for port in board.ports for way in port.crossings}
    runs = [port for port, _ in groupby(port_of.get(way, way) for way in order)]
    if len(runs) - (runs[0] == runs[-1]) > len({*runs}):
        return "the ways through one of its ports do not lie side by side"
    return None


def parts_to_build(gadget: Gadget, start: State, theorem: Theorem) -> Iterator[Part]:
    """The parts at every depth that are neither systems nor boards or graphs of the family.

    A system with checks, a board and a graph each stand for a machine. A state of that which has
    no name may be a choice of positions, which nobody can draw, so it must be built.
    """
    if not isinstance(system := gadget.puzzle, System):
        return
    drawn = {
        name: g
        for name, g in system.drawn_parts
        if g.puzzle.kind == "system" or theorem.may_draw(g)
    }
    for (name, machine), states, value in zip(system.parts, system.states, start, strict=False):
        whole, state = drawn.get(name), states[value]
        if whole and (position := resting_states(whole, whole.game(())).get(state)):
            inner = parts_to_build(whole, position, theorem)
            yield from (Part(f"{name}.{part.name}", part.machine) for part in inner)
        else:
            yield Part(name, machine._replace(start=state))
