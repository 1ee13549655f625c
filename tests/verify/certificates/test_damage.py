"""Damage to any file or field: whatever is still confirmed must still be true."""

import json
import os
import re
import shutil
from pathlib import Path
from random import Random

import pytest

import gadgetcheck

pytestmark = pytest.mark.usefixtures("no_checker")

RELEASED = Path(__file__).parents[2] / "released"
BOARD, STUCK = RELEASED / "format1" / "slides", RELEASED / "format1" / "closed-set"
TOGGLE = RELEASED / "format1" / "dead-end"
ROUNDS = int(os.environ.get("GADGETCHECK_DAMAGE_ROUNDS", "1"))
OTHER_VALUES = [None, True, False, -1, 0, 1, 7, 1.0, "", "proved", "refuted", "unsolvable", [], {}]

WRITTEN = {
    "shortest": (BOARD, {}),
    "relaxed": (BOARD, {"engine": "maxsat"}),
    "parallel": (RELEASED / "format1" / "ncl", {"engine": "maxsat"}),
    "within": (BOARD, {"max_moves": 1}),
    "closed": (STUCK, {"engine": "bfs"}),
    "invariant": (STUCK, {"engine": "ic3"}),
    "composed": (STUCK, {"engine": "compose"}),
    "claim": (TOGGLE, {"engine": "bfs"}),
    "bounded claim": (
        RELEASED / "format1-runs/lane-bounded/01-proved-never",
        {"engine": "sat", "max_moves": 1, "claim": "proved never"},
    ),
    "counterexample": (RELEASED / "format1" / "counterexample", {"engine": "bfs"}),
    "comparison": (RELEASED / "format1" / "machine", {"engine": "bfs"}),
    "no witness yet": (Path(__file__).parent / "forged/bound-without-proof", {"max_moves": 1}),
    "drawing": (RELEASED / "format1-runs/drawing/03-refuted-planar", {"claim": "planar"}),
}
KEPT = ("format1/slides", "format1/closed-set", "format1/invariant", "format1/changes")


def original(kind, top):
    if kind in KEPT:
        return Path(shutil.copytree(RELEASED / kind, top / kind))
    source, options = WRITTEN[kind]
    solving = json.loads((source / "certificate.json").read_text())["command"] == "solve"
    (gadgetcheck.solve if solving else gadgetcheck.check)(
        source / "puzzle.toml", certificate=top, **options
    )
    return next(top.rglob("certificate.json")).parent


def with_a_field_damaged(data, random):
    """For each value at any depth, copies in which it is dropped, nudged, or replaced."""
    if isinstance(data, bool):
        yield not data
    elif isinstance(data, int):
        yield from (data + 1, data - 1)
    elif isinstance(data, list):
        for i, item in enumerate(data):
            yield data[:i] + data[i + 1 :]
            for other in with_a_field_damaged(item, random):
                yield [*data[:i], other, *data[i + 1 :]]
    elif isinstance(data, dict):
        for key, item in data.items():
            yield {k: v for k, v in data.items() if k != key}
            yield from (data | {key: other} for other in with_a_field_damaged(item, random))
    yield from random.sample(OTHER_VALUES, min(ROUNDS, len(OTHER_VALUES)))


def with_text_damaged(text, random):
    lines, words = text.splitlines(keepends=True), list(re.finditer(r"-?\w+|\S", text))
    yield from (None, "", text[: random.randrange(len(text) + 1)])
    for _ in range(3 * ROUNDS if words else 0):
        i, (one, other) = random.randrange(len(lines)), random.choices(words, k=2)
        yield "".join(lines[:i] + lines[i + 1 :])
        yield text[: one.start()] + other[0] + text[one.end() :]
        at = random.randrange(len(text))
        yield text[:at] + random.choice(text) + text[at + 1 :]


def damaged(path, random):
    text = path.read_text()
    yield from with_text_damaged(text, random)
    if path.suffix == ".json":
        fields = [*map(json.dumps, with_a_field_damaged(json.loads(text), random))]
        # Only the checker reads these two, and it has tests of its own.
        is_spare = path.name in ("model.json", "drawings.json")
        yield from random.sample(fields, min(len(fields), 10 * ROUNDS)) if is_spare else fields


def assert_true(folder, unchecked):
    """Against a fresh search of the puzzle that is on file now."""
    manifest, file = json.loads((folder / "certificate.json").read_text()), folder / "puzzle.toml"
    said = {key: value for key, value in manifest["answer"].items() if key not in unchecked}
    bound, verdict = said.get("bound"), said["verdict"]
    if manifest["command"] == "solve":
        truth = gadgetcheck.solve(file, engine="bfs")
        assert said.get("metric", truth.metric) == truth.metric
        assert said.get("length", truth.length) in (None, truth.length)
        if truth.moves is not None:
            assert (said.get("lower_bound") or 0) <= truth.length
    else:
        (truth,) = gadgetcheck.check(file, claim=said["claim"], engine="bfs")
    if verdict in ("unknown", "none-within-bound", "holds-within-bound"):
        assert verdict == "unknown" or bound is not None
        assert bound is None or truth.moves is None or len(truth.moves) > bound
    else:
        assert (verdict, bound) == (truth.verdict, None)
    assert said.get("states") in (None, truth.states)
    if said.get("moves") is not None and said.get("optimal"):
        assert len(said["moves"]) == len(truth.moves)
    assert "engine" in unchecked or said.get("engine") is None


@pytest.mark.parametrize("kind", [*WRITTEN, *KEPT])
def test_what_is_still_confirmed_is_true(kind, tmp_path):
    folder, random, refused = original(kind, tmp_path), Random(kind), 0
    assert all(gadgetcheck.recheck(folder))
    for path in sorted(folder.glob("[!.]*")):
        whole = path.read_text()
        for text in damaged(path, random):
            path.unlink() if text is None else path.write_text(text)
            try:
                (found,) = gadgetcheck.recheck(folder)
            except gadgetcheck.InputError:
                found = None
            if found:
                assert_true(folder, found.unchecked)
            refused += not found
            path.write_text(whole)
    assert refused > 20
