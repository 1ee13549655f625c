import pytest

from puzzles.errors import InputError
from puzzles.importers.reading import Options, parse_entries, read_entries

ONE, TWO = "#####\n#@$.#\n#####\n", "  ####\n###  #\n#.$ @#\n######\n"
DRAWN = [["#####", "#@$.#", "#####"], ["--####", "###--#", "#.$-@#", "######"]]
CARS = "..B...\n..B...\nAA....\n......\n......\n......\n"


def read(text, name="levels.txt", **options):
    return [entry.content for entry in parse_entries(text, name, Options(**options))]


@pytest.mark.parametrize("name", ["levels.txt", "LEVELS.SOK"])
@pytest.mark.parametrize(
    ("text", "titles"),
    [
        (f"{ONE}\n{TWO}", ["", ""]),
        (f"; A set\n; of two\n\n; 1\n\n{ONE}\n; 2\n'Duh!'\n\n{TWO}", ["1", "2 'Duh!'"]),
        (f"Level 1\n{ONE}Level 2\n{TWO}", ["Level 1", "Level 2"]),
        (f"Date: 2000\n\n{ONE}Title: a\nAuthor: me@home\n\n{TWO}Title: b\n", ["a", "b"]),
        (f"Title: a\n{ONE}Title: b\n{TWO}", ["a", "b"]),
        (f"{ONE}Title: a\n{TWO}Title: b", ["a", "b"]),
        (f"##########\n# My set #\n##########\n\n{ONE}\n-----\n\n#2\n{TWO}", ["", "#2"]),
        (f"a\n{ONE}\nSolution\n{'lurdLURD' * 9}\n\nb\n{TWO.replace(' ', '_')}", ["a", "b"]),
    ],
)
def test_collections(text, titles, name):
    levels = read(text, name)
    assert [level.drawn for level in levels] == DRAWN
    assert [level.title for level in levels] == titles


def test_as_windows_saves_it(tmp_path):
    (path := tmp_path / "a.xsb").write_bytes(
        f"{ONE}\n{TWO}".replace("\n", " \r\n").encode("utf-8-sig")
    )
    assert [entry.content.drawn for entry in read_entries(path)] == DRAWN


@pytest.mark.parametrize(
    ("bad", "message"),
    [
        (ONE.replace("@", " "), "5: level 2: the board has no agent"),
        (ONE.replace(".", "+"), "5: level 2: the board has 2 agents"),
        (ONE.replace(".", " "), "5: level 2: the board has 1 box and 0 goals"),
        (ONE.replace("@$", "pb"), '6: level 2: "p" is not a square'),
        (TWO.replace("###  #", "###\t#"), '6: level 2: "\\t" is not a square'),
        (ONE + "#$ x.#\n", '8: level 2: "x" is not a square'),
        (ONE.replace(".#", "."), "6: level 2: it is open beside r2c4"),
        (ONE[:12], "6: level 2: it is open beside r2c2"),
        ("5#|#@$.#|5#\n", "5: level 2: run-length rows"),
        ("5#\n#+*$#\n5#\n", "5: level 2: run-length rows"),
        ("####\n#  #\n####\n", "5: level 2: the board has no agent"),
    ],
)
def test_a_bad_level_is_refused_and_the_rest_go_on(bad, message):
    first, error, last = read(f"{ONE}\n{bad}\n{TWO}")
    assert [first.drawn, last.drawn] == DRAWN
    assert str(error).startswith(f"levels.txt:{message}")


def test_a_level_in_a_comment_changes_no_other_board():
    assert read(f"{CARS}\nAs Sokoban:\n\n{ONE}")[0].kind == "rush-hour"
    assert [each.kind for each in read(CARS, "cars.sok")] == ["rush-hour"]


def test_a_collection_may_be_longer_than_any_one_puzzle():
    entries = parse_entries(f"{ONE}\n" * 7000, "many.txt")
    assert next(entries).content.drawn == DRAWN[0]


def test_flags():
    assert read(ONE, metric="pushes")[0].as_solved().metric == "pushes"
    for flags in ({"metric": "slides"}, {"exit": "left"}, {"size": "3x5"}):
        assert isinstance(read(ONE, **flags)[0], InputError)
