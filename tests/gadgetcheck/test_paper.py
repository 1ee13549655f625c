import json
import re
import shutil
from operator import itemgetter
from pathlib import Path

import pytest

from gadgetcheck import report
from gadgetcheck.papers.brunner import walks

RESULTS = Path(__file__).parents[2] / "results"


@pytest.mark.usefixtures("patient_checker")
def test_everything_is_proved_and_the_committed_results_are_current(command, tmp_path):
    ran = command("paper", "--json", "--certificate", "proof")
    assert (ran.status, {row["verdict"] for row in ran.rows}) == (0, {"proved"})
    assert all("sat" in row["engine"] or row["engine"] in ("graph", "ic3+bfs") for row in ran.rows)
    # The controls' examples are left out, since another version of the solver may find others.
    fields = itemgetter("file", "claim", "verdict", "scope", "engine", "states")
    committed = json.loads((RESULTS / "paper.json").read_text())["results"]
    stale = "run `gadgetcheck paper` and commit results/"
    assert list(map(fields, committed)) == list(map(fields, ran.rows)), stale
    fresh, kept = ((folder / "README.md").read_text() for folder in (tmp_path / "results", RESULTS))
    may_vary = re.compile(r'.*control:.*| width="\d+"')
    assert may_vary.sub("", fresh) == may_vary.sub("", kept), stale
    assert str(RESULTS.parent) not in (tmp_path / "results" / "paper.json").read_text()
    pictures = re.findall(r'src="(.*?)"', kept)
    assert len(set(pictures)) == len(pictures) > 10
    assert all((RESULTS / picture).exists() for picture in pictures)
    rechecked = command("recheck", "proof", "--json").rows
    rest = [row for row in rechecked if row["verdict"] != "confirmed"]
    assert sum(row["independent"] for row in rechecked) == 97
    assert (len(rechecked), len(rest)) == (len(ran.rows), 7)
    assert all(row["verdict"] == "unknown" and "whole family" in row["reason"] for row in rest)


@pytest.fixture
def quickly(monkeypatch):
    """The paper has one statement, which is false."""
    monkeypatch.setattr(report, "statements", lambda *_: [lambda: [walks.walks_on_trees(3, True)]])


def test_a_refuted_statement_fails_the_command_and_shows_on_the_page(command, quickly, tmp_path):
    assert command("paper", "--jobs", 1, "--out", "out").status == 1
    assert "**refuted**" in (tmp_path / "out" / "README.md").read_text()
    assert json.loads((tmp_path / "out" / "paper.json").read_text())["results"][0]["moves"]


@pytest.mark.parametrize("name", ["README.md", "paper.json", "pictures/lemma-3-4.svg"])
def test_a_file_of_the_users_own_is_not_overwritten(name, command, quickly, tmp_path):
    (tmp_path / "pictures").mkdir()
    (tmp_path / name).write_text("mine")
    assert command("paper", "--jobs", 1, "--out", ".").status == 2
    assert [path.read_text() for path in tmp_path.rglob("*") if path.is_file()] == ["mine"]


def test_results_without_a_list_of_digests_are_replaced(command, quickly, tmp_path):
    shutil.copytree(RESULTS, tmp_path / "results", ignore=shutil.ignore_patterns(".*"))
    assert command("paper", "--jobs", 1).status == 1
    pictures = {path.name for path in tmp_path.glob("results/pictures/*")}
    assert pictures == {"dependencies.svg", "lemma-3-4.svg"}
    assert (tmp_path / "results" / "benchmark.md").exists()
