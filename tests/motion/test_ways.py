"""Ports with several ways through, and closed ports, against boards that have neither."""

from contextlib import suppress
from itertools import count, islice
from random import Random

import gadgetcheck
from tests.motion.writing import board, result, text, verdict
from tests.naive.random_motion import open_grid
from tests.naive.rules import Invalid


def boards_with_three_ports():
    for random in map(Random, count()):
        with suppress(Invalid):
            data = open_grid(random)
            if data["puzzle"] == "push-1" and len(data["ports"]) == 3 and "." in data["board"]:
                yield random, data


def test_checks_and_bubbles_may_name_a_port_beside_its_ways():
    ports = [{"name": "a", "stubs": ["r1c1 left", "r1c1 top"]}]
    ports.append({"name": "b", "stubs": ["r1c3 right"]})
    hall = {"puzzle": "push-1", "board": "...", "ports": ports, "checks": ["a.1 > b", "b > a"]}
    assert verdict(hall, simulates="wire") == "proved"
    assert verdict(hall, never="leak(a)") == "proved"
    cars = {"puzzle": "1x1-rush-hour", "board": "---", "ports": ports}
    assert verdict(cars, impossible=["a.1 > b", "b > a"]) == "refuted"


def test_ways_are_told_apart_where_the_claim_names_them():
    ports = [{"name": "a", "stubs": ["r1c1 top", "r1c3 top"]}]
    left, right = (
        {"puzzle": "push-1", "board": ".#./.#.", "ports": [*ports, {"name": "b", "stubs": [stub]}]}
        for stub in ("r2c1 bottom", "r2c3 bottom")
    )
    for rename, expected in (({"a.1": "a.1"}, "refuted"), ({"a.1": "a.2", "a.2": "a.1"}, "proved")):
        assert verdict(left, simulates={"gadget": right, "rename": rename}) == expected


def test_a_closed_port_is_as_if_it_had_never_been_opened():
    verdicts = []
    for random, data in islice(boards_with_three_ports(), 40):
        rows = data["board"].split()
        cells = [(r, c) for r, row in enumerate(rows, 1) for c, x in enumerate(row, 1) if x == "."]
        claims = [{"reachable": f"holds(r{r}c{c}, block)"} for r, c in cells]
        shut = data["ports"].pop(random.randrange(3))
        walled = gadgetcheck.check(text(data, claims=claims), engine="bfs")
        claims = [claim | {"closed": shut["name"]} for claim in claims]
        both = text(data, ports=[*data["ports"], shut], claims=claims)
        closed = gadgetcheck.check(both, engine="bfs")
        assert [each.verdict for each in closed] == [each.verdict for each in walled]
        verdicts += (each.verdict for each in closed)
    assert min(verdicts.count("proved"), verdicts.count("refuted")) >= 5


def test_a_rule_finds_no_room_in_a_closed_corridor():
    run_up = board(".$.", ["@. -> .@", ".@$. -> ..@$"], a="r1c1 top", b="r1c1 left")
    assert verdict(run_up, reachable="holds(r1c3, block)") == "proved"
    assert verdict(run_up, reachable="holds(r1c3, block)", closed="b") == "refuted"
    anywhere = {"from": "any position", "never": "holds(b.1, agent)", "closed": "b"}
    assert verdict(board("..", a="r1c1 top", b="r1c1 left"), **anywhere) == "proved"


def test_a_rule_that_needs_a_wall_leaves_a_closed_port_in_doubt():
    braced = board(".$.", ["@. -> .@", "#@$. -> #.@$"], a="r1c1 top", b="r1c1 left")
    found = result(braced, never="holds(r1c3, block)", closed="b")
    assert found.verdict == "unknown" and "needs a wall" in found.reason
