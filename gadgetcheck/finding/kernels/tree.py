"""Depth-first search through a tree of choices, which can be paused, resumed and split."""

from collections.abc import Callable
from typing import TypeVar, cast

from numba import int64, uint64
from numba.extending import register_jitable

from gadgetcheck.finding.workspace import EXHAUSTED, FOUND, PAUSED, Workspace

Function = TypeVar("Function")


def kernel(function: Function) -> Function:
    return cast(Function, register_jitable(error_model="numpy", no_cfunc_wrapper=True)(function))


@kernel
def mixed(one: int, other: int) -> int:
    value = uint64(one) * uint64(0x9E3779B97F4A7C15) ^ uint64(other)
    return int64((value ^ value >> uint64(29)) * uint64(0xD6E8FEB86659FD93))  # type: ignore[no-any-return]


@kernel
def depth_first(
    w: Workspace,
    expand: Callable[[Workspace, int], int],
    take: Callable[[Workspace, int, int], bool],
    undo: Callable[[Workspace, int], None],
) -> int:
    """Begin at the first `given` choices of `path`, and never change the first `fixed`.

    `expand` counts the choices at a node, or says FOUND. `take` says whether one is worth
    following, and is always undone. After FOUND, another call goes on.
    """
    while True:
        depth = w.depth
        if w.fresh:
            if depth >= w.given:
                if w.budget <= 0:
                    return PAUSED
                w.path[depth] = 0
            w.fresh = 0
            w.width[depth] = expand(w, depth)
            if w.width[depth] == FOUND:
                return FOUND
        if w.path[depth] < w.width[depth]:
            choice = w.path[depth]
            if w.shuffle:
                choice = (choice + (mixed(w.shuffle, depth) >> 40 & 0xFFFF)) % w.width[depth]
            w.budget -= 1
            if take(w, depth, choice):
                w.depth, w.fresh = depth + 1, 1
                continue
        else:
            w.depth = depth = depth - 1
        if depth < w.fixed:
            return EXHAUSTED
        undo(w, depth)
        w.path[depth] += 1
        w.given = 0
