"""Crowding divides the reward: raw and shared fitness, the niches, and the race."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mpbil.binary import niche_counts, shared_fitness
from mpbil.core import Floats
from viz.charts import bit_rows as rows
from viz.charts.curves import curve, head, padded, progress_panel
from viz.charts.palette import BLUE, GREEN, GREY, ORANGE
from viz.charts.panel import HIDDEN, Axis, Columns, Layer, Marks, Panel
from viz.runs.binary import GaSnapshot, ga_run, race, targets_of
from viz.scenes.model import Cue, Frame, Scene
from viz.settings import Settings
from viz.text import Phrase

GROUPS = ("ga", "targets", "multi")
IN_VIEW = ("ga_preset", "ga_sigma")
GRID = '"population reward" 1.1fr "niches progress" 1fr / 1fr 1.15fr'
PHASES = ("evaluate", "share", "breed")
_DWELL = 3  # generations told in three presses; later ones take one
_MOST_CHILDREN = 6  # the top of the reward chart


def scene(settings: Settings) -> Scene:
    story = _Story(settings)
    cues, found = [], 0
    for index, shot in enumerate(story.shots):
        for phase in PHASES if index < _DWELL else ("share",):
            first = phase == "evaluate" or index >= _DWELL
            event = first and shot.found.sum() > found
            cues.append(Cue(partial(story.frame, shot, phase, index < _DWELL), first, event))
        found = shot.found.sum()
    cues.append(Cue(story.end, opens=True, event=True))
    return Scene("sharing_ga", GRID, story.panels(), cues, story.facts, story.curve)


class _Story:
    def __init__(self, settings: Settings) -> None:
        self.targets = targets_of(settings)
        self.shots = ga_run(settings.only("seed", "targets", "ga"))
        last = self.shots[-1]
        self.budget, self.beta = last.nfev, settings.resolved("ga_beta")
        self.curve = curve(
            [0] + [shot.nfev for shot in self.shots],
            [0] + [shot.found.sum() for shot in self.shots],
        )
        self.rivals = {
            "multi_pbil": race(
                "multi_pbil", settings.only("seed", "targets", "multi"), self.budget
            ),
            "climber": race("climber", settings.only("seed", "targets"), self.budget),
        }
        sizes = np.bincount(last.niches, minlength=len(self.targets))
        self.top_percent = 122 * max(shot.children.max() for shot in self.shots) / len(last.niches)
        clone, loner = _clones_and_a_loner()
        self.facts: dict[str, Any] = {
            "found": int(last.found.sum()),
            "evaluations": last.nfev,
            "found_by_multi_pbil": self.rivals["multi_pbil"][1][-1],
            "found_by_climber": self.rivals["climber"][1][-1],
            "niches": int((sizes >= 0.25 * sizes.mean()).sum()),
            "best": int(max(shot.fitness.max() for shot in self.shots)),
            "n_targets": len(self.targets),
            "n_bits": self.targets.n_bits,
            "population": len(last.fitness),
            "beta": self.beta,
            "sigma": settings.resolved("ga_sigma"),
            "radius": settings.resolved("ga_sigma") * self.targets.n_bits,
            "hybrid_percent": 100 * last.hybrids / max(1, last.crossed),
            "clone": clone,
            "loner": loner,
            "loner_advantage": loner / clone,
        }

    def panels(self) -> list[Panel]:
        count, size = len(self.targets), self.facts["population"]
        race_panel = progress_panel(
            Phrase("charts.targets_found"),
            Axis("charts.evaluations"),
            Axis(kind="whole"),
            self.curve,
            (-0.04 * count, 1.1 * count),
        )
        rivals = (
            Layer(
                "multi_pbil", "steps", ORANGE, "sharing_ga.multi_pbil", 2.5, dashed=True, timed=True
            ),
            Layer("climber", "steps", GREEN, "sharing_ga.climber", 1.2, timed=True),
        )
        fitness = [extreme(shot.fitness) for shot in self.shots for extreme in (np.min, np.max)]
        return [
            rows.rows_panel(
                "population",
                Phrase("sharing_ga.population"),
                (size, self.targets.n_bits),
                x=rows.BITS,
                y=HIDDEN,
                keys=rows.BIT_KEYS,
                marks={"gaps": {}},
            ),
            Panel(
                "reward",
                Phrase("sharing_ga.reward"),
                Axis("sharing_ga.raw", "whole"),
                Axis("sharing_ga.children"),
                padded(fitness),
                (-0.2, _MOST_CHILDREN + 0.3),
                (
                    Layer("average", "segment", GREY, "sharing_ga.average", 1, dashed=True),
                    Layer(
                        "points",
                        "point",
                        GREY,
                        "sharing_ga.by_niche",
                        8,
                        opacity=0.75,
                        grouped=True,
                    ),
                ),
                {"average": {"x": 0, "x2": 2 * self.targets.n_bits, "y": 1, "y2": 1}},
            ),
            Panel(
                "niches",
                Phrase("sharing_ga.niches"),
                rows.TARGETS,
                Axis(),
                rows.across(count),
                (0, self.top_percent),
                (
                    Layer("bars", "rect", grouped=True, opacity=0.6),
                    Layer("shapes", "point", size=min(13, 200 / count), grouped=True),
                    Layer("found", "text", size=15 if count <= 30 else 8),
                ),
                keys=(("✓", "ink", "sharing_ga.found"),),
                margin=rows.MARGIN,
                phone_height=11,
            ),
            replace(
                race_panel,
                layers=(*race_panel.layers, *rivals),
                marks={**race_panel.marks, **{name: self._rival(name) for name in self.rivals}},
                keys=(("━", BLUE, "sharing_ga.ga"),),
            ),
        ]

    def frame(self, shot: GaSnapshot, phase: str, dwelling: bool) -> Frame:
        count = len(self.targets)
        unshared = shared_fitness(shot.merit, np.ones(len(shot.merit)), self.beta)
        reward = _expected_children(unshared if phase == "evaluate" else shot.shared)
        sizes = np.bincount(shot.niches, minlength=count)
        best = int(shot.fitness.argmax())
        facts = {
            **self.facts,
            "generation": shot.generation,
            "top": int(shot.fitness[best]),
            "mean": float(shot.fitness.mean()),
            "count": float(shot.niche_counts[best]),
            "shared": float(shot.shared[best]),
            "children": float(reward[best]),
            "largest": int(sizes.argmax()) + 1,
            "largest_percent": 100 * sizes.max() / sizes.sum(),
            "crossed": shot.crossed,
            "hybrids": shot.hybrids,
            "parents": shot.children.tolist(),
        }
        percents = 100 * (shot.children if phase == "breed" else sizes) / sizes.sum()
        points = {"x": shot.fitness.astype(int), "y": reward.clip(max=_MOST_CHILDREN).round(2)}
        marks: dict[str, Marks] = {
            "population": {
                "image": {**rows.heat(shot.picture, self.targets.n_bits), "y2": sizes.sum() + 0.5},
                "notes": self._niche_names(sizes),
            },
            "reward": {"points": {**points, "group": shot.niches}},
            "niches": self._niches(percents, shot),
            "progress": head(shot.nfev, shot.found.sum()),
        }
        counters = {
            "generation": shot.generation,
            "evaluations": shot.nfev,
            "found": Phrase("counters.of", {"part": shot.found.sum(), "whole": count}),
        }
        kind = phase if dwelling else "generation"
        return Frame(
            kind, {"evaluate": 3, "share": 5, "breed": 6}[phase], facts, counters, marks, shot.nfev
        )

    def end(self) -> Frame:
        return replace(self.frame(self.shots[-1], "share", False), kind="end", line=2)

    def _niches(self, percents: Floats, shot: GaSnapshot) -> dict[str, Columns]:
        group = np.arange(len(percents))
        found = np.flatnonzero(shot.found)
        return {
            "bars": {"x": group + 0.6, "x2": group + 1.4, "y": 0, "y2": percents, "group": group},
            "shapes": {"x": group + 1, "y": percents, "group": group},
            "found": {"x": found + 1, "y": percents[found] + 0.11 * self.top_percent, "label": "✓"},
        }

    def _niche_names(self, sizes: Any) -> Columns:
        named = np.flatnonzero(sizes > 0.07 * sizes.sum())
        labels = [Phrase("charts.target_name", {"target": target + 1}) for target in named]
        return rows.notes((sizes.cumsum() - sizes / 2)[named], labels, self.targets.n_bits)

    def _rival(self, name: str) -> Columns:
        """Its steps, with a vertex at each of the GA's generations so that both lines keep pace."""
        spent, found = self.rivals[name]
        x = np.union1d(spent, self.curve["x"])
        return curve(x, np.array(found)[np.searchsorted(spent, x, "right") - 1])


def _expected_children(fitness: Floats) -> Floats:
    """What selection in proportion to fitness gives each individual, on average."""
    return fitness / fitness.mean() if fitness.any() else np.ones(len(fitness))


def _clones_and_a_loner() -> tuple[float, float]:
    """With β = 1: the shared fitness of one of nine clones at 100, and of a far loner at 60."""
    is_loner = np.arange(10) == 9
    counts = niche_counts(100 * (is_loner[:, None] != is_loner), radius=10)
    shared = shared_fitness(np.where(is_loner, 60.0, 100.0), counts, beta=1)
    return float(shared[0]), float(shared[-1])
