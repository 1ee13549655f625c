"""The whole files that the page on gadgets shows."""

import re
from pathlib import Path

import pytest

from gadgetcheck import check

DOCS = Path(__file__).parents[2] / "docs"
TEXT = (DOCS / "gadgets.md").read_text()
FILES = dict(re.findall(r"^```toml\n# (\S+\.toml)\n(.*?)^```", TEXT, re.M | re.S))


@pytest.mark.parametrize("name", ["lane.toml", "edge-and.toml"])
def test_its_claims_are_proved(written, name):
    assert {result.verdict for result in check(written(FILES[name]), engine="bfs")} == {"proved"}
