"""What is said about a verdict, and its two forms: rows for people, and JSON."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

from puzzles.model.conditions import Condition

MOST_LISTED = 12


class Fact(NamedTuple):
    """An atom as it is written, and its truth in the state that matters."""

    atom: str
    is_true: bool
    condition: Condition


class Moment(NamedTuple):
    """Something that has happened once this many moves have been played."""

    played: int
    text: str


@dataclass
class Explanation:
    """`facts_at` says which state the `facts` are about.

    The claim breaks at the end of the play, or else after `breaks_at` moves.

    `cells` names those that the facts are about, or else those that have `changed`, or the
    `places` at which a drawing is faulty.
    """

    statement: str = ""
    predicate: str | None = None
    assumptions: list[str] = field(default_factory=list)
    closed: list[str] = field(default_factory=list)
    played_by: str | None = None
    events: list[Moment] = field(default_factory=list)
    visits: list[Moment] = field(default_factory=list)
    moments: list[Moment] = field(default_factory=list)
    facts_at: str = "at the end"
    facts: list[Fact] = field(default_factory=list)
    changed: list[int] = field(default_factory=list)
    places: list[str] = field(default_factory=list)
    cells: list[str] = field(default_factory=list)
    why: str | None = None
    advice: str | None = None
    breaks_at: int | None = None

    def rows(self) -> list[tuple[str, str]]:
        facts = [f"{fact.atom} is {str(fact.is_true).lower()}" for fact in self.facts]
        rows = [
            ("claim", self.statement),
            *(("assuming", assumption) for assumption in self.assumptions),
            ("played by", self.played_by),
            ("events", ", ".join(event.text for event in self.events if not self.visits)),
            ("why", self.why),
            (self.facts_at, some_of(facts, "; ")),
            ("next", self.advice),
        ]
        return [(label, text) for label, text in rows if text]

    def to_json(self) -> dict[str, Any]:
        return {
            "statement": self.statement,
            "predicate": self.predicate,
            "assumptions": self.assumptions,
            "closed": self.closed,
            "played_by": self.played_by,
            "events": [event.text for event in self.events],
            "atoms": {fact.atom: fact.is_true for fact in self.facts},
            "cells": self.cells,
            "why": self.why,
            "advice": self.advice,
        }

    def labels(self) -> dict[int, str]:
        """What a page says at each moment of the play."""
        labels: dict[int, list[str]] = {}
        for played, text in (*(self.visits or self.events), *self.moments):
            labels.setdefault(played, []).append(text)
        return {played: "; ".join(texts) for played, texts in labels.items()}


def some_of(texts: list[str], gap: str = ", ") -> str:
    more = [f"and {len(texts) - MOST_LISTED:,} more"] if len(texts) > MOST_LISTED else []
    return gap.join(texts[:MOST_LISTED] + more)
