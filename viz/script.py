"""A short Python script that repeats the run on a page. What users typed enters only by repr."""

from typing import Any

from viz.knobs.binary import ga_options, multi_pbil_options, pbil_options
from viz.knobs.searches import minima_options
from viz.runs.clustering import cloud_of, cloud_options, plane_options
from viz.runs.landscape import landscape_of
from viz.scenes.landscape import SEARCH_OPTIONS, starts_of
from viz.settings import Settings
from viz.stages import STAGES


def script(page: str, settings: Settings) -> str:
    stage = STAGES[page]
    settings = stage.relevant(settings)
    lines = _binary(page, settings) if stage.lecture == "lecture1" else _continuous(settings)
    return "\n".join(["import mpbil", "", *lines, ""])


def _call(name: str, *arguments: str, **keywords: Any) -> str:
    parts = [*arguments, *(f"{key}={value!r}" for key, value in keywords.items())]
    return f"mpbil.{name}(\n" + "".join(f"    {part},\n" for part in parts) + ")"


def _binary(page: str, settings: Settings) -> list[str]:
    if settings.layout == "own":
        targets = _call("TargetSet", repr(settings.own_targets.split("_")))
    else:
        names = ("n_targets", "n_bits", "min_distance", "layout")
        size = {name: getattr(settings, name) for name in names}
        targets = _call("simulate_targets", **size, rng=settings.seed)
    if page == "targets":
        return [
            f"targets = {targets}",
            "print(targets.bits.astype(int))",
            "print(targets.statistics)",
        ]
    name, keywords = {
        "pbil": ("pbil", pbil_options),
        "sharing_ga": ("sharing_ga", ga_options),
    }.get(page, ("multi_pbil", multi_pbil_options))
    known = "targets", "targets.n_bits", "optimum=targets.n_bits"
    return [
        f"targets = {targets}",
        f"result = {_call(name, *known, **keywords(settings), rng=settings.seed)}",
        'print(targets.score(result.xl).n_found, "targets in", result.nfev, "evaluations")',
    ]


def _continuous(settings: Settings) -> list[str]:
    if settings.points != "swarm":
        return _cloud(settings)
    landscape = landscape_of(settings)
    func = f"mpbil.FUNCTIONS[{settings.function!r}].func"
    if not landscape.known:
        func = f"mpbil.parse_formula({settings.formula!r})"
    lines = [f"func = {func}", f"bounds = {list(landscape.bounds)!r}"]
    minimised = "func" if landscape.sign > 0 else "lambda x: -func(x)"
    if settings.view == "landscape":
        lines.append(f"starts = {starts_of(settings).tolist()!r}")
        call = _call("hooke_jeeves", minimised, "starts", "bounds", **SEARCH_OPTIONS)
        return [*lines, f"result = {call}", "print(result.ends)"]
    keywords = {"vectorized": True, **minima_options(settings), "rng": settings.seed}
    return [
        *lines,
        f"result = {_call('find_minima', minimised, 'bounds', **keywords)}",
        "print(result.xl)",
        'print(len(result.xl), "optima in", result.nfev, "evaluations")',
    ]


def _cloud(settings: Settings) -> list[str]:
    points, _ = cloud_of(settings)
    call = _call(
        "spectral_clustering", "points", **cloud_options(settings, points), rng=settings.seed
    )
    lines = [f"points = {points.tolist()!r}", f"result = {call}"]
    if settings.space == "plane":
        keywords = plane_options(settings, points)
        lines.append(f"result = {_call('kmeans', 'points', 'result.k', **keywords)}")
    return [*lines, "print(result.labels)"]
