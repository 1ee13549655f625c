"""Compares the prover with the checker, and its rules with the naive ones, case by case.

    python -m tests.naive.trial FIRST_SEED COUNT

prints each disagreement, shrunk, and then a tally. Its status is 1 if there was any. The seeds from
1000000 on are games.
"""

import gc
import sys
import tempfile
import warnings
from collections import Counter
from contextlib import suppress
from copy import deepcopy
from itertools import islice
from pathlib import Path

import tomli_w

import gadgetcheck
from puzzles.files.order import UNORDERED
from puzzles.files.puzzle_file import read_puzzle
from puzzles.text.documents import Table
from tests.naive.cases import MAIN, WITH_NAIVE_RULES, case, family_of, rewritten
from tests.naive.checking import drawn, gadget_of, has_doubts, renew_steps
from tests.naive.gadgets import ATOM, Gadget, arguments
from tests.naive.gluing import Whole
from tests.naive.rules import NAIVE_FAMILIES
from verify import checker

ENGINES = ["bfs"] * 50 + ["guided"] * 2 + ["bdd"] * 3 + ["auto", "ic3", "sat", "maxsat"]
BOUND, MOST_POSITIONS = 6, 100
UNTOLD = Counter()  # Answers that were neither confirmed nor rejected, by the reason.


def engine_for(seed):
    """CP-SAT is slow to start, so it gets a small share."""
    return "cpsat" if seed % 500 == 499 else ENGINES[seed % len(ENGINES)]


def kind_of(claim):
    (kind,) = claim.keys() & checker.KINDS.keys()
    return "machine" if kind == "implements" and isinstance(claim[kind], dict) else kind


def judge(files, engine, must_be_read=True):
    """For each claim's name: its kind, the prover's verdict, and what is wrong with that."""
    table, bound = files[MAIN], BOUND if engine in ("sat", "maxsat", "cpsat") else None
    try:
        answers = asked(files, engine, bound)
    except Exception as error:
        is_wrong = must_be_read or not isinstance(error, gadgetcheck.InputError)
        cause = f"{type(error).__name__}: {getattr(error, 'cause', error)}"
        return {"": ("file", "refused", cause * is_wrong)}
    is_glued = "parts" in table and "puzzle" not in table
    flats = Whole(table, files.get).tables if is_glued else [written_out(table, files)]
    try:
        gadgets = [*map(gadget_of, flats)]
    except (checker.Rejected, checker.CannotTell) as reason:
        is_decided = any(answer["verdict"] != "unknown" for answer in answers.values())
        return {"": ("file", "read", f"the checker refuses it: {reason}" * is_decided)}
    judged = {}
    for claim in table["claims"]:
        answer = answers[claim["name"]]
        faults = [fault(each, answer, bound or len(flats) > 1) for each in gadgets]
        # A proof must hold for every token that a joined door might have; the rest, for one.
        wrong = any(faults) if answer["verdict"] == "proved" and "never" in claim else all(faults)
        verdict = "vacuous" if answer["vacuous"] else answer["verdict"]
        judged[claim["name"]] = kind_of(claim), verdict, max(faults) if wrong else ""
    if answer := answers.get("solve"):
        judged["solve"] = "solve", answer["verdict"], fault(gadgets[0], answer, bound)
    if gadgets[0].family.endswith(NAIVE_FAMILIES) and must_be_read:
        judged["rules"] = "rules", "compared", difference(gadgets[0], Gadget(flats[0]).rules)
    if gadgets[0].family in ("grid", "sokoban", "rules"):
        judged["rules"] = "rules", "compared", other_moves(gadgets[0], read_puzzle(Table(table)))
    return judged


def asked(files, engine, bound):
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(action="ignore"):
        for name, table in files.items():
            Path(folder, name).write_text(tomli_w.dumps(table))
        path, keys = Path(folder, MAIN), {"engine": engine, "max_moves": bound}
        answers = {each.claim: each.to_json() for each in gadgetcheck.check(path, jobs=1, **keys)}
        is_playable = not any(name.startswith("the state") for name in answers)
        has_goal = "goal" in files[MAIN] or files[MAIN].get("puzzle") == "sokoban"
        if has_goal and is_playable and not {"ports", "assume"} & files[MAIN].keys():
            answers["solve"] = gadgetcheck.solve(path, **keys).to_json()
        return answers


def written_out(value, files):
    if isinstance(value, list):
        return [written_out(each, files) for each in value]
    if not isinstance(value, dict):
        return value
    if "file" in value:
        return {"gadget": files[value["file"]]}
    return {key: written_out(each, files) for key, each in value.items()}


def fault(gadget, answer, may_be_unknown):
    renew_steps()
    try:
        if "claim" not in answer:
            return checker.confirm_solution(gadget, answer) or ""
        checker.confirm_claim(gadget, answer)
        claim = checker.claims_by_name(gadget.table)[answer["claim"]]
        may_be_unknown = bool(may_be_unknown) or answer["reason"] == UNORDERED
        # With forced rules the prover doubts a closed port even if they reach only into others.
        may_be_unknown |= "forced" in str(gadget.table) and "a closed port" in str(answer["reason"])
        if answer["verdict"] == "unknown" and not (may_be_unknown or has_doubts(gadget, claim)):
            return f"unknown for no cause: {answer['reason']}"
    except checker.Rejected as reason:
        return f"{answer['verdict']}, but {reason}"
    except checker.CannotTell as reason:
        if "closed corridor" in str(reason) and answer["verdict"] != "unknown":
            return f"{answer['verdict']}, but {reason}"
        UNTOLD[f"the checker cannot tell: {reason}"] += 1
    return ""


def difference(gadget, rules):
    """Where the model that the checker was given is not what the naive rules say."""
    calls = {m[0]: (m[1], *arguments(m)) for m in ATOM.finditer(str(gadget.table)) if m[2]}
    atoms = {text: call for text, call in calls.items() if text in gadget.puzzle.atoms}
    pairs = {drawn(gadget): rules.drawn}
    pending = list(pairs.items())
    for position, state in pending:
        ours = {step.move.name: step for step in gadget.steps(position)}
        theirs = {step.move: step for step in rules.steps(state)}
        if ours.keys() != theirs.keys() or gadget.won(position) != rules.won(state):
            return "the moves or the goal differ"
        if any(gadget.test(a)(position) != rules.atom(state, *atoms[a]) for a in atoms):
            return "an atom differs"
        for name, step in ours.items():
            if rules.ways and (step.verb and f"{step.verb} {step.way}") != (
                theirs[name].event or ""
            ):
                return "an event differs"
            pending += [(step.after, theirs[name].state)] * (step.after not in pairs)
            if pairs.setdefault(step.after, theirs[name].state) != theirs[name].state:
                return "one position stands for two"
    return ""


def other_moves(gadget, puzzle):
    """Where the prover's moves are not the checker's, for a family that both know."""

    def in_words(state):
        return tuple(map(puzzle.value_name, range(len(state)), state))

    renew_steps()
    states = [puzzle.start]
    if in_words(puzzle.start) != drawn(gadget):
        return "the drawings differ"
    for state in islice(states, MOST_POSITIONS):
        theirs = dict(puzzle.successors(state))
        try:
            ours = {step.move.name: step.after for step in gadget.steps(in_words(state))}
        except checker.Rejected:  # A move changes two ports, of which claims will tell.
            break
        except checker.CannotTell as reason:
            return f"the checker cannot list the moves: {reason}"
        if ours != {name: in_words(after) for name, after in theirs.items()}:
            return "the moves differ"
        states += [each for each in dict.fromkeys(theirs.values()) if each not in states]
    return ""


def trial(seed, tally):
    """The disagreements in one case: each a sentence, and the files that show it."""
    files, engine, strict = case(seed), engine_for(seed), family_of(seed) in WITH_NAIVE_RULES
    way, others = rewritten(seed, files) if seed % 4 == 0 else ("as generated", files)
    first = judge(files, engine, strict)
    second = first if others is files else judge(others, "bfs", strict)
    tally.update([way, family_of(seed)])
    tally.update((kind, verdict) for kind, verdict, _ in first.values())
    for each, used, judged in ((files, engine, first), (others, "bfs", second)):
        for kind, _, wrong in judged.values():
            if wrong:
                return [(f"{kind} by {used}: {wrong}", shrunk(each, used, strict, kind, wrong))]
    exact = engine in ("bfs", "bdd", "auto", "ic3") and first.keys() == second.keys()
    return [
        (f"{name} was {verdict}, and is {second[name][1]} once {way}", files | {"then": others})
        for name, (_, verdict, _) in first.items()
        if exact and verdict != second[name][1]
    ]


def without_one(value):
    """The value with one entry removed, in every way, at any depth."""
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            if key in ("ports", "tokens", "joins", "parts"):  # The rest would lose its meaning.
                continue
            less = deepcopy(value)
            del less[key]
            yield less
            for part in without_one(value[key]):
                less = deepcopy(value)
                less[key] = part
                yield less


def shrunk(files, engine, strict, kind, wrong):
    for smaller in without_one(files):
        with suppress(Exception):  # Most removals leave a file that means nothing.
            if (kind, wrong) in [each[::2] for each in judge(smaller, engine, strict).values()]:
                return shrunk(smaller, engine, strict, kind, wrong)
    return files


def shown(seed, sentence, files):
    texts = [f"# {name}\n{tomli_w.dumps(table)}" for name, table in files.items()]
    return "\n".join([f"seed {seed}: {sentence}", *texts])


def main(first, count):
    tally = Counter()
    gc.set_threshold(50_000)  # The cases leave many small cycles, and a long run should be quick.
    for seed in range(first, first + count):
        for found in trial(seed, tally):
            tally["disagreements"] += 1
            print(shown(seed, *found), flush=True)
    tally += UNTOLD
    for key in sorted(tally, key=str):
        print(f"{tally[key]:8} {key if isinstance(key, str) else ' '.join(key)}")
    print(f"{count} cases, {tally['disagreements']} disagreements")
    return int(tally["disagreements"] > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
