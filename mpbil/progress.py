"""The keywords `callback` and `disp`, for any run of steps."""

import math
import time
from collections.abc import Callable, Generator
from contextlib import closing, nullcontext
from dataclasses import replace
from typing import Any

import numpy as np
lazy from tqdm.auto import tqdm

from mpbil.core import Result
from mpbil.errors import InputError

type Callback = Callable[[Any], object]

_REDRAW_SECONDS = 0.1
_RUNNING = "The run is still going."
_STOPPED = "The callback stopped the run."


def follow[Step, Outcome: Result](
    steps: Generator[Step, None, Outcome],
    so_far: Callable[[], Outcome],
    *,
    callback: Callback | None = None,
    disp: bool = False,
    maxfev: int | None = None,
) -> Generator[Step, None, Outcome]:
    """The same steps, with `callback(result so far)` after each, and a progress bar if `disp`.

    `so_far` must draw no random number and spend no evaluation; its `success`, `stop` and `message`
    are replaced. A callback ends the run by raising StopIteration or returning True, as in scipy.
    """
    if callback is not None and not callable(callback):
        raise InputError(
            "callback_not_callable",
            "callback must be a function that takes the result so far, not {value}.",
            value=type(callback).__name__,
        )
    return _followed(steps, so_far, callback, disp, maxfev) if disp or callback else steps


def _followed[Step, Outcome: Result](
    steps: Generator[Step, None, Outcome],
    so_far: Callable[[], Outcome],
    callback: Callback | None,
    disp: bool,
    maxfev: int | None,
) -> Generator[Step, None, Outcome]:
    drawn = -math.inf
    with closing(steps), tqdm(total=maxfev, unit=" evaluations") if disp else nullcontext() as bar:
        while True:
            try:
                step = next(steps)
            except StopIteration as end:
                outcome: Outcome = end.value
                break
            yield step
            if disp and time.monotonic() - drawn >= _REDRAW_SECONDS:
                _draw(bar, so_far())
                drawn = time.monotonic()
            if callback:
                outcome = replace(so_far(), success=False, stop="running", message=_RUNNING)
                if _asks_to_stop(callback, outcome):
                    outcome = replace(outcome, stop="callback", message=_STOPPED)
                    break
        if disp:
            _draw(bar, outcome)
    return outcome


def _asks_to_stop(callback: Callback, result: Result) -> bool:
    try:
        answer = callback(result)
    except StopIteration:
        return True
    return isinstance(answer, bool | np.bool_) and bool(answer)


def _draw(bar: Any, result: Result) -> None:
    bar.set_postfix_str(f"found {len(result.xl):,}, best {result.fun:.6g}", refresh=False)
    bar.update(result.nfev - bar.n)
