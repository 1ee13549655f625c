"""What two gadgets must have in common to be compared, and which starts answer to which."""

from collections.abc import Collection, Mapping
from dataclasses import replace

from puzzles.errors import InputError, quoted
from puzzles.model.conditions import State
from puzzles.model.gadget import Gadget, Reference
from puzzles.model.game import Game


def reference_to(
    other: Gadget, theirs: Game, gadget: Gadget, closed: Collection[str] = ()
) -> Reference:
    """The other side of a comparison of `gadget`. Nothing is seen at the `closed` crossings."""
    inward = {way.name: way.inward for way in other.crossings if way.name not in closed}
    directed = {
        way.name: (way.inward, twin)
        for way in gadget.crossings
        if way.inward is not None and (twin := inward.get(way.name)) is not None
    }
    reference = Reference(theirs, other.events, gadget=None if other is gadget else other)
    return replace(
        reference,
        directed=directed,
        pooled=not (gadget.puzzle.open_cells or other.puzzle.open_cells),
        by_direction=any(port.is_predicate for side in (gadget, other) for port in side.ports),
    )


def candidates(
    reference: Reference, ours: Mapping[str, State], theirs: Mapping[str, State], side: int
) -> dict[State, list[State]]:
    """For each of `ours`, the starts that may answer for it. `side` is 1 with the roles swapped."""
    by_name = ours.keys() == theirs.keys() and (reference.pooled or reference.after is not None)
    directed = reference.by_direction or not (reference.pooled or by_name)

    def directions(state: State, side: int) -> tuple[bool, ...]:
        return reference.directions(state, side) if directed else ()

    pools: dict[tuple[bool, ...], list[State]] = {}
    for state in theirs.values():
        pools.setdefault(directions(state, 1 - side), []).append(state)
    found = {}
    for name, state in ours.items():
        if by_name:
            alike = directions(state, side) == directions(theirs[name], 1 - side)
            found[state] = [theirs[name]] * alike
        else:
            found[state] = pools.get(directions(state, side), [])
    return found


def unlike_start(
    reference: Reference, ours: Mapping[str, State], theirs: Mapping[str, State], side: int
) -> str | None:
    """In words, a start that nothing on the opposite side answers with its ports directed alike."""
    found = candidates(replace(reference, by_direction=True), ours, theirs, side)
    for name, state in ours.items():
        if theirs and not found[state]:
            pairs = zip(reference.directed, reference.directions(state, side), strict=True)
            ways = ", ".join(f"{port} {'in' if is_in else 'out'}" for port, is_in in pairs)
            who, whom = ("it", "the other side")[:: -1 if side else 1]
            return f"from {quoted(name)} {who} starts with {ways}, and {whom} does not"
    return None


def refuse_unlike_starts(reference: Reference, ours: Game, both_ways: bool) -> None:
    """An event says only that a predicate changed, so its values at the start must be equal."""
    sides = ours.starts, reference.starts(ours)
    for side in range(1 + both_ways):
        if cause := unlike_start(reference, sides[side], sides[1 - side], side):
            raise InputError(f"ports that are compared must start with equal values: {cause}")
