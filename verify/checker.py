"""Confirms a certificate of gadgetcheck. It needs Python 3.11 or later, and nothing else.

    python3 checker.py CERTIFICATE [STEPS]

The status is 0 if the answer is confirmed, 1 if it is rejected, and 3 if this program cannot tell,
for instance within STEPS steps of search. CERTIFICATE may also be the folder of a whole run.

This file is the definition of what every claim means, in the terms of the manual. It reads
puzzle.toml as it was written, lists the positions by a search of its own, and holds the answer in
certificate.json against them. It shares no code with the prover. From top to bottom:

    1. Searching, and predicates     4. Questions about plays     7. The drawing
    2. The rules of each family      5. What each claim means     8. Theorems
    3. Gadgets, and their plays      6. Contracts                 9. Answers and folders
"""

import json
import re
import sys
import tomllib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import chain, combinations, count, pairwise, permutations, product, takewhile
from math import inf
from pathlib import Path
from typing import Any, NamedTuple, cast

Table = dict[str, Any]
Position = tuple[str, ...]  # The value of each cell.
Test = Callable[[Any], bool]
Square = tuple[int, int]


class Rejected(Exception):
    """The answer is false."""


class CannotTell(Exception):
    """The answer may be true or false."""


def require(is_true: object, otherwise: str, error: type[Exception] = Rejected) -> None:
    if not is_true:
        raise error(otherwise)


def only_keys(keys: Iterable[str], known: str) -> None:
    for key in keys:
        require(key in known.split(), f"the key {key} is not known here", CannotTell)


def listed(value: Any) -> list[Any]:
    """One text may stand for a list of one."""
    return [value] if isinstance(value, str) else list(value or ())


def move_names(texts: Any) -> set[str]:
    return {"".join(text.split()) for text in listed(texts)}


# 1. Searching, and predicates ---------------------------------------------------------------------
def spending(things: Iterable[Any]) -> Iterator[Any]:
    """Each thing uses up one of the certificate's steps."""
    for thing in things:
        require(next(Folder.steps, 0), "there are too many positions to list", CannotTell)
        yield thing


def search(firsts: Iterable[Any], following: Callable[[Any], Any]) -> Iterator[tuple[Any, int]]:
    """Everything that can be reached, nearest first, each with its distance."""
    distance = dict.fromkeys(firsts, 0)
    queue = list(distance)
    for node in queue:
        yield node, distance[node]
        for after in spending(following(node)):
            if after not in distance:
                distance[after] = distance[node] + 1
                queue.append(after)


def reach(firsts: Iterable[Any], following: Callable[[Any], Any]) -> frozenset[Any]:
    return frozenset(node for node, _ in search(firsts, following))


def predicate(text: str, atom: Callable[..., Test]) -> Test:
    """`not`, `and` and `or` bind as in Python. `atom(name, *arguments)` gives all else a test."""
    words, tests = [], list[Test]()
    for word in re.findall(r"(?:and|or|not)(?![\w.])|[\w.]+(?:\s*\([^()]*\))?|\S", text):
        if word not in ("not", "and", "or", "(", ")"):  # So Python sees no other word of the file.
            tests.append(atom(*re.findall(r"[^\s(),]+", word)))
            word = f"tests[{len(tests) - 1}](position)"
        words.append(word)
    return cast(Test, eval(f"lambda position: {' '.join(words)}", {"tests": tests}))


# 2. The rules of each family ----------------------------------------------------------------------
class Move(NamedTuple):
    name: str
    needs: dict[str, list[str]]  # It is legal where each of these cells has one of its values.
    sets: dict[str, str]


class Way(NamedTuple):
    """A way through a port. Moves enter and leave by it, or else it is `inward` or not."""

    name: str
    port: str
    enter: Sequence[str] = ()
    leave: Sequence[str] = ()
    inward: str = ""
    corridor: Sequence[str] = ()


class Machine(NamedTuple):
    ports: list[str]  # In their order.
    start: str
    transitions: list[tuple[str, str, str, str]]  # A state, an entry, an exit and the next state.


@dataclass
class Puzzle:
    """Atoms, the goal and `away` are predicates whose only atom is `is(cell, value)`."""

    drawn: dict[str, str]  # Each cell's value in the drawing.
    moves: list[Move]
    ways: list[Way] = field(default_factory=list)
    values: dict[str, list[str]] = field(default_factory=dict)  # All that each cell might have.
    atoms: dict[str, str] = field(default_factory=dict)
    goal: str = ""
    walker: str = ""  # The value of the one cell that has the lone agent or bubble.
    away: str = "is(agent, outside)"
    is_legal: Test = bool  # Whether "any position" includes this one.
    needs_wall: bool = False  # Whether a rule asks for something that no rule changes.
    model: Table = field(default_factory=dict)  # Its entry in model.json, if it has one.
    # Of a system: its parts, the place where each port of theirs lies, and its own ports' places.
    machines: dict[str, Machine] = field(default_factory=dict)
    place: dict[str, str] = field(default_factory=dict)
    open_at: dict[str, str] = field(default_factory=dict)
    figures: dict[str, "Gadget"] = field(default_factory=dict)  # Parts that stand for a machine.
    settings: Table = field(default_factory=dict)  # The cells of each part, in each of its states.


def written_moves(texts: Iterable[str]) -> Iterator[Move]:
    for text in texts:
        name, _, sides = re.sub(r"\s*([=|])\s*", r"\1", text).rpartition(":")
        needs, sets = (dict(re.findall(r"([^\s,]+)=([^\s,]+)", side)) for side in sides.split("->"))
        yield Move(name.strip(), {cell: values.split("|") for cell, values in needs.items()}, sets)


def rules(table: Table, folder: "Folder") -> Puzzle:
    drawn = {cell: str(value) for cell, value in table["cells"].items()}
    moves = list(written_moves(listed(table["moves"])))
    given = {cell: {move.sets[cell] for move in moves if cell in move.sets} for cell in drawn}
    return Puzzle(drawn, moves, values={c: [v, *sorted(given[c] - {v})] for c, v in drawn.items()})


def modelled(table: Table, folder: "Folder") -> Puzzle:
    """Any family that is not defined here. Its entry in model.json must be of this very table."""
    own = {key: value for key, value in table.items() if key not in NOT_THE_RULES.split()}
    models = [model for model in folder.read("model.json") if model["of"] == own]
    require(models, "model.json is not of this puzzle")
    ways, moves = [Way(**way) for way in models[0]["ways"]], list(written_moves(models[0]["moves"]))
    rest = {key: models[0][key] for key in ("values", "atoms", "goal", "walker", "away")}
    return Puzzle(models[0]["cells"], moves, ways, model=models[0], **rest)


PUSH_1 = {"legend": {"@": "agent", "$": "block", ".": "empty", "#": "wall"}, "agent": "@"}
DIRECTIONS = {"left": (0, -1), "right": (0, 1), "up": (-1, 0), "down": (1, 0)}
CLOCKWISE = {"up": "right", "right": "down", "down": "left", "left": "up"}
BACK = {"left": "right", "right": "left", "up": "down", "down": "up"}


class Rewrite(NamedTuple):
    """A rule in one direction. Its moves are named by the square at `named_at`, and `ending`."""

    direction: str
    before: list[str]
    after: list[str]
    named_at: int
    ending: str


def squares(table: Table) -> dict[Square, str]:
    text = table["board"] if "/" in table.get("legend", ()) else table["board"].replace("/", "\n")
    rows = ["".join(line.split()) for line in text.splitlines() if line.strip()]
    return {(r, c): mark for r, row in enumerate(rows, 1) for c, mark in enumerate(row, 1)}


def named(square: Square) -> str:
    return f"r{square[0]}c{square[1]}"


def beside(square: Square, direction: str, far: int = 1) -> Square:
    return square[0] + far * DIRECTIONS[direction][0], square[1] + far * DIRECTIONS[direction][1]


def stubs(table: Table) -> Iterator[tuple[str, str, Square, str]]:
    """For each way through a board's ports: its name, its port, its square and its direction."""
    for port in table.get("ports", []):
        for number, stub in enumerate(texts := listed(port.get("stubs")), 1):
            (row, column), side = map(int, re.findall(r"\d+", stub)), stub.split()[-1].lower()
            name = f"{port['name']}.{number}" if len(texts) > 1 else port["name"]
            yield name, port["name"], (row, column), {"top": "up", "bottom": "down"}.get(side, side)


def rewrites_of(table: Table, agent: str | None) -> list[Rewrite]:
    found: list[Rewrite] = []
    for text in listed(table["rules"]):
        directions = list(DIRECTIONS)
        if prefix := re.match(r"\s*((?:(?:left|right|up|down)[\s,]*)+):", text, re.I):
            directions, text = re.findall(r"\w+", prefix[1].lower()), text[prefix.end() :]
        sides = text.split(" -> " if text.count(" -> ") == 1 else "->")
        before, after = ([table["legend"][m] for m in "".join(side.split())] for side in sides)
        at = before.index(agent) if agent in before else 0
        for direction in directions if len(before) > 1 else ["right"]:
            # Of rules that could apply at one square together, later ones end in .2, .3 and so on.
            needs, taken = dict(enumerate(before, -at)), set()
            for other in found:
                if all(needs.get(n, v) == v for n, v in enumerate(other.before, -other.named_at)):
                    taken.add(other.ending)
            endings = (direction[0].upper() + (f".{n}" if n > 1 else "") for n in count(1))
            if all(other[:3] != (direction, before, after) for other in found):
                ending = next(each for each in endings if each not in taken)
                found.append(Rewrite(direction, before, after, at, ending))
    return found


def grid(table: Table, folder: "Folder") -> Puzzle:
    table = table if "rules" in table else PUSH_1 | {"rules": ["@. -> .@", "@$. -> .@$"]} | table
    board, legend = squares(table), table["legend"]
    rewrites = rewrites_of(table, agent := legend.get(table.get("agent")))
    puzzle = Puzzle({named(square): legend[mark] for square, mark in board.items()}, [])
    leads = {(named(at), way): named(beside(at, way)) for at in board for way in DIRECTIONS}
    changes = {pair for each in rewrites for pair in zip(each.before, each.after, strict=True)}
    puzzle.needs_wall = bool({old for old, _ in changes} - {a for a, b in changes if a != b})
    made = {w: reach([w], lambda v: (b for a, b in changes if a == v)) for w in legend.values()}
    puzzle.values = {cell: sorted(made[value]) for cell, value in puzzle.drawn.items()}
    drawn = Counter(puzzle.drawn.values())
    kept = [w for w in made if all(r.before.count(w) == r.after.count(w) for r in rewrites)]
    lone = (w for w in kept if drawn[w] == 1 and all(w in each.before for each in rewrites))
    puzzle.walker = next(lone, "")
    puzzle.is_legal = lambda position: all(position.count(word) == drawn[word] for word in kept)
    if any(stubs(table)):
        guises = guises_of(agent, rewrites, {"empty", *drawn})
        dig_corridors(puzzle, table, rewrites, leads)
        puzzle.walker, kept = "" if guises - {agent} else agent, [*{*kept} - {"empty", *guises}]
        puzzle.is_legal = lambda position: (
            all(position[:-1].count(word) == drawn[word] for word in kept)
            and sum(map(position[:-1].count, guises)) == (position[-1] == "inside")
        )
    leak_at = {cell: f"leak.{way.name}" for way in puzzle.ways for cell in way.corridor}
    for first, rule in product([*map(named, board), *leak_at], rewrites):
        run = [first]
        while len(run) < len(rule.before):
            run.append(leads.get((run[-1], rule.direction), ""))
        if all(cell in puzzle.drawn for cell in run):
            needs = {cell: [value] for cell, value in zip(run, rule.before, strict=True)}
            sets = dict(zip(run, rule.after, strict=True))
            # Whatever else gets into a corridor has leaked, and that ends the play.
            leaks = [leak_at[c] for c in run if c in leak_at and sets[c] not in (agent, "empty")]
            needs |= {"agent": ["inside"]} if leak_at else {}
            sets |= {"agent": leaks[0]} if leaks else {}
            puzzle.moves.append(Move(run[rule.named_at] + rule.ending, needs, sets))
    return puzzle


def guises_of(agent: str, rewrites: list[Rewrite], present: set[str]) -> set[str]:
    """The agent and what it turns into: each rule needs one of these, and makes no more."""
    absent = sorted({value for each in rewrites for value in each.after} - present - {agent})
    for others in chain(*(combinations(absent, size) for size in range(len(absent) + 1))):
        counts = ([sum(v in (agent, *others) for v in side) for side in r[1:3]] for r in rewrites)
        if all(before >= max(after, 1) for before, after in counts):
            return {agent, *others}
    raise CannotTell("a rule needs no agent, or makes a second one")


def dig_corridors(puzzle: Puzzle, table: Table, rewrites: list[Rewrite], leads: Any) -> None:
    """A corridor is endless, but it is enough to keep the cells that a rule can cover together
    with a cell of the board. Beyond them the agent can only walk, so there it is just outside."""
    agent, steps = table["legend"][table["agent"]], [rewrite[:3] for rewrite in rewrites]
    require("empty" in {*table["legend"].values()} - {agent}, "nothing is empty", CannotTell)
    here, there = [agent, "empty"], ["empty", agent]
    walks = {d: (d, here, there) in steps or (BACK[d], there, here) in steps for d in DIRECTIONS}
    for name, port, square, out in stubs(table):
        ends = [rewrite.before[:0:-1] for rewrite in rewrites if rewrite.direction == out]
        ends += [rewrite.before[:-1] for rewrite in rewrites if rewrite.direction == BACK[out]]
        clear = (n for end in ends for n in range(len(end) + 1) if {*end[:n]} <= {*here})
        corridor = [f"{name}.{n + 1}" for n in range(max([1, *clear]))]
        leads[named(beside(square, out)), BACK[out]] = ""  # A wall that stood here is out of sight.
        for near, far in pairwise([named(square), *corridor]):
            leads[near, out], leads[far, BACK[out]] = far, near
            puzzle.drawn[far], puzzle.values[far] = "empty", there
        outside, inside = {"agent": "outside", far: "empty"}, {"agent": "inside", far: agent}
        enter, leave = [f"enter:{name}"] * walks[BACK[out]], [f"leave:{name}"] * walks[out]
        puzzle.moves += (Move(m, {c: [v] for c, v in outside.items()}, inside) for m in enter)
        puzzle.moves += (Move(m, {c: [v] for c, v in inside.items()}, outside) for m in leave)
        puzzle.ways.append(Way(name, port, enter, leave, corridor=corridor))
        for word in {f"leak({name})", f"leak({port})"}:
            puzzle.atoms[word] = f"{puzzle.atoms.get(word, 'false')} or is(agent, leak.{name})"
    puzzle.drawn["agent"], puzzle.values["agent"] = "outside", ["outside", "inside"]
    puzzle.atoms["holds(agent, inside)"] = "not is(agent, outside)"


def machine(table: Table, folder: "Folder") -> Puzzle:
    """A system of one part, whose name is empty."""
    transitions = []
    for text in listed(table["transitions"]):
        source, arrow, target, entry, exit = re.findall(r"[\w.]+|<?->", text)
        transitions.append((source, entry, exit, target))
        transitions += [(target, exit, entry, source)] if arrow == "<->" else []
    lone = Machine(listed(table["ports"]), table["start"], list(dict.fromkeys(transitions)))
    puzzle = joined_up({"": lone}, [], {port: port for port in lone.ports})
    puzzle.atoms |= {f"in({state})": f"is(state, {state})" for state in puzzle.values["state"]}
    return puzzle


def system(table: Table, folder: "Folder") -> Puzzle:
    machines, figures, joins = dict[str, Machine](), dict[str, Gadget](), list[list[str]]()
    ends, settings = {}, {}  # For each port of a part as it is written, one of an innermost part.
    for part in table["parts"]:
        only_keys(part, "name gadget state mirrored")
        name, gadget = part["name"], Gadget(part["gadget"], folder)
        others = (each.get("parts", {}).get(name) for each in table.get("states", {}).values())
        plays, inner = from_states(gadget, part.get("state"), *filter(None, others)), gadget.puzzle
        is_odd = gadget.goal or plays.assumed or any(gadget.slips.values())
        require(not is_odd and none_found(leaking(plays)), f"{name} cannot be a part")
        if gadget.family == "system" and "checks" not in gadget.table:  # It is taken apart.
            figures |= {f"{name}.{own}": figure for own, figure in inner.figures.items()}
            joins += ([f"{name}.{end}", f"{name}.{place}"] for end, place in inner.place.items())
            cells = {f"{name}.{own}": each for own, each in inner.machines.items()}
            values = {state: position[:-1] for state, position in plays.starts.items()}
        else:
            lone, called = machine_of(plays)
            figures |= {name: gadget} if lone.start.startswith("#") else {}
            cells, inner = {name: lone}, Puzzle({}, [], open_at={port: port for port in lone.ports})
            values = {state: (called[position],) for state, position in plays.starts.items()}
        settings[name] = {state: dict(zip(cells, values[state], strict=True)) for state in values}
        first, *_ = settings[name].values()
        machines |= {cell: each._replace(start=first[cell]) for cell, each in cells.items()}
        for port in reversed(inner.open_at) if part.get("mirrored") else inner.open_at:
            ends[f"{name}.{port}"] = f"{name}.{inner.open_at[port]}"
    written = [[end.strip() for end in join.split("=")] for join in listed(table.get("joins"))]
    ports = {new: old.strip() for new, old in table.get("rename", {}).items()}
    used = {*chain(*written), *map(str.strip, listed(table.get("sealed"))), *ports.values()}
    if rest := {end: end for end in ends if end not in used}:
        ports = dict(sorted((ports | rest).items(), key=lambda port: list(ends).index(port[1])))
    joins += ([ends[end] for end in join] for join in written)
    puzzle = joined_up(machines, joins, {new: ends[old] for new, old in ports.items()})
    return replace(puzzle, figures=figures, settings=settings)


def joined_up(machines: dict[str, Machine], joins: list[list[str]], ports: Table) -> Puzzle:
    """A cell for the state of each part, and one for the agent's place, named by its least port."""
    ends = [f"{name}.{port}".lstrip(".") for name, each in machines.items() for port in each.ports]
    joined = defaultdict(list)
    for one, other in (pair for join in joins for pair in product(join, join)):
        joined[one].append(other)
    at = {end: min(reach([end], joined.__getitem__)) for end in ends}
    puzzle = Puzzle({}, [], machines=machines, place=at, open_at={p: at[ports[p]] for p in ports})
    for name, (_, start, transitions) in machines.items():
        cell, prefix = name or "state", f"{name}.".lstrip(".")
        puzzle.drawn[cell] = start
        puzzle.values[cell] = [*dict.fromkeys([start, *chain(*(t[::3] for t in transitions))])]
        choices = Counter(each[:3] for each in transitions)
        for source, entry, exit, target in transitions:
            move = f"{prefix}{entry}>{exit}" + f":{target}" * (choices[source, entry, exit] > 1)
            here, there = at[prefix + entry], at[prefix + exit]
            if (here, source) != (there, target):
                needs = {"agent": [here], cell: [source]}
                puzzle.moves.append(Move(move, needs, {"agent": there, cell: target}))
    at = at | {"outside": "outside"}
    puzzle.drawn["agent"], puzzle.values["agent"] = "outside", sorted({*at.values()})
    for port, place in puzzle.open_at.items():
        puzzle.ways.append(Way(port, port, [f"enter:{port}"], [f"leave:{port}"]))
        puzzle.moves.append(Move(f"enter:{port}", {"agent": ["outside"]}, {"agent": place}))
        puzzle.moves.append(Move(f"leave:{port}", {"agent": [place]}, {"agent": "outside"}))
    for word, places in [("holds(agent, ", at), ("at(", at | puzzle.open_at)]:
        puzzle.atoms |= {f"{word}{name})": f"is(agent, {places[name]})" for name in places}
    return puzzle


NOT_THE_RULES = "format title define states starts assume claims glued positions"
FAMILIES = {
    "rules": (rules, "cells moves values legal counts"),
    "grid": (grid, "board legend rules agent checks reserved"),
    "push-1": (grid, "board checks reserved"),
    "machine": (machine, "start transitions checks reserved"),
    "system": (system, "parts joins sealed rename checks reserved"),
}


# 3. Gadgets, and their plays ----------------------------------------------------------------------
class Step(NamedTuple):
    move: Move
    after: Position
    verb: str = ""  # "enter" or "leave", if the move shows at the ports,
    way: str = ""  # and where.


class Gadget:
    """While one of its `slips` applies, the file may say less than was meant."""

    def __init__(self, table: Table, folder: "Folder", puzzle: Puzzle | None = None) -> None:
        self.table, self.folder, self.family = table, folder, str(table["puzzle"]).strip().lower()
        make, keys = FAMILIES.get(self.family, (modelled, " ".join(table)))
        only_keys(table, f"puzzle goal ports {NOT_THE_RULES} {keys}")
        self.puzzle = puzzle = puzzle or make(table, folder)
        self.number = {cell: n for n, cell in enumerate(puzzle.drawn)}
        self.slips = dict.fromkeys(table.get("glued", {}).get("doubts", []), True)
        self.test, self.steps = cache(partial(predicate, atom=self.atom)), cache(self._steps)
        self.states: dict[str, dict[str, Position]] = {}  # The positions of each, by their labels.
        self.goal = table.get("goal", {}).get("reach") or puzzle.goal
        self.won = self.test(self.goal) if self.goal else lambda position: False
        self.ports = [] if self.family == "machine" else table.get("ports", [])
        # Only the checks pass through reserved ports, so they are made on a twin that has none.
        self.ways = {w.name: w for w in puzzle.ways if w.port not in listed(table.get("reserved"))}
        barred = {m for w in puzzle.ways if w.name not in self.ways for m in (*w.enter, *w.leave)}
        twin = {key: table[key] for key in table.keys() - {"reserved", "checks"}}
        self.unreserved: Gadget = Gadget(twin, folder, puzzle) if "reserved" in table else self
        only_keys(chain(*self.ports), "name vertices stubs inward neighbour")
        for port in (port for port in self.ports if "inward" in port):
            self.ways[port["name"]] = Way(port["name"], port["name"], inward=port["inward"])
        self.led_by = defaultdict(list)  # The moves and their other needs, by their first need.
        for move in (move for move in puzzle.moves if move.name not in barred):
            cell = next(iter(move.needs or move.sets))
            needs = [(self.number[cell], values) for cell, values in move.needs.items()]
            for value in move.needs.get(cell) or puzzle.values[cell]:
                self.led_by[self.number[cell], value].append((move, needs[1:]))
        self.name_the_states()
        self.is_sound: Test = postselection(self) if "checks" in table else bool

    def atom(self, name: str, *words: str) -> Test:
        if (written := f"{name}({', '.join(words)})") in self.puzzle.atoms:
            return self.test(self.puzzle.atoms[written])
        if words:
            is_plain = name in ("holds", "empty") and not self.puzzle.model
            is_known = name == "is" or (is_plain and words[0] not in self.puzzle.figures)
            require(is_known, f"the atom {written} is not known here", CannotTell)
            cell, value = self.number[words[0]], "empty" if name == "empty" else words[1]
            return lambda position: bool(position[cell] == value)
        if name in ("true", "false", "won"):
            self.slips[f"{name} is also a state"] = f"in({name})" in self.puzzle.atoms
            return self.test(self.goal) if name == "won" else lambda position: name == "true"
        if name in self.states:
            return self.positions_of([name]).__contains__
        return self.test(self.table["define"][name])

    def condition(self, table: Table, key: str) -> Test:
        return self.test(table[key]) if key in table else bool

    def positions_of(self, names: Iterable[str]) -> set[Position]:
        require(not self.puzzle.figures, "a part's states have no names here", CannotTell)
        return {position for name in names for position in self.states[name].values()}

    def changed(self, position: Position, sets: dict[str, str]) -> Position:
        return tuple(map(sets.get, self.puzzle.drawn, position))

    def _steps(self, position: Position) -> list[Step]:
        steps = {}
        for move, needs in chain(*(self.led_by[pair] for pair in spending(enumerate(position)))):
            if all(position[cell] in values for cell, values in needs):
                after, events = self.changed(position, move.sets), []
                for way, _, enter, leave, inward, _ in self.ways.values():
                    turn = inward and self.test(inward)(after) - self.test(inward)(position)
                    events += [("enter", way)] if move.name in enter or turn == 1 else []
                    events += [("leave", way)] if move.name in leave or turn == -1 else []
                require(len(events) < 2, "a move changes two ports at once")
                steps[move.name] = Step(move, after, *chain(*events))
        return list(steps.values())

    def play(self, position: Position, moves: Iterable[str]) -> list[Position]:
        """Where the moves lead, or nothing if one is illegal."""
        ends = [position]
        for move in moves:
            ends = [s.after for each in ends for s in self.steps(each) if s.move.name == move]
        return ends

    def moves_in(self, text: str) -> list[str]:
        """The text is moves, or else the places through which a bubble walks."""
        words, walks = text.split(), self.puzzle.model.get("walks")
        if walks and all([move.name] != words[:1] for move in self.puzzle.moves):
            return [walks.get(f"{here} {there}") for here, there in pairwise(words)]
        return words

    def legal_positions(self) -> Iterator[Position]:
        require(self.puzzle.model.get("legal", True), "model.json lists no positions", CannotTell)
        if self.puzzle.model:
            return (tuple(each.split()) for each in self.puzzle.model["legal"])
        legal = self.test(self.table["legal"]) if "legal" in self.table else self.puzzle.is_legal
        return filter(legal, spending(product(*self.puzzle.values.values())))

    def name_the_states(self) -> None:
        """`named` are those that the file speaks of. Each has all that neighbours make of it."""
        recipes, own = self.table.get("states", {}), self.family == "machine"
        bases: Table = {s: [(s, "outside")] for s in self.puzzle.values["state"]} if own else {}
        self.starts, self.named = [*list(bases)[:1], *recipes], [*bases, *recipes]
        if not own and {} not in recipes.values():  # Then the drawing is called "start".
            bases["start"] = self.made_by({}, {})
            self.starts = self.named = list(recipes or bases)
            said = json.dumps([self.table.get(key) for key in NOT_THE_RULES.split()[2:7]])
            is_meant = recipes and re.search(r'(?<![\w.])start(?![\w.]|":)', said)
            require(not is_meant, "name the drawing under [states], or else not at all", CannotTell)
        self.starts = listed(self.table.get("starts", self.starts))
        for name, recipe in recipes.items():
            bases[name] = self.made_by(recipe, bases)
        plays = [(p["name"], text) for p in self.ports for text in listed(p.get("neighbour"))]
        idle = set() if "glued" in self.table else set(plays)
        for name, positions in bases.items():
            labels = {p: f"{name}+{n}" if positions[1:] else name for n, p in enumerate(positions)}
            for position, (port, text) in ((each, play) for each in positions for play in plays):
                back = [self.puzzle.model["undo"].get(move) for move in self.moves_in(text)[::-1]]
                for after in self.play(position, self.moves_in(text)) + self.play(position, back):
                    idle -= {(port, text)} if name in self.named else set()
                    if after not in labels:
                        label = f"{labels[position]}+{port}"
                        labels[after] = label + f"#{len(labels)}" * (label in labels.values())
                        positions.append(after)
            self.states[name] = {label: position for position, label in labels.items()}
            self.slips[f"the state {name} cannot be played"] = not positions
        self.slips["a neighbour's play is legal in no named state"] = bool(idle)

    def made_by(self, recipe: Table, earlier: Table) -> list[Position]:
        """A state's positions before the neighbours play: one, unless edges are left open."""
        only_keys(recipe, "from play walk turn set parts")
        bases = earlier[recipe["from"]] if "from" in recipe else [(*self.puzzle.drawn.values(),)]
        for part, state in recipe.get("parts", {}).items():
            bases = [self.changed(bases[0], self.puzzle.settings[part][state])]
        terms = [*map(self.test, re.split(r"\sand\s", recipe.get("set", "true")))]
        options = [{}, *({c: v} for c, values in self.puzzle.values.items() for v in values)]
        for n in range(len(terms)):  # Each term that is false changes one cell.
            tries = [map(partial(self.changed, base), options) for base in bases]
            bases = [next(p for p in each if all(t(p) for t in terms[n::-1])) for each in tries]
        if (loose := self.puzzle.model.get("open")) and "from" not in recipe:
            fixed = [(n, bases[0][n]) for cell, n in self.number.items() if cell not in loose]
            meeting = filter(self.condition(recipe, "set"), self.legal_positions())
            bases = [each for each in meeting if all(each[n] == value for n, value in fixed)]
        moves = " ".join(listed(recipe.get("play"))).split() + self.moves_in(recipe.get("walk", ""))
        if turn := recipe.get("turn"):  # The way in, once round the cycle, and back out.
            way_in, cycle = (half.split() for half in turn.split("|" if "|" in turn else None, 1))
            moves = self.moves_in(" ".join([*way_in, *cycle, cycle[0], *way_in[::-1]]))
        return [end for base in bases for end in self.play(base, moves)]


class Plays:
    """Those that a gadget's assumptions and checks, and a claim's narrowing `keys`, leave."""

    def __init__(self, gadget: Gadget, keys: Table) -> None:
        self.gadget, without, shut = gadget, listed(keys.get("without")), listed(keys.get("closed"))
        self.assumed = [a for a in gadget.table.get("assume", []) if a["name"] not in without]
        only_keys(chain(*self.assumed), "name when next forbid always")
        self.closed = {w.name for w in gadget.ways.values() if w.name in shut or w.port in shut}
        # The corridor of a closed port is filled in.
        self.walls = {cell for way in self.closed for cell in gadget.ways[way].corridor}
        self.promised = [gadget.condition(each, "always") for each in self.assumed]
        self.promised += [] if "checks" in without else [gadget.is_sound]
        self.kept = [gadget.condition(keys, "while"), *self.promised]
        self.kept += (gadget.test(f"is({cell}, empty)") for cell in self.walls)
        self.barred: Callable[[Position, Step], Any] = lambda position, step: False
        self.steps, anywhere = cache(self._steps), listed(keys.get("from")) == ["any position"]
        require(not (anywhere and gadget.puzzle.figures), "a part's states are unknown", CannotTell)
        self.has_named_starts = not (anywhere or gadget.puzzle.model.get("open"))
        self.names = [] if anywhere else listed(keys.get("from", gadget.starts))
        labels = {p: str(n) for n, p in enumerate(gadget.legal_positions() if anywhere else ())}
        for label, position in (pair for n in self.names for pair in gadget.states[n].items()):
            labels.setdefault(position, label)
        picks = gadget.condition(keys, "start")
        self.starts = {labels[each]: each for each in labels if picks(each) and self.keeps(each)}

    def keeps(self, position: Position) -> bool:
        return all(test(position) for test in self.kept)

    def _steps(self, position: Position) -> list[Step]:
        steps = [s for s in self.gadget.steps(position) if not self.barred(position, s)]
        steps = [s for s in steps if s.way not in self.closed and not self.walls & {*s.move.needs}]
        for each in self.assumed:
            if "always" not in each and self.gadget.condition(each, "when")(position):
                moves = move_names(each.get("next") or each["forbid"])
                steps = [step for step in steps if (step.move.name in moves) == ("next" in each)]
        return [step for step in steps if self.keeps(step.after)]

    def positions(self) -> Iterator[Position]:
        found = search(self.starts.values(), lambda p: (step.after for step in self.steps(p)))
        return (position for position, _ in found)

    def ever_make(self, moves: Any, when: Test) -> bool:
        """Whether they reach a position where `when` holds and, if any are named, one is legal."""
        legal = ({step.move.name for step in self.steps(p)} for p in self.positions() if when(p))
        return any(not moves or move_names(moves) & each for each in legal)

    def one_by_one(self) -> list["Plays"]:
        return [self.but(starts={label: start}) for label, start in self.starts.items()]

    def but(self, **changes: Any) -> "Plays":
        other = copy(self)
        vars(other).update(changes, steps=cache(other._steps))
        return other


def unrestricted(gadget: Gadget, starts: dict[str, Position]) -> Plays:
    return Plays(gadget, {"without": "checks"}).but(starts=starts, assumed=[], kept=[])


def from_states(gadget: Gadget, *states: str | None) -> Plays:
    """The plays of a part, or of what is simulated. A state is by default its first."""
    plays = Plays(gadget, {})
    starts = {name: gadget.states[name][name] for name in (s or gadget.starts[0] for s in states)}
    require(all(map(plays.keeps, starts.values())), "it starts broken, or against its assumptions")
    return plays.but(starts=starts)


# 4. Questions about plays -------------------------------------------------------------------------
class Question(NamedTuple):
    """Is there a play that ends where `sought` holds? The claim needs one if it is `wanted`.

    A node is a position and what is remembered of the play. `first` gives each thing that may be
    remembered at a start, and `remember` each thing after a step.
    """

    plays: Plays
    sought: Callable[[Position, Any], Any]
    wanted: bool = False
    remember: Callable[[Any, Position, Step], Iterable[Any]] = lambda memory, *_: [memory]
    first: Callable[[str], Iterable[Any]] = lambda label: [None]
    gate: Table | None = None  # See `gates`, if it is about traversals.

    def nodes(self, start: Position | None = None) -> list[tuple[Position, Any]]:
        starts = [pair for pair in self.plays.starts.items() if start in (None, pair[1])]
        return [(position, memory) for label, position in starts for memory in self.first(label)]

    def after(self, node: tuple[Position, Any], move: str = "") -> Iterator[tuple[Position, Any]]:
        for step in self.plays.steps(node[0]):
            # A state that begins with # has another name in the prover, so its name is not heeded.
            bare = (re.sub(r":#?[\w.]+$| \(.*", "", name) for name in (move, step.move.name))
            if move in ("", step.move.name) or ("'#" in str(step.move) and len({*bare}) == 1):
                yield from ((step.after, each) for each in self.remember(node[1], node[0], step))

    def has_play(self, bound: float = inf) -> bool:
        """Whether there is such a play, of no more moves than this."""
        near = takewhile(lambda found: found[1] <= bound, search(self.nodes(), self.after))
        return any(self.sought(*node) for node, _ in near)

    def is_answered_by(self, start: str, moves: list[str]) -> bool:
        """A start that is no named position, as with "any position", may be any of the starts."""
        positions = (each[start] for each in self.plays.gadget.states.values() if start in each)
        nodes = set(self.nodes(next(positions, None)))
        for move in moves:
            nodes = {after for node in nodes for after in self.after(node, move)}
        return any(self.sought(*node) for node in nodes)


def reaching(plays: Plays, test: Test, wanted: bool = False) -> Question:
    return Question(plays, lambda position, _: test(position), wanted)


def leaking(plays: Plays) -> list[Question]:
    has_corridors = any(way.corridor for way in plays.gadget.ways.values())
    return [reaching(plays, lambda p: p[-1].startswith("leak."))] if has_corridors else []


def none_found(questions: Iterable[Question], bound: float = inf) -> bool:
    return not any(each.has_play(bound) for each in questions)


def unmatched(ours: Plays, theirs: Plays, partners: Any = None) -> Question:
    """A play of ours whose events, or whose win, they cannot match from our start's partners.

    It remembers every position that they might be in. By default all their starts are partners.
    """

    @cache
    def answered(known: frozenset[Position], event: Any = ("", "")) -> frozenset[Position]:
        steps = (step for position in known for step in theirs.steps(position))
        now = (step.after for step in steps if step[2:] == event) if any(event) else known
        return reach(now, lambda p: (step.after for step in theirs.steps(p) if not step.verb))

    def is_lost(position: Position, known: frozenset[Position]) -> bool:
        return not known or (ours.gadget.won(position) and not any(map(theirs.gadget.won, known)))

    def first(label: str) -> list[Any]:
        return [answered(frozenset(partners(label) if partners else theirs.starts.values()))]

    return Question(ours, is_lost, False, lambda known, _, step: [answered(known, step[2:])], first)


def gates(gadget: Gadget, names: Iterable[str] = ()) -> dict[str, str]:
    """For each way, where traversals begin and end: at its port, unless a way of that is named."""
    apart = {gadget.ways[name].port for name in names if name in gadget.ways}
    return {way.name: way.name if way.port in apart else way.port for way in gadget.ways.values()}


def traversed(plays: Plays, gate: Table, known: Iterable[Position], entry: str) -> Table:
    """For each exit, the positions in which a traversal from `entry` can leave the gadget.

    It may take any number of visits, none included, if each begins where the last one ended.
    """

    def following(spot: tuple[Position, str | None]) -> Iterator[tuple[Position, str | None]]:
        for step in plays.steps(spot[0]):
            if spot[1] == (gate[step.way] if step.verb == "enter" else None):
                yield step.after, gate[step.way] if step.verb == "leave" else None

    spots = reach([(position, entry) for position in known], following)
    return {exit: frozenset(p for p, at in spots if at == exit) for exit in gate.values()}


def unsimulated(ours: Plays, gate: Table, theirs: Plays, their_gate: Table) -> Question:
    """As `unmatched`, for traversals. During a visit it remembers the entry too."""
    answers = cache(partial(traversed, theirs, their_gate))

    def remember(memory: tuple[Any, str], before: Position, step: Step) -> list[tuple[Any, str]]:
        if step.verb == "leave":
            return [(answers(*memory)[gate[step.way]], "")]
        return [(memory[0], gate[step.way]) if step.verb else memory]

    first = frozenset(theirs.starts.values()), ""
    return Question(ours, lambda _, memory: not memory[0], False, remember, lambda _: [first], gate)


def making(plays: Plays, texts: list[str], wanted: bool = False, gate: Any = None) -> Question:
    """A play that makes these traversals. It remembers how many are done, and where it stands."""
    pattern = [re.findall(r"[\w.]+", text) if ">" in text else [] for text in texts]  # [] is "..."
    gate, whole = gate or gates(plays.gadget, chain(*pattern)), (len(pattern), None)

    def fitting(names: list[str]) -> set[str]:
        ways = (way for way in plays.gadget.ways.values() if names[:1] in ([], [way.port]))
        return {*names[:1]} & {*gate.values()} or {gate[way.name] for way in ways}

    def ready_for(done: int) -> set[Any]:
        entries = fitting(pattern[done]) if done < len(pattern) else ()
        return {memory for entry in entries for memory in standing(done, entry)} or {whole}

    def standing(done: int, at: str) -> set[Any]:
        return {(done, at), *(ready_for(done + 1) if at in fitting(pattern[done][1:]) else ())}

    def remember(memory: Any, before: Position, step: Step) -> Iterable[Any]:
        done, at = memory
        if step.verb == "leave":
            return standing(done, gate[step.way]) if pattern[done] else ready_for(done)
        return [(done, None)] if at == (gate[step.way] if step.verb else None) else []

    require(all(fitting(item[n:]) for item in pattern for n in (0, 1)), "a port is unknown")
    return Question(plays, lambda _, m: m == whole, wanted, remember, lambda _: ready_for(0), gate)


def postselection(gadget: Gadget) -> Test:
    """Whether the agent can still leave the gadget in a position that passes its checks."""
    starts = {label: p for each in gadget.states.values() for label, p in each.items()}
    plays, earlier = unrestricted(gadget, starts), defaultdict(list)
    if not none_found(leaking(plays)):
        gadget.slips["its checks mean nothing while it can leak"] = True
        return bool
    for position in plays.positions():
        for step in plays.steps(position):
            earlier[step.after].append(position)
    resting = set(filter(gadget.test(gadget.puzzle.away), plays.positions()))
    checks = making(unrestricted(gadget.unreserved, {}), listed(gadget.table["checks"]))
    trials = {p: checks._replace(plays=checks.plays.but(starts={"": p})) for p in resting}
    leaks = (t._replace(sought=lambda p, _: p[-1].startswith("leak.")) for t in trials.values())
    require(none_found(leaks), "making the checks can cause a leak")
    passing = {position for position in resting if trials[position].has_play()}
    sound = reach(passing, earlier.__getitem__)
    require(resting & sound == passing, "a broken state can be mended")
    return sound.__contains__


def machine_of(plays: Plays) -> tuple[Machine, dict[Position, str]]:
    """What a part stands for, and the state of that for each of the part's positions at rest."""
    gadget, (start, *_), gate = plays.gadget, plays.starts.values(), gates(plays.gadget)
    if (lone := gadget.puzzle.machines.get("")) and gadget is gadget.unreserved:
        kept = [t for t in lone.transitions if all(plays.keeps((s, "outside")) for s in t[::3])]
        return Machine(lone.ports, start[0], kept), {p: p[0] for p in plays.starts.values()}
    resting = filter(gadget.test(gadget.puzzle.away), plays.positions())
    name, transitions = {position: f"#{n}" for n, position in enumerate(resting)}, []
    for source, entry in product(name, {*gate.values()}):
        for exit, targets in traversed(plays, gate, [source], entry).items():
            transitions += [(name[source], entry, exit, name[target]) for target in targets]
    return Machine(port_order(gadget, gate), name[start], transitions), name


# 5. What each claim means -------------------------------------------------------------------------
NARROWING = "from start while closed without"
# The keys that each kind of claim may have. One that has none is not about the gadget's own plays.
KINDS = dict.fromkeys(["reachable", "progress", "rest", "implements", "possible_in"], NARROWING)
KINDS |= dict.fromkeys(["behaves_as", "possible", "impossible"], NARROWING)
KINDS |= {"dead_end": f"{NARROWING} when may_leave", "never_useful": f"{NARROWING} when"}
KINDS |= {"never": f"{NARROWING} on_the_way_to", "simulates": f"{NARROWING} any_order"}
KINDS |= {"meets": "", "planar": "", "valid_vertices": ""}


class Meaning:
    """A claim is true if it has no `faults`, and all its `questions` come out as it needs.

    It is proved only if, besides, it is not `vacuous` and has no `slips`. Each of these three says
    of some reasons whether they apply. `examples` are plays that may show a fault. If the claim
    `compares`, a leak refutes it. Otherwise a leak leaves it open, unless plays decide it.
    """

    def __init__(self, gadget: Gadget, claim: Table) -> None:
        (kind,) = claim.keys() & KINDS.keys()
        only_keys(claim, f"name {kind} {KINDS[kind]}")
        self.gadget, self.claim, self.plays = gadget, claim, (plays := Plays(gadget, claim))
        self.faults, self.vacuous, self.slips = Table(), Table(), Table()
        self.examples, self.leaks = list[Question](), list[Question]()
        has_machine = kind == "implements" and isinstance(claim[kind], dict)
        self.compares = has_machine or kind in ("possible_in", "behaves_as", "simulates", "meets")
        if KINDS[kind]:
            self.note_lost_starts(plays, claim, "machine" if has_machine else kind)
        is_chosen = claim.keys() & {"from", "start"} or "starts" in gadget.table
        if kind in ("simulates", "possible", "impossible") and not is_chosen:
            plays.starts = {k: p for k, p in plays.starts.items() if k == gadget.starts[0]}
        self.vacuous["no start is legal"] = is_empty = KINDS[kind] and not plays.starts
        self.questions = [] if is_empty and has_machine else list(self.asked_by(kind, claim[kind]))
        if KINDS[kind]:
            self.note_idle_conditions(kind)
            self.note_side(plays)

    def note_side(self, plays: Plays) -> None:
        self.leaks += leaking(plays)
        self.slips |= {reason: True for reason, applies in plays.gadget.slips.items() if applies}
        if plays.closed and plays.gadget.puzzle.needs_wall:
            self.slips["a closed port may or may not be the wall that a rule needs"] = True

    def asked_by(self, kind: str, said: Any) -> Iterable[Question]:
        gadget, plays = self.gadget, self.plays
        match kind:
            case "never" if "on_the_way_to" in self.claim:  # It remembers having passed `said`.
                bad, aim = gadget.test(said), gadget.test(self.claim["on_the_way_to"])
                self.vacuous["no play gets there"] = not plays.ever_make(None, aim)
                seen = Question(plays, lambda now, was: aim(now) and (was or bad(now)))
                return [seen._replace(remember=lambda was, before, _: [was or bad(before)])]
            case "never" | "reachable":
                return [reaching(plays, gadget.test(said), wanted=kind == "reachable")]
            case "progress":
                return [reaching(each, gadget.test(said), True) for each in plays.one_by_one()]
            case "rest":
                rests, positions = gadget.test(said), gadget.positions_of(gadget.named)
                self.vacuous["it is never at rest"] = not plays.ever_make(None, rests)
                return [reaching(plays, lambda p: rests(p) and p not in positions)]
            case "possible":
                return [making(each, listed(said), True) for each in plays.one_by_one()]
            case "impossible":
                return [making(plays, listed(said))]
            case "never_useful":
                without = plays.but(barred=self.the_move(said))
                return [unmatched(plays, without, lambda label: [plays.starts[label]])]
            case "dead_end":
                return [self.dead_end(said)]
            case "implements":
                return self.machine(said) if isinstance(said, dict) else self.changes(listed(said))
            case "possible_in" | "behaves_as":
                return self.comparison(said, ways=2 if kind == "behaves_as" else 1)
            case "simulates":
                return self.simulates(said)
            case "meets":
                return Contract(said, self).questions()
        require(said is True, "that claims nothing")
        self.faults["it is not so"] = not (is_planar if kind == "planar" else is_valid)(gadget)
        return []

    def note_lost_starts(self, plays: Plays, keys: Table, kind: str = "") -> None:
        """The states where play should start and cannot. Only `start` may pick among them."""
        for name in plays.names:
            positions = plays.gadget.states[name].values()
            picked = list(filter(plays.gadget.condition(keys, "start"), positions))
            is_needed = kind in ("progress", "possible", "simulates", "machine")
            is_needed |= not any(all(test(p) for test in plays.promised) for p in picked)
            is_left = not {*plays.starts.values()}.isdisjoint(positions)
            if is_left and kind == "machine" and "from" not in keys:
                break
            if not is_left and ("from" in keys or (picked and is_needed)):
                self.slips[f"the state {name} is ruled out"] = True

    def note_idle_conditions(self, kind: str) -> None:
        gadget, plays, starts = self.gadget, self.plays, self.plays.starts.values()
        is_frozen = any(map(gadget.steps, starts)) and not any(map(plays.steps, starts))
        self.vacuous["every first move is forbidden"] = is_frozen and kind != "reachable"
        whole = Plays(gadget, {"without": self.claim.get("without")})
        whole.starts = plays.starts | whole.starts
        for each in plays.assumed if kind not in ("reachable", "progress", "possible") else ():
            is_met = whole.ever_make(each.get("next"), gadget.condition(each, "when"))
            self.vacuous[f"no play meets the assumption {each['name']}"] = not is_met

    def the_move(self, move: str) -> Callable[[Position, Step], bool]:
        when = self.gadget.condition(self.claim, "when")
        self.vacuous["the move is never made"] = not self.plays.ever_make(move, when)
        return lambda before, step: step.move.name in move_names(move) and when(before)

    def dead_end(self, move: str) -> Question:
        """A play may pick any use of the move. Then it remembers the position before it, and
        whether the bubble has escaped, until the bubble is back where it was."""
        is_the_move, walker = self.the_move(move), self.gadget.puzzle.walker
        require(walker, "there is no lone bubble")
        allowed = {*listed(self.claim.get("may_leave"))}
        exits = {w.name for w in self.gadget.ways.values() if w.leave and allowed.isdisjoint(w[:2])}

        def is_back(position: Position, before: Position) -> bool:
            return [value == walker for value in position] == [value == walker for value in before]

        def remember(memory: Any, before: Position, step: Step) -> list[Any]:
            escapes = step.verb == "leave" and step.way in exits
            if memory is None:
                return [None, (before, escapes)] if is_the_move(before, step) else [None]
            return [] if is_back(before, memory[0]) else [(memory[0], escapes)]

        def is_astray(now: Position, memory: Any) -> Any:
            return memory and (memory[1] or (is_back(now, memory[0]) and now != memory[0]))

        return Question(self.plays, is_astray, False, remember)

    def changes(self, texts: list[str]) -> Iterator[Question]:
        """`implements` with a list. A play remembers the last watched position that it has left."""
        gadget, plays, changes = self.gadget, self.plays, []
        for text in texts:
            change, *when = re.split(r"\sif\s", text, maxsplit=1)
            pairs = list(product(*(re.findall(r"[\w.]+", side) for side in change.split("->"))))
            pairs += [(b, a) for a, b in pairs if "<->" in change]
            changes += [(a, b, gadget.test(when[0]) if when else bool) for a, b in pairs]
        groups = {name: gadget.positions_of([name]) for change in changes for name in change[:2]}
        watched = {position: name for name in groups for position in groups[name]}
        self.vacuous["two states are alike"] = len(watched) < sum(map(len, groups.values()))

        def is_unlisted(now: Position, last: Any) -> Any:
            change = last and now in watched and (watched[last], watched[now])
            is_listed = any(change == (a, b) and test(last) for a, b, test in changes)
            return change and change[0] != change[1] and not is_listed

        yield Question(plays, is_unlisted, False, lambda last, p, _: [p if p in watched else last])
        for source, target, test in changes:
            if not (ready := [p for p in groups[source] if test(p) and plays.keeps(p)]):
                self.vacuous[f"{source} -> {target} has nowhere to start"] = True
            for start in ready if source != target else ():
                others = watched.keys() - {start} - groups[target]
                direct = plays.but(starts={"": start}, barred=lambda _, s, o=others: s.after in o)
                yield reaching(direct, groups[target].__contains__, True)

    def machine(self, table: Table) -> list[Question]:
        """`implements` with a machine, which is played as a puzzle with a move for each event."""
        only_keys(table, "start transitions")
        puzzle, at = Puzzle({"q": f"#{table['start']}"}, [], goal="false"), Table()
        for n, text in enumerate(listed(table["transitions"])):
            source, target, *events = re.split(r"\s*(?:->|:|,)\s*", " ".join(text.split()))
            stops = [f"#{source}", *(f"#{n}#{k}" for k in range(1, len(events))), f"#{target}"]
            for event, (a, b) in zip(events, pairwise(stops), strict=True):
                if event == "win":
                    puzzle.goal += f" or is(q, {a})"
                else:
                    puzzle.moves.append(Move(name := f"{event} ({a} {b})", {"q": [a]}, {"q": b}))
                    at.setdefault(event[6:], {"enter": [], "leave": []})[event[:5]].append(name)
        puzzle.ways += (Way(way, way, moves["enter"], moves["leave"]) for way, moves in at.items())
        theirs = Plays(Gadget({"puzzle": "events"}, self.gadget.folder, puzzle), {})
        both = [[unmatched(p, theirs), unmatched(theirs, p)] for p in self.plays.one_by_one()]
        if len({*listed(self.claim.get("from"))}) > 1 or not self.plays.has_named_starts:
            self.slips["it has no first start"], self.examples = both[1:], [*chain(*both[1:])]
        return both[0]

    def other_side(self, keys: Table) -> tuple[Plays, bool]:
        """Its plays, and whether its starts are just the claim's own, moved on by `after`."""
        only_keys(keys, f"{NARROWING} after gadget name itself")
        gadget = Gadget(keys["gadget"], self.gadget.folder) if "gadget" in keys else self.gadget
        # This gadget inherits two of the claim's keys, unless it gives an empty list.
        both = [k for k in ("closed", "without") if gadget is self.gadget and keys.get(k) != []]
        inherited = {key: listed(self.claim.get(key)) + listed(keys.get(key)) for key in both}
        theirs = Plays(gadget, keys | inherited)
        self.slips["it is compared with itself"] = keys.get("itself")
        if keys.keys() & {"gadget", "from", "start"}:
            self.note_lost_starts(theirs, keys)
            return theirs, False
        moves, starts = gadget.moves_in(keys.get("after", "")), self.plays.starts
        moved = {k: p for k in starts for p in gadget.play(starts[k], moves) if theirs.keeps(p)}
        return theirs.but(starts=moved if len(moved) == len(starts) else {}), True

    def comparison(self, keys: Table, ways: int) -> Iterator[Question]:
        ours, (theirs, is_moved) = self.plays, self.other_side(keys)
        self.vacuous["the other side has no start"] = not theirs.starts
        self.note_side(theirs)
        for one, other in [(ours, theirs), (theirs, ours)][: ways if theirs.starts else 0]:
            if is_moved or (ours.has_named_starts and theirs.has_named_starts):
                yield unmatched(one, other, partial(partners, one, other))
                continue
            for alone in one.one_by_one():  # Each needs one partner that answers for all its plays.
                starts = partners(one, other, min(alone.starts), by_name=False)
                options = [other.but(starts={"": start}) for start in starts]
                tests = [[unmatched(alone, o), unmatched(o, alone)][:ways] for o in options]
                if not any(map(none_found, tests)):
                    self.faults["a start has no partner"] = True
                    self.examples += chain(*tests)

    def simulates(self, keys: Table) -> Iterator[Question]:
        gadget, ours = self.gadget, self.plays
        if "gadget" not in keys:  # A machine that is written out, by default on our own ports.
            ports = keys.get("ports") or port_order(gadget, gates(gadget))
            keys = {"gadget": {"puzzle": "machine", "ports": ports} | keys}
        only_keys(keys, "gadget name state rename")
        theirs = from_states(other := Gadget(keys["gadget"], gadget.folder), keys.get("state"))
        our_name = {their: our for our, their in keys.get("rename", {}).items()}
        names = [*our_name, *gates(gadget).values()]
        their_gate = {way: our_name.get(gate, gate) for way, gate in gates(other, names).items()}
        gate = gates(gadget, their_gate.values())
        require({*gate.values()} == {*their_gate.values()}, "the two sides have different ports")
        require(not (gadget.goal or other.goal), "no traversal shows a goal")
        if not self.claim.get("any_order"):
            orders = port_order(gadget, gate), port_order(other, their_gate)
            self.faults["the ports go round differently"] = not same_order(*orders)
        self.note_side(theirs)
        yield unsimulated(ours, gate, theirs, their_gate)
        yield from (unsimulated(theirs, their_gate, each, gate) for each in ours.one_by_one())


def partners(one: Plays, other: Plays, label: str, by_name: bool = True) -> list[Position]:
    """The starts that may answer for this one: its namesake, or else any. Where starts have no
    names, or a port is a predicate, that is any whose ports are in or out alike."""
    if by_name and one.starts.keys() == other.starts.keys():
        return [other.starts[label]]
    ours, theirs, found = one.gadget, other.gadget, list(other.starts.values())
    has_predicates = any("inward" in port for port in ours.ports + theirs.ports)
    if has_predicates or not (one.has_named_starts and other.has_named_starts):
        for way in (ours.ways.keys() & theirs.ways.keys()) - (one.closed & other.closed):
            if (here := ours.ways[way].inward) and (there := theirs.ways[way].inward):
                is_in = ours.test(here)(one.starts[label])
                found = [start for start in found if theirs.test(there)(start) == is_in]
    return found


# 6. Contracts -------------------------------------------------------------------------------------
# For each kind of port in a contract: what can happen there, in which state, and the next state.
CHANGES = {
    "opening": ["enter open open", "leave open open"],
    "signal": ["enter outward inward", "leave inward outward"],
    "entrance": ["enter unused used", "leave used unused"],
    "exit": ["leave unused used", "enter used unused"],
    "joint": ["take free held", "release held free", "lock free locked", "unlock locked free"],
}
CHANGES["joint"] += ["leave held dip_out", "enter dip_out held"]
CHANGES["joint"] += ["enter locked dip_in", "leave dip_in locked"]
# All that a contract knows: its true atoms, such as "locked(top)", and IN if the agent is inside.
Stage = frozenset[str]
IN = "(inside)"


class Contract:
    def __init__(self, table: Table, meaning: Meaning) -> None:
        keys = "format contract title planar valid_vertices start points_in_unless ports facts"
        only_keys(table, f"{keys} promises guarantees possible")
        self.table, self.meaning, self.gadget = table, meaning, meaning.gadget
        self.ports = {port["name"]: port for port in table["ports"]}
        self.joints: Table = {}  # For each, its u and w, and the gadget's own vertex beside w.
        usual = {name: CHANGES[port["kind"]][0].split()[1] for name, port in self.ports.items()}
        self.first = frozenset(f"{self.ports[n].get('start', usual[n])}({n})" for n in usual)
        self.broken, self.onward = cache(self._broken), cache(lambda at: dict(self._onward(at)))

    def questions(self) -> Iterator[Question]:
        gadget, table, faults = self.gadget, self.table, self.meaning.faults
        puzzle, ours = gadget.puzzle, list(dict.fromkeys(gates(gadget).values()))
        vertices = [*chain(*puzzle.model.get("vertices", {}).values())]
        is_shared = gadget.family.endswith("subway-shuffle") and len({*vertices}) < len(vertices)
        said = [rule.get("forbid") for rule in table.get("guarantees", [])]
        said += [demand["play"] for demand in table.get("possible", [])]
        faults["its ports differ"] = {*ours} != {*self.ports} or is_shared
        faults["its goal differs"] = ("win" in chain(*map(listed, said))) != bool(gadget.goal)
        faults["it needs one bubble"] = puzzle.model.get("walks") and not puzzle.walker
        faults["it cannot start so"] = any(faults.values()) or not (starts := self.starts())
        if any(faults.values()):
            return
        is_in_order = same_order(ours, [*self.ports], may_mirror=not self.joints)
        faults["it is not planar"] = table.get("planar") and not (is_in_order and is_planar(gadget))
        faults["a vertex is invalid"] = table.get("valid_vertices") and not is_valid(gadget)
        plays = unrestricted(gadget, starts)
        has_special = puzzle.ways and "special(outside)" in puzzle.atoms

        def is_breach(position: Position, stage: Stage | None) -> Any:
            if stage is None or (has_special and gadget.test("special(outside)")(position)):
                return True
            return gadget.won(position) and self.broken("guarantees", stage, "win", stage)

        yield Question(plays, is_breach, False, self.remember, lambda _: [self.first])
        for demand, alone in product(table.get("possible", []), plays.one_by_one()):
            yield self.showing(demand, alone)
        self.meaning.leaks += leaking(plays)
        self.note_if_idle(plays)

    def starts(self) -> dict[str, Position]:
        """The first named state that fits, once the neighbours have locked or unlocked joints."""
        gadget, wanted = self.gadget, [self.as_it_starts(*port) for port in self.ports.items()]
        wanted += ["empty(outside)"] if "empty(outside)" in gadget.puzzle.atoms else []
        ways = chain(*((f"{u} {w}", f"{w} {u}") for u, w, _ in self.joints.values()))
        plays = [gadget.moves_in(f"outside {way} outside") for way in ways]
        for name in [*gadget.starts, *gadget.states] if all(wanted) else ():
            firsts = gadget.states[name].values()
            turned = reach(firsts, lambda p: chain(*(gadget.play(p, moves) for moves in plays)))
            if found := list(filter(gadget.test(" and ".join(wanted)), turned)):
                return {str(n): position for n, position in enumerate(found)}
        return {}

    def as_it_starts(self, name: str, port: Table) -> str:
        """A predicate, or nothing if the gadget's port is not of the kind."""
        kind, model, way = port["kind"], self.gadget.puzzle.model, self.gadget.ways.get(name)
        if kind in ("opening", "signal"):
            is_coloured = port.get("colour") in (None, model.get("colours", {}).get(name))
            if not way or bool(way.inward) != (kind == "signal") or not is_coloured:
                return ""
            return ("not " if port.get("start") == "outward" else "") + f"({way.inward or 'true'})"
        if self.gadget.family != "oriented-subway-shuffle" or not model["vertices"].get(name):
            return ""
        vertices = model["vertices"][name][:: -1 if port.get("first") == "w" else 1]
        edges = [*model["edges"], *([b, a, colour] for a, b, colour in model["edges"])]
        around = [sorted((colour, b) for a, b, colour in edges if a == v) for v in vertices]
        own = [b for each in around for _, b in each if b not in (*vertices, "outside")]
        if kind != "joint":
            is_door = vertices[0] not in model["cells"] and around == [[("orange", *own[:1])]]
            arrow = [*own, *vertices][:: 1 if kind == "entrance" else -1]
            return f"points({', '.join(arrow)})" if is_door else ""
        if len(vertices) != 2 or len(own) != 2 or not model["cells"].keys() >= {*own}:
            return ""
        (u, w), (by_u, by_w), stub = vertices, own, ("purple", "outside")
        shapes = [[("orange", w), ("purple", by_u), stub], [("orange", u), ("purple", by_w), stub]]
        self.joints[name] = u, w, by_w
        free = [(w, u), (u, by_u), (by_w, w), (u, "outside"), ("outside", w)]
        turned = {"free": (), "held": (0, 1, 2), "locked": (0, 3, 4)}[port["start"]]
        arrows = [arrow[::-1] if n in turned else arrow for n, arrow in enumerate(free)]
        atoms = ["holds({}, orange) and holds({}, purple)".format(*arrows[0])]
        atoms += (f"points({tail}, {head})" for tail, head in arrows)
        return " and ".join(atoms) if around == list(map(sorted, shapes)) else ""

    def event(self, stage: Stage, step: Step) -> str:
        """At a joint, it depends on whose side the bubble is on."""
        for name, (u, w, by_w) in self.joints.items():
            if IN in stage:
                verbs = {f"{w}>{u}": "take", f"{u}>{w}": "release", f"outside>{w}": "leave"}
                verbs |= {f"{w}>{by_w}": "leave"} if f"dip_in({name})" in stage else {}
            else:
                verbs = {f"{w}>{u}": "lock", f"{u}>{w}": "unlock", f"{by_w}>{w}": "enter"}
                verbs |= {f"{w}>outside": "enter"} if f"dip_out({name})" in stage else {}
            if verb := verbs.get(step.move.name.rstrip("*")):
                return f"{verb} {name}"
        return f"{step.verb} {step.way}" if step.way in self.ports else ""

    def _onward(self, stage: Stage) -> Iterator[tuple[str, Stage]]:
        """Each event that the ports and the neighbours' promises allow, and the next stage."""
        for name, port in self.ports.items():
            for verb, old, new in map(str.split, CHANGES[port["kind"]]):
                event, has_agent = f"{verb} {name}", port["kind"] != "signal"
                after = stage - {f"{old}({name})"} | {f"{new}({name})"}
                after ^= {IN} if has_agent and verb in ("enter", "leave") else set()
                for fact, keys in self.table.get("facts", {}).items():
                    after |= {fact} if event in listed(keys.get("on")) else set()
                    after -= {fact} if event in listed(keys.get("off")) else set()
                is_due = not has_agent or (verb in ("take", "release", "leave")) == (IN in stage)
                is_excused = IN not in stage and self.broken("promises", stage, event, after)
                if f"{old}({name})" in stage and is_due and not is_excused:
                    yield event, after

    def _broken(self, key: str, before: Stage, event: str, after: Stage) -> Any:
        """The first promise or guarantee that the event breaks. `it` stands for each of `each`."""

        def atom(name: str, port: str = "") -> Test:
            word = f"{name}({it if port == 'it' else port})" if port else name
            return lambda stage: word == "true" or word in stage

        for rule in self.table.get(key, []):
            only_keys(rule, "name each when next forbid always")
            for it in listed(rule.get("each", "it")):
                texts = listed(rule.get("next") or rule.get("forbid"))
                events = [" ".join(it if w == "it" else w for w in text.split()) for text in texts]
                is_barred = event not in (*events, "win") if "next" in rule else event in events
                when, always = (predicate(rule.get(k, "true"), atom) for k in ("when", "always"))
                if (is_barred and when(before)) or (always(before) and not always(after)):
                    return rule["name"]
        return None

    def remember(self, stage: Stage, before: Position, step: Step) -> list[Stage | None]:
        """A play remembers its stage, or None once it has broken a guarantee."""
        if not (event := self.event(stage, step)):
            return [stage]
        if (after := self.onward(stage).get(event)) is None:
            return []
        return [None if self.broken("guarantees", stage, event, after) else after]

    def showing(self, demand: Table, plays: Plays) -> Question:
        """It remembers its stage, the steps that are still to come, and the door of a visit."""
        only_keys(demand, "name play returns")
        steps = tuple(step for step in listed(demand["play"]) if not step.startswith("as "))
        doors = [n for n, port in self.ports.items() if port["kind"] not in ("joint", "signal")]

        def ready(stage: Stage, todo: tuple[str, ...]) -> list[Any]:
            return [(stage, todo, None), *(ready(stage, todo[1:]) if todo[:1] == ("...",) else ())]

        def remember(memory: Any, before: Position, step: Step) -> Iterator[Any]:
            (stage, todo, door), event = memory, self.event(memory[0], step)
            for after in filter(None, self.remember(stage, before, step)):
                if event.startswith(("take", "release")) or not event:
                    yield after, todo, door
                elif todo[:1] == (event,) or event == f"leave {door}":
                    yield from ready(after, todo if door else todo[1:])
                elif todo[:1] == ("...",) and step.way in doors and event == f"enter {step.way}":
                    yield after, todo, step.way

        def is_done(position: Position, memory: Any) -> bool:
            wins = memory[1] in (("win",), ("...", "win")) and self.gadget.won(position)
            is_back = position in plays.starts.values() or not demand.get("returns")
            return (wins or not memory[1]) and is_back

        return Question(plays, is_done, True, remember, lambda _: ready(self.first, steps))

    def note_if_idle(self, plays: Plays) -> None:
        """Some gadget could break each guarantee first, and this one shows some event."""

        def verdicts(stage: Stage) -> list[tuple[Stage, Any]]:
            events = [("win", stage), *self.onward(stage).items()]
            return [(after, self.broken("guarantees", stage, e, after)) for e, after in events]

        kept = reach([self.first], lambda stage: (to for to, rule in verdicts(stage) if not rule))
        breakable = {rule for stage in kept for _, rule in verdicts(stage)}
        idle = {rule["name"] for rule in self.table.get("guarantees", [])} - breakable
        self.meaning.vacuous["no gadget could break one of the guarantees"] = idle
        quiet = plays.but(barred=lambda _, step: self.event(self.first, step))
        events = {self.event(self.first, s) for p in quiet.positions() for s in plays.steps(p)}
        is_seen = events & self.onward(self.first).keys()
        self.meaning.vacuous["nothing is ever seen"] = not (is_seen or self.table.get("possible"))


# 7. The drawing -----------------------------------------------------------------------------------
def is_valid(gadget: Gadget) -> bool:
    """Each vertex has at most three edges, and at most two of one colour. Stubs count."""
    is_open, edges = bool(gadget.puzzle.ways), gadget.puzzle.model.get("edges", [])
    ends = [(v, colour) for *pair, colour in edges for v in pair if v != "outside" or not is_open]
    degrees, alike = Counter(vertex for vertex, _ in ends).values(), Counter(ends).values()
    return "subway" in gadget.family and max(degrees, default=0) <= 3 and max(alike, default=0) <= 2


def ring(order: list[str]) -> list[tuple[str, str]]:
    return list(pairwise(order + order[:1]))


def same_order(one: list[str], other: list[str], may_mirror: bool = True) -> bool:
    ways = [other, other[::-1]] if may_mirror else [other]
    return any(one == way[n:] + way[:n] for way in ways for n in range(len(way) + 1))


def floor_of(gadget: Gadget) -> set[Square]:
    """The squares that some move can change, and those that have stubs."""
    floor = {square for square in squares(gadget.table) if gadget.puzzle.values[named(square)][1:]}
    return floor | {square for _, _, square, _ in stubs(gadget.table)}


def port_order(gadget: Gadget, gate: Table) -> list[str]:
    """The gates going round: as listed or, on a board, as one meets them along the floor's edge."""
    if "board" not in gadget.table or len({*gate.values()}) <= 3:
        return list(dict.fromkeys(gate.values()))
    floor, ways = floor_of(gadget), {stub[2:]: stub[0] for stub in stubs(gadget.table)}

    def next_wall(wall: tuple[Square, str]) -> list[tuple[Square, str]]:
        (square, out), along = wall, CLOCKWISE[wall[1]]
        if (ahead := beside(square, along)) not in floor:
            return [(square, along)]
        return [(beside(ahead, out), BACK[along]) if beside(ahead, out) in floor else (ahead, out)]

    walls = (wall for wall, _ in search([*ways][:1], next_wall))
    met = [gate[ways[wall]] for wall in walls if ways.get(wall) in gate]
    require(len(met) == len(gate), "its ports do not lie along one edge of the floor", CannotTell)
    return [name for name, following in ring(met) if name != following]


def is_planar(gadget: Gadget, is_a_part: bool = False) -> bool:
    """With its ports on the outside, in order. A board lies as it lies; a graph may be redrawn."""
    gadget, puzzle, ways = gadget.unreserved, gadget.puzzle, list(gadget.unreserved.ways)
    if gadget.family == "machine" or any("inward" in port for port in gadget.ports):
        return gadget.family == "machine"
    if "board" in gadget.table:
        height, width = max(squares(gadget.table))
        walls = {*product(range(height + 2), range(width + 2))} - floor_of(gadget)
        outer = reach([(0, 0)], lambda at: walls & {*product(*((n - 1, n, n + 1) for n in at))})
        if not all(beside(square, out) in outer for _, _, square, out in stubs(gadget.table)):
            return False
        return is_a_part or same_order(port_order(gadget, gates(gadget, ways)), ways)
    if puzzle.machines:  # A part is a wheel, which can only be drawn with its ports in order.
        edges = [(f"at {place}", end) for end, place in puzzle.place.items()]
        wheels = {f"({n})": [f"{n}.{port}" for port in m.ports] for n, m in puzzle.machines.items()}
        terminals = [f"at {place}" for place in puzzle.open_at.values()]
    else:
        edges, wheels = [(a, b) for a, b, _ in puzzle.model["edges"]], {}
        edges = [edge for edge in edges if "outside" not in edge or not puzzle.ways]
        terminals = [*chain(*puzzle.model["vertices"].values())]
    wheels["the outside"] = [f"rim {n}" for n, _ in enumerate(terminals, 1)]
    edges += zip(wheels["the outside"], terminals, strict=True)
    edges += (edge for hub, rim in wheels.items() for edge in [*product([hub], rim), *ring(rim)])
    graph = {frozenset(edge) for edge in edges if edge[0] != edge[1]}
    for drawing in gadget.folder.read("drawings.json"):
        if is_embedding(drawing.get("around", {}), graph):
            return all(is_planar(figure, True) for figure in puzzle.figures.values())
        if is_kuratowski(drawing.get("paths", []), graph):
            return False
    raise Rejected("drawings.json does not show whether this graph is planar")


def is_embedding(around: Any, graph: set[frozenset[str]]) -> bool:
    """Whether these orders of the neighbours round each vertex meet Euler's formula."""
    darts = sorted((a, b) for a in around for b in around[a])
    if darts != sorted((a, b) for edge in graph for a in edge for b in edge - {a}):
        return False
    turn = {(b, a): [(a, c)] for a in around for b, c in ring(around[a])}
    faces = {reach([dart], turn.get) for dart in darts}
    pieces = {reach([vertex], around.get) for vertex in around}
    return len(around) - len(graph) + len(faces) == 2 * len(pieces)


def is_kuratowski(paths: list[list[str]], graph: set[frozenset[str]]) -> bool:
    """Whether these are paths of the graph that meet only at their ends, to make K5 or K3,3."""
    links = {frozenset((path[0], path[-1])) for path in paths}
    corners, inner = {*chain(*links)}, [vertex for path in paths for vertex in path[1:-1]]
    shapes = [set(combinations(corners, 2))] if len(corners) == 5 else []
    for side in combinations(corners, 3) if len(corners) == 6 else ():
        shapes.append(set(product(side, corners - {*side})))
    is_apart = len({*corners, *inner}) == len(corners) + len(inner)
    is_there = all(frozenset(edge) in graph for path in paths for edge in pairwise(path))
    return is_apart and is_there and any(links == {*map(frozenset, shape)} for shape in shapes)


# 8. Theorems --------------------------------------------------------------------------------------
def confirm_theorem(table: Table, folder: "Folder") -> None:
    """Each link builds a machine out of the family, the given machines and those built before."""
    only_keys(table, "format name planar builds from links")
    family = [each for each in table["from"] if isinstance(each, str)]
    require({*family}.isdisjoint(FAMILIES.keys() - {"push-1"}), "it may choose its rules")
    given = [Gadget(each["gadget"], folder) for each in table["from"] if each not in family]
    starts = [Plays(each, {"from": each.named}).one_by_one() for each in given]
    built, planar = [(p, gates(p.gadget)) for p in chain(*starts)], table.get("planar", True)

    def is_built(gadget: Gadget, state: str | None) -> bool:
        plays = from_states(gadget, state)
        return not plays.assumed and any(matches(*each, plays, planar) for each in built)

    def is_supplied(gadget: Gadget, state: str | None) -> bool:
        if gadget.family != "system":
            # One hallway can join the ways of a port only if they lie next to each other.
            ways = gadget.unreserved.ways if planar else {}
            ports = [ways[way].port for way in port_order(gadget, {way: way for way in ways})]
            require(sum(a != b for a, b in ring(ports)) <= len({*ports}), "a port's ways lie apart")
            return gadget.family in family[:1] or is_built(gadget, state)
        recipe = gadget.table.get("states", {}).get(state or gadget.starts[0], {})
        only_keys(recipe, "parts")
        parts = [(p["gadget"], p["name"], p.get("state")) for p in gadget.table["parts"]]
        chosen = recipe.get("parts", {})
        return all(is_supplied(Gadget(own, folder), chosen.get(n, s)) for own, n, s in parts)

    for link in table.get("links", []):
        gadget = Gadget(link["gadget"], folder)
        claim = claims_by_name(gadget.table)[link["claim"]]
        allowed = {"name", "simulates", "from", *["any_order"] * (not planar)}
        require({key for key in claim if claim[key]} <= allowed, "a link is narrowed")
        confirm_claim(gadget, {"claim": link["claim"], "verdict": "proved"})
        ours, theirs, *_ = Meaning(gadget, claim).questions
        require(not (ours.plays.assumed or theirs.plays.assumed), "a link rests on an assumption")
        require(not planar or is_planar(gadget, is_a_part=True), "a link is not planar")
        require(any(is_supplied(gadget, state) for state in ours.plays.starts), "a part is missing")
        built.append((theirs.plays, theirs.gate or {}))
    only_keys(aim := table["builds"], "gadget name state")
    require(is_built(Gadget(aim["gadget"], folder), aim.get("state")), "the chain falls short")


def matches(one: Plays, gate: Table, other: Plays, planar: bool) -> bool:
    """Whether they allow the same traversals, under some naming of the other's ports."""
    ours, theirs = port_order(one.gadget, gate), port_order(other.gadget, gates(other.gadget))
    for order in map(list, permutations(ours)) if len(ours) == len(theirs) else ():
        names = {way: order[theirs.index(port)] for way, port in gates(other.gadget).items()}
        both = unsimulated(one, gate, other, names), unsimulated(other, names, one, gate)
        if (same_order(order, ours) or not planar) and none_found(both):
            return True
    return False


# 9. Answers and folders ---------------------------------------------------------------------------
def confirm_solution(gadget: Gadget, answer: Table) -> None:
    """Play is from the file's `starts`, or else from its drawing."""
    drawn, verdict, moves = (*gadget.puzzle.drawn.values(),), answer["verdict"], answer.get("moves")
    names = [name for name, each in gadget.states.items() if drawn in each.values()][:1]
    winning = reaching(Plays(gadget, {"from": gadget.table.get("starts", names)}), gadget.won)
    require((verdict == "solved") == (moves is not None), "the verdict does not fit the moves")
    least = {"unsolvable": inf, "none-within-bound": (answer.get("bound") or 0) + 1, "unknown": 0}
    if moves is not None:
        require(winning.is_answered_by(answer.get("start", ""), moves), "the moves do not win")
        require(answer["length"] == len(moves), "the length is not that of the moves")
        least["solved"] = len(moves) if answer["optimal"] else 0
    fewer = max(least[verdict], answer.get("lower_bound") or 0) - 1
    require(not winning.has_play(fewer), "it can be solved, in fewer moves than is claimed")


def claims_by_name(table: Table) -> dict[str, Table]:
    """One without a name is named for what it says, with a number if that name is taken."""
    found = {claim["name"]: claim for claim in table.get("claims", []) if claim.get("name")}
    for claim in (claim for claim in table.get("claims", []) if not claim.get("name")):
        (kind,) = claim.keys() & KINDS.keys()
        said = ", ".join(listed(claim[kind])) if kind.endswith("possible") else claim[kind]
        if kind in ("simulates", "meets"):
            said = " ".join(filter(None, map(claim[kind].get, ("name", "state", "contract"))))
        name = f"{kind} {said}" if said and isinstance(said, str) else kind
        names = (f"{name} ({n})" if n > 1 else name for n in count(1))
        found[next(each for each in names if each not in found)] = claim
    return found


def confirm_claim(gadget: Gadget, answer: Table) -> None:
    verdict, name, claims = answer["verdict"], answer["claim"], claims_by_name(gadget.table)
    lost = [f"the state {n} can be played" for n, each in gadget.states.items() if not each]
    if {"unknown": not answer.get("vacuous"), "refuted": name in lost}.get(verdict):
        return  # "Unknown" is always allowed, and a state without a position cannot be played.
    require(name in claims, "the puzzle has no such claim")
    meaning = Meaning(gadget, claims[name])
    needed = [question for question in meaning.questions if question.wanted]
    against = [question for question in meaning.questions if not question.wanted]
    if verdict == "unknown":
        require(any(meaning.vacuous.values()), "it is not vacuous")
    elif verdict == "refuted" and answer.get("moves") is not None:
        confirm_play(answer, against, meaning.examples + meaning.leaks * meaning.compares)
    elif verdict == "refuted" and not any(meaning.faults.values()):
        require(not all(each.has_play() for each in needed), "it has each play that it needs")
        require(none_found(meaning.leaks), "a leak cuts plays short")
    elif verdict != "refuted":
        bound = {"proved": inf, "holds-within-bound": answer.get("bound") or 0}[verdict]
        vacuous = {} if bound < inf and answer.get("vacuous") else meaning.vacuous
        for reason, applies in (meaning.faults | meaning.slips | vacuous).items():
            require(not applies, reason)
        require(none_found(against, bound), "a play breaks it")
        require(not against or none_found(meaning.leaks, bound), "a play leaks")
        require(all(each.has_play() for each in needed), "it lacks a play that it needs")
        if answer.get("moves") is not None:
            confirm_play(answer, [], needed)


def confirm_play(answer: Table, rivals: list[Question], others: list[Question]) -> None:
    """An `optimal` play is the shortest for all rival questions, or else for its `traversals`."""
    start, moves = answer["start"], answer["moves"]
    for question in (each for each in rivals + others if each.is_answered_by(start, moves)):
        shorter, plays = rivals if question in rivals else [question], question.plays
        if answer.get("traversals"):
            starts = {start: plays.starts[start]} if plays.has_named_starts else plays.starts
            shorter = [making(plays.but(starts=starts), answer["traversals"], gate=question.gate)]
        is_shortest = not answer["optimal"] or none_found(shorter, len(moves) - 1)
        if is_shortest and any(each.is_answered_by(start, moves) for each in shorter):
            return
    raise Rejected("the play does not show that, or is not the shortest")


class Folder:
    """One certificate."""

    steps: Iterator[int]  # Those that are left.

    def __init__(self, path: Path) -> None:
        self.path, self.trusted = path, ""

    def read(self, name: str) -> Any:
        require((self.path / name).is_file(), f"there is no {name}", CannotTell)
        if name == "model.json":
            self.trusted = ", with the cells, moves and atoms of model.json"
        text = (self.path / name).read_text("utf-8")
        return tomllib.loads(text) if name.endswith(".toml") else json.loads(text)

    def confirm(self) -> str:
        manifest, table = self.read("certificate.json"), self.read("puzzle.toml")
        is_known = manifest["format"] in (1, 2) and table.get("format", 1) == 1
        require(is_known, "it has a later format", CannotTell)
        command, answer = manifest["command"], manifest["answer"]
        if command == "builds":
            require([answer["claim"], answer["verdict"]] == [table["name"], "proved"], "no proof")
            confirm_theorem(table, self)
        else:
            confirm = {"solve": confirm_solution, "check": confirm_claim}[command]
            confirm(Gadget(table, self), answer)
        return f"{answer.get('claim', 'the puzzle')}: {answer['verdict']}{self.trusted}"


def main(folder: str = ".", steps: str = "50_000_000") -> int:
    top, statuses = Path(folder), []
    run = json.loads((top / "run.json").read_bytes()) if (top / "run.json").exists() else {}
    entries: dict[Path, Table] = {f.parent: {} for f in sorted(top.glob("**/certificate.json"))}
    entries |= {top / entry["folder"]: entry for entry in run.get("answers", [])}
    entries |= {} if run.get("finished", True) else {top: {"missing": "the run was cut short"}}
    for path, entry in (entries or {top: {}}).items():
        Folder.steps = iter(range(int(steps), 0, -1))
        try:
            require("missing" not in entry, entry.get("missing", ""), CannotTell)
            require(path.is_dir() or not entry, "the run lists it, and it is missing")
            status, said = 0, f"confirmed   {path}: {Folder(path).confirm()}"
        except Rejected as reason:
            status, said = 1, f"rejected    {path}: {reason}"
        except CannotTell as reason:
            status, said = 3, f"cannot tell {path}: {reason}"
        except Exception as error:  # The prover explains bad files. Here they only must not pass.
            status, said = 3, f"cannot tell {path}: it cannot be read: {error!r}"
        print(re.sub(r"[^ -~]", lambda odd: ascii(odd[0])[1:-1], said))
        statuses.append(status)
    return 1 if 1 in statuses else max(statuses)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:3]))
