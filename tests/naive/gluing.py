"""A glued file written out flat, from docs/gadgets.md. Parts have no assumptions here."""

from itertools import product

from tests.naive.gadgets import ATOM, Gadget, arguments, listed
from tests.naive.rules import Edge, Invalid, Logic, edge

PREDICATES = ("never", "reachable", "progress", "rest", "start", "while", "when", "always")
PREDICATES += ("on_the_way_to",)


def written(each):
    return f"{each.tail} {'->' if each.oriented else '--'} {each.head} {each.colour}"


class Whole:
    """`tables` has one flat table for each colour that the token of a joined door might have."""

    def __init__(self, table, read):
        self.table = table
        self.parts = {part["name"]: Gadget(read(part["file"])) for part in table["parts"]}
        self.kind = next(iter(self.parts.values())).table["puzzle"]
        self.logic = self.kind == "ncl"
        self.joins = [join.split(" = ") for join in table.get("joins", [])]
        self.sealed = table.get("sealed", [])
        self.ports, self.next_port = {}, {}
        for part in table["parts"]:
            way = -1 if part.get("mirrored") else 1
            ports = self.parts[part["name"]].table["ports"][::way]
            for n, port in enumerate(ports):
                name, key = f"{part['name']}.{port['name']}", "stubs" if self.logic else "vertices"
                self.ports[name] = port | {key: port[key][::way]}
                self.next_port[f"{part['name']}.{ports[n - 1]['name']}"] = name
        self.vertex_aliases, self.edge_aliases = {}, {}
        for left, right in self.joins:
            aliases = self.edge_aliases if self.logic else self.vertex_aliases
            aliases |= zip(self.members(right)[::-1], self.members(left), strict=True)
        self.states = self.fitting()
        self.tables = list(self.flat())
        if any(part.walks.keys() - part.walked for part in self.parts.values()):
            raise Invalid("a part's neighbour never plays")
        for flat in self.tables:  # The whole may keep a neighbour from a play that its part allows.
            walked = Gadget(flat).walked
            for port in flat.get("ports", []):
                if port["name"] not in walked:
                    port.pop("neighbour", None)

    def members(self, name):
        words = self.ports[name]["stubs" if self.logic else "vertices"]
        return [f"{name.split('.')[0]}.{word.split(':')[0]}" for word in words]

    def vertex(self, part, name):
        full = f"{part}.{name}" if part and name != "outside" else name
        return self.vertex_aliases.get(full, full)

    def edge(self, part, name):
        full = f"{part}.{name}" if part else name
        return self.edge_aliases.get(full, full)

    def pieces(self, part, state):
        """A part's edges by name (in Subway Shuffle, by place) and tokens, in the whole's names."""
        rules = self.parts[part].rules
        if isinstance(rules, Logic):
            return {
                self.edge(part, name): Edge(*(self.vertex(part, v) for v in ends), *each[2:])
                for name, each in rules.edges.items()
                for ends in [rules.ends(state, name)]
            }, {}
        edges = [Edge(*(self.vertex(part, v) for v in e[:2]), *e[2:]) for e in state.edges]
        tokens = {self.vertex(part, v): colour for v, colour in state.colours}
        return {frozenset(each[:2]): each for each in edges}, tokens

    def joint(self, port, state, stubs):
        """What a part in this state says of a joint: what is shared, and stubs or real edges."""
        edges, tokens = self.pieces(port.split(".")[0], state)
        if self.logic:
            names = sorted(self.edge("", name) for name in self.members(port))
            return [((edges[n].head == "outside") == stubs, edges[n].colour) for n in names]
        if "stubs" not in self.ports[port]:
            return None
        shared = {self.vertex("", name) for name in self.members(port)}
        said = [(v, str(tokens.get(v))) for v in shared]
        for ends, each in edges.items():
            if ends <= shared or (ends & shared and ("outside" in ends) == stubs):
                said.append((*(v if v in shared else "" for v in each[:2]), each.colour))
        return sorted(said)

    def fitting(self):
        choices = []
        for part in self.table["parts"]:
            gadget = self.parts[part["name"]]
            names = listed(part.get("state", gadget.table.get("starts", gadget.named)))
            choices.append([state for name in names for state in gadget.named[name]])
        fits = [
            states
            for states in (dict(zip(self.parts, each, strict=True)) for each in product(*choices))
            if all(
                self.joint(a, states[a.split(".")[0]], stubs)
                == self.joint(b, states[b.split(".")[0]], not stubs)
                for a, b in self.joins
                for stubs in (True, False)
            )
        ]
        # Where several fit, the choice is plain only if one has the first of each part's options.
        for name, options in zip(self.parts, choices, strict=True):
            if not fits or fits[0][name] != min((f[name] for f in fits), key=options.index):
                raise Invalid("no positions fit, or none fit best")
        return fits[0]

    def open_ports(self):
        """Clockwise round the whole: on coming to a join, go on round the other part."""
        across = {a: b for pair in self.joins for a, b in (pair, pair[::-1])}
        found = []
        for name in self.ports:
            while name not in found:
                found.append(name)
                name = self.next_port[across.get(name, name)]
        return [name for name in found if name not in across and name not in self.sealed]

    def flat(self):
        self.edges, tokens, ports = {}, {}, []
        for part, state in self.states.items():
            edges, held = self.pieces(part, state)
            tokens |= held
            for key, each in edges.items():
                twin = self.edges.get(key, each) if self.logic else each
                ends = [b if a == "outside" else a for a, b in zip(each[:2], twin[:2], strict=True)]
                self.edges[key] = Edge(*ends, *each[2:])
        lost = {self.members(name)[0] for name in self.sealed if "stubs" not in self.ports[name]}
        self.edges = {key: e for key, e in self.edges.items() if not lost & set(e[:2])}
        lines = {k: f"{k}: " * self.logic + written(e) for k, e in self.edges.items()}
        new_names = {old: new for new, old in self.table.get("rename", {}).items()}
        for name in self.open_ports():
            ports.append({"name": new_names.get(name, name)} | self.open_port(name, lines))
        flat = {"puzzle": self.kind, "ports": ports} if ports else {"puzzle": self.kind}
        # A door's ways are numbered in the order of the part's own lines.
        order = {} if self.logic else self.line_numbers()
        keys = sorted(self.edges, key=lambda key: order.get(key, 0))
        flat["edges"] = [lines[key] for key in keys if "outside" not in self.edges[key][:2]]
        glue = ("parts", "joins", "sealed", "rename")
        flat |= self.translated({k: v for k, v in self.table.items() if k not in glue})
        if self.logic:
            free = [f"{p}.{v}" for p, gadget in self.parts.items() for v in gadget.rules.free]
            yield flat | {"free": sorted(free)}
            return
        doors = [self.members(a)[0] for a, _ in self.joins if "stubs" not in self.ports[a]]
        colours = sorted({each.colour for each in self.edges.values()} | set(tokens.values()))
        linked = {v for each in self.edges.values() for v in each[:2]}
        if tokens.keys() - linked:
            raise Invalid("sealing leaves a vertex alone")
        for choice in product(*map(self.door_colours, doors)):
            held = tokens | dict(zip(doors, choice, strict=True))
            yield flat | {"tokens": {c: sorted(v for v in held if held[v] == c) for c in colours}}

    def line_numbers(self):
        return {
            frozenset(self.vertex(part, v) for v in edge(text)[:2]): n
            for part, gadget in self.parts.items()
            for n, text in enumerate(gadget.table["edges"])
        }

    def door_colours(self, door):
        touching = [each for each in self.edges.values() if door in each[:2]]
        leaving = [each for each in touching if each.tail == door or not each.oriented]
        return sorted({each.colour for each in leaving or touching})

    def open_port(self, name, lines):
        part, port = name.split(".")[0], self.ports[name]
        if self.logic:
            flat = {"stubs": [lines[key] for key in self.members(name)]}
            walk = [self.edge(part, move) for move in port.get("neighbour", [])]
        else:
            flat = {"vertices": self.members(name)}
            if "stubs" in port:
                ends = [[self.vertex(part, v) for v in edge(stub)[:2]] for stub in port["stubs"]]
                flat["stubs"] = [lines[frozenset(pair)] for pair in ends]
            walk = " ".join(self.vertex(part, v) for v in port.get("neighbour", "").split())
        return flat | ({"neighbour": walk} if walk else {})

    def translated(self, value, key=None):
        if isinstance(value, dict):
            if key == "implements":
                return value
            return {
                k: self.translated(v, "when" if key == "define" else k) for k, v in value.items()
            }
        if isinstance(value, list):
            return [self.translated(each, key) for each in value]
        if key == "implements":
            change, word, condition = value.partition(" if ")
            return change + word + self.predicate("", condition)
        return self.predicate("", value) if key in PREDICATES else value

    def predicate(self, part, text):
        return ATOM.sub(lambda match: self.atom(part, match[1], arguments(match)), text)

    def atom(self, part, name, words):
        if not words:
            if not part and "." in name:
                part, name = name.split(".")
            return self.word(part, name) if part else name
        if part and (name, words) == ("empty", ["outside"]):
            return self.word(part, "bubble_outside")
        if name in ("into", "flipped"):
            words = [self.edge(part, words[0]), *(self.vertex(part, v) for v in words[1:])]
        elif name != "waiting":
            count = 2 if name == "points" else 1
            words = [*(self.vertex(part, v) for v in words[:count]), *words[count:]]
        if part and name == "points" and "outside" in words:
            words = self.real_edge(part, words)
        return f"{name}({', '.join(words)})"

    def real_edge(self, part, ends):
        """A joined stub is the neighbour's edge at that vertex."""
        (vertex,) = set(ends) - {"outside"}
        own = self.pieces(part, self.states[part])[0]
        beyond = [key for key in self.edges if vertex in key and key not in own]
        return [min(beyond[0] - {vertex}) if v == "outside" and beyond else v for v in ends]

    def word(self, part, name):
        gadget = self.parts[part]
        if name == "bubble_outside":
            inside = sorted(self.vertex(part, v) for v in gadget.rules.inside)
            return f"(not ({' or '.join(f'empty({v})' for v in inside)}))"
        if name in gadget.named:
            positions = [self.described(gadget.rules, state) for state in gadget.named[name]]
            return f"({self.predicate(part, ' or '.join(positions))})"
        return f"({self.predicate(part, gadget.table['define'][name])})"

    def described(self, rules, state):
        if self.logic:
            heads = {name: rules.ends(state, name)[1] for name in rules.edges}
            return " and ".join(
                f"into({name}, {head})"
                if head != "outside"
                else f"not into({name}, {rules.ends(state, name)[0]})"
                for name, head in heads.items()
            )
        atoms = [f"holds({v}, {colour})" for v, colour in sorted(state.colours)]
        atoms += [f"points({each.tail}, {each.head})" for each in state.edges if each.oriented]
        return " and ".join(atoms)
