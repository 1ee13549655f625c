"""From a claim and its outcome to an explanation. This is what all kinds of claim share."""

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from gadgetcheck.explaining.advice import advice
from gadgetcheck.explaining.explanation import Explanation
from gadgetcheck.explaining.kinds import DETAILS, Counterexample, add_facts, other_side
from gadgetcheck.explaining.plays import Play
from puzzles.errors import quoted
from puzzles.model.conditions import TRUE
from puzzles.model.gadget import Claim, Gadget, Reference
from puzzles.model.game import Game
from puzzles.model.specification import Specification
from puzzles.model.traversing import Simulated, Traversing
from verify.claims.comparisons import machine_events
from verify.claims.verdicts import Outcome
from verify.queries import Query, Reach

ABOUT_A_PREDICATE = ("never", "reachable", "progress", "rest")
NARROWING = ("from", "start", "while", "closed", "without")
LONGEST_STATEMENT = 400


def player_of(gadget: Gadget, claim: Claim | None, query: Query | None) -> Gadget | None:
    """The gadget that the query is played on, unless it is a specification."""
    if query is None or (puzzle := query.game.puzzle) is gadget.puzzle:
        return gadget
    other = claim and compared_with(claim)
    return None if isinstance(puzzle, Specification) else (other and other.gadget) or Gadget(puzzle)


def compared_with(claim: Claim) -> Simulated | Reference | None:
    return claim.subject.other if isinstance(claim.subject, Traversing) else claim.reference


def explain(gadget: Gadget, claim: Claim, outcome: Outcome) -> Explanation:
    written, answer, query = claim.written, outcome.answer, outcome.query
    player = player_of(gadget, claim, query)
    told = Explanation(
        statement_of(claim),
        written.get(claim.kind if claim.kind in ABOUT_A_PREDICATE else "when"),
        list(_assumptions(claim, outcome)),
        _closed(player or gadget, query.game if player and query else claim.game),
        advice=advice(outcome),
    )
    if query is None:
        told.cells = told.places = _places_named(outcome.reason or "")
        return told
    if answer.start is None or answer.moves is None:
        if outcome.verdict == "refuted":
            name, start = next(iter(query.game.starts.items()))
            told.facts_at = "at the start" if name == "start" else f"in {name}"
            add_facts(told, gadget, start)
            _quote_the_contract(told, claim, outcome.reason or "")
        return told
    play = Play(query.game.puzzle, answer.start, answer.moves)
    if isinstance(play.puzzle, Specification):
        told.events = play.events(machine_events(play.puzzle))
    elif player is not None:
        told.events = play.events(player.events)
    of_other = player is not gadget or outcome.of_other
    told.played_by = other_side(claim) if of_other else None
    if isinstance(claim.subject, Traversing):
        side = claim.subject.other if of_other else None
        told.visits = play.visits((side or claim.subject).gates)
    # The reason tells of a leak, which refutes a comparison though the sides may not differ.
    is_leak = isinstance(query, Reach) and claim.kind not in ABOUT_A_PREDICATE
    if outcome.verdict == "refuted" and claim.kind in DETAILS and not is_leak:
        DETAILS[claim.kind](told, Counterexample(gadget, claim, query, play, of_other))
    _quote_the_contract(told, claim, outcome.reason or "")
    return told


def _places_named(fault: str) -> list[str]:
    """The invalid vertices, or the ends of the edges that force a crossing."""
    ends = re.findall(r"[\w.]+", fault.partition("force a crossing:")[2])
    return sorted({*re.findall(r"([\w.]+) has the edges", fault), *ends})


def _quote_the_contract(told: Explanation, claim: Claim, reason: str) -> None:
    contract = claim.written.get("meets", {})
    key = "guarantees" if "guarantee" in reason.partition('"')[0] else "possible"
    for rule in contract.get(key, ()):
        if reason.endswith(quoted(rule.get("name", ""))):
            told.predicate = rule.get("always") or rule.get("when")
            told.why = f"the contract says {inline({k: rule[k] for k in rule if k != 'name'})}"
            if key == "guarantees" and told.events:
                told.why += f', and the last event at the ports is "{told.events[-1].text}"'


def statement_of(claim: Claim) -> str:
    own = {key: value for key, value in claim.written.items() if key not in ("name", *NARROWING)}
    text = ", ".join(f"{key} = {inline(value)}" for key, value in own.items())
    return text if len(text) <= LONGEST_STATEMENT else f"{text[:LONGEST_STATEMENT]} ..."


def inline(value: Any) -> str:
    """As it was written, with a file's name for what was read from that file."""
    if not isinstance(value, Mapping):
        return json.dumps(value, ensure_ascii=False, default=str)
    if "contract" in value:
        return inline(value["contract"])
    keys = {"name": "file"} if "gadget" in value and "name" in value else {}
    pairs = (
        f"{keys.get(key, key)} = {'{ ... }' if key == 'gadget' else inline(inner)}"
        for key, inner in value.items()
        if not (keys and key == "gadget")
    )
    return f"{{ {', '.join(pairs)} }}"


def _assumptions(claim: Claim, outcome: Outcome) -> Iterator[str]:
    for key in NARROWING:
        if key in claim.written:
            yield f"{key} = {inline(claim.written[key])}"
    if outcome.query is not None or outcome.vacuous:
        yield from (assumption.name for assumption in claim.assumptions)


def _closed(gadget: Gadget, game: Game) -> list[str]:
    always = (rule for rule in game.restrictions if rule.when == TRUE and not rule.only)
    shut = {move for rule in always for move in rule.moves}
    return [way.name for way in gadget.crossings if shut and way.enter | way.leave <= shut]
