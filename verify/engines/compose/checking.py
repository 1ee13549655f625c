"""Confirms one step of a composition. It shares no code with what made the step."""

from collections.abc import Sequence
from functools import cache

from verify.answers import Limits
from verify.engines.compose.automata import BLOCKED, BYTES_PER_ENTRY, Automaton, Column, Product

Joint = tuple[int, ...]


def agrees(product: Product, automaton: Automaton, limits: Limits) -> bool:
    """Whether both allow just the same sequences of shown rules.

    Each state of the automaton is paired with all that the product might be in by then.
    """
    if automaton.keys() != set(product.shown):
        return False
    # Rules with the same columns everywhere need to be tried only once.
    columns = {(tuple(f.get(r) for f in product.factors), automaton.get(r)) for r in product.rules}
    hidden = [theirs for theirs, ours in columns if ours is None]
    shown = [(theirs, ours) for theirs, ours in columns if ours is not None]

    @cache
    def after_hidden(joint: Joint) -> set[Joint]:
        return {after for rule in hidden if (after := _after(joint, rule))}

    @cache
    def after_shown(joint: Joint) -> list[Joint]:
        return [_after(joint, rule) for rule, _ in shown]

    @cache
    def unseen_from(joints: frozenset[Joint]) -> frozenset[Joint]:
        known, pending = set(joints), list(joints)
        while pending:
            news = after_hidden(pending.pop()) - known
            known |= news
            pending += news
        return frozenset(known)

    pairs = [(unseen_from(frozenset([(0,) * len(product.factors)])), 0)]
    seen, held = set(pairs), 0
    for joints, state in pairs:
        limits.enforce(held := held + len(joints) * BYTES_PER_ENTRY)
        by_rule = zip(*map(after_shown, joints), strict=True)
        for (_, ours), results in zip(shown, by_rule, strict=True):
            reached = frozenset(filter(None, results))
            if bool(reached) != (ours[state] != BLOCKED):
                return False
            if reached and (pair := (unseen_from(reached), ours[state])) not in seen:
                seen.add(pair)
                pairs.append(pair)
    return True


def _after(joint: Joint, rule: Sequence[Column | None]) -> Joint:
    """Empty if some factor blocks the rule."""
    after = []
    for column, state in zip(rule, joint, strict=True):
        if (state := column[state] if column else state) == BLOCKED:
            return ()
        after.append(state)
    return tuple(after)
