"""What one run measured, and that as a flat record. docs/results.md describes each field."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from mpbil.experiments.trials import Cell, Trial


@dataclass(frozen=True)
class Row:
    """Two rows are equal when they agree in everything but `seconds`."""

    trial: Trial
    found: int  # targets found exactly, or global minima to a thousandth of the box
    total: int
    nfev: int
    nit: int
    best: float
    stop: str
    seconds: float = field(compare=False)  # of one thread's CPU

    # Binary problems.
    found_at: tuple[int, ...] | None = None  # the evaluation that first met each target, ascending
    construction: str | None = None
    closest_pair: int | None = None
    farthest_pair: int | None = None
    mean_distance: float | None = None
    mean_ones: float | None = None
    ones_error: float | None = None  # the standard error of `mean_ones`
    sample_ones: float | None = None  # `mean_ones` of a random 70% of the targets, for the Z test

    # Multi-PBIL.
    models: int | None = None
    eliminated: tuple[int, ...] | None = None  # models, in each quarter of the run's generations

    # Functions: an entry for each known minimum, from the answer nearest to it.
    answers: tuple[tuple[float, ...], ...] | None = None
    errors: tuple[float, ...] | None = None
    extra: int | None = None  # answers that are no global minimum

    def record(self) -> dict[str, object]:
        measured = {name: value for name in _MEASURES if (value := getattr(self, name)) is not None}
        return self.trial.record() | measured

    @staticmethod
    def from_record(record: Mapping[str, Any]) -> Row:
        """From parsed JSON, which may hold anything: the caller catches what that raises."""
        problem = record.get("function") or Cell(*(record[part.name] for part in fields(Cell)))
        trial = Trial(record["method"], problem, record["seed"], record["options"])
        return Row(trial, **{name: _frozen(record[name]) for name in _MEASURES if name in record})


_MEASURES = [measure.name for measure in fields(Row)[1:]]


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value
