"""The largest requests that the binary engine accepts: ten times the thesis's, or more."""

from mpbil.errors import InputError, check_whole

MAX_BITS = 20_000
MAX_TARGETS = 5_000
MAX_OPTIMA = 10_000  # a run lists no more than this: a plateau can hold 2**n_bits
MAX_STRINGS = 5_000  # in a population, or in one model's sample
MAX_GENERATIONS = 1_000_000
MAX_EVALUATIONS = 10**12
MAX_CELLS = 10**7  # strings × bits held at once
MAX_WORK = 10**12  # evaluations × bits in one run


def check_bits(n_bits: int) -> int:
    return check_whole("n_bits", n_bits, 1, MAX_BITS)


def check_cells(name: str, strings: int, n_bits: int) -> None:
    if strings * n_bits > MAX_CELLS:
        raise InputError(
            "too_many_bits",
            "{name} × n_bits is {strings} × {n_bits}, above the limit of {limit}. Lower either.",
            name=name,
            strings=strings,
            n_bits=n_bits,
            limit=MAX_CELLS,
        )


def check_work(evaluations: int, n_bits: int) -> None:
    if evaluations * n_bits > MAX_WORK:
        raise InputError(
            "too_much_work",
            "These settings allow {evaluations} evaluations; at {n_bits} bits the limit is "
            "{limit}. Set maxfev to that or less.",
            evaluations=evaluations,
            n_bits=n_bits,
            limit=MAX_WORK // n_bits,
        )
