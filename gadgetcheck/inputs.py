"""Whatever a caller may pass as a puzzle or gadget."""

# What reads gadget files is imported late, so that solving a bare board starts quickly.

import os
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from gadgetcheck.running.settings import Settings
from puzzles.errors import InputError
from puzzles.importers.options import check_options
from puzzles.importers.reading import (
    Entry,
    Options,
    Pair,
    apply_options,
    parse_entries,
    read_entries,
)
from puzzles.model.game import Game
from puzzles.model.puzzle import Puzzle
from puzzles.text.documents import Table
from puzzles.text.sources import note, reading

if TYPE_CHECKING:
    from puzzles.model.gadget import Gadget

Source: TypeAlias = "str | os.PathLike[str] | Pair | Puzzle | Gadget"
AS_WRITTEN = Options()
_NO_GOAL = "it has no goal, so there is nothing to solve; add one, or use check"


def load(
    source: str | os.PathLike[str] | Pair,
    *,
    special: str | None = None,
    exit: str | None = None,
    metric: str | None = None,
    size: str | None = None,
    form: str | None = None,
) -> "Puzzle | Gadget":
    """Read a path, a one-line board, or text of several lines. The keywords are the CLI's flags.

    A tuple of two paths is a DIMACS graph and its tokens.
    A file with ports, named states, assumptions or claims gives a Gadget.
    """
    gadget = as_gadget(
        source, Options(special=special, exit=exit, metric=metric, size=size, form=form)
    )
    is_more = gadget.ports or gadget.claims or gadget.assumptions or "states" in gadget.document
    return gadget if is_more or len(gadget.game().starts) > 1 else gadget.puzzle.as_solved()


def as_gadget(source: Source, options: Options = AS_WRITTEN) -> "Gadget":
    from puzzles.model.gadget import Gadget

    if not isinstance(source, Gadget):
        return _gadget_of(only_entry(source, options), options)
    note(source.source)
    if options == AS_WRITTEN:
        return source
    if source.document:
        return _flagged(Table(dict(source.document), source.source), options)
    return _gadget_of(Entry(source.source, _with_options(source.puzzle, options)), options)


def gadget_within(source: Source, settings: Settings) -> "tuple[Gadget, Settings]":
    """The gadget, read within the limits, and what is left of them."""
    return settings.read(source, lambda: as_gadget(source))


def only_entry(source: str | os.PathLike[str] | Pair | Puzzle, options: Options) -> Entry:
    if isinstance(source, Puzzle):
        return Entry("", _with_options(source, options))
    if isinstance(source, tuple):
        return next(read_entries(source, options))
    text = os.fspath(source)
    entries = (
        parse_entries(text, "<text>", options) if "\n" in text else read_entries(text, options)
    )
    found = list(islice(entries, 2))
    if len(found) != 1:
        raise InputError(f"expected one puzzle, found {'several' if found else 'none'}", text[:80])
    return found[0]


def _gadget_of(entry: Entry, options: Options) -> "Gadget":
    from gadgetcheck.assembly.loading import expand
    from puzzles.model.gadget import Gadget

    label, content = entry
    if isinstance(content, InputError):
        raise content
    if isinstance(content, Puzzle):
        states = {"start": {"start": content.start}}
        return Gadget(content, label, states=states, starts=("start",), warnings=_warnings(content))
    if "contract" in content.data:
        way = 'claim it in a gadget with meets = "FILE", or give it to find'
        raise InputError(f"this is a contract; {way}", content.source)
    if "statements" in content.data:
        raise InputError("this is a paper; give its folder to `gadgetcheck paper`", content.source)
    with reading(content.source):
        return _flagged(expand(content), options)


def _warnings(puzzle: Puzzle) -> tuple[str, ...]:
    """Those of an importer. They stay with the puzzle, which may be loaded now and solved later."""
    return getattr(puzzle, "warnings", ())


def _flagged(document: Table, options: Options) -> "Gadget":
    """A reading flag stands for the key of its name, so that states and claims follow it too."""
    from gadgetcheck.assembly.reading import read_gadget
    from puzzles.files.puzzle_file import keys_of

    if options == AS_WRITTEN:
        return read_gadget(document)
    keys = keys_of(document)
    given = {"special": options.special, "exit": options.exit, "metric": options.metric}
    taken = {key: value for key, value in given.items() if value is not None and key in keys}
    gadget = read_gadget(Table({**document.data, **taken}, document.source, document.text))
    try:
        _with_options(gadget.puzzle, options._replace(**dict.fromkeys(taken)))
    except InputError as error:
        raise error.at(document.source or None) from None
    return gadget


def _with_options(puzzle: Puzzle, options: Options) -> Puzzle:
    """For a puzzle that no importer is reading, which leaves some flags with nothing to do."""
    check_options(options)
    if options.form is not None:
        raise InputError("--form chooses a reading of other people's files, and this is none")
    if options.size is not None and not hasattr(puzzle, "height"):
        raise InputError("--size is for boards; drop it")
    return apply_options(puzzle, options)


class Problem(NamedTuple):
    """A closed puzzle with a goal. If play does not just begin as drawn, `gadget` says where."""

    file: str
    game: Game
    gadget: "Gadget | None" = None
    warnings: tuple[str, ...] = ()


def problem_of(source: "Entry | Gadget", options: Options = AS_WRITTEN) -> Problem:
    file = source.label if isinstance(source, Entry) else source.source
    try:
        if not isinstance(source, Entry):
            problem = _played(as_gadget(source, options))
        elif isinstance(source.content, Puzzle):
            problem = Problem(file, Game.of(source.content), None, _warnings(source.content))
        else:
            problem = _played(_gadget_of(source, options))
        if problem.game.puzzle.goal is None:
            raise InputError(_NO_GOAL)
        return problem._replace(game=problem.game._replace(puzzle=problem.game.puzzle.as_solved()))
    except InputError as error:
        raise error.at(file or None) from None


def _played(gadget: "Gadget") -> Problem:
    """From the file's `starts`, or else from its drawing (in each way, if edges are left open)."""
    if gadget.ports or gadget.assumptions:
        raise InputError('it has ports or assumptions; check a claim reachable = "won" instead')
    if gadget.doubts:
        raise InputError(f"it may not mean what it is taken to: {gadget.doubts[0]}")
    drawn, names, warnings = gadget.puzzle.start, list(gadget.starts), gadget.warnings
    if "starts" not in gadget.document:
        names = [name for name, each in gadget.states.items() if drawn in each.values()][:1]
        if {*gadget.starts} - {*names}:
            warnings += ("only the drawing is played; list named states under starts",)
    for state in gadget.unplayable:
        if state.name in names:
            raise InputError(f"its start {state.name} cannot be played: {state.reason}; mend it")
    game = gadget.game(names)
    if not gadget.states or list(game.starts.values()) == [drawn]:
        return Problem(gadget.source, Game.of(gadget.puzzle), None, warnings)
    return Problem(gadget.source, game, gadget, warnings)
