"""Certificates that the first release wrote for files which it read otherwise than we do."""

from pathlib import Path

import pytest

import gadgetcheck

FOLDERS = sorted((Path(__file__).parent / "format1").iterdir())


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_just_the_true_ones_are_confirmed(folder):
    expected = "confirmed" if folder.name.startswith("true") else "rejected"
    assert [found.verdict for found in gadgetcheck.recheck(folder)] == [expected]
