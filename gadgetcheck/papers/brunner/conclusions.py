"""The verdict on one statement of the paper."""

from typing import NamedTuple

from puzzles.model.gadget import Gadget
from verify.answers import Answer
from verify.claims.checking import Checked
from verify.claims.verdicts import Outcome


class Conclusion(NamedTuple):
    """`gadget` is what the outcome's play is on, where there is such a thing.

    A claim of a gadget file has all its answers in `checked`, from which a certificate is made.
    """

    file: str
    claim: str
    outcome: Outcome
    gadget: Gadget | None = None
    checked: Checked | None = None


def concluded(
    claim: str,
    holds: bool,
    scope: str,
    engine: str,
    reason: str | None = None,
    example: Gadget | None = None,
) -> Conclusion:
    """For a statement about a whole family of instances, which has no file."""
    outcome = Outcome("proved" if holds else "refuted", scope, Answer(engine), reason=reason)
    return Conclusion("", claim, outcome, example)
