"""For each OR, two edges that never both point in. The OR gadget is complete only then."""

import time
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from puzzles.errors import InputError, quoted
from puzzles.families.constraint_logic import ConstraintLogic
from puzzles.model.conditions import Condition, Is, all_of, holds, leaves
from puzzles.model.game import Game
from verify.answers import INTERRUPTED, Answer, Limits
from verify.engines.deciding import decide
from verify.queries import Reach

# Most pairs are protected by the vertices close by, and a small instance is quick to settle.
RADII = (1, 2)
SECONDS = 20


class Protection(NamedTuple):
    pair: tuple[str, str]
    proved: bool


def protect(logic: ConstraintLogic, vertex: str, promises: Sequence[Condition] = ()) -> Protection:
    """`promises` are conditions that the file says always hold; they are taken on trust."""
    pairs = list(combinations((logic.edges[i].name for i in logic.incident[vertex]), 2))
    for pair in pairs:
        if any(_rules_out(promise, logic, vertex, pair) for promise in promises):
            if holds(_both_in(logic, vertex, pair), logic.start):
                raise InputError(
                    f"{' and '.join(pair)} both start into {vertex}, against [[assume]]"
                )
            return Protection(pair, proved=False)
    for nearby in (*(_within(logic, vertex, radius) for radius in RADII), logic):
        answers = {}
        for pair in pairs:
            query = Reach(Game.of(nearby), _both_in(nearby, vertex, pair))
            answers[pair] = decide(query, "auto", Limits(deadline=time.monotonic() + SECONDS))
            if answers[pair].stopped == INTERRUPTED:
                raise KeyboardInterrupt
            if answers[pair].unreachable:
                return Protection(pair, proved=True)
    raise _refusal(vertex, answers)


def _both_in(logic: ConstraintLogic, vertex: str, pair: tuple[str, str]) -> Condition:
    return all_of(logic.into(logic.index[name], vertex) for name in pair)


def _rules_out(
    promise: Condition, logic: ConstraintLogic, vertex: str, pair: tuple[str, str]
) -> bool:
    edges = {logic.index[name] for name in pair}
    if not all(isinstance(leaf, Is) and leaf.variable in edges for leaf in leaves(promise)):
        return False
    return not holds(promise, [edge.head != vertex for edge in logic.edges])


def _within(logic: ConstraintLogic, vertex: str, radius: int) -> ConstraintLogic:
    """The instance with all farther vertices free, which allows every play and more."""
    near = {vertex}
    for _ in range(radius):
        near |= {end for v in near for i in logic.incident[v] for end in logic.edges[i][1:3]}
        near -= logic.free
    edges = [edge for edge in logic.edges if edge.tail in near or edge.head in near]
    return ConstraintLogic(edges, {end for edge in edges for end in edge[1:3]} - near)


def _refusal(vertex: str, answers: dict[tuple[str, str], Answer]) -> InputError:
    plays = []
    for (one, other), answer in answers.items():
        if answer.moves is None:
            return InputError(
                f"{SECONDS} s did not settle whether the OR {quoted(vertex)} is protected; if it "
                f'is, add [[assume]] with always = "not (into({one}, {vertex}) and '
                f'into({other}, {vertex}))", or the like for another pair'
            )
        when = f"after {' '.join(answer.moves)}" if answer.moves else "at the start"
        plays.append(f"{one} and {other} {when}")
    return InputError(
        f"the OR {quoted(vertex)} is not protected, since any two of its edges can point in "
        f"together ({'; '.join(plays)}); constrain one pair, or use --gadgets small"
    )
