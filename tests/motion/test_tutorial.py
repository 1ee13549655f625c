"""The Push-1 tutorials, and the files in the reference, do as the pages say."""

import re
import shlex
from pathlib import Path

import gadgetcheck

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page):
    return re.findall(r"^```(\w+)\n(.*?)^```", (DOCS / page).read_text(), re.M | re.S)


def side(diff, sign):
    return "".join(line[1:] for line in diff.splitlines(keepends=True) if line[0] in (" ", sign))


def followed(page, command, folder):
    """Do as the page says. Each command prints at least the lines under it, and its errors."""
    statuses = []
    for language, block in blocks(page):
        if language == "toml":
            (folder / block.split()[1]).write_text(block)
        elif language == "diff":
            (file,) = (p for p in folder.glob("*.toml") if side(block, "-") in p.read_text())
            file.write_text(file.read_text().replace(side(block, "-"), side(block, "+")))
        for line, shown in re.findall(r"^\$ gadgetcheck (.*)\n((?:[^$].*\n)*)", block, re.M):
            ran = command(*shlex.split(line))
            statuses.append(ran.status)
            lines = [each.removesuffix("...") for each in shown.splitlines()]
            assert ran.err in shown and all(each in ran.out + ran.err for each in lines), ran.out
    return statuses


def test_the_tutorial(command, tmp_path):
    assert followed("push-1.md", command, tmp_path) == [3, 0, 0, 1, 0, 0, 0, 0, 0]
    assert "leak d: something other than the agent" in (tmp_path / "leak.html").read_text()
    assert ">track: start<" in (tmp_path / "diode.svg").read_text()


def test_the_tutorial_on_papers(command, tmp_path):
    assert followed("first-paper.md", command, tmp_path) == [3, 0, 0, 1]
    assert {"appendix.tex", "replays"} <= {path.name for path in (tmp_path / "report").iterdir()}


def test_the_files_in_the_reference():
    files = [block for _, block in blocks("machines.md") if not block.startswith("checks")]
    found = [gadgetcheck.behaviour(f"format = 1\n{text}").library for text in files]
    assert [each and each["name"] for each in found] == ["locking-2-toggle", None, "shortcut"]
