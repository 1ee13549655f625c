"""Compositions as evidence: each piece's automaton, to be confirmed against its parts.

A piece joins cells, by name, and earlier pieces, by their place in the list. The watcher's cell is
null. Rules are written out in the puzzle's words, so their order in its table does not matter.
"""

import json
from collections.abc import Mapping
from typing import Any

from verify.answers import EngineError, Limits
from verify.certificates.folders import Rejected
from verify.certificates.names import cell_names, value_names
from verify.engines.compose.automata import BLOCKED, Automaton, Column
from verify.engines.compose.checking import agrees
from verify.engines.compose.engine import confirm as confirm_steps
from verify.engines.compose.network import Action, CellNetwork, of_query
from verify.engines.compose.ordering import composed
from verify.engines.compose.pieces import Assembly
from verify.queries import Query


def listing(query: Query, limits: Limits) -> str:
    assembly = composed(network := of_query(query), limits, until_ruled_out=True)
    if not assembly.rules_out_the_goal:
        raise EngineError("composition found a play that another engine ruled out")
    confirm_steps(assembly, limits)
    names = list(_parts(network, len(assembly.steps)))
    pieces = []
    for parts, _, automaton in assembly.steps:
        alike: dict[Column, list[int]] = {}
        for rule, column in automaton.items():
            alike.setdefault(column, []).append(rule)
        columns = [{"rules": rules, "lead_to": column} for column, rules in alike.items()]
        pieces.append(json.dumps({"joins": [names[part] for part in parts], "columns": columns}))
    rules = json.dumps(_in_words(network), indent=0)
    return '{{"rules": {}, "pieces": [\n{}\n]}}\n'.format(rules, ",\n".join(pieces))


def confirm(query: Query, text: str, limits: Limits) -> None:
    """Raises Rejected unless each piece is what its parts give, and some piece blocks each goal."""
    assembly = Assembly(network := of_query(query))
    numbers: dict[str, list[int]] = {}
    for number, words in enumerate(_in_words(network)):
        numbers.setdefault(words, []).append(number)
    try:
        data = json.loads(text)
        rules = dict(enumerate(numbers[words] for words in data["rules"]))
        known = _parts(network, len(data["pieces"]))
        pieces = [
            ([known[p] for p in each["joins"]], _automaton(each, rules)) for each in data["pieces"]
        ]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Rejected("it is not a list of pieces of this puzzle") from None
    for place, (parts, automaton) in enumerate(pieces):
        if len(parts) != len(assembly.pieces.keys() & parts):
            raise Rejected(f"piece {place} joins something that is used twice, or not yet made")
        if not agrees(product := assembly.product(parts), automaton, limits):
            raise Rejected(f"piece {place} does not behave as its parts do")
        assembly.join(parts, product, automaton)
    if not assembly.rules_out_the_goal:
        raise Rejected("its pieces do not rule out what is sought")


def _parts(network: CellNetwork, pieces: int) -> dict[str | int | None, int]:
    names: list[str | int | None] = [*cell_names(network.game.puzzle), None, *range(pieces)]
    return {name: number for number, name in enumerate(names)}


def _automaton(piece: Any, rules: Mapping[int, list[int]]) -> Automaton:
    automaton = {
        number: tuple(column["lead_to"])
        for column in piece["columns"]
        for rule in column["rules"]
        for number in rules[rule]
    }
    states = max(map(len, automaton.values()), default=1)
    for column in set(automaton.values()):
        fits = all(type(state) is int and BLOCKED <= state < states for state in column)
        if not (fits and len(column) == states > 0):
            raise ValueError(column)
    return automaton


def _in_words(network: CellNetwork) -> list[str]:
    """Each rule, much as a file of the family `rules` would write it."""
    puzzle = network.game.puzzle
    cells = [*cell_names(puzzle), "(mode)"]
    words = [value_names(puzzle, cell) for cell in range(network.observer)]
    words.append({mode: str(mode) for mode in network.domains[network.observer]})

    def cell_is(cell: int, *values: int) -> str:
        return f"{cells[cell]}={'|'.join(sorted(words[cell].get(v, '(unset)') for v in values))}"

    def text(rule: Action) -> str:
        needs = sorted(cell_is(cell, *values) for cell, values in rule.needs.items())
        sets = sorted(cell_is(cell, value) for cell, value in rule.sets.items())
        return " ".join([f"{rule.role.value} {rule.name}:", *needs, "->", *sets])

    return list(map(text, network.rules))
