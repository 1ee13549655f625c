"""Random named states, assumptions and claims for a puzzle. They are often nearly true."""

from contextlib import suppress
from copy import deepcopy
from itertools import islice

from tests.naive.checking import after_events, after_silence, drawn, gadget_of, verdict
from tests.naive.gadgets import Gadget
from tests.naive.rules import NAIVE_FAMILIES, Invalid, Lettered, Logic, Subway, cell
from verify import checker

MOST_STATES = 80
NOT_THE_RULES = checker.NOT_THE_RULES.split()


def atoms_of(rules):
    if isinstance(rules, Lettered):
        atoms = ["won", *(f"empty({cell(*at)})" for at, m in rules.cells.items() if m != "x")]
        for car, cells in sorted(rules.drawn):
            spots = [cell(*at) for at in cells]
            atoms += [f"{name}({car}, {spots[0]})" for name in ("at", "beyond", "covers")]
            atoms.append(f"covers({car}, {spots[-1]})")
        return atoms
    if isinstance(rules, Logic):
        atoms = ["won"] * bool(rules.goal)
        for name, each in rules.edges.items():
            atoms += [f"into({name}, {v})" for v in each[:2] if v != "outside"]
            atoms += [f"flipped({name})", f"points({each.tail}, {each.head})"]
        return atoms
    inside, edges = sorted(rules.inside), rules.drawn.edges
    atoms = [f"empty({v})" for v in inside]
    atoms += [f"holds({v}, {colour})" for v in inside for colour in sorted({e[2] for e in edges})]
    for each in filter(lambda each: each.oriented, edges):
        atoms += [f"points({each.tail}, {each.head})", f"points({each.head}, {each.tail})"]
        count = sum(set(e[:2]) == set(each[:2]) and e.colour == each.colour for e in edges)
        atoms.append(f"points({each.tail}, {each.head}, {each.colour}, {count})")
    if rules.ways:
        atoms += ["empty(outside)", f"waiting({rules.bubbles})"]
    if rules.drawn.special:
        atoms += ["won", "won", *(f"special({v})" for v in inside + ["outside"] * bool(rules.ways))]
    return atoms


def small_enough(gadget, starts):
    """The reachable positions, unless they are so many that the case would be slow."""
    found = checker.search(starts, lambda position: [s.after for s in gadget.steps(position)])
    if len(positions := [each for each, _ in islice(found, MOST_STATES + 1)]) > MOST_STATES:
        raise Invalid("too large")
    return positions


class Author:
    """Adds to `table`. If that is glued, `whole()` is the naive gluing of it as it stands."""

    def __init__(self, rng, table, atoms=None, whole=None):
        self.rng, self.table, self.whole = rng, table, whole
        self.atoms = atoms or atoms_of(Gadget(table).rules)
        self.translated = whole().translated if whole else lambda keys: keys
        self.mention = {"claims": [self.translated({"never": " or ".join(self.atoms)})]}
        self.refresh()
        self.ports = sorted({way.port for way in self.gadget.ways.values()})
        positions = small_enough(self.gadget, [drawn(self.gadget)])
        if len(positions) < rng.randint(1, 5):
            raise Invalid("too dull")
        self.moves = sorted({s.move.name for each in positions for s in self.gadget.steps(each)})
        if not self.moves:
            raise Invalid("nothing moves")

    def refresh(self):
        """The product is shown only the rules, so that its refusals steer no case."""
        self.flat = self.whole().tables[0] if self.whole else self.table
        rules = {key: value for key, value in self.flat.items() if key not in NOT_THE_RULES}
        try:
            self.gadget = gadget_of(self.flat, rules | self.mention)
        except (checker.Rejected, checker.CannotTell) as reason:
            raise Invalid(reason) from None

    def naive(self):
        """By the naive rules, if the family has any here."""
        return Gadget(self.flat) if self.gadget.family.endswith(NAIVE_FAMILIES) else None

    def chance(self, probability):
        return self.rng.random() < probability

    def some(self, things):
        chosen = self.rng.sample(list(things), min(len(things), self.rng.choice([1, 1, 2])))
        return chosen[0] if len(chosen) == 1 and self.chance(0.5) else chosen

    def predicate(self, joiner=None):
        count = self.rng.choice([1, 2, 2, 3])
        parts = [
            f"({self.predicate()})" if self.chance(0.08) else self.rng.choice(self.atoms)
            for _ in range(count)
        ]
        text = "not " * self.chance(0.35) + parts[0]
        for part in parts[1:]:
            text += (
                f" {joiner or self.rng.choice(['and', 'or'])} {'not ' * self.chance(0.35)}{part}"
            )
        return text

    def wander(self, position):
        """A legal play, which stops if the bubble leaves."""
        steps = []
        for _ in range(self.rng.randint(1, 7 if self.gadget.puzzle.model else 14)):
            options = [s for s in self.gadget.steps(position) if "*" not in s.move.name]
            options = [s for s in options if not s.after[-1].startswith("leak.")]
            seen = [drawn(self.gadget), *(step.after for step in steps)]
            options = [s for s in options if s.after not in seen] or options
            if not options or (steps and steps[-1].verb == "leave"):
                break
            steps.append(self.rng.choice(options))
            position = steps[-1].after
        return [step.move.name for step in steps]

    def as_walk(self, moves):
        if "subway" in self.gadget.family and moves:
            walk = " ".join([moves[0].split(">")[1], *(move.split(">")[0] for move in moves)])
            if self.gadget.moves_in(walk) == moves:
                return walk
        return None

    def add_neighbours(self):
        for port in self.table.get("ports", []):
            if self.gadget.family == "ncl" and self.chance(0.3):
                port["neighbour"] = [port["stubs"][0].split(":")[0]]
            elif len(port.get("vertices", [])) == 2:
                walk = f"outside {' '.join(port['vertices'])} outside"
                port["neighbour"] = walk
                if port["name"] not in Gadget(self.table).walked and self.chance(0.93):
                    del port["neighbour"]
        self.refresh()

    def recipe(self, states):
        parts = [each for each in self.flat.get("parts", []) if "start" in each["gadget"]]
        if parts and self.chance(0.5):
            name, gadget = (part := self.rng.choice(parts))["name"], part["gadget"]
            return {"parts": {name: self.rng.choice(gadget["transitions"]).split()[0]}}
        recipe = {"from": self.rng.choice(list(states))} if states and self.chance(0.5) else {}
        bases = self.gadget.states[recipe["from"]].values() if recipe else [drawn(self.gadget)]
        if not bases:
            return recipe
        moves = self.wander(next(iter(bases))) + self.chance(0.03) * [self.rng.choice(self.moves)]
        walk = (self.as_walk(moves) or "").split()
        for n in range(1, len(walk) // 2):
            turn = {"turn": f"{' '.join(walk[:n])} | {' '.join(walk[n : -n - 1])}"}
            if walk[: n + 1] == walk[: -n - 2 : -1] and len(walk) > 2 * n + 3:
                return recipe | turn
        if self.chance(0.2):
            options = [atom for atom in self.settable(recipe) if "." not in atom]
            if options:
                return recipe | {"set": self.rng.choice(options)}
        if walk and self.chance(0.7):
            return recipe | {"walk": " ".join(walk)}
        return recipe | ({"play": " ".join(moves)} if moves else {})

    def settable(self, recipe):
        if not ((naive := self.naive()) and isinstance(naive.rules, Subway)):
            return [atom for atom in self.atoms if atom.startswith("into")]
        state = naive.made(recipe)
        held = dict(state.colours).keys() - {state.special}
        atoms = [f"holds({v}, {e.colour})" for e in state.edges for v in e[:2] if v in held]
        pairs = [set(each[:2]) for each in state.edges]
        lone = [each for each in state.edges if each.oriented and pairs.count(set(each[:2])) == 1]
        return atoms + [f"points({each.head}, {each.tail})" for each in lone]

    def add_states(self):
        states = {} if self.chance(0.2) else {"s0": {}}
        for n in range(1, self.rng.randint(2, 3)):
            self.table["states"] = states or {"s0": {}}
            self.refresh_states()
            states[f"s{n}"] = self.recipe(states)
        self.table["states"] = states
        self.refresh_states()
        positions = [each for name in states for each in self.gadget.states[name].values()]
        if len(set(positions)) < len(positions):
            raise Invalid("a position has two names")
        small_enough(self.gadget, positions)
        self.atoms = [*self.atoms, *states, *states]
        if self.chance(0.25):
            self.table["starts"] = self.rng.sample(list(states), self.rng.randint(1, len(states)))

    def refresh_states(self):
        if self.gadget.family == "ncl":  # This raises Invalid if a `set` makes an illegal position.
            Gadget(self.whole().tables[0] if self.whole else self.table)
        self.refresh()

    def add_definition(self):
        self.table["define"] = {"d0": self.predicate()}
        self.atoms = [*self.atoms, "d0", "d0"]

    def add_assumptions(self):
        for n in range(self.rng.randint(1, 2)):
            key = self.rng.choice(["next", "forbid", "always"])
            keys = {"when": self.predicate("and"), key: self.some(self.moves)}
            keys = {"always": self.predicate("or")} if key == "always" else keys
            self.table.setdefault("assume", []).append({"name": f"a{n}"} | keys)

    def narrowing(self, *keys):
        assumed = [each["name"] for each in self.table.get("assume", [])]
        assumed += ["checks"] * ("checks" in self.table)
        options = {
            "from": self.table.get("states") and self.some(self.table["states"]),
            "start": self.predicate("or"),
            "while": self.predicate("or"),
            "closed": self.ports and self.some(self.ports),
            "without": assumed and self.some(assumed),
        }
        if not keys and len(self.gadget.number) < 8 and self.chance(0.15):
            options["from"] = "any position"
        return {k: options[k] for k in keys or options if options[k] and self.chance(0.2)}

    def kinds(self):
        gadget, model = self.gadget, self.gadget.puzzle.model
        kinds = ["never", "never", "reachable", "progress", "rest"]
        kinds += ["changes"] * 2 * (len(gadget.named) > 1)
        kinds += ["never_useful", "machine", "possible_in", "behaves_as"] * bool(self.ports)
        if model.get("edges") or (self.ports and not model):
            # With few ways out, hardly any graph has a crossing.
            is_rich = len(gadget.ways) > 3 or gadget.family == "system"
            kinds += ["planar"] * (4 if is_rich else self.chance(0.3))
        kinds += ["valid_vertices"] * ("subway" in gadget.family and self.chance(0.6))
        kinds += ["dead_end"] * 2 * bool(gadget.puzzle.walker)
        if self.traverses():
            kinds += ["possible", "impossible", "simulates", "simulates"] * (1 if model else 2)
        return kinds

    def traverses(self):
        gadget = self.gadget
        is_open = any(way.enter for way in gadget.ways.values())
        if gadget.goal or not is_open or not all(gadget.states.values()):
            return False
        positions = [each for named in gadget.states.values() for each in named.values()]
        is_lone = gadget.puzzle.walker or not gadget.puzzle.model
        return is_lone and all(map(gadget.test(gadget.puzzle.away), positions))

    def add_claims(self, count, other=None):
        self.refresh()
        kinds = self.kinds()
        self.table["claims"] = [
            {"name": f"c{n}"} | self.telling(self.rng.choice(kinds), other) for n in range(count)
        ]

    def telling(self, kind, other):
        """Most random claims are vacuous or false, so some of those get another try."""
        for _ in range(3):
            claim, found = self.claim(kind, other), "proved"
            if kind != "planar" and "file" not in str(claim) and "gadget" not in str(claim):
                with suppress(checker.CannotTell):
                    found = verdict(self.gadget, self.translated(claim))
            if self.chance({"proved": 1, "refuted": 0.5}.get(found, 0.15)):
                break
        return claim

    def plays(self, keys):
        return checker.Plays(self.gadget, self.translated(keys))

    def claim(self, kind, other):
        if kind in ("planar", "valid_vertices"):
            return {kind: True}
        keys, ways = self.narrowing(), sorted({*self.ports, *self.gadget.ways})
        if kind in ("dead_end", "never_useful"):
            keys |= {"when": self.predicate()} if self.chance(0.4) else {}
            if kind == "dead_end" and self.ports and self.chance(0.7):
                keys["may_leave"] = self.some(ways)
            return keys | {kind: self.rng.choice(self.moves)}
        if kind in ("possible", "impossible", "simulates") and keys.get("from") == "any position":
            del keys["from"]  # These begin with the agent outside.
        if kind in ("possible", "impossible"):
            count = self.rng.randint(1, 3)
            pattern = [" > ".join(self.rng.choices(ways, k=2)) for _ in range(count)]
            pattern[self.rng.randrange(count) : 0] = ["..."] * self.chance(0.4)
            return keys | {kind: pattern}
        if kind == "simulates":
            keys |= {"any_order": True} if self.chance(0.3) else {}
            return keys | {kind: self.simulated(self.plays(keys), other)}
        if kind == "never" and self.chance(0.3):
            keys["on_the_way_to"] = self.predicate("and")
        if kind == "changes":
            return keys | {"implements": self.changes()}
        if kind == "machine":
            return keys | {"implements": self.machine(self.plays(keys))}
        if kind in ("possible_in", "behaves_as"):
            return keys | {kind: self.other_side(self.plays(keys), other)}
        return keys | {kind: self.predicate("and" if kind in ("never", "rest") else None)}

    def changes(self):
        names = self.rng.sample(self.gadget.named, len(self.gadget.named))
        return [
            f"{name} {self.rng.choice(['->', '<->', '<->'])} {names[n + 1]}"
            + f" if {self.predicate('or')}" * self.chance(0.3)
            for n, name in enumerate(names[: self.rng.randint(1, len(names) - 1)])
        ]

    def machine(self, plays):
        """The gadget's own machine, or as often one that is slightly wrong."""

        def edges(position):
            if position == "won":
                return []
            steps = [(s.verb and f"{s.verb} {s.way}", s.after) for s in plays.steps(position)]
            return steps + [("win", "won")] * self.gadget.won(position)

        def onward(known):
            return sorted(after_events(edges, known).items())

        first = after_silence(edges, list(plays.starts.values())[:1])
        found = checker.search([first], lambda known: [to for _, to in onward(known)])
        if len(sets := [known for known, _ in islice(found, 40)]) == 40:
            raise Invalid("a large machine")
        lines = [[n, sets.index(to), e] for n, known in enumerate(sets) for e, to in onward(known)]
        if not 0 < len(lines) < 40:
            raise Invalid("no machine, or a large one")
        if self.chance(0.5):
            line = self.rng.choice(lines)
            line[1], line[2] = self.rng.choice([(0, line[2]), (line[1], self.rng.choice(lines)[2])])
        return {"start": "m0", "transitions": [f"m{a} -> m{b}: {event}" for a, b, event in lines]}

    def simulated(self, plays, other):
        """Its own traversals, or those with one more or less. Ways may be told apart."""
        if other and "gadget" in other and not self.gadget.puzzle.model and self.chance(0.3):
            return deepcopy(other)
        gate = self.gadget.gates(self.gadget.ways if self.chance(0.3) else ())
        ports, resting = [*dict.fromkeys(gate.values())], list(plays.starts.values())[:1]
        lines = []
        for n, source in enumerate(resting):
            for entry in ports:
                for exit, targets in checker.traversed(plays, gate, [source], entry).items():
                    resting += sorted(targets - {*resting})
                    lines += [(n, resting.index(each), entry, exit) for each in sorted(targets)]
        if len(lines) > 150:
            raise Invalid("a large machine")
        if lines and self.chance(0.3):
            lines.remove(self.rng.choice(lines))
        elif lines and self.chance(0.3):
            lines.append((*self.rng.choice(lines)[:2], *self.rng.choices(ports, k=2)))
        lines = dict.fromkeys([(0, 0, ports[0], ports[0]), *lines])
        texts = ["m{} -> m{}: {} > {}".format(*line) for line in lines]
        ports = self.rng.sample(ports, len(ports)) if self.chance(0.3) else ports
        return {
            "gadget": {"puzzle": "machine", "ports": ports, "start": "m0", "transitions": texts}
        }

    def other_side(self, plays, other):
        if other and self.chance(0.4):
            return deepcopy(other)
        keys = self.narrowing("while", "closed", "without")
        if plays.starts and self.chance(0.35):
            moves = self.wander(next(iter(plays.starts.values())))
            offered = [each for name in plays.names for each in self.gadget.states[name].values()]
            if moves and all(self.gadget.play(each, moves) for each in offered):
                return keys | {"after": self.as_walk(moves) or " ".join(moves)}
        if self.chance(0.5) and "states" in self.table:
            return keys | {"from": self.some(self.table["states"])}
        return keys or {self.rng.choice(["start", "while"]): self.predicate("or")}
