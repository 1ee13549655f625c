"""What a gadget's file claims and assumes, as a list for the side of a page."""

from collections.abc import Iterator, Mapping
from itertools import groupby
from typing import NamedTuple

from gadgetcheck.explaining.refutations import compared_with, inline, statement_of
from gadgetcheck.pictures.boards import DETAILED
from gadgetcheck.pictures.figure import scene_of
from gadgetcheck.pictures.machines import MOST_STATES, is_crowded
from gadgetcheck.pictures.to_svg import as_text, write_svg
from puzzles.model.gadget import Claim, Gadget
from puzzles.model.machines import listed
from puzzles.model.open_puzzle import CHECKS, OpenPuzzle
from puzzles.text.documents import Table

MOST_PICTURES = 8
RULES = {"promises": "is promised", "guarantees": "must guarantee", "possible": "must allow"}


class Row(NamedTuple):
    """`picture` is SVG, and the rest is text."""

    label: str
    text: str
    detail: str = ""
    picture: str = ""


def rows_html(rows: list[Row]) -> str:
    parts = []
    for label, group in groupby(rows, lambda row: row.label):
        parts.append(f"<dt>{as_text(label)}</dt>")
        for _, text, detail, picture in group:
            small = detail and f"<small>{as_text(detail)}</small>"
            parts.append(f"<dd>{as_text(text)}{small}{picture}</dd>")
    return "".join(parts)


def contents(gadget: Gadget, verdicts: Mapping[str, str], first: str = "") -> Iterator[Row]:
    """The checks and assumptions come before the claims, led by `first`, which is stated above."""
    puzzle = gadget.puzzle
    if isinstance(puzzle, OpenPuzzle) and puzzle.checks:
        yield Row("checks, to be made at the end", listed(puzzle.checks))
    tables = [table.data for table in Table(gadget.document).tables("assume")]
    for name, *_ in gadget.assumptions:
        if name != CHECKS:
            written = next((each for each in tables if each.get("name") == name), {})
            yield Row("assumptions", name, _terms(written))
    claims, drawn = sorted(gadget.claims, key=lambda claim: claim.name != first), set[str]()
    for claim in claims:
        picture = _picture(claim) if len(drawn) < MOST_PICTURES else ""
        verdict = f": {verdicts[claim.name]}" if claim.name in verdicts else ""
        statement = statement_of(claim) * (claim.name != first)
        yield Row("claims", claim.name + verdict, statement, picture * (picture not in drawn))
        drawn |= {picture} - {""}
    for contract in {inline(c.written["meets"]): c for c in claims if c.kind == "meets"}.values():
        table = Table(contract.written).table("meets")
        for key, verb in RULES.items():
            label = f"by the contract {table.data['contract']}, it {verb}"
            yield from (
                Row(label, rule.data["name"], _terms(rule.data)) for rule in table.tables(key)
            )


def _terms(table: Mapping[str, object]) -> str:
    return ", ".join(f"{key} = {inline(value)}" for key, value in table.items() if key != "name")


def _picture(claim: Claim) -> str:
    """The machine or the other gadget that it names, unless that is too large to make out."""
    other = compared_with(claim)
    gadget = Gadget(claim.machine) if claim.machine else other.gadget if other else None
    if gadget is None or len((puzzle := gadget.puzzle).start) > DETAILED:
        return ""
    if len(gadget.states) > MOST_STATES or (claim.machine and is_crowded(claim.machine)):
        return ""
    return write_svg(scene_of(gadget, None), puzzle.start)
