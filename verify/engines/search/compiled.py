"""Breadth-first search of packed queries by the compiled kernel."""

from collections.abc import Hashable, Iterator, Sequence
from itertools import count, pairwise
from typing import TypeVar

from verify.answers import OUT_OF_MEMORY, Answer, Limits, Stopped
from verify.automata import Listing
from verify.engines.search import protocol as p
from verify.engines.search.packed import PackedSearch
from verify.engines.search.packed_queries import PackedQuery
from verify.engines.search.packing import WORD
from verify.engines.search.runs import Run
from verify.engines.search.tables import ONES, Tables

Label = TypeVar("Label", bound=Hashable)
# What an edge takes once Python has it.
BYTES_FOR_AN_EDGE = 64


def prepared(
    query: PackedQuery, limits: Limits, logs: bool = False, kernel: str = "by_rules"
) -> tuple[Tables, Run]:
    space, mode = query.space, query.mode
    control = (run := Run(kernel, limits, 0, len(space.packing.drivers))).control
    most_logged = min(run.room // BYTES_FOR_AN_EDGE, 1 << 29) * logs
    tables = Tables(space.books, most_logged)
    guards: dict[tuple[bool, ...], int] = {}

    def written(decisions: list[int]) -> int:
        return tables.append([tables.decision(space.decisions, each) & ONES for each in decisions])

    def guard(move: str) -> int:
        if (kind := tuple(move in named for named in query.named)) not in guards:
            modes = range(len(query.targets))
            guards[kind] = written([space.allowing(move, query.following(m, move)) for m in modes])
        return guards[kind]

    control[p.LOG], control[p.MOST_LOGGED] = (tables.bases[-1] + 1) * logs, most_logged
    control[p.TARGETS] = written(query.targets)
    if not query.is_plain:
        tables.guard, control[p.IS_JUDGED] = guard, True
        control[p.ALWAYS] = tables.decision(space.decisions, space.always)
        control[p.MODE_WORD], control[p.MODE_SHIFT] = divmod(mode.shift * bool(mode.width), WORD)
        control[p.MODE_ONES] = (1 << mode.width) - 1
        run.begin_at(query.firsts, tables.widen())
    return tables, run


def by_rules(search: PackedSearch, limits: Limits) -> Iterator[Answer]:
    """There must be a first node, and none that is sought."""
    (tables, run), endless = prepared(search.query, limits), None
    control = run.control
    for calls in count(1):
        if (status := tables.advance(run)) == p.GOING and calls % 64:
            continue
        if control[p.ENDLESS] and not endless:
            endless = search.endless(run.path(control[p.ENDLESS]))
        answer = search.answer(run.path(), 0) if status == p.FOUND else run.report(status)
        states = control[p.COUNT]
        if control[p.MODE_ONES] and status in (p.FOUND, p.EXHAUSTED):
            states = run.recount()
        yield answer._replace(states=states, endless=endless)
        if status not in (p.PAUSED, p.GOING):
            return


def listed(
    query: PackedQuery, labels: Sequence[Label], limits: Limits, bytes_for_a_node: int
) -> Listing[int, Label]:
    """Every state and move of a query whose `following` gives each move's label, for a mode."""
    tables, run = prepared(query, limits, logs=True)
    control = run.control
    while (status := tables.advance(run)) != p.EXHAUSTED:
        limits.enforce(control[p.COUNT] * bytes_for_a_node)
        if status == p.FULL:
            raise Stopped(OUT_OF_MEMORY)
    limits.enforce(control[p.COUNT] * bytes_for_a_node)
    nodes = run.keys(range(control[p.COUNT]))
    logged = tables.index.narrow[2 * control[p.LOG] : 2 * (control[p.LOG] + control[p.LOGGED])]
    numbers = list(range(len(nodes)))  # The edges share these objects.
    names, targets = map(labels.__getitem__, logged[1::2]), map(numbers.__getitem__, logged[::2])
    edges = list(zip(names, targets, strict=True))
    rows = [edges[a:b] for a, b in pairwise([0, *run.arena.parents.narrow[: len(nodes)]])]
    return Listing(nodes, dict(zip(nodes, numbers, strict=True)), rows)
