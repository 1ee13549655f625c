"""Files that a release wrote must open in every later one. Never regenerate these."""

from pathlib import Path

import pytest

import gadgetcheck

FOLDERS = sorted(path.parent for path in Path(__file__).parent.glob("*/*/certificate.json"))


def test_none_has_gone_missing():
    assert len(FOLDERS) >= 12


@pytest.mark.parametrize(
    "folder", FOLDERS, ids=lambda folder: f"{folder.parent.name}/{folder.name}"
)
def test_it_still_rechecks(folder):
    assert [found.verdict for found in gadgetcheck.recheck(folder)] == ["confirmed"]
