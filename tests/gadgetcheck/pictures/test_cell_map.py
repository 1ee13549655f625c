import json

import pytest

from gadgetcheck.pictures import svg
from gadgetcheck.pictures.cell_map import CellMap, read_map
from gadgetcheck.pictures.overlay import Overlay
from gadgetcheck.pictures.scene import Text
from puzzles.errors import InputError
from puzzles.families.unit_rush_hour import UnitRushHour
from puzzles.model.gadget import Gadget

BOARD = UnitRushHour([".=------", "#######|"])
MAP = {
    "format": 1,
    "vertices": {"e1.a": [1, 1], "<v>": [2, 8]},
    "edges": {"e1": [[1, 1]]},
    "ncl_vertices": {"v": [[2, 8]]},
}


def test_names_are_shown():
    picture = svg(Gadget(BOARD), cell_map=MAP)
    assert all(f">{name}</text>" in picture for name in ("a", "&lt;v&gt;", "e1", "v"))


def test_each_gadget_tints_the_cells_nearest_along_the_lanes():
    edge, vertex = Overlay(CellMap(MAP, BOARD)).ground()
    assert edge.lines[0] == (0.5j, 5 + 0.5j) and vertex.lines[0] == (5 + 0.5j, 8 + 0.5j)
    assert edge.paint != vertex.paint


def test_names_stand_on_fixed_blocks_and_not_on_each_other():
    board = UnitRushHour(["#" * 9, ".=-------", "#" * 9])
    vertices = {f"e.v{column}": [2, column] for column in range(1, 6)}
    overlay = Overlay(CellMap({"format": 1, "vertices": vertices, "edges": {"e": [[2, 3]]}}, board))
    shapes = [*overlay.vertex_names(), *overlay.gadget_names(1)]
    cells = {(int(s.at.imag), int(s.at.real)) for s in shapes if isinstance(s, Text)}
    assert len(cells) == 6 and all(board.rows[row][column] == "#" for row, column in cells)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{\n,", r"json:2: the map is not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        ("[]", "should be a JSON object"),
        (json.dumps(MAP | {"format": 2}), '"format": 1'),
        (json.dumps(MAP | {"vertices": []}), "maps names to cells"),
        (json.dumps(MAP | {"vertices": {"a": [1, True]}}), r"should be \[row, column\]"),
        (json.dumps(MAP | {"vertices": {"a": [0, 1]}}), "no open cell"),
        (json.dumps(MAP | {"edges": {"e": [[2, 1]]}}), "no open cell"),
        (json.dumps(MAP | {"edges": {"e": 3}}), "should have a list"),
    ],
    ids=range(9),
)
def test_a_map_that_does_not_fit_is_refused(text, cause, tmp_path):
    (path := tmp_path / "board.map.json").write_text(text)
    with pytest.raises(InputError, match=cause) as refusal:
        read_map(str(path), BOARD)
    assert refusal.value.source == str(path)
