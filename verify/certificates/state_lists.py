"""Lists of positions as evidence. They are checked on the rules alone.

A list is sound if play from the starts, for up to `bound` moves or for ever, stays within it and
meets nothing that is sought. A line has the fewest moves that reach a position, and then a digit
for each cell. The legend names the cells in that order, and the value that each digit stands for.
What a judge remembers is worked out again, so the list does not depend on how it does that.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from puzzles.model.conditions import State
from puzzles.model.puzzle import Puzzle
from verify.answers import EngineError
from verify.certificates.folders import Rejected
from verify.certificates.names import cell_names, value_names
from verify.engines.search.judges import Node, first_nodes, is_sought, successors
from verify.queries import Query

Legend = Mapping[str, Sequence[str]]


def _reached(query: Query, bound: int | None) -> Iterator[tuple[int, Node]]:
    layer, depth = first_nodes(query), 0
    seen = set(layer)
    while layer:
        yield from ((depth, node) for node in layer)
        if depth == bound:
            return
        following = {after: None for node in layer for _, after in successors(query, node)}
        layer, depth = [node for node in following if node not in seen], depth + 1
        seen.update(layer)


def confirm(query: Query, bound: int | None, depths: Mapping[State, int]) -> None:
    """Raises Rejected unless these are just the positions reached, and none is sought."""
    met: dict[State, int] = {}
    for depth, node in _reached(query, bound):
        if (state := node[0]) not in depths:
            raise Rejected(
                f"it is not closed: move {depth} can lead out" if depth else "a start is missing"
            )
        if depths[state] != met.setdefault(state, depth):
            raise Rejected(f"a position that {depth} moves reach is listed at {depths[state]}")
        if is_sought(query, node):
            raise Rejected(f"{depth} moves reach just what it should exclude")
    if len(met) < len(depths):
        raise Rejected("it lists a position that no play reaches")


def listing(query: Query, bound: int | None) -> tuple[str, Legend]:
    depths: dict[State, int] = {}
    for depth, node in _reached(query, bound):
        if is_sought(query, node):
            raise EngineError("search found a play that another engine ruled out")
        depths.setdefault(node[0], depth)
    puzzle = query.game.puzzle
    used = [sorted(set(column)) for column in zip(*depths, strict=True)]
    digits = [{value: str(digit) for digit, value in enumerate(values)} for values in used]
    end = "," if any(len(values) > 10 for values in used) else ""
    text = "".join(
        f"{depth} {end.join(map(dict.__getitem__, digits, state)) + end or ','}\n"
        for state, depth in depths.items()
    )
    words = [value_names(puzzle, cell) for cell in range(len(used))]
    legend = [[names[v] for v in values] for names, values in zip(words, used, strict=True)]
    return text, dict(zip(cell_names(puzzle), legend, strict=True))


def read(puzzle: Puzzle, legend: Legend | None, lines: Iterable[str]) -> dict[State, int]:
    """Each position's depth. Without a legend, the digits are the puzzle's own values."""
    columns = None if legend is None else _columns(puzzle, legend)
    depths: dict[State, int] = {}
    for number, line in enumerate(lines, 1):
        try:
            depth, text, *_ = line.split()
            state = list(map(int, filter(None, text.split(",")) if "," in text else text))
            if columns is not None:
                for (cell, values), digit in zip(columns, state.copy(), strict=True):
                    state[cell] = values[digit]
            depths.setdefault(tuple(state), int(depth))
        except (ValueError, IndexError):
            raise Rejected(f"line {number} is not a position of this puzzle") from None
    return depths


def _columns(puzzle: Puzzle, legend: Legend) -> list[tuple[int, list[int]]]:
    cells = {name: cell for cell, name in enumerate(cell_names(puzzle))}
    if cells.keys() != legend.keys():
        raise Rejected("its legend does not name the cells of this puzzle")
    columns = []
    for name, words in legend.items():
        cell = cells[name]
        values = {word: value for value, word in value_names(puzzle, cell).items()}
        if not values.keys() >= set(words):
            raise Rejected("its legend has a value that this puzzle lacks")
        columns.append((cell, [values[word] for word in words]))
    return columns
