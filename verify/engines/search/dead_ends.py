"""A dead end, compiled: the kernel lists the game, and Python follows only the plays that enter."""

from collections.abc import Iterator

from puzzles.model.conditions import all_of, any_of
from verify.answers import OUT_OF_MEMORY, Answer, Limits, Stopped
from verify.engines.search import protocol as p
from verify.engines.search.compiled import prepared
from verify.engines.search.decisions import NO
from verify.engines.search.packed import PackedSearch
from verify.engines.search.packed_queries import Node, PackedQuery, packed
from verify.queries import DeadEnd


class DeadEndSearch(PackedSearch):
    """Of the game's own states, its layers have those from which the dead end may be entered."""

    def __init__(self, query: DeadEnd, limits: Limits) -> None:
        super().__init__(packed(query))
        space, firsts = self.query.space, self.query.firsts
        self.tables, self.game = prepared(
            PackedQuery(space, firsts, [NO]), limits._replace(max_moves=0)
        )
        steps = query.game.puzzle.first_steps(query.move)
        self.may_enter = space.decisions.of(any_of(all_of(step.needs) for step in steps))
        self.numbers = {state: number for number, state in enumerate(firsts)}

    def run(self, limits: Limits) -> Iterator[Answer]:
        control, endless = self.game.control, None
        for answer in self._run(limits):
            if control[p.ENDLESS] and not endless:
                endless = self.endless(self.game.path(control[p.ENDLESS]))
            yield answer._replace(states=control[p.COUNT], endless=endless)

    def _by_moves(self, layer: list[Node], following: list[Node]) -> Iterator[None]:
        for node in layer:
            for _, after in self.query.moves(node):
                if not isinstance(after, int) and after not in self.parents:
                    self.parents[after] = node
                    following.append(after)
            yield None
        control, known = self.game.control, self.game.control[p.COUNT]
        control[p.MAX_DEPTH] += 1
        while (status := self.tables.advance(self.game)) in (p.GOING, p.PAUSED):
            yield None
        if status == p.FULL:
            raise Stopped(OUT_OF_MEMORY)
        for number, state in enumerate(self.game.keys(range(known, control[p.COUNT])), known):
            # The first is kept in any case, since an empty layer would end the search.
            if number == known or self.query.outcome(self.may_enter, state):
                self.parents[state], self.numbers[state] = state, number
                following.append(state)

    def _path_to(self, node: Node) -> list[Node]:
        entry, *rest = super()._path_to(node)
        return [*self.game.path(self.numbers[entry] + 1), *rest]
