"""The keys that say which plays a claim, or the other side of a comparison, speaks of."""

from collections.abc import Mapping
from enum import Enum

from puzzles.errors import InputError, quoted
from puzzles.files.predicates import read_predicate
from puzzles.files.states import read_names, read_state_names
from puzzles.model.conditions import TRUE, Condition, Not, State, all_of, holds
from puzzles.model.gadget import Crossing, Gadget
from puzzles.model.game import Game, Restriction
from puzzles.model.open_puzzle import OpenPuzzle, refuse_reserved
from puzzles.model.positions import TooMany, differences, legal_positions, listed
from puzzles.model.vocabulary import Vocabulary
from puzzles.text.documents import Table

SETTING = ("from", "start", "while", "closed", "without")
ANY_POSITION = "any position"


class Starts(Enum):
    SOME = "it is about the plays that there are"
    EACH = "it promises something of every start"
    FIRST = "it is about the first start"


class Scene:
    """A gadget that has been read as far as its claims, and the words that they may use."""

    def __init__(self, gadget: Gadget, words: Vocabulary) -> None:
        self.gadget, self.words = gadget, words

    def condition(self, table: Table, key: str) -> Condition:
        if (text := table.get(key, str)) is None:
            return TRUE
        return read_predicate(self.words, table, text, key)

    def sought(self, table: Table, key: str) -> Condition:
        """A condition that plays are searched for."""
        return self.gadget.puzzle.seen(self.condition(table, key))

    def kept(self, table: Table, key: str) -> Condition:
        """A condition that plays keep. What is not seen cannot break it."""
        condition = self.condition(table, key)
        broken = self.gadget.puzzle.seen(Not(condition))
        return condition if condition == TRUE or broken == Not(condition) else Not(broken)

    def crossings(self, table: Table, key: str) -> list[Crossing]:
        refuse_reserved(self.gadget.puzzle, table.texts(key))
        named = {crossing.name: (crossing,) for crossing in self.gadget.crossings}
        groups = named | {port.name: port.crossings for port in self.gadget.ports}
        return [way for name in read_names(table, key, "port", groups) for way in groups[name]]

    def game(self, table: Table, starts: Starts = Starts.SOME) -> tuple[Game, str | None]:
        """The plays, and what they lack of those that the table asks for, if anything.

        `starts` says of which of them the claim promises something. None of those may go missing.
        """
        known = [assumption.name for assumption in self.gadget.assumptions]
        without = read_names(table, "without", "assumption", known)
        anywhere = table.texts("from") == [ANY_POSITION]
        names = None if anywhere else read_state_names(table, "from", self.gadget)
        game = self._closed(self.gadget.game(names, without), table)
        wanted, kept = self.condition(table, "start"), self.kept(table, "while")
        if not anywhere:
            picked = {name: state for name, state in game.starts.items() if holds(wanted, state)}
            game = game.starting(picked).keeping(kept)
            return game, self._lost_start(table, game, wanted, starts)
        try:
            picked = self._anywhere(all_of([wanted, kept, game.always]))
        except TooMany as error:
            return game.starting({}), f"{error.cause}; narrow them with start"
        return game.starting(picked).keeping(kept), None

    def _closed(self, game: Game, table: Table) -> Game:
        if (closed := self.crossings(table, "closed")) and isinstance(game.puzzle, OpenPuzzle):
            if game.puzzle.needs_walls:
                cause = "a rule needs a wall, and a closed port may or may not count as one"
                table.doubt(f"{cause}; draw the board without the port", "closed")
            game = game.puzzle.walled_up(game, [way.name for way in closed])
        plain = [way for way in closed if way.events is None]
        if moves := frozenset(move for way in plain for move in way.enter | way.leave):
            game = game.restricted(Restriction(TRUE, moves))
        events = (event for way in closed for event in way.events or ())
        return game.restricted(*(Restriction(event.when, event.moves) for event in events))

    def _anywhere(self, wanted: Condition) -> dict[str, State]:
        puzzle = self.gadget.puzzle
        if isinstance(puzzle, OpenPuzzle) and puzzle.checks:
            raise InputError("checks are known only for states that play reaches; name the starts")
        states = listed(legal_positions(puzzle, wanted))
        changes = differences(puzzle, states, puzzle.start)
        names = ("the drawing" + " but " * bool(words) + " ".join(words) for words in changes)
        starts: dict[str, State] = {}
        for name, state in zip(names, states, strict=True):
            starts[f"{name} #{len(starts)}" if name in starts else name] = state
        return starts

    def _lost_start(
        self, table: Table, game: Game, wanted: Condition, starts: Starts
    ) -> str | None:
        """A named state of which no position is left. Only `start` is there to pick among them."""
        left, is_named = set(game.starts.values()), "from" in table
        for name in table.texts("from") or self.gadget.starts if left else ():
            positions = self.gadget.states[name]
            if not left.isdisjoint(positions.values()) and starts is Starts.FIRST and not is_named:
                break
            if not positions or not left.isdisjoint(positions.values()):
                continue
            picked = {label: state for label, state in positions.items() if holds(wanted, state)}
            if not picked and not is_named:
                continue
            culprit = self._assumption_against(picked, table) if picked else "start"
            keys = " or ".join(key for key in ("while", "closed") if key in table)
            cause = f"{culprit or keys} rules out the state {name}, where play should start"
            if culprit or is_named or starts is not Starts.SOME:
                return f"{cause}; mend that, or list the other states in from"
            if "starts" in self.gadget.document:
                table.warn(cause, "while")
        return None

    def _assumption_against(self, positions: Mapping[str, State], table: Table) -> str | None:
        kept = [a for a in self.gadget.assumptions if a.name not in table.texts("without")]
        against = [
            next((a for a in kept if not holds(a.always, s)), None) for s in positions.values()
        ]
        return f"the assumption {quoted(against[0].name)}" if against[0] and all(against) else None
