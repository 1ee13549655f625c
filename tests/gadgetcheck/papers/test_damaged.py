"""Real papers, each with one fault put in."""

import shutil
import tomllib

import pytest
import tomli_w

import gadgetcheck
from gadgetcheck.papers.reading import PAPERS

pytestmark = pytest.mark.filterwarnings("ignore:.*no statement")
PUSH = {"builds": {"file": "self-closing-door", "state": "open"}, "from": ["push-1"]}
TOGGLES = {"builds": "machines/parallel-2-toggle-lock.toml", "from": ["parallel-2-toggle"]}
THEOREMS = {
    "push-1f": (PUSH, ["diode.toml", "precursor.toml", "toggle.toml", "door.toml"]),
    "two-toggles": (TOGGLES, sorted(p.name for p in PAPERS.glob("two-toggles/[1-4]-*"))),
}


@pytest.fixture
def damaged(tmp_path):
    """The lemmas' results and the theorem's, once `change` has been done to one file's data."""

    def check(paper, file, change):
        folder, (theorem, lemmas) = (
            shutil.copytree(PAPERS / paper, tmp_path / paper),
            THEOREMS[paper],
        )
        statements = [*({"name": each, "file": each} for each in lemmas), {"name": "T", **theorem}]
        heading = {"title": "Damaged", "authors": "Us"}
        (folder / "paper.toml").write_text(tomli_w.dumps(heading | {"statements": statements}))
        change(data := tomllib.loads((folder / file).read_text()))
        (folder / file).write_text(tomli_w.dumps(data))
        *results, last = gadgetcheck.paper(folder=folder, jobs=1)
        return [each for each in results if each.verdict != "proved"], last

    return check


@pytest.mark.parametrize(
    ("paper", "file", "change", "gap"),
    [
        (
            "push-1f",
            "paper.toml",
            lambda data: data["statements"].pop(0),
            "door.toml needs diode in the state open",
        ),
        (
            "two-toggles",
            "3-toggle-lock.toml",
            lambda data: data["claims"].pop(0),
            "4-parallel-2-toggle-lock.toml needs machines/toggle-lock.toml in the state forward",
        ),
        (
            "push-1f",
            "toggle.toml",
            lambda data: data.update(assume=[{"name": "it", "always": "true"}]),
            "toggle.toml does not count, because it rests on an assumption",
        ),
        (
            "push-1f",
            "precursor.toml",
            lambda data: data["claims"].pop(),
            "precursor.toml does not count, because its file has no claim planar",
        ),
    ],
    ids=["left out", "one state", "assumption", "not planar"],
)
def test_every_claim_holds_and_the_theorem_does_not(paper, file, change, gap, damaged):
    failed, theorem = damaged(paper, file, change)
    assert (failed, theorem.verdict) == ([], "unknown")
    assert gap in theorem.reason


@pytest.mark.parametrize(
    ("file", "change", "lemma"),
    [
        ("precursor.toml", {"joins": ["p.A = p.B"], "sealed": ["p.C"]}, "precursor.toml"),
        ("proto-diode.toml", {"board": "...."}, "diode.toml"),
    ],
    ids=["a join", "a cell"],
)
def test_a_changed_lemma_is_refuted_with_a_page(file, change, lemma, damaged):
    (failed,), theorem = damaged("push-1f", file, lambda data: data.update(change))
    assert (failed.statement, failed.verdict, theorem.verdict) == (lemma, "refuted", "unknown")
    assert f"{lemma} does not count" in theorem.reason
    assert f"{failed.claim}: refuted" in failed.page()
