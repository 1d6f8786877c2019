"""A visitor's own formula, targets and points: between the settings and files."""

from mpbil.binary import TargetSet
from mpbil.core import Floats
from mpbil.errors import check_whole
from mpbil.inputs import Limits, Problem, bit_strings, dump_problem, load_problem, parse_formula
from viz.limits import MAX_BITS, MAX_DIMS, MAX_FORMULA, MAX_POINTS, MAX_TARGETS, MAX_UPLOAD_MB
from viz.migration import read_old_settings
from viz.runs.clustering import check_cloud
from viz.runs.landscape import read_rows, write_rows
from viz.settings import OWN_DATA, Settings, read_settings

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
    )
    return dump_problem(problem, limits=LIMITS)


def opened_file(data: bytes) -> tuple[Settings, list[str]]:
    """The settings that a saved file holds, and any that had to be dropped."""
    problem = load_problem(data, limits=LIMITS)
    own = Settings(
        formula=problem.formula.text if problem.formula else "",
        bounds=problem.bounds or Settings().bounds,
        goal="maximise" if problem.maximise else "minimise",
        own_targets=written_targets(problem.targets) if problem.targets else "",
        own_points="" if problem.points is None else written_points(problem.points),
    )
    check_whole("formula", len(own.formula), 0, MAX_FORMULA)
    if not problem.settings:  # A file written by hand or from Python means its data to be used.
        own = own.turned(**{OWN_DATA[key]: "own" for key in own.changed})
    read = read_old_settings if problem.version == 1 and problem.settings else read_settings
    return read(problem.settings, own)
