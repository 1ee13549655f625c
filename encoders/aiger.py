"""A system as a circuit in binary AIGER, whose one output is true in a bad state.

The inputs propose a step. The circuit takes it if it is a move from a legal state, and otherwise
stays. With one start, frame k is the state after k moves. With several, the first frame only
lets the inputs choose one.
"""

from collections.abc import Iterable

from encoders.system import YES, Clause, Section, System, then
from puzzles.errors import printable

LOW, HIGH = 0, 1


class _Graph:
    """An and-inverter graph. Literals are even, or odd when negated."""

    def __init__(self, leaves: int) -> None:
        self.leaves = leaves
        self.gates: dict[tuple[int, int], int] = {}

    def all(self, literals: Iterable[int]) -> int:
        layer = sorted(set(literals) - {HIGH})
        if LOW in layer:
            return LOW
        while len(layer) > 1:
            pair = max(layer[:2]), min(layer[:2])
            gate = self.gates.setdefault(pair, 2 * (self.leaves + len(self.gates) + 1))
            layer = [*layer[2:], gate]
        return layer[0] if layer else HIGH

    def any(self, literals: Iterable[int]) -> int:
        return self.all(literal ^ 1 for literal in literals) ^ 1

    def choose(self, condition: int, yes: int, no: int) -> int:
        return self.any([self.all([condition, yes]), self.all([condition ^ 1, no])])


class _Wiring:
    """The circuit's literal for each variable of the system."""

    def __init__(self, graph: _Graph, wires: dict[int, int]) -> None:
        self.graph, self.wires = graph, {YES: HIGH, **wires}

    def __getitem__(self, literal: int) -> int:
        return self.wires[abs(literal)] ^ (literal < 0)

    def compute(self, part: Section) -> None:
        pending = list(reversed(part.definitions))
        while pending:
            terms = part.definitions[variable := pending[-1]]
            if missing := {abs(x) for term in terms for x in term if abs(x) not in self.wires}:
                pending += sorted(missing)
            else:
                products = [self.graph.all([self[x] for x in term]) for term in terms]
                self.wires[variable] = self.graph.any(products)
                pending.pop()

    def satisfies(self, clauses: Iterable[Clause]) -> int:
        return self.graph.all([self.graph.any([self[x] for x in clause]) for clause in clauses])


def aiger(system: System) -> bytes:
    fixed = {abs(c[0]): c[0] > 0 for c in system.start.checks if len(c) == 1}
    chosen = [latch for latch in system.atoms if latch not in fixed]
    needs_choice = bool(chosen) or len(fixed) < len(system.start.checks)
    proposed = {**system.step.own, **{then(x): f"{atom}'" for x, atom in system.atoms.items()}}
    inputs = {x: name for x, name in proposed.items() if x not in system.step.definitions}
    inputs |= {latch: f"start {system.atoms[latch]}" for latch in chosen}
    input_wires = {variable: 2 * number for number, variable in enumerate(inputs, 1)}
    # AIGER's latches begin low, so one that starts true is stored negated.
    stored = {x: 2 * n ^ fixed.get(x, False) for n, x in enumerate(system.atoms, len(inputs) + 1)}
    graph = _Graph(len(inputs) + len(stored) + needs_choice)
    started = 2 * graph.leaves if needs_choice else HIGH

    now = _Wiring(graph, input_wires | stored)
    now.compute(system.step)
    now.compute(system.observe)
    legal = graph.all([started, now.satisfies(system.invariants)])
    takes = graph.all([legal, now.satisfies(system.step.checks)])
    following = {x: graph.choose(takes, now[then(x)], now[x]) for x in system.atoms}
    if needs_choice:
        first = _Wiring(graph, {x: int(value) for x, value in fixed.items()} | input_wires)
        first.compute(system.start)
        following |= {x: graph.choose(started, following[x], first[x]) for x in chosen}
    latches = [following[x] ^ fixed.get(x, False) for x in system.atoms]
    if needs_choice:
        latches.append(graph.any([started, first.satisfies(system.start.checks)]))
    bad = graph.all([legal, now[system.bad]])

    counts = graph.leaves + len(graph.gates), len(inputs), len(latches), 1, len(graph.gates)
    head = [f"aig {' '.join(map(str, counts))}", *map(str, latches), str(bad)]
    body = b"".join(_number(g - a) + _number(a - b) for (a, b), g in graph.gates.items())
    symbols = [f"i{i} {_symbol(name)}#{i}" for i, name in enumerate(inputs.values())]
    for i, (latch, atom) in enumerate(system.atoms.items()):
        symbols.append(f"l{i} {'!' if fixed.get(latch) else ''}{_symbol(atom)}")
    symbols += [f"l{len(stored)} started"] if needs_choice else []
    return _lines(head) + body + _lines([*symbols, "o0 bad"])


def _symbol(name: str) -> str:
    return printable(name).replace(" ", "")


def _lines(lines: list[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()


def _number(value: int) -> bytes:
    """Seven bits to a byte, lowest first; the top bit says that more follow."""
    digits = bytearray()
    while value >= 0x80:
        digits.append(value & 0x7F | 0x80)
        value >>= 7
    return bytes([*digits, value])
