"""The puzzle in a TOML document. Its family reads it; the keys that all share are read here."""

from collections.abc import Callable
from typing import Any

from puzzles.errors import unknown
from puzzles.families import FAMILIES, family_named
from puzzles.files.predicates import read_predicate
from puzzles.model.puzzle import Puzzle
from puzzles.model.vocabulary import Vocabulary
from puzzles.text.documents import Table

GADGET_KEYS = ("ports", "define", "states", "starts", "assume", "claims", "glued")
COMMON_KEYS = ("format", "puzzle", "title", "goal", *GADGET_KEYS)


def read_puzzle(document: Table, read_system: Callable[[Table], Puzzle] | None = None) -> Puzzle:
    """A system is made of other gadgets, so the caller must say how to read one."""
    if "puzzle" not in document:
        document.allow({*(k for kind in FAMILIES for k in family_named(kind).keys), *COMMON_KEYS})
        raise document.error(f'the key "puzzle" is missing; it is one of {", ".join(FAMILIES)}')
    if (kind := kind_of(document)) not in FAMILIES:
        cause = unknown("puzzle", kind, FAMILIES).cause
        raise document.error(f"{cause}; a family of your own needs --rules FILE.py", kind)
    family, goal = family_named(kind), document.table("goal")
    document.allow((*COMMON_KEYS, *family.keys))
    goal.allow((*family.goal_keys, "reach"))
    with document.reading(None):
        if read_system and kind == "system":
            puzzle = read_system(document)
        else:
            puzzle = family.read_with(document, read_puzzle)
    puzzle.title = document.get("title", str) or ""
    if "reach" in goal or ("goal" in document and puzzle.goal is None):
        _read_reach(puzzle, goal, document.table("define"))
    return puzzle


def kind_of(document: Table) -> str:
    return document.need("puzzle", str).strip().lower()


def keys_of(document: Table) -> tuple[str, ...]:
    """The keys that the document's family takes, if it names one."""
    kind = kind_of(document) if "puzzle" in document else ""
    return family_named(kind).keys if kind in FAMILIES else ()


def _read_reach(puzzle: Puzzle, goal: Table, define: Table) -> None:
    text, puzzle.goal = goal.need("reach", str), None
    words = Vocabulary(puzzle, {name: define.need(name, str) for name in define.data})
    puzzle.goal = puzzle.seen(read_predicate(words, goal, text, "goal"))
    used = {name: meaning for name, meaning in words.definitions.items() if name in words.named}
    puzzle.reach = {"goal": {"reach": text}, **({"define": used} if used else {})}


def puzzle_data(puzzle: Puzzle) -> dict[str, Any]:
    """A closed puzzle as the data of a document."""
    data = {"puzzle": puzzle.kind, **({"title": puzzle.title} if puzzle.title else {})}
    own = puzzle.data()
    return data | own | {k: own.get(k, {}) | v for k, v in (puzzle.reach or {}).items()}
