"""Sequences of traversals as watchers of a play, so that every engine can look for them."""

from collections.abc import Callable, Hashable, Iterator, Mapping
from typing import TypeVar

from puzzles.conditions import FALSE, TRUE
from puzzles.motion.machines import Machine, Passage
from puzzles.motion.sequences import Pattern
from puzzles.motion.visits import Gate
from puzzles.watcher import Mode, Reaction, Watcher

Memory = TypeVar("Memory", bound=Hashable)
# How many items of a pattern are done, and where the agent is in the next one: not yet in it
# (None), inside the gadget (True), or at a port by which it must go straight back in.
Progress = tuple[int, bool | str | None]


def keeping_to(machine: Machine, gates: Mapping[str, Gate]) -> Watcher:
    """It objects to the first visit that a machine from `minimising.minimal` does not allow.

    Such a machine has a > c wherever it has a > b and b > c, so single visits are enough.
    """
    # The memory is the machine's state, and the entry during a visit. It is empty after a fault.
    targets = {transition[:3]: transition.target for transition in machine.transitions}

    def leave(memory: tuple[str, ...], port: str) -> tuple[str, ...]:
        if len(memory) != 2:
            return memory
        state, entry = memory
        target = targets.get((state, entry, port), state if port == entry else None)
        return () if target is None else (target,)

    def enter(memory: tuple[str, ...], port: str) -> tuple[str, ...]:
        return (*memory, port) if len(memory) == 1 else memory

    first: tuple[str, ...] = (machine.start,)
    return _watcher(first, enter, leave, lambda memory: not memory, gates)


def awaiting(pattern: Pattern, gates: Mapping[str, Gate]) -> Watcher:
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
    return _watcher(frozenset(arrived(0)), enter, leave, lambda memory: whole in memory, gates)


def _watcher(
    first: Memory,
    enter: Callable[[Memory, str], Memory],
    leave: Callable[[Memory, str], Memory],
    objects: Callable[[Memory], bool],
    gates: Mapping[str, Gate],
) -> Watcher:
    """A mode for each memory that entering and leaving can lead to. The first has the number 0."""
    numbers, memories, modes = {first: 0}, [first], []
    for number, memory in enumerate(memories):
        reactions = []
        for port, gate in () if objects(memory) else gates.items():
            for moves, after in (
                (gate.enter, enter(memory, port)),
                (gate.leave, leave(memory, port)),
            ):
                if numbers.setdefault(after, len(memories)) == len(memories):
                    memories.append(after)
                if after != memory:
                    reactions.append(Reaction(moves, TRUE, numbers[after]))
        modes.append(Mode(f"q{number}", tuple(reactions), TRUE if objects(memory) else FALSE))
    return tuple(modes)
