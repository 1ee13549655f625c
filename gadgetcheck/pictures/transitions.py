"""A machine's transitions as few arrows with short labels."""

import re
from collections.abc import Sequence

from puzzles.model.specification import WIN, Specification

# A source and a target, and the labels of the transitions between them.
Pair = tuple[str, str]
Labels = dict[Pair, list[str]]
OPPOSITE = {"enter": "leave", "leave": "enter"}


def arrows_of(machine: Specification) -> tuple[Labels, set[Pair]]:
    """The arrows, and those of them that also stand for the way back.

    Puzzles are reversible, so the way back is nearly always the same events undone.
    """
    between: dict[Pair, list[tuple[str, ...]]] = {}
    for source, target, events in machine.transitions:
        # Nothing is known of a play after it is won, so a win leads nowhere new.
        between.setdefault((source, source if WIN in events else target), []).append(events)
    labels: Labels = {}
    reversible = set()
    for (source, target), plays in between.items():
        if (target, source) in labels and set(map(_undone, plays)) == set(between[target, source]):
            reversible.add((target, source))
        else:
            labels[source, target] = [_shortened(events) for events in plays]
    return labels, reversible


def _undone(events: Sequence[str]) -> tuple[str, ...]:
    parts = (event.partition(" ") for event in reversed(events))
    return tuple(f"{OPPOSITE.get(verb)} {port}" for verb, _, port in parts)


def _shortened(events: Sequence[str]) -> str:
    return re.sub(r"\benter ([^,]+), leave ", r"\1 → ", ", ".join(events))
