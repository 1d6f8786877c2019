import pytest

import mpbil


@pytest.mark.parametrize("layout", ["spread", "uniform", "clustered"])
@pytest.mark.parametrize("steps", [mpbil.pbil_steps, mpbil.sharing_ga_steps])
def test_a_search_with_the_targets_own_seed_does_not_start_on_them(layout, steps):
    targets = mpbil.simulate_targets(10, 100, 10, layout, rng=0)
    assert next(steps(targets, 100, optimum=100, rng=0)).fitness.max() < 80
