"""What the report says, and in which order."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import count

from gadgetcheck.explaining.refutations import compared_with
from gadgetcheck.papers.paper import UNCHECKED
from gadgetcheck.pictures.figure import scene_of
from gadgetcheck.pictures.to_svg import write_svg
from gadgetcheck.referee.blocks import Block, Claims, Figure, Heading, Items, Paragraph, Row
from gadgetcheck.results import Result
from gadgetcheck.statements import CheckedPaper, CheckedStatement
from puzzles.errors import InputError
from puzzles.model.gadget import Gadget
from puzzles.wording import counted

ARROWS = (
    "An arrow leads to a statement from one that it uses. Those that others imply are left out."
)
# Windows allows no file of these names.
DEVICES = r"con|prn|aux|nul|com\d|lpt\d"


class Outline:
    """The `blocks` of a paper's report, and the `files` to which they link."""

    def __init__(self, checked: CheckedPaper) -> None:
        self.paper, self.statements = checked
        self.files: dict[str, str] = {}
        self.blocks = [*self._opening(), *self._not_checked(), *self._dependencies()]
        self.blocks.append(Heading(2, "What was checked"))
        for each in self.statements:
            self.blocks += self._statement(each) if each.results else ()
        if self.paper.notes:
            self.blocks.append(Heading(2, "Notes"))
            self.blocks.append(Items([Paragraph("", note) for note in self.paper.notes]))

    def _opening(self) -> Iterator[Block]:
        paper = self.paper
        yield Heading(1, paper.title)
        yield Paragraph("", ", ".join(filter(None, (paper.authors, paper.source))))
        counts = Counter(result.verdict for each in self.statements for result in each.results)
        tally = ", ".join(f"{number} {verdict}" for verdict, number in counts.items())
        tally = f"{counted(counts.total(), 'check')}: {tally}" if counts else "Nothing was checked"
        if counts["proved"] == counts.total() > 1:
            tally = f"All {counts.total()} checks are proved"
        yield Paragraph(f"{tally}.", "This report is by gadgetcheck.")
        if paper.provenance:
            yield Paragraph("Whose figures:", paper.provenance)

    def _not_checked(self) -> Iterator[Block]:
        yield Heading(2, "What remains an argument")
        items = [
            Paragraph(each.statement.name, f"({each.statement.kind}) {_words(each)}")
            for each in self.statements
            if each.statement.kind in UNCHECKED
        ]
        amount = counted(len(items), "statement is", "statements are")
        if not items:
            yield Paragraph("", "No statement is cited or argued.")
        else:
            yield from (Paragraph("", f"{amount} cited or argued, and not checked."), Items(items))
        left = [f"the file {file}" for file in self.paper.unreached]
        left += [f'the claim "{claim}" of {file}' for file, claim in self.paper.unlisted]
        if left:
            yield Paragraph("In no statement, and so not checked:", f"{'; '.join(left)}.")

    def _dependencies(self) -> Iterator[Block]:
        from gadgetcheck.pictures.dependencies import dependency_scene  # It loads NetworkX.

        uses = [(each.statement.name, used) for each in self.statements for used in each.uses]
        for chain in (each.chain for each in self.statements):
            uses += [(link.lemma, chain[place].lemma) for link in chain for place in link.needs]
        verdicts = {each.statement.name: each.verdict for each in self.statements}
        scene = dependency_scene(verdicts, uses)
        yield Heading(2, "What depends on what")
        yield Figure(self._kept("pictures", "dependencies", "svg", write_svg(scene)), ARROWS, scene)

    def _statement(self, checked: CheckedStatement) -> Iterator[Block]:
        statement = checked.statement
        yield Heading(3, statement.name)
        if statement.says:
            yield Paragraph("", statement.says)
        verdict, reason = checked.verdict.capitalize(), checked.reason
        yield Paragraph(f"{verdict}:", reason) if reason else Paragraph(f"{verdict}.")
        facts = {"Uses:": _listed(checked.uses), "Rests, unchecked, on:": _listed(checked.rests_on)}
        if statement.theorem:
            facts = {"Claim:": statement.text, "Scope:": checked.scope} | facts
        if items := [Paragraph(lead, text) for lead, text in facts.items() if text]:
            yield Items(items)
        yield from self._figures(checked)
        if not statement.theorem:
            files = {result.file for result in checked.results}
            rows = (self._row(statement.name, each, len(files) > 1) for each in checked.results)
            yield Claims(list(rows))

    def _row(self, statement: str, result: Result, with_file: bool) -> Row:
        claim = f"{result.file}: {result.claim}" if with_file else result.claim
        claim += f" ({result.reason})" if result.reason else ""
        for warning in result.warnings:
            claim += f"\n\nWarning: {warning.removeprefix(f'{self.paper.folder}/')}"
        told, replay = result._told, ""
        assumed = f"assuming {'; '.join(told.assumptions)}" if told.assumptions else ""
        if result.verdict == "refuted" or (result.verdict == "unknown" and result.moves):
            with suppress(InputError):
                replay = self._kept("replays", f"{statement} {result.claim}", "html", result.page())
        written = ", ".join(filter(None, (told.statement.replace("\\n", " "), assumed)))
        return Row(result.verdict, claim, written, result.scope, replay)

    def _figures(self, checked: CheckedStatement) -> Iterator[Block]:
        """A part or a machine is shown only where it first comes."""
        for name, caption, gadget, is_subject in _gadgets_of(checked):
            try:
                scene = scene_of(gadget, None)
            except InputError as error:
                yield Paragraph("", f"{caption} cannot be drawn: {error}")
                continue
            svg = write_svg(scene, start := gadget.puzzle.start)
            if is_subject or svg not in self.files.values():
                yield Figure(self._kept("pictures", name, "svg", svg), caption, scene, start)

    def _kept(self, folder: str, name: str, ending: str, text: str) -> str:
        """The path of a new file, which is as near to the name as any system allows."""
        words = re.findall("[a-z0-9]+", name.removeprefix("gadgets/").removesuffix(".toml").lower())
        stem = "-".join(words)[:80] or "untitled"
        numbers = count(2 if re.fullmatch(DEVICES, stem) else 1)
        paths = (f"{folder}/{stem}{f'-{n}' if n > 1 else ''}.{ending}" for n in numbers)
        return next(path for path in paths if self.files.setdefault(path, text) == text)


def _words(checked: CheckedStatement) -> str:
    """All about a statement that is cited or argued."""
    parts = [checked.statement.says, checked.statement.text]
    parts.append(f"It uses: {_listed(checked.uses)}." if checked.uses else "")
    parts.append(f"It is {checked.verdict}: {checked.reason}" if checked.reason else "")
    return "\n\n".join(filter(None, parts))


def _listed(names: tuple[str, ...]) -> str:
    return "; ".join(names)


def _gadgets_of(checked: CheckedStatement) -> Iterator[tuple[str, str, Gadget, bool]]:
    """Each with a name for its picture, a caption, and whether the statement is about it."""
    statement = checked.statement
    if statement.theorem:
        name, gadget, _ = statement.theorem.target
        yield name, f"What is built: {name}", gadget, True
    elif subject := statement.gadget:
        yield statement.text, statement.text, subject, True
        stem = statement.text.removesuffix(".toml")
        parts: dict[int, tuple[str, Gadget]] = {}
        for name, part in subject.puzzle.drawn_parts:
            parts.setdefault(id(part), (name, part))
        for name, part in parts.values():
            yield f"{stem} {name}", f"Its part {name}", part, False
        for claim in subject.claims:
            if claim.name in statement.claims and (other := compared_with(claim)) and other.gadget:
                yield other.name, f"Compared with: {other.name}", other.gadget, False
    elif drawn := [(each.file, each._subject) for each in checked.results if each._subject]:
        # The gadgets of a check that is written in Python are alike, so one stands for them.
        file, gadget = drawn[0]
        yield file or statement.name, file or "The example that was found", gadget, True
