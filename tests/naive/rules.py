"""The rules of each puzzle, from the manual alone. Nothing here comes from the product.

Each class has `drawn`, `steps(state)`, `atom(state, name, *arguments)` and `won(state)`.
"""

from collections import namedtuple

Step = namedtuple("Step", "move state event")  # An event is None, or like "enter blue.1".
Edge = namedtuple("Edge", "tail head colour oriented")
Tokens = namedtuple("Tokens", "colours special edges")
NAIVE_FAMILIES = ("subway-shuffle", "ncl", "rush-hour")  # The endings of their names.
SIDES = {"left": (0, -1), "right": (0, 1), "top": (-1, 0), "bottom": (1, 0)}


class Invalid(Exception):
    """The file speaks of something that is not there."""


def edge(text):
    tail, arrow, head, colour = text.split()
    return Edge(tail, head, colour, arrow == "->")


def cell(row, column):
    return f"r{row}c{column}"


def place(name):
    return tuple(map(int, name[1:].split("c")))


def grid(table):
    rows = enumerate(table["board"].split(), 1)
    return {(r, c): mark for r, row in rows for c, mark in enumerate(row, 1)}


def numbered(port, ways):
    return {way: f"{port}.{n}" if len(ways) > 1 else port for n, way in enumerate(ways, 1)}


class Subway:
    def __init__(self, table):
        ports = table.get("ports", [])
        doors = {port["vertices"][0] for port in ports if "stubs" not in port}
        edges = [edge(text) for text in table["edges"]]
        self.outside, self.ways = {"outside", *doors}, {}
        for port in ports:
            stubs = [edge(text) for text in port.get("stubs", [])]
            ways = stubs or [each for each in edges if port["vertices"][0] in each[:2]]
            self.ways |= numbered(port["name"], [frozenset(each[:2]) for each in ways])
            edges += stubs
        colours = {v: colour for colour, held in table["tokens"].items() for v in held}
        self.inside = {*colours, *(v for each in edges for v in each[:2])} - self.outside
        self.targets = {table["goal"]["target"]} if "goal" in table else set()
        self.begin(table, colours, table.get("goal", {}).get("token"), edges)

    def begin(self, table, colours, special, edges):
        self.bubbles, self.special_colour = table.get("bubbles", 1), colours.get(special)
        held = frozenset(item for item in colours.items() if item[0] in self.inside)
        self.drawn = Tokens(held, special, tuple(sorted(edges)))

    def name(self, tail, head):
        return f"{tail}>{head}"

    def destination(self, move):
        return move.rstrip("*").split(">")[1]

    def waiting(self, state):
        return self.bubbles - (len(self.inside) - len(state.colours))

    def steps(self, state):
        for index, each in enumerate(state.edges):
            if each.oriented:
                rest = (*state.edges[:index], *state.edges[index + 1 :])
                edges = tuple(sorted([*rest, Edge(each.head, each.tail, each.colour, True)]))
                yield from self.cross(state, each.tail, each.head, each.colour, edges)
            else:
                yield from self.cross(state, each.tail, each.head, each.colour, state.edges)
                yield from self.cross(state, each.head, each.tail, each.colour, state.edges)

    def cross(self, state, tail, head, colour, edges):
        if not self.atom(state, "empty", head):
            return
        move, way = self.name(tail, head), self.ways.get(frozenset((tail, head)))
        if tail in self.outside:
            colours = state.colours | {(head, colour)}
            yield Step(move, Tokens(colours, state.special, edges), f"leave {way}")
            if state.special == "outside" and colour == self.special_colour:
                yield Step(move + "*", Tokens(colours, head, edges), f"leave {way}")
        elif (tail, colour) in state.colours:
            colours = state.colours - {(tail, colour)}
            if head in self.outside:
                head, event = "outside", f"enter {way}"
            else:
                colours, event = colours | {(head, colour)}, None
            special = head if state.special == tail else state.special
            yield Step(move, Tokens(colours, special, edges), event)

    def won(self, state):
        return state.special in self.targets

    def atom(self, state, name, *words):
        if name == "waiting":
            return self.waiting(state) >= int(words[0])
        if name == "points":
            ends, colour, least = words[:2], words[2:3], int(words[3]) if words[3:] else 1
            joining = [each for each in state.edges if set(each[:2]) == set(ends)]
            if not joining:
                raise Invalid(words)
            return sum(e[:2] == ends and colour in ((), (e.colour,)) for e in joining) >= least
        if words[0] in self.outside:
            return self.waiting(state) > 0 if name == "empty" else state.special == "outside"
        if words[0] not in self.inside:
            raise Invalid(words)
        if name == "empty":
            return words[0] not in dict(state.colours)
        return words in state.colours if name == "holds" else state.special == words[0]


class UnitBoard(Subway):
    """Cars are tokens, on edges that join neighbouring cells. Beyond a stub is outside."""

    def __init__(self, table):
        cells = {at: mark for at, mark in grid(table).items() if mark != "#"}
        pairs = [(a, b) for a in cells for b in ((a[0] + 1, a[1]), (a[0], a[1] + 1)) if b in cells]
        self.inside, self.outside, self.ways = {cell(*at) for at in cells}, {"outside"}, {}
        for port in table.get("ports", []):
            stubs = []
            for name, side in map(str.split, port["stubs"]):
                (r, c), (down, across) = place(name), SIDES[side]
                pairs.append(((r, c), (r + down, c + across)))
                self.outside.add(cell(r + down, c + across))
                stubs.append(frozenset(cell(*at) for at in pairs[-1]))
            self.ways |= numbered(port["name"], stubs)
        edges = [
            Edge(cell(*a), cell(*b), "horizontal" if a[0] == b[0] else "vertical", False)
            for a, b in pairs
        ]
        cars = {cell(*at): mark for at, mark in cells.items() if mark != "."}
        colours = {name: "vertical" if mark == "|" else "horizontal" for name, mark in cars.items()}
        column = max(grid(table))[1] if table.get("exit") == "right" else 1
        self.targets = {cell(*at) for at in cells if at[1] == column}
        self.begin(table, colours, next((v for v in cars if cars[v] == "="), None), edges)

    def name(self, tail, head):
        (a, b), (c, d) = place(tail), place(head)
        return tail + "LRUD"[list(SIDES.values()).index((c - a, d - b))]

    def destination(self, move):
        move = move.rstrip("*")
        (r, c), (down, across) = place(move[:-1]), list(SIDES.values())["LRUD".index(move[-1])]
        return cell(r + down, c + across)


class Logic:
    """A state is the set of edges that have turned."""

    drawn = frozenset()

    def __init__(self, table):
        texts, self.ways = list(table["edges"]), {}
        for port in table.get("ports", []):
            self.ways |= numbered(port["name"], [text.split(":")[0] for text in port["stubs"]])
            texts += port["stubs"]
        self.edges = {text.split(":")[0]: edge(text.split(":")[1]) for text in texts}
        self.inside = {v for each in self.edges.values() for v in each[:2]} - {"outside"}
        self.free, self.goal = set(table.get("free", [])), table.get("goal", {}).get("flip")

    def ends(self, state, name):
        return self.edges[name][1::-1] if name in state else self.edges[name][:2]

    def legal(self, state):
        inflow = dict.fromkeys([*self.inside, "outside"], 0)
        for name, each in self.edges.items():
            inflow[self.ends(state, name)[1]] += 2 if each.colour == "blue" else 1
        return all(inflow[v] >= 2 for v in self.inside - self.free)

    def steps(self, state):
        for name in self.edges:
            if self.legal(state ^ {name}):
                verb = "enter" if self.ends(state, name)[1] == "outside" else "leave"
                event = f"{verb} {self.ways[name]}" if name in self.ways else None
                yield Step(name, state ^ {name}, event)

    def won(self, state):
        return self.goal in state

    def atom(self, state, name, *words):
        if name == "points":
            return any(self.ends(state, each) == words for each in self.edges)
        return words[0] in state if name == "flipped" else self.ends(state, words[0])[1] == words[1]


class Lettered:
    """A state is a set of pairs of a car and its cells, in reading order."""

    def __init__(self, table):
        self.cells, self.table, self.ways = grid(table), table, {}
        cars = set(self.cells.values()) - set(".x")
        self.drawn = frozenset(
            (car, tuple(at for at in self.cells if self.cells[at] == car)) for car in cars
        )

    def steps(self, state):
        for car, cells in sorted(state):
            others = state - {(car, cells)}
            taken = {at for _, each in others for at in each}
            down, across = cells[1][0] - cells[0][0], cells[1][1] - cells[0][1]
            for sign in (1, -1):
                for far in range(1, 2 if self.table.get("metric") == "steps" else 99):
                    moved = tuple(
                        (r + sign * far * down, c + sign * far * across) for r, c in cells
                    )
                    if any(self.cells.get(at, "x") == "x" or at in taken for at in moved):
                        break
                    yield Step(f"{car}{sign * far:+}", others | {(car, moved)}, None)

    def won(self, state):
        column = 1 if self.table.get("exit") == "left" else max(self.cells)[1]
        return any(c == column for _, c in dict(state).get(self.table.get("special", "A"), ()))

    def atom(self, state, name, *words):
        at = place(words[-1])
        if name == "empty":
            return all(at not in cells for _, cells in state)
        cells = dict(state)[words[0]]
        return {"at": cells[0] == at, "beyond": cells[0] >= at, "covers": at in cells}[name]


def rules_of(table):
    kinds = {"ncl": Logic, "1x1-rush-hour": UnitBoard, "rush-hour": Lettered}
    return kinds.get(table["puzzle"], Subway)(table)
