"""A batch on a Dask cluster, which runs a lost worker's tasks again. See `batches`."""

import logging
import pickle
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError
from contextlib import suppress
from functools import cache
from hashlib import sha256
from itertools import islice
from pathlib import Path
from time import monotonic
from typing import Any

from gadgetcheck.running.cores import WINDOW, Work
from gadgetcheck.running.shadowing import PACKAGES
from puzzles.errors import InputError
from verify.answers import Stopped
from verify.processes import sendable
from verify.watchdog import watched

SECONDS_TO_CONNECT = 10
SECONDS_BETWEEN_ROLL_CALLS = 2
SECONDS_WITHOUT_WORKERS = 30
_LOST = "the Dask scheduler at {} was lost"


def on_cluster(
    function: Work, items: Iterator[tuple[list[Any] | None, Any]], address: str, lost: Work
) -> Iterator[Any]:
    try:
        import distributed
    except ImportError:
        raise InputError('--scheduler needs Dask; install this project\'s "dask" extra') from None
    dask: Any = distributed
    try:
        client = dask.Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    log, task = logging.getLogger("distributed.client"), _task(_version())
    pending: deque[tuple[Any, Any]] = deque()
    level = log.level
    log.setLevel(logging.CRITICAL)  # It reports a lost scheduler with pages of traceback.
    try:
        while True:
            for ready, item in islice(items, WINDOW - len(pending)):
                # As bytes, the work is safe from Dask, which looks inside tuples for tasks.
                work = None if ready else pickle.dumps((function, item))
                pending.append((ready or client.submit(task, work, pure=False), item))
            if not pending:
                return
            future, item = pending.popleft()
            try:
                yield from future if isinstance(future, list) else _results(future, address)
            except dask.KilledWorker:
                yield from lost(item)
    except Exception:
        if client.status == "running":
            raise
        raise Stopped(_LOST.format(address)) from None
    finally:
        client.close()
        log.setLevel(level)


@cache
def _version() -> str:
    """A digest of the source, because two checkouts can have the same version number."""
    root, digest = Path(__file__).parents[2], sha256()
    for package in ("gadgetcheck", *PACKAGES):
        for path in sorted((root / package).rglob("*.py"), key=Path.as_posix):
            digest.update(path.read_text("utf-8").encode())
    return digest.hexdigest()


def _task(version: str) -> Callable[[bytes], bytes | str]:
    # Dask sends an inner function as code, so it runs even where gadgetcheck is old or missing.
    def task(work: bytes) -> bytes | str:
        from distributed import get_worker

        try:
            from gadgetcheck.running.cluster import _run, _version
        except ImportError:
            return str(get_worker().address)
        return _run(work) if _version() == version else str(get_worker().address)

    return task


def _run(work: bytes) -> bytes:
    from distributed import get_worker

    worker = get_worker()
    state = worker.state.tasks[worker.get_current_task()]
    function, item = pickle.loads(work)
    results: list[Any] = []
    # Dask only marks a running task when its client has gone, as after Ctrl-C.
    try:
        watched(
            lambda: KeyboardInterrupt if state.state == "cancelled" else None,
            lambda: results.extend(function(item)),
        )
    except KeyboardInterrupt:
        return pickle.dumps(([], Stopped("Dask cancelled a task")))
    except Exception as error:
        return pickle.dumps((results, sendable(error)))
    return pickle.dumps((results, None))


def _results(future: Any, address: str) -> Iterable[Any]:
    try:
        _wait_for(future, address)
        outcome = future.result()
    except (OSError, CancelledError):
        raise Stopped(_LOST.format(address)) from None
    if isinstance(outcome, str):
        cause = "has another version of gadgetcheck, or none; install this one there"
        raise InputError(f"the Dask worker at {outcome} {cause}")
    results, error = pickle.loads(outcome)
    yield from results
    if error is not None:
        raise error


def _wait_for(future: Any, address: str) -> None:
    from distributed import wait

    waiting: Any = wait
    news, deserted = f"the Dask scheduler at {address} has no worker", None
    while not future.done():
        with suppress(TimeoutError), future.client.as_current():
            waiting(future, SECONDS_BETWEEN_ROLL_CALLS)
        if future.done() or future.client.nthreads():
            deserted = None
        elif deserted is None:
            deserted = monotonic()
            print(f"{news}; waiting {SECONDS_WITHOUT_WORKERS} s for one", file=sys.stderr)
        elif monotonic() > deserted + SECONDS_WITHOUT_WORKERS:
            raise Stopped(news)
