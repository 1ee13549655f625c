"""Maps a function over a stream, in order: here, on local cores, or on a Dask cluster."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from puzzles.errors import InputError
from verify.answers import Stopped

if TYPE_CHECKING:
    from verify.children import Channel

T = TypeVar("T")
R = TypeVar("R")
# How far work may run ahead of a slow item, which bounds the answers held back.
WINDOW = 256
LARGEST_SHARE = 32
SECONDS_TO_CONNECT = 10
SECONDS_TO_WIND_UP = 0.3


def ordered_map(
    function: Callable[[T], R], items: Iterable[T], jobs: int = 1, scheduler: str | None = None
) -> Iterator[R]:
    if jobs < 1:
        raise InputError("the number of jobs must be 1 or more")
    if scheduler is not None:
        return _on_cluster(function, iter(items), scheduler)
    return map(function, items) if jobs == 1 else _on_cores(function, iter(items), jobs)


def _serve(channel: "Channel", function: Callable[[T], R]) -> None:
    # Ctrl-C reaches workers only through their parent, so that it reaches each exactly once.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    while True:
        for item in channel.recv():
            try:
                channel.send((function(item), None))
            except Exception as error:
                channel.send((None, error))


def _on_cores(function: Callable[[T], R], items: Iterator[T], jobs: int) -> Iterator[R]:
    from verify.children import Child, with_news

    idle: list[Child] = []
    busy: dict[Child, deque[int]] = {}
    done: dict[int, tuple[Any, Exception | None]] = {}
    sent = given = 0

    def collect(child: Child) -> None:
        done[busy[child][0]] = child.channel.recv()
        busy[child].popleft()
        if not busy[child]:
            idle.append(child)
            del busy[child]

    try:
        while True:
            # A long batch has small items, which are handed out several at a time.
            share = min(1 + sent // 64, LARGEST_SHARE)
            while len(busy) < jobs and (
                chunk := [*islice(items, min(share, given + WINDOW - sent))]
            ):
                child = idle.pop() if idle else Child(_serve, function)
                busy[child] = deque(range(sent, sent := sent + len(chunk)))
                child.channel.send(chunk)
            if not busy:
                return
            try:
                for child in with_news(list(busy)):
                    collect(child)
            except EOFError:
                raise Stopped("a worker process died") from None
            while given in done:
                result, error = done.pop(given)
                given += 1
                if error is not None:
                    raise error
                yield result
    except KeyboardInterrupt:
        for child in busy:
            os.kill(child.pid, signal.SIGTERM)
        for child in list(busy):
            with suppress(EOFError):
                if with_news([child], SECONDS_TO_WIND_UP):
                    collect(child)
        while given in done and done[given][1] is None:
            yield done[given][0]
            given += 1
        raise
    finally:
        for child in (*idle, *busy):
            child.kill()


def _on_cluster(function: Callable[[T], R], items: Iterator[T], address: str) -> Iterator[R]:
    """Dask runs a lost worker's tasks again. They write nothing, so no answer is doubled."""
    try:
        from distributed import Client
    except ImportError:
        raise InputError('--scheduler needs Dask; install this project\'s "dask" extra') from None
    connect: Any = Client
    try:
        client = connect(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client:
        pending: deque[Any] = deque()
        while True:
            for item in islice(items, WINDOW - len(pending)):
                pending.append(client.submit(_unwrap, function, _Opaque(item), pure=False))
            if not pending:
                return
            yield pending.popleft().result()


class _Opaque:
    """Dask looks inside tuples and lists for tasks, and would take ours apart."""

    def __init__(self, item: Any) -> None:
        self.item = item


def _unwrap(function: Callable[[Any], R], opaque: _Opaque) -> R:
    return function(opaque.item)
