"""Short computations take turns. Threads that contend for the interpreter all finish later."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

PATIENCE_SECONDS = 1.0  # then a visitor goes ahead anyway, so that nothing can hold up the class


class FastLane:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._thread = threading.local()

    @contextmanager
    def taken(self) -> Iterator[None]:
        """Only a thread's outermost computation waits."""
        if hasattr(self._thread, "holds"):
            yield
            return
        self._thread.holds = self._lock.acquire(timeout=PATIENCE_SECONDS)
        try:
            yield
        finally:
            self.leave()
            del self._thread.holds

    def leave(self) -> None:
        """Let others pass: this thread's work has turned out to be long, or must wait."""
        if getattr(self._thread, "holds", False):
            self._thread.holds = False
            self._lock.release()
