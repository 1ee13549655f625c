import gadgetcheck


@gadgetcheck.family("count")
def count(n):
    moves = [f"up: c={i} -> c={i + 1}" for i in range(n)]
    return {
        "cells": {"c": 0},
        "moves": moves,
        "define": {"done": f"holds(c, {n})"},
        "goal": {"reach": "done"},
    }
