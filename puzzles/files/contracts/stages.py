"""A contract's promises and guarantees as one automaton over the events at its ports."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from puzzles.errors import InputError
from puzzles.files.contracts.ports import CHANGES, GADGETS_VERBS, SIGNAL, WantedPort
from puzzles.model.conditions import TRUE, Condition, holds

WIN = "win"
MAX_STAGES = 5000


class Fact(NamedTuple):
    """Something that the contract remembers: false at first, and switched by these events."""

    name: str
    on: frozenset[str]
    off: frozenset[str]


class PortRule(NamedTuple):
    """Where `when` holds, `events` are the `only` ones allowed, or else they are forbidden.

    No event may make `always` false.
    """

    name: str
    when: Condition = TRUE
    events: frozenset[str] = frozenset()
    only: bool = False
    always: Condition = TRUE

    def forbids(self, event: str, before: Sequence[int], after: Sequence[int]) -> bool:
        listed = event in self.events
        # A win is a state that lasts, so only a rule that names it can rule it out.
        barred = listed != self.only and (listed or event != WIN)
        # The gadget may have made a promise false, and that binds the neighbours to nothing.
        falsifies = holds(self.always, before) and not holds(self.always, after)
        return (barred and holds(self.when, before)) or falsifies


class Stage(NamedTuple):
    """All that the contract knows after some events. An event that is not listed cannot happen.

    `onward` leads to the next stage. The neighbours promise not to do what is `excused`, and
    `breaches` gives the guarantee that an event, or a win, would break.
    """

    ports: tuple[str, ...]
    inside: bool
    facts: tuple[int, ...]
    onward: dict[str, int]
    excused: set[str]
    breaches: dict[str, str]

    @property
    def events(self) -> list[str]:
        return [*self.onward, *sorted(self.excused), *(e for e in self.breaches if e != WIN)]


def first_values(ports: Sequence[WantedPort], facts: Sequence[Fact]) -> tuple[int, ...]:
    """Rules speak of a state with a variable for each port, and then one for each fact."""
    return (*(port.states.index(port.start) for port in ports), *(0 for _ in facts))


def stages(
    ports: Sequence[WantedPort],
    facts: Sequence[Fact],
    promises: Sequence[PortRule],
    guarantees: Sequence[PortRule],
) -> tuple[Stage, ...]:
    """Every stage that can be reached with all rules kept. The start is the first."""
    pending = [(first_values(ports, facts), False)]
    numbers, found = {pending[0]: 0}, []
    for values, inside in pending:
        names = tuple(port.states[value] for port, value in zip(ports, values, strict=False))
        found.append(stage := Stage(names, inside, values[len(ports) :], {}, set(), {}))
        if broken := _first_broken(guarantees, WIN, values, values):
            stage.breaches[WIN] = broken
        for event, after, ends_inside in _steps(ports, facts, values, inside):
            if not inside and _first_broken(promises, event, values, after):
                stage.excused.add(event)
            elif broken := _first_broken(guarantees, event, values, after):
                stage.breaches[event] = broken
            else:
                if numbers.setdefault((after, ends_inside), len(pending)) == len(pending):
                    pending.append((after, ends_inside))
                stage.onward[event] = numbers[after, ends_inside]
        if len(pending) > MAX_STAGES:
            raise InputError(f"its ports and facts have over {MAX_STAGES:,} states; use fewer")
    return tuple(found)


def _first_broken(
    rules: Sequence[PortRule], event: str, before: Sequence[int], after: Sequence[int]
) -> str | None:
    return next((rule.name for rule in rules if rule.forbids(event, before, after)), None)


def _steps(
    ports: Sequence[WantedPort], facts: Sequence[Fact], values: tuple[int, ...], inside: bool
) -> Iterator[tuple[str, tuple[int, ...], bool]]:
    """Each event that the ports allow, with the values and the agent's side after it."""
    for number, port in enumerate(ports):
        has_agent = port.kind != SIGNAL
        for (state, verb), target in CHANGES[port.kind].items():
            in_turn = not has_agent or (verb in GADGETS_VERBS) == inside
            if in_turn and state == port.states[values[number]]:
                event, after = f"{verb} {port.name}", list(values)
                after[number] = port.states.index(target)
                for variable, fact in enumerate(facts, len(ports)):
                    if event in fact.on or event in fact.off:
                        after[variable] = int(event in fact.on)
                crosses = has_agent and verb in ("enter", "leave")
                yield event, tuple(after), inside != crosses
