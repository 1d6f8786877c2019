"""rows_v1 was written by the first release, whose `repaired` and adaptive presets were others."""

import json
import shutil
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

import pytest

from mpbil import InputError
from mpbil.experiments import grid, read_rows, run_experiment, run_trial, summarise, summary_record
from viz.links import read_link
from viz.results.reopen import address_of, trial_of

OLD = Path(__file__).with_name("rows_v1")
SIZE = {"n_bits": 24, "n_targets": 3, "min_distance": 6}


def test_every_field_loads_and_every_method_is_summarised():
    for file in OLD.iterdir():
        saved = [json.loads(line) for line in file.read_text().splitlines()[1:]]
        loaded = [json.loads(json.dumps(row.record())) for row in read_rows(OLD, [file.stem])]
        for before, now in zip(saved, loaded, strict=True):
            assert now["options"].items() >= before["options"].items()
            assert now | {"options": None} == before | {"options": None}
    records = [summary_record(summary) for summary in summarise(read_rows(OLD))]
    assert {record["method"] for record in records} == {file.stem for file in OLD.iterdir()}


@pytest.mark.parametrize("row", read_rows(OLD), ids=lambda row: row.trial.method)
def test_a_link_reopens_a_taught_run_and_an_adaptive_one_s_problem(row):
    link, dropped = read_link(dict(parse_qsl(urlsplit(address_of(row.trial)).query)))
    again = run_trial(trial_of(link.settings, row.trial.optimiser))
    assert not dropped and (again.trial.problem, again.found) == (row.trial.problem, row.found)
    if not row.trial.is_adaptive:
        assert (again.nfev, again.found_at, again.models) == (row.nfev, row.found_at, row.models)


def test_an_old_repaired_row_names_its_first_population():
    options = [row.trial.options for row in read_rows(OLD, ["repaired"])]
    assert options == [{"first_population": "uniform_density"}] * 2


def test_a_changed_preset_cannot_add_to_them(tmp_path):
    folder = shutil.copytree(OLD, tmp_path / "rows")
    with pytest.raises(InputError, match="a version"):
        run_experiment(grid("repaired", **SIZE, runs=3), folder, workers=1)
    assert read_rows(folder) == read_rows(OLD)


def test_a_setting_that_the_file_does_not_know_leaves_it_valid(tmp_path):
    file = shutil.copytree(OLD, tmp_path / "rows") / "ga_as_printed.jsonl"
    file.write_text(file.read_text().replace('"tournament_size":2,', ""))
    trials = grid("ga_as_printed", **SIZE, runs=3, options={"generations": 20})
    rows = run_experiment(trials, file.parent, workers=1)
    assert rows[:2] == read_rows(OLD, ["ga_as_printed"]) and len(file.read_text().splitlines()) == 4
