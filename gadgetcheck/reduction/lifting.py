"""Plays carried between a constraint logic instance and the graph built from it.

Nothing searches the graph. Each step is a shortest play inside one gadget, found on that gadget
alone, so gadgets of another design need no scripts. It ends in a state that the gadget's contract
names, since only those are known to lead on.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping

from gadgetcheck.assembly.gluing.parts import Part
from gadgetcheck.assembly.gluing.translation import Translation
from gadgetcheck.assembly.gluing.wiring import graph_of
from gadgetcheck.reduction.construction import ROOT, Construction
from gadgetcheck.reduction.embedding import reverse
from gadgetcheck.reduction.kit import ENTRANCE, EXIT
from gadgetcheck.reduction.replaying import Player
from puzzles.errors import InputError
from puzzles.families.systems import End
from puzzles.model.conditions import Condition, Is, State, holds, leaves
from puzzles.model.vocabulary import Vocabulary
from verify.automata import shortest

# A move in a gadget, and the door at which it brings the bubble in, if it does.
Step = tuple[str, str | None]
# A gadget's state and, if the bubble is inside, the door by which it must leave.
Stage = tuple[State, str | None]


def readings(construction: Construction) -> dict[int, Condition]:
    """For each dart, when the edge gadget reads as pointing at the vertex that the dart leaves."""
    assembly, found = construction.assembly, {}
    for dart, (name, end) in construction.edge_ends.items():
        translation = Translation(assembly, assembly.parts[name])
        text = str(translation.condition(_reads_in(translation.part, end)))
        found[dart] = Vocabulary(construction.puzzle).condition(text)
    return found


def _reads_in(edge: Part, end: str) -> Condition:
    return Vocabulary(edge.gadget.puzzle, edge.gadget.document["define"]).condition(f"{end}_in")


def project(construction: Construction, moves: Iterable[str]) -> list[str]:
    """An edge flips when only its far end reads in. Until then it keeps its last direction."""
    reads, watchers = readings(construction), dict[int, list[int]]()
    for dart, reading in reads.items():
        for leaf in leaves(reading):
            assert isinstance(leaf, Is)
            watchers.setdefault(leaf.variable, []).append(dart // 2)
    logic, graph = Player(construction.logic), Player(construction.puzzle)
    for _, changes in graph.until_won(moves):
        for edge in (each for changed, _ in changes for each in watchers.get(changed, ())):
            far = 2 * edge + logic.state[edge]
            turned = holds(reads[far], graph.state) and not holds(reads[reverse(far)], graph.state)
            if turned and not logic.won:
                logic.make(construction.logic.edges[edge].name)
    return logic.moves


def lift(construction: Construction, moves: Iterable[str]) -> list[str]:
    """For each flip, have the vertex let go of the edge, then turn the edge. At last, win."""
    bubble, logic = _Bubble(construction), Player(construction.logic)
    for _, ((edge, flipped),) in logic.until_won(moves):
        if edge in construction.edges:
            bubble.flip(leaving=2 * edge + flipped)
    if logic.won:
        bubble.work(construction.win, construction.win.gadget.puzzle.won, "win")
    return bubble.player.moves


class _Bubble:
    """It travels the tree of doors. `path` leads from the root to where it is."""

    def __init__(self, construction: Construction) -> None:
        self.construction, self.assembly = construction, construction.assembly
        self.player, self.path = Player(construction.puzzle), [ROOT]
        self.words = Vocabulary(construction.puzzle)
        self.views: dict[str, list[dict[int, Condition]]] = {}

    def flip(self, leaving: int) -> None:
        construction = self.construction
        if end := construction.vertex_ends.get(leaving):
            vertex, meets = self.assembly.parts[end.part], construction.kit.meets
            self.work(vertex, lambda s: meets(vertex, end.port, s, inward=True), f"free {end.port}")
        edge = construction.edges[leaving // 2]
        # If the bubble has gone through this very edge, it must come back first.
        self.travel(construction.door(End(edge.name, ENTRANCE)))
        turned = _reads_in(edge, construction.edge_ends[reverse(leaving)].port)
        self.work(edge, lambda state: holds(turned, state), "flip", doors=[ENTRANCE])

    def work(
        self, part: Part, done: Callable[[State], bool], task: str, doors: Iterable[str] = ()
    ) -> None:
        """Visit the gadget until `done`. The bubble always leaves by the door it came in at."""
        doors = doors or [port.name for port in part.ports if port.is_door]
        for move, entrance in self._plan(part, {door: door for door in doors}, done, task):
            if entrance:
                self.travel(self.construction.door(End(part.name, entrance)))
            self.player.make(*self.assembly.moves(part, move))

    def travel(self, door: str) -> None:
        route = [door]
        while route[-1] != ROOT:
            route.append(self.construction.parents[route[-1]])
        on_route = set(route)
        while self.path[-1] not in on_route:
            self._step(self.path.pop(), self.path[-1])
        for onward in route[::-1][len(self.path) :]:
            self._step(self.path[-1], onward)
            self.path.append(onward)

    def _step(self, here: str, there: str) -> None:
        exits, parents = self.construction.exits, self.construction.parents
        farther = there if parents.get(there) == here else here
        if farther not in exits:
            self.player.make(f"{there}>{here}")
            return
        edge, doors = exits[farther], {ENTRANCE: EXIT} if farther == there else {EXIT: ENTRANCE}
        before, is_up = self._position(edge), _reads_in(edge, "top")

        def is_through(state: State) -> bool:
            return state != before and holds(is_up, state) == holds(is_up, before)

        for move, _ in self._plan(edge, doors, is_through, "let the bubble through"):
            self.player.make(*self.assembly.moves(edge, move))

    def _position(self, part: Part) -> State:
        """The part's own state just now."""
        gadget = graph_of(part)
        if part.name not in self.views:
            self.views[part.name] = [
                {value: self._when(part, variable, value) for value in gadget.values(variable)}
                for variable in range(len(gadget.start))
            ]
        return tuple(
            next(value for value, when in view.items() if holds(when, self.player.state))
            for view in self.views[part.name]
        )

    def _when(self, part: Part, variable: int, value: int) -> Condition:
        if variable == graph_of(part).outside:
            return self.words.condition("true" if value else "false")
        return self.words.condition(str(self.assembly.says(part, variable, (value,))))

    def _plan(
        self, part: Part, doors: Mapping[str, str], done: Callable[[State], bool], task: str
    ) -> list[Step]:
        """The fewest moves to `done`, where `doors` gives the way out for each way in."""
        gadget, kit = part.gadget, self.construction.kit
        may_rest_in = kit[kit.role_of(part)].may_rest_in
        ways_in = {m: p.name for p in gadget.ports for each in p.crossings for m in each.enter}
        ways_out = {m: p.name for p in gadget.ports for each in p.crossings for m in each.leave}

        def steps(stage: Stage) -> Iterator[tuple[Step, Stage]]:
            state, way_out = stage
            for move, after in gadget.puzzle.successors(state):
                if not way_out and (door := ways_in[move]) in doors:
                    yield (move, door), (after, doors[door])
                elif way_out and ways_out.get(move, way_out) == way_out:
                    yield (move, None), (after, None if move in ways_out else way_out)

        def is_last(stage: Stage) -> bool:
            state, way_out = stage
            may_stop = (not way_out and may_rest_in(state)) or gadget.puzzle.won(state)
            return may_stop and done(state)

        first: Stage = self._position(part), None
        if plan := shortest(steps, [first], is_last):
            return plan.labels
        raise InputError(f"this gadget cannot {task} as {part.name}; check it", gadget.source)
