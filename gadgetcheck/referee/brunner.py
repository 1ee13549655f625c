"""The report of `gadgetcheck paper` with no paper named: Brunner et al., on any kit of gadgets."""

import tomllib
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

from gadgetcheck.assembly.loading import load_gadget
from gadgetcheck.papers.paper import COMPUTED, UNCHECKED, Paper, Statement
from gadgetcheck.papers.reading import PAPER, PAPERS, read_paper
from gadgetcheck.referee import DATA, PAGE, data_text, result_data
from gadgetcheck.referee.blocks import paragraphs
from gadgetcheck.referee.markdown import write_markdown
from gadgetcheck.referee.outline import Outline
from gadgetcheck.results import Result
from gadgetcheck.running.settings import Settings
from gadgetcheck.statements import CheckedPaper, settle

BY_CLAIM = {"Figure 1": "vertices", "Lemma 3.4": "trees", "Theorem 5.1": "rectangles"}


def brunner_files(results: Sequence[Result]) -> dict[str, str]:
    """There is no appendix, since a file of that name may be the user's own."""
    prose = tomllib.loads((files("gadgetcheck.papers.brunner") / "prose.toml").read_text("utf-8"))
    paper = _on_the_kit(results, prose["other_kit"])
    settled = settle(
        paper, lambda each: [(r, None) for r in results if _place(r) == each.text], Settings()
    )
    outline = Outline(CheckedPaper(paper, tuple(checked for checked, _ in settled)))
    unchecked = (each for each in paper.statements if each.kind in UNCHECKED)
    data = {
        "paper": f"{paper.authors}, *{paper.title}*",
        "provenance": paragraphs(paper.provenance)[0],
        "method": prose["method"],
        "arguments": [paragraphs(f"{each.name}. {each.says} {each.text}")[0] for each in unchecked],
        "care": paper.notes,
        "results": [result_data(result, result.file) for result in results],
    }
    return {PAGE: write_markdown(outline.blocks), DATA: data_text(data), **outline.files}


def _place(result: Result) -> str:
    """The `file` or the `computed` of the statement to which it belongs."""
    if result.file.startswith("gadgets/cells/"):
        return result.file.replace("gadgets", "../..", 1)
    if result.file:
        return Path(result.file).stem if result.file.endswith(".toml") else "neighbours"
    return next(name for start, name in BY_CLAIM.items() if result.claim.startswith(start))


def _on_the_kit(results: Sequence[Result], other_kit: dict[str, str]) -> Paper:
    """The library's paper, with the results' own gadgets and words in place of its files."""
    paper = read_paper(PAPERS / "1x1-rush-hour" / PAPER, load_gadget, lambda work: work())
    found = {_place(result): result.file for result in results}
    others = {role for role in other_kit if found.get(role) not in (None, f"gadgets/{role}.toml")}
    listed = [*paper.statements, Statement("The crossover", COMPUTED, "crossover")]
    kept = {each.name: each for each in listed if each.kind in UNCHECKED or each.text in found}
    statements = tuple(
        Statement(
            each.name,
            each.kind if each.kind in UNCHECKED else COMPUTED,
            each.text,
            other_kit[each.text] if each.text in others else each.says,
            tuple(name for name in each.uses if name in kept),
        )
        for each in kept.values()
    )
    if others:  # The last note is about the first kit.
        paper = paper._replace(provenance=other_kit["provenance"], notes=paper.notes[:-1])
    return paper._replace(statements=statements)
