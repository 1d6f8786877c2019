"""The chains of stages: one for each lecture, and the gallery by itself.

A stage's module in viz/scenes has `scene(settings)`, the `GROUPS` of knobs that it depends on, in
the order in which "More settings" lists them, and the knobs that it keeps `IN_VIEW`.
"""

from copy import replace
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from zlib import crc32

from viz.settings import OWN_DATA, Settings
lazy from viz.scenes import harmony_search
lazy from viz.scenes.model import Scene

CHAINS = frozendict(
    lecture1=("targets", "pbil", "model_creation", "evolution", "elimination", "sharing_ga"),
    lecture2=("harmony_search", "eigenvector_map", "kmeans", "hooke_jeeves", "pipeline"),
    gallery=("gallery",),
)
_GIVEN = ("formula", "bounds", "goal", "fitness", "equations", "equation_bounds", "own_points")


@dataclass(frozen=True)
class Stage:
    page: str
    lecture: str

    @property
    def groups(self) -> tuple[str, ...]:
        return tuple(_module(self.page).GROUPS)

    def in_view(self, settings: Settings) -> tuple[str, ...]:
        return tuple(_module(self.scene_name(settings)).IN_VIEW)

    def relevant(self, settings: Settings) -> Settings:
        """With all that this stage ignores at its default, so that equal runs have equal keys."""
        if self.ignores_cloud(settings):
            settings = settings.turned(points="swarm")  # A cloud's grouping does not suit a swarm.
        return settings.only("seed", *self.groups)

    def ignores_cloud(self, settings: Settings) -> bool:
        """Whether a cloud of points is chosen, though this stage works on the swarm alone."""
        return settings.points != "swarm" and "points" not in self.groups

    def scene_name(self, settings: Settings) -> str:
        """Our adaptive searches skip the stages, so each has one scene in place of them all."""
        run = self.relevant(settings)
        if run.view == "landscape":
            return "landscape"
        if run.ga_view == "race":
            return "race"
        if run.method == "adaptive" and run.points == "swarm":
            return "minima_search"
        if run.preset == "adaptive" and self.page != "sharing_ga":
            return "bit_search"
        return self.page

    def scene(self, settings: Settings) -> Scene:
        scene: Scene = _module(self.scene_name(settings)).scene(self.relevant(settings))
        return scene

    def cursor(self, settings: Settings) -> str:
        """The name under which the player remembers its step. A new formula starts afresh."""
        typed = [self.relevant(settings).changed.get(key) for key in _GIVEN]
        return self.scene_name(settings) + (f"-{crc32(repr(typed).encode())}" if any(typed) else "")

    def opening_step(self, settings: Settings) -> int:
        """Where a visitor who has no cursor here starts: at the swarm that was handed on."""
        handed_on = self.scene_name(settings) == "harmony_search" and settings.stop
        return harmony_search.step_at(self.relevant(settings), settings.stop) if handed_on else 0

    def transplant(self, scenario: Settings, settings: Settings) -> Settings:
        """`settings` with a scenario's values for this lecture. The visitor's own data stays."""
        groups = {group for stage in chain(self.lecture) for group in stage.groups}
        merged = settings.taking(scenario, groups)
        spared = [key for key in OWN_DATA if not scenario.uses(key)]
        return replace(merged, **{key: getattr(settings, key) for key in spared})


STAGES = {page: Stage(page, lecture) for lecture, pages in CHAINS.items() for page in pages}


def chain(lecture: str) -> list[Stage]:
    return [stage for stage in STAGES.values() if stage.lecture == lecture]


def _module(name: str) -> ModuleType:
    return import_module(f"viz.scenes.{name}")
