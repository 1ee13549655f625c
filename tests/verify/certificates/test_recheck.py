import json
import shutil
from pathlib import Path

import pytest

import gadgetcheck
from gadgets import LIBRARY
from puzzles.files.puzzle_file import puzzle_data
from puzzles.text.documents import write_document
from tests.verify.test_claims import CASES, TOGGLE
from verify.certificates import evidence, formulas

pytestmark = pytest.mark.usefixtures("no_checker")

SOLVABLE = "AA...OP..Q.OPXXQ.OP..Q..B...CCB.RRR."
EASIER = "AA...O...Q.O.XXQ.O...Q..B...CCB.RRR."


def certify(kind, folder):
    if kind == "bounded":
        gadgetcheck.solve(SOLVABLE, certificate=folder)
    elif kind == "parallel":
        gadgetcheck.solve(SOLVABLE, engine="maxsat", certificate=folder)
    elif kind == "within":
        gadgetcheck.solve(SOLVABLE, engine="sat", max_moves=7, certificate=folder)
    elif kind == "layers":
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(evidence, "LONGEST_BOUND_BY_SAT", 0)
            gadgetcheck.solve(SOLVABLE, engine="bfs", certificate=folder)
    else:
        engine = {"invariant": "ic3", "closed": "bfs"}[kind]
        gadgetcheck.solve("BBBCDEFGGCDEF.AADEHHI...xJIKK..JLLMM", engine=engine, certificate=folder)


KINDS = ("bounded", "parallel", "within", "layers", "invariant", "closed")


@pytest.fixture(scope="module")
def originals(tmp_path_factory):
    top = tmp_path_factory.mktemp("certificates")
    for kind in KINDS:
        certify(kind, top / kind)
    return top


@pytest.fixture
def copy(originals, tmp_path):
    return lambda kind: Path(shutil.copytree(originals / kind, tmp_path / kind, dirs_exist_ok=True))


def rejection(folder):
    (found,) = gadgetcheck.recheck(folder)
    assert found.verdict == "rejected"
    return found.reason


def edit_manifest(folder, change):
    data = json.loads((folder / "certificate.json").read_text())
    change(data)
    (folder / "certificate.json").write_text(json.dumps(data))


def edit_lines(path, change):
    path.write_text("".join(change(path.read_text().splitlines(keepends=True))))


def test_each_kind_is_confirmed(originals):
    assert [found.verdict for found in gadgetcheck.recheck(originals)] == ["confirmed"] * len(KINDS)


@pytest.mark.parametrize("kind", ["bounded", "parallel", "within", "invariant"])
@pytest.mark.parametrize("ending", [[], ["0\n"]])
def test_a_cut_proof(kind, ending, copy):
    folder = copy(kind)
    proof = max(folder.glob("*.drat"), key=lambda path: path.stat().st_size)
    edit_lines(proof, lambda lines: lines[:1] + ending)
    assert "does not refute" in rejection(folder)


def test_a_dropped_clause_of_the_invariant(copy):
    folder = copy("invariant")
    edit_lines(folder / "invariant.txt", lambda lines: [x for x in lines if "(A," not in x])
    assert "does not refute" in rejection(folder)


@pytest.mark.parametrize("kind", ["bounded", "invariant"])
def test_a_formula_on_file_that_lacks_a_clause(kind, copy):
    folder = copy(kind)
    edit_lines(next(folder.glob("*.cnf")), lambda lines: lines[:-1])
    assert "is not the formula" in rejection(folder)


@pytest.mark.parametrize("kind", ["closed", "layers"])
@pytest.mark.parametrize("line", [0, 1, 5, -1])
def test_a_dropped_state(kind, line, copy):
    folder = copy(kind)
    edit_lines(folder / "states.txt", lambda lines: [x for x in lines if x != lines[line]])
    assert ("not closed" if line else "start is missing") in rejection(folder)


def test_a_state_listed_too_deep(copy):
    folder = copy("layers")
    edit_lines(folder / "states.txt", lambda lines: [lines[0], "7" + lines[1][1:], *lines[2:]])
    assert "is listed at 7" in rejection(folder)


@pytest.mark.parametrize("kind", KINDS)
def test_another_puzzle(kind, copy):
    folder = copy(kind)
    other = "BBBCDEFGGCDEF.AADEHHI....JIKK..JLLMM" if kind in ("invariant", "closed") else EASIER
    (folder / "puzzle.toml").write_text(write_document(puzzle_data(gadgetcheck.load(other))))
    evidence_files = ("moves do not", ".drat", "states.txt", "invariant.txt")
    assert any(name in rejection(folder) for name in evidence_files)


@pytest.mark.parametrize("kind", ["bounded", "parallel", "layers"])
def test_a_longer_play_passed_off_as_shortest(kind, copy):
    def lengthen(data):
        moves = ["C-1", "C+1", *data["answer"]["moves"]]
        data["answer"] |= {"moves": moves, "length": 10, "lower_bound": 10}
        data["evidence"][0]["play"]["moves"] = moves

    def stretch(data):
        (negative,) = data["evidence"][0].keys() - {"play"}
        data["evidence"][0][negative]["bound"] = 9

    edit_manifest(folder := copy(kind), lengthen)
    assert "shortest" in rejection(folder)
    edit_manifest(folder, stretch)
    assert ("not closed" if kind == "layers" else "does not refute") in rejection(folder)


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("bounded", {"length": 7}),
        ("bounded", {"length": 9}),
        ("bounded", {"metric": "steps"}),
        ("within", {"bound": 8}),
        ("within", {"lower_bound": 9}),
        ("within", {"verdict": "unsolvable"}),
        ("closed", {"verdict": "solved"}),
        ("invariant", {"length": 3}),
    ],
)
def test_an_answer_that_says_more_than_the_evidence(kind, fields, copy):
    edit_manifest(folder := copy(kind), lambda data: data["answer"].update(fields))
    assert rejection(folder)


def test_a_file_outside_the_folder_is_not_read(copy):
    folder = copy("closed")
    shutil.move(folder / "states.txt", folder.parent / "states.txt")
    edit_manifest(folder, lambda data: data["evidence"][0]["states"].update(file="../states.txt"))
    assert "not a file in the folder" in rejection(folder)


@pytest.mark.parametrize("engine", ["auto", "ic3", "sat"])
def test_every_verdict_on_every_kind_of_claim(engine, tmp_path, command):
    claims = [claim for pair in CASES.values() for claim in pair]
    claims += [
        'dead_end = "a>b"\nwhen = "false"',
        'never = "true"\nstart = "false"',
        "planar = true",
    ]
    text = "".join(f'[[claims]]\nname = "c{i}"\n{claim}\n' for i, claim in enumerate(claims))
    (tmp_path / "g.toml").write_text(TOGGLE + text)
    bound = ["--max-moves", 6] if engine == "sat" else []
    command("check", "g.toml", "--engine", engine, *bound, "--certificate", "out")
    ran = command("recheck", "out", "--json")
    assert (ran.status, len(ran.rows)) == (0, len(claims))
    for folder in (tmp_path / "out").glob("*/"):
        said = json.loads((folder / "certificate.json").read_text())["answer"]["verdict"]
        lie = "refuted" if said == "proved" else "proved"
        edit_manifest(folder, lambda data, lie=lie: data["answer"].update(verdict=lie))
        assert "verdict" in rejection(folder)


@pytest.mark.parametrize("engine", ["bfs", "ic3"])
def test_a_proof_does_not_carry_over_to_a_gadget_without_its_assumption(engine, tmp_path):
    gadgetcheck.check(LIBRARY / "and.toml", claim="satisfied", engine=engine, certificate=tmp_path)
    assert all(gadgetcheck.recheck(tmp_path))
    (saved,) = tmp_path.glob("*/puzzle.toml")
    weaker = 'when = "blue_dipped and not red2_in"'
    saved.write_text(saved.read_text().replace('when = "blue_dipped"', weaker))
    assert ("not closed" if engine == "bfs" else "does not refute") in rejection(saved.parent)


def test_missing_evidence_is_said_and_never_confirmed(tmp_path, monkeypatch):
    monkeypatch.setattr(evidence, "SECONDS_FOR_A_PROOF", 0)
    with pytest.warns(UserWarning, match="no evidence"):
        gadgetcheck.solve(SOLVABLE, certificate=tmp_path)
    assert [found.verdict for found in gadgetcheck.recheck(tmp_path)] == ["unknown"]


def test_a_certificate_replaces_only_a_certificate(tmp_path):
    certify("bounded", tmp_path / "a")
    certify("closed", tmp_path / "a")
    assert not list((tmp_path / "a").glob("*.drat"))
    (tmp_path / "puzzle.toml").write_text("mine")
    with pytest.raises(gadgetcheck.InputError, match="in the way"):
        certify("closed", tmp_path)
    assert (tmp_path / "puzzle.toml").read_text() == "mine"


def test_words_that_nothing_establishes_are_shown_as_unchecked(tmp_path):
    gadgetcheck.check(LIBRARY / "and.toml", claim="satisfied", engine="bfs", certificate=tmp_path)
    (folder,) = tmp_path.glob("*/")
    edit_manifest(folder, lambda data: data["answer"].update(scope="all", famous=True))
    (folder / "notes.txt").write_text("It is also NP-hard.")
    (found,) = gadgetcheck.recheck(folder)
    assert (found.verdict, "(all)" in found.reason) == ("confirmed", False)
    assert found.unchecked == ["scope", "engine", "famous", "notes.txt"]


def test_a_bound_on_an_unknown_needs_evidence(tmp_path):
    text = TOGGLE + '[[claims]]\nreachable = "used"\nfrom = "ready"'
    gadgetcheck.check(text, max_moves=1, certificate=tmp_path)
    (folder,) = tmp_path.glob("*/")
    assert "no witness within 1 move" in gadgetcheck.recheck(folder)[0].reason
    edit_manifest(folder, lambda data: data["answer"].update(bound=1000))
    assert "bound is 1000" in rejection(folder)


def test_evidence_may_come_in_any_order(tmp_path):
    gadgetcheck.check(TOGGLE + '[[claims]]\ndead_end = "c>b"', certificate=tmp_path)
    (folder,) = tmp_path.glob("*/")
    edit_manifest(folder, lambda data: data["evidence"].reverse())
    assert "proved" in gadgetcheck.recheck(folder)[0].reason
    edit_manifest(folder, lambda data: data["evidence"].pop())
    assert "verdict" in rejection(folder)


def test_the_first_layers_do_not_count_all_states(copy):
    def add_the_start(data):
        listed = json.loads((closed / "certificate.json").read_text())["evidence"][0]["states"]
        data["evidence"][0]["states"] = listed | {"bound": 0}

    closed, folder = copy("closed"), copy("invariant")
    edit_lines(Path(shutil.copy(closed / "states.txt", folder)), lambda lines: lines[:1])
    edit_manifest(folder, add_the_start)
    assert all(gadgetcheck.recheck(folder))
    edit_manifest(folder, lambda data: data["answer"].update(states=1))
    assert "states is 1" in rejection(folder)


def test_a_list_is_read_by_its_legend(copy):
    def mirror(data):
        cells = data["evidence"][0]["states"]["cells"]
        data["evidence"][0]["states"]["cells"] = dict(reversed(cells.items()))

    edit_manifest(folder := copy("closed"), mirror)
    assert "states.txt" in rejection(folder)
    edit_lines(
        folder / "states.txt",
        lambda lines: [f"{depth} {state[::-1]}\n" for depth, state in map(str.split, lines)],
    )
    assert all(gadgetcheck.recheck(folder))


@pytest.mark.parametrize("kind", ["bounded", "invariant"])
def test_a_certificate_outlives_its_encoding(kind, copy, monkeypatch):
    folder = copy(kind)
    monkeypatch.setattr(formulas, "ENCODING", formulas.ENCODING + 1)
    (found,) = gadgetcheck.recheck(folder)
    assert found.verdict == "confirmed"
    assert {path.name for path in folder.glob("*.drat")} < set(found.unchecked)
    if kind == "bounded":
        edit_manifest(folder, lambda data: data["evidence"][0]["bounded"].update(bound=9))
    else:
        (folder / "invariant.txt").write_text("")
    assert "has a model" in rejection(folder)


def test_the_first_encoding_serves_unless_it_rests_on_the_table_of_slides(copy, examples, tmp_path):
    ports = examples / "claims" / "predicate-ports.toml"
    gadgetcheck.check(ports, engine="sat", max_moves=2, certificate=tmp_path / "ports")
    for folder, serves in ((copy("bounded"), True), (next(tmp_path.glob("ports/01*")), False)):
        edit_manifest(folder, lambda data: data.update(encoding=1))
        (found,) = gadgetcheck.recheck(folder)
        assert found and serves != any(name.endswith(".drat") for name in found.unchecked)


def test_a_newer_format_is_refused(copy, command):
    edit_manifest(folder := copy("closed"), lambda data: data.update(format=3))
    ran = command("recheck", folder)
    assert (ran.status, "upgrade" in ran.err) == (2, True)


def test_the_optimum_of_the_12x12_board(data, tmp_path):
    gadgetcheck.solve(data / "amsterdam" / "Rushhour12x12_7.csv", certificate=tmp_path)
    (found,) = gadgetcheck.recheck(tmp_path)
    assert (found.verdict, found.reason) == ("confirmed", "solved in 25 slides, and no fewer")
