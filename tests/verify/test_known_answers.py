import csv

import gadgetcheck
from puzzles.model.conditions import FALSE
from puzzles.model.game import Game
from verify.engines.deciding import decide
from verify.queries import Reach


def expected(data):
    with open(data / "expected.tsv") as table:
        rows = list(csv.DictReader(table, delimiter="\t"))
    return [row for row in rows if not row["file"].startswith("as-saved/")]


def test_every_listed_answer_and_state_count(data):
    for row in expected(data):
        if row["metric"] == "steps" and "9x9" in row["file"]:
            continue  # The benchmark has these.
        metric = None if row["metric"] == "moves" else row["metric"]
        solution = gadgetcheck.solve(data / row["file"], metric=metric, timeout=120)
        found = str(solution.length) if solution.optimal else solution.verdict
        assert found == row["shortest"], row["file"]
        if row["reachable_states"]:
            everything = decide(Reach(Game.of(solution.puzzle), FALSE), "bfs")
            assert everything.states == int(row["reachable_states"]), row["file"]


def test_the_database(data, command):
    path = data / "rush-hour" / "database-1000.txt"
    lengths = [int(line.split()[0]) for line in path.read_text().splitlines()]
    rows = command("solve", path, "--json").rows
    assert [row["length"] for row in rows] == lengths
    assert all(row["optimal"] for row in rows)


def test_sat_proves_the_hardest_board(data):
    solution = gadgetcheck.solve(data / "rush-hour" / "hardest-with-walls.txt", engine="sat")
    assert (solution.length, solution.optimal, solution.engine) == (60, True, "sat")
