"""`game`: a file, or a name from the library, that stands for a grid's legend and rules.

Every file passes through here, so the family is imported only for one that has a game.
"""

from functools import cache
from pathlib import Path
from typing import Any

from gadgets import LIBRARY
from puzzles.errors import quoted
from puzzles.files.puzzle_file import kind_of
from puzzles.text.decoding import read_text
from puzzles.text.documents import Table, parse_document


@cache
def library_games() -> dict[str, Path]:
    return {path.stem: path for path in sorted((LIBRARY / "games").glob("*.toml"))}


def is_game(document: Table) -> bool:
    """Whether it gives a grid's rules, and no board."""
    return "legend" in document and "board" not in document


def find_game(name: str, table: Table) -> Path | None:
    """A path from the folder of the table's file comes before a name from the library."""
    try:
        beside = Path(table.source).parent / name
        return beside if beside.is_file() else library_games().get(name)
    except OSError:
        return None


def game_keys(document: Table) -> dict[str, Any]:
    """Those of a game's file that a grid takes over. Errors name the game's own lines."""
    from puzzles.families.grid import Grid, GridRules

    document.allow(("format", "puzzle", "title", *GridRules._fields))
    if "puzzle" in document and kind_of(document) != Grid.kind:
        raise document.error('a game is for the family "grid"; remove this key', "puzzle")
    GridRules.read(document)
    return {key: document.data[key] for key in GridRules._fields if key in document}


def with_game(document: Table) -> Table:
    """The document with its game written out, so that a certificate holds the rules."""
    if "game" not in document:
        if is_game(document) and "puzzle" not in document:
            name = quoted(Path(document.source).name)
            raise document.error(f"a game has no board; draw one in a file that has game = {name}")
        return document
    from puzzles.families.grid import Grid, GridRules

    name = document.need("game", str)
    if "puzzle" in document and kind_of(document) != Grid.kind:
        raise document.error('only a grid has a game; write puzzle = "grid"', "game")
    for key in (key for key in GridRules._fields if key in document):
        raise document.error(f"the game gives {key}; remove it here, or else remove game", key)
    if (path := find_game(name, document)) is None:
        way = f"give a path from this file's folder, or one of {', '.join(library_games())}"
        raise document.error(f"there is no game {quoted(name)}; {way}", name)
    own = {key: value for key, value in document.data.items() if key != "game"}
    keys = game_keys(parse_document(read_text(path), str(path)))
    return document.holding({"puzzle": Grid.kind} | own | keys)
