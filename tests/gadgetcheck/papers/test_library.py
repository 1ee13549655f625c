"""The library's papers are proved, their reports are current, and a slip in a figure is caught."""

import json
import re
import shutil
from pathlib import Path

import pytest

from gadgetcheck.papers.brunner.statements import COMPUTED
from gadgetcheck.papers.reading import PAPERS, library_names
from gadgetcheck.report import load_paper
from gadgetcheck.running.settings import Settings

RESULTS = Path(__file__).parents[3] / "results"
BLOCKS = "size-2-rush-hour"
# Its report is results/README.md, which has a test of its own.
NAMES = [name for name in library_names() if name != "1x1-rush-hour"]


def as_on_any_machine(path):
    """Engines race, and where forces put a graph depends on the processor's rounding."""
    text = re.sub(r'"(engine|states|same_order)": .*| width="\d+"', "", path.read_text("utf-8"))
    text = re.sub(r"\\begin{tikzpicture}.*?figure{\d+pt}", "", text, flags=re.S)
    places = r' (d|c?[xy]|height|viewBox|width)="[^"]*"'
    return re.sub(places, "", text) if "gate" in path.name else text


@pytest.mark.parametrize("name", NAMES)
def test_a_paper_is_proved_and_its_report_is_current(name, command, tmp_path):
    certified = ["--certificate", "proof"] if name == "push-1f" else []
    ran = command("paper", name, "--out", "out", "--jobs", 1, "--json", *certified)
    assert (ran.status, ran.err, {row["verdict"] for row in ran.rows}) == (0, "", {"proved"})
    fresh, kept = (
        {str(p.relative_to(folder)): as_on_any_machine(p) for p in folder.rglob("[!.]*.*")}
        for folder in (tmp_path / "out", RESULTS / name)
    )
    stale = [file for file in {*fresh, *kept} if fresh.get(file) != kept.get(file)]
    assert not stale, f"run `gadgetcheck paper {name} --out results/{name}`, and commit that"
    if certified:
        verdicts = [row["verdict"] for row in command("recheck", "proof", "--json").rows]
        assert verdicts == ["confirmed"] * len(ran.rows)


@pytest.mark.parametrize(
    ("name", "file", "old", "new", "lemma"),
    [
        ("two-toggles", "2-crossing-2-toggle", " = R.a", '", "R.a', "Step 2: crossing 2-toggle"),
        ("doors", "diode", "d.button = d.a", "d.button = d.b", "Diode"),
        ("push-1f", "proto-precursor", "#...$.$..#", "#.....$..#", "Figure 36: precursor"),
        (BLOCKS, "and", "B . v", "B # v", "Figure 8: the AND block"),
        (BLOCKS, "or", '"p.z = q.z"]', ']\nsealed = ["p.z", "q.z"]', "Figure 6: an OR"),
    ],
)
def test_one_change_refutes_the_lemma(name, file, old, new, lemma, command, tmp_path):
    shutil.copytree(PAPERS / name, mine := tmp_path / "mine")
    text = (mine / f"{file}.toml").read_text()
    assert old in text
    (mine / f"{file}.toml").write_text(text.replace(old, new))
    head, *statements = (mine / "paper.toml").read_text().split("[[statements]]")
    alone = next(each for each in statements if f'name = "{lemma}"' in each)
    (mine / "paper.toml").write_text(f"{head}[[statements]]{alone}")
    assert command("paper", "mine", "--out", "out", "--jobs", 1).status == 1
    (page, *_) = re.findall(r"\((replays/.*?)\)", (tmp_path / "out" / "README.md").read_text())
    assert "refuted" in (tmp_path / "out" / page).read_text()


def test_brunner_by_name_has_the_claims_of_the_report():
    paper = load_paper("1x1-rush-hour", Settings())
    page = (RESULTS / "README.md").read_text()
    assert {each.text for each in paper.statements if each.kind == "computed"} == set(COMPUTED)
    assert all(each.name in page for each in paper.statements)
    saved = {row["claim"] for row in json.loads((RESULTS / "paper.json").read_text())["results"]}
    assert saved > {claim for each in paper.statements for claim in each.claims}
