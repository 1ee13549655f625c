"""The verdict on a claim, as JSON, as text and as a page."""

from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

from gadgetcheck.explaining.explanation import Explanation
from gadgetcheck.explaining.refutations import explain, player_of
from gadgetcheck.explaining.text import joined
from puzzles.errors import InputError
from puzzles.model.conditions import State
from puzzles.model.gadget import Claim, Gadget
from puzzles.model.game import Game
from puzzles.wording import counted, wrapped
from verify.claims.verdicts import Outcome

if TYPE_CHECKING:
    from gadgetcheck.pictures import MapData
    from gadgetcheck.pictures.marks import Marks

INDENT = " " * 9


@dataclass(kw_only=True)
class Result:
    """The verdict on one claim. The attributes before `gadget` are the fields of `check --json`.

    `gadget` is the one that the moves are played on, which in a comparison may be the other.
    """

    file: str
    claim: str
    verdict: str
    start: str | None = None
    moves: list[str] | None = None
    optimal: bool | None = None
    bound: int | None = None
    scope: str
    engine: str
    seconds: float
    states: int | None = None
    reason: str | None = None
    vacuous: bool = False
    traversals: list[str] | None = None
    same_order: bool | None = None
    warnings: list[str] = field(default_factory=list)
    explanation: dict[str, Any] | None = None
    gadget: Gadget | None = field(default=None, repr=False, compare=False)
    start_state: State | None = field(default=None, repr=False, compare=False)
    game: Game | None = field(default=None, repr=False, compare=False)
    _subject: Gadget | None = field(default=None, repr=False, compare=False)
    _stated: Claim | None = field(default=None, repr=False, compare=False)
    _told: Explanation = field(default_factory=Explanation, repr=False, compare=False)

    def to_json(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.compare}

    @property
    def marks(self) -> "Marks":
        """What a picture of this result should point at."""
        from gadgetcheck.pictures.marks import Marks

        atoms = [(fact.atom, fact.condition) for fact in self._told.facts]
        return Marks(atoms, self._told.changed, self._told.closed, self._told.places)

    def page(self, *, cell_map: "MapData | None" = None, rotate: int | None = None) -> str:
        """A page of HTML that explains the verdict, and replays any witness or counterexample."""
        return page_of(self, {}, cell_map, rotate)

    def _repr_html_(self) -> str | None:
        from gadgetcheck.pictures import notebook_html

        return notebook_html(self.page()) if self.gadget or self._subject else None

    def __str__(self) -> str:
        return self.text()

    def text(self, said: Container[str] = ()) -> str:
        """`said` are warnings that the reader has already had."""
        states = f"{counted(self.states, 'state')}; " if self.states else ""
        details = f"{self.scope}; {states}{self.engine}, {self.seconds:.2f} s".removeprefix("; ")
        lines = [f"{self.verdict:<8} {self.claim}", INDENT + details]
        lines += wrapped((self.reason or "").split(), INDENT)
        rows = self._told.rows() if self.explanation else []
        rows = [row for row in rows if not (self.reason or "").endswith(f"; {row[1]}")]
        rows += [("warning", warning) for warning in self.warnings if warning not in said]
        for label, text in rows:
            lines += _hanging(f"{INDENT}{label}: ", text.split())
        return joined([*lines, *self._play_lines()])

    def _play_lines(self) -> Iterator[str]:
        if self.moves is None or (self.gadget is None and self._told.events):
            return
        kind = "witness" if self.verdict == "proved" else "play that leaks"
        kind = "counterexample" if self.verdict == "refuted" else kind
        if self.traversals:
            kind = f"{kind} with the fewest traversals"
        else:
            kind = f"shortest {kind}" if self.optimal else f"{kind} (not proved shortest)"
        yield f"{INDENT}{kind}, {counted(len(self.moves), 'move')} from {self.start}:"
        shown = 0
        for played, visit in self._told.visits:
            yield from _hanging(f"{INDENT}  {visit}   ", self.moves[shown:played])
            shown = played
        yield from wrapped(self.moves[shown:], INDENT + "  ")


def interest(result: Result) -> tuple[bool, bool, bool]:
    """For a page: a counterexample, then any other refutation, then a leak, and then a witness."""
    has_play = result.moves is not None
    is_leak = has_play and result.verdict == "unknown"
    return result.verdict == "refuted", is_leak, has_play


def page_of(
    result: Result, verdicts: Mapping[str, str], cell_map: "MapData | None", rotate: int | None
) -> str:
    """`verdicts` are those of the gadget's other claims, as far as they are known."""
    from gadgetcheck.explaining.showing import showing
    from gadgetcheck.pictures.page.writing import page_showing

    if (gadget := result._subject or result.gadget) is None:
        raise InputError("this result has no play on a puzzle that can be drawn")
    shown, told = showing(result, gadget, result._stated, result._told), result._told
    rows = [("start", shown.start)] if shown.start and shown.start != "start" else []
    rows += [*told.rows(), *shown.rows, *(("warning", warning) for warning in result.warnings)]
    shown.rows = sorted(rows, key=lambda row: row[0] != "claim")
    return page_showing(
        shown,
        heading=f"{result.claim}: {result.verdict}",
        note=result.reason or result.scope,
        marks=result.marks,
        subject=gadget,
        verdicts={result.claim: result.verdict, **verdicts},
        cell_map=cell_map,
        rotate=rotate,
    )


def _hanging(label: str, words: list[str]) -> list[str]:
    lines = wrapped(words, " " * len(label))
    return [label + line[len(label) :] for line in lines[:1]] + lines[1:]


def result_of(
    gadget: Gadget | None, claim: Claim | str, outcome: Outcome, seconds: float
) -> Result:
    """A result is explained if its claim is given, or is the gadget's of that name."""
    answer, game = outcome.answer, outcome.query.game if outcome.query else None
    name = claim if isinstance(claim, str) else claim.name
    result = Result(
        file=gadget.source if gadget else "",
        claim=name,
        verdict=outcome.verdict,
        start=game.start_name(answer.start) if game and answer.start is not None else None,
        moves=None if answer.moves is None else list(answer.moves),
        optimal=None if answer.moves is None else answer.optimal,
        bound=outcome.bound,
        scope=outcome.scope,
        engine=answer.engine,
        seconds=round(seconds, 4),
        states=answer.states if answer.unreachable else None,
        reason=outcome.reason,
        vacuous=outcome.vacuous,
        traversals=None if outcome.traversals is None else list(outcome.traversals),
        same_order=outcome.same_order,
        warnings=list(outcome.warnings),
        start_state=answer.start,
        game=game,
        _subject=gadget,
    )
    if gadget is not None:
        named = (each for each in gadget.claims if each.name == name)
        stated = next(named, None) if isinstance(claim, str) else claim
        result._stated = stated
        result.gadget = player_of(gadget, stated, outcome.query)
        if stated is not None:
            result._told = explain(gadget, stated, outcome)
            holds = outcome.verdict in ("proved", "holds-within-bound") and not outcome.vacuous
            result.explanation = None if holds else result._told.to_json()
    return result
