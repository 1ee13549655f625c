"""Gadget files for the tests, written from plain data."""

import tomli_w

import gadgetcheck

LEGEND = {"@": "agent", "$": "block", ".": "empty", "#": "wall"}


def board(rows, rules=None, **stubs):
    """Push-1, unless there are other rules. The rows have / between them."""
    family = {"puzzle": "grid", "legend": LEGEND, "agent": "@", "rules": rules}
    return {
        **(family if rules else {"puzzle": "push-1"}),
        "board": rows.replace("/", "\n"),
        "ports": [{"name": name, "stubs": [stub]} for name, stub in stubs.items()],
    }


def text(data, **more):
    return tomli_w.dumps({"format": 1, **data, **more})


def result(data, engine="bfs", max_moves=None, **claim):
    (found,) = gadgetcheck.check(text(data, claims=[claim]), engine=engine, max_moves=max_moves)
    return found


def verdict(data, **claim):
    return result(data, **claim).verdict
