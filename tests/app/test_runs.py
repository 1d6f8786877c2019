import itertools
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from viz.runs import cache, fast_lane
from viz.runs.thinning import Thinner
from viz.ui.progress import Odometer


def test_a_call_that_many_make_at_once_is_computed_once():
    calls, together = [], threading.Barrier(8)

    @cache.shared
    def slow(number):
        calls.append(number)
        threading.Event().wait(0.05)
        return [number]

    def visit(number):
        together.wait()
        return slow(number % 2)

    assert list(ThreadPoolExecutor(8).map(visit, range(8))) == [[0], [1]] * 4
    assert sorted(calls) == [0, 1]


def test_the_cache_forgets_the_oldest_runs_to_stay_within_its_bytes():
    calls = []

    @cache.shared
    def large(number):
        calls.append(number)
        return np.zeros(int(0.4 * cache.CACHE_BYTES), dtype=np.uint8)

    for number in (1, 2, 1, 3, 1, 2):
        large(number)
    assert calls == [1, 2, 3, 2]


def test_an_abandoned_run_frees_its_place_in_the_queue(monkeypatch):
    monkeypatch.setattr(cache, "QUICK_SECONDS", 0)
    shares = []

    def leave(share):
        shares.append(share)
        raise KeyboardInterrupt

    token = cache.watcher.set(leave)
    for _ in range(5):  # more than the queue has places
        with pytest.raises(KeyboardInterrupt):
            cache.watch((step for step in itertools.count()), lambda _: None, lambda _: 0.25)
    cache.watcher.reset(token)
    assert shares == [0.25] * 5


def test_a_long_run_lets_short_ones_pass(monkeypatch):
    monkeypatch.setattr(cache, "QUICK_SECONDS", 0)
    monkeypatch.setattr(fast_lane, "PATIENCE_SECONDS", 600)
    started, passed = threading.Event(), threading.Event()

    def steps():
        started.set()
        yield passed.wait(20)

    @cache.shared
    def long():
        kept = []
        cache.watch(steps(), kept.append, lambda _: 0)
        return kept

    running = ThreadPoolExecutor(1).submit(long)
    started.wait()
    cache.shared(passed.set)()
    assert running.result() == [True]


@pytest.mark.parametrize("length", [0, 1, 20, 21, 1000])
def test_thinning_keeps_the_opening_the_end_and_even_steps_between(length):
    thinner = Thinner(lambda step: step, most=20, budget=10**9)
    for step in range(length):
        thinner.add(step)
    kept = thinner.finish()
    assert kept[:3] == list(range(length))[:3]
    assert kept[-1:] == list(range(length))[-1:]
    assert min(length, 10) <= len(kept) <= 21
    assert len(set(np.diff(kept[3:-1]))) <= 1


def test_thinning_keeps_to_its_bytes():
    thinner = Thinner(lambda _: np.zeros(10_000, dtype=np.uint8), most=1000, budget=200_000)
    for step in range(500):
        thinner.add(step)
    assert 10 <= len(thinner.finish()) <= 20


OVERSIZED = """
import resource
import mpbil
from viz.links import Link, read_link
from viz.settings import Settings
from viz.text import Text
from viz.walkthrough import player_data

held = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (held + 200 * 2**20,) * 2)
fifty = "+".join(f"x{axis}^2" for axis in range(1, 51))
page = lambda name, **knobs: lambda: player_data(name, Link(Settings(**knobs)), Text("en"))
for call in [
    page("evolution", n_bits=1000, preset="repaired", samples=500),
    page("pipeline", function="own", formula=fifty, improvisations=20000),
    page("pipeline", function="own", formula=fifty + "+x51"),
    page("kmeans", points="own", own_points="_".join(["1,2"] * 5001)),
    page("targets", layout="own", own_targets="01" * 600),
    lambda: mpbil.simulate_targets(10**6, 10**6, 5),
    lambda: mpbil.multi_pbil(sum, 20000, preset="repaired", samples=5000),
    lambda: mpbil.sharing_ga(sum, 100, population=10**7),
    lambda: mpbil.find_minima(sum, [(0, 1)] * 500, preset="paper", improvisations=2 * 10**6),
    lambda: mpbil.parse_formula("x+" * 10**6),
]:
    try:
        call()
        print("accepted")
    except mpbil.InputError as error:
        print(error.code)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="The memory cap is set the Linux way.")
def test_oversized_requests_are_refused_under_a_memory_cap():
    done = subprocess.run(
        [sys.executable, "-c", OVERSIZED],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
    )
    codes = done.stdout.split()
    assert (done.stderr, len(codes)) == ("", 10)
    assert "accepted" not in codes
    assert codes[:2] == ["run_too_large", "swarm_too_large"]


def test_the_bar_follows_one_run_and_gives_a_second_what_is_left():
    odometer, shown = Odometer(), []
    for share in (0.3, 0.25, 0.6, 0, 0.5, 1, 1):
        odometer.advance(share)
        shown.append(odometer.shown)
    assert shown == pytest.approx([0.3, 0.3, 0.6, 0.6, 0.8, 1, 1])


def test_a_long_queue_still_computes_one_at_a_time(monkeypatch):
    monkeypatch.setattr(fast_lane, "PATIENCE_SECONDS", 0.3)
    lane, inside, crowds = fast_lane.FastLane(), [], []

    def visit(_):
        with lane.one_turn():
            lane.take()
            inside.append(None)
            threading.Event().wait(0.02)
            crowds.append(len(inside))
            inside.pop()

    list(ThreadPoolExecutor(30).map(visit, range(30)))
    assert crowds == [1] * 30


def test_a_stuck_computation_holds_up_no_one(monkeypatch):
    monkeypatch.setattr(fast_lane, "PATIENCE_SECONDS", 0.05)
    started, passed = threading.Event(), threading.Event()
    stuck = cache.shared(lambda: started.set() or passed.wait(20))
    running = ThreadPoolExecutor(1).submit(stuck)
    started.wait()
    cache.shared(_set)(passed)
    assert running.result()


def _set(event):
    event.set()
