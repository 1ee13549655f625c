"""The manual's examples are run. As a script, this brings docs/claims.md up to date."""

import io
import os
import re
import subprocess
import sys
import tempfile
import tomllib
from contextlib import chdir, redirect_stdout
from pathlib import Path

import pytest

import gadgetcheck
from gadgetcheck.assembly.games import library_games
from gadgetcheck.cli import main
from puzzles.files.claims import KINDS

ROOT = Path(__file__).parent.parent
DOCS, EXAMPLES = ROOT / "docs", ROOT / "examples" / "claims"
FOLDERS = ("docs", "benchmarks", "gadgets", "results")
PAGES = [ROOT / "README.md", *sorted(p for name in FOLDERS for p in (ROOT / name).rglob("*.md"))]
CLAIMS, TUTORIAL = DOCS / "claims.md", DOCS / "tutorial.md"
STALE = "run `python tests/test_docs.py`, and see that the prose still fits"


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


def printed(*words):
    with chdir(EXAMPLES), redirect_stdout(io.StringIO()) as out:
        main(list(words))
    return out.getvalue()


def claims_of(name):
    return tomllib.loads((EXAMPLES / name).read_text()).get("claims", [])


def verdicts(name):
    # On a busy machine another engine could win the race, and find another play.
    _heading, text, _tally = printed("check", name, "--engine", "bfs").split("\n\n")
    text = re.sub(r"^ {9}(claim|assuming): .*\n( {10,}.*\n)*", "", text + "\n", flags=re.M)
    return re.sub(r";\s+\w+,\s+[\d.]+\s+s$", "", text, flags=re.M)


def fresh_claims_page():
    def refill(pattern, content, text):
        block = rf"^(```{pattern}\n).*?^```"
        return re.sub(block, lambda m: f"{m[1]}{content(m[2])}```", text, flags=re.M | re.S)

    text = refill(r"toml\n# (\S+)", lambda name: (EXAMPLES / name).read_text(), CLAIMS.read_text())
    return refill(r"console\n\$ gadgetcheck check (\S+)", verdicts, text)


def fresh_pictures():
    pictures = re.findall(r"\((img/claims/([\w-]+)(\.claim)?\.svg)\)", CLAIMS.read_text())
    with tempfile.TemporaryDirectory() as folder:
        for path, name, with_claim in pictures:
            file, out = f"{name}.toml", Path(folder, Path(path).name)
            claim = ["--claim", claims_of(file)[-1]["name"]] if with_claim else []
            printed("draw", file, *claim, "-o", str(out))
            yield DOCS / path, out.read_text(encoding="utf-8")


def test_the_claims_page_shows_the_real_files_and_output():
    assert CLAIMS.read_text() == fresh_claims_page(), STALE


def as_on_any_machine(picture, svg):
    """A graph is laid out by forces, and where they put it depends on the processor's rounding."""
    example = tomllib.loads((EXAMPLES / f"{picture.name.partition('.')[0]}.toml").read_text())
    if "board" in example or "positions" in example:
        return svg
    return re.sub(r' (d|c?[xy]|width|height|viewBox|transform)="[^"]*"', "", svg)


def test_the_claims_page_shows_the_real_pictures():
    fresh = {path: as_on_any_machine(path, svg) for path, svg in fresh_pictures()}
    kept = {p: as_on_any_machine(p, p.read_text("utf-8")) for p in (DOCS / "img/claims").iterdir()}
    assert set(fresh) == set(kept)
    assert not [path.name for path in fresh if kept[path] != fresh[path]], STALE


def test_every_kind_of_claim_has_an_example_and_a_lemma_that_leads_to_it():
    shown = re.findall(r"^# (\S+\.toml)$", CLAIMS.read_text(), re.M)
    assert sorted(shown) == sorted(path.name for path in EXAMPLES.iterdir())
    assert set(KINDS) <= {key for name in shown for claim in claims_of(name) for key in claim}
    lemmas = re.findall(r'^\| ".*" \| \[`(\w+)', CLAIMS.read_text(), re.M)
    assert set(KINDS) <= set(lemmas)


def test_refreshing_the_claims_page_cannot_change_a_verdict_unseen():
    found = {
        name: re.findall(r"^\w+", output, re.M)
        for block in blocks(CLAIMS, "console")
        for name, output in re.findall(r"check (\S+)\.toml\n(.*)", block, re.S)
    }
    both = "never reachable any-position dead-end possible impossible simulates implements-changes"
    false = "progress rest never-useful implements-machine meets behaves-as valid-vertices"
    assert found == {
        **{name: ["proved", "refuted"] for name in [*both.split(), "planar", "on-the-way-to"]},
        **{name: ["refuted"] for name in false.split()},
        **{name: ["proved"] for name in ("possible-in", "predicate-ports")},
        "vacuous": ["unknown"],
    }


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("progress", 'low = { play = "r1c2D" }', ""),
        ("rest", "[[claims]]", 'states.crossed = { play = "a>left b>a right>b" }\n[[claims]]'),
        ("never-useful", "bubbles = 2", "bubbles = 1"),
        ("meets", ', "n: v -> u blue"', ""),
    ],
)
def test_the_mends_that_the_claims_page_suggests(name, old, new, monkeypatch):
    monkeypatch.chdir(EXAMPLES)
    mended = Path(f"{name}.toml").read_text().replace(old, new)
    assert [result.verdict for result in gadgetcheck.check(mended)] == ["proved"]


def test_the_opening_page(tmp_path):
    (tmp_path / "and.toml").write_text(blocks(DOCS / "start.md", "toml")[0])
    assert_transcripts_hold(DOCS / "start.md", tmp_path)


def test_the_tutorial(tmp_path):
    (tmp_path / "toggle.gadget.toml").write_text(blocks(TUTORIAL, "toml")[0])
    assert_transcripts_hold(TUTORIAL, tmp_path)
    assert {"play.html", "toggle.tex"} <= {path.name for path in tmp_path.iterdir()}


def test_the_page_on_games(tmp_path):
    for text in blocks(DOCS / "games.md", "toml"):
        (tmp_path / text.split()[1]).write_text(text)
    assert_transcripts_hold(DOCS / "games.md", tmp_path)


def pictures_of_games():
    with tempfile.TemporaryDirectory() as folder:
        for gadget in sorted((ROOT / "gadgets" / "games").glob("*/*.toml")):
            printed(
                "draw", str(gadget), "-o", str(out := Path(folder, f"{gadget.parent.name}.svg"))
            )
            yield DOCS / "img" / "games" / out.name, out.read_text(encoding="utf-8")


def test_each_game_has_its_real_picture():
    kept = {path: path.read_text("utf-8") for path in (DOCS / "img" / "games").iterdir()}
    assert dict(pictures_of_games()) == kept, STALE
    assert {path.stem for path in kept} == {*library_games()}


def test_the_readme():
    assert_transcripts_hold(ROOT / "README.md", ROOT)


def test_the_python_example(monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(blocks(DOCS / "commands.md", "python")[0], names := {})
    assert names["results"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            titles = re.findall(r"^#+ (.*)", path.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", t).lower().replace(" ", "-") for t in titles]


def test_the_paths_that_the_manual_names_exist():
    text = "".join(page.read_text() for page in DOCS.glob("*.md"))
    tops = "benchmarks|encoders|examples|gadgetcheck|gadgets|puzzles|tests|verify"
    paths = re.findall(rf"[` ]((?:{tops})/[\w/.-]*\w)", text)
    assert paths
    assert [path for path in paths if not (ROOT / path).exists()] == []


if __name__ == "__main__":
    CLAIMS.write_text(fresh_claims_page())
    for path, picture in (*fresh_pictures(), *pictures_of_games()):
        path.write_text(picture, encoding="utf-8")
