from math import pi, sqrt

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mpbil import InputError
from mpbil.inputs import parse_bounds


@pytest.mark.parametrize(
    "bounds",
    [
        *["-5 5", "−5  +5", "-5,5", "[-5, 5]", "(-5;5)", "[-5,5]²", "-5..5", "-5 to 5", "-5:5"],
        *["-5 5\n-5 5", "[-5,5] [-5,5]", "[(-5, 5), (-5, 5)]", "[-5, 5] × [-5, 5]", "-5e0 10 / 2"],
        *[(-5, 5), [(-5, 5)], [(-5, 5), (-5, 5)], [-5, 5, -5, 5]],
    ],
)
def test_spellings_of_one_box(bounds):
    assert parse_bounds(bounds, 2) == ((-5, 5), (-5, 5))


@pytest.mark.parametrize(
    ("text", "box"),
    [
        ("-pi 2π", [(-pi, 2 * pi)]),
        ("[-sqrt(2), pi/2]", [(-sqrt(2), pi / 2)]),
        ("-1e-3 10^3", [(-0.001, 1000)]),
        ("-1,5 2,5", [(-1.5, 2.5)]),
        ("0 0,5", [(0, 0.5), (0, 0.5)]),
        ("[-1,5; 2,5] [0; 1]", [(-1.5, 2.5), (0, 1)]),
        ("1 1; 0 2", [(1, 1), (0, 2)]),
    ],
)
def test_values(text, box):
    assert list(parse_bounds(text, len(box))) == box


@pytest.mark.parametrize(
    ("bounds", "dims", "words"),
    [
        ("-1,5 2,5", 2, "Write -1.5 for one"),
        ("-5,5 0,10", 3, "Write -5.5 for one"),
        ("0 1,000", 1, "1.000 or 1000"),
        ("0-10 0-5", 2, "0-10"),
        ("0 1 2", 2, "3 numbers"),
        ("0 1 0 1", 3, "3 pairs"),
        ("", 2, "0 numbers"),
        ("0 x", 1, "“x”"),
        ("-inf inf", 1, "finite"),
        ([[0, 1], [2]], 2, "cannot be read"),
        ([[0, 0, 0], [1, 1, 1]], 3, "cannot be read"),
    ],
)
def test_refusals(bounds, dims, words):
    with pytest.raises(InputError, match=words):
        parse_bounds(bounds, dims)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.text("0159-.,;e π/^[]()x=", max_size=14), st.integers(1, 3))
def test_any_text_gives_a_box_or_an_input_error(text, dims):
    try:
        box = parse_bounds(text, dims)
    except InputError:
        return
    assert len(box) == dims
    assert all(low <= high for low, high in box)
