"""What a gadget does, as seen from its ports."""

import json
from dataclasses import replace
from functools import cached_property
from typing import Any

from gadgetcheck import inputs
from gadgetcheck.checking import check_claims
from gadgetcheck.explaining.portraits import Portrait, portrait
from gadgetcheck.results import Result
from gadgetcheck.running.settings import Settings
from puzzles.errors import InputError, unknown
from puzzles.files.comparing import reference_to, refuse_unlike_starts
from puzzles.files.traversal_claims import read_traversing
from puzzles.model.gadget import Claim, Gadget
from puzzles.model.game import Game
from puzzles.model.open_puzzle import CHECKS, OpenPuzzle
from puzzles.model.specification import Specification
from puzzles.model.traversing import has_one_agent, is_away, why_no_traversals
from puzzles.text.documents import Table
from puzzles.wording import wrapped
from verify.behaviour.event_machines import port_machine
from verify.behaviour.events import Events
from verify.behaviour.machines import Leak
from verify.behaviour.outlines import from_outside
from verify.behaviour.port_graphs import by_search, port_graph
from verify.claims.endless import endless_moves
from verify.watchdog import within


class Behaviour:
    """A state machine. `transitions` are triples of a state, the next state, and the events.

    A gadget with one agent also has a `machine`, as the data of a machine file, and `library` says
    which of ours that is. If it has a `leak` instead, that gives the port and the moves.
    """

    def __init__(self, gadget: Gadget, state: str, settings: Settings) -> None:
        self._gadget, self._state, self._settings = gadget, state, settings
        self._game = _from(gadget, state)
        self.warnings = [*gadget.warnings, *gadget.doubts]
        if len(self._game.starts) > 1:
            cause = (
                f"its open edges give {state} several positions; name a state that sets them all"
            )
            raise InputError(cause, gadget.source or None)
        found, limits = None, settings.limits()
        self.warnings += within(limits, lambda: endless_moves(self._game, limits))
        if not why_no_traversals(gadget) and is_away(gadget, self._game.starts[state]):
            found = within(limits, lambda: portrait(gadget, state, limits.enforce))
        self._portrait = found if isinstance(found, Portrait) else None
        self._leak = found if isinstance(found, Leak) else None
        self.machine = self._portrait and {"puzzle": "machine", **self._portrait.machine.data()}
        likeness = self._portrait and self._portrait.likeness
        self.library = likeness and likeness._asdict()
        self.leak = self._leak and {"port": self._leak.port, "moves": self._leak.moves}

    @cached_property
    def _machine(self) -> Specification:
        """The machine over events, which can be far larger than that over traversals."""
        gadget, limits = self._gadget, self._settings.limits()
        states = {label: s for each in gadget.states.values() for label, s in each.items()}
        puzzle, starts = gadget.puzzle, [*states.values(), *self._game.starts.values()]
        leaks = puzzle.leak_events(starts) if isinstance(puzzle, OpenPuzzle) else ()

        def work() -> Specification:
            events, by_visits = [*gadget.events, *leaks], has_one_agent(gadget)
            game, named = from_outside(self._game, states, limits.enforce)
            if by_visits:
                graph = by_search(game, events, limits)
            else:
                graph = port_graph(game, events, limits, prefer_search=True)
            seen = Events(game, events, limits, graph)
            return port_machine(seen, {s: n for n, s in reversed([*named.items()])}, by_visits)

        return within(limits, work)

    @property
    def start(self) -> str:
        return self._machine.first

    @cached_property
    def transitions(self) -> list[tuple[str, str, list[str]]]:
        return [(t.source, t.target, list(t.events)) for t in self._machine.transitions]

    @cached_property
    def states(self) -> list[str]:
        return list(dict.fromkeys([self.start, *(source for source, _, _ in self.transitions)]))

    def to_json(self) -> dict[str, Any]:
        return {
            "file": self._gadget.source,
            "start": self.start,
            "states": self.states,
            "transitions": [{"from": a, "to": b, "events": e} for a, b, e in self.transitions],
            "specification": self.specification(),
            "machine": self.machine,
            "library": self.library,
            "leak": self.leak,
            "warnings": self.warnings,
        }

    def specification(self) -> str:
        """A claim, to paste at the end of a gadget file, that the gadget is this machine."""
        lines = ["[[claims]]", 'name = "it implements its state machine"']
        if self._state != self._gadget.starts[0]:
            lines.append(f"from = {json.dumps(self._state, ensure_ascii=False)}")
        lines += [f'implements.start = "{self.start}"', "implements.transitions = ["]
        return "\n".join([*lines, *(f'  "{each}",' for each in self._machine.transitions), "]", ""])

    def svg(self) -> str:
        from gadgetcheck.pictures import machine_svg

        if self._portrait:
            return machine_svg(self._portrait.machine, self._gadget.puzzle.title)
        return machine_svg(self._machine, self._gadget.puzzle.title)

    _repr_svg_ = svg

    def tikz(self) -> str:
        from gadgetcheck.pictures import machine_tikz

        if self._portrait:
            return machine_tikz(self._portrait.machine, self._gadget.puzzle.title)
        return machine_tikz(self._machine, self._gadget.puzzle.title)

    def __str__(self) -> str:
        if self._leak:
            return "\n".join(wrapped(f"It has no machine, because of {self._leak}".split(), ""))
        if self._portrait:
            return str(self._portrait)
        targets: dict[tuple[str, str], list[str]] = {}
        for source, target, events in self.transitions:
            targets.setdefault((source, ", ".join(events)), []).append(target)
        rows = [
            ("state", "events", "next"),
            *((*key, " or ".join(to)) for key, to in targets.items()),
        ]
        first, second = (max(len(row[column]) for row in rows) for column in (0, 1))
        return "\n".join(f"{a:<{first}}  {b:<{second}}  {c}" for a, b, c in rows)


def behaviour(
    gadget: inputs.Source,
    *,
    state: str | None = None,
    timeout: float | None = None,
    memory: int | None = None,
) -> Behaviour:
    """The machine seen at an open gadget's ports, from a named state (by default its first)."""
    settings = Settings(timeout=timeout, memory=memory).checked()
    loaded, settings = inputs.gadget_within(gadget, settings)
    found = Behaviour(loaded, state or loaded.starts[0], settings)
    if not isinstance(loaded.puzzle, OpenPuzzle):
        _ = found.start  # Here a limit ends this call, and never a later one.
    return found


def compare(
    gadget: inputs.Source,
    other: inputs.Source,
    *,
    state: str | None = None,
    timeout: float | None = None,
    memory: int | None = None,
) -> Result:
    """Whether two gadgets show the same at their ports; if not, a shortest play that differs.

    With a machine, a system or a grid on either side, this is `simulates`, in any order of ports.
    """
    settings = Settings(timeout=timeout, memory=memory).checked()
    one, settings = inputs.gadget_within(gadget, settings)
    another, settings = inputs.gadget_within(other, settings)
    ours, theirs = (_from(side, state or side.starts[0]) for side in (one, another))
    called = another.source or "the other gadget"
    reference = replace(reference_to(another, theirs, one), name=called)
    if reference.by_direction and reference.pooled:
        refuse_unlike_starts(reference, ours, both_ways=True)
    checks = tuple(each for each in one.assumptions if each.name == CHECKS)
    claim = Claim(f"it behaves as {called}", "behaves_as", ours, checks, reference=reference)
    has_agent = any(isinstance(side.puzzle, OpenPuzzle) for side in (one, another))
    if has_agent and not (why_no_traversals(one) or why_no_traversals(another)):
        terms = {"gadget": {}, "name": called, **({"state": state} if state else {})}
        table = Table({"simulates": terms, "any_order": True, "from": []}, one.source)
        with table.reading(None):
            _, subject = read_traversing(one, ours, table, "simulates", lambda _: another)
        claim = replace(claim, kind="simulates", reference=None, subject=subject)
    ((result, _),) = check_claims(replace(one, unplayable=[]), [claim], settings)
    if result.verdict == "refuted" and result.moves is not None and not has_agent:
        able, unable = (one, another) if result.game is ours else (another, one)
        events = ", ".join((result.explanation or {})["events"])
        result.reason = (
            f"{able.source or 'one'} can, and {unable.source or 'the other'} cannot: {events}"
        )
    return result


def _from(gadget: Gadget, state: str) -> Game:
    file = gadget.source or None
    if not gadget.ports:
        raise InputError("it has no [[ports]], so there is nothing to observe", file)
    if state not in gadget.states:
        raise unknown("state", state, gadget.states).at(file)
    game, positions = gadget.game(), gadget.states[state]
    if not gadget.puzzle.open_cells:  # The others are then what the neighbours make of it.
        positions = {name: position for name, position in positions.items() if name == state}
    game = game.starting(positions)
    if not game.starts:
        raise InputError(f"play cannot start in the state {state}", file)
    return game
