"""A report as Markdown."""

import re
from collections.abc import Iterable
from html import escape

from gadgetcheck.pictures.to_svg import PIXELS
from gadgetcheck.referee.blocks import Block, Claims, Figure, Heading, Items, Paragraph, paragraphs
from puzzles.errors import printable

MARK = "<!-- Written by `gadgetcheck paper`. Do not edit. -->\n"
# Pictures are shown at this share of their own size. A longer table of proved claims is folded.
SCALE, MOST_UNFOLDED = 0.7, 20


def write_markdown(blocks: Iterable[Block]) -> str:
    return MARK + "\n\n".join(map(_block, blocks)) + "\n"


def markdown_text(words: str) -> str:
    """Any text, spelt so that Markdown prints it and obeys none of it."""
    text = "<br>".join(escape(printable(each), quote=False) for each in paragraphs(words))
    text = re.sub(r"[\\`*_\[\]|~$#]", r"\\\g<0>", text)
    # These would begin a list or a rule.
    return re.sub(r"^(\d+(?=[.)])|(?=[-+]))", r"\1\\", text)


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"{'#' * block.level} {markdown_text(block.text)}"
    if isinstance(block, Paragraph):
        lead = block.lead and f"**{markdown_text(block.lead)}** "
        return (lead + markdown_text(block.text)).strip()
    if isinstance(block, Items):
        return "\n".join(f"- {_block(item)}" for item in block.items)
    return _figure(block) if isinstance(block, Figure) else _table(block)


def _figure(figure: Figure) -> str:
    scene, name = figure.scene, figure.path.removeprefix("pictures/").removesuffix(".svg")
    width = round((scene.high - scene.low).real * PIXELS * SCALE / scene.zoom, -1)
    image = f'<img src="{figure.path}" width="{width:.0f}" alt="{name}">'
    return f"{image}<br><sub>{markdown_text(figure.caption)}</sub>"


def _table(claims: Claims) -> str:
    lines = ["| Claim | Verdict | Scope |", "| --- | --- | --- |"]
    for row in claims.rows:
        written = row.written and f"<br><sub>{markdown_text(row.written)}</sub>"
        verdict = row.verdict if row.verdict == "proved" else f"**{row.verdict}**"
        verdict += row.replay and f", [replay]({row.replay})"
        claim, scope = markdown_text(row.claim), markdown_text(row.scope)
        lines.append(f"| {claim}{written} | {verdict} | {scope} |")
    table, count = "\n".join(lines), len(claims.rows)
    if count <= MOST_UNFOLDED or any(row.verdict != "proved" for row in claims.rows):
        return table
    return f"<details><summary>All {count} claims are proved</summary>\n\n{table}\n\n</details>"
