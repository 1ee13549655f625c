"""The rows that count answers. The processes are made up."""

import json
import tarfile

import pytest

from benchmarks import measuring, outside
from benchmarks.measuring import Disagreement, Run
from benchmarks.rows import Setup

SOLVED = {"verdict": "solved", "length": 1, "optimal": True, "lower_bound": 1}
UNPROVED = {"verdict": "solved", "length": 9, "optimal": False, "lower_bound": 1}


@pytest.fixture
def rows(tmp_path, monkeypatch):
    for name, text in {
        "sokoban/microban.xsb": "; 1\n#####\n#@$.#\n#####\n",
        "sokoban/microban.tsv": "level\tpushes\tsteps\n1\t1\t1\n",
        "core/instances.tsv": "col\tdat\tanswer\tbest_length\twinner_seconds\n"
        + "g.col\tg.dat\tyes\t1\t11\n" * 100,
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    tarfile.open(tmp_path / "core" / "instances.tar.xz", "w").close()

    def rows(row, answer, **given):
        def run_once(words, *_):
            return Run(0.1, output="1 5" if words[0] == "peer" else json.dumps(answer))

        monkeypatch.setattr(measuring, "run_once", run_once)
        return list(row(Setup(tmp_path, tmp_path, None, None, None, None, **given)))

    return rows


def test_only_shortest_solutions_count_in_microban(rows):
    for answer, peer, met in (
        (SOLVED, "peer", True),
        (UNPROVED, "peer", False),
        (SOLVED, None, None),
    ):
        assert [row.met for row in rows(outside.microban, answer, sokoban=peer)] == [met, met]


def test_any_plan_counts_in_the_challenge_and_every_instance_is_listed(rows):
    (sample,), (full,) = rows(outside.core, UNPROVED), rows(outside.core, {}, full=True)
    assert (sample.measured, sample.met) == ("48 of 48; the winner 0", True)
    assert (full.measured, full.met, len(full.details)) == ("0 of 100; the winner 0", False, 101)


@pytest.mark.parametrize("row", [outside.microban, outside.core])
@pytest.mark.parametrize(
    "answer", [{"verdict": "unsolvable"}, SOLVED | {"length": 2, "lower_bound": 2}]
)
def test_a_wrong_answer_gives_no_count(row, answer, rows):
    with pytest.raises(Disagreement):
        rows(row, answer)
