"""One cache for all visitors, bounded in bytes, and the queue that large runs wait in."""

import hashlib
import pickle
import threading
import time
import weakref
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any

from cachetools import LRUCache

from viz.runs.fast_lane import FastLane

CACHE_BYTES = 160 * 2**20
QUICK_SECONDS = 0.3  # of CPU; a run that takes longer joins the queue
POLL_SECONDS = 0.1

# Told the share of the work done, or None while queueing. It may raise to abandon the run.
watcher: ContextVar[Callable[[float | None], None]] = ContextVar("watcher", default=lambda _: None)

_entries: LRUCache[bytes, tuple[Any, int]] = LRUCache(CACHE_BYTES, lambda entry: entry[1])
_computing: weakref.WeakValueDictionary[bytes, threading.Semaphore] = weakref.WeakValueDictionary()
_guard = threading.Lock()
_slow_lane = threading.Semaphore(2)
_fast_lane = FastLane()
one_turn = _fast_lane.one_turn


def shared[**Args, Value](function: Callable[Args, Value]) -> Callable[Args, Value]:
    """Compute each distinct call once, even when a whole class asks at the same moment."""

    @wraps(function)
    def lookup(*args: Args.args, **kwargs: Args.kwargs) -> Value:
        call = (function.__module__, function.__qualname__, args, kwargs)
        key = hashlib.sha256(repr(call).encode()).digest()
        with _guard:
            turn = _computing.setdefault(key, threading.Semaphore())
        with _waiting_for(turn):
            with _guard:
                entry = _entries.get(key)
            if entry is None:
                with one_turn():
                    _fast_lane.take()
                    value = function(*args, **kwargs)
                    entry = value, size_of(value)
                if entry[1] <= CACHE_BYTES:
                    with _guard:
                        _entries[key] = entry
        found: Value = entry[0]
        return found

    return lookup


def size_of(value: object) -> int:
    """Bytes held: the arrays' own, and an allowance for the objects around them."""
    if isinstance(value, str | bytes):
        return 200 + value.__sizeof__()
    arrays: list[pickle.PickleBuffer] = []
    rest = pickle.dumps(value, protocol=5, buffer_callback=arrays.append)
    return 200 + 2 * len(rest) + sum(150 + array.raw().nbytes for array in arrays)


@contextmanager
def _waiting_for(turn: threading.Semaphore) -> Iterator[None]:
    while not turn.acquire(timeout=POLL_SECONDS):
        _fast_lane.leave()
        watcher.get()(None)
    try:
        yield
    finally:
        turn.release()


def watch[Step, Value](
    steps: Generator[Step, None, Value],
    keep: Callable[[Step], object],
    share_done: Callable[[Step], float],
) -> Value:
    """Drain a run, handing each step to `keep`. A long one reports its progress and queues."""
    try:
        started = time.thread_time()
        while time.thread_time() - started < QUICK_SECONDS:
            keep(next(steps))
        _fast_lane.leave()
        with _waiting_for(_slow_lane):
            reported = 0.0
            while True:
                keep(step := next(steps))
                if time.monotonic() - reported > POLL_SECONDS:
                    watcher.get()(min(1.0, share_done(step)))
                    reported = time.monotonic()
    except StopIteration as end:
        outcome: Value = end.value
        return outcome
