"""Shortest solutions."""

# Pictures and certificates are imported late, since most runs need neither.

import os
from collections.abc import Callable
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, Any

from gadgetcheck import inputs
from gadgetcheck.explaining.advice import after_stopping
from gadgetcheck.explaining.text import joined, puzzle_lines
from gadgetcheck.running.settings import Settings, certifying
from puzzles.errors import InputError
from puzzles.importers.reading import Options
from puzzles.model.conditions import State
from puzzles.model.puzzle import Puzzle
from puzzles.text.sources import reading
from puzzles.wording import counted, wrapped
from verify.answers import INTERRUPTED, Answer, Stopped
from verify.claims import verdicts
from verify.engines.deciding import decide
from verify.queries import Reach
from verify.watchdog import within

if TYPE_CHECKING:
    from gadgetcheck.pictures import MapData
    from puzzles.families.sliding_tokens import SlidingTokens
    from puzzles.model.gadget import Gadget
    from verify.certificates.writing import Certificate

FIELDS = (
    "file", "verdict", "length", "optimal", "moves", "metric", "lower_bound", "bound", "engine",
    "seconds", "states", "reason", "start", "special", "warnings", "files", "title", "lurd",
)  # fmt: skip


class Solution:
    """The answer for one puzzle. Its attributes are the fields of `solve --json`."""

    def __init__(
        self, problem: inputs.Problem, answer: Answer, max_moves: int | None, seconds: float
    ) -> None:
        self.file, game, self._gadget, warnings = problem
        self.puzzle = puzzle = game.puzzle
        self.metric, self.warnings = puzzle.metric, [*warnings, *verdicts.of_endless(game, answer)]
        self.verdict = verdicts.of_puzzle(answer, max_moves)
        self.moves = None if answer.moves is None else list(answer.moves)
        self.length = None if answer.moves is None else len(answer.moves)
        self.optimal = answer.optimal
        self.lower_bound = None if answer.unreachable else answer.lower_bound
        self.bound = max_moves if self.verdict == "none-within-bound" else None
        self.engine, self.seconds = answer.engine, round(seconds, 4)
        self.states = answer.states if answer.unreachable else None
        self.reason = answer.stopped
        self.special: str | None = getattr(puzzle, "special", None)
        self.files: list[str] | None = [*getattr(puzzle, "files", ())] or None
        self.start: str | None = None
        self.start_state: State = puzzle.start
        if self._gadget is not None:
            self.start_state = answer.start or next(iter(game.starts.values()))
            self.start = None if answer.start is None else game.start_name(self.start_state)
        self.title = puzzle.title or None
        self._retold = puzzle.retold(self.start_state, self.moves or [])
        self.lurd = None if self.moves is None else self._retold.lurd

    def to_json(self) -> dict[str, Any]:
        return {field: getattr(self, field) for field in FIELDS}

    @property
    def gadget(self) -> "Gadget":
        return self._gadget or inputs.as_gadget(self._retold.puzzle)

    def page(self, *, cell_map: "MapData | None" = None, rotate: int | None = None) -> str:
        """A page of HTML that replays the solution."""
        from gadgetcheck.pictures import replay_page
        from gadgetcheck.pictures.cell_map import map_beside

        return replay_page(
            self.gadget,
            self.start_state,
            self._retold.moves,
            heading=str(self),
            cell_map=cell_map or map_beside(self.file, self.puzzle),
            file=self.file,
            rotate=rotate,
        )

    def plan(self) -> str | None:
        """The answer in the form of the CoRe Challenge, if it is solved or unsolvable."""
        from puzzles.importers.dimacs import write_plan

        tokens = challenge_of(self.puzzle)
        return write_plan(tokens, self.moves) if self.verdict in ("solved", "unsolvable") else None

    def _repr_html_(self) -> str:
        from gadgetcheck.pictures import notebook_html

        return notebook_html(self.page())

    def text(self) -> str:
        """The puzzle as it was read, the answer and its moves."""
        lines = puzzle_lines(" with ".join(self.files or [self.file]), self.puzzle)
        if self._gadget is not None:
            starts = [self.start] if self.start else self._gadget.starts
            lines += wrapped(["starting from:", *starts])
        states = f"{counted(self.states, 'state')}, " if self.states else ""
        sentence = f"{self} ({states}{self.engine}, {self.seconds:.2f} s)"
        lines += [sentence, *wrapped(self.moves or [])]
        lines += [f"  lurd: {self.lurd}"] if self.lurd else []
        lines += [f"  warning: {warning}" for warning in self.warnings]
        if way := after_stopping(self.reason):
            lines.append(f"  next: {way}")
        return joined(lines)

    def __str__(self) -> str:
        def many(number: int | None) -> str:
            one = "push" if self.metric == "pushes" else self.metric[:-1]
            return f"{number} {one if number == 1 else self.metric}"

        if self.optimal:
            return f"Solved in {many(self.length)}, and no solution is shorter."
        if self.verdict == "unsolvable":
            return "Unsolvable: no play of any length wins."
        if self.verdict == "none-within-bound":
            return f"No solution within {many(self.bound)}; longer ones were not ruled out."
        floor = f"Any solution needs at least {many(self.lower_bound)}."
        if self.verdict == "solved":
            return f"Solved in {many(self.length)}, not proved shortest ({self.reason}). {floor}"
        return f"Unknown ({self.reason}). {floor}"

    def __repr__(self) -> str:
        return f"<Solution: {self}>"


def challenge_of(puzzle: Puzzle) -> "SlidingTokens":
    from puzzles.families.sliding_tokens import SlidingTokens

    if not isinstance(puzzle, SlidingTokens) or not puzzle.target:
        raise InputError("a plan is for tokens on a DIMACS graph; give a .col and a .dat file")
    return puzzle


@reading()
def solve(
    puzzle: inputs.Source,
    *,
    engine: str = "auto",
    max_moves: int | None = None,
    metric: str | None = None,
    special: str | None = None,
    exit: str | None = None,
    size: str | None = None,
    form: str | None = None,
    timeout: float | None = None,
    memory: int | None = None,
    certificate: str | os.PathLike[str] | None = None,
    confirm: bool = False,
) -> Solution:
    """Find a shortest solution, or prove that there is none. The keywords are the CLI's flags."""
    settings = Settings(engine, max_moves, timeout, memory, certificate is not None, confirm)
    options = Options(special=special, exit=exit, metric=metric, size=size, form=form)

    def read() -> inputs.Problem:
        if isinstance(puzzle, str | os.PathLike | tuple | Puzzle):
            return inputs.problem_of(inputs.only_entry(puzzle, options), options)
        return inputs.problem_of(puzzle, options)

    solution, evidence = solve_problem(*settings.checked().read(puzzle, read))
    if solution.reason == INTERRUPTED:
        raise KeyboardInterrupt(str(solution))
    if certificate is not None and evidence is not None:
        from gadgetcheck.keeping import keep

        keep(evidence, certificate)
    return solution


def solve_problem(
    problem: inputs.Problem, settings: Settings, progress: Callable[[Answer], None] | None = None
) -> "tuple[Solution, Certificate | None]":
    limits, began = settings.limits(progress), monotonic()
    query = Reach(problem.game, problem.game.puzzle.winning)
    try:
        answer = within(limits, partial(decide, query, settings.engine, limits))
    except Stopped as stop:
        answer = Answer(settings.engine, stopped=str(stop))
    solution = Solution(problem, answer, settings.max_moves, monotonic() - began)
    if settings.certify and answer.stopped != INTERRUPTED:
        from verify.certificates.writing import for_solution

        try:
            document = problem.gadget.document if problem.gadget else None
            fields = solution.to_json()
            del fields["files"], fields["title"]  # A certificate holds the puzzle itself.
            gather = partial(for_solution, query, answer, fields, document=document)
            return solution, certifying(limits, gather)
        except KeyboardInterrupt:
            solution.reason = INTERRUPTED
    return solution, None
