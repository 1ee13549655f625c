"""Keeping certificates, and checking them again."""

import os
import warnings
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from time import monotonic
from typing import Any

from puzzles.errors import InputError
from verify.certificates import drat
from verify.certificates.rechecking import Rejected, Unsupported, recheck_folder
from verify.certificates.writing import MANIFEST, Certificate, save


@dataclass(kw_only=True)
class Recheck:
    """`verdict` is "confirmed", "rejected", or "unknown" where evidence is said to be missing."""

    folder: str
    verdict: str
    reason: str
    checker: str
    seconds: float

    def __bool__(self) -> bool:
        return self.verdict == "confirmed"

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def keep(certificate: Certificate, folder: str, inputs: list[str]) -> None:
    save(certificate, Path(folder), inputs)
    if certificate.missing:
        warnings.warn(f"{folder}: {certificate.missing}", stacklevel=3)


def recheck(folder: str | os.PathLike[str]) -> list[Recheck]:
    """Check the certificate in a folder, and those in the folders within it."""
    return list(rechecks(Path(folder)))


def rechecks(top: Path) -> Iterator[Recheck]:
    folders = [path.parent for path in (*top.glob(MANIFEST), *sorted(top.glob(f"*/{MANIFEST}")))]
    if not folders:
        raise InputError(f"no {MANIFEST} is here; name a folder that --certificate wrote", str(top))
    for folder in folders:
        began = monotonic()
        try:
            verdict, reason = "confirmed", recheck_folder(folder)
        except Rejected as error:
            verdict, reason = (
                "unknown" if isinstance(error, Unsupported) else "rejected",
                str(error),
            )
        seconds = round(monotonic() - began, 4)
        yield Recheck(
            folder=str(folder),
            verdict=verdict,
            reason=reason,
            checker=drat.checker(),
            seconds=seconds,
        )
