"""What gluing is for any puzzle: parts, joins, and a position for each part that fits the rest."""

import re
from abc import ABC, abstractmethod
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Self

from gadgetcheck.assembly.gluing.parts import Part
from puzzles.errors import InputError, unknown
from puzzles.families.systems import End
from puzzles.files.mentions import CALL, MOVE_KEYS, PREDICATE_KEYS, is_foreign
from puzzles.model import plane
from puzzles.model.conditions import State
from puzzles.model.gadget import Port
from puzzles.model.predicates import Atom, Predicate
from puzzles.text.documents import NAME, Table

GOAL_KEYS = ("token", "target", "flip")
Join = tuple[End, End]


class Disagreement(InputError):
    """The ports have the same shape, but the parts' states draw a joint differently."""


class Assembly(ABC):
    """Parts glued together. A `sealed` port loses its way out.

    Everything in part `e` is renamed `e.name`. What two parts share takes its name from the left
    side of the join, and `aliases` leads there from its other name.
    """

    # What a glued file of this family may say beside the keys of all.
    keys: tuple[str, ...] = ()
    # The atoms whose first arguments, this many, may name what two parts share.
    shared_arguments: Mapping[str, int]
    # What is wrong with a join whose parts do not `agree`.
    disagreement = "the parts disagree on its tokens or arrows"

    def __init__(
        self, parts: Iterable[Part], joins: Sequence[Join], sealed: Iterable[End] = ()
    ) -> None:
        self.parts = {part.name: part for part in parts}
        self.joins, self.sealed = tuple(joins), tuple(sealed)
        used: set[End] = set()
        for end in (*(end for join in joins for end in join), *self.sealed):
            self.port(end)
            if end in used:
                raise InputError(f'the port "{end}" is joined or sealed twice; keep one')
            used.add(end)
        self.mate = dict(self.joins) | {right: left for left, right in self.joins}
        self.aliases: dict[str, str] = {}
        for left, right in self.joins:
            self._identify(left, right)
        self.position = self._choose_positions()

    @abstractmethod
    def misfit(self, left: End, right: End) -> str | None:
        """Why no states could make these ports fit, if that is so."""

    @abstractmethod
    def agree(self, left: End, here: State, right: End, there: State) -> bool:
        """Whether the parts, in these positions, draw their joint alike."""

    @abstractmethod
    def puzzle_data(self) -> dict[str, Any]:
        """The glued puzzle as the data of a document, without its ports."""

    @abstractmethod
    def port_data(self, end: End) -> dict[str, Any]:
        """The vertices and stubs of a port that stays open."""

    @abstractmethod
    def joint_variables(self, end: End) -> set[int]:
        """The part's variables that a neighbour at this port can change."""

    @abstractmethod
    def says(self, part: Part, variable: int, values: Container[int]) -> Predicate:
        """In the words of the whole: this variable of the part has one of these values."""

    @abstractmethod
    def moves(self, part: Part, move: str) -> list[str]:
        """The moves of the whole that the part sees as this move."""

    @abstractmethod
    def allows(self, move: str) -> Predicate:
        """When the rules allow this move of the whole."""

    @abstractmethod
    def changes_to(self, other: Self) -> Predicate:
        """How the same parts, glued alike in other states, differ from this drawing."""

    def settle(self, document: Table) -> None:
        """Read the family's own `keys`, and note any doubt that the joins leave."""
        return

    def joint_view(self, end: End) -> set[int]:
        """The part's variables that `agree` depends on."""
        return self.joint_variables(end)

    def implied(self, part: Part) -> set[int]:
        """The part's variables that follow from its others."""
        return set()

    def own_words(self, part: Part) -> Iterator[tuple[str, Predicate]]:
        """Definitions that `says` relies on."""
        return iter(())

    def own_atom(self, part: Part, word: Atom) -> Predicate | None:
        """An atom of the part that says more in the whole than its variables can."""
        return None

    def has_the_turn(self, part: Part) -> Predicate | None:
        """If one bubble makes all the moves: that it is in this part, or outside the whole."""
        return None

    def port(self, end: End) -> Port:
        if end.part not in self.parts:
            raise unknown("part", end.part, self.parts)
        return self.parts[end.part].port(end.port)

    def reworded(self, value: Any, key: str = "") -> Any:
        """The value of a key of the glued file, with one name for each thing that is shared.

        A name is replaced only where it stands for such a thing. The same word may also name a
        state, a port or, in constraint logic, a vertex.
        """
        if isinstance(value, list):
            return [self.reworded(each, key) for each in value]
        if isinstance(value, dict) and not is_foreign(key, value):
            return {inner: self.reworded(each, inner) for inner, each in value.items()}
        if isinstance(value, str) and key in PREDICATE_KEYS:
            return CALL.sub(self._reworded_atom, value)
        if isinstance(value, str) and key in (*MOVE_KEYS, *GOAL_KEYS):
            return self._without_aliases(value)
        return value

    def _reworded_atom(self, call: re.Match[str]) -> str:
        if not (count := self.shared_arguments.get(call[1])):
            return call[0]
        name, bracket, arguments = call[0].partition("(")
        return name + bracket + self._without_aliases(arguments, count)

    def _without_aliases(self, text: str, count: int = 0) -> str:
        return re.sub(NAME, lambda word: self.aliases.get(word[0], word[0]), text, count=count)

    def name(self, part: Part, local: str) -> str:
        name = f"{part.name}.{local}"
        return self.aliases.get(name, name)

    def ends(self, part: Part) -> list[End]:
        return [End(part.name, port.name) for port in part.ports]

    def is_open(self, end: End) -> bool:
        return end not in self.mate and end not in self.sealed

    @cached_property
    def open_ends(self) -> list[End]:
        return [end for face in self.faces() for end in face if self.is_open(end)]

    def faces(self) -> Iterator[list[End]]:
        """The unjoined ports on each face between the parts, clockwise round the parts."""
        rotations = map(self.ends, self.parts.values())
        for face in plane.faces(rotations, lambda end: self.mate.get(end, end)):
            if unjoined := [end for end in face if end not in self.mate]:
                yield unjoined

    def _identify(self, left: End, right: End) -> None:
        ours, theirs = self.port(left).vertices, self.port(right).vertices
        if left.part == right.part:
            cause: str | None = "they belong to one part"
        elif len(ours) != len(theirs):
            cause = f"one is {len(ours)} wide and the other {len(theirs)}"
        else:
            cause = self.misfit(left, right)
        if cause:
            raise InputError(f'"{left} = {right}" cannot be joined: {cause}')
        for kept, merged in zip(ours, reversed(theirs), strict=True):
            self.aliases[f"{right.part}.{merged}"] = f"{left.part}.{kept}"

    def _choose_positions(self) -> dict[str, State]:
        """Part by part, the first position that leaves a choice for all the others."""
        from pysat.formula import IDPool
        from pysat.solvers import Glucose4

        pool = IDPool()
        takes = {
            name: {position: pool.id((name, position)) for position in part.positions}
            for name, part in self.parts.items()
        }
        with Glucose4([list(each.values()) for each in takes.values()]) as solver:
            for left, right in self.joins:
                ours, theirs = (
                    self._views(end, takes[end.part], pool, solver) for end in (left, right)
                )
                pairs = [(a, b) for a in ours for b in theirs]
                clashes = [(a, b) for a, b in pairs if not self.agree(left, a, right, b)]
                if len(clashes) == len(pairs):
                    raise Disagreement(
                        f'"{left} = {right}" cannot be joined: in these states '
                        f"{self.disagreement}; give one of them another state"
                    )
                solver.append_formula([[-ours[a], -theirs[b]] for a, b in clashes])
            if not solver.solve():
                raise Disagreement("no states of the parts agree on all joints; change a state")
            for name, part in self.parts.items():
                unused = [-takes[name][position] for position in part.spare]
                if unused and solver.solve(unused):
                    solver.append_formula([[literal] for literal in unused])
            chosen = {}
            for name, options in takes.items():
                chosen[name] = next(p for p, taken in options.items() if solver.solve([taken]))
                solver.add_clause([options[chosen[name]]])
        return chosen

    def _views(self, end: End, takes: dict[State, int], pool: Any, solver: Any) -> dict[State, int]:
        """One position for each look of the joint, with a variable that all that look so imply."""
        cells, views = sorted(self.joint_view(end)), dict[int, State]()
        for position, taken in takes.items():
            views.setdefault(view := pool.id((end, *(position[c] for c in cells))), position)
            solver.add_clause([-taken, view])
        return {position: view for view, position in views.items()}
