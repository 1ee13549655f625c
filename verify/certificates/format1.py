"""All that certificates of format 1 need. The rest of the package knows only today's format."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from puzzles.errors import InputError
from puzzles.files.states import DRAWN
from puzzles.model.gadget import Gadget
from puzzles.text.documents import Table
from verify.certificates.folders import MANIFEST, Folder

_FILE_NAME = re.compile(
    r"puzzle\.toml|(query[0-9]+-)?"
    r"((states|invariant)\.txt|(bound|safety|(lemmas-)?(initiation|consecution))\.(cnf|drat))"
)


def upgraded(manifest: dict[str, Any]) -> dict[str, Any]:
    """The manifest in today's form.

    Format 1 had one encoding. Its lists of states have no legend, so each family must keep the
    order of its cells and values.
    """
    today = {key: value for key, value in manifest.items() if key != "files"}
    return today | {"encoding": 1}


def gadget(document: Table, answer: Table, read_gadget: Callable[[Table], Gadget]) -> Gadget:
    """The gadget as its evidence knew it, where that cannot make a false answer true."""
    data = _marked_as_glued(document.data)
    today = read_gadget(document.holding(data))
    # The drawing used to be a start even if no state named it.
    if "starts" not in data and DRAWN in today.states and DRAWN not in today.starts:
        kinds = [claim.kind for claim in today.claims if claim.name == answer.data.get("claim")]
        if kinds and _survives_losing_the_drawing(kinds[0], answer.data):
            return read_gadget(document.holding(data | {"starts": [DRAWN, *today.starts]}))
    return today


def _marked_as_glued(data: Any) -> Any:
    """Gluing left no mark but the dots in its definitions. A claim may hold another gadget."""
    if isinstance(data, list):
        return [_marked_as_glued(each) for each in data]
    if not isinstance(data, dict):
        return data
    define = data.get("define")
    is_glued = "puzzle" in data and isinstance(define, dict) and any("." in key for key in define)
    return ({"glued": {}} if is_glued else {}) | {k: _marked_as_glued(v) for k, v in data.items()}


def _survives_losing_the_drawing(kind: str, answer: Mapping[str, Any]) -> bool:
    """What holds from more starts holds from fewer, and so does a play from one that is left."""
    if kind == "progress":
        return answer.get("verdict") == "proved"
    from_the_drawing = str(answer.get("start", DRAWN)).partition("+")[0] == DRAWN
    return kind in ("never", "reachable", "dead_end", "never_useful") and not from_the_drawing


def unproved(shown: Mapping[str, Any]) -> list[str]:
    """Format 1 counted the states of a finished search, even if its evidence was an invariant."""
    exhaustive = shown["verdict"] in ("unsolvable", "proved", "refuted", "unknown")
    return (
        ["states"] if exhaustive and shown.get("states") is None and not shown.get("moves") else []
    )


def own_files(path: Path) -> list[str]:
    """The files of a certificate of format 1 in this folder, which has no list of digests."""
    try:
        manifest = Folder(path).versioned(MANIFEST)
    except InputError:
        return []
    shape = {"format": int, "command": str, "answer": dict, "evidence": list, "files": list}
    if {key: type(value) for key, value in manifest.items()} != shape or manifest["format"] != 1:
        return []
    return [MANIFEST, *filter(_FILE_NAME.fullmatch, map(str, manifest["files"]))]


def run_gaps(names: list[str]) -> list[str]:
    """What the folders' numbers show of a run that has no list: each should be there once."""
    numbers = [int(found[1]) for name in names if (found := re.match(r"([0-9]{2,6})(-|$)", name))]
    if len(numbers) < len(names):
        return []  # Somebody gathered these by hand.
    distinct, gaps = set(numbers), []
    if absent := [n for n in range(1, max(numbers, default=0)) if n not in distinct]:
        gaps.append(f"answer {absent[0]} of the run has no certificate ({len(absent)} have none)")
    if len(distinct) < len(numbers):
        gaps.append("two certificates have the same number, so one is left from an earlier run")
    return gaps
