import json
import re
from operator import itemgetter
from pathlib import Path

from gadgetcheck import report
from gadgets.paper import walks

RESULTS = Path(__file__).parents[2] / "results"


def test_everything_is_proved_and_the_committed_results_are_current(command, tmp_path):
    ran = command("paper", "--json")
    assert (ran.status, {row["verdict"] for row in ran.rows}) == (0, {"proved"})
    assert all("sat" in row["engine"] or row["engine"] in ("graph", "ic3+bfs") for row in ran.rows)
    # The controls' examples are left out, since another version of the solver may find others.
    fields = itemgetter("file", "claim", "verdict", "scope", "engine", "states")
    committed = json.loads((RESULTS / "paper.json").read_text())["results"]
    stale = "run `gadgetcheck paper` and commit results/"
    assert list(map(fields, committed)) == list(map(fields, ran.rows)), stale
    fresh, kept = ((folder / "README.md").read_text() for folder in (tmp_path / "results", RESULTS))
    assert re.sub(r".*control:.*", "", fresh) == re.sub(r".*control:.*", "", kept), stale
    pictures = re.findall(r'src="(.*?)"', kept)
    assert len(set(pictures)) == len(pictures) > 10
    assert all((RESULTS / picture).exists() for picture in pictures)


def test_a_refuted_statement_fails_the_command_and_shows_on_the_page(
    command, monkeypatch, tmp_path
):
    monkeypatch.setattr(report, "statements", lambda sizes: [lambda: walks.walks_on_trees(3, True)])
    assert command("paper", "--jobs", 1, "--out", "out").status == 1
    assert "**refuted**" in (tmp_path / "out" / "README.md").read_text()
    assert json.loads((tmp_path / "out" / "paper.json").read_text())["results"][0]["moves"]


def test_a_readme_of_the_users_own_is_not_overwritten(command, tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert command("paper", "--out", ".").status == 2
    assert (tmp_path / "README.md").read_text() == "mine"
