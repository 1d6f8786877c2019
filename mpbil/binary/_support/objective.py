"""The user's fitness function as an algorithm sees it, with the record of what it has found."""

import math
import sys
from collections import Counter
from collections.abc import Callable, Generator
from contextlib import closing

import numpy as np
from numpy.typing import ArrayLike

from mpbil.binary._support.best import Best
from mpbil.binary._support.limits import MAX_EVALUATIONS, MAX_WORK, check_bits, check_work
from mpbil.core import Bits, Floats, Ints, Result
from mpbil.errors import InputError, check_number, check_whole
from mpbil.evidence import estimate_unseen
from mpbil.progress import Callback, follow
from mpbil.reals import to_floats
from mpbil.settings import Switch
from mpbil.user_function import UserFunction, Workers

type Fitness = Callable[..., ArrayLike]  # takes bool (strings, n_bits), and then `args`

# The run's own rule for stopping holds, or it has none and has done all that was asked.
FINISHED = frozendict(
    optimum="Reached the optimum.",
    models_ended="Every model has ended.",
    all_explained="The optima found explain every scout of the last waves.",
    no_new_optima="Independent searches keep arriving at the same optima.",
    exhausted="Tried every string.",
    no_progress="The best value stopped improving.",
    generations="Ran all the generations.",
    restarts="Made all the restarts; more optima may remain.",
)
STOPS = FINISHED | frozendict(
    maxfev="Spent the evaluations that maxfev allows before the search had ended.",
    effort="Spent the default budget before the search had ended; set maxfev to go on.",
    flat="The fitness is flat: every string tried has the same value.",
    not_finite="The fitness was NaN or infinitely bad for every string tried.",
    noisy="The fitness is noisy: one string gave two values, so the best may be luck and its "
    "equals missing. Average or round the fitness until it repeats.",
    too_many_optima="There are more optima than a run can list: they may form a plateau.",
)
_TRIALS = 10_000  # evaluations after which a fitness that never varied is given up
_CLAIM_EVERY_OPTIMUM = ("models_ended", "all_explained", "no_new_optima", "exhausted")
_NOISE, _ROUNDINGS = 1e-11, 100  # a repeat differs by more than this share, and so many last places


class Objective:
    """Counts the evaluations, ranks NaN last as -inf, and keeps the best strings met."""

    def __init__(
        self,
        fitness: Fitness,
        n_bits: int,
        optimum: float | None,
        maxfev: int | None,
        planned: int,
        args: object = (),
        workers: Workers = 1,
        maximise: bool = True,
    ) -> None:
        """`planned` is the most evaluations that the algorithm's settings allow.

        Without `maximise` every value is negated, up to the result.
        """
        if not callable(fitness):
            raise InputError(
                "fitness_not_callable",
                "fitness must be a function from an array of strings to their values, not {value}.",
                value=type(fitness).__name__,
            )
        self._sign = 1 if Switch().check("maximise", maximise) else -1
        if isinstance(optimum, float) and self._sign * optimum == math.inf:
            optimum = math.inf
        elif optimum is not None:
            largest = sys.float_info.max
            optimum = self._sign * check_number("optimum", optimum, -largest, largest)
        if maxfev is not None:
            maxfev = check_whole("maxfev", maxfev, 1, MAX_EVALUATIONS)
        self.n_bits = check_bits(n_bits)
        check_work(min(planned, maxfev or planned), self.n_bits)
        self.optimum = optimum  # None when it is unknown, and once it has been beaten
        self.maxfev = maxfev
        self.nfev = 0
        self.x = np.zeros(self.n_bits, dtype=bool)
        self.ties = Best(self.n_bits, optimum)  # whether or not they reach `optimum`
        self._fitness = UserFunction(fitness, "rows", args=args, workers=workers)
        self._limit = min(maxfev or MAX_EVALUATIONS, MAX_WORK // self.n_bits)
        self._worst = math.inf
        self._beaten = self._noisy = False
        self._arrivals: Counter[bytes] = Counter()

    def __call__(self, strings: Bits) -> Floats:
        exact = self._fitness.exactly(strings)
        if self._sign < 0:
            exact = -(exact if exact.dtype.kind == "f" else exact.astype(object))
        values = to_floats(exact)
        np.fmax(values, -math.inf, out=values)
        self._worst = min(self._worst, float(values[values.argmin()]))
        self._listen_for_noise(strings, values)
        resets = self.ties.resets
        self.ties.note(strings, values, exact, self.nfev, self._fitness.epsilon)
        if not self.nfev or resets != self.ties.resets or len(self.ties.records) == 1:
            self.x = (self.ties.strings if self.ties.records else strings)[0].copy()
        self.nfev += len(strings)
        if self.optimum is not None and self.ties.level > self.optimum:
            self.optimum, self._beaten = None, True
        return values

    @property
    def remaining(self) -> int:
        return self._limit - self.nfev

    @property
    def best(self) -> float:
        return self.ties.value

    @property
    def tolerance(self) -> float:
        return self.ties.tolerance

    @property
    def level(self) -> float:
        """The least value that counts as optimal, for all we know."""
        return self.ties.level if self.optimum is None or self.reached else self.optimum

    @property
    def reached(self) -> bool:
        """Whether the best value is the optimum, for all we know."""
        return self.optimum is None or self.best + self.tolerance >= self.optimum

    @property
    def found(self) -> Bits:
        """The optima, in the order met."""
        return self.ties.strings[: None if self.reached else 0]

    @property
    def is_full(self) -> bool:
        """Whether `found` can take no more."""
        return len(self.ties.records) >= self.ties.capacity and self.reached

    def is_optimal(self, values: Floats | float) -> Bits:
        """Which values certainly are the optimum: none, when it is unknown."""
        return np.asarray(values >= (math.nan if self.optimum is None else self.level))

    def row_of(self, string: Bits) -> int | None:
        """Where `string` stands in `found`."""
        return self.ties.rows.get(string.tobytes()) if self.reached else None

    def arrive(self, strings: Bits) -> None:
        """Count the ends of independent searches, one a row, toward the result's `hits`."""
        self._arrivals.update(key for key in map(bytes, strings) if key in self.ties.rows)

    def set_arrivals(self, hits: Ints) -> None:
        """For a search that keeps its own count, with one number for each of `ties`."""
        self._arrivals = Counter(dict(zip(self.ties.rows, hits.tolist(), strict=True)))

    @property
    def hits(self) -> Ints:
        """The arrivals at each of `ties`. Meeting one in passing is a first arrival."""
        return np.array([self._arrivals[key] or 1 for key in self.ties.rows], dtype=int)

    def halt(self, needed: int) -> str | None:
        """Why no algorithm should go on to `needed` more evaluations, if there is a reason."""
        if self.nfev >= _TRIALS and (verdict := self._degenerate()):
            return verdict
        if self.optimum is not None and self.is_full:
            return "too_many_optima"
        return "maxfev" if needed > self.remaining else None

    def result(self, nit: int, stop: str, finished: bool = True) -> Result:
        """Pass `finished=False` when `stop` is a limit that cut short a method with a rule."""
        verdict = self._degenerate()
        records = self.ties.records if self.reached and not verdict else []
        values = np.array([record.value for record in records])
        order = np.argsort(-values, kind="stable")
        stop = verdict or ("too_many_optima" if self.is_full else stop)
        stop = "noisy" if self._noisy and stop in _CLAIM_EVERY_OPTIMUM else stop
        message = STOPS[stop]
        if not finished and stop in FINISHED:
            message += " The search had not ended by its own rule: allow more generations."
        if self._beaten:
            message += " Some strings beat the given optimum, so it was ignored."
        elif not verdict and not records:
            message += " No string reached the given optimum."
        hits = self.hits[order]
        return Result(
            x=(self.found[order[0]] if records else self.x).copy(),
            fun=self._sign * self.best + 0.0 if self.best > -math.inf else math.nan,
            xl=self.found[order],
            funl=self._sign * values[order] + 0.0,
            nfev=self.nfev,
            nit=nit,
            success=bool(records) and finished and stop in FINISHED,
            stop=stop,
            message=message,
            found_at=np.array([record.found_at for record in records], dtype=int)[order],
            hits=hits,
            unseen=estimate_unseen(hits) if self._arrivals else math.nan,
        )

    def followed[Step](
        self, steps: Generator[Step, None, Result], callback: Callback | None, disp: bool
    ) -> Generator[Step, None, Result]:
        """`steps` with the keywords `callback` and `disp`."""
        nit = 0

        def counted() -> Generator[Step, None, Result]:
            nonlocal nit
            with closing(steps):
                try:
                    while True:
                        step, nit = next(steps), nit + 1
                        yield step
                except StopIteration as end:
                    result: Result = end.value
                    return result

        def so_far() -> Result:
            return self.result(nit, "maxfev")

        if callback is None and not disp:
            return steps
        return follow(counted(), so_far, callback=callback, disp=disp, maxfev=self.maxfev)

    def _listen_for_noise(self, strings: Bits, values: Floats) -> None:
        """Notice when the best string comes again, on top of its batch, with another value."""
        top = values.argmax()
        if self.ties.records and strings[top].tobytes() == self.x.tobytes():
            rounding = max(_NOISE, _ROUNDINGS * self._fitness.epsilon) * max(abs(self.best), 1)
            self._noisy |= abs(float(values[top]) - self.best) > rounding + self.tolerance

    def _degenerate(self) -> str | None:
        if self.best == -math.inf:
            return "not_finite"
        tried_enough = len(self.ties.records) > 1 or self.nfev >= _TRIALS
        return "flat" if tried_enough and self._worst >= self.ties.level else None
