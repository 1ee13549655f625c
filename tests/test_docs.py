import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def assert_transcripts_hold(page, folder):
    """Each command prints at least the lines under it."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    steps = re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", "".join(blocks(page, "console")), re.M)
    assert steps
    for line, shown in steps:
        ran = subprocess.run(
            line,
            shell=True,
            cwd=folder,
            env={**os.environ, "PATH": path},
            capture_output=True,
            text=True,
        )
        assert (ran.stderr, ran.returncode) == (
            "",
            int("refuted  " in shown or "survived" in shown),
        )
        for expected in shown.splitlines():
            assert expected.removesuffix("...") in ran.stdout, line


def test_the_tutorial(tmp_path):
    page = ROOT / "docs" / "tutorial.md"
    (tmp_path / "toggle.gadget.toml").write_text(blocks(page, "toml")[0])
    assert_transcripts_hold(page, tmp_path)
    assert {"play.html", "toggle.tex"} <= {path.name for path in tmp_path.iterdir()}


def test_the_readme():
    assert_transcripts_hold(ROOT / "README.md", ROOT)


def test_the_python_example(monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(blocks(ROOT / "docs" / "commands.md", "python")[0], names := {})
    assert names["results"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]
