"""Child processes that exchange objects with their parent, and never outlive it.

Linux forks directly, because importing `multiprocessing` takes longer than many proofs. Elsewhere
forking is unsafe or missing, and `multiprocessing` spawns a fresh interpreter.
"""

import os
import pickle
import select
import signal
import sys
import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NoReturn, Protocol

from verify.answers import Stopped

FORK = sys.platform == "linux"
_PR_SET_PDEATHSIG = 1


class Channel(Protocol):
    """`recv` raises EOFError if the other end has gone."""

    def send(self, obj: Any) -> None: ...
    def recv(self) -> Any: ...
    def fileno(self) -> int: ...
    def close(self) -> None: ...


class _Pipes:
    def __init__(self, incoming: int, outgoing: int) -> None:
        self.incoming, self.outgoing = incoming, outgoing
        self._size: int | None = None

    def send(self, obj: Any) -> None:
        data = pickle.dumps(obj)
        for rest in (memoryview(len(data).to_bytes(8)), memoryview(data)):
            while rest:
                rest = rest[os.write(self.outgoing, rest) :]

    def announced(self) -> int:
        if self._size is None:
            self._size = int.from_bytes(self._read(8))
        return self._size

    def recv(self) -> Any:
        size, self._size = self.announced(), None
        return pickle.loads(self._read(size))

    def _read(self, size: int) -> bytearray:
        data = bytearray()
        while len(data) < size:
            if not (more := os.read(self.incoming, min(size - len(data), 1 << 16))):
                raise EOFError
            data += more
        return data

    def fileno(self) -> int:
        return self.incoming

    def close(self) -> None:
        os.close(self.incoming)
        os.close(self.outgoing)


class Child:
    """Runs `main(channel, *arguments)`. The child leaves Ctrl-C to its parent."""

    def __init__(self, main: Callable[..., None], *arguments: object) -> None:
        self.channel: Channel
        self._spawned: Any = None
        self.pid = (self._fork if FORK else self._spawn)(main, *arguments)
        self.alive = True

    def _fork(self, main: Callable[..., None], *arguments: object) -> int:
        parent, down, up = os.getpid(), os.pipe(), os.pipe()
        self.channel, theirs = _Pipes(up[0], down[1]), _Pipes(down[0], up[1])
        # The warning is about other threads' locks, and an engine takes none.
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
            try:
                pid = os.fork()
            except OSError as error:
                self.channel.close()
                theirs.close()
                raise Stopped(f"no process could be started: {error.strerror}") from None
        if pid == 0:
            _enter(partial(die_with, parent), main, theirs, *arguments)
        theirs.close()
        return pid

    def _spawn(self, main: Callable[..., None], *arguments: object) -> int:
        import multiprocessing

        context = multiprocessing.get_context("spawn")
        self.channel, theirs = context.Pipe()
        arguments = partial(_post_guard, theirs), main, theirs, *arguments
        self._spawned = context.Process(target=_enter, args=arguments)
        # A daemon, such as a Dask worker, may not have children, lest it orphan them. Ours die.
        me = multiprocessing.current_process()
        was_daemon, me.daemon = me.daemon, False
        try:
            self._spawned.start()
        finally:
            me.daemon = was_daemon
            theirs.close()
        return int(self._spawned.pid)

    def announced(self) -> int:
        """The bytes in the next message, or 0 if the channel does not say. Raises as `recv`."""
        return self.channel.announced() if isinstance(self.channel, _Pipes) else 0

    def kill(self) -> None:
        if not self.alive:
            return
        self.alive = False
        if self._spawned:
            self._spawned.kill()
            self._spawned.join()
        else:
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(self.pid, signal.SIGKILL)
                os.waitpid(self.pid, 0)
        self.channel.close()


def _enter(tie: Callable[[], None], main: Callable[..., None], *arguments: object) -> NoReturn:
    try:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        tie()
        main(*arguments)
    finally:
        os._exit(0)  # A fork must not go on into its parent's code.


def die_with(parent: int) -> None:
    """Have Linux kill this process when its parent ends."""
    import ctypes

    ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    if os.getppid() != parent:
        os._exit(0)


def _post_guard(channel: Channel) -> None:
    """Have this spawned process killed when its parent ends.

    A solver may keep Python's other threads from running, so the guard is a process if it can be.
    """
    from multiprocessing import parent_process
    from multiprocessing.connection import wait

    parent, me = parent_process(), os.getpid()
    assert parent is not None
    if not hasattr(os, "fork"):
        from threading import Thread

        def exit_after_parent() -> None:
            parent.join()
            os._exit(0)

        Thread(target=exit_after_parent, daemon=True).start()
        return
    my_end, held_while_i_live = os.pipe()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
        if os.fork():
            os.close(my_end)
            return
    os.close(held_while_i_live)
    channel.close()  # Or the parent would not see it close.
    if my_end not in wait([parent.sentinel, my_end]) and os.getppid() == me:
        os.kill(me, signal.SIGKILL)
    os._exit(0)


def with_news(children: Sequence[Child], seconds: float | None = None) -> list[Child]:
    """Wait until some have sent something, or have ended."""
    if FORK:
        poll = select.poll()
        for child in children:
            poll.register(child.channel, select.POLLIN)
        ready = {number for number, _ in poll.poll(None if seconds is None else seconds * 1000)}
        return [child for child in children if child.channel.fileno() in ready]
    from multiprocessing.connection import wait

    channels: list[Any] = [child.channel for child in children]
    found = wait(channels, seconds)
    return [child for child, channel in zip(children, channels, strict=True) if channel in found]
