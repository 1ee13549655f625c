"""The paper's results as a page of Markdown."""

import re
import tomllib
from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from puzzles.model.gadget import Gadget
from verify.claims.verdicts import EVERY_LENGTH

# The fields of `check --json`, and the `gadget` to draw, if there is one.
Result = Mapping[str, Any]


def page(results: Sequence[Result]) -> tuple[str, dict[str, Gadget], dict[str, Any]]:
    """The page, the gadget to draw in each of its pictures, and its remarks as data."""
    prose = tomllib.loads(Path(__file__).with_name("prose.toml").read_text("utf-8"))
    pictures: dict[str, Gadget] = {}
    roles = {result["file"]: _role(result) for result in results}
    others = {role for file, role in roles.items() if role and file != f"gadgets/{role}.toml"}
    if others:
        prose["provenance"] = prose["other_kit"]["provenance"]
    else:
        prose["care"].append(prose["differences"])
    blocks = [
        "# The paper, machine-checked",
        f"{prose['paper']}. **{_tally(results)}.**",
        prose["provenance"],
        "## What remains an argument",
        "\n".join(f"- {item}" for item in prose["arguments"]),
        "## Where the paper needs care",
        "\n".join(f"- {item}" for item in prose["care"]),
        "## What was checked",
        prose["method"] + " [paper.json](paper.json) has the same results, with their plays.",
    ]
    left = list(results)
    for section in prose["sections"]:
        taken = [result for result in left if _belongs(result, section)]
        left = [result for result in left if not _belongs(result, section)]
        role = section.get("role")
        words = section | prose["other_kit"][role] if role in others else section
        if "text" in words:
            blocks += [f"### {words['title']}", words["text"], *_section(section, taken, pictures)]
    assert not left, f"no section takes {left[0]['claim']}"
    remarks = {key: prose[key] for key in ("paper", "provenance", "method", "arguments", "care")}
    return "\n\n".join(blocks) + "\n", pictures, remarks


def _role(result: Result) -> str | None:
    file = result["file"]
    is_of_the_kit = file.endswith(".toml") and not file.startswith("gadgets/cells/")
    return Path(file).stem if is_of_the_kit else None


def _belongs(result: Result, section: Mapping[str, Any]) -> bool:
    if "role" in section:
        return str(section["role"]) == _role(result)
    return all(result[key].startswith(section.get(key, "")) for key in ("file", "claim"))


def _tally(results: Sequence[Result]) -> str:
    counts = Counter(result["verdict"] for result in results)
    if set(counts) == {"proved"}:
        return f"All {len(results)} checks are proved"
    return ", ".join(f"{count} {verdict}" for verdict, count in counts.items())


def _section(
    section: Mapping[str, Any], results: list[Result], pictures: dict[str, Gadget]
) -> list[str]:
    drawn = {result["file"]: result for result in results if result["gadget"]}
    images = []
    # The glued pairs are all alike, so one stands for them.
    for result in list(drawn.values())[: 1 if section.get("file") == "edge." else None]:
        path = (result["file"] or section["claim"]).removeprefix("gadgets/").removesuffix(".toml")
        stem = "-".join(re.findall("[a-z0-9]+", path.lower()))
        name = f"{stem}.svg"
        pictures[name] = result["gadget"]
        height = 200 if "cells" in stem or not result["file"] else 360
        images.append(f'<img src="pictures/{name}" height="{height}" alt="{stem}">')
    shown = ["\n".join(images)] if images else []
    table = _table(results, several_files=len(drawn) > 1)
    if not section.get("folded"):
        return [*shown, table]
    is_open = "" if all(result["verdict"] == "proved" for result in results) else " open"
    return [*shown, f"<details{is_open}><summary>{_tally(results)}</summary>", table, "</details>"]


def _table(results: list[Result], several_files: bool) -> str:
    rows = [["Statement", "Verdict", "Scope", "Engines", "States"], ["---"] * 4 + ["--:"]]
    for result in results:
        statement = f"`{result['file']}`: {result['claim']}" if several_files else result["claim"]
        statement += f" ({result['reason']})" if result["reason"] else ""
        verdict = result["verdict"] if result["verdict"] == "proved" else f"**{result['verdict']}**"
        scope = result["scope"].replace(EVERY_LENGTH, "every length")
        states = f"{result['states']:,}" if result["states"] else ""
        rows.append([statement, verdict, scope, result["engine"], states])
    return "\n".join(
        "| " + " | ".join(cell.replace("|", "\\|") for cell in row) + " |" for row in rows
    )
