"""What `implements` says: changes between named states, or a machine over the ports' events."""

import re

from puzzles.errors import InputError, quoted, unknown
from puzzles.files.narrowing import Scene
from puzzles.files.predicates import remark_on_states
from puzzles.model.conditions import TRUE
from puzzles.model.gadget import Change, Gadget
from puzzles.model.specification import WIN, Specification, Transition
from puzzles.text.documents import NAME, Table

_NAMES = rf"{NAME}(?:\s*,\s*{NAME})*"
_CHANGE = re.compile(rf"\s*({_NAMES})\s*(<->|->)\s*({_NAMES})(?:\s+if\s(.*))?\s*", re.S)
_TRANSITION = re.compile(rf"\s*({NAME})\s*->\s*({NAME})\s*:(.+)", re.S)


def read_changes(table: Table, scene: Scene) -> tuple[Change, ...]:
    changes = []
    for text in table.texts("implements"):
        with table.reading(text, "transition"):
            if not (match := _CHANGE.fullmatch(text)):
                raise InputError('expected "a -> b" or "a <-> b", perhaps with "if" and a test')
            sources, targets = (re.findall(NAME, match[side]) for side in (1, 3))
            for name in sources + targets:
                if name not in scene.gadget.states:
                    raise unknown("state", name, scene.gadget.states)
            when = TRUE if match[4] is None else scene.words.condition(match[4])
            if match[4] is not None:
                remark_on_states(scene.words, table, match[4])
            pairs = [(source, target) for source in sources for target in targets]
            pairs += [(target, source) for source, target in pairs if match[2] == "<->"]
            changes += [Change(source, target, when) for source, target in pairs]
    if not changes:
        raise InputError("implements lists no transition")
    return tuple(changes)


def read_machine(table: Table, gadget: Gadget) -> Specification:
    table.allow(("start", "transitions"))
    known = [*(event.name for event in gadget.events), WIN]
    transitions: dict[str, Transition] = {}
    for text in table.texts("transitions"):
        with table.reading(text, "transition"):
            if not (match := _TRANSITION.fullmatch(text)):
                raise InputError('expected the form "a -> b: enter left, leave right"')
            events = tuple(" ".join(event.split()) for event in match[3].split(","))
            for event in events:
                if event not in known:
                    raise unknown("event", event, known)
            if WIN in events[:-1]:
                raise InputError(f"nothing is observed after {quoted(WIN)}")
            transitions[text] = Transition(match[1], match[2], events)
    start = table.need("start", str)
    if stray := _out_of_reach(start, transitions):
        cause = f"the machine never gets to {quoted(stray)} from {quoted(start)}"
        table.warn(f"{cause}, so that transition is not checked", stray)
    return Specification(start, transitions.values())


def _out_of_reach(start: str, transitions: dict[str, Transition]) -> str | None:
    onward: dict[str, list[str]] = {}
    for source, target, events in transitions.values():
        onward.setdefault(source, []).extend([] if WIN in events else [target])
    pending = [start]
    for state in pending:
        pending += onward.pop(state, ())
    return next((text for text, each in transitions.items() if each.source in onward), None)
