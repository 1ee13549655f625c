import shutil
import subprocess

import pytest

from gadgetcheck.pictures import machine_tikz, tikz
from gadgetcheck.pictures.scene import Scene, Text
from gadgetcheck.pictures.to_tikz import write_tikz
from puzzles.errors import InputError
from puzzles.families.rush_hour import Car, RushHour
from puzzles.model.gadget import Gadget
from puzzles.model.specification import Specification, Transition


@pytest.fixture
def compiled(require, tmp_path):
    """The text on each page of the PDF."""
    require(shutil.which("pdflatex") and shutil.which("pdftotext"), "pdflatex and pdftotext")

    def compile_tex(source):
        (tmp_path / "main.tex").write_text(source, encoding="utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape"]
        run = subprocess.run([*command, "main.tex"], cwd=tmp_path, capture_output=True, check=False)
        assert run.returncode == 0, run.stdout[-1500:]
        assert b"Overfull" not in run.stdout
        text = subprocess.check_output(
            ["pdftotext", "-raw", "main.pdf", "-"], cwd=tmp_path
        ).decode()
        return text.split("\f")[:-1]

    return compile_tex


def test_a_picture_compiles_by_itself_to_one_page(samples, compiled):
    (page,) = compiled(tikz(samples["edge"]))
    assert {"bottom", "top", "p5", "purple"} <= set(page.split())


def test_every_kind_of_picture_goes_into_a_paper(samples, compiled, tmp_path):
    machine = Specification("shut", [Transition("shut", "open", ("enter a", "leave b"))])
    pictures = [*map(tikz, samples.values()), machine_tikz(machine, "Door")]
    body = ""
    for number, picture in enumerate(pictures):
        (tmp_path / f"p{number}.tex").write_text(picture, encoding="utf-8")
        body += rf"\noindent\resizebox{{5cm}}{{!}}{{\input{{p{number}}}}}\newpage "
    pages = compiled(
        rf"\documentclass{{article}}\usepackage{{tikz}}\begin{{document}}{body}\end{{document}}"
    )
    assert len(pages) == len(pictures) and "Door" in pages[-1]


def test_any_text_compiles_and_stays_text(awkward, compiled):
    characters = [
        chr(code) for code in (*range(0x250), *range(0x370, 0x420), *range(0x2010, 0x2030))
    ]
    rows = [awkward, *("".join(characters[at : at + 20]) for at in range(0, len(characters), 20))]
    scene = Scene(over=[Text(n * 0.5j, row, 0.3, flush=True) for n, row in enumerate(rows)])
    scene.include(scene.over, 3)
    (page,) = compiled(write_tikz(scene))
    assert r"\fi\end{document}%#" in page and "</script>" in page


def test_large_boards_compile(random_board, compiled):
    (page,) = compiled(tikz(Gadget(random_board(200, 1))))
    assert "200" in page
    cars = [
        Car(f"h{50 * r + c // 4:x}", True, r, c, 2) for r in range(100) for c in range(0, 200, 4)
    ]
    cars += [
        Car(f"v{50 * (r - 100) + c:x}", False, r, c, 2)
        for r in range(100, 200, 4)
        for c in range(200)
    ]
    (page,) = compiled(tikz(Gadget(RushHour(200, 200, cars, special="h0"))))
    assert "h1387" in page and "v1387" in page


def test_what_tex_could_not_hold_is_refused(random_board):
    with pytest.raises(InputError, match=r"too large for TeX's memory; draw it as \.svg"):
        tikz(Gadget(random_board(500, 1)))
