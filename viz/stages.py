"""The two chains of stages: each page's scene, and the settings that it depends on."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from viz.scenes import (
    eigenvector_map,
    elimination,
    evolution,
    harmony_search,
    hooke_jeeves,
    kmeans,
    landscape,
    model_creation,
    pbil,
    pipeline,
    sharing_ga,
    targets,
)
from viz.scenes.model import Scene
from viz.settings import OWN_DATA, Settings


@dataclass(frozen=True)
class Stage:
    page: str
    lecture: str
    build: Callable[[Settings], Scene]
    groups: tuple[str, ...]  # of knobs

    def relevant(self, settings: Settings) -> Settings:
        """With all that this stage ignores at its default, so that equal runs have equal keys."""
        if self.ignores_cloud(settings):
            settings = settings.turned(points="swarm")  # A cloud's grouping does not suit a swarm.
        return settings.only("seed", *self.groups)

    def ignores_cloud(self, settings: Settings) -> bool:
        """Whether a cloud of points is chosen, though this stage works on the swarm alone."""
        return settings.points != "swarm" and "points" not in self.groups

    def scene(self, settings: Settings) -> Scene:
        return self.build(self.relevant(settings))

    def cursor(self, settings: Settings) -> str:
        """The name under which the player remembers its step."""
        return "landscape" if self.relevant(settings).view == "landscape" else self.page

    def opening_step(self, settings: Settings) -> int:
        """Where a visitor who has no cursor here starts: at the swarm that was handed on."""
        handed_on = self.cursor(settings) == "harmony_search" and settings.stop
        return harmony_search.step_at(self.relevant(settings), settings.stop) if handed_on else 0

    def transplant(self, scenario: Settings, settings: Settings) -> Settings:
        """`settings` with a scenario's values for this lecture. The visitor's own data stays."""
        groups = {group for stage in chain(self.lecture) for group in stage.groups}
        merged = settings.taking(scenario, tuple(groups))
        spared = [key for key, switch in OWN_DATA.items() if getattr(scenario, switch) != "own"]
        return replace(merged, **{key: getattr(settings, key) for key in spared})


def _swarm_or_landscape(settings: Settings) -> Scene:
    build = landscape.scene if settings.view == "landscape" else harmony_search.scene
    return build(settings)


_MULTI = ("targets", "multi")
_SWARM = ("function", "swarm", "round")
_GROUPED = (*_SWARM, "stop", "map", "kmeans")
STAGES = {
    stage.page: stage
    for stage in (
        Stage("targets", "lecture1", targets.scene, ("targets", "string")),
        Stage("pbil", "lecture1", pbil.scene, ("targets", "pbil")),
        Stage("model_creation", "lecture1", model_creation.scene, (*_MULTI, "wave")),
        Stage("evolution", "lecture1", evolution.scene, (*_MULTI, "heatmap")),
        Stage("elimination", "lecture1", elimination.scene, _MULTI),
        Stage("sharing_ga", "lecture1", sharing_ga.scene, (*_MULTI, "ga")),
        Stage("harmony_search", "lecture2", _swarm_or_landscape, (*_SWARM, "landscape")),
        Stage("eigenvector_map", "lecture2", eigenvector_map.scene, (*_GROUPED, "points", "lit")),
        Stage("kmeans", "lecture2", kmeans.scene, (*_GROUPED, "points", "space")),
        Stage("hooke_jeeves", "lecture2", hooke_jeeves.scene, (*_GROUPED, "polish", "search")),
        Stage("pipeline", "lecture2", pipeline.scene, (*_GROUPED, "polish")),
    )
}


def chain(lecture: str) -> list[Stage]:
    return [stage for stage in STAGES.values() if stage.lecture == lecture]
