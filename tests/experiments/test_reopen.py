from urllib.parse import parse_qsl, urlsplit

import pytest

from mpbil.experiments import METHODS, Cell, Trial, run_trial, shipped_rows, subsets
from viz.knobs.results import SWEPT
from viz.links import read_link
from viz.results.live import live_rows, sweep_trials
from viz.results.reopen import address_of, runs_csv
from viz.runs.race import race
from viz.settings import Settings
from viz.stages import STAGES

SMALL = Cell(24, 3, 6, "clustered")


def follow(trial):
    address = urlsplit(address_of(trial))
    link, dropped = read_link(dict(parse_qsl(address.query)))
    assert not dropped
    return STAGES[address.path], link.settings


def assert_plays(row):
    stage, settings = follow(row.trial)
    facts = stage.scene(settings).facts
    assert (facts["found"], facts["evaluations"]) == (row.found, row.nfev)
    assert facts.get("models") == row.models


@pytest.mark.parametrize(
    "trial",
    [
        Trial("as_printed", SMALL, 1, {"generations": 2, "population": 20}),
        Trial("ga_as_printed", SMALL, 2, {"sigma": 0.4, "generations": 9}),
        Trial("minima_adaptive", "branin", 1),  # not a shipped row: its count depends on the CPU
        Trial("minima_paper", "four_wells_5d", 3, {"k": None, "step": 0.1, "pattern_moves": False}),
    ],
    ids=lambda trial: trial.method,
)
def test_a_row_with_options_plays_with_its_numbers(trial):
    assert_plays(run_trial(trial))


@pytest.mark.parametrize("method", ["adaptive", "repaired", "minima_paper"])
def test_a_shipped_row_plays_with_its_numbers(method):
    assert_plays(min(shipped_rows(method), key=lambda row: row.seconds))


@pytest.mark.parametrize("swept", SWEPT)
def test_each_default_sweep_starts_from_the_visitor_s_run(swept):
    values = getattr(Settings(), f"sweep_{swept}").split()
    trials = sweep_trials(Settings(swept=swept, seed=40))
    assert [trial.seed for trial in trials] == [*range(40, 50)] * len(values)
    (row,) = live_rows(trials[21:22])
    stage, _ = follow(row.trial)
    own = read_link({"seed": "41", swept: values[2]})[0].settings
    assert stage.scene(own).facts["evaluations"] == row.nfev
    assert_plays(row)


def test_the_climber_s_row_is_its_curve_in_the_race():
    row = run_trial(Trial("hill_climb", SMALL, 5, {"restarts": 400}))
    stage, settings = follow(row.trial)
    climber = race(settings)["climber"]
    assert stage.page == "sharing_ga" and tuple(sorted(climber.found_at)) == row.found_at


def test_a_sweep_keeps_the_visitor_s_own_rule():
    chosen = {"swept": "ga_sigma", "sweep_ga_sigma": "0.2 0.4", "sweep_runs": 2, "n_bits": 24}
    plain, own = (
        live_rows(sweep_trials(Settings(**chosen, ga_generations=40, sharing_rule=rule)))
        for rule in (None, "d < 1")
    )
    assert [row.found_at for row in plain] != [row.found_at for row in own]
    assert "d < 1" in runs_csv(own)


def test_every_shipped_trial_has_a_link_and_one_beyond_the_app_has_none():
    trials = {trial.unseeded for trial in subsets.shipped()}
    assert {trial.method for trial in trials if address_of(trial)} == set(METHODS)
    assert all(map(address_of, trials))
    assert address_of(Trial("adaptive", Cell(2000, 3, 6))) is None
    assert address_of(Trial("repaired", SMALL, 0, {"patience": 5})) is None
