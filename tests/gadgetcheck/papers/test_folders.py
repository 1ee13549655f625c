"""paper.toml: how it is read, and how it is run from the command line, Python and pytest."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import gadgetcheck

DIODE = """
parts = [{ name = "d", file = "self-closing-door" }]
joins = ["d.button = d.a"]
rename = { a = "d.a", b = "d.b" }
claims = [{ name = "it", simulates = "diode" }, { planar = true }]
"""
FALSE = DIODE.replace('"diode"', '"wire"')
LEMMA = '[[statements]]\nname = "Lemma"\nfile = "diode.toml"\n'
THEOREM = '[[statements]]\nname = "Theorem"\nbuilds = "diode"\nfrom = ["self-closing-door"]\n'
CITED = '[[statements]]\nname = "Hardness"\ncited = "Somebody"\nuses = ["Theorem"]\n'
NEXT = '[[statements]]\nname = "Next"\n'


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("format = 2 #!\n" + LEMMA, "upgrade gadgetcheck"),
        ('titel = "x" #!\n' + LEMMA, 'did you mean "title"'),
        (LEMMA + 'use = ["x"] #!', 'did you mean "uses"'),
        (LEMMA + 'uses = ["Lema"] #!', 'unknown statement "Lema" (did you mean "Lemma"?)'),
        (LEMMA + 'uses = ["Lemma"] #!', 'a circle: "Lemma" uses "Lemma"'),
        (
            f'{LEMMA}uses = ["Next"] #!\n{NEXT}cited = "x"\nuses = ["Lemma"]',
            '"Lemma" uses "Next" uses "Lemma"',
        ),
        (LEMMA + '[[statements]]\nname = "Lemma" #!\ncited = "x"', "two statements are named"),
        (LEMMA + '[[statements]] #!\ncited = "x"', 'the key "name" is missing'),
        (LEMMA + '[[statements]]\nname = "Next" #!', "states nothing"),
        (LEMMA + 'cited = "x" #!', "has both file and cited"),
        (LEMMA + 'from = ["diode"] #!', "from has no meaning beside file"),
        (LEMMA + 'claims = ["it",\n"planer"] #!', 'no claim "planer" (did you mean "planar"?)'),
        (LEMMA + "claims = [] #!", "claims is empty"),
        (LEMMA + NEXT + 'file = "gone.toml" #!', 'there is no file "gone.toml"'),
        (LEMMA + NEXT + 'file = "diode" #!', "has no [[claims]]"),
        (NEXT + 'argued = " " #!', "argued is empty"),
        (NEXT + 'computed = "trees" #!', 'unknown key "computed"'),
        (NEXT + 'builds = "diode" #!', "what from"),
        (NEXT + 'builds = 3 #!\nfrom = ["diode"]', "should name a machine"),
        (NEXT + 'builds = "dyode" #!\nfrom = ["diode"]', 'there is no file "dyode"'),
        (NEXT + 'builds = { file = "diode", state = "x" } #!\nfrom = "wire"', 'unknown state "x"'),
        (NEXT + 'builds = "edge" #!\nfrom = "wire"', "stands for no machine"),
        *(
            (NEXT + f'builds = "diode"\nfrom = ["{family}"] #!', "chooses its own rules")
            for family in ("grid", "rules", "machine", "system")
        ),
        (NEXT + 'builds = "diode"\nfrom = ["push-1", "ncl"] #!', "two families"),
        (NEXT + 'builds = "wire"\nfrom = ["diode.toml"] #!', "diode.toml is no machine"),
        (NEXT + 'builds = "wire"\nfrom = [{ file = "door", state = "open" }] #!', "remove state"),
        (THEOREM + 'planar = "no" #!', "true or false"),
    ],
)
def test_a_bad_paper_is_refused_at_its_line(text, complaint, folder):
    path = folder(text, diode=DIODE) / "paper.toml"
    with pytest.raises(gadgetcheck.InputError, match=re.escape(complaint)) as refusal:
        gadgetcheck.paper(folder=path.parent)
    assert refusal.value.source == str(path)
    assert path.read_text().splitlines()[refusal.value.line - 1].endswith("#!")


def test_the_manuals_paper(command, tmp_path):
    page = (Path(__file__).parents[3] / "docs" / "papers.md").read_text()
    (tmp_path / "paper.toml").write_text(re.search(r"```toml\n(.*?)```", page, re.S)[1])
    (tmp_path / "diode.toml").write_text(DIODE)
    ran = command("paper", ".")
    assert (ran.status, ran.err) == (0, "")
    assert re.findall(r"^(\w+) +\w+ \d$", ran.out, re.M) == ["proved", "proved", "argued"]
    assert "by Lemma 1" in ran.out and ran.out.endswith("2 proved, 1 argued\n")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["diode.toml", "paper.toml"]


def test_json_has_a_line_for_each_claim_and_theorem(command, folder):
    after = NEXT + 'file = "diode.toml"\nclaims = "it"\nuses = "Hardness"'
    path = folder(LEMMA + THEOREM + CITED + after, diode=DIODE)
    ran = command("paper", path, "--json", "--jobs", 2)
    assert [(row["statement"], row["claim"], row["rests_on"]) for row in ran.rows] == [
        ("Lemma", "it", []),
        ("Lemma", "planar", []),
        ("Theorem", "Theorem", []),
        ("Next", "it", ["Hardness"]),
    ]
    plain = command("check", path / "diode.toml", "--json").rows[0]
    assert {tuple(row) for row in ran.rows} == {(*plain, "statement", "rests_on")}


def test_what_uses_a_refuted_statement_is_unknown(command, folder):
    after = NEXT + 'file = "true.toml"\nuses = "Hardness"'
    path = folder(LEMMA + THEOREM + CITED + after, diode=FALSE, true=DIODE)
    ran = command("paper", path)
    assert ran.status == 1
    assert re.findall(r"^(\w+) +[A-Z]", ran.out, re.M) == ["refuted", *["unknown"] * 3]
    last = command("paper", path, "--json").rows[-1]
    assert last["verdict"] == "proved"
    assert last["warnings"] == ["Next is unknown: it uses Hardness, which is unknown"]


def test_a_gap_has_the_status_of_unknown(command, folder):
    ran = command("paper", folder(THEOREM + CITED))
    assert ran.status == 3
    assert "unknown  Hardness" in ran.out and "it uses Theorem, which is unknown" in ran.out


def test_files_and_claims_that_no_statement_reaches_are_named(command, folder):
    whole = 'parts = [{ name = "p", file = "part.toml" }]\nclaims = [{ planar = true }]'
    part = DIODE.replace('"diode"', '"spec.toml"')
    spec = 'puzzle = "machine"\nports = ["a", "b"]\nstart = "s"\ntransitions = []'
    files = {"part": part, "spec": spec, "stray": FALSE, "torn": "[", "ruff": "fix = true"}
    path = folder(LEMMA, diode=whole, **files)
    for _ in "first", "with the certificates in the folder":
        ran = command("paper", "mine", "--certificate", path / "proof")
        assert ran.status == 0
        assert ran.err.replace("\\", "/").splitlines() == [
            "mine/stray.toml: no statement reaches this file, so it is not checked",
            "mine/torn.toml: no statement reaches this file, so it is not checked",
            'mine/part.toml: no statement has the claim "it"',
            'mine/part.toml: no statement has the claim "planar"',
        ]


def test_check_does_not_take_a_paper_for_a_gadget(command, folder):
    path = folder(LEMMA, diode=DIODE)
    ran = command("check", path)
    assert (ran.status, "skipped (a paper" in ran.err) == (0, True)
    ran = command("check", path / "paper.toml")
    assert (ran.status, "this is a paper" in ran.err) == (2, True)
    (path / "paper.toml").write_text(FALSE)
    assert command("check", path).status == 1


def test_nobody_gets_another_paper_than_they_meant(command, folder, tmp_path):
    with pytest.raises(gadgetcheck.InputError, match="write folder="):
        gadgetcheck.paper(folder(LEMMA, diode=DIODE))
    (tmp_path / "doors").mkdir()
    (tmp_path / "doors" / "diode.toml").write_text(DIODE)
    for words, complaint in [
        (["doors"], "this folder has no paper.toml"),
        (["nowhere"], "neither a folder"),
        (["mine", "--gadgets", "small"], "kit"),
        (["mine", "--larger"], "larger"),
        (["--timeout", "3"], "a paper that is named"),
    ]:
        ran = command("paper", *words)
        assert (ran.status, complaint in ran.err) == (2, True)


def test_pytest_has_a_test_for_each_statement(folder, tmp_path):
    false = NEXT + 'file = "false.toml"\n'
    folder(LEMMA + THEOREM + CITED + false, diode=DIODE, false=FALSE, stray=DIODE)
    for name, text in {"other": 'journal = "x"', "torn": "[[statements]]\nname ="}.items():
        (tmp_path / name).mkdir()
        (tmp_path / name / "paper.toml").write_text(text)
    words = ["-q", "-p", "no:cacheprovider", "--continue-on-collection-errors"]
    run = [sys.executable, "-m", "pytest", *words]
    out = subprocess.run(run, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "1 failed, 2 passed, 1 skipped, 1 warning, 1 error" in out
    assert "wire allows this" in out and "stray.toml" in out and "not valid TOML" in out
