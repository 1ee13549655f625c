"""Tokens on a graph as the CoRe Challenge has them: `p` and `e` lines, then `s` and `t` lines."""

import os
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from puzzles.errors import InputError, quoted
from puzzles.families.keys.graphs import Edge
from puzzles.families.sliding_tokens import TOKEN, JumpingTokens, SlidingTokens
from puzzles.importers.options import TOKEN_RULES, Options, apply_options
from puzzles.model.conditions import all_of, equals
from puzzles.text.decoding import read_text
from puzzles.text.limits import MAX_VALUES, past_limit

_EDGE = re.compile(r"e\s+([0-9]{1,9})\s+([0-9]{1,9})")
_LINE = re.compile(r"(p)(?:\s+[a-z]+)?((?:\s+[0-9]{1,9}){2})|([st])((?:\s+[0-9]{1,9})+)")
_NAME_BOTH = "give solve both GRAPH.col and TOKENS.dat, or join the two files"
_ATOMS = 2000  # In one definition, since a predicate's length is limited.
# Its ends in order, and the file and line that it stands on.
_Edge = tuple[int, int, tuple[str, int]]


class _Line(NamedTuple):
    numbers: list[int]
    source: str
    number: int

    def error(self, cause: str) -> InputError:
        return InputError(cause, self.source, self.number)


def read_tokens(text: str, name: str, options: Options, partner: str = "") -> SlidingTokens:
    """If the text has only the graph or only the tokens, `partner` is found by its name."""
    if not (rules := options.among(TOKEN_RULES)):
        raise InputError(
            "this looks like DIMACS, and this form is not read unasked; for tokens on a .col graph "
            "with its .dat, say --form sliding-tokens or --form jumping-tokens"
        )
    lines: dict[str, list[_Line]] = {letter: [] for letter in "pst"}
    listed = _add(lines, text, name)
    if partner or not (lines["p"] and lines["s"]):
        partner = partner or (_tokens_beside(name) if lines["p"] else _graph_beside(name))
        listed += _add(lines, read_text(partner), partner)
    for letter in "pst":
        if len(lines[letter]) != 1:
            where = f" here and in {partner}" if partner else ""
            cause = f"there are {len(lines[letter])} lines {quoted(letter)}{where}"
            raise InputError(f"{cause}; give one")
    [size], [start], [target] = lines["p"], lines["s"], lines["t"]
    vertices, count = size.numbers
    if vertices > MAX_VALUES:
        raise past_limit("the graph", MAX_VALUES, "vertices")
    if count != len(listed):
        raise size.error(f"this promises {count} edges, and there are {len(listed)}; mend it")
    strays = [_Line([a, b], *at) for a, b, at in listed if not 0 < a < b <= vertices]
    for line in (*strays, start, target):
        some = sorted(line.numbers)
        if some[0] < 1 or some[-1] > vertices or len({*some}) < len(some):
            raise line.error(f"expected different vertices, from 1 to {vertices}")
    if len(start.numbers) != len(target.numbers):
        raise target.error(f"the start has {len(start.numbers)} tokens; give as many here")
    edges = sorted(dict.fromkeys([(a, b) for a, b, _ in listed]))
    for line, held in ((start, {*start.numbers}), (target, {*target.numbers})):
        for a, b in edges:
            if a in held and b in held:
                raise line.error(f"the tokens on {a} and {b} are adjacent; move one")
    puzzle = _puzzle(rules[0], vertices, edges, start.numbers, target.numbers)
    apply_options(puzzle, options)
    if partner:
        puzzle.files = size.source, start.source
        with suppress(InputError, OSError):
            if not os.path.samefile(own := _graph_beside(start.source), size.source):
                puzzle.warnings = (f"by its name, {start.source} belongs to {own}",)
    return puzzle


def _puzzle(
    kind: str, size: int, edges: list[tuple[int, int]], start: list[int], target: list[int]
) -> SlidingTokens:
    """As its TOML would give it, which on a dense graph takes seconds to write and read."""
    names = [*map(str, range(size + 1))]
    isolated = sorted({*range(1, size + 1)} - {*chain.from_iterable(edges)})
    puzzle = (JumpingTokens if kind == JumpingTokens.kind else SlidingTokens)(
        [Edge(names[a], names[b], "", False) for a, b in edges],
        [names[vertex] for vertex in start],
        [names[vertex] for vertex in isolated],
    )
    puzzle.target = wanted = [names[vertex] for vertex in target]
    parts = {f"part{i}": wanted[i : i + _ATOMS] for i in range(0, len(wanted), _ATOMS)}
    texts = {key: " and ".join(f"holds({v}, token)" for v in part) for key, part in parts.items()}
    puzzle.goal = all_of(all_of(equals(puzzle.cell(v), TOKEN) for v in p) for p in parts.values())
    if len(parts) > 1:
        puzzle.reach = {"goal": {"reach": " and ".join(parts)}, "define": texts}
    else:
        puzzle.reach = {"goal": {"reach": texts["part0"]}}
    return puzzle


def write_plan(puzzle: SlidingTokens, moves: Sequence[str] | None) -> str:
    """The challenge's form of an answer: the tokens after each move, or that there is no way."""
    held = dict.fromkeys(sorted(puzzle.tokens, key=int))
    lines = [["s", *held], ["t", *puzzle.target], ["a", "NO" if moves is None else "YES"]]
    lines += [] if moves is None else [["a", *held]]
    for old, _, new in (move.partition(">") for move in moves or ()):
        del held[old]
        held[new] = None
        lines.append(["a", *sorted(held, key=int)])
    return "".join(" ".join(words) + "\n" for words in lines)


def _add(lines: dict[str, list[_Line]], text: str, source: str) -> list[_Edge]:
    """Edges are returned, in a cheaper form, since there may be hundreds of thousands."""
    edges = []
    for number, line in enumerate(map(str.strip, text.lower().split("\n")), 1):
        if match := _EDGE.fullmatch(line):
            a, b = int(match[1]), int(match[2])
            edges.append((a, b, (source, number)) if a < b else (b, a, (source, number)))
        elif match := _LINE.fullmatch(line):
            letter, numbers = filter(None, match.groups())
            lines[letter].append(_Line([*map(int, numbers.split())], source, number))
        elif line and line[0] not in "c#%":
            cause = f'{quoted(line)} is none of "p 7 9", "e 1 2", "s 1 3", "t 2 4" and "c remark"'
            raise InputError(f"{cause}; correct it", source, number)
    return edges


def paired(sources: Sequence[str]) -> list[str | tuple[str, str]]:
    """The sources of a command, with each .dat joined to the .col among them that it goes with.

    Two files alone are a pair. Among more, names decide, and a lone graph takes what is left over.
    """
    graphs = {os.path.abspath(each): each for each in sources if each.lower().endswith(".col")}
    pairs = {}
    for tokens in (each for each in sources if each.lower().endswith(".dat")):
        graph = next(iter(graphs.values())) if len(graphs) == 1 else None
        if len(sources) > 2:
            with suppress(InputError):
                graph = graphs.get(os.path.abspath(_graph_beside(tokens)))
        if graph:
            pairs[tokens] = graph, tokens
    used = {graph for graph, _ in pairs.values()}
    return [pairs.get(each, each) for each in sources if each not in used]


def _beside(name: str, ending: str) -> tuple[str, str, set[str]]:
    """The file's folder and stem, and the stems of the files there that have this ending."""
    folder, stem = os.path.split(os.path.splitext(name)[0])
    files = os.listdir(folder or ".") if os.path.isfile(name) else []
    return folder, stem, {file.removesuffix(ending) for file in files if file.endswith(ending)}


def _owner(tokens: str, graphs: Collection[str]) -> str | None:
    """g.dat, g_01.dat and g_01_1234.dat belong to g.col, unless a graph has more of their name."""
    stems = (re.sub(suffix, "", tokens) for suffix in ("$", r"_\d+$", r"_\d+_\d{4}$"))
    return next((stem for stem in stems if stem in graphs), None)


def _graph_beside(name: str) -> str:
    folder, stem, graphs = _beside(name, ".col")
    if (owner := _owner(stem, graphs)) is None:
        raise InputError(f"there is no {stem}.col beside it; {_NAME_BOTH}")
    return os.path.join(folder, f"{owner}.col")


def _tokens_beside(name: str) -> str:
    folder, stem, tokens = _beside(name, ".dat")
    graphs = {stem, *_beside(name, ".col")[2]}
    found = [stem] if stem in tokens else sorted(t for t in tokens if _owner(t, graphs) == stem)
    if len(found) > 1:
        both = f"{found[0]}.dat and {found[1]}.dat"
        raise InputError(f"{both} both go with this graph; name those to solve")
    if not found:
        raise InputError(f"there is no {stem}.dat beside it; {_NAME_BOTH}")
    return os.path.join(folder, f"{found[0]}.dat")
