"""Makes pytest collect gadget files, with a test for each claim, and papers, with one for each
statement.

Pytest imports this on every run, so it imports the rest of gadgetcheck only for such a file.
"""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

import gadgetcheck

if TYPE_CHECKING:
    from gadgetcheck.running.settings import Settings
    from gadgetcheck.statements import CheckedStatement
    from puzzles.model.gadget import Gadget


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addini(
        "gadget_files", "patterns of gadget files", type="args", default=["*.gadget.toml"]
    )
    # A number or a string. Older versions of pytest take one type, and mostly convert to it.
    types: Any = float | str if pytest.version_tuple >= (9, 2) else "string"
    parser.addini("gadget_timeout", "seconds for each claim of a gadget file", types, default="")
    parser.addini("gadget_confirm", "ask a second engine about proofs", "bool", default=False)


def _timeout(config: pytest.Config) -> float | None:
    seconds = config.getini("gadget_timeout")
    with suppress(ValueError):
        if seconds == "" or float(seconds) > 0:
            return float(seconds) if seconds else None
    raise gadgetcheck.InputError("gadget_timeout must be a number of seconds, more than 0")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    if _is_a_paper(file_path):
        return PaperFile.from_parent(parent, path=file_path)
    if file_path.suffix == ".toml" and any(
        map(file_path.match, parent.config.getini("gadget_files"))
    ):
        return GadgetFile.from_parent(parent, path=file_path)
    return None


def _is_a_paper(path: Path) -> bool:
    """A gadget, or another tool's file, may have that name. A paper with a slip in it must fail."""
    text = b""
    if path.name == "paper.toml":
        with suppress(OSError):
            text = path.read_bytes().replace(b"\0", b"")  # UTF-16 has these between its letters.
    return bool(re.search(rb"\[\[\s*statements?\s*\]|statements\s*=\s*\[", text))


class GadgetFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            refusal = gadgetcheck.InputError
        except ImportError as error:
            raise self.CollectError(str(error)) from None
        from gadgetcheck.checking import chosen_claims
        from gadgetcheck.inputs import gadget_within
        from gadgetcheck.running.settings import Settings

        try:
            gadget, _ = gadget_within(self.path, Settings(timeout=_timeout(self.config)))
            claims = chosen_claims(gadget, None)
        except refusal as error:
            raise self.CollectError(str(error)) from None
        for claim in claims:
            yield ClaimItem.from_parent(self, name=claim.name, gadget=gadget)


class ClaimItem(pytest.Item):
    def __init__(self, *, gadget: "Gadget", **node: Any) -> None:
        super().__init__(**node)
        self.gadget = gadget

    def runtest(self) -> None:
        timeout, confirm = _timeout(self.config), self.config.getini("gadget_confirm")
        (result,) = gadgetcheck.check(
            self.gadget, claim=self.name, timeout=timeout, confirm=confirm
        )
        if result.verdict != "proved":
            pytest.fail(str(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name


class PaperFile(pytest.File):
    def collect(self) -> Iterator[pytest.Item]:
        try:
            refusal = gadgetcheck.InputError
        except ImportError as error:
            raise self.CollectError(str(error)) from None
        from gadgetcheck.report import load_paper, remarks

        try:
            self.paper = load_paper(self.path, self.settings())
        except refusal as error:
            raise self.CollectError(str(error)) from None
        for remark in remarks(self.paper):
            self.warn(pytest.PytestCollectionWarning(remark))
        for statement in self.paper.statements:
            yield StatementItem.from_parent(self, name=statement.name)

    def settings(self) -> "Settings":
        from gadgetcheck.running.settings import Settings

        confirm = self.config.getini("gadget_confirm")
        return Settings(timeout=_timeout(self.config), confirm=confirm)

    @cached_property
    def checked(self) -> "dict[str, CheckedStatement]":
        """All at once, since a theorem may need any lemma."""
        from gadgetcheck.report import Request, check_paper

        checked = check_paper(self.paper, Request(self.settings()), warnings.warn)
        return {each.statement.name: each for each in checked}


class StatementItem(pytest.Item):
    def runtest(self) -> None:
        assert isinstance(self.parent, PaperFile)
        statement, verdict, _, reason, results, *_ = self.parent.checked[self.name]
        if verdict == statement.kind:
            pytest.skip(f"{self.name} is {verdict}, and not checked: {statement.text}")
        if verdict != "proved":
            failed = (str(result) for result in results if result.verdict != "proved")
            lines = [f"{self.name} is {verdict}: {reason}", *(() if statement.theorem else failed)]
            pytest.fail("\n".join(lines), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, self.name
