"""The claims `simulates`, `possible` and `impossible`."""

import re
from collections.abc import Callable, Collection

from puzzles.errors import InputError, quoted, unknown
from puzzles.families.keys.traversals import read_pattern
from puzzles.files.order import UNORDERED, port_order
from puzzles.model.gadget import Gadget
from puzzles.model.game import Game
from puzzles.model.machines import listed
from puzzles.model.open_puzzle import refuse_reserved
from puzzles.model.plane import same_order
from puzzles.model.traversing import (
    Simulated,
    Traversing,
    game_from,
    gates,
    is_away,
    passage,
    why_no_traversals,
)
from puzzles.text.documents import NAME, Table


def read_traversing(
    gadget: Gadget, game: Game, table: Table, kind: str, read_other: Callable[[Table], Gadget]
) -> tuple[Game, Traversing]:
    """The claim's game, which is from the first start unless the file says which, and its terms."""
    if cause := why_no_traversals(gadget):
        raise InputError(f"{kind} cannot be claimed of this gadget: {cause}")
    if not ("from" in table or "start" in table or "starts" in gadget.document):
        game = game.starting({n: s for n, s in game.starts.items() if n == gadget.starts[0]})
    for name, start in game.starts.items():
        if not is_away(gadget, start):
            cause = f"in the state {quoted(name)} the agent or bubble is not outside"
            raise InputError(f"{cause}; choose another with from")
    if kind == "simulates":
        return game, _simulation(gadget, table, read_other)
    refuse_reserved(gadget.puzzle, re.findall(NAME, " ".join(table.texts(kind))))
    pattern = read_pattern(table, kind, _names(gadget))
    ours = gates(gadget, sum(filter(None, pattern), ()))
    return game, Traversing(ours, tuple(item and passage(gadget, ours, item) for item in pattern))


def _names(gadget: Gadget) -> list[str]:
    return [*gates(gadget) | {way.name: None for way in gadget.crossings}]


def _simulation(gadget: Gadget, claim: Table, read_other: Callable[[Table], Gadget]) -> Traversing:
    table = claim.table("simulates")
    other, name = _other(gadget, table, read_other), table.get("name", str) or "the machine"
    if cause := why_no_traversals(other):
        raise InputError(f"{name} cannot be simulated: {cause}")
    refuse_reserved(gadget.puzzle, (rename := table.table("rename")).data)
    refuse_reserved(other.puzzle, rename.data.values())
    ours_for = _renaming(rename, _names(gadget), _names(other))
    # Their ways are told apart only if the claim names one, or if one is a whole port of ours.
    theirs = gates(other, [*rename.data.values(), *(port.name for port in gadget.ports)])
    renamed = [ours_for[port] for port in theirs]
    ours = gates(gadget, renamed)
    if sorted(ours) != sorted(renamed):
        raise InputError(_mismatch(list(ours), name, renamed))
    with table.reading(state := table.get("state", str)):
        if state is None and len(set(Table(other.document).texts("starts"))) > 1:
            raise InputError(f"{name} lists several starts; choose one with state")
        game = game_from(other, state)
    side = Simulated(name, other, game, dict(zip(renamed, theirs.values(), strict=True)))
    if claim.get("any_order", bool):
        return Traversing(ours, other=side, any_order=True)
    order, their_order = port_order(gadget, ours), port_order(other, theirs)
    if order is None or their_order is None:
        raise InputError(f"{UNORDERED}, or add any_order = true")
    if same_order(order, their_order := [ours_for[port] for port in their_order]):
        return Traversing(ours, other=side)
    misorder = (
        f"its ports go round in the order {listed(order)}, and those of {name} in the order "
        f"{listed(their_order)}; if that does not matter, add any_order = true"
    )
    return Traversing(ours, other=side, misorder=misorder)


def _other(gadget: Gadget, table: Table, read_other: Callable[[Table], Gadget]) -> Gadget:
    """A file that has been read in, or a machine that is written out, by default on our ports."""
    if "gadget" in table:
        table.allow(("gadget", "name", "state", "rename"))
        return read_other(table.table("gadget"))
    table.allow(("file", "ports", "start", "transitions", "checks", "reserved"))
    ports = port_order(gadget) or list(gates(gadget))
    data = {"puzzle": "machine", "ports": ports, **{k: table.value(k) for k in table.data}}
    return read_other(table.holding(data))


def _renaming(table: Table, ours: Collection[str], theirs: Collection[str]) -> dict[str, str]:
    """Our name for each of their ports."""
    names: dict[str, str] = {}
    for mine in table.data:
        with table.reading(their := table.need(mine, str), "rename"):
            for port, known in ((mine, ours), (their, theirs)):
                if port not in known:
                    raise unknown("port", port, known)
            if names.setdefault(their, mine) != mine:
                raise InputError("this port is renamed twice")
    return {port: names.get(port, port) for port in theirs}


def _mismatch(ours: list[str], name: str, theirs: list[str]) -> str:
    cause = f"ports are matched by name, but it has {listed(ours)} and {name} has {listed(theirs)}"
    spare = [port for port in theirs if port not in ours]
    pairs = zip((port for port in ours if port not in theirs), spare, strict=False)
    if len(ours) != len(theirs) or not spare:
        return f"{cause}; both need the same ports"
    example = listed([f'{mine} = "{their}"' for mine, their in pairs])
    return f'{cause}; pair them, as in {{ file = "{name}", rename = {{ {example} }} }}'
