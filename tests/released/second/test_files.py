"""Files that the second release wrote or opened must open in every later one. Never regenerate.

It wrote `certificates` (format 2) and `saved`. `puzzles` and `claims` use each family and key that
it added, `parts` holds the files that those name, and `own` is a user's family.
"""

import json
import tomllib
from pathlib import Path

import pytest

import gadgetcheck

HERE = Path(__file__).parent
PUZZLES, CLAIMS, SAVED = HERE / "puzzles", HERE / "claims", HERE / "saved"
CERTIFICATES = HERE / "certificates"
LENGTHS = {
    "blocks.toml": 5, "cars.json": 2, "grid.toml": 2, "jumping-tokens.toml": 2, "no-header.csv": 2,
    "open-edge.toml": 1, "push.toml": 3, "rules.toml": 3, "sliding-tokens.toml": 2,
    "starts.toml": 1, "stuck-blocks.toml": None, "stuck-push.toml": None, "stuck-tokens.toml": None,
    "wide.txt": 4, "words.txt": 2,
}  # fmt: skip
FAMILIES = """1x1-rush-hour grid jumping-tokens machine ncl oriented-subway-shuffle push-1 rules
    rush-hour sliding-blocks sliding-tokens subway-shuffle system"""
KINDS = """behaves_as dead_end implements impossible meets never never_useful planar possible
    possible_in progress reachable rest simulates valid_vertices"""
VERDICTS = """holds-within-bound none-within-bound proved refuted solved unknown unsolvable"""


def each(name, paths):
    return pytest.mark.parametrize(name, sorted(paths), ids=lambda path: path.name)


def toml(path):
    return tomllib.loads(path.read_text(encoding="utf-8"))


def test_the_certificates_cover_each_family_claim_verdict_and_kind_of_evidence():
    families, kinds, verdicts, evidence = set(), set(), set(), set()
    paths = list(CERTIFICATES.rglob("certificate.json"))
    for path in paths:
        manifest, puzzle = json.loads(path.read_text()), toml(path.with_name("puzzle.toml"))
        answer = manifest["answer"]
        assert manifest["format"] == 2
        families.add(puzzle.get("puzzle", "system"))
        verdicts.add(answer["verdict"])
        evidence.update(*manifest["evidence"])
        kinds.update(*(c for c in puzzle.get("claims", ()) if c["name"] == answer.get("claim")))
    assert len(paths) == 79
    assert families == set(FAMILIES.split())
    assert kinds >= set(KINDS.split())
    assert verdicts == set(VERDICTS.split())
    assert evidence == {"play", "states", "invariant", "bounded", "relaxed", "composed"}
    names = {path.name for path in CERTIFICATES.rglob("*")}
    assert names >= {"run.json", "lemmas-consecution.drat", "pieces.json"}


@each("folder", CERTIFICATES.iterdir())
def test_a_certificate_still_rechecks(folder):
    confirmed = ["confirmed"] * len(list(folder.rglob("certificate.json")))
    refused = ["unknown"] * (folder.name == "refused-input")
    assert [found.verdict for found in gadgetcheck.recheck(folder)] == confirmed + refused


@each("path", CLAIMS.iterdir())
def test_each_claim_has_the_verdict_that_begins_its_name(path):
    found = [
        (result.claim, "vacuous" if result.vacuous else result.verdict)
        for result in gadgetcheck.check(path, engine="bfs", jobs=1)
    ]
    assert found == [(claim["name"], claim["name"].split()[0]) for claim in toml(path)["claims"]]


@pytest.mark.parametrize(("name", "length"), LENGTHS.items())
def test_a_puzzle_keeps_its_shortest_solution(name, length):
    solution = gadgetcheck.solve(PUZZLES / name, engine="bfs")
    assert (solution.verdict, solution.length) == ("solved" if length else "unsolvable", length)


@pytest.mark.parametrize("name", ["path.col", "path.dat"])
@pytest.mark.parametrize(("form", "length"), [("sliding-tokens", 4), ("jumping-tokens", 1)])
def test_a_dimacs_graph_keeps_its_shortest_solution(name, form, length):
    assert gadgetcheck.solve(PUZZLES / name, form=form, engine="bfs").length == length


@pytest.mark.parametrize(
    "name",
    [
        "found-board", "found-graph", "found-grid", "found-logic", "found-push", "found-system",
        "shrunk-push", "shrunk-system",
    ],
)  # fmt: skip
def test_a_found_gadget_still_meets_its_specification(name):
    path = SAVED / f"{name}.toml"
    verdicts = [result.verdict for result in gadgetcheck.check(path, engine="bfs", jobs=1)]
    assert verdicts == ["proved"] * len(toml(path)["claims"])


def test_a_saved_machine_is_still_its_gadget():
    assert (
        gadgetcheck.compare(SAVED / "push.machine.toml", CLAIMS / "push.toml").verdict == "proved"
    )


def test_a_saved_specification_still_holds(tmp_path):
    system = (CLAIMS / "system.toml").read_text().partition("claims = ")[0]
    (tmp_path / "both.toml").write_text(system + (SAVED / "system.spec").read_text())
    assert [result.verdict for result in gadgetcheck.check(tmp_path / "both.toml")] == ["proved"]


def test_a_reduced_graph_and_its_board_are_still_solved():
    graph, board = (gadgetcheck.solve(SAVED / n, engine="bfs") for n in ("graph.toml", "board.txt"))
    assert (graph.length, board.length) == (57, 367)


def test_a_saved_map_is_still_drawn():
    assert "e0" in json.loads((SAVED / "board.txt.map.json").read_text())["edges"]
    mapped = gadgetcheck.draw(SAVED / "board.txt", format="svg")
    plain = gadgetcheck.draw((SAVED / "board.txt").read_text(), format="svg")
    assert ["e0" in picture.replace("#e0", "") for picture in (mapped, plain)] == [True, False]
