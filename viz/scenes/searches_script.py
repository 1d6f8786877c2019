"""Scripts for the stages that search a landscape. What users typed enters only by repr."""

from collections.abc import Callable

from viz.knob import Python
from viz.runs.landscape import landscape_of
from viz.settings import Settings


def preamble(settings: Settings) -> list[str]:
    """Lines that import mpbil and define `func` and `bounds`."""
    landscape = landscape_of(settings)
    func = f"mpbil.FUNCTIONS[{settings.function!r}].func"
    if not landscape.known:
        func = f"mpbil.parse_formula({settings.formula!r})"
    return ["import mpbil", "", f"func = {func}", f"bounds = {list(landscape.bounds)!r}"]


def search_call(settings: Settings, name: str, *arguments: str, **keywords: object) -> str:
    keywords = {"vectorized": True, **keywords}
    if landscape_of(settings).sign < 0:
        keywords["maximise"] = True
    parts = ["func", *arguments, "bounds", *(f"{key}={value!r}" for key, value in keywords.items())]
    return f"mpbil.{name}(\n" + "".join(f"    {part},\n" for part in parts) + ")"


def script_of(settings: Settings, lines: Callable[[], list[str]]) -> Callable[[], str] | None:
    """A notebook's own function cannot be written out, so it has no script."""
    if isinstance(settings.formula, Python):
        return None
    return lambda: "\n".join([*preamble(settings), *lines(), ""])
