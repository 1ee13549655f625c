"""The model: cells with a few values, and moves that need and set them.

A family says what its cells and steps are; most moves are one step. Play, replay, whole moves and
their inverses are derived here. Search, the default encoder and the page read the same steps.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from puzzles.errors import IllegalMove, InputError, quoted, unknown
from puzzles.model.conditions import FALSE, Condition, State, equals, holds
from puzzles.model.mutants import Mutant
from puzzles.model.steps import Changes, Forced, carried, chosen, last_steps
from puzzles.model.steps import Move as Move
from puzzles.text.documents import Table
from puzzles.text.limits import MAX_MOVES, check_moves

if TYPE_CHECKING:
    from puzzles.model.layout import Layout
    from puzzles.model.ports import Port

# An atom's signature, such as "holds(vertex, colour)", and the function that gives its meaning.
Atoms = Mapping[str, Callable[..., Condition]]
# A long play on a huge board would otherwise keep the moves of every cell that it passes.
MOST_LISTS_KEPT = 50_000
T = TypeVar("T")


def look_up(what: str, name: str, known: Mapping[str, T]) -> T:
    """What a user's name for a `what`, such as a vertex, stands for."""
    if name not in known:
        raise unknown(what, name, known)
    return known[name]


class Walker(NamedTuple):
    """A lone bubble or agent: at most one of the first `places` cells ever holds `value`.

    That cell leads every move. Only while the walker is away may a later cell lead one.
    """

    value: int
    places: int


class Link(NamedTuple):
    """An edge of the graph that a puzzle is played on, for claims about its drawing."""

    tail: str
    head: str
    colour: str = ""
    name: str = ""


class Retold(NamedTuple):
    """A play in the single steps of `puzzle`, and in the letters that its players use."""

    puzzle: "Puzzle"
    moves: Sequence[str]
    lurd: str | None = None


class Puzzle(ABC):
    """A start, moves and a goal. A state gives each cell a value from 0 up."""

    kind: str
    # What its files may have beside the keys of every puzzle, and what may stand under [goal].
    keys: tuple[str, ...] = ()
    goal_keys: tuple[str, ...] = ()
    title: str = ""
    metric: str = "moves"
    start: State
    goal: Condition | None = None
    # What `won` means, in a family where that is not just the goal.
    fixed_win: Condition | None = None
    # The keys of a file that give the goal as a predicate, if it was given so.
    reach: Mapping[str, Any] | None = None
    walker: Walker | None = None
    forced = Forced()
    # Whether its first steps lift something, which goes `onward`.
    carries = False
    # The module of gadgetcheck/assembly/gluing that glues its gadgets, if they can be glued.
    gluing: str | None = None
    # The gadgets that it is made of, by name, if its own `graph` leaves their drawing out.
    drawn_parts: Sequence[tuple[str, Any]] = ()
    # Whether the claim valid_vertices applies to its graph.
    limits_degree: bool = False
    # Whether tokens go along the arrows of its graph and turn them, as a contract's joints need.
    turns_edges: bool = False
    # Whether a port's vertices are a neighbour's too, so that no other port may have them.
    shares_vertices: bool = False
    # How many bubbles it has, if it is played by moving tokens into them.
    bubbles: int | None = None
    # The cells whose value at the start is left open.
    open_cells: Sequence[int] = ()
    # What must be said beside anything that is found about it.
    caveats: tuple[str, ...] = ()

    # What a family must say.

    @abstractmethod
    def values(self, cell: int, /) -> Sequence[int]:
        """Every value that the cell might take."""

    @abstractmethod
    def lead(self, cell: int, value: int) -> Iterable[Move]:
        """The first steps whose first need is about this cell, and is met by this value."""

    @abstractmethod
    def cell_name(self, cell: int) -> str: ...

    @abstractmethod
    def value_name(self, cell: int, value: int) -> str: ...

    # What it may say.

    @classmethod
    def read(cls, document: Table) -> "Puzzle":
        raise NotImplementedError(f"{cls.__name__} has no files")

    @classmethod
    def read_with(cls, document: Table, read_inner: Callable[[Table], "Puzzle"]) -> "Puzzle":
        """For a family whose files hold puzzles of other families."""
        return cls.read(document)

    def onward(self, stage: int) -> Sequence[Move]:
        """The steps by which a thing that was lifted goes on from this stage, or is put down."""
        return ()

    def data(self) -> dict[str, Any]:
        """The family's own keys, in a file that `read` would make this closed puzzle from."""
        raise NotImplementedError(f"{self.kind} has no files")

    def describe(self) -> tuple[str, list[str]]:
        """A summary and, unless the puzzle is very large, all of it in lines of text."""
        return self.kind, []

    def fault(self, state: State) -> str | None:
        """Why this is no legal position, or None if it is one."""
        step = self.forced.fitting(state)
        return step and f"it has not settled, since {step.name} is forced"

    def may_hold(self, cells: Mapping[int, Sequence[int]]) -> bool:
        """False only if in no position of any play each of these cells has one of its values."""
        return True

    def seen(self, condition: Condition) -> Condition:
        """The condition, less the positions that a claim about it must not see."""
        return condition

    def may_begin(self, cells: Sequence[int]) -> bool:
        """False only if no legal position begins so. All values but the last have passed."""
        for number in self.forced.watching.get(len(cells) - 1, ()):
            needs = self.forced.steps[number].needs
            if all(cell < len(cells) and cells[cell] in values for cell, values in needs):
                return False
        return self.may_hold({c: (v,) for c, v in enumerate(cells) if v == cells[-1]})

    def is_plain_change(self, before: State, after: State) -> bool:
        """Whether a `set` that can make this change must mean it, rather than one that is not."""
        return False

    def completions(self, state: State, cells: Sequence[int]) -> Iterator[State]:
        """Every legal position that differs from this state only in these open cells."""
        return iter([] if self.fault(state) else [state])

    def read_port(self, table: Table) -> "Port":
        """One of a file's [[ports]] that has stubs or is a door."""
        raise InputError("this puzzle has no stubs or doors; give the port an inward predicate")

    def walk(self, places: Sequence[str]) -> tuple[str, ...]:
        """The moves that lead a bubble through these places."""
        raise InputError("this puzzle has no bubble to walk; list its moves under play")

    def atoms(self) -> Atoms:
        """The words in which predicates speak of this puzzle."""
        return {
            "holds(cell, value)": self.cell_holds,
            "empty(cell)": lambda cell: self.cell_holds(cell, "empty"),
        }

    def layout(self) -> "Layout":
        from puzzles.model.layout import Layout

        return Layout()

    def graph(self) -> Sequence[Link] | None:
        return None

    def escaped(self) -> Condition:
        """That a token which the gadget needs has gone out by a port."""
        return FALSE

    def mutants(self, document: Mapping[str, Any]) -> Iterable[Mutant]:
        """Every way to damage the puzzle's file in one place."""
        raise InputError(f"there are no mutants of a puzzle of the kind {self.kind}")

    def in_steps(self) -> "Puzzle | None":
        """A twin with fewer moves, in which "X1" made k times is this puzzle's move "Xk"."""
        return None

    def as_solved(self) -> "Puzzle":
        """A twin with the same states, if `solve` counts other moves than claims see."""
        return self

    def retold(self, start: State, moves: Sequence[str]) -> Retold:
        return Retold(self, moves)

    # What it may narrow, so that a huge board is only looked at where play goes.

    @property
    def leaders(self) -> Sequence[int]:
        """At least the cells that lead a move in some state that the start can reach."""
        return range(self.walker.places if self.walker else 0, len(self.start))

    def leading(self, state: Sequence[int]) -> Iterable[int]:
        """At least the cells that lead a possible move."""
        if self.walker is None:
            return range(len(state))
        try:
            return (state.index(self.walker.value, 0, self.walker.places),)
        except ValueError:
            return range(self.walker.places, len(state))

    def leaders_of(self, name: str) -> Iterable[int]:
        """At least the cells that lead a move of this name."""
        return self._leaders_by_name.get(name, ())

    def worth_trying(self, state: Sequence[int], name: str | None = None) -> Iterable[Move]:
        """At least one possible first step of each move that has one, or just of `name`."""
        cells = self.leading(state) if name is None else self.leaders_of(name)
        return [step for cell in cells for step in self.steps_led_by(cell, state[cell])]

    # What follows.

    @property
    def has_long_moves(self) -> bool:
        """Whether a move may be several steps."""
        return self.carries or bool(self.forced)

    @cached_property
    def has_few_steps(self) -> bool:
        """False if `lead` may give vastly more steps than `worth_trying` needs."""
        return True

    @cached_property
    def _led(self) -> dict[tuple[int, ...], Sequence[Move]]:
        return {}

    def __getstate__(self) -> dict[str, Any]:
        """What is worked out on demand takes longer to send to a worker than to make there."""
        made = ("_led",) if isinstance(self, Tabulated) else ("_led", "steps", "moves")
        return {name: value for name, value in vars(self).items() if name not in made}

    def _keep(self, key: tuple[int, ...], found: Iterable[Move]) -> Sequence[Move]:
        moves = tuple(islice(found, MAX_MOVES + 1))
        check_moves(len(moves))
        if len(self._led) >= MOST_LISTS_KEPT:
            self._led.clear()
        self._led[key] = moves
        return moves

    def steps_led_by(self, cell: int, value: int) -> Sequence[Move]:
        steps = self._led.get((cell, value))
        return self._keep((cell, value), self.lead(cell, value)) if steps is None else steps

    def steps_from(self, stage: int) -> Sequence[Move]:
        steps = self._led.get((stage,))
        return self._keep((stage,), self.onward(stage)) if steps is None else steps

    def moves_led_by(self, cell: int, value: int) -> Sequence[Move]:
        """Whole moves, each as one step. Raises InputError if there are too many."""
        steps = self.steps_led_by(cell, value)
        if not self.has_long_moves:
            return steps
        if (moves := self._led.get(key := (cell, value, 0))) is None:
            whole = _table(self._unfolded(steps, self.values))
            moves = self._keep(key, (move for move in whole if value in move.needs[0].values))
        return moves

    def _unfolded(
        self, steps: Iterable[Move], values: Callable[[int], Sequence[int]]
    ) -> Iterator[Move]:
        from puzzles.model.unfolding import Unfolding

        unfolding = Unfolding(values, self.steps_from, self.forced, self.may_hold)
        return (move for step in steps for move in unfolding.moves(step))

    @cached_property
    def steps(self) -> Sequence[Move]:
        """The table of first steps."""
        cells = range(len(self.start))
        return _table(s for c in cells for v in self.values(c) for s in self.steps_led_by(c, v))

    @cached_property
    def moves(self) -> Sequence[Move]:
        """The table of whole moves."""
        if not self.has_long_moves:
            return self.steps
        check_moves(sum(len(self.steps_from(step.stage)) for step in self.steps if step.stage))
        cells = range(len(self.start))
        return _table(m for c in cells for v in self.values(c) for m in self.moves_led_by(c, v))

    def moves_from(self, starts: Iterable[State]) -> Sequence[Move]:
        """A table of whole moves that serves for play from these starts.

        Most ways for forced steps to go need a value that is never left when a move is over, such
        as the mark of a sliding block. Values count as left once a start or a move shows it.
        """
        if not self.forced:
            return self.moves
        left = {self.value_name(*pair) for start in starts for pair in enumerate(start)}

        def values(cell: int) -> list[int]:
            return [value for value in self.values(cell) if self.value_name(cell, value) in left]

        while True:
            moves = _table(self._unfolded(self.steps, values))
            made = {self.value_name(*pair) for move in moves for pair in move.sets}
            if made <= left:
                return moves
            left |= made

    def _move_names(self, step: Move) -> Iterable[str]:
        """Those of the moves that may begin with this step."""
        if not step.stage:
            return (step.name,)
        return (step.name + last.name for last in last_steps(step.stage, self.steps_from))

    @cached_property
    def _leaders_by_name(self) -> dict[str, dict[int, None]]:
        leaders: dict[str, dict[int, None]] = {}
        for step in self.steps:
            for name in self._move_names(step):
                leaders.setdefault(name, {})[step.needs[0].variable] = None
        return leaders

    def all_moves(self) -> Iterable[str]:
        """The name of every move, once."""
        return self._leaders_by_name.keys()

    def first_steps(self, name: str) -> Iterator[Move]:
        """Those with which a move of this name may begin."""
        for cell in self.leaders_of(name):
            for value in self.values(cell):
                yield from (
                    s for s in self.steps_led_by(cell, value) if name in self._move_names(s)
                )

    def moves_named(self, name: str) -> Iterator[Move]:
        for cell in self.leaders_of(name):
            for value in self.values(cell):
                yield from (move for move in self.moves_led_by(cell, value) if move.name == name)

    @cached_property
    def endless(self) -> dict[State, str]:
        """The states in which `successors` has met a move that never settles, and that move."""
        return {}

    def effect(self, state: Sequence[int], name: str) -> Changes | None:
        """What the move changes, or None if it is illegal here."""
        for step in self.worth_trying(state, name):
            if (step.name == name or step.stage) and step.is_possible(state):
                if not self.has_long_moves:
                    return step.sets
                for _, after in chosen(step, state, self.steps_from, name):
                    return None if self.forced.settle(after) is None else (*after.items(),)
        return None

    def successors(self, state: State) -> Iterator[tuple[str, State]]:
        made, steps = set(), self.worth_trying(state)
        for move in self._settling(steps, state) if self.forced else steps:
            if move.is_possible(state) and move.name not in made:
                if move.stage:
                    ends = carried(move, state, self.steps_from)
                    yield from ((move.name + last.name, after) for last, after in ends)
                    continue
                made.add(move.name)
                after = list(state)
                for cell, value in move.sets:
                    after[cell] = value
                yield move.name, tuple(after)

    def _settling(self, steps: Iterable[Move], state: State) -> Iterator[Move]:
        """The moves that begin with these steps in this state. They need nothing more."""
        for step in (step for step in steps if step.is_possible(state)):
            for name, after in chosen(step, state, self.steps_from):
                if self.forced.settle(after) is None:
                    self.endless.setdefault(state, name)
                else:
                    yield Move(name, (), (*after.items(),))

    def replay(self, moves: Iterable[str], start: State | None = None) -> State:
        """The state after the moves. Raises IllegalMove at the first that breaks a rule."""
        state = list(self.start if start is None else start)
        for number, move in enumerate(moves, 1):
            changes = self.effect(state, move)
            if changes is None:
                raise IllegalMove(f"move {number}, {quoted(move)}, is not legal")
            for cell, value in changes:
                state[cell] = value
        return tuple(state)

    def inverses(self, move: Move) -> Iterator[Move]:
        """Moves that put back all that this one changed, if they are possible after it."""
        before, after = {}, dict(move.sets)
        for cell, needed in move.needs:
            if cell in after and len(fits := [v for v in self.values(cell) if v in needed]) == 1:
                before[cell] = fits[0]
        if len(before) == len(after):
            for cell, value in move.sets:
                yield from (m for m in self.moves_led_by(cell, value) if dict(m.sets) == before)

    def undo(self, name: str) -> str | None:
        """The name of a move that takes this one back, if there is any."""
        return next((m.name for move in self.moves_named(name) for m in self.inverses(move)), None)

    def walker_before(self, name: str) -> list[Condition]:
        """Each place where a move of this name finds the walker. Rules of a grid may differ so."""
        return [*dict.fromkeys(move.needs[0] for move in self.first_steps(name))]

    @property
    def winning(self) -> Condition:
        return FALSE if self.goal is None else self.goal

    def won(self, state: Sequence[int]) -> bool:
        return holds(self.winning, state)

    @cached_property
    def _cells(self) -> dict[str, int]:
        return {self.cell_name(cell): cell for cell in range(len(self.start))}

    def cell(self, name: str) -> int:
        return look_up("cell", name, self._cells)

    @cached_property
    def value_names(self) -> Sequence[str]:
        cells = range(len(self.start))
        return [*dict.fromkeys(self.value_name(c, v) for c in cells for v in self.values(c))]

    def cell_holds(self, name: str, word: str) -> Condition:
        """A value that only other cells can have is never here; one that none has is a slip."""
        cell = self.cell(name)
        values = [value for value in self.values(cell) if self.value_name(cell, value) == word]
        if not values and word not in self.value_names:
            raise unknown("value", word, self.value_names)
        return equals(cell, *values)


def _table(moves: Iterable[Move]) -> Sequence[Move]:
    found: dict[Move, None] = {}
    for move in moves:
        found[move] = None
        check_moves(len(found))
    return tuple(found)


class Tabulated(Puzzle):
    """A puzzle that sets `steps` to its whole table, rather than working them out on demand."""

    def lead(self, cell: int, value: int) -> Iterable[Move]:
        return self._by_lead.get((cell, value), ())

    @cached_property
    def _by_lead(self) -> dict[tuple[int, int], list[Move]]:
        table: dict[tuple[int, int], list[Move]] = {}
        for move in self.steps:
            cell, needed = move.needs[0]
            for value in needed if isinstance(needed, frozenset) else self.values(cell):
                if value in needed:
                    table.setdefault((cell, value), []).append(move)
        return table
