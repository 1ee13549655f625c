"""A gadget seen through a contract: which of its moves are which events, and where it starts."""

from collections import Counter
from collections.abc import Mapping
from itertools import permutations
from typing import NamedTuple

from puzzles.files.contracts.contract import Contract
from puzzles.files.contracts.ports import (
    DOOR_COLOUR,
    ENTRANCE,
    JOINT,
    OPENING,
    OWN_COLOUR,
    SHARED_COLOUR,
    SIGNAL,
    WantedPort,
)
from puzzles.model.conditions import TRUE, Condition, Not, State, all_of, holds
from puzzles.model.gadget import Event, Gadget, Port
from puzzles.model.open_puzzle import OUTSIDE, OpenPuzzle
from puzzles.model.plane import same_order
from puzzles.model.vocabulary import Vocabulary


class Misfit(Exception):
    """The gadget's ports are not those of the contract. The message says how."""


class JointVertices(NamedTuple):
    """The two that a joint shares with a neighbour, and the gadget's own vertices next to them."""

    u: str
    w: str
    by_u: str
    by_w: str

    def predicate(self, state: str) -> str:
        """That the joint is at rest, and free, held or locked."""
        u, w, by_u, by_w = self
        arrows = [(w, u), (u, by_u), (by_w, w), (u, OUTSIDE), (OUTSIDE, w)]
        turned = {"free": (), "held": (0, 1, 2), "locked": (0, 3, 4)}[state]
        arrows = [arrow[::-1] if n in turned else arrow for n, arrow in enumerate(arrows)]
        tail, head = arrows[0]
        tokens = f"holds({tail}, {SHARED_COLOUR})", f"holds({head}, {OWN_COLOUR})"
        return " and ".join([*tokens, *(f"points({tail}, {head})" for tail, head in arrows)])

    @property
    def locking(self) -> tuple[str, ...]:
        return f"{self.u}>{OUTSIDE}", f"{self.w}>{self.u}", f"{OUTSIDE}>{self.w}"

    @property
    def unlocking(self) -> tuple[str, ...]:
        return f"{self.w}>{OUTSIDE}", f"{self.u}>{self.w}", f"{OUTSIDE}>{self.u}"


class Fit(NamedTuple):
    """`starts` are positions of the named state `origin`.

    `states` says when each port is in each of its states. `blur` is why events might be missed.
    """

    origin: str
    starts: dict[str, State]
    events: tuple[Event, ...]
    states: tuple[dict[str, Condition], ...]
    joints: dict[str, JointVertices]
    blur: str | None

    @property
    def start(self) -> State:
        return next(iter(self.starts.values()))


def fit(gadget: Gadget, contract: Contract) -> Fit:
    """Raises Misfit. The start is the first named state whose ports are as the contract says."""
    puzzle, words = gadget.puzzle, Vocabulary(gadget.puzzle)
    _compare_outlines(gadget, contract)
    ports, events = {port.name: port for port in gadget.ports}, list(gadget.events)
    joints, states, wanted = {}, [], []
    if puzzle.bubbles and not all(port.is_predicate for port in gadget.ports):
        wanted.append(words.condition(f"empty({OUTSIDE})"))
    if isinstance(puzzle, OpenPuzzle):
        wanted.append(puzzle.away)
    for role in contract.ports:
        port = ports[role.name]
        if role.kind == JOINT:
            joints[role.name] = joint = _joint(gadget, port, role)
            raw = {f"{verb} {each.name}" for each in port.crossings for verb in ("enter", "leave")}
            events = [event for event in events if event.name not in raw]
            events += _joint_events(port, joint, words)
            states.append(_joint_states(joint, words))
            wanted.append(words.condition(joint.predicate(role.start)))
        else:
            first = _single_way(gadget, port, role, words)
            states.append({s: first if s == role.start else Not(first) for s in role.states})
            wanted.append(first)
    for origin in dict.fromkeys([*gadget.starts, *gadget.states]):
        labels: dict[State, str] = {}
        named = {position: label for label, position in gadget.states[origin].items()}
        for label, position in gadget.states[origin].items():
            for role in (role for role in contract.ports if role.kind == JOINT):
                position = _as_neighbour_starts(position, joints[role.name], role, words)
            if holds(all_of(wanted), position):
                labels.setdefault(position, named.get(position, f"{label} once the joints turn"))
        if starts := {label: position for position, label in labels.items()}:
            blur = _blur(joints, contract)
            return Fit(origin, starts, tuple(events), tuple(states), joints, blur)
    needs = [f"{role.name} {role.start}" for role in contract.ports if role.kind != OPENING]
    outside = ["the bubble outside"] if puzzle.bubbles else []
    raise Misfit(f"neither its drawing nor a named state has {', '.join(needs + outside)}")


def _compare_outlines(gadget: Gadget, contract: Contract) -> None:
    ours, theirs = ([port.name for port in each.ports] for each in (gadget, contract))
    may_mirror = all(role.kind != JOINT for role in contract.ports)
    in_order = not contract.planar or same_order(theirs, ours, may_mirror)
    if sorted(ours) != sorted(theirs) or not in_order:
        raise Misfit(f"its ports are {', '.join(ours) or 'none'}, not {', '.join(theirs)}")
    vertices = Counter(vertex for port in gadget.ports for vertex in port.vertices)
    if gadget.puzzle.shares_vertices and max(vertices.values(), default=0) > 1:
        raise Misfit(f"two of its ports share {vertices.most_common(1)[0][0]}")
    if (gadget.puzzle.goal is not None) != contract.has_goal:
        raise Misfit("it needs a goal" if contract.has_goal else "it may have no goal")
    if gadget.puzzle.bubbles not in (None, 1):
        raise Misfit("it must have exactly one bubble")


def _around(gadget: Gadget, vertex: str) -> list[tuple[str, str]]:
    """The colour and far end of each edge at a vertex of an oriented graph."""
    if not gadget.puzzle.turns_edges:
        raise Misfit("joints, entrances and exits need an oriented Subway Shuffle graph")
    touching = (edge for edge in gadget.puzzle.graph() or () if vertex in edge[:2])
    return sorted((e.colour, e.head if e.tail == vertex else e.tail) for e in touching)


def _joint(gadget: Gadget, port: Port, role: WantedPort) -> JointVertices:
    pair = port.vertices if role.first == "u" else port.vertices[::-1]
    beside, doors = [], [door for each in gadget.ports if each.is_door for door in each.vertices]
    for vertex, other in zip(pair, reversed(pair), strict=True):
        edges = _around(gadget, vertex)
        own = [end for _, end in edges if end not in (other, OUTSIDE, *doors)]
        shape = [(SHARED_COLOUR, other), *((OWN_COLOUR, end) for end in (OUTSIDE, *own))]
        if len(pair) != 2 or len(own) != 1 or edges != sorted(shape):
            raise Misfit(
                f"the port {port.name} is no joint: that is two vertices with one {SHARED_COLOUR} "
                f"edge between them, and at each one {OWN_COLOUR} edge and one {OWN_COLOUR} stub"
            )
        beside += own
    return JointVertices(*pair, *beside)


def _joint_events(port: Port, joint: JointVertices, words: Vocabulary) -> list[Event]:
    """While the neighbour turns the joint, u and w count as outside."""
    u, w, _, by_w = joint
    ours = words.condition(f"points({u}, {OUTSIDE})")
    stub = next(crossing for crossing in port.crossings if crossing.vertex == w)
    forwards, backwards = [f"{w}>{u}"], [f"{u}>{w}"]
    meanings = [
        ("take", forwards, ours),
        ("release", backwards, ours),
        ("lock", forwards, Not(ours)),
        ("unlock", backwards, Not(ours)),
        ("leave", stub.leave, ours),
        ("enter", stub.enter, ours),
        ("enter", [f"{by_w}>{w}"], Not(ours)),
        ("leave", [f"{w}>{by_w}"], Not(ours)),
    ]
    return [Event(f"{verb} {port.name}", frozenset(moves), when) for verb, moves, when in meanings]


def _joint_states(joint: JointVertices, words: Vocabulary) -> dict[str, Condition]:
    """These change with the joint's events, and with no other move."""
    u, w, _, by_w = joint
    arrows = {
        "free": [(w, u)],
        "held": [(u, w), (u, OUTSIDE), (OUTSIDE, w)],
        "dip_out": [(u, OUTSIDE), (w, OUTSIDE)],
        "locked": [(u, w), (OUTSIDE, u), (by_w, w)],
        "dip_in": [(OUTSIDE, u), (w, by_w)],
    }
    return {
        state: all_of(words.condition(f"points({tail}, {head})") for tail, head in each)
        for state, each in arrows.items()
    }


def _blur(joints: Mapping[str, JointVertices], contract: Contract) -> str | None:
    """An edge between the w of two joints could be entered at one and left at the other at once."""
    names = [role.name for role in contract.ports]
    for (left, one), (entered, other) in permutations(joints.items(), 2):
        for stage in contract.stages if other.w == one.by_w else ():
            states = stage.ports[names.index(left)], stage.ports[names.index(entered)]
            may_enter = f"enter {entered}" in {*stage.onward, *stage.breaches}
            if states == ("dip_in", "locked") and may_enter:
                return f"one move could be an event at {left} and at {entered}; part them"
    return None


def _single_way(gadget: Gadget, port: Port, role: WantedPort, words: Vocabulary) -> Condition:
    """That a port which is no joint is as the contract starts."""
    inward = port.crossings[0].inward
    if len(port.crossings) != 1 or (inward is None) == (role.kind == SIGNAL):
        raise Misfit(f"the port {port.name} is no {role.kind} with one way through")
    if inward is not None:
        edge = role.colour, port.crossings[0].vertex
        if role.colour and edge not in ((e.colour, e.name) for e in gadget.puzzle.graph() or ()):
            raise Misfit(f"the port {port.name} is no {role.colour} edge")
        return inward if role.start == "inward" else Not(inward)
    if role.kind == OPENING:
        return TRUE
    door = port.vertices[0]
    edges = _around(gadget, door)
    if not port.is_door or [colour for colour, _ in edges] != [DOOR_COLOUR]:
        raise Misfit(f"the port {port.name} is no door with one {DOOR_COLOUR} edge")
    tail, head = (edges[0][1], door)[:: 1 if role.kind == ENTRANCE else -1]
    return words.condition(f"points({tail}, {head})")


def _as_neighbour_starts(
    state: State, joint: JointVertices, role: WantedPort, words: Vocabulary
) -> State:
    """Whether a joint is locked or free is up to the neighbour, however the gadget is drawn."""
    plays = {"locked": ("free", joint.locking), "free": ("locked", joint.unlocking)}
    if role.start in plays:
        other, moves = plays[role.start]
        if holds(words.condition(f"empty({OUTSIDE}) and {joint.predicate(other)}"), state):
            return words.puzzle.replay(moves, state)
    return state
