from typing import Any

from viz.settings import Settings


def resolved(settings: Settings, key: str) -> Any:
    return settings.resolved(key)
