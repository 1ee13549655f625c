"""A batch on worker processes of our own. See `batches`."""

import os
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Any

from verify.children import Channel, Child, with_news
from verify.processes import sendable

Work = Callable[[Any], Iterable[Any]]
# How far work may run ahead of a slow item, which bounds the answers held back.
WINDOW = 256
LARGEST_SHARE = 32
SECONDS_TO_WIND_UP = 0.5


def on_cores(
    function: Work, items: Iterator[tuple[list[Any] | None, Any]], jobs: int, lost: Work
) -> Iterator[Any]:
    pool = _Pool(function, lost)
    try:
        while pool.hand_out(items, jobs) or pool.done:
            if pool.given not in pool.done:
                for child in with_news(list(pool.busy)):
                    pool.collect(child)
            yield from pool.in_order()
    except KeyboardInterrupt:
        pool.wind_up()
        with suppress(Exception):
            yield from pool.in_order()
        raise
    finally:
        for child in (*pool.idle, *pool.busy):
            child.kill()


class _Pool:
    """Items are numbered as they are `taken`, and their results are `given` in that order."""

    def __init__(self, function: Work, lost: Work) -> None:
        self.function, self.lost = function, lost
        self.taken = self.given = 0
        self.waiting: deque[tuple[int, Any]] = deque()
        self.busy: dict[Child, deque[tuple[int, Any]]] = {}
        self.idle: list[Child] = []
        self.done: dict[int, tuple[Iterable[Any], BaseException | None]] = {}
        self.suspects: set[int] = set()

    def hand_out(self, items: Iterator[tuple[list[Any] | None, Any]], jobs: int) -> bool:
        """Returns whether any worker is busy."""
        while len(self.busy) < jobs:
            # A long batch has small items, which are handed out several at a time.
            share = min(1 + self.taken // 64, LARGEST_SHARE)
            room = islice(items, self.given + WINDOW - self.taken)
            while len(self.waiting) < share and (found := next(room, None)):
                if found[0] is None:
                    self.waiting.append((self.taken, found[1]))
                else:
                    self.done[self.taken] = found[0], None
                self.taken += 1
            if not self.waiting:
                break
            child = self.idle.pop() if self.idle else Child(_serve, self.function)
            self.busy[child], self.waiting = self.waiting, deque()
            with suppress(BrokenPipeError):  # `collect` will find that it has died.
                child.channel.send([item for _, item in self.busy[child]])
        return bool(self.busy)

    def collect(self, child: Child) -> None:
        share = self.busy[child]
        number, item = share[0]
        results, error = _receive(child)
        if isinstance(error, KeyboardInterrupt):  # It has died, or somebody else has stopped it.
            child.kill()
            if number in self.suspects:
                self.done[share.popleft()[0]] = _later(self.lost, item), None
            self.suspects.add(number)
            self.waiting += self.busy.pop(child)
            return
        self.done[share.popleft()[0]] = results, error
        if not share:
            del self.busy[child]
            self.idle.append(child)

    def in_order(self) -> Iterator[Any]:
        while self.given in self.done:
            results, error = self.done.pop(self.given)
            self.given += 1
            yield from results
            if error is not None:
                raise error

    def wind_up(self) -> None:
        """Pass Ctrl-C on, and take what the workers have so far."""
        for child in self.busy:
            os.kill(child.pid, signal.SIGTERM)
        for child in list(self.busy):
            if with_news([child], SECONDS_TO_WIND_UP):
                self.done[self.busy[child][0][0]] = _receive(child)[0], None


def _receive(child: Child) -> tuple[list[Any], BaseException | None]:
    try:
        results, error = child.channel.recv()
    except (EOFError, OSError):
        return [], KeyboardInterrupt()
    return results, error


def _later(function: Work, item: Any) -> Iterator[Any]:
    yield from function(item)


def _serve(channel: Channel, function: Work) -> None:
    # Ctrl-C reaches workers only through their parent, so that it reaches each exactly once.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    while True:
        for item in channel.recv():
            results: list[Any] = []
            try:
                results.extend(function(item))
                channel.send((results, None))
            except KeyboardInterrupt:
                channel.send((results, KeyboardInterrupt()))
                return
            except Exception as error:
                channel.send((results, sendable(error)))
