"""What every search shares: values of any real type, args, workers, callback, disp, evidence."""

import math
import sys
from decimal import Decimal
from fractions import Fraction
from xml.etree import ElementTree

import numpy as np
import pytest

from mpbil.core import Result, drain
from mpbil.errors import InputError
from mpbil.evidence import estimate_unseen
from mpbil.progress import follow
from mpbil.user_function import UserFunction

VALUES = [
    (3, 3.0),
    (True, 1.0),
    (np.True_, 1.0),
    (np.uint8(200), 200.0),
    (np.float16(0.5), 0.5),
    (np.longdouble(0.25), 0.25),
    (Fraction(1, 4), 0.25),
    (Decimal("1.5"), 1.5),
    (Decimal("NaN"), math.nan),
    (Decimal("-Infinity"), -math.inf),
    (10**30, 1e30),
    (-(10**400), -sys.float_info.max),
    (np.array(2.0), 2.0),
    (np.array([2]), 2.0),
    ([[2.0]], 2.0),
    (np.inf, math.inf),
    (np.ma.masked, math.nan),
    (np.ma.array([4], mask=[True]), math.nan),
    (np.ma.sqrt(np.array([-1.0])) + 1, math.nan),
]


def returning(answers, **keywords):
    function = UserFunction(lambda x: answers[int(x[0])], "point", **keywords)
    return function(np.arange(len(answers))[:, None])


def test_any_real_number_is_a_value_alone_or_mixed():
    answers, expected = zip(*VALUES, strict=True)
    np.testing.assert_array_equal(returning(answers), expected)
    for answer, value in VALUES:
        np.testing.assert_array_equal(returning([answer, answer]), [value, value])


@pytest.mark.parametrize("answer", [None, "1.5", 1j, np.complex64(1), [1, 2], [], {}])
def test_what_is_no_real_number_is_refused_and_shown(answer):
    with pytest.raises(InputError) as error:
        returning([1.0, answer])
    assert error.value.facts["value"] == repr(answer)


def test_masked_values_of_a_vectorised_function_are_nan():
    function = UserFunction(lambda x: np.ma.sqrt(x[0]) + 1, "columns")
    np.testing.assert_array_equal(function(np.array([[-1.0], [4.0]])), [math.nan, 3])


@pytest.mark.parametrize("layout", ["point", "columns"])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_vectors_come_one_a_row(layout, count):
    points = np.arange(2.0 * count).reshape(count, 2)
    function = UserFunction(lambda x: [x[1], x[0], x[0] + x[1]], layout, vector=True)
    np.testing.assert_array_equal(function(points), points @ [[0, 1, 1], [1, 0, 1]])


def test_a_function_may_reuse_its_buffer():
    buffer = np.zeros(2)
    function = UserFunction(lambda x: np.add(x, 1, out=buffer), "point", vector=True)
    np.testing.assert_array_equal(function(np.eye(2)), np.eye(2) + 1)


@pytest.mark.parametrize("workers", [2, map])
@pytest.mark.parametrize("layout", ["point", "columns"])
def test_workers_give_the_values_of_one_process(workers, layout):
    points = np.random.default_rng(0).random((7, 2))
    function = UserFunction(lambda x, a: a * x[0] - x[1], layout, args=3, workers=workers)
    np.testing.assert_array_equal(function(points), 3 * points[:, 0] - points[:, 1])


def test_the_estimate_of_unseen_optima_is_near_the_truth():
    rng = np.random.default_rng(0)
    hits = np.bincount(rng.integers(2000, size=3000), minlength=2000)
    assert estimate_unseen(hits[hits > 0]) == pytest.approx((hits == 0).sum(), rel=0.15)


def result_after(nfev):
    xl, facts = np.eye(30, dtype=bool), {"found_at": np.arange(30), "hits": np.full(30, 2)}
    return Result(xl[0], 1.0, xl, np.ones(30), nfev, 0, True, "done", "a <b> c", **facts)


def counted_run(**keywords):
    spent = []

    def steps():
        for step in range(5):
            spent.append(step)
            yield step
        return result_after(len(spent))

    return drain(follow(steps(), lambda: result_after(len(spent)), **keywords))


def test_a_callback_sees_every_step_and_may_stop_the_run():
    seen = []
    assert counted_run(callback=seen.append).success
    assert [(result.nfev, result.success) for result in seen] == [(n, False) for n in range(1, 6)]

    def stop_at_two(result):
        if result.nfev == 2:
            raise StopIteration

    for callback in (stop_at_two, lambda result: result.nfev == 2):
        stopped = counted_run(callback=callback)
        assert (stopped.nfev, stopped.success, stopped.stop) == (2, False, "callback")


def test_disp_draws_a_bar_that_ends_at_the_evaluations_spent(capsys):
    counted_run(disp=True, maxfev=10)
    assert "5/10" in capsys.readouterr().err


def test_a_notebook_gets_a_table_and_a_curve():
    page = ElementTree.fromstring(result_after(100)._repr_html_().replace("<br>", " "))
    assert "a <b> c" in "".join(page.itertext())
    assert page.find("svg") is not None
    assert [cell.text for cell in page.findall("table/tbody/tr")[3]][2:] == ["1", "3", "2"]
