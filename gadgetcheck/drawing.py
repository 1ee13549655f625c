"""Pictures and replay pages of puzzles, gadgets and answers."""

import os
from collections.abc import Sequence
from functools import partial

from gadgetcheck import inputs, pictures
from gadgetcheck.checking import check_claims, chosen_claims
from gadgetcheck.explaining.showing import blocked_state
from gadgetcheck.pictures.cell_map import map_beside, read_map
from gadgetcheck.results import Result, interest, page_of
from gadgetcheck.running.settings import Settings
from gadgetcheck.solving import Solution, solve
from puzzles.errors import InputError, quoted, unknown
from puzzles.model.conditions import State
from puzzles.model.gadget import Gadget
from puzzles.model.puzzle import Puzzle
from puzzles.text.saving import write_file
from puzzles.text.sources import reading

FORMATS = ("svg", "tex", "html")
SECONDS = 30


@reading()
def draw(
    thing: "inputs.Source | Solution | Result",
    path: str | os.PathLike[str] | None = None,
    *,
    format: str | None = None,
    state: str | None = None,
    moves: str | Sequence[str] | None = None,
    claim: str | None = None,
    map: str | os.PathLike[str] | None = None,
    rotate: int | None = None,
    bare: bool = False,
    timeout: float = SECONDS,
) -> str:
    """Return a picture or a replay page, and save it if there is a `path`.

    `format` is "svg", "tex" or "html". It defaults to the path's ending, or with no path to a page
    for an answer and SVG for anything else. The other keywords are the CLI's flags.
    """
    answer = thing if isinstance(thing, Solution | Result) else None
    format = _format(format, path, "svg" if answer is None else "html")
    settings, is_directed = Settings(timeout=timeout).checked(), (state, moves) != (None, None)
    if (answer is not None) + is_directed + (claim is not None) > 1:
        raise InputError("an answer, a claim and a state or moves each choose the play; give one")
    verdicts: dict[str, str] = {}
    if isinstance(thing, Solution | Result):
        gadget, source = thing.gadget, thing.file
    else:
        gadget = inputs.as_gadget(thing)
        source = gadget.source
        if claim is not None or (format == "html" and not is_directed):
            answer = _find_play(gadget, claim, settings, verdicts)
    cell_map = None
    if gadget is not None:
        puzzle = gadget.puzzle
        cell_map = map_beside(source, puzzle) if map is None else read_map(os.fspath(map), puzzle)

    write = partial(
        pictures.svg if format == "svg" else pictures.tikz, rotate=rotate or 0, bare=bare
    )
    if isinstance(answer, Result) and format == "html":
        text = page_of(answer, verdicts, cell_map, rotate)
    elif answer is not None and format == "html":
        text = answer.page(cell_map=cell_map, rotate=rotate)
    elif isinstance(answer, Solution):
        text = write(answer.gadget, answer.start_state, cell_map)
    elif answer is not None:
        drawn, end, marks = _end_of(answer)
        text = write(drawn, end, cell_map, marks=marks)
    else:
        assert gadget is not None
        start = _named_state(gadget, state)
        play = _listed(moves, gadget.puzzle) if isinstance(moves, str) else list(moves or ())
        if format == "html":
            text = pictures.replay_page(
                gadget, start, play, verdicts=verdicts, cell_map=cell_map, rotate=rotate
            )
        else:
            text = write(
                gadget, gadget.puzzle.replay(play, start) if is_directed else None, cell_map
            )
    if path is not None:
        write_file(path, text, [source])
    return text


def _format(format: str | None, path: str | os.PathLike[str] | None, default: str) -> str:
    if format is None and path is not None:
        format = os.path.splitext(path)[1][1:].lower()
        if format not in FORMATS:
            raise InputError("end this name with .svg, .tex or .html", os.fspath(path))
    if format is not None and format not in FORMATS:
        raise unknown("format", format, FORMATS)
    return format or default


def _listed(moves: str, puzzle: Puzzle) -> list[str]:
    """Commas part moves as spaces do, unless they are in a move's own name."""
    play = []
    for word in moves.split():
        is_one = "," not in word or any(puzzle.first_steps(word))
        play += [word] if is_one else word.replace(",", " ").split()
    return play


def _end_of(result: Result) -> tuple[Gadget, State, pictures.Marks]:
    """Where its play leads, or breaks the claim. One about a gadget's shape needs no play."""
    if result.moves is None and result.verdict != "refuted":
        raise InputError(f"{quoted(result.claim)} is {result.verdict}, with no play to draw")
    if result.gadget is None:
        raise InputError("this result has no play on a puzzle that can be drawn; write a page")
    start, play, marks = result.start_state, result.moves or [], result.marks
    if blocked := blocked_state(result.gadget, result.claim):
        start, play = blocked.side.start, [*blocked.side.moves]
        marks = marks._replace(cells=blocked.cells, barred=blocked.side.barred)
    return result.gadget, result.gadget.puzzle.replay(play[: result._told.breaks_at], start), marks


def _named_state(gadget: Gadget, name: str | None) -> State:
    if name is None:
        return gadget.puzzle.start
    for broken in gadget.unplayable:
        if broken.name == name:
            cause = f"state {quoted(name)} cannot be played: {broken.reason}; correct it"
            raise InputError(cause, gadget.source or None)
    states = {label: state for each in gadget.states.values() for label, state in each.items()}
    if name not in states:
        raise unknown("state", name, gadget.states).at(gadget.source or None)
    return states[name]


def _find_play(
    gadget: Gadget, claim: str | None, settings: Settings, verdicts: dict[str, str]
) -> Solution | Result | None:
    """What goes wrong first, the named claim's result, or a solution. It fills in `verdicts`."""
    results = []
    if gadget.claims or claim is not None:
        for result, _ in check_claims(gadget, chosen_claims(gadget, claim), settings):
            verdicts[result.claim] = result.verdict
            if result.verdict == "refuted" and result.moves is not None:
                return result
            results.append(result)
    best = max(results, key=interest, default=None)
    if best and (claim is not None or any(interest(best)[:2])):
        return best
    if gadget.puzzle.goal is None or gadget.ports or gadget.assumptions:
        return None
    return solve(gadget, timeout=settings.timeout)
