"""Confirms a certificate of gadgetcheck. It needs Python 3.11 or later, and nothing else.

Run `python3 checker.py FOLDER [STEPS]` on one certificate or a whole run. The status is 0 if the
answer is confirmed, 1 if it is rejected, and 3 if this cannot tell, as after STEPS steps of search.

This file is the definition of what every claim means, in the terms of the manual. It reads
puzzle.toml as it was written, lists the positions by a search of its own, and holds the answer in
certificate.json against them. It shares no code with the prover.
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
Reader = Callable[[str], Any]  # Gives what is in a file of the certificate.
Square = complex  # row + column * 1j. So is a direction, which turns clockwise if times -1j.
BUDGET: dict[str, Iterator[int]] = {}  # The steps that are left for this certificate.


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
    return [value] if isinstance(value, str) else list(value or ())  # A text is a list of one.


# 1. Searching, and predicates ---------------------------------------------------------------------
def spending(things: Iterable[Any]) -> Iterator[Any]:
    """Each thing uses up one of the certificate's steps."""
    for thing in things:
        require(next(BUDGET["steps"], 0), "there are too many positions to list", CannotTell)
        yield thing


def search(firsts: Iterable[Any], following: Callable[[Any], Any]) -> Iterator[tuple[Any, int]]:
    """Everything that can be reached, nearest first, each with its distance."""
    distance = dict.fromkeys(firsts, 0)
    for node in (queue := list(distance)):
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

    def is_among(self, texts: Any) -> bool:
        return self.name in ("".join(text.split()) for text in listed(texts))


class Way(NamedTuple):
    name: str
    port: str  # The way leads through this port.
    enter: Sequence[str] = ()  # The moves that enter by it,
    leave: Sequence[str] = ()  # and those that leave.
    inward: str = ""  # Or else it is this predicate that changes.
    corridor: Sequence[str] = ()


class Machine(NamedTuple):
    ports: list[str]  # In their order.
    start: str
    transitions: list[tuple[str, str, str, str]]  # A state, an entry, an exit and the next state.


@dataclass
class Puzzle:
    drawn: dict[str, str]  # Each cell's value in the drawing.
    moves: list[Move]
    forced: list[Move] = field(default_factory=list)  # In their order of precedence.
    ways: list[Way] = field(default_factory=list)
    values: dict[str, list[str]] = field(default_factory=dict)  # All that each cell might have.
    atoms: dict[str, str] = field(default_factory=dict)  # As predicates over `is(cell, value)`.
    goal: str = ""  # A predicate, if it has one.
    walker: str = ""  # The values, with spaces between, that show where a lone agent or bubble is.
    away: str = "is(agent, outside)"  # Whether the gadget is at rest.
    is_legal: Test = bool  # Whether "any position" includes this one, if it has settled.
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


def rules(table: Table, read: Reader) -> Puzzle:
    drawn = {cell: str(value) for cell, value in table["cells"].items()}
    moves, forced = (list(written_moves(listed(table.get(key)))) for key in ("moves", "forced"))
    given = {c: sorted({v, *(m.sets.get(c, v) for m in moves + forced)}) for c, v in drawn.items()}
    return Puzzle(drawn, moves, forced, values=given)


def modelled(table: Table, read: Reader) -> Puzzle:
    """Any family that is not defined here. Its entry in model.json must be of this very table."""
    own = {key: value for key, value in table.items() if key not in NOT_THE_RULES.split()}
    models = [model for model in read("model.json") if model["of"] == own]
    require(models, "model.json is not of this puzzle")
    ways, moves = [Way(**way) for way in models[0]["ways"]], list(written_moves(models[0]["moves"]))
    rest = {key: models[0][key] for key in ("values", "atoms", "goal", "walker", "away")}
    return Puzzle(models[0]["cells"], moves, ways=ways, model=models[0], **rest)


MARKS = {"@": "agent", "$": "block", ".": "empty", "#": "wall"}
PUSH_1 = {"legend": MARKS, "rules": ["@. -> .@", "@$. -> .@$"], "agent": "@"}
SIDES = {"left": -1j, "right": 1j, "up": -1, "down": 1, "top": -1, "bottom": 1}


def squares(table: Table) -> dict[Square, str]:
    text = table["board"] if "/" in table.get("legend", ()) else table["board"].replace("/", "\n")
    rows = ["".join(line.split()) for line in text.splitlines() if line.strip()]
    if table["puzzle"].strip().lower() == "sokoban":  # A space is floor, and rows may be ragged.
        rows = re.sub(r"\A\s*\n|\n\s*\Z", "", table["board"]).splitlines()
        margin = min(len(row) - len(row.lstrip(" ")) for row in rows if row.strip())
        rows = [row.ljust(max(map(len, rows)), "#")[margin:] for row in rows]
    return {r + c * 1j: mark for r, row in enumerate(rows, 1) for c, mark in enumerate(row, 1)}


def named(square: Square) -> str:
    return f"r{int(square.real)}c{int(square.imag)}"


def stubs(table: Table) -> Iterator[tuple[str, str, Square, Square]]:
    """For each way through a board's ports: its name, its port, its mouth and its direction."""
    for port in table.get("ports", []):
        for number, stub in enumerate(texts := listed(port.get("stubs")), 1):
            mouth, out = complex(*map(int, re.findall(r"\d+", stub))), stub.split()[-1].lower()
            yield port["name"] + f".{number}" * (len(texts) > 1), port["name"], mouth, SIDES[out]


class Rule(NamedTuple):
    direction: Square  # A rule of the file has one of these for each way that it can lie.
    before: dict[Square, str]  # The value or "?" at each offset, in the order written.
    changes: dict[Square, str]
    is_one_row: bool
    rank: int  # Its place in the file's list.
    ending: str  # A move's name is the square at offset 0, and this.

    def gains(self, *words: str) -> int:
        return sum((new in words) - (self.before[at] in words) for at, new in self.changes.items())


def grid_rules(table: Table, key: str, usual_order: str) -> list[Rule]:
    found, words = list[Rule](), {"?": "?"} | table["legend"]
    for rank, text in enumerate(listed(table.get(key))):
        prefix = re.match(r"\s*((?:(?:left|right|up|down)[\s,]*)+):", text, re.I)
        said, text = (prefix[1].lower(), text[prefix.end() :]) if prefix else (usual_order, text)
        sides = text.split(" -> " if text.count(" -> ") == 1 else "->")
        old, new = (squares({"puzzle": "", "board": side, "legend": words}) for side in sides)
        marks = [(at, words[old[at]], words[new[at]]) for at in old | new]
        require(old != new and all(m.count("?") != 1 for m in marks), f"{text} is bad", CannotTell)
        zero = next((at for at, a, _ in marks if a == words.get(table.get("agent"))), 1 + 1j)
        over = {(marks[-1][0].real + 1 - at.conjugate(), a, b) for at, a, b in marks}
        turns, is_one_row = [1] if prefix or over == {*marks} else [1, -1], 2 + 1j not in old
        for word, turn in product(re.findall(r"\w+", said if marks[1:] else "right"), turns):
            ahead, below = SIDES[word], turn * (1j if word in ("up", "down") else 1)
            laid = [((s - zero).real * below + (s - zero).imag * ahead, a, b) for s, a, b in marks]
            before, changes = {at: a for at, a, _ in laid}, {at: b for at, a, b in laid if a != b}
            # Of rules that could apply at one square together, later ones end in .2, .3 and so on.
            needs = [(at, value) for at, value in before.items() if value != "?"]
            rivals = [r for r in found if all(r.before.get(at, v) in (v, "?") for at, v in needs)]
            endings = (word[0].upper() + f".{n}" * (n > 1) for n in count(1))
            if all(other[:3] != (ahead, before, changes) for other in rivals):
                ending = next(each for each in endings if all(r.ending != each for r in rivals))
                found.append(Rule(ahead, before, changes, is_one_row, rank, ending))
    return found


class Grid(Puzzle):
    def __init__(self, table: Table, read: Reader) -> None:
        table = table if "rules" in table else PUSH_1 | table
        self.board, legend, self.stubs = squares(table), table["legend"], list(stubs(table))
        super().__init__({named(square): legend[mark] for square, mark in self.board.items()}, [])
        self.agent = agent = legend.get(table.get("agent"))
        self.square, self.way_at = {named(s): s for s in self.board}, Table()  # Both are by cell.
        self.leads = {(named(s), d): named(s + d) for s in self.board for d in SIDES.values()}
        chosen = grid_rules(table, "rules", "left right up down")
        forced = grid_rules(table, "forced", "right left down up")
        every, drawn = chosen + forced, Counter(self.drawn.values())
        turns = {(rule.before[at], new) for rule in every for at, new in rule.changes.items()}
        made = {w: reach([w], lambda v: (b for a, b in turns if a == v)) for w in legend.values()}
        self.values = {cell: sorted(made[value]) for cell, value in self.drawn.items()}
        self.needs_wall = any(len(made.get(w, ())) == 1 for r in every for w in r.before.values())
        kept, guises = {w for w in made if not any(rule.gains(w) for rule in every)}, list[str]()
        lone = (w for w in kept if drawn[w] == 1 and all(w in r.before.values() for r in chosen))
        self.walker = min(lone, key=list(made).index, default="")
        if self.stubs:
            # The agent's guises: a chosen rule needs one of them, and no rule makes more.
            absent = sorted({new for _, new in turns} - {"empty", *drawn})
            sets = ([agent, *c] for n in range(len(absent) + 1) for c in combinations(absent, n))
            sets = (each for each in sets if all({*each} & {*r.before.values()} for r in chosen))
            guises = next((each for each in sets if all(r.gains(*each) <= 0 for r in every)), [])
            require(guises and "empty" in made.keys() - guises, "it cannot have ports", CannotTell)
            self.walker, kept = "" if guises[1:] else f"{agent} outside", kept - {"empty", *guises}
            self.dig_corridors(chosen, forced)
        self.is_legal = lambda position: (
            all(position[: len(self.square)].count(word) == drawn[word] for word in kept)
            and (not guises or sum(map(position[:-1].count, guises)) == (position[-1] == "inside"))
        )
        self.moves += (move for rule in chosen for _, move in self.placed(rule, ["inside"]))
        placed = [each for rule in forced for each in self.placed(rule, ["inside", "outside"])]
        self.forced = [move for _, move in sorted(placed, key=lambda each: each[0])]

    def fits_far_out(self, rule: Rule, out: Square) -> bool:
        """Whether it applies in an empty corridor. Only several rows see the walls beside that."""
        beside = {at for at in rule.before if ((at - next(iter(rule.changes))) / out).imag}
        fitting = {at: ["wall"] if at in beside else ["empty", self.agent] for at in rule.before}
        fits = all(value in ("?", *fitting[at]) for at, value in rule.before.items())
        return fits and not beside & (rule.before if rule.is_one_row else rule.changes).keys()

    def depth(self, rule: Rule, out: Square) -> int:
        """How many cells of a corridor the rule can cover, together with one of the board."""
        depths = sorted({(at / out).real for at in rule.before}, reverse=True)[:-1]
        clear = takewhile(lambda n: rule.before[n * out] in ("empty", self.agent, "?"), depths)
        return len(list(clear) if rule.is_one_row else depths)

    def dig_corridors(self, chosen: list[Rule], forced: list[Rule]) -> None:
        """A corridor is endless, but it is enough to keep the cells that a rule can cover together
        with the board. Beyond them the agent can only walk, so there it is just outside."""
        for name, port, mouth, out in self.stubs:
            is_calm = not any(self.fits_far_out(rule, out) for rule in forced)
            require(is_calm, "a forced rule applies in an empty corridor", CannotTell)
            length = max(1, *(self.depth(rule, out) for rule in chosen + forced))
            corridor, agent = [f"{name}.{n + 1}" for n in range(length)], self.agent
            self.leads[named(mouth + out), -out] = ""  # A wall that stood here is out of sight.
            for near, far in pairwise([named(mouth), *corridor]):
                self.leads[near, out], self.leads[far, -out] = far, near
                self.drawn[far], self.values[far] = "empty", ["empty", agent]
                self.square[far], self.way_at[far] = self.square[near] + out, name
            steps = [rule.changes for rule in chosen if self.fits_far_out(rule, out)]
            enter = [f"enter:{name}"] * ({0: "empty", -out: agent} in steps)
            leave = [f"leave:{name}"] * ({0: "empty", out: agent} in steps)
            outside, inside = {"agent": "outside", far: "empty"}, {"agent": "inside", far: agent}
            self.moves += (Move(m, {c: [v] for c, v in outside.items()}, inside) for m in enter)
            self.moves += (Move(m, {c: [v] for c, v in inside.items()}, outside) for m in leave)
            self.ways.append(Way(name, port, enter, leave, corridor=corridor))
            for word in {f"leak({name})", f"leak({port})"}:
                self.atoms[word] = f"{self.atoms.get(word, 'false')} or is(agent, leak.{name})"
        self.drawn["agent"], self.values["agent"] = "outside", ["outside", "inside"]
        self.atoms["holds(agent, inside)"] = "not is(agent, outside)"

    def cell_at(self, square: Square, covered: list[Square], home: str | None) -> str:
        """What several rows see there, from the corridor `home`, or else from the board: a cell,
        or a "wall" or "empty" that never changes. Without ports, nothing lies beyond the board."""
        for name, _, mouth, out in self.stubs:
            far = (square - mouth) / out  # How far out it is, and how far to the side.
            if far.real > 0 and (name == home if home else mouth in covered and not far.imag):
                cell = f"{name}.{int(far.real)}"
                return "wall" if far.imag else cell if cell in self.way_at else "empty"
        return named(square) if square in self.board else "wall" if self.stubs else ""

    def layings(self, rule: Rule) -> Iterator[tuple[Square, list[str]]]:
        """The first mark's square, and each mark's cell. One row goes where its first cell leads.
        Several are seen from each corridor in which they are active, or else from the board."""
        for run in ([cell] for cell in self.square if rule.is_one_row):
            while len(run) < len(rule.before):
                run.append(self.leads.get((run[-1], rule.direction), ""))
            yield self.square[run[0]], [cell if cell in self.square else "" for cell in run]
        active = [at for at, v in rule.before.items() if at in rule.changes or v == self.agent]
        views = ((self.square[c] - at, self.way_at.get(c)) for c in self.square for at in active)
        for origin, home in () if rule.is_one_row else dict.fromkeys(views):
            covered = [origin + at for at in rule.before]
            cells = {square: self.cell_at(square, covered, home) for square in covered}
            if home or all(cells[origin + at] not in self.way_at for at in active):
                yield covered[0], list(cells.values())

    def placed(self, rule: Rule, agent_is: list[str]) -> Iterator[tuple[Any, Move]]:
        """The rule's moves, each with its precedence."""
        for first, run in self.layings(rule):
            cells = dict(zip(rule.before, run, strict=True))
            needs = {cells[at]: [v] for at, v in rule.before.items() if v not in ("?", cells[at])}
            sets = {cells[at]: value for at, value in rule.changes.items()}
            odd = [(c, v) for c, (v,) in needs.items() if v not in self.values.get(c, ())]
            fits = all(c in self.way_at and v == "wall" for c, v in odd)  # It may, if it is closed.
            if fits and "" not in run and sets.keys() <= self.square.keys():
                # Whatever else gets into a corridor has leaked, and that ends the play.
                leaks = [c for c in sets if c in self.way_at and sets[c] not in self.values[c]]
                needs |= {"agent": agent_is} if self.stubs else {}
                sets |= {"agent": f"leak.{self.way_at[leaks[0]]}"} if leaks else {}
                name = cells[0] if cells[0] in self.square else named(first)
                yield (rule.rank, first.real, first.imag), Move(name + rule.ending, needs, sets)


def leaked(position: Position, *_: Any) -> bool:
    return position[-1].startswith("leak.")


def sokoban(table: Table, read: Reader) -> Puzzle:
    legend = MARKS | {"+": "agent", "*": "block", " ": "empty", "-": "empty", "_": "empty"}
    puzzle = Grid(table | {"legend": legend}, read)
    goals = {named(square) for square, mark in puzzle.board.items() if mark in "+*."}
    strays = (f"is({cell}, block)" for cell in puzzle.square if cell not in goals)
    puzzle.atoms["won()"] = f"not ({' or '.join(['false', *strays])})"
    puzzle.goal = "" if table.get("ports") else "won"
    return puzzle


def machine(table: Table, read: Reader) -> Puzzle:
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


def system(table: Table, read: Reader) -> Puzzle:
    machines, figures, joins = dict[str, Machine](), dict[str, Gadget](), list[list[str]]()
    ends, settings = {}, {}  # For each port of a part as it is written, one of an innermost part.
    for part in table["parts"]:
        only_keys(part, "name gadget state mirrored")
        name, gadget = part["name"], Gadget(part["gadget"], read)
        others = (each.get("parts", {}).get(name) for each in table.get("states", {}).values())
        plays, inner = gadget.from_states(part.get("state"), *filter(None, others)), gadget.puzzle
        is_odd = gadget.goal or plays.assumed or any(gadget.slips.values())
        require(not is_odd and none_found(plays.leaking()), f"{name} cannot be a part")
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
    joined_to = cache(lambda end: [other for join in joins if end in join for other in join])
    at = {end: min(reach([end], joined_to)) for end in ends}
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
FAMILIES: Table = {
    "rules": (rules, "cells moves forced values legal counts"),
    "grid": (Grid, "board legend rules forced agent checks reserved"),
    "push-1": (Grid, "board checks reserved"),
    "sokoban": (sokoban, "board metric checks reserved"),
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
    def __init__(self, table: Table, read: Reader, puzzle: Puzzle | None = None) -> None:
        self.table, self.read, self.family = table, read, str(table["puzzle"]).strip().lower()
        make, keys = FAMILIES.get(self.family, (modelled, " ".join(table)))
        only_keys(table, f"puzzle goal ports {NOT_THE_RULES} {keys}")
        self.puzzle = puzzle = puzzle or make(table, read)
        self.number = {cell: n for n, cell in enumerate(puzzle.drawn)}
        # While one of these applies, the file may say less than was meant.
        self.slips = dict.fromkeys(table.get("glued", {}).get("doubts", []), True)
        self.test, self.steps = cache(partial(predicate, atom=self.atom)), cache(self._steps)
        self.states: dict[str, dict[str, Position]] = {}  # The positions of each, by their labels.
        self.goal = table.get("goal", {}).get("reach") or puzzle.goal
        self.won = self.condition({"reach": self.goal or "false"}, "reach")
        self.ports = [] if self.family == "machine" else table.get("ports", [])
        # Only the checks pass through reserved ports, so they are made on a twin that has none.
        self.ways = {w.name: w for w in puzzle.ways if w.port not in listed(table.get("reserved"))}
        barred = {m for w in puzzle.ways if w.name not in self.ways for m in (*w.enter, *w.leave)}
        twin = {key: table[key] for key in table.keys() - {"reserved", "checks"}}
        self.unreserved: Gadget = Gadget(twin, read, puzzle) if "reserved" in table else self
        only_keys(chain(*self.ports), "name vertices stubs inward neighbour")
        for port in (port for port in self.ports if "inward" in port):
            self.ways[port["name"]] = Way(port["name"], port["name"], inward=port["inward"])
        self.led_by = defaultdict(list)  # The moves, by their first need.
        for move in (move for move in puzzle.moves if move.name not in barred):
            cell = next(iter(move.needs or move.sets))
            for value in move.needs.get(cell) or puzzle.values[cell]:
                self.led_by[self.number[cell], value].append(move)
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
        """With forced rules a leak has not settled, and its board is not seen. So there it takes
        the leak itself to make a `while` or an `always` false, or any other predicate true."""
        test, usual = self.test(table[key]) if key in table else bool, key in ("while", "always")
        if not (key in table and self.table.get("forced") and self.puzzle.ways):
            return test
        return lambda p: usual if leaked(p) and test(p) == test((*p[:-1], "inside")) else test(p)

    def positions_of(self, names: Iterable[str]) -> set[Position]:
        require(not self.puzzle.figures, "a part's states have no names here", CannotTell)
        return {position for name in names for position in self.states[name].values()}

    def changed(self, position: Position, sets: dict[str, str]) -> Position:
        return tuple(map(sets.get, self.puzzle.drawn, position))

    def outcomes(self, position: Position, moves: Iterable[Move]) -> Iterator[Step]:
        for move in moves:
            if all(position[self.number[cell]] in values for cell, values in move.needs.items()):
                yield Step(move, self.changed(position, move.sets))

    def forced(self, position: Position) -> list[Position]:
        """Where the first forced move that fits leads. If none does, the position has settled."""
        return [step.after for step in self.outcomes(position, spending(self.puzzle.forced))][:1]

    def _steps(self, position: Position) -> list[Step]:
        steps: dict[str, Step] = {}
        led = chain(*(self.led_by[pair] for pair in spending(enumerate(position))))
        for move, moved, *_ in self.outcomes(position, led):
            passed = reach([moved], self.forced) if self.puzzle.forced else [moved]
            for after in (each for each in passed if not self.forced(each)):  # None, if endless.
                events = []
                for way, _, enter, leave, inward, _ in self.ways.values():
                    turn = inward and self.test(inward)(after) - self.test(inward)(position)
                    events += [("enter", way)] if move.name in enter or turn == 1 else []
                    events += [("leave", way)] if move.name in leave or turn == -1 else []
                require(len(events) < 2, "a move changes two ports at once")
                step = steps.setdefault(move.name, Step(move, after, *chain(*events)))
                require(step.after == after, "two moves have one name", CannotTell)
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
        every = spending(product(*self.puzzle.values.values()))
        return (position for position in every if legal(position) and not self.forced(position))

    def name_the_states(self) -> None:
        """`named` are those that the file speaks of. Each has all that neighbours make of it."""
        recipes, own = self.table.get("states", {}), self.family == "machine"
        bases: Table = {s: [(s, "outside")] for s in self.puzzle.values["state"]} if own else {}
        self.starts, self.named = [*list(bases)[:1], *recipes], [*bases, *recipes]
        if not own and {} not in recipes.values():  # The drawing is "start" if nothing has a name.
            bases["the drawing" if recipes else "start"] = self.made_by({}, {})
            self.starts = self.named = list(recipes or bases)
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
        require(not any(map(self.forced, bases)), "a position has not settled")
        moves = " ".join(listed(recipe.get("play"))).split() + self.moves_in(recipe.get("walk", ""))
        if turn := recipe.get("turn"):  # The way in, once round the cycle, and back out.
            way_in, cycle = (half.split() for half in turn.split("|" if "|" in turn else None, 1))
            moves = self.moves_in(" ".join([*way_in, *cycle, cycle[0], *way_in[::-1]]))
        return [end for base in bases for end in self.play(base, moves)]

    def gates(self, names: Iterable[str] = ()) -> dict[str, str]:
        """For each way, where traversals begin and end: its port, unless a way of that is named."""
        apart = {self.ways[name].port for name in names if name in self.ways}
        return {way.name: way.name if way.port in apart else way.port for way in self.ways.values()}

    def floor(self) -> set[Square]:
        """The squares of its board that some move can change, and those that have stubs."""
        floor = {square for square in squares(self.table) if self.puzzle.values[named(square)][1:]}
        return floor | {mouth for _, _, mouth, _ in stubs(self.table)}

    def unrestricted(self, starts: dict[str, Position]) -> "Plays":
        return Plays(self, {"without": "checks"}).but(starts=starts, assumed=[], kept=[])

    def from_states(self, *states: str | None) -> "Plays":
        """The plays of a part, or of what is simulated. A state is by default its first."""
        starts = {name: self.states[name][name] for name in (s or self.starts[0] for s in states)}
        plays = Plays(self, {}).but(starts=starts)
        require(all(map(plays.keeps, starts.values())), "it starts broken, or against assumptions")
        return plays


# Those that a gadget's assumptions and checks, and a claim's narrowing `keys`, leave.
class Plays:
    def __init__(self, gadget: Gadget, keys: Table) -> None:
        self.gadget, without, shut = gadget, listed(keys.get("without")), listed(keys.get("closed"))
        self.assumed = [a for a in gadget.table.get("assume", []) if a["name"] not in without]
        only_keys(chain(*self.assumed), "name when next forbid always")
        self.closed = {w.name for w in gadget.ways.values() if w.name in shut or w.port in shut}
        # The corridor of a closed port is filled in.
        self.walls = {cell for way in self.closed for cell in gadget.ways[way].corridor}
        is_felt = any(self.walls & move.needs.keys() for move in gadget.puzzle.forced)
        require(not is_felt, "a forced rule reaches into a closed corridor", CannotTell)
        self.promised = [gadget.condition(each, "always") for each in self.assumed]
        self.promised += [] if "checks" in without else [gadget.is_sound]
        self.kept = [gadget.condition(keys, "while"), *self.promised]
        self.kept += (gadget.test(f"is({cell}, empty)") for cell in self.walls)
        self.barred: Callable[[Position, Step], Any] = lambda position, step: False
        self.steps: Callable[[Position], list[Step]] = cache(self._steps)
        anywhere = listed(keys.get("from")) == ["any position"]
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
                moves = each.get("next") or each["forbid"]
                steps = [step for step in steps if step.move.is_among(moves) == ("next" in each)]
        return [step for step in steps if self.keeps(step.after)]

    def positions(self) -> Iterator[Position]:
        found = search(self.starts.values(), lambda p: (step.after for step in self.steps(p)))
        return (position for position, _ in found)

    def ever_make(self, moves: Any, when: Test) -> bool:
        """Whether they reach a position where `when` holds and, if any are named, one is legal."""
        legal = (self.steps(position) for position in self.positions() if when(position))
        return any(not moves or any(step.move.is_among(moves) for step in each) for each in legal)

    def leaking(self) -> list["Question"]:
        return [Question(self, leaked)] * any(way.corridor for way in self.gadget.ways.values())

    def one_by_one(self) -> list["Plays"]:
        return [self.but(starts={label: start}) for label, start in self.starts.items()]

    def but(self, **changes: Any) -> "Plays":
        vars(other := copy(self)).update(changes, steps=cache(other._steps))
        return other


# 4. Questions about plays -------------------------------------------------------------------------
# Is there a play that ends where `sought` holds? The claim needs one if it is `wanted`.
# A node is a position and what is remembered of the play. `first` gives each thing that may be
# remembered at a start, and `remember` each thing after a step.
class Question(NamedTuple):
    plays: Plays
    sought: Callable[[Position, Any], Any]
    wanted: bool = False
    remember: Callable[[Any, Position, Step], Iterable[Any]] = lambda memory, *_: [memory]
    first: Callable[[str], Iterable[Any]] = lambda label: [None]
    gate: Table | None = None  # See `Gadget.gates`, if it is about traversals.

    def after(self, node: tuple[Position, Any], move: str = "") -> Iterator[tuple[Position, Any]]:
        for step in self.plays.steps(node[0]):
            # A state that begins with # has another name in the prover, so its name is not heeded.
            bare = (re.sub(r":#?[\w.]+$| \(.*", "", name) for name in (move, step.move.name))
            if move in ("", step.move.name) or ("'#" in str(step.move) and len({*bare}) == 1):
                yield from ((step.after, each) for each in self.remember(node[1], node[0], step))

    def has_play(self, bound: float = inf) -> bool:
        """Whether there is such a play, of no more moves than this."""
        nodes = [(p, each) for label, p in self.plays.starts.items() for each in self.first(label)]
        near = takewhile(lambda found: found[1] <= bound, search(nodes, self.after))
        return any(self.sought(*node) for node, _ in near)

    def is_answered_by(self, start: str, moves: list[str]) -> bool:
        """A start that is no named position, as with "any position", may be any of the starts."""
        meant = [each[start] for each in self.plays.gadget.states.values() if start in each][:1]
        starts = [pair for pair in self.plays.starts.items() if meant in ([], [pair[1]])]
        nodes = {(position, each) for label, position in starts for each in self.first(label)}
        for move in moves:
            nodes = {after for node in nodes for after in self.after(node, move)}
        return any(self.sought(*node) for node in nodes)


def none_found(questions: Iterable[Question], bound: float = inf) -> bool:
    return not any(each.has_play(bound) for each in questions)


def partners(one: Plays, other: Plays, label: str, by_name: bool = True) -> list[Position]:
    """The starts that may answer for this one: its namesake, or else any. Where a port is a
    predicate, or starts have no names to go by, their ports must be in or out alike."""
    ours, theirs, by_name = one.gadget, other.gadget, by_name and {*one.starts} == {*other.starts}
    found = [other.starts[label]] if by_name else list(other.starts.values())
    has_predicates = any("inward" in port for port in ours.ports + theirs.ports)
    if has_predicates or not (by_name or (one.has_named_starts and other.has_named_starts)):
        for way in (ours.ways.keys() & theirs.ways.keys()) - (one.closed & other.closed):
            if (here := ours.ways[way].inward) and (there := theirs.ways[way].inward):
                is_in = ours.test(here)(one.starts[label])
                found = [start for start in found if theirs.test(there)(start) == is_in]
    return found


def unmatched(ours: Plays, theirs: Plays) -> Question:
    """A play of ours whose events, or whose win, they cannot match from our start's partners.
    It remembers every position that they might be in."""

    @cache
    def answered(known: frozenset[Position], event: Any = ("", "")) -> frozenset[Position]:
        steps = (step for position in known for step in theirs.steps(position))
        now = (step.after for step in steps if step[2:] == event) if any(event) else known
        return reach(now, lambda p: (step.after for step in theirs.steps(p) if not step.verb))

    def is_lost(position: Position, known: frozenset[Position]) -> bool:
        return not known or (ours.gadget.won(position) and not any(map(theirs.gadget.won, known)))

    first = {k: [answered(frozenset(partners(ours, theirs, k)))] for k in ours.starts}.__getitem__
    return Question(ours, is_lost, False, lambda known, _, step: [answered(known, step[2:])], first)


def traversed(plays: Plays, gate: Table, known: Iterable[Position], entry: str) -> Table:
    """For each exit, the positions in which a traversal from `entry` can leave the gadget.
    It may take any number of visits, none included, if each begins where the last one ended."""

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
    gate, whole = gate or plays.gadget.gates(chain(*pattern)), (len(pattern), None)

    def fitting(names: list[str]) -> set[str]:
        ways = (way for way in plays.gadget.ways.values() if names[:1] in ([], [way.port]))
        return {*names[:1]} & {*gate.values()} or {gate[way.name] for way in ways}

    def standing(done: int, at: str = "") -> set[Any]:  # By default, where the next may begin.
        if done == len(pattern):
            return {whole}
        spots, ends = {at} if at else fitting(pattern[done]), fitting(pattern[done][1:])
        return {*product([done], spots), *(standing(done + 1) if spots & ends else ())}

    def remember(memory: Any, before: Position, step: Step) -> Iterable[Any]:
        if step.verb == "leave":
            return standing(memory[0], gate[step.way] if pattern[memory[0]] else "")
        return [(memory[0], None)] if memory[1] == (gate[step.way] if step.verb else None) else []

    require(all(fitting(item[n:]) for item in pattern for n in (0, 1)), "a port is unknown")
    return Question(plays, lambda _, m: m == whole, wanted, remember, lambda _: standing(0), gate)


def postselection(gadget: Gadget) -> Test:
    """Whether the agent can still leave the gadget in a position that passes its checks."""
    starts = {label: p for each in gadget.states.values() for label, p in each.items()}
    plays, earlier = gadget.unrestricted(starts), defaultdict(list)
    if not none_found(plays.leaking()):
        gadget.slips["its checks mean nothing while it can leak"] = True
        return bool
    for before, step in ((p, step) for p in plays.positions() for step in plays.steps(p)):
        earlier[step.after].append(before)
    resting = set(filter(gadget.test(gadget.puzzle.away), plays.positions()))
    checks = making(gadget.unreserved.unrestricted({}), listed(gadget.table["checks"]))
    trials = {p: checks._replace(plays=checks.plays.but(starts={"": p})) for p in resting}
    require(none_found(t._replace(sought=leaked) for t in trials.values()), "the checks can leak")
    passing = {position for position in resting if trials[position].has_play()}
    sound = reach(passing, earlier.__getitem__)
    error = CannotTell if gadget.puzzle.figures else Rejected  # A machine may merge those states.
    require(resting & sound == passing, "a broken state can be mended", error)
    return sound.__contains__


def machine_of(plays: Plays) -> tuple[Machine, dict[Position, str]]:
    """What a part stands for, and the state of that for each of the part's positions at rest."""
    gadget, (start, *_), gate = plays.gadget, plays.starts.values(), plays.gadget.gates()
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


# A claim is true if it has no `faults`, and all its `questions` come out as it needs.
# It is proved only if, besides, it is not `vacuous` and has no `slips`. Each of these three says
# of some reasons whether they apply. `examples` are plays that may show a fault. If the claim
# `compares`, a leak refutes it. Otherwise a leak leaves it open, unless plays decide it.
class Meaning:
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
            self.note_side(plays)
            firsts = plays.starts.values()
            is_frozen = any(map(gadget.steps, firsts)) and not any(map(plays.steps, firsts))
            self.vacuous["every first move is forbidden"] = is_frozen and kind != "reachable"
            whole = Plays(gadget, {"without": claim.get("without")})
            whole.starts = plays.starts | whole.starts
            for each in plays.assumed if kind not in ("reachable", "progress", "possible") else ():
                is_met = whole.ever_make(each.get("next"), gadget.condition(each, "when"))
                self.vacuous[f"no play meets the assumption {each['name']}"] = not is_met

    def note_side(self, plays: Plays) -> None:
        self.leaks += plays.leaking()
        self.slips |= {reason: True for reason, applies in plays.gadget.slips.items() if applies}
        if plays.walls and plays.gadget.puzzle.needs_wall:
            self.slips["a closed port may or may not be the wall that a rule needs"] = True

    def asked_by(self, kind: str, said: Any) -> Iterable[Question]:
        gadget, plays, test = self.gadget, self.plays, partial(self.gadget.condition, self.claim)
        match kind:
            case "never" if "on_the_way_to" in self.claim:  # It remembers having passed `said`.
                bad, aim = test(kind), test("on_the_way_to")
                self.vacuous["no play gets there"] = not plays.ever_make(None, aim)
                seen = Question(plays, lambda now, was: aim(now) and (was or bad(now)))
                return [seen._replace(remember=lambda was, before, _: [was or bad(before)])]
            case "never" | "reachable" | "progress":
                holds, sides = test(kind), plays.one_by_one() if kind == "progress" else [plays]
                return [Question(s, lambda p, _: holds(p), wanted=kind != "never") for s in sides]
            case "rest":
                rests, positions = test(kind), gadget.positions_of(gadget.named)
                self.vacuous["it is never at rest"] = not plays.ever_make(None, rests)
                return [Question(plays, lambda p, _: rests(p) and p not in positions)]
            case "possible" | "impossible":
                sides = plays.one_by_one() if kind == "possible" else [plays]
                return [making(each, listed(said), wanted=kind == "possible") for each in sides]
            case "never_useful":
                return [unmatched(plays, plays.but(barred=self.the_move(said)))]
            case "implements":
                return self.machine(said) if isinstance(said, dict) else self.changes(listed(said))
            case "possible_in" | "behaves_as":
                return self.comparison(said, ways=2 if kind == "behaves_as" else 1)
            case "dead_end" | "simulates":
                return self.dead_end(said) if kind == "dead_end" else self.simulates(said)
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

    def the_move(self, move: str) -> Callable[[Position, Step], bool]:
        when = self.gadget.condition(self.claim, "when")
        self.vacuous["the move is never made"] = not self.plays.ever_make(move, when)
        return lambda before, step: step.move.is_among(move) and when(before)

    def dead_end(self, move: str) -> list[Question]:
        """A play may pick any use of the move. Then it remembers the position before it, and
        whether the bubble has escaped, until the bubble is back where it was."""
        is_the_move, walker = self.the_move(move), self.gadget.puzzle.walker.split()
        require(walker, "there is no lone bubble")
        ways, allowed = self.gadget.ways.values(), {*listed(self.claim.get("may_leave"))}
        exits = {("leave", way.name) for way in ways if way.leave and allowed.isdisjoint(way[:2])}

        def is_back(position: Position, before: Position) -> bool:
            return [value in walker for value in position] == [value in walker for value in before]

        def remember(memory: Any, before: Position, step: Step) -> list[Any]:
            if memory is None:
                return [None, (before, step[2:] in exits)] if is_the_move(before, step) else [None]
            return [] if is_back(before, memory[0]) else [(memory[0], step[2:] in exits)]

        def is_astray(now: Position, memory: Any) -> Any:
            return memory and (memory[1] or (is_back(now, memory[0]) and now != memory[0]))

        return [Question(self.plays, is_astray, False, remember)]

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
                self.leaks += plays.but(starts={"": start}).leaking()
                others = watched.keys() - {start} - groups[target]
                direct = plays.but(starts={"": start}, barred=lambda _, s, o=others: s.after in o)
                yield Question(direct, partial(lambda to, p, _: p in to, groups[target]), True)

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
        theirs = Plays(Gadget({"puzzle": "events"}, self.gadget.read, puzzle), {})
        both = [[unmatched(p, theirs), unmatched(theirs, p)] for p in self.plays.one_by_one()]
        if len({*listed(self.claim.get("from"))}) > 1 or not self.plays.has_named_starts:
            self.slips["it has no first start"], self.examples = both[1:], [*chain(*both[1:])]
        return both[0]

    def comparison(self, keys: Table, ways: int) -> Iterator[Question]:
        only_keys(keys, f"{NARROWING} after gadget name itself")
        gadget = Gadget(keys["gadget"], self.gadget.read) if "gadget" in keys else self.gadget
        # This gadget inherits two of the claim's keys, unless it gives an empty list.
        both = [k for k in ("closed", "without") if gadget is self.gadget and keys.get(k) != []]
        inherited = {key: listed(self.claim.get(key)) + listed(keys.get(key)) for key in both}
        ours, theirs = self.plays, Plays(gadget, keys | inherited)
        self.slips["it is compared with itself"] = keys.get("itself")
        if is_moved := keys.keys().isdisjoint({"gadget", "from", "start"}):  # Ours, after `after`.
            moves, starts = gadget.moves_in(keys.get("after", "")), ours.starts
            moved = {k: p for k in starts for p in gadget.play(starts[k], moves) if theirs.keeps(p)}
            theirs.starts = moved if len(moved) == len(starts) else {}
        else:
            self.note_lost_starts(theirs, keys)
        self.vacuous["the other side has no start"] = not theirs.starts
        self.note_side(theirs)
        for one, other in [(ours, theirs), (theirs, ours)][: ways if theirs.starts else 0]:
            if is_moved or (ours.has_named_starts and theirs.has_named_starts):
                yield unmatched(one, other)
                continue
            for alone in one.one_by_one():  # Each needs one partner that answers for all its plays.
                rivals = partners(one, other, min(alone.starts), by_name=False)
                options = [other.but(starts={"": start}) for start in rivals]
                tests = [[unmatched(alone, o), unmatched(o, alone)][:ways] for o in options]
                if not any(map(none_found, tests)):
                    self.faults["a start has no partner"] = True
                    self.examples += chain(*tests)

    def simulates(self, keys: Table) -> Iterator[Question]:
        gadget, ours = self.gadget, self.plays
        if "gadget" not in keys:  # A machine that is written out, by default on our own ports.
            ports = keys.get("ports") or port_order(gadget, gadget.gates())
            keys = {"gadget": {"puzzle": "machine", "ports": ports} | keys}
        only_keys(keys, "gadget name state rename")
        theirs = (other := Gadget(keys["gadget"], gadget.read)).from_states(keys.get("state"))
        our_name = {their: our for our, their in keys.get("rename", {}).items()}
        names = [*our_name, *gadget.gates().values()]
        their_gate = {way: our_name.get(gate, gate) for way, gate in other.gates(names).items()}
        gate = gadget.gates(their_gate.values())
        require({*gate.values()} == {*their_gate.values()}, "the two sides have different ports")
        require(not (gadget.goal or other.goal), "no traversal shows a goal")
        if not self.claim.get("any_order"):
            orders = port_order(gadget, gate), port_order(other, their_gate)
            self.faults["the ports go round differently"] = not same_order(*orders)
        self.note_side(theirs)
        yield unsimulated(ours, gate, theirs, their_gate)
        yield from (unsimulated(theirs, their_gate, each, gate) for each in ours.one_by_one())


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
        self.onward = cache(lambda stage: dict(self._onward(stage)))

    def questions(self) -> Iterator[Question]:
        gadget, table, faults = self.gadget, self.table, self.meaning.faults
        puzzle, ours = gadget.puzzle, list(dict.fromkeys(gadget.gates().values()))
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
        plays = gadget.unrestricted(starts)
        is_out = gadget.test((puzzle.atoms if puzzle.ways else {}).get("special(outside)", "false"))

        def is_breach(now: Position, at: Stage | None) -> Any:
            return at is None or is_out(now) or (gadget.won(now) and self.onward(at)["win"][1])

        yield Question(plays, is_breach, False, self.remember, lambda _: [self.first])
        for demand, alone in product(table.get("possible", []), plays.one_by_one()):
            yield self.showing(demand, alone)
        self.meaning.leaks += plays.leaking()
        # It says nothing unless a gadget could break each guarantee first, and some event shows.
        kept = reach([self.first], lambda at: (to for to, r in self.onward(at).values() if not r))
        breakable = {rule for stage in kept for _, rule in self.onward(stage).values()}
        idle = {rule["name"] for rule in self.table.get("guarantees", [])} - breakable
        self.meaning.vacuous["no gadget could break one of the guarantees"] = idle
        quiet = plays.but(barred=lambda _, step: self.event(self.first, step))
        events = {self.event(self.first, s) for p in quiet.positions() for s in plays.steps(p)}
        is_seen = self.table.get("possible") or events & self.onward(self.first).keys()
        self.meaning.vacuous["nothing is ever seen"] = not is_seen

    def starts(self) -> dict[str, Position]:
        """The first named state that fits, once the neighbours have locked or unlocked joints."""
        gadget, wanted = self.gadget, [self.as_it_starts(*port) for port in self.ports.items()]
        wanted += {gadget.puzzle.away} - {"false"} if gadget.puzzle.ways else []  # It is at rest.
        ways = (way for u, w, _ in self.joints.values() for way in permutations([u, w]))
        plays = [gadget.moves_in(f"outside {one} {other} outside") for one, other in ways]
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
            ours = {f"{w}>{u}": "take", f"{u}>{w}": "release", f"outside>{w}": "leave"}
            ours |= {f"{w}>{by_w}": "leave"} if f"dip_in({name})" in stage else {}
            theirs = {f"{w}>{u}": "lock", f"{u}>{w}": "unlock", f"{by_w}>{w}": "enter"}
            theirs |= {f"{w}>outside": "enter"} if f"dip_out({name})" in stage else {}
            if verb := (ours if IN in stage else theirs).get(step.move.name.rstrip("*")):
                return f"{verb} {name}"
        return f"{step.verb} {step.way}" if step.way in self.ports else ""

    def _onward(self, stage: Stage) -> Iterator[tuple[str, tuple[Stage, Any]]]:
        """For each event that ports and promises allow: the next stage, and a broken guarantee."""
        yield "win", (stage, self.broken("guarantees", stage, "win", stage))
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
                    yield event, (after, self.broken("guarantees", stage, event, after))

    def broken(self, key: str, before: Stage, event: str, after: Stage) -> Any:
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
        event = self.event(stage, step)
        after, rule = self.onward(stage).get(event, (None, None)) if event else (stage, None)
        return [None] if rule else [] if after is None else [after]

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


# 7. The drawing -----------------------------------------------------------------------------------
def is_valid(gadget: Gadget) -> bool:
    """Each vertex has at most three edges, and at most two of one colour. Stubs count."""
    is_open, edges = bool(gadget.puzzle.ways), gadget.puzzle.model.get("edges", [])
    ends = [(v, colour) for *pair, colour in edges for v in pair if v != "outside" or not is_open]
    degrees, alike = Counter(vertex for vertex, _ in ends), Counter(ends)
    return "subway" in gadget.family and all(degrees[v] <= 3 and alike[v, c] <= 2 for v, c in ends)


def ring(order: list[str]) -> list[tuple[str, str]]:
    return list(pairwise(order + order[:1]))


def same_order(one: list[str], other: list[str], may_mirror: bool = True) -> bool:
    ways = [other, other[::-1]] if may_mirror else [other]
    return any(one == way[n:] + way[:n] for way in ways for n in range(len(way) + 1))


def port_order(gadget: Gadget, gate: Table) -> list[str]:
    """The gates going round: as listed or, on a board, as one meets them along the floor's edge."""
    if "board" not in gadget.table or len({*gate.values()}) <= 3:
        return list(dict.fromkeys(gate.values()))
    floor, ways = gadget.floor(), {stub[2:]: stub[0] for stub in stubs(gadget.table)}

    def next_wall(wall: tuple[Square, Square]) -> list[tuple[Square, Square]]:
        (square, out), along = wall, wall[1] * -1j
        turns = [(square + along + out, -along), (square + along, out)] * (square + along in floor)
        return [next((each for each in turns if each[0] in floor), (square, along))]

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
        steps = [complex(*step) for step in product([-1, 0, 1], repeat=2)]
        walls = {at + step for at in squares(gadget.table) for step in steps} - gadget.floor()
        outer = reach([0], lambda at: walls & {at + step for step in steps})
        if not all(mouth + out in outer for _, _, mouth, out in stubs(gadget.table)):
            return False
        return is_a_part or same_order(port_order(gadget, gadget.gates(ways)), ways)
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
    for drawing in gadget.read("drawings.json"):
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
    """Whether these paths meet only at their ends, and are too many for Euler's formula."""
    links = {frozenset((path[0], path[-1])) for path in paths if path[0] != path[-1]}
    corners, inner = {*chain(*links)}, [vertex for path in paths for vertex in path[1:-1]]
    has_triangle = any(one ^ other in links for one, other in combinations(links, 2))
    is_apart = len({*corners, *inner}) == len(corners) + len(inner)
    is_there = all(frozenset(edge) in graph for path in paths for edge in pairwise(path))
    return is_apart and is_there and len(links) > (2 + has_triangle) * (len(corners) - 2) > 0


# 8. Theorems --------------------------------------------------------------------------------------
def confirm_theorem(table: Table, read: Reader) -> None:
    """Each link builds a machine out of the family, the given machines and those built before."""
    only_keys(table, "format name planar builds from links")
    stock = [each if isinstance(each, dict) else {"game": each} for each in table["from"]]
    games = [each["game"] for each in stock if "game" in each]  # Or the names of families.
    require(not {"rules", "grid", "machine"} & {*map(str, games)}, "it may choose its rules")
    given = [Gadget(each["gadget"], read) for each in stock if "game" not in each]
    built = [(p, g.gates()) for g in given for p in Plays(g, {"from": g.named}).one_by_one()]
    planar = table.get("planar", True)

    def is_built(gadget: Gadget, state: str | None) -> bool:
        """Whether it allows the same traversals as one of those, under some naming of its ports."""
        plays, theirs = gadget.from_states(state), port_order(gadget, own := gadget.gates())
        for one, gate in [] if plays.assumed else built:
            ours = port_order(one.gadget, gate)
            for order in map(list, permutations(ours)) if len(ours) == len(theirs) else ():
                names = {way: order[theirs.index(port)] for way, port in own.items()}
                both = unsimulated(one, gate, plays, names), unsimulated(plays, names, one, gate)
                if (same_order(order, ours) or not planar) and none_found(both):
                    return True
        return False

    def is_supplied(gadget: Gadget, state: str | None) -> bool:
        if gadget.family != "system":
            # One hallway can join the ways of a port only if they lie next to each other.
            ways = gadget.unreserved.ways if planar else {}
            ports = [ways[way].port for way in port_order(gadget, {way: way for way in ways})]
            require(sum(a != b for a, b in ring(ports)) <= len({*ports}), "a port's ways lie apart")
            keys = gadget.table.keys() & {"legend", "rules", "forced", "agent"}
            game = {k: gadget.table[k] for k in keys} if gadget.family == "grid" else gadget.family
            return game in games[:1] or is_built(gadget, state)
        recipe = gadget.table.get("states", {}).get(state or gadget.starts[0], {})
        only_keys(recipe, "parts")
        parts = [(p["gadget"], p["name"], p.get("state")) for p in gadget.table["parts"]]
        chosen = recipe.get("parts", {})
        return all(is_supplied(Gadget(own, read), chosen.get(n, s)) for own, n, s in parts)

    for link in table.get("links", []):
        gadget = Gadget(link["gadget"], read)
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
    require(is_built(Gadget(aim["gadget"], read), aim.get("state")), "the chain falls short")


# 9. Answers and folders ---------------------------------------------------------------------------
def confirm_solution(gadget: Gadget, answer: Table) -> None:
    """Play is from the file's `starts`, or else its drawing. A push counts with the walk to it."""
    drawn, verdict, moves = (*gadget.puzzle.drawn.values(),), answer["verdict"], answer.get("moves")
    names = [name for name, each in gadget.states.items() if drawn in each.values()][:1]
    plays = Plays(gadget, {"from": gadget.table.get("starts", names)})
    if gadget.family == "sokoban" and gadget.table.get("metric", "steps") != "steps":
        require(gadget.table["metric"] == "pushes", "the metric is not known here", CannotTell)
        walks = plays.but(barred=lambda _, step: "block" in step.move.sets.values())
        pushes = plays.but(barred=lambda _, step: "block" not in step.move.sets.values())
        plays.steps = lambda p: [*chain(*map(pushes.steps, walks.but(starts={"": p}).positions()))]
    winning = Question(plays, lambda position, _: gadget.won(position))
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
    elif verdict == "refuted" and not any(meaning.faults.values()) and none_found(against, 0):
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


def confirm(folder: Path) -> str:
    def read(name: str) -> Any:
        require((file := folder / name).is_file(), f"there is no {name}", CannotTell)
        return (tomllib if name.endswith(".toml") else json).loads(file.read_text("utf-8"))

    manifest, table = read("certificate.json"), read("puzzle.toml")
    is_known = manifest["format"] in (1, 2) and table.get("format", 1) == 1
    require(is_known, "it has a later format", CannotTell)
    command, answer = manifest["command"], manifest["answer"]
    if command == "builds":
        require([answer["claim"], answer["verdict"]] == [table["name"], "proved"], "no proof")
        confirm_theorem(table, read)
    else:
        {"solve": confirm_solution, "check": confirm_claim}[command](Gadget(table, read), answer)
    trusted = ", with the cells, moves and atoms of model.json" * (folder / "model.json").exists()
    return f"{answer.get('claim', 'the puzzle')}: {answer['verdict']}{trusted}"


def main(folder: str = ".", steps: str = "50_000_000") -> int:
    top, statuses = Path(folder), []
    run = json.loads((top / "run.json").read_bytes()) if (top / "run.json").exists() else {}
    entries: dict[Path, Table] = {f.parent: {} for f in sorted(top.glob("**/certificate.json"))}
    entries |= {top / entry["folder"]: entry for entry in run.get("answers", [])}
    entries |= {} if run.get("finished", True) else {top: {"missing": "the run was cut short"}}
    for path, entry in (entries or {top: {}}).items():
        BUDGET["steps"] = iter(range(int(steps), 0, -1))
        try:
            require("missing" not in entry, entry.get("missing", ""), CannotTell)
            require(path.is_dir() or not entry, "the run lists it, and it is missing")
            status, said = 0, f"confirmed   {path}: {confirm(path)}"
        except Rejected as flaw:
            status, said = 1, f"rejected    {path}: {flaw}"
        except Exception as error:  # The prover explains bad files. Here they only must not pass.
            reason = error if isinstance(error, CannotTell) else f"it cannot be read: {error!r}"
            status, said = 3, f"cannot tell {path}: {reason}"
        print(re.sub(r"[^ -~]", lambda odd: ascii(odd[0])[1:-1], said))
        statuses.append(status)
    return 1 if 1 in statuses else max(statuses)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:3]))
