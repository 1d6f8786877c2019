"""Rules that students type: what the engine gets, what is shown, and the paired comparison."""

import numpy as np
import pytest

import mpbil
from viz.knob import Python
from viz.rules import RULES, is_own, rule_latex, rule_options
from viz.runs.rule_trials import PairedTrial, verdict
from viz.settings import Settings
from viz.text import LANGUAGES, Text

TYPED = [key for key, operator in RULES.items() if operator.original]
POINTS = [0, 1, 2.5, 7, 8]


class Typed:
    """Stands in for the settings of any stage."""

    def __init__(self, key, written):
        setattr(self, key, written)


def outcome(key, **rule):
    if key == "kernel_rule":
        return next(mpbil.spectral_clustering_steps(POINTS, sigma=2, **rule)).weights
    search = mpbil.pbil_steps if key == "update_rule" else mpbil.sharing_ga_steps
    *_, last = search(lambda bits: bits.sum(axis=-1), 12, generations=4, rng=0, **rule)
    arrays = [value for value in vars(last).values() if isinstance(value, np.ndarray)]
    return np.concatenate([array.ravel() for array in arrays])


@pytest.mark.parametrize("key", TYPED)
def test_the_starting_text_is_the_engine_s_own_rule(key):
    retyped = rule_options(Typed(key, f"({RULES[key].original})"), key)
    assert retyped
    np.testing.assert_allclose(outcome(key, **retyped), outcome(key))
    assert not any(is_own(Typed(key, text), key) for text in (None, " ", RULES[key].original))


@pytest.mark.parametrize("key", TYPED)
def test_each_idea_changes_the_run_and_a_script_repeats_it(key):
    for idea in RULES[key].ideas[:2]:
        rule = rule_options(Typed(key, idea), key)
        assert not np.array_equal(outcome(key, **rule), outcome(key))
        np.testing.assert_array_equal(outcome(key, **eval(repr(rule))), outcome(key, **rule))


@pytest.mark.parametrize(
    ("key", "text", "code", "where"),
    [
        ("kernel_rule", "1 - d/sigma", "own_rule_negative", "distance = 2.5, sigma = 2"),
        ("kernel_rule", "1/(d - 1)", "own_rule_undefined", "distance = 1"),
        ("update_rule", "3*p", "own_rule_no_probability", "p = 0.5"),
        ("kernel_rule", "__import__('os')", None, ""),
    ],
)
def test_a_rule_that_breaks_says_on_which_numbers(key, text, code, where):
    with pytest.raises(mpbil.InputError) as raised:
        outcome(key, **rule_options(Typed(key, text), key))
    assert code in (None, raised.value.code)
    assert where in str(raised.value)
    assert len({Text(lang).error(raised.value) for lang in LANGUAGES}) == len(LANGUAGES)


def test_a_notebook_s_function_reaches_the_engine_as_it_is():
    def box(distance, sigma):
        return distance < sigma

    settings = Settings(kernel_rule=Python(box))
    assert rule_options(settings, "kernel_rule") == {"kernel": box}
    assert rule_latex(settings, "kernel_rule").facts["function"] == "box"


def test_the_verdict_is_a_sign_test_in_which_a_broken_run_loses():
    own = [{"found": 3}] * 9 + [{"found": 2}] * 10 + [None]
    found = verdict([PairedTrial(seed, {"found": 2}, figures) for seed, figures in enumerate(own)])
    assert (found.wins, found.ties, found.losses, found.broken) == (9, 10, 1, 1)
    assert found.chance == pytest.approx(2 * (1 + 10) / 2**10)
