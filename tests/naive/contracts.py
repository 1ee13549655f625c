"""The claim `meets`, from docs/contracts.md. Nothing here comes from the product.

A `Moment` is the gadget's state with all that the contract knows. Play from the starts is listed
moment by moment, and each sentence of the contract is held against that list.
"""

from collections import namedtuple
from functools import cache

from tests.naive import drawings
from tests.naive.gadgets import compiled, distances, listed
from tests.naive.rules import Invalid

# `atoms` are those that hold, such as "locked(top)" and the facts. `inside` is the bubble's side.
Moment = namedtuple("Moment", "state atoms inside")
# For each kind of port, each event as (what happens, the state before, the state after).
CHANGES = {
    "opening": [("enter", "open", "open"), ("leave", "open", "open")],
    "signal": [("enter", "outward", "inward"), ("leave", "inward", "outward")],
    "entrance": [("enter", "unused", "used"), ("leave", "used", "unused")],
    "exit": [("leave", "unused", "used"), ("enter", "used", "unused")],
    "joint": [
        *(("take", "free", "held"), ("release", "held", "free")),
        *(("lock", "free", "locked"), ("unlock", "locked", "free")),
        *(("leave", "held", "dip_out"), ("enter", "dip_out", "held")),
        *(("enter", "locked", "dip_in"), ("leave", "dip_in", "locked")),
    ],
}


class Misfit(Exception):
    """The gadget has not the ports, the goal or the drawing that the contract asks for."""


def meets(gadget, contract):
    try:
        plays = Plays(gadget, contract)
    except Misfit:
        return False
    demands = contract.get("possible", [])
    return plays.are_safe() and all(plays.show(d, start) for d in demands for start in plays.starts)


def need(condition):
    if not condition:
        raise Misfit


def rules(contract, key):
    """Each rule, once for each port that `it` stands for."""
    return [(rule, it) for rule in contract.get(key, []) for it in listed(rule.get("each", "it"))]


def events(table, key, it="it"):
    texts = listed(table.get(key, []))
    return [" ".join(it if word == "it" else word for word in text.split()) for text in texts]


def holds(predicate, it, moment):
    def atom(atoms, name, port=None):
        return (f"{name}({it if port == 'it' else port})" if port else name) in {*atoms, "true"}

    return compiled(predicate)(atom, moment.atoms)


def breaks(rule, it, before, event, after):
    if "always" in rule:
        return holds(rule["always"], it, before) and not holds(rule["always"], it, after)
    if not holds(rule.get("when", "true"), it, before):
        return False
    if "next" in rule:
        return event != "win" and event not in events(rule, "next", it)
    return event in events(rule, "forbid", it)


class Plays:
    """Those in which the neighbours keep their promises."""

    def __init__(self, gadget, contract):
        self.gadget, self.contract = gadget, contract
        self.ports = {port["name"]: port for port in contract["ports"]}
        self.own = {port["name"]: port for port in gadget.table.get("ports", [])}
        self.has_outside = len(self.own) > len(gadget.inward) and hasattr(gadget.rules, "bubbles")
        self.joints = {}  # The gadget's vertex beside u, then u, w, and its vertex beside w.
        self.steps = cache(lambda moment: [*self.allowed(moment)])
        self.check_outline()
        for name, port in self.ports.items():
            self.check_port(name, port)
        first = {
            f"{port.get('start', CHANGES[port['kind']][0][1])}({name})"
            for name, port in self.ports.items()
        }
        self.starts = [Moment(state, frozenset(first), False) for state in self.first_states()]

    # Whether the gadget has the right shape, and where it starts.

    def check_outline(self):
        gadget, contract, ours, theirs = self.gadget, self.contract, [*self.own], [*self.ports]
        need(sorted(ours) == sorted(theirs) and getattr(gadget.rules, "bubbles", 1) == 1)
        vertices = [vertex for port in self.own.values() for vertex in port.get("vertices", [])]
        need(len(vertices) == len(set(vertices)))
        said = [e for rule, _ in rules(contract, "guarantees") for e in events(rule, "forbid")]
        said += [e for demand in contract.get("possible", []) for e in events(demand, "play")]
        need(("win" in said) == ("goal" in gadget.table or "=" in gadget.table.get("board", "")))
        if contract.get("valid_vertices"):
            need(gadget.table["puzzle"].endswith("subway-shuffle") and drawings.valid(gadget))
        if contract.get("planar"):
            may_mirror = all(port["kind"] != "joint" for port in self.ports.values())
            orders = [theirs, theirs[::-1]] if may_mirror else [theirs]
            need(any(ours == each[n:] + each[:n] for each in orders for n in range(len(each))))
            if (planar := not gadget.inward and drawings.planar(gadget)) is None:
                raise Invalid("the manual leaves this order open")
            need(planar)

    def check_port(self, name, port):
        own, kind, game = self.own[name], port["kind"], self.gadget.rules
        need((kind == "signal") == ("inward" in own or self.gadget.table["puzzle"] == "ncl"))
        need(kind == "joint" or "inward" in own or name in game.ways.values())  # One way through.
        if "colour" in port:
            need([stub.split()[-1] for stub in own.get("stubs", [])] == [port["colour"]])
        if kind in ("entrance", "exit", "joint"):
            need(self.gadget.table["puzzle"] == "oriented-subway-shuffle")
            need(("stubs" in own) == (kind == "joint"))
        if kind in ("entrance", "exit"):
            need([colour for colour, _ in self.around(own["vertices"][0])] == ["orange"])
        if kind == "joint":
            need(len(own["vertices"]) == 2)
            u, w = own["vertices"][:: 1 if port["first"] == "u" else -1]
            self.joints[name] = self.beside(u, w), u, w, self.beside(w, u)

    def around(self, vertex):
        edges = [edge for edge in self.gadget.rules.drawn.edges if vertex in edge[:2]]
        return sorted((e.colour, e.head if e.tail == vertex else e.tail) for e in edges)

    def beside(self, vertex, twin):
        """The gadget's own neighbour of one of a joint's two vertices."""
        for end in self.gadget.rules.inside - {twin}:
            shape = [("orange", twin), ("purple", "outside"), ("purple", end)]
            if self.around(vertex) == sorted(shape):
                return end
        raise Misfit

    def first_states(self):
        gadget = self.gadget
        names = [*listed(gadget.table.get("starts", [])), *gadget.named]
        for positions in [*(gadget.named[name] for name in names), [gadget.rules.drawn]]:
            fitting = [state for state in distances(positions, self.turned) if self.fits(state)]
            if fitting:
                return fitting
        raise Misfit

    def turned(self, state):
        """What a neighbour can make of the state by locking or unlocking a joint."""
        for _, u, w, _ in self.joints.values():
            for walk in (f"outside {u} {w} outside", f"outside {w} {u} outside"):
                if (after := self.gadget.play(state, self.gadget.moves_of(walk))) is not None:
                    yield after

    def fits(self, state):
        wanted = [self.as_it_starts(name, port) for name, port in self.ports.items()]
        wanted += ["empty(outside)"] * self.has_outside
        return all(self.gadget.holds(predicate, state) for predicate in wanted)

    def as_it_starts(self, name, port):
        """A predicate. Tokens go along the arrows, so the bubble goes against them."""
        own, kind = self.own[name], port["kind"]
        if kind == "opening":
            return "true"
        if kind == "signal":
            if (inward := own.get("inward")) is None:
                inward = f"not into({own['stubs'][0].split(':')[0]}, outside)"
            return inward if port["start"] == "inward" else f"not ({inward})"
        if kind != "joint":
            ((_, end),) = self.around(door := own["vertices"][0])
            return f"points({end}, {door})" if kind == "entrance" else f"points({door}, {end})"
        by_u, u, w, by_w = self.joints[name]
        tail, head = (w, u) if port["start"] == "free" else (u, w)
        arrows = [(tail, head), (u, by_u), (by_w, w), (u, "outside"), ("outside", w)]
        if port["start"] == "held":
            arrows[1:3] = (by_u, u), (w, by_w)
        if port["start"] == "locked":
            arrows[3:] = ("outside", u), (w, "outside")
        tokens = f"holds({tail}, orange) and holds({head}, purple)"
        return " and ".join([tokens, *(f"points({a}, {b})" for a, b in arrows)])

    # Play.

    def shown(self, moment, step):
        """The events of a step. At a joint they depend on whose side the bubble is on."""
        if step.event and step.event.split()[1] in self.ports:
            yield step.event
        for name, (_, u, w, by_w) in self.joints.items():
            bubble = tuple(step.move.rstrip("*").split(">"))[::-1]
            if moment.inside:
                verbs = {(u, w): "take", (w, u): "release", (w, "outside"): "leave"}
            else:
                verbs = {(u, w): "lock", (w, u): "unlock", (w, by_w): "enter"}
            if f"dip_in({name})" in moment.atoms:
                verbs[by_w, w] = "leave"
            if f"dip_out({name})" in moment.atoms:
                verbs["outside", w] = "enter"
            if bubble in verbs:
                yield f"{verbs[bubble]} {name}"

    def after(self, moment, event):
        verb, name = event.split()
        kind, inside = self.ports[name]["kind"], moment.inside
        changes = [(v, f"{old}({name})", f"{new}({name})") for v, old, new in CHANGES[kind]]
        ((old, new),) = [(old, new) for v, old, new in changes if v == verb and old in moment.atoms]
        facts = self.contract.get("facts", {})
        on, off = ({f for f in facts if event in events(facts[f], key)} for key in ("on", "off"))
        if kind != "signal" and verb in ("enter", "leave"):
            inside = verb == "enter"
        return Moment(moment.state, moment.atoms - {old} - off | {new} | on, inside)

    def allowed(self, moment):
        """Each step as its event, or None, and the next moment. The neighbours act from outside."""
        for step in self.gadget.steps(moment.state):
            event, *others = sorted(self.shown(moment, step)) or [None]  # Enter before leave.
            then = moment._replace(state=step.state)
            if event:
                then = self.after(then, event)
                if not moment.inside and self.break_any("promises", moment, event, then):
                    continue
            if others:
                raise Invalid("two events at once")
            yield event, then

    def break_any(self, key, before, event, after):
        return any(breaks(*each, before, event, after) for each in rules(self.contract, key))

    def are_safe(self):
        game = self.gadget.rules
        for now in distances(self.starts, lambda moment: [then for _, then in self.steps(moment)]):
            seen = [*self.steps(now), *[("win", now)] * game.won(now.state)]
            if any(e and self.break_any("guarantees", now, e, then) for e, then in seen):
                return False
            if self.has_outside and now.state.special == "outside":
                return False
        return True

    def show(self, demand, start):
        """Whether some play does. A node is a moment, the steps to do, and a visit's door."""
        play = tuple(step for step in events(demand, "play") if not step.startswith("as "))
        doors = [
            name for name, port in self.ports.items() if port["kind"] not in ("joint", "signal")
        ]

        def following(node):
            moment, todo, door = node
            visiting = todo[:1] == ("...",)
            if visiting and (not door or set(todo) == {"...", "win"}):
                yield moment, todo[1:], None
            for event, then in self.steps(moment):
                if event is None or event.split()[0] in ("take", "release"):
                    yield then, todo, door
                elif todo[:1] == (event,):
                    yield then, todo[1:], None
                elif visiting and event == f"leave {door}":
                    yield then, todo, None
                elif visiting and event in [f"enter {name}" for name in doors]:
                    yield then, todo, event.split()[1]

        return any(
            (not todo or (todo == ("win",) and self.gadget.rules.won(moment.state)))
            and (moment.state == start.state or not demand.get("returns"))
            for moment, todo, _ in distances([(start, play, None)], following)
        )
