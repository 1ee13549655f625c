"""From the names that a user gives to a family that is ready to be searched."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from gadgetcheck.assembly.contracts import CONTRACT_NAMES, load_contract
from gadgetcheck.assembly.games import game_keys, is_game, library_games, with_game
from gadgetcheck.assembly.loading import SHELVES, expand
from gadgetcheck.assembly.reading import read_gadget
from gadgetcheck.finding import in_hand, wishes
from gadgetcheck.finding.family import Document, Draft, Family
from gadgetcheck.finding.logic import COLOURS, LogicGraphs
from gadgetcheck.finding.oriented import OrientedGraphs
from gadgetcheck.finding.rectangles import UNIT_RUSH_HOUR, Rectangles, Rules
from gadgetcheck.finding.systems import GivenPart, Systems
from gadgetcheck.finding.wishes import PLANAR, VALID, Specification, Wish
from gadgetcheck.reduction.finishing import finish
from puzzles.errors import InputError, quoted, suggestion
from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.families.grid import Grid
from puzzles.families.keys.graphs import Arc
from puzzles.families.keys.patterns import ANY
from puzzles.families.open_grid import OpenGrid
from puzzles.families.push import LEGEND, RULES
from puzzles.families.subway import Edge
from puzzles.families.tokens import TokenPuzzle
from puzzles.files.contracts.contract import Contract, read_contract
from puzzles.files.contracts.ports import OPENING
from puzzles.model.gadget import Gadget
from puzzles.text.decoding import read_text
from puzzles.text.documents import Table, parse_document
from verify.behaviour.machines import machine_of

ORIENTED, LOGIC = "oriented-subway-shuffle", "ncl"
UNIT, PUSH, GRID = "1x1-rush-hour", "push-1", "grid"
NAMED_FAMILIES = (ORIENTED, LOGIC, UNIT, PUSH)
ONLY_RUNS = (
    "boards are searched only for games whose rules are all one row long, with no ? and none "
    "forced; draw a gadget, and check it"
)


def read_named(name: str, others: Sequence[str]) -> Table:
    """The text itself, a file, or a gadget of the library. `others` are names for the hint."""
    if "\n" in name:
        return parse_document(name, "<text>")
    library = {start + p.stem: p for start, shelf in SHELVES for p in sorted(shelf.glob("*.toml"))}
    if name != "-" and not os.path.exists(name) and name not in library:
        hint = suggestion(name, [*others, *library])
        raise InputError(f"there is no file or library name {quoted(name)}{hint}")
    path = name if os.path.isfile(name) else str(library.get(name, name))
    return parse_document(read_text(path), path)


def read_gadget_named(name: str) -> Gadget:
    return read_gadget(expand(read_named(name, ())))


def read_specification(name: str) -> Specification:
    if name in CONTRACT_NAMES and not os.path.isfile(name):
        return load_contract(name)
    document = read_named(name, CONTRACT_NAMES)
    return read_contract(document) if "contract" in document else read_gadget(expand(document))


def read_families(names: Sequence[str]) -> list[Table]:
    """A family that has a name stands as a file with just that key."""
    if not names:
        raise InputError(f"name a family: {', '.join(NAMED_FAMILIES)}, a game, or machines")
    if len({*names}) > 1 and (named := [name for name in names if name in NAMED_FAMILIES]):
        raise InputError(f"only machines can be searched together; give {named[0]} alone")
    return [*map(_family_file, dict.fromkeys(names))]


def _family_file(name: str) -> Table:
    if name in NAMED_FAMILIES:
        return Table({"puzzle": name})
    path = name if os.path.isfile(name) else str(library_games().get(name, name))
    if is_game(document := read_named(path, (*NAMED_FAMILIES, *library_games()))):
        return document.holding({"puzzle": GRID, **game_keys(document)})
    return with_game(document)


def choose_family(
    specification: Specification, among: Sequence[Table], as_parts: bool = False
) -> Family[Any]:
    """A lone grid gives the rules for rectangles, unless it is meant as a part."""
    kind = among[0].data.get("puzzle")
    is_named = not among[0].source and kind in NAMED_FAMILIES
    if as_parts or len(among) > 1 or not (is_named or kind in (GRID, PUSH)):
        kind = None
    try:
        wish = wish_of(specification, kind)
        if kind == LOGIC:
            assert wish.signals is not None
            if odd := {t.colour for t in wish.signals.terminals} - {*COLOURS, ""}:
                raise InputError(f"a loose edge is red or blue, and not {quoted(min(odd))}")
            family: Family[Any] = LogicGraphs(wish.signals, partial(_logic_file, wish))
        if kind == ORIENTED:
            family = _oriented(wish, specification)
    except InputError as error:
        raise error.at(specification.source or None) from None
    if kind not in (LOGIC, ORIENTED):
        family = _systems(wish, among) if kind is None else _rectangles(wish, among[0])
    family.in_hand = [*_in_hand(wish, specification, kind, among)]
    return family


def _in_hand(
    wish: Wish, specification: Specification, kind: str | None, among: Sequence[Table]
) -> Iterator[Draft]:
    """The specification, and the board in a file of rules, with the claims of an answer."""
    given = [specification] if isinstance(specification, Gadget) else []
    if kind in (GRID, PUSH) and "ports" in among[0]:
        with suppress(InputError):  # Only its rules have to be sound.
            given.append(read_gadget(expand(among[0])))
    for gadget in given:
        if kind is None:
            parts = [wishes.bare(read_gadget(expand(each))) for each in among]
            yield from in_hand.as_system(gadget, _system_file(wish, {}), parts)
        elif kind in (LOGIC, ORIENTED):
            claims = [wish.claim, *[VALID] * (kind == ORIENTED), PLANAR]
            yield from in_hand.as_graph(gadget, {"puzzle": kind, "claims": claims})
        else:
            keys = wishes.rules_of(among[0].data) | {"claims": [wish.claim]}
            assert wish.watch is not None
            port_of = {way: port for port, ways in wish.ports.items() for way in ways}
            order = dict.fromkeys(port_of[terminal.vertex] for terminal in wish.watch.terminals)
            yield from in_hand.as_board(gadget, keys, [*order])


def wish_of(specification: Specification, kind: str | None) -> Wish:
    if not specification.ports:
        raise InputError(
            "it has no ports, so it asks for nothing; give a machine, or add [[ports]]"
        )
    if wishes.has_signals(specification) != (kind == LOGIC):
        if kind == LOGIC:
            raise InputError("constraint logic has no agent to pass its ports; try another family")
        raise InputError(f"its ports are loose edges, and no agent passes them; search in {LOGIC}")
    if isinstance(specification, Contract):
        if kind not in (LOGIC, ORIENTED) and any(p.kind != OPENING for p in specification.ports):
            raise InputError(f"only graphs have joints, entrances and exits; search in {ORIENTED}")
        return wishes.to_meet(specification)
    puzzle = specification.puzzle
    if puzzle.goal is not None:
        raise InputError("it has a goal, and no search places one; remove the goal")
    if "assume" in specification.document:
        raise InputError("it has [[assume]], which no other gadget could share; write a contract")
    for name, reason, *_ in specification.unplayable:
        raise InputError(f"its state {name} cannot be played: {reason}; mend it")
    if isinstance(puzzle, ConstraintLogic) and puzzle.open_cells:
        raise InputError("a search compares from one start; give each open edge a direction")
    # Between an agent and a bubble, or with machines, only whole traversals can be compared.
    alike = isinstance(puzzle, TokenPuzzle) and kind in (ORIENTED, UNIT)
    alike |= isinstance(puzzle, OpenGrid) and kind in (GRID, PUSH) and not puzzle.checks
    return (wishes.to_behave_as if alike or kind == LOGIC else wishes.to_simulate)(specification)


def _logic_file(wish: Wish, inner: list[Arc], loose: list[Arc]) -> Document:
    return {
        "puzzle": LOGIC,
        "edges": list(map(str, inner)),
        "ports": wish.port_tables("stubs", {arc.name: str(arc) for arc in loose}),
        "claims": [wish.claim, PLANAR],
    }


def _oriented(wish: Wish, specification: Specification) -> OrientedGraphs:
    assert wish.watch is not None
    if isinstance(specification, Contract):
        doors = [port.name for port in specification.ports if port.is_door]
        openings = [port.name for port in specification.ports if port.kind == OPENING]
        return OrientedGraphs(wish.watch, doors, partial(finish, specification), openings)
    if len({terminal.colour for terminal in wish.watch.terminals}) > 2:
        raise InputError("its ports have more than two colours, and the search has two")
    doors = [terminal.vertex for terminal in wish.watch.terminals]
    return OrientedGraphs(wish.watch, doors, partial(_oriented_file, wish), doors)


def _oriented_file(wish: Wish, edges: list[Edge], tokens: dict[str, str]) -> Document:
    colours = sorted({edge.colour for edge in edges})
    doors = {way: way for ways in wish.ports.values() for way in ways}
    return {
        "puzzle": ORIENTED,
        "edges": list(map(str, edges)),
        "tokens": {colour: [v for v in tokens if tokens[v] == colour] for colour in colours},
        "ports": wish.port_tables("vertices", doors),
        "claims": [wish.claim, VALID, PLANAR],
    }


def _rectangles(wish: Wish, family: Table) -> Rectangles:
    assert wish.watch is not None
    head = wishes.rules_of(family.data)
    name, rules = str(head["puzzle"]), UNIT_RUSH_HOUR
    if name == PUSH:
        rules = Rules.of_grid(Grid([""], LEGEND, RULES, "@"))
    elif name == GRID:
        name = f"the rules in {Path(family.source).name or 'its file'}"
        with family.reading(None):
            any_board = {**head, "board": next(iter(family.need("legend", dict)), ".")}
            grid = Grid.read_closed(Table(any_board, family.source, family.text))
            if grid.forcing or any(ANY in r.before or not r.is_one_row for r in grid.rewrites):
                raise InputError(ONLY_RUNS)
            rules = Rules.of_grid(Grid([""], grid.legend, grid.rules, grid.agent_mark))
    return Rectangles(name, rules, wish.watch, partial(_board_file, wish, head))


def _board_file(wish: Wish, head: Document, board: str, stubs: list[str]) -> Document:
    assert wish.watch is not None
    at = {terminal.vertex: stub for terminal, stub in zip(wish.watch.terminals, stubs, strict=True)}
    return {**head, "board": board, "ports": wish.port_tables("stubs", at), "claims": [wish.claim]}


def _systems(wish: Wish, files: Sequence[Table]) -> Systems:
    assert wish.watch is not None
    parts = [part for each in files for part in _parts(read_gadget(expand(each)))]
    names = [Path(each.source).stem or "the given parts" for each in files]
    return Systems(
        " and ".join(dict.fromkeys(names)), parts, wish.watch, partial(_system_file, wish)
    )


def _parts(gadget: Gadget) -> list[GivenPart]:
    """It may start in any named state that passes its checks and has the agent outside."""
    entry = {"gadget": wishes.bare(gadget)}
    try:
        if "assume" in gadget.document or any(port.neighbour for port in gadget.ports):
            raise InputError("it assumes something of its neighbours")
        parts = [GivenPart(machine_of(gadget), entry)]
    except InputError as error:
        cause = f"it cannot be a part of a system: {error.cause}"
        raise InputError(cause, gadget.source or None) from None
    for state in gadget.states:
        with suppress(InputError):
            parts.append(GivenPart(machine_of(gadget, state), {"state": state, **entry}))
    return parts


def _system_file(wish: Wish, keys: Document) -> Document:
    return {**keys, "claims": [wish.claim, PLANAR]}
