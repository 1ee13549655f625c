"""The list of everything that `paper` checks, as work that can be spread over processes."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from typing import NamedTuple

from gadgetcheck.assembly.loading import load_gadget
from gadgetcheck.assembly.reading import read_gadget
from gadgetcheck.papers.brunner import rectangles, vertices, walks
from gadgetcheck.papers.brunner.conclusions import Conclusion
from gadgetcheck.papers.brunner.kits import gadgets_to_check
from gadgetcheck.papers.brunner.neighbours import pairings_to_glue
from gadgetcheck.reduction.kit import Kit
from gadgets import LIBRARY
from puzzles.model.gadget import Claim, Gadget
from puzzles.text.documents import Table
from puzzles.text.sources import FilePath
from verify.answers import Answer, Limits
from verify.claims import verdicts
from verify.claims.checking import check_claim
from verify.claims.plans import claims_of
from verify.claims.tasks import Task
from verify.engines.confirmation import confirm_closed_set, confirm_play

Work = Callable[[], Iterator[Conclusion]]


class Sizes(NamedTuple):
    tree: int = 8
    board: int = 6
    local: int = 12


LARGER = Sizes(tree=12, board=7, local=24)
# The work of each statement that the library's paper.toml gives as `computed`.
COMPUTED: Mapping[str, Callable[[Sizes], Iterable[Work]]] = {
    "vertices": lambda _: _each(vertices.valid_vertices),
    "neighbours": lambda _: _neighbours(Kit.load()),
    "trees": lambda sizes: _each(partial(walks.walks_on_trees, sizes.tree), walks.control),
    "rectangles": lambda sizes: _each(
        partial(rectangles.rectangles, sizes.board),
        partial(rectangles.rectangles, sizes.local, local=True),
        rectangles.model_of_access,
        rectangles.control,
    ),
}


def statements(sizes: Sizes, gadgets: FilePath | None = None) -> Iterator[Work]:
    """All claims of a gadget are one piece of work, since they share its states."""
    kit = Kit.load(gadgets)
    yield from COMPUTED["vertices"](sizes)
    for file, gadget in gadgets_to_check(kit):
        yield partial(_claims, file, gadget)
    yield from COMPUTED["trees"](sizes)
    yield from _neighbours(kit)
    for path in sorted((LIBRARY / "cells").glob("*.toml")):
        yield partial(_claims, f"gadgets/cells/{path.name}", load_gadget(path))
    yield from COMPUTED["rectangles"](sizes)


def _neighbours(kit: Kit) -> list[Work]:
    return [partial(_pairing, glue) for glue in pairings_to_glue(kit)]


def _each(*checks: Callable[[], Conclusion]) -> list[Work]:
    return [partial(_one, check) for check in checks]


def _one(statement: Callable[[], Conclusion]) -> Iterator[Conclusion]:
    yield statement()


def _claims(file: str, gadget: Gadget) -> Iterator[Conclusion]:
    return (checked_twice(file, gadget, claim) for claim in claims_of(gadget))


def _pairing(glue: Callable[[], Table]) -> Iterator[Conclusion]:
    gadget = read_gadget(glue())
    return _claims(gadget.puzzle.title, gadget)


def checked_twice(file: str, gadget: Gadget, claim: Claim) -> Conclusion:
    """By search, and then each query again by SAT. If they disagree, this raises EngineError."""
    checked = check_claim(gadget, claim, "bfs", Limits())
    if checked.interrupted:
        raise KeyboardInterrupt
    if tasks := checked.plan.tasks:
        answers = list(map(_again_by_sat, tasks, checked.answers))
        checked = checked._replace(outcome=verdicts.of_claim(checked.plan, answers, None))
    return Conclusion(file, claim.name, checked.outcome, gadget, checked)


def _again_by_sat(task: Task, answer: Answer) -> Answer:
    if task.is_premise or not answer.settles(None):
        return answer
    if answer.start is None or answer.moves is None:
        confirm_closed_set(task.query, Limits())
    else:
        confirm_play(task.query, answer.start, answer.moves)
    return answer._replace(engine="bfs+sat")
