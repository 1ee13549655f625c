"""From a composition that reaches a goal back to real moves."""

from collections.abc import Collection, Iterator, Sequence
from itertools import count

from puzzles.model.conditions import State
from verify.answers import EngineError, Limits
from verify.automata import shortest
from verify.engines.compose.automata import BYTES_PER_ENTRY, Product, explored
from verify.engines.compose.network import CellNetwork, Role
from verify.engines.compose.pieces import Assembly


def play_to_a_goal(assembly: Assembly, limits: Limits) -> tuple[State, tuple[str, ...]]:
    """Each step, from the last to the first, puts back the moves that it hid."""
    network, word = assembly.network, None
    for _, product, _ in reversed(assembly.steps):
        if word is None:
            word = _filled(product, [assembly.goals], product.rules, limits)[0]
            continue
        hidden = [rule for rule in product.rules if rule not in product.shown]
        wanted = [(rule,) for rule in word if rule in product.shown]
        stretches = iter(_filled(product, wanted, hidden, limits))
        word = [r for rule in word for r in (next(stretches) if rule in product.shown else [rule])]
        limits.enforce(len(word) * BYTES_PER_ENTRY)
    assert word is not None
    starts = network.game.starts
    named = (network.rules[rule].name for rule in word if network.rules[rule].role is Role.START)
    start = starts[next(named, next(iter(starts)))]
    return start, _without_loops(network, word)


def _filled(
    product: Product, wanted: Sequence[Collection[int]], free: Sequence[int], limits: Limits
) -> list[list[int]]:
    """For each set in `wanted`, some free rules and then one of that set. The fewest in all."""
    if not wanted:
        return []
    edges, labels = explored(product, limits)
    distinct, tried = list({labels[rule]: rule for rule in free}.values()), count()

    def following(node: tuple[int, int]) -> Iterator[tuple[tuple[int, int], tuple[int, int]]]:
        """A node is how many sets are done, and a state. A label is that count, and a rule."""
        limits.enforce(next(tried) * 3 * BYTES_PER_ENTRY)
        done, row = node[0], dict(edges[node[1]])
        for rules, then in ((wanted[done], done + 1), (distinct, done)):
            yield from (((done, r), (then, row[labels[r]])) for r in rules if labels.get(r) in row)

    if not (path := shortest(following, [(0, 0)], lambda node: node[0] == len(wanted))):
        raise EngineError("compose: a piece allows what its parts cannot do")
    stretches: list[list[int]] = [[] for _ in wanted]
    for done, rule in path.labels:
        stretches[done].append(rule)
    return stretches


def _without_loops(network: CellNetwork, word: Sequence[int]) -> tuple[str, ...]:
    rules = [network.rules[rule] for rule in word]
    state = list(network.start)
    for cell, value in (c for rule in rules if rule.role is Role.START for c in rule.sets.items()):
        state[cell] = value
    path = {tuple(state): ""}  # Each position, and the move that led to it.
    for rule in rules:
        if rule.role is Role.MOVE:
            for cell, value in rule.sets.items():
                state[cell] = value
            path.setdefault(position := tuple(state), rule.name)
            while next(reversed(path)) != position:
                path.popitem()
    return tuple(path.values())[1:]
