"""Asks the independent checker about a certificate. It is run as a program, and never imported."""

import io
import json
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from types import CodeType
from typing import Any

from puzzles.text.documents import write_document
from verify.answers import Limits, Stopped
from verify.certificates.drawings import DRAWINGS, drawings_file
from verify.certificates.folders import FORMAT, MANIFEST, PUZZLE, Files, Rejected
from verify.certificates.models import MODEL, model_file
from verify.certificates.rechecking import Saved
from verify.certificates.theorems import BUILDS, for_the_checker, read_chain
from verify.processes import call
from verify.watchdog import within

CHECKER = Path(__file__).parents[1] / "checker.py"
# Without a timeout it gets some seconds, since the evidence itself has been checked by then.
STEPS_WITHOUT_A_TIMEOUT = 1_000_000
CONFIRMED, REJECTED = 0, 1


def second_opinion(saved: Saved, answer: Mapping[str, Any]) -> tuple[bool, list[str]]:
    """Whether the checker confirms the answer too, and those of its files that nothing bears out.

    Raises Rejected if it disagrees. A certificate that lacks its files is lent fresh ones.
    """
    try:
        fresh = within(saved.limits, partial(_fresh_files, saved, answer))
        own = {name: saved.folder.text(name) for name in (MODEL, DRAWINGS) if name in saved.folder}
        status, said = _asked(fresh | own, saved.limits)
    except Stopped:
        return False, [name for name in (MODEL, DRAWINGS) if name in saved.folder]
    if status == REJECTED:
        reason = said.partition(": ")[2].strip()
        raise Rejected(f"the evidence fits, but the independent checker disagrees: {reason}")
    # The checker takes a model on trust, so that must be the one that the puzzle gives.
    if MODEL in own and not _say_the_same(own[MODEL], fresh.get(MODEL, "null")):
        return False, list(own)
    is_confirmed = status == CONFIRMED
    return is_confirmed, [DRAWINGS] if DRAWINGS in own and not is_confirmed else []


def _say_the_same(saved: str, fresh: str) -> bool:
    """Writing the puzzle may have put its keys in another order."""
    try:
        return bool(json.loads(saved) == json.loads(fresh))
    except (ValueError, RecursionError):
        return False


def _fresh_files(saved: Saved, answer: Mapping[str, Any]) -> Files:
    manifest = saved.manifest
    is_migrated = manifest.need("format", int) < FORMAT
    said = {"format": FORMAT, "command": manifest.need("command", str), "answer": answer}
    files = {MANIFEST: json.dumps(said), PUZZLE: saved.folder.text(PUZZLE)}
    if said["command"] == BUILDS:
        _, theorem, links = read_chain(saved)
        return files | for_the_checker(saved.document.data, theorem, links)
    gadget = saved.gadget
    return files | {
        **({PUZZLE: write_document(gadget.document)} if is_migrated else {}),
        **model_file(gadget.document),
        **drawings_file(gadget, answer.get("claim", "")),
    }


def _asked(files: Files, limits: Limits) -> tuple[object, str]:
    with TemporaryDirectory() as folder:
        for name, text in files.items():
            Path(folder, name).write_text(text, "utf-8")
        steps = [str(STEPS_WITHOUT_A_TIMEOUT)] if limits.deadline is None else []
        _program()  # Each child would otherwise compile it again.
        return call(limits, _run, [folder, *steps])


@cache
def _program() -> CodeType:
    """Not by the import system, whose hooks, such as pytest's, would change the code."""
    return compile(CHECKER.read_text("utf-8"), CHECKER, "exec")


def _run(arguments: list[str]) -> tuple[object, str]:
    sys.argv[1:] = arguments
    with redirect_stdout(io.StringIO()) as said:
        try:
            exec(_program(), {"__name__": "__main__"})
        except SystemExit as end:
            return end.code, said.getvalue()
    return None, ""
