"""`game`, in a grid, in a folder, under `find` and in a theorem."""

import shutil

import pytest

import gadgetcheck
from gadgetcheck.cli import main
from gadgets import LIBRARY

GAMES = LIBRARY / "games"
LEDGE = (GAMES / "push-gravity" / "diode.gadget.toml").read_text()
GRAVITY = (GAMES / "push-gravity.toml").read_text()
PAPER = """title = "Falling"
authors = "The tests"
[[statements]]
name = "Lemma"
file = "ledge.toml"
[[statements]]
name = "Theorem"
builds = "diode"
from = {stock}
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "mine.toml").write_text(GRAVITY)
    (tmp_path / "ledge.toml").write_text(LEDGE.replace('"push-gravity"', '"mine.toml"'))
    return tmp_path


def theorem(folder, stock, **keys):
    (folder / "paper.toml").write_text(PAPER.format(stock=stock))
    return gadgetcheck.paper(folder=folder, **keys)[-1]


@pytest.mark.parametrize(
    ("gadget", "old", "new", "verdicts"),
    [
        ("pull-1/shortcut", "..$.", "....", ["refuted"]),
        ("pushpush/shortcut", '"pushpush"', '"push-gravity"', None),
        ("pushpush/shortcut", ".$..", ".$.#", ["proved", "refuted"]),
        ("pushpush/shortcut", ".$..", ".$##", ["refuted", "proved"]),
        ("push-gravity/diode", "#..\n#..", "#..\n##.", ["refuted", "refuted"]),
    ],
)
def test_each_claim_of_the_library_can_fail(gadget, old, new, verdicts):
    text = (GAMES / f"{gadget}.gadget.toml").read_text().replace(old, new)
    if verdicts is None:
        with pytest.raises(gadgetcheck.InputError, match="sideways"):
            gadgetcheck.check(text)
    else:
        assert [result.verdict for result in gadgetcheck.check(text)] == verdicts


def test_a_certificate_needs_no_game_file(folder, tmp_path_factory):
    proof = tmp_path_factory.mktemp("proof") / "run"
    gadgetcheck.check(folder / "ledge.toml", certificate=proof)
    shutil.rmtree(folder)
    assert main(["recheck", str(proof)]) == 0


def test_a_folder_names_its_game_and_checks_the_rest(folder, capsys):
    assert main(["check", str(folder)]) == 0
    assert "skipped (a game): mine.toml" in "".join(capsys.readouterr())


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("ledge.toml", "mine.toml", "pushpull", r"ledge.toml:3: there is no game .*pushpush"),
        ("ledge.toml", "title", 'agent = "@"\ntitle', r"ledge.toml:4: the game gives agent"),
        ("ledge.toml", "title", 'puzzle = "push-1"\ntitle', r"only a grid has a game"),
        ("mine.toml", "../@# ->", "./@# ->", r"mine.toml:10: .*differ in length"),
        ("mine.toml", "forced", "froced", r"mine.toml:13: .*froced"),
        ("mine.toml", "agent =", 'board = "."\nagent =', r"mine.toml:6: .*board"),
    ],
)
def test_a_slip_is_refused_in_the_file_that_has_it(folder, file, old, new, message):
    (folder / file).write_text((folder / file).read_text().replace(old, new))
    with pytest.raises(gadgetcheck.InputError, match=message):
        gadgetcheck.check(folder / "ledge.toml")


def test_text_that_begins_with_its_game_is_toml():
    text = 'game = "pull-1"\nboard = "$@."\ngoal.reach = "holds(r1c2, block)"'
    assert gadgetcheck.solve(text).length == 1


def test_a_game_alone_is_no_puzzle(folder):
    with pytest.raises(gadgetcheck.InputError, match='game = "mine.toml"'.replace(".", r"\.")):
        gadgetcheck.solve(folder / "mine.toml")


def test_find_refuses_forced_rules_with_the_cause():
    with pytest.raises(gadgetcheck.InputError, match="none forced"):
        gadgetcheck.find("diode", ["push-gravity"])


@pytest.mark.parametrize("stock", ['["mine.toml"]', '["push-gravity"]'])
def test_a_theorem_is_built_from_a_game(folder, stock, tmp_path_factory):
    proof = tmp_path_factory.mktemp("proof") / "run"
    found = theorem(folder, stock, certificate=proof)
    assert (found.verdict, "hallways" in found.scope) == ("proved", True)
    assert main(["recheck", str(proof)]) == 0


@pytest.mark.parametrize("stock", ['["pushpush"]', '["push-1"]', '["wire"]'])
def test_a_board_of_other_rules_builds_nothing(folder, stock):
    found = theorem(folder, stock)
    assert (found.verdict, "Lemma does not count" in found.reason) == ("unknown", True)


def test_a_part_of_other_rules_must_be_built(folder):
    (folder / "ledge.toml").rename(folder / "part.toml")
    (folder / "ledge.toml").write_text(
        'parts = [{ name = "p", file = "part.toml" }]\nrename = { a = "p.a", b = "p.b" }\n'
        'claims = [{ simulates = "diode" }, { planar = true }]'
    )
    with pytest.warns(UserWarning):
        assert theorem(folder, '["mine.toml"]').verdict == "proved"
        assert theorem(folder, '["pull-1"]').verdict == "unknown"


@pytest.mark.parametrize("stock", ['["mine.toml", "pull-1"]', '["push-1", "mine.toml"]'])
def test_two_games_cannot_be_joined(folder, stock):
    with pytest.raises(gadgetcheck.InputError, match="two games"):
        theorem(folder, stock)
