"""Checking certificates again."""

import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path
from time import monotonic
from typing import Any

from gadgetcheck.certified import confirmed
from gadgetcheck.running.settings import Settings
from puzzles.errors import InputError
from verify.answers import Limits, Stopped
from verify.certificates import drat
from verify.certificates.folders import MANIFEST, Rejected
from verify.certificates.runs import Slot, places
from verify.certificates.second_opinion import second_opinion
from verify.watchdog import within

NO_LIST = "run"


@dataclass(kw_only=True)
class Recheck:
    """`verdict` is "confirmed", "rejected", or "unknown" where evidence is said to be missing.

    `unchecked` names the fields of a confirmed answer, and the files, that nothing establishes.
    It has "run" if no list says which certificates belong beside this one. `independent` says
    that the checker of one file, which shares no code with the prover, confirmed the answer too.
    """

    folder: str
    verdict: str
    reason: str
    checker: str
    seconds: float
    unchecked: list[str] = field(default_factory=list)
    independent: bool = False

    def __bool__(self) -> bool:
        return self.verdict == "confirmed"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def recheck(
    folder: str | os.PathLike[str], *, timeout: float | None = None, memory: int | None = None
) -> list[Recheck]:
    """Check the certificate in a folder, and those in the folders within it."""
    return list(rechecks(Path(folder), Settings(timeout=timeout, memory=memory).checked()))


def rechecks(top: Path, settings: Settings) -> Iterator[Recheck]:
    if not (found := list(places(top))):
        raise InputError(f"no {MANIFEST} is here; name a folder that --certificate wrote", str(top))
    for place in found:
        began = monotonic()
        verdict, reason, unchecked, independent = _judged(place, settings.limits())
        yield Recheck(
            folder=str(place.path),
            verdict=verdict,
            reason=reason,
            checker=drat.checker(),
            seconds=round(monotonic() - began, 4),
            unchecked=unchecked,
            independent=independent,
        )


def _judged(place: Slot, limits: Limits) -> tuple[str, str, list[str], bool]:
    if place.verdict is not None:
        return place.verdict, place.reason, [], False
    try:
        saved, sentence, answer, fields = within(limits, lambda: confirmed(place.path, limits))
        independent, files = second_opinion(saved, answer)
    except Rejected as error:
        return "rejected", str(error), [], False
    except Stopped as stop:
        return "unknown", str(stop), [], False
    unchecked = fields + sorted({*files, *saved.folder.unread()}) + [NO_LIST] * place.has_no_list
    return "confirmed", sentence, unchecked, independent
