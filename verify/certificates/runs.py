"""A run's folder: a certificate for each answer, and a list that says which belong there."""

import json
from collections.abc import Iterable, Iterator
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from puzzles.errors import InputError, quoted
from puzzles.text.documents import Table
from puzzles.text.saving import write_folder
from verify.certificates import format1
from verify.certificates.folders import FORMAT, MANIFEST, PLAIN_NAME, PUZZLE, Folder, Rejected
from verify.certificates.writing import KIND, Certificate, save

LIST = "run.json"
LISTED = "in_a_run"


class RunFolder:
    def __init__(self, path: Path, inputs: Iterable[str]) -> None:
        self.path, self.inputs = path, list(inputs)
        self.entries: list[dict[str, Any]] = []
        self.begun = False

    def add(self, name: str, title: str, certificate: Certificate) -> None:
        marked = certificate._replace(manifest=certificate.manifest | {LISTED: True})
        save(marked, self.path / name, self.inputs)
        self.entries.append({"folder": name, "title": title, "sha256": _digest(self.path / name)})
        if not self.begun:
            self._write_list(finished=False)  # In case the run is killed.

    def add_without_certificate(self, name: str, title: str, reason: str) -> None:
        self.entries.append({"folder": name, "title": title, "missing": reason})

    def close(self, finished: bool) -> None:
        if self.begun:
            self._write_list(finished)
        if self.begun and finished:
            kept = {entry["folder"] for entry in self.entries if "sha256" in entry}
            _remove_certificates(self.path, kept, self.inputs)
            write_folder(self.path, KIND, {}, self.inputs)

    def _write_list(self, finished: bool) -> None:
        data = {"format": FORMAT, "finished": finished, "answers": self.entries}
        write_folder(self.path, "run", {LIST: json.dumps(data, indent=1) + "\n"}, self.inputs)
        self.begun = True


def remove_run(path: Path, inputs: Iterable[str]) -> None:
    """Take away an earlier run, as far as it is ours and unchanged."""
    if (path / LIST).is_file():
        _remove_certificates(path, set(), inputs)
        write_folder(path, "run", {}, inputs)


def _remove_certificates(path: Path, kept: set[str], inputs: Iterable[str]) -> None:
    for folder in _holding(path, MANIFEST):
        if folder.name not in kept and not folder.is_symlink() and _is_of_a_run(folder):
            write_folder(folder, KIND, {}, inputs)


def _digest(path: Path) -> str:
    """Of what a certificate says. Its evidence speaks for itself."""
    folder = Folder(path)
    return sha256(f"{folder.text(MANIFEST)}\0{folder.text(PUZZLE)}".encode()).hexdigest()


def _holding(path: Path, name: str) -> list[Path]:
    return sorted(file.parent for file in path.glob(f"*/{name}"))


def _is_of_a_run(path: Path) -> bool:
    with suppress(InputError):
        return LISTED in Folder(path).versioned(MANIFEST)
    return False


class Slot(NamedTuple):
    """Where a certificate is or should be. With a `verdict`, there is none there to check."""

    path: Path
    verdict: str | None = None
    reason: str = ""
    has_no_list: bool = False


def places(top: Path) -> Iterator[Slot]:
    """The certificates in a folder and the folders within it, and what is amiss with their runs."""
    yield from _of_one_run(top)
    deeper = {path.parent for path in _holding(top, f"*/{MANIFEST}")}
    for run in sorted({*deeper, *_holding(top, LIST)}):
        yield from (place for place in _of_one_run(run) if place.path != run or place.verdict)


def _of_one_run(top: Path) -> Iterator[Slot]:
    own, inner = [top] if (top / MANIFEST).exists() else [], _holding(top, MANIFEST)
    if (top / LIST).exists():
        yield from _by_the_list(top, {*own, *inner})
    else:
        yield from map(Slot, own)
        yield from (Slot(path, has_no_list=True) for path in inner)
        if any(map(_is_of_a_run, inner)):
            yield Slot(top, "rejected", f"the run's list, {LIST}, is missing")
        else:
            gaps = format1.run_gaps([path.name for path in inner])
            yield from (Slot(top, "unknown", gap) for gap in gaps)


def _by_the_list(top: Path, present: set[Path]) -> Iterator[Slot]:
    listed = Table(Folder(top).versioned(LIST), str(top / LIST))
    for entry in listed.tables("answers"):
        if not PLAIN_NAME.fullmatch(name := entry.need("folder", str)):
            raise entry.error(f"{quoted(name)} is not the name of a folder within this one")
        path, title = top / name, quoted(entry.need("title", str))
        if "missing" in entry:
            said = entry.need("missing", str)
            yield Slot(path, "unknown", f"the list says that {title} has no certificate: {said}")
            continue
        present.discard(path)
        try:
            if _digest(path) != entry.need("sha256", str):
                raise Rejected("it was changed, or is left from another run")
        except Rejected as error:
            cause = error if path.exists() else "it is missing"
            yield Slot(path, "rejected", f"the run listed a certificate for {title}: {cause}")
        else:
            yield Slot(path)
    for path in sorted(present):
        yield Slot(path, "rejected", "the run does not list it, so it is stale; remove it")
    if not listed.need("finished", bool):
        yield Slot(top, "unknown", "the run was cut short, so later answers have no certificate")
