"""Rows and summaries as CSV, with plain numbers for other programs to read."""

import csv
import io
import json
from collections.abc import Iterable, Mapping

from mpbil.experiments import published
from mpbil.experiments.statistics import Estimate, Summary
from mpbil.experiments.trials import Cell


def to_csv(records: Iterable[Mapping[str, object]]) -> str:
    """A column for every key that any record has. Lists and options are written as JSON."""
    cells = [{key: _cell(value) for key, value in record.items()} for record in records]
    text = io.StringIO()
    writer = csv.DictWriter(text, {key: None for row in cells for key in row}, lineterminator="\n")
    writer.writeheader()
    writer.writerows(cells)
    return text.getvalue()


def summary_record(summary: Summary) -> dict[str, object]:
    """Columns that start with `published_` are the thesis's; the others are measured."""
    trial, cell = summary.trial, summary.trial.problem
    record = {
        **trial.record(),
        "runs": summary.runs,
        "complete_runs": summary.complete,
        **_columns("success_percent", summary.success),
        **_columns("nfev", summary.nfev),
        **_columns("last_find", summary.last_find),
        **_columns("models", summary.models),
        "seconds_per_model": summary.seconds_per_model,
        "eliminated_percent": summary.eliminated_percent,
        "median_error": summary.median_error,
    }
    del record["seed"]
    if isinstance(cell, Cell):
        percent = published.success(trial.method, cell)
        record["published_success_percent"] = percent and round(percent)  # whole, as printed
        record["published_nfev"] = published.evaluations(trial.method, cell)
    return record


def _columns(name: str, estimate: Estimate | None) -> dict[str, float | None]:
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate or (None,) * 3, strict=True))


def _cell(value: object) -> object:
    return json.dumps(value, default=repr) if isinstance(value, Mapping | tuple) else value
