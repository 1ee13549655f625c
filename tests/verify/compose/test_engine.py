import json
from pathlib import Path
from random import Random

import pytest

import gadgetcheck
from tests.verify.test_claims import check
from verify.answers import EngineError
from verify.engines.compose import ordering
from verify.engines.compose.automata import BLOCKED

HERE = Path(__file__).parent
STUCK = HERE.parents[2] / "examples" / "ncl" / "or-no.toml"


def test_a_crossover_of_118_vertices(tmp_path):
    results = gadgetcheck.check(
        HERE / "crossover-full.toml", engine="compose", certificate=tmp_path
    )
    assert [result.verdict for result in results] == ["proved"] * 2
    assert len(list(tmp_path.glob("*/*pieces.json"))) == 3
    assert [found.verdict for found in gadgetcheck.recheck(tmp_path)] == ["confirmed"] * 2


def test_with_an_edge_recoloured_it_is_refuted_by_a_play(tmp_path):
    text = (HERE / "crossover-full.toml").read_text().replace("v2Cp red", "v2Cp blue", 1)
    results = gadgetcheck.check(text, engine="compose", certificate=tmp_path)
    assert [(result.verdict, result.optimal) for result in results] == [("refuted", False)] * 2
    assert all(result.game.replay(result.start_state, result.moves) for result in results)
    assert all(gadgetcheck.recheck(tmp_path))


def test_auto_composes_the_large_side_of_a_comparison():
    (result,) = gadgetcheck.check(HERE / "half-full.toml")
    assert (result.verdict, result.engine.split("+")[0]) == ("proved", "compose")


@pytest.mark.parametrize(
    ("claim", "limits", "cause"),
    [
        ('dead_end = "c>b"', {}, "cannot be composed"),
        ('never = "empty(c)"', {"max_moves": 1}, "not the shortest"),
    ],
)
def test_what_it_cannot_say_is_unknown(claim, limits, cause):
    result = check(claim, engine="compose", **limits)
    assert (result.verdict, cause in result.reason) == ("unknown", True)


def test_a_wrong_piece_proves_nothing(monkeypatch):
    def forbidding_all(product, limits):
        return dict.fromkeys(product.shown, (BLOCKED,))

    monkeypatch.setattr(ordering, "reduced", forbidding_all)
    with pytest.raises(EngineError, match="does not behave"):
        gadgetcheck.solve(STUCK.with_name("or-yes.toml"), engine="compose")


def test_no_piece_of_a_certificate_can_be_changed(tmp_path):
    gadgetcheck.solve(STUCK, engine="compose", certificate=tmp_path)
    whole, random = (file := tmp_path / "pieces.json").read_text(), Random(1)
    for i in range(len(json.loads(whole)["pieces"])):
        lacking, changed = json.loads(whole), json.loads(whole)
        del lacking["pieces"][i]
        column = random.choice(changed["pieces"][i]["columns"])["lead_to"]
        column[0] = 0 if column[0] == BLOCKED else BLOCKED
        for data in (lacking, changed):
            file.write_text(json.dumps(data))
            assert [found.verdict for found in gadgetcheck.recheck(tmp_path)] == ["rejected"]
