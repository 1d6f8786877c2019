"""Systems of equations, formulas over bits, and rules."""

import itertools
import pickle

import numpy as np
import pytest

from mpbil import InputError
from mpbil.inputs.formula import parse_bit_formula, parse_equations, parse_rule

UPDATE = ("p", "winner", "alpha", "loser")
KERNEL = ("distance", "sigma")


def refusal(parse, *arguments):
    with pytest.raises(InputError) as caught:
        parse(*arguments)
    return caught.value.code


@pytest.mark.parametrize(
    "text",
    [
        "x^2 + y = 11\nx + y^2 = 7",
        "\r\nx² + y − 11  # the first\r\n\r\nx + y² == 7;\r\n",
        "x^2 + y = 11; x + y^2 = 7",
        "x^2 + y = 11,0, x = 7 - y^2",
        "f(b, a) =\nb^2 + a = 11\nb + a^2 = 7",
        "f1(x, y) = x^2 + y - 11\nf2(x, y) = x + y^2 - 7 = 0",
        "x[0]**2 + x[1] = 11\nx[0] + x[1]**2 = max(7; 0,5)",
    ],
)
def test_equations_give_their_residuals(text):
    system = parse_equations(text)
    assert system([3, 1]).tolist() == [-1, -3]
    assert system([[3, 3], [1, 2]]).tolist() == [[-1, 0], [-3, 0]]


def test_a_line_may_define_one_unknown_or_chain_several():
    assert parse_equations("y = x^2\nsin(x) = z = 1")([0, 2, 3]).tolist() == [2, -3, 2]


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("x + y = 1\nx >= 0", "formula_inequality"),
        ("1 = 1", "equations_empty"),
        ("# nothing", "equations_empty"),
        ("x =", "formula_missing_value"),
        ("x = 1\n" * 201, "equations_many"),
    ],
)
def test_refused_equations(text, code):
    assert refusal(parse_equations, text) == code


BITS = {
    "(x1 or not x2) + (x2 or x3)": lambda a, b, c: (a or not b) + (b or c),
    "(x1 | ~x2 | x3) & (!x1 || x2)": lambda a, b, c: (a or not b or c) and (not a or b),
    "(x₁ ∨ ¬x₂) ∧ x₃": lambda a, b, c: (a or not b) and c,
    "x1 or x2 and x3": lambda a, b, c: a or (b and c),
    "x1 xor x2 xor x3": lambda a, b, c: a ^ b ^ c,
    "(3x1 + 4x2 + 5x3) * (2x1 + 3x2 + 4x3 <= 5)": lambda a, b, c: (
        (3 * a + 4 * b + 5 * c) * (2 * a + 3 * b + 4 * c <= 5)
    ),
    "f(x) = 4 if sum(x) == 3 else 2 - sum(x)": lambda *x: 4 if sum(x) == 3 else 2 - sum(x),
    "x1 + ... + x3 = 2": lambda *x: sum(x) == 2,
    "2|x[0] - x[2]| + |x[1]|": lambda a, b, c: 2 * abs(a - c) + b,
    "(a or b) and not c": lambda a, b, c: (a or b) and not c,
    "x1 - x3": lambda a, _, c: a - c,
    "-x2": lambda _, b, __: -b,
}


@pytest.mark.parametrize("text", BITS)
def test_bit_formulas_agree_with_python_on_every_string(text):
    strings = list(itertools.product([0, 1], repeat=3))
    values = parse_bit_formula(text, 3)(np.array(strings, dtype=np.uint8))
    assert values.tolist() == [BITS[text](*string) for string in strings]


@pytest.mark.parametrize(
    ("text", "n_bits", "code"),
    [
        ("sum(x)", None, "formula_no_bits"),
        ("x^2", None, "formula_no_bits"),
        ("x1 + x5", 4, "formula_bit_count"),
        ("x1 or x2 + x3 or x4", None, "formula_ambiguous"),
        ("x1 ^ x2", None, "formula_ambiguous"),
        ("x1 + x3 + ... + x9", None, "formula_symbol"),
        ("2*x1 + ... + x9", None, "formula_symbol"),
        ("x99999999999", None, "whole_number"),
        ("(0 < " * 30 + "x1" + " < 2)" * 30, None, "formula_ambiguous"),
    ],
)
def test_refused_bit_formulas(text, n_bits, code):
    assert refusal(parse_bit_formula, text, n_bits) == code


@pytest.mark.parametrize(
    "text",
    [
        "(1 - alpha)*p + alpha*winner",
        "p ← (1 − α)p + αw",
        "p_i = p_i + a(Best_i - p_i)",
        "P' = P + alfa (vencedor - P)",
        "p += lr*(winner - p)",
    ],
)
def test_spellings_of_the_update(text):
    rule = parse_rule(text, UPDATE)
    assert rule.used == ("p", "winner", "alpha")
    assert rule([0.5, 0.25], np.array([True, False]), 0.5).tolist() == [0.75, 0.125]


@pytest.mark.parametrize(
    "text",
    ["max(0, 1 - d/σ)", "sh(d) = 1 - d_ij/σ_share if d < s else 0", "(1 - dist/sigma)(d < sigma)"],
)
def test_spellings_of_sharing(text):
    weights = parse_rule(text, KERNEL)(distance=[[0, 1], [2, 3]], sigma=2)
    assert weights.tolist() == [[1, 0.5], [0, 0]]


def test_a_constant_rule_has_the_shape_of_its_arguments():
    assert parse_rule("1", KERNEL)(np.zeros((2, 3)), 1).shape == (2, 3)


@pytest.mark.parametrize("text", ["p + x", "p + winer", "p*qq", "sigma"])
def test_a_rule_refuses_other_names(text):
    assert refusal(parse_rule, text, UPDATE) == "rule_unknown_name"


def test_a_rule_is_typeset_with_its_numbers():
    rule = parse_rule("2d^2/σ", KERNEL)
    assert rule.latex == r"\frac{2 \, d^{2}}{\sigma}"
    shown = rule.typeset({"distance": "0.50", "sigma": -1e-7}, paint=lambda _, x: f"<{x}>")
    assert shown == r"\frac{2 \cdot <0.50>^{2}}{<\left(-1 \times 10^{-7}\right)>}"


def test_each_kind_pickles():
    for typed in parse_rule("d", KERNEL), parse_bit_formula("x1", 3), parse_equations("x = 1"):
        assert {pickle.loads(pickle.dumps(typed))} == {typed}
