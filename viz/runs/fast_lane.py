"""Short computations take turns. Threads that contend for the interpreter all finish later."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE_SECONDS = 1.0  # then the next in line goes ahead, so that nothing can hold up the class


class FastLane:
    """First come, first served. However long the queue, it costs no more work than a short one."""

    def __init__(self) -> None:
        self._guard = threading.Lock()
        self._queue: deque[threading.Event] = deque()  # the holder's ticket, then the others'
        self._since = 0.0  # when the holder's turn began
        self._thread = threading.local()

    @contextmanager
    def one_turn(self) -> Iterator[None]:
        """All that a thread computes in here waits only once, and only if it calls `take`."""
        if hasattr(self._thread, "ticket"):
            yield
            return
        self._thread.ticket = None
        try:
            yield
        finally:
            self.leave()
            del self._thread.ticket

    def take(self) -> None:
        if self._thread.ticket:
            return
        self._thread.ticket = ticket = threading.Event()
        with self._guard:
            self._queue.append(ticket)
            self._call_first()
        while not ticket.wait(PATIENCE_SECONDS / 2):
            with self._guard:
                if time.monotonic() - self._since > PATIENCE_SECONDS and not ticket.is_set():
                    self._queue.popleft()
                    self._call_first()

    def leave(self) -> None:
        """Let others pass: this thread's work has turned out to be long, or must wait."""
        ticket = getattr(self._thread, "ticket", None)
        with self._guard:
            if ticket and ticket in self._queue:
                self._queue.remove(ticket)
                self._call_first()

    def _call_first(self) -> None:
        if self._queue and not self._queue[0].is_set():
            self._since = time.monotonic()
            self._queue[0].set()
