"""Test functions whose global minima are known, and a score against them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy import cos, pi, sin
lazy from scipy.spatial.distance import cdist

from mpbil.core import Bits, Floats, Ints


@dataclass(frozen=True)
class MinimaScore:
    """How a set of answers compares with the known minima; one entry for each known minimum."""

    found: Bits
    nearest: Ints  # the nearest answer's row, or -1 if there are no answers
    relative_errors: Floats  # ‖x - ref‖ / ‖ref‖ for that answer, as in the paper's tables
    extra: int  # answers that are no global minimum, or repeat one

    @property
    def all_found(self) -> bool:
        return bool(self.found.all())


@dataclass(frozen=True)
class KnownFunction:
    func: Callable[[Floats], Floats]  # takes one point, or an array of shape (dims, ...)
    formula: str  # the same function, for `parse_formula`
    bounds: tuple[tuple[float, float], ...]
    minima: Floats  # (count, dims): all the global ones

    @property
    def dims(self) -> int:
        return len(self.bounds)

    @property
    def best_value(self) -> float:
        return float(self.func(self.minima.T).min())

    def score(self, answers: Floats, radius: float = 1e-3) -> MinimaScore:
        """A minimum is found if an answer is within `radius` of it, in widths of the box.

        >>> camel = FUNCTIONS["six_hump_camel"]
        >>> camel.score(np.array([[0.0898, -0.7127]])).found.tolist()
        [True, False]
        """
        count = len(self.minima)
        if len(answers) == 0:
            return MinimaScore(np.zeros(count, bool), np.full(count, -1), np.full(count, np.inf), 0)
        width = np.ptp(self.bounds, axis=1)
        squared = cdist(self.minima / width, answers / width, "sqeuclidean")
        nearest, found = squared.argmin(axis=1), squared.min(axis=1) <= radius**2
        errors = np.linalg.norm(answers[nearest] - self.minima, axis=1)
        relative = errors / np.linalg.norm(self.minima, axis=1)
        return MinimaScore(found, nearest, relative, len(answers) - len(set(nearest[found])))


def cross_in_tray(x: Floats) -> Floats:
    peak = np.exp(np.abs(100 - np.hypot(x[0], x[1]) / pi))
    return np.asarray(-0.0001 * (np.abs(sin(x[0]) * sin(x[1]) * peak) + 1) ** 0.1)


def parsopoulos(x: Floats) -> Floats:
    return np.asarray(cos(x[0]) ** 2 + sin(x[1]) ** 2)


def rotated_parsopoulos(x: Floats) -> Floats:
    """Turned by 30°, so that no two minima share a coordinate."""
    return parsopoulos(np.array([a * x[0] + b * x[1] for a, b in _TURN]))


def himmelblau(x: Floats) -> Floats:
    return np.asarray((x[0] ** 2 + x[1] - 11) ** 2 + (x[0] + x[1] ** 2 - 7) ** 2)


def six_hump_camel(x: Floats) -> Floats:
    a, b = x[0] ** 2, x[1] ** 2
    return np.asarray((4 - 2.1 * a + a**2 / 3) * a + x[0] * x[1] + (4 * b - 4) * b)


def branin(x: Floats) -> Floats:
    valley = x[1] - 5.1 * x[0] ** 2 / (4 * pi**2) + 5 * x[0] / pi - 6
    return np.asarray(valley**2 + 10 * (1 - 1 / (8 * pi)) * cos(x[0]) + 10)


def shubert(x: Floats) -> Floats:
    return np.asarray(np.prod(sum(j * cos((j + 1) * x + j) for j in range(1, 6)), axis=0))


def vincent(x: Floats) -> Floats:
    return np.asarray(-sin(10 * np.log(x)).mean(axis=0))


def double_wells(x: Floats) -> Floats:
    """A minimum at each corner of the cube [-1, 1]^dims."""
    return np.asarray(((x**2 - 1) ** 2).sum(axis=0))


def four_wells(x: Floats) -> Floats:
    """The squared distance to the nearest of four points in five dimensions, off any grid."""
    return np.asarray(((np.moveaxis(x, 0, -1)[..., None, :] - _WELLS) ** 2).sum(-1).min(-1))


_TURN = np.array([[cos(pi / 6), -sin(pi / 6)], [sin(pi / 6), cos(pi / 6)]])
_WELLS = np.array([[3, 3, -2, 1, 0], [-3, 2, 3, -1, 2], [-2, -3, -3, 3, 1], [2, -2, 1, -3, -3]])
_LATTICE = np.array(list(product(pi * (np.arange(-3, 3) + 0.5), pi * np.arange(-3, 4))))
# Where one factor of Shubert's product is lowest, and where it is highest.
_SHUBERT_LOW = -1.425128428319761 + 2 * pi * np.arange(-1, 2)
_SHUBERT_HIGH = -0.800321100471973 + 2 * pi * np.arange(-1, 2)


def _known(
    func: Callable[[Floats], Floats],
    formula: str,
    bounds: list[tuple[float, float]],
    minima: Iterable[Iterable[float]],
) -> KnownFunction:
    points = np.array(list(minima), dtype=float)
    low, high = np.transpose(bounds)
    inside = points[((low <= points) & (points <= high)).all(axis=1)]
    inside.flags.writeable = False
    return KnownFunction(func, formula, tuple(bounds), inside)


def _shubert_factor(name: str) -> str:
    return " + ".join(f"{j}*cos({j + 1}*{name} + {j})" for j in range(1, 6))


def _well(centre: Ints) -> str:
    return " + ".join(f"(x{axis} {-at:+d})^2" for axis, at in enumerate(centre, start=1))


FUNCTIONS = {
    "cross_in_tray": _known(
        cross_in_tray,
        "-0.0001*(abs(sin(x)*sin(y)*exp(abs(100 - sqrt(x^2 + y^2)/pi))) + 1)^0.1",
        [(-5, 5)] * 2,
        product([-1.349406617153911, 1.349406617153911], repeat=2),
    ),
    "parsopoulos": _known(parsopoulos, "cos(x)^2 + sin(y)^2", [(-5, 5)] * 2, _LATTICE),
    "rotated_parsopoulos": _known(
        rotated_parsopoulos,
        "cos(x*cos(pi/6) - y*sin(pi/6))^2 + sin(x*sin(pi/6) + y*cos(pi/6))^2",
        [(-5, 5)] * 2,
        _LATTICE @ _TURN,
    ),
    "himmelblau": _known(
        himmelblau,
        "(x^2 + y - 11)^2 + (x + y^2 - 7)^2",
        [(-6, 6)] * 2,
        [
            (3, 2),
            (-2.805118086952745, 3.131312518250573),
            (-3.779310253377747, -3.283185991286170),
            (3.584428340330492, -1.848126526964404),
        ],
    ),
    "six_hump_camel": _known(
        six_hump_camel,
        "(4 - 2.1*x^2 + x^4/3)*x^2 + x*y + (4*y^2 - 4)*y^2",
        [(-1.9, 1.9), (-1.1, 1.1)],
        [(0.08984201310031807, -0.7126564030207396), (-0.08984201310031807, 0.7126564030207396)],
    ),
    "branin": _known(
        branin,
        "(y - 5.1*x^2/(4*pi^2) + 5*x/pi - 6)^2 + 10*(1 - 1/(8*pi))*cos(x) + 10",
        [(-5, 10), (0, 15)],
        [(-pi, 12.275), (pi, 2.275), (3 * pi, 2.475)],
    ),
    "shubert": _known(
        shubert,
        f"({_shubert_factor('x')})*({_shubert_factor('y')})",
        [(-10, 10)] * 2,
        [*product(_SHUBERT_LOW, _SHUBERT_HIGH), *product(_SHUBERT_HIGH, _SHUBERT_LOW)],
    ),
    "vincent": _known(
        vincent,
        "-(sin(10*log(x)) + sin(10*log(y)))/2",
        [(0.25, 10)] * 2,
        product(np.exp((pi / 2 + 2 * pi * np.arange(-2, 4)) / 10), repeat=2),
    ),
    "double_wells_3d": _known(
        double_wells,
        "(x^2 - 1)^2 + (y^2 - 1)^2 + (z^2 - 1)^2",
        [(-2, 2)] * 3,
        product([-1, 1], repeat=3),
    ),
    "four_wells_5d": _known(
        four_wells,
        "min(min({}, {}), min({}, {}))".format(*map(_well, _WELLS)),
        [(-5, 5)] * 5,
        _WELLS,
    ),
}
