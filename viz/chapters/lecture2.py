"""The studies of chapter 2."""

from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

import mpbil
from mpbil.continuous import laplacian, similarity
from mpbil.continuous.cluster_steps import Embedding
from mpbil.evidence import estimate_unseen
from viz.chapters.study import Study, drawn, in_brief, of_kinds, staged
from viz.charts.palette import BLUE, GREY, ORANGE, RED, SILVER
from viz.charts.panel import HIDDEN, Axis, Layer, Marks, Panel
from viz.lessons import scenarios
from viz.runs.clustering import SIX_POINTS
from viz.settings import Settings
from viz.text import Phrase

CREASE = "abs(x - y) + (x + y)^2/20"
STARTS = (10, 20, 40, 80, 160, 320)
_WITH_SUMS = {"words": ("say", "formula")}


def descents() -> Study:
    return staged("harmony_search", {"": "landscape-one-answer"}, in_brief(0, 8))


def swarm() -> Study:
    runs = {"early": "harmony-early", "long": "harmony-long"}
    return staged("harmony_search", runs, in_brief(5, 12))


def averaging() -> Study:
    pick = of_kinds("points", "neighbours", "pull", "averaged", "collapsed", "gathered")
    return staged("eigenvector_map", {"": "map-pieces"}, pick, start=5)


def six() -> Study:
    pick = of_kinds("points", "weights", "degrees", "laplacian", "spectrum")
    study = staged("eigenvector_map", {"": "map-six"}, pick, start=3, **_WITH_SUMS)
    plain = laplacian(similarity(SIX_POINTS, 1.0), normalised=False)
    triangle, corner = (SIX_POINTS[:, 0] < 2).astype(float), np.eye(6)[0]
    facts = {"triangle": triangle @ plain @ triangle, "corner": corner @ plain @ corner}
    return replace(study, facts=facts)


def painted() -> Study:
    pick = of_kinds("spectrum", "flat", "varied", "gap", "entries", "map")
    return staged("eigenvector_map", {"blobs": "map-pieces", "rings": "map-rings"}, pick, start=1)


def bridge() -> Study:
    pick = of_kinds("bridge", "lifted", "not_lifted")
    return staged("eigenvector_map", {"": "map-pieces"}, pick, **_WITH_SUMS)


def widths() -> Study:
    runs = {"right": "map-swarm", "narrow": "map-narrow", "wide": "map-wide"}
    return staged("eigenvector_map", runs, of_kinds("weights", "gap"))


def rays() -> Study:
    """Two groups, each a dense core in a thin halo, so that their degrees are very uneven."""
    rng, sizes = np.random.default_rng(0), (60, 30)
    truth = np.repeat([0, 1], sizes)
    radius = np.concatenate([3 * np.linspace(0, 1, size) ** 2 for size in sizes])
    angle = rng.uniform(0, 2 * np.pi, len(truth))
    points = np.column_stack([radius * np.cos(angle) + 30 * truth, radius * np.sin(angle)])
    embedding = next(mpbil.spectral_clustering_steps(points, 2, sigma=0.8, rng=0))
    assert isinstance(embedding, Embedding)
    basis = embedding.coordinates[[0, -1]].T  # Any is as good: this one lays a ray on each axis.
    rows = embedding.eigenvectors[:, :2] @ basis * np.sqrt(embedding.degrees)[:, None]
    layers = (
        Layer("circle", "line", SILVER, dashed=True),
        Layer("rows", "point", size=11, grouped=True, opacity=0.8),
        Layer("wrong", "ring", RED, "chapters.wrong", size=19),
    )
    arc = np.linspace(0, np.pi / 2, 30)
    axes = Axis("chapters.first_entry"), Axis("chapters.second_entry")
    ground = {"circle": {"x": np.cos(arc), "y": np.sin(arc)}}
    span = (-0.08, 1.08)
    panel = Panel("rows", Phrase("chapters.rows"), *axes, span, span, layers, ground, equal=True)
    frames, facts = [], {"points": len(truth)}
    for kind, places in (("rays", rows / rows.max()), ("dots", embedding.coordinates @ basis)):
        labels = mpbil.kmeans(places, 2, rng=0).labels
        wrong = (labels == labels[0]) != (truth == 0)
        facts[kind] = int(wrong.sum())
        marks: Marks = {
            "rows": {"x": places[:, 0], "y": places[:, 1], "group": truth},
            "wrong": {"x": places[wrong, 0], "y": places[wrong, 1]},
        }
        frames.append((kind, {"wrong": facts[kind], "points": len(truth)}, marks))
    return Study([drawn(panel, frames)], facts, start=0)


def lloyd() -> Study:
    return staged("kmeans", {"": "kmeans-work"}, in_brief(25, 1), start=3, **_WITH_SUMS)


def stuck() -> Study:
    one_try = scenarios()["kmeans-random"].settings
    runs: dict[str, Settings | str] = {
        "random": one_try,
        "spread": one_try.turned(init="k-means++"),
        "rings": "kmeans-rings",
    }
    return staged("kmeans", runs, in_brief(2, 5))


def probes() -> Study:
    return staged("hooke_jeeves", {"": "polish-four"}, in_brief(20, 3), start=3, **_WITH_SUMS)


def crease() -> Study:
    starts = [(4, 4), (-4.5, -2), (1, 3.5)]
    written = "_".join(f"{x},{y}" for x, y in starts)
    settings = Settings(view="landscape", function="own", formula=CREASE, starts=written)
    return staged("harmony_search", {"": settings}, in_brief(0, 6), words=())


def whole() -> Study:
    runs = {"turned": "pipeline-off-grid", "grid": "pipeline-paper"}
    return staged("pipeline", runs, in_brief(0, 8))


def unseen() -> Study:
    """Hooke-Jeeves from random starts, with the arrivals counted at each true minimum."""
    layers = (
        Layer("often", "rect", BLUE, "chapters.often"),
        Layer("twice", "rect", GREY, "chapters.twice"),
        Layer("once", "rect", ORANGE, "chapters.once"),
        Layer("never", "ring", RED, "chapters.never", size=9),
    )
    scenes = []
    facts: dict[str, float] = {}
    for name, key in (("vincent", "uneven"), ("parsopoulos", "even")):
        known = mpbil.FUNCTIONS[name]
        low, high = np.array(known.bounds).T
        starts = np.random.default_rng(0).uniform(low, high, (STARTS[-1], known.dims))
        ends = mpbil.hooke_jeeves(
            known.func, starts, known.bounds, vectorized=True, step=0.005
        ).ends
        arrived = cdist(ends, known.minima) < 1e-3 * (high - low).max()
        arrived = arrived[:, np.argsort(-arrived.sum(axis=0), kind="stable")]
        x, frames = np.arange(len(known.minima)), []
        for count in STARTS:
            hits = arrived[:count].sum(axis=0)
            told = {
                "starts": count,
                "met": int((hits > 0).sum()),
                "missing": int((hits == 0).sum()),
            }
            bars = {"often": hits > 2, "twice": hits == 2, "once": hits == 1}
            marks: Marks = {
                "never": {"key": x[hits == 0], "x": x[hits == 0], "y": 0},
                **{
                    layer: {
                        "key": x[rows],
                        "x": x[rows] - 0.4,
                        "x2": x[rows] + 0.4,
                        "y": 0,
                        "y2": np.sqrt(hits[rows]),
                    }
                    for layer, rows in bars.items()
                },
            }
            frames.append(("unseen", {**told, "estimate": estimate_unseen(hits[hits > 0])}, marks))
        facts |= {f"{key}_{fact}": value for fact, value in frames[-1][1].items()}
        spans = (-1, len(x)), (-0.3, 1.05 * float(np.sqrt(hits.max())))
        panel = Panel("hits", Phrase("chapters.arrivals"), HIDDEN, HIDDEN, *spans, layers)
        scenes.append(drawn(panel, frames))
    return Study(scenes, facts, height=15)


STUDIES = {
    study.__name__: study
    for study in (
        descents,
        swarm,
        averaging,
        six,
        painted,
        bridge,
        widths,
        rays,
        lloyd,
        stuck,
        probes,
        crease,
        whole,
        unseen,
    )
}
