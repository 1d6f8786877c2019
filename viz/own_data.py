"""A visitor's own formulas, equations, targets and points: between the settings and files."""

from copy import replace

from mpbil.binary import TargetSet
from mpbil.core import Floats
from mpbil.errors import InputError, check_whole
from mpbil.inputs import (
    BitFormula,
    Limits,
    Problem,
    bit_strings,
    dump_problem,
    load_problem,
    parse_bit_formula,
    parse_equations,
    parse_formula,
)
from viz.limits import MAX_BITS, MAX_DIMS, MAX_FORMULA, MAX_POINTS, MAX_TARGETS, MAX_UPLOAD_MB
from viz.migration import read_old_settings
from viz.runs.clustering import check_cloud
from viz.runs.landscape import read_rows, write_rows
from viz.settings import KNOBS, OWN_DATA, Settings, read_settings

LIMITS = Limits(
    max_bytes=MAX_UPLOAD_MB * 10**6,
    max_unpacked_bytes=12 * 10**6,
    max_targets=MAX_TARGETS,
    max_bits=MAX_BITS,
    max_points=MAX_POINTS,
    max_dims=MAX_DIMS,
)


def written_targets(targets: TargetSet) -> str:
    check_whole("n_bits", targets.n_bits, 2, MAX_BITS)
    return "_".join(bit_strings(targets.bits))


def written_points(points: Floats) -> str:
    check_cloud(points)
    return write_rows(points)


def can_be_saved(settings: Settings) -> bool:
    """Whether there is something to save, and all that was typed can be read."""
    typed = settings.formula or settings.equations or settings.fitness
    try:
        saved_file(replace(settings, own_targets="", own_points=""))
    except InputError:
        return False
    return bool(typed or settings.own_targets or settings.own_points)


def saved_file(settings: Settings) -> bytes:
    """The data, and every other setting, so that the file opens on the same runs."""
    others = {key: str(value) for key, value in settings.changed.items() if key not in OWN_DATA}
    problem = Problem(
        formula=parse_formula(settings.formula) if settings.formula else None,
        bounds=settings.bounds,
        maximise=settings.goal == "maximise",
        targets=TargetSet(settings.own_targets.split("_")) if settings.own_targets else None,
        points=read_rows(settings.own_points) if settings.own_points else None,
        settings=others,
        equations=parse_equations(settings.equations) if settings.equations else None,
        equation_bounds=settings.equation_bounds if settings.equations else None,
        fitness=_fitness(settings) if settings.fitness else None,
    )
    return dump_problem(problem, limits=LIMITS)


def _fitness(settings: Settings) -> BitFormula:
    return parse_bit_formula(settings.fitness, settings.fitness_bits or None)


def opened_file(data: bytes) -> tuple[Settings, list[str]]:
    """The settings that a saved file holds, and any that had to be dropped."""
    problem = load_problem(data, limits=LIMITS)
    own = Settings(
        formula=problem.formula.text if problem.formula else "",
        bounds=problem.bounds or Settings().bounds,
        goal="maximise" if problem.maximise else "minimise",
        own_targets=written_targets(problem.targets) if problem.targets else "",
        own_points="" if problem.points is None else written_points(problem.points),
        equations=problem.equations.text if problem.equations else "",
        equation_bounds=problem.equation_bounds or Settings().equation_bounds,
        fitness=problem.fitness.text if problem.fitness else "",
    )
    for key in "formula", "equations", "fitness":
        check_whole(key, len(getattr(own, key)), 0, MAX_FORMULA)
    if not problem.settings:  # A file written by hand or from Python means its data to be used.
        own = own.turned(**{OWN_DATA[key]: KNOBS[key].own_options[0] for key in own.changed})
        if problem.fitness:
            n_bits = check_whole("n_bits", problem.fitness.n_bits, 2, MAX_BITS)
            own = own.turned(fitness_bits=n_bits, n_bits=n_bits)
        if not problem.formula and (problem.equations or problem.fitness):
            own = own.turned(bring="equations" if problem.equations else "fitness")
    read = read_old_settings if problem.version == 1 and problem.settings else read_settings
    return read(problem.settings, own)
