"""Works through a stream of items, in order: here, on local cores, or on a Dask cluster."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from time import monotonic
from typing import Any, NamedTuple, NoReturn, TypeVar

from puzzles.errors import InputError
from verify.answers import Stopped

T = TypeVar("T")
R = TypeVar("R")
# Starting workers, and warming them up, pays only in a run that has already taken this long.
SECONDS_ALONE = 0.3
# A search may take a quarter of the machine's memory.
MOST_JOBS_UNASKED = 3
WORKER_LOST = "its worker process died, and so did the next"


def ordered_map(
    function: Callable[[T], R],
    items: Iterable[T],
    jobs: int | None = 1,
    scheduler: str | None = None,
) -> Iterator[R]:
    return ordered_chain(partial(_once, function), items, jobs, scheduler)


def _once(function: Callable[[T], R], item: T) -> Iterator[R]:
    yield function(item)


def _give_up(item: object) -> NoReturn:
    raise Stopped(WORKER_LOST)


class Ready(NamedTuple):
    """An item that is its own result, and only keeps its place among the others."""

    result: Any


def ordered_chain(
    function: Callable[[T], Iterable[R]],
    items: Iterable[T | Ready],
    jobs: int | None = 1,
    scheduler: str | None = None,
    *,
    here: Callable[[T], Iterable[R]] | None = None,
    lost: Callable[[T], Iterable[R]] = _give_up,
) -> Iterator[R]:
    """All that the function yields for each item. With `jobs` None, cores are used if that pays.

    `here` stands in for the function in this process, and `lost` if an item kills its workers.
    An item may be done twice, so the function must write nothing.
    """
    if jobs is not None and jobs < 1:
        raise InputError("the number of jobs must be 1 or more")
    if scheduler is not None:
        from gadgetcheck.running.cluster import on_cluster

        return on_cluster(function, _plain(iter(items)), scheduler, lost)
    return _locally(function, iter(items), jobs, here or function, lost)


def _locally(
    function: Callable[[T], Iterable[R]],
    items: Iterator[T | Ready],
    jobs: int | None,
    here: Callable[[T], Iterable[R]],
    lost: Callable[[T], Iterable[R]],
) -> Iterator[R]:
    cores, began = jobs or _spare_cores(), monotonic()
    for item in items:
        if isinstance(item, Ready):
            yield item.result
            continue
        ahead = [item]
        if cores > 1 and (jobs or monotonic() > began + SECONDS_ALONE):
            ahead += [] if jobs else islice(items, 1)  # type: ignore[arg-type]
            if jobs or len(ahead) > 1:
                from gadgetcheck.running.cores import on_cores

                yield from on_cores(function, _plain(chain(ahead, items)), cores, lost)
                return
        yield from here(item)


def _plain(items: Iterator[T | Ready]) -> Iterator[tuple[list[Any] | None, Any]]:
    """Pairs of results and an item, of which one is None."""
    return (([item.result], None) if isinstance(item, Ready) else (None, item) for item in items)


def _spare_cores() -> int:
    """Only Linux forks. A fresh interpreter is slow, and would run a caller's script again."""
    if sys.platform != "linux":
        return 1
    return min(len(os.sched_getaffinity(0)), MOST_JOBS_UNASKED)
