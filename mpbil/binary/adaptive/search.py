"""Adaptive Multi-PBIL: rounds of independent searches, until they stop bringing news.

It answers the thesis's two open questions from the fitness alone. How many searches? As many as
it takes to reach every optimum several times. Which to eliminate? Those that the known optima
explain, before they start.
"""

from collections.abc import Generator

import numpy as np

from mpbil.binary._support.objective import Objective
from mpbil.binary.adaptive.memory import BudgetSpent
from mpbil.binary.adaptive.run import BitSearch
from mpbil.binary.adaptive.settings import BitSearchSettings
from mpbil.binary.adaptive.steps import BitRound
from mpbil.core import Bits, Result


def search(
    objective: Objective, settings: BitSearchSettings, x0: Bits | None, rng: np.random.Generator
) -> Generator[BitRound, None, Result]:
    run = BitSearch(objective, settings, x0, rng)
    number = 0
    while True:  # line: repeat
        number += 1
        try:
            way = run.schedule.next_way()  # line: choose
            founders = run.send_scouts(way)  # line: scout
            ends, values = run.go_up(way, founders)  # line: search
            run.count_arrivals(way, founders, ends, values)  # line: count
            run.spread()  # line: spread
            if run.few_strings_are_left():
                run.try_the_rest()  # line: rest
            stop = run.reason_to_stop()  # line: judge
        except BudgetSpent:
            stop = "maxfev"
        yield run.report(number)
        if stop:
            return run.result(number, stop)  # line: stop
