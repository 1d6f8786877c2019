"""Each formula gives the function that its author meant, or a message with the cure."""

import math
import pickle
import re
from functools import partial
from math import cos, e, exp, log, pi, sin, sqrt

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import rosen

from mpbil import InputError
from mpbil.inputs.formula import parse_bit_formula, parse_equations, parse_formula, parse_rule

x, y, z = 0.7, -1.3, 2.1

MEANT = {
    "x^2 + y^2": x**2 + y**2,
    "x**2 + Y**2 + X": x**2 + y**2 + x,
    "x² + y³ + x⁻¹ + eˣ": x**2 + y**3 + 1 / x + exp(x),
    "-x^2": -(x**2),
    "2^-x^2": 2 ** -(x**2),
    "2^3^x": 2 ** (3**x),
    "x^2/3": x**2 / 3,
    "x^4 - x^5": x**4 - x**5,
    "x - y - z": x - y - z,
    "x/y/z*2": x / y / z * 2,
    "x*-y - -1": -x * y + 1,
    "x1 + 2*x2": x + 2 * y,
    "x_2 - X1 + x₃": y - x + z,
    "x[0] - x[1]^2": x - y**2,
    "x(1) - x(2).^2;": x - y**2,
    "x1x2": x * y,
    "sen(x) + tg(y) + raiz(z)": sin(x) + math.tan(y) + sqrt(z),
    "arcsen(x) + senh(y) + máx(x; 0,9)": math.asin(x) + math.sinh(y) + 0.9,
    "ln(x) + log(x) + log10(x) + log₂(x)": 2 * log(x) + math.log10(x) + math.log2(x),
    "np.cos(x) + math.pi + numpy.exp(y)": cos(x) + pi + exp(y),
    "SIN(PI*X)": sin(pi * x),
    "π − x × y ÷ 2·z": pi - x * y / 2 * z,
    "𝑥^2 + 𝜋": x**2 + pi,
    r"\sin\left(2\pi x_{1}\right) \cdot x_2^{2}": sin(2 * pi * x) * y**2,
    "|x| + 2|y|": abs(x) + 2 * abs(y),
    "||x| - |y||": abs(abs(x) - abs(y)),
    "|x||y|": abs(x * y),
    "|1 - (2|x| + y)|": abs(1 - (2 * x + y)),
    "2x + 3xy": 2 * x + 3 * x * y,
    "x(y+1)": x * (y + 1),
    "(x+1)(x-1)y": (x + 1) * (x - 1) * y,
    "{[x + 1] * 2}": 2 * (x + 1),
    "x^2y + (x-1)^2(x+1)": x**2 * y + (x - 1) ** 2 * (x + 1),
    "1e-3x": 0.001 * x,
    "2e + x": 2 * e + x,
    "2e-x": 2 * e - x,
    "2e^x": 2 * exp(x),
    "xe^x sin(y)": x * exp(x) * sin(y),
    "2exp(x)": 2 * exp(x),
    "sin^2(x)": sin(x) ** 2,
    "cos²x + sin²y": cos(x) ** 2 + sin(y) ** 2,
    "sin(x)^2": sin(x) ** 2,
    "sin x cos y + 1": sin(x) * cos(y) + 1,
    "sin 2πx": sin(2 * pi * x),
    "xsinx * cos x^2": x * sin(x) * cos(x**2),
    "√x + √2*x + √(x+1)": sqrt(x) + sqrt(2) * x + sqrt(x + 1),
    "0,5x + sin(0,25*y)": 0.5 * x + sin(0.25 * y),
    "x*max(0,5)": 5 * x,
    "max(0,5*x)": 5 * x,
    "min(x, y, z) + hypot(x, y) + pow(z,2)": y + math.hypot(x, y) + z**2,
    "cot(x) + sec(x) + csc(x)": (cos(x) + 1) / sin(x) + 1 / cos(x),
    "mod(x, 0.5) + atan2(y, x) + floor(y)": 0.2 + math.atan2(y, x) - 2,
    "f(x, y) = x - y": x - y,
    "f(b, a) := b - a": x - y,
    "f(a, b) = ab + a(b + 1)": x * y + x * (y + 1),
    "f(x) = x[0] - x[1]": x - y,
    "z = x - y": x - y,
    "f(R, r, e) = R - r*e": x - y * z,
    "height - 2*width": x - 2 * y,
    "θ + sintheta": x + sin(x),
    "x\n + y\u00a0": x + y,
    "f = 1": 1,
    "x + y^(1/3) + y^(2/3) + y^(-1/3)": x - 1.3 ** (1 / 3) + 1.3 ** (2 / 3) - 1.3 ** (-1 / 3),
    "x + y^0.2 + pow(y, 3/5) + y^(4/7)": x - 1.3**0.2 - 1.3**0.6 + 1.3 ** (4 / 7),
    r"x + root(y, 5) + ∛y + \sqrt[3]{y} + y^⅓": x - 1.3**0.2 - 3 * 1.3 ** (1 / 3),
    "(-8)^(1/3) + x^(1 + 1/3)": -2 + x ** (4 / 3),
    "x*(x > 0) + (y >= 0) + (0 < x < 1) + (x = x)": x + 2,
    "if(x<y,1,0) + (x if y < 0 else 9) + clip(z,0,1)": x + 1,
}


@pytest.mark.parametrize("text", MEANT)
def test_gives_the_meant_function(text):
    formula = parse_formula(text)
    point = np.array([x, y, z][: formula.dims])
    assert formula(point) == pytest.approx(MEANT[text], rel=1e-12)
    assert formula(np.tile(point[:, None], 3)) == pytest.approx([MEANT[text]] * 3, rel=1e-12)


REFUSED = {
    "1/(2*x)": ["1/2x", "1/xy", "x/2(y+1)"],
    "e^(2*x)": ["e^2x", "e^-xy", "2^3x"],
    "x^(1/2)": ["x^1/2", "x^-1/2"],
    "sin(2*x)": ["sin 2*x", "sin x/2", "sin2(x)", "sine x"],
    "sqrt(2*x)": ["√2x"],
    "arcsin(x)": ["sin^-1(x)", "sin⁻¹(x)"],
    "abs(": ["|2|x|-1|", "|1 - 2|x| + y|", "|x", "(x", "x)", "(x]"],
    "Write 0.5 for one": ["max(x,0,5)"],
    "1.000 or 1000": ["1,000*x"],
    "ln(x)/ln(b)": ["log(x, 2)", "log(x^2,10)"],
    "as in sin(x)": ["sin(x, y)", "sin", "sin + x"],
    "as in log2(x)": ["log2x"],
    "as in max(x, y)": ["max(x)", "max x^2"],
    "as in pow(x, y)": ["pow(x, y, z)"],
    "a*b": ["a^2 + ab + b^2", "cost", "x squared", "wxyz + w", "inf"],
    "sinn is not a known function": ["sinn(x)"],
    "gamma*(...)": ["gamma(x)"],
    "np.sum is not": ["np.sum(x)"],
    "sign is missing": ["2 3", "2 x 3", "(x+1)2", "1.2.3", "x[-1]", "1 000"],
    "no x1": ["x2 + y2", "x0 + x2"],
    "f(x1, x3) =": ["x1 + x3"],
    "similar names": ["x + x2", "R - r"],
    "y is not among": ["f(x) = x + y"],
    "f(a, b, c, d) =": ["a + b + c + d + e"],
    "(a - b)^2": ["x^2 + y^2 = 1", "y = x + y", "f(x, x) = x", "f(pi) = 1", "x == 1"],
    "variable is missing": ["x +", "x // 2", "()", "f(x) ="],
    "Give one formula": ["x, y"],
    "cannot have": ["x!", "x.real", "__import__('os')", "x % 2", "3½", "x\x00", "\ud800"],
    "cannot stand alone": ["x > 0", "x^2 <= y"],
    "else is missing": ["x if y"],
    "too large": ["1e999"],
    "Type a formula": ["", " ", None, 3],
    "60 deep": ["(" * 3000 + "x" + ")" * 3000, "-" * 5000 + "x", "x" + "^x" * 3000],
    "limit is 10000": ["x+" * 5000 + "x"],
    "51 variables": ["+".join(f"x{index}" for index in range(51))],
}


@pytest.mark.parametrize("cure", REFUSED)
def test_refuses_with_the_cure(cure):
    for text in REFUSED[cure]:
        with pytest.raises(InputError, match=re.escape(cure)):
            parse_formula(text)


@pytest.mark.parametrize(
    ("text", "variables"),
    [
        ("z + a + y + x", ("x", "y", "z", "a")),
        ("y^2", ("y",)),
        ("f(x1, x2, x3) = x3 + x1", ("x1", "x2", "x3")),
        ("β + alpha", ("alpha", "beta")),
        ("7", ("x",)),
    ],
)
def test_order_of_variables(text, variables):
    assert parse_formula(text).variables == variables


def test_rosenbrock_in_fifty_variables_agrees_with_scipy():
    terms = [f"100(x{i + 1} - x{i}^2)^2 + (1 - x{i})^2" for i in range(1, 50)]
    formula = parse_formula(" + ".join(reversed(terms)))
    points = np.random.default_rng(0).uniform(-2, 2, (50, 7))
    assert formula(points) == pytest.approx(rosen(points))
    assert formula(points).tolist() == [formula(point) for point in points.T]


def test_the_longest_sum_and_the_deepest_nesting_work():
    assert parse_formula("x+" * 4999 + "x")([1]) == 5000
    assert parse_formula("abs(1*" * 59 + "x" + "+0)" * 59)([-2]) == 2


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("√x", np.nan),
        ("x^0.5", np.nan),
        ("x^(3/4)", np.nan),
        ("x^0.333", np.nan),
        ("x^pi", np.nan),
        ("1 + (√x > 1)", np.nan),
        ("1/0 + x", np.inf),
        ("9**9**9", np.inf),
    ],
)
def test_undefined_values_are_quiet(text, value):
    np.testing.assert_equal(parse_formula(text)([-1]), value)
    np.testing.assert_equal(parse_formula(text)([[-1, -1]]), [value, value])


def test_never_returns_or_changes_the_callers_array():
    points = np.ones((1, 3))
    assert not np.shares_memory(parse_formula("x")(points), points)


def test_a_point_of_the_wrong_size_is_refused():
    with pytest.raises(InputError, match="2 entries, not 3"):
        parse_formula("x + y")([1, 2, 3])


def test_pickles_and_hashes_by_text():
    formula = parse_formula("x^2")
    copy = pickle.loads(pickle.dumps(formula))
    assert {formula, copy} == {parse_formula("x^2")} != {parse_formula("x^3")}
    assert copy([3]) == 9


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("-x^2 + (-x)^2", r"-x^{2} + \left(-x\right)^{2}"),
        ("x - (y - z)", r"x - \left(y - z\right)"),
        ("(x^2)^3", r"\left(x^{2}\right)^{3}"),
        ("(x+1)/(2y)*z", r"\frac{x + 1}{2 \, y} \cdot z"),
        ("2*(1/3)*4", r"2 \cdot \frac{1}{3} \cdot 4"),
        ("x*-y", r"x \, \left(-y\right)"),
        ("1e-7^x", r"\left(1 \times 10^{-7}\right)^{x}"),
        ("log|θ1|", r"\operatorname{ln}\left(\left|\theta_{1}\right|\right)"),
        ("√top_speed", r"\sqrt{\textit{top\_speed}}"),
    ],
)
def test_latex_shows_the_reading(text, latex):
    assert parse_formula(text).latex == latex


PIECES = [*"xyzeπθa0125+-*/^()[]{}|,;.=_ ²⁻√\\$", "sin", "max", "log", "x1", "np.", "f(x)", "width"]
PIECES += ["<", "==", " or ", "!", " if ", " else ", "root", "clip", "sum(x)", "\n", "p", "#"]


@settings(derandomize=True, max_examples=500, deadline=None, database=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join) | st.text(max_size=20))
def test_any_text_gives_a_function_or_an_input_error(text):
    for parse in (
        parse_formula,
        parse_equations,
        parse_bit_formula,
        partial(parse_rule, variables="p"),
    ):
        try:
            formula = parse(text)
        except InputError as error:
            assert str(error).isprintable()
            continue
        assert formula(np.full((formula.dims,) * 2, 0.5)).shape[-1] == formula.dims
        assert formula.latex.count("{") == formula.latex.count("}")
        assert formula.latex.count(r"\left") == formula.latex.count(r"\right")


def _expressions(parts):
    joined = st.tuples(parts, st.sampled_from(["+", "-", "*", "/", "**"]), parts).map(" ".join)
    return joined | parts.map("({})".format) | parts.map("-{}".format) | parts.map("abs({})".format)


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.recursive(st.sampled_from(["x", "y", "z"]), _expressions, max_leaves=8))
def test_precedence_is_pythons(text):
    point = np.array([0.7, 1.3, 2.1])
    with np.errstate(all="ignore"):
        expected = eval(text, dict(zip("xyz", point, strict=True)))
    assert parse_formula(f"f(x, y, z) = {text}")(point) == pytest.approx(expected, nan_ok=True)
