"""What one run is: a method, a problem, a seed, and the settings that differ from the preset."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np

from mpbil import binary
from mpbil.binary import LAYOUTS, TargetSet, simulate_targets
from mpbil.binary._support.limits import MAX_TARGETS, check_bits
from mpbil.continuous import FUNCTIONS, MINIMA_PRESETS, minima_settings
from mpbil.errors import InputError, check_choice, check_whole
from mpbil.problems.pictures import PICTURES, pictures

type Options = Mapping[str, Any]  # keywords for an optimiser

MAX_SEED = 999_999_999  # the largest that a link to the app can hold
_RULES = frozendict(multi_pbil="update", sharing_ga="sharing")  # arguments that are no settings


class Method(NamedTuple):
    """The numbers are a rough fit to the shipped rows. They tell how long an experiment takes."""

    optimiser: str
    preset: str
    seconds: float  # for 10 targets of 100 bits, or for a function
    bits_power: float = 0  # the time grows with these powers of the length and the count
    targets_power: float = 0


METHODS = {
    "adaptive": Method("multi_pbil", "adaptive", 0.035, 0.5, 0.9),
    "repaired": Method("multi_pbil", "repaired", 0.36, 1.8, 0.25),
    "as_printed": Method("multi_pbil", "as_printed", 4.0, 0.95, 0.3),
    "ga_tuned": Method("sharing_ga", "tuned", 0.8, 0.55),
    "ga_as_printed": Method("sharing_ga", "as_printed", 0.1, 0.75),
    "hill_climb": Method("hill_climb", "", 0.2, 0.95, 0.15),
    **{f"minima_{preset}": Method("find_minima", preset, 0.05) for preset in MINIMA_PRESETS},
}
MINIMA_METHODS = tuple(name for name in METHODS if METHODS[name].optimiser == "find_minima")
BINARY_METHODS = tuple(name for name in METHODS if name not in MINIMA_METHODS)


@dataclass(frozen=True, order=True)
class Cell:
    """One size of the thesis's problem. Each seed draws its own targets of that size.

    The layouts "icons" and "neighbours" are the lecture's pictures, which have their own size.
    """

    n_bits: int
    n_targets: int
    min_distance: int
    layout: str = "spread"

    def __post_init__(self) -> None:
        check_choice("layout", self.layout, (*LAYOUTS, *PICTURES))
        if self.layout in PICTURES:
            fixed = self.targets(0)
            closest = fixed.statistics.min_distance
            _settle(self, n_bits=fixed.n_bits, n_targets=len(fixed), min_distance=closest)
        _settle(
            self,
            n_bits=(n_bits := check_bits(self.n_bits)),
            n_targets=check_whole("n_targets", self.n_targets, 1, MAX_TARGETS),
            min_distance=check_whole("min_distance", self.min_distance, 1, n_bits),
        )

    def targets(self, seed: int) -> TargetSet:
        if self.layout in PICTURES:
            return pictures(*PICTURES[self.layout])
        sizes = self.n_targets, self.n_bits, self.min_distance
        return simulate_targets(*sizes, self.layout, rng=seed)


@dataclass(frozen=True)
class Trial:
    """`problem` is a `Cell`, or for the `minima_` methods a key of `mpbil.FUNCTIONS`.

    The seed goes to the simulator and to the optimiser, as it does in the app.
    """

    method: str
    problem: Cell | str
    seed: int = 0
    options: Options = field(default_factory=dict, hash=False)

    def __post_init__(self) -> None:
        check_choice("method", self.method, METHODS)
        if isinstance(self.problem, Cell):
            check_choice("method", self.method, BINARY_METHODS)
        else:
            check_choice("method", self.method, MINIMA_METHODS)
            check_choice("function", self.problem, FUNCTIONS)
        plain = {name: _plain(self.options[name]) for name in sorted(self.options)}
        _settle(self, seed=check_whole("seed", self.seed, 0, MAX_SEED), options=plain)

    @property
    def optimiser(self) -> str:
        return METHODS[self.method].optimiser

    @property
    def is_adaptive(self) -> bool:
        """Our own searches change between versions. The others keep their random draws."""
        return METHODS[self.method].preset == "adaptive"

    @property
    def keywords(self) -> Options:
        """What the optimiser is called with, besides the problem and the seed."""
        preset = METHODS[self.method].preset
        return {"preset": preset, **self.options} if preset else dict(self.options)

    @property
    def unseeded(self) -> Trial:
        """Equal for all the repeats of a trial."""
        return replace(self, seed=0)

    @property
    def rough_seconds(self) -> float:
        method = METHODS[self.method]
        if isinstance(self.problem, str):
            return method.seconds
        length, count = self.problem.n_bits / 100, self.problem.n_targets / 10
        return float(method.seconds * length**method.bits_power * count**method.targets_power)

    def record(self) -> dict[str, object]:
        problem = self.problem
        described = asdict(problem) if isinstance(problem, Cell) else {"function": problem}
        return {"method": self.method, **described, "options": self.options, "seed": self.seed}

    def preset(self) -> Options:
        """Every setting of the method, before any option."""
        return self._resolve(replace(self, options={}).keywords)

    def settings(self) -> Options:
        """Every setting that the run uses. Options that it cannot use are refused."""
        known, rule = self.preset(), _RULES.get(self.optimiser)
        for name in self.options.keys() - known.keys() - {rule}:
            raise InputError(
                "method_setting",
                "{name} is not a setting of {method}. Its settings are {choices}.",
                name=name,
                method=self.method,
                choices=", ".join(known),
            )
        return self._resolve({name: value for name, value in self.keywords.items() if name != rule})

    def _resolve(self, keywords: Options) -> Options:
        if isinstance(self.problem, str):
            return dict(vars(minima_settings(**keywords)))
        resolver = getattr(binary, f"{self.optimiser}_settings")
        return dict(vars(resolver(self.problem.n_bits, **keywords)))


def _plain(value: Any) -> Any:
    """As it will read back from JSON."""
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    return [*map(_plain, value)] if isinstance(value, tuple | list | range) else value


def _settle(frozen: object, **values: object) -> None:
    """Keep the checked values, which are plain Python numbers, so that they can be saved."""
    for name, value in values.items():
        object.__setattr__(frozen, name, value)
