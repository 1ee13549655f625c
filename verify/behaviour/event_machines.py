"""The smallest state machine that shows the same events as a gadget's ports."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import count

from puzzles.model.conditions import State
from puzzles.model.specification import WIN, Specification, Transition
from verify.automata import explore, minimise
from verify.behaviour.events import Events

# The events of a transition, and the node that it leads to.
Step = tuple[tuple[str, ...], Hashable]
# The nodes after which nothing more is seen. They are states of the machine, under these names.
WON, STUCK = "won", "stuck"


def port_machine(seen: Events, labels: Mapping[State, str], by_visits: bool) -> Specification:
    """The machine from the game's one start. States take their names from `labels` if they can.

    `by_visits`, a transition is a whole visit: in, and out again. The player's choices inside
    stay choices, and states merge if they offer the same ones. Otherwise a transition is one
    event, and the machine is the minimal deterministic one.
    """

    def steps(node: Hashable) -> Iterator[Step]:
        if isinstance(node, frozenset):
            yield from (((e,), WON if e == WIN else after) for e, after in seen.after(node))
        elif isinstance(node, int):
            yield from _visits(seen, node)
        else:
            yield (str(node),), node  # A mark, which keeps the two apart from all others.

    first: Hashable = 0 if by_visits else seen.subsets.first([0])
    table = explore(steps, [first], lambda _: seen.hold())
    classes, edges = minimise(table.edges, seen.hold)
    numbers = seen.graph.numbers
    named = {numbers[state]: label for state, label in labels.items() if state in numbers}
    names = _names(table.nodes, classes, named)
    transitions = (
        Transition(source, target, events)
        for source, row in zip(names, edges, strict=True)
        if source not in (WON, STUCK)
        for events, target in sorted({(events, names[after]) for events, after in row})
    )
    return Specification(names[0], transitions)


def _visits(seen: Events, node: int) -> Iterator[Step]:
    entries = [(e, after) for e, after in seen.graph.edges[node] if e and e.startswith("enter ")]
    if not entries:  # The bubble starts inside, or nothing can get in.
        yield from (way for way in _ways_out(seen, (), node) if way[0])
    elif node in seen.graph.won:
        yield (WIN,), WON
    for event, inside in entries:
        yield from _ways_out(seen, (event,), inside)


def _ways_out(seen: Events, so_far: tuple[str, ...], inside: int) -> Iterator[Step]:
    known = seen.subsets.first([inside])
    exits = [(e, after) for node in sorted(known) for e, after in seen.graph.edges[node] if e]
    yield from (((*so_far, event), after) for event, after in exits)
    if not known.isdisjoint(seen.graph.won):
        yield (*so_far, WIN), WON
    elif not exits:
        yield so_far, STUCK


def _names(nodes: Sequence[Hashable], classes: list[int], labels: Mapping[int, str]) -> list[str]:
    """A name for each class: that of a position in it, or else a number."""
    names = {number: node for node, number in zip(nodes, classes, strict=True) if type(node) is str}
    taken = {WON, STUCK}
    for node, number in zip(nodes, classes, strict=True):
        members: Sequence[object] = sorted(node) if isinstance(node, frozenset) else [node]
        found = (labels[m] for m in members if isinstance(m, int) and m in labels)
        spelt = (label.replace("+", ".").replace("#", "_") for label in found)
        if number not in names and (name := next((n for n in spelt if n not in taken), None)):
            names[number] = name
            taken.add(name)
    spare = (f"q{n}" for n in count(1) if f"q{n}" not in taken)
    return [names.get(number) or next(spare) for number in dict.fromkeys(classes)]
