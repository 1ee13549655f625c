import json

import pytest

from gadgetcheck.pictures import svg
from gadgetcheck.pictures.cell_map import CellMap, read_map
from puzzles.errors import InputError
from puzzles.gadget import Gadget
from puzzles.unit_rush_hour import UnitRushHour

BOARD = UnitRushHour([".=------", "#######|"])
MAP = {
    "format": 1,
    "vertices": {"e1.a": [1, 1], "<v>": [2, 8]},
    "edges": {"e1": [[1, 1]]},
    "ncl_vertices": {"v": [[2, 8]]},
}


def test_names_are_shown():
    picture = svg(Gadget(BOARD), cell_map=MAP)
    assert all(f">{name}</text>" in picture for name in ("e1.a", "&lt;v&gt;", "e1", "v"))


def test_each_gadget_tints_the_cells_nearest_along_the_lanes():
    edge, vertex = CellMap(MAP, BOARD).ground()
    assert edge.lines[0] == (0.5j, 5 + 0.5j) and vertex.lines[0] == (5 + 0.5j, 8 + 0.5j)
    assert edge.paint != vertex.paint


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
