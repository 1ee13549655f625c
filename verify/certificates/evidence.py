"""Gathers the evidence for one answer: its play, and why there is no shorter one, or none."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from encoders.system import YES
from encoders.unrolling import Formula
from verify.answers import INTERRUPTED, Answer, EngineError, Limits, Stopped
from verify.certificates import compositions, drat, formulas, guidance, state_lists
from verify.certificates.folders import Files
from verify.claims.nests import BY_PARTS, outlined
from verify.engines.deciding import decide
from verify.engines.guided.engine import table_of
from verify.engines.search.best_first import NAME as GUIDED
from verify.engines.symbolic.relaxing import Relaxing
from verify.engines.translation import relaxer_of
from verify.processes import call
from verify.queries import Query

MOST_VALUES_LISTED = 100_000_000
MOST_STATES_LISTED = 500_000
# One move a step cannot get this far, and a list of states serves instead.
LONGEST_BOUND_BY_SAT = 130
SECONDS_BEFORE_LISTING = 30
SECONDS_FOR_A_PROOF = 600


class Evidence(NamedTuple):
    record: dict[str, Any]
    files: Files


def gather(
    query: Query, answer: Answer, prefix: str, limits: Limits, minimal: bool, few_states: int = 0
) -> Evidence:
    """If `minimal`, a play comes with evidence that it is shortest. File names begin `prefix`.

    Where search met no more than `few_states`, they are listed and no solver is asked.
    """
    record: dict[str, Any] = {}
    if answer.start is not None and answer.moves is not None:
        record["play"] = {"start": query.game.start_name(answer.start), "moves": list(answer.moves)}
    limits = limits._replace(max_moves=None, progress=None)
    if limits.deadline is None:
        limits = limits.at_most(SECONDS_FOR_A_PROOF)
    try:
        if answer.unreachable:
            found = _guided(query, answer, limits) or _no_play(query, answer, prefix, limits)
        elif answer.lower_bound and (minimal or answer.moves is None):
            few = answer.states is not None and answer.states <= few_states
            found = _guided(query, answer, limits) or _no_short_play(
                query, answer, prefix, limits, few
            )
        else:
            found = Evidence({}, {})
    except Stopped as stop:
        found = Evidence({"missing": f"no evidence was found for the negative part: {stop}"}, {})
    return Evidence(record | found.record, found.files)


def _listable(query: Query, answer: Answer) -> bool:
    most = min(MOST_STATES_LISTED, MOST_VALUES_LISTED // max(len(query.game.puzzle.start), 1))
    return answer.states is not None and answer.states <= most


def _guided(query: Query, answer: Answer, limits: Limits) -> Evidence | None:
    # Diagrams leave no evidence, and may have been only a little quicker than the guided search.
    if not answer.engine.startswith((GUIDED, "bdd")) or _listable(query, answer):
        return None
    if table_of(query) is None:
        return None
    bound = None if answer.unreachable else answer.lower_bound - 1
    try:
        call(limits, guidance.confirm, query, bound)
    except Stopped:
        return None
    return Evidence({"guided": {"bound": bound}}, {})


def _listed(query: Query, bound: int | None, prefix: str, limits: Limits) -> Evidence:
    name = f"{prefix}states.txt"
    text, legend = call(limits, state_lists.listing, query, bound)
    return Evidence({"states": {"file": name, "bound": bound, "cells": legend}}, {name: text})


def _no_play(query: Query, answer: Answer, prefix: str, limits: Limits) -> Evidence:
    if answer.engine.startswith(BY_PARTS) and (pair := outlined(query, limits)):
        if (answer := decide(pair[1], "auto", limits)).stopped == INTERRUPTED:
            raise KeyboardInterrupt
        if not answer.unreachable:
            raise Stopped(answer.stopped)
        record, files = _no_play(pair[1], answer, prefix, limits)
        return Evidence({"outlined": record}, files)
    if answer.engine == "compose":
        name, text = f"{prefix}pieces.json", call(limits, compositions.listing, query, limits)
        return Evidence({"composed": {"file": name}}, {name: text})
    if answer.invariant is None and _listable(query, answer):
        return _listed(query, None, prefix, limits)
    if answer.invariant is None:
        answer = answer.merged(decide(query, "ic3", limits))
    if answer.stopped == INTERRUPTED:
        raise KeyboardInterrupt
    if answer.invariant is None:
        raise Stopped("too many states to list, and IC3 found no invariant in time")
    name = f"{prefix}invariant.txt"
    files = call(limits, _prove_invariant, query, answer.invariant, prefix)
    text = "".join(f"{line}\n" for line in answer.invariant)
    return Evidence({"invariant": {"file": name, "proofs": prefix}}, {name: text, **files})


def _no_short_play(
    query: Query, answer: Answer, prefix: str, limits: Limits, few: bool
) -> Evidence:
    bound, listable = answer.lower_bound - 1, _listable(query, answer)
    if listable and (few or bound > LONGEST_BOUND_BY_SAT):
        return _listed(query, bound, prefix, limits)
    # Where search was not enough, there are many commuting moves.
    parallel = not listable and answer.engine != "sat"
    if parallel and relaxer_of(query):
        return call(limits, _relaxed, query, bound, prefix)
    patience = limits.at_most(min(SECONDS_BEFORE_LISTING, limits.seconds_left / 2))
    try:
        files = call(patience if listable else limits, _prove_bound, query, bound, parallel, prefix)
    except Stopped:
        if not listable:
            raise
        return _listed(query, bound, prefix, limits)
    return Evidence({"bounded": {"bound": bound, "parallel": parallel, "proofs": prefix}}, files)


def _prove_invariant(query: Query, lines: Sequence[str], prefix: str) -> Files:
    return _prove(formulas.of_invariant(query, lines), prefix)


def _prove_bound(query: Query, bound: int, parallel: bool, prefix: str) -> Files:
    return _prove(formulas.of_bound(query, bound, parallel), prefix)


def _relaxed(query: Query, bound: int, prefix: str) -> Evidence:
    relaxer = relaxer_of(query)
    assert relaxer is not None
    relaxing, speaker = Relaxing(relaxer), relaxer(Formula(size=YES), 0)
    for _ in relaxing.run(bound):
        pass
    lessons = [speaker.words(lesson) for lesson in relaxing.lessons]
    files = _prove(formulas.of_lessons(query, bound, lessons), prefix)
    return Evidence({"relaxed": {"bound": bound, "proofs": prefix, "lessons": lessons}}, files)


def _prove(named: dict[str, Formula], prefix: str) -> Files:
    files: Files = {}
    for name, formula in named.items():
        if (proof := drat.refutation(formula)) is None:
            raise EngineError(f"{name}: a formula that should prove the verdict is satisfiable")
        files |= {f"{prefix}{name}.drat": proof, f"{prefix}{name}.cnf": drat.cnf(formula)}
    return files
