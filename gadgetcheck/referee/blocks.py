"""What a report consists of, whatever it is written as. Every text is plain, with no markup."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from gadgetcheck.pictures.scene import Scene
from puzzles.model.conditions import State


class Heading(NamedTuple):
    level: int
    text: str


class Paragraph(NamedTuple):
    """The `lead` is in bold."""

    lead: str
    text: str = ""


class Items(NamedTuple):
    items: Sequence[Paragraph]


class Figure(NamedTuple):
    path: str
    caption: str
    scene: Scene
    state: State = ()


class Row(NamedTuple):
    """A claim, with what is `written` in its file, and the path of its `replay` page, if any."""

    verdict: str
    claim: str
    written: str
    scope: str
    replay: str


class Claims(NamedTuple):
    rows: Sequence[Row]


Block = Heading | Paragraph | Items | Figure | Claims


def paragraphs(text: str) -> list[str]:
    """A blank line parts two. Any other line break is a space."""
    return [" ".join(each.split()) for each in re.split(r"\n\s*\n", text.strip())]
