"""What a page or a picture shows of a verdict: which play, on which gadget, and what is marked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Protocol

from gadgetcheck.explaining.explanation import Explanation, some_of
from gadgetcheck.explaining.plays import Play, as_they_are
from gadgetcheck.explaining.sides import Side, falling_short, pair_of
from puzzles.errors import IllegalMove
from puzzles.model.conditions import State, holds
from puzzles.model.gadget import Claim, Gadget, Unplayable
from puzzles.model.game import Game
from puzzles.model.open_puzzle import OpenPuzzle
from puzzles.model.puzzle import Puzzle
from verify.claims.plans import playable

BREAKS = "the claim breaks here"


class Verdict(Protocol):
    """What is needed of a `Result`."""

    claim: str
    verdict: str
    start: str | None
    moves: list[str] | None
    reason: str | None
    gadget: Gadget | None
    game: Game | None
    start_state: State | None


@dataclass
class Showing:
    """The reader plays on `side`, and the `other` keeps step. Moments are counted in its moves.

    `ending` is said at the break. `cells` are marked throughout, and one `culprit` at each moment.
    """

    side: Side
    start: str | None = None
    other: Side | None = None
    breaks_at: int | None = None
    ending: str = BREAKS
    labels: Mapping[int, str] = field(default_factory=dict)
    rows: Sequence[tuple[str, str]] = ()
    cells: Sequence[int] = ()
    culprit: Sequence[int] = ()


def showing(result: Verdict, gadget: Gadget, claim: Claim | None, told: Explanation) -> Showing:
    """`gadget` is the claim's own."""
    if blocked := blocked_state(gadget, result.claim):
        return blocked
    game, is_refuted = result.game, result.verdict == "refuted"
    if game is None or result.moves is None or result.start_state is None:
        if claim and game and is_refuted and (side := falling_short(gadget, claim, game)):
            return Showing(side, game.start_name(side.start), None, len(side.moves), side.stuck)
        return _at_rest(result.gadget or gadget, game if result.gadget else None)
    play = Play(game.puzzle, result.start_state, result.moves)
    culprit = _leaking_piece(play)
    differs = is_refuted and not culprit
    if differs and claim and (pair := pair_of(gadget, claim, play, told, result.reason or "")):
        ours, theirs, steps = pair
        labels = {steps[played]: text for played, text in told.labels().items()}
        start = ours.game.start_name(ours.start)
        return Showing(ours, start, theirs, len(ours.moves), labels=labels)
    if result.gadget is None:
        return _at_rest(gadget, None)
    side = Side(told.played_by or "", result.gadget, game, play.start, play.moves)
    breaks_at = len(play.moves[: told.breaks_at]) if is_refuted or culprit else None
    ending = BREAKS if is_refuted else "the marked piece gets out here"
    return Showing(side, result.start, None, breaks_at, ending, told.labels(), culprit=culprit)


def _at_rest(gadget: Gadget, game: Game | None) -> Showing:
    game = game or gadget.game()
    name, start = next(iter(game.starts.items()), (None, gadget.puzzle.start))
    return Showing(Side("", gadget, game, start), name if len(game.starts) == 1 else None)


def blocked_state(gadget: Gadget, claim: str) -> Showing | None:
    """If the claim is that a state can be played: its moves, up to the one that is not legal."""
    state = next((each for each in gadget.unplayable if playable(each.name) == claim), None)
    if state is None:
        return None
    puzzle, (*moves, last) = gadget.puzzle, state.moves
    start, end = _furthest(puzzle, state)
    unmet = (
        [cell for cell, values in step.needs if end[cell] not in values]
        for step in puzzle.first_steps(last)
    )
    cells = min(unmet, key=len, default=[])
    why = f"{last} is blocked by what is marked: {some_of(as_they_are(puzzle, end, cells), '; ')}"
    return Showing(
        Side("", gadget, Game.of(puzzle), start, moves, barred=[last]),
        state.origin,
        breaks_at=len(moves),
        ending=f"the next move, {last}, is not legal",
        rows=[("its moves", " ".join(state.moves)), *[("why", why)] * bool(cells)],
        cells=cells,
    )


def _furthest(puzzle: Puzzle, state: Unplayable) -> tuple[State, State]:
    """A start from which all its moves but the last are legal, and where they lead."""
    for start in state.starts:
        try:
            return start, puzzle.replay(state.moves[:-1], start)
        except IllegalMove:
            continue
    raise AssertionError("a state is given up at its first move that is legal from no start")


def _leaking_piece(play: Play) -> list[int]:
    """If the play ends in a leak, the cell of what gets out, at each moment."""
    puzzle = play.puzzle
    if not isinstance(puzzle, OpenPuzzle) or not puzzle.leaks:
        return []
    states, layout = [*map(tuple, play.states())], puzzle.layout()
    if not any(holds(leak, end := states[-1]) for leak in puzzle.leaks.values()):
        return []
    beyond = (cell for corridor in layout.corridors for cell in corridor.cells)
    trail = [next(c for c in beyond if end[c] not in (layout.agent, puzzle.start[c]))]
    for after, before in pairwise(reversed(states)):
        cell, value = trail[-1], after[trail[-1]]
        changed = [c for c in range(puzzle.agent) if before[c] != after[c]]
        # A piece may change its value as it goes, and then it came from a cell that was emptied.
        left = [c for c in changed if before[c] == value] or [
            c for c in changed if before[c] != layout.agent and c != cell
        ]
        trail.append(left[0] if cell in changed and left else cell)
    return trail[::-1]
