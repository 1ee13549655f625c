"""Named states in terms of the naive rules, which is how the naive gluing needs its parts."""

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


class Gadget:
    def __init__(self, table):
        ports = [port for port in table.get("ports", []) if "inward" not in port]
        self.table, self.rules = table, rules_of(table | {"ports": ports})
        self.steps = cache(lambda state: list(self.rules.steps(state)))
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
