"""What a part assumed of a port that is now joined, as claims about the whole."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from gadgetcheck.assembly.gluing.phrases import NEVER, atom, both, either, negated
from gadgetcheck.assembly.gluing.subway import SubwayAssembly, bubble_outside
from gadgetcheck.assembly.gluing.translation import Translation
from gadgetcheck.assembly.gluing.wiring import graph_of
from puzzles.families.tokens import OUTSIDE
from puzzles.files.gadget_file import vocabulary_of
from puzzles.model.gadget import Gadget
from puzzles.model.game import Restriction
from puzzles.model.predicates import Predicate, parse
from verify.automata import shortest
from verify.engines.search.space import space_of

# The search here only picks the wording of a claim, so giving up early proves nothing wrongly.
MAX_STATES = 20_000


class Obligations:
    """`whole` is the glued gadget, with the assumptions that survive and without claims."""

    def __init__(self, whole: Gadget, parts: Sequence[Translation]) -> None:
        self.whole, self.parts = whole, parts
        self.words, self._game = vocabulary_of(whole), whole.game()

    def claims(self) -> Iterator[dict[str, Any]]:
        for part in self.parts:
            for assumption, condition in part.assumptions():
                if part.concerns(assumption):
                    name = f"{part.part.name} may assume that {assumption.name}"
                    if assumption.restriction is None:
                        yield {"name": name, "never": str(negated(condition))}
                    else:
                        yield from self._obeying(part, name, assumption.restriction, condition)

    def _obeying(
        self, part: Translation, name: str, rule: Restriction, when: Predicate
    ) -> Iterator[dict[str, Any]]:
        dips = list(self._dips(part, rule))
        if not dips:
            banned = [move for move in part.part.gadget.puzzle.all_moves() if rule.forbids(move)]
            yield {"name": name, "never": str(both([when, self._can(part, banned)]))}
            return
        allows = part.assembly.allows
        dips = [(move, before) for move, before in dips if self._ever(both([before, allows(move)]))]
        if not dips and not self._ever(when):
            yield {"name": f"{name} (it never happens)", "never": str(when)}
            return
        others = (other.surviving_assumptions() for other in self.parts if other is not part)
        forced = [table for tables in others for table in tables if "next" in table]
        returns = {move for table in forced for move in table["next"]}
        for move, before in dips:
            yield {
                "name": f"{name} ({move} is a dead end)",
                "dead_end": move,
                "when": str(before),
                "may_leave": [each.name for each in self.whole.crossings if each.enter & returns],
            }
        # A dead end alone would let the bubble into the part by another way, and out again.
        held = either(parse(table["when"]) for table in forced)
        strays = both([when, self._strays(part, rule, held)])
        yield {"name": f"{name} (it has no other way in)", "never": str(strays)}

    def _dips(self, part: Translation, rule: Restriction) -> Iterator[tuple[str, Predicate]]:
        """The neighbour's moves that `next` would take back, and what holds just before each."""
        if (
            not rule.only
            or part.assembly.has_the_turn(part.part) is None
            or graph_of(part.part).bubbles > 1
        ):
            return
        graph = graph_of(part.part)
        for move in sorted(rule.moves):
            for track in graph.tracks_named(graph.undo(move)):
                after = {track.tail: 1, track.head: track.colour}
                if track.counter is not None:
                    after[track.counter] = int(track.turn > 0)
                single = track.counter is None or len(graph.values(track.counter)) == 2
                if track.tail == graph.outside and single:
                    before = part.condition(rule.when, after)
                    yield from ((real, before) for real in part.moves([track.move]))

    def _strays(self, part: Translation, rule: Restriction, held: Predicate) -> Predicate:
        """The bubble could make a move of the part that the rule forbids."""
        assembly = part.assembly
        assert isinstance(assembly, SubwayAssembly)
        joined = [assembly.port(end) for end in assembly.ends(part.part) if end in assembly.mate]
        entries = [move for port in joined for each in port.crossings for move in each.enter]
        at_large = both([atom("empty", OUTSIDE), negated(held)]) if self.whole.ports else NEVER
        by_a_joint = self._can(part, [move for move in entries if rule.forbids(move)])
        return either([at_large, by_a_joint, negated(bubble_outside(part.part))])

    def _can(self, part: Translation, moves: Sequence[str]) -> Predicate:
        return either(part.assembly.allows(move) for move in part.moves(moves))

    def _ever(self, predicate: Predicate) -> bool:
        """False only if no play reaches a state that meets the predicate."""
        space, tried = space_of(self._game), count(1)
        decision = space.decisions.of(self.words.condition(str(predicate)))

        def settles_it(state: int) -> bool:
            return next(tried) == MAX_STATES or bool(space.decisions.outcome(decision, state))

        starts = map(space.start, self._game.starts.values())
        return shortest(space.moves, starts, settles_it) is not None
