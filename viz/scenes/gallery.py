"""The gallery: a real problem, and each of its answers as it is found."""

from viz.knobs.gallery import OF_EXHIBIT, exhibit
from viz.runs.gallery import PUZZLES, problem_of
from viz.scenes.model import Scene
from viz.scenes.puzzle_wall import puzzle_scene
from viz.scenes.root_search import root_scene
from viz.settings import Settings

GROUPS = ("gallery",)
IN_VIEW = tuple(key for keys in OF_EXHIBIT.values() for key in keys)


def scene(settings: Settings) -> Scene:
    problem = problem_of(settings)
    if isinstance(problem, PUZZLES):
        return puzzle_scene(exhibit(settings), problem, settings.seed)
    return root_scene(exhibit(settings), problem, settings.seed)
