"""One progress bar over several runs."""

from collections.abc import Iterator
from contextlib import contextmanager

from viz.runs.cache import watcher


@contextmanager
def stretch(start: float, end: float) -> Iterator[None]:
    """The runs inside report their progress as this part of the bar."""
    report = watcher.get()
    token = watcher.set(
        lambda share: report(None if share is None else start + share * (end - start))
    )
    try:
        yield
    finally:
        watcher.reset(token)
