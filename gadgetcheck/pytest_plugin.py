"""Makes pytest collect gadget files, with one test for each claim.

Pytest imports this on every run, so it imports the rest of gadgetcheck only for a gadget file.
"""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

import gadgetcheck

if TYPE_CHECKING:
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
    if file_path.suffix == ".toml" and any(
        map(file_path.match, parent.config.getini("gadget_files"))
    ):
        return GadgetFile.from_parent(parent, path=file_path)
    return None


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
