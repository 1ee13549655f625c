"""What a game shows at its ports, worked out by exhaustive search."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence

from puzzles.conditions import FALSE, TRUE, State, holds
from puzzles.gadget import Event
from puzzles.game import Game
from puzzles.watcher import Mode, Reaction, Watcher
from verify.answers import Limits
from verify.search.plain import NODE_OVERHEAD

# What an observer knows: the numbers of all states that fit the events so far.
Knowledge = frozenset[int]


class PortGraph:
    """Every state reachable from the starts, by number. An edge has an event, or None if hidden."""

    def __init__(self, game: Game, events: Iterable[Event], limits: Limits) -> None:
        self.game, self.limits = game, limits
        self.states: list[State] = list(dict.fromkeys(game.starts.values()))
        self.number = {state: i for i, state in enumerate(self.states)}
        self.edges: list[list[tuple[str | None, int]]] = []
        shown: dict[str, list[Event]] = {}
        for event in events:
            for move in event.moves:
                shown.setdefault(move, []).append(event)
        for state in self.states:
            limits.enforce(len(self.states) * (2 * NODE_OVERHEAD + 8 * len(state)))
            self.edges.append([])
            for move, after in game.successors(state):
                if self.number.setdefault(after, len(self.states)) == len(self.states):
                    self.states.append(after)
                name = next((e.name for e in shown.get(move, ()) if holds(e.when, state)), None)
                self.edges[-1].append((name, self.number[after]))
        self.won = {i for i, state in enumerate(self.states) if game.puzzle.won(state)}

    def unseen_from(self, states: Iterable[int]) -> Knowledge:
        """These states, and all that hidden moves lead to."""
        known = set(states)
        pending = list(known)
        while pending:
            for event, after in self.edges[pending.pop()]:
                if event is None and after not in known:
                    known.add(after)
                    pending.append(after)
        return frozenset(known)

    def after_events(self, known: Knowledge) -> dict[str, Knowledge]:
        reached: dict[str, list[int]] = {}
        for state in known:
            for event, after in self.edges[state]:
                if event is not None:
                    reached.setdefault(event, []).append(after)
        return {event: self.unseen_from(reached[event]) for event in sorted(reached)}

    def determinised(self, firsts: Iterable[Knowledge]) -> dict[Knowledge, dict[str, Knowledge]]:
        table: dict[Knowledge, dict[str, Knowledge]] = {}
        pending, held = list(firsts), 0
        for known in pending:
            if known not in table:
                table[known] = self.after_events(known)
                pending += table[known].values()
                held += sum(NODE_OVERHEAD + 60 * len(each) for each in table[known].values())
                self.limits.enforce(held)
        return table


def coarsest_classes(
    nodes: Sequence[Hashable],
    signature: Callable[[int, Mapping[Hashable, int]], Hashable],
    limits: Limits,
) -> dict[Hashable, int]:
    """Merge nodes whose signatures, in terms of the classes, agree. Classes count up from 0.

    `signature` takes a node's place in `nodes`.
    """
    classes = dict.fromkeys(nodes, 0)
    while True:
        limits.enforce()
        numbers: dict[Hashable, int] = {}
        finer = {
            node: numbers.setdefault((classes[node], signature(i, classes)), len(numbers))
            for i, node in enumerate(nodes)
        }
        if finer == classes:
            return classes
        classes = finer


def imitator(
    model: PortGraph, matches: Mapping[State, Iterable[State]], game: Game, events: Sequence[Event]
) -> tuple[Watcher, dict[State, int]]:
    """A watcher that objects as soon as `game` shows something that `model` could not.

    `matches` gives, for each start of the game, the starts from which the model may answer.
    """
    firsts = {
        start: model.unseen_from(model.number[state] for state in answers)
        for start, answers in matches.items()
    }
    table = model.determinised(firsts.values())
    rows = list(table.items())

    def signature(i: int, classes: Mapping[Hashable, int]) -> Hashable:
        known, row = rows[i]
        return known.isdisjoint(model.won), tuple((e, classes[k]) for e, k in row.items())

    classes = coarsest_classes(list(table), signature, model.limits)
    stuck = len(set(classes.values()))
    modes: dict[int, Mode] = {}
    for known, row in rows:
        reactions = tuple(
            Reaction(moves, when, classes[row[name]] if name in row else stuck)
            for name, moves, when in events
        )
        forbidden = game.puzzle.winning if known.isdisjoint(model.won) else FALSE
        modes.setdefault(classes[known], Mode(f"q{classes[known]}", reactions, forbidden))
    watcher = (*modes.values(), Mode("unmatched", (), TRUE))
    return watcher, {start: classes[known] for start, known in firsts.items()}
