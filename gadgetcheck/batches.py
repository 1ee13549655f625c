"""Maps a function over a stream, in order: here, on local cores, or on a Dask cluster."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from puzzles.errors import InputError
from verify.answers import EngineError

if TYPE_CHECKING:
    from multiprocessing.connection import Connection

T = TypeVar("T")
R = TypeVar("R")
# How far work may run ahead of a slow item, which bounds the answers held back.
WINDOW = 256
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


def _serve(connection: "Connection", function: Callable[[T], R]) -> None:
    # Ctrl-C reaches workers only through their parent, so that it reaches each exactly once.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        while True:
            number, item = connection.recv()
            try:
                connection.send((number, function(item), None))
            except Exception as error:
                connection.send((number, None, error))


def _on_cores(function: Callable[[T], R], items: Iterator[T], jobs: int) -> Iterator[R]:
    from multiprocessing.connection import wait

    from verify.processes import Child

    children: list[Child] = []
    idle: list[Any] = []
    busy: list[Any] = []
    done: dict[int, tuple[Any, Exception | None]] = {}
    sent = given = 0
    try:
        while True:
            room = min(jobs - len(busy), given + WINDOW - sent)
            for item in islice(items, room):
                if not idle:
                    children.append(Child(_serve, function))
                    idle.append(children[-1].connection)
                busy.append(idle.pop())
                busy[-1].send((sent, item))
                sent += 1
            if not busy:
                return
            ready: list[Any] = wait(busy)
            for connection in ready:
                try:
                    number, *outcome = connection.recv()
                except EOFError:
                    raise EngineError("a worker process died") from None
                done[number] = outcome[0], outcome[1]
                busy.remove(connection)
                idle.append(connection)
            while given in done:
                result, error = done.pop(given)
                given += 1
                if error is not None:
                    raise error
                yield result
    except KeyboardInterrupt:
        for child in children:
            os.kill(child.process.pid or 0, signal.SIGTERM)
        for connection in busy:
            with suppress(EOFError):
                if connection.poll(SECONDS_TO_WIND_UP):
                    number, *outcome = connection.recv()
                    done[number] = outcome[0], outcome[1]
        yield from (done[number][0] for number in sorted(done) if done[number][1] is None)
        raise
    finally:
        for child in children:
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
