"""The forms of public solvers' files, with positions of our own."""

import json
import random
import re
import shlex
from pathlib import Path

import pytest

import gadgetcheck
from puzzles.errors import InputError
from tests.samples import write_lettered

BOARDS = Path(__file__).with_name("boards")
ANSWERS = {
    "misread-red-r-zero.txt": (3, "r"),
    "misread-red-z-length.txt": (3, "z"),
    "misread-X-row3-A-row4.txt": (4, "X"),
    "misread-x-is-empty.txt": (2, "r"),
    "refused-tokens.txt": (5, "g"),
    "refused-integers.csv": (5, "0"),
    "refused-digit-cars.txt": (5, "X"),
    "refused-cars-xy.json": (5, "#"),
    "refused-cars-position.json": (5, "r"),
    "refused-packed-lines.txt": (5, "X"),
    "refused-no-header.csv": (5, "x"),
}
VARIANTS = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "title": lambda text: "My hardest board\n\n" + text,
    "comment": lambda text: "# level 3\n" + text,
    "empty rows": lambda text: "\n\n" + text + "\n\n",
    "indented": lambda text: re.sub("(?m)^", "  ", text),
    "semicolons": lambda text: re.sub("[, ]", ";", text),
    "tabs": lambda text: re.sub("[, ]", "\t", text),
    "spaces": lambda text: text.replace(",", " "),
    "decimals": lambda text: re.sub(r"(\d),", r"\1.0,", text),
    "bars": lambda text: re.sub("[,]", "|", text),
}


def shape(board):
    """The puzzle without the names of its cars."""
    cars = sorted((car.name == board.special, *car[1:]) for car in board.cars)
    return board.height, board.width, cars, board.blocks, board.exit


def grid(rows):
    return "\n".join(rows.split()) + "\n"


@pytest.mark.parametrize("name", ANSWERS)
def test_each_board_gives_its_length_and_says_its_special_car(name):
    solution = gadgetcheck.solve(BOARDS / name, engine="bfs")
    assert (solution.length, solution.to_json()["special"]) == ANSWERS[name]
    assert f"{solution.special} must touch the right edge" in solution.text()


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", [name for name in ANSWERS if not name.endswith("json")])
def test_variants_read_alike(name, variant, read, facts):
    text = (BOARDS / name).read_text()
    assert facts(read(VARIANTS[variant](text))) == facts(read(text))


@pytest.mark.parametrize("case", [str.upper, str.lower])
@pytest.mark.parametrize("name", [name for name in ANSWERS if name.startswith("refused")])
def test_letter_case_changes_only_names(name, case, read):
    text = (BOARDS / name).read_text()
    other = case(text).replace("TRUE", "true").replace("FALSE", "false")
    assert shape(read(other)) == shape(read(text))


@pytest.mark.parametrize(
    "text",
    [
        (BOARDS / "refused-path.col").read_text(),
        (BOARDS / "refused-graph.edn").read_text(),
        '<?xml version="1.0"?>\n<board>..AA</board>',
        "(define (problem one)\n(:domain traffic))",
        "c a formula\np cnf 2 1\n1 -2 0",
        "O,0,2,2,2\nR,2,0,2,1\n",
        '{"vertices": [1, 2], "arcs": []}',
        '{"cars": [[0, 2, 2], [3, 1, 3]]}',
        "cars:\n  - red\n  - blue\n",
    ],
)
def test_a_form_that_is_not_read_is_told_so(text, refusal):
    assert "this form is not read" in refusal(text)


@pytest.mark.parametrize(
    ("rows", "special"),
    [
        ("AA.... ...... RR.... ...... ...... ......", "R"),
        ("...... ...... XX.... AA.... ...... ......", "X"),
        ("...... ...... AA.... XX.... ...... ......", "A"),
        ("AA... ..... BB... ..... .....", "A"),
        ("A..... A..... rr.... ...... ...... ......", "r"),
        ("BB.... ...... PP.... ...... ...... ......", "P"),
        ("220000 000000 110000 000000 000000 000000", "1"),
        ("BB.... ...... @@.... ...... ...... ......", "@"),
    ],
)
def test_the_one_likely_car_is_taken(rows, special, read):
    assert read(grid(rows)).special == special


@pytest.mark.parametrize(
    ("rows", "candidates"),
    [
        ("AA.... ...... ...... ...... ...... XX....", "AX"),
        ("...... ...... AA.XX. ...... ...... ......", "AX"),
        ("AA.... ...... RRR... ...... ...... ......", "AR"),
        ("AA.... ...... ZZZ... ...... ...... ......", "AZ"),
        ("AA.... rr.... ...... ...... ...... ......", "Ar"),
    ],
)
def test_rival_cars_are_named(rows, candidates, read, refusal):
    assert re.findall(r"--special (\w)", refusal(grid(rows))) == [*candidates]
    assert read(grid(rows), special=candidates[1]).special == candidates[1]


@pytest.mark.parametrize("rival", ["B", "G", "P", "W", "x", "#"])
def test_a_rival_whose_name_does_not_tell_is_only_named(rival, read):
    text = grid(f"...... AA.C.. {rival * 2}.C.. ...... ...... ......")
    solution = gadgetcheck.solve(text)
    assert (solution.special, solution.length) == ("A", 2)
    [warning] = solution.to_json()["warnings"]
    assert shlex.split(warning)[-2:] == ["--special", rival] and warning in solution.text()
    assert gadgetcheck.solve(gadgetcheck.load(text), metric="steps").warnings == [warning]
    assert read(text, special=rival).special == rival
    assert not read(text, special="A").warnings


@pytest.mark.parametrize(
    ("rows", "special", "rival"),
    [
        ("AA.... ...... RR.... ...... ...... ......", "A", "R"),
        ("AA.... ...... ...... ...... ...... XX....", "A", "X"),
        ("...... ...... XX.... AA.... ...... ......", "A", "X"),
        ("AA.... ...... XX.... ...... ...... ......", "X", "A"),
    ],
)
def test_a_one_line_board_is_never_refused_for_a_rival(rows, special, rival, read):
    board = read(rows.replace(" ", ""))
    assert board.special == special and board.warnings[0].endswith(f"--special {rival}")


def test_an_a_that_is_passed_over_is_named(read):
    [warning] = read(grid("AA.... ...... RR.... ...... ...... ......")).warnings
    assert warning == "R was taken as the special car; if it is A, say --special A"


def test_a_reading_with_rivals_yields_to_one_without(read):
    text = "car,orientation,col,row,length\nA,H,3,5,2\nP,V,2,2,2\nU,H,3,2,3\nF,H,2,4,2\n"
    board = read(text, size="6")
    assert board.cars[0].row == 4 and board.warnings[0].endswith("--form from-0")


@pytest.mark.parametrize(
    "rows",
    [
        "BAAC BAAC DEEF DGHF I..J",
        "BXXC BXXC DEEF DGHF I00J",
        ".113 .113 4556 4..6",
        "B**C B**C DEEF D..F",
        "AA.. .BB. .B.. ....",
        "AA.. .B.. .... ....",
    ],
)
def test_pieces_that_are_no_cars_point_to_sliding_blocks(rows, refusal):
    for text in (grid(rows), f'puzzle = "rush-hour"\nboard = """\n{grid(rows)}"""'):
        assert 'puzzle = "sliding-blocks"' in refusal(text)


@pytest.mark.parametrize("mark", "0oOxXZ")
def test_a_mark_for_empty_is_not_taken_for_a_block(mark):
    text = f'puzzle = "sliding-blocks"\nboard = "AB/{mark * 2}"\ngoal.reach = "at(A, r2c1)"\n'
    with pytest.raises(gadgetcheck.InputError, match=f'"{mark}" was read as a block, and no'):
        gadgetcheck.solve(text)
    assert gadgetcheck.solve(text.replace(mark * 2, "..")).length == 1
    meant = gadgetcheck.solve(f'distinct = ["{mark}"]\n{text}')
    assert meant.verdict == "unsolvable" and "no square is empty" in meant.warnings[0]


def test_a_full_board_of_cars_says_so(read, refusal):
    assert "--form O-empty" in refusal(grid("AAOO BBCC DDEE FFGG"))
    assert "no square is empty" in read(grid("AAHH BBCC DDEE FFGG")).warnings[0]
    with pytest.raises(gadgetcheck.InputError, match='"O" was read as a block'):
        gadgetcheck.solve('puzzle = "rush-hour"\nboard = "AAOOBBCCDDEEFFGG"\n')


def test_the_short_cut_for_ordinary_boards_changes_nothing(read, facts, random_board):
    rng = random.Random(0)
    for _ in range(200):
        text = write_lettered(random_board(rng, 6, 6))
        assert facts(read(text)) == facts(read(text, exit="right"))


def test_a_vertical_car_needs_its_exit(read, refusal):
    text = grid("..A... ..A... BB.... ...... ...... ......")
    assert "--exit" in refusal(text)
    assert read(text, exit="bottom").special == "A"


def test_the_gap_in_a_wall_is_the_exit(read):
    board = read(grid("###### #...B# ..CCB# #....# #....# ######"))
    assert (board.special, board.exit) == ("C", "left")


@pytest.mark.parametrize(
    ("rows", "mark", "meanings"),
    [
        ("xxxB AAxB xxxx xCCx", "x", {"empty", "block"}),
        ("A... Axx. ...B ...B", "x", {"block", "car"}),
        ("A... A##. ...B ...B", "#", {"block", "car"}),
        ("!!.. AA.B ...B ##..", "#", {"block", "car"}),
        ("*... AA.B ..*B ....", "*", {"empty", "block"}),
        ("--.. AA.B ...B ....", "-", {"empty", "block", "car"}),
    ],
)
def test_a_doubtful_mark_is_settled_by_the_flag_that_its_refusal_names(
    rows, mark, meanings, read, refusal
):
    flags = re.findall(r"\(--form[ =](.*?)\)", refusal(grid(rows)))
    forms = [shlex.split(flag)[0] for flag in flags]
    assert {*forms} == {f"{mark}-{meaning}" for meaning in meanings}
    for form in forms:
        board = read(grid(rows), form=form, special="B", exit="bottom")
        assert len(board.blocks) == rows.count(mark) * form.endswith("block")
        assert (mark in board.index) == form.endswith("car")


@pytest.mark.parametrize("empty", ["0", "-1", "_", ".", "-"])
@pytest.mark.parametrize("row", [" ".join, ",".join, " | ".join, str, json.dumps])
def test_grids_of_numbers_and_words(empty, row, read, random_board):
    rng = random.Random(empty)
    for _ in range(25):
        side = rng.choice((5, 6, 9))
        board = random_board(rng, side, side)
        prefix = rng.choice(("", "c", "car"))
        names = {car.name: f"{prefix}{i + 2}" for i, car in enumerate(board.cars)}
        names |= {"A": rng.choice(("red", "X", "R")), ".": empty, "x": "#"}
        rows = [[names[cell] for cell in each] for each in write_lettered(board).split()]
        text = "\n".join(map(row, rows))
        if sum(each.count(empty) for each in rows) > 3:
            assert shape(read(text)) == shape(board), text


@pytest.mark.parametrize("key", [None, "board", "grid"])
@pytest.mark.parametrize("row", [str, list])
@pytest.mark.parametrize("indent", [None, 1])
def test_a_grid_in_json(key, row, indent, read):
    text = grid("..B. AAB. .... x.CC")
    rows = [*map(row, text.split())]
    assert write_lettered(read(json.dumps({key: rows} if key else rows, indent=indent))) == text


@pytest.mark.parametrize("board", ["..B.AAB.....x.CC", [*"..B.AAB.....x.CC"]])
def test_all_cells_in_one_value(board, read):
    assert write_lettered(read(json.dumps({"board": board}))) == grid("..B. AAB. .... x.CC")


@pytest.mark.parametrize("board", [[], "", [[]], ["AA.", ""]])
def test_a_board_without_cells_in_json(board, refusal):
    assert "a row without cells" in refusal(json.dumps({"board": board}))


CARS = [
    {"name": "van", "col": 0, "row": 1, "len": 2, "isHorizontal": True, "isTarget": True},
    {"name": "X", "col": 3, "row": 0, "len": 2, "isHorizontal": False, "isTarget": False},
]


def test_cars_in_json(read, refusal, contents):
    level = {"width": 5, "height": 4, "vehicles": CARS}
    board = read(json.dumps(level))
    assert (board.special, places_of(board)) == ("van", (4, 5, [(1, 0), (0, 3)]))
    nested = [{"start": {"col": car.pop("col")}} | car for car in map(dict, CARS)]
    assert shape(read(json.dumps(level | {"vehicles": nested}))) == shape(board)
    assert 'unknown key "walls"' in refusal(json.dumps(level | {"walls": [[1, 1]]}))
    both = [car | {"isTarget": True} for car in CARS]
    assert "marked as special" in refusal(json.dumps(level | {"vehicles": both}))
    found = contents(json.dumps([level, level | {"width": 3}, level]))
    assert [isinstance(each, InputError) for each in found] == [False, True, False]


def places_of(board):
    return board.height, board.width, [(car.row, car.column) for car in board.cars]


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("6\nX 0 2 h 2\nB 4 4 v 2\n", {(2, 0), (0, 2)}),
        ("6\nX 3 3 h 2\nB 1 1 v 2\n", {(2, 2), (3, 3)}),
    ],
)
def test_bare_cars_that_fit_in_two_ways_are_refused(text, places, read, refusal):
    forms = re.findall(r"--form (\S+)\)", refusal(text))
    assert places <= {read(text, form=form).cars[0][2:4] for form in forms}


def test_the_car_that_a_field_calls_red_is_special(read):
    text = "id,x,y,dir,len,colour\nA,0,0,H,2,blue\nB,0,2,H,2,Red\n"
    assert read(text, size="5").special == "B"


def test_a_row_with_a_bad_orientation_is_no_note(refusal):
    text = "id x y dir len\nX 0 2 H 2\nlorry 3 0 down 3\n"
    assert "is not an orientation" in refusal(text, size="6")


def test_one_flag_names_the_fields(read, refusal):
    text = "target h 2 0 1 A\nlorry v 3 3 0 B\n"
    assert "--form car,col,row" in refusal(text)
    form = "skip,orientation,length,col,row,car"
    for above in ("", "soort richting lengte kolom rij naam\n"):
        assert write_lettered(read(above + text, form=form, size="4")) == grid(
            "...B AA.B ...B ...."
        )


@pytest.mark.parametrize("name", ["#", "%"])
@pytest.mark.parametrize("separator", [",", " "])
def test_a_car_is_never_dropped_as_a_comment(name, separator, read):
    text = (BOARDS / "refused-no-header.csv").read_text().replace("d,", f"{name},")
    assert len(read((text + "# e,0,5,h,2\n").replace(",", separator)).cars) == 8


@pytest.mark.parametrize("name", ["refused-no-header.csv", "refused-packed-lines.txt"])
def test_a_car_that_was_cut_short_is_never_dropped(name, contents):
    lines = (BOARDS / name).read_text().split()
    for at, line in enumerate(lines):
        for cut in range(1, len(line)):
            found = contents("\n".join([*lines[:at], line[:cut], *lines[at + 1 :]]))
            assert all(isinstance(each, InputError) for each in found), line[:cut]
