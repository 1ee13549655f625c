"""The sequences of traversals that a gadget allows: compared, and searched for a pattern."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import TypeVar

from puzzles.conditions import State
from puzzles.motion.machines import Passage, Traversal
from puzzles.motion.visits import Ends, Visits

# In a pattern, None stands for any traversals, or none.
Pattern = Sequence[Passage | None]
Node = TypeVar("Node", bound=Hashable)
NOWHERE: Ends = frozenset()


def difference(
    ours: Visits, start: State, theirs: Visits, their_start: State
) -> tuple[tuple[Traversal, ...], bool] | None:
    """A shortest sequence that only one side allows, and whether that side is ours."""

    def following(pair: tuple[Ends, Ends]) -> Iterator[tuple[Traversal, tuple[Ends, Ends]]]:
        one, other = ours.after(pair[0]), theirs.after(pair[1])
        ours.hold(200)
        for each in one | other:
            yield each, (one.get(each, NOWHERE), other.get(each, NOWHERE))

    first = ours.only(start), theirs.only(their_start)
    found = _shortest(first, following, lambda pair: not all(pair))
    return found and (found[0], bool(found[1][0]))


def first_match(visits: Visits, start: State, pattern: Pattern) -> tuple[Traversal, ...] | None:
    """A shortest sequence that the gadget allows and that fits the pattern."""

    def following(node: tuple[Ends, int]) -> Iterator[tuple[Traversal, tuple[Ends, int]]]:
        for traversal, ends in visits.after(node[0]).items():
            for done in _skipping(pattern, node[1]):
                if (item := pattern[done]) is None:
                    yield traversal, (ends, done)
                elif traversal.entry in item.entries and traversal.exit in item.exits:
                    yield traversal, (ends, done + 1)

    found = _shortest((visits.only(start), 0), following, lambda n: not any(pattern[n[1] :]))
    return found and found[0]


def _skipping(pattern: Pattern, done: int) -> Iterator[int]:
    """The items that the next traversal may match, since a wildcard can stand for nothing."""
    for number in range(done, len(pattern)):
        yield number
        if pattern[number] is not None:
            return


def _shortest(
    first: Node,
    following: Callable[[Node], Iterable[tuple[Traversal, Node]]],
    wanted: Callable[[Node], bool],
) -> tuple[tuple[Traversal, ...], Node] | None:
    sequences: dict[Node, tuple[Traversal, ...]] = {first: ()}
    if wanted(first):
        return (), first
    pending = [first]
    for node in pending:
        for traversal, after in following(node):
            if after not in sequences:
                sequences[after] = (*sequences[node], traversal)
                if wanted(after):
                    return sequences[after], after
                pending.append(after)
    return None
