import io
import itertools
import subprocess
import sys
import tracemalloc

import pytest

from puzzles.errors import InputError
from puzzles.importers.reading import Options, apply_options, parse_entries, read_entries
from tests.samples import write_lettered

BOARD = "ooBoooooBoooAABooooooooooooooooooCCx"
OTHER = "...B.....B..AA.B...................."
GRID = "..B...\n..B...\nAAB...\n......\n......\n...CCx\n"


@pytest.mark.parametrize(
    "text",
    [
        BOARD,
        f"02 {BOARD} 41",
        f"7 {BOARD}",
        f"{BOARD} 41",
        f"moves,board,states\n02,{BOARD},41",
        f'"02";"{BOARD}";"41"',
        f"02\t{BOARD}\t41\t",
        f"Level 3: {BOARD}  # easy",
        f"# {OTHER}\n#{OTHER}\n{BOARD}",
        " ".join(BOARD),
        ",".join(BOARD).replace("o", ""),
        f"02 {' '.join(BOARD)} 41",
        " ".join(GRID.split()),
    ],
)
def test_a_board_on_one_line(text, read):
    assert write_lettered(read(text)) == GRID


def test_a_board_as_an_argument(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    [entry] = read_entries(BOARD)
    assert (entry.label, write_lettered(entry.content)) == (BOARD, GRID)
    [entry] = read_entries(OTHER[1:])
    assert "35 cells do not make a square board" in str(entry.content)
    (tmp_path / "boards.txt").write_text(BOARD)
    [entry] = read_entries("baords.txt")
    assert str(entry.content) == 'baords.txt: no such file (did you mean "boards.txt"?)'


def test_size_folds_a_line_into_a_rectangle(read):
    assert write_lettered(read("..B.AAB.", size="2x4")) == "..B.\nAAB.\n"


@pytest.mark.parametrize("count", [2, 3, 8, 9, 36])
@pytest.mark.parametrize("between", ["\n", "\n\n", "\n# next\n"])
@pytest.mark.parametrize("row", ["{}", "3 {} 41"])
@pytest.mark.parametrize("bad", [BOARD[1:], BOARD.replace("x", "B"), BOARD.replace("A", "D")])
def test_one_bad_board_loses_no_other(count, between, row, bad, contents):
    for place in {0, count // 2, count - 1}:
        boards = [bad if i == place else BOARD for i in range(count)]
        found = contents(between.join(map(row.format, boards)))
        assert [isinstance(each, InputError) for each in found] == [b == bad for b in boards]
        assert found[place].line == 1 + place * between.count("\n")


@pytest.mark.parametrize("row", ["{}", "3 {} 41"])
def test_words_among_boards_are_reported_unless_the_file_has_titles(row, contents):
    board = row.format(BOARD)
    found = contents(f"{board}\n{board}\nnot a board\n{board}")
    assert [isinstance(each, InputError) for each in found] == [False, False, True, False]
    assert len(contents(f"Easy\n{board}\nHard\n{board}")) == 2


def test_a_first_row_beyond_recognition_is_not_a_title(contents):
    bad, good = contents(f"moves,board,states\n3,lost it,41\n3,{BOARD},41")
    assert (bad.line, write_lettered(good)) == (2, GRID)


def test_a_short_line_is_one_row_only_if_it_stands_alone(contents, read):
    assert read("AA...").width == 5
    assert "5 cells do not make a square" in str(contents(f"{BOARD}\n{OTHER}\nAA...")[2])


def test_labels_have_lines_only_in_a_batch():
    assert [entry.label for entry in parse_entries(f"# one\n{BOARD}", "a")] == ["a"]
    assert [entry.label for entry in parse_entries(f"{BOARD}\n\n{OTHER}", "a")] == ["a:1", "a:3"]


def test_fuel_limits_are_refused(contents):
    plain, limited = contents(f"{BOARD}\n{OTHER} B4 A0\n")
    assert write_lettered(plain) == GRID
    assert str(limited).startswith('in.txt:2: "B4" is a fuel limit')


def test_lines_that_are_also_a_grid(contents, refusal):
    text = "....AA..........\n....XX..........\n"
    assert "--form grid" in refusal(text) and "--form lines" in refusal(text)
    assert [board.width for board in contents(text, form="grid")] == [16]
    assert [board.width for board in contents(text, form="lines")] == [4, 4]


def test_only_the_marked_boards_of_rh_txt_count(contents):
    text = f"Cards, as in:\n\n{GRID}\n--- RH-input ---\n{OTHER}\n--- end RH-input ---\n{GRID}"
    assert [len(board.cars) for board in contents(text * 2)] == [2, 2]


class Endless(io.RawIOBase):
    def __init__(self, row):
        self.rows = row.encode() * 50

    def readable(self):
        return True

    def readinto(self, buffer):
        size = min(len(buffer), len(self.rows))
        buffer[:size], self.rows = self.rows[:size], self.rows[size:] + self.rows[:size]
        return size


@pytest.mark.parametrize("row", [f"{BOARD}\n", f"2 {BOARD} 41\n", GRID + "\n"])
def test_endless_input_streams(row, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Endless(row))))
    entries = read_entries("-")
    next(entries)
    tracemalloc.start()
    try:
        assert sum(len(entry.content.cars) for entry in itertools.islice(entries, 1500)) == 4500
        assert tracemalloc.get_traced_memory()[1] < 1_500_000  # Kept, they take 2.8 MB.
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("\n", "more than 25,000 lines"),
        ("-|" * 2000 + "\n", "more than 16,000,000 cells"),
        ("-|-|\n", "more than 10,000 rows"),
        ("A" * 1000, "a line has more than 20,000,000 characters"),
        ("edges = 1" + " " * 1000 + "\n", "the file has more than 20,000,000 characters"),
    ],
    ids=range(5),
)
def test_endless_input_with_no_puzzle_is_refused(row, message, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Endless(row))))
    [entry] = read_entries("-")
    assert message in str(entry.content)


def test_endless_refusals_end_the_reading(monkeypatch):
    row = f"1 {'AAB' * 300} 1\n"
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BufferedReader(Endless(row))))
    *_, last = itertools.islice(read_entries("-"), 2000)
    assert "the rest was not read" in str(last.content)


def test_refusals_between_good_puzzles_do_not_add_up(contents):
    found = contents((f"1 {'AAB' * 300} 1\n" * 700 + f"2 {BOARD} 41\n") * 3)
    assert sum(not isinstance(each, InputError) for each in found) == 3


def test_options(read, refusal):
    board = read(GRID, special="B", exit="bottom", metric="steps")
    assert (board.special, board.exit, board.metric) == ("B", "bottom", "steps")
    assert apply_options(board, Options(metric="slides")).metric == "slides"
    assert read("-=.\n|||", exit="right", metric="steps").won((0, 0, 3, 2, 2, 2))
    assert "counts steps, not slides" in refusal("-=.\n|||", metric="slides")
    assert "drop --special" in refusal("-=.\n|||", special="A")
    assert 'unknown metric "moves"' in refusal(GRID, metric="moves")
    assert 'unknown car "b" (did you mean "B"?)' in refusal(GRID, special="b")
    assert "the board is 6x6, not 7" in refusal(GRID, size="7")
    assert "is not a size" in refusal(GRID, size="6by6")
    assert 'unknown form "gird"' in refusal(GRID, form="gird")
    graph = read('puzzle = "ncl"\nedges = ["e: a -> b red"]\nfree = ["a", "b"]')
    for options in (Options(metric="steps"), Options(special="a"), Options(exit="top")):
        with pytest.raises(InputError, match="--"):
            apply_options(graph, options)


def test_reading_a_board_imports_nothing_heavy():
    program = (
        "import sys; from puzzles.importers.reading import parse_entries\n"
        f"for text in {[BOARD, GRID, f'2 {BOARD} 41']!r}: list(parse_entries(text, ''))\n"
        "print(*sys.modules)"
    )
    root = __file__.rpartition("tests")[0]
    run = subprocess.run([sys.executable, "-S", "-c", program], capture_output=True, cwd=root)
    modules = set(run.stdout.decode().split())
    assert "puzzles.families.rush_hour" in modules
    assert not modules & {"dataclasses", "tomllib", "csv", "json", "pathlib", "difflib"}
