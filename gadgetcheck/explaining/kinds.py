"""What a counterexample shows about each kind of claim."""

import re
from collections.abc import Callable, Sequence
from operator import ne
from typing import NamedTuple

from gadgetcheck.explaining.explanation import Explanation, Fact, Moment, some_of
from gadgetcheck.explaining.plays import Play, differences
from puzzles.files.gadget_file import vocabulary_of
from puzzles.model.conditions import TRUE, Is, State, holds, leaves
from puzzles.model.gadget import Claim, Gadget
from puzzles.model.predicates import Atom, Predicate, parse
from puzzles.model.specification import WIN, Specification
from puzzles.model.traversing import Traversing
from puzzles.model.vocabulary import Vocabulary
from puzzles.text.documents import Table
from puzzles.wording import counted
from verify.engines.search.judges import dead_end_begins, endings
from verify.queries import DeadEnd, Query, Watch


class Counterexample(NamedTuple):
    """`of_other` says that the other side of a comparison plays it."""

    gadget: Gadget
    claim: Claim
    query: Query
    play: Play
    of_other: bool


def other_side(claim: Claim) -> str:
    if claim.kind == "never_useful":
        return f"the gadget without {claim.move}"
    if claim.machine is not None:
        return "the machine"
    if isinstance(claim.subject, Traversing) and claim.subject.other:
        return claim.subject.other.name
    return (claim.reference and claim.reference.name) or "the other side"


def add_facts(told: Explanation, gadget: Gadget, state: Sequence[int]) -> None:
    if told.predicate is not None:
        told.facts = _deciding_atoms(told.predicate, vocabulary_of(gadget), state)
        cells = [
            leaf.variable
            for fact in told.facts
            if "(" in fact.atom or fact.atom == "won"
            for leaf in leaves(fact.condition)
            if isinstance(leaf, Is)
        ]
        told.cells = [gadget.puzzle.cell_name(cell) for cell in dict.fromkeys(cells)]


def _deciding_atoms(text: str, words: Vocabulary, state: Sequence[int]) -> list[Fact]:
    """Of a true "or" the true parts count, and of a false "and" the false ones.

    A defined name is followed by the atoms that decide it in turn.
    """
    known: dict[Atom, tuple[bool, dict[Atom, None]]] = {}

    def decided(predicate: Predicate) -> tuple[bool, dict[Atom, None]]:
        if isinstance(predicate, Atom):
            if predicate not in known:
                definition = words.definitions.get(str(predicate))
                inner = decided(parse(definition))[1] if definition else {}
                is_true = holds(words.condition(str(predicate)), state)
                known[predicate] = is_true, {predicate: None} | inner
            return known[predicate]
        parts = [decided(part) for part in predicate.parts]
        if predicate.keyword == "not":
            return not parts[0][0], parts[0][1]
        is_true = (all if predicate.keyword == "and" else any)(truth for truth, _ in parts)
        return is_true, {atom: None for truth, atoms in parts if truth == is_true for atom in atoms}

    return [
        Fact(str(atom), known[atom][0], words.condition(str(atom)))
        for atom in decided(parse(text))[1]
        if str(atom) not in ("true", "false")
    ]


def _changed(told: Explanation, case: Counterexample, before: State) -> str:
    changes = differences(case.play.puzzle, before, case.play.after())
    told.changed, told.cells = list(changes), list(map(case.play.puzzle.cell_name, changes))
    return some_of(list(changes.values()), "; ")


def _never(told: Explanation, case: Counterexample) -> None:
    if case.claim.on_the_way_to is not None:
        states, total = enumerate(case.play.states()), len(case.play.moves)
        told.breaks_at = at = next(n for n, state in states if holds(case.claim.condition, state))
        told.facts_at = f"after move {at}" if at else "at the start"
        told.moments = [Moment(at, "the forbidden position"), Moment(total, "on_the_way_to holds")]
        onward = f"{counted(total - at, 'move')} later" if total > at else "there too"
        told.why = f"the forbidden position is {told.facts_at}, and on_the_way_to holds {onward}"
    add_facts(told, case.gadget, case.play.after(told.breaks_at))


def _rest(told: Explanation, case: Counterexample) -> None:
    add_facts(told, case.gadget, end := case.play.after())
    named = {label: s for each in case.gadget.states.values() for label, s in each.items()}
    nearest = min(named, key=lambda label: sum(map(ne, named[label], end)))
    told.why = f"the nearest named state is {nearest}, but {_changed(told, case, named[nearest])}"


def _dead_end(told: Explanation, case: Counterexample) -> None:
    query, play = case.query, case.play
    begins = dead_end_begins(query, play.start, play.moves)
    assert isinstance(query, DeadEnd) and begins is not None
    told.moments = [Moment(begins, "the state that it should come back to")]
    entry = f"after {query.move} (move {begins + 1})"
    if play.moves[-1] in query.exits:
        port = next(way.name for way in case.gadget.crossings if play.moves[-1] in way.leave)
        told.why = f"{entry} the bubble leaves by {port}, which may_leave does not allow"
    else:
        changes = _changed(told, case, play.after(begins))
        told.why = f"{entry} the bubble comes back, but {changes}"


def _last_event(told: Explanation, case: Counterexample) -> str:
    """The one that has no match. A watcher objects to every state after any but a win."""
    query, play = case.query, case.play
    mode = endings(query, play.start, play.moves)[0][1]
    assert isinstance(query, Watch) and isinstance(mode, int)
    if query.watcher[mode].forbidden != TRUE or not told.events:
        told.events.append(Moment(len(play.moves), WIN))
    return told.events[-1].text


def _comparison(told: Explanation, case: Counterexample) -> None:
    sides = case.gadget.source or "this gadget", other_side(case.claim)
    able, unable = sides[::-1] if case.of_other else sides
    told.why = f'{able} can do the last event, "{_last_event(told, case)}", and {unable} cannot'


def _implements(told: Explanation, case: Counterexample) -> None:
    if (machine := case.claim.machine) is None:
        _change_of_state(told, case)
        return
    last, states = _last_event(told, case), {machine.start[0]}
    for played, event in told.events[:-1]:
        states = {
            s.target for s in machine.arrows.values() if s.source in states and s.event == event
        }
        told.moments.append(Moment(played, f"the machine is {_where(machine, states)}"))
    if case.of_other:
        states = {case.play.after(None if last == WIN else -1)[0]}
        told.why = f'the machine, {_where(machine, states)}, can do "{last}", and the gadget cannot'
        return
    if last.startswith("enter") and case.play.puzzle.walker:
        visit = f'"s -> s: {last}, {last.replace("enter", "leave", 1)}"'
        told.advice = f"list visits that turn back too, such as {visit}; simulates needs none"
    allowed = [step.event for step in machine.arrows.values() if step.source in states]
    allowed += [WIN for state in states if machine.won((state,))]
    options = "only " + " or ".join(f'"{each}"' for each in dict.fromkeys(allowed))
    told.why = (
        f'the gadget does "{last}", but the machine, {_where(machine, states)}, '
        f"allows {options if allowed else 'nothing'}"
    )


def _where(machine: Specification, states: set[int]) -> str:
    """A state between two events of one transition is named after its source and a "~"."""
    names = (machine.names[state].partition("~") for state in sorted(states))
    places = (
        f"{'on its way from' if between else 'in'} state {name}" for name, between, _ in names
    )
    return " or ".join(dict.fromkeys(places))


def _change_of_state(told: Explanation, case: Counterexample) -> None:
    changes = case.claim.changes
    watched = {
        state: (name, label)
        for change in changes
        for name in change[:2]
        for label, state in case.gadget.states[name].items()
    }
    states = enumerate(map(tuple, case.play.states()))
    visits = [(played, *watched[state]) for played, state in states if state in watched]
    told.moments = [Moment(played, f"state {label}") for played, _, label in visits]
    (played, source, label), (_, target, _) = visits[-2:]
    when = f"after {counted(played, 'move')}" if played else "at the start"
    told.why = f"it goes from {source} ({when}) to {target}, "
    listed = next((change for change in changes if change[:2] == (source, target)), None)
    if listed is None:
        told.why += "which is not listed"
        _changed(told, case, case.play.after(played))
        return
    words, lines = vocabulary_of(case.gadget), Table(case.claim.written).texts("implements")
    tests = (test for line in lines for test in re.split(r"\sif\s", line, maxsplit=1)[1:])
    told.predicate = next((test for test in tests if words.condition(test) == listed.when), None)
    told.why += f"but the condition of that change is false in {label}"
    told.facts_at = f"in {label}"
    add_facts(told, case.gadget, case.play.after(played))


DETAILS: dict[str, Callable[[Explanation, Counterexample], None]] = {
    "never": _never,
    "rest": _rest,
    "dead_end": _dead_end,
    "never_useful": _comparison,
    "possible_in": _comparison,
    "behaves_as": _comparison,
    "implements": _implements,
}
