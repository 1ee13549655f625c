"""The verdicts on a paper's statements."""

from dataclasses import dataclass
from typing import NamedTuple

from gadgetcheck.papers.paper import Paper, Statement
from gadgetcheck.results import Result
from verify.claims.theorems import Link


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
