"""The [[claims]] of a gadget file."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from puzzles.errors import IllegalMove, InputError
from puzzles.files.comparing import reference_to, refuse_unlike_starts, unlike_start
from puzzles.files.narrowing import ANY_POSITION, SETTING, Scene, Starts
from puzzles.files.plays import read_move, read_play
from puzzles.files.specifications import read_changes, read_machine
from puzzles.files.traversal_claims import read_traversing
from puzzles.model.gadget import Claim, Gadget
from puzzles.model.vocabulary import Vocabulary
from puzzles.text.documents import Table


class ClaimReader(Scene):
    """`read_other` reads a gadget that a claim compares this one with."""

    def __init__(
        self, gadget: Gadget, words: Vocabulary, read_other: Callable[[Table], Scene]
    ) -> None:
        super().__init__(gadget, words)
        self.read_other = read_other

    def claim(self, table: Table) -> Claim:
        own = (key for kind in KINDS.values() for key in kind.keys)
        table.allow(dict.fromkeys(["name", *KINDS, *own]))
        kinds = [key for key in table.data if key in KINDS]
        if len(kinds) != 1:
            raise table.error(f"a claim needs exactly one of these keys: {', '.join(KINDS)}")
        kind = kinds[0]
        for key in table.data:
            if key not in ("name", kind, *KINDS[kind].keys):
                raise table.error(f"{key} has no meaning in a {kind} claim; remove it", key)
        name = table.get("name", str) or _default_name(kind, table.data[kind])
        kept = tuple(a for a in self.gadget.assumptions if a.name not in table.texts("without"))
        with table.reading(kind):
            game, lack = self.game(table, _starts(kind, table))
            lack = lack if KINDS[kind].keys else None
            claim = Claim(name, kind, game, kept, written=table.data, incomplete=lack)
            return KINDS[kind].read(self, claim, table)

    def _about_states(self, claim: Claim, table: Table) -> Claim:
        return replace(claim, condition=self.sought(table, claim.kind))

    def _never(self, claim: Claim, table: Table) -> Claim:
        onward = self.sought(table, "on_the_way_to") if "on_the_way_to" in table else None
        return replace(self._about_states(claim, table), on_the_way_to=onward)

    def _about_a_move(self, claim: Claim, table: Table) -> Claim:
        puzzle = self.gadget.puzzle
        if claim.kind == "dead_end" and puzzle.walker is None:
            raise InputError("dead_end needs a puzzle with exactly one bubble; use never_useful")
        if claim.kind == "never_useful" and puzzle.goal is None and not self.gadget.ports:
            raise InputError("never_useful needs ports or a goal, or no move could be of use")
        allowed = self.crossings(table, "may_leave")
        if any(way.events is not None for way in allowed):
            raise InputError("no bubble leaves by a predicate port; take it out of may_leave")
        barred = (way for way in self.gadget.crossings if way not in allowed and way.events is None)
        return replace(
            claim,
            move=read_move(puzzle, table.need(claim.kind, str)),
            condition=self.condition(table, "when"),
            exits=frozenset(move for way in barred for move in way.leave),
        )

    def _implements(self, claim: Claim, table: Table) -> Claim:
        if not isinstance(table.data[claim.kind], dict):
            return replace(claim, changes=read_changes(table, self))
        machine = read_machine(table.table(claim.kind), self.gadget)
        several = len(set(table.texts("from"))) > 1 or table.texts("from") == [ANY_POSITION]
        if (several or self.gadget.puzzle.open_cells) and len(claim.game.starts) > 1:
            lack = "a machine is compared from one start, and there are several; pick one with from"
            claim = replace(claim, incomplete=claim.incomplete or f"{lack} or start")
        return replace(claim, machine=machine)

    def _comparison(self, claim: Claim, own: Table) -> Claim:
        (table := own.table(claim.kind)).allow((*SETTING, "after", "gadget", "name", "itself"))
        if all(value == "" for value in table.data.values()):
            raise InputError("this would compare the gadget with itself; give from, after or file")
        other = self._other(table) if "gadget" in table else self
        name, is_itself = table.get("name", str) or "", table.get("itself", bool)
        if not (self.gadget.ports or self.gadget.puzzle.goal):
            raise InputError("a comparison needs ports or a goal, or there is nothing to observe")
        if other is not self and (illegal := other.gadget.unplayable):
            raise InputError(f"the other gadget's state {illegal[0].name} is illegal")
        after = None
        if other is self and "from" not in table and "start" not in table:
            after = read_play(self.gadget.puzzle, table.get("after", str) or "")
        elif "after" in table:
            raise InputError(
                "after moves on from the claim's own starts; drop from, start and file"
            )
        table = _inheriting(table, own) if other is self else table
        game, lack = other.game(table)
        closed = {way.name for way in self.crossings(own, "closed")}
        closed &= {way.name for way in other.crossings(table, "closed")}
        reference = reference_to(other.gadget, game, self.gadget, closed)
        anywhere = [ANY_POSITION] in (own.texts("from"), table.texts("from"))
        pooled = reference.pooled and not anywhere
        reference = replace(reference, after=after, name=name, pooled=pooled)
        with suppress(IllegalMove):  # The claim is then vacuous.
            if reference.by_direction and reference.pooled:
                refuse_unlike_starts(reference, claim.game, claim.kind == "behaves_as")
            elif reference.pooled and other is not self:
                cause = unlike_start(reference, claim.game.starts, game.starts, 0)
                if cause is not None:
                    own.warn(f"{cause}; only events are compared", claim.kind)
        lack = f"on the other side, {lack}" if lack and after is None else None
        if is_itself:
            lack = f'"{name}" is this very file; name another, or give from or after'
        return replace(claim, reference=reference, incomplete=claim.incomplete or lack)

    def _other(self, table: Table, key: str = "gadget") -> Scene:
        """The other side. What is amiss in it is told at the claim, since it has no lines here."""
        other = self.read_other(table.table(key) if key else table)
        name = table.data.get("name") or "the other side"
        for remark in other.gadget.warnings:
            table.warn(f"in {name}, {_cause(remark, table)}", name)
        for remark in (*other.gadget.doubts, *other.gadget.idle_neighbours):
            table.doubt(f"in {name}, {_cause(remark, table)}", name)
        return other

    def _about_traversals(self, claim: Claim, table: Table) -> Claim:
        game, subject = read_traversing(
            self.gadget, claim.game, table, claim.kind, lambda other: self._other(other, "").gadget
        )
        return replace(claim, game=game, subject=subject)

    def _meets(self, claim: Claim, table: Table) -> Claim:
        from puzzles.files.contracts.contract import read_contract

        contract = read_contract(table.table("meets"))
        name = table.get("name", str) or f"meets {contract.name}"
        return replace(claim, name=name, subject=contract, assumptions=())

    def _about_the_drawing(self, claim: Claim, table: Table) -> Claim:
        kind, puzzle = claim.kind, self.gadget.puzzle
        if not table.need(kind, bool):
            raise InputError(f"{kind} = false claims nothing; remove the claim")
        if kind == "valid_vertices" and not puzzle.limits_degree:
            raise InputError("valid_vertices is a claim about Subway Shuffle graphs")
        if kind == "planar" and any(port.is_predicate for port in self.gadget.ports):
            raise InputError("a port with an inward predicate lies nowhere, so planar cannot apply")
        if puzzle.graph() is None:
            raise InputError("planar is a claim about graphs, systems, 1x1 boards and open grids")
        return claim


def _starts(kind: str, table: Table) -> Starts:
    if kind == "implements" and isinstance(table.data[kind], dict):
        return Starts.FIRST
    return Starts.EACH if kind in ("progress", "possible", "simulates") else Starts.SOME


def _cause(remark: str, table: Table) -> str:
    return re.sub(rf"^(?:{re.escape(table.source)}:?)?\d*: ", "", remark)


def _inheriting(table: Table, claim: Table) -> Table:
    """The other side's `closed` and `without` add to the claim's. An empty list clears them."""
    data = {key: table.value(key) for key in table.data}
    for key in ("closed", "without"):
        if key not in table or table.texts(key):
            data[key] = claim.texts(key) + table.texts(key)
    return table.holding(data)


def _default_name(kind: str, value: object) -> str:
    if kind == "simulates" and isinstance(value, dict):
        value = " ".join(str(value[key]) for key in ("name", "state") if key in value) or None
    elif kind in ("possible", "impossible") and isinstance(value, list):
        value = ", ".join(map(str, value))
    return f"{kind} {value}" if isinstance(value, str) else kind


class Kind(NamedTuple):
    """How a kind of claim is read, and the keys that it takes beside its own and `name`."""

    read: Callable[[ClaimReader, Claim, Table], Claim]
    keys: tuple[str, ...] = SETTING


KINDS = {
    "never": Kind(ClaimReader._never, (*SETTING, "on_the_way_to")),
    "reachable": Kind(ClaimReader._about_states),
    "progress": Kind(ClaimReader._about_states),
    "rest": Kind(ClaimReader._about_states),
    "dead_end": Kind(ClaimReader._about_a_move, (*SETTING, "when", "may_leave")),
    "never_useful": Kind(ClaimReader._about_a_move, (*SETTING, "when")),
    "implements": Kind(ClaimReader._implements),
    "possible_in": Kind(ClaimReader._comparison),
    "behaves_as": Kind(ClaimReader._comparison),
    "simulates": Kind(ClaimReader._about_traversals, (*SETTING, "any_order")),
    "possible": Kind(ClaimReader._about_traversals),
    "impossible": Kind(ClaimReader._about_traversals),
    "meets": Kind(ClaimReader._meets, ()),
    "valid_vertices": Kind(ClaimReader._about_the_drawing, ()),
    "planar": Kind(ClaimReader._about_the_drawing, ()),
}
