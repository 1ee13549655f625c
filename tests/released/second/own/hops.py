import gadgetcheck


@gadgetcheck.family("hops")
def hops(length, stride=2):
    """A frog hops to the right along a row of stones, and must land on the last."""
    if length < 1:
        raise ValueError("there must be a stone")
    pairs = [(f"s{n}", f"s{n + stride}") for n in range(length - stride)]
    return {
        "cells": {f"s{n}": "empty" if n else "frog" for n in range(length)},
        "moves": [f"{a}>{b}: {a}=frog {b}=empty -> {a}=empty {b}=frog" for a, b in pairs],
        "goal": {"reach": f"holds(s{length - 1}, frog)"},
        "positions": {f"s{n}": [n, 0] for n in range(length)},
        "counts": "hops",
    }
