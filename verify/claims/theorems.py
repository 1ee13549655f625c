"""What `builds` states, and the links of a chain that proves it."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from puzzles.errors import InputError, quoted, unknown
from puzzles.families import FAMILIES
from puzzles.families.grid import Grid, GridRules
from puzzles.model.gadget import Claim, Gadget
from puzzles.model.traversing import game_from, why_no_traversals
from puzzles.text.documents import Table

# Their files choose their own rules, so every machine is one of theirs.
WITHOUT_FIXED_RULES = ("grid", "rules", "machine", "system", "joined-by-predicates")


class Named(NamedTuple):
    """A gadget that stands for its machine. Without a `state`, it is in its first start."""

    name: str
    gadget: Gadget
    state: str | None = None

    def data(self) -> dict[str, Any]:
        state = {} if self.state is None else {"state": self.state}
        return {"name": self.name, **state, "gadget": self.gadget.document}


class Theorem(NamedTuple):
    """The `target` can be built from these machines, in any states, and boards of this family.

    With a `game`, which has a grid's keys for its rules, `family` is the name of that.
    """

    target: Named
    machines: tuple[Named, ...]
    family: str | None
    planar: bool
    game: Mapping[str, Any] | None = None

    def may_draw(self, gadget: Gadget) -> bool:
        """Whether the gadget is a board or graph of the family or game."""
        if self.game is None:
            return gadget.puzzle.kind == self.family
        rules = {key: gadget.document[key] for key in GridRules._fields if key in gadget.document}
        return gadget.puzzle.kind == Grid.kind and rules == self.game

    def __str__(self) -> str:
        name, _, state = self.target
        stock = [*filter(None, [self.family]), *(machine.name for machine in self.machines)]
        return f"builds {name}{f' in the state {state}' if state else ''} from {', '.join(stock)}"

    def data(self) -> dict[str, Any]:
        """The keys that `read_theorem` reads."""
        boards = self.family if self.game is None else {"name": self.family, "game": self.game}
        stock = [*filter(None, [boards]), *(machine.data() for machine in self.machines)]
        planar = {} if self.planar else {"planar": False}
        return planar | {"builds": self.target.data(), "from": stock}


class Link(NamedTuple):
    """A `simulates` claim of the statement `lemma`.

    In a chain, `needs` has the places of the earlier links that build its parts.
    """

    lemma: str
    gadget: Gadget
    claim: Claim
    needs: tuple[int, ...] = ()


def makes_assumptions(gadget: Gadget) -> bool:
    """Checks are none: they are part of what the gadget stands for."""
    return bool(gadget.document.get("assume")) or any(port.neighbour for port in gadget.ports)


def read_theorem(table: Table, read_gadget: Callable[[Table], Gadget]) -> Theorem:
    """From `builds`, `from` and `planar`, in which every machine is written out."""
    target = _named(table.table("builds"), read_gadget, "builds")
    with table.reading(target.state or "builds"):
        if target.state is None and len({*Table(target.gadget.document).texts("starts")}) > 1:
            raise InputError(f"{target.name} lists several starts; choose one with state")
        game_from(target.gadget, target.state)
    stock = table.value("from")
    if not (isinstance(stock, list) and stock and all(type(e) in (str, dict) for e in stock)):
        way = 'list machines or a family, as in from = ["2-toggle"] or from = ["push-1"]'
        raise table.error(f"builds needs to know what from; {way}", "from" if stock else "builds")
    families = [*dict.fromkeys(each for each in stock if isinstance(each, str))]
    for family in families:
        if family not in FAMILIES:
            raise table.error(unknown("family", family, FAMILIES).cause, family)
        if family in WITHOUT_FIXED_RULES:
            cause = f"a file of the family {quoted(family)} chooses its own rules"
            way = "name machines, a game, or a family with fixed rules"
            raise table.error(f"{cause}, so anything could be built; {way}", family)
        if family != families[0]:
            raise table.error("boards of two families cannot be joined; name one family", family)
    tables = [table.holding(each) for each in stock if type(each) is dict]
    machines = tuple(_given(each, read_gadget) for each in tables if "game" not in each)
    is_planar = table.get("planar", bool) is not False
    theorem = Theorem(target, machines, next(iter(families), None), is_planar)
    for each in (each for each in tables if "game" in each):
        each.allow(("name", "game"))
        each.table("game").allow(GridRules._fields)
        name, game = each.need("name", str), each.need("game", dict)
        if theorem.family is not None and theorem.game != game:
            raise table.error("boards of two games cannot be joined; name one game or family", name)
        theorem = theorem._replace(family=name, game=game)
    return theorem


def _given(table: Table, read_gadget: Callable[[Table], Gadget]) -> Named:
    machine = _named(table, read_gadget, "from")
    if machine.state is not None:
        raise table.error("from gives a machine in all its states; remove state", machine.state)
    if machine.gadget.puzzle.kind != "machine":
        cause = f"{machine.name} is no machine; name its family, or the machine that it simulates"
        raise table.error(cause, machine.name)
    return machine


def _named(table: Table, read_gadget: Callable[[Table], Gadget], key: str) -> Named:
    table.allow(("gadget", "name", "state"))
    name = table.get("name", str) or "the machine"
    with table.reading(key):
        gadget = read_gadget(table.table("gadget"))
    cause = why_no_traversals(gadget) or next(iter(gadget.doubts), None)
    if cause or makes_assumptions(gadget):
        cause = cause or "it makes assumptions, which a theorem cannot keep; remove them"
        raise table.error(f"{name} stands for no machine: {cause}", key)
    return Named(name, gadget, table.get("state", str))
