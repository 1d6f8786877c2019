import json
import subprocess
import sys
import time

import joblib
import pytest

from mpbil import InputError
from mpbil.cli import main
from mpbil.experiments import grid, paper_runs, read_rows, run_experiment, run_trial

SMALL = {"n_bits": 24, "n_targets": (2, 3), "min_distance": 6}
QUICK = {"options": {"population": 30}}
TRIALS = grid("repaired", **SMALL, **QUICK, runs=3)


@pytest.fixture(scope="module")
def expected():
    return [run_trial(trial) for trial in TRIALS]


def lines(folder):
    return (folder / "repaired.jsonl").read_bytes().splitlines(keepends=True)


def test_workers_change_nothing(expected, tmp_path):
    paper = paper_runs(runs=1)
    rows = run_experiment(TRIALS + paper, tmp_path, workers=2)
    assert rows == expected + [run_trial(trial) for trial in paper]
    assert set(read_rows(tmp_path)) == set(rows)


def test_the_same_call_and_the_command_run_on_a_dask_cluster(expected, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    # Dask would find this computer's address by opening a socket toward a public one.
    monkeypatch.setattr("distributed.utils._get_ip", lambda *_, **__: "127.0.0.1")
    local = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None}
    local["scheduler_kwargs"] = {"dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(
        n_workers=2, processes=False, threads_per_worker=1, **local
    ) as cluster:
        with distributed.Client(cluster), joblib.parallel_config(backend="dask"):
            assert run_experiment(TRIALS, tmp_path) == expected
        by_call = sum(worker.state.executed_count for worker in cluster.workers.values())
        words = "--methods minima_paper --functions branin --runs 2 --dask"
        assert (
            main(["reproduce", *words.split(), cluster.scheduler_address, f"--out={tmp_path}"]) == 0
        )
        in_all = sum(worker.state.executed_count for worker in cluster.workers.values())
    assert (by_call, in_all) == (len(TRIALS), len(TRIALS) + 2)


def test_rows_are_on_disk_as_they_finish_and_are_not_run_again(expected, tmp_path):
    def interrupt(rows):
        if len(read_rows(tmp_path)) == 4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_experiment(TRIALS, tmp_path, workers=1, progress=interrupt)
    before, reports = lines(tmp_path), []
    assert run_experiment(TRIALS, tmp_path, workers=1, progress=reports.append) == expected
    assert [len(rows) for rows in reports] == [4, 1, 1]
    assert lines(tmp_path)[:5] == before and len(lines(tmp_path)) == 1 + len(TRIALS)


def test_a_file_cut_anywhere_resumes_with_nothing_lost_or_doubled(expected, tmp_path):
    run_experiment(TRIALS[:2], tmp_path, workers=1)
    header, first, second = lines(tmp_path)
    whole = header + first + second
    ends = len(header), len(header + first), len(whole)
    for size in (0, 9, *(end + offset for end in ends for offset in (-1, 0, 1))):
        (tmp_path / "repaired.jsonl").write_bytes(whole[:size])
        assert run_experiment(TRIALS[:2], tmp_path, workers=1) == expected[:2]
        assert [json.loads(line).get("seed") for line in lines(tmp_path)] == [None, 0, 1]


def test_a_killed_process_resumes(tmp_path):
    script = (
        "import sys; from mpbil.experiments import grid, run_experiment;"
        f"run_experiment(grid('repaired', **{SMALL | QUICK}, runs=5000), sys.argv[1], workers=1)"
    )
    with subprocess.Popen([sys.executable, "-c", script, tmp_path]) as process:
        while process.poll() is None and len(read_rows(tmp_path)) < 3:
            time.sleep(0.02)
        process.kill()
    saved = read_rows(tmp_path)
    trials = grid("repaired", **SMALL, **QUICK, runs=len(saved) // 2 + 2)
    rows = run_experiment(trials, tmp_path, workers=1)
    assert len(saved) >= 3 and rows == [run_trial(trial) for trial in trials]
    assert len(lines(tmp_path)) == 1 + len(trials)


def test_workers_end_with_their_caller_in_the_middle_of_a_run():
    script = (
        "from mpbil.experiments import grid, run_experiment;"
        f"quick = grid('repaired', **{SMALL | QUICK}, runs=1);"
        "run_experiment(quick + grid('as_printed', n_bits=1000, runs=1), workers=2,"
        " progress=lambda rows: rows and print(flush=True))"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as process:
        assert process.stdout.readline()
        process.terminate()
        process.communicate(timeout=15)  # The output stays open for as long as any worker lives.


def test_a_rule_of_one_s_own_runs_but_cannot_be_saved(tmp_path):
    still = {"options": {"population": 30, "generations": 5, "update": lambda p, winner, alpha: p}}
    trials = grid("repaired", **SMALL, **still, runs=1)
    assert [row.found for row in run_experiment(trials, workers=1)] == [0, 0]
    with pytest.raises(InputError, match="update is a function"):
        run_experiment(trials, tmp_path, workers=1)


def test_an_experiment_can_grow_and_a_repeated_trial_runs_once(expected, tmp_path):
    run_experiment(TRIALS[:1], tmp_path, workers=1)
    assert run_experiment(TRIALS + TRIALS, tmp_path, workers=1) == expected
    assert len(lines(tmp_path)) == 1 + len(TRIALS)


@pytest.mark.parametrize(
    "change", [{"options": {"population": 50}}, {"layout": "uniform"}, {"seed": 1}, {"n_bits": 25}]
)
def test_other_settings_are_refused_and_nothing_is_written(change, tmp_path):
    run_experiment(TRIALS[:1], tmp_path, workers=1)
    before = lines(tmp_path)
    with pytest.raises(InputError, match="other settings"):
        run_experiment(
            grid(("as_printed", "repaired"), **SMALL | QUICK | change), tmp_path, workers=1
        )
    assert lines(tmp_path) == before and len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (b'"samples":', b'"samples":1', "a version"),
        (b'"nfev":', b'"nfev":1', "a version"),
        (b'"format":1', b'"format":2', "Line 1"),
        (b'"found":', b'"fond":', "Line 2"),
        (b'"seed":0', b'"seed":\xff', "Line 2"),
    ],
)
def test_rows_of_another_engine_or_format_are_refused(old, new, message, tmp_path):
    run_experiment(TRIALS[:1], tmp_path, workers=1)
    (tmp_path / "repaired.jsonl").write_bytes(b"".join(lines(tmp_path)).replace(old, new))
    with pytest.raises(InputError, match=message):
        run_experiment(TRIALS, tmp_path, workers=1)
