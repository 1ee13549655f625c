"""The verdicts on a paper's statements."""

from collections import deque
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

from gadgetcheck.checking import Certified
from gadgetcheck.papers.paper import UNCHECKED, Paper, Statement
from gadgetcheck.papers.reading import PAPER, file_of_part
from gadgetcheck.results import Result
from gadgetcheck.running.settings import Settings
from puzzles.errors import Stopped, quoted
from verify.claims.chains import Offer, follow
from verify.claims.theorems import Link
from verify.watchdog import within

if TYPE_CHECKING:
    from verify.certificates.writing import Certificate


@dataclass(kw_only=True)
class StatementResult(Result):
    """A result in a paper. `rests_on` names what its statement uses that is cited or argued."""

    statement: str
    rests_on: list[str]


class CheckedStatement(NamedTuple):
    """`verdict` is one of those of `check`, or "cited" or "argued".

    `uses` has the lemmas of its `chain` too. `results` are those of its claims, or of its `builds`.
    """

    statement: Statement
    verdict: str
    scope: str = ""
    reason: str | None = None
    results: tuple[StatementResult, ...] = ()
    uses: tuple[str, ...] = ()
    rests_on: tuple[str, ...] = ()
    chain: tuple[Link, ...] = ()


class CheckedPaper(NamedTuple):
    paper: Paper
    statements: tuple[CheckedStatement, ...]


# A statement, and a certificate or None for each of its results.
Settled: TypeAlias = "tuple[CheckedStatement, list[Certificate | None]]"
HOLDS = ("proved", *UNCHECKED)
BEST_FIRST = ("proved", "holds-within-bound", "unknown", "refuted")


def settle(
    paper: Paper, claims: Callable[[Statement], list[Certified]], settings: Settings
) -> Iterator[Settled]:
    """The statements in order. `claims` is asked for the results of each, in order too."""
    ledger, waiting = _Ledger(paper, settings), deque(paper.statements)
    for statement in paper.statements:
        ledger.found[statement.name] = claims(statement)
        ledger.settle_lemmas()
        while waiting and waiting[0].name in ledger.settled:
            yield ledger.settled[waiting.popleft().name]
    while len(ledger.settled) < len(paper.statements):
        ledger.settle_a_theorem()
        ledger.settle_lemmas()
    yield from (ledger.settled[statement.name] for statement in waiting)


class _Ledger:
    """A statement is settled only after all that it uses, so nothing can rest on itself."""

    def __init__(self, paper: Paper, settings: Settings) -> None:
        self.paper, self.settings = paper, settings
        self.found: dict[str, list[Certified]] = {}
        self.settled: dict[str, Settled] = {}

    def _ready(self) -> Iterator[Statement]:
        for each in self.paper.statements:
            is_due = each.name in self.found and each.name not in self.settled
            if is_due and all(name in self.settled for name in each.uses):
                yield each

    def settle_lemmas(self) -> None:
        while statement := next((each for each in self._ready() if not each.theorem), None):
            found = self.found[statement.name]
            checked = CheckedStatement(statement, statement.kind, uses=statement.uses)
            if found:
                worst = max((r for r, _ in found), key=lambda r: BEST_FIRST.index(r.verdict))
                scope = " / ".join(dict.fromkeys(result.scope for result, _ in found))
                reason = f"its claim {quoted(worst.claim)} {_IS[worst.verdict]}"
                checked = checked._replace(verdict=worst.verdict, scope=scope)
                checked = checked if worst.verdict == "proved" else checked._replace(reason=reason)
            self._record(self._with_its_uses(checked), found)

    def settle_a_theorem(self) -> None:
        """One that is proved, if there is one, since the others may need a lemma that uses it."""
        tried = []
        for statement in self._ready():
            began, checked = monotonic(), self._with_its_uses(self._followed(statement))
            tried.append((checked, monotonic() - began))
            if checked.verdict == "proved":
                break
        checked, seconds = tried[-1] if tried[-1][0].verdict == "proved" else tried[0]
        result = Result(
            file=str(self.paper.folder / PAPER),
            claim=checked.statement.name,
            verdict=checked.verdict,
            scope=checked.scope,
            engine="chain",
            seconds=round(seconds, 4),
            reason=checked.reason,
        )
        self._record(checked, [(result, self._certificate(checked, result))])

    def _followed(self, statement: Statement) -> CheckedStatement:
        assert statement.theorem is not None
        limits = self.settings.limits()._replace(max_moves=None)
        work = partial(follow, statement.theorem, self._offers(), limits, file_of_part)
        try:
            links, scope, gap = within(limits, work)
        except Stopped as stop:
            links, scope, gap = (), "", str(stop)
        uses = tuple(dict.fromkeys([*statement.uses, *(link.lemma for link in links)]))
        verdict = "unknown" if gap else "proved"
        return CheckedStatement(statement, verdict, scope, gap, uses=uses, chain=links)

    def _offers(self) -> list[Offer]:
        """Lemmas that rest on nothing unchecked come first."""
        offers: list[tuple[bool, Offer]] = []
        for name, _, _, _, _, gadget, claims, _ in self.paper.statements:
            lemma = self.settled[name][0] if name in self.settled else None
            doubt: str | None = "it uses a theorem that is not proved without it"
            if lemma is not None:
                doubt = None if lemma.verdict == "proved" else lemma.reason or lemma.verdict
            for claim in gadget.claims if gadget else ():
                if gadget and claim.kind == "simulates" and claim.name in claims:
                    offer = Link(name, gadget, claim), doubt
                    offers.append((bool(lemma and lemma.rests_on), offer))
        return [offer for _, offer in sorted(offers, key=lambda each: each[0])]

    def _with_its_uses(self, checked: CheckedStatement) -> CheckedStatement:
        used = [self.settled[name][0] for name in checked.uses]
        beneath = {*checked.uses, *(name for each in used for name in each.rests_on)}
        unchecked = (each.name for each in self.paper.statements if each.kind in UNCHECKED)
        checked = checked._replace(rests_on=tuple(name for name in unchecked if name in beneath))
        for each in used if checked.verdict not in ("refuted", "unknown") else ():
            if each.verdict not in (*HOLDS, checked.verdict):
                reason = f"it uses {each.statement.name}, which {_IS[each.verdict]}"
                return checked._replace(verdict="unknown", reason=reason)
        return checked

    def _record(self, checked: CheckedStatement, found: list[Certified]) -> None:
        name, results = checked.statement.name, []
        for result, _ in found:
            results.append(
                StatementResult(**vars(result), statement=name, rests_on=list(checked.rests_on))
            )
        if checked.verdict == "unknown" and all(each.verdict != "unknown" for each in results):
            for each in results:  # The claim stands, and its line must not hide the statement.
                each.warnings = [*each.warnings, f"{name} is unknown: {checked.reason}"]
        certificates = [certificate for _, certificate in found]
        self.settled[name] = checked._replace(results=tuple(results)), certificates

    def _certificate(self, checked: CheckedStatement, result: Result) -> "Certificate | None":
        if not self.settings.certify or checked.verdict != "proved":
            return None
        from verify.certificates.theorems import for_theorem

        theorem, links = checked.statement.theorem, []
        for link in checked.chain:
            certificate = next(c for r, c in self.found[link.lemma] if r.claim == link.claim.name)
            if certificate is None:
                return None
            links.append((link, certificate))
        assert theorem is not None
        return for_theorem(theorem, links, result.to_json())


_IS = {
    "refuted": "is refuted",
    "unknown": "is unknown",
    "holds-within-bound": "holds only within a bound",
    "proved": "is proved",
}
