"""A gadget: a puzzle with ports, named states, assumptions and claims."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from puzzles.model.conditions import TRUE, Condition, Not, State, all_of, holds
from puzzles.model.game import Game, Restriction
from puzzles.model.ports import Crossing, Event, Port
from puzzles.model.puzzle import Puzzle
from puzzles.model.specification import Specification

__all__ = [
    "Assumption",
    "Change",
    "Claim",
    "Crossing",
    "Event",
    "Gadget",
    "Port",
    "Reference",
    "Unplayable",
]


class Assumption(NamedTuple):
    name: str
    restriction: Restriction | None = None
    always: Condition = TRUE


class Unplayable(NamedTuple):
    """A named state whose definition breaks the rules.

    The last of `moves` is not legal, from any of the `starts` that the state `origin` has.
    """

    name: str
    reason: str
    origin: str | None
    starts: tuple[State, ...]
    moves: tuple[str, ...]


class Change(NamedTuple):
    """A transition between named states that a specification allows where `when` holds."""

    source: str
    target: str
    when: Condition = TRUE


@dataclass(frozen=True)
class Reference:
    """What a claim compares the gadget with. If `after` is given, it starts that much later.

    `gadget` is None if the other side is this very gadget. `name` is that of its file, if any.
    `directed` gives each crossing that is in or out on both sides, and when it is in on either.
    `by_direction`, only starts that agree on those answer to each other. Unless they are `pooled`,
    one start must answer for all plays from another.
    """

    game: Game
    events: tuple[Event, ...]
    after: tuple[str, ...] | None = None
    gadget: "Gadget | None" = None
    name: str = ""
    directed: Mapping[str, tuple[Condition, Condition]] = field(default_factory=dict)
    by_direction: bool = False
    pooled: bool = True

    def directions(self, state: State, side: int) -> tuple[bool, ...]:
        return tuple(holds(pair[side], state) for pair in self.directed.values())

    def starts(self, ours: Game) -> Mapping[str, State]:
        """The other side's starts. Raises IllegalMove if `after` cannot be played."""
        if self.after is None:
            return self.game.starts
        moved = {name: ours.puzzle.replay(self.after, each) for name, each in ours.starts.items()}
        return self.game.starting(moved).starts


@dataclass(frozen=True)
class Claim:
    """One of a file's [[claims]]. Its `kind` says which of the other fields it uses.

    `subject` is for a kind that has a module of its own. `written` is the claim's table.
    `incomplete` says which of the starts that it asks for are missing from its game.
    """

    name: str
    kind: str
    game: Game
    assumptions: tuple[Assumption, ...] = ()
    condition: Condition = TRUE
    move: str = ""
    exits: frozenset[str] = frozenset()
    changes: tuple[Change, ...] = ()
    machine: Specification | None = None
    reference: Reference | None = None
    subject: object = None
    written: Mapping[str, Any] = field(default_factory=dict, compare=False)
    incomplete: str | None = None
    doubts: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    on_the_way_to: Condition | None = None


@dataclass
class Gadget:
    """`states` maps a name to its positions: one, and those that the neighbours turn it into.

    `document` is the file as data, with nothing left in it that refers to another file. `named` are
    the states that the file speaks of; `states` also has the drawing, if it is not one of those.
    `warnings`, `doubts` and `idle_neighbours` are sentences, each with its place in the file. The
    last tell of neighbours' plays that fit no named state. While there is one, `states` may lack
    the positions that it was meant to give, so a claim about play must not count as proved.
    """

    puzzle: Puzzle
    source: str = ""
    document: Mapping[str, Any] = field(default_factory=dict)
    ports: tuple[Port, ...] = ()
    states: dict[str, dict[str, State]] = field(default_factory=dict)
    unplayable: list[Unplayable] = field(default_factory=list)
    starts: tuple[str, ...] = ()
    assumptions: tuple[Assumption, ...] = ()
    claims: tuple[Claim, ...] = ()
    warnings: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()
    named: tuple[str, ...] = ()
    idle_neighbours: tuple[str, ...] = ()

    def game(self, starts: Collection[str] | None = None, without: Collection[str] = ()) -> Game:
        """Play from these named states, under all assumptions but those named in `without`."""
        positions: dict[State, str] = {}
        for name in self.starts if starts is None else starts:
            for label, state in self.states[name].items():
                positions.setdefault(state, label)
        kept = [each for each in self.assumptions if each.name not in without]
        restrictions = tuple(each.restriction for each in kept if each.restriction)
        game = Game(self.puzzle, {label: state for state, label in positions.items()}, restrictions)
        return game.keeping(all_of(each.always for each in kept))

    @property
    def crossings(self) -> list[Crossing]:
        return [crossing for port in self.ports for crossing in port.crossings]

    @property
    def events(self) -> tuple[Event, ...]:
        events: list[Event] = []
        for name, _, enter, leave, inward, own in self.crossings:
            if own is not None:
                events += own
                continue
            events.append(Event(f"enter {name}", enter, TRUE if inward is None else Not(inward)))
            events.append(Event(f"leave {name}", leave, TRUE if inward is None else inward))
        return tuple(events)
