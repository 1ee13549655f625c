"""Predicates, named states and the plays that a claim speaks of, from the manual."""

import re
from functools import cache, lru_cache
from itertools import pairwise

from tests.naive.rules import Edge, Invalid, Logic, Subway, rules_of

ATOM = re.compile(r"\b(?!(?:and|or|not)\b)([\w.]+)(?:\(([^()]*)\))?")


def listed(value):
    return [value] if isinstance(value, str) else list(value)


def arguments(match):
    return match[2].replace(",", " ").split() if match[2] else []


@lru_cache(maxsize=5000)
def compiled(predicate):
    """Python's `and`, `or` and `not` bind as ours do."""
    python = ATOM.sub(lambda m: f"atom(state, *{[m[1], *arguments(m)]})", predicate)
    return eval(f"lambda atom, state: ({python})")


def distances(starts, following):
    found = dict.fromkeys(starts, 0)
    queue = list(found)
    for each in queue:
        for then in following(each):
            if then not in found:
                found[then] = found[each] + 1
                queue.append(then)
    return found


class Gadget:
    def __init__(self, table):
        ports = table.get("ports", [])
        self.inward = {port["name"]: port["inward"] for port in ports if "inward" in port}
        self.table = table
        self.rules = rules_of(table | {"ports": [port for port in ports if "inward" not in port]})
        self.steps = cache(lambda state: [self.seen(state, s) for s in self.rules.steps(state)])
        self.walks = {
            port["name"]: port["neighbour"]
            for port in table.get("ports", [])
            if "neighbour" in port
        }
        self.named, self.broken, self.walked = {}, set(), set()
        for name, recipe in table.get("states", {"start": {}}).items():
            state = self.made(recipe)
            if state is None:
                self.broken.add(name)
            self.named[name] = {} if state is None else self.positions(name, state)

    def seen(self, state, step):
        events = [step.event] * bool(step.event)
        for port, predicate in self.inward.items():
            if (after := self.holds(predicate, step.state)) != self.holds(predicate, state):
                events.append(f"{'enter' if after else 'leave'} {port}")
        if len(events) > 1:
            raise Invalid("two events at once")
        return step._replace(event=events[0] if events else None)

    def holds(self, predicate, state):
        return compiled(predicate)(self.atom, state)

    def atom(self, state, name, *words):
        if words:
            return self.rules.atom(state, name, *words)
        if name in self.named:
            return state in self.named[name]
        if name in self.table.get("define", {}):
            return self.holds(self.table["define"][name], state)
        return {"true": True, "false": False, "won": self.rules.won(state)}[name]

    def play(self, state, moves):
        """Where the moves lead, or None."""
        for move in moves:
            if state is not None:
                state = next((step.state for step in self.steps(state) if step.move == move), None)
        return state

    def moves_of(self, walk):
        """The bubble goes against the tokens. What is not a list of places is one of moves."""
        if not isinstance(walk, str):
            return walk
        rules = self.rules
        if not (isinstance(rules, Subway) and set(walk.split()) <= rules.inside | rules.outside):
            return walk.split()
        return [self.rules.name(b, a) for a, b in pairwise(walk.split())]

    def made(self, recipe):
        state = self.rules.drawn
        if "from" in recipe:
            state = next(iter(self.named[recipe["from"]]), None)
        if "turn" in recipe:
            way, cycle = (half.split() for half in recipe["turn"].split("|"))
            return self.play(state, self.moves_of(" ".join([*way, *cycle, cycle[0], *way[::-1]])))
        if "set" in recipe and state is not None:
            for match in ATOM.finditer(recipe["set"]):
                state = self.forced(state, match[1], *arguments(match))
            return state
        return self.play(state, self.moves_of(recipe.get("walk", recipe.get("play", "").split())))

    def forced(self, state, name, a, b):
        if self.rules.atom(state, name, a, b):
            return state
        if name == "into":
            return state ^ {a}
        if name == "holds":
            return state._replace(colours=frozenset((dict(state.colours) | {a: b}).items()))
        edges = [Edge(a, b, *e[2:]) if e[:2] == (b, a) else e for e in state.edges]
        return state._replace(edges=tuple(sorted(edges)))

    def positions(self, name, state):
        """Each position, with its name and the ports at which the neighbour has played."""
        if isinstance(self.rules, Logic) and not self.rules.legal(state):
            raise Invalid(name)
        found, queue = {state: (name, frozenset())}, [state]
        for each in queue:
            for port, walk in self.walks.items():
                back = " ".join(walk.split()[::-1]) if isinstance(walk, str) else walk[::-1]
                for way in (walk, back):
                    if (then := self.play(each, self.moves_of(way))) is not None:
                        self.walked.add(port)
                        if then not in found:
                            ports = found[each][1] ^ {port}
                            # The special token can get out, and tell two such positions apart.
                            again = {len(found)} if (name, ports) in found.values() else set()
                            found[then] = name, ports | again
                            queue.append(then)
        return found


class Plays:
    """The plays of a gadget that its assumptions and a claim's `keys` leave."""

    def __init__(self, gadget, keys, starts=None):
        self.gadget, self.closed = gadget, listed(keys.get("closed", []))
        dropped = listed(keys.get("without", []))
        self.assumed = [a for a in gadget.table.get("assume", []) if a["name"] not in dropped]
        self.kept = listed(keys.get("while", [])) + [
            a["always"] for a in self.assumed if "always" in a
        ]
        self.names = listed(keys.get("from", gadget.table.get("starts", gadget.named)))
        if starts is None:
            starts = {
                label: state
                for name in self.names
                for state, label in gadget.named[name].items()
                if gadget.holds(keys.get("start", "true"), state)
            }
        self.offered = starts
        self.starts = {label: state for label, state in starts.items() if self.keeps(state)}
        self.steps = cache(lambda state: [s for s in gadget.steps(state) if self.allows(state, s)])
        self.reached = self.reach(self.starts.values())

    def keeps(self, state):
        return all(self.gadget.holds(predicate, state) for predicate in self.kept)

    def allows(self, state, step):
        for each in self.assumed:
            if "when" in each and self.gadget.holds(each["when"], state):
                if step.move not in listed(each.get("next", step.move)):
                    return False
                if step.move in listed(each.get("forbid", [])):
                    return False
        return self.keeps(step.state) and not (self.closed and through(step, self.closed))

    def reach(self, states):
        return distances(states, lambda state: [step.state for step in self.steps(state)])

    def meeting(self, predicate):
        return [state for state in self.reached if self.gadget.holds(predicate, state)]


def through(step, ports):
    """Whether the step uses one of these ports, or one of these numbered ways."""
    way = step.event.split()[1] if step.event else ""
    return way in ports or re.sub(r"\.\d+$", "", way) in ports
