"""The numbers that a chapter quotes come from its studies. These hold the claims around them."""

import math
import re
from functools import cache

import numpy as np
import pytest
from scipy.sparse.csgraph import laplacian

import mpbil
from mpbil.binary import learn
from mpbil.binary._support.objective import Objective
from mpbil.binary.hill_climb import climb
from mpbil.evidence import estimate_unseen
from mpbil.problems.pictures import ICONS, Pitted, pictures
from viz.chapters import STUDIES, chapter_html, facts_of, written
from viz.chapters.lecture1 import covered
from viz.chapters.lecture2 import CREASE
from viz.player.typeset import placeholders
from viz.text import LANGUAGES, Text

LECTURES = ("lecture1", "lecture2")
MATHS = r"\$[^$]+\$"
rng = np.random.default_rng(0)


class Quoted:
    def __getattr__(self, name):
        study, fact = name.split("_", 1)
        return facts_of(study)[fact]


@cache
def outline(lecture, lang):
    """What each block shows and quotes."""
    blocks = written(lecture, lang)
    return [(re.findall(r"^::: \w+|^#+", block), placeholders(block)) for block in blocks]


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("lecture", LECTURES)
def test_a_chapter_is_whole_in_each_language(lecture, lang):
    prose = re.sub(MATHS, "x", " ".join(written(lecture, lang)))
    assert 2000 <= len(re.findall(r"\S*\w\S*", prose)) <= 3000
    assert outline(lecture, lang) == outline(lecture, "en")
    text = "".join(
        re.findall(r"<article>(.*?)</article>", chapter_html(lecture, Text(lang)), re.DOTALL)
    )
    assert not re.search(r"[\\{}$]|\[\[", text)


@pytest.mark.parametrize("lecture", LECTURES)
def test_the_portuguese_has_its_own_words_and_the_same_formulas(lecture):
    def formulas(block):
        return sorted(re.sub(r"\\text\{.*?\}", "", each) for each in re.findall(MATHS, block))

    def words(block):
        return set(re.findall(r"[a-z]{3,}", re.sub(rf"{MATHS}|\{{.*?\}}|^::: \w+", "", block)))

    *blocks, _source = zip(written(lecture, "en"), written(lecture, "pt"), strict=True)
    for english, portuguese in blocks:
        assert formulas(portuguese) == formulas(english)
        assert portuguese.count("|") == english.count("|")  # the buttons
        assert len(words(portuguese) & words(english)) <= len(words(english)) / 2


def test_every_study_is_shown():
    heads = [head for name in LECTURES for heads, _ in outline(name, "en") for head in heads]
    assert sorted(head[4:] for head in heads if head[0] == ":") == sorted(STUDIES)


def test_the_runs_bear_out_chapter_1():
    said = Quoted()
    assert said.hills_n_targets == 5
    assert said.hills_n_bits == 64
    assert said.pbil_found == 1
    assert max(said.rates_hasty_best, said.rates_slow_best) < said.rates_usual_best == 64
    assert said.wall_models > said.wall_found == 5
    assert said.wall_eliminated == 0
    assert abs(said.coupons_theory100 - said.coupons_tables100) < 3
    assert said.coupons_tables1000 > said.coupons_theory1000 + 5
    assert round(said.coupons_all5, 3) == 11.417
    assert abs(said.coupons_all100 - 100 * (4.605 + 0.58)) < 1
    assert 0.1 < said.founders_with - said.founders_without < 1
    assert abs(said.founders_without - said.coupons_five) < 0.2
    assert said.elimination_far_saved_percent > 20
    assert said.elimination_far_lost == 0
    assert said.elimination_near_closest < 64 * (1 - said.elimination_near_threshold)
    assert said.elimination_near_found < said.elimination_near_found_without
    assert said.niches_shared == [20, 40, 60]
    assert said.niches_unshared == [0, 0, 120]
    assert all(
        abs(n - 120 * h * h / 14) < 1 for n, h in zip(said.niches_squared, (1, 2, 3), strict=True)
    )
    assert said.sharing_right_sigma == 0.35
    assert said.sharing_large_sigma == 1
    assert max(said.sharing_large_found, said.sharing_random_found) < said.sharing_right_found
    assert said.race_smooth_winner == 2
    assert said.race_smooth_found_by_climber == 5
    assert said.race_smooth_lead > 10
    assert 1.5 < said.coupons_all5 * 64 / said.race_smooth_evaluations < 2.5
    assert said.race_pits_pits == 5
    assert said.race_pits_found_by_climber < said.race_pits_found_by_multi_pbil
    assert said.race_pits_found_by_ga < said.race_pits_found_by_multi_pbil
    assert said.thesis_as_printed_ours < 1
    assert round(said.thesis_reach, 2) == 0.63


def test_the_runs_bear_out_chapter_2():
    said = Quoted()
    assert said.descents_distinct == 1 < said.descents_starts
    assert (said.swarm_early_improvisations, said.swarm_long_improvisations) == (300, 20000)
    assert said.swarm_long_occupied < said.swarm_early_occupied == said.swarm_early_n_minima
    assert round(said.six_corner, 2) == 1.21
    assert 0 < said.six_triangle < 1e-4
    assert said.painted_blobs_zero_eigenvalues == 4
    assert said.painted_rings_dots == 2
    assert (said.widths_right_sigma, said.widths_narrow_sigma, said.widths_wide_sigma) == (
        0.1,
        0.01,
        0.5,
    )
    assert said.widths_wide_groups < said.widths_right_groups == 4 < said.widths_narrow_groups
    assert said.rays_dots == 0 < said.rays_rays
    assert (
        said.stuck_random_recovered
        < said.stuck_spread_recovered
        == said.stuck_random_true_groups
        == 12
    )
    assert said.stuck_rings_recovered == 0
    assert said.stuck_random_lucky < said.stuck_random_trials / 2
    assert said.crease_distinct == said.crease_starts
    assert said.whole_grid_missed == 0 < said.whole_turned_missed
    assert said.whole_turned_lost_groups == said.whole_turned_missed == said.whole_turned_local
    assert said.unseen_even_estimate == said.unseen_even_missing == 0
    assert 0 < said.unseen_uneven_estimate < said.unseen_uneven_missing


def test_drift_drains_doubt_as_derived():
    p, alpha = 0.3, 0.2
    on, off = learn(p, 1, alpha), learn(p, 0, alpha)
    assert p * on * (1 - on) + (1 - p) * off * (1 - off) == pytest.approx(
        (1 - alpha**2) * p * (1 - p)
    )
    m, q = 20, 0.35
    doubt = sum(q * (1 - q) * (q + d) * (1 - q - d) for d in (1 / m, -1 / m))
    assert doubt + (1 - 2 * q * (1 - q)) * q * (1 - q) == pytest.approx(
        (1 - 2 / m**2) * q * (1 - q)
    )


def test_about_one_climb_in_two_hundred_passes_the_pits():
    derived = math.prod(1 - (5 / 6) ** wrong for wrong in range(2, 26))
    assert derived == pytest.approx(1 / 200, rel=0.15)
    rng, target = np.random.default_rng(0), pictures(ICONS[0])
    pitted = Pitted(target, 5)
    starts = target.bits ^ (rng.random((24_000, 64)).argsort(axis=1) < 25)
    starts = starts[pitted(starts) == 64 - 25]  # in no pit
    _, fitness, _ = climb(Objective(pitted, 64, 64, None, 10**7), starts, rng)
    assert (fitness == 64).mean() == pytest.approx(derived, rel=0.5)


def test_the_coupon_formula_matches_a_simulation():
    draws = rng.integers(100, size=(400, 170))
    assert np.mean([len(set(row)) for row in draws]) == pytest.approx(covered(170, 100), abs=0.6)
    assert math.factorial(12) / 12**12 < 1e-4


def test_the_laplacian_measures_variation_across_links():
    weights, x = mpbil.continuous.similarity(rng.random((7, 2)), 0.3), rng.normal(size=7)
    assert x @ laplacian(weights) @ x == pytest.approx((weights * (x[:, None] - x) ** 2).sum() / 2)


def test_hooke_jeeves_cannot_leave_its_start_on_the_crease():
    result = mpbil.hooke_jeeves(mpbil.parse_formula(CREASE), [4, 4], [(-5, 5)] * 2)
    assert result.x.tolist() == [4, 4]


def test_chaos_estimate_is_right_on_equal_valleys():
    hits = rng.poisson(1.5, 20_000)
    assert estimate_unseen(hits[hits > 0]) == pytest.approx((hits == 0).sum(), rel=0.05)
