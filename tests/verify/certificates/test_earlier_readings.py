"""Certificates that the releases wrote for files which they read otherwise than we do."""

import json
import shutil
from pathlib import Path

import pytest

import gadgetcheck

HERE = Path(__file__).parent
FOLDERS = sorted(HERE.glob("format[12]/*"))


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_just_the_true_ones_are_confirmed(folder):
    expected = "confirmed" if folder.name.startswith("true") else "rejected"
    assert [found.verdict for found in gadgetcheck.recheck(folder)] == [expected]


def test_a_wrong_start_beside_a_right_verdict_is_not_confirmed():
    (found,) = gadgetcheck.recheck(HERE / "format2" / "true-after-other-side")
    assert {"evidence", "start"} <= set(found.unchecked)


def test_a_certificate_of_todays_meaning_gets_no_second_chance(tmp_path):
    shutil.copytree(HERE / "format2" / "true-closed-port", folder := tmp_path / "copy")
    manifest = json.loads((folder / "certificate.json").read_text())
    (folder / "certificate.json").write_text(json.dumps(manifest | {"meaning": 2}))
    assert [found.verdict for found in gadgetcheck.recheck(folder)] == ["rejected"]
