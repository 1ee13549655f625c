"""Sequences of traversals as watchers of a play, so that every engine can look for them."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

from puzzles.model.conditions import FALSE, TRUE, State
from puzzles.model.machines import Passage, Traversal
from puzzles.model.ports import Crossing
from puzzles.model.traversing import Pattern
from puzzles.model.watcher import Mode, Reaction, Watcher
from verify.automata import explore
from verify.behaviour.inclusion import Language

Memory = TypeVar("Memory", bound=Hashable)
# The state of an automaton and, during a visit, the entry. It is None after a visit with no match.
Matching = tuple[int, str | None] | None
# How many items of a pattern are done, and where the agent is in the next one: not yet in it
# (None), inside the gadget (True), or at a port by which it must go straight back in.
Progress = tuple[int, bool | str | None]


def keeping_to(
    allowed: Language, gates: Mapping[str, Crossing]
) -> tuple[Watcher, dict[State, int]]:
    """It objects to the first visit that the automaton does not allow.

    The automaton has a > c wherever it has a > b and b > c, so single visits are enough.
    """
    rows = [dict(row) for row in allowed.edges]

    def enter(memory: Matching, port: str) -> Matching:
        return (memory[0], port) if memory and memory[1] is None else memory

    def leave(memory: Matching, port: str) -> Matching:
        if memory is None or memory[1] is None:
            return memory
        target = rows[memory[0]].get(Traversal(memory[1], port))
        return None if target is None else (target, None)

    firsts: dict[State, Matching] = {start: (n, None) for start, n in allowed.first.items()}
    watcher, modes = _watcher(firsts.values(), enter, leave, lambda memory: not memory, gates)
    return watcher, {start: modes[memory] for start, memory in firsts.items()}


def awaiting(pattern: Pattern, gates: Mapping[str, Crossing]) -> Watcher:
    """It objects once the play amounts to a sequence that fits the pattern.

    One traversal may take several visits or, if it ends where it began, none.
    """

    def arrived(done: int) -> Iterator[Progress]:
        yield done, None
        for number in range(done, len(pattern)):
            if (item := pattern[number]) is not None and item.entries.isdisjoint(item.exits):
                return
            yield number + 1, None

    def enter(memory: frozenset[Progress], port: str) -> frozenset[Progress]:
        return frozenset(
            (done, True)
            for done, where in memory
            if done < len(pattern)
            if where == port or (where is None and begins(pattern[done], port))
        )

    def begins(item: Passage | None, port: str) -> bool:
        return item is None or port in item.entries

    def leave(memory: frozenset[Progress], port: str) -> frozenset[Progress]:
        found: set[Progress] = set()
        for done in (done for done, where in memory if where is True):
            if (item := pattern[done]) is None:
                found.update(arrived(done))
            else:
                found.update([(done, port), *(arrived(done + 1) if port in item.exits else ())])
        return frozenset(found)

    whole = len(pattern), None
    return _watcher([frozenset(arrived(0))], enter, leave, lambda done: whole in done, gates)[0]


def _watcher(
    firsts: Iterable[Memory],
    enter: Callable[[Memory, str], Memory],
    leave: Callable[[Memory, str], Memory],
    objects: Callable[[Memory], bool],
    gates: Mapping[str, Crossing],
) -> tuple[Watcher, dict[Memory, int]]:
    """A mode for each memory that entering and leaving can lead to, and their numbers from 0."""

    def changes(memory: Memory) -> Iterator[tuple[frozenset[str], Memory]]:
        for port, gate in () if objects(memory) else gates.items():
            yield gate.enter, enter(memory, port)
            yield gate.leave, leave(memory, port)

    memories, numbers, edges = explore(changes, firsts)
    modes = []
    for number, memory in enumerate(memories):
        reactions = tuple(Reaction(moves, TRUE, to) for moves, to in edges[number] if to != number)
        modes.append(Mode(f"q{number}", reactions, TRUE if objects(memory) else FALSE))
    return tuple(modes), numbers
