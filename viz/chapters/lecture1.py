"""The studies of chapter 1."""

from dataclasses import replace
from statistics import fmean

import numpy as np

import mpbil
from mpbil.binary import learn, multi_pbil_settings
from mpbil.core import Bits, Floats, Ints
from mpbil.experiments import Cell, published, read_rows, summarise
from mpbil.experiments.subsets import MEASURED
from mpbil.problems.pictures import ICONS, pictures
from viz.chapters.study import Study, drawn, in_brief, staged
from viz.charts.marks import tiles
from viz.charts.palette import BLUE, GREY, INK, ORANGE, group_color
from viz.charts.panel import HIDDEN, Axis, Layer, Marks, Panel
from viz.runs.founders import SEEDS, with_and_without
from viz.scenes.model import Scene
from viz.settings import Options, Settings
from viz.text import Phrase

HEIGHTS = np.array([1, 2, 3])  # of the three peaks of `niches`


def hills() -> Study:
    return staged("targets", {"": Settings()}, in_brief(0, 13), start=0)


def pbil() -> Study:
    return staged("pbil", {"": Settings()}, in_brief(6, 10), words=("say", "formula"), start=3)


def weights() -> Study:
    """What the vector owes to each past winner, found by feeding `learn` one winner a column."""
    count, scenes, facts = 30, [], {}
    layers = (Layer("bars", "rect", BLUE),)
    axes = Axis("chapters.age", "whole"), Axis("chapters.weight")
    for alpha in (0.1, 0.02, 0.5):
        owed: Floats = np.zeros(count)
        for winner in np.eye(count)[::-1]:
            owed = learn(owed, winner, alpha)
        ages = np.arange(count)
        bars = {"x": ages - 0.4, "x2": ages + 0.4, "y": 0, "y2": owed}
        facts = {"alpha": alpha, "count": count, "share": 100 * float(owed.sum())}
        panel = Panel("bars", Phrase("chapters.winners"), *axes, (-1, count), (0, 0.52), layers)
        scenes.append(drawn(panel, [("weights", facts, {"bars": bars})]))
    return Study(scenes, {}, height=13)


def rates() -> Study:
    runs = {
        name: Settings(pbil_learning_rate=alpha, pbil_generations=100)
        for name, alpha in (("hasty", 0.9), ("usual", 0.1), ("slow", 0.01))
    }
    return staged("pbil", runs, in_brief(0, 14))


def wall() -> Study:
    return staged("evolution", {"": Settings(elimination="none")}, in_brief(0, 14))


def covered(models: float, targets: Ints | int) -> Floats:
    """The expected percent of equally likely targets that some model reaches."""
    return np.asarray(100 * (1 - (1 - 1 / targets) ** models))


def coupons() -> Study:
    counts, scenes = np.arange(10, 101), []
    layers = (
        Layer("theory", "line", BLUE, "chapters.theory", size=3),
        Layer("tables", "point", ORANGE, "chapters.tables", size=9, opacity=0.8),
    )
    axes = Axis("chapters.n_targets", "whole"), Axis("chapters.found")
    facts: dict[str, float] = {
        f"all{count}": count * sum(1 / k for k in range(1, count + 1)) for count in (5, 100)
    }
    for n_bits, models in published.MODELS.items():
        cells = [Cell(n_bits, n, d) for n in published.TARGET_COUNTS for d in published.DISTANCES]
        claimed = [published.success("repaired", cell) or 0 for cell in cells]
        marks: Marks = {
            "theory": {"x": counts, "y": covered(models, counts)},
            "tables": {"x": [cell.n_targets for cell in cells], "y": claimed},
        }
        told = {
            "models": models,
            "theory": float(covered(models, 100)),
            "tables": fmean(claimed[-len(published.DISTANCES) :]),
        }
        facts |= {f"{name}{n_bits}": value for name, value in told.items()}
        panel = Panel("share", Phrase("chapters.success"), *axes, (5, 105), (78, 102), layers)
        scenes.append(drawn(panel, [("coupons", told, marks)]))
    return Study(scenes, facts | {"five": float(covered(5, 5)) / 20}, height=18)


def founders() -> Study:
    settings = Settings(creation_factor=52.0, max_models=5)
    study = staged("model_creation", {"": settings}, in_brief(9, 2), words=("say", "formula"))
    found = with_and_without(settings.only("seed", "targets", "multi"), 5).found.mean(axis=1)
    return replace(study, facts={"with": found[0], "without": found[1], "seeds": SEEDS})


def elimination() -> Study:
    def around_endings(scene: Scene) -> list[int]:
        events = [at for at, cue in enumerate(scene.cues) if cue.event][:9]
        return sorted({0, events[0] // 2, *events, len(scene.cues) - 1})

    runs = {"far": Settings(), "near": Settings(layout="neighbours")}
    return staged("elimination", runs, around_endings, words=("say", "formula"))


def niches() -> Study:
    """Selection alone, on three icons of unequal worth, from a population crowded on the least."""
    peaks = pictures(*ICONS[:3])
    start = np.repeat(peaks.bits, [100, 10, 10], axis=0)
    alone: Options = {"selection": "sus", "crossover_probability": 0, "mutation_probability": 0}
    layers = (
        Layer("bars", "rect"),
        Layer("counts", "text", INK, size=17, lift=0.7),
        Layer("icons", "tile"),
    )
    panel = Panel(
        "niches",
        Phrase("chapters.niches"),
        HIDDEN,
        HIDDEN,
        (-6, 206),
        (-42, 82),
        layers,
        equal=True,
    )
    x, colors = np.array([35, 100, 165]), [group_color(peak) for peak in range(3)]
    labels = [Phrase("chapters.height", {"height": height}) for height in HEIGHTS.tolist()]

    def height(strings: Bits) -> Floats:
        return HEIGHTS[peaks.nearest(strings)].astype(float)

    scenes, facts = [], {}
    runs: dict[str, Options] = {
        "shared": {"beta": 1},
        "squared": {"beta": 2},
        "unshared": {"sharing": lambda distance, _: np.ones_like(distance)},  # One crowd for all.
    }
    for name, sharing in runs.items():
        sizes: Options = {"population": len(start), "generations": 20, "sigma": 0.2, **sharing}
        frames = []
        for step in mpbil.sharing_ga_steps(
            height, peaks.n_bits, preset="as_printed", x0=start, rng=0, **sizes, **alone
        ):
            counts = np.bincount(peaks.nearest(step.population), minlength=3)
            marks: Marks = {
                "bars": {"x": x - 20, "x2": x + 20, "y": 0, "y2": 0.58 * counts, "color": colors},
                "counts": {"x": x, "y": 0.58 * counts, "label": counts},
                "icons": tiles(peaks.bits, x=x, y=-17, size=26, color=colors, label=labels),
            }
            frames.append(("niches", {"generation": step.generation}, marks))
        facts[name] = counts.tolist()
        scenes.append(drawn(panel, frames))
    return Study(scenes, facts, height=18)


def sharing() -> Study:
    runs = {"right": "sharing-right", "large": "sharing-large", "random": "sharing-crossover"}
    return staged("sharing_ga", runs, in_brief(0, 9))


def race() -> Study:
    runs = {"smooth": "race-smooth", "pits": "race-pits"}
    return staged("sharing_ga", runs, in_brief(1, 10), height=26)


def thesis() -> Study:
    methods = ("as_printed", "repaired", "ga_as_printed")
    summaries = summarise(read_rows(MEASURED, methods))
    facts: dict[str, float] = {}
    for method in methods:
        cells = {
            each.trial.problem: each.success.mean
            for each in summaries
            if each.trial.method == method
            and isinstance(each.trial.problem, Cell)
            and each.trial.problem.layout == "spread"
        }
        facts[f"{method}_theirs"] = fmean(published.success(method, cell) or 0 for cell in cells)
        facts[f"{method}_ours"] = fmean(cells.values())
    rows = np.arange(len(methods))
    theirs, ours = (
        [facts[f"{method}_{whose}"] for method in methods] for whose in ("theirs", "ours")
    )
    layers = (
        Layer("theirs", "rect", GREY, "chapters.published"),
        Layer("ours", "rect", BLUE, "chapters.measured"),
        Layer("values", "text", align="left", indent=0.3, size=14),
        Layer("names", "text", align="left", size=15, bold=True),
    )
    marks: Marks = {
        "theirs": {"x": 0, "x2": theirs, "y": rows - 0.26, "y2": rows},
        "ours": {"x": 0, "x2": ours, "y": rows + 0.02, "y2": rows + 0.28},
        "values": {
            "x": theirs + ours,
            "y": [*(rows - 0.13), *(rows + 0.15)],
            "label": [Phrase("chapters.percent", {"value": value}) for value in theirs + ours],
        },
        "names": {
            "x": 0,
            "y": rows - 0.42,
            "label": [Phrase(f"chapters.{name}") for name in methods],
        },
    }
    panel = Panel("bars", Phrase("chapters.success"), HIDDEN, HIDDEN, (0, 115), (2.4, -0.6), layers)
    printed = vars(multi_pbil_settings(100, "as_printed"))
    facts |= {"alpha": printed["learning_rate"], "generations": printed["generations"]}
    facts["reach"] = 1 - (1 - facts["alpha"]) ** facts["generations"]
    return Study([drawn(panel, [("thesis", {}, marks)])], facts, words=(), height=18)


STUDIES = {
    study.__name__: study
    for study in (
        hills,
        pbil,
        weights,
        rates,
        wall,
        coupons,
        founders,
        elimination,
        niches,
        sharing,
        race,
        thesis,
    )
}
