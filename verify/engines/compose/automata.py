"""Automata that say in which orders rules can be used, and the least one for a product."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from verify.answers import Limits
from verify.automata import HIDDEN, Edges, Listing, determinise, explore, minimise

BLOCKED = -1
# Where a rule leads from each state, or BLOCKED.
Column = tuple[int, ...]
# A column for each rule that concerns it, by the rule's number. It begins in state 0.
Automaton = Mapping[int, Column]
BYTES_PER_ENTRY = 100


class Product(NamedTuple):
    """Factors that use their common rules together. Rules that are not `shown` are hidden."""

    factors: Sequence[Automaton]
    rules: Sequence[int]
    shown: Collection[int]


def size(automaton: Automaton) -> int:
    return len(next(iter(automaton.values()), (0,)))


def explored(product: Product, limits: Limits) -> tuple[list[Edges[int, int]], dict[int, int]]:
    """The product's reachable states, and each rule's label. Rules that act alike share one."""
    alike: dict[tuple[Column | None, ...], int] = {}
    labels = {
        rule: alike.setdefault(tuple(factor.get(rule) for factor in product.factors), len(alike))
        for rule in product.rules
    }
    actions = [(n, [(i, c) for i, c in enumerate(columns) if c]) for columns, n in alike.items()]

    def edges(state: tuple[int, ...]) -> Iterator[tuple[int, tuple[int, ...]]]:
        for label, columns in actions:
            after = list(state)
            for i, column in columns:
                after[i] = value = column[state[i]]
                if value == BLOCKED:
                    break
            else:
                yield label, tuple(after)

    each, first = BYTES_PER_ENTRY + 8 * len(actions), (0,) * len(product.factors)
    return explore(edges, [first], lambda t: limits.enforce(len(t.nodes) * each)).edges, labels


def reduced(product: Product, limits: Limits) -> Automaton:
    """The least automaton that allows the same sequences of shown rules."""
    edges, labels = explored(product, limits)
    shown = {labels[rule] for rule in product.shown}
    if hidden := {label for rule, label in labels.items() if rule not in product.shown}:
        edges = _hiding(edges, shown, hidden, limits)
    rows = [dict(row) for row in minimise(edges, limits.enforce).edges]
    columns = {label: tuple(row.get(label, BLOCKED) for row in rows) for label in shown}
    return {rule: columns[labels[rule]] for rule in product.shown}


def _hiding(
    edges: list[Edges[int, int]], shown: set[int], hidden: set[int], limits: Limits
) -> list[Edges[int, int]]:
    """Deterministic again, without the hidden rules. A label may have rules of both kinds."""
    held = 0

    def seen(state: int) -> list[tuple[int | None, int]]:
        unseen = [(HIDDEN, after) for label, after in edges[state] if label in hidden]
        return [*(edge for edge in edges[state] if edge[0] in shown), *unseen]

    def guard(table: Listing[frozenset[int], int]) -> None:
        nonlocal held
        held += (len(table.nodes[len(table.edges) - 1]) + len(shown)) * BYTES_PER_ENTRY
        limits.enforce(held)

    subsets = determinise(seen)
    return explore(subsets, [subsets.first([0])], guard).edges
