"""A scene's facts, of which some take a run of their own."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any


class DeferredFacts(Mapping[str, Any]):
    """Each of `later` is computed only when it is read."""

    def __init__(self, known: Mapping[str, Any], **later: Callable[[], Any]) -> None:
        self._known, self._later = known, later

    def __getitem__(self, name: str) -> Any:
        return self._later[name]() if name in self._later else self._known[name]

    def __iter__(self) -> Iterator[str]:
        return iter((*self._known, *self._later))

    def __len__(self) -> int:
        return len(self._known) + len(self._later)
