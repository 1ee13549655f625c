"""Lemma 3.4: with one bubble, a closed walk whose edges hold no cycle restores the state."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from encoders.instances.trees import AllTrees
from gadgetcheck.papers.brunner.conclusions import Conclusion, concluded
from puzzles.families.subway import Edge, Subway
from puzzles.model.conditions import Not, all_of, exactly, holds
from puzzles.model.gadget import Gadget
from puzzles.model.game import Game
from verify.answers import Answer, EngineError
from verify.automata import shortest
from verify.claims.verdicts import EVERY_LENGTH, Outcome
from verify.engines.search.judges import endings
from verify.engines.symbolic import ic3
from verify.queries import Reach

CLAIM = "Lemma 3.4: a closed walk on a tree restores the state"
CONTROL = "Lemma 3.4, control: with one more edge, a closed walk can change the state"
SEARCHED_SIZE = 4


def walks_on_trees(size: int, extra_edge: bool = False) -> Conclusion:
    """A smaller tree is part of a larger one, so one size covers all below it."""
    family = AllTrees(size, extra_edge)
    *_, last = ic3.run(family.system, None)
    scope = f"{EVERY_LENGTH}, on all trees of up to {size} vertices, any colours, plain or oriented"
    if last.play is None:
        if any(_changes(tree) for tree in _small_trees(min(size, SEARCHED_SIZE))):
            raise EngineError("search refutes Lemma 3.4 on a tree for which IC3 proved it")
        reason = (
            f"search agrees on all two-coloured trees of up to {min(size, SEARCHED_SIZE)} vertices"
        )
        return concluded(CLAIM, last.invariant is not None, scope, "ic3+bfs", reason)
    start, moves = last.play[0], tuple(last.play[1])
    for special in (None, *(f"v{v}" for v in range(1, size))):
        query = _back_but_changed(graph := family.instance(start, special))
        if endings(query, graph.start, moves) and _changes(graph):
            break
    else:
        raise EngineError("IC3's counterexample to Lemma 3.4 is none on the rules")
    answer = Answer("ic3+bfs", len(moves), graph.start, moves)
    tokens = ", ".join(f"{colour} on {vertex}" for vertex, colour in graph.tokens.items())
    reason = f"edges {', '.join(map(str, graph.edges))}; tokens {tokens}"
    reason += f"; the one on {special} is special" if special else ""
    return Conclusion(
        "", CLAIM, Outcome("refuted", scope, answer, query, reason=reason), Gadget(graph)
    )


def control(extra_edge: bool = True) -> Conclusion:
    """The same formula must be able to fail."""
    found = walks_on_trees(3, extra_edge)
    verdict = "proved" if found.outcome.verdict == "refuted" else "refuted"
    return found._replace(
        claim=CONTROL, outcome=found.outcome._replace(verdict=verdict, scope="3 vertices")
    )


def _back_but_changed(graph: Subway) -> Reach:
    back = graph.is_empty(graph.place("v0"))
    return Reach(Game.of(graph), all_of([back, Not(exactly(graph.start))]))


def _changes(graph: Subway) -> bool:
    is_changed = partial(holds, _back_but_changed(graph).target)
    return shortest(graph.successors, [graph.start], is_changed) is not None


def _small_trees(size: int) -> Iterator[Subway]:
    colours = ("orange", "purple")
    for oriented in (True, False):
        choices = [
            [
                (Edge(f"v{tail}", f"v{head}", colour, oriented), token)
                for parent, colour, token in product(range(v), colours, colours)
                for tail, head in [(v, parent), (parent, v)][: 1 + oriented]
            ]
            for v in range(1, size)
        ]
        for chosen in product(*choices):
            tokens = {f"v{v}": token for v, (_, token) in enumerate(chosen, 1)}
            yield Subway([edge for edge, _ in chosen], tokens, oriented=oriented)
