"""What `paper --out` writes."""

import json
import re
import shutil
import subprocess
from html import unescape
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

import gadgetcheck
from gadgetcheck.pictures.dependencies import PITCH, dependency_scene
from gadgetcheck.pictures.scene import Path, Text
from gadgetcheck.referee.markdown import markdown_text

AWKWARD = r"_a_ *b* #1 50% &amp; $x$ \input{no} ~~c~~ ^ <b>d</b> | `e` [f](g) ![h](i) é \fi }"
DIODE = {
    "parts": [{"name": "d", "file": "self-closing-door"}],
    "joins": ["d.button = d.a"],
    "rename": {"a": "d.a", "b": "d.b"},
    "claims": [{"simulates": "diode"}, {"planar": True}],
}
BACKWARDS = DIODE | {"rename": {"a": "d.b", "b": "d.a"}}
THEOREM = {"name": "Theorem", "builds": "diode", "from": ["self-closing-door"]}


def rendered(markdown):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)


def report(path):
    gadgetcheck.paper(path.parent / "out", folder=path, jobs=1)
    return path.parent / "out"


@pytest.fixture
def awkward_report(folder):
    claims = [{"name": f"claim {AWKWARD}", "simulates": "diode"}]
    path = folder(
        [
            {"name": f"[name {AWKWARD}", "says": f"# says\n{AWKWARD}\n\n- 中", "file": "a_b.toml"},
            {"name": "Cited", "cited": f"cited {AWKWARD}", "uses": [f"[name {AWKWARD}"]},
        ],
        a_b=BACKWARDS | {"title": f"figure {AWKWARD}", "claims": claims},
    )
    words = "".join(f"{key} = '{key} {AWKWARD}'\n" for key in ("title", "authors", "provenance"))
    text = (path / "paper.toml").read_text().split("\n", 2)[2]
    (path / "paper.toml").write_text(f"{words}notes = ['note {AWKWARD}']\n{text}")
    return report(path)


PLACES = ("title", "authors", "provenance", "note", "[name", "says", "claim", "cited")


def test_text_stays_text_in_markdown_and_in_pictures(awkward_report):
    html = rendered((awkward_report / "README.md").read_text())
    text = unescape(re.sub("<.*?>", "", html))
    assert [place for place in PLACES if f"{place} {AWKWARD}" not in text] == []
    assert html.count("<td>") == 3
    for name, words in (("dependencies", "[name _a_ *b* #1 50% &amp;"), ("a-b", AWKWARD)):
        picture = ElementTree.parse(awkward_report / "pictures" / f"{name}.svg").getroot()
        assert words in "".join(picture.itertext())


@pytest.mark.parametrize(
    "words", ["1. a", "12) a", "- a", "+ a", "---", "> a", "```", "a\n===", "    a", "a #", "a\\"]
)
def test_no_text_begins_a_block_of_markdown(words):
    html = rendered(markdown_text(words))
    assert unescape(html) == f"<p>{' '.join(words.split())}</p>\n"


def test_the_appendix_compiles_by_itself_and_in_a_paper(awkward_report, require):
    require(shutil.which("pdflatex") and shutil.which("pdftotext"), "pdflatex and pdftotext")
    for name, packages in (("with", "tikz"), ("without", "graphicx")):
        (awkward_report.parent / f"{name}.tex").write_text(
            rf"\documentclass[twocolumn]{{article}}\usepackage{{{packages}}}"
            r"\begin{document}Before\input{out/appendix}Afterwards\end{document}"
        )
    texts = {}
    for source in ("out/appendix", "with", "without"):
        flags = "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "-jobname=main"
        run = subprocess.run(
            ["pdflatex", *flags, source], cwd=awkward_report.parent, capture_output=True
        )
        assert run.returncode == 0 and b"Overfull" not in run.stdout, run.stdout[-1500:]
        text = subprocess.check_output(
            ["pdftotext", "-raw", awkward_report.parent / "main.pdf", "-"]
        )
        texts[source] = "".join(text.decode().split())
    for text in texts.values():
        assert text.count(r"#150%&amp;$x$\input{no}") >= len(PLACES)
        assert "replays/" in text
    assert all("Afterwards" in texts[name] for name in ("with", "without"))
    assert "Loadtikz" in texts["without"] and "Loadtikz" not in texts["with"]


def test_what_is_not_checked_comes_first(folder):
    lemma = {"name": "Lemma", "file": "diode.toml", "claims": ["simulates diode"]}
    last = [{"name": "Folklore", "argued": "Plainly."}, {"name": "Old", "cited": "Euclid."}]
    path = folder([lemma, THEOREM | {"uses": ["Old"]}, *last], diode=DIODE, spare=DIODE)
    with pytest.warns(UserWarning, match="no statement"):
        out = report(path)
    order = "Plainly.", "Euclid.", "spare.toml", "What depends on what", "What was checked"
    for name in ("README.md", "appendix.tex"):
        text = (out / name).read_text()
        places = [text.index(words) for words in (*order, "in the plane", "unchecked")]
        assert places == sorted(places)
    data = json.loads((out / "paper.json").read_text())
    assert [(each["verdict"], each["uses"], each["rests_on"]) for each in data["statements"]] == [
        ("proved", [], []),
        ("proved", ["Old", "Lemma"], ["Old"]),
        ("argued", [], []),
        ("cited", [], []),
    ]
    assert [row["file"] for row in data["results"]] == ["diode.toml", "paper.toml"]
    assert (data["unreached"], data["unlisted"]) == (["spare.toml"], [["diode.toml", "planar"]])


def test_each_refuted_statement_links_to_a_page_of_its_own_whatever_its_name(folder):
    names = "../../x", "X", "引理", "定理", "n" * 300
    files = {f"f{n}": BACKWARDS | {"title": name} for n, name in enumerate(names)}
    out = report(
        folder(
            [{"name": n, "file": f"{f}.toml"} for n, f in zip(names, files, strict=True)], **files
        )
    )
    pages = re.findall(r'href="(.*?)"', rendered((out / "README.md").read_text()))
    assert {out / page for page in pages} == set((out / "replays").iterdir())
    for name, page in zip(names, pages, strict=True):
        assert name in (out / page).read_text() and "refuted" in (out / page).read_text()


def test_the_referee_sees_warnings_and_assumptions(folder):
    claims = [{"never": "one", "closed": ["c"]}]
    machine = {"puzzle": "machine", "ports": list("abc"), "start": "s", "claims": claims}
    machine["transitions"] = ["s -> s: a > b", "s -> one: c > b"]
    out = report(path := folder([{"name": "Lemma", "file": "m.toml"}], m=machine))
    page = unescape(rendered((out / "README.md").read_text()))
    assert 'assuming closed = ["c"]' in page and "Warning: " in page and str(path) not in page


def test_a_later_run_takes_away_its_own_files_and_no_others(folder):
    statements = [{"name": "Lemma", "file": "diode.toml"}]
    out = report(folder(statements, diode=BACKWARDS))
    (out / "replays" / "mine.html").write_text("mine")
    report(folder(statements, diode=DIODE))
    assert [path.name for path in (out / "replays").iterdir()] == ["mine.html"]
    for name in ("appendix.tex", "pictures/diode.svg"):
        ours, page = (out / name).read_text(), (out / "README.md").read_text()
        (out / name).write_text("mine")
        with pytest.raises(gadgetcheck.InputError, match="in the way"):
            report(folder(statements, diode=BACKWARDS))
        assert ((out / name).read_text(), (out / "README.md").read_text()) == ("mine", page)
        (out / name).write_text(ours)


def test_arrows_lead_down_and_leave_out_what_others_imply():
    uses = [("c", "a"), ("c", "b"), ("b", "a"), ("d", "a"), ("a", "c")]
    scene = dependency_scene(dict.fromkeys("cbad", "proved"), uses)
    rows = [shape.words for shape in scene.over if isinstance(shape, Text)][::2]
    shafts = (s.lines[0] for s in scene.under if isinstance(s, Path) and not s.paint.fill)
    ends = {"".join(rows[round(wire[i].imag / PITCH)] for i in (0, -1)) for wire in shafts}
    assert (rows, ends) == (list("abcd"), {"ab", "bc", "ad"})
